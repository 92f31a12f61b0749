"""From some observed points to the whole skeleton."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import PARENTS, Joint
from motion_restore.body.points import Points, Source
from motion_restore.body.proportions import HEIGHT_RANGE_M, Proportions
from motion_restore.body.skeleton import Skeleton
from motion_restore.ik.bones import fit_lengths
from motion_restore.ik.fit import ENDS, MIDDLES, ROOTS, TIPS, pose_from_positions
from motion_restore.ik.limb import likely_span_m, solve_limb
from motion_restore.ik.measure import measure
from motion_restore.ik.spine import place_spine, trunk_span_m
from motion_restore.ik.trunk import TRUNK, complete_trunk
from motion_restore.ik.vectors import body_frame, norm
from motion_restore.settings import Settings, setting


@dataclass(frozen=True)
class IkSettings(Settings):
    """Settings of `IkSolver`."""

    height_m: float = setting(
        0.0, "The person's stature, or 0 if unknown.", within=(0.0, HEIGHT_RANGE_M[1])
    )


class IkSolver:
    """Gives all 20 joints, with constant bone lengths and within the anatomical limits."""

    def __init__(
        self, settings: IkSettings | None = None, proportions: Proportions | None = None
    ) -> None:
        """Given `proportions` are kept. Without them, they are learned from the points."""
        self._settings = settings or IkSettings()
        self._frames: list[Points] | None = None if proportions else []
        self._proportions = proportions or measure([], self._settings.height_m)

    def step(self, points: Points) -> Skeleton:
        """Return the skeleton nearest to the points. It is lost if none is on the trunk."""
        if not points.known[TRUNK].any():
            return Skeleton(Points.missing(points.stamp_ns), None, self._proportions)
        if self._frames is not None and len(self._frames) < 512:
            self._frames.append(points)
            if len(self._frames).bit_count() == 1:
                self._proportions = measure(self._frames, self._settings.height_m)
        pose = pose_from_positions(self._positions_m(points))
        confidence = np.where(points.known, points.confidence, 0.5)
        for row in (MIDDLES, ENDS, TIPS):
            confidence[row] *= points.known[row] | points.known[ENDS]
        source = np.where(points.known, points.source, Source.INFERRED).astype(np.uint8)
        solved = Points(points.stamp_ns, pose.positions_m(self._proportions), confidence, source)
        return Skeleton(solved, pose, self._proportions)

    def _positions_m(self, points: Points) -> FloatArray:
        lengths_m = self._proportions.lengths_m
        positions_m = complete_trunk(points.positions_m, self._proportions)
        deviations_m = np.where(points.known, 0.015 / np.maximum(points.confidence, 0.05), 0.05)
        known = np.isfinite(positions_m[:, 0])
        starts, spans_m = PARENTS.copy(), lengths_m.copy()
        starts[Joint.NECK], spans_m[Joint.NECK] = 0, trunk_span_m(positions_m, lengths_m, 0.04)
        hidden = known[ENDS] & ~known[MIDDLES]
        bones_m = lengths_m[MIDDLES, None], lengths_m[ENDS, None]
        reach_m = norm(positions_m[ENDS] - positions_m[ROOTS])
        starts[ENDS[hidden]] = ROOTS[hidden]
        spans_m[ENDS[hidden]] = likely_span_m(reach_m, 0.01, *bones_m, 0.2)[hidden, 0]
        links = known & known[starts]
        links[[Joint.PELVIS, Joint.SPINE, Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP]] = False
        positions_m = fit_lengths(positions_m, deviations_m, links, starts, spans_m)
        positions_m[Joint.SPINE] = place_spine(positions_m, lengths_m)
        if hidden.any():
            frame = body_frame(
                positions_m[Joint.LEFT_HIP] - positions_m[Joint.RIGHT_HIP],
                positions_m[Joint.NECK] - positions_m[Joint.PELVIS],
            )
            poles = np.array([(-1, 0.5, -0.5), (-1, -0.5, -0.5), (1, 0.1, 0.3), (1, -0.1, 0.3)])
            middles_m, _ = solve_limb(
                positions_m[ROOTS], positions_m[ENDS], *bones_m, poles @ frame.T
            )
            positions_m[MIDDLES[hidden]] = middles_m[hidden]
        return positions_m
