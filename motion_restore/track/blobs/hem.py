"""Allowing for a top that rides up or down, and takes the root with it."""

import math

import numpy as np

from motion_restore.arrays import FloatArray

_UPRIGHT_COS = math.cos(math.radians(25.0))
_TIME_S = 0.3
_MAX_SHIFT_M = 0.1
_SHARE = 0.8  # the rest of a change is taken to be a slouch


class Hem:
    """An upright back keeps the length that it had in the T-pose, so the head places the pelvis."""

    def __init__(self) -> None:
        self._span_m, self._shift_m = math.nan, 0.0

    def step(self, root_m: FloatArray, head_m: FloatArray, t_pose: bool, dt_s: float) -> FloatArray:
        """Return the pelvis."""
        down_m = root_m - head_m
        span_m = float(np.linalg.norm(down_m))
        if not span_m > 0:
            return root_m
        share = -math.expm1(-dt_s / _TIME_S)
        if t_pose:
            known = math.isfinite(self._span_m)
            self._span_m = self._span_m + share * (span_m - self._span_m) if known else span_m
        change_m = self._span_m - span_m
        if -down_m[2] > _UPRIGHT_COS * span_m and abs(change_m) < 2 * _MAX_SHIFT_M:
            wanted_m = min(max(_SHARE * change_m, -_MAX_SHIFT_M), _MAX_SHIFT_M)
            self._shift_m += share * (wanted_m - self._shift_m)
        return root_m + self._shift_m * down_m / span_m
