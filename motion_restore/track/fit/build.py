"""What is known of one person's bone lengths, and of the floor under them."""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, median
from motion_restore.body.joints import MIRROR, Joint
from motion_restore.body.proportions import DEFAULT_HEIGHT_M, LENGTH_RATIOS
from motion_restore.body.stature import SPAN_ENDS, SPAN_STARTS, stature_from_spans
from motion_restore.track.fit.links import (
    BUILD_SIZE,
    ENDS,
    FLOOR,
    HIPS,
    LENGTHS,
    LINKS,
    SHOULDERS,
    STARTS,
    TRUNK,
)
from motion_restore.vectors import norm

# Standard deviations, as shares of a length.
_SIZE_SPREAD, _STATED_SIZE_SPREAD = 0.1, 0.02
_SHAPE_SPREADS = np.array(
    [0.06, 0.15, 0.08, 0.12, *[0.06, 0.06, 0.25] * 2, *[0.04, 0.04, 0.12] * 2]
)
_SIDE_SPREAD = 0.02
_FLOOR_SPREAD_M, _LEVEL_RAD = 0.05, 0.01

_LOOK_S = 0.7  # frames closer together than this repeat the detector's errors
_MEMORY_S = 30.0
_SETTLING_S, _OTHER_SIZE = 1.5, 0.03


def _ratios() -> FloatArray:
    ratios = LENGTH_RATIOS[ENDS]
    ratios[TRUNK] += LENGTH_RATIOS[Joint.SPINE]
    ratios[[SHOULDERS, HIPS]] *= 2
    return ratios


_RATIOS = _ratios()
_SPAN_LINKS = np.array(
    [[link == span for link in LINKS] for span in zip(SPAN_STARTS, SPAN_ENDS, strict=True)], float
)
_TWINS = (ENDS[:, None] == ENDS) | (ENDS[:, None] == MIRROR[ENDS])


class Build:
    """A Gaussian belief about `values`: the links' lengths in metres, then the floor's plane.

    The plane is z = h + a x + b y, as (h, a, b). The belief starts from the usual proportions and
    a level floor. Evidence adds to its `information` and slowly fades.
    """

    def __init__(self, height_m: float, tilt_spread_rad: float) -> None:
        """`height_m` is the person's stature, or 0 if unknown."""
        usual_m = _RATIOS * (height_m or DEFAULT_HEIGHT_M)
        size = _STATED_SIZE_SPREAD if height_m else _SIZE_SPREAD
        shares = size**2 + _TWINS * _SHAPE_SPREADS**2 + np.eye(len(ENDS)) * _SIDE_SPREAD**2
        slope = max(tilt_spread_rad, _LEVEL_RAD)
        covariance = np.zeros((BUILD_SIZE, BUILD_SIZE))
        covariance[LENGTHS, LENGTHS] = shares * np.outer(usual_m, usual_m)
        covariance[FLOOR, FLOOR] = np.diag([_FLOOR_SPREAD_M, slope, slope]) ** 2
        self._usual = np.append(usual_m, np.zeros(3))
        self._prior: FloatArray = np.asarray(np.linalg.inv(covariance), np.float64)
        self.forget()

    @property
    def stature_m(self) -> float:
        """The height that the links' lengths imply."""
        return stature_from_spans(_SPAN_LINKS @ self.values[LENGTHS])

    def forget(self) -> None:
        """Go back to the belief that it started from."""
        self.values, self.information = self._usual, self._prior
        self._evidence = np.zeros((BUILD_SIZE, BUILD_SIZE))
        self._pull = np.zeros(BUILD_SIZE)
        self._resized = self._known_s = 0.0

    def compare(self, joints_m: FloatArray, placed: BoolArray, dt_s: float) -> None:
        """Forget the person if the fitted body stays plainly larger or smaller than they were."""
        self._known_s += dt_s
        if self._known_s > _SETTLING_S:
            lengths_m = norm(joints_m[ENDS] - joints_m[STARTS])[:, 0]
            ratio = median((lengths_m / self.values[LENGTHS])[placed[STARTS] & placed[ENDS]])
            self._resized += min(dt_s / _LOOK_S, 1.0) * (ratio - 1 - self._resized)
            if abs(self._resized) > _OTHER_SIZE:
                self.forget()

    def learn(self, covariance: FloatArray, fitted: FloatArray, dt_s: float) -> None:
        """Take what one frame's fit made of this belief, as far as `dt_s` makes the frame new."""
        information = np.linalg.inv(covariance)
        evidence = information - self.information
        pull = information @ (fitted - self._usual) - self._pull
        kept, share = np.exp(-dt_s / _MEMORY_S), min(dt_s / _LOOK_S, 1.0)
        self._evidence = kept * self._evidence + share * evidence
        self._pull = kept * self._pull + share * pull
        self.information = self._prior + self._evidence
        self.values = self._usual + np.linalg.solve(self.information, self._pull)
