"""What `summary.json` says of the exercises in a motion, and of how far to rely on them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from motion_restore.analysis.counter import MAX_GAP_S, MAX_WITHHELD_S
from motion_restore.analysis.events import rounded
from motion_restore.analysis.posture import AXIAL_MEASURES, Posture, as_readable
from motion_restore.analysis.ranges import RANGE_LABELS, ranges
from motion_restore.analysis.samples import column, sides_of
from motion_restore.analysis.summary import SetRecord
from motion_restore.analysis.withholding import REASONS
from motion_restore.arrays import BoolArray, FloatArray, IntArray
from motion_restore.body.joints import SIDES
from motion_restore.body.points import Points

Notice = dict[str, Any]
"""Something that the reader should know: a `key` of the catalogue of words, and its values."""

_WELL_SEEN = 0.9
_MOVED_DEG = 15.0  # with no exercise, a joint that moved less was at rest
_AROUND_S = 0.5  # a joint's range includes its rest on either side of a repetition
_SPINE_BLIND = ("trunk_flexion", "hip_flexion")


def summarise(
    frames: Sequence[Points], postures: Sequence[Posture], sets: Sequence[SetRecord]
) -> dict[str, Any]:
    """Return `sets`, `repetitions`, `ranges`, `holes`, `notices` and `limits`.

    Notices are about this recording. Limits hold for any recording of these measures.
    """
    times_s = np.array([points.time_s for points in frames])
    present = np.array([not points.lost for points in frames])
    readable = as_readable([posture.values for posture in postures])
    reasons = np.array([posture.reasons for posture in postures])
    entries, holes = [], []
    notices: list[Notice] = []
    for record in sets:
        during = _during(record, times_s, present)
        entry = record.as_json() | {"measured": _measured(record, readable[during])}
        entry["end_s"] = rounded(record.end_s, 6)
        seen = during & present
        own_holes = list(_holes(record, times_s[seen], readable[seen], reasons[seen]))
        entries.append(entry)
        holes += own_holes
        notices += ({**item, "exercise": entry["exercise"]} for item in _notices(entry, own_holes))
    if len(times_s) < 2 or np.median(np.diff(times_s)) > MAX_GAP_S:
        notices.append({"key": "few_frames"})
    table = _ranges(times_s, readable, postures, sets)
    shown = [name for name in _SPINE_BLIND if any(map(table[name].get, (*SIDES, "trunk")))]
    return {
        "sets": entries,
        "repetitions": [repetition for record in sets for repetition in record.repetitions],
        "ranges": table,
        "holes": holes,
        "notices": notices,
        "limits": [*(["spine_or_hip"] if shown else []), *([] if sets else ["as_moved"])],
    }


def _within(times_s: FloatArray, start_s: float, end_s: float) -> BoolArray:
    return (times_s >= start_s - 1e-6) & (times_s <= end_s + 1e-6)


def _during(record: SetRecord, times_s: FloatArray, present: BoolArray) -> BoolArray:
    """Return a set's frames. Before the person comes and after they leave, nothing is missed."""
    during = _within(times_s, record.start_s, record.end_s)
    during &= (present.cumsum() > 0) & (present[::-1].cumsum()[::-1] > 0)
    for start_s, end_s in record.pauses:
        during &= ~_within(times_s, start_s, end_s)
    return during


def _measured(record: SetRecord, readable: FloatArray) -> dict[str, float]:
    """Return the share of the frames with the measure, for each side that was asked for."""
    exercise = record.exercise
    sides = ("both",) if exercise.measure in AXIAL_MEASURES else sides_of(exercise.side)
    seen = {side: np.isfinite(readable[:, column(exercise.measure, side)]) for side in sides}
    return {side: round(float(rows.mean()), 3) if len(rows) else 0.0 for side, rows in seen.items()}


def _holes(
    record: SetRecord, times_s: FloatArray, readable: FloatArray, reasons: IntArray
) -> Iterator[dict[str, Any]]:
    """Yield the spans of a set in which no repetition could be counted, or the coach was away.

    The arrays have the set's frames that show the person.
    """
    exercise, spans = record.exercise, []
    if len(times_s) > 1 and np.median(np.diff(times_s)) <= MAX_GAP_S:  # else see `few_frames`
        spans = [(*span, "not_tracked") for span in gaps_in(times_s, MAX_GAP_S)]
        for sides in _worked(record):
            each = [column(exercise.measure, side) for side in sides]
            in_view = (reasons[:, each] != REASONS.index("unseen")).any(axis=1)
            known = np.isfinite(readable[:, each]).any(axis=1)
            for span in (
                *gaps_in(times_s[known], MAX_WITHHELD_S),
                *gaps_in(times_s[in_view], MAX_GAP_S),
            ):
                if not any(span[0] < end_s and start_s < span[1] for start_s, end_s, _ in spans):
                    spans.append((*span, "hidden"))
    for start_s, end_s, cause in sorted(spans):
        if not any(start_s <= paused_s <= end_s for paused_s, _ in record.pauses):
            span_s = {"start_s": rounded(start_s), "end_s": rounded(end_s)}
            yield {"exercise": exercise.name, **span_s, "cause": cause, "recovered": False}
    for hole in record.holes:
        kept = {key: hole[key] for key in ("start_s", "end_s", "cause", "recovered")}
        yield {"exercise": exercise.name, **kept}


