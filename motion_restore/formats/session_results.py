"""A therapist's results: the usual three files, `repetitions.csv` and `report.html`."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from motion_restore.analysis.posture import PostureAnalyzer
from motion_restore.analysis.ranges import ranges
from motion_restore.analysis.summary import SetRecord
from motion_restore.body.motion import Motion
from motion_restore.errors import InputError
from motion_restore.formats import session
from motion_restore.formats.output import staged_folder
from motion_restore.formats.results import write_results
from motion_restore.formats.session import About
from motion_restore.view.report import Report, Visit, render_report

REPORT = "report.html"

_COLUMNS = (
    *("person", "notes", "exercise", "side", "start_s", "end_s", "complete", "too_far"),
    *("peak_deg", "range_deg", "peak_m", "range_m", "out_s", "hold_s", "back_s", "sparc"),
    *("goal_distance_m", "score", "remark", "compensations"),
)


def write_session_results(
    folder: Path, about: About, motion: Motion, sets: Sequence[SetRecord], home: Path
) -> list[str]:
    """Write every file into a staged folder, and return the warnings.

    `home` is where these results live. The same person's results beside it make the trend.
    """
    frames, analyzer = list(motion.as_points()), PostureAnalyzer()
    readable = np.array([analyzer.step(points).readable for points in frames])
    report = Report(about, motion, readable, sets, ranges(motion.times_s, readable))
    repetitions = [repetition for record in sets for repetition in record.repetitions]
    visit = Visit(about.recorded, [record.as_json() for record in sets])
    extra = {**asdict(about), "sets": visit.sets, "repetitions": repetitions}
    write_results(folder, frames, report.warnings, {**extra, "ranges": report.ranges})
    _write_repetitions(folder / "repetitions.csv", about, repetitions)
    visits = {other.recorded: other for other in (*_earlier_visits(home, about), visit)}
    page = render_report(report, [visits[recorded] for recorded in sorted(visits)])
    (folder / REPORT).write_text(page, encoding="utf-8", errors="replace")
    return report.warnings


def finish_session(folder: Path) -> Path:
    """Add the results to a session's own folder, and return the report's path."""
    about, _ = session.read_about(folder / session.HEADER)
    with staged_folder(folder) as staging:
        motion, sets = session.read_frames(folder), session.read_sets(folder)
        write_session_results(staging, about, motion, sets, folder)
        (staging / session.JOINTS).unlink()
    return folder / REPORT


def _earlier_visits(home: Path, about: About) -> Iterator[Visit]:
    """Yield the person's earlier results. Without a name, the neighbours may be anybody's."""
    home = home.resolve()
    for folder in sorted(home.parent.glob("*/")) if about.person else ():
        try:
            live = session.is_session(folder)
            other, saved = session.read_about(folder / (session.HEADER if live else "summary.json"))
            same = other.person.casefold() == about.person.casefold()
            if same and other.recorded < about.recorded and folder != home:
                sets = [s.as_json() for s in session.read_sets(folder)] if live else saved["sets"]
                yield Visit(other.recorded, sets)
        except (InputError, OSError, KeyError):
            continue  # not a folder of results


def _write_repetitions(path: Path, about: About, repetitions: Iterable[dict[str, Any]]) -> None:
    # With a byte-order mark, spreadsheets read names in any script.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(_COLUMNS)
        for repetition in repetitions:
            names = " ".join(item["name"] for item in repetition["compensations"])
            row = {**asdict(about), **repetition, "compensations": names}
            writer.writerow(_as_text(row.get(column)) for column in _COLUMNS)


def _as_text(value: object) -> object:
    """Keep a spreadsheet from taking text for a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
