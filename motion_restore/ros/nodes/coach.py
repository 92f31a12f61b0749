"""The `coach` node: repetitions, tests, cues, goals and scores, as they happen."""

import math
import time
from pathlib import Path
from typing import Any

from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from motion_restore.analysis.coach import Coach
from motion_restore.analysis.comparison import Ghost
from motion_restore.analysis.events import Event, decode, decode_object, encode, field
from motion_restore.analysis.order import Order
from motion_restore.body.points import Points
from motion_restore.formats.exercise import load_routine, offered_routines
from motion_restore.formats.exercise_fields import word
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.formats.reference import load_references
from motion_restore.pipeline.activities import TESTS, obey, programme_from
from motion_restore.records.missed import frames_between
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics import markers
from motion_restore.ros.topics.messages import header, points_bytes
from motion_restore.view.coaching import in_english

_STATUS_PERIOD_S = 1 / 15
_REMEMBER_PERIOD_S = 1.0
_RECORDER_LAG_S = 1.5  # after a restart, for the recorder to have saved what was missed


class CoachNode(StageNode):
    """From `skeleton` and `coach/command` to `events`, `coach/status`, `markers` and the ghost."""

    def __init__(self) -> None:
        super().__init__("coach")
        self._chosen = self.parameter(
            "exercise", "", "The exercise or routine to start with: a name or a YAML file."
        )
        test = self.parameter("test", "", "The standard test to start with, after any exercise.")
        paths = self.list_parameter("references", "", "Motions with correct examples of it.")
        joint_map = self.parameter("joint_map", "", "A joint map for the references.")
        routine = load_routine(self._chosen) if self._chosen else ()
        programme = (*routine, *(programme_from({"test": test}) if test else ()))
        references = load_references(
            routine, [Path(path) for path in paths], Path(joint_map) if joint_map else None
        )
        self._offered = offered_routines(self._chosen)
        self._ghosts = {name: Ghost(reference) for name, reference in references.items()}
        self._coach = Coach(references, TESTS)
        self._missed_from_s = math.inf
        if state := self.recall():
            self._missed_from_s = self._coach.restore(state)
        elif programme:
            self._coach.start(Order(programme))
        self._held: list[Points] = []
        self._held_since_s = math.inf
        self._session: Path | None = None
        self._stamp_ns, self._silent = 0, False
        self._shown: dict[str, Any] = {}
        self._unsmoothed: Any = None
        self._connect()

    def close(self) -> None:
        """End what is under way."""
        self._catch_up()
        self._publish(self._coach.stop())

    def _connect(self) -> None:
        self._events = self.create_publisher(String, "events", qos.EVENTS)
        self._status = self.create_publisher(String, "coach/status", qos.LATCHED)
        self._replies = self.create_publisher(String, "coach/reply", qos.RELIABLE)
        self._markers = self.create_publisher(MarkerArray, "markers", qos.RELIABLE)
        self._ghost = self.create_publisher(PointCloud2, "reference/skeleton", qos.RELIABLE)
        self.subscribe(Cloud, "skeleton", self._on_skeleton)
        self.subscribe(String, "events", self._on_event, qos.RELIABLE)
        self.subscribe(String, "coach/command", self._on_command, qos.RELIABLE)
        self.subscribe(String, "recorder/status", self._on_recorder, qos.LATCHED)
        self._listen_for_smoothness()
        self.every(_STATUS_PERIOD_S, self._show)
        self.every(_REMEMBER_PERIOD_S, self._remember_clocks)

    def _on_skeleton(self, message: Cloud) -> None:
        points = points_from_cloud(message)
        self._stamp_ns, self._silent = points.stamp_ns, False
        if self._missed_from_s < math.inf:
            self._held.append(points)
            self._held_since_s = min(self._held_since_s, time.monotonic())
            return
        self._announce(self._coach.step(points))
        finder = self._coach.counting
        ghost = self._ghosts.get(finder.exercise.name) if finder else None
        if ghost and self._ghost.get_subscription_count():
            self._ghost.publish(points_bytes(ghost.step(points), self.world_frame))

    def _catch_up(self) -> None:
        """After a restart, follow the frames that the recorder saved, and then those held back."""
        start_s, self._missed_from_s = self._missed_from_s, math.inf
        held, self._held, self._held_since_s = self._held, [], math.inf
        if start_s == math.inf:
            return
        now_s = held[0].time_s if held else math.inf
        missed = frames_between(self._session, start_s, now_s) if self._session else []
        if held or missed:
            self._announce(self._coach.catch_up(missed, now_s if held else missed[-1].time_s))
        for points in held:
            self._announce(self._coach.step(points))

    def _on_recorder(self, message: String) -> None:
        folder = decode_object(message.data).get("folder")
        self._session = Path(folder) if isinstance(folder, str) else None

    def _on_unsmoothed(self, message: Cloud) -> None:
        if finder := self._coach.counting:
            finder.observe_unsmoothed(points_from_cloud(message))

    def _on_event(self, message: String) -> None:
        event = decode(message.data)
        if event["type"] == "lost":
            self._silent = True
        elif event["type"] == "contact":
            self._catch_up()
            self._announce(self._coach.contact(event))
        elif event["type"] == "recognised":
            routine = self._offered.get(word(field(event, "label", str)), ())
            if len(routine) == 1 and self._missed_from_s == math.inf:
                self._announce(self._coach.recognise(routine[0], field(event, "start_s", float)))

    def _on_command(self, message: String) -> None:
        self._catch_up()
        reply, events = obey(self._coach, message.data, self._chosen)
        self._replies.publish(String(data=encode(reply)))
        if not reply["accepted"]:
            self.get_logger().warning(f"Refused a command: {reply['reason']}")
        self._announce(events)
        self.remember(self._coach.state())

    def _announce(self, events: list[Event]) -> None:
        if events:
            self._publish(events)
            self._listen_for_smoothness()
            self.remember(self._coach.state())

    def _publish(self, events: list[Event]) -> None:
        for event in events:
            worded = in_english(event) if event["type"] == "repetition" else event
            self._events.publish(String(data=encode(worded)))

    def _remember_clocks(self) -> None:
        if self._shown.get("state") in ("running", "resting"):
            self.remember(self._coach.state())

    def _listen_for_smoothness(self) -> None:
        """Subscribe with the first exercise, so that an idle coach costs less."""
        if self._coach.counting and self._unsmoothed is None:
            self._unsmoothed = self.subscribe(Cloud, "points/triangulated", self._on_unsmoothed)

    def _show(self) -> None:
        if time.monotonic() - self._held_since_s > _RECORDER_LAG_S:
            self._catch_up()
        status = {**self._coach.status(), "exercises": list(self._offered), "tests": list(TESTS)}
        if self._silent:
            cue = "step_into_view" if status["state"] == "running" else status["cue"]
            status |= {"tracking": False, "value": None, "uncertainty": None, "cue": cue}
        if status != self._shown:
            self._shown = status
            self._status.publish(String(data=encode(status)))
        for goal in status["goals"] if self._markers.get_subscription_count() else ():
            self._markers.publish(
                markers.goal_markers(goal, header(self._stamp_ns, self.world_frame))
            )


def main() -> None:
    """Run the node."""
    run(CoachNode)


if __name__ == "__main__":
    main()
