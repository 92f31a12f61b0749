"""A patch of a decoded frame shows what FFmpeg's conversion of the whole frame shows there."""

import av
import cv2
import numpy as np
import pytest

from motion_restore.camera.picture import Patch, Picture
from motion_restore.formats.decoded import picture_of

BT_709, BT_601, BT_2020 = 1, 6, 9
LIMITED, FULL = 1, 2
ASKEW = np.array([[0.6, -0.2, 0.3], [0.25, 0.6, 0.05], [0, 0, 1]])


def decoded(pixel_format="yuv420p", matrix=BT_601, levels=LIMITED, size_px=(642, 362)):
    colours = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)
    frame = av.VideoFrame.from_ndarray(cv2.resize(colours, size_px), format="bgr24")
    frame = frame.reformat(format=pixel_format, dst_colorspace="itu601", dst_color_range=levels)
    frame.colorspace, frame.color_range = matrix, levels
    return frame


def difference(picture, side_px=100):
    own, whole = (
        Patch(each, ASKEW, (side_px, side_px)).rgb()
        for each in (picture, Picture.from_bgr(picture.as_bgr()))
    )
    assert whole.std() > 20
    return np.abs(own.astype(int) - whole).mean()


@pytest.mark.parametrize("matrix", [BT_601, BT_709, BT_2020])
@pytest.mark.parametrize(
    ("pixel_format", "levels"),
    [("yuv420p", LIMITED), ("yuv420p", FULL), ("yuvj422p", FULL), ("yuv444p", LIMITED)],
)
def test_the_colours_are_ffmpeg_s(pixel_format, levels, matrix):
    picture = picture_of(decoded(pixel_format, matrix, levels))
    assert len(picture.planes) == 3
    assert difference(picture) < 1.5


@pytest.mark.parametrize("pixel_format", ["yuv420p10le", "nv12", "rgb24"])
def test_another_format_is_converted_whole(pixel_format):
    assert difference(picture_of(decoded(pixel_format))) == 0


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("side_px", [40, 400])
def test_a_picture_may_be_stretched_turned_and_mirrored(quarters, side_px):
    picture = picture_of(decoded(size_px=(641, 361)), (854, 361)).turned(quarters)
    assert picture.as_bgr().shape[1::-1] == picture.size_px
    assert difference(picture, side_px) < 2
    assert difference(picture.flipped(), side_px) < 2


@pytest.mark.parametrize("size", [0.1, 3.0])
def test_beyond_the_picture_is_black(size):
    beyond = np.array([[size, 0, 2], [0, size, 0], [0, 0, 1]])
    assert not Patch(picture_of(decoded()), beyond, (64, 64)).rgb().any()
