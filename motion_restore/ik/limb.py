"""Two bones and the joint between them. Lengths and angles are scalars or [..., 1]."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.vectors import FORWARD, LEFT, UP, across, norm, unit

Size = FloatArray | float

_MAX_FLEXION_RAD = np.radians(160.0)
ANY_SIDE = 1e-9 * FORWARD + 1e-10 * LEFT  # for a pole that lies along the axis

_FLEXIONS_RAD = np.radians(np.arange(0.0, 161.0))
_PRIOR_WIDTH_RAD = np.radians(15.0)


def span_m(upper_m: Size, lower_m: Size, flexion_rad: Size) -> FloatArray:
    """Return the distance from root to end, by the law of cosines. Flexion 0 is straight."""
    return np.asarray(
        np.sqrt(upper_m**2 + lower_m**2 + 2 * upper_m * lower_m * np.cos(flexion_rad))
    )


def possible_span_m(distance_m: FloatArray, upper_m: Size, lower_m: Size) -> FloatArray:
    """Return the nearest span that the limb has: straight if out of reach, else at its limit."""
    shortest_m = span_m(upper_m, lower_m, _MAX_FLEXION_RAD)
    return np.minimum(np.maximum(distance_m, shortest_m), upper_m + lower_m)


def swivel_circle(
    root_m: FloatArray, target_m: FloatArray, upper_m: Size, lower_m: Size
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """Return the unit axis, centre and radius of the middle joint's circle, and the limb's end.

    With L3 from root to end, the angle at the root is a = acos((L1^2 + L3^2 - L2^2) / (2 L1 L3)),
    the centre is L1 cos a along the axis, and the radius is L1 sin a.
    """
    reach_m = target_m - root_m - 1e-12 * UP
    axis = unit(reach_m)
    distance_m = possible_span_m(norm(reach_m), upper_m, lower_m)
    along_m = (upper_m**2 + distance_m**2 - lower_m**2) / (2 * distance_m)
    radius_m = np.sqrt(np.maximum(upper_m**2 - along_m**2, 0.0))
    return axis, root_m + along_m * axis, radius_m, root_m + distance_m * axis


def solve_limb(
    root_m: FloatArray, target_m: FloatArray, upper_m: Size, lower_m: Size, pole: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the middle and the end, [..., 3] each, with the middle bulging towards `pole`."""
    axis, centre_m, radius_m, end_m = swivel_circle(root_m, target_m, upper_m, lower_m)
    return centre_m + radius_m * unit(across(pole + ANY_SIDE, axis)), end_m


def likely_span_m(
    distance_m: Size, doubt_m: Size, upper_m: Size, lower_m: Size, usual_rad: Size
) -> FloatArray:
    """Return the span at the expected flexion, given a distance with the deviation `doubt_m`.

    Near straight, 1% of distance is 16 degrees of flexion, so the law of cosines alone turns
    noise into bending. This is the posterior mean, under a broad prior about `usual_rad`.
    """
    misfit = ((span_m(upper_m, lower_m, _FLEXIONS_RAD) - distance_m) / doubt_m) ** 2
    weights = np.exp((misfit.min(axis=-1, keepdims=True) - misfit) / 2)
    weights /= 1 + ((_FLEXIONS_RAD - usual_rad) / _PRIOR_WIDTH_RAD) ** 2
    flexion_rad = weights @ _FLEXIONS_RAD[:, None] / weights.sum(axis=-1, keepdims=True)
    return span_m(upper_m, lower_m, flexion_rad)
