"""The 20 joints in space at one instant."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from motion_restore.arrays import BoolArray, ByteArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.stamped import Stamped


class Source(IntEnum):
    """How a point came to be."""

    MISSING = 0
    MEASURED = 1  # seen by the cameras at this instant
    INFERRED = 2  # placed by the body model, from other joints
    PREDICTED = 3  # carried on from its own past


@dataclass(frozen=True, eq=False)
class Points(Stamped):
    """Joints in the world frame, in `Joint` order.

    `positions_m` is [20, 3], NaN where missing. `confidence` is [20], from 0 to 1, and `source`
    is [20] of `Source`. With nobody in view, every joint is missing.
    """

    positions_m: FloatArray
    confidence: FloatArray
    source: ByteArray

    @classmethod
    def measured(
        cls, stamp_ns: int, positions_m: FloatArray, confidence: FloatArray | float = 1.0
    ) -> "Points":
        """Return points that are measured wherever all three coordinates are finite."""
        known = np.isfinite(positions_m.sum(axis=1))
        return cls(
            stamp_ns,
            np.where(known[:, None], positions_m, np.nan),
            np.where(known, confidence, 0.0),
            np.where(known, Source.MEASURED, Source.MISSING).astype(np.uint8),
        )

    @classmethod
    def missing(cls, stamp_ns: int) -> "Points":
        """Return the points of an instant with nobody in view."""
        return cls.measured(stamp_ns, np.full((JOINT_COUNT, 3), np.nan))

    @property
    def known(self) -> BoolArray:
        """[20]: which joints have a position."""
        return self.source.astype(np.bool_)

    @property
    def lost(self) -> bool:
        """Whether every joint is missing."""
        return not self.source.any()
