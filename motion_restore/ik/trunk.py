"""Filling in the trunk's unseen joints."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.body.pose import Pose
from motion_restore.body.proportions import Proportions
from motion_restore.ik.bones import GIRDLES
from motion_restore.ik.vectors import body_frame, unit

TRUNK = [Joint.PELVIS, Joint.NECK, Joint.HEAD, *GIRDLES[Joint.NECK], *GIRDLES[Joint.PELVIS]]


def complete_trunk(positions_m: FloatArray, proportions: Proportions) -> FloatArray:
    """Return the positions with every trunk joint but the spine filled in."""
    rest_m = Pose.standing(proportions).positions_m(proportions)
    pairs_m = np.nan_to_num(positions_m[4:11] - positions_m[12:19])
    girdles_m = pairs_m[0] + pairs_m[4]
    left = girdles_m if girdles_m.any() else pairs_m.sum(axis=0)
    ups = [positions_m[top] - positions_m[Joint.PELVIS] for top in (Joint.NECK, Joint.HEAD)]
    up = unit(next((up for up in ups if np.isfinite(up[0])), np.array([0.0, 0.0, 1.0])))
    guess_m = rest_m @ body_frame(left - (left @ up) * up, up).T
    guess_m += np.nanmean((positions_m - guess_m)[TRUNK], axis=0)
    filled_m = positions_m.copy()
    filled_m[TRUNK] = np.where(np.isnan(positions_m), guess_m, positions_m)[TRUNK]
    return filled_m
