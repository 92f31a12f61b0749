"""Joint rotations from joint positions."""

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body.joints import LIMBS, Joint
from motion_restore.body.limits import TABLE
from motion_restore.body.pose import Pose
from motion_restore.ik import native

_LIMB_JOINTS: list[IntArray] = list(np.array(LIMBS).T.copy())
ROOTS, MIDDLES, ENDS, TIPS = _LIMB_JOINTS
"""[4] each: the limbs' joints, as left arm, right arm, left leg and right leg."""


def pose_from_positions(positions_m: FloatArray) -> Pose:
    """Return the pose, within the limits, whose bones point as those of [..., 20, 3] do.

    Lengths do not matter. A bone with a missing (NaN) end stays at rest.
    """
    return Pose(positions_m[..., Joint.PELVIS, :].copy(), native.rotations(TABLE, positions_m))
