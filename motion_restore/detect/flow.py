"""Following landmarks to a later frame by optical flow, which is far cheaper than the network."""

import cv2
import numpy as np

from motion_restore.arrays import BoolArray, ByteArray, FloatArray

_WINDOW_PX = (11, 11)  # about a limb's width, in the network's crop
_LEVELS = 2
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
_MAX_RESIDUAL = 20.0  # grey levels

# Over so small a move, flow is as accurate as the network. Over a larger one it only beats
# dropping the frame.
_SMALL_MOVE_PX, _SMALL_MOVE_S = 2.0, 0.075
_LARGE_MOVE_PX = 8.0


def reach_px(age_s: float, hurry_s: float) -> float:
    """Return how far joints may be followed, `age_s` after the network looked. It may be 0."""
    if age_s <= 0:
        return 0.0
    return _LARGE_MOVE_PX if age_s < hurry_s else _SMALL_MOVE_PX * (age_s < _SMALL_MOVE_S)


def shifts_px(
    crops_grey: tuple[ByteArray, ByteArray],
    points_px: tuple[FloatArray, FloatArray],
    needed: BoolArray,
    within_px: float,
) -> FloatArray | None:
    """Return [points, 2]: how each has moved, or None if a `needed` one went far or was lost.

    Each pair is the earlier and the later. The later points are where they would be if still.
    """
    starts, unmoved = (points.astype(np.float32) for points in points_px)
    ends, found, residuals = cv2.calcOpticalFlowPyrLK(
        *crops_grey,
        starts,
        unmoved,
        winSize=_WINDOW_PX,
        maxLevel=_LEVELS,
        criteria=_STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    shifts = np.asarray(ends - points_px[1], np.float64)
    fair = (found[:, 0] > 0) & (residuals[:, 0] < _MAX_RESIDUAL) & (np.hypot(*shifts.T) < within_px)
    return shifts * fair[:, None] if fair[needed].all() else None
