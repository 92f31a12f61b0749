"""Keypoints as a detector would give them, projected from a known motion."""

from dataclasses import replace

import cv2
import numpy as np

from motion_restore.body.joints import MIRROR, Joint
from motion_restore.camera.model import Camera
from motion_restore.camera.rig import Rig
from motion_restore.detect.keypoints import Keypoints
from motion_restore.stamped import to_ns

MATRIX = np.array([[900.0, 0, 639.5], [0, 900.0, 359.5], [0, 0, 1]])


def camera_at(name, bearing_deg, range_m=3.3, height_m=1.1, target_m=(0, 0, 1.0)):
    bearing = np.radians(bearing_deg)
    position = np.array([range_m * np.cos(bearing), range_m * np.sin(bearing), height_m])
    forward = (target_m - position) / np.linalg.norm(target_m - position)
    right = np.cross(forward, [0, 0, 1]) / np.linalg.norm(forward[:2])
    rotation = np.array([right, np.cross(forward, right), forward])
    distortions = np.array([0.08, -0.1, 0, 0, 0])
    return Camera(name, (1280, 720), MATRIX, distortions, rotation, -rotation @ position)


def rig_at(*bearings_deg, **placement):
    return Rig(
        tuple(camera_at("abcdef"[i], deg, **placement) for i, deg in enumerate(bearings_deg))
    )


def knocked(rig, index, turn_deg):
    """Turn one camera about its own centre by a rotation vector in its own axes."""
    turn = cv2.Rodrigues(np.radians(turn_deg))[0]
    cameras, old = list(rig.cameras), rig.cameras[index]
    cameras[index] = replace(
        old, world_to_camera=turn @ old.world_to_camera, translation_m=turn @ old.translation_m
    )
    return Rig(tuple(cameras))


def positions_at(motion, times_s):
    flat = motion.positions_m.reshape(len(motion), -1)
    columns = [np.interp(times_s, motion.times_s, column) for column in flat.T]
    return np.transpose(columns).reshape(-1, 20, 3)


def watch(motion, rig, *, late_s=(), rates_hz=(), noise_px=2.0, swapped=0.0, seed=0):
    """Each camera's keypoints. The noise is part jitter, part drift and part bias.

    `late_s` is when each camera starts, and `swapped` the share of the last camera's frames that
    have left and right exchanged.
    """
    random = np.random.default_rng(seed)
    tracks = []
    for index, camera in enumerate(rig.cameras):
        start_s = late_s[index] if late_s else 0.0
        times_s = np.arange(
            0, motion.times_s[-1] - start_s, 1 / (rates_hz[index] if rates_hz else 30)
        )
        pixels = camera.project(positions_at(motion, times_s + start_s))
        drift = (
            cv2.blur(random.normal(size=(len(times_s), 40)), (1, 15)).reshape(-1, 20, 2) * 15**0.5
        )
        pixels += noise_px * (
            random.normal(size=pixels.shape) + drift + random.normal(size=(20, 2))
        )
        pixels[:, Joint.SPINE] = np.nan
        if index == len(rig) - 1:
            swaps = random.random(len(times_s)) < swapped
            pixels[swaps] = pixels[swaps][:, MIRROR]
        confidence = 0.9 * np.isfinite(pixels[..., 0])
        tracks.append(list(map(Keypoints, map(to_ns, times_s), pixels, confidence)))
    return tracks
