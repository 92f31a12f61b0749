"""The spine, which bends in the plane at right angles to the line of the hips."""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.ik.limb import span_m
from motion_restore.vectors import body_frame

_MAX_BEND_RAD = math.radians(70.0)
_MAX_ASIDE = math.sin(math.radians(50.0))


def trunk_span_m(positions_m: FloatArray, lengths_m: FloatArray, doubt_m: float) -> float:
    """Return how far the neck should be from the pelvis.

    The spine keeps its seen bend, or else stays straight, as long as the seen distance is within
    `doubt_m` of that. A trunk that seems 5 mm short would otherwise tilt the chest by 7 degrees.
    """
    frame, aside_m, height_m, lower_m, upper_m = _sagittal(positions_m, lengths_m)
    forward_m, _, up_m = ((positions_m[Joint.SPINE] - positions_m[Joint.PELVIS]) @ frame).tolist()
    bend_rad = math.atan2(forward_m, up_m) + math.atan2(forward_m, height_m - up_m)
    wanted_m = float(span_m(lower_m, upper_m, 0.0 if math.isnan(bend_rad) else bend_rad))
    height_m = min(max(wanted_m, height_m - doubt_m), height_m + doubt_m)
    bent_m = float(span_m(lower_m, upper_m, _MAX_BEND_RAD))
    return math.hypot(min(max(height_m, bent_m), lower_m + upper_m), aside_m)


def place_spine(positions_m: FloatArray, lengths_m: FloatArray) -> FloatArray:
    """Return the spine's position. It bulges backwards, unless it was seen in front."""
    frame, _, height_m, lower_m, upper_m = _sagittal(positions_m, lengths_m)
    along_m = min((lower_m**2 + height_m**2 - upper_m**2) / (2 * height_m + 1e-12), lower_m)
    bulge_m = math.sqrt(max(lower_m**2 - along_m**2, 0.0))
    arched = (positions_m[Joint.SPINE] - positions_m[Joint.PELVIS]) @ frame[:, 0] > 0
    offset_m = frame @ (bulge_m if arched else -bulge_m, 0.0, along_m)
    return np.asarray(positions_m[Joint.PELVIS] + offset_m)


def _sagittal(
    positions_m: FloatArray, lengths_m: FloatArray
) -> tuple[FloatArray, float, float, float, float]:
    """Return the trunk's frame, the neck's y and z in it, and the two bones seen from the side."""
    trunk_m = positions_m[Joint.NECK] - positions_m[Joint.PELVIS]
    frame = body_frame(positions_m[Joint.LEFT_HIP] - positions_m[Joint.RIGHT_HIP], trunk_m)
    _, aside_m, height_m = (trunk_m @ frame).tolist()
    lower_m, upper_m = lengths_m[Joint.SPINE : Joint.HEAD].tolist()
    aside_m = min(abs(aside_m), _MAX_ASIDE * upper_m)
    return frame, aside_m, height_m, lower_m, math.sqrt(upper_m**2 - aside_m**2)
