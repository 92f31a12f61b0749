"""A turned square of an image, which is what the networks look at."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray

_MARGIN = 1.25  # what BlazePose was trained with
_DIM_LEVEL, _MAX_GAIN = 180, 5.0
_HALVED_FROM = 1.7  # image pixels to one of the crop
_BLACK = np.zeros((2, 2, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Region:
    """A square about `centre_px`, turned clockwise in the image by `turn_rad`."""

    centre_px: FloatArray
    side_px: float
    turn_rad: float = 0.0

    @classmethod
    def around_body(cls, hips_px: FloatArray, above_px: FloatArray) -> "Region":
        """Return the upright square for a body, from BlazePose's two alignment points."""
        right_px, down_px = above_px - hips_px
        side_px = 2 * _MARGIN * math.hypot(right_px, down_px)
        return cls(hips_px, max(side_px, 1.0), math.atan2(right_px, -down_px))

    @property
    def axes(self) -> FloatArray:
        """[2, 2]: the square's right and down directions in the image, as rows."""
        cos, sin = math.cos(self.turn_rad), math.sin(self.turn_rad)
        return np.array([[cos, sin], [-sin, cos]])

    def to_image(self, shares: FloatArray) -> FloatArray:
        """Map points [..., 2], from 0 to 1 across the square, to pixels of the image."""
        return self.centre_px + (shares - 0.5) @ self.axes * self.side_px

    def from_image(self, pixels: FloatArray) -> FloatArray:
        """Undo `to_image`."""
        return (pixels - self.centre_px) @ self.axes.T / self.side_px + 0.5

    def crop_rgb(self, image_bgr: ByteArray, side_px: int) -> ByteArray:
        """Return the square's content at this size, black where it leaves the image."""
        # Averaging keeps thin limbs from flickering. It is cheapest before the square is turned.
        region = self
        while region.side_px > _HALVED_FROM * side_px:
            region, image_bgr = region._halved(image_bgr)
        origin_px = region.to_image(np.full(2, 0.5 / side_px))
        crop_to_image = np.column_stack([region.axes.T * region.side_px / side_px, origin_px])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        sampled = cv2.warpAffine(image_bgr, crop_to_image, (side_px, side_px), flags=flags)
        return _brightened(np.asarray(cv2.cvtColor(sampled, cv2.COLOR_BGR2RGB), np.uint8))

    def _halved(self, image: ByteArray) -> tuple["Region", ByteArray]:
        """Return the part of the image that holds the square at half size, and the square in it."""
        reach_px = self.side_px / 2 * np.abs(self.axes[0]).sum() + 2
        edges = np.array([self.centre_px - reach_px, self.centre_px + reach_px + 2]) // 2
        half_size_px = np.array(image.shape[1::-1]) // 2
        (left, top), (right, bottom) = 2 * edges.clip(0, half_size_px).astype(int)
        part = image[top:bottom, left:right] if right > left and bottom > top else _BLACK
        half = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        centre_px = (self.centre_px - (left, top) - 0.5) / 2
        return Region(centre_px, self.side_px / 2, self.turn_rad), np.asarray(half, np.uint8)


def _brightened(crop: ByteArray) -> ByteArray:
    """Stretch a dim picture, in which the networks find nobody. Others stay as they are."""
    gain = min(_DIM_LEVEL / max(int(crop[::8, ::8].max()), 1), _MAX_GAIN)
    return np.asarray(cv2.convertScaleAbs(crop, alpha=gain), np.uint8) if gain > 1 else crop
