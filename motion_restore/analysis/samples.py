"""What one exercise needs from each frame, with single bad frames removed."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from motion_restore.analysis.posture import AXIAL_MEASURES, POSTURE_NAMES, Posture
from motion_restore.analysis.withholding import REASONS
from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body.joints import SIDES
from motion_restore.body.points import Points

MEDIAN_S = 0.149  # no whole number of frames at a usual rate


class Sample(NamedTuple):
    """`values` has the measure under `left`, `right` and `both`, in degrees or metres."""

    time_s: float
    points: Points
    posture: Posture
    values: dict[str, float]

    def withheld(self, measure: str, channel: str) -> str | None:
        """Return why a channel has no value: `unseen`, or what is wrong with what was seen."""
        if not math.isnan(self.values[channel]):
            return None
        reasons = (REASONS[self.posture.reasons[column(measure, s)]] for s in sides_of(channel))
        return next((reason for reason in reasons if reason != "unseen"), "unseen") or None

    def inferred(self, measure: str, channel: str) -> bool:
        """Return whether a channel's value rests on a joint that was not seen."""
        sides = (side for side in sides_of(channel) if not math.isnan(self.values[side]))
        return any(self.posture.inferred[column(measure, side)] for side in sides)


def sides_of(channel: str) -> tuple[str, ...]:
    """Return the one side that is named, or else both."""
    return (channel,) if channel in SIDES else SIDES


@cache
def column(measure: str, side: str) -> int:
    """Return a measure's place in a `Posture`. The trunk and the neck have one for both sides."""
    return POSTURE_NAMES.index(measure if measure in AXIAL_MEASURES else f"{side}_{measure}")


def side_values(measure: str, readable: FloatArray) -> dict[str, float]:
    """Return a measure on each side and the mean of those seen, given `Posture.readable`.

    The trunk's left value is its bend or turn to the left, and its right value that to the right.
    """
    left, right = readable.item(column(measure, "left")), readable.item(column(measure, "right"))
    if measure in AXIAL_MEASURES:
        return {"left": left, "right": left if measure.endswith("flexion") else -left, "both": left}
    both = right if math.isnan(left) else left if math.isnan(right) else (left + right) / 2
    return {"left": left, "right": right, "both": both}


def half_width(measure: str, posture: Posture, channel: str) -> float:
    """Return half the 95% interval of a channel's value. The sides' errors may go together."""
    return abs(side_values(measure, posture.readable_half_widths)[channel])


def joints_m(samples: Sequence[Sample]) -> FloatArray:
    """Return [samples, 20, 3], NaN where unseen."""
    seen = np.array([sample.points.confidence for sample in samples]) > 0
    return np.where(seen[..., None], [sample.points.positions_m for sample in samples], np.nan)


def usual_joints_m(samples: Sequence[Sample]) -> FloatArray:
    """Return [20, 3]: each coordinate's median over the samples that show it."""
    ordered_m = np.sort(joints_m(samples), axis=0)  # NaN sorts last
    middle = np.isfinite(ordered_m).sum(axis=0, keepdims=True) // 2
    return np.asarray(np.take_along_axis(ordered_m, middle, axis=0)[0])


class Sampler:
    """Takes a running median, which removes spikes and keeps peaks."""

    def __init__(self, measure: str) -> None:
        self._measure = measure
        self._window: deque[Sample] = deque()

    def step(self, points: Points, posture: Posture) -> Sample:
        """Return the sample at the middle of the last `MEDIAN_S`."""
        window, values = self._window, side_values(self._measure, posture.readable)
        window.append(Sample(points.time_s, points, posture, values))
        while not 0 <= points.seconds_since(window[0].points) <= MEDIAN_S:
            window.popleft()
        channels = zip(*[sample.values.values() for sample in window], strict=True)
        medians = dict(zip(values, map(_median, channels), strict=True))
        return Sample(*window[len(window) // 2][:3], medians)


def _median(values: Sequence[float]) -> float:
    """Return the median of the values that are not NaN, if most are not."""
    seen = list(filterfalse(math.isnan, values))
    return statistics.median(seen) if 2 * len(seen) > len(values) else math.nan


def running_medians(times_s: FloatArray, values: FloatArray) -> tuple[FloatArray, IntArray]:
    """Return what a `Sampler` makes of a whole recording's [frames], and each window's middle."""
    ends = np.arange(len(times_s))
    counts = ends + 1 - np.searchsorted(times_s, times_s - MEDIAN_S)
    ages = np.arange(counts.max(initial=1))
    windows = np.where(ages < counts[:, None], values[(ends[:, None] - ages).clip(0)], np.nan)
    windows.sort(axis=1)  # NaN sorts last
    seen = np.isfinite(windows).sum(axis=1)
    medians = (windows[ends, (seen - 1) // 2] + windows[ends, seen // 2]) / 2
    return np.where(2 * seen > counts, medians, np.nan), ends - (counts - 1) // 2
