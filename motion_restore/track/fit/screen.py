"""What the fit is shown of the views: one person, and no hand or foot that is really its twin."""

import math
from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.absent import absent_joints
from motion_restore.body.joints import JOINT_COUNT, LIMBS, MIRROR
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.landmarks import LANDMARK_COUNT, LANDMARK_HALVES
from motion_restore.body.points import Points
from motion_restore.camera.rig import Rig
from motion_restore.track.views import JOINT_ROWS, TriangulatorSettings, Views, ViewScreen, track_of
from motion_restore.vectors import inner

_JUMP_M = 0.1  # a ray this far from the track may be another side's, or another person's
_SLIP_M = 0.15  # further than a hand or a foot can go beyond twice its last move
_SAME_RAY_COSINE = math.cos(0.05)
_MAX_SLIP_S = 2.0  # then it is rather the track that is wrong, unless another view follows it

_ENDS, _TIPS = np.array(LIMBS).T[2:]
_TWINS = [1, 0, 3, 2]
_POINT_COUNT = JOINT_COUNT + LANDMARK_COUNT


def _extremities() -> BoolArray:
    """Return [4, points]: each limb's end and tip, and a foot's landmarks."""
    points = np.zeros((len(LIMBS), _POINT_COUNT), bool)
    points[np.arange(len(LIMBS)), [_ENDS, _TIPS]] = True
    points[2:, JOINT_COUNT + np.flatnonzero(LANDMARK_HALVES[1])] = np.tile(np.eye(2), 2)
    return points


_EXTREMITIES = _extremities()


class Screen:
    """A `ViewScreen` whose verdict stands for `review_s`, while the rays stay on the track."""

    def __init__(
        self, rig: Rig, settings: TriangulatorSettings, absent: Sequence[str], review_s: float
    ) -> None:
        self._screen, self._review_s = ViewScreen(rig, settings), review_s
        self._settings = settings
        self._present = np.append(~absent_joints(absent), np.ones(LANDMARK_COUNT, bool))
        self._reviewed_s = -math.inf
        self._kept, self._seeing = np.zeros((2, len(rig)), bool)
        self._swaps = np.zeros((len(rig), 2), bool)
        self._slipped_s, self._moves_m = np.zeros((2, len(rig), len(LIMBS)))
        self._slipped_to = np.zeros((len(rig), len(LIMBS), 3))

    def step(self, keypoints: Sequence[Keypoints], recent: Points | None) -> Views:
        """Return the usable views, which may be none. `recent` is the last body that was found."""
        track_m, dt_s = track_of(recent, keypoints[0])
        seen = self._screen.as_seen(keypoints)
        views = seen.swapped(self._swaps)
        seeing = np.asarray(seen.weights.any(axis=1))
        age_s = keypoints[0].time_s - self._reviewed_s
        stands = 0 < age_s < self._review_s and (seeing == self._seeing).all() and self._kept.any()
        if track_m is None:
            stands, self._slipped_s[:], self._moves_m[:] = False, 0.0, np.inf
        else:
            joints = views.part(JOINT_ROWS)
            jumped = joints.misses_m(track_m) * joints.weights > _JUMP_M
            if self._slipped_s.any() or jumped[self._kept].any():
                slipped, swapped = self._slips(joints, track_m, dt_s)
                if stands := slipped.any():  # a review would take a slip for another view's swap
                    self._swaps = self._swaps ^ swapped
                    views = seen.swapped(self._swaps).weighted(~(slipped @ _EXTREMITIES))
        if not stands:
            self._seeing, self._reviewed_s = seeing, keypoints[0].time_s
            self._kept, self._swaps = self._screen.judge(seen, track_m, max(dt_s, age_s))
            views = seen.swapped(self._swaps)
        if track_m is not None:  # a swap that was undone is no move
            self._moves_m = seen.swapped(self._swaps).part(JOINT_ROWS).misses_m(track_m)[:, _ENDS]
        return (views if self._present.all() else views.weighted(self._present)).only(self._kept)

    def _slips(
        self, joints: Views, track_m: FloatArray, dt_s: float
    ) -> tuple[BoolArray, BoolArray]:
        """Return the hands and feet that have slipped [views, 4], and the pairs that have swapped.

        From the side a detector often loses a raised foot, and finds it again in the other one,
        which may itself be hidden. If the other has changed sides too, that is a swap.
        """
        own_m, to_twins_m = (joints.misses_m(m)[:, _ENDS] for m in (track_m, track_m[MIRROR]))
        rays, slipping = joints.rays[:, _ENDS], self._slipped_s > 0
        crossed = own_m > 2 * to_twins_m
        swapped = crossed & crossed[:, _TWINS]
        astray = own_m > _SLIP_M + np.where(slipping, 0.0, 2 * self._moves_m)
        sure = joints.weights[:, _ENDS] >= self._settings.min_confidence
        # An absent twin has no track either, but the detector draws it, and may swap the two.
        hidden_twins = np.isnan(to_twins_m) & self._present[_ENDS[_TWINS]]
        stays = slipping & (own_m > to_twins_m)
        slipped = astray & ~swapped & (crossed | stays | hidden_twins & sure)
        self._slipped_to[~slipping] = rays[~slipping]
        # With no other view of it, a slipped end has no track left.
        slipped |= slipping & np.isnan(own_m) & (inner(rays, self._slipped_to) > _SAME_RAY_COSINE)
        slipped &= self._kept[:, None] & self._settings.repair_sides
        vouched = (sure & ~astray & np.isfinite(own_m) & self._kept[:, None]).any(axis=0)
        self._slipped_s = np.where(vouched, dt_s, self._slipped_s + dt_s) * slipped
        return slipped & (self._slipped_s < _MAX_SLIP_S), swapped[:, ::2]
