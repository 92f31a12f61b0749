"""Everything about a simulated recording except the motion and the cameras."""

from dataclasses import dataclass, replace

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.motion import Motion
from motion_restore.camera.rig import Rig
from motion_restore.sim.figure import Outfit
from motion_restore.sim.room import Room, table

_SPACE_M = 1.6  # from the person to the furniture
_SOLE_M = 0.03  # from the lowest joint to the floor
_FLOOR_TOLERANCE_M = 0.15
_TABLE_DISTANCE_M = 1.1


@dataclass(frozen=True, eq=False)
class Scene:
    """`outfits` dresses the patient, then anyone else.

    `noise` is the sensor's standard deviation in grey levels, and `light_drift` the share by which
    the brightness slowly rises and falls.
    """

    room: Room
    outfits: tuple[Outfit, ...]
    noise: float
    light_drift: float
    seed: int

    @classmethod
    def around(
        cls, motion: Motion, rig: Rig, seed: int = 0, *, with_table: bool = False
    ) -> "Scene":
        """Return a seeded scene with space for this motion and these cameras."""
        joints_m = motion.positions_m.reshape(-1, 3)
        low_m, high_m = np.nanmin(joints_m, axis=0), np.nanmax(joints_m, axis=0)
        space_m = np.array([_SPACE_M, _SPACE_M, 0.0])
        points_m = np.vstack([low_m - space_m, high_m + space_m, rig.positions_m])
        outfit, floor_m = Outfit.from_seed(seed), floor_height_m(motion.positions_m)
        room = Room.around(points_m, floor_m, outfit, seed)
        if with_table:
            middle_m = (low_m + high_m)[:2] / 2
            ahead = rig.positions_m[:, :2].mean(axis=0) - middle_m
            centre_m = middle_m + _TABLE_DISTANCE_M * ahead / (np.linalg.norm(ahead) + 1e-9)
            room = replace(room, furniture=(*room.furniture, table(centre_m.tolist(), floor_m)))
        therapist = Outfit(shirt=(225, 225, 215), trousers=(150, 140, 60), shoes=(50, 50, 50))
        noise, drift = np.random.default_rng([seed, 2]).uniform([1.5, 0.03], [4.0, 0.12])
        return cls(room, (outfit, therapist), float(noise), float(drift), seed)


def floor_height_m(positions_m: FloatArray) -> float:
    """Return the floor under joints [frames, 20, 3]: zero, unless the feet are far from it."""
    lowest_m = np.fmin.reduce(positions_m[..., 2], axis=1)
    floor_m = float(np.nanquantile(lowest_m, 0.05)) - _SOLE_M  # the rest may be spent on stairs
    return floor_m if abs(floor_m) > _FLOOR_TOLERANCE_M else 0.0
