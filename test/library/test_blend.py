import numpy as np
import pytest

from motion_restore.body.joints import PARENTS, Joint
from motion_restore.library.blend import blend
from test.library.motions import hidden, moved, perform


def lengths_m(motion):
    return np.linalg.norm(motion.positions_m - motion.positions_m[:, PARENTS], axis=2)


def elevation_deg(motion):
    arm_m = motion.positions_m[:, Joint.LEFT_ELBOW] - motion.positions_m[:, Joint.LEFT_SHOULDER]
    return np.degrees(np.arccos(-arm_m[:, 2] / np.linalg.norm(arm_m, axis=1)))


def test_a_blend_lies_between_its_sources_and_keeps_the_bones():
    low = perform("shoulder_abduction", peak_deg=80)
    high = moved(
        perform("shoulder_abduction", peak_deg=140, period_s=4, side="right"), 90, scale=0.8
    )
    result = blend([low, high], np.array([1.0, 1.0]))
    assert elevation_deg(result).max() == pytest.approx(110, abs=3)
    assert result.times_s[-1] == pytest.approx((low.times_s[-1] + high.times_s[-1]) / 2, abs=0.04)
    assert np.abs(lengths_m(result) - lengths_m(low)[0]).max() < 1e-9


def test_movements_at_different_times_become_one_smooth_movement():
    early, late = (perform("shoulder_abduction", rest_s=2) for _ in range(2))
    early, late = hidden(early, frames=slice(50)), hidden(late, frames=slice(-50, None))
    angles_deg = elevation_deg(blend([early, late], np.array([1.0, 1.0])))
    assert angles_deg.max() == pytest.approx(
        elevation_deg(perform("shoulder_abduction")).max(), abs=2
    )
    assert np.abs(np.diff(angles_deg, 2)).max() < 4


def test_all_the_weight_on_one_motion_gives_it_back():
    squat = perform("squat")
    result = blend([squat, perform("squat", 3)], np.array([1.0, 0.0]))
    assert np.abs(result.positions_m - squat.positions_m).max() < 0.03


def test_an_unseen_joint_is_not_invented():
    result = blend([hidden(perform("squat"), Joint.LEFT_HAND)], np.ones(1))
    assert np.flatnonzero(np.isnan(result.positions_m[0, :, 0])).tolist() == [Joint.LEFT_HAND]
