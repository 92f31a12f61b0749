"""Lines, bands and dots in their own units, laid out on a pair of axes as SVG paths."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from motion_restore.arrays import FloatArray, IntArray

WHOLE = -math.inf, math.inf
"""From one edge of the axes to the other."""

_HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 137, 32, 14, 14, 20  # in points
_SPARE = 0.06  # of the values' span, above and below
_STRETCHES = 500  # about one for each point of the widest chart
_SHAPES = {  # drawn from their middle
    "round": "m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0",
    "square": "m-2-2h4v4h-4z",
    "up": "m0-2.4l2.4 4.4h-4.8z",
    "down": "m0 2.4l2.4-4.4h-4.8z",
    "cap": "m-2 0h4",
    "dash": "m-4.5 0h9",
    "cross": "m-3-8l6 6m0-6l-6 6",  # which stands on its place
}
_CALENDAR = {"m": (30,), "h": (1, 2, 3, 6, 12), "D": (1, 2, 4, 7, 14), "M": (1, 2, 3, 6)}
_CALENDAR |= {"Y": (1, 2, 5, 10, 50, 2000)}
_MOST_DATES = 7

Ticks = dict[float, str]


class Mark(NamedTuple):
    """`look` has its CSS classes, and `points` is [n, 2]. A NaN lifts the pen."""

    look: str
    points: FloatArray
    shape: str = ""


class Layout(NamedTuple):
    """What `parts.html.jinja` draws, in points from the top left. `box` has the axes' edges."""

    size: tuple[int, int]
    box: tuple[int, int, int, int]
    paths: list[tuple[str, str]]
    across: Ticks
    upward: Ticks
    above: Ticks


def round_ticks(low: float, high: float, most: int) -> Ticks:
    """Return round numbers between two, which they divide into `most` parts at most."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * n for n in (1, 2, 5, 10) if power * n * most >= 0.999 * (high - low))
    digits = max(0, -math.floor(math.log10(step) + 1e-9))
    values = (step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1))
    return {value: f"{value:.{digits}f}".replace("-", "\N{MINUS SIGN}") for value in values}


def date_ticks(first_s: float, last_s: float) -> Ticks:
    """Return round hours, days or months between two times, in local seconds since 1970."""
    ends = np.array([first_s, last_s]).astype(np.int64).astype("datetime64[s]")
    for unit, steps in _CALENDAR.items():
        first, last = ends.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        for step in steps:
            if len(counts := range((first // step + 1) * step, last + 1, step)) <= _MOST_DATES:
                moments = np.array(counts).astype(f"datetime64[{unit}]").astype("datetime64[s]")
                shown = slice(5, 16) if unit in "mh" else slice(10)
                return {at.astype(float): str(at)[shown].replace("T", " ") for at in moments}
    return {}


@dataclass
class Plot:
    """Marks are drawn in the order in which they are added.

    `limits` and `ticks` are those of the lower axis, and `above` has labels over the marks.
    """

    width: int
    limits: tuple[float, float]
    ticks: Ticks
    from_zero: bool = False
    marks: list[Mark] = field(default_factory=list)
    above: Ticks = field(default_factory=dict)

    def line(self, look: str, across: ArrayLike, values: ArrayLike) -> None:
        """Join values, and leave a gap where one is NaN."""
        points = _columns(across, values)
        self.marks.append(Mark(f"line {look}", points[_extremes(points[:, 1], points[:, 1])]))

    def band(self, look: str, across: ArrayLike, lows: ArrayLike, highs: ArrayLike) -> None:
        """Shade between two lines."""
        rows = _columns(across, lows, highs)
        outlines = [
            np.vstack([run[:, :2], run[::-1, ::2], [np.nan] * 2])
            for run in _runs(rows[_extremes(rows[:, 1], rows[:, 2])])
        ]
        if outlines:
            self.marks.append(Mark(f"area {look}", np.vstack(outlines)))

    def uprights(self, look: str, across: ArrayLike, lows: ArrayLike, highs: ArrayLike) -> None:
        """Draw a line from each low to its high."""
        ends = _columns(across, lows, across, highs, np.nan, np.nan)
        self.marks.append(Mark(f"line {look}", ends.reshape(-1, 2)))

    def spans(self, look: str, starts: ArrayLike, ends: ArrayLike) -> None:
        """Shade the whole height from each start to its end."""
        low, high = WHOLE
        corners = _columns(starts, low, starts, high, ends, high, ends, low, np.nan, np.nan)
        self.marks.append(Mark(look, corners.reshape(-1, 2)))

    def dots(self, look: str, shape: str, across: ArrayLike, values: ArrayLike) -> None:
        """Put one of `_SHAPES` at each value."""
        self.marks.append(Mark(f"dots {look}", _columns(across, values), shape))

    def layout(self) -> Layout:
        """Return the marks on a scale that holds them all."""
        values = np.concatenate([[0.0] * self.from_zero, *(m.points[:, 1] for m in self.marks)])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0.0, 0.0)
        spare = _SPARE * (high - low) if high - low > 1e-3 else 1.0
        upward = low - spare, high + spare
        box = left, top, right, bottom = _LEFT, _TOP, self.width - _RIGHT, _HEIGHT - _BOTTOM
        scales = (self.limits, (left, right)), (upward, (bottom, top))

        def placed(values: ArrayLike, axis: int) -> list[float]:
            return list(np.interp(np.asarray(values, float), *scales[axis]).round(1).tolist())

        def labels(ticks: Ticks, axis: int) -> Ticks:
            return dict(zip(placed(list(ticks), axis), ticks.values(), strict=True))

        paths = [
            (look, _path(_columns(placed(points[:, 0], 0), placed(points[:, 1], 1)), shape))
            for look, points, shape in self.marks
        ]
        return Layout(
            (self.width, _HEIGHT),
            box,
            [(look, path) for look, path in paths if path],
            labels(self.ticks, 0),
            labels(round_ticks(*upward, 7), 1),
            labels(self.above, 0),
        )


def _columns(*columns: ArrayLike) -> FloatArray:
    return np.column_stack(np.broadcast_arrays(*map(np.asarray, columns))).astype(float)


def _runs(rows: FloatArray) -> list[FloatArray]:
    """Return the stretches between the rows that hold a NaN."""
    edges = np.flatnonzero(np.diff(~np.isnan(rows).any(axis=1), prepend=False, append=False))
    return [rows[start:end] for start, end in edges.reshape(-1, 2)]


def _extremes(lows: FloatArray, highs: FloatArray) -> IntArray:
    """Return which samples to draw: each stretch's lowest, its highest, and its first gap."""
    every = math.ceil(len(lows) / _STRETCHES)
    if every <= 2:
        return np.arange(len(lows))
    rows = np.minimum(np.arange(_STRETCHES * every), len(lows) - 1).reshape(-1, every)
    missing = np.isnan(lows + highs)[rows]
    picks = [
        np.where(missing, np.inf, lows[rows]).argmin(axis=1),
        np.where(missing, -np.inf, highs[rows]).argmax(axis=1),
    ]
    picks.append(np.where(missing.any(axis=1), missing.argmax(axis=1), picks[0]))
    return np.union1d(rows[np.arange(_STRETCHES), picks], [0, len(lows) - 1])


def _path(points: FloatArray, shape: str) -> str:
    runs = [[f"{x:g} {y:g}" for x, y in run.tolist()] for run in _runs(points)]
    if shape:
        return "".join(f"M{place}{_SHAPES[shape]}" for run in runs for place in run)
    return "".join(f"M{' '.join(run)}h0" for run in runs)  # h0 shows a lone value
