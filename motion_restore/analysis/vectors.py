"""Single 3-vectors as tuples, which are ten times as quick as NumPy at this size.

NaN passes through every function, so an angle that needs an unseen joint comes out as NaN.
"""

import math
from typing import NamedTuple

Vector = tuple[float, float, float]

UP: Vector = (0.0, 0.0, 1.0)
UNKNOWN: Vector = (math.nan, math.nan, math.nan)

_MIN_LENGTH = 1e-3


def dot(a: Vector, b: Vector) -> float:
    """Return the scalar product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    """Return the vector product."""
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a: Vector) -> Vector:
    """Return the vector at length 1, or `UNKNOWN` if it is too short to have a direction."""
    length = math.hypot(*a)
    return (a[0] / length, a[1] / length, a[2] / length) if length > _MIN_LENGTH else UNKNOWN


def direction(start: Vector, end: Vector) -> Vector:
    """Return the unit vector from one point to another."""
    return unit((end[0] - start[0], end[1] - start[1], end[2] - start[2]))


def angle_between(a: Vector, b: Vector) -> float:
    """Return the angle in radians, from 0 to pi."""
    return math.atan2(math.hypot(*cross(a, b)), dot(a, b))


class Axes(NamedTuple):
    """A body segment's frame in the world."""

    forward: Vector
    left: Vector
    up: Vector

    @classmethod
    def from_up(cls, up: Vector, roughly_left: Vector) -> "Axes":
        """Return the frame with exactly this up."""
        forward = unit(cross(roughly_left, up))
        return cls(forward, cross(up, forward), up)

    @classmethod
    def from_left(cls, left: Vector, roughly_up: Vector) -> "Axes":
        """Return the frame with exactly this left."""
        forward = unit(cross(left, roughly_up))
        return cls(forward, left, cross(forward, left))

    def to_world(self, local: Vector) -> Vector:
        """Return the vector that has these (forward, left, up) parts."""
        x, y, z = zip(*self, strict=True)
        return (dot(x, local), dot(y, local), dot(z, local))

    def hanging(self, bone: Vector, side: str) -> Vector:
        """Return a bone's (forward, outward, down) parts, which read alike on both sides."""
        leftward = dot(bone, self.left)
        outward = leftward if side == "left" else -leftward
        return (dot(bone, self.forward), outward, -dot(bone, self.up))
