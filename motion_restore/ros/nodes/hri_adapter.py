"""The `hri_adapter` node: the person as a ROS4HRI body (REP 155)."""

import math
import time
from importlib.util import find_spec

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from motion_restore.body.joints import PARENTS
from motion_restore.body.proportions import Proportions
from motion_restore.errors import InputError
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ik import hri
from motion_restore.ros.graph.names import is_body_id
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.topics.messages import header, joint_state_message
from motion_restore.ros.topics.transforms import TransformTree

_SAME_LENGTH_M = 1e-3
_LISTING_PERIOD_S, _SILENCE_S = 0.2, 0.6
_TRACKED = "/humans/bodies/tracked"


class HriAdapterNode(StageNode):
    """From `skeleton` to the body's `joint_states` and `urdf` under `/humans`, and TF."""

    def __init__(self) -> None:
        super().__init__("hri_adapter")
        self._id = self.parameter("body_id", "patient", "The body's identifier under /humans.")
        if not is_body_id(self._id):
            raise InputError(f"body_id is {self._id!r}. Give a letter, then letters or digits.")
        self._names = [f"{name}_{self._id}" for name in hri.HINGE_NAMES]
        edges = [(f"{item.parent}_{self._id}", f"{item.name}_{self._id}") for item in hri.SEGMENTS]
        self._tree = TransformTree([(self.world_frame, f"body_{self._id}"), *edges])
        self._lengths_m = np.zeros(len(PARENTS))
        body = f"/humans/bodies/{self._id}"
        self._states = self.create_publisher(JointState, f"{body}/joint_states", qos.RELIABLE)
        self._description = self.create_publisher(String, f"{body}/urdf", qos.LATCHED)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.RELIABLE)
        self.subscribe(Cloud, "skeleton", self._on_skeleton, qos.NEWEST)
        self._seen_s = -math.inf
        if find_spec("hri_msgs"):
            from hri_msgs.msg import IdsList

            self._list = IdsList()
            self._tracked = self.create_publisher(IdsList, _TRACKED, qos.RELIABLE)
            self.every(_LISTING_PERIOD_S, self._publish_ids)
        else:
            self.health.note("ids", f"{_TRACKED} is not published, as hri_msgs is not installed.")

    def _publish_ids(self) -> None:
        self._list.header = header(self.get_clock().now().nanoseconds)
        self._list.ids = [self._id] * (time.monotonic() - self._seen_s < _SILENCE_S)
        self._tracked.publish(self._list)

    def _on_skeleton(self, message: Cloud) -> None:
        points = points_from_cloud(message)
        self._seen_s = -math.inf if points.lost else time.monotonic()
        if not points.known.all():
            return
        lengths_m = np.linalg.norm(points.positions_m - points.positions_m[PARENTS], axis=1)
        if np.abs(lengths_m - self._lengths_m).max() > _SAME_LENGTH_M:
            self._lengths_m = lengths_m
            self._description.publish(String(data=hri.urdf_text(Proportions(lengths_m), self._id)))
        angles_rad, transforms = hri.as_hri(points.positions_m)
        self._states.publish(joint_state_message(points.stamp_ns, self._names, angles_rad))
        self._tf.publish(self._tree.serialised(points.stamp_ns, transforms))


def main() -> None:
    """Run the node."""
    run(HriAdapterNode)


if __name__ == "__main__":
    main()
