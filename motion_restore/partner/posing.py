"""Changes to the partner's joints [20, 3], in place, that keep every bone's length."""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import HALVES, JOINT_COUNT, LEGS, Joint
from motion_restore.body.proportions import FOOT_SLOPE_RAD, Proportions
from motion_restore.ik.limb import solve_limb
from motion_restore.partner.shape import ELBOWS, HANDS, SHOULDERS, WRISTS
from motion_restore.vectors import UP, across, cross, dot, norm, unit

_HIPS, _KNEES, _ANKLES, _FEET = np.array(list(LEGS.values())).T
_UPPER_BODY = np.flatnonzero(~HALVES[1][:JOINT_COUNT])
_SIDEWAYS = np.array([[1.0], [-1.0]])
_LONGEST_LEG = 0.998  # a knee snaps as it comes straight
_LOWEST = 0.5  # of the pelvis's standing height
_STRAIGHTENING = 0.88  # of the arm's length: beyond this the hand comes into line


def lean(positions_m: FloatArray, joint: int, by_m: FloatArray, most_rad: float) -> None:
    """Turn the upper body about the pelvis, so that a joint moves about `by_m` in its direction."""
    pelvis_m = positions_m[Joint.PELVIS].copy()
    moment = cross(positions_m[joint] - pelvis_m, unit(by_m))
    lever_m = float(norm(moment)[0])
    # A short lever gains nothing by turning, and the second factor makes it stop trying.
    angle_rad = min(float(norm(by_m)[0]) * lever_m / (lever_m**2 + 0.01), most_rad)
    axis, offsets_m = unit(moment), positions_m[_UPPER_BODY] - pelvis_m
    along_m = dot(offsets_m, axis) * axis
    turned_m = math.cos(angle_rad) * (offsets_m - along_m) + math.sin(angle_rad) * cross(
        axis, offsets_m
    )
    positions_m[_UPPER_BODY] = pelvis_m + along_m + turned_m


def settle(
    positions_m: FloatArray, ankles_m: FloatArray, left: FloatArray, body: Proportions
) -> None:
    """Lower the body until both legs reach their ankles."""
    hips_m = positions_m[Joint.PELVIS] + _SIDEWAYS * body.lengths_m[_HIPS[0]] * left
    leg_m = _LONGEST_LEG * (body.lengths_m[_KNEES[0]] + body.lengths_m[_ANKLES[0]])
    spans_m = hips_m - ankles_m
    tallest_m = np.sqrt(
        np.maximum(leg_m**2 - (spans_m[:, :2] ** 2).sum(axis=1), (_LOWEST * leg_m) ** 2)
    )
    positions_m[:, 2] -= max((spans_m[:, 2] - tallest_m).max(), 0.0)


def plant_legs(
    positions_m: FloatArray,
    ankles_m: FloatArray,
    toes: FloatArray,
    left: FloatArray,
    body: Proportions,
) -> None:
    """Join the pelvis to the ankles [2, 3], with the knees over the level directions `toes`."""
    hip_m, thigh_m, shank_m, foot_m = body.lengths_m[list(LEGS["left"])]
    pelvis_m = positions_m[Joint.PELVIS]
    line = unit(across(left, unit(positions_m[Joint.SPINE] - pelvis_m)))
    positions_m[_HIPS] = hips_m = pelvis_m + _SIDEWAYS * hip_m * line
    positions_m[_KNEES], positions_m[_ANKLES] = solve_limb(hips_m, ankles_m, thigh_m, shank_m, toes)
    slope = math.cos(FOOT_SLOPE_RAD) * toes - math.sin(FOOT_SLOPE_RAD) * UP
    positions_m[_FEET] = positions_m[_ANKLES] + foot_m * slope


def reach(
    positions_m: FloatArray, arm: int, target_m: FloatArray, pole: FloatArray, body: Proportions
) -> None:
    """Put a hand on the target, pointing as it did as far as the arm's length allows."""
    joints = elbow, wrist, hand = [ELBOWS[arm], WRISTS[arm], HANDS[arm]]
    upper_m, lower_m, hand_m = body.lengths_m[joints]
    shoulder_m = positions_m[SHOULDERS[arm]]
    span_m = target_m - shoulder_m
    stretch = float(norm(span_m)[0]) / (upper_m + lower_m + hand_m)
    in_line = min(max((stretch - _STRAIGHTENING) / (1 - _STRAIGHTENING), 0.0), 1.0)
    pointing = (positions_m[hand] - positions_m[wrist]) / hand_m
    pointing = unit((1 - in_line) * pointing + (in_line + 1e-6) * unit(span_m))
    positions_m[elbow], positions_m[wrist] = solve_limb(
        shoulder_m, target_m - hand_m * pointing, upper_m, lower_m, pole
    )
    positions_m[hand] = positions_m[wrist] + hand_m * pointing
