"""The `smoother` node: a NURBS curve through each joint's recent positions."""

from sensor_msgs.msg import PointCloud2

from motion_restore.filters.smoother import Smoother, SmootherSettings
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.messages import points_bytes


class SmootherNode(StageNode):
    """From `points/tracked` to `points/smoothed`."""

    def __init__(self) -> None:
        super().__init__("smoother")
        self._smoother = Smoother(self.settings(SmootherSettings))
        self._publisher = self.create_publisher(PointCloud2, "points/smoothed", qos.RELIABLE)
        self.subscribe(Cloud, "points/tracked", self._on_points)

    def _on_points(self, message: Cloud) -> None:
        for smoothed in self._smoother.step(points_from_cloud(message)):
            self._publisher.publish(points_bytes(smoothed, self.world_frame))


def main() -> None:
    """Run the node."""
    run(SmootherNode)


if __name__ == "__main__":
    main()
