"""Reading a visit's folder into the entries that the database keeps: one for each set or test.

A test's entry is its `assessment`. A set's is that of `sets`, with the `figures` that a report
would give it, whether it had `gaps`, and the `repetitions` and `range` that a later trend needs.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from motion_restore.analysis.assessments.figures import range_figures
from motion_restore.analysis.counter import MAX_GAP_S
from motion_restore.analysis.events import rounded
from motion_restore.analysis.session_summary import gaps_in
from motion_restore.analysis.summary import gather_sets
from motion_restore.errors import InputError
from motion_restore.records import session
from motion_restore.records.clinic.results import Result
from motion_restore.records.folders import SUMMARY, stored_summary
from motion_restore.records.report.history import Exercised, Set, sets_of

Entry = dict[str, Any]

_FOR_TRENDS = ("side_peaks_deg", "side_peaks_m", "score", "inferred")


def results_size(folder: Path) -> int:
    """Return a number that changes whenever a folder's results do. It is 0 if there are none."""
    names = (session.EVENTS, SUMMARY)
    return sum((folder / name).stat().st_size for name in names if (folder / name).exists())


def read_entries(folder: Path) -> list[Entry]:
    """Return the sets and tests of a session, even one under way, or of a folder of results."""
    try:
        entries = _of_session(folder) if session.is_session(folder) else _of_summary(folder)
        for entry in entries:
            Result.of(entry)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"The results in {folder} are damaged: {error!r}.") from error
    return entries


def _of_session(folder: Path) -> list[Entry]:
    """Return the entries in order, each with `start_s`, and an `end_s` that is None until then."""
    events, summary = session.read_events(folder), stored_summary(folder)
    sets = []
    for record in gather_sets(events):
        entry = {**record.as_json(), "end_s": rounded(record.end_s, 6)}
        unseen = _unseen(folder, record.start_s, record.end_s) if entry["end_s"] else ()
        gaps = [(a, b) for a, b in unseen if not any(a <= at_s <= b for at_s, _ in record.pauses)]
        entry["gaps"] = bool(gaps) or not all(hole["recovered"] for hole in record.holes)
        sets.append(_with_figures(entry, record.repetitions, summary))
    tests: list[Entry] = []
    for event in events:
        if event["type"] == "started" and event.get("test"):
            begun = {"start_s": event["time_s"], "end_s": None}
            tests.append({"test": event["test"], "valid": False, **begun})
        elif event["type"] == "stopped" and event.get("test") and tests:
            times_s = {"start_s": tests[-1]["start_s"], "end_s": event["time_s"]}
            tests[-1] |= {**(event.get("result") or {}), **times_s}
    return sorted([*sets, *tests], key=lambda entry: entry["start_s"])


def _of_summary(folder: Path) -> list[Entry]:
    _, summary = session.read_about(folder / SUMMARY)
    entries = []
    for entry, repetitions, end_s in sets_of(summary):
        gaps = any(entry["start_s"] <= hole["start_s"] < end_s for hole in summary.get("holes", ()))
        # A recording simply runs out, and nobody has stopped it.
        entries.append(_with_figures({**entry, "gaps": gaps, "ended": None}, repetitions, summary))
    entries += [summary["assessment"]] if summary.get("assessment") else []
    if not entries and range_figures(ranges := summary.get("ranges", {})):
        return [{"test": "free_movement", "valid": True, "ranges": ranges, "notes": ["as_moved"]}]
    return entries


def _with_figures(entry: Entry, repetitions: Sequence[Mapping[str, Any]], summary: Entry) -> Entry:
    kept = [{key: item[key] for key in _FOR_TRENDS if key in item} for item in repetitions]
    inferred = {side for item in kept for side in item.get("inferred", ())}
    figures = [
        figure._replace(
            key=f"measure.{entry['measure']}",
            value=round(figure.value, 3),
            half_width=figure.half_width and round(figure.half_width, 3),
            inferred=figure.side in inferred if figure.side else bool(inferred),
        )
        for figure in Exercised(summary, [Set(entry, kept, 0.0)]).figures
    ]
    whole = summary.get("ranges", {}).get(entry["measure"], {})
    return {**entry, "figures": figures, "repetitions": kept, "range": whole}


@lru_cache(maxsize=64)  # a visit under way is read again at each of its events
def _unseen(folder: Path, start_s: float, end_s: float) -> list[tuple[float, float]]:
    """Return when nobody was tracked in an ended set. Reading the joints too would take seconds."""
    with (folder / session.JOINTS).open("rb") as rows:
        cut = (row.partition(b",") for row in rows if row[:1].isdigit())
        times_s = [float(time_s) for time_s, _, cells in cut if cells.strip(b",\r\n")]
    return gaps_in(np.array([at_s for at_s in times_s if start_s <= at_s <= end_s]), MAX_GAP_S)
