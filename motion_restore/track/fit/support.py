"""What gives a single view its depth: where each joint just was, and which feet stand still."""

import math

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, LEGS
from motion_restore.body.proportions import ANKLE_HEIGHT_RATIO, BALL_HEIGHT_RATIO
from motion_restore.track.views import Views
from motion_restore.vectors import across, norm, unit

NO_HOLDS = np.zeros((JOINT_COUNT, 10))

_SPEED_TIME_CONSTANT_S = 0.15
_PLANTED_M_S = 0.25
_SOLE_RATIOS = np.zeros(JOINT_COUNT)
_SOLE_RATIOS[[[leg.end, leg.tip] for leg in LEGS.values()]] = ANKLE_HEIGHT_RATIO, BALL_HEIGHT_RATIO


class Support:
    """Follows how fast each joint crosses the line of sight, which tells a planted foot."""

    def __init__(self, joints_m: FloatArray, *, floor_known: bool) -> None:
        self._lagging_m = joints_m
        self._may_stand = (_SOLE_RATIOS > 0) & floor_known

    def holds(
        self,
        views: Views,
        before_m: FloatArray,
        now_m: FloatArray,
        alone: BoolArray,
        stature_m: float,
        dt_s: float,
    ) -> FloatArray:
        """Return [20] of `Hold`, from the last fit, NaN where it does not count, and a guess."""
        sights = unit(now_m - views.origins_m[views.weights.argmax(axis=0)])
        moves_m = now_m - self._lagging_m
        share = -math.expm1(-dt_s / _SPEED_TIME_CONSTANT_S)
        self._lagging_m = self._lagging_m + share * moves_m
        speeds_m_s = norm(across(moves_m, sights))[:, 0] * (share / dt_s)
        held = alone & np.isfinite(before_m[:, 0])
        planted = (alone & self._may_stand) / (1 + (speeds_m_s / _PLANTED_M_S) ** 4)
        soles_m = _SOLE_RATIOS * stature_m
        return np.column_stack([before_m, sights, held, speeds_m_s, planted, soles_m])
