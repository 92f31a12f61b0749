"""Telling a body from its mirror image."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import LEGS
from motion_restore.vectors import cross, dot, norm, unit

_HIPS, _KNEES, _ANKLES, _FEET = np.array([*LEGS.values()]).T
_PLAIN_TURN_M2 = 0.1  # a smaller bend says less


def handedness(positions_m: FloatArray) -> FloatArray:
    """Map joints [..., 20, 3] to [...]: 1 for a true body, -1 for a mirrored one, NaN without legs.

    Feet lie ahead of the shanks, and knees bend forward: both turn about the axis to the left.
    """
    hips_m, knees_m, ankles_m, feet_m = (
        positions_m[..., joints, :] for joints in (_HIPS, _KNEES, _ANKLES, _FEET)
    )
    left = unit(hips_m[..., 0, :] - hips_m[..., 1, :])
    turns_m2 = cross(2 * (feet_m - ankles_m) + knees_m - hips_m, ankles_m - knees_m).sum(axis=-2)
    return (dot(left, turns_m2) / np.maximum(norm(turns_m2), _PLAIN_TURN_M2))[..., 0]
