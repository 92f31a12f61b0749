"""A pose as joint rotations, and its forward kinematics."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body import native
from motion_restore.body.joints import JOINT_COUNT, PARENTS, Joint
from motion_restore.body.proportions import Proportions

CARRIERS: IntArray = np.where(np.arange(JOINT_COUNT) == Joint.HEAD, Joint.HEAD, PARENTS)
"""The joint whose frame holds the bone that ends at each joint.

That is the parent, except for the head: it turns about the neck's position by its own rotation,
which leaves the neck's rotation to tilt and turn the line of the shoulders.
"""


def _ancestry() -> FloatArray:
    ancestry = np.eye(JOINT_COUNT)
    for joint in range(1, JOINT_COUNT):
        ancestry[joint] += ancestry[PARENTS[joint]]
    return ancestry


ANCESTRY = _ancestry()
"""[20, 20]: 1 where the column's bone lies between the pelvis and the row's joint."""


@dataclass(frozen=True, eq=False)
class Pose:
    """Where the body is and how each joint is turned. Leading axes, if any, are frames.

    `pelvis_m` is [..., 3] in the world. `rotations` is [..., 20, 3, 3]: each joint's frame into
    its parent's, and the pelvis's into the world. At rest every rotation is the identity.
    """

    pelvis_m: FloatArray
    rotations: FloatArray

    @classmethod
    def standing(cls, proportions: Proportions) -> "Pose":
        """Return the rest pose, on the floor at the origin."""
        pelvis_m = np.array([0.0, 0.0, proportions.pelvis_height_m])
        return cls(pelvis_m, np.tile(np.eye(3), (JOINT_COUNT, 1, 1)))

    def joint_to_world(self) -> FloatArray:
        """Return [..., 20, 3, 3]: each joint's frame into the world."""
        return native.joint_to_world(self.rotations)

    def positions_m(self, proportions: Proportions) -> FloatArray:
        """Return [..., 20, 3] in the world: p_j = p_parent + R_carrier offset_j."""
        return native.positions_m(self.pelvis_m, self.rotations, proportions.offsets_m)
