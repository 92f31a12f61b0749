"""The torso's bounding box, which elbows and knees stay out of."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.vectors import across, body_frame, norm, unit

_HALF_DEPTH, _HALF_WIDTH = 0.062, 0.088  # shares of stature
_CLEARANCE = 1.15  # the bone then draws the joint back a little, to keep its length


def depth_in_torso_m(points_m: FloatArray, positions_m: FloatArray, height_m: float) -> FloatArray:
    """Return [...]: how far points [..., 3] are inside the box of the joints [20, 3], or 0.

    The box runs from the pelvis to the neck, and faces midway between the hips and the shoulders.
    """
    _, local_m, halves_m = _in_box(points_m, positions_m, height_m)
    return np.asarray(np.maximum((halves_m - np.abs(local_m)).min(axis=-1), 0.0))


def out_of_torso_m(points_m: FloatArray, positions_m: FloatArray, height_m: float) -> FloatArray:
    """Return the points [n, 3], with those inside the box moved out by its front, back or side."""
    frame, local_m, halves_m = _in_box(points_m, positions_m, height_m)
    depths_m = halves_m - np.abs(local_m)
    nearest_face = np.eye(3)[depths_m[:, :2].argmin(axis=1)]
    moves_m = _CLEARANCE * np.copysign(depths_m, local_m) * nearest_face
    return points_m + np.where((depths_m > 0).all(axis=1, keepdims=True), moves_m @ frame.T, 0.0)


def _in_box(
    points_m: FloatArray, positions_m: FloatArray, height_m: float
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the box's frame, the points in it, and half of the box's size."""
    pelvis_m, neck_m = positions_m[Joint.PELVIS], positions_m[Joint.NECK]
    hips, shoulders = (
        unit(positions_m[Joint.LEFT_HIP] - pelvis_m),
        unit(positions_m[Joint.LEFT_SHOULDER] - neck_m),
    )
    trunk_m = neck_m - pelvis_m
    frame = body_frame(across(hips + shoulders, unit(trunk_m)), trunk_m)
    halves_m = np.array([_HALF_DEPTH * height_m, _HALF_WIDTH * height_m, norm(trunk_m)[0] / 2])
    return frame, (points_m - (pelvis_m + neck_m) / 2) @ frame, halves_m
