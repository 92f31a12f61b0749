"""Bodies and observations that the tests of the solver share."""

import numpy as np

from motion_restore.body.joints import JOINT_COUNT, MIRROR, PARENTS, Joint
from motion_restore.body.limits import ALL_JOINTS, LOWER_RAD, UPPER_RAD
from motion_restore.body.motion import Motion
from motion_restore.body.pose import Pose
from motion_restore.body.proportions import Proportions
from motion_restore.ik.fit import ENDS

PERSON = Proportions.from_height(1.7)
STANDING_M = Pose.standing(PERSON).positions_m(PERSON)
SIX = [Joint.PELVIS, Joint.HEAD, *ENDS]
DETECTED = [joint for joint in Joint if joint != Joint.SPINE]


def posed(**angles_deg):
    """Return positions, given joints' three angles such as `left_elbow=(90, 0, 0)`."""
    angles_rad = np.zeros((JOINT_COUNT, 3))
    for name, angles in angles_deg.items():
        angles_rad[Joint[name.upper()]] = np.radians(angles)
    return Pose(STANDING_M[0], ALL_JOINTS.rotations(angles_rad)).positions_m(PERSON)


def random_positions_m(random):
    """Return a pose anywhere within the limits, natural or not."""
    rotations = ALL_JOINTS.rotations(random.uniform(LOWER_RAD, UPPER_RAD))
    return Pose(random.normal(size=3), rotations).positions_m(PERSON)


def only(joints, positions_m):
    return np.where(np.isin(range(JOINT_COUNT), joints)[:, None], positions_m, np.nan)


def observed(positions_m, rate_hz=30):
    return list(Motion.from_rate(np.array(positions_m), rate_hz).as_points())


def mirrored(positions_m):
    return positions_m[..., MIRROR, :] * (1, -1, 1)


def bone_lengths_m(positions_m):
    return np.linalg.norm(positions_m - positions_m[..., PARENTS, :], axis=-1)


def positions_of(skeletons):
    return np.array([skeleton.points.positions_m for skeleton in skeletons])


def assert_within_limits(pose):
    angles_rad = ALL_JOINTS.angles(pose.rotations)
    np.testing.assert_allclose(angles_rad[1:], ALL_JOINTS.clamp(angles_rad)[1:], atol=1e-7)
