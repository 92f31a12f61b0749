import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_restore.ik.limb import likely_span_m, solve_limb, span_m

vectors = st.tuples(*[st.integers(-100, 100)] * 3).map(lambda cm: np.array(cm) / 100)
lengths = st.floats(0.15, 0.5)
ORIGIN, FORWARD = np.zeros(3), np.array([1.0, 0.0, 0.0])


@given(vectors, vectors, lengths, lengths, vectors)
def test_bones_keep_their_lengths_for_any_target(root_m, target_m, upper_m, lower_m, pole):
    middle_m, end_m = solve_limb(root_m, target_m, upper_m, lower_m, pole)
    assert np.linalg.norm(middle_m - root_m) == pytest.approx(upper_m, abs=1e-6)
    assert np.linalg.norm(end_m - middle_m) == pytest.approx(lower_m, abs=1e-6)


def test_a_reachable_target_is_met_with_the_middle_towards_the_pole():
    middle_m, end_m = solve_limb(ORIGIN, np.array([0.0, 0.0, -0.5]), 0.3, 0.4, FORWARD)
    np.testing.assert_allclose([middle_m, end_m], [(0.24, 0, -0.18), (0, 0, -0.5)], atol=1e-9)


@given(vectors.filter(np.any), st.floats(0.7, 100))
def test_the_limb_points_straight_at_an_unreachable_target(direction, distance_m):
    direction = direction / np.linalg.norm(direction)
    joints_m = solve_limb(ORIGIN, distance_m * direction, 0.3, 0.4, FORWARD)
    np.testing.assert_allclose(joints_m, [0.3 * direction, 0.7 * direction], atol=1e-6)


def test_a_target_too_close_bends_the_limb_to_its_limit():
    _, end_m = solve_limb(ORIGIN, np.array([0.0, 0.01, 0.0]), 0.3, 0.3, FORWARD)
    np.testing.assert_allclose(end_m, (0, 0.6 * np.cos(np.radians(80)), 0), atol=1e-9)


def test_a_doubtful_distance_counts_where_the_limb_is_bent_but_less_near_straight():
    square_m = span_m(0.4, 0.4, np.pi / 2)
    assert likely_span_m(square_m, 0.01, 0.4, 0.4, 0.0)[0] == pytest.approx(square_m, abs=0.001)
    assert 0.795 < likely_span_m(0.79, 0.01, 0.4, 0.4, 0.0) < 0.8
