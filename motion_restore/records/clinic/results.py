"""A visit's sets and tests in one shape, for the pages and the exports."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from motion_restore.analysis.assessments.figures import Figure, figures
from motion_restore.view.quantities import quantity, spread
from motion_restore.view.words import Words

COUNT = "result.count"
INFERRED = "\N{DAGGER}"

_CUT_SHORT = ("skipped", "stopped", "time_limit")


@dataclass(frozen=True)
class Result:
    """One set or test. `invalid` is the key of why a test has no result.

    `counted` is what the coach counted, and `corrected` what a therapist said instead. One that
    has not `ended` is under way, or was cut short by a crash. `cautions` are keys of the
    catalogue's `test_note`, without which a figure would mislead.
    """

    name: str
    is_test: bool
    ended: bool
    measured: tuple[Figure, ...]
    counted: int | None = None
    corrected: int | None = None
    partial: int = 0
    wanted: int | None = None
    invalid: str | None = None
    cautions: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: Mapping[str, Any], corrected: int | None = None) -> "Result":
        """Return the result of one of the entries of `read_entries`."""
        ended = entry.get("end_s", 0.0) is not None
        if "test" in entry:
            measured = tuple(one for one in figures(entry) if one.key != "figure.count")
            counted = entry.get("count") if entry["valid"] else None
            reason = None if entry["valid"] else entry.get("reason")
            doubts: dict[str, Any] = {"invalid": reason, "cautions": tuple(entry.get("notes", ()))}
            return cls(entry["test"], True, ended, measured, counted, corrected, **doubts)
        peaks = tuple(Figure(*values) for values in entry["figures"])
        wanted = entry.get("definition", {}).get("repetitions")
        counts = entry["complete"], corrected, entry["partial"], wanted
        cautions = ["poor_view"] if entry.get("view", {}).get("poor") else []
        if entry["complete"] < (wanted or 0):  # which would otherwise read as the patient's failing
            cautions += [f"set_{entry['ended']}"] if entry.get("ended") in _CUT_SHORT else []
            cautions += ["set_gaps"] if entry["gaps"] else []
        return cls(entry["exercise"], False, ended, peaks, *counts, cautions=tuple(cautions))

    @property
    def count(self) -> int | None:
        """The count that stands."""
        return self.counted if self.corrected is None else self.corrected

    @property
    def figures(self) -> tuple[Figure, ...]:
        """What was measured, the main figure first, and then the count that stands."""
        count = () if self.count is None else (Figure(COUNT, self.count, "", None),)
        return (*self.measured, *count)

    @property
    def headline(self) -> list[Figure]:
        """The main figure, or each joint's highest angle, for each side that has it."""
        main = self.figures[0].key if self.figures else ""
        return [one for one in self.figures if one.key == main or one.key.startswith("measure.")]

    @property
    def inferred(self) -> bool:
        """Whether any figure rests on a joint that was not seen."""
        return any(figure.inferred for figure in self.measured)

    def caution_texts(self, words: Words) -> list[str]:
        """Return the cautions as sentences."""
        return [words.name("test_note", key) for key in self.cautions]

    def count_text(self, words: Words) -> str:
        """Return the count, with what was asked for and any correction."""
        if self.count is None:
            return ""
        key = "result.done"
        if self.wanted:
            key = "result.done_of" if self.count <= self.wanted else "result.done_over"
        parts = [words(key, count=self.count, wanted=self.wanted)]
        if self.corrected is not None:
            parts.append(words("result.corrected_from", count=self.counted))
        if self.partial:
            parts.append(words("result.partial", count=self.partial))
        return ", ".join(parts)


def totals(results: Iterable[Result]) -> list[Result]:
    """Return each test, and each exercise with the counts of its sets added up."""
    found: dict[str | int, Result] = {}
    for position, result in enumerate(results):
        key = position if result.is_test else result.name
        if before := found.pop(key, None):
            count = (before.count or 0) + (result.count or 0)
            wanted = (before.wanted or 0) + (result.wanted or 0)
            found[key] = replace(result, counted=count, corrected=None, wanted=wanted)
        else:
            found[key] = result
    return list(found.values())


def figure_name(figure: Figure, words: Words) -> str:
    """Return what a figure is of, with its side."""
    name = words.name(*figure.key.split(".", 1))
    return f"{name} ({words.name('side', figure.side)})" if figure.side else name


def figure_value(figure: Figure) -> str:
    """Return a figure's value, with its mark if it is inferred, and its uncertainty if stated."""
    value = quantity(figure.value, figure.unit) + INFERRED * figure.inferred
    return f"{value} {spread(figure.half_width, figure.unit)}".strip()
