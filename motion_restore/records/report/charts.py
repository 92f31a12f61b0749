"""What the report's charts show. They hold numbers alone: their words are on the page."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any

import numpy as np

from motion_restore.analysis.assessments.gait import CYCLE_PERCENT
from motion_restore.analysis.counter import MAX_GAP_S
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import SIDES
from motion_restore.records.report.history import Exercised, Outcome, Set, when
from motion_restore.records.report.phrases import shown
from motion_restore.records.report.plot import WHOLE, Plot, date_ticks, round_ticks

_WIDE, _NARROW = 576, 194  # in points
_MAX_NUMBERED = 40
_HOUR_S = 3600.0

Curve = tuple[FloatArray, FloatArray]
"""A measure's values [frames], and their half-widths."""


def curve_chart(done: Set, times_s: FloatArray, curves: Mapping[str | None, Curve]) -> Plot:
    """Draw a set's measure over time, with the target and each repetition marked."""
    unit, asked = done.entry["unit"], done.entry.get("definition") or {}
    limits_s = times_s[0], max(times_s[-1], times_s[0] + 1.0)
    plot = Plot(_WIDE, limits_s, round_ticks(*limits_s, 12))
    _repetitions(plot, done.repetitions)
    breaks = np.flatnonzero(np.diff(times_s) > MAX_GAP_S) + 1
    for side, curve in curves.items():
        across_s, values, half_widths = (
            np.insert(array, breaks, np.nan) for array in (times_s, *curve)
        )
        _curve(plot, side, across_s, shown(1.0, unit) * values, shown(1.0, unit) * half_widths)
    for name in ("target", "limit"):
        if asked.get(name) is not None:
            plot.line(name, WHOLE, shown(asked[name], unit))
    return plot


def cycle_chart(curves: Mapping[str, Any], stance_percent: Mapping[str, float | None]) -> Plot:
    """Draw an angle over the gait cycle, with each side's toe off."""
    plot = Plot(_NARROW, (0, 100), round_ticks(0, 100, 5))
    for side in SIDES:
        if curve := curves[side]:
            mean, deviation = (np.array(curve[key], float) for key in ("mean", "deviation"))
            _curve(plot, side, CYCLE_PERCENT, mean, deviation)
            if (toe_off := stance_percent[side]) is not None:
                plot.uprights(f"{side} toe", toe_off, *WHOLE)
    return plot


def trend_chart(visits: Sequence[Outcome], key: str, unit: str) -> Plot:
    """Draw one figure from visit to visit, on a true time axis.

    A joint also shows its whole range, and an exercise its target.
    A visit with no result is a cross.
    """
    zone_s = (when(visits[-1].summary).utcoffset() or timedelta()).total_seconds()
    times_s = np.array([when(visit.summary).timestamp() + zone_s for visit in visits])
    spare_s = max(0.04 * np.ptp(times_s), _HOUR_S)
    limits_s = times_s[0] - spare_s, times_s[-1] + spare_s
    # From zero, so that a small change looks small.
    plot = Plot(_WIDE, limits_s, date_ticks(*limits_s), from_zero=True)
    _whole_ranges(plot, times_s, visits, key)
    if exercised := [visit for visit in visits if isinstance(visit, Exercised)]:
        _prescriptions(plot, times_s, exercised, unit)
    rows = [[figure for figure in visit.figures if figure.key == key] for visit in visits]
    for side in (*SIDES, None):
        points = [
            (time_s, shown(figure.value, unit), shown(figure.half_width or np.nan, unit))
            for time_s, row in zip(times_s, rows, strict=True)
            for figure in row
            if figure.side == side
        ]
        if points:
            look, (across_s, values, half_widths) = side or "", np.array(points).T
            ends = values - half_widths, values + half_widths
            plot.line(look, across_s, values)
            plot.uprights(f"{look} whisker", across_s, *ends)
            plot.dots(look, "cap", np.tile(across_s, 2), np.concatenate(ends))
            plot.dots(look, "square" if side == "right" else "round", across_s, values)
    plot.dots("invalid", "cross", times_s[[not row for row in rows]], WHOLE[0])
    return plot


def _repetitions(plot: Plot, repetitions: Sequence[Mapping[str, Any]]) -> None:
    """Shade each repetition's time. While there is room, part them and number them."""
    few = len(repetitions) <= _MAX_NUMBERED
    for complete, look in ((True, "complete"), (False, "hatched")):
        ends_s = [(r["start_s"], r["end_s"]) for r in repetitions if r["complete"] == complete]
        plot.spans(look + " apart" * few, *np.reshape(ends_s, (-1, 2)).T)
    for count, item in enumerate(repetitions if few else (), 1):
        plot.above[(item["start_s"] + item["end_s"]) / 2] = str(count)


def _whole_ranges(plot: Plot, times_s: FloatArray, visits: Sequence[Outcome], key: str) -> None:
    """Shade from each visit's lowest angle to its highest."""
    for side in (*SIDES, None):
        spans = zip(times_s, (visit.span(side, key) for visit in visits), strict=True)
        if ends := [(time_s, span["min_deg"], span["max_deg"]) for time_s, span in spans if span]:
            look, (across_s, lowest_deg, highest_deg) = f"{side or ''} range", np.array(ends).T
            plot.band(look, across_s, lowest_deg, highest_deg)
            plot.dots(look, "down", across_s, lowest_deg)
            plot.dots(look, "up", across_s, highest_deg)


def _prescriptions(plot: Plot, times_s: FloatArray, visits: Sequence[Exercised], unit: str) -> None:
    """Draw the target, which holds until the next visit, and where the prescription changed."""
    targets = [shown(visit.target, unit) for visit in visits]
    anew = [visit.prescribed_anew(last) for last, visit in pairwise(visits)]
    plot.uprights("anew", times_s[1:][anew], *WHOLE)
    plot.line("target", np.repeat(times_s, 2)[1:], np.repeat(targets, 2)[:-1])
    plot.dots("target", "dash", times_s, targets)


def _curve(
    plot: Plot, side: str | None, across: FloatArray, values: FloatArray, spreads: FloatArray
) -> None:
    plot.band(side or "", across, values - spreads, values + spreads)
    plot.line(side or "", across, values)
