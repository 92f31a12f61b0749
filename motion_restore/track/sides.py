"""Undoing a detector's confusion of left and right.

A pose network that takes a person's front for their back swaps the sides, for the whole body or
for the arms or legs alone. Three things expose that: the other views, the joints' recent
positions, and the way that feet and knees point.
"""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, IntArray
from motion_restore.body.joints import HALVES, JOINT_COUNT, LEGS, MIRROR, PARENTS, Joint
from motion_restore.body.proportions import Proportions
from motion_restore.camera.rig import Rig

_UNSWAPPED = np.arange(JOINT_COUNT)
_HALVES = HALVES.astype(np.float64)
_USUAL_LENGTHS_M = Proportions.from_height().lengths_m
_LEFT, _RIGHT = (
    [Joint.LEFT_SHOULDER, Joint.LEFT_HIP],
    [Joint.RIGHT_SHOULDER, Joint.RIGHT_HIP],
)
_HIPS, _KNEES, _ANKLES, _FEET = (list(joints) for joints in zip(*LEGS.values(), strict=True))

# Costs are in metres of error, summed over a half's joints. One joint counts up to the cap.
_CAP_M = 0.3
_SWAP_COST_M = 0.05
_DOUBT_TIME_CONSTANT_S = 0.7
_DOUBT_TO_FLIP = 0.5


class SideRepair:
    """Chooses, for each view and each half of the body, whether to exchange left and right."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._views = np.arange(len(rig))[:, None]
        self._changes = np.vstack([np.zeros(len(rig), bool), np.eye(len(rig), dtype=bool)])
        if len(rig) == 2:
            self._changes = np.vstack([self._changes, [True, True]])
        self._doubt = np.zeros(2)

    def order(
        self, rays: FloatArray, weights: FloatArray, recent_m: FloatArray | None, dt_s: float
    ) -> IntArray:
        """Return [views, 20]: which detected joint is really each joint.

        `rays` is [views, 20, 3] and `weights` [views, 20]. `recent_m` is the [20, 3] of `dt_s`
        ago, or None at the start of a track.
        """
        swaps = np.zeros((len(self._rig), 2), bool)
        if recent_m is not None:
            swaps = self._swaps_by_track(rays, weights, recent_m)
        # Each round tries every single change, which for two views is every combination.
        for _ in range(len(self._rig) - 1):
            swaps, positions_m = self._improved(swaps, rays, weights, recent_m)
        mirrored = self._evidence_of_mirroring(swaps[weights.any(axis=1)], positions_m)
        if recent_m is None:
            flip, self._doubt = mirrored > 0, -np.abs(mirrored)
        else:
            self._doubt += min(dt_s / _DOUBT_TIME_CONSTANT_S, 1.0) * (mirrored - self._doubt)
            flip = self._doubt > _DOUBT_TO_FLIP
            self._doubt[flip] *= -1
        return _orders(swaps ^ flip)

    def _swaps_by_track(
        self, rays: FloatArray, weights: FloatArray, recent_m: FloatArray
    ) -> BoolArray:
        costs = [
            np.nan_to_num(weights * np.minimum(self._rig.misses_m(rays, recent_m[order]), _CAP_M))
            for order in (_UNSWAPPED, MIRROR)
        ]
        return np.asarray(costs[1] @ _HALVES.T < costs[0] @ _HALVES.T)

    def _improved(
        self, swaps: BoolArray, rays: FloatArray, weights: FloatArray, recent_m: FloatArray | None
    ) -> tuple[BoolArray, FloatArray]:
        """Return the best of the swaps [views, 2] one change away, and the joints they give."""
        options = swaps[:, None] ^ self._changes.T[:, :, None]  # [views, options, 2]
        picks = self._views[:, None], _orders(options)
        rays, weights = rays[picks], weights[picks]
        positions_m = self._rig.intersect(rays, weights)
        errors_m = np.fmin(self._rig.misses_m(rays, positions_m), _CAP_M).sum(axis=0)
        bones_m = _lengths(positions_m - positions_m[:, PARENTS])
        errors_m += np.fmin(np.abs(bones_m - _USUAL_LENGTHS_M), _CAP_M)
        if recent_m is not None:
            errors_m += np.fmin(_lengths(positions_m - recent_m), _CAP_M)
        trust = (weights[:, 0] + weights[:, 0, MIRROR]).mean(axis=0) / 2
        costs = (errors_m * trust) @ _HALVES.T + _SWAP_COST_M * options.sum(axis=0)
        arms, legs = costs.argmin(axis=0)
        best = np.column_stack([options[:, arms, 0], options[:, legs, 1]])
        return best, np.where(HALVES[1, :, None], positions_m[legs], positions_m[arms])

    def _evidence_of_mirroring(self, swaps: BoolArray, positions_m: FloatArray) -> FloatArray:
        """Return [2]: positive where a half, consistent as it is, has its sides exchanged."""
        outvoted = 2 * swaps.mean(axis=0) - 1
        across = positions_m[_LEFT] - positions_m[_RIGHT]
        across /= _lengths(across)[:, None] + 1e-9
        # Feet lie ahead of the shanks, and knees bend forward: both turn about the left axis.
        shanks_m = positions_m[_ANKLES] - positions_m[_KNEES]
        bends_m = (positions_m[_FEET] - positions_m[_ANKLES]) * 2
        bends_m += positions_m[_KNEES] - positions_m[_HIPS]
        leftward = np.nansum(np.cross(bends_m, shanks_m), axis=0)
        anatomy = -across @ leftward / max(float(_lengths(leftward)), 0.1)
        twisted = np.maximum(-across[0] @ across[1], 0.0) * np.array([1.0, 0.5])
        return np.asarray(outvoted + np.nan_to_num(anatomy) + np.nan_to_num(twisted))


def _orders(swaps: BoolArray) -> IntArray:
    """Map swaps [..., 2] to orders of the joints [..., 20]."""
    return np.where(swaps @ HALVES, MIRROR, _UNSWAPPED)


def _lengths(vectors: FloatArray) -> FloatArray:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=-1)))
