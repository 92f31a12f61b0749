"""Making one instant's views agree: one person, each side under its own name, nothing invented."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, IntArray
from motion_restore.body.joints import JOINT_COUNT, MIRROR, Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.points import Points
from motion_restore.camera import native as native_rays
from motion_restore.camera.rig import Rig
from motion_restore.settings import Settings, setting
from motion_restore.stamped import Stamped
from motion_restore.track import native
from motion_restore.track.sides import SideRepair, joint_orders, landmark_orders
from motion_restore.vectors import out_of, unit

METHODS = ("fit", "triangulate")
JOINT_ROWS = slice(JOINT_COUNT)

_TRACK_MEMORY_S = 0.4
# Pairs of joints whose middle no swap of sides can move.
_MIDLINE = np.array(
    [
        [joint, MIRROR[joint]]
        for joint in (Joint.PELVIS, Joint.NECK, Joint.HEAD, Joint.LEFT_KNEE, Joint.LEFT_ANKLE)
    ]
)
_ONLY_VIEW = np.array([[0.0], [1.0]])
_MISS_SCALE_M = 0.06
_TRUNK_RANGE_M = (0.15, 0.85)
_OFF_TRACK_M = 0.25  # the most that a view's midline may be from the track, and continue it


@dataclass(frozen=True)
class TriangulatorSettings(Settings):
    """Settings of `BodyFit` and `Triangulator`."""

    repair_sides: bool = setting(True, "Undo left/right swaps in single views.")
    min_confidence: float = setting(
        0.5, "A joint is measured only if some view is at least this sure of it.", within=(0.0, 1.0)
    )
    max_miss_m: float = setting(
        0.08,
        "How far a view's rays may pass from the body before it is taken to show someone else.",
        within=(0.01, 2.0),
    )
    method: str = setting(
        METHODS[0],
        "Fit one body to all the views, or triangulate each joint by itself from two or more.",
        choices=METHODS,
    )


class Nearness(NamedTuple):
    """For each point, the affine map from a guess to the place that best suits it and the rays.

    `looseness` [points, 3, 3] is the inverse of how firmly the rays and the `slack` hold it.
    """

    offsets_m: FloatArray
    looseness: FloatArray
    slack: float

    def of(self, guesses_m: FloatArray, points: slice = slice(None)) -> FloatArray:
        """Map guesses at these points, [points, 3], to their places."""
        return out_of(self.looseness[points], self.slack * guesses_m) + self.offsets_m[points]


@dataclass(frozen=True, eq=False)
class Views:
    """What the cameras that show the patient saw: the 20 joints, then the landmarks.

    `origins_m` is [views, 3]. `rays` is [views, points, 3], in the world, and `weights`
    [views, points] is 0, like the ray, where a view has no say. `guesses_m` is
    [views, points, 3]: the detector's own body in the world's axes, NaN where it has none.
    """

    origins_m: FloatArray
    rays: FloatArray
    weights: FloatArray
    guesses_m: FloatArray

    def __len__(self) -> int:
        return len(self.origins_m)

    def part(self, points: slice | IntArray) -> "Views":
        """Return the same views of some of the points."""
        arrays = self.rays, self.weights, self.guesses_m
        return Views(self.origins_m, *(array[:, points] for array in arrays))

    def only(self, kept: BoolArray) -> "Views":
        """Return the views that `kept` [views] names."""
        arrays = self.origins_m, self.rays, self.weights, self.guesses_m
        return self if kept.all() else Views(*(array[kept] for array in arrays))

    def weighted(self, factors: FloatArray | BoolArray) -> "Views":
        """Return the views with their weights times `factors`."""
        weights = self.weights * factors
        return Views(self.origins_m, self.rays * (weights > 0)[..., None], weights, self.guesses_m)

    def swapped(self, swaps: BoolArray) -> "Views":
        """Exchange left and right where `swaps` [views, 2] says: in the arms, and the legs."""
        if not np.count_nonzero(swaps):
            return self
        orders = np.hstack([joint_orders(swaps), JOINT_COUNT + landmark_orders(swaps)])
        picks = np.arange(len(self))[:, None], orders
        # Such a view took front for back, and so near for far.
        guesses_m = np.where(
            swaps.any(axis=1, keepdims=True).reshape(-1, 1, 1), np.nan, self.guesses_m
        )
        return Views(self.origins_m, self.rays[picks], self.weights[picks], guesses_m)

    @cached_property
    def surest(self) -> FloatArray:
        """[2, points]: the second highest weight of each point, and the highest."""
        if len(self) < 2:
            return np.asarray(self.weights.sum(axis=0) * _ONLY_VIEW)
        return np.sort(self.weights, axis=0)[-2:]

    @property
    def confidence(self) -> FloatArray:
        """[points], from 0 to 1. One view alone counts as if a second were half as sure."""
        return native.confidence(self.weights.T)

    def misses_m(self, points_m: FloatArray) -> FloatArray:
        """Return [views, points]: how far each ray passes from its point."""
        misses_m = native_rays.miss_m(self.origins_m[:, None], self.rays, points_m)
        return np.asarray(misses_m * (self.weights > 0))

    def agreeing_with(self, points_m: FloatArray) -> "Views":
        """Return the views with less weight on the rays that miss their points."""
        weights = self.weights / (1 + (self.misses_m(points_m) / _MISS_SCALE_M) ** 2)
        return Views(self.origins_m, self.rays, weights, self.guesses_m)

    def nearness(self, slack: float) -> Nearness:
        """Return the least-squares places of the points, where a guess has the weight `slack`."""
        rays, weights = self.rays.swapaxes(0, 1), self.weights.T
        return Nearness(*native_rays.nearest(self.origins_m, rays, weights, slack), slack)

    def as_sightings(self) -> FloatArray:
        """Return [views, points] of `Sighting`, for the compiled fit."""
        table = np.empty((*self.weights.shape, 10))
        table[..., :3], table[..., 3:6] = self.origins_m[:, None], self.rays
        table[..., 6], table[..., 7:] = self.weights, self.guesses_m
        return table


def track_of(recent: Points | None, now: Stamped) -> tuple[FloatArray | None, float]:
    """Return the last body's joints, or None if they are too old to go by, and their age."""
    dt_s = now.seconds_since(recent) if recent else 0.0
    return recent.positions_m if recent and 0 < dt_s <= _TRACK_MEMORY_S else None, dt_s


