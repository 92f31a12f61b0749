"""Numbers and results, in words of one language."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from motion_restore.analysis.assessments.figures import Figure
from motion_restore.analysis.assessments.norms import MAX_AGE, Norm
from motion_restore.analysis.exercise import Exercise
from motion_restore.records.report.history import Change, Exercised, Outcome
from motion_restore.view.coaching import sentence
from motion_restore.view.words import Words

UNKNOWN = "\N{EN DASH}"

# Each unit's factor, decimals and sign. Short lengths read better in centimetres.
_UNITS = {
    "deg": (1, 0, "\N{DEGREE SIGN}"),
    "m": (100, 1, "\N{NO-BREAK SPACE}cm"),
    "s": (1, 1, "\N{NO-BREAK SPACE}s"),
    "step_s": (1, 2, "\N{NO-BREAK SPACE}s"),
    "m/s": (1, 2, "\N{NO-BREAK SPACE}m/s"),
    "/min": (1, 0, "/min"),
    "%": (1, 0, "%"),
    "sparc": (1, 2, ""),
    "": (1, 0, ""),
}


def shown(value: float, unit: str) -> float:
    """Return a value in the unit that is printed."""
    return _UNITS[unit][0] * value


def number(value: object, unit: str = "", *, signed: bool = False) -> str:
    """Return a value with its unit, or a dash if it is not known."""
    if not isinstance(value, int | float):
        return UNKNOWN
    _, digits, sign = _UNITS[unit]
    rounded = round(shown(value, unit), digits) + 0.0  # + 0.0 unsigns a zero
    text = f"{rounded:{'+' if signed and rounded else ''}.{digits}f}{sign}"
    return text.replace("-", "\N{MINUS SIGN}")


def margin(half_width: object, unit: str) -> str:
    """Return `±` and a half-width, which never prints as zero, or nothing if there is none."""
    if not isinstance(half_width, int | float) or (half_width == 0 and not unit):
        return ""
    factor, digits, _ = _UNITS[unit]
    return f"\N{PLUS-MINUS SIGN}{number(max(half_width, 10**-digits / factor), unit)}"


def day(moment: datetime) -> str:
    """Return a date."""
    return moment.date().isoformat()


def minute(moment: datetime) -> str:
    """Return a date and a time of day. Midnight is a date that was given alone."""
    return f"{day(moment)} {moment:%H:%M}".removesuffix(" 00:00")


class Phrases(Words):
    """The catalogue, with the sentences that the report builds from it."""

    def title(self, outcome: Outcome) -> str:
        """Return an exercise's or a test's name."""
        titles = getattr(outcome, "definition", {}).get("title") or {}
        return titles.get(self.language) or self.name("exercise", outcome.name).replace("_", " ")

    def column(self, name: str) -> str:
        """Return a measure's name, with its side: `left_knee_flexion` or `trunk_flexion`."""
        side, _, measure = name.partition("_")
        if f"side.{side}" not in self:
            return self.name("measure", name)
        return f"{self.name('measure', measure)} ({self(f'side.{side}').lower()})"

    def label(self, figure: Figure) -> str:
        """Return a figure's name, with its side."""
        side = f" ({self(f'side.{figure.side}').lower()})" if figure.side else ""
        return self(figure.key) + side

    def line(self, figure: Figure) -> str:
        """Return a figure with its name and its interval, for a terminal."""
        unit = "step_s" if figure.key == "figure.step_time_s" else figure.unit
        text = (
            f"{self.label(figure)}: {number(figure.value, unit)} {margin(figure.half_width, unit)}"
        )
        return " ".join(text.replace("\N{PLUS-MINUS SIGN}", "+/-").split())

    def prescription(self, entry: Mapping[str, Any]) -> str:
        """Return what a set asked for."""
        asked, unit = entry.get("definition"), entry["unit"]
        if not asked:
            return self("report.not_stored")
        key = "report.prescribed_goal" if Exercise(**asked).goal_decides else "report.prescribed"
        parts = [
            self(
                f"{key}_once" if asked["repetitions"] == 1 else key,
                count=asked["repetitions"],
                target=number(asked["target"], unit),
            ),
            self(f"report.side_{asked['side']}"),
        ]
        if asked.get("limit") is not None:
            parts.append(self("report.not_past", limit=number(asked["limit"], unit)))
        if asked.get("hold_s"):
            parts.append(self("report.held_for", time=number(asked["hold_s"], "s")))
        return ", ".join(parts)

    def prescriptions(self, exercise: Exercised) -> str:
        """Return what its sets asked for, each different thing once."""
        return "; ".join(dict.fromkeys(self.prescription(each.entry) for each in exercise.sets))

    def count(self, exercise: Exercised) -> str:
        """Return how many repetitions were complete, of how many, and as corrected."""
        counted, corrected = exercise.total("complete"), exercise.corrected
        asked = sum(each.entry["definition"]["repetitions"] for each in exercise.defined_sets)
        count = counted if corrected is None else corrected
        key = "report.count" if count <= asked else "report.count_over"
        text = self(key if asked else "report.count_alone", count=count, of=asked)
        if len(exercise.sets) > 1:
            text += self("report.sets", count=len(exercise.sets))
        if corrected is not None:
            text += f" ({self('report.corrected', corrected=corrected, counted=counted)})"
        return text

    def compensation(self, fault: Mapping[str, Any]) -> str:
        """Return a compensation's size, beside what the exercise allows."""
        return self(
            "report.compensation",
            name=self.name("compensation", fault["name"]),
            size=number(fault["value_deg"], "deg"),
            limit=number(fault["limit_deg"], "deg"),
        )

    def inferred_reason(self, repetition: Mapping[str, Any], entry: Mapping[str, Any]) -> str:
        """Return why a repetition is partial, from the figures of one that stored no reason."""
        if "definition" not in entry:
            return self("report.not_stored")
        exercise, peaks = Exercise(**entry["definition"]), repetition[f"side_peaks_{entry['unit']}"]
        about = {"key": "short", "measure": exercise.measure, "target": exercise.target}
        reasons: list[dict[str, Any]] = [
            {**about, "side": side, "value": peak}
            for side, peak in peaks.items()
            if peak is not None and not exercise.reaches(peak)
        ]
        if exercise.goal_decides and repetition.get("goal_distance_m"):
            reasons = [{"key": "goal", "distance_m": repetition["goal_distance_m"]}]
        if not reasons and repetition["hold_s"] < exercise.hold_s:
            reasons = [{"key": "hold", "held_s": repetition["hold_s"], "hold_s": exercise.hold_s}]
        return " ".join(sentence(self, "reason", r) for r in reasons or [{"key": "not_together"}])

    def against_target(self, figure: Figure, asked: Exercise) -> str:
        """Return whether a mean peak is at its target."""
        if asked.overshoots(figure.value):
            return self("report.past_limit")
        short = asked.progress(asked.target) - asked.progress(figure.value)
        if round(shown(short, figure.unit)) <= 0:
            return self("report.target_met")
        return self("report.short_by", by=number(short, figure.unit))

    def change(self, change: Change, outcome: Outcome) -> str:
        """Return whether a change exceeds the uncertainty, and which way it went."""
        if not change.comparable:
            return self("report.not_comparable")
        if change.least is None:
            return self("report.change_unknown")
        least = number(change.least, change.figure.unit) + "*" * change.assumed
        if not change.real:
            return self("report.change_within", least=least)
        # Going further is not always better: a joint may have a limit.
        ways = ("further", "less_far") if change.figure.unit == "deg" else ("better", "worse")
        gain = (
            change.by * outcome.direction * (-1 if change.figure.key.startswith("lowest.") else 1)
        )
        return self(f"report.change_{ways[gain < 0] if gain else 'real'}", least=least)

    def norm(self, norm: Norm, figure: Figure, direction: int, cut_short: bool) -> tuple[str, str]:
        """Return a norm with whom it is for, and where the figure lies against it."""
        ages = "report.ages_from" if norm.oldest == MAX_AGE else "report.ages"
        group = self(ages, youngest=norm.youngest, oldest=norm.oldest)
        group = f"{self(f'report.{norm.sex}_group')}, {group}" if norm.sex else group
        text = self(
            f"report.norm_{norm.kind}_{'high' if direction > 0 else 'low'}",
            value=number(norm.value, figure.unit),
            group=group,
        )
        lead = direction * (figure.value - norm.value)
        if abs(lead) < (figure.half_width or 0.0):
            return text, self("report.norm_close")
        if cut_short and lead < 0:
            return text, self("report.norm_open")
        worse = lead < 0 or (lead == 0 and norm.kind == "fall_risk")
        return text, self(f"report.{norm.kind}_{'worse' if worse else 'better'}")
