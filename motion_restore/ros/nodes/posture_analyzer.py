"""The `posture_analyzer` node: joint angles, and whether anybody is there."""

import time
from itertools import compress

from sensor_msgs.msg import JointState
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from motion_restore.analysis.events import encode
from motion_restore.analysis.posture import POSTURE_NAMES, Posture, PostureAnalyzer
from motion_restore.analysis.presence import Presence
from motion_restore.body.points import Points
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics import markers
from motion_restore.ros.topics.messages import joint_state_message


class PostureAnalyzerNode(StageNode):
    """From `skeleton` to `posture` and its doubts, `markers`, and events `found` and `lost`."""

    def __init__(self) -> None:
        super().__init__("posture_analyzer")
        # Later than the triangulator says so, or the frame that the smoother still holds would
        # follow, and the person be found again.
        self._silence_s = self.parameter(
            "silence_s", 0.9, "With no skeleton for this long, the person is lost."
        )
        self._analyzer, self._presence = PostureAnalyzer(), Presence(bool(self.recall()))
        self._labels = markers.AngleMarkers(self.world_frame)
        self._stamp_ns, self._heard_s, self._labelled_s = 0, self.elapsed_s(), 0.0
        self._posture = self.create_publisher(JointState, "posture", qos.RELIABLE)
        self._uncertainty = self.create_publisher(JointState, "posture/uncertainty", qos.RELIABLE)
        self._doubts = self.create_publisher(String, "posture/withheld", qos.LATCHED)
        self._last_doubts: object = None
        self._events = self.create_publisher(String, "events", qos.EVENTS)
        self._markers = self.create_publisher(MarkerArray, "markers", qos.RELIABLE)
        self.subscribe(Cloud, "skeleton", self._on_skeleton)
        self.watch(0.2, self._check_silence)

    def _on_skeleton(self, message: Cloud) -> None:
        points = points_from_cloud(message)
        self._stamp_ns, self._heard_s = points.stamp_ns, self.elapsed_s()
        self._announce(points)
        if points.lost:
            return
        posture = self._analyzer.step(points)
        self._publish(posture)
        due = time.monotonic() - self._labelled_s >= markers.PERIOD_S
        if due and self._markers.get_subscription_count():
            self._labelled_s = time.monotonic()
            self._markers.publish(self._labels.step(points, posture))

    def _publish(self, posture: Posture) -> None:
        stamp_ns, names = posture.stamp_ns, POSTURE_NAMES
        self._posture.publish(joint_state_message(stamp_ns, names, posture.values, posture.rates))
        if self._uncertainty.get_subscription_count():
            self._uncertainty.publish(joint_state_message(stamp_ns, names, posture.half_widths))
        doubts = {"withheld": posture.withheld, "inferred": list(compress(names, posture.inferred))}
        if doubts != self._last_doubts:
            self._last_doubts = doubts
            self._doubts.publish(String(data=encode({"time_s": posture.time_s, **doubts})))

    def _check_silence(self) -> None:
        if self._presence.present and self.elapsed_s() - self._heard_s > self._silence_s:
            self._announce(Points.missing(self._stamp_ns or self.get_clock().now().nanoseconds))

    def _announce(self, points: Points) -> None:
        for event in self._presence.step(points):
            self._events.publish(String(data=encode(event)))
            self.remember(self._presence.present)


def main() -> None:
    """Run the node."""
    run(PostureAnalyzerNode)


if __name__ == "__main__":
    main()
