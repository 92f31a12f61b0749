"""Moving the joints as little as their uncertainty allows, until the bones have their lengths."""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, IntArray
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.vectors import UP, dot, unit

GIRDLES = {
    Joint.NECK: [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER],
    Joint.PELVIS: [Joint.LEFT_HIP, Joint.RIGHT_HIP],
}

_ITERATIONS = 3
_JOINTS = np.eye(JOINT_COUNT)


def _free_joints() -> FloatArray:
    """Return [20, 18]: all the joints from those but the neck and pelvis, which are midpoints."""
    joints = _JOINTS.copy()
    for middle, sides in GIRDLES.items():
        joints[middle] = _JOINTS[sides].mean(axis=0)
    return np.delete(joints, list(GIRDLES), axis=1)


_FREE = _free_joints()


def fit_lengths(
    positions_m: FloatArray,
    deviations_m: FloatArray,
    links: BoolArray,
    starts: IntArray,
    lengths_m: FloatArray,
) -> FloatArray:
    """Minimise sum_j |x_j - p_j|^2 / s_j^2, subject to |x_j - x_start(j)| = l_j for the `links`.

    Every array has one row a joint. Each pass solves the linearised problem for its Lagrange
    multipliers. A correction runs along its bone, so it hardly bends a straight limb.
    """
    weighted = _FREE.T / deviations_m**2
    covariance = _FREE @ np.linalg.inv(weighted @ _FREE)
    origin_m = covariance @ (weighted @ np.where(np.isnan(positions_m), 0.0, positions_m))
    bones = (_JOINTS - _JOINTS[starts])[links]
    response = covariance @ (bones @ _FREE).T
    coupling, first_m = bones @ response, bones @ origin_m
    bones_m, wanted_m = first_m, lengths_m[links, None]
    ridge = 1e-12 * np.eye(len(bones))
    for _ in range(_ITERATIONS):
        directions = unit(bones_m + 1e-12 * UP)
        system = coupling * (directions @ directions.T) + ridge
        pulls = directions * np.linalg.solve(system, wanted_m - dot(directions, first_m))
        bones_m = first_m + coupling @ pulls
    return np.where(np.isnan(positions_m), np.nan, origin_m + response @ pulls)
