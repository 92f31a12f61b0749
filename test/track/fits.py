"""The scenes that the body fit is tested on, and what it makes of them."""

import numpy as np

from motion_restore.animation.script import both, one
from motion_restore.body.joints import LEGS
from motion_restore.body.motion import Motion
from motion_restore.sim.rigs import front_rig
from motion_restore.track.fit.fitter import BodyFit
from test.track.sightings import (
    squat,
    there_and_back,
)

SQUAT = squat()
PAIR, SIDE_PAIR = front_rig(seed=1), front_rig((60, 120), centre_m=(0.2, 0, 0.8))
SEATED = both(hip_flexion=90, knee_flexion=90)
LEFT_LEG = list(LEGS["left"][1:])


def fitted(rig, groups, person=None):
    return list(map(BodyFit(rig, person=person).step, groups))


def positions_m(frames):
    return Motion.from_points(frames).positions_m


def errors_m(frames, truth):
    return np.delete(np.linalg.norm(positions_m(frames) - truth.positions_m, axis=2), 1, axis=1)


def seated_extension(least_deg):
    return there_and_back(SEATED, one("left", knee_flexion=least_deg))
