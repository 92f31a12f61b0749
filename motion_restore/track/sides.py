"""Undoing a detector's confusion of left and right.

A pose network that takes a person's front for their back swaps the sides, for the whole body or
for the arms or legs alone. Each way of undoing that gives a body, and the one nearest the recent
track is taken. A track can lock on to a wrong body, so it is dropped once another has been the
more plausible for a moment: by its rays, its bones, its twist and the way that its feet point.
"""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, IntArray
from motion_restore.body.handedness import handedness
from motion_restore.body.joints import HALVES, JOINT_COUNT, MIRROR, PARENTS, Joint
from motion_restore.body.landmarks import LANDMARK_COUNT, LANDMARK_HALVES, LANDMARK_MIRROR
from motion_restore.body.proportions import Proportions
from motion_restore.camera.rig import Rig
from motion_restore.vectors import norm

_UNSWAPPED = np.arange(JOINT_COUNT)
_HALVES = HALVES.T.astype(np.float64)
_USUAL_LENGTHS_M = Proportions.from_height().lengths_m
_KNEES = np.array([Joint.LEFT_KNEE, Joint.RIGHT_KNEE])
_LEFT = np.array([Joint.LEFT_SHOULDER, Joint.LEFT_HIP])

# Costs are in metres of error, summed over joints. One joint counts up to the cap.
_CAP_M = 0.3
_SWAP_COST_M = 0.05
_SURER_COST_M = 0.2  # to swap only the legs, in a view that sees both where another sees one
_TWIST_COST_M = 0.12  # for shoulders at a right angle to the hips
_FEET_COST_M = 0.05  # for feet that point along the line of the hips
_MAX_REGRET_M = 0.15
_DOUBT_TO_DROP_M = 0.04
_DOUBT_TIME_CONSTANT_S = 0.7
_MAX_OVERRULE_S = 0.7


