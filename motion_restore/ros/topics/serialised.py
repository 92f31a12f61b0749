"""Point clouds at frame rate, without building their fields' messages for every frame.

In a stream of clouds only the stamp and the data change, so the other bytes are kept.
"""

import array
import struct
from functools import lru_cache
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from motion_restore.formats.messages.clouds import Rows, cloud_layout
from motion_restore.stamped import NS_PER_S

_STAMP = struct.Struct("<4siI")  # the encoding, then the header's seconds and nanoseconds
_LITTLE_ENDIAN_CDR = b"\0\1\0\0"
_LAYOUT = ("height", "width", "fields", "is_bigendian", "point_step", "row_step", "is_dense")


def cloud_bytes(rows: Rows, stamp_ns: int, frame: str) -> bytes:
    """Return a structured array as a serialised cloud with the same named fields."""
    before, after = _template(rows.dtype, len(rows), frame)
    stamp = _STAMP.pack(_LITTLE_ENDIAN_CDR, *divmod(stamp_ns, NS_PER_S))
    return stamp + before + rows.tobytes() + after


class CloudReader:
    """Deserialises one topic's clouds. Those of one layout share their `fields`."""

    def __init__(self) -> None:
        self._around: tuple[bytes, bytes] = b"", b""
        self._size, self._frame = -1, ""
        self._layout: dict[str, Any] = {}

    def read(self, raw: bytes) -> PointCloud2:
        """Return the message."""
        (before, after), start = self._around, _STAMP.size
        if (
            len(raw) == self._size
            and raw.startswith(_LITTLE_ENDIAN_CDR)
            and raw.startswith(before, start)
            and raw.endswith(after)
        ):
            _, seconds, nanoseconds = _STAMP.unpack_from(raw)
            header = Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=self._frame)
            data = array.array("B", raw[start + len(before) : -len(after)])
            return PointCloud2(header=header, data=data, **self._layout)
        cloud = deserialize_message(raw, PointCloud2)
        if raw.startswith(_LITTLE_ENDIAN_CDR):
            self._around, self._size = _around(raw, cloud.data.tobytes()), len(raw)
            self._frame = cloud.header.frame_id
            self._layout = {name: getattr(cloud, name) for name in _LAYOUT}
        return cloud


@lru_cache(maxsize=64)
def _template(row: np.dtype[np.void], count: int, frame: str) -> tuple[bytes, bytes]:
    data = b"\xff" * (row.itemsize * count)
    layout = cloud_layout(row, count, PointField)
    cloud = PointCloud2(header=Header(frame_id=frame), data=array.array("B", data), **layout)
    return _around(serialize_message(cloud), data)


def _around(raw: bytes, data: bytes) -> tuple[bytes, bytes]:
    """Return the bytes from the stamp to the data, and those after it."""
    length = struct.pack("<I", len(data))
    start = raw.rindex(length + data, 0, len(raw) - 1) // 4 * 4 + len(length)  # it is aligned
    return raw[_STAMP.size : start], raw[start + len(data) :]
