"""Keypoints and points as `sensor_msgs/PointCloud2`: one row of named fields for each joint."""

from typing import Any

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.landmarks import LANDMARK_COUNT
from motion_restore.body.points import Points, Source
from motion_restore.errors import InputError
from motion_restore.formats.messages import native
from motion_restore.formats.messages.cloud import Cloud, Columns, Rows

_POSITION = ("x", "y", "z", "confidence")
_PIXEL = ("u", "v", "confidence")
_RELATIVE = ("relative_x", "relative_y", "relative_z")
# Landmark i rides in row i, so that the cloud stays one row for each joint.
_LANDMARK = tuple(f"landmark_{name}" for name in (*_PIXEL, *_RELATIVE))

KEYPOINT_ROW = np.dtype([(name, "<f4") for name in (*_PIXEL, *_RELATIVE, *_LANDMARK)])

# How many numbers each has. The last two describe the whole body, and repeat in every row.
_POINT_EXTRAS = {
    "covariance": 9,
    "velocity": 3,
    "landmark": 3,
    "shared_covariance": 9,
    "tilt_spread": 1,
}
POINT_ROW = np.dtype(
    [
        *((name, "<f4") for name in _POSITION),
        ("source", "u1"),
        *((name, "<f4", (count,)) for name, count in _POINT_EXTRAS.items()),
    ],
    align=True,
)

_KEYPOINT_COLUMNS = tuple((name, 1) for name in (*_PIXEL, *_RELATIVE, *_LANDMARK))
_POINT_COLUMNS = (*((name, 1) for name in (*_POSITION, "source")), *_POINT_EXTRAS.items())


def keypoint_rows(keypoints: Keypoints) -> Rows:
    """Return [20] of `KEYPOINT_ROW`."""
    table = np.full((JOINT_COUNT, len(_KEYPOINT_COLUMNS)), np.nan, "<f4")
    joints, landmarks = table[:, :6], table[:LANDMARK_COUNT, 6:]
    joints[:, :2], joints[:, 2] = keypoints.pixels, keypoints.confidence
    landmarks[:, :2], landmarks[:, 2] = keypoints.landmark_pixels, keypoints.landmark_confidence
    joints[:, 3:], landmarks[:, 3:] = keypoints.relative_m, keypoints.landmark_relative_m
    return table.view(KEYPOINT_ROW)[:, 0]


def point_rows(points: Points) -> Rows:
    """Return [20] of `POINT_ROW`."""
    rows = np.zeros(JOINT_COUNT, POINT_ROW)
    rows["x"], rows["y"], rows["z"] = points.positions_m.T
    rows["confidence"], rows["source"] = points.confidence, points.source
    rows["covariance"] = points.covariances_m2.reshape(JOINT_COUNT, -1)
    rows["velocity"] = points.velocities_m_s
    rows["landmark"] = np.nan
    rows["landmark"][:LANDMARK_COUNT] = points.landmarks_m
    rows["shared_covariance"] = points.shared_covariance_m2.ravel()
    rows["tilt_spread"] = points.tilt_spread_rad
    return rows


def keypoints_from_cloud(message: Any) -> Keypoints:
    """Read keypoints. A joint without a usable pixel or confidence is unseen."""
    table = _joint_table(cloud := Cloud.of(message), _KEYPOINT_COLUMNS, _PIXEL)
    joints, landmarks = table[:, :6], table[:LANDMARK_COUNT, 6:]
    return Keypoints(cloud.stamp_ns, *native.keypoint(joints), *native.keypoint(landmarks))


def points_from_cloud(message: Any) -> Points:
    """Read points. Without a `source` field, every finite one counts as measured."""
    table = _joint_table(cloud := Cloud.of(message), _POINT_COLUMNS, _POSITION)
    if "source" not in cloud.layout.names:
        table[:, len(_POSITION)] = Source.MEASURED
    positions_m, confidence, source, *extras = native.point(table)
    covariances_m2, velocities_m_s, landmarks_m, shared_m2, tilts_rad = extras
    return Points(
        cloud.stamp_ns,
        positions_m,
        confidence,
        source.astype(np.uint8),
        covariances_m2,
        velocities_m_s,
        landmarks_m[:LANDMARK_COUNT],
        shared_m2[0].copy(),
        float(tilts_rad[0]),
    )


def _joint_table(cloud: Cloud, columns: Columns, required: tuple[str, ...]) -> FloatArray:
    if (count := cloud.layout.rows) != JOINT_COUNT:
        raise InputError(f"The point cloud has {count} points. Give the {JOINT_COUNT} joints.")
    return cloud.table(columns, required)
