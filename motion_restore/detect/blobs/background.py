"""The empty room, and what differs from it."""

import cv2
import numpy as np

from motion_restore.arrays import BoolArray, ByteArray, FloatArray

_SAMPLED = (slice(8, None, 16), slice(8, None, 16))
_GAIN_RANGE = (0.3, 3.0)
_MIN_CHANGE = 9.0  # grey levels; compression alone moves a pixel by less
_NOISE_MULTIPLE = 5.0
_MEMORY_FRAMES = 40
_GHOST_EDGE_RATIO = 1.5
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_ONES = np.ones(3, np.float32)


class Background:
    """A running mean of the room, in the light of its first image."""

    def __init__(self, image_bgr: ByteArray) -> None:
        self.image_bgr = image_bgr.copy()
        self.threshold = _MIN_CHANGE
        self._mean = image_bgr.astype(np.float32)
        self._count = 1

    def relit(self, image_bgr: ByteArray) -> ByteArray:
        """Undo the change of brightness and white balance since the room was learned."""
        now, then = image_bgr[_SAMPLED].reshape(-1, 3), self._mean[_SAMPLED].reshape(-1, 3)
        gains = np.clip(_middle((then + 1) / (now + np.float32(1))), *_GAIN_RANGE)
        # Most of the image is room, so the typical difference that remains is noise.
        noise = float(_middle(np.abs(now * gains - then)).max())
        self.threshold = max(_MIN_CHANGE, _NOISE_MULTIPLE * noise)
        return np.asarray(cv2.transform(image_bgr, np.diag(gains)), np.uint8)

    def changed(self, relit_bgr: ByteArray) -> ByteArray:
        """Return a mask of 0 and 255: where the image differs from the room."""
        _, beyond = cv2.threshold(
            cv2.absdiff(relit_bgr, self.image_bgr), self.threshold, 255, cv2.THRESH_BINARY
        )
        _, in_any = cv2.threshold(
            cv2.cvtColor(beyond, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_BINARY
        )
        return np.asarray(cv2.medianBlur(in_any, 3), np.uint8)

    def learn(self, relit_bgr: ByteArray, vacant: BoolArray) -> None:
        """Blend the image into the room where nobody is."""
        self._count = min(self._count + 1, _MEMORY_FRAMES)
        cv2.accumulateWeighted(relit_bgr, self._mean, 1 / self._count, vacant.view(np.uint8))
        cv2.convertScaleAbs(self._mean, self.image_bgr)

    def forget_ghost(self, relit_bgr: ByteArray, shape: BoolArray) -> bool:
        """Relearn a changed shape if its outline is in the room's image and not in this one.

        That is the place of someone who stood there while the room was learned.
        """
        outline = cv2.morphologyEx(shape.view(np.uint8), cv2.MORPH_GRADIENT, _NEIGHBOURS)
        now, then = (
            sum(cv2.mean(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, _NEIGHBOURS), outline))
            for image in (relit_bgr, self.image_bgr)
        )
        if then <= _GHOST_EDGE_RATIO * now:
            return False
        around = cv2.dilate(shape.view(np.uint8), _NEIGHBOURS, iterations=3) > 0
        self._mean[around] = self.image_bgr[around] = relit_bgr[around]
        return True


def shadow_distance(colours: ByteArray, room: ByteArray, darkest: float) -> FloatArray:
    """Return [n]: how far colours [n, 3] are from the room's, dimmed to no less than `darkest`."""
    now, then = colours.astype(np.float32), room.astype(np.float32)
    own, shared, rooms = (now * now) @ _ONES, (now * then) @ _ONES, (then * then) @ _ONES
    light = (shared / (rooms + 1)).clip(darkest, 1.0)
    return np.asarray(np.sqrt(np.abs(own - light * (2 * shared - light * rooms))))


def _middle(values: FloatArray) -> FloatArray:
    """Return the median of each column, faster than `np.median`."""
    return np.asarray(np.partition(values.T, len(values) // 2)[:, len(values) // 2])
