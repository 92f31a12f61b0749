"""What a landmark network makes of one crop, and how sure it may be."""

from typing import NamedTuple

import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.detect import native
from motion_restore.detect.network import Network

COUNT = 39
"""BlazePose's landmarks."""

_APART_PX = 16.0  # about a third of the trunk
_BETTER_SHARE = 2 / 3


class Reading(NamedTuple):
    """The landmarks. `in_crop_m` is the network's 3D guess, in the crop's axes."""

    in_crop_px: FloatArray
    confidence: FloatArray
    in_crop_m: FloatArray

    def merged(self, better: "Reading") -> "Reading":
        """Return a weighted mean of two networks' readings, whose errors partly cancel.

        Where they are far apart, one has mistaken a side or a limb, and the `better` stands alone.
        """
        apart = np.hypot(*(self.in_crop_px - better.in_crop_px).T) > _APART_PX
        shares = np.where(apart, 1.0, _BETTER_SHARE)
        return Reading(*(a + (shares * (b - a).T).T for a, b in zip(self, better, strict=True)))


def read(
    network: Network, crop_rgb: ByteArray, to_picture: FloatArray, min_presence: float
) -> Reading | None:
    """Return the person in a crop, if any. `to_picture` is the crop's."""
    regressed, presence, heat, solid = network.run(crop_rgb)
    if presence[0] < min_presence:
        return None
    found = native.landmarks(regressed.reshape(COUNT, -1), heat, crop_rgb, to_picture)
    return Reading(*found, solid.reshape(COUNT, 3).astype(np.float64))
