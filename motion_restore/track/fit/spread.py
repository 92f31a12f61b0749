"""From the covariance of the whole fit to one for each joint."""

import math

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import ARMS, JOINT_COUNT, LEGS, LIMBS, MIRROR, Joint
from motion_restore.track.fit.terms import (
    ENDS,
    FREE,
    FREE_COUNT,
    JOINTS,
    LOWERS,
    SHANKS,
    SHOULDERS,
    STARTS,
    THIGHS,
    TRUNK,
    Figure,
    per_joint,
    per_link,
)
from motion_restore.vectors import body_frame, inner

# The part of a detector's error that all views share, so that no number of them reveals it.
_LASTING_M = JOINTS @ per_joint(0.015, (0.01, 0.006, 0.006, 0.012), (0.016, 0.008, 0.008, 0.01))
_LASTING_M2 = _LASTING_M[:, None, None] ** 2 * np.eye(3)
_LEAST_NOISE = 0.5
_KNEES = [leg.middle for leg in LEGS.values()]
_FOLDED_KNEE_M = 0.022  # at a right angle or more, where flesh hides where the leg's joints are
_GUESSED_HIPS_M = np.array([0.07, 0.02, 0.05])  # forward, leftward and along the trunk
_FOREARMS = np.arange(len(ENDS))[LOWERS][: len(ARMS)]
_UNSEEN_BEND_SHARE, _LONE_ELBOW_M = 0.35, 0.015
_DEPTH_MISS_SHARES = per_link((0.0,) * 4, (0.35,) * 3, (0.35,) * 3)
_LINGER_S = 0.2
_FAIR_MISS_M, _DISPUTED_SHARE = 0.03, 0.4
_END_ON_RAD = per_link((0.0, 0.0, 0.0, 0.0), (0.3, 0.3, 0.0), (0.15, 0.15, 0.0))


def _contrasts() -> FloatArray:
    """Return [20, free]: each joint less the mean of its neighbours.

    Angles depend on these, and not on errors that a whole limb shares. They are scaled so that
    joints with independent, equal errors get their own covariance back.
    """
    neighbours = {Joint.PELVIS: [Joint.NECK], Joint.NECK: [Joint.PELVIS], Joint.HEAD: [Joint.NECK]}
    for root, middle, end, tip in LIMBS:
        neighbours |= {root: [MIRROR[root], middle], middle: [root, end], end: [middle], tip: [end]}
    contrasts = np.zeros((JOINT_COUNT, FREE_COUNT))
    for joint, others in neighbours.items():
        contrasts[joint] = (JOINTS[joint] - JOINTS[others].mean(axis=0)) / np.sqrt(
            1 + 1 / len(others)
        )
    return contrasts


_CONTRASTS = _contrasts()


def joint_covariances_m2(
    pose_m2: FloatArray, placed: BoolArray, noise: float
) -> tuple[FloatArray, FloatArray]:
    """Split the free joints' covariance into each joint's own [20, 3, 3] and a shared [3, 3].

    `placed` [20] are the joints that the views place. `noise` is the detector's against its usual.
    """
    seen = 1.0 * placed[FREE]
    centre = seen / seen.sum()
    contrasts = _CONTRASTS * seen
    contrasts -= contrasts.sum(axis=1, keepdims=True) * centre  # stands in for unseen neighbours
    blends = np.vstack([contrasts, centre])
    blocks_m2 = pose_m2.reshape(3, FREE_COUNT, 3, FREE_COUNT).swapaxes(1, 2)
    covariances_m2 = (blends @ blocks_m2 * blends).sum(axis=3).T
    return covariances_m2[:-1] + max(noise, _LEAST_NOISE) * _LASTING_M2, covariances_m2[-1]


def guessed_hips_covariances_m2(figure: Figure, placed: BoolArray) -> FloatArray:
    """Return [20, 3, 3] to add if no knee is among the `placed` joints, as behind a table.

    A detector then puts the hips under the shoulders in every view alike, and is sure of them.
    """
    covariances_m2 = np.zeros((JOINT_COUNT, 3, 3))
    if not placed[_KNEES].any():
        steps_m = body_frame(*figure.directions[[SHOULDERS, TRUNK]]) * _GUESSED_HIPS_M
        covariances_m2[Joint.PELVIS] = steps_m @ steps_m.T
    return covariances_m2


