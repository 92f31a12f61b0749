"""Plain triangulation: each joint by itself, where two or more views' rays meet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import GIRDLES, JOINT_COUNT, PARENTS
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.points import Points
from motion_restore.body.proportions import Proportions
from motion_restore.camera.rig import Rig
from motion_restore.errors import InputError
from motion_restore.track.views import JOINT_ROWS, TriangulatorSettings, Views, ViewScreen

_MAX_BONES_M = Proportions.from_height(2.2).lengths_m + 0.15
_RAY_ERROR_M = 0.012
_LOOSE = 1e-9  # keeps parallel or absent rays solvable


class Triangulator:
    """Intersects the views' undistorted rays, each weighted by its confidence."""

    def __init__(self, rig: Rig, settings: TriangulatorSettings | None = None) -> None:
        if len(rig) < 2:
            raise InputError("The method triangulate needs two cameras. With one, use fit.")
        self._settings = settings or TriangulatorSettings()
        self._rig = rig
        self._screen = ViewScreen(rig, self._settings)
        self._recent: Points | None = None

    def step(self, keypoints: Sequence[Keypoints]) -> Points:
        """Return the joints at the instant of `keypoints`, which has one entry for each camera."""
        views = self._screen.step(keypoints, self._recent)
        if len(views) < 2:
            return Points.missing(keypoints[0].stamp_ns)
        positions_m, agreeing = self._intersect(views)
        joints_m = positions_m[:JOINT_COUNT]
        joints_m[np.linalg.norm(joints_m - joints_m[PARENTS], axis=1) > _MAX_BONES_M] = np.nan
        for middle, sides in GIRDLES.items():
            joints_m[middle] = joints_m[sides].mean(axis=0)
        agreeing = agreeing.part(JOINT_ROWS)
        points = Points.measured(keypoints[0].stamp_ns, joints_m, agreeing.confidence)
        covariances_m2 = _RAY_ERROR_M**2 * agreeing.nearness(_LOOSE).looseness
        covariances_m2[~points.known] = np.nan
        if not points.lost:
            self._recent = points
        return replace(
            points,
            covariances_m2=covariances_m2,
            landmarks_m=positions_m[JOINT_COUNT:],
            tilt_spread_rad=self._rig.tilt_spread_rad,
        )

    def _intersect(self, views: Views) -> tuple[FloatArray, Views]:
        """Return the joints and landmarks, and the views weighted by how well they agree."""
        positions_m = views.nearness(_LOOSE).offsets_m
        agreeing = views.agreeing_with(positions_m)
        if len(views) > 2:  # a majority can now outvote one view's mistake
            positions_m = replace(views, weights=agreeing.weights**3).nearness(_LOOSE).offsets_m
        second, best = views.surest
        positions_m[(second == 0) | (best < self._settings.min_confidence)] = np.nan
        return positions_m, agreeing
