"""The stage that fits one body to all the views."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.person import PersonSettings
from motion_restore.body.points import Points
from motion_restore.camera.rig import Rig
from motion_restore.track.fit import native
from motion_restore.track.fit.build import Build
from motion_restore.track.fit.doubts import SURE, Doubts
from motion_restore.track.fit.links import ENDS, LENGTHS, STARTS, whole
from motion_restore.track.fit.screen import Screen
from motion_restore.track.fit.start import first_guess_m, joints_beyond
from motion_restore.track.fit.support import NO_HOLDS, Support
from motion_restore.track.views import JOINT_ROWS, Nearness, TriangulatorSettings, Views

_MAX_GAP_S = 0.4
_FIRST_STEPS, _STEPS = 10, 3
_REVIEW_S = 0.19  # between renewals of what changes slowly: sides, lengths and covariances
_SURENESS_CHANGE = 0.25  # in a view's confidence, after which they are renewed at once
_SLACK, _NO_SLACK = 0.05, 1e-3  # a guess's weight against a ray's
_FLOOR_UNKNOWN_RAD = math.radians(7.0)
_LANDMARK_ROWS = slice(JOINT_COUNT, None)
_ANCHORS = np.array(
    [Joint.HEAD] * 5 + [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_FOOT]
)


class _Problem(NamedTuple):
    """One instant, as the compiled solver takes it. One view `alone` sees some of the `placed`."""

    sightings: FloatArray
    noise: float
    placed: BoolArray
    alone: BoolArray
    holds: FloatArray
    believed: FloatArray
    information: FloatArray


class BodyFit:
    """Finds the body that best explains one instant's views, its past, and human anatomy."""

    def __init__(
        self,
        rig: Rig,
        settings: TriangulatorSettings | None = None,
        person: PersonSettings | None = None,
    ) -> None:
        person = person or PersonSettings()
        self._rig, self._settings = rig, settings or TriangulatorSettings()
        self._screen = Screen(rig, self._settings, person.absent_parts, _REVIEW_S)
        self._build, self._doubts = Build(person.height_m, rig.tilt_spread_rad), Doubts()
        self._recent: Points | None = None
        self._joints_m, self._off_rays_m = np.zeros((2, JOINT_COUNT, 3))
        self._followed, self._doubted = np.zeros((2, JOINT_COUNT), bool)
        self._support: Support | None = None
        self._reviewed_s, self._reviewed_sureness = -math.inf, np.zeros((2, JOINT_COUNT))

    def step(self, keypoints: Sequence[Keypoints]) -> Points:
        """Return the joints at the instant of `keypoints`, which has one entry for each camera."""
        now = keypoints[0]
        everything = self._screen.step(keypoints, self._recent)
        views = everything.part(JOINT_ROWS)
        placed = whole(views.surest[1] > 0)
        if not np.count_nonzero(placed[STARTS] & placed[ENDS]):
            return Points.missing(now.stamp_ns)
        dt_s = now.seconds_since(self._recent) if self._recent else math.inf
        if not 0 < dt_s <= _MAX_GAP_S:  # it may well be someone else
            self._build.forget()
            self._followed[:] = False
        self._followed &= placed
        nearness = everything.nearness(_SLACK)
        self._fit(views, nearness, placed, now.time_s, dt_s)

        measured = whole(views.surest[1] >= self._settings.min_confidence) & placed
        known = np.where(measured, 1.0, np.nan)[:, None]
        points = Points(
            now.stamp_ns,
            self._joints_m * known,
            views.agreeing_with(self._joints_m).confidence * measured,
            measured.astype(np.uint8),
            self._doubts.covariances_m2 * known[:, None],
            landmarks_m=self._landmarks_m(everything, nearness) * known.take(_ANCHORS, 0),
            shared_covariance_m2=self._doubts.shared_m2,
            tilt_spread_rad=self._rig.tilt_spread_rad,
        )
        if not points.lost:
            self._recent = points
        return points

    def _fit(
        self, views: Views, nearness: Nearness, placed: BoolArray, time_s: float, dt_s: float
    ) -> None:
        if warm := not np.count_nonzero(self._followed != placed):
            # Each joint follows its rays, and stays as far off them as the last fit left it.
            guess_m = nearness.of(self._joints_m, JOINT_ROWS) + self._off_rays_m
        else:
            lengths_m = self._build.values[LENGTHS]
            guess_m = first_guess_m(views, lengths_m, self._joints_m, self._followed)
            guess_m = views.nearness(_NO_SLACK).of(guess_m)
        if not np.count_nonzero(self._followed):
            self._support, self._doubts = None, Doubts()
            self._doubts.hear(views, guess_m, math.inf)
            self._reviewed_s, dt_s = time_s - _REVIEW_S, _REVIEW_S
        problem, carried = self._problem(views, placed, guess_m, dt_s), self._followed
        steps = _STEPS if warm else _FIRST_STEPS
        self._joints_m, values = native.settle(*problem, guess_m, dt_s, steps)
        self._followed = placed.copy()
        self._off_rays_m = self._joints_m - nearness.of(self._joints_m, JOINT_ROWS)

        age_s = time_s - self._reviewed_s
        changed = np.count_nonzero(abs(views.surest - self._reviewed_sureness) > _SURENESS_CHANGE)
        if not warm or age_s >= _REVIEW_S or changed:
            self._reviewed_s, self._reviewed_sureness = time_s, views.surest
            self._review(problem, values, carried, age_s)
            self._doubts.hear(views, self._joints_m, age_s)

    def _problem(
        self, views: Views, placed: BoolArray, guess_m: FloatArray, dt_s: float
    ) -> _Problem:
        alone, holds, build = placed & (views.surest[0] < SURE), NO_HOLDS, self._build
        if np.count_nonzero(alone):
            floor_known = self._rig.tilt_spread_rad < _FLOOR_UNKNOWN_RAD
            before_m = np.where(self._followed[:, None], self._joints_m, np.nan)
            self._support = self._support or Support(guess_m, floor_known=floor_known)
            holds = self._support.holds(views, before_m, guess_m, alone, build.stature_m, dt_s)
        else:
            self._support = None
        noise = self._doubts.noise if len(views) > 1 else 1.0
        sightings = views.as_sightings()
        return _Problem(sightings, noise, placed, alone, holds, build.values, build.information)

    def _review(
        self, problem: _Problem, values: FloatArray, carried: BoolArray, age_s: float
    ) -> None:
        """Renew the covariances and the build."""
        own_m2, shared_m2, covariance, values, backwards = native.review(
            *problem, self._joints_m, values, self._doubts.noise, SURE
        )
        self._doubts.renew(own_m2, shared_m2, carried & problem.alone, age_s)
        self._build.learn(covariance, values, age_s)
        self._build.compare(self._joints_m, problem.placed, age_s)
        # In one view a link fits as well pointing away as towards, and cannot turn by itself.
        doubted = joints_beyond(backwards) & problem.alone
        self._followed &= ~(doubted & self._doubted)
        self._doubted = doubted & self._followed

    def _landmarks_m(self, views: Views, nearness: Nearness) -> FloatArray:
        """Return the landmarks: on their rays, and near the joints that carry them."""
        offsets_m = views.guesses_m[:, _LANDMARK_ROWS] - views.guesses_m.take(_ANCHORS, 1)
        offset_m = np.where(np.isnan(offsets_m), 0.0, offsets_m).sum(axis=0) / len(views)
        found_m = nearness.of(self._joints_m.take(_ANCHORS, 0) + offset_m, _LANDMARK_ROWS)
        sureness = views.weights[:, _LANDMARK_ROWS].max(axis=0)
        found_m[sureness < self._settings.min_confidence] = np.nan
        return found_m
