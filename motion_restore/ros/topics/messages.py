"""This package's values as standard messages. Clouds come serialised."""

import array
from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from motion_restore.arrays import FloatArray
from motion_restore.body.capsules import ENDS, Capsules
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.points import Points
from motion_restore.body.stature import stature_of
from motion_restore.formats.messages.clouds import keypoint_rows, point_rows
from motion_restore.ros.topics.serialised import cloud_bytes
from motion_restore.stamped import NS_PER_S

_CAPSULE_ROW = np.dtype(
    [(name, "<f4") for name in ("x", "y", "z", "end_x", "end_y", "end_z", "radius", "margin")]
)
_MARGIN_SIGMAS = 1.96


def header(stamp_ns: int, frame: str = "") -> Header:
    """Return the header of an instant."""
    seconds, nanoseconds = divmod(stamp_ns, NS_PER_S)
    return Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=frame)


def keypoints_bytes(keypoints: Keypoints, frame: str = "") -> bytes:
    """Return the 20 joints in one image."""
    return cloud_bytes(keypoint_rows(keypoints), keypoints.stamp_ns, frame)


def points_bytes(points: Points, frame: str = "") -> bytes:
    """Return the 20 joints in space."""
    return cloud_bytes(point_rows(points), points.stamp_ns, frame)


def capsules_bytes(points: Points, frame: str = "") -> bytes:
    """Return a row for each capsule, with how far beyond its radius the body may be."""
    capsules = Capsules.of(points.positions_m, stature_of(points.positions_m))
    variances_m2 = np.trace(points.covariances_m2, axis1=1, axis2=2)  # no axis has more
    margins_m = _MARGIN_SIGMAS * np.sqrt(variances_m2[ENDS].max(axis=1))
    ends_m = capsules.starts_m + capsules.spans_m
    table = np.column_stack([capsules.starts_m, ends_m, capsules.radii_m, margins_m])
    rows = np.ascontiguousarray(table, "<f4").view(_CAPSULE_ROW)[:, 0]
    return cloud_bytes(rows[np.isfinite(capsules.spans_m[:, 0])], points.stamp_ns, frame)


def joint_state_message(
    stamp_ns: int, names: Sequence[str], values: FloatArray, rates: FloatArray | None = None
) -> JointState:
    """Return named values, in radians or metres, and their `rates` of change in a second."""
    position = array.array("d", values.tolist())
    velocity = array.array("d", [] if rates is None else rates.tolist())
    return JointState(
        header=header(stamp_ns), name=list(names), position=position, velocity=velocity
    )


def transform_message(
    stamp_ns: int, parent: str, child: str, translation_m: FloatArray, quaternion_xyzw: FloatArray
) -> TransformStamped:
    """Return the pose of frame `child` in frame `parent`."""
    message = TransformStamped(header=header(stamp_ns, parent), child_frame_id=child)
    shift, turn = message.transform.translation, message.transform.rotation
    shift.x, shift.y, shift.z = translation_m.tolist()
    turn.x, turn.y, turn.z, turn.w = quaternion_xyzw.tolist()
    return message
