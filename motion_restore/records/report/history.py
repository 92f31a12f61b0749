"""What each visit achieved, activity by activity, and how that has changed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from motion_restore.analysis.assessments.figures import LOWER_IS_BETTER, Figure, figures
from motion_restore.analysis.assessments.gait import Mean
from motion_restore.analysis.exercise import Exercise
from motion_restore.analysis.ranges import symmetry_percent
from motion_restore.body.joints import SIDES

Summary = Mapping[str, Any]
"""A visit's `summary.json`, of any release."""

GONIOMETER_DEG = 10.0
"""The smallest real difference at the knee with a long goniometer."""

_PRESCRIBED = ("side", "target", "limit", "repetitions", "hold_s")
_DEPARTURES = {"arms_not_crossed", "course_not_3_m", "treadmill"}


class Set(NamedTuple):
    """An entry of a summary's `sets`, with its repetitions. It lasts until `end_s`."""

    entry: Mapping[str, Any]
    repetitions: Sequence[Mapping[str, Any]]
    end_s: float


@dataclass(frozen=True, eq=False)
class Exercised:
    """One visit's sets of one exercise, taken together."""

    summary: Summary
    sets: list[Set]

    @property
    def name(self) -> str:
        """The exercise's."""
        return str(self.first["exercise"])

    @property
    def first(self) -> Mapping[str, Any]:
        """The first set's entry."""
        return self.sets[0].entry

    @property
    def subject(self) -> tuple[str, ...]:
        """What must be the same for two visits to be compared."""
        return self.name, self.first["measure"]

    @property
    def definition(self) -> Mapping[str, Any]:
        """The first set's prescription, which release 1's summaries lack."""
        return self.first.get("definition") or {}

    @property
    def sided(self) -> bool:
        """Whether the measure has a left and a right, which bending forward has not."""
        return self.first["measure"] not in ("trunk_flexion", "neck_flexion")

    @property
    def aims_at_goal(self) -> bool:
        """Whether touching a goal takes the place of the target."""
        return bool(self.definition) and Exercise(**self.definition).goal_decides

    @property
    def prescription(self) -> list[tuple[object, ...]]:
        """What each set asked for, as far as that is known."""
        return [tuple(map(each.entry["definition"].get, _PRESCRIBED)) for each in self.defined_sets]

    @property
    def defined_sets(self) -> list[Set]:
        """The sets whose prescription is known."""
        return [each for each in self.sets if "definition" in each.entry]

    @property
    def direction(self) -> int:
        """1 if a higher peak is better, -1 if a lower one is, and 0 if that is not known."""
        definition = self.definition
        return int(np.sign(definition["target"] - definition["start"])) if definition else 0

    def prescribed_anew(self, last: "Exercised") -> bool:
        """Whether the prescription is known to differ from an earlier visit's."""
        return bool(self.prescription and last.prescription) and (
            self.prescription != last.prescription
        )

    @property
    def target(self) -> float:
        """The target of all the sets, or NaN if they had different ones."""
        targets = {each.entry["definition"]["target"] for each in self.defined_sets}
        return float(targets.pop()) if len(targets) == 1 else math.nan

    def asked_of(self, figure: Figure) -> Exercise | None:
        """Return what a mean peak is judged by, unless its side's sets had different targets."""
        side = figure.side or SIDES[0]
        worked = [each for each in self.defined_sets if each.entry["mean_peaks"][side] is not None]
        asked = [Exercise(**each.entry["definition"]) for each in worked]
        return asked[0] if len({(one.target, one.limit) for one in asked}) == 1 else None

    @cached_property
    def inferred(self) -> bool:
        """Whether the exercised angle rests on a joint that was not seen."""
        at_a_peak = any(item.get("inferred") for each in self.sets for item in each.repetitions)
        return at_a_peak or any((self.span(side) or {}).get("inferred") for side in (*SIDES, None))

    def total(self, key: str) -> int:
        """Return the sum of `complete`, `partial` or `compensated`."""
        return sum(each.entry[key] for each in self.sets)

    @property
    def corrected(self) -> int | None:
        """The complete repetitions as the therapist corrected them, if they did."""
        entries = [each.entry for each in self.sets]
        if not any("corrected_complete" in entry for entry in entries):
            return None
        return sum(entry.get("corrected_complete", entry["complete"]) for entry in entries)

    @property
    def score(self) -> float | None:
        """The mean score against the reference."""
        scores = [item.get("score") for each in self.sets for item in each.repetitions]
        known = [score for score in scores if score is not None]
        return float(np.mean(known)) if known else None

    @cached_property
    def figures(self) -> list[Figure]:
        """The mean peak of each side that worked."""
        found, unit = [], self.first["unit"]
        for side in SIDES if self.sided else SIDES[:1]:
            if peaks := self._peaks(side):
                stated = [e.entry.get("mean_peak_half_widths", {}).get(side) for e in self.sets]
                known = [value for value in stated if value is not None]
                lasting = float(np.mean(known)) if known else 0.0
                mean = Mean.of(peaks, lasting)
                half_width = (mean.half_width if len(peaks) > 1 else lasting) if known else None
                found.append(
                    Figure(
                        "report.mean_peak",
                        mean.value,
                        unit,
                        half_width,
                        side if self.sided else None,
                    )
                )
        return found

    @property
    def symmetry_percent(self) -> float | None:
        """Of how far the sides moved from the starting position."""
        if len(self.sets) == 1:
            return self.first["symmetry_percent"]  # type: ignore[no-any-return]
        if len(self.figures) < len(SIDES) or not self.definition:
            return None
        start = self.definition["start"]
        left, right = (self.direction * (figure.value - start) for figure in self.figures)
        return symmetry_percent(left, right, self.first["unit"])

    def span(self, side: str | None, key: str = "") -> Mapping[str, Any] | None:
        """Return the whole range of the exercised joint, on a side that worked."""
        row = self.summary.get("ranges", {}).get(self.first["measure"], {})
        worked = any(figure.side == side for figure in self.figures)
        return row.get(side or "trunk") if worked else None

    def _peaks(self, side: str) -> list[float]:
        key = f"side_peaks_{self.first['unit']}"
        peaks = [item[key].get(side) for each in self.sets for item in each.repetitions]
        return [peak for peak in peaks if peak is not None]


