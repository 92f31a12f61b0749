"""The frames of the pelvis and the thorax, from joint positions alone.

Leading axes, if any, are frames. NaN passes through, so whatever needs an unseen joint is NaN.
"""

from typing import NamedTuple

import numpy as np

from motion_restore.analysis import native
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.body.points import Points
from motion_restore.vectors import direction


class Axes(NamedTuple):
    """A body segment's frame in the world, as three unit vectors [..., 3]."""

    forward: FloatArray
    left: FloatArray
    up: FloatArray

    @classmethod
    def from_rows(cls, rows: FloatArray) -> "Axes":
        """Return the frame whose forward, left and up are the rows of [..., 3, 3]."""
        return cls(rows[..., 0, :], rows[..., 1, :], rows[..., 2, :])

    @classmethod
    def from_up(cls, up: FloatArray, roughly_left: FloatArray) -> "Axes":
        """Return the frame with exactly this up."""
        return cls.from_rows(native.axes_from_up(up, roughly_left))


class Segments:
    """Joints [..., 20, 3], NaN where unseen, with the frames that angles are measured in.

    `trunk`, `hips` and `shoulders` are directions. `segments.hpp` defines them and the frames.
    """

    def __init__(self, joints_m: FloatArray) -> None:
        self.joints_m = joints_m
        self.trunk, self.hips, self.shoulders, *frames = native.segments(joints_m)
        self.heading, self.pelvis, self.thorax = map(Axes.from_rows, frames)

    @classmethod
    def of(cls, points: Points) -> "Segments":
        """Return one instant's. A joint with confidence 0 is unseen, wherever it was placed."""
        return cls(np.where(points.confidence[:, None] > 0, points.positions_m, np.nan))

    def bone(self, start: Joint, end: Joint) -> FloatArray:
        """Return the unit vector from one joint to another."""
        return direction(self.joints_m[..., end, :] - self.joints_m[..., start, :])
