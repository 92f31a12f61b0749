"""A turned square of an image, which is what the networks look at."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.camera.picture import Patch, Picture

_MARGIN = 1.25  # what BlazePose was trained with
_DIM_LEVEL, _MAX_GAIN = 180, 5.0


class Crop(NamedTuple):
    """A region's content. `to_picture` [3, 3] maps its places to the picture's, from 0 to 1."""

    patch: Patch
    to_picture: FloatArray

    def rgb(self) -> ByteArray:
        """Return what the networks look at."""
        return _brightened(self.patch.rgb())

    def grey(self) -> ByteArray:
        """Return what optical flow looks at."""
        return _brightened(self.patch.grey())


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

    def crop(self, picture: Picture, side_px: int) -> Crop:
        """Return the square's content at this size."""
        (width, height), (x_px, y_px) = picture.size_px, self.centre_px.tolist()
        cos_px, sin_px = (self.side_px * wave(self.turn_rad) for wave in (math.cos, math.sin))
        to_picture = np.array(
            [
                [cos_px / width, -sin_px / width, (x_px + (1 - cos_px + sin_px) / 2) / width],
                [sin_px / height, cos_px / height, (y_px + (1 - cos_px - sin_px) / 2) / height],
                [0.0, 0.0, 1.0],
            ]
        )
        return Crop(Patch(picture, to_picture, (side_px, side_px)), to_picture)


def _brightened(crop: ByteArray) -> ByteArray:
    """Stretch a dim picture, in which the networks find nobody. Others stay as they are."""
    gain = min(_DIM_LEVEL / max(int(crop[::8, ::8].max()), 1), _MAX_GAIN)
    return np.asarray(cv2.convertScaleAbs(crop, alpha=gain), np.uint8) if gain > 1 else crop
