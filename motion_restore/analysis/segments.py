"""The frames of the pelvis and the thorax, from joint positions alone."""

from motion_restore.analysis.vectors import UNKNOWN, UP, Axes, Vector, direction
from motion_restore.body.joints import Joint
from motion_restore.body.points import Points


class Segments:
    """One instant's joints, NaN where unseen, with the frames that angles are measured in.

    `heading` is upright and faces as the hips do. `trunk` points from the pelvis to the neck.
    """

    def __init__(self, points: Points) -> None:
        rows = zip(points.positions_m.tolist(), points.confidence.tolist(), strict=True)
        self.joints_m: list[Vector] = [tuple(row) if seen > 0 else UNKNOWN for row, seen in rows]
        self.trunk = self.bone(Joint.PELVIS, Joint.NECK)
        self.hips = self.bone(Joint.RIGHT_HIP, Joint.LEFT_HIP)
        self.shoulders = self.bone(Joint.RIGHT_SHOULDER, Joint.LEFT_SHOULDER)
        upper_back = self.bone(Joint.SPINE, Joint.NECK)
        self.heading = Axes.from_up(UP, self.hips)
        self.pelvis = Axes.from_left(self.hips, self.trunk)
        # The shoulders only give the thorax its facing, so hiking one does not tilt it.
        self.thorax = Axes.from_up(
            self.trunk if upper_back is UNKNOWN else upper_back, self.shoulders
        )

    def bone(self, start: Joint, end: Joint) -> Vector:
        """Return the unit vector from one joint to another."""
        return direction(self.joints_m[start], self.joints_m[end])
