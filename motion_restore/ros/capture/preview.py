"""Small pictures of what a detector sees, which spare a viewer the full images."""

import array
import time

import cv2
import numpy as np
from sensor_msgs.msg import CompressedImage

from motion_restore.body.joints import BONES
from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.ros.runtime import qos
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.topics.messages import header

_PERIOD_S = 0.5
_LONG_SIDE_PX = 320
_INK_BGR = (90, 230, 90)


class Preview:
    """Publishes `preview/compressed` twice a second, while somebody subscribes."""

    def __init__(self, node: StageNode, frame_id: str) -> None:
        self._publisher = node.create_publisher(CompressedImage, "preview/compressed", qos.IMAGES)
        self._frame_id = frame_id
        self._due_s = 0.0

    def offer(self, frame: Frame, keypoints: Keypoints) -> None:
        """Publish this frame with its keypoints, if one is due."""
        if time.monotonic() < self._due_s:
            return
        self._due_s = time.monotonic() + _PERIOD_S
        if not self._publisher.get_subscription_count():
            return
        scale = _LONG_SIDE_PX / max(frame.size_px)
        picture = cv2.resize(frame.image_bgr, None, fx=scale, fy=scale)
        pixels = keypoints.pixels * scale
        lines = np.concatenate([pixels[np.array(BONES)], np.stack([pixels, pixels], axis=1)])
        lines = lines[np.isfinite(lines).all(axis=(1, 2))].astype(np.int32)
        cv2.polylines(picture, list(lines), False, _INK_BGR, 2, cv2.LINE_AA)
        data = array.array("B", cv2.imencode(".jpg", picture)[1].tobytes())
        self._publisher.publish(
            CompressedImage(header=header(frame.stamp_ns, self._frame_id), format="jpeg", data=data)
        )
