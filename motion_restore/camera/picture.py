"""A camera's picture as it was decoded, of which only the pixels in use are converted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray

_HALVED_FROM = 1.7  # pixels of a plane to one of the patch
_MIRROR = np.array([[-1.0, 0, 1], [0, 1, 0], [0, 0, 1]])
_QUARTER_TURN = np.array([[0.0, -1, 1], [1, 0, 0], [0, 0, 1]])
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Coding(NamedTuple):
    """How planes stand for colours: each one's level of `black`, and the affine map [3, 4]."""

    black: tuple[int, ...]
    to_rgb: FloatArray


_BGR = Coding((0,), np.eye(3, 4)[::-1].copy())


@dataclass(frozen=True, eq=False)
class Picture:
    """`planes` are one BGR image, or Y, Cb and Cr of any sizes. `as_bgr` converts all of it.

    `size_px` is width and height as shown. `shown_to_stored` [3, 3] maps places, which run from 0
    to 1 across the picture.
    """

    planes: Sequence[ByteArray]
    coding: Coding
    size_px: tuple[int, int]
    as_bgr: Callable[[], ByteArray]
    shown_to_stored: FloatArray = field(default_factory=np.eye(3).copy)

    @classmethod
    def from_bgr(cls, image_bgr: ByteArray) -> "Picture":
        """Wrap an image [height, width, 3]."""
        return cls([image_bgr], _BGR, (image_bgr.shape[1], image_bgr.shape[0]), lambda: image_bgr)

    def flipped(self) -> "Picture":
        """Return the picture with left and right exchanged."""
        return replace(
            self,
            as_bgr=cache(lambda: np.asarray(cv2.flip(self.as_bgr(), 1), np.uint8)),
            shown_to_stored=self.shown_to_stored @ _MIRROR,
        )

    def turned(self, quarters: int) -> "Picture":
        """Return the picture turned anticlockwise, by 0 to 3 right angles."""
        if not quarters:
            return self
        return replace(
            self,
            size_px=self.size_px[::-1] if quarters % 2 else self.size_px,
            as_bgr=cache(lambda: np.asarray(cv2.rotate(self.as_bgr(), _TURNS[quarters]), np.uint8)),
            shown_to_stored=self.shown_to_stored @ np.linalg.matrix_power(_QUARTER_TURN, quarters),
        )


class Patch:
    """Part of a picture at a size of its own, and black where it leaves the picture.

    `to_shown` [3, 3] maps the patch's places to the picture's, both from 0 to 1.
    """

    def __init__(self, picture: Picture, to_shown: FloatArray, size_px: tuple[int, int]) -> None:
        self._picture, self._size_px = picture, size_px
        self._to_stored = (picture.shown_to_stored @ to_shown)[:2].tolist()
        self._first = self._sampled(0)

    def grey(self) -> ByteArray:
        """Return [height, width], which takes no colour plane."""
        if self._first.ndim == 2:
            return self._first
        return np.asarray(cv2.cvtColor(self._first, cv2.COLOR_BGR2GRAY), np.uint8)

    def rgb(self) -> ByteArray:
        """Return [height, width, 3]."""
        planes = [self._first, *map(self._sampled, range(1, len(self._picture.planes)))]
        return np.asarray(cv2.transform(cv2.merge(planes), self._picture.coding.to_rgb), np.uint8)

    def _sampled(self, index: int) -> ByteArray:
        plane, black = self._picture.planes[index], self._picture.coding.black[index]
        rows = zip(self._to_stored, plane.shape[1::-1], strict=True)
        x, y = (_Axis(*(share * length_px for share in row)) for row, length_px in rows)
        width, height = self._size_px
        # Averaging keeps thin limbs from flickering. It is cheapest before the patch is turned.
        while math.hypot(x.across_px, y.across_px) > _HALVED_FROM * width:
            columns, lines = x.span(plane.shape[1]), y.span(plane.shape[0])
            if not (part := plane[lines, columns]).size:
                return np.full((height, width, *plane.shape[2:]), black, np.uint8)
            half = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            plane, x, y = np.asarray(half, np.uint8), x.halved(columns), y.halved(lines)
        sampled = cv2.warpAffine(
            plane,
            np.array([x.from_pixels(width, height), y.from_pixels(width, height)]),
            self._size_px,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=(black,) * 3,
        )
        return np.asarray(sampled, np.uint8)


class _Axis(NamedTuple):
    """One coordinate of a plane, from its edge: how it grows over the patch, from its corner."""

    across_px: float
    down_px: float
    corner_px: float

    def span(self, length_px: int) -> slice:
        """Return the whole pairs of pixels that the patch covers, and one more on either side."""
        middle_px = self.corner_px + (self.across_px + self.down_px) / 2
        reach_px = (abs(self.across_px) + abs(self.down_px)) / 2 + 2
        first, last = math.floor((middle_px - reach_px) / 2), math.ceil((middle_px + reach_px) / 2)
        return slice(2 * max(first, 0), 2 * max(min(last, length_px // 2), 0))

    def halved(self, span: slice) -> "_Axis":
        """Return the axis in that span at half its size."""
        return _Axis(self.across_px / 2, self.down_px / 2, (self.corner_px - span.start) / 2)

    def from_pixels(self, width: int, height: int) -> list[float]:
        """Return the affine map from the patch's pixels, between centres, as OpenCV takes it."""
        across, down = self.across_px / width, self.down_px / height
        return [across, down, self.corner_px + (across + down - 1) / 2]
