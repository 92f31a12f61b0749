"""The partner's feet. Each is planted or in the air, so neither slides."""

import math
from typing import NamedTuple

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.body.proportions import ANKLE_HEIGHT_RATIO, LENGTH_RATIOS

_STEP_S = 0.36
_AIRBORNE = 0.22  # of the step: before this the foot only rises, and as long at the end it falls
_HALF_WIDTH = float(LENGTH_RATIOS[Joint.LEFT_HIP])  # in statures, as are the next four
_LIFT, _STRIDE, _NARROWEST, _ARRIVED = 0.05, 0.32, 0.07, 0.015
_LEFTWARD = 1j, -1j


class Spot(NamedTuple):
    """A place on the floor, and a unit direction to face."""

    place_m: complex
    heading: complex

    def towards(self, other: "Spot", share: float) -> "Spot":
        """Return the spot that is a share of the way to another."""
        turn = (other.heading / self.heading) ** share
        return Spot(self.place_m + share * (other.place_m - self.place_m), self.heading * turn)


def eased(share: float) -> float:
    """Return a smooth step from 0 to 1."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


class Gait:
    """Steps towards a goal, one foot at a time."""

    def __init__(self, start: Spot, stature_m: float) -> None:
        self._stature_m = stature_m
        self._feet = [self._beside(start, side) for side in (0, 1)]
        self._swinging: int | None = None
        self._landing, self._phase = start, 0.0

    @property
    def standing(self) -> bool:
        """Whether both feet are down."""
        return self._swinging is None

    @property
    def centre(self) -> Spot:
        """The spot under the body."""
        left, right = self._moved(eased(self._phase))
        return left.towards(right, 0.5)

    def step(self, goal: Spot, dt_s: float) -> None:
        """Go on with the step under way, or begin the one that is needed most."""
        if self._swinging is not None:
            self._phase += dt_s / _STEP_S
            if self._phase < 1:
                return
            self._feet[self._swinging], self._swinging = self._landing, None
        landings = [self._landing_for(goal, side) for side in (0, 1)]
        gains_m = [self._apart_m(*pair) for pair in zip(self._feet, landings, strict=True)]
        if max(gains_m) > _ARRIVED * self._stature_m:
            self._swinging = int(gains_m[1] > gains_m[0])
            self._landing, self._phase = landings[self._swinging], 0.0

    def ankles(self) -> tuple[FloatArray, FloatArray]:
        """Return the ankles over the floor [2, 3], and the level directions of the feet [2, 3]."""
        feet = self._moved(eased((self._phase - _AIRBORNE) / (1 - 2 * _AIRBORNE)))
        height_m = ANKLE_HEIGHT_RATIO * self._stature_m
        ankles_m = np.array([[foot.place_m.real, foot.place_m.imag, height_m] for foot in feet])
        if self._swinging is not None:
            lift = math.sin(math.pi * self._phase) ** 0.7
            ankles_m[self._swinging, 2] += _LIFT * self._stature_m * lift
        return ankles_m, np.array([[foot.heading.real, foot.heading.imag, 0.0] for foot in feet])

    def shove(self, by_m: complex) -> None:
        """Move both feet at once, for when the user comes on faster than steps can give way."""
        *self._feet, self._landing = (
            Spot(spot.place_m + by_m, spot.heading) for spot in (*self._feet, self._landing)
        )

    def _moved(self, share: float) -> list[Spot]:
        return [
            foot.towards(self._landing, share) if side == self._swinging else foot
            for side, foot in enumerate(self._feet)
        ]

    def _beside(self, centre: Spot, side: int) -> Spot:
        aside_m = _LEFTWARD[side] * centre.heading * _HALF_WIDTH * self._stature_m
        return Spot(centre.place_m + aside_m, centre.heading)

    def _landing_for(self, goal: Spot, side: int) -> Spot:
        """Return the spot nearest to the goal that is in a stride, and does not cross the legs."""
        other, outward = self._feet[1 - side], _LEFTWARD[side] * goal.heading
        stride = (self._beside(goal, side).place_m - other.place_m) / outward / self._stature_m
        stride = complex(max(stride.real, _NARROWEST), stride.imag)
        stride /= max(abs(stride) / _STRIDE, 1.0)
        return Spot(other.place_m + stride * outward * self._stature_m, goal.heading)

    def _apart_m(self, one: Spot, other: Spot) -> float:
        turn_m = abs(one.heading - other.heading) * _HALF_WIDTH * self._stature_m
        return abs(one.place_m - other.place_m) + turn_m
