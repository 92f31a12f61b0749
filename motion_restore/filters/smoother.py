"""Smoothing each joint along a NURBS curve through its successive positions."""

from collections import deque
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import median

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.points import Points
from motion_restore.filters import nurbs
from motion_restore.settings import Settings, setting

_MAX_REACH = 32  # frames to each side
_MAX_GAP_S = 0.3
_MIN_WEIGHT = 1e-3


@dataclass(frozen=True)
class SmootherSettings(Settings):
    """Settings of `Smoother`."""

    spread_s: float = setting(
        0.04,
        "Standard deviation in time of a centred smoothing. 0 turns smoothing off.",
        within=(0.0, 0.5),
    )
    lag_s: float = setting(
        0.035,
        "How long to wait for later frames. 1 s is enough to centre the curve, as `process` does.",
        within=(0.0, 10.0),
    )
    max_degree: int = setting(
        64, "The curve's highest degree. A lower one, such as 3, smooths less.", within=(1, 64)
    )


class Smoother:
    """Recent positions are the control points of a clamped curve, and confidences its weights.

    Each frame comes out once, under its own stamp, as soon as `lag_s` of later frames are in.
    """

    def __init__(self, settings: SmootherSettings | None = None) -> None:
        self._settings = settings or SmootherSettings()
        self._window: deque[Points] = deque(maxlen=2 * _MAX_REACH + 1)
        self._periods_s: deque[float] = deque(maxlen=9)
        self._waiting = 0

    def step(self, points: Points) -> list[Points]:
        """Take the next frame, and return the frames that are now ready."""
        period_s = points.seconds_since(self._window[-1]) if self._window else None
        broken = points.lost or (period_s is not None and not 0 < period_s <= _MAX_GAP_S)
        ready = self.flush() if broken else []
        if points.lost or self._settings.spread_s == 0:
            return [*ready, points]
        if period_s is not None and not broken:
            self._periods_s.append(period_s)
        self._window.append(points)
        self._waiting += 1
        return ready + self._release(hold=self._frames()[1])

    def flush(self) -> list[Points]:
        """Return the frames that still wait, and begin a new curve."""
        ready = self._release(hold=0)
        self._window.clear()
        return ready

    def _frames(self) -> tuple[int, int]:
        """Return how many frames the curve reaches to each side, and how many are waited for."""
        if not self._periods_s:
            return 0, int(self._settings.lag_s > 0)
        period_s = median(self._periods_s)
        # Over n frames the basis of full degree is binomial, with a variance of (n - 1) / 4.
        reach = min(round(2 * (self._settings.spread_s / period_s) ** 2), _MAX_REACH)
        return reach, min(reach, int(self._settings.lag_s / period_s))

    def _release(self, hold: int) -> list[Points]:
        ready = []
        reach = self._frames()[0]
        while self._waiting > hold:
            frames = list(self._window)
            index = len(frames) - self._waiting
            start = max(0, min(index - reach, len(frames) - 2 * reach - 1))
            ready.append(self._smoothed(frames[start : start + 2 * reach + 1], index - start))
            self._waiting -= 1
        return ready

    def _smoothed(self, frames: list[Points], index: int) -> Points:
        here = frames[index]
        if len(frames) < 3:
            return here
        basis = _basis(len(frames), min(self._settings.max_degree, len(frames) - 1), index)
        controls_m = np.array([frame.positions_m for frame in frames]) - here.positions_m
        known = np.isfinite(controls_m[..., 0])
        controls_m[~known] = 0.0
        weights = np.maximum([frame.confidence for frame in frames], _MIN_WEIGHT) ** 2 * known
        times_s = np.array([frame.seconds_since(here) for frame in frames])[:, None, None]
        times_s = times_s.repeat(known.shape[1], axis=1)
        # Uneven weights or frame times put the curve's point at another instant than this
        # frame's. Time is one more coordinate, so slide back along the local velocity.
        point = nurbs.curve_point(
            basis,
            weights,
            np.concatenate([times_s, times_s**2, controls_m, times_s * controls_m], 2),
        )
        shift_s, square_s2, mean_m, moment = (
            point[:, :1],
            point[:, 1:2],
            point[:, 2:5],
            point[:, 5:],
        )
        velocity = (moment - shift_s * mean_m) / (square_s2 - shift_s**2 + 1e-9)
        positions_m = here.positions_m + mean_m - velocity * shift_s
        return replace(here, positions_m=positions_m)


@lru_cache(maxsize=512)
def _basis(count: int, degree: int, index: int) -> FloatArray:
    knots = nurbs.clamped_knots(count, degree)
    return nurbs.basis(knots, degree, nurbs.greville(knots, degree, index))
