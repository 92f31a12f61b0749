"""Another body tracker's messages as our 20 joints, in the tracker's own frame."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT, LIMBS, Joint
from motion_restore.body.points import Points
from motion_restore.body.stature import stature_of
from motion_restore.errors import InputError
from motion_restore.formats.messages.cloud import Cloud, stamp_of
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.matching.capture import JointMap

KINDS = (
    "sensor_msgs/msg/PointCloud2",
    "geometry_msgs/msg/PoseArray",
    "visualization_msgs/msg/MarkerArray",
)

Layout = Mapping[Joint, Sequence[int]]
"""For each joint, the rows whose mean it is. The body model places the other joints."""

_MARKERS_A_BODY = 100  # the Azure Kinect driver's marker id is 100 * body + joint
_STATURES_M = (0.5, 2.6)
_LARGEST_M = 1e4


def _layout(limbs: Sequence[Sequence[int]], ears: Sequence[int]) -> Layout:
    """Take the rows of the left and right arm, and then of the legs, each from its root."""
    layout: dict[Joint, Sequence[int]] = {Joint.HEAD: ears}
    for limb, rows in zip(LIMBS, limbs, strict=True):
        layout |= {joint: [row] for joint, row in zip(limb, rows, strict=False)}
    layout[Joint.NECK], layout[Joint.PELVIS] = (
        [limbs[0][0], limbs[1][0]],
        [limbs[2][0], limbs[3][0]],
    )
    return layout


_KINECT = _layout([range(5, 9), range(12, 16), range(18, 22), range(22, 26)], ears=[29, 31])
_ZED_38 = _layout([(12, 14, 16), (13, 15, 17), range(18, 25, 2), range(19, 26, 2)], ears=[8, 9])
_LAYOUTS: dict[int, Layout] = {
    JOINT_COUNT: {joint: [joint] for joint in Joint},
    32: _KINECT,
    34: _KINECT,  # ZED's BODY_34 adds the heels
    38: _ZED_38,
}


class TrackerReader:
    """Knows the order of the points from their number, unless a map gives their rows."""

    def __init__(self, joint_map: JointMap | None = None) -> None:
        joint_map = joint_map or JointMap()
        self._unit_m = joint_map.unit_m or 1.0
        if not all(row.isdecimal() for rows in joint_map.joints.values() for row in rows):
            raise InputError("With --points, a joint map gives rows from 0, as in 'left_hip: 18'.")
        self._mapped = {joint: list(map(int, rows)) for joint, rows in joint_map.joints.items()}
        self._body: int | None = None

    def read(self, message: Any) -> tuple[Points, str]:
        """Return the joints and their frame. A message with no points means nobody in view."""
        if hasattr(message, "markers"):
            if not (poses := self._one_body(message.markers)):
                return Points.missing(0), ""
            message, table = poses[0], _table([marker.pose for marker in poses])
        elif hasattr(message, "poses"):
            table = _table(message.poses)
        else:
            table = _cloud_table(message)
        ours = len(table) == JOINT_COUNT and not self._mapped and "confidence" in _fields(message)
        points = points_from_cloud(message) if ours else self._gather(stamp_of(message), table)
        points = replace(points, positions_m=points.positions_m * self._unit_m)
        _require_a_body(points.positions_m)
        return points, message.header.frame_id.lstrip("/")

    def _one_body(self, markers: Sequence[Any]) -> list[Any]:
        """Stay with one body for as long as it is there."""
        shown = sorted((m for m in markers if m.action == 0), key=lambda marker: marker.id)
        bodies = [marker.id // _MARKERS_A_BODY for marker in shown]
        if bodies and self._body not in bodies:
            self._body = bodies[0]
        return [marker for marker, body in zip(shown, bodies, strict=True) if body == self._body]

    def _gather(self, stamp_ns: int, table: FloatArray) -> Points:
        if not len(table):
            return Points.missing(stamp_ns)
        layout = self._mapped or _LAYOUTS.get(len(table), {})
        if not layout or any(row >= len(table) for rows in layout.values() for row in rows):
            raise InputError(
                f"It has {len(table)} points. Send our 20 joints, the Azure Kinect's 32 or the "
                "ZED's 34 or 38, or give --map with each joint's row, as in 'left_hip: 18'."
            )
        # Trackers mark a point that they lack with NaN, with zeros, or with no confidence.
        unseen = ~(np.abs(table).max(axis=1) < _LARGEST_M / self._unit_m)
        unseen |= ~table[:, :3].any(axis=1) | (table[:, 3] <= 0)
        table = np.where(unseen[:, None], np.nan, table)
        joints = np.full((JOINT_COUNT, 4), np.nan)
        for joint, rows in layout.items():
            joints[joint] = table[list(rows)].mean(axis=0) if rows else np.nan
        return Points.measured(stamp_ns, joints[:, :3], joints[:, 3].clip(0, 1))


def _fields(message: Any) -> list[str]:
    return [field.name for field in getattr(message, "fields", ())]


def _table(poses: Sequence[Any]) -> FloatArray:
    """Return [points, 4]: x y z confidence."""
    rows = [(pose.position.x, pose.position.y, pose.position.z, 1.0) for pose in poses]
    return np.array(rows).reshape(-1, 4)


def _cloud_table(cloud: Any) -> FloatArray:
    if not cloud.height * cloud.width:
        return np.empty((0, 4))
    table = Cloud.of(cloud).scalars("x", "y", "z", *{"confidence"}.intersection(_fields(cloud)))
    return np.column_stack([table, np.ones(len(table))])[:, :4]


def _require_a_body(positions_m: FloatArray) -> None:
    stature_m = stature_of(positions_m)
    if stature_m < _STATURES_M[0] or stature_m > _STATURES_M[1]:
        raise InputError(
            f"Its bones are those of a person {stature_m:.2f} m tall. Check the points' order and "
            "that they are in metres, or give --map with their rows and unit_m."
        )
