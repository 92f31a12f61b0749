"""Which way the person faces, and so whether a pair of hands or feet has been mixed up."""

import math

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.vectors import across, cross, unit

_TURN_TIME_S = 0.12
_AHEAD_M, _SPREADS_M = 0.05, np.array([[0.6], [0.5]])  # evidence this long counts in full
_CROSSED_M = np.array([0.1, 0.03])  # hands do cross, and feet seldom
_LIFTED_M = 0.2  # a foot that is this much higher than the other may well be across it
_DOUBT_TO_SWAP_M_S = np.array([0.06, 0.03])
_MAX_DOUBT_M = 0.5
_CONFIRMING_M, _CONFIRMING_S = 0.15, 0.15
_UNPROVOKED = 0.15  # a pair that was never confusable is more likely twisted round than swapped


class Facing:
    """Follows the direction to the person's left. Arrays of pairs have the arms first."""

    def __init__(self) -> None:
        self.left = np.zeros(3)
        self._doubts_m_s, self._suspicions = np.zeros(2), np.ones(2)

    def step(
        self,
        up: FloatArray,
        spreads_m: FloatArray,
        aheads_m: FloatArray,
        confusable: BoolArray,
        dt_s: float,
    ) -> BoolArray:
        """Return [2]: whether the arms, and the legs, have been the wrong way round for a while.

        `spreads_m` [2, 3] runs from each right limb to the left one, and `aheads_m` [2, 3] is
        where each leg's toes and knee point. That is forward whichever leg is which.
        `confusable` [2] says that a pair is now close together or hidden.
        """
        lift_m = abs(np.nan_to_num(spreads_m[1] @ up))
        spreads_m = np.nan_to_num(across(spreads_m, up))
        forward = aheads_m.mean(axis=0) / _AHEAD_M
        signs = np.where(spreads_m @ self.left < 0, -1.0, 1.0)[:, None]
        evidence = cross(up, forward) + (signs * spreads_m / _SPREADS_M).sum(axis=0) / 2
        share = -math.expm1(-dt_s / _TURN_TIME_S) if self.left.any() else 1.0
        self.left = across(self.left + share * (evidence - self.left), up)

        apart_m = spreads_m @ unit(self.left)
        self._suspicions[apart_m > _CONFIRMING_M] *= math.exp(-dt_s / _CONFIRMING_S)
        self._suspicions[confusable] = 1.0
        crossed_m = np.minimum(-apart_m - _CROSSED_M, _MAX_DOUBT_M)
        crossed_m[crossed_m > 0] *= np.maximum(self._suspicions, _UNPROVOKED)[crossed_m > 0]
        crossed_m[1] *= max(1 - lift_m / _LIFTED_M, 0.0)
        self._doubts_m_s = np.maximum(self._doubts_m_s + crossed_m * dt_s, 0.0)
        swaps: BoolArray = self._doubts_m_s > _DOUBT_TO_SWAP_M_S
        self._doubts_m_s[swaps] = 0.0
        return swaps