class SideRepair:
    """Chooses, for each view and each half of the body, whether to exchange left and right."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._views = np.arange(len(rig))[:, None, None]
        # No view, any one, or all of them: for two views that is every combination.
        same = np.zeros((len(rig), 1), bool)
        self._changes = np.hstack([same, np.eye(len(rig), dtype=bool), ~same])[:, :, None]
        self._doubt_m = self._overruled_s = 0.0

    def swaps(
        self, rays: FloatArray, weights: FloatArray, recent_m: FloatArray | None, dt_s: float
    ) -> BoolArray:
        """Return [views, 2]: whether each view has exchanged the arms, and the legs.

        `rays` is [views, 20, 3] and `weights` [views, 20]. `recent_m` is the [20, 3] of `dt_s`
        ago, or None at the start of a track.
        """
        if np.count_nonzero(weights.any(axis=1)) < 2:
            return self._alone(rays, weights, recent_m, dt_s)
        if recent_m is not None:
            swaps, regret_m = self._best(
                self._guess(rays, weights, recent_m), rays, weights, recent_m
            )
            share = min(dt_s / _DOUBT_TIME_CONSTANT_S, 1.0)
            self._doubt_m += share * (min(regret_m, _MAX_REGRET_M) - self._doubt_m)
            if self._doubt_m < _DOUBT_TO_DROP_M:
                return swaps
        swaps, self._doubt_m = np.zeros((len(self._rig), 2), bool), 0.0
        for _ in range(2 * len(self._rig) - 3):
            swaps, _ = self._best(swaps, rays, weights, None)
        return swaps

    def _alone(
        self, rays: FloatArray, weights: FloatArray, recent_m: FloatArray | None, dt_s: float
    ) -> BoolArray:
        """Undo a single view's sudden swap. Nothing can outvote one that lasts, so it stands."""
        swaps = np.zeros((len(self._rig), 2), bool)
        if recent_m is not None and self._overruled_s < _MAX_OVERRULE_S:
            kept_m, swapped_m = self._distances_m(rays, weights, recent_m)
            swaps = 2 * swapped_m + _SWAP_COST_M < kept_m
        self._overruled_s = self._overruled_s + dt_s if swaps.any() else 0.0
        return swaps

    def _guess(self, rays: FloatArray, weights: FloatArray, recent_m: FloatArray) -> BoolArray:
        """Return the swaps [views, 2] that bring each view by itself nearest to the track."""
        if len(self._rig) == 2:
            return np.zeros((2, 2), bool)
        kept_m, swapped_m = self._distances_m(rays, weights, recent_m)
        return np.asarray(swapped_m < kept_m)

    def _distances_m(
        self, rays: FloatArray, weights: FloatArray, recent_m: FloatArray
    ) -> FloatArray:
        """Return [2, views, 2]: each half's distance from the track, as it is and if swapped."""
        misses_m = np.array([self._rig.misses_m(rays, recent_m[o]) for o in (_UNSWAPPED, MIRROR)])
        known = np.isfinite(misses_m).all(axis=0)
        return np.asarray(np.fmin(misses_m, _CAP_M) * (weights * known) @ _HALVES)

    def _best(
        self, swaps: BoolArray, rays: FloatArray, weights: FloatArray, recent_m: FloatArray | None
    ) -> tuple[BoolArray, float]:
        """Return the best swaps [views, 2] one change away, and what following the track costs."""
        options = swaps[:, None] ^ self._changes  # [views, options, 2]
        picks = self._views, joint_orders(options)
        seen, (rays, weights) = (rays, weights), (rays[picks], weights[picks])
        positions_m = self._rig.intersect(rays, weights)
        errors_m = np.fmin(self._rig.misses_m(rays, positions_m), _CAP_M).sum(axis=0)
        bones_m = norm(positions_m - positions_m[:, PARENTS])[..., 0]
        errors_m += np.fmin(np.abs(bones_m - _USUAL_LENGTHS_M), _CAP_M)
        trust = (weights[:, 0] + weights[:, 0, MIRROR]).mean(axis=0) / 2
        halves_m = errors_m * trust @ _HALVES + _SWAP_COST_M * options.sum(axis=0)
        costs_m = _by_arms_and_legs(halves_m) + _awkwardness_m(positions_m)
        legs_alone = options[:, None, :, 1] & ~options[:, :, None, 0]
        costs_m += _SURER_COST_M * (legs_alone.T @ _surer_of_legs(seen[1])).T
        total_m = costs_m
        if recent_m is not None:
            moved_m = np.fmin(norm(positions_m - recent_m)[..., 0], _CAP_M)
            # Or a view that never left the track would be swapped to suit another's mistake.
            kept_m, swapped_m = self._distances_m(*seen, recent_m)[:, :, None]
            strayed_m = np.where(options, swapped_m, kept_m).mean(axis=0)
            total_m = costs_m + _by_arms_and_legs(moved_m * trust @ _HALVES + strayed_m)
        arms, legs = divmod(int(total_m.argmin()), len(total_m))
        return options[:, [arms, legs], [0, 1]], float(costs_m[arms, legs] - costs_m.min())


def _surer_of_legs(weights: FloatArray) -> FloatArray:
    """Return [views], from 0 to 1. One that sees a single leg cannot tell which it is."""
    both_seen = np.maximum(2 * weights[:, _KNEES].min(axis=1) - 1, 0.0)
    return np.asarray(np.maximum(both_seen - both_seen[weights.any(axis=1)].min(), 0.0))


def _by_arms_and_legs(halves_m: FloatArray) -> FloatArray:
    """Map each half's costs [options, 2] to the body's [arms' option, legs' option]."""
    return halves_m[:, :1] + halves_m[:, 1]


def _awkwardness_m(positions_m: FloatArray) -> FloatArray:
    """Map bodies [options, 20, 3] to costs [arms' option, legs' option]. Unseen parts are free."""
    across = positions_m[:, _LEFT] - positions_m[:, MIRROR[_LEFT]]
    shoulders, hips = (across / (norm(across) + 1e-9)).swapaxes(0, 1)
    twist = np.fmax(1 - shoulders @ hips.T, 0.0)
    return np.asarray(
        _TWIST_COST_M * twist + _FEET_COST_M * np.fmax(1 - handedness(positions_m), 0.0)
    )


def joint_orders(swaps: BoolArray) -> IntArray:
    """Map swaps [..., 2] to orders of the joints [..., 20]."""
    return np.where(swaps @ HALVES, MIRROR, _UNSWAPPED)


def landmark_orders(swaps: BoolArray) -> IntArray:
    """Map swaps [..., 2] to orders of the landmarks [..., landmarks]."""
    return np.where(swaps @ LANDMARK_HALVES, LANDMARK_MIRROR, np.arange(LANDMARK_COUNT))
