"""A whole recording of the 20 joints."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.body.points import Points
from motion_restore.stamped import to_ns


@dataclass(frozen=True, eq=False)
class Motion:
    """`times_s` is [frames] and rises. `positions_m` is [frames, 20, 3], z up, NaN if missing."""

    times_s: FloatArray
    positions_m: FloatArray

    @classmethod
    def from_rate(cls, positions_m: FloatArray, rate_hz: float) -> "Motion":
        """Return evenly spaced frames that start at time 0."""
        return cls(np.arange(len(positions_m)) / rate_hz, np.asarray(positions_m, np.float64))

    @classmethod
    def from_points(cls, frames: Iterable[Points]) -> "Motion":
        """Collect a stream of points. A joint with confidence 0 is unseen, and so missing."""
        rows = [
            (points.time_s, np.where(points.confidence[:, None] > 0, points.positions_m, np.nan))
            for points in frames
        ]
        return cls(
            np.array([time_s for time_s, _ in rows]),
            np.array([positions_m for _, positions_m in rows]).reshape(-1, JOINT_COUNT, 3),
        )

    def as_points(self) -> Iterator[Points]:
        """Yield each frame as measured points."""
        for time_s, positions_m in zip(self.times_s, self.positions_m, strict=True):
            yield Points.measured(to_ns(time_s), positions_m)

    def __len__(self) -> int:
        return len(self.times_s)
