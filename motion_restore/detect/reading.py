"""What a landmark network makes of one crop, and how sure it may be."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import BoolArray, ByteArray, FloatArray
from motion_restore.detect.appearance import contrast
from motion_restore.detect.network import Network, sigmoid

COUNT = 39
"""BlazePose's landmarks."""

_HIPS, _KNEES, _BELOW_KNEES = [23, 24], [25, 26], list(range(27, 33))
_MIN_HEAT, _FAIR_HEAT, _STRONG_HEAT = 0.1, (0.2, 0.4), 0.7
_HINGES_AND_ENDS = np.array([13, 14, 15, 16, 25, 26, 27, 28])
_CONFIDENCE_BY_HEAT = (0.4, 0.8), (0.52, 1.0)
_OUTLINE_LEVELS = (3.0, 8.0)
_GUESSED_HIP = 0.6  # it is placed from the trunk above it
_HEAT_WINDOW = np.arange(-5, 6)
_APART_PX = 16.0  # about a third of the trunk
_BETTER_SHARE = 2 / 3


class Reading(NamedTuple):
    """The landmarks. `in_crop_m` is the network's 3D guess, in the crop's axes."""

    in_crop_px: FloatArray
    confidence: FloatArray
    in_crop_m: FloatArray

    def merged(self, better: "Reading") -> "Reading":
        """Return a weighted mean of two networks' readings, whose errors partly cancel.

        Where they are far apart, one has mistaken a side or a limb, and the `better` stands alone.
        """
        apart = np.hypot(*(self.in_crop_px - better.in_crop_px).T) > _APART_PX
        shares = np.where(apart, 1.0, _BETTER_SHARE)
        return Reading(*(a + (shares * (b - a).T).T for a, b in zip(self, better, strict=True)))


def read(
    network: Network,
    crop: ByteArray,
    min_presence: float,
    in_image: Callable[[FloatArray], BoolArray],
) -> Reading | None:
    """Return the person in a crop, if any. `in_image` tells which of its pixels the camera saw."""
    raw, presence, heat, solid = network.run(crop)
    if presence[0] < min_presence:
        return None
    rows = raw.reshape(COUNT, 5)  # x, y, depth, visibility, presence
    shares, peaks = _refined(rows[:, :2].astype(np.float64) / len(crop), heat)
    in_crop_px = shares * len(crop)
    confidence = sigmoid(rows[:, 3:].min(axis=1)) * in_image(in_crop_px)
    _doubt_hidden_legs(confidence, crop, in_crop_px, peaks)
    # A limb that cannot be told from the trunk behind it counts as visible, but has less heat.
    most = np.interp(peaks[_HINGES_AND_ENDS], *_CONFIDENCE_BY_HEAT)
    confidence[_HINGES_AND_ENDS] = np.minimum(confidence[_HINGES_AND_ENDS], most)
    return Reading(in_crop_px, confidence, solid.reshape(COUNT, 3).astype(np.float64))


def _doubt_hidden_legs(
    confidence: FloatArray, crop: ByteArray, in_crop_px: FloatArray, peaks: FloatArray
) -> None:
    """Lower the confidence in legs behind furniture, which the network draws and calls visible.

    A knee shows if its heat map has a strong peak, or a fair one on something with an outline.
    Furniture hides both, so one that shows is enough.
    """
    if peaks[_KNEES].max() < _STRONG_HEAT:
        levels = [contrast(crop, at_px) for at_px in in_crop_px[_KNEES]]
        outlined = np.interp(levels, _OUTLINE_LEVELS, (0, 1))
        confidence[_KNEES] *= max(outlined * np.interp(peaks[_KNEES], _FAIR_HEAT, (0, 1)))
    knees = confidence[_KNEES].max()
    if knees < 0.5:
        confidence[_BELOW_KNEES] = confidence[_BELOW_KNEES].clip(max=knees)
        confidence[_HIPS] = confidence[_HIPS].clip(max=_GUESSED_HIP)


def _refined(shares: FloatArray, heat: NDArray[np.float32]) -> tuple[FloatArray, FloatArray]:
    """Move each landmark to the peak of its heat map nearby, if any, and give that peak's height.

    The regressed landmarks lean towards an average pose, and a plain centroid of a window about
    them keeps some of that lean. Raising the heat to its fourth power leaves only the peak.
    """
    cells = len(heat)
    around = np.floor(shares * cells).astype(np.intp)[:, :, None] + _HEAT_WINDOW
    valid = (around >= 0) & (around < cells)
    columns, rows = around.clip(0, cells - 1).swapaxes(0, 1)
    channels = np.arange(COUNT)[:, None, None]
    flat_cells = cells * rows[:, :, None] + columns[:, None]  # quicker than three indices
    patches = sigmoid(heat.take(flat_cells * COUNT + channels))
    patches *= valid[:, 1, :, None] & valid[:, 0, None, :]
    peaks = patches.max(axis=(1, 2))
    patches = np.square(patches * patches)
    marginals = np.stack([patches.sum(axis=1), patches.sum(axis=2)], axis=1)
    centroids = (marginals * around).sum(axis=2) / (marginals.sum(axis=2) + 1e-12) / cells
    return np.where(peaks[:, None] >= _MIN_HEAT, centroids, shares), peaks
