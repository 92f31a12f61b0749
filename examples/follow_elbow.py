"""Turn the patient's left elbow angle into a robot joint's goal, and stop when they are lost.

Run it beside `live` or `demo`:  ./run exec python examples/follow_elbow.py
"""

import contextlib
import json
import math

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, String

MAX_GOAL_RAD = math.radians(120.0)


class ElbowFollower(Node):
    """Publishes `elbow_goal` in radians, and whether to move at all on `elbow_enabled`."""

    def __init__(self) -> None:
        super().__init__("elbow_follower")
        self._goal = self.create_publisher(Float64, "elbow_goal", 10)
        self._enabled = self.create_publisher(Bool, "elbow_enabled", 10)
        self.create_subscription(JointState, "/motion_restore/posture", self._on_posture, 1)
        self.create_subscription(String, "/motion_restore/events", self._on_event, 10)

    def _on_posture(self, posture: JointState) -> None:
        angle_rad = posture.position[posture.name.index("left_elbow_flexion")]
        seen = not math.isnan(angle_rad)  # NaN while the arm is hidden
        self._enabled.publish(Bool(data=seen))
        if seen:
            self._goal.publish(Float64(data=min(angle_rad, MAX_GOAL_RAD)))

    def _on_event(self, message: String) -> None:
        if json.loads(message.data)["type"] == "lost":
            self._enabled.publish(Bool(data=False))


if __name__ == "__main__":
    rclpy.init()
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(ElbowFollower())
