"""A body apart from its size, place and heading. Leading axes, if any, are frames.

A place or a direction on the floor is the complex number x + iy.
"""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import ARMS, GIRDLES, PARENTS, Joint
from motion_restore.body.pose import ANCESTRY
from motion_restore.body.proportions import LENGTH_RATIOS, REST_DIRECTIONS
from motion_restore.vectors import UP, body_frame, norm, unit

SHOULDERS, ELBOWS, WRISTS, HANDS = np.array(list(ARMS.values())).T
"""[2] each: left, then right."""

ARM_RATIO = float(LENGTH_RATIOS[[ELBOWS[0], WRISTS[0], HANDS[0]]].sum())
"""From the shoulder to the knuckles, as a share of stature."""

_LEFTS, _RIGHTS = np.array(list(GIRDLES.values())).T
_LEVEL = np.array([1.0, 1.0, 0.0])
_NO_LENGTH_M = 1e-3


def on_floor(point_m: FloatArray) -> complex:
    """Return the place under one point."""
    return complex(point_m[0], point_m[1])


def in_space(place: complex, z: float = 0.0) -> FloatArray:
    """Return the point at a height over a place."""
    return np.array([place.real, place.imag, z])


def facing(direction: complex) -> FloatArray:
    """Return the upright frame [3, 3] whose x is this unit direction."""
    x, y = direction.real, direction.imag
    return np.array([[x, -y, 0.0], [y, x, 0.0], [0.0, 0.0, 1.0]])


def completed(positions_m: FloatArray) -> FloatArray:
    """Return the joints with a missing pelvis, neck, spine or hand put where its neighbours say."""
    if not np.isnan(positions_m).any():
        return positions_m
    known_m = positions_m.copy()
    for joint, ends in (*GIRDLES.items(), (Joint.SPINE, [Joint.PELVIS, Joint.NECK])):
        seen_m = known_m[..., joint, :]
        seen_m[...] = np.where(np.isnan(seen_m), known_m[..., ends, :].mean(axis=-2), seen_m)
    hands_m = known_m[..., HANDS, :]
    known_m[..., HANDS, :] = np.where(np.isnan(hands_m), known_m[..., WRISTS, :], hands_m)
    return known_m


def leftward_m(positions_m: FloatArray) -> FloatArray:
    """Return [..., 3]: the shoulders' and hips' level lines together, or 0 if neither is seen."""
    lines_m = positions_m.take(_LEFTS, -2) - positions_m.take(_RIGHTS, -2)
    return np.asarray(np.where(np.isnan(lines_m), 0.0, lines_m).sum(axis=-2) * _LEVEL)


def heading_to_world(positions_m: FloatArray) -> FloatArray:
    """Return [..., 3, 3]: the upright frame whose x is where the body faces."""
    return body_frame(leftward_m(positions_m), UP)


def has_trunk(positions_m: FloatArray) -> BoolArray:
    """Return [...]: whether enough is seen to tell where the person is, and where they face."""
    trunk_m = positions_m[..., Joint.NECK, :] - positions_m[..., Joint.PELVIS, :]
    return np.asarray((norm(trunk_m) > _NO_LENGTH_M) & (norm(leftward_m(positions_m)) > 0))[..., 0]


def directions(positions_m: FloatArray, frame_to_world: FloatArray) -> FloatArray:
    """Return [..., 20, 3]: each bone's direction in a frame. An unseen one is at rest."""
    bones_m = (positions_m - positions_m.take(PARENTS, -2)) @ frame_to_world
    seen = norm(bones_m) > _NO_LENGTH_M
    bones = np.where(seen, unit(bones_m), REST_DIRECTIONS)
    # Some trackers end the arm at the wrist.
    bones[..., HANDS, :] = np.where(
        seen[..., HANDS, :], bones[..., HANDS, :], bones[..., WRISTS, :]
    )
    return bones


def standard(bones: FloatArray) -> FloatArray:
    """Return [..., 20, 3]: the joints, from the pelvis, of a usual body of stature 1."""
    return np.asarray(ANCESTRY @ (bones * LENGTH_RATIOS[:, None]))
