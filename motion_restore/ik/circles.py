"""Where an unseen elbow or knee can lie. Arrays have one row a limb, after any axes of frames."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body.joints import Joint
from motion_restore.body.limits import TABLE, JointGroup
from motion_restore.body.proportions import Proportions
from motion_restore.ik import native
from motion_restore.ik.fit import ENDS, MIDDLES, ROOTS
from motion_restore.ik.limb import ANY_SIDE, swivel_circle
from motion_restore.ik.prior import FITTED
from motion_restore.vectors import across, body_frame, cross, dot, into, norm, out_of, unit

_TORSO_RAD_PER_M = 20.0
_ROOT_GROUP = JointGroup(ROOTS)


def carrier_frames(positions_m: FloatArray) -> FloatArray:
    """Return [..., 4, 3, 3]: the chest's frame for each arm, and the pelvis's for each leg."""
    lefts = positions_m.take(ROOTS[::2], axis=-2) - positions_m.take(ROOTS[1::2], axis=-2)
    ups = np.diff(positions_m[..., : Joint.HEAD, :], axis=-2)[..., ::-1, :]
    return body_frame(lefts, ups).repeat(2, axis=-3)


@dataclass(frozen=True, eq=False)
class Circles:
    """Where the four middle joints can lie. A `bulge` is a unit vector from a circle's centre."""

    positions_m: FloatArray
    proportions: Proportions
    frames: FloatArray
    axes: FloatArray
    centres_m: FloatArray
    radii_m: FloatArray

    @classmethod
    def of(cls, positions_m: FloatArray, proportions: Proportions) -> "Circles":
        """Return the circles of a body whose trunk is solved."""
        bones_m = proportions.lengths_m[MIDDLES, None], proportions.lengths_m[ENDS, None]
        roots_m, ends_m = positions_m.take(ROOTS, axis=-2), positions_m.take(ENDS, axis=-2)
        axes, centres_m, radii_m, _ = swivel_circle(roots_m, ends_m, *bones_m)
        return cls(positions_m, proportions, carrier_frames(positions_m), axes, centres_m, radii_m)

    def bulges_towards(self, directions: FloatArray) -> FloatArray:
        """Return the bulges nearest to any directions."""
        return unit(across(directions + ANY_SIDE, self.axes))

    def usual_bulges(self) -> FloatArray:
        """Return the posture prior's bulges."""
        lengths_m = self.proportions.lengths_m[:, None]
        reaches_m = into(self.frames, self._joints_m(ENDS) - self._joints_m(ROOTS))
        bulges = FITTED.bulges(reaches_m / (lengths_m[MIDDLES] + lengths_m[ENDS]))
        return self.bulges_towards(out_of(self.frames, bulges))

    def swivelled(self, bulges: FloatArray, swivels_rad: FloatArray) -> FloatArray:
        """Return u cos s + v sin s, with the bulges as u."""
        return bulges * np.cos(swivels_rad) + cross(self.axes, bulges) * np.sin(swivels_rad)

    def middles_m(self, bulges: FloatArray) -> FloatArray:
        """Return the joints [..., 4, 3] at these bulges."""
        return self.centres_m + self.radii_m * bulges

    def faults(self, bulges: FloatArray) -> FloatArray:
        """Return [..., 4, 1]: 0 where allowed, else how far beyond the limits or into the torso."""
        middles_m = self.middles_m(bulges)
        upper = unit(middles_m - self._joints_m(ROOTS))
        # The way that the limb would fold stands for the lower bone, so a straight one has a twist.
        folds = unit(across(-bulges + self.axes * dot(upper, bulges), upper))
        angles_rad = native.root_angles(TABLE, into(self.frames, upper), into(self.frames, folds))
        depths_m = native.depth_in_torso_m(middles_m, self.positions_m, self.proportions.height_m)
        excess_rad = norm(angles_rad - _ROOT_GROUP.clamp(angles_rad))
        return excess_rad + _TORSO_RAD_PER_M * depths_m[..., None]

    def seen_bulges_m(self) -> FloatArray:
        """Return how far the seen middle joints lie from their limbs' axes, or NaN."""
        return across(self._joints_m(MIDDLES) - self.centres_m, self.axes)

    def _joints_m(self, joints: IntArray) -> FloatArray:
        return self.positions_m.take(joints, axis=-2)
