"""Where the person appears: at the origin and facing the viewer, wherever they stand."""

import math

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.body.points import Points

_FOLLOW_S = 3.0
_TURN_S = 6.0  # slow, so that a turn shows as a turn
_MAX_STRAY_M = 0.6
_MAX_PAUSE_S = 2.0
_BESIDE_RAD = math.radians(65.0)
_BESIDE_M = 0.45


class Stage:
    """Maps the world to a scene whose viewer looks along -x. It follows the person gently.

    `mirrored` puts their left on the screen's left. `shared` turns them sideways, or a partner
    who faces them would block the view.
    """

    def __init__(self) -> None:
        self.mirrored = True
        self.shared = False
        self._last: Points | None = None
        self._centre_m = 0j
        self._heading = 1 + 0j

    def step(self, points: Points) -> None:
        """Follow the person's pelvis."""
        pelvis_m, left_m, right_m = (
            complex(*points.positions_m[joint, :2])
            for joint in (Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP)
        )
        if not abs(pelvis_m) >= 0 or not abs(left_m - right_m) > 0:
            return
        heading = -1j * (left_m - right_m) / abs(left_m - right_m)
        step_s = points.seconds_since(self._last) if self._last else math.inf
        step_s = step_s if 0 <= step_s < _MAX_PAUSE_S else math.inf
        self._last = points
        self._heading *= (heading / self._heading) ** -math.expm1(-step_s / _TURN_S)
        stray_m = (self._centre_m - pelvis_m) * math.exp(-step_s / _FOLLOW_S)
        self._centre_m = pelvis_m + stray_m / max(abs(stray_m) / _MAX_STRAY_M, 1.0)

    def place(self, positions_m: FloatArray) -> FloatArray:
        """Return world positions [..., 3] in the scene."""
        level_m = (positions_m[..., 0] + 1j * positions_m[..., 1] - self._centre_m) / self._heading
        if self.shared:
            level_m = (level_m - _BESIDE_M) * np.exp(1j * _BESIDE_RAD)
        across_m = -level_m.imag if self.mirrored else level_m.imag
        return np.stack([level_m.real, across_m, positions_m[..., 2]], axis=-1)

    def yaw_rad(self, world_yaw_rad: float) -> float:
        """Return a direction on the world's floor as one in the scene."""
        ahead_m = [math.cos(world_yaw_rad), math.sin(world_yaw_rad), 0.0]
        x, y, _ = np.diff(self.place(np.array([np.zeros(3), ahead_m])), axis=0)[0]
        return math.atan2(y, x)
