"""The spot that the cameras look at, and how far from it a person in one view is."""

import math
from itertools import pairwise

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import LIMBS, Joint
from motion_restore.body.proportions import Proportions
from motion_restore.camera.rig import Rig
from motion_restore.detect.choices import PLACES

_USUAL_RANGE_M = 2.5
_PLAUSIBLE_RANGE_M = (1.0, 8.0)
# People sit and lie, and range comes from apparent size, so both say less than the way across.
_WEIGHTS = np.array([1.0, 0.6, 0.6])
_USUAL_LENGTHS_M = Proportions.from_height().lengths_m.tolist()
_LONG_BONES = [
    (start, end, _USUAL_LENGTHS_M[end]) for limb in LIMBS for start, end in pairwise(limb[:3])
]


class Stage:
    """The spot, as one of the cameras sees it. `place` is one of `PLACES`."""

    def __init__(self, rig: Rig, camera_index: int, place: str) -> None:
        self._camera = rig.cameras[camera_index]
        axes = np.array([camera.world_to_camera[2] for camera in rig.cameras])
        spot_m = self._camera.world_to_camera @ rig.intersect(axes) + self._camera.translation_m
        # One camera, or parallel ones, give no spot, and the unit may not be known yet.
        if not _PLAUSIBLE_RANGE_M[0] < spot_m[2] < _PLAUSIBLE_RANGE_M[1]:
            spot_m = np.array([0.0, 0.0, _USUAL_RANGE_M])
        self._spot_m = spot_m + np.array([PLACES[place], 0.0, 0.0])

    def offset_m(self, pixels: FloatArray) -> FloatArray:
        """Map joints [20, 2] to [3]: roughly where the pelvis is from the spot, weighted."""
        joints_px, (centre_x_px, centre_y_px) = pixels.tolist(), self._camera.matrix[:2, 2].tolist()
        scales = (math.dist(joints_px[a], joints_px[b]) / bone_m for a, b, bone_m in _LONG_BONES)
        # Foreshortening only shrinks a bone, so the longer ones give the scale.
        px_per_m, (x_px, y_px) = max(sorted(scales)[-3], 1.0), joints_px[Joint.PELVIS]
        pelvis_px = np.array([x_px - centre_x_px, y_px - centre_y_px, self._camera.focal_px])
        return np.asarray((pelvis_px / px_per_m - self._spot_m) * _WEIGHTS)
