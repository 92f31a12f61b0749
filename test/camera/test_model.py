from dataclasses import replace

import numpy as np
import pytest

from motion_restore.camera.rig import Rig
from motion_restore.sim.rigs import aimed_camera, front_rig

CAMERA = aimed_camera("front", (3, 0, 1), (0, 0, 1), vertical_fov_deg=90)


def test_a_point_projects_where_geometry_says():
    # One metre to the person's left and half a metre up, at a focal length of 360 pixels.
    np.testing.assert_allclose(CAMERA.project(np.array([0, 1, 1.5])), [639.5 + 120, 359.5 - 60])


def test_points_that_are_missing_or_behind_have_no_pixel():
    assert np.isnan(CAMERA.project(np.array([[4, 0, 1], [np.nan] * 3]))).all()


@pytest.mark.parametrize(
    "lens",
    [
        {"distortions": np.array([-0.25, 0.08, 1e-3, -1e-3, 0.0])},
        {"distortions": np.array([0.4, 0.1, 0.0, 0.0, 0.0, 0.6, 0.15, 0.01])},
        {"distortions": np.array([-0.04, 0.01, 0.0, 0.0]), "fisheye": True},
    ],
    ids=["plumb_bob", "rational", "fisheye"],
)
def test_a_pixels_ray_passes_through_its_point(lens):
    rig = Rig((replace(CAMERA, **lens),))
    points_m = np.random.default_rng(0).uniform((-1, -2, 0), (0, 2, 2), (50, 3))
    assert rig.misses_m(rig.rays(rig.project(points_m)), points_m).max() < 1e-5


def test_a_point_needs_two_views():
    rig, points_m = front_rig((40, 0, -40)), np.array([[0.0, 0, 1]] * 3)
    pixels = rig.project(points_m)
    pixels[0, 1:], pixels[1, 2] = np.nan, np.nan
    np.testing.assert_allclose(
        rig.triangulate(pixels), [[0, 0, 1], [0, 0, 1], [np.nan] * 3], atol=1e-9
    )
