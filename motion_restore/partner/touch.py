"""When a hand of the partner takes hold of the user's, and lets go."""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.partner.gait import eased
from motion_restore.partner.puppet import Reach
from motion_restore.partner.shape import HANDS, SHOULDERS
from motion_restore.partner.user import User
from motion_restore.vectors import norm

_TAKE, _RELEASE = 0.7, 0.45  # closeness
_TAKE_S, _RELEASE_S = 0.15, 0.3
_GUIDANCE = 0.8  # how far closeness alone draws the hand from the examples' path to the user's
_NEGLIGIBLE = 0.01
_SPEED_S = 0.05
_STOPPED_M_S, _STOPPED_SHARE = 0.08, 0.2
_FASTEST_MEMORY_S = 1.0


class Grip:
    """One arm of the partner. `hand` is the user's that it goes to, and 0 is left."""

    def __init__(self, arm: int) -> None:
        self.arm = self.hand = arm
        self.holding = False
        self._firmness = self._closeness = 0.0

    @property
    def share(self) -> float:
        """How far the hand is on its way, from 0 to 1."""
        guided = _GUIDANCE * self._closeness
        return guided + (1 - guided) * eased(self._firmness)

    def step(self, closeness: FloatArray, dt_s: float) -> None:
        """Follow the regressed closeness [2, 2]. Two arms never take one hand."""
        if not self._firmness:
            self.hand = int(closeness[self.arm].argmax())
        mine, rival = closeness[self.arm, self.hand], closeness[1 - self.arm, self.hand]
        self._closeness = min(max(mine - max(rival, 0.0), 0.0), 1.0)
        self.holding = mine >= rival and mine + rival > (_RELEASE if self.holding else _TAKE)
        change = dt_s / _TAKE_S if self.holding else -dt_s / _RELEASE_S
        self._firmness = min(max(self._firmness + change, 0.0), 1.0)

    def reaches(self, user: User) -> list[Reach]:
        """Return where this arm goes, if anywhere."""
        hand_m = user.positions_m[HANDS[self.hand]]
        return [Reach(self.arm, hand_m, self.share)] if self.share > _NEGLIGIBLE else []


class Arrival:
    """Tells when a hand of the user has stopped going up and forward.

    A hand on its way to a high five passes where a handshake would be, so a touch waits for this.
    """

    def __init__(self) -> None:
        self._reach_m: FloatArray | None = None
        self._speeds_m_s, self._fastest_m_s = np.zeros(2), np.zeros(2)

    def step(self, user: User, dt_s: float) -> list[bool]:
        """Return it for the left hand and the right."""
        arms_m = (user.positions_m[HANDS] - user.positions_m[SHOULDERS]) @ user.heading_to_world
        reach_m = arms_m[:, 0] / 2 + arms_m[:, 2]
        if self._reach_m is not None and dt_s > 0:
            speeds_m_s = (reach_m - self._reach_m) / dt_s
            self._speeds_m_s += (speeds_m_s - self._speeds_m_s) * -math.expm1(-dt_s / _SPEED_S)
            fading = math.exp(-dt_s / _FASTEST_MEMORY_S)
            self._fastest_m_s = np.maximum(self._fastest_m_s * fading, self._speeds_m_s)
        self._reach_m = reach_m
        slow_m_s = np.maximum(_STOPPED_SHARE * self._fastest_m_s, _STOPPED_M_S)
        return list(self._speeds_m_s < slow_m_s)


def gap_m(partner_m: FloatArray, user: User, arm: int, hand: int) -> float:
    """Return the distance between a hand of the partner and one of the user."""
    return float(norm(partner_m[HANDS[arm]] - user.positions_m[HANDS[hand]])[0])
