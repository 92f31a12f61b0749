import numpy as np

from motion_restore.detect.reading import Reading


def reading(pixels, confidence, depth_m):
    return Reading(np.array(pixels, float), np.full(2, confidence), np.full((2, 3), depth_m))


def test_two_readings_are_averaged_but_not_across_exchanged_sides():
    first, better = reading([[30, 0], [90, 0]], 0.6, 0.0), reading([[33, 3], [150, 0]], 0.9, 0.3)
    in_crop_px, confidence, in_crop_m = first.merged(better)
    np.testing.assert_allclose(in_crop_px, [[32, 2], [150, 0]])
    np.testing.assert_allclose(confidence, [0.8, 0.9])
    np.testing.assert_allclose(in_crop_m[:, 2], [0.2, 0.3])
