"""Elbows and knees, from the way that each view shows a limb leaving its hand or foot.

A view gives only the plane that a forearm or shank lies in, and two views of a level forearm give
the same plane. So every direction is weighed: by the views, by the upper bone's length and by the
last direction. Arrays have one row a limb.
"""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.proportions import Proportions
from motion_restore.ik.fit import ENDS, MIDDLES
from motion_restore.vectors import across, cross, norm, unit

_DIRECTION_COUNT = 800
_TRACE_NOISE = 0.1  # as the sine of an angle
_MAX_TRACE_COST = 5.0  # a trace may have followed something else
_BONE_NOISE_M = np.array([[0.035], [0.035], [0.03], [0.03]])
_MAX_BONE_COST = 12.0
_TURN_NOISE, _MAX_TURN_COST = 0.35, 2.5
_VAGUE = 0.35  # the spread of directions at which nothing is known


def _sphere(count: int) -> FloatArray:
    """Return [3, count]: evenly spread directions, on a Fibonacci spiral."""
    heights = 1 - (2 * np.arange(count) + 1) / count
    turns_rad = np.pi * (1 + np.sqrt(5)) * np.arange(count)
    return np.vstack([np.sqrt(1 - heights**2) * [np.cos(turns_rad), np.sin(turns_rad)], heights])


_DIRECTIONS = _sphere(_DIRECTION_COUNT)


class LimbTracer:
    """Follows the direction from each wrist and ankle to its elbow or knee."""

    def __init__(self) -> None:
        self.last = np.zeros((4, 3))
        """[4, 3]: the last directions, shorter the less sure they are."""

    def step(
        self,
        rays: FloatArray,
        clarity: FloatArray,
        reaches_m: FloatArray,
        proportions: Proportions,
    ) -> tuple[FloatArray, FloatArray]:
        """Return the unit directions [4, 3], and how sure they are [4], from 0 to 1.

        `rays` [views, 4, 2, 3] go to each cuff and to a point further up its limb, which is as
        clear as `clarity` [views, 4]. `reaches_m` [4, 3] run from the ends to the limbs' roots.
        """
        upper_m, lower_m = proportions.lengths_m[MIDDLES, None], proportions.lengths_m[ENDS, None]
        squares_m2 = norm(reaches_m) ** 2 + lower_m**2 - 2 * lower_m * reaches_m @ _DIRECTIONS
        stretch = (np.sqrt(np.abs(squares_m2)) - upper_m) / _BONE_NOISE_M
        costs = np.fmin(stretch**2 / 2, _MAX_BONE_COST) + _trace_costs(rays, clarity)
        turns = (1 - unit(self.last) @ _DIRECTIONS) / _TURN_NOISE**2
        costs += norm(self.last) * np.minimum(turns, _MAX_TURN_COST)

        weights = np.exp(costs.min(axis=1, keepdims=True) - costs)
        means = weights @ _DIRECTIONS.T / weights.sum(axis=1, keepdims=True)
        spreads = np.sqrt(np.abs(1 - norm(means)[:, 0] ** 2))
        sureness = np.maximum(1 - (spreads / _VAGUE) ** 2, 0.0) * (clarity.sum(axis=0) > 0)
        self.last = unit(means) * sureness[:, None]
        return unit(means), sureness


def _trace_costs(rays: FloatArray, clarity: FloatArray) -> FloatArray:
    """Return [4, directions]: how badly each direction matches what the views show."""
    cuffs, further = np.moveaxis(np.nan_to_num(rays), 2, 0)
    along = unit(across(further, cuffs))
    aside = cross(cuffs, along) @ _DIRECTIONS
    backward = np.minimum(along @ _DIRECTIONS, 0.0)
    costs = np.minimum((aside**2 + backward**2) / (2 * _TRACE_NOISE**2), _MAX_TRACE_COST)
    return np.asarray((clarity[..., None] * costs).sum(axis=0))
