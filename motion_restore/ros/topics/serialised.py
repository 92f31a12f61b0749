"""Point clouds at frame rate, without building their fields' messages for every frame.

In a stream of clouds only the stamp and the data change, so the other bytes are kept.
"""

import array
import struct
from functools import lru_cache

import numpy as np
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from motion_restore.formats.messages.cloud import Cloud, Layout, Rows, cloud_layout
from motion_restore.stamped import NS_PER_S

_STAMP = struct.Struct("<4siI")  # the encoding, then the header's seconds and nanoseconds
_LITTLE_ENDIAN_CDR = b"\0\1\0\0"


def cloud_bytes(rows: Rows, stamp_ns: int, frame: str) -> bytes:
    """Return a structured array as a serialised cloud with the same named fields."""
    before, after = _template(rows.dtype, len(rows), frame)
    stamp = _STAMP.pack(_LITTLE_ENDIAN_CDR, *divmod(stamp_ns, NS_PER_S))
    return stamp + before + rows.tobytes() + after


class CloudReader:
    """Deserialises one topic's clouds. While their layout stays, no message is made."""

    def __init__(self) -> None:
        self._around: tuple[bytes, bytes] = b"", b""
        self._size = -1
        self._layout: Layout

    def read(self, raw: bytes) -> Cloud:
        """Return the message's content."""
        (before, after), start = self._around, _STAMP.size
        if (
            len(raw) == self._size
            and raw.startswith(_LITTLE_ENDIAN_CDR)
            and raw.startswith(before, start)
            and raw.endswith(after)
        ):
            _, seconds, nanoseconds = _STAMP.unpack_from(raw)
            data = np.frombuffer(raw[start + len(before) : -len(after)], np.uint8)
            return Cloud(seconds * NS_PER_S + nanoseconds, self._layout, data)
        cloud = Cloud.of(deserialize_message(raw, PointCloud2))
        if raw.startswith(_LITTLE_ENDIAN_CDR):
            self._around, self._size = _around(raw, cloud.data.tobytes()), len(raw)
            self._layout = cloud.layout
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
