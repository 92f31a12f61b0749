"""The pairs of joints that keep their distance in the fit. `figure.hpp` has the same."""

import numpy as np

from motion_restore.arrays import BoolArray
from motion_restore.body.joints import GIRDLES, LIMBS, Joint

LINKS = (
    (Joint.PELVIS, Joint.NECK),
    (Joint.NECK, Joint.HEAD),
    (Joint.RIGHT_SHOULDER, Joint.LEFT_SHOULDER),
    (Joint.RIGHT_HIP, Joint.LEFT_HIP),
    *((limb[bone], limb[bone + 1]) for limb in LIMBS for bone in range(3)),
)
"""Four of the trunk, then three of each limb."""

STARTS, ENDS = np.array(LINKS).T.copy()
TRUNK, HEAD, SHOULDERS, HIPS = range(4)
OF_LIMBS = slice(HIPS + 1, None)

BUILD_SIZE = len(LINKS) + 3
LENGTHS, FLOOR = slice(len(LINKS)), slice(len(LINKS), None)
"""The parts of the build."""

_PARTS = np.array([GIRDLES.get(joint, [joint, joint]) for joint in Joint]).T.copy()


def whole(joints: BoolArray) -> BoolArray:
    """Return [20]: what the fit places, given these. A girdle's middle needs both its sides."""
    placed = joints[_PARTS[0]] & joints[_PARTS[1]]
    placed[Joint.SPINE] = False
    return np.asarray(placed)
