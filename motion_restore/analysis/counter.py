"""Finding repetitions in one signal, with hysteresis scaled to the person's own range."""

import math
from collections import deque
from collections.abc import Iterable
from statistics import median
from typing import NamedTuple

from motion_restore.analysis.exercise import Exercise

MAX_GAP_S = 0.3
"""A longer time without the measure ends a repetition uncounted."""

MAX_MOVING_S = 60.0
"""A repetition that takes longer, besides its hold, is a change of posture."""

_OWN_RANGE_SHARE = 0.2  # of the usual range: a smaller movement is no attempt
_RETURN_SHARE = 0.65  # of this repetition's range: it has come back
_REST_SHARE = 0.02  # of this repetition's range: it is at rest
_NEAR_SHARE, _CREEP_SHARE = 0.1, 0.015
_SETTLE_S = 0.3
_REST_MEMORY_S = 10.0
_JUMP_DEG_PER_S = 600.0
_JUMP_SHARE = 0.3  # of this repetition's range, in one frame
_DOUBT_S = 0.8
_FLIPPED_DEG = 60.0  # a limb that jumped this far beyond its start is still flipped


class Mark(NamedTuple):
    """The progress from the exercise's start towards its target, and when it was seen."""

    progress: float
    time_s: float


class Excursion(NamedTuple):
    """One movement away from rest."""

    start: Mark
    peak: Mark
    end: Mark

    @property
    def range(self) -> float:
        """How far it went."""
        return self.peak.progress - self.start.progress

    def share_within(self, other: "Excursion") -> float:
        """Return the share of its time during which another movement went on."""
        start_s, end_s = self.start.time_s, self.end.time_s
        overlap_s = min(end_s, other.end.time_s) - max(start_s, other.start.time_s)
        return overlap_s / (end_s - start_s) if overlap_s > 0 else 0.0


class RepetitionCounter:
    """Follows one side's measure."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._goal = exercise.progress(exercise.target)
        self._ranges: deque[float] = deque(maxlen=5)
        self._trace: deque[Mark] = deque()
        self._peak = self._low = Mark(0.0, 0.0)
        self._short_s = self._seen_since_s = self._doubt_until_s = 0.0
        self._rest: Mark | None = None

    @property
    def under_way(self) -> Excursion | None:
        """The movement so far, if there is one."""
        return Excursion(self._rest, self._peak, self._trace[-1]) if self._rest else None

    def step(self, time_s: float, value: float, at_target: bool) -> Excursion | None:
        """Take the next value, NaN if unseen, and return the movement that it ends."""
        broken = self._trace and not 0 <= time_s - self._trace[-1].time_s <= MAX_GAP_S
        ended = self.flush() if broken else None
        progress = self._exercise.progress(value)
        if math.isnan(progress):
            return ended
        if not self._trace:
            self._seen_since_s = time_s
        mark = Mark(max(progress, 0.0), time_s)
        self._trace.append(mark)
        if not at_target:
            self._short_s = time_s
        if progress < -_FLIPPED_DEG and time_s < self._doubt_until_s:
            self._doubt_until_s = time_s + _DOUBT_S
        if self._rest:
            return self._follow(self._rest, mark)
        self._wait(mark)
        return ended

    def flush(self) -> Excursion | None:
        """End at a gap. Return the movement under way only if it had all but finished."""
        done = self._rest and (self._returned(self._rest) or self._arrived())
        ended = self._finish(self._trace[-1]) if done else None
        self._trace.clear()
        self._rest = None
        return ended

    def _min_range(self) -> float:
        usual = median(self._ranges) if self._ranges else 0.0
        return max(self._exercise.min_range, _OWN_RANGE_SHARE * usual)

    def _wait(self, mark: Mark) -> None:
        while mark.time_s - self._trace[0].time_s > _REST_MEMORY_S:
            self._trace.popleft()
        lowest, min_range = min(self._trace), self._min_range()
        if mark.progress - lowest.progress >= min_range:
            self._rest = _departure(reversed(self._trace), lowest.progress, min_range)
            self._peak = self._low = mark
            self._doubt_until_s = mark.time_s

    def _follow(self, rest: Mark, mark: Mark) -> Excursion | None:
        doubtful = self._doubtful(rest, mark)
        if doubtful and mark.progress - self._low.progress >= self._min_range():
            self._low = mark
        if mark.progress > self._peak.progress and not self._returned(rest):
            self._peak = self._low = mark
        elif mark.progress < self._low.progress - self._creep(rest):
            self._low = mark
        if self._arrived() and self._stayed(mark):
            return self._finish(mark)
        if not doubtful and self._returned(rest) and self._settled(rest, mark):
            return self._finish(self._low)
        if mark.time_s - rest.time_s > MAX_MOVING_S + self._exercise.hold_s:
            self._rest = None
        return None

    def _doubtful(self, rest: Mark, mark: Mark) -> bool:
        """Whether it lately fell faster than a limb can, as when a tracker flips one and back."""
        before = self._trace[-2]
        possible = _JUMP_DEG_PER_S * (mark.time_s - before.time_s)
        large = _JUMP_SHARE * (self._peak.progress - rest.progress)
        if before.progress - mark.progress > max(possible, large):
            self._doubt_until_s = mark.time_s + _DOUBT_S
        return mark.time_s < self._doubt_until_s

    def _arrived(self) -> bool:
        return self._exercise.counts == "arrivals" and self._peak.progress >= self._goal

    def _stayed(self, mark: Mark) -> bool:
        hold_s = self._exercise.hold_s
        return mark.time_s - (self._short_s if hold_s else self._peak.time_s) > hold_s + _SETTLE_S

    def _returned(self, rest: Mark) -> bool:
        peak = self._peak.progress
        return peak - self._low.progress >= _RETURN_SHARE * (peak - rest.progress)

    def _creep(self, rest: Mark) -> float:
        """Return how much lower it must get for the way back to go on, once it is near rest."""
        extent = self._peak.progress - rest.progress
        near = self._low.progress - rest.progress < _NEAR_SHARE * extent
        return _CREEP_SHARE * extent * near

    def _settled(self, rest: Mark, mark: Mark) -> bool:
        return (
            mark.progress - rest.progress <= _REST_SHARE * (self._peak.progress - rest.progress)
            or mark.time_s - self._low.time_s >= _SETTLE_S
            or mark.progress - self._low.progress >= self._min_range()
        )

    def _finish(self, end: Mark) -> Excursion | None:
        rest, self._rest = self._rest, None
        while self._trace[0].time_s < end.time_s:
            self._trace.popleft()
        if rest is None or self._began_midway(rest):
            return None
        excursion = Excursion(rest, self._peak, end)
        self._ranges.append(excursion.range)
        return excursion

    def _began_midway(self, rest: Mark) -> bool:
        if self._exercise.counts == "arrivals":
            return rest.progress > _RETURN_SHARE * self._goal
        just_found = rest.time_s - self._seen_since_s < _SETTLE_S / 2
        return just_found and rest.progress > self._peak.progress / 3


def _departure(backwards: Iterable[Mark], lowest: float, min_range: float) -> Mark:
    """Go back from a rising movement to the last instant at which the person was at rest."""
    start = Mark(math.inf, math.inf)
    for mark in backwards:
        if mark.progress < start.progress - _REST_SHARE * min_range:
            start = mark
        low = start.progress - lowest < min_range / 2
        if mark.progress == lowest or (low and start.time_s - mark.time_s >= _SETTLE_S):
            break
    return start
