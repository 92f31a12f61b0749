"""The torso's bounding box, which elbows and knees stay out of."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.vectors import across, body_frame, norm, unit

_HALF_DEPTH, _HALF_WIDTH = 0.062, 0.088  # shares of stature


def depth_in_torso_m(points_m: FloatArray, positions_m: FloatArray, height_m: float) -> FloatArray:
    """Return [...]: how far points [..., 3] are inside the box of the joints [20, 3], or 0.

    The box runs from the pelvis to the neck, and faces midway between the hips and the shoulders.
    """
    pelvis_m, neck_m = positions_m[Joint.PELVIS], positions_m[Joint.NECK]
    hips, shoulders = (
        unit(positions_m[Joint.LEFT_HIP] - pelvis_m),
        unit(positions_m[Joint.LEFT_SHOULDER] - neck_m),
    )
    trunk_m = neck_m - pelvis_m
    frame = body_frame(across(hips + shoulders, unit(trunk_m)), trunk_m)
    halves_m = _HALF_DEPTH * height_m, _HALF_WIDTH * height_m, norm(trunk_m)[0] / 2
    inside_m = halves_m - np.abs((points_m - (pelvis_m + neck_m) / 2) @ frame)
    return np.asarray(np.maximum(inside_m.min(axis=-1), 0.0))