def disputed_covariances_m2(misses_m: FloatArray) -> FloatArray:
    """Return [20, 3, 3] to add where a sure view's ray misses its joint, by [views, 20].

    The fit sides with one view, which may be the wrong one.
    """
    excess_m = np.maximum(misses_m.max(axis=0) - _FAIR_MISS_M, 0.0)
    return np.asarray((_DISPUTED_SHARE * excess_m)[:, None, None] ** 2 * np.eye(3))


def folded_knee_covariances_m2(figure: Figure) -> FloatArray:
    """Return [20, 3, 3] to add for bent knees."""
    folds = np.minimum(1 - inner(figure.directions[THIGHS], figure.directions[SHANKS]), 1.0)
    variances_m2 = np.zeros(JOINT_COUNT)
    variances_m2[_KNEES] = (_FOLDED_KNEE_M * folds * figure.present[SHANKS]) ** 2
    return variances_m2[:, None, None] * np.eye(3)


def end_on_covariances_m2(figure: Figure, sights: FloatArray, alone: BoolArray) -> FloatArray:
    """Return [20, 3, 3] to add for limbs that point at the only camera that sees them.

    Their lengths seem to fix them best just where they hide their own joints from the detector.
    """
    sines, variances_m2 = np.abs(inner(figure.directions, sights)), np.zeros(JOINT_COUNT)
    variances_m2[ENDS] = (_END_ON_RAD * sines**3 * figure.lengths_m * figure.present) ** 2
    return np.asarray((variances_m2 * alone)[:, None, None] * np.eye(3))


def elbow_depth_covariances_m2(figure: Figure, sights: FloatArray, alone: BoolArray) -> FloatArray:
    """Return [20, 3, 3] to add for the part of an elbow's bend that its only camera cannot see.

    An upper arm or a forearm gives the same picture pointing towards the camera as away. Unlike a
    knee, an elbow has no axis that tells which.
    """
    sights, sines = sights[_FOREARMS], inner(figure.directions, sights)
    unseen_m = (sines[_FOREARMS] - sines[_FOREARMS - 1]) * figure.lengths_m[_FOREARMS]
    guessed = (alone[STARTS[_FOREARMS]] | alone[ENDS[_FOREARMS]]) * figure.present[_FOREARMS]
    steps_m = (_UNSEEN_BEND_SHARE * unseen_m * guessed)[:, None] * sights
    covariances_m2 = np.zeros((JOINT_COUNT, 3, 3))
    covariances_m2[ENDS[_FOREARMS]] = steps_m[:, :, None] * steps_m[:, None, :]
    elbows = STARTS[_FOREARMS]
    covariances_m2[elbows] = _LONE_ELBOW_M**2 * alone[elbows, None, None] * np.eye(3)
    return covariances_m2


def depth_miss_covariances_m2(
    figure: Figure, sights: FloatArray, misses: FloatArray, alone: BoolArray
) -> FloatArray:
    """Return [20, 3, 3] to add where the fit and the network differ on a limb's depth."""
    steps_m = (_DEPTH_MISS_SHARES * misses * figure.lengths_m * alone[ENDS])[:, None] * sights
    covariances_m2 = np.zeros((JOINT_COUNT, 3, 3))
    np.add.at(covariances_m2, ENDS, steps_m[:, :, None] * steps_m[:, None, :])
    return covariances_m2


def lingering_m2(
    before_m2: FloatArray, now_m2: FloatArray, age_s: float, which: BoolArray
) -> FloatArray:
    """Return [20, 3, 3]: `now_m2`, where the doubts of the joints `which` only slowly shrink.

    One view's depth is carried from frame to frame, and its error with it.
    """
    shrunk = np.trace(before_m2 - now_m2, axis1=1, axis2=2) > 0
    kept = math.exp(-age_s / _LINGER_S) * (which & shrunk)
    return np.asarray(now_m2 + kept[:, None, None] * (before_m2 - now_m2))
