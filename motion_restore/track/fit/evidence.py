"""Terms for what the cameras saw: each joint's rays, and the network's own guess at depth."""

from functools import cache

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, median
from motion_restore.body.joints import JOINT_COUNT, LIMBS, Joint
from motion_restore.track.fit.terms import (
    ENDS,
    FREE,
    JOINTS,
    LOWERS,
    STARTS,
    UPPERS,
    Figure,
    Terms,
    per_joint,
    per_link,
    tolerant,
)
from motion_restore.track.views import Views
from motion_restore.vectors import cross, dot, inner, unit

SURE = 0.5
"""The confidence from which a view counts as seeing a joint."""

# One view's error in a joint that it is sure of: across the limb, and along a straight one.
_ACROSS_M = per_joint(0.02, (0.015, 0.01, 0.011, 0.014), (0.02, 0.01, 0.01, 0.013))
_ALONG_M = per_joint(0.02, (0.015, 0.025, 0.02, 0.018), (0.022, 0.025, 0.022, 0.015))
_DOUBT_M = 0.035  # added at a confidence of one half
_END_ON_GAIN = 2.0  # in the error along a limb that points at the camera
# An arm in front of the trunk is often quite misplaced, so its rays are given up sooner.
_RAY_LIMITS = per_joint(2.5, (2.5, 1.5, 1.5, 1.5), (2.5, 2.5, 2.5, 2.5))
_USUAL_MISS_M = 0.006  # of two views' rays from where they meet
_NOISE_RANGE = 0.05, 2.0
_MIN_PAIRS = 4

# The network's error in the sine of a link's angle out of the image.
_DEPTH_SPREADS = per_link((0.15, 0.3, 0.12, 0.12), (0.22, 0.3, 0.4), (0.21, 0.24, 0.3))
_UNGUESSED_SPREAD = 0.6
_DEPTH_LIMIT = 4.0
_REVERSED = -0.08  # the product of two sines that plainly disagree


def _limb_lines() -> FloatArray:
    """Return [free, 20]: for each joint, the line along which it is hard to place."""
    joints = np.eye(JOINT_COUNT)
    lines = np.tile(joints[Joint.HEAD] - joints[Joint.NECK], (JOINT_COUNT, 1))
    for root, middle, end, tip in LIMBS:
        lines[root] = joints[Joint.NECK] - joints[Joint.PELVIS]
        lines[middle] = joints[end] - joints[root]
        lines[end] = joints[end] - joints[middle]
        lines[tip] = joints[tip] - joints[end]
    return lines[FREE]


_LIMB_LINES = _limb_lines()
_MIDDLES = [limb.middle - FREE.start for limb in LIMBS]
# A bend marks the place of an elbow or a knee.
_BEND_GAINS_M = 0.7 * (np.eye(len(_ALONG_M)) * (_ACROSS_M - _ALONG_M))[_MIDDLES]
_ANY_WAY_M = np.array([1e-4, 2e-4, 3e-4])
_LINK_SUMS = np.eye(JOINT_COUNT)[[STARTS, ENDS]].sum(axis=0)


@cache
def _ray_blends(views: int) -> FloatArray:
    return np.tile(JOINTS[FREE], (2 * views, 1))


def noise_shown(views: Views, joints_m: FloatArray) -> float | None:
    """Return the detector's noise against its usual, by how far the views disagree, if any do."""
    paired = views.surest[0] > SURE
    if paired.sum() < _MIN_PAIRS:
        return None
    apart_m = views.misses_m(views.nearness(1e-3).of(joints_m)).max(axis=0)
    return float(np.clip(median(apart_m[paired]) / _USUAL_MISS_M, *_NOISE_RANGE))


class Evidence:
    """One instant's views of the 20 joints, ready to be linearised."""

    def __init__(self, views: Views, figure: Figure, noise: float) -> None:
        """`figure` is a first guess, and `noise` the detector's against its usual."""
        self._origins_m = views.origins_m[:, None]
        rays, weights = views.rays[:, FREE], views.weights[:, FREE]
        lines = unit(_LIMB_LINES @ figure.joints_m + _ANY_WAY_M)
        across = unit(cross(rays, lines))
        self._normals = np.array([across, cross(across, rays)])

        straight = np.maximum(inner(figure.directions[UPPERS], figure.directions[LOWERS]), 0.0)
        along_m = _ALONG_M + (1 - straight) @ _BEND_GAINS_M
        along_m = along_m * (1 + _END_ON_GAIN * (inner(rays, lines) ** 2) ** 2)
        doubts_m2 = _DOUBT_M**2 * np.maximum(1 / (weights + 1e-12) - 1, 0.0)
        self._variances_m2 = np.array(
            [(noise * sure_m) ** 2 + doubts_m2 for sure_m in (_ACROSS_M, along_m)]
        )

        self._sights = unit(_LINK_SUMS @ views.rays)
        guesses_m = views.guesses_m
        sines = inner(unit(guesses_m[:, ENDS] - guesses_m[:, STARTS]), self._sights)
        unguessed = np.isnan(sines)
        self._spreads = np.where(unguessed, _UNGUESSED_SPREAD, _DEPTH_SPREADS)
        self._sines = np.where(unguessed, 0.0, sines)
        least = np.minimum(views.weights.take(STARTS, 1), views.weights.take(ENDS, 1))
        # The network errs alike in every view, so views share one vote, and rays outvote it.
        self._sureness = np.sqrt(least) * figure.present / np.maximum(least.sum(axis=0), 1.0)

    def rays(self, figure: Figure) -> Terms:
        """Return two terms for each ray: the joint lies on it."""
        towards_m = figure.joints_m[FREE] - self._origins_m
        misses_m = dot(self._normals, towards_m)
        # A miss is an angle. Held in metres, it would draw the body towards the camera.
        gradients = self._normals - misses_m * (towards_m / dot(towards_m, towards_m))
        across, along = misses_m[..., 0] ** 2 / self._variances_m2
        weights = (self._variances_m2 * (1 + (across + along) / _RAY_LIMITS**2)) ** -0.5
        blends = _ray_blends(len(towards_m))
        return Terms(blends, gradients.reshape(-1, 3), misses_m.ravel(), weights.ravel())

    def depths(self, figure: Figure) -> Terms:
        """Return a term for each link in each view: it leaves the image as the network says."""
        sines = dot(figure.directions, self._sights)
        gradients = self._sights - sines * figure.directions
        residuals = sines[..., 0] - self._sines
        weights = tolerant(residuals, self._spreads, _DEPTH_LIMIT) * self._sureness
        blends = np.concatenate([figure.turns] * len(sines))
        return Terms(blends, gradients.reshape(-1, 3), residuals.ravel(), weights.ravel())

    def reversed(self, figure: Figure) -> BoolArray:
        """Return [links]: which point away where the network says towards, or the reverse."""
        agreement = inner(figure.directions, self._sights) * self._sines * self._sureness
        return np.asarray(agreement.sum(axis=0) < _REVERSED)

    def depth_misses(self, figure: Figure) -> FloatArray:
        """Return [links]: how far the sine of each one's angle out of the image is from the guess."""
        misses = inner(figure.directions, self._sights) - self._sines
        return np.asarray((misses * self._sureness).sum(axis=0))

    def sights(self) -> FloatArray:
        """Return [links, 3]: the line of sight to each one, in its surest view."""
        return np.asarray(self._sights[self._sureness.argmax(axis=0), np.arange(len(ENDS))])
