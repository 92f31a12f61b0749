"""FFmpeg's decoded frames as pictures."""

from functools import cache
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from motion_restore.arrays import ByteArray
from motion_restore.camera.picture import Coding, Picture

_PLANAR = {f"yuv{jpeg}{chroma}p" for jpeg in ("", "j") for chroma in (420, 422, 444)}
_BT_601, _BT_709, _BT_2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
# The shares of red and blue in Y, by H.273's code for the matrix. 2 is unspecified.
_SHARES = {1: _BT_709, 2: _BT_601, 5: _BT_601, 6: _BT_601, 9: _BT_2020}


def picture_of(frame: av.VideoFrame, size_px: tuple[int, int] | None = None) -> Picture:
    """Return a frame, stretched to `size_px` if given. The usual formats are not yet converted."""
    width, height = size_px = size_px or (frame.width, frame.height)

    def as_bgr() -> ByteArray:
        # The frame's own reformatter would not do for two threads at once.
        converted = VideoReformatter().reformat(frame, width, height, "bgr24", threads=1)
        return np.ascontiguousarray(converted.to_ndarray(), np.uint8)

    name, stored = frame.format.name, frame.planes
    if name not in _PLANAR or frame.colorspace not in _SHARES or stored[0].line_size < 0:
        return Picture.from_bgr(as_bgr())
    full_range = name.startswith("yuvj") or frame.color_range == ColorRange.JPEG
    coding = _coding(*_SHARES[frame.colorspace], full_range)
    return Picture(list(map(_levels, stored)), coding, size_px, cache(as_bgr))


def _levels(plane: Any) -> ByteArray:
    return np.ndarray((plane.height, plane.width), np.uint8, plane, strides=(plane.line_size, 1))


@cache
def _coding(red: float, blue: float, full_range: bool) -> Coding:
    luma = np.array([red, 1 - red - blue, blue])
    blueness, redness = (
        (np.eye(3)[2] - luma) / (2 - 2 * blue),
        (np.eye(3)[0] - luma) / (2 - 2 * red),
    )
    black, spans = ((0, 128, 128), [255] * 3) if full_range else ((16, 128, 128), [219, 224, 224])
    to_rgb = np.linalg.inv([luma, blueness, redness]) * 255 / spans
    return Coding(black, np.column_stack([to_rgb, -to_rgb @ black]))
