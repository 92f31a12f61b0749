"""How each joint turns, and how far.

A joint has three angles: two that swing its bone, and a twist about that bone. The shoulder and
the hip turn half of their first angle before the second and half after, like a constant-velocity
joint. That is a pure swing from the middle of their range, so the only direction in which they
lock is opposite to that middle, inside the body.
"""

from typing import NamedTuple

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body import native
from motion_restore.body.joints import JOINT_COUNT, JOINT_NAMES
from motion_restore.body.proportions import FOOT_SLOPE_RAD

Direction = tuple[float, float, float]


class Articulation(NamedTuple):
    """A joint of the left side or the trunk, at rest. The right side is its mirror image.

    The first angle swings `bone` towards `first`, the second towards `second`, and the twist
    turns `first` towards `second`. `ranges_deg` names them in that order; the rest are locked.
    """

    bone: Direction
    first: Direction
    second: Direction
    ranges_deg: dict[str, tuple[int, int]]
    middle_deg: float | None = None  # of the first angle, for a joint that splits it


_FORWARD, _OUT, _UP = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_BACK, _DOWN = (-1.0, 0.0, 0.0), (0.0, 0.0, -1.0)
_SCAPULAR, _ACROSS = (0.5, 0.75**0.5, 0.0), (0.75**0.5, -0.5, 0.0)
_TOES = (np.cos(FOOT_SLOPE_RAD), 0.0, -np.sin(FOOT_SLOPE_RAD))
_INSTEP = (np.sin(FOOT_SLOPE_RAD), 0.0, np.cos(FOOT_SLOPE_RAD))

_RIGID = Articulation(_UP, _FORWARD, _OUT, {})
_ARTICULATIONS = {
    "spine": Articulation(
        _UP, _FORWARD, _OUT, {"flexion": (-45, 90), "side_bend": (-55, 55), "twist": (-80, 80)}
    ),
    "neck": Articulation(_OUT, _UP, _BACK, {"tilt": (-35, 35)}),
    "head": Articulation(_UP, _FORWARD, _OUT, {"flexion": (-70, 85), "side_bend": (-55, 55)}),
    "shoulder": Articulation(
        _DOWN,
        _SCAPULAR,
        _ACROSS,
        {"elevation": (-60, 220), "sweep": (-115, 115), "twist": (-130, 130)},
        middle_deg=90,
    ),
    "elbow": Articulation(_DOWN, _FORWARD, _OUT, {"flexion": (-15, 160), "valgus": (-20, 20)}),
    "wrist": Articulation(_DOWN, _FORWARD, _OUT, {"flexion": (-90, 90), "deviation": (-85, 85)}),
    "hip": Articulation(
        _DOWN,
        _FORWARD,
        _OUT,
        {"flexion": (-50, 155), "abduction": (-50, 95), "twist": (-70, 85)},
        middle_deg=45,
    ),
    "knee": Articulation(_DOWN, _BACK, _OUT, {"flexion": (-20, 165), "valgus": (-20, 20)}),
    "ankle": Articulation(_TOES, _INSTEP, _OUT, {"dorsiflexion": (-75, 55), "toe_out": (-60, 70)}),
}

ARTICULATIONS = tuple(_ARTICULATIONS.get(name.rpartition("_")[2], _RIGID) for name in JOINT_NAMES)
"""Each joint's articulation. Hands and feet are rigid, and the pelvis is free in the world."""

BASES: FloatArray = np.array([(joint.first, joint.second, joint.bone) for joint in ARTICULATIONS])
"""[20, 3, 3]: the rows are each joint's `first`, `second` and `bone`."""
BASES[[name.startswith("right") for name in JOINT_NAMES], :, 1] *= -1

_RANGES_DEG = [[*joint.ranges_deg.values(), *[(0, 0)] * 3][:3] for joint in ARTICULATIONS]
LOWER_RAD: FloatArray = np.radians(_RANGES_DEG)[..., 0]
UPPER_RAD: FloatArray = np.radians(_RANGES_DEG)[..., 1]
"""[20, 3]: the limits of each joint's three angles."""

_SPLIT = np.array([joint.middle_deg is not None for joint in ARTICULATIONS], np.float64)
_MIDDLE_RAD = np.radians([joint.middle_deg or 0.0 for joint in ARTICULATIONS])


def _hinge_axes() -> FloatArray:
    first, second, bone = BASES.swapaxes(0, 1)
    leaning = np.cos(_MIDDLE_RAD / 2)[:, None] * bone + np.sin(_MIDDLE_RAD / 2)[:, None] * first
    pairs = [(bone, first), (leaning, second), (bone, first), (first, second)]
    return np.stack([np.cross(*pair) for pair in pairs], axis=1)


HINGE_AXES = _hinge_axes()
"""[20, 4, 3]: every joint is this chain of four hinges."""

HINGE_ANGLES = [0, 1, 0, 2]
"""Which of its joint's angles turns each hinge."""

HINGE_SHARES: FloatArray = 1 - _SPLIT[:, None] * [0.5, 0.0, -0.5, 0.0] - [0.0, 0.0, 1.0, 0.0]
"""[20, 4]: by what share of that angle."""

_SHARES_OF_ANGLES = HINGE_SHARES[..., None] * np.eye(3)[HINGE_ANGLES]
_COLUMNS = BASES, LOWER_RAD, UPPER_RAD, _SPLIT, _MIDDLE_RAD, HINGE_AXES, _SHARES_OF_ANGLES
TABLE: FloatArray = np.hstack([column.reshape(JOINT_COUNT, -1) for column in _COLUMNS])
"""All of the above for compiled code: each row is an `Articulation` of `limits.hpp`."""


class JointGroup:
    """Some joints whose angles are worked out together. Arrays have them on the axis `n`."""

    def __init__(self, joints: IntArray | list[int]) -> None:
        self.joints = np.array(joints)
        self.lower_rad, self.upper_rad = LOWER_RAD[joints], UPPER_RAD[joints]
        self._rows = TABLE[joints]

    def aim(self, directions: FloatArray) -> FloatArray:
        """Return the untwisted angles [..., n, 3] that swing the bones to unit [..., n, 3]."""
        return native.aim(self._rows, directions)

    def clamp(self, angles_rad: FloatArray) -> FloatArray:
        """Return the nearest angles [..., n, 3] that are within the limits."""
        return np.minimum(np.maximum(angles_rad, self.lower_rad), self.upper_rad)

    def rotations(self, angles_rad: FloatArray) -> FloatArray:
        """Map angles [..., n, 3] to each joint's rotation into its parent, [..., n, 3, 3]."""
        return native.rotation(self._rows, angles_rad)

    def angles(self, rotations: FloatArray) -> FloatArray:
        """Map rotations [..., n, 3, 3] to angles [..., n, 3], whether within the limits or not."""
        return native.angles(self._rows, rotations)


ALL_JOINTS = JointGroup(np.arange(JOINT_COUNT))
