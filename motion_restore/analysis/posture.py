"""Clinical joint angles and foot heights. Zero is upright stance with the arms down."""

import math
from dataclasses import dataclass

import numpy as np

from motion_restore.analysis.segments import Segments
from motion_restore.analysis.swing import OverheadSwing, elevation, swing
from motion_restore.analysis.vectors import UNKNOWN, Axes, Vector, angle_between, cross, dot
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import ARMS, LEGS, SIDES, Joint, Limb
from motion_restore.body.points import Points, Source
from motion_restore.body.proportions import (
    ANKLE_HEIGHT_RATIO,
    DEFAULT_HEIGHT_M,
    FOOT_SLOPE_RAD,
    LENGTH_RATIOS,
)
from motion_restore.stamped import Stamped

LIMB_MEASURES = (
    "shoulder_flexion",
    "shoulder_abduction",
    "shoulder_elevation",
    "elbow_flexion",
    "hip_flexion",
    "hip_abduction",
    "knee_flexion",
    "ankle_dorsiflexion",
    "foot_height",
)
TRUNK_MEASURES = ("trunk_flexion", "trunk_side_bend", "trunk_rotation")
POSTURE_NAMES = (*(f"{side}_{name}" for side in SIDES for name in LIMB_MEASURES), *TRUNK_MEASURES)


def unit_of(name: str) -> str:
    """Return the unit in which people read a measure: `deg` or `m`."""
    return "m" if name.endswith("height") else "deg"


_TO_READABLE = np.array([1.0 if unit_of(name) == "m" else 180 / np.pi for name in POSTURE_NAMES])
_SHANK_RATIO = float(LENGTH_RATIOS[Joint.LEFT_ANKLE])
_BALL_HEIGHT_RATIO = ANKLE_HEIGHT_RATIO - LENGTH_RATIOS[Joint.LEFT_FOOT] * math.sin(FOOT_SLOPE_RAD)
_MAX_HYPEREXTENSION_RAD = math.radians(20.0)
_HYPEREXTENSION_FADE_RAD = math.radians(5.0)


@dataclass(frozen=True, eq=False)
class Posture(Stamped):
    """`values` follows `POSTURE_NAMES`, in radians and metres, with NaN where unobservable."""

    values: FloatArray

    @property
    def readable(self) -> FloatArray:
        """The values in degrees and metres."""
        return np.asarray(self.values * _TO_READABLE)


class PostureAnalyzer:
    """Measures from positions alone, so a saved motion gives the angles that were shown live."""

    def __init__(self) -> None:
        self._shoulders = {side: OverheadSwing() for side in SIDES}

    def step(self, points: Points) -> Posture:
        """Return the posture. A joint with confidence 0 is unseen, wherever it was placed."""
        body = Segments(points)
        values: list[float] = []
        for side in SIDES:
            foot = LEGS[side].tip
            if points.source[foot] == Source.INFERRED:
                body.joints_m[foot] = UNKNOWN  # nothing above the ankle says how it is bent
            values += self._arm(body, side)
            values += _leg(body, side)
        return Posture(points.stamp_ns, np.array([*values, *_trunk(body)]))

    def _arm(self, body: Segments, side: str) -> tuple[float, ...]:
        arm = ARMS[side]
        upper = body.bone(arm.root, arm.middle)
        hanging = body.thorax.hanging(upper, side)
        elbow_rad = angle_between(upper, body.bone(arm.middle, arm.end))
        return (*self._shoulders[side].step(hanging), elevation(hanging), elbow_rad)


def _leg(body: Segments, side: str) -> tuple[float, ...]:
    leg = LEGS[side]
    thigh, shank = body.bone(leg.root, leg.middle), body.bone(leg.middle, leg.end)
    return (
        *swing(body.pelvis.hanging(thigh, side)),
        _knee_flexion(thigh, shank, body.hips),
        angle_between(shank, body.bone(leg.end, leg.tip)) - (math.pi / 2 - FOOT_SLOPE_RAD),
        _foot_height(body.joints_m, leg),
    )


def _knee_flexion(thigh: Vector, shank: Vector, hips: Vector) -> float:
    """Return the bend of the knee, negative where it is slight and goes the wrong way."""
    bend_rad = angle_between(thigh, shank)
    hinge = cross(thigh, shank)
    alignment = dot(hinge, hips) / (math.hypot(*hinge) + 1e-9)
    if math.isnan(alignment):
        return bend_rad
    # The sign passes smoothly through zero, so a straight knock knee does not flicker.
    excess = max(bend_rad - _MAX_HYPEREXTENSION_RAD, 0.0) / _HYPEREXTENSION_FADE_RAD
    return bend_rad * min(max(3 * alignment + excess, -1.0), 1.0)


def _foot_height(joints_m: list[Vector], leg: Limb) -> float:
    """Return the height of the sole's lower end: the heel or the ball."""
    shank_m = math.dist(joints_m[leg.middle], joints_m[leg.end])
    stature_m = DEFAULT_HEIGHT_M if math.isnan(shank_m) else shank_m / _SHANK_RATIO
    heel_m = joints_m[leg.end][2] - ANKLE_HEIGHT_RATIO * stature_m
    ball_m = float(joints_m[leg.tip][2] - _BALL_HEIGHT_RATIO * stature_m)
    return ball_m if ball_m < heel_m else heel_m


def _trunk(body: Segments) -> tuple[float, ...]:
    """Return the lean forward and to the left, and the shoulders' turn to the left."""
    forward, left, down = body.heading.hanging(body.trunk, "left")
    square = Axes.from_up(body.trunk, body.hips)
    turn_rad = math.atan2(-dot(body.shoulders, square.forward), dot(body.shoulders, square.left))
    return (*swing((forward, left, -down)), turn_rad)
