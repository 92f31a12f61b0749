"""A room of boxes, and its picture by ray casting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.camera.model import Camera
from motion_restore.sim.figure import Colour, Outfit

DepthImage = NDArray[np.float32]
"""Metres from the camera's centre, for each pixel."""

_WALLS = ((205, 212, 214), (208, 200, 188), (188, 205, 196), (200, 196, 200))
_FLOORS = ((140, 142, 144), (128, 150, 168), (150, 138, 122), (125, 142, 128))
_WOOD = (70, 100, 135)
_FURNITURE_DEPTH_M = 0.45
_PLANK_M = 0.3
_FACE_LIGHT = np.array([0.95, 0.85, 1.0], np.float32)  # of faces across x, y and z
_CAST_WIDTH_PX = 640  # the room is slightly out of focus
_RAY_GRID = (96, 96)


class Box(NamedTuple):
    """A box along the world's axes, by two opposite corners [2, 3]."""

    corners_m: FloatArray
    colour: Colour


@dataclass(frozen=True, eq=False)
class Room:
    """`shell` is the walls seen from inside, and its underside is the floor."""

    shell: Box
    floor: Colour
    furniture: tuple[Box, ...]

    @classmethod
    def around(cls, points_m: FloatArray, floor_m: float, outfit: Outfit, seed: int) -> "Room":
        """Return a room that holds points [n, 3], with things in the outfit's colours."""
        random = np.random.default_rng([seed, 1])
        low_m, high_m = points_m.min(axis=0) - 0.6, points_m.max(axis=0) + 0.6
        low_m[2], high_m[2] = floor_m, max(high_m[2], floor_m + 3.2)
        walls, floor = (p[random.integers(len(p))] for p in (_WALLS, _FLOORS))
        shell = Box(np.array([low_m, high_m]), walls)
        colours = (outfit.shirt, outfit.skin, _WOOD, outfit.shoes, outfit.trousers)
        furniture = [
            _against_wall(shell, axis, end, (slot + random.uniform(0.3, 0.7)) / 5, colour, random)
            for axis in (0, 1)
            for end in (0, 1)
            for slot, colour in zip(random.permutation(5), colours, strict=True)
        ]
        return cls(shell, floor, tuple(furniture))

    def picture(self, camera: Camera) -> tuple[ByteArray, DepthImage]:
        """Return the empty room as this camera sees it."""
        rays = _pixel_rays(camera)
        origin_m = camera.position_m.astype(np.float32)[:, None, None]
        inverse = np.reciprocal(np.where(rays == 0, np.float32(1e-9), rays))
        exits_m = _crossings_m(self.shell, origin_m, inverse).max(axis=0)
        depth_m, face = exits_m.min(axis=0), exits_m.argmin(axis=0)
        image = self._shell_colours(origin_m + rays * depth_m, face, rays[2] < 0)
        for box in self.furniture:
            first, second = _crossings_m(box, origin_m, inverse)
            entries_m = np.minimum(first, second)
            entry_m = entries_m.max(axis=0)
            hit = (entry_m > 0) & (entry_m < np.fmin(np.maximum(first, second).min(0), depth_m))
            depth_m[hit] = entry_m[hit]
            image[hit] = _FACE_LIGHT[entries_m[:, hit].argmax(axis=0), None] * box.colour
        return (
            np.asarray(cv2.resize(cv2.convertScaleAbs(image), camera.size_px), np.uint8),
            np.asarray(cv2.resize(depth_m, camera.size_px), np.float32),
        )

    def _shell_colours(
        self, hits_m: DepthImage, face: NDArray[np.intp], downward: NDArray[np.bool_]
    ) -> DepthImage:
        on_floor = (face == 2) & downward
        planks = 1 + 0.03 * np.sin(np.floor(hits_m[1] / _PLANK_M) * 2.4)
        skirting = np.where(hits_m[2] < self.shell.corners_m[0, 2] + 0.1, 0.8, 1.0)
        patches = 0.96 + 0.04 * np.sin(0.9 * hits_m[0] + 0.7 * hits_m[1] + hits_m[2])
        light = np.where(on_floor, planks, skirting) * patches * _FACE_LIGHT[face]
        colours = np.where(on_floor[..., None], self.floor, self.shell.colour)
        return np.asarray(colours * light[..., None], np.float32)


def table(centre_m: Sequence[float], floor_m: float) -> Box:
    """Return a table with a cloth to the floor, which hides the legs of someone behind it."""
    x_m, y_m = centre_m
    corners_m = [[x_m - 0.5, y_m - 0.5, floor_m], [x_m + 0.5, y_m + 0.5, floor_m + 0.8]]
    return Box(np.array(corners_m), _WOOD)


def _against_wall(
    shell: Box, axis: int, end: int, share: float, colour: Colour, random: np.random.Generator
) -> Box:
    """Return a cabinet or a picture, `share` of the way along one wall."""
    low_m, high_m = shell.corners_m
    hung = random.random() < 0.5
    width_m, height_m = random.uniform(0.15, 0.6), random.uniform(0.2, 0.7 if hung else 1.1)
    corners_m = np.empty((2, 3))
    depth_m = (0.03 if hung else _FURNITURE_DEPTH_M) * (-1 if end else 1)
    corners_m[:, axis] = shell.corners_m[end, axis] + np.array([0, depth_m])
    along_m = (low_m + share * (high_m - low_m))[1 - axis]
    corners_m[:, 1 - axis] = along_m + np.array([-0.5, 0.5]) * width_m
    corners_m[:, 2] = low_m[2] + hung * random.uniform(1.0, 1.7) + np.array([0, height_m])
    return Box(corners_m, colour)


def _pixel_rays(camera: Camera) -> DepthImage:
    """Return [3, rows, columns] of unit rays. Undistortion is slow and smooth, so it is sampled."""
    width, height = camera.size_px
    cast_px = np.array([width, height]) * min(_CAST_WIDTH_PX, width) // width
    columns, rows = (np.linspace(0, 1, count) for count in _RAY_GRID)
    grid = camera.rays(np.dstack(np.meshgrid(columns * width, rows * height)) - 0.5)
    shares = np.meshgrid(*((np.arange(count) + 0.5) / count for count in cast_px))
    x, y = ((s * (n - 1)).astype(np.float32) for s, n in zip(shares, _RAY_GRID, strict=True))
    rays = cv2.remap(grid.astype(np.float32), x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return np.ascontiguousarray(rays.transpose(2, 0, 1), np.float32)


def _crossings_m(box: Box, origin_m: DepthImage, inverse_rays: DepthImage) -> DepthImage:
    """Return [2, 3, rows, columns]: how far along each ray each of the box's six planes lies."""
    return (box.corners_m.astype(np.float32)[..., None, None] - origin_m) * inverse_rays
