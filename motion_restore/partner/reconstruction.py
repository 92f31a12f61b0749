"""From regressed states, which jump between examples, to a continuous one."""

from collections import deque

import numpy as np

from motion_restore.arrays import FloatArray

_RATE_HZ = 30.0  # at which `inertia` is given
_TAIL = 3.0  # standard deviations


class Reconstruction:
    """x = a (x + v dt) + (1 - a) r for the regressed r and v, then a Gaussian over the past."""

    def __init__(self, inertia: float, spread_s: float) -> None:
        self._inertia, self._spread_s = inertia, spread_s
        self._times_s: deque[float] = deque()
        self._blends: deque[FloatArray] = deque()

    def step(self, time_s: float, regressed: FloatArray, velocity: FloatArray) -> FloatArray:
        """Return the state at a later time."""
        blend = regressed
        if self._blends:
            dt_s = time_s - self._times_s[-1]
            kept = self._inertia ** (dt_s * _RATE_HZ)
            blend = kept * (self._blends[-1] + velocity * dt_s) + (1 - kept) * regressed
        self._times_s.append(time_s)
        self._blends.append(blend)
        while time_s - self._times_s[0] > _TAIL * self._spread_s:
            self._times_s.popleft()
            self._blends.popleft()
        if len(self._blends) == 1:
            return blend
        weights = np.exp(-0.5 * ((time_s - np.array(self._times_s)) / self._spread_s) ** 2)
        return np.asarray(weights @ np.array(self._blends) / weights.sum())
