"""Clinical joint angles and foot heights, each with how far it can be trusted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motion_restore.analysis import native
from motion_restore.analysis.measures import (
    AXIAL_MEASURES,
    LIMB_MEASURES,
    MEASURES,
    NECK_MEASURES,
    POSTURE_NAMES,
    TOGETHER,
    TRUNK_MEASURES,
    unit_of,
)
from motion_restore.analysis.withholding import REASONS, reasons_to_withhold
from motion_restore.arrays import BoolArray, FloatArray, IntArray
from motion_restore.body.joints import JOINT_COUNT, LEGS, SIDES, Joint
from motion_restore.body.points import Points, Source
from motion_restore.body.proportions import (
    ANKLE_HEIGHT_RATIO,
    BALL_HEIGHT_RATIO,
    DEFAULT_HEIGHT_M,
    FOOT_SLOPE_RAD,
    LENGTH_RATIOS,
)
from motion_restore.stamped import Stamped

__all__ = [
    "AXIAL_MEASURES",
    "LIMB_MEASURES",
    "NECK_MEASURES",
    "POSTURE_NAMES",
    "TRUNK_MEASURES",
    "Posture",
    "PostureAnalyzer",
    "as_readable",
    "unit_of",
]

_DEVIATIONS_95 = 1.96
_STAND_IN_SPREAD_RAD = math.radians(12.0)  # of the neck or the vertical, taken for the trunk
_FACE_SPREAD_RAD = math.radians(5.0)
_BATCH_FRAMES = 128

_INFERRED = int(Source.INFERRED)
_IS_FOOT = np.isin(range(JOINT_COUNT), [leg.tip for leg in LEGS.values()])
_IS_ANGLE = np.array([unit_of(name) == "deg" for name in MEASURES])
_TO_READABLE = np.where(_IS_ANGLE, 180 / np.pi, 1.0)
_TILTED = _IS_ANGLE & [measure.upright for measure in MEASURES.values()]
_FACE_VARIANCES = np.isin(POSTURE_NAMES, NECK_MEASURES) * _FACE_SPREAD_RAD**2
_NEEDS = np.array([np.isin(range(JOINT_COUNT), each.joints) for each in MEASURES.values()]).T
_GROUPS = np.array([[joint in group for group in TOGETHER].index(True) for joint in Joint], float)
_FOOT = np.array(
    [
        LENGTH_RATIOS[Joint.LEFT_ANKLE],
        ANKLE_HEIGHT_RATIO,
        BALL_HEIGHT_RATIO,
        FOOT_SLOPE_RAD,
        DEFAULT_HEIGHT_M,
    ]
)
_AS_MEASURED = [*(f"{side}_{name}" for side in SIDES for name in LIMB_MEASURES), *AXIAL_MEASURES]
_COLUMNS = np.array([_AS_MEASURED.index(name) for name in MEASURES])


@dataclass(frozen=True, eq=False)
class Posture(Stamped):
    """Every array follows `POSTURE_NAMES`, in radians and metres.

    `values` is NaN where withheld, and there `reasons` has an index into `REASONS`. `half_widths`
    are those of the 95% intervals, and `rates` are per second; both are NaN where the joints did
    not state theirs. `inferred` marks a value that rests on a joint which was not seen.
    """

    values: FloatArray
    half_widths: FloatArray
    rates: FloatArray
    inferred: BoolArray
    reasons: IntArray

    @property
    def readable(self) -> FloatArray:
        """The values in degrees and metres."""
        return np.asarray(self.values * _TO_READABLE)

    @property
    def readable_half_widths(self) -> FloatArray:
        """The half-widths in degrees and metres."""
        return np.asarray(self.half_widths * _TO_READABLE)

    @property
    def withheld(self) -> dict[str, str]:
        """The reason's key for each measure that has no value."""
        pairs = zip(POSTURE_NAMES, self.reasons.tolist(), strict=True)
        return {name: REASONS[reason] for name, reason in pairs if reason}


def as_readable(rows: Sequence[FloatArray]) -> FloatArray:
    """Return [frames, measures] in degrees and metres, from postures' values or half-widths."""
    return np.asarray(np.reshape(rows, (-1, len(MEASURES))) * _TO_READABLE)


class PostureAnalyzer:
    """Measures from the points alone, so a saved motion gives the angles that were shown live.

    Each joint is moved in turn by one standard deviation along each axis of its covariance. An
    angle's variance is the sum of the squares of what that does to it.
    """

    def __init__(self) -> None:
        self._planes = np.zeros((len(SIDES), 4))

    def step(self, points: Points) -> Posture:
        """Return the posture. A joint with confidence 0 is unseen, wherever it was placed."""
        return self._batch([points])[0]

    def run(self, frames: Sequence[Points]) -> list[Posture]:
        """Return what `step` would for each frame, many times as quickly."""
        starts = range(0, len(frames), _BATCH_FRAMES)
        return [p for start in starts for p in self._batch(frames[start : start + _BATCH_FRAMES])]

    def _batch(self, frames: Sequence[Points]) -> list[Posture]:
        sources = np.array([points.source for points in frames])
        guessed = sources == _INFERRED
        seen = (sources > 0) & (np.array([points.confidence for points in frames]) > 0)
        seen &= ~(guessed & _IS_FOOT)  # nothing says how an ankle bends
        joints_m = np.where(seen[..., None], [points.positions_m for points in frames], np.nan)
        velocities_m_s = np.array([points.velocities_m_s for points in frames])
        covariances_m2 = np.array([points.relative_covariances_m2 for points in frames])
        landmarks_m = np.array([points.landmarks_m for points in frames])
        tilts_rad = np.array([points.tilt_spread_rad for points in frames])

        planes = native.rising_planes(joints_m, self._planes)
        self._planes = planes[-1]
        measured = native.measure(
            joints_m, velocities_m_s, covariances_m2, landmarks_m, planes, _FOOT, _GROUPS
        )
        values, rates, variances = np.take(measured, _COLUMNS, axis=2)

        unstated = seen & np.isnan([covariances_m2[..., 0, 0], velocities_m_s[..., 0]])
        stands_in, on_a_guess, no_spread, no_rate = np.array([~seen, guessed, *unstated]) @ _NEEDS
        inferred = stands_in | on_a_guess
        variances += _FACE_VARIANCES
        added = stands_in * _STAND_IN_SPREAD_RAD**2 + _TILTED * tilts_rad[:, None] ** 2
        variances = np.where(no_spread, np.where(added > 0, added, np.nan), variances + added)
        half_widths = _DEVIATIONS_95 * np.sqrt(variances)
        rates[no_rate] = np.nan

        reasons = reasons_to_withhold(values, half_widths, inferred, tilts_rad)
        numbers = np.where(reasons == 0, [values, half_widths, rates], np.nan)
        rows = zip(frames, *numbers, inferred & (reasons == 0), reasons, strict=True)
        return [Posture(points.stamp_ns, *row) for points, *row in rows]
