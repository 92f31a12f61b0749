"""Noticing that a camera gives the same picture again and again."""

import cv2
import numpy as np

from motion_restore.arrays import ByteArray
from motion_restore.camera.frame import Frame

_STRIDE_PX = 6
_CODEC_LEVELS = 10  # a codec goes on refining a picture that stands still


class Repeats:
    """Compares each frame with the last one that differed, so that slow movement adds up."""

    def __init__(self) -> None:
        self._sample: ByteArray = np.zeros(0, np.uint8)
        self._since_s = 0.0

    def step(self, frame: Frame) -> float:
        """Return for how many seconds the picture has been the same."""
        sample = frame.picture.planes[0][::_STRIDE_PX, ::_STRIDE_PX]
        sample = (sample if sample.ndim == 2 else sample[..., 1]).copy()  # Y, or else green
        if (
            sample.shape != self._sample.shape
            or frame.time_s < self._since_s
            or cv2.norm(sample, self._sample, cv2.NORM_INF) > _CODEC_LEVELS
        ):
            self._sample, self._since_s = sample, frame.time_s
        return frame.time_s - self._since_s
