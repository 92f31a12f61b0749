"""Poses with known angles, built by turning single joints of the body model."""

import numpy as np
from scipy.spatial.transform import Rotation

from motion_restore.body.joints import Joint
from motion_restore.body.motion import Motion
from motion_restore.body.pose import Pose
from motion_restore.body.proportions import Proportions

BODY = Proportions.from_height(1.75)
RATE_HZ = 30


def posed(**turns_deg):
    """Return [..., 20, 3], given each turned joint's rotation vector in degrees."""
    vectors = {name: np.stack(np.broadcast_arrays(*turn), -1) for name, turn in turns_deg.items()}
    frames = np.broadcast_shapes((), *(vector.shape[:-1] for vector in vectors.values()))
    rest = Pose.standing(BODY)
    rotations = np.tile(rest.rotations, (*frames, 1, 1, 1))
    for name, vector in vectors.items():
        turn = Rotation.from_rotvec(np.radians(vector))
        rotations[..., Joint[name.upper()], :, :] = turn.as_matrix()
    return Pose(np.tile(rest.pelvis_m, (*frames, 1)), rotations).positions_m(BODY)


def waves(*peaks, period_s=2.0, rest_s=0.5, hold_s=0.0, rate_hz=RATE_HZ):
    """Return a signal that rests at 0 and rises smoothly to each peak in turn."""
    rise = (1 - np.cos(np.linspace(0, np.pi, round(period_s * rate_hz / 2)))) / 2
    rest = np.zeros(round(rest_s * rate_hz))
    shape = np.concatenate([rise, np.ones(round(hold_s * rate_hz)), rise[::-1], rest])
    return np.concatenate([rest, *(peak * shape for peak in peaks)])


def squats(knee_deg, rate_hz=RATE_HZ, **turns_deg):
    """Return a motion with both knees at these angles and the feet on the floor."""
    for side in ("left", "right"):
        turns_deg.setdefault(f"{side}_hip", (0, -knee_deg / 2, 0))
        turns_deg[f"{side}_knee"] = (0, knee_deg, 0)
        turns_deg[f"{side}_ankle"] = (0, -knee_deg / 2, 0)
    positions_m = posed(**turns_deg)
    lift_m = positions_m[:, Joint.LEFT_ANKLE, 2] - posed()[Joint.LEFT_ANKLE, 2]
    positions_m[..., 2] -= lift_m[:, None]
    return Motion.from_rate(positions_m, rate_hz)


def moving(**turns_deg):
    return Motion.from_rate(posed(**turns_deg), RATE_HZ)
