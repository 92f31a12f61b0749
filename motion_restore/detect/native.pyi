from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray, FloatArray

def clothing(crop_rgb: ByteArray, in_crop_px: FloatArray, /) -> FloatArray:
    """Return [2, 3]: the median colours of the trunk and the thighs, in weighted CIELAB."""

def followed(
    in_crop_px: FloatArray,
    confidence: FloatArray,
    shifts_px: NDArray[Any],
    found: NDArray[Any],
    residuals: NDArray[Any],
    reach_px: float,
    /,
) -> tuple[FloatArray, float]:
    """Return the landmarks after OpenCV's optical flow, and the longest needed one's move."""

def in_camera_m(in_crop_m: FloatArray, sight: FloatArray, turn_rad: float, /) -> FloatArray:
    """Return the 3D guess [39, 3] in the camera's axes, given the hips' (x/z, y/z)."""

def keypoints(
    in_crop_px: FloatArray,
    confidence: FloatArray,
    relative_m: FloatArray,
    to_picture: FloatArray,
    size_px: FloatArray,
    /,
) -> tuple[FloatArray, ...]:
    """Return all joints' guessed pixels at this image size, then the fields of `Keypoints`."""

def largest_move_px(
    before_px: FloatArray,
    before_to_picture: FloatArray,
    in_crop_px: FloatArray,
    to_picture: FloatArray,
    confidence: FloatArray,
    /,
) -> float:
    """Return the longest way that a needed landmark has gone between two crops."""

def landmarks(
    regressed: NDArray[np.float32],
    heat_logits: NDArray[np.float32],
    crop_rgb: ByteArray,
    to_picture: FloatArray,
    /,
) -> tuple[FloatArray, FloatArray]:
    """Map the network's [39, 5] and [64, 64, 39] to pixels of the crop [39, 2], and confidence."""
