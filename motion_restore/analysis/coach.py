"""Leading a person through a programme. `analyze` and the live graph run this same class."""

import math
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from motion_restore.analysis.activity import Activity, Tests
from motion_restore.analysis.comparison import Reference
from motion_restore.analysis.counter import MAX_GAP_S
from motion_restore.analysis.events import Event, event, field
from motion_restore.analysis.exercise import Exercise
from motion_restore.analysis.exercise_set import ExerciseSet
from motion_restore.analysis.finder import RepetitionFinder
from motion_restore.analysis.lookahead import Lookahead
from motion_restore.analysis.order import Order
from motion_restore.analysis.posture import Posture, PostureAnalyzer
from motion_restore.analysis.turn import Turn
from motion_restore.body.joints import SIDES
from motion_restore.body.points import Points
from motion_restore.errors import ChoiceError, InputError
from motion_restore.stamped import Clock, Tick

_RECALLED_FRAMES = 600
_LEAD_IN_S = 0.5
_LOOKAHEAD = 2  # exercises

_IDLE: dict[str, Any] = {
    **dict.fromkeys(("id", "person", "kind", "exercise", "step", "steps", "set", "sets", "side")),
    **dict.fromkeys(("measure", "unit", "value", "uncertainty", "withheld", "target", "score")),
    **dict.fromkeys(("count", "partial", "repetitions", "hold_s", "held_s", "result")),
    **dict.fromkeys(("phase", "elapsed_s", "remaining_s", "posture", "view", "instructions")),
    "state": "idle",
    "cue": "choose",
    "inferred": False,
    "goals": [],
}


