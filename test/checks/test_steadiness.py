"""A camera that moves, in pictures of a real room."""

from itertools import islice

import cv2
import numpy as np
import pytest

from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.checks.steadiness import Steadiness
from motion_restore.sources.video import Video
from motion_restore.stamped import to_ns

PERSON = Keypoints(0, np.linspace((230, 200), (260, 600), 20), np.ones(20))


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pictures(data):
    """A man walks past the camera, sits and stands, at two pictures a second."""
    video = Video(data / "video/home/sit_and_stand.mp4")
    return [frame.image_bgr for frame in islice(video, 0, None, round(video.rate_hz / 2))]


def moved_s(pictures, person=lambda _: PERSON):
    steadiness = Steadiness()
    for index, picture in enumerate(pictures):
        frame = Frame.from_bgr(to_ns(index / 2), picture)
        steadiness.step(frame, person(index), frame.size_px)
    return steadiness.moved_s


def turned(picture, right_px=0, down_px=0, roll_deg=0):
    turn = cv2.getRotationMatrix2D((360, 360), roll_deg, 1)
    turn[:, 2] += right_px, down_px
    return cv2.warpAffine(picture, turn, picture.shape[1::-1], borderMode=cv2.BORDER_REFLECT)


def test_people_and_light_do_not_move_a_camera(pictures):
    gains = np.resize([1, 0.4, 1.3, 0], len(pictures))
    assert moved_s(pictures) is None
    lit = [cv2.convertScaleAbs(p, alpha=gain) for p, gain in zip(pictures, gains, strict=True)]
    assert moved_s(lit) is None


@pytest.mark.parametrize("knock", [{"right_px": 30}, {"down_px": -45}, {"roll_deg": 3}])
def test_a_knock_is_timed(pictures, knock):
    assert moved_s([*pictures[:5], *(turned(picture, **knock) for picture in pictures[5:])]) == 2.5


def test_a_slow_drift_adds_up(pictures):
    assert 2 < moved_s(turned(picture, 3 * index) for index, picture in enumerate(pictures)) < 5


def test_a_phone_may_be_put_down_before_the_person_comes(pictures):
    shaken = [turned(pictures[0], 30 * index) for index in (2, 1)]
    assert moved_s(shaken + pictures, lambda i: PERSON if i > 1 else Keypoints.missing(0)) is None
