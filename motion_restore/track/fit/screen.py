"""What the fit is shown of the views: one person, and no hand or foot that is really its twin."""

import math
from collections.abc import Sequence

import numpy as np

from motion_restore.body.absent import absent_joints
from motion_restore.body.joints import LIMBS
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.landmarks import LANDMARK_COUNT
from motion_restore.body.points import Points
from motion_restore.camera.rig import Rig
from motion_restore.track.fit.slips import Slips
from motion_restore.track.views import JOINT_ROWS, TriangulatorSettings, Views, ViewScreen, track_of

_JUMP_M = 0.1  # a ray this far from the track may be another side's, or another person's
_ROOTS = [limb.root for limb in LIMBS]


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
        self._slips = Slips(len(rig), settings, self._present)

    def step(self, keypoints: Sequence[Keypoints], recent: Points | None) -> Views:
        """Return the usable views, which may be none. `recent` is the last body that was found."""
        track_m, dt_s = track_of(recent, keypoints[0])
        seen = self._screen.as_seen(keypoints)
        seeing = np.asarray(seen.weights.any(axis=1))
        age_s = keypoints[0].time_s - self._reviewed_s
        stands = 0 < age_s < self._review_s and (seeing == self._seeing).all() and self._kept.any()
        views = seen.swapped(self._swaps)
        if track_m is None:
            stands, self._slips = False, Slips(len(seen), self._settings, self._present)
        else:
            joints = views.part(JOINT_ROWS)
            jumped = (joints.misses_m(track_m) * joints.weights > _JUMP_M) & self._kept[:, None]
            if self._slips.any or jumped.any():
                moved = jumped[:, _ROOTS].any(axis=1)  # as a whole, which is no slip
                slipped, swapped = self._slips.find(views, self._kept & ~moved, track_m, dt_s)
                # A review would take a slip for another view's swap.
                stands = slipped.any() and not moved.any()
                if slipped.any():
                    self._swaps = self._swaps ^ swapped
                    views = seen.swapped(self._swaps).weighted(~slipped)
                    seen = views.swapped(self._swaps)
        if not stands:
            self._seeing, self._reviewed_s = seeing, keypoints[0].time_s
            self._kept, self._swaps = self._screen.judge(seen, track_m, max(dt_s, age_s))
            views = seen.swapped(self._swaps)
        if track_m is not None:
            self._slips.note_moves(views, track_m, dt_s)
        return (views if self._present.all() else views.weighted(self._present)).only(self._kept)
