"""The `triangulator` node: from every camera's keypoints to points in space."""

from functools import partial

from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from motion_restore.analysis.events import decode_object, person_from
from motion_restore.body.person import PersonSettings
from motion_restore.body.points import Points
from motion_restore.checks.findings import Verdict
from motion_restore.checks.monitor import SetupMonitor
from motion_restore.checks.setup import NOBODY, Setup
from motion_restore.errors import InputError
from motion_restore.formats.floors import keep_floor, recall_floor
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import keypoints_from_cloud
from motion_restore.pipeline.detectors import DETECTORS
from motion_restore.pipeline.fusion import Fusion
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.runtime.watchdog import Watchdog, declare_timeout
from motion_restore.ros.topics.cameras import declare_rig, declare_unit
from motion_restore.ros.topics.messages import points_bytes
from motion_restore.ros.topics.rig_frames import RigFrames
from motion_restore.stamped import to_ns
from motion_restore.track.freezes import frozen_text

_SILENCE_FIX = "Check its cable, driver and network."


class TriangulatorNode(StageNode):
    """From `<camera>/keypoints` to `points/triangulated`, checking the set-up as it goes."""

    def __init__(self) -> None:
        super().__init__("triangulator")
        rig, person = declare_rig(self), self.settings(PersonSettings)
        monitor = SetupMonitor(
            rig,
            height_m=person.height_m or None,
            unit=declare_unit(self),
            offsets_s=self.list_parameter(
                "offsets_s", 0.0, "Added to each camera's stamps. By default they are found."
            ),
            known=recall_floor(rig),
        )
        self._calibrated = rig
        self._unmet = self.parameter("needs_person", False, "Fail if nobody is ever tracked.")
        detector = self.parameter("detector", DETECTORS[0], "Where the keypoints come from.")
        self._fusion, self._names = Fusion(monitor, detector, self.settings, person), rig.names
        self._frames = RigFrames(self)
        self._publisher = self.create_publisher(PointCloud2, "points/triangulated", qos.RELIABLE)
        self._setup: Setup | None = None
        self._adopt(self._fusion.setup)
        self._last_ns: int | None = None
        self._last_s = 0.0
        timeout_s = declare_timeout(self)
        self._watchdogs = [
            Watchdog(self, timeout_s, f"Camera {name}", _SILENCE_FIX, self._end_in_silence)
            for name in rig.names
        ]
        for index, name in enumerate(rig.names):
            self.subscribe(Cloud, f"{name}/keypoints", partial(self._on_keypoints, index))
        self.subscribe(String, "events", self._on_event, qos.EVENTS)

    def close(self) -> None:
        """Fail the run if it ends on a set-up that gives no skeleton, or without a person."""
        if failure := self._fusion.setup.failure:
            raise InputError(str(failure))
        if self._unmet and self._last_s:
            raise InputError(str(NOBODY))

    def _on_keypoints(self, index: int, message: Cloud) -> None:
        keypoints = keypoints_from_cloud(message)
        self._watchdogs[index].feed()
        if keypoints.stamp_ns == 0:
            keypoints = keypoints.at(self.get_clock().now().nanoseconds)
        ready = self._fusion.step(index, keypoints)
        if self._fusion.setup is not self._setup:
            self._adopt(self._fusion.setup)
        self._name_frozen()
        for points in ready:
            self._publish(points)

    def _on_event(self, message: String) -> None:
        news = decode_object(message.data)
        if news.get("type") == "camera_moved":
            self._fusion.monitor.camera_moved()
        elif news.get("type") == "new_person":
            self._fusion.meet(person_from(news))

    def _name_frozen(self) -> None:
        for index in self._fusion.guard.ever:
            name = self._names[index]
            if index in self._fusion.guard.frozen:
                self.health.error(f"frozen {name}", frozen_text(name))
            else:
                self.health.clear(f"frozen {name}", f"The picture of camera {name} moves again.")

    def _adopt(self, setup: Setup) -> None:
        if self._setup is None or setup.rig is not self._setup.rig:
            self._frames.publish(setup.rig)
            keep_floor(self._calibrated, setup)
        before, now = _notable(self._setup), _notable(setup)
        for subject in before:
            # A condition is logged once, but a revised offset is news.
            revised = subject.startswith("time offset") and before[subject] != now.get(subject)
            if revised or subject not in now:
                self.health.clear(subject)
        for subject, (failed, text) in now.items():
            (self.health.error if failed else self.health.warn)(subject, text)
        self._setup = setup

    def _publish(self, points: Points) -> None:
        self._publisher.publish(points_bytes(points, self.world_frame))
        self._unmet &= points.lost
        self._last_ns, self._last_s = None if points.lost else points.stamp_ns, self.elapsed_s()

    def _end_in_silence(self) -> None:
        """Say that the person is lost when no camera is left to say it."""
        if self._last_ns is not None and all(watchdog.silent for watchdog in self._watchdogs):
            self._publish(Points.missing(self._last_ns + to_ns(self.elapsed_s() - self._last_s)))


def _notable(setup: Setup | None) -> dict[str, tuple[bool, str]]:
    """Return by check whether it failed, and what it found."""
    notable: dict[str, tuple[bool, str]] = {}
    for finding in setup.findings if setup else ():
        if finding.notable:
            subject = f"{finding.check} {finding.verdict.value}"
            earlier = notable.get(subject, (False, ""))[1]
            notable[subject] = finding.verdict is Verdict.FAILED, f"{earlier} {finding}".strip()
    return notable


def main() -> None:
    """Run the node."""
    run(TriangulatorNode)


if __name__ == "__main__":
    main()
