"""A whole recording of the 20 joints."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.body.points import Points, Source
from motion_restore.stamped import to_ns

_CARRIED = ("covariances_m2", "landmarks_m", "shared_covariance_m2", "tilt_spread_rad")


@dataclass(frozen=True, eq=False)
class Motion:
    """`times_s` is [frames] and rises. `positions_m` is [frames, 20, 3], z up, NaN if missing.

    The other fields are those of `Points`, with the frames on a first axis, or None if not stated.
    Without `source`, every joint that has a position counts as measured.
    """

    times_s: FloatArray
    positions_m: FloatArray
    source: ByteArray | None = None
    covariances_m2: FloatArray | None = None
    landmarks_m: FloatArray | None = None
    shared_covariance_m2: FloatArray | None = None
    tilt_spread_rad: FloatArray | None = None

    @classmethod
    def from_rate(cls, positions_m: FloatArray, rate_hz: float) -> "Motion":
        """Return evenly spaced frames that start at time 0."""
        return cls(np.arange(len(positions_m)) / rate_hz, np.asarray(positions_m, np.float64))

    @classmethod
    def from_points(cls, frames: Iterable[Points]) -> "Motion":
        """Collect a stream of points. A joint with confidence 0 is unseen, and so missing."""
        frames = list(frames)
        if not frames:
            return cls(np.empty(0), np.empty((0, JOINT_COUNT, 3)))
        seen = np.array([points.confidence for points in frames]) > 0
        return cls(
            np.array([points.time_s for points in frames]),
            np.where(seen[..., None], [points.positions_m for points in frames], np.nan),
            np.array([points.source for points in frames]) * seen,
            **{name: np.array([getattr(points, name) for points in frames]) for name in _CARRIED},
        )

    def as_points(self) -> Iterator[Points]:
        """Yield each frame. A joint that has a position has full confidence."""
        known = np.isfinite(self.positions_m.sum(axis=2))
        sources = np.maximum(0 if self.source is None else self.source, Source.MEASURED) * known
        count, blank = len(self), Points.missing(0)

        def rows(name: str) -> FloatArray:
            """Frames share one read-only row of what is not stated."""
            stated, unstated = getattr(self, name, None), getattr(blank, name)
            shape = count, *np.shape(unstated)
            return np.broadcast_to(unstated, shape) if stated is None else np.asarray(stated)

        yield from map(
            Points,
            map(to_ns, self.times_s.tolist()),
            np.where(known[..., None], self.positions_m, np.nan),
            known.astype(np.float64),
            sources.astype(np.uint8),
            rows("covariances_m2"),
            rows("velocities_m_s"),
            rows("landmarks_m"),
            rows("shared_covariance_m2"),
            rows("tilt_spread_rad").tolist(),
        )

    def __len__(self) -> int:
        return len(self.times_s)