class Coach:
    """Runs sets and tests in turn. `references` are by exercise name.

    `live`, it gives cues, keeps the rests and ends the last set. A recording needs none of that.
    """

    def __init__(
        self,
        references: Mapping[str, Reference] | None = None,
        tests: Tests | None = None,
        live: bool = True,
    ) -> None:
        self._references, self._tests, self._live = references or {}, tests or {}, live
        self._turn: Turn | None = None
        self._lookahead: Lookahead | None = None
        self._mode = "idle"  # or running, paused or finished
        self._result: dict[str, Any] | None = None
        self._all_done = True
        self._time_s = self._heard_s = self._finished_s = -math.inf
        self._recent: deque[Points] = deque(maxlen=_RECALLED_FRAMES)
        self._unsmoothed: deque[Points] = deque()
        self._clock, self._analyzer = Clock(), PostureAnalyzer()

    @property
    def counting(self) -> RepetitionFinder | None:
        """What counts the exercise under way, if there is one."""
        turn = self._turn if self._mode == "running" else None
        return turn.counting.finder if turn and turn.counting else None

    def start(self, order: Order) -> list[Event]:
        """Stop what is running, and begin a programme with the next frame."""
        events = self.stop("replaced")
        self._mode, self._all_done = "running", True
        self._begin(order, 0)
        return events

    def stop(self, reason: str = "stopped") -> list[Event]:
        """End the programme."""
        events = []
        if self._turn and self._mode != "finished":
            events = [*self._end(self._turn, "stopped"), self._finish(self._turn, reason)]
        self._mode, self._turn, self._result = "idle", None, None
        return events

    def pause(self) -> list[Event]:
        """Stop counting, and stop the clocks."""
        turn = self._expect("running", "Nothing is running to pause.")
        self._mode = "paused"
        return [*(turn.activity.flush() if turn.counting else ()), self._event("paused", turn)]

    def resume(self) -> list[Event]:
        """Go on after a pause. A test begins again, since its time would mean nothing."""
        turn = self._expect("paused", "Nothing is paused to resume.")
        self._mode, turn.settled_s = "running", self._time_s
        if not turn.counting:
            turn.activity = self._activity(turn.order, turn.index)
        return [self._event("resumed", turn)]

    def skip(self) -> list[Event]:
        """End the rest, set or test under way, and go on."""
        events = self.resume() if self._mode == "paused" else []
        turn = self._expect("running", "Nothing is running to skip.")
        if turn.rest_s > 0:
            turn.rest_s = 0.0
            return events
        return events + self._move_on(turn, "skipped")

    def recognise(self, exercise: Exercise, start_s: float) -> list[Event]:
        """Change to a movement that began at `start_s`, and count it, unless one was chosen."""
        if turn := self._turn:
            same = self._mode != "finished" and turn.step.plan.name == exercise.name
            if turn.order.chosen or same or start_s < self._finished_s <= self._time_s:
                return []
        return self.start(Order((exercise,), chosen=False)) + self._replay(start_s - _LEAD_IN_S)

    def contact(self, touch: Event) -> list[Event]:
        """Count a partner's `contact` event, in an exercise that counts them."""
        finder = self.counting
        if finder is None or finder.exercise.counts != "contacts":
            return []
        if (side := field(touch, "side", str)) not in SIDES:
            raise ChoiceError("side", side, SIDES)
        return finder.contact(touch["time_s"], side)

    def step(self, points: Points, posture: Posture | None = None) -> list[Event]:
        """Take the next skeleton, with its angles if they are at hand, and return what happened."""
        tick = self._clock.step(points.stamp_ns)
        if tick is Tick.LATE:
            return []
        if tick is Tick.RESTART:
            self._recent.clear()
        passed_s = points.time_s - max(self._time_s, self._heard_s)
        self._time_s = points.time_s
        self._recent.append(points)
        if self._turn is None or self._mode != "running":
            return []
        self._turn.pass_time(passed_s if 0 < passed_s < math.inf else 0.0)
        return self._follow(points, posture or self._analyzer.step(points))

    def status(self) -> dict[str, Any]:
        """Return what the patient's view shows."""
        status = {**_IDLE, "tracking": bool(self._recent) and not self._recent[-1].lost}
        if self._turn:
            status |= self._turn.status() | {"result": self._result}
        if self._mode == "paused":
            status |= {"state": "paused", "cue": "paused"}
        elif self._mode == "finished":
            status |= {"state": "finished", "cue": "finished" if self._all_done else "ended"}
        return status

    def state(self) -> dict[str, Any]:
        """Return as JSON what `restore` needs to carry on in another process."""
        turn = self._turn
        return {
            "mode": self._mode,
            "all_done": self._all_done,
            "result": self._result,
            "time_s": self._time_s if math.isfinite(self._time_s) else None,
            "order": turn and turn.order.as_json(),
            "turn": turn and turn.state(),
        }

    def restore(self, state: Mapping[str, Any]) -> float:
        """Take over from a `state`, and return the time from which `catch_up` needs frames."""
        self._mode, self._all_done, self._result = state["mode"], state["all_done"], state["result"]
        self._time_s = -math.inf if state["time_s"] is None else state["time_s"]
        if not state["turn"]:
            return math.inf
        turn = self._begin(Order.from_json(state["order"]), state["turn"]["index"])
        turn.restore(state["turn"])
        return turn.settled_s if self._mode == "running" else math.inf

    def catch_up(self, missed: Sequence[Points], now_s: float) -> list[Event]:
        """Follow the frames that were saved while the coach was away, and report the hole."""
        if self._turn is None or self._turn.start_s is None or self._mode != "running":
            return []
        away_s = self._heard_s = self._time_s
        recovered = bool(missed) and now_s - missed[-1].time_s <= MAX_GAP_S
        span = {"start_s": min(away_s, now_s), "end_s": now_s}
        events = [event("hole", away_s, **span, cause="coach_restart", recovered=recovered)]
        for points, posture in zip(missed, self._analyzer.run(missed), strict=True):
            events += self.step(points, posture)
        self._heard_s = -math.inf
        return events

    def _follow(self, points: Points, posture: Posture) -> list[Event]:
        turn = self._turn
        if turn is None or self._mode != "running" or turn.rest_s > 0:
            return []
        events = turn.announce(points.time_s)
        for item in turn.activity.step(points, posture):
            if item["type"] == "repetition" and turn.counting:
                turn.settled_s = item["end_s"]
            if item["time_s"] > self._heard_s or item["type"] == "repetition":
                events.append(item)
        if reason := turn.why_over(points.time_s, self._live):
            return events + self._move_on(turn, reason)
        if self._lookahead and (ahead := self._lookahead.step(points, posture)):
            events += self._jump(turn, *ahead)
        return events

    def _move_on(self, turn: Turn, reason: str) -> list[Event]:
        events = self._end(turn, reason)
        if turn.last:
            return [*events, self._finish(turn, "done")]
        following = self._begin(turn.order, turn.index + 1)
        if turn.counting and self._live and following.step.set > 1 and reason != "skipped":
            following.rest_s = turn.counting.exercise.rest_s
        # A repetition's end is only known a moment later, when the next may have begun.
        seamless = turn.counting and following.counting and reason in ("done", "attempts")
        return events + (self._replay(turn.settled_s) if seamless else [])

    def _jump(self, turn: Turn, index: int, finder: RepetitionFinder) -> list[Event]:
        """Follow the person to a later step, whose repetitions so far are in `finder`."""
        time_s = finder.repetitions[0]["start_s"]
        events = self._end(turn, "moved_on", time_s)
        for passed in range(turn.index + 1, index):
            left_out = self._begin(turn.order, passed)
            events += left_out.announce(time_s) + self._end(left_out, "skipped", time_s)
        reached = self._begin(turn.order, index, ExerciseSet(finder, self._live))
        events += reached.announce(time_s) + finder.repetitions
        reached.settled_s = finder.repetitions[-1]["end_s"]
        return events

    def _replay(self, start_s: float) -> list[Event]:
        frames = [points for points in self._recent if points.time_s >= start_s]
        bodies = zip(frames, PostureAnalyzer().run(frames), strict=True)
        return [item for points, posture in bodies for item in self._follow(points, posture)]

    def _begin(self, order: Order, index: int, activity: Activity | None = None) -> Turn:
        turn = self._turn = Turn(order, index, activity or self._activity(order, index))
        coming = {n: self._finder(e) for n, e in order.coming_exercises(index, _LOOKAHEAD).items()}
        self._lookahead = Lookahead(turn.counting.finder, coming) if turn.counting else None
        return turn

    def _activity(self, order: Order, index: int) -> Activity:
        plan = order.steps[index].plan
        if isinstance(plan, Exercise):
            return ExerciseSet(self._finder(plan), self._live)
        return self._tests[plan.name](**plan.options)

    def _finder(self, exercise: Exercise) -> RepetitionFinder:
        return RepetitionFinder(exercise, self._references.get(exercise.name), self._unsmoothed)

    def _end(self, turn: Turn, reason: str, time_s: float | None = None) -> list[Event]:
        events = turn.end(self._time_s if time_s is None else time_s, reason)
        self._result = events[-1]["result"] if events else self._result
        valid = bool(events) and events[-1]["result"].get("valid", True)
        self._all_done &= valid and turn.activity.finished
        return events

    def _finish(self, turn: Turn, reason: str) -> Event:
        self._mode, self._finished_s = "finished", self._time_s
        return self._event("finished", turn, person=turn.order.person, reason=reason)

    def _event(self, kind: str, turn: Turn, **fields: object) -> Event:
        time_s = self._time_s if math.isfinite(self._time_s) else 0.0
        return event(kind, time_s, id=turn.order.id, **fields)

    def _expect(self, mode: str, refusal: str) -> Turn:
        if self._turn is None or self._mode != mode:
            raise InputError(refusal)
        return self._turn
