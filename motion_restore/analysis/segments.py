"""The frames of the pelvis and the thorax, from joint positions alone."""

import math

from motion_restore.analysis.vectors import UNKNOWN, UP, Axes, Vector, direction, dot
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
        self.heading = Axes.from_up(UP, self.hips)
        self.pelvis = Axes.from_left(self.hips, self.trunk)
        self.thorax = self._thorax()

    def bone(self, start: Joint, end: Joint) -> Vector:
        """Return the unit vector from one joint to another."""
        return direction(self.joints_m[start], self.joints_m[end])

    def _thorax(self) -> Axes:
        """Return the frame whose sideways tilt is the median of three estimates.

        A bent spine misleads the trunk's line, a misplaced spine joint the upper back, and a
        hiked shoulder the shoulders' line. Each is outvoted by the other two.
        """
        upper_back = self.bone(Joint.SPINE, Joint.NECK)
        back = Axes.from_up(self.trunk if upper_back is UNKNOWN else upper_back, self.shoulders)
        by_trunk = math.atan2(dot(self.trunk, back.left), dot(self.trunk, back.up))
        by_shoulders = math.atan2(-dot(self.shoulders, back.up), dot(self.shoulders, back.left))
        tilt = by_shoulders if math.isnan(by_trunk) else sorted([0.0, by_trunk, by_shoulders])[1]
        return Axes.from_up(back.to_world((0.0, math.sin(tilt), math.cos(tilt))), self.shoulders)
