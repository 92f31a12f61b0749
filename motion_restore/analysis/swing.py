"""A ball joint's swing: how far a bone is from rest, shared between two directions.

For a unit bone (x, y, z) that rests along z, the elevation is e = acos z and the plane of
elevation is p = atan2(y, x). The swing is e (cos p, sin p). Unlike Euler angles it has no order,
and nothing special happens at 90 degrees.
"""

import math

from motion_restore.analysis.vectors import Vector, angle_between

_HOLD_FROM_RAD = math.radians(100.0)
_HELD_AT_RAD = math.radians(135.0)
_OVER_THE_TOP_RAD = math.radians(120.0)
_MAX_STEP_RAD = math.radians(40.0)  # between frames; a larger one is not the same movement


def elevation(bone: Vector) -> float:
    """Return the bone's angle from rest in radians, from 0 to pi."""
    return math.atan2(math.hypot(bone[0], bone[1]), bone[2])


def swing(bone: Vector) -> tuple[float, float]:
    """Return the swing towards x and towards y, in radians."""
    return _swing_about(bone, math.atan2(bone[1], bone[0]))


def _swing_about(bone: Vector, plane_rad: float) -> tuple[float, float]:
    """Add up the angle within a plane of elevation and the angle out of it."""
    x, y, z = bone
    cos, sin = math.cos(plane_rad), math.sin(plane_rad)
    along, across = x * cos + y * sin, y * cos - x * sin
    within = math.atan2(along, z)
    if within < -math.pi / 2:
        within += math.tau
    beside = math.atan2(across, math.hypot(along, z))
    return within * cos - beside * sin, within * sin + beside * cos


class OverheadSwing:
    """The swing of an arm, which can pass overhead.

    There every plane of elevation meets, and only the way up tells flexion from abduction. So
    the plane in which the arm rose is held, and the angle runs on past 180 degrees.
    """

    def __init__(self) -> None:
        self._previous: Vector | None = None
        self._plane_rad = 0.0

    def step(self, bone: Vector) -> tuple[float, float]:
        """Return the swing towards x and towards y, in radians."""
        raised_rad, plane_rad = elevation(bone), math.atan2(bone[1], bone[0])
        if math.isnan(raised_rad):
            return math.nan, math.nan
        followed = self._previous and angle_between(self._previous, bone) < _MAX_STEP_RAD
        self._previous = bone
        if raised_rad <= _HOLD_FROM_RAD or not followed:
            self._plane_rad = plane_rad
        turn_rad = math.remainder(plane_rad - self._plane_rad, math.tau)
        if abs(turn_rad) > _OVER_THE_TOP_RAD:
            turn_rad = math.remainder(turn_rad, math.pi)
        freedom = (_HELD_AT_RAD - raised_rad) / (_HELD_AT_RAD - _HOLD_FROM_RAD)
        return _swing_about(bone, self._plane_rad + turn_rad * min(max(freedom, 0.0), 1.0))
