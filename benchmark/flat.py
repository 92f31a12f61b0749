"""A second renderer, which shares nothing with the simulator: flat strokes, far to near.

A detector that suits only the simulator's shading and build shows up on it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.body.joints import ARMS, LEGS, Joint
from motion_restore.body.motion import Motion
from motion_restore.camera.frame import Frame
from motion_restore.camera.model import Camera
from motion_restore.stamped import to_ns
from motion_restore.vectors import body_frame, norm

Colour = tuple[int, int, int]
Stroke = tuple[FloatArray, FloatArray, float, Colour]

_PIECES = 4  # of each stroke, so that a limb can pass both before and behind the trunk
_SHIFT = 3  # bits of sub-pixel position
_DARK = (30, 30, 30)


@dataclass(frozen=True)
class Look:
    """Colours in blue, green and red."""

    skin: Colour = (140, 175, 225)
    top: Colour = (60, 60, 200)
    trousers: Colour = (130, 70, 40)
    shoes: Colour = (40, 210, 230)
    wall: Colour = (190, 200, 200)


LOOKS = (
    Look(),
    Look((90, 125, 175), (70, 160, 60), (70, 65, 65), (235, 235, 235), (170, 160, 150)),
    Look((160, 190, 235), (180, 120, 40), (60, 95, 90), (30, 30, 190), (140, 150, 165)),
)


def frames(motion: Motion, camera: Camera, look: Look = LOOKS[0]) -> Iterator[Frame]:
    """Yield the images, with pictures in the person's colours, a shadow, drift and noise."""
    random, (width, height) = np.random.default_rng(0), camera.size_px
    room = np.full((height, width, 3), look.wall, np.uint8)
    room[2 * height // 3 :] //= np.uint8(2)
    for index, colour in enumerate((look.top, look.skin, look.shoes, look.trousers)):
        left, top = int(width * (0.06 + 0.26 * index)), int(height * random.uniform(0.05, 0.4))
        room[top : top + height // 10, left : left + height // 8] = colour
    noise = random.normal(0, 2.5, (height + 32, width, 3)).astype(np.int16)
    for time_s, joints_m in zip(motion.times_s, motion.positions_m, strict=True):
        image = room.copy()
        if np.isfinite(joints_m).all():
            _draw(image, camera, list(_strokes(joints_m, look)))
        grain, light = noise[random.integers(32) :][:height], 1 + 0.08 * np.sin(0.7 * time_s)
        yield Frame.from_bgr(
            to_ns(time_s), cv2.addWeighted(image, light, grain, 1, 0, dtype=cv2.CV_8U)
        )


def _strokes(joints_m: FloatArray, look: Look) -> Iterator[Stroke]:
    pelvis, spine, neck, head = joints_m[: Joint.HEAD + 1]
    yield pelvis + 0.4 * (spine - pelvis), spine, 0.125, look.top
    yield spine, neck + 0.35 * (spine - neck), 0.135, look.top
    yield neck, head, 0.045, look.skin
    yield head, head, 0.1, look.skin
    for arm, leg in zip(ARMS.values(), LEGS.values(), strict=True):
        shoulder, elbow, wrist, hand = joints_m[list(arm)]
        hip, knee, ankle, foot = joints_m[list(leg)]
        yield neck, shoulder, 0.06, look.top
        yield shoulder, elbow, 0.048, look.top
        yield elbow, wrist + 0.15 * (elbow - wrist), 0.038, look.top
        yield wrist, hand, 0.042, look.skin
        yield pelvis, hip, 0.09, look.trousers
        yield hip, knee, 0.072, look.trousers
        yield knee, ankle + 0.12 * (knee - ankle), 0.052, look.trousers
        yield ankle, foot, 0.048, look.shoes
    face = body_frame(joints_m[Joint.LEFT_SHOULDER] - neck, head - neck)
    for side in (-1, 1):
        eye = head + face @ [0.09, 0.035 * side, 0.02]
        yield eye, eye, 0.012, _DARK
    yield head + face @ [0.09, 0.025, -0.045], head + face @ [0.09, -0.025, -0.045], 0.007, _DARK


def _draw(image: ByteArray, camera: Camera, strokes: list[Stroke]) -> None:
    starts_m, ends_m, radii_m, colours = map(np.array, zip(*strokes, strict=True))
    shares = np.linspace(0, 1, _PIECES + 1)[:, None]
    points_m = starts_m[:, None] + shares * (ends_m - starts_m)[:, None]
    ranges_m = norm(points_m - camera.position_m)[..., 0]
    widths_px = np.maximum(2 * camera.focal_px * radii_m[:, None] / ranges_m, 1).round().astype(int)
    pixels, on_floor = (
        (camera.project(places_m) * 2**_SHIFT).round().astype(int).tolist()
        for places_m in (points_m, points_m * [1, 1, 0] - 0.2 * points_m[..., 2:] * [1, 1, 0])
    )
    shaded = np.zeros(image.shape[:2], np.uint8)
    for line, widths in zip(on_floor, widths_px, strict=True):
        cv2.line(shaded, line[0], line[-1], 1, int(widths[0]), shift=_SHIFT)
    cv2.copyTo(cv2.convertScaleAbs(image, alpha=0.75), shaded, image)
    depths_m = (ranges_m[:, 1:] + ranges_m[:, :-1]) / 2 - radii_m[:, None]
    depths_m[(colours == _DARK).all(axis=1)] -= 0.06  # the face shows from the side too
    for index in np.argsort(-depths_m, axis=None):
        stroke, piece = divmod(int(index), _PIECES)
        ends, width = pixels[stroke][piece : piece + 2], int(widths_px[stroke, piece])
        cv2.line(image, *ends, colours[stroke].tolist(), width, cv2.LINE_AA, _SHIFT)
