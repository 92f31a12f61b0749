"""The joints as one camera sees them."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.stamped import Stamped


@dataclass(frozen=True, eq=False)
class Keypoints(Stamped):
    """Joints in one image, in `Joint` order.

    `pixels` is [20, 2] in the distorted image of the calibration's size, NaN where not seen.
    `confidence` is [20], from 0 to 1. With nobody in view, every pixel is NaN.
    """

    pixels: FloatArray
    confidence: FloatArray

    @classmethod
    def missing(cls, stamp_ns: int) -> "Keypoints":
        """Return the keypoints of an image with nobody in it."""
        return cls(stamp_ns, np.full((JOINT_COUNT, 2), np.nan), np.zeros(JOINT_COUNT))

    @property
    def lost(self) -> bool:
        """Whether no joint was seen."""
        return not self.confidence.any()