def _worked(record: SetRecord) -> list[tuple[str, ...]]:
    """Return the sides of each count that was kept. Either of a pair serves for it."""
    done = {item["side"] for item in record.repetitions} & set(SIDES)
    return [(side,) for side in sorted(done)] or [sides_of(record.exercise.side)]


def gaps_in(times_s: FloatArray, longest_s: float) -> list[tuple[float, float]]:
    """Return the ends of each step from one time to the next that is over `longest_s`."""
    return [(times_s[n], times_s[n + 1]) for n in np.flatnonzero(np.diff(times_s) > longest_s)]


def _notices(entry: dict[str, Any], holes: list[dict[str, Any]]) -> Iterator[Notice]:
    poorly = {side: share for side, share in entry["measured"].items() if share < _WELL_SEEN}
    if len(poorly) == len(SIDES) and min(poorly.values()) > max(poorly.values()) - 0.1:
        poorly = {"both": max(poorly.values())}
    for side, share in poorly.items():
        key = "partly_measured" if share else "not_measured"
        yield {"key": key, "side": side, "measure": entry["measure"], "share": share}
    for unmet, count in entry["ignored"].items():
        yield {"key": "ignored", "unmet": unmet, "count": count}
    if entry["view"]["poor"]:
        yield {"key": "poor_view", "advice": entry["view"]["advice"]}
    for cause in ("not_tracked", "coach_restart", *(() if poorly else ("hidden",))):
        lost = [hole for hole in holes if hole["cause"] == cause and not hole["recovered"]]
        if lost:
            duration_s = rounded(sum(hole["end_s"] - hole["start_s"] for hole in lost), 1)
            yield {"key": cause, "count": len(lost), "duration_s": duration_s}
    if any(hole["recovered"] for hole in holes):
        yield {"key": "coach_recovered"}


def _ranges(
    times_s: FloatArray,
    readable: FloatArray,
    postures: Sequence[Posture],
    sets: Sequence[SetRecord],
) -> dict[str, dict[str, Any]]:
    """Return the ranges of the joints that were tested. `not_tested` names the other sides."""
    tested = _tested(times_s, sets, readable.shape) if sets else _moved(readable)
    half_widths = as_readable([posture.half_widths for posture in postures])
    inferred = np.array([posture.inferred for posture in postures])
    table = ranges(times_s, np.where(tested, readable, np.nan), half_widths, inferred)
    latest = {record.exercise.measure: record for record in sets if record.repetitions}
    for measure in RANGE_LABELS:
        sides = ("trunk",) if measure in AXIAL_MEASURES else SIDES
        entry = table[measure]
        entry["not_tested"] = [s for s in sides if not tested[:, column(measure, s)].any()]
        if measure not in AXIAL_MEASURES:
            record = latest.get(measure)
            entry["symmetry_percent"] = record.as_json()["symmetry_percent"] if record else None
    return table


def _tested(times_s: FloatArray, sets: Sequence[SetRecord], shape: tuple[int, ...]) -> BoolArray:
    """Return [frames, measures]: when each was at work. With no attempt, that is its whole set."""
    tested = np.zeros(shape, bool)
    for record in sets:
        exercise = record.exercise
        key = f"side_peaks_{exercise.unit}"
        spans = [
            (item["start_s"] - _AROUND_S, item["end_s"] + _AROUND_S, item[key])
            for item in record.repetitions
        ]
        if not spans and exercise.side != "either" and not record.ignored:
            spans = [(record.start_s, record.end_s, {})]
        for start_s, end_s, peaks in spans:
            for side in peaks if exercise.side == "either" else sides_of(exercise.side):
                tested[:, column(exercise.measure, side)] |= _within(times_s, start_s, end_s)
    return tested


def _moved(readable: FloatArray) -> BoolArray:
    """Return [frames, measures]: true throughout for all but the joints that were seen to rest."""
    arcs = np.fmax.reduce(readable) - np.fmin.reduce(readable)
    return np.broadcast_to(~(arcs < _MOVED_DEG), readable.shape)
