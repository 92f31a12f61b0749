import numpy as np
import pytest
from numpy.testing import assert_allclose

from motion_restore.body.points import Points
from motion_restore.body.pose import Pose
from motion_restore.body.proportions import Proportions
from motion_restore.stamped import to_ns
from motion_restore.view.shapes import ENDS, place_parts
from motion_restore.view.stage import Stage

REST_M = Pose.standing(Proportions.from_height()).positions_m(Proportions.from_height())


def moved(yaw_rad, x_m):
    cos, sin = np.cos(yaw_rad), np.sin(yaw_rad)
    return REST_M @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + [x_m, 1.0, 0.0]


@pytest.mark.parametrize("yaw_rad", [0.0, 1.0, np.pi, -2.0])
def test_a_person_appears_facing_the_viewer_wherever_they_stand(yaw_rad):
    stage = Stage()
    stage.step(Points.measured(0, moved(yaw_rad, 3.0)))
    assert_allclose(stage.place(moved(yaw_rad, 3.0)), REST_M * [1, -1, 1], atol=1e-9)
    assert stage.yaw_rad(yaw_rad + 0.5) == pytest.approx(-0.5)
    stage.mirrored = False
    assert_allclose(stage.place(moved(yaw_rad, 3.0)), REST_M, atol=1e-9)


def test_a_step_shows_as_a_step_but_a_walk_stays_in_view():
    stage, strays_m = Stage(), []
    for time_s in np.arange(0, 5, 0.1):
        stage.step(Points.measured(to_ns(time_s), moved(0.0, time_s)))
        strays_m.append(stage.place(moved(0.0, time_s))[0, 0])
    assert strays_m[3] == pytest.approx(0.3, abs=0.03)
    assert max(strays_m) < 0.61


def test_missing_joints_take_only_their_own_parts_away():
    positions_m = np.where(np.arange(20)[:, None] < 8, REST_M, np.nan)
    centres_m, wxyzs, half_sizes_m = place_parts(positions_m, 1.0)
    assert np.isfinite(np.hstack([centres_m, wxyzs])).all()
    assert (half_sizes_m.all(axis=1) == (ENDS < 8).all(axis=1)).all()
