"""`process` on a real single video, with and without the heavy network."""

import numpy as np
import pytest

import motion_restore
from benchmark.scoring import bends_deg
from motion_restore.assets.weights import pose_files
from motion_restore.body.joints import LEGS
from motion_restore.formats.joints_csv import read_joints

# For half the clip, one straight knee's interval is at the limit at which it is withheld.
_GIVEN = 0.7


def stride_errors_deg(data, **options):
    """The knees' errors against the markers, and their intervals' half-widths."""
    clip = data / "video" / "lab_walk"
    result = motion_restore.process(clip / "video.mp4", height_m=1.6, **options)
    truth, names = read_joints(clip / "truth.csv"), [f"{side}_knee_flexion_deg" for side in LEGS]
    knees_deg = bends_deg(truth.positions_m).T[2:]
    true_deg = np.array([np.interp(result.times_s, truth.times_s, knee) for knee in knees_deg])
    errors_deg = np.abs([result.angles[name] for name in names] - true_deg)
    return errors_deg, np.array([result.uncertainties[name] for name in names])


@pytest.mark.slow
def test_a_real_stride_in_one_video_is_within_its_intervals_of_the_markers(data):
    errors_deg, half_widths_deg = stride_errors_deg(data, heavy=False)
    given = np.isfinite(errors_deg)
    assert given.mean() >= _GIVEN
    assert (errors_deg < half_widths_deg)[given].mean() >= 0.9


@pytest.mark.slow
def test_one_video_gets_the_heavy_network_too_and_the_stride_is_within_six_degrees(data, npm):
    errors_deg, half_widths_deg = stride_errors_deg(data)
    given = np.isfinite(errors_deg)
    assert given.mean() >= _GIVEN
    assert errors_deg[given].mean() <= 6
    assert (errors_deg < half_widths_deg)[given].mean() >= 0.9


@pytest.mark.slow
def test_without_the_heavy_network_one_video_is_measured_all_the_same_and_says_so(data):
    video, models = data / "video" / "lab_walk" / "video.mp4", pose_files()[0].parent
    unasked, declined = (
        motion_restore.process(video, models=models, heavy=heavy) for heavy in (None, False)
    )
    np.testing.assert_array_equal(unasked.joints_m, declined.joints_m)
    (warning,) = set(unasked.warnings) - set(declined.warnings)
    assert "heavy pose network could not be had" in warning
    with pytest.raises(motion_restore.InputError, match=r"heavy\.tflite does not exist"):
        motion_restore.process(video, models=models, heavy=True)
