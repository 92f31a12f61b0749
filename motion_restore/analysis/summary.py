"""A session's events, gathered into sets for `summary.json` and the report."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from motion_restore.analysis.events import Event, rounded
from motion_restore.analysis.exercise import Exercise
from motion_restore.analysis.ranges import symmetry_percent
from motion_restore.body.joints import SIDES


@dataclass
class SetRecord:
    """What was prescribed and what was done. A set that was never stopped has no end."""

    exercise: Exercise
    start_s: float
    end_s: float = math.inf
    repetitions: list[Event] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        """Return the set's entry in `summary.json`."""
        exercise, unit = self.exercise, self.exercise.unit
        complete = sum(repetition["complete"] for repetition in self.repetitions)
        sided = [repetition[f"side_peaks_{unit}"] for repetition in self.repetitions]
        peaks = {side: _mean(peaks.get(side) for peaks in sided) for side in SIDES}
        left, right = (exercise.progress(peaks[side]) for side in SIDES)
        return {
            "exercise": exercise.name,
            "measure": exercise.measure,
            "unit": unit,
            "start_s": self.start_s,
            "complete": complete,
            "partial": len(self.repetitions) - complete,
            "compensated": sum(bool(item["compensations"]) for item in self.repetitions),
            "mean_peaks": {side: rounded(peak) for side, peak in peaks.items()},
            "symmetry_percent": symmetry_percent(left, right, unit),
            "mean_score": rounded(_mean(item.get("score") for item in self.repetitions)),
        }


def gather_sets(events: Iterable[Event]) -> list[SetRecord]:
    """Return the sets in the order in which they were started."""
    sets: list[SetRecord] = []
    for item in events:
        if item["type"] == "started":
            sets.append(SetRecord(Exercise(**item["definition"]), item["time_s"]))
        elif sets and item["type"] == "stopped":
            sets[-1].end_s = item["time_s"]
        elif sets and item["type"] == "repetition":
            fields = {key: value for key, value in item.items() if key not in ("type", "time_s")}
            sets[-1].repetitions.append(fields)
    return sets


def _mean(values: Iterable[float | None]) -> float:
    known = [value for value in values if value is not None]
    return fmean(known) if known else math.nan