class ViewScreen:
    """Leaves out strangers and invented limbs, and repairs left and right."""

    def __init__(self, rig: Rig, settings: TriangulatorSettings) -> None:
        self._rig, self._settings = rig, settings
        self._world_to_cameras = np.array([camera.world_to_camera for camera in rig.cameras])
        self._sides = SideRepair(rig)

    def step(self, keypoints: Sequence[Keypoints], recent: Points | None) -> Views:
        """Return the usable views, which may be none. `recent` is the last body that was found."""
        seen = self.as_seen(keypoints)
        kept, swaps = self.judge(seen, *track_of(recent, keypoints[0]))
        return seen.swapped(swaps).only(kept)

    def as_seen(self, keypoints: Sequence[Keypoints]) -> Views:
        """Return every camera's view, less the limbs that it only invented."""
        pixels = np.concatenate([a for k in keypoints for a in (k.pixels, k.landmark_pixels)])
        weights = np.concatenate(
            [a for k in keypoints for a in (k.confidence, k.landmark_confidence)]
        ).reshape(len(keypoints), -1)
        guesses_m = np.concatenate(
            [a for k in keypoints for a in (k.relative_m, k.landmark_relative_m)]
        )
        views = zip(self._rig.cameras, pixels.reshape(len(keypoints), -1, 2), strict=True)
        normalised = np.array([camera.normalise(view_px) for camera, view_px in views])
        in_world = native.view_in_world(
            normalised,
            weights,
            weights.max(axis=0),
            guesses_m.reshape(len(keypoints), -1, 3),
            self._world_to_cameras,
            self._settings.min_confidence,
        )
        return Views(self._rig.positions_m, *in_world)

    def judge(
        self, seen: Views, track_m: FloatArray | None, dt_s: float
    ) -> tuple[BoolArray, BoolArray]:
        """Return which views show the patient, and which have swapped arms and legs, [views, 2]."""
        weights = seen.weights[:, JOINT_ROWS]
        rays = np.where(weights[..., None] > 0, seen.rays[:, JOINT_ROWS], np.nan)
        kept = self._of_one_person(rays, weights, track_m)
        if self._settings.repair_sides and kept.any():
            return kept, self._sides.swaps(rays, weights * kept[:, None], track_m, dt_s)
        return kept, np.zeros((len(kept), 2), bool)

    def _of_one_person(
        self, rays: FloatArray, weights: FloatArray, track_m: FloatArray | None
    ) -> BoolArray:
        """Return [views]: the most that show one body. Of two that differ, the track decides."""
        midline = unit(rays[:, _MIDLINE].sum(axis=2))
        trust = weights[:, _MIDLINE].min(axis=2)
        while (kept := trust.any(axis=1)).sum() >= 2:
            positions_m = self._rig.intersect(midline, trust)
            shares = np.minimum(trust, np.sort(trust, axis=0)[-2])  # a miss takes two sure views
            misses_m = self._typical_misses_m(midline, positions_m, shares)
            trunk_m = math.dist(*positions_m[:2])
            if misses_m.max() <= self._settings.max_miss_m:
                if not (trunk_m < _TRUNK_RANGE_M[0] or trunk_m > _TRUNK_RANGE_M[1]):
                    break
            elif kept.sum() > 2:
                trust[misses_m.argmax()] = 0.0
                continue
            if track_m is None:
                return np.zeros(len(trust), bool)
            off_m = self._typical_misses_m(midline, track_m[_MIDLINE].mean(axis=1), trust)
            off_m[~kept] = np.inf
            return np.asarray((np.arange(len(kept)) == off_m.argmin()) & (off_m < _OFF_TRACK_M))
        return np.asarray(kept)

    def _typical_misses_m(
        self, rays: FloatArray, points_m: FloatArray, shares: FloatArray
    ) -> FloatArray:
        """Return [views]: the weighted root mean square by which each one's rays miss."""
        squares_m2 = np.fmax(self._rig.misses_m(rays, points_m), 0.0) ** 2
        return np.asarray(np.sqrt((squares_m2 * shares).sum(axis=1) / (shares.sum(axis=1) + 1e-9)))
