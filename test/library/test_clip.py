import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_restore.body.joints import LEGS, Joint
from motion_restore.body.motion import Motion
from motion_restore.body.proportions import REST_DIRECTIONS
from motion_restore.errors import InputError
from motion_restore.library.clip import Clip
from test.library.motions import hidden, moved, perform

LUNGE = perform("side_lunge")


def assert_same(motion, other, tolerance):
    first, second = Clip.from_motion(motion), Clip.from_motion(other)
    np.testing.assert_allclose(first.directions, second.directions, atol=tolerance)
    np.testing.assert_allclose(first.travel, second.travel, atol=tolerance)


@given(st.floats(0, 360), st.floats(-50, 50), st.floats(0.5, 1.4))
def test_place_heading_and_size_are_taken_out(heading_deg, x_m, scale):
    assert_same(LUNGE, moved(LUNGE, heading_deg, (x_m, 3.0), scale), 1e-9)


def test_uneven_frames_give_the_same_clip():
    fine = perform("side_lunge", rate_hz=120)
    keep = np.random.default_rng(0).random(len(fine)) < 0.3
    keep[[0, -1]] = True
    assert_same(fine, Motion(fine.times_s[keep] + 100, fine.positions_m[keep]), 0.02)


def test_gaps_are_bridged():
    gappy = hidden(hidden(LUNGE, frames=slice(30, 33)), Joint.LEFT_KNEE, slice(60, 63))
    assert_same(LUNGE, gappy, 0.02)


def test_lost_frames_at_the_ends_are_dropped():
    inner = Motion(LUNGE.times_s[10:], LUNGE.positions_m[10:])
    assert_same(inner, hidden(LUNGE, frames=slice(10)), 1e-9)


def test_a_missing_pelvis_and_neck_come_from_hips_and_shoulders():
    assert_same(LUNGE, hidden(LUNGE, [Joint.PELVIS, Joint.NECK]), 1e-9)


def test_an_unseen_bone_rests():
    clip = Clip.from_motion(hidden(LUNGE, list(LEGS["left"][1:])))
    assert not clip.seen[Joint.LEFT_KNEE]
    assert clip.mirrored().seen[Joint.LEFT_KNEE]
    assert (clip.directions[:, Joint.LEFT_KNEE] == REST_DIRECTIONS[Joint.LEFT_KNEE]).all()


def test_the_mirror_image_is_the_other_side():
    right = Clip.from_motion(perform("knee_raise", side="right"))
    left = Clip.from_motion(perform("knee_raise", side="left"))
    np.testing.assert_allclose(left.mirrored().directions, right.directions, atol=1e-9)


@pytest.mark.parametrize("frames", [slice(None), slice(1, None)])
def test_a_motion_without_a_body_is_refused(frames):
    with pytest.raises(InputError, match="fewer than 2 frames"):
        Clip.from_motion(hidden(LUNGE, frames=frames))
