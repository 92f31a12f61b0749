"""The user's own pose, steadied by the examples. It is for display, and never for measuring."""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import PARENTS
from motion_restore.partner.user import User
from motion_restore.vectors import norm

_FOLLOW_S = 0.06
_NOISE_MEMORY_S = 1.0
_LEEWAY = 3.0  # times the usual change in a bone's length from frame to frame


class Cleaner:
    """Moves as the examples' user does, but stays within the noise of what was measured.

    Bones do not stretch, so the noise is what their lengths show. Exact input passes unchanged.
    """

    def __init__(self) -> None:
        self._last: tuple[float, FloatArray, FloatArray, FloatArray] | None = None
        self._noise_m = 0.0

    def step(self, user: User, modelled_m: FloatArray, pinned: FloatArray) -> FloatArray:
        """Return [20, 3], given the reconstructed joints in the frame of the user's heading.

        `pinned` [20] goes from 0 to 1 for joints that must show just where they were measured.
        """
        cleaned_m = measured_m = user.positions_m
        lengths_m = norm(measured_m - measured_m[PARENTS])
        if self._last:
            time_s, before_m, modelled_before_m, lengths_before_m = self._last
            dt_s = user.time_s - time_s
            stretch_m = np.sort(np.abs(lengths_m - lengths_before_m), axis=None)[len(PARENTS) // 2]
            self._noise_m += (stretch_m - self._noise_m) * -math.expm1(-dt_s / _NOISE_MEMORY_S)
            moved_m = (modelled_m - modelled_before_m) @ user.heading_to_world.T
            offsets_m = (before_m + moved_m - measured_m) * math.exp(-dt_s / _FOLLOW_S)
            leeway_m = _LEEWAY * self._noise_m * (1 - pinned[:, None])
            cleaned_m = measured_m + offsets_m * leeway_m / (
                np.hypot(norm(offsets_m), leeway_m) + 1e-12
            )
        self._last = user.time_s, cleaned_m, modelled_m, lengths_m
        return cleaned_m
