"""The compiled modules: NumPy's rules hold for them, and their tables are Python's."""

import re
from pathlib import Path

import numpy as np
import pytest

import motion_restore
from motion_restore import vectors
from motion_restore.analysis.measures import AXIAL_MEASURES, LIMB_MEASURES
from motion_restore.body import native as body
from motion_restore.body.joints import JOINT_COUNT, JOINT_NAMES, PARENTS
from motion_restore.body.landmarks import LANDMARK_NAMES
from motion_restore.camera import native as camera

A, B = np.random.default_rng(0).normal(size=(2, 5, 4, 3))
LAYOUTS = {
    "plain": (A, B),
    "one vector for all": (A, B[0, 0]),
    "by columns": (np.asfortranarray(A), B),
    "reversed": (A[::-1, :, ::-1], B[:, ::-1]),
    "single precision": (A.astype(np.float32), B),
    "whole numbers": ([1, 2, 3], B),
    "no frames": (A[:0], B[:0]),
}


def enumerated(header, name):
    text = (Path(motion_restore.__file__).parent / header).read_text()
    members = re.search(rf"enum {name} {{(.*?)}}", text, re.DOTALL)[1].split(",")
    return tuple(member.split()[0].lower() for member in members if member.strip())[:-1]


def test_joints_and_measures_are_in_the_same_order():
    assert enumerated("body/joints.hpp", "Joint") == JOINT_NAMES
    assert enumerated("body/joints.hpp", "Landmark") == LANDMARK_NAMES
    assert enumerated("analysis/angles.hpp", "OfSide") == LIMB_MEASURES
    assert enumerated("analysis/angles.hpp", "OfAxis") == AXIAL_MEASURES


def test_each_joint_hangs_from_the_same_parent():
    offsets_m = np.random.default_rng(1).normal(size=(JOINT_COUNT, 3))
    joints_m = body.positions_m(np.zeros(3), np.tile(np.eye(3), (JOINT_COUNT, 1, 1)), offsets_m)
    np.testing.assert_allclose((joints_m - joints_m[PARENTS])[1:], offsets_m[1:])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_of_the_arguments_gives_numpy_s_result(layout):
    a, b = LAYOUTS[layout]
    np.testing.assert_allclose(vectors.cross(a, b), np.cross(a, b))
    np.testing.assert_allclose(vectors.inner(a, b), (a * b).sum(axis=-1))


def test_a_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="core dimension"):
        vectors.cross(A[..., :2], B[..., :2])


@pytest.mark.filterwarnings("error")
def test_an_unseen_point_stays_unseen_with_no_warning():
    assert np.isnan(vectors.angle_between([np.nan, 0, 0], [1, 0, 0]))
    assert np.isnan(vectors.direction([0, 0, 0])).all()


@pytest.mark.parametrize("views", [2, 3, 8])
def test_rays_of_any_number_of_views_meet_at_their_points(views):
    origins_m = np.random.default_rng(views).normal(0, 3, (views, 3))
    rays = vectors.unit(A[..., None, :] - origins_m)
    met_m, _ = camera.nearest(origins_m, rays, np.ones(rays.shape[:-1]), 0.0)
    np.testing.assert_allclose(met_m, A, atol=1e-6)
