"""The posture that usually goes with the pelvis, head, wrists and ankles.

Everything is relative to the body and scaled by its size, so the world's axes do not matter, and
a mirrored posture gives the mirrored answer. Leading axes are frames.
"""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.ik import coefficients
from motion_restore.ik.fit import ENDS
from motion_restore.vectors import across, cross, dot

SIDE_SIGNS = np.array([[1.0, 1.0, 1.0], [1.0, -1.0, 1.0]] * 2)
"""[4, 3]: mirrors the right limbs' vectors to the left side, and back."""

_PAIRS = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1], [1, -1, 0, 0], [0, 0, 1, -1]])
_LOPSIDED = [1, 4, 6, 8, 9, 11]  # the pairs' coordinates that a mirror negates
_CLOSE_WRISTS = 0.2


@dataclass(frozen=True, eq=False)
class PosturePrior:
    """Two linear maps, which `coefficients` describes: `trunk` is [5, 6], `poles` [2, 3, 4]."""

    trunk: FloatArray
    poles: FloatArray

    def bulges(self, reaches: FloatArray) -> FloatArray:
        """Return [..., 4, 3]: towards where each elbow or knee usually lies.

        `reaches` runs from each limb's root to its end, in limb lengths. Both are in the frame of
        the chest for an arm, and of the pelvis for a leg.
        """
        maps = self.poles.repeat(2, axis=0)
        left = (maps[..., :3] @ (reaches * SIDE_SIGNS)[..., None])[..., 0] + maps[..., 3]
        return np.asarray(left * SIDE_SIGNS)


FITTED = PosturePrior(np.array(coefficients.TRUNK), np.array(coefficients.POLES))


def end_pairs(positions_m: FloatArray, height_m: float) -> FloatArray:
    """Return [..., 4, 3]: the wrists' sum, the ankles' sum, then each pair's left less right.

    They are from the pelvis, in statures. A pair that lacks a joint is zero.
    """
    ends = (positions_m.take(ENDS, axis=-2) - positions_m[..., Joint.PELVIS, None, :]) / height_m
    missing = np.isnan(ends)
    return np.asarray((_PAIRS @ np.where(missing, 0.0, ends)) * (np.abs(_PAIRS) @ missing == 0))


def leftward(pairs: FloatArray, up: FloatArray) -> FloatArray:
    """Return [..., 3]: towards the person's left, and longer the better the evidence.

    It follows the lines of the wrists and of the ankles, whose swings cancel in walking, and
    takes the hands to be in front. Wrists that are close may be crossed, so they count less.
    """
    hands, wrists, ankles = pairs[..., 0, :], across(pairs[..., 2, :], up), pairs[..., 3, :]
    apart = dot(wrists, wrists)
    wrists = wrists * apart / (apart + _CLOSE_WRISTS**2)
    return across(wrists + 0.4 * ankles + 0.08 * cross(up, hands), up)


def lopsidedness(pairs: FloatArray, frame: FloatArray) -> FloatArray:
    """Return [..., 6]: how the wrists and ankles differ from a posture that is symmetric."""
    return np.asarray((pairs @ frame).reshape(*frame.shape[:-2], 12)[..., _LOPSIDED])
