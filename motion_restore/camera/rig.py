"""One or more cameras in one world frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera import native
from motion_restore.camera.model import Camera

_VIEWS_FIRST = [(0, 1), (0, -1), (0,), (-1,)]


@dataclass(frozen=True, eq=False)
class Rig:
    """Calibrated cameras. Arrays of views have them on the first axis, in this order.

    `tilt_spread_rad` is the standard deviation of the world's z from the true vertical.
    """

    cameras: tuple[Camera, ...]
    tilt_spread_rad: float = 0.0

    def __len__(self) -> int:
        return len(self.cameras)

    @property
    def names(self) -> tuple[str, ...]:
        """The cameras' names."""
        return tuple(camera.name for camera in self.cameras)

    @cached_property
    def positions_m(self) -> FloatArray:
        """[views, 3]: the optical centres."""
        return np.array([camera.position_m for camera in self.cameras])

    def project(self, points_m: FloatArray) -> FloatArray:
        """Map world points [..., 3] to pixels [views, ..., 2]."""
        return np.array([camera.project(points_m) for camera in self.cameras])

    def rays(self, pixels: FloatArray) -> FloatArray:
        """Map pixels [views, ..., 2] to unit directions [views, ..., 3] in the world."""
        return np.array([c.rays(view) for c, view in zip(self.cameras, pixels, strict=True)])

    def triangulate(self, pixels: FloatArray, weights: FloatArray | None = None) -> FloatArray:
        """Map pixels [views, ..., 2], with weights [views, ...], to world points [..., 3]."""
        return self.intersect(self.rays(pixels), weights)

    def intersect(self, rays: FloatArray, weights: FloatArray | None = None) -> FloatArray:
        """Return the points [..., 3] nearest to rays [views, ..., 3]; NaN with under two rays.

        Minimises sum_v w_v |(I - d_v d_v^T)(x - c_v)|^2 for directions d and centres c.
        """
        weights = np.ones(rays.shape[:-1]) if weights is None else weights
        return native.intersect(self.positions_m, rays, weights, axes=_VIEWS_FIRST)

    def misses_m(self, rays: FloatArray, points_m: FloatArray) -> FloatArray:
        """Return [views, ...]: how far each of rays [views, ..., 3] passes from points [..., 3]."""
        origins_m = self.positions_m.reshape(-1, *[1] * (rays.ndim - 2), 3)
        return native.miss_m(origins_m, rays, points_m)

    def reprojection_error_px(self, points_m: FloatArray, pixels: FloatArray) -> FloatArray:
        """Return [views, ...]: how far each point projects from where it was seen."""
        return np.asarray(np.linalg.norm(self.project(points_m) - pixels, axis=-1))
