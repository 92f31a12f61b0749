"""One set of one exercise as an activity: the count, the gauge, and what to tell the patient."""

import math
from typing import Any

from motion_restore.analysis.compensation import find_compensations
from motion_restore.analysis.conditions import may_be
from motion_restore.analysis.events import Event, event, rounded
from motion_restore.analysis.facing import facing_cue, is_poor_view, side_to_show
from motion_restore.analysis.finder import RepetitionFinder
from motion_restore.analysis.posture import Posture
from motion_restore.analysis.samples import Sample, half_width, joints_m, sides_of
from motion_restore.analysis.segments import Segments
from motion_restore.analysis.summary import SetRecord
from motion_restore.body.joints import SIDES
from motion_restore.body.points import Points

_FORM_PERIOD_S = 0.2
_VIEW_PERIOD_S = 1.0
_BRIEFING_S = 2.0  # how long a lone camera's patient is told which way to face, even if they do
_VERDICT_S = 1.5  # how long the last movement's verdict stays up

# What the patient can do about an angle that is withheld.
_REMEDIES: dict[str | None, str] = {
    "turn_left_side": "face_left",
    "turn_right_side": "face_right",
    "turn_either_side": "face_side",
    "face_cameras": "face_front",
    "come_closer": "come_closer",
    "floor_unknown": "stand_a_moment",
    "straight_limb": "bend_limb",
    "overhead": "lower_arm",
}


