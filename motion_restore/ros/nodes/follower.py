"""The `follower` node: chosen joints as odometry, for a controller."""

import numpy as np
from geometry_msgs.msg import Point, Vector3
from nav_msgs.msg import Odometry
from tf2_msgs.msg import TFMessage

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_NAMES
from motion_restore.body.points import Points
from motion_restore.errors import ChoiceError
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.messages import header, transform_message
from motion_restore.stamped import NS_PER_S
from motion_restore.track.follower import MAX_DELAY_S, Follower, predicted

_UNKNOWN_VARIANCE = 1e6  # as robot_localization and its like expect of what is not measured
_UNTURNED = np.array([0.0, 0.0, 0.0, 1.0])


class FollowerNode(StageNode):
    """From `skeleton` to `<joint>/odometry`.

    Odometry's twist is in its child frame. That is `<joint>/point`, which has the world's axes.
    """

    def __init__(self) -> None:
        super().__init__("follower")
        names = self.list_parameter("joints", "", "The joints to follow, such as left_wrist.")
        if unknown := [name for name in names if name not in JOINT_NAMES]:
            raise ChoiceError("joint", unknown[0], JOINT_NAMES)
        self._predicts = self.parameter("predict", False, "Carry each position on to the present.")
        self._follower = Follower()
        self._odometry = {
            JOINT_NAMES.index(name): self.create_publisher(
                Odometry, f"{name}/odometry", qos.RELIABLE
            )
            for name in dict.fromkeys(names)
        }
        self._tf = self.create_publisher(TFMessage, "/tf", qos.RELIABLE)
        self.subscribe(Cloud, "skeleton", self._on_skeleton)

    def _on_skeleton(self, message: Cloud) -> None:
        seen = self._follower.step(points_from_cloud(message))
        points = self._at_present(seen) if self._predicts and not seen.lost else seen
        transforms = []
        for joint in filter(points.known.__getitem__, self._odometry):
            frames = self.world_frame, f"{self.frame_prefix}{JOINT_NAMES[joint]}/point"
            odometry = Odometry(header=header(points.stamp_ns, frames[0]), child_frame_id=frames[1])
            _fill(odometry, points, joint)
            self._odometry[joint].publish(odometry)
            position_m = points.positions_m[joint]
            transforms.append(transform_message(points.stamp_ns, *frames, position_m, _UNTURNED))
        if transforms:
            self._tf.publish(TFMessage(transforms=transforms))

    def _at_present(self, points: Points) -> Points:
        delay_s = (self.get_clock().now().nanoseconds - points.stamp_ns) / NS_PER_S
        self.health.values["delay (ms)"] = f"{1000 * delay_s:.0f}"
        if not 0 <= delay_s <= MAX_DELAY_S:
            self.health.warn(
                "delay",
                f"The skeleton is {delay_s:.2f} s old, and only {MAX_DELAY_S} s can be predicted, "
                "so odometry keeps its capture time. Check the clocks and the processor's load.",
            )
            return points
        self.health.clear("delay")
        return predicted(points, delay_s)


def _fill(odometry: Odometry, points: Points, joint: int) -> None:
    x, y, z = points.positions_m[joint].tolist()
    odometry.pose.pose.position = Point(x=x, y=y, z=z)
    odometry.pose.covariance = _with_unknown_rotation(points.covariances_m2[joint])
    velocity_m_s, covariance = (
        points.velocities_m_s[joint],
        points.velocity_covariances_m2_s2[joint],
    )
    if np.isnan(velocity_m_s).any():
        velocity_m_s, covariance = np.zeros(3), _UNKNOWN_VARIANCE * np.eye(3)
    x, y, z = velocity_m_s.tolist()
    odometry.twist.twist.linear = Vector3(x=x, y=y, z=z)
    odometry.twist.covariance = _with_unknown_rotation(covariance)


def _with_unknown_rotation(linear: FloatArray) -> FloatArray:
    """Return [36] from [3, 3]."""
    covariance = _UNKNOWN_VARIANCE * np.eye(6)
    covariance[:3, :3] = (linear + linear.T) / 2
    return covariance.ravel()


def main() -> None:
    """Run the node."""
    run(FollowerNode)


if __name__ == "__main__":
    main()
