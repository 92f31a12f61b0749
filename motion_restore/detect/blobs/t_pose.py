"""Noticing a T-pose in a silhouette, and where its joints are."""

from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.body.joints import ARMS, JOINT_COUNT, LEGS, SIDES, Joint
from motion_restore.body.proportions import LENGTH_RATIOS

_MIN_HEIGHT_PX = 50
_REACH_RANGE = (0.14, 0.72)  # of the height; the far arm of a slanted view is short
_ARM_LEVEL_RANGE = (0.72, 0.89)
_MAX_ARM_SLOPE = 0.7
_MAX_ARM_THICKNESS = 0.11
_ANKLE_ABOVE_TOES = 0.06  # toes are nearer the camera, and so lower in its image
_FINGERS = 0.035  # of the height, beyond the knuckles
_ALONG_ARM = np.cumsum([*LENGTH_RATIOS[list(ARMS["left"])], _FINGERS])
_ARM_SHARES = _ALONG_ARM[:-1] / _ALONG_ARM[-1]
_QUARTER_TURN = np.array([[0, -1], [1, 0]])


@dataclass(frozen=True, eq=False)
class TPose:
    """A person with their arms out: `pixels` [n, 2], `joints_px` [20, 2] and the unit `up`."""

    pixels: IntArray
    joints_px: FloatArray
    up: IntArray
    height_px: float


def find_t_pose(pixels: IntArray) -> TPose | None:
    """Return the T-pose that silhouette pixels [n, 2] show, whichever way up the camera is."""
    axes = np.array([[1, 0], [0, -1]])
    for _ in range(4):
        upright = (pixels @ axes.T).astype(np.float64)
        if (joints := _upright_joints(upright)) is not None:
            return TPose(pixels, joints @ axes, axes[1], float(np.ptp(upright[:, 1])))
        axes = _QUARTER_TURN @ axes
    return None


def _upright_joints(points: FloatArray) -> FloatArray | None:
    """Return the joints of points [n, 2] that run right and up."""
    x, y = points.T
    height = float(np.ptp(y))
    if height < _MIN_HEIGHT_PX:
        return None
    up = (y - y.min()) / height
    head, waist = up > 0.9, abs(up - 0.6) < 0.05
    if not waist.any() or np.ptp(x[abs(up - 0.5) < 0.15]) > 0.42 * height:
        return None
    trunk_x = (np.median(x[head]) + np.median(x[waist])) / 2
    high = up > 0.55
    reaches = np.array([x[high].max() - trunk_x, trunk_x - x[high].min()])
    if not (_REACH_RANGE[0] * height < reaches.min() <= reaches.max() < _REACH_RANGE[1] * height):
        return None
    out = (x - trunk_x) / np.where(x > trunk_x, *reaches)
    joints = np.empty((JOINT_COUNT, 2))
    # Someone who faces the camera has their left on the image's right.
    for side, sign in zip(SIDES, (1, -1), strict=True):
        if (arm := _arm(points, np.where(high, sign * out, 0.0), height)) is None:
            return None
        joints[list(ARMS[side])] = arm
    neck_level = (joints[[arm.root for arm in ARMS.values()], 1].mean() - y.min()) / height
    if not _ARM_LEVEL_RANGE[0] < neck_level < _ARM_LEVEL_RANGE[1]:
        return None
    skull = (up > 0.87) & (abs(out) < 0.3)
    if not skull.any() or not _add_feet(joints, points[up < 0.1], height):
        return None
    joints[Joint.HEAD] = points[skull].mean(axis=0)
    complete_standing(joints)
    return joints


def _arm(points: FloatArray, out: FloatArray, height: float) -> FloatArray | None:
    """Return an arm's four joints, if the points beyond the trunk are a thin, level bar."""
    bar = out > 0.45
    if len(np.unique(points[bar, 0])) < 0.05 * height:
        return None
    slope, origin = np.polyfit(out[bar], points[bar], 1)
    thickness = np.sqrt(12) * np.std(points[bar, 1] - slope[1] * out[bar])
    if thickness > _MAX_ARM_THICKNESS * height or abs(slope[1]) > _MAX_ARM_SLOPE * abs(slope[0]):
        return None
    return np.asarray(origin + _ARM_SHARES[:, None] * slope)


def _add_feet(joints: FloatArray, feet: FloatArray, height: float) -> bool:
    """Fill in the ankles and feet from the lowest points, unless those are no pair of feet."""
    if not 0.03 * height < np.ptp(feet[:, 0]) < 0.45 * height:
        return False
    left = feet[:, 0] > feet[:, 0].mean()
    for leg, foot in zip(LEGS.values(), (feet[left], feet[~left]), strict=True):
        above_sole = foot[:, 1] - foot[:, 1].min()
        joints[leg.tip] = foot[above_sole < 0.04 * height].mean(axis=0)
        joints[leg.end] = (
            foot[above_sole >= np.median(above_sole), 0].mean(),
            foot[:, 1].min() + _ANKLE_ABOVE_TOES * height,
        )
    return True


def complete_standing(joints: FloatArray) -> None:
    """Place the trunk and legs of joints [20, n] by the usual ratios, from shoulders and ankles."""
    shoulders = joints[[arm.root for arm in ARMS.values()]]
    ankles = joints[[leg.end for leg in LEGS.values()]]
    neck, base = shoulders.mean(axis=0), ankles.mean(axis=0)
    stack = np.cumsum(LENGTH_RATIOS[[Joint.LEFT_ANKLE, Joint.LEFT_KNEE, Joint.SPINE, Joint.NECK]])
    trunk = base + (stack[1:, None] / stack[-1]) * (neck - base)
    joints[[Joint.PELVIS, Joint.SPINE, Joint.NECK]] = trunk
    narrowing = LENGTH_RATIOS[Joint.LEFT_HIP] / LENGTH_RATIOS[Joint.LEFT_SHOULDER]
    hips = trunk[0] + narrowing * (shoulders - neck)
    joints[[leg.root for leg in LEGS.values()]] = hips
    joints[[leg.middle for leg in LEGS.values()]] = ankles + stack[0] / stack[1] * (hips - ankles)