@dataclass(frozen=True, eq=False)
class Tested:
    """One standard test at one visit."""

    summary: Summary
    result: Mapping[str, Any]

    @property
    def name(self) -> str:
        """The test's."""
        return str(self.result["test"])

    @property
    def subject(self) -> tuple[str, ...]:
        """What must be the same for two visits to be compared."""
        return (self.name,)

    @property
    def direction(self) -> int:
        """1 if a higher figure is better, and -1 if a lower one is."""
        return -1 if self.name in LOWER_IS_BETTER else 1

    @property
    def cut_short(self) -> bool:
        """Whether the main figure is only a lower bound."""
        return "at_least" in self.result.get("notes", ())

    @property
    def other_side(self) -> float | None:
        """The other side's best figure at this visit, which may be from a test of its own."""
        other = SIDES[self.result["side"] == "left"]
        same = [result for result in self.summary["assessments"] if result["test"] == self.name]
        found = [(one.get("sides_s") or one.get("sides_m") or {}).get(other) for one in same]
        return max((value for value in found if value is not None), default=None)

    @property
    def departures(self) -> set[str]:
        """The notes on how the test differed from its protocol."""
        return _DEPARTURES.intersection(self.result.get("notes", ()))

    @cached_property
    def figures(self) -> list[Figure]:
        """The main figure, or for a range of motion both ends of each range."""
        return figures(self.result) if "ranges" in self.result else figures(self.result)[:1]

    def span(self, side: str | None, key: str) -> Mapping[str, Any] | None:
        """Return the whole range whose highest angle is the figure `key`, if it is one."""
        row = (self.result.get("ranges") or {}).get(key.removeprefix("measure."), {})
        return row.get(side or "trunk")  # type: ignore[no-any-return]


Outcome = Exercised | Tested