class ExerciseSet:
    """`finder` has the repetitions that are over. `live`, it also watches the one under way."""

    def __init__(self, finder: RepetitionFinder, live: bool = True) -> None:
        self.finder, self.exercise, self._live = finder, finder.exercise, live
        self.ignored: list[Event] = []
        self._channel = next(iter(finder.counters))
        self._start_s = self._short_s = self._form_s = self._view_s = math.nan
        self._held_s = self._longest_held_s = 0.0
        self._reached = False
        self._rest: Segments | None = None
        self._faults: list[str] = []
        self._flagged: set[str] = set()
        self._poor_view: bool | None = None
        self._poor_views: list[bool] = []

    @property
    def finished(self) -> bool:
        """Whether enough repetitions were complete."""
        return self.finder.count >= self.exercise.repetitions

    def step(self, points: Points, posture: Posture) -> list[Event]:
        """Take the next skeleton with its angles, and return what happened."""
        events = self._noted(self.finder.step(points, posture))
        if sample := self.finder.sample:
            self._look_at_view(sample)
        if sample and self._live:
            self._channel = max(self.finder.counters, key=lambda name: self._lead(name, sample))
            events += [{**item, "exercise": self.exercise.name} for item in self._watch(sample)]
        return events

    def flush(self) -> list[Event]:
        """End at a break, and return the movements that had all but finished."""
        return self._noted(self.finder.flush())

    def status(self) -> dict[str, Any]:
        """Return the cue, the gauge and the count."""
        exercise, finder, sample = self.exercise, self.finder, self.finder.sample
        digits = 2 if exercise.unit == "m" else 0
        spread = half_width(exercise.measure, sample.posture, self._channel) if sample else math.nan
        side_is_open = exercise.side == "either" and not finder.moving
        return {
            "cue": self._cue(sample) if sample and not sample.points.lost else "step_into_view",
            "side": None if side_is_open else self._channel,
            "measure": exercise.measure,
            "unit": exercise.unit,
            "value": rounded(sample.values[self._channel], digits) if sample else None,
            "uncertainty": rounded(spread, digits),
            "inferred": sample.inferred(exercise.measure, self._channel) if sample else False,
            "withheld": self._withheld(sample) if sample else None,
            "target": exercise.band,
            "count": finder.count,
            "partial": len(finder.repetitions) - finder.count,
            "repetitions": exercise.repetitions,
            "hold_s": exercise.hold_s,
            "held_s": rounded(min(self._held_s, exercise.hold_s), 1),
            "score": finder.repetitions[-1].get("score") if finder.repetitions else None,
            "goals": finder.goal.status() if finder.goal else [],
            "posture": exercise.posture,
            "view": side_to_show(exercise),
            "instructions": exercise.instructions or None,
        }

    def result(self) -> dict[str, Any]:
        """Return the set's entry in `summary.json`."""
        reference = self.finder.reference
        record = SetRecord(self.exercise, self._start_s, repetitions=self.finder.repetitions)
        record.ignored, record.reference = self.ignored, list(reference.names) if reference else []
        record.poor_view = 2 * sum(self._poor_views) > len(self._poor_views)
        return record.as_json()

    def _noted(self, events: list[Event]) -> list[Event]:
        self.ignored += [item for item in events if item["type"] == "ignored"]
        return events

    def _lead(self, channel: str, sample: Sample) -> tuple[bool, bool, float]:
        progress = self.exercise.progress(sample.values[channel])
        return self.finder.counters[channel].moving, not math.isnan(progress), progress

    def _look_at_view(self, sample: Sample) -> None:
        if math.isnan(self._start_s):
            self._start_s = sample.time_s
        if 0 <= sample.time_s - self._view_s < _VIEW_PERIOD_S or sample.points.lost:
            return
        self._view_s, self._poor_view = (
            sample.time_s,
            is_poor_view(self.exercise.best_view, sample.points),
        )
        if self._poor_view is not None:
            self._poor_views.append(self._poor_view)

    def _watch(self, sample: Sample) -> list[Event]:
        """Follow the hold, and announce the target and each compensation once a movement."""
        time_s, movement = sample.time_s, self.finder.counters[self._channel].under_way
        at_target = movement is not None and self.finder.at_target(sample, self._channel)
        self._short_s = self._short_s if at_target else time_s
        self._held_s = time_s - self._short_s if self._short_s < time_s else 0.0
        if movement is None:
            self._reached, self._longest_held_s, self._rest = False, 0.0, None
            self._faults, self._flagged = [], set()
            return []
        self._longest_held_s = max(self._longest_held_s, self._held_s)
        events = []
        if self.exercise.limits_deg and not 0 <= time_s - self._form_s < _FORM_PERIOD_S:
            self._rest = self._rest or self.finder.rest_before(movement.start.time_s)
            events += self._check_form(self._rest, time_s)
        if at_target and not self._reached:
            self._reached = True
            events.append(event("target", time_s, side=self._channel))
        return events

    def _check_form(self, rest: Segments, time_s: float) -> list[Event]:
        self._form_s, lately = time_s, self.finder.between(time_s - _FORM_PERIOD_S / 2, time_s)
        body, sides = Segments(joints_m(lately)), sides_of(self._channel)
        limits_deg, posture = self.exercise.limits_deg, lately[-1].posture
        faults = find_compensations(limits_deg, rest, body, sides, len(lately), posture)
        new = [fault for fault in faults if fault["name"] not in self._flagged]
        self._faults = [fault["name"] for fault in faults]
        self._flagged.update(self._faults)
        return [event("compensation", time_s, **fault) for fault in new]

    def _withheld(self, sample: Sample) -> str | None:
        return sample.withheld(self.exercise.measure, self._channel)

    def _cue(self, sample: Sample) -> str:
        """Return the most pressing cue: being seen, then safety, then form, then progress."""
        if math.isnan(sample.values[self._channel]):
            return _REMEDIES.get(self._withheld(sample), "show_limb")
        if self.finder.moving:
            return self._during(sample)
        return self._verdict(sample.time_s) or self._preparation(sample) or self._next_side()

    def _during(self, sample: Sample) -> str:
        exercise = self.exercise
        if exercise.overshoots(sample.values[self._channel]):
            return "too_far"
        if self._faults:
            return self._faults[0]
        if self._reached and self._longest_held_s >= exercise.hold_s:
            return "good" if exercise.counts == "arrivals" else "return"
        return "hold" if self.finder.at_target(sample, self._channel) else "further"

    def _verdict(self, time_s: float) -> str | None:
        ended = (*self.finder.repetitions[-1:], *self.ignored[-1:])
        last = max(ended, key=lambda item: item["end_s"], default=None)
        if last is None or not 0 <= time_s - last["end_s"] <= _VERDICT_S:
            return None
        if unmet := last.get("unmet"):
            return str(self.exercise.posture if unmet == "posture" else unmet)
        if not last["complete"]:
            return "hold_longer" if last["reasons"][0]["key"] == "hold" else "partial"
        hurried = last["end_s"] - last["start_s"] < self.exercise.min_duration_s
        return "slower" if hurried else "good"

    def _preparation(self, sample: Sample) -> str | None:
        """Before the first repetition, ask for the posture and then for the best view."""
        if self.finder.repetitions:
            return None
        body, postures = Segments.of(sample.points), self.exercise.postures
        if postures and not any(may_be(posture, body) for posture in postures):
            return self.exercise.posture
        briefing = self._poor_view is not None and sample.time_s - self._start_s < _BRIEFING_S
        return facing_cue(self.exercise) if self._poor_view or briefing else None

    def _next_side(self) -> str:
        """Ask for the other side once one has done its half of the set alone."""
        sides = {repetition["side"] for repetition in self.finder.repetitions}
        one_sided = self.exercise.side == "either" and len(sides) == 1 and sides < set(SIDES)
        halfway = 2 * self.finder.count >= self.exercise.repetitions
        return "other_side" if one_sided and halfway else "begin"
