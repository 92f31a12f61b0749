"""What is measured: each angle's name, the joints that it rests on, and what a body can do."""

import math
from typing import NamedTuple

from motion_restore.body.joints import ARMS, LEGS, LIMBS, MIRROR, SIDES, Joint


class Measure(NamedTuple):
    """A measure of the left side, or of the trunk or the neck. `angles.hpp` has its geometry.

    It shows best from the `view`: the `side`, the `front`, or `any`. A value beyond `possible_deg`
    is a tracking fault, and condemns the measures of the same joint with it. An `upright` measure
    is taken against gravity or the floor.
    """

    joints: tuple[Joint, ...]
    view: str
    possible_deg: tuple[float, float] = (-math.inf, math.inf)
    upright: bool = False


_ARM, _LEG = ARMS["left"], LEGS["left"]
_TRUNK = (Joint.PELVIS, Joint.NECK)
_THORAX = (*_TRUNK, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER)
_PELVIS = (*_TRUNK, Joint.LEFT_HIP, Joint.RIGHT_HIP)

_LIMBS = {
    "shoulder_flexion": Measure((*_THORAX, _ARM.middle), "side", (-100, 225)),
    "shoulder_abduction": Measure((*_THORAX, _ARM.middle), "front", (-100, 225)),
    "shoulder_elevation": Measure((*_THORAX, _ARM.middle), "any"),
    "elbow_flexion": Measure(_ARM[:3], "side", (-25, 165)),
    "hip_flexion": Measure((*_PELVIS, _LEG.middle), "side", (-55, 160)),
    "hip_abduction": Measure((*_PELVIS, _LEG.middle), "front", (-55, 100)),
    "knee_flexion": Measure(_LEG[:3], "side", (-25, 170)),
    "ankle_dorsiflexion": Measure(_LEG[1:], "side", (-80, 60)),
    "foot_height": Measure((_LEG.end,), "any", upright=True),
}
_TRUNK_MEASURES = {
    "trunk_flexion": Measure(_TRUNK, "side", upright=True),
    "trunk_side_bend": Measure(_TRUNK, "front", upright=True),
    "trunk_rotation": Measure((*_THORAX, *_PELVIS), "any", (-90, 90)),
}
_ROTATIONS = {
    "shoulder_rotation": Measure((*_THORAX, *_ARM[1:3]), "any", (-140, 140)),
    "hip_rotation": Measure((*_PELVIS, *_LEG[1:3]), "front", (-75, 95)),
}
_NECK = {
    "neck_flexion": Measure((*_THORAX, Joint.HEAD), "side", (-85, 90)),
    "neck_side_bend": Measure((*_THORAX, Joint.HEAD), "front", (-65, 65)),
    "neck_rotation": Measure((*_THORAX, Joint.HEAD), "front", (-100, 100)),
}


def _both_sides(measures: dict[str, Measure]) -> dict[str, Measure]:
    left = {f"left_{name}": measure for name, measure in measures.items()}
    right = {
        f"right_{name}": measure._replace(joints=tuple(map(Joint, MIRROR[list(measure.joints)])))
        for name, measure in measures.items()
    }
    return left | right


MEASURES = _both_sides(_LIMBS) | _TRUNK_MEASURES | _both_sides(_ROTATIONS) | _NECK
"""Every column of a posture. Programs rely on their order, so a new one goes at the end."""

POSTURE_NAMES = tuple(MEASURES)
LIMB_MEASURES = tuple(name.removeprefix("left_") for name in MEASURES if name.startswith("left_"))
AXIAL_MEASURES = tuple(name for name in MEASURES if not name.startswith(SIDES))
TRUNK_MEASURES, NECK_MEASURES = tuple(_TRUNK_MEASURES), tuple(_NECK)

TOGETHER = (
    *([joint] for joint in (Joint.PELVIS, Joint.SPINE, Joint.NECK)),
    *([limb.root] for limb in LIMBS),
    [limb.middle for limb in LIMBS],
    [limb.end for limb in LIMBS],
    [Joint.HEAD, *(limb.tip for limb in LIMBS)],
)
"""Joints that are nudged at once, which halves the work. No measure may rest on two of a group."""


def unit_of(name: str) -> str:
    """Return the unit in which people read a measure: `deg` or `m`."""
    return "m" if name.endswith("height") else "deg"
