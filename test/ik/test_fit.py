import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.cmu import FIT_SUBJECTS, trials
from motion_restore.body.joints import PARENTS, Joint
from motion_restore.body.limits import ALL_JOINTS
from motion_restore.ik.fit import pose_from_positions
from motion_restore.vectors import unit
from test.ik.bodies import PERSON, STANDING_M, assert_within_limits, only, posed


def angles_deg(positions_m):
    return np.degrees(ALL_JOINTS.angles(pose_from_positions(positions_m).rotations))


@pytest.mark.parametrize(
    "angles",
    [
        {"left_knee": (-15, 0, 0), "right_elbow": (-10, 0, 0)},
        {"right_hip": (130, 30, 40), "right_knee": (150, 0, 0), "right_ankle": (30, -20, 0)},
        {"left_shoulder": (170, 40, -60), "left_elbow": (145, 0, 0), "left_wrist": (-70, 20, 0)},
        {"spine": (60, -30, 45), "neck": (10, 0, 0), "head": (40, 20, 0)},
    ],
)
def test_hyperextension_and_full_ranges_come_back_as_they_were(angles):
    found_deg = angles_deg(posed(**angles))
    for name, expected_deg in angles.items():
        np.testing.assert_allclose(found_deg[Joint[name.upper()]], expected_deg, atol=1e-4)


def test_a_knock_knee_is_valgus_and_not_a_twisted_hip():
    positions_m = posed(left_knee=(0, 8, 0))
    pose = pose_from_positions(positions_m)
    np.testing.assert_allclose(pose.positions_m(PERSON), positions_m, atol=1e-6)
    assert angles_deg(positions_m)[Joint.LEFT_KNEE, 1] > 6


@given(st.integers(0, 10**6))
def test_any_points_give_a_pose_within_the_limits(seed):
    assert_within_limits(pose_from_positions(np.random.default_rng(seed).normal(size=(20, 3))))


@pytest.mark.parametrize("positions_m", [np.zeros((20, 3)), only([Joint.PELVIS], STANDING_M)])
def test_missing_and_empty_bones_stay_at_rest(positions_m):
    np.testing.assert_allclose(angles_deg(positions_m), 0, atol=0.01)


@pytest.mark.usefixtures("data")
def test_the_limits_do_not_cut_real_movement():
    positions_m = np.concatenate([trial.positions_m for trial in trials(FIT_SUBJECTS).values()])
    again_m = pose_from_positions(positions_m).positions_m(PERSON)
    bones, again = (unit(m - m[:, PARENTS])[:, Joint.NECK :] for m in (positions_m, again_m))
    assert np.quantile(np.linalg.norm(bones - again, axis=2), 0.995, axis=0).max() < np.radians(2)
