"""Where the fit starts for joints that it has not been following."""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.body.pose import ANCESTRY
from motion_restore.track.fit.links import ENDS, LINKS, OF_LIMBS, STARTS
from motion_restore.track.views import Views
from motion_restore.vectors import dot, inner, norm, unit

_BEYOND = np.zeros((JOINT_COUNT, len(LINKS)), bool)
_BEYOND[:, OF_LIMBS] = ANCESTRY[:, ENDS[OF_LIMBS]]


def first_guess_m(
    views: Views, lengths_m: FloatArray, before_m: FloatArray, followed: BoolArray
) -> FloatArray:
    """Return [20, 3]: `before_m` for the `followed` joints, and the best view's shape for others.

    The shape is the network's, at the distance where the links have their `lengths_m`.
    """
    view = views.weights.sum(axis=1).argmax()
    rays, shape_m = views.rays[view], np.nan_to_num(views.guesses_m[view])
    sight = unit(rays.sum(axis=0))
    rays = np.where(views.weights[view, :, None] > 0, rays, sight)
    seen = 1.0 * (views.weights[view, STARTS] * views.weights[view, ENDS] > 0)
    sines = inner(unit(shape_m[ENDS] - shape_m[STARTS]), sight)
    across_m = lengths_m * np.sqrt(1.0001 - sines**2) @ seen
    range_m = across_m / (norm(rays[ENDS] - rays[STARTS])[:, 0] @ seen + 1e-6)
    guess_m = views.origins_m[view] + rays * (range_m + dot(shape_m, sight))
    if (anchors := followed & (views.weights[view] > 0)).any():
        guess_m += (before_m - guess_m)[anchors].mean(axis=0)
    return np.where(followed[:, None], before_m, guess_m)


def joints_beyond(links: BoolArray) -> BoolArray:
    """Return [20]: the joints that move when these of a limb's links [links] turn."""
    return np.asarray(_BEYOND @ links)
