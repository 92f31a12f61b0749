from dataclasses import replace

import numpy as np
import pytest

from motion_restore.body.keypoints import Keypoints
from motion_restore.body.points import Points, Source
from motion_restore.errors import InputError
from motion_restore.formats.messages.cloud import Cloud
from motion_restore.formats.messages.clouds import (
    keypoint_rows,
    keypoints_from_cloud,
    point_rows,
    points_from_cloud,
)
from test.formats.messages import cloud

STAMP_NS = 1_798_224_740_877_709_339


@pytest.fixture
def points():
    positions_m = np.arange(60.0).reshape(20, 3) / 8
    positions_m[3] = np.nan
    points = Points.measured(STAMP_NS, positions_m, 0.5)
    points.source[5:7] = Source.INFERRED, max(Source)
    points.covariances_m2[4], points.velocities_m_s[4] = np.eye(3) / 64, (0.5, -1, 2)
    points.landmarks_m[8], points.shared_covariance_m2[1, 1] = (1, 2, 3), 1 / 128
    return replace(points, tilt_spread_rad=0.125)


def test_points_survive_a_cloud(points):
    read = points_from_cloud(cloud(point_rows(points), STAMP_NS))
    np.testing.assert_equal(vars(read), vars(points))


def test_keypoints_survive_a_cloud():
    keypoints = Keypoints.missing(STAMP_NS)
    keypoints.pixels[4], keypoints.confidence[4] = (640.25, -3.5), 0.75
    keypoints.relative_m[4], keypoints.landmark_relative_m[8] = (0.25, -0.5, 1), (1, 2, 3)
    keypoints.landmark_pixels[8], keypoints.landmark_confidence[8] = (12, 34), 0.5
    read = keypoints_from_cloud(cloud(keypoint_rows(keypoints), STAMP_NS))
    np.testing.assert_equal(vars(read), vars(keypoints))


def test_keypoints_of_pixels_alone_are_read():
    rows = np.ones(20, [(name, "<f4") for name in ("u", "v", "confidence")])
    read = keypoints_from_cloud(cloud(rows, STAMP_NS))
    np.testing.assert_equal(vars(read), vars(Keypoints(STAMP_NS, np.ones((20, 2)), np.ones(20))))


def test_the_layout_is_the_promised_one(points):
    sent = cloud(point_rows(points))
    assert [(field.name, field.offset, field.datatype) for field in sent.fields] == [
        ("x", 0, 7),
        ("y", 4, 7),
        ("z", 8, 7),
        ("confidence", 12, 7),
        ("source", 16, 2),
        ("covariance", 20, 7),
        ("velocity", 56, 7),
        ("landmark", 68, 7),
        ("shared_covariance", 80, 7),
        ("tilt_spread", 116, 7),
    ]
    assert (sent.point_step, sent.row_step, len(sent.data)) == (120, 2400, 2400)


def test_another_publishers_layout_is_read_by_name(points):
    rows = np.zeros(20, [(name, ">f8") for name in ("confidence", "z", "other", "y", "x")])
    rows["x"], rows["y"], rows["z"] = points.positions_m.T
    rows["confidence"] = 0.5
    read = points_from_cloud(replace(cloud(rows), is_bigendian=True))
    np.testing.assert_equal(read.positions_m, points.positions_m)
    assert list(read.source[2:4]) == [Source.MEASURED, Source.MISSING]


@pytest.mark.parametrize(
    ("name", "value"), [("x", np.inf), ("z", 1e30), ("confidence", np.nan), ("source", 9)]
)
def test_a_joint_with_an_impossible_value_is_missing(points, name, value):
    rows = point_rows(points)
    rows[name][0] = value
    read = points_from_cloud(cloud(rows))
    assert np.isnan(read.positions_m[0]).all()
    assert (read.confidence[0], read.known[0], read.known[1]) == (0, False, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"width": 19}, "19 points"),
        ({"fields": []}, "lacks x, y, z, confidence"),
        ({"point_step": 4}, "layout"),
        ({"point_step": 2**32 - 1}, "layout"),
        ({"data": np.zeros(380, np.uint8)}, "layout"),
    ],
)
def test_a_malformed_cloud_is_refused(points, change, cause):
    with pytest.raises(InputError, match=cause):
        points_from_cloud(replace(cloud(point_rows(points)), **change))


def test_a_depth_camera_s_cloud_is_refused_unread():
    with pytest.raises(InputError, match="307200 points, and the limit"):
        Cloud.of(cloud(np.zeros(640 * 480, [("x", "<f4")]))).scalars("x")
