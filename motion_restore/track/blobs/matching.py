"""Which of each view's two look-alike blobs is the left hand or foot, and which the right."""

import itertools
from collections.abc import Callable

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.camera.rig import Rig

NO_BLOB = 2
"""The choice of a feature that a view does not show."""

# Costs are negative log likelihoods, roughly.
_UNSEEN_COST = 4.0
_SHARED_COST = 3.0  # one blob holds both
# Level blobs cross as well the wrong way round, so with no past the view's own sides count.
_UNKNOWN_PAST_COSTS = np.array([[0.7, 1.5], [1.5, 0.7]])
_MERIT_WEIGHT = 1.2
_CROSSING_M = 0.025  # how far two rays to one blob usually pass
_MAX_CROSSING_COST = 14.0
_MAX_EXTRA_MISS_M = 0.12

_CHOICES = np.array(list(itertools.product(range(3), repeat=2)))  # of left and right, in one view
_SHARING = _SHARED_COST * ((_CHOICES[:, 0] == _CHOICES[:, 1]) & (_CHOICES[:, 0] != NO_BLOB))


def match_pair(
    rig: Rig,
    rays: FloatArray,
    merits: FloatArray,
    predicted_m: FloatArray,
    spreads_m: FloatArray,
    strain: Callable[[FloatArray], FloatArray],
) -> IntArray:
    """Return [views, 2]: the blob that each view gives the left and the right feature.

    `rays` [views, 2, 3] and `merits` [views, 2] are the blobs. `predicted_m` [2, 3] is within
    about `spreads_m` [2]. `strain` maps places [n, 3] to their cost [2, n] for either side.
    Every combination is tried in the two best views, and the others follow the result.
    """
    lead = np.sort(np.argsort(-merits.sum(axis=1), kind="stable")[:2])
    misses_m = rig.misses_m(rays[:, None], predicted_m[:, None])  # [views, side, blob]
    surprise = np.log1p((misses_m / spreads_m[:, None]) ** 2)
    surprise = np.where(np.isnan(surprise), _UNKNOWN_PAST_COSTS, surprise)
    doubts = -_MERIT_WEIGHT * np.log(np.maximum(merits, 1e-3))
    alone = np.full((len(rig), 2, 3), _UNSEEN_COST)
    alone[..., :2] = np.where(merits[:, None] > 0, surprise + doubts[:, None], np.inf)

    combined = np.full((len(rig), 4, 3), np.nan)
    combined[lead] = rays[lead[0], [0, 0, 1, 1]], rays[lead[1], [0, 1, 0, 1]]
    places_m = rig.intersect(combined)
    gaps_m = rig.misses_m(combined, places_m)[lead].sum(axis=0)
    together = np.minimum((gaps_m / _CROSSING_M) ** 2 / 2, _MAX_CROSSING_COST) + strain(places_m)
    costs = alone[lead[0], :, :, None] + alone[lead[1], :, None, :]  # [side, blob, blob]
    costs[:, :2, :2] += np.nan_to_num(together).reshape(2, 2, 2)

    left, right = _CHOICES.T
    totals = costs[0][left][:, left] + costs[1][right][:, right] + _SHARING + _SHARING[:, None]
    picks = np.full((len(rig), 2), NO_BLOB)
    picks[lead] = _CHOICES[list(divmod(int(totals.argmin()), len(_CHOICES)))]
    if len(rig) > 2:
        found_m = rig.intersect(picked(rays, picks, np.nan))
        misses_m = rig.misses_m(rays[:, None], found_m[:, None])
        options_m = np.dstack(
            [np.nan_to_num(misses_m, nan=np.inf), np.full(picks.shape, _MAX_EXTRA_MISS_M)]
        )
        others = np.delete(np.arange(len(rig)), lead)
        picks[others] = options_m[others].argmin(axis=2)
    return picks


def picked(values: FloatArray, picks: IntArray, absent: float) -> FloatArray:
    """Reorder each view's two values [views, 2, ...] as left and right."""
    padded = np.concatenate([values, np.full_like(values[:, :1], absent)], axis=1)
    return np.asarray(padded[np.arange(len(values))[:, None], picks])
