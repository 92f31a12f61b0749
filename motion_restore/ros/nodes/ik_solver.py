"""The `ik_solver` node: the whole body, as a skeleton and as a robot."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from std_msgs.msg import String
from std_srvs.srv import Trigger

from motion_restore.analysis.events import decode_object, encode, event, person_from
from motion_restore.body.proportions import Proportions
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ik.solver import IkSettings, IkSolver
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.body_publisher import BodyPublisher
from motion_restore.stamped import NS_PER_S


class IkSolverNode(StageNode):
    """From `points/smoothed` to `skeleton`, `joint_states`, `robot_description` and TF.

    The service `new_person` measures whoever is in view afresh. So does a changed message on
    `person`, which also gives their `height_m` and `absent` parts. Either, or a change of size,
    gives the event `new_person`.
    """

    def __init__(self) -> None:
        super().__init__("ik_solver")
        kept = self.recall() or {}
        self._settings = replace(self.settings(IkSettings), **kept.get("settings", {}))
        self._person: dict[str, Any] | None = kept.get("person")
        self._solver = IkSolver(self._settings)
        if kept.get("lengths_m"):
            self._solver.resume(Proportions(np.array(kept["lengths_m"])))
        self._time_s: float | None = None
        self._body = BodyPublisher(self)
        self._events = self.create_publisher(String, "events", qos.EVENTS)
        self.subscribe(Cloud, "points/smoothed", self._on_points)
        self.subscribe(String, "person", self._on_person, qos.LATCHED)
        self.create_service(Trigger, "new_person", self._on_new_person)

    def _on_points(self, message: Cloud) -> None:
        skeleton = self._solver.step(points_from_cloud(message))
        self._time_s = skeleton.points.time_s
        if skeleton.newcomer_s is not None:
            self._settings = replace(self._settings, height_m=0.0)
            self._announce(skeleton.newcomer_s, "size")
        if skeleton.pose and skeleton.proportions is not self._body.proportions:
            self._keep(skeleton.proportions)
        self._body.publish(skeleton)

    def _on_person(self, message: String) -> None:
        person = decode_object(message.data)
        if person == self._person:
            return  # the topic repeats itself to a restarted node
        settings = replace(self._settings, **asdict(person_from(person)))
        self._person = person
        self._start_afresh(settings)

    def _on_new_person(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._start_afresh(self._settings)
        response.success, response.message = True, "Measuring the person in view afresh."
        return response

    def _start_afresh(self, settings: IkSettings) -> None:
        self._settings, self._solver = settings, IkSolver(settings)
        self._keep(None)
        now_s = self.get_clock().now().nanoseconds / NS_PER_S
        self._announce(now_s if self._time_s is None else self._time_s, "request")

    def _announce(self, time_s: float, reason: str) -> None:
        height_m, absent = self._settings.height_m or None, self._settings.absent_parts
        news = event("new_person", time_s, reason=reason, height_m=height_m, absent=absent)
        self._events.publish(String(data=encode(news)))

    def _keep(self, proportions: Proportions | None) -> None:
        settings = {"height_m": self._settings.height_m, "absent": self._settings.absent}
        lengths_m = proportions and proportions.lengths_m.tolist()
        self.remember({"settings": settings, "person": self._person, "lengths_m": lengths_m})


def main() -> None:
    """Run the node."""
    run(IkSolverNode)


if __name__ == "__main__":
    main()
