"""Noticing that a camera moves, by the room behind the person."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.camera.lens import USUAL_FOV_DEG, focal_for
from motion_restore.camera.picture import Patch

_PERIOD_S = 0.5
_DIAGONAL_PX = 360  # of the small picture, in which all the pixels below are counted
_FOCAL_PX = focal_for((_DIAGONAL_PX, 0), USUAL_FOV_DEG)
_MOVED_RAD = math.radians(1.5)
_MARGIN_PX = 12
_MAX_CORNERS, _MIN_CORNERS = 60, 10
_STILL_SHARE, _TOGETHER_SHARE = 0.15, 0.35
_MIN_EXTENT = 0.4  # of the picture's width. What is narrower may be a helper who walks by


def moved_text(camera_name: str, time_s: float | None = None) -> str:
    """Return what to tell the user."""
    when = "" if time_s is None else f", first {time_s:.1f} s into the recording"
    return (
        f"Camera {camera_name} moved{when}. Positions, and angles against gravity, are wrong by as "
        "much. Stand it on something firm, and calibrate again if it was calibrated."
    )


class Steadiness:
    """Follows corners of the background, twice a second. `moved_s` is when they first all moved.

    Only frames with the person count, so a phone may be put down after it has begun to record.
    """

    def __init__(self) -> None:
        self.moved_s: float | None = None
        self._looked_s = -math.inf
        self._anchor: ByteArray = np.zeros(0, np.uint8)
        self._corners_px: FloatArray = np.zeros((0, 2))

    def step(self, frame: Frame, person: Keypoints, size_px: tuple[int, int]) -> bool:
        """Return whether it has just moved. `person` is in pixels of an image of `size_px`."""
        if 0 <= frame.time_s - self._looked_s < _PERIOD_S or person.lost:
            return False
        self._looked_s, picture = frame.time_s, _small(frame)
        turn_rad = self._turn_rad(picture)
        moved = turn_rad > _MOVED_RAD
        if moved or math.isnan(turn_rad):
            self._anchor = picture
            self._corners_px = _corners(picture, person.pixels * picture.shape[1] / size_px[0])
        if moved and self.moved_s is None:
            self.moved_s = frame.time_s
        return moved

    def _turn_rad(self, picture: ByteArray) -> float:
        """Return how far the camera has turned since the anchor. NaN if the room is not found."""
        if picture.shape != self._anchor.shape or len(self._corners_px) < _MIN_CORNERS:
            return math.nan
        before = self._corners_px.astype(np.float32)
        after = cv2.calcOpticalFlowPyrLK(self._anchor, picture, before, before.copy())[0]
        shifts_px = np.hypot(*(after - before).T)
        # People and screens move too, but nothing stays in place before a camera that moves.
        if (shifts_px < 1).mean() > _STILL_SHARE:
            return 0.0
        motion, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=2)
        together = inliers[:, 0] > 0
        if (
            together.sum() < max(_TOGETHER_SHARE * len(before), _MIN_CORNERS)
            or np.ptp(before[together, 0]) < _MIN_EXTENT * picture.shape[1]
        ):
            return math.nan
        roll_rad = math.atan2(motion[1, 0], motion[0, 0])
        return max(float(np.median(shifts_px[together])) / _FOCAL_PX, abs(roll_rad))


def moves(camera_names: Sequence[str], steadiness: Sequence[Steadiness]) -> list[str]:
    """Return what to tell the user of each camera that moved during a recording."""
    named = zip(camera_names, steadiness, strict=True)
    return [moved_text(name, each.moved_s) for name, each in named if each.moved_s is not None]


def _small(frame: Frame) -> ByteArray:
    """Return the picture in grey and without its shading, which changes with the light."""
    scale = _DIAGONAL_PX / math.hypot(*frame.size_px)
    width, height = (max(round(scale * side_px), 1) for side_px in frame.size_px)
    small = Patch(frame.picture, np.eye(3), (width, height)).grey()
    detail = cv2.addWeighted(cv2.blur(small, (3, 3)), 1, cv2.blur(small, (41, 41)), -1, 128)
    return np.asarray(detail, np.uint8)


def _corners(picture: ByteArray, person_px: FloatArray) -> FloatArray:
    """Return [corners, 2], none of which is on the person."""
    room = np.full(picture.shape, 255, np.uint8)
    outline = cv2.convexHull(person_px[np.isfinite(person_px[:, 0])].astype(np.int32))
    cv2.fillConvexPoly(room, outline, (0,))
    cv2.polylines(room, [outline], True, (0,), 2 * _MARGIN_PX)
    corners = cv2.goodFeaturesToTrack(picture, _MAX_CORNERS, 0.02, _MARGIN_PX, mask=room)
    return np.zeros((0, 2)) if corners is None else np.asarray(corners[:, 0], float)
