"""The `tracker` node: a Kalman filter on each joint."""

from sensor_msgs.msg import PointCloud2

from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.messages import points_bytes
from motion_restore.track.tracker import Tracker, TrackerSettings


class TrackerNode(StageNode):
    """From `points/triangulated` to `points/tracked`."""

    def __init__(self) -> None:
        super().__init__("tracker")
        self._tracker = Tracker(self.settings(TrackerSettings))
        self._publisher = self.create_publisher(PointCloud2, "points/tracked", qos.RELIABLE)
        self.subscribe(Cloud, "points/triangulated", self._on_points)

    def _on_points(self, message: Cloud) -> None:
        tracked = self._tracker.step(points_from_cloud(message))
        self._publisher.publish(points_bytes(tracked, self.world_frame))


def main() -> None:
    """Run the node."""
    run(TrackerNode)


if __name__ == "__main__":
    main()
