"""The `point_input` node: another tracker's joints, in place of cameras and the triangulator."""

import importlib
import math
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sensor_msgs.msg import PointCloud2

from motion_restore.arrays import FloatArray
from motion_restore.body.points import Points
from motion_restore.camera.frame_tree import UnknownFrameError
from motion_restore.formats.messages.trackers import KINDS, TrackerReader
from motion_restore.formats.messages.transforms import add_transforms
from motion_restore.formats.motions.joint_map import read_joint_map
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
from motion_restore.ros.runtime.watchdog import Watchdog, declare_timeout
from motion_restore.ros.topics.messages import points_bytes
from motion_restore.ros.topics.rig_frames import RigFrames
from motion_restore.ros.topics.transform_buffer import TfListener
from motion_restore.stamped import to_ns

_UPRIGHT = ("world", "map", "odom", "base_link", "base_footprint")  # by REP 105 and custom
_POLL_S = 0.1
_TF_PATIENCE_S = 1.5


class PointInputNode(StageNode):
    """From any tracker's topic to `points/triangulated`, through TF into the world frame.

    Without a `robot_frame`, the world is hung from the top of the tracker's own tree.
    """

    def __init__(self) -> None:
        super().__init__("point_input")
        self._topic = self.parameter("topic", "points/input", "The other tracker's joints.")
        path = self.parameter("joint_map", "", "A joint map that gives each joint's row.")
        self._reader = TrackerReader(read_joint_map(Path(path)) if path else None)
        self._frames, self._tf = RigFrames(self), TfListener(self)
        if self._frames.robot_frame:
            self._hang_from(self._frames.robot_frame)
        self._publisher = self.create_publisher(PointCloud2, "points/triangulated", qos.RELIABLE)
        self._watchdog = Watchdog(
            self,
            declare_timeout(self),
            f"The topic {self.resolve_topic_name(self._topic)}",
            f"Check its name, and that it is one of {', '.join(KINDS)}.",
        )
        self._subscription: Any = None
        self._last: tuple[int, float] | None = None
        self._unresolved_s = math.inf
        self.every(_POLL_S, self._attend)

    def _attend(self) -> None:
        if self._subscription is None:
            offers = self.get_publishers_info_by_topic(self.resolve_topic_name(self._topic))
            for kind in [offer.topic_type for offer in offers if offer.topic_type in KINDS][:1]:
                package, _, name = kind.split("/")
                message = getattr(importlib.import_module(f"{package}.msg"), name)
                self._subscription = self.subscribe(message, self._topic, self._on_points)
        if self._watchdog.silent:
            self._say_lost()

    def _on_points(self, message: Any) -> None:
        self._watchdog.feed()
        points, frame = self._reader.read(message)
        if points.lost and not points.stamp_ns:
            self._say_lost()
            return
        points = points.at(points.stamp_ns or self.get_clock().now().nanoseconds)
        to_world = np.eye(4) if points.lost else self._to_world(frame, points.stamp_ns)
        moved = Points.missing(points.stamp_ns) if to_world is None else _moved(points, to_world)
        self._publisher.publish(points_bytes(moved, self.world_frame))
        self._last = points.stamp_ns, time.monotonic()

    def _say_lost(self) -> None:
        """Go on from the tracker's clock, which need not be ours."""
        if self._last:
            stamp_ns = self._last[0] + to_ns(time.monotonic() - self._last[1])
            self._publisher.publish(points_bytes(Points.missing(stamp_ns), self.world_frame))
            self._last = None if self._watchdog.silent else self._last

    def _to_world(self, frame: str, stamp_ns: int) -> FloatArray | None:
        frame = frame or self._frames.robot_frame or self.world_frame
        self._unresolved_s = min(self._unresolved_s, time.monotonic())
        patient = time.monotonic() - self._unresolved_s < _TF_PATIENCE_S
        if not self._frames.robot_frame:
            self._choose_upright(frame, patient)
        try:
            to_world = self._tf.lookup(self.world_frame, frame, stamp_ns)
        except UnknownFrameError as error:
            self._tf.follow_moving_frames(True)
            if not patient:
                fix = f"Publish that transform. If z is up in {frame}, give --robot-frame {frame}."
                self.health.error("frame", f"{error} {fix}")
            return None
        self._tf.follow_moving_frames(not self._tf.is_static(self.world_frame, frame))
        self._unresolved_s = math.inf
        self.health.clear("frame", f"The frame {frame} is found.")
        return to_world

    def _choose_upright(self, frame: str, patient: bool) -> None:
        root = self._tf.root_of(frame)
        if root.rpartition("/")[2] in _UPRIGHT:
            if root != self.world_frame:
                self._hang_from(root)
        elif not patient and root != frame and "optical" not in root:
            self._hang_from(root)
            self.health.warn(
                "upright",
                f"The frame {root} is taken to be level and on the floor. If it is not, give "
                "--robot-frame and --robot-pose.",
            )

    def _hang_from(self, parent: str) -> None:
        self._frames.robot_frame = parent
        add_transforms(self._tf, self._frames.publish(None), static=True)


def _moved(points: Points, to_world: FloatArray) -> Points:
    turn, shift_m = to_world[:3, :3], to_world[:3, 3]
    return replace(
        points,
        positions_m=points.positions_m @ turn.T + shift_m,
        landmarks_m=points.landmarks_m @ turn.T + shift_m,
        velocities_m_s=points.velocities_m_s @ turn.T,
        covariances_m2=turn @ points.covariances_m2 @ turn.T,
        shared_covariance_m2=turn @ points.shared_covariance_m2 @ turn.T,
    )


def main() -> None:
    """Run the node."""
    run(PointInputNode)


if __name__ == "__main__":
    main()
