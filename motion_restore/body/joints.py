"""The 20 joints and how they connect."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from motion_restore.arrays import IntArray


class Joint(IntEnum):
    """A joint, as its row in every array of joints. Parents come before their children."""

    PELVIS = 0  # midway between the hips
    SPINE = 1
    NECK = 2  # midway between the shoulders
    HEAD = 3  # its centre
    LEFT_SHOULDER = 4
    LEFT_ELBOW = 5
    LEFT_WRIST = 6
    LEFT_HAND = 7  # the knuckles
    LEFT_HIP = 8
    LEFT_KNEE = 9
    LEFT_ANKLE = 10
    LEFT_FOOT = 11  # the ball
    RIGHT_SHOULDER = 12
    RIGHT_ELBOW = 13
    RIGHT_WRIST = 14
    RIGHT_HAND = 15
    RIGHT_HIP = 16
    RIGHT_KNEE = 17
    RIGHT_ANKLE = 18
    RIGHT_FOOT = 19


class Limb(NamedTuple):
    """An arm (shoulder, elbow, wrist, hand) or a leg (hip, knee, ankle, foot)."""

    root: Joint
    middle: Joint
    end: Joint
    tip: Joint


JOINT_COUNT = len(Joint)
JOINT_NAMES = tuple(joint.name.lower() for joint in Joint)
SIDES = ("left", "right")


def sided(side: str, part: str) -> Joint:
    """Return the joint of one side, such as `sided("left", "knee")`."""
    return Joint[f"{side}_{part}".upper()]


def _limbs(*parts: str) -> dict[str, Limb]:
    return {side: Limb(*(sided(side, part) for part in parts)) for side in SIDES}


ARMS = _limbs("shoulder", "elbow", "wrist", "hand")
LEGS = _limbs("hip", "knee", "ankle", "foot")
LIMBS = (*ARMS.values(), *LEGS.values())


def _parents() -> IntArray:
    parents = np.maximum(np.arange(JOINT_COUNT) - 1, 0)
    parents[[arm.root for arm in ARMS.values()]] = Joint.NECK
    parents[[leg.root for leg in LEGS.values()]] = Joint.PELVIS
    return parents


def _mirror() -> IntArray:
    mirror = np.arange(JOINT_COUNT)
    for limbs in (ARMS, LEGS):
        mirror[[*limbs["left"], *limbs["right"]]] = [*limbs["right"], *limbs["left"]]
    return mirror


PARENTS = _parents()
"""Each joint's parent. The pelvis is its own, so `positions - positions[PARENTS]` is the bones."""

MIRROR = _mirror()
"""Each joint's twin on the other side of the body."""

GIRDLES = {
    Joint.NECK: [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER],
    Joint.PELVIS: [Joint.LEFT_HIP, Joint.RIGHT_HIP],
}
"""The joints that lie midway between two others."""

HALVES = np.array([np.isin(range(JOINT_COUNT), [*limbs.values()]) for limbs in (ARMS, LEGS)])
"""[2, 20]: which joints belong to the arms, and which to the legs."""

BONES = tuple((Joint(PARENTS[joint]), joint) for joint in Joint if joint != Joint.PELVIS)
"""The 19 (parent, child) pairs. A bone is named after its child."""
