"""Drawing people in a room, as one camera sees them."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.camera.model import Camera
from motion_restore.sim.figure import Capsule, figure
from motion_restore.sim.room import DepthImage
from motion_restore.sim.scene import Scene

_TO_LAMP = (0.25, -0.45, 0.86)  # right, down and towards the camera
_AMBIENT = 0.55
_SHADOW_SLANT = np.array([-0.45, 0.3, -1.0])
_SHADOW_DARKNESS = 70  # of 255
_SHADOW_SHRINK = 4
_MIN_SHADOW_RADIUS_M = 0.027  # leaves out the face
_NEAREST_M = 0.3
_DRIFT_PERIOD_S = 20.0
_NOISE_SHIFTS = 4096


class Renderer:
    """Shaded capsules with a depth buffer, soft shadows, drifting light and sensor noise."""

    def __init__(self, scene: Scene, camera: Camera) -> None:
        self._scene, self._camera = scene, camera
        self._room_bgr, self._room_depth_m = scene.room.picture(camera)
        self._random = np.random.default_rng([scene.seed, *camera.name.encode()])
        grain = self._random.standard_normal(self._room_bgr.size + _NOISE_SHIFTS, np.float32)
        self._grain = np.clip(128.5 + scene.noise * grain, 0, 255).astype(np.uint8)

    def draw(self, people_m: Sequence[FloatArray], time_s: float = 0.0) -> ByteArray:
        """Return the BGR image of each person's joints [20, 3], in the scene's outfits."""
        image = self._room_bgr.copy()
        dressed = zip(people_m, self._scene.outfits, strict=False)
        if capsules := [part for joints_m, outfit in dressed for part in figure(joints_m, outfit)]:
            ends_m = np.array([(part.start_m, part.end_m) for part in capsules])
            radii_m = np.array([(part.start_radius_m, part.end_radius_m) for part in capsules])
            self._shade_floor(image, ends_m, radii_m)
            self._paint(image, capsules, self._spheres(ends_m, radii_m))
        gain = 1 + self._scene.light_drift * math.sin(math.tau * time_s / _DRIFT_PERIOD_S)
        shift = self._random.integers(_NOISE_SHIFTS)
        grain = self._grain[shift : shift + image.size].reshape(image.shape)
        cv2.addWeighted(image, gain, grain, 1.0, -128.0, dst=image)
        return image

    def _spheres(self, ends_m: FloatArray, radii_m: FloatArray) -> FloatArray:
        """Return [capsules, 2, 4]: column, row and radius in pixels, and distance in metres."""
        camera = self._camera
        depths_m = ends_m @ camera.world_to_camera[2] + camera.translation_m[2]
        distances_m = np.linalg.norm(ends_m - camera.position_m, axis=-1)
        # Far outside the image, a distortion polynomial folds points back into it.
        depths_m[depths_m < np.maximum(_NEAREST_M, 0.5 * distances_m)] = np.nan
        radii_px = radii_m * camera.focal_px / depths_m
        return np.dstack([camera.project(ends_m), radii_px, distances_m])

    def _shade_floor(self, image: ByteArray, ends_m: FloatArray, radii_m: FloatArray) -> None:
        large = radii_m.max(axis=1) > _MIN_SHADOW_RADIUS_M
        heights_m = ends_m[large, :, 2:] - self._scene.room.shell.corners_m[0, 2]
        spheres = self._spheres(ends_m[large] + heights_m * _SHADOW_SLANT, radii_m[large])
        spheres = spheres[np.isfinite(spheres).all(axis=(1, 2))]
        if (window := _window(spheres, image, 4 * _SHADOW_SHRINK)) is None:
            return
        patch = image[window]
        shadow = np.zeros([1 + side // _SHADOW_SHRINK for side in patch.shape[:2]], np.uint8)
        small = (spheres[..., :3] - [window[1].start, window[0].start, 0]) / _SHADOW_SHRINK
        for start, end in small.round().astype(int).tolist():
            cv2.line(shadow, start[:2], end[:2], (_SHADOW_DARKNESS,), max(start[2], 1))
        light = 255 - cv2.resize(cv2.blur(shadow, (3, 3)), patch.shape[1::-1])
        patch[:] = cv2.multiply(patch, cv2.merge([light] * 3), scale=1 / 255)

    def _paint(self, image: ByteArray, capsules: list[Capsule], spheres: FloatArray) -> None:
        visible = np.flatnonzero(np.isfinite(spheres).all(axis=(1, 2)))
        if (window := _window(spheres[visible], image, 2)) is None:
            return
        spheres[..., :2] -= window[1].start, window[0].start
        depth_m = self._room_depth_m[window].copy()
        owner, light = np.zeros(depth_m.shape, np.uint8), np.zeros_like(depth_m)
        palette = np.zeros((256, 1, 3), np.uint8)
        for label, index in enumerate(visible, start=1):
            palette[label] = capsules[index].colour
            if part := _window(spheres[index], owner, 0):
                surface_m, lit = _surface(spheres[index], part, self._camera.focal_px)
                nearer = surface_m < depth_m[part]
                np.copyto(depth_m[part], surface_m, where=nearer)
                np.copyto(light[part], lit, where=nearer)
                owner[part][nearer] = label
        shade = cv2.convertScaleAbs(_AMBIENT + (1 - _AMBIENT) * np.maximum(light, 0), alpha=240)
        colours = cv2.LUT(cv2.merge([owner] * 3), palette)
        lit_bgr = cv2.multiply(colours, cv2.merge([shade] * 3), scale=1 / 230)
        patch = cv2.copyTo(lit_bgr, owner, image[window].copy())
        image[window] = cv2.GaussianBlur(patch, (3, 3), 0.6)


def _window(spheres: FloatArray, image: ByteArray, margin_px: int) -> tuple[slice, slice] | None:
    """Return the rows and columns of the image that spheres [..., 4] touch, if any."""
    rows = spheres.reshape(-1, 4).tolist()
    spans = []
    for axis, size in zip((1, 0), image.shape, strict=False):
        low = min((row[axis] - row[2] for row in rows), default=size + margin_px)
        high = max((row[axis] + row[2] for row in rows), default=0)
        spans.append(slice(max(int(low) - margin_px, 0), min(int(high) + margin_px + 1, size)))
    return (spans[0], spans[1]) if all(span.start < span.stop for span in spans) else None


def _surface(
    spheres: FloatArray, window: tuple[slice, slice], focal_px: float
) -> tuple[DepthImage, DepthImage]:
    """Return a capsule's distance (NaN beside it) and its cosine to the lamp, for each pixel.

    A capsule is small against its distance, so the rays through it are taken as parallel.
    """
    (x0, y0, radius0, distance0_m), (x1, y1, radius1, distance1_m) = spheres.tolist()
    pixel_m = (distance0_m + distance1_m) / 2 / focal_px
    dx, dy, dz = x1 - x0 + 1e-3, y1 - y0, (distance1_m - distance0_m) / pixel_m
    flat = math.hypot(dx, dy)
    x = np.arange(window[1].start, window[1].stop, dtype=np.float32) - x0
    y = np.arange(window[0].start, window[0].stop, dtype=np.float32)[:, None] - y0
    share = x * (dx / flat**2) + y * (dy / flat**2)
    aside = x * (dy / flat) - y * (dx / flat)
    # A ray meets a slanted cylinder nearer to the end that is nearer to the camera.
    bulge = np.sqrt(np.maximum(min(radius0, radius1) ** 2 - aside * aside, 0))
    share = (share - bulge * (dz / flat / math.hypot(flat, dz))).clip(0, 1)
    radius = radius0 + share * (radius1 - radius0)
    right, down = x - share * dx, y - share * dy
    with np.errstate(invalid="ignore"):
        towards = np.sqrt(radius * radius - right * right - down * down)
    cosine = (right * _TO_LAMP[0] + down * _TO_LAMP[1] + towards * _TO_LAMP[2]) / radius
    return distance0_m + (share * dz - towards) * pixel_m, cosine
