"""The reaching exercise: the partner holds up a hand, a little higher after each high five."""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import SIDES, Joint
from motion_restore.partner import shape
from motion_restore.partner.gait import eased
from motion_restore.partner.puppet import Reach
from motion_restore.partner.user import User
from motion_restore.vectors import unit

LABEL = "high_five"

# Heights are over the user's shoulder. They and the distances are in lengths of the user's arm.
_FIRST, _LOWEST, _HIGHEST = 0.1, -0.5, 0.85
_RISE, _TOLERANCE = 0.06, 0.12
_RADIUS, _AHEAD = 0.92, 0.15
_TRY = 0.25  # a hand that rises and falls by this much has made an attempt
_RAISE_S, _TAKE_S, _MOVE_S = 0.6, 0.2, 0.25


class Offer:
    """After a touch the next offer is just above it. After a miss it comes down to the attempt.

    `side` is the user's hand that counts. With any other word, the partner follows either.
    """

    def __init__(self, side: str) -> None:
        self._hands = [SIDES.index(side)] if side in SIDES else [1, 0]
        self.hand = self._hands[0]
        self.height = _FIRST
        self.holding = self.touched = False
        self._low, self._peak = np.full(2, math.inf), -math.inf
        self._trying = False
        self._raised, self._firmness = [0.0, 0.0], 0.0
        self._points_m: FloatArray | None = None

    def step(self, user: User, partner_m: complex, stature_m: float, dt_s: float) -> list[Reach]:
        """Follow the user's attempt, and return where the partner's arms go."""
        arm_m, hands_m = shape.ARM_RATIO * stature_m, user.positions_m[shape.HANDS]
        ahead = unit(shape.in_space(partner_m - user.place_m))
        spans = (hands_m - user.positions_m[shape.SHOULDERS]) / arm_m
        self._follow(spans[:, 2], spans @ ahead)
        change = dt_s / _TAKE_S if self.holding else -dt_s / _RAISE_S
        self._firmness = min(max(self._firmness + change, 0.0), 1.0)

        between_m = (user.positions_m[shape.SHOULDERS] + user.positions_m[Joint.NECK]) / 2
        wanted_m = between_m + arm_m * math.sqrt(_RADIUS**2 - self.height**2) * ahead
        wanted_m[:, 2] += arm_m * self.height
        if self._points_m is None:
            self._points_m = wanted_m
        if not self._trying or self.touched:  # a target stays still while it is reached for
            self._points_m += (wanted_m - self._points_m) * -math.expm1(-dt_s / _MOVE_S)
        reaches = []
        for arm, point_m in enumerate(self._points_m):
            change = dt_s / _RAISE_S * (1 if arm == self.hand else -2)
            self._raised[arm] = min(max(self._raised[arm] + change, 0.0), 1.0)
            target_m = point_m + eased(self._firmness) * (arm == self.hand) * (
                hands_m[arm] - point_m
            )
            if share := eased(self._raised[arm]):
                reaches.append(Reach(arm, target_m, share, upright=share))
        return reaches

    def _follow(self, heights: FloatArray, aheads: FloatArray) -> None:
        if not self._trying:
            self._low = np.minimum(self._low, heights)
            hand = max(self._hands, key=lambda hand: heights[hand] - self._low[hand])
            if heights[hand] > self._low[hand] + _TRY:
                self._trying, self.hand, self._peak = True, hand, heights[hand]
            return
        height = heights[self.hand]
        self._peak = max(self._peak, height)
        high_enough = height > max(self.height - _TOLERANCE, self._peak - _TOLERANCE)
        self.holding = bool(high_enough and aheads[self.hand] > _AHEAD * (1 - height))
        if height < self._peak - _TRY:
            reached = self._peak + _RISE if self.touched else min(self._peak, self.height)
            self.height = min(max(float(reached), _LOWEST), _HIGHEST)
            self._low = heights.copy()
            self._trying = self.touched = False
