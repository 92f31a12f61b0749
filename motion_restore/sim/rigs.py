"""Simulated cameras around a person who stands at the origin and faces +x."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from motion_restore.camera.model import Camera
from motion_restore.camera.rig import Rig

HD_PX = (1280, 720)


def aimed_camera(
    name: str,
    position_m: ArrayLike,
    target_m: ArrayLike,
    *,
    size_px: tuple[int, int] = HD_PX,
    vertical_fov_deg: float = 48.0,
    distortions: ArrayLike = (0.0,) * 5,
) -> Camera:
    """Return a level camera that looks at `target_m`."""
    position_m = np.asarray(position_m, np.float64)
    forward = np.asarray(target_m) - position_m
    right = np.cross(forward, (0.0, 0.0, 1.0))
    axes = np.array([right, np.cross(forward, right), forward])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    focal_px = size_px[1] / 2 / np.tan(np.radians(vertical_fov_deg) / 2)
    matrix = np.diag([focal_px, focal_px, 1.0])
    matrix[:2, 2] = (np.array(size_px) - 1) / 2
    return Camera(name, size_px, matrix, np.array(distortions, float), axes, -axes @ position_m)


def front_rig(
    azimuths_deg: Sequence[float] = (30.0, -30.0),
    *,
    distance_m: float = 3.3,
    centre_m: ArrayLike = (0.0, 0.0, 1.05),
    size_px: tuple[int, int] = HD_PX,
    seed: int | None = None,
) -> Rig:
    """Return cameras `cam1`, `cam2`... on an arc. Azimuth is positive to the person's left.

    A seed varies each camera's place and aim, and gives it a lens with some distortion.
    """
    random, spread = np.random.default_rng(seed or 0), float(seed is not None)
    cameras = []
    for number, azimuth_deg in enumerate(azimuths_deg, start=1):
        turn, reach, rise, zoom, barrel, *aim = spread * random.uniform(-1, 1, 8)
        azimuth_rad = np.radians(azimuth_deg + 8 * turn)
        direction = np.array([np.cos(azimuth_rad), np.sin(azimuth_rad), 0.06 + 0.1 * rise])
        k1 = 0.06 * (barrel - spread)
        camera = aimed_camera(
            f"cam{number}",
            np.add(centre_m, distance_m * (1 + 0.06 * (reach + spread)) * direction),
            np.add(centre_m, 0.05 * np.array(aim)),
            size_px=size_px,
            vertical_fov_deg=48 + 2 * zoom,
            distortions=(k1, -k1 / 4, 0.0, 0.0, 0.0),
        )
        cameras.append(camera)
    return Rig(tuple(cameras))
