"""What a patient reads from across the room, and hears: one gauge, one count and one cue."""

from dataclasses import dataclass
from typing import NamedTuple

from motion_restore.detect.blobs.detector import (
    LEARNING_ROOM,
    WAITING_FOR_PERSON,
    WAITING_FOR_T_POSE,
)
from motion_restore.view.live import Live
from motion_restore.view.quantities import UNKNOWN, digits, quantity, spread, symbol
from motion_restore.view.status import Status
from motion_restore.view.words import Words

_HEADROOM = 1.15  # the gauge's end, as a multiple of the target
_LEAST_SPAN: dict[str | None, float] = {"deg": 30.0, "m": 0.1}
_GOOD_CUES = {"good", "hold", "finished"}
_PLAIN_CUES = {"choose", "begin", "further", "return", "other_side"}
_UNSPOKEN_CUES = {"choose", "further", "return", "good"}  # each repetition has these, and its count
_REQUESTS = {LEARNING_ROOM: "stay_out", WAITING_FOR_PERSON: "t_pose", WAITING_FOR_T_POSE: "t_pose"}

Arc = tuple[float, float]
"""The ends of a stretch of the gauge, from 0 to 100."""


class Cue(NamedTuple):
    """`tone` is `good`, `plain` or `warn`."""

    text: str = ""
    tone: str = "plain"
    spoken: bool = True


@dataclass(frozen=True)
class Gauge:
    """A value against its target. `doubt` is its 95% interval.

    An `inferred` one rests on a joint that was not seen.
    """

    number: str
    symbol: str
    spread: str
    target: str
    inferred: bool
    on_target: bool
    zone: Arc
    needle: Arc
    doubt: Arc


def gauge_of(status: Status, tracking: str) -> Gauge | None:
    """Return the gauge of a set under way. It shows no value that is not being measured now."""
    low, high = status.target or (None, None)
    limits = [limit for limit in (low, high) if limit is not None]
    if status.state != "running" or not limits:
        return None
    value = status.value if tracking in ("tracking", "partial") else None
    half_width = None if value is None else status.uncertainty
    least_span = _LEAST_SPAN.get(status.unit, 1.0) * (3 if low is None else 1)
    start = min(_HEADROOM * min(limits), 0.0)
    end = max(_HEADROOM * max(limits), start + least_span)

    def arc(*ends: float) -> Arc:
        first, last = sorted(min(max(100 * (x - start) / (end - start), 0), 100) for x in ends)
        return round(first, 1), round(last, 1)

    above = value is not None and (low is None or low <= value)
    below = value is not None and (high is None or value <= high)
    asks_for_posture = status.posture and status.cue == status.posture  # standing is no bridge
    sign = "≤ " if low is None else "≥ " if high is None else ""
    at, around = value or 0.0, half_width or 0.0
    return Gauge(
        number=digits(value, status.unit),
        symbol="" if value is None else symbol(status.unit),
        spread=spread(half_width, status.unit),
        target=sign + UNKNOWN.join(quantity(limit, status.unit) for limit in limits),
        inferred=status.inferred and value is not None,
        on_target=above and below and not asks_for_posture,
        zone=arc(start if low is None else low, end if high is None else high),
        needle=arc(0, at),
        doubt=arc(at - around, at + around),
    )


def cue_of(live: Live, words: Words, *, more_to_come: bool = False) -> Cue:
    """Return the one thing to tell the patient. A fault's details are for the therapist."""
    status, tracking = live.status, live.tracking
    if live.ending:
        return Cue(words(f"screen.{live.ending}"), "good" if tracking == "finished" else "plain")
    if status.state in ("paused", "resting", "finished") and not (
        more_to_come and status.cue == "ended"
    ):
        return _coach_cue(status.cue, words)
    if tracking in ("lost", "waiting", "stale"):
        if request := next((one.text for one in live.notices if one.request), None):
            return Cue(_request(request, words), "warn")
        if tracking == "stale" or any(one.blocking for one in live.notices):
            return Cue(words("screen.camera_trouble"), "warn")
        if tracking == "lost":
            return Cue(words("cue.step_into_view"), "warn", spoken=status.busy)
        return Cue(words("tracking.waiting"), spoken=False)
    if not status.busy:
        return Cue(words("screen.ready"), spoken=False)
    return _coach_cue(status.cue, words, warns=status.kind != "test")


def instruction_of(name: str, instructions: dict[str, str] | None, words: Words) -> str:
    """Return how to do an exercise, which has its own instructions, or a test."""
    if instructions:
        return instructions.get(words.language) or next(iter(instructions.values()))
    return words(f"instruction.{name}") if f"instruction.{name}" in words else ""


class Speaker:
    """Chooses what to say aloud: instructions at a start, each new count, and each new cue."""

    def __init__(self, words: Words) -> None:
        self._words = words
        self._status, self._cue = Status(), Cue()

    def step(self, status: Status, cue: Cue) -> list[str]:
        """Return what has become worth saying since the last step."""
        before, said = self._status, []
        same = before.busy and (status.exercise, status.step) == (before.exercise, before.step)
        if status.busy and status.exercise and not same:
            said.append(self._words.name("exercise", status.exercise))
            said.append(instruction_of(status.exercise, status.instructions, self._words))
        elif same and status.count and status.count > (before.count or 0):
            said.append(str(status.count))
        if cue.spoken and cue != self._cue:
            said.append(cue.text)
        self._status, self._cue = status, cue
        return list(filter(None, said))


def _request(english: str, words: Words) -> str:
    """Return what a detector asks for, in a few words. One that has none is the therapist's."""
    keys = (key for start, key in _REQUESTS.items() if english.startswith(start))
    return words(f"screen.{next(keys, 'learning')}")


def _coach_cue(key: str | None, words: Words, *, warns: bool = False) -> Cue:
    tone = "good" if key in _GOOD_CUES else "warn" if warns and key not in _PLAIN_CUES else "plain"
    return Cue(words.name("cue", key or ""), tone, key not in _UNSPOKEN_CUES)
