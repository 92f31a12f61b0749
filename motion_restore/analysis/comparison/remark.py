"""The largest difference between two aligned movements, in words."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import ARMS, LEGS, PARENTS, Joint
from motion_restore.library.clip import Clip, unit

_NOTICEABLE_DEG = 8.0
_CAUSE_SHARE = 0.5
_WAYS = (("back", "forward"), ("to the right", "to the left"), ("down", "up"))
_SEGMENTS = {
    Joint.SPINE: "trunk",
    Joint.NECK: "trunk",
    Joint.HEAD: "head",
    **{
        joint: f"{side} {name}"
        for limbs, names in (
            (ARMS, ("shoulder", "upper arm", "forearm", "hand")),
            (LEGS, ("hip", "thigh", "shin", "foot")),
        )
        for side, limb in limbs.items()
        for joint, name in zip(limb, names, strict=True)
    },
}


def describe(clip: Clip, template: Clip, unusual: FloatArray) -> str:
    """Word how the most `unusual` [20] bone differs, among those that differ noticeably."""
    apart_deg = _angles_deg(clip.directions, template.directions)
    candidates = np.where(apart_deg.max(axis=0) >= _NOTICEABLE_DEG, unusual, 0.0)
    if not candidates.any():
        return "Close to the reference."
    bone = Joint(int(candidates.argmax()))
    # A leaning trunk takes the head and shoulders with it, and is the thing to correct.
    if candidates[PARENTS[bone]] > _CAUSE_SHARE * candidates[bone]:
        bone = Joint(PARENTS[bone])
    done, wanted = clip.directions[:, bone], template.directions[:, bone]
    frame = apart_deg[:, bone].argmax()
    largest_deg = apart_deg[frame, bone]
    swing_deg, wanted_deg = (_angles_deg(each, each[0]).max() for each in (done, wanted))
    if abs(swing_deg - wanted_deg) > largest_deg / 2 and wanted_deg > largest_deg / 2:
        way = "less" if swing_deg < wanted_deg else "more"
        difference = f"moved {abs(swing_deg - wanted_deg):.0f}° {way}"
    else:
        offset = done[frame] - wanted[frame]
        axis = np.abs(offset).argmax()
        difference = f"pointed {largest_deg:.0f}° further {_WAYS[axis][int(offset[axis] > 0)]}"
    return f"The {_SEGMENTS[bone]} {difference} than in the reference."


def _angles_deg(first: FloatArray, second: FloatArray) -> FloatArray:
    cosines = (unit(first) * unit(second)).sum(axis=-1)
    return np.asarray(np.degrees(np.arccos(np.clip(cosines, -1.0, 1.0))))
