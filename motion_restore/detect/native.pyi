import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray, FloatArray

def clothing(crop_rgb: ByteArray, joints_px: FloatArray, /) -> FloatArray:
    """Return [2, 3]: the median colours of the trunk and the thighs, in weighted CIELAB."""

def landmarks(
    regressed: NDArray[np.float32],
    heat_logits: NDArray[np.float32],
    crop_rgb: ByteArray,
    to_picture: FloatArray,
    /,
) -> tuple[FloatArray, FloatArray]:
    """Map the network's [39, 5] and [64, 64, 39] to pixels of the crop [39, 2], and confidence."""
