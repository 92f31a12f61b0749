"""The one thing to tell the patient now, as a key that the browser view puts into words."""

import math

from motion_restore.analysis.exercise_set import ExerciseSet
from motion_restore.body.joints import SIDES

_VERDICT_S = 1.5  # how long the last repetition's verdict stays up


def choose_cue(current: ExerciseSet, finished: bool) -> str:
    """Return the most pressing cue: being seen, then safety, then form, then progress."""
    if current.sample is None or current.sample.points.lost:
        return "finished" if finished else "step_into_view"
    if current.moving and not math.isnan(current.value):
        return _during(current)
    if finished:
        return "finished"
    if math.isnan(current.value):
        return "show_limb"
    return _verdict(current, current.sample.time_s) or _next_side(current)


def _during(current: ExerciseSet) -> str:
    exercise = current.exercise
    if exercise.overshoots(current.value):
        return "too_far"
    if compensations := current.compensations():
        return next(iter(compensations))
    if current.reached and current.longest_held_s >= exercise.hold_s:
        return "good" if exercise.counts == "arrivals" else "return"
    return "hold" if current.at_target else "further"


def _verdict(current: ExerciseSet, time_s: float) -> str | None:
    last = current.repetitions[-1] if current.repetitions else None
    if last is None or not 0 <= time_s - last["end_s"] <= _VERDICT_S:
        return None
    if not last["complete"]:
        return "partial"
    return "slower" if last["end_s"] - last["start_s"] < current.exercise.min_duration_s else "good"


def _next_side(current: ExerciseSet) -> str:
    """Ask for the other side once one has done its half of the set alone."""
    sides = {repetition["side"] for repetition in current.repetitions}
    one_sided = current.exercise.side == "either" and len(sides) == 1 and sides < set(SIDES)
    halfway = 2 * current.count >= current.exercise.repetitions
    return "other_side" if one_sided and halfway else "begin"
