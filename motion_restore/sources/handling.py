"""A person who handles a robot's tool, as `skeleton` and TF tell of it, live or in a bag."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.motion import Motion
from motion_restore.body.points import Points
from motion_restore.camera.frame_tree import FrameTree, UnknownFrameError
from motion_restore.camera.tool_path import ToolPath
from motion_restore.errors import InputError
from motion_restore.formats.messages.bag import Bag
from motion_restore.formats.messages.cloud import stamp_of
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.formats.messages.transforms import add_transforms
from motion_restore.limits import require_times
from motion_restore.stamped import NS_PER_S

TF, TF_STATIC = "/tf", "/tf_static"


class Handling:
    """Collects the skeletons, and the tool's pose whenever a frame on the way to it moves."""

    def __init__(self, skeleton_topic: str, robot_frame: str, tool_frame: str) -> None:
        self.skeleton_topic = skeleton_topic
        self._frames = robot_frame.lstrip("/"), tool_frame.lstrip("/")
        self._tree = FrameTree()
        self._skeletons: dict[int, Points] = {}
        self._poses: dict[int, FloatArray] = {}

    @property
    def counts(self) -> dict[str, int]:
        """How much has been collected."""
        return {"skeletons": len(self._skeletons), "tool poses": len(self._poses)}

    def take(self, topic: str, message: Any) -> None:
        """Take a message of one of the three topics."""
        if topic == self.skeleton_topic:
            self._skeletons[stamp_of(message)] = points_from_cloud(message)
            return
        add_transforms(self._tree, message, static=topic == TF_STATIC)
        way = self._tree.way(*self._frames)
        moved = [item for item in message.transforms if item.child_frame_id.lstrip("/") in way]
        if moved and topic == TF:
            with suppress(UnknownFrameError):  # until every link has been heard of
                self._poses[stamp_of(moved[0])] = self._tree.lookup(*self._frames)

    def read_bag(self, path: Path) -> None:
        """Take a bag's messages."""
        for record in Bag(path).messages({self.skeleton_topic, TF, TF_STATIC}):
            self.take(record.topic, record.decode())

    def paths(self) -> tuple[Motion, ToolPath]:
        """Return the person's motion and the tool's."""
        if not self._skeletons:
            raise InputError(
                f"Nothing came on {self.skeleton_topic}. Check that `live` runs, and --namespace."
            )
        if not self._poses:
            raise InputError(
                f"TF never moved {self._frames[1]} in {self._frames[0]}. Check --tool-frame and "
                "--robot-frame."
            )
        motion = Motion.from_points(points for _, points in sorted(self._skeletons.items()))
        times_s = np.array(sorted(self._poses)) / NS_PER_S
        require_times(motion.times_s, self.skeleton_topic)
        require_times(times_s, TF)
        poses = np.array([self._poses[stamp_ns] for stamp_ns in sorted(self._poses)])
        return motion, ToolPath(times_s, poses[:, :3, 3], poses[:, :3, :3])
