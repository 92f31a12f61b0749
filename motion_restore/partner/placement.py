"""Where the partner stands: as in the examples, within reach, and clear of the user."""

import cmath
import math

from motion_restore.arrays import FloatArray
from motion_restore.partner.gait import Gait, Spot
from motion_restore.partner.shape import on_floor
from motion_restore.partner.user import User

_FOLLOW_S = 0.3
_LEAD_S = 0.6
_DISTANCE_SLACK, _SPARE, _SLOW = 0.12, 0.04, 0.2  # statures, and statures a second
_NEAREST = 0.35  # statures
_BEARING_SLACK_RAD, _BUSY_SLACK_RAD = math.radians(25.0), math.radians(70.0)
_ARC_RAD = math.radians(25.0)  # at a time, so that the way leads round the user


class Placement:
    """Keeps the partner still through the user's small moves, and walks it after large ones."""

    def __init__(self, user: User, root: FloatArray, stature_m: float) -> None:
        self._stature_m = stature_m
        self._offset_m = self._wanted_offset_m(user, root)
        self._user_m, self._user_velocity_m_s = user.place_m, 0j
        self._goal = _facing_user(user.place_m, self._offset_m)
        self._following = False
        self.gait = Gait(self._goal, stature_m)

    def step(
        self, user: User, root: FloatArray, room_m: tuple[float, float], busy: bool, dt_s: float
    ) -> None:
        """Step if need be. `room_m` is the least and the most distance that the pose allows."""
        share = -math.expm1(-dt_s / _FOLLOW_S)
        self._offset_m += share * (self._wanted_offset_m(user, root) - self._offset_m)
        velocity_m_s = (user.place_m - self._user_m) / max(dt_s, 1e-3)
        self._user_velocity_m_s += share * (velocity_m_s - self._user_velocity_m_s)
        self._user_m = user.place_m
        walking = abs(self._user_velocity_m_s) > _SLOW * self._stature_m
        user_m = user.place_m + walking * _LEAD_S * self._user_velocity_m_s

        now_m = self._goal.place_m - user_m
        distance_m, turn_rad = abs(now_m), cmath.phase(self._offset_m * now_m.conjugate())
        astray = abs(turn_rad) > (_BUSY_SLACK_RAD if busy else _BEARING_SLACK_RAD)
        astray |= (
            not busy and abs(distance_m - abs(self._offset_m)) > _DISTANCE_SLACK * self._stature_m
        )
        self._following = astray or (self._following and not busy and not self.gait.standing)
        if self._following:
            here_rad = cmath.phase(self.gait.centre.place_m - user_m)
            turn_rad = math.remainder(cmath.phase(self._offset_m) - here_rad, math.tau)
            bearing_rad = here_rad + min(max(turn_rad, -_ARC_RAD), _ARC_RAD)
            self._aim(user_m, abs(self._offset_m), bearing_rad, room_m)
        elif not room_m[0] <= distance_m <= max(*room_m, room_m[0] + 2 * _SPARE * self._stature_m):
            self._aim(user_m, distance_m, cmath.phase(now_m), room_m)
        self.gait.step(self._goal, dt_s)

    def _aim(
        self, user_m: complex, distance_m: float, bearing_rad: float, room_m: tuple[float, float]
    ) -> None:
        spare_m = _SPARE * self._stature_m
        distance_m = max(min(distance_m, room_m[1] - spare_m), room_m[0] + spare_m)
        self._goal = _facing_user(user_m, cmath.rect(distance_m, bearing_rad))

    def _wanted_offset_m(self, user: User, root: FloatArray) -> complex:
        distance, bearing_rad = cmath.polar(on_floor(root))
        return cmath.rect(max(distance, _NEAREST) * self._stature_m, bearing_rad) * user.heading


def _facing_user(user_m: complex, offset_m: complex) -> Spot:
    return Spot(user_m + offset_m, -offset_m / abs(offset_m))
