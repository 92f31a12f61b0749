"""Any `sensor_msgs/PointCloud2` as a table of numbers.

A message may be rclpy's or rosbags'. Both have the same attributes, so neither is imported.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.errors import InputError
from motion_restore.formats.messages import native
from motion_restore.stamped import NS_PER_S

Rows = NDArray[np.void]
Columns = tuple[tuple[str, int], ...]
"""Names, and how many numbers each has."""

_TYPE_OF_CODE = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8"}
_CODE_OF_TYPE = {name: code for code, name in _TYPE_OF_CODE.items()}
_MAX_ROWS = 65_536
_MISMATCH = "The point cloud's data does not match its layout. Check its publisher."


def stamp_of(message: Any) -> int:
    """Return the stamp in a message's header, in nanoseconds."""
    return int(message.header.stamp.sec) * NS_PER_S + int(message.header.stamp.nanosec)


class Layout(NamedTuple):
    """What the clouds of a stream share. Each of `fields` has an offset, a type and a count."""

    names: tuple[str, ...]
    fields: tuple[tuple[int, int, int], ...]
    rows: int
    row_bytes: int
    big_endian: bool


class Cloud(NamedTuple):
    """A cloud's content, which is much cheaper to make than its message."""

    stamp_ns: int
    layout: Layout
    data: ByteArray

    @classmethod
    def of(cls, message: Any) -> "Cloud":
        """Return a message's content. A `Cloud` is returned as it is."""
        if isinstance(message, cls):
            return message
        layout = Layout(
            tuple(field.name for field in message.fields),
            tuple((field.offset, field.datatype, field.count or 1) for field in message.fields),
            message.height * message.width,
            message.point_step,
            bool(message.is_bigendian),
        )
        return cls(stamp_of(message), layout, np.frombuffer(message.data, np.uint8))

    def table(self, columns: Columns, required: tuple[str, ...]) -> FloatArray:
        """Return [rows, numbers], with NaN for a column that the cloud lacks in that length."""
        if self.layout.rows > _MAX_ROWS:
            raise InputError(
                f"The point cloud has {self.layout.rows} points, and the limit is {_MAX_ROWS}. "
                "Give a body's joints, and not a depth camera's cloud."
            )
        if len(self.data) != self.layout.rows * self.layout.row_bytes:
            raise InputError(_MISMATCH)
        offsets, codes = _places(self.layout, columns, required)
        return native.number_at(self.data, offsets, codes, self.layout.big_endian)

    def scalars(self, *names: str) -> FloatArray:
        """Return [rows, names] of fields that the cloud must have."""
        return self.table(tuple((name, 1) for name in names), names)


def cloud_layout(row: np.dtype[np.void], count: int, field: Callable[..., Any]) -> dict[str, Any]:
    """Return all of a cloud's attributes but `header` and `data`. `field` is `PointField`."""
    fields = [
        field(
            name=name,
            offset=offset,
            datatype=_CODE_OF_TYPE[kind.base.str[1:]],
            count=math.prod(kind.shape),
        )
        for name, (kind, offset, *_) in (row.fields or {}).items()
    ]
    return {
        "height": 1,
        "width": count,
        "fields": fields,
        "is_bigendian": False,
        "point_step": row.itemsize,
        "row_step": row.itemsize * count,
        "is_dense": False,
    }


@lru_cache(maxsize=8)
def _places(
    layout: Layout, columns: Columns, required: tuple[str, ...]
) -> tuple[FloatArray, FloatArray]:
    """Return where each number lies in the data [rows, numbers], and its type, or 0 if none."""
    fields = dict(zip(layout.names, layout.fields, strict=True))
    if absent := [name for name in required if name not in fields]:
        raise InputError(f"The point cloud lacks {', '.join(absent)}. Give {', '.join(required)}.")
    places: list[tuple[int, int]] = []
    for name, count in columns:
        offset, code, stored = fields.get(name, (0, 0, 0))
        if stored != count and name not in required:
            places += [(0, 0)] * count
            continue
        size = np.dtype(_TYPE_OF_CODE[code]).itemsize if code in _TYPE_OF_CODE else 0
        if stored != count or not size or offset + count * size > layout.row_bytes:
            raise InputError(_MISMATCH)
        places += [(offset + index * size, code) for index in range(count)]
    offsets, codes = np.array(places, np.float64).T
    return layout.row_bytes * np.arange(layout.rows)[:, None] + offsets, codes
