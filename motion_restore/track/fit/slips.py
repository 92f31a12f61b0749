"""Hands and feet that a detector has lost, and found again in their twins.

From the side it often loses a raised foot to the other one, which may itself be hidden. It may
take two frames over that, and both views may falter at once.
"""

import math

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, LIMBS
from motion_restore.body.landmarks import LANDMARK_COUNT, LANDMARK_HALVES
from motion_restore.track.views import TriangulatorSettings, Views
from motion_restore.vectors import inner

# Further than a hand or a foot can go beyond twice the lesser of its last two speeds: in one
# frame, and in a second if frames were dropped.
_SLIP_M, _SLIP_M_S = 0.15, 2.2
_SAME_RAY_COSINE = math.cos(0.05)
_MAX_SLIP_S = 2.0  # then it is rather the track that is wrong, unless another view follows it
_FAINT = 0.55  # a confidence that the network gives to what it only guesses

_ENDS, _TIPS = np.array(LIMBS).T[2:]
_TWINS = [1, 0, 3, 2]


def _extremities() -> BoolArray:
    """Return [4, points]: each limb's end and tip, and a foot's landmarks."""
    points = np.zeros((len(LIMBS), JOINT_COUNT + LANDMARK_COUNT), bool)
    points[np.arange(len(LIMBS)), [_ENDS, _TIPS]] = True
    points[2:, JOINT_COUNT + np.flatnonzero(LANDMARK_HALVES[1])] = np.tile(np.eye(2), 2)
    return points


_EXTREMITIES = _extremities()


class Slips:
    """Each of `count` views' four ends, along one track. `present` is the person's joints."""

    def __init__(self, count: int, settings: TriangulatorSettings, present: BoolArray) -> None:
        self._settings, self._twins_present = settings, present[_ENDS[_TWINS]]
        self._slipped_s = np.zeros((count, len(LIMBS)))
        self._slipped_to = np.zeros((count, len(LIMBS), 3))
        self._speeds_m_s = np.full((2, count, len(LIMBS)), np.inf)  # the last two

    @property
    def any(self) -> bool:
        """Whether an end is slipping."""
        return bool(self._slipped_s.any())

    def find(
        self, views: Views, kept: BoolArray, track_m: FloatArray, dt_s: float
    ) -> tuple[BoolArray, BoolArray]:
        """Return the points to leave out [views, points], and the pairs that swapped [views, 2].

        If both of a pair have changed sides, that is a swap.
        """
        ends, kept, slipping = views.part(_ENDS), kept[:, None], self._slipped_s > 0
        own_m, to_twins_m = ends.misses_m(track_m[_ENDS]), ends.misses_m(track_m[_ENDS[_TWINS]])
        crossed = own_m > 2 * to_twins_m
        swapped = crossed & crossed[:, _TWINS]
        onward_m = np.where(slipping, 0.0, 2 * dt_s * self._speeds_m_s.min(axis=0))
        astray = own_m > max(_SLIP_M, _SLIP_M_S * dt_s) + onward_m
        sure = ends.weights >= self._settings.min_confidence
        # An absent twin has no track either, but the detector draws it, and may swap the two.
        hidden_twins = np.isnan(to_twins_m) & self._twins_present
        stays = slipping & (own_m > to_twins_m)
        faint = (ends.weights < _FAINT) & (kept.sum() > 1)
        slipped = astray & ~swapped & (crossed | stays | faint | hidden_twins & sure)
        self._slipped_to[~slipping] = ends.rays[~slipping]
        # With no other view of it, a slipped end has no track left.
        stuck = inner(ends.rays, self._slipped_to) > _SAME_RAY_COSINE
        slipped |= slipping & np.isnan(own_m) & stuck
        slipped &= kept & self._settings.repair_sides
        vouched = (sure & ~astray & np.isfinite(own_m) & kept).any(axis=0)
        self._slipped_s = np.where(vouched, dt_s, self._slipped_s + dt_s) * slipped
        return (slipped & (self._slipped_s < _MAX_SLIP_S)) @ _EXTREMITIES, swapped[:, ::2]

    def note_moves(self, views: Views, track_m: FloatArray, dt_s: float) -> None:
        """Learn how fast the ends move, from views whose swaps are undone. A slip is no move."""
        now_m_s, last_m_s = views.part(_ENDS).misses_m(track_m[_ENDS]) / dt_s, self._speeds_m_s[0]
        self._speeds_m_s = np.array([np.where(self._slipped_s > 0, last_m_s, now_m_s), last_m_s])
