"""Bone lengths, and the rest pose: upright, arms down, facing +x with +y to the left."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_NAMES, Joint

DEFAULT_HEIGHT_M = 1.70
HEIGHT_RANGE_M = (0.8, 2.4)

FOOT_SLOPE_RAD = np.radians(23.0)
"""How far the line from ankle to ball points below the horizontal when the sole is flat."""

ANKLE_HEIGHT_RATIO = 0.045
"""The ankle's height above a flat sole, as a share of stature."""

_UP, _DOWN, _OUT = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0), (0.0, 1.0, 0.0)

# Each bone of the left side and the trunk: its usual share of stature, and its direction at rest.
_BONES = {
    "pelvis": (0.0, _UP),
    "spine": (0.125, _UP),
    "neck": (0.165, _UP),
    "head": (0.105, _UP),
    "shoulder": (0.105, _OUT),
    "elbow": (0.170, _DOWN),
    "wrist": (0.145, _DOWN),
    "hand": (0.050, _DOWN),
    "hip": (0.053, _OUT),
    "knee": (0.243, _DOWN),
    "ankle": (0.243, _DOWN),
    "foot": (0.075, (np.cos(FOOT_SLOPE_RAD), 0.0, -np.sin(FOOT_SLOPE_RAD))),
}
_ROWS = [_BONES[name.rpartition("_")[2]] for name in JOINT_NAMES]

LENGTH_RATIOS: FloatArray = np.array([ratio for ratio, _ in _ROWS])
"""[20]: the bone that ends at each joint, as a share of stature."""

BALL_HEIGHT_RATIO = ANKLE_HEIGHT_RATIO - LENGTH_RATIOS[Joint.LEFT_FOOT] * np.sin(FOOT_SLOPE_RAD)
"""The height of the ball's joint above a flat sole, as a share of stature."""

REST_DIRECTIONS: FloatArray = np.array([direction for _, direction in _ROWS])
"""[20, 3]: the unit vector from each joint's parent to the joint, at rest."""
REST_DIRECTIONS[[Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP]] *= -1

_STACKED = [
    *(Joint.SPINE, Joint.NECK, Joint.HEAD) * 2,
    *(Joint.LEFT_KNEE, Joint.LEFT_ANKLE, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE),
]


@dataclass(frozen=True, eq=False)
class Proportions:
    """One person's size. `lengths_m[j]` is the bone that ends at joint j; the pelvis has 0."""

    lengths_m: FloatArray

    @classmethod
    def from_height(cls, height_m: float = DEFAULT_HEIGHT_M) -> "Proportions":
        """Return the usual proportions of an adult of this stature."""
        return cls(LENGTH_RATIOS * height_m)

    @property
    def height_m(self) -> float:
        """The stature that the trunk and legs imply."""
        return float(self.lengths_m[_STACKED].sum() / LENGTH_RATIOS[_STACKED].sum())

    @property
    def offsets_m(self) -> FloatArray:
        """[20, 3]: each joint from its parent, at rest."""
        return REST_DIRECTIONS * self.lengths_m[:, None]

    @property
    def pelvis_height_m(self) -> float:
        """The pelvis above the floor when standing upright."""
        leg_m = self.lengths_m[[Joint.LEFT_KNEE, Joint.LEFT_ANKLE]].sum()
        return float(leg_m + ANKLE_HEIGHT_RATIO * self.height_m)
