"""Terms that hold for any body: bones keep their lengths, knees are hinges, a trunk is square."""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.track.fit.terms import (
    BUILD_SIZE,
    ENDS,
    HIPS,
    LINKS,
    SHANKS,
    SHOULDERS,
    SPANS,
    THIGHS,
    TRUNK,
    Figure,
    Terms,
    per_link,
    tolerant,
)
from motion_restore.vectors import cross, inner, unit

# How much a link's length seems to change from one pose to another.
_STRETCH_M = per_link((0.025, 0.025, 0.02, 0.012), (0.015, 0.015, 0.015), (0.015, 0.012, 0.012))
_STRETCH_LIMIT = 3.0
_BY_LENGTH = -np.eye(len(LINKS), BUILD_SIZE)

_KNOCK_RAD = 0.04  # a straight knee's sideways bend
_HIP_TWIST_RAD, _UNSEEN_HIP_TWIST_RAD = 0.35, 0.2
_HINGE_LIMIT = 4.0
_OVERSTRETCH_RAD = 0.1
_STANCES_RAD, _STANCE_SPREAD_RAD, _STANCE_LIMIT = np.array([0.08, -0.08]), 0.15, 2.0

_EACH = np.eye(len(LINKS))
_BENDS = np.tile(_EACH[SHANKS] - _EACH[THIGHS], (2, 1))

# The slant of the shoulders and of the hips, and the twist between them.
_SQUARES = np.array([_EACH[SHOULDERS], _EACH[HIPS], _EACH[SHOULDERS] - _EACH[HIPS]])
_SQUARE_SPREADS_RAD = np.array([0.2, 0.2, 0.5])
_SQUARE_LIMIT = 2.0


def lengths(figure: Figure, lengths_m: FloatArray) -> Terms:
    """Return a term for each link: it has its length."""
    stretches_m = figure.lengths_m - lengths_m
    weights = tolerant(stretches_m, _STRETCH_M, _STRETCH_LIMIT) * figure.present
    return Terms(SPANS, figure.directions, stretches_m, weights, _BY_LENGTH)


def knees(figure: Figure, alone: BoolArray) -> Terms:
    """Return terms for each knee: it bends about the hips' axis, give or take the hip's twist.

    A detector cannot tell where along a straight leg the knee is. Two views that choose
    differently meet beside the leg, which without this term reads as flexion.
    """
    thighs, shanks = figure.directions[THIGHS], figure.directions[SHANKS]
    down, left = -figure.directions[TRUNK], figure.directions[HIPS]
    # The hips' axis, carried by the shortest turn from hanging down to the thigh's direction.
    axes = left - (down + thighs) * (thighs @ left / (1.01 + thighs @ down))[:, None]
    gradients = np.concatenate([axes, cross(axes, thighs)])
    residuals = inner(gradients.reshape(2, 2, 3), shanks - thighs)
    aside, flexed = residuals
    twists_rad = np.where(alone[ENDS[THIGHS]], _UNSEEN_HIP_TWIST_RAD, _HIP_TWIST_RAD)
    spreads = np.hypot(_KNOCK_RAD, twists_rad * flexed)
    weights = np.array([tolerant(aside, spreads, _HINGE_LIMIT), (flexed < 0) / _OVERSTRETCH_RAD])
    weights *= figure.present[THIGHS] * figure.present[SHANKS] * figure.present[TRUNK]
    return Terms(_BENDS @ figure.turns, gradients, residuals.ravel(), weights.ravel())


def stance(figure: Figure, alone: BoolArray) -> Terms:
    """Return a term for each thigh whose knee one view `alone` sees: it is near the sagittal plane."""
    thighs, left = figure.directions[THIGHS], figure.directions[HIPS]
    aside = thighs @ left
    weights = tolerant(aside - _STANCES_RAD, _STANCE_SPREAD_RAD, _STANCE_LIMIT)
    weights *= figure.present[THIGHS] * figure.present[HIPS] * alone[ENDS[THIGHS]]
    return Terms(
        figure.turns[THIGHS], left - aside[:, None] * thighs, aside - _STANCES_RAD, weights
    )


def girdles(figure: Figure) -> Terms:
    """Return terms for the shoulders and the hips: square to the trunk, and to each other."""
    up, across = figure.directions[TRUNK], _SQUARES @ figure.directions
    gradients = np.array([up, up, unit(cross(across[0] + across[1], up))])
    residuals = inner(across, gradients)
    weights = tolerant(residuals, _SQUARE_SPREADS_RAD, _SQUARE_LIMIT) * figure.present[TRUNK]
    return Terms(_SQUARES @ figure.turns, gradients, residuals, weights)
