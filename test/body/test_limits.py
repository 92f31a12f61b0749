import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_restore.body.joints import MIRROR, Joint
from motion_restore.body.limits import ALL_JOINTS, BASES, LOWER_RAD, UPPER_RAD


def random_angles(seed):
    return np.random.default_rng(seed).uniform(LOWER_RAD, UPPER_RAD)


@given(st.integers(0, 10**6))
def test_angles_and_rotations_are_inverses_throughout_the_limits(seed):
    angles_rad = random_angles(seed)
    rotations = ALL_JOINTS.rotations(angles_rad)
    np.testing.assert_allclose(np.linalg.det(rotations), 1.0)
    np.testing.assert_allclose(ALL_JOINTS.angles(rotations), angles_rad, atol=1e-9)


@given(st.integers(0, 10**6))
def test_equal_angles_on_the_other_side_give_the_mirror_image(seed):
    angles_rad, flip = random_angles(seed), np.diag([1, -1, 1])
    sided = np.arange(20) != MIRROR
    np.testing.assert_allclose(
        ALL_JOINTS.rotations(angles_rad[MIRROR])[MIRROR][sided],
        (flip @ ALL_JOINTS.rotations(angles_rad) @ flip)[sided],
        atol=1e-12,
    )


@pytest.mark.parametrize(
    ("joint", "direction"),
    [
        (Joint.SPINE, (1, 0, 0)),
        (Joint.LEFT_ELBOW, (1, 0, 0)),
        (Joint.RIGHT_HIP, (1, 0, 0)),
        (Joint.RIGHT_KNEE, (-1, 0, 0)),
        (Joint.RIGHT_SHOULDER, (0.5, -(0.75**0.5), 0)),
    ],
)
def test_a_right_angle_of_flexion_goes_the_anatomical_way(joint, direction):
    rotation = ALL_JOINTS.rotations(np.tile([np.pi / 2, 0, 0], (20, 1)))[joint]
    np.testing.assert_allclose(rotation @ BASES[joint, 2], direction, atol=1e-12)
