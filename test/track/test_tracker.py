import numpy as np
import pytest

from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.motion import Motion
from motion_restore.body.points import Source
from motion_restore.track.tracker import Tracker, TrackerSettings

WRIST = Joint.LEFT_WRIST


def walking(frames=60):
    return np.ones((frames, JOINT_COUNT, 3)) * np.arange(frames)[:, None, None] / 30 * [0.5, 0, 0]


def track(positions_m, tracker=None):
    return list(map((tracker or Tracker()).step, Motion.from_rate(positions_m, 30).as_points()))


def test_steady_motion_is_followed_without_lag():
    np.testing.assert_allclose(track(walking())[-1].positions_m, walking()[-1], atol=1e-6)


def test_one_wild_measurement_is_replaced_by_the_prediction():
    positions_m = walking()
    positions_m[30, WRIST] += 0.8
    points = track(positions_m)[30]
    assert points.source[WRIST] == Source.PREDICTED
    np.testing.assert_allclose(points.positions_m[WRIST], walking()[30, WRIST], atol=1e-3)


def test_a_jump_that_lasts_is_believed():
    positions_m = walking()
    positions_m[30:, WRIST] += 2.0
    np.testing.assert_allclose(track(positions_m)[40].positions_m, positions_m[40], atol=0.005)


def test_a_hidden_joint_is_predicted_briefly_and_then_missing():
    positions_m = walking()
    positions_m[30:50, WRIST] = np.nan
    frames = track(positions_m)
    sources = [frames[index].source[WRIST] for index in (29, 33, 40, 50)]
    assert sources == [Source.MEASURED, Source.PREDICTED, Source.MISSING, Source.MEASURED]
    assert frames[33].confidence[WRIST] < frames[30].confidence[WRIST] < 1
    assert np.isnan(frames[40].positions_m[WRIST]).all()


@pytest.mark.parametrize("settings", [TrackerSettings(), TrackerSettings(enabled=False)])
def test_a_restart_of_time_forgets_the_past(settings):
    tracker = Tracker(settings)
    track(walking(), tracker)
    np.testing.assert_array_equal(track(walking(), tracker)[0].positions_m, walking()[0])