class Change(NamedTuple):
    """A figure against the last visit that has it.

    `least` is the smallest change that the two measurements can show, if that is known. It is
    `assumed` where a visit stored no uncertainty. Tests that were done differently are not
    `comparable`.
    """

    figure: Figure
    since: datetime
    by: float
    least: float | None
    assumed: bool
    comparable: bool = True

    @property
    def real(self) -> bool:
        """Whether the change exceeds the uncertainty."""
        return self.least is not None and abs(self.by) > self.least


def when(summary: Summary) -> datetime:
    """Return a visit's instant, in the time zone where it took place."""
    moment = datetime.fromisoformat(summary["recorded"])
    return moment if moment.tzinfo else moment.astimezone()


def sets_of(summary: Summary) -> Iterator[Set]:
    """Yield a visit's sets in order, each with its own repetitions."""
    entries, rest = summary.get("sets", []), list(summary.get("repetitions", []))
    for entry, after in zip(entries, [*entries[1:], {"start_s": math.inf}], strict=False):
        count = entry["complete"] + entry["partial"]
        yield Set(entry, rest[:count], entry.get("end_s") or after["start_s"])
        rest = rest[count:]


def outcomes(summary: Summary) -> list[Outcome]:
    """Return a visit's tests, and then its exercises."""
    groups: dict[tuple[str, str], list[Set]] = defaultdict(list)
    for done in sets_of(summary):
        groups[done.entry["exercise"], done.entry["measure"]].append(done)
    tests = [Tested(summary, result) for result in summary.get("assessments", [])]
    return [*tests, *(Exercised(summary, sets) for sets in groups.values())]


class History:
    """A person's outcomes before one visit. Of a visit's analyses, the last one given counts."""

    def __init__(self, summary: Summary, others: Iterable[Summary]) -> None:
        self._earlier: list[Outcome] = []
        for other in others:
            if when(other) <= when(summary) and not _same_visit(other, summary):
                new = outcomes(other)
                subjects = {outcome.subject for outcome in new}
                self._earlier = [
                    old
                    for old in self._earlier
                    if not (old.subject in subjects and _same_visit(old.summary, other))
                ] + new
        self._earlier.sort(key=lambda outcome: when(outcome.summary))

    def before(self, outcome: Outcome) -> list[Outcome]:
        """Return the earlier outcomes of the same exercise or test, in order."""
        return [old for old in self._earlier if old.subject == outcome.subject]

    def prescribed_anew(self, exercise: Exercised) -> bool:
        """Whether the prescription differs from that of the visit which it is compared with."""
        before = [old for old in self.before(exercise) if isinstance(old, Exercised)]
        compared = [old for old in before if old.figures] or before
        return bool(compared) and exercise.prescribed_anew(compared[-1])

    def change(self, outcome: Outcome, figure: Figure) -> Change | None:
        """Return how one of an outcome's figures has changed."""
        for old in reversed(self.before(outcome)):
            for last in old.figures:
                if (last.key, last.side) == (figure.key, figure.side):
                    change = _change(figure, last, when(old.summary))
                    return change._replace(comparable=_comparable(outcome, old, change.by))
        return None


def _change(figure: Figure, last: Figure, since: datetime) -> Change:
    by = figure.value - last.value
    if figure.half_width is not None and last.half_width is not None:
        return Change(figure, since, by, math.hypot(figure.half_width, last.half_width), False)
    if figure.unit != "deg":
        return Change(figure, since, by, None, False)
    least = max(GONIOMETER_DEG, math.sqrt(2) * (figure.half_width or last.half_width or 0.0))
    return Change(figure, since, by, least, True)


def _comparable(now: Outcome, then: Outcome, by: float) -> bool:
    """Whether two tests were done alike. A lower bound shows nothing by being the lower figure."""
    if not (isinstance(now, Tested) and isinstance(then, Tested)):
        return True
    lower_is_bound = now.cut_short if by < 0 else by > 0 and then.cut_short
    return now.departures == then.departures and not lower_is_bound


def _same_visit(one: Summary, other: Summary) -> bool:
    """Whether two summaries are of one recording. Copied files may share a date alone."""
    same = any(one.get(key) and one.get(key) == other.get(key) for key in ("source", "motion_id"))
    return same and when(one) == when(other)
