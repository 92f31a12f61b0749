"""A solved body as `skeleton`, `capsules`, `joint_states`, `robot_description` and TF."""

import numpy as np
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from motion_restore.arrays import FloatArray
from motion_restore.body import urdf
from motion_restore.body.proportions import Proportions
from motion_restore.body.skeleton import Skeleton
from motion_restore.ik.sizer import MAX_GAP_S
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.topics.messages import capsules_bytes, joint_state_message, points_bytes
from motion_restore.ros.topics.transforms import TransformTree


class BodyPublisher:
    """Publishes one body. `prefix`, such as `partner/`, goes before its topics and its frames."""

    def __init__(self, node: StageNode, prefix: str = "") -> None:
        self._world, self._links = node.world_frame, node.frame_prefix + prefix
        self._skeleton = node.create_publisher(PointCloud2, f"{prefix}skeleton", qos.RELIABLE)
        self._capsules = node.create_publisher(PointCloud2, f"{prefix}capsules", qos.RELIABLE)
        self._states = node.create_publisher(JointState, f"{prefix}joint_states", qos.RELIABLE)
        self._description = node.create_publisher(String, f"{prefix}robot_description", qos.LATCHED)
        self._tf = node.create_publisher(TFMessage, "/tf", qos.RELIABLE)
        self._tree = TransformTree(
            [
                (self._world, f"{self._links}pelvis"),
                *((self._links + link.parent, self._links + link.name) for link in urdf.LINKS),
            ]
        )
        self._last: tuple[float, FloatArray] = (np.nan, np.empty(0))
        self.proportions: Proportions | None = None
        """Those of the description that was last published."""

    def publish(self, skeleton: Skeleton) -> None:
        """Publish one instant. A lost body has a `skeleton` of missing joints, and no capsules."""
        stamp_ns = skeleton.points.stamp_ns
        if skeleton.proportions is not self.proportions:
            self.proportions = skeleton.proportions
            self._description.publish(String(data=urdf.urdf_text(self.proportions, self._links)))
        self._skeleton.publish(points_bytes(skeleton.points, self._world))
        if self._capsules.get_subscription_count():
            self._capsules.publish(capsules_bytes(skeleton.points, self._world))
        wanted = self._states.get_subscription_count() or self._tf.get_subscription_count()
        if skeleton.pose is None or not wanted:
            return
        hinges_rad = urdf.hinge_positions_rad(skeleton.pose)
        links = urdf.link_transforms(hinges_rad, skeleton.proportions)
        poses = np.vstack([urdf.root_transform(skeleton.pose), links])
        if np.isfinite(poses).all():
            rates_rad_s = self._rates_rad_s(skeleton.points.time_s, hinges_rad)
            states = joint_state_message(stamp_ns, urdf.HINGE_NAMES, hinges_rad, rates_rad_s)
            self._states.publish(states)
            self._tf.publish(self._tree.serialised(stamp_ns, poses))

    def _rates_rad_s(self, time_s: float, hinges_rad: FloatArray) -> FloatArray:
        """Return the change since the last frame, which is smoothed. After a gap it is zero."""
        (before_s, before_rad), self._last = self._last, (time_s, hinges_rad)
        if not 0 < time_s - before_s <= MAX_GAP_S:
            return np.zeros(len(hinges_rad))
        return (hinges_rad - before_rad) / (time_s - before_s)
