"""How far the fit is trusted: the detector's noise, and each joint's covariance over time."""

import math

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, median
from motion_restore.body.joints import JOINT_COUNT
from motion_restore.track.views import Views

SURE = 0.5
"""The confidence from which a view counts as seeing a joint."""

_USUAL_MISS_M = 0.006  # of two views' rays from where they meet
_LEAST_NOISE, _MOST_NOISE = 0.05, 2.0
_MIN_PAIRS = 4
_NOISE_TIME_CONSTANT_S = 1.0
_LINGER_S = 0.2


class Doubts:
    """`noise` is the detector's against its usual. The covariances are those of `Points`."""

    def __init__(self) -> None:
        self.noise = 1.0
        self.covariances_m2, self.shared_m2 = np.zeros((JOINT_COUNT, 3, 3)), np.zeros((3, 3))

    def hear(self, views: Views, joints_m: FloatArray, age_s: float) -> None:
        """Move the noise towards what the views' disagreement shows, if enough of them meet."""
        paired = views.surest[0] > SURE
        if np.count_nonzero(paired) >= _MIN_PAIRS:
            apart_m = views.misses_m(views.nearness(1e-3).of(joints_m)).max(axis=0)
            shown = min(max(median(apart_m[paired]) / _USUAL_MISS_M, _LEAST_NOISE), _MOST_NOISE)
            self.noise += min(age_s / _NOISE_TIME_CONSTANT_S, 1.0) * (shown - self.noise)

    def renew(
        self, own_m2: FloatArray, shared_m2: FloatArray, carried: BoolArray, age_s: float
    ) -> None:
        """Take new covariances. Those of the `carried` joints shrink only slowly.

        One view's depth is carried from frame to frame, and its error with it.
        """
        if carried.any():
            excess_m2 = self.covariances_m2 - self.shared_m2 - own_m2
            lingers = carried & (excess_m2.trace(axis1=1, axis2=2) > 0)
            own_m2 = own_m2 + math.exp(-age_s / _LINGER_S) * lingers[:, None, None] * excess_m2
        self.covariances_m2, self.shared_m2 = own_m2 + shared_m2, shared_m2
