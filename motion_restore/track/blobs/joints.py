"""From the centres of blobs to joints. A wrist or ankle is where a blob meets its limb."""

import math
from dataclasses import replace

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.keypoints import TRACE_CONFIDENCE
from motion_restore.body.points import Points, Source
from motion_restore.camera.rig import Rig
from motion_restore.ik.fit import ENDS, MIDDLES, ROOTS, TIPS
from motion_restore.ik.learner import Learner
from motion_restore.ik.measure import CAMERA_NOISE_M
from motion_restore.ik.prior import FITTED
from motion_restore.ik.trunk import TrunkGuesser
from motion_restore.track.blobs.hem import Hem
from motion_restore.track.blobs.limbs import LimbTracer
from motion_restore.vectors import dot, norm, unit

_SIZING = [Joint.NECK, *ROOTS]
_TRACED = np.array([ENDS, MIDDLES]).T
_MAX_CUFF_M = 0.14
_CUFF_TIME_S = 0.04
_SAME_T_POSE_S = 1.0
_MIN_SURENESS = 0.3

# At full confidence. A blob that was mistaken looks as sure as any, so these allow for some.
_VARIANCES_M2 = np.where(np.isin(range(JOINT_COUNT), MIDDLES[2:]), 0.035, 0.025) ** 2
_LEAST_CONFIDENCE = 0.05

_ANKLE_ABOVE_FOOT = 0.02  # of stature, from the middle of a shoe


class JointPlacer:
    """`trunk_m` [20, 3] has the last guess at the trunk, and `proportions` the person's size."""

    def __init__(self, rig: Rig, *, trace_limbs: bool) -> None:
        self._rig, self._tracing = rig, trace_limbs
        self._learner, self._tracer = Learner(0.0, CAMERA_NOISE_M), LimbTracer()
        self._trunk, self._hem = TrunkGuesser(FITTED.trunk), Hem()
        self._cuffs_m, self._t_pose_s = np.zeros((4, 3)), math.nan
        self.proportions = self._learner.proportions
        self.trunk_m = np.full((JOINT_COUNT, 3), np.nan)

    def step(self, blobs: Points, rays: FloatArray, weights: FloatArray, dt_s: float) -> Points:
        """Return the joints. `rays` [views, 20, 3] have their sides in the order of `blobs`.

        `dt_s` is 0 at the start of a track.
        """
        met_m = self._rig.intersect(rays, weights)
        positions_m, confidence = blobs.positions_m.copy(), blobs.confidence.copy()
        positions_m[_SIZING], confidence[_SIZING] = met_m[_SIZING], 1.0
        t_pose = bool(np.isfinite(met_m[Joint.NECK, 0]))
        root_m, head_m = positions_m[[Joint.PELVIS, Joint.HEAD]]
        positions_m[Joint.PELVIS] = self._hem.step(root_m, head_m, t_pose, dt_s)
        positions_m[ENDS] = positions_m[TIPS] + self._offsets_m(met_m, positions_m, dt_s)
        confidence[ENDS] = confidence[TIPS]
        self._measure(Points.measured(blobs.stamp_ns, positions_m, confidence), t_pose, dt_s)
        dts_s = np.array([dt_s or math.inf])
        (self.trunk_m,), _ = self._trunk.run(positions_m[None], self.proportions, dts_s)
        if self._tracing:
            directions, sureness = self._tracer.step(
                rays[:, _TRACED],
                weights[:, MIDDLES] / TRACE_CONFIDENCE,
                self.trunk_m[ROOTS] - positions_m[ENDS],
                self.proportions,
            )
            middles_m = positions_m[ENDS] + directions * self.proportions.lengths_m[ENDS, None]
            positions_m[MIDDLES] = np.where(sureness[:, None] > _MIN_SURENESS, middles_m, np.nan)
            confidence[MIDDLES] = sureness * confidence[ENDS]
        points = Points.measured(blobs.stamp_ns, positions_m, confidence)
        predicted = blobs.source == Source.PREDICTED
        predicted[ENDS] = predicted[MIDDLES] = predicted[TIPS]
        points.source[predicted & points.known] = Source.PREDICTED
        variances_m2 = _VARIANCES_M2 / np.maximum(points.confidence, _LEAST_CONFIDENCE)
        variances_m2[~points.known] = np.nan
        return replace(points, covariances_m2=variances_m2[:, None, None] * np.eye(3))

    def _measure(self, points: Points, t_pose: bool, dt_s: float) -> None:
        """Learn from the latest T-pose alone. Later, every error looks like a longer limb."""
        if t_pose and not abs(points.time_s - self._t_pose_s) < _SAME_T_POSE_S:
            self._learner = Learner(0.0, CAMERA_NOISE_M)
        self._t_pose_s = points.time_s if t_pose else self._t_pose_s
        if t_pose or math.isnan(self._t_pose_s):
            self.proportions = self._learner.step(points, dt_s)

    def _offsets_m(self, met_m: FloatArray, blobs_m: FloatArray, dt_s: float) -> FloatArray:
        """Return [4, 3]: from each blob's centre to its joint, as last seen in two views."""
        cuffs_m = met_m[ENDS] - met_m[TIPS]
        share = -math.expm1(-dt_s / _CUFF_TIME_S) if dt_s else 1.0
        self._cuffs_m += np.where(norm(cuffs_m) < _MAX_CUFF_M, share * (cuffs_m - self._cuffs_m), 0)
        # A shoe may be high or a trouser leg long, so the cuff gives only the shank's line.
        shanks = unit(
            self._tracer.last[2:]
            + 0.2 * unit(np.nan_to_num(blobs_m[Joint.PELVIS] - blobs_m[TIPS[2:]]))
        )
        offsets_m = self._cuffs_m.copy()
        rises_m = _ANKLE_ABOVE_FOOT * self.proportions.height_m - dot(offsets_m[2:], shanks)
        offsets_m[2:] += rises_m * shanks
        return offsets_m
