"""Reading `tf2_msgs/TFMessage`, which may be rclpy's or rosbags'."""

from typing import Any

import numpy as np

from motion_restore.camera.frame_tree import FrameTree
from motion_restore.formats.messages.cloud import stamp_of


def add_transforms(tree: FrameTree, message: Any, *, static: bool) -> None:
    """Add a message's transforms to the tree."""
    for item in message.transforms:
        parent, child = item.header.frame_id.lstrip("/"), item.child_frame_id.lstrip("/")
        shift, turn = item.transform.translation, item.transform.rotation
        pose = np.array([shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w])
        tree.add(parent, child, pose, None if static else stamp_of(item))
