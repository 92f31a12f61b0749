"""The usual ways of cheating at an exercise: changes from the person's own starting posture.

Each takes the body at rest, the body in any number of frames, and the working side.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from motion_restore.analysis.events import rounded
from motion_restore.analysis.posture import Posture
from motion_restore.analysis.samples import column
from motion_restore.analysis.segments import Axes, Segments
from motion_restore.analysis.withholding import CORRECTABLE, REASONS
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import ARMS, LEGS, Joint, Limb
from motion_restore.vectors import UP, angle_between, inner, norm

# How healthy collarbones follow a raised arm, in UI-PRMD's and IntelliRehab's correct clips.
_GIRDLE_FROM_RAD, _GIRDLE_SHARE = math.radians(70.0), 0.25
_DEEP_KNEE_RAD = math.radians(100.0)  # beyond it the line from hip to ankle is too short to go by
_CONTRACTURE_RAD = math.radians(30.0)  # a limb bent further at rest was never straightened
_LYING_RAD = math.radians(60.0)
_OF_A_SIDE = ("shoulder_hike", "knee_inward", "knee_bend", "elbow_bend")
_SHOWN_BY = {
    "trunk_lean": "trunk_flexion",
    **dict.fromkeys(("trunk_side_lean", "shoulder_hike", "pelvic_drop"), "trunk_side_bend"),
    "trunk_twist": "trunk_rotation",
    "knee_inward": "hip_abduction",
    "knee_bend": "knee_flexion",
    "elbow_bend": "elbow_flexion",
}


def _slope(vector: FloatArray, axis: FloatArray) -> FloatArray:
    """Return how far a vector is turned towards an axis, from lying square to it."""
    return math.pi / 2 - angle_between(vector, axis)


def _trunk_side_lean(rest: Segments, body: Segments, side: str) -> FloatArray:
    return np.abs(_slope(body.trunk, Axes.from_up(rest.trunk, body.hips).left))


def _twist(body: Segments) -> FloatArray:
    forward, left, _ = Axes.from_up(body.trunk, body.hips)
    return np.asarray(np.arctan2(inner(body.shoulders, forward), inner(body.shoulders, left)))


def _pelvic_drop(rest: Segments, body: Segments, side: str) -> FloatArray:
    """Return the tilt of the hips. Lying, they may roll or be hitched, and both count."""
    if angle_between(rest.trunk, UP) > _LYING_RAD:
        return angle_between(body.hips, rest.hips)
    return np.asarray(np.abs(_slope(body.hips, UP) - _slope(rest.hips, UP)))


def _shoulder_rise_m(rest: Segments, body: Segments, side: str) -> FloatArray:
    """Return how far a shoulder went both from the pelvis and towards the head.

    Sitting up does only the first, and nodding only the second.
    """

    def above_m(each: Segments, joint: Joint) -> FloatArray:
        offset_m = each.joints_m[..., ARMS[side].root, :] - each.joints_m[..., joint, :]
        return inner(offset_m, np.where(np.isnan(each.trunk), UP, each.trunk))

    rises_m = (above_m(body, joint) - above_m(rest, joint) for joint in (Joint.PELVIS, Joint.HEAD))
    return np.asarray(np.fmin(*rises_m))


def _shoulder_hike(rest: Segments, body: Segments, side: str) -> FloatArray:
    """Return the collarbone's lift, less what a raised arm naturally brings."""
    width_m = norm(rest.joints_m[Joint.LEFT_SHOULDER] - rest.joints_m[Joint.RIGHT_SHOULDER])
    lift_rad = np.arctan2(_shoulder_rise_m(rest, body, side), width_m / 2)
    up = np.where(np.isnan(body.trunk), UP, body.trunk)
    raised_rad = angle_between(body.bone(ARMS[side].middle, ARMS[side].root), up)
    return np.asarray(lift_rad - _GIRDLE_SHARE * np.maximum(raised_rad - _GIRDLE_FROM_RAD, 0.0))


def _bend(body: Segments, limb: Limb) -> FloatArray:
    return angle_between(body.bone(limb.root, limb.middle), body.bone(limb.middle, limb.end))


def _further_bend(rest: Segments, body: Segments, limb: Limb) -> FloatArray:
    return np.asarray(_bend(body, limb) - np.fmin(_bend(rest, limb), _CONTRACTURE_RAD))


def _valgus(body: Segments, side: str) -> FloatArray:
    """Return how far the thigh points inside the line from hip to ankle, seen from the front."""
    leg = LEGS[side]
    rightward = -Axes.from_up(body.bone(leg.root, leg.end), body.hips).left
    inward_rad = _slope(body.bone(leg.root, leg.middle), rightward) * (1 if side == "left" else -1)
    # The shank comes back out by as much, so the knee's own angle is double.
    return np.where(_bend(body, leg) > _DEEP_KNEE_RAD, np.nan, 2 * inward_rad)


COMPENSATIONS: dict[str, Callable[[Segments, Segments, str], FloatArray]] = {
    "trunk_lean": lambda rest, body, _: angle_between(body.trunk, rest.trunk),
    "trunk_side_lean": _trunk_side_lean,
    "trunk_twist": lambda rest, body, _: np.abs(_twist(body) - _twist(rest)),
    "shoulder_hike": _shoulder_hike,
    "pelvic_drop": _pelvic_drop,
    # Knees that start apart may come into line.
    "knee_inward": lambda rest, body, side: _valgus(body, side) - np.fmax(_valgus(rest, side), 0),
    "knee_bend": lambda rest, body, side: _further_bend(rest, body, LEGS[side]),
    "elbow_bend": lambda rest, body, side: _further_bend(rest, body, ARMS[side]),
}
"""Each compensation's size in radians, NaN where it cannot be observed."""


def find_compensations(
    limits_deg: Mapping[str, float],
    rest: Segments,
    body: Segments,
    sides: Iterable[str],
    lasting: int,
    posture: Posture,
) -> list[dict[str, Any]]:
    """Return those that passed their limits for `lasting` frames in a row, on the worse side.

    One that is within the error of `posture`, a frame of the movement, may be the cameras' own.
    """
    found, sides = [], list(sides)
    for name, limit_deg in limits_deg.items():
        sizes_deg = {
            side: math.degrees(_sustained(COMPENSATIONS[name](rest, body, side), lasting))
            for side in (sides if name in _OF_A_SIDE else sides[:1])
        }
        side = max(sizes_deg, key=sizes_deg.__getitem__)
        if not sizes_deg[side] > limit_deg or sizes_deg[side] < _doubt_deg(name, side, posture):
            continue
        found.append({"name": name, "value_deg": rounded(sizes_deg[side]), "limit_deg": limit_deg})
        if name in _OF_A_SIDE:
            found[-1]["side"] = side
        if name == "shoulder_hike":
            found[-1]["value_m"] = rounded(_sustained(_shoulder_rise_m(rest, body, side), lasting))
    return found


def _doubt_deg(name: str, side: str, posture: Posture) -> float:
    """Return the half-width of the angle that shows a compensation, or NaN if none is stated."""
    index = column(_SHOWN_BY[name], side)
    too_wide = REASONS[posture.reasons[index]] in CORRECTABLE
    return math.inf if too_wide else math.degrees(posture.half_widths[index])


def _sustained(sizes: FloatArray, lasting: int) -> float:
    """Return the largest size that was kept up for this many frames, or 0."""
    windows = np.lib.stride_tricks.sliding_window_view(sizes, min(lasting, len(sizes)))
    return float(np.fmax.reduce(windows.min(axis=1), initial=0.0))
