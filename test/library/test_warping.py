import numpy as np

from motion_restore.library.warping import pairwise_distances, warping


def test_a_movement_matches_itself_frame_by_frame():
    rows = np.arange(8.0)[:, None]
    np.testing.assert_array_equal(warping(pairwise_distances(rows, rows)), np.eye(8))


def test_pauses_are_warped_away():
    template = np.array([0.0, 1, 2, 3, 3, 2, 1, 0])[:, None]
    paused = np.array([0.0, 0, 0, 1, 2, 2, 3, 2, 1, 1, 0])[:, None]
    np.testing.assert_allclose(warping(pairwise_distances(template, paused)) @ paused, template)
