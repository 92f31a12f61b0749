"""The stage that fits one body to all the views."""

import math
from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.person import PersonSettings
from motion_restore.body.points import Points
from motion_restore.camera.rig import Rig
from motion_restore.track.fit import spread
from motion_restore.track.fit.build import Build
from motion_restore.track.fit.evidence import SURE, Evidence, noise_shown
from motion_restore.track.fit.problem import Problem
from motion_restore.track.fit.screen import Screen
from motion_restore.track.fit.solver import posterior, settle
from motion_restore.track.fit.start import first_guess_m, joints_beyond
from motion_restore.track.fit.support import Support
from motion_restore.track.fit.terms import ENDS, FREE, JOINTS, LENGTHS, STARTS, Figure
from motion_restore.track.views import JOINT_ROWS, Nearness, TriangulatorSettings, Views

_MAX_GAP_S = 0.4
_FIRST_STEPS, _STEPS = 10, 3
_REVIEW_S = 0.19  # between renewals of what changes slowly: sides, lengths and covariances
_SURENESS_CHANGE = 0.25  # in a view's confidence, after which they are renewed at once
_SLACK, _NO_SLACK = 0.05, 1e-3  # a guess's weight against a ray's
_FLOOR_UNKNOWN_RAD = math.radians(7.0)
_NOISE_TIME_CONSTANT_S = 1.0
_LANDMARK_ROWS = slice(JOINT_COUNT, None)
_ANCHORS = np.array(
    [Joint.HEAD] * 5 + [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_FOOT]
)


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
        self._build = Build(person.height_m, rig.tilt_spread_rad)
        self._recent: Points | None = None
        self._joints_m, self._off_rays_m = np.zeros((2, JOINT_COUNT, 3))
        self._followed, self._doubted = np.zeros((2, JOINT_COUNT), bool)
        self._support: Support | None = None
        self._noise = 1.0
        self._reviewed_s, self._reviewed_sureness = -math.inf, np.zeros((2, JOINT_COUNT))
        self._covariances_m2, self._shared_m2 = np.zeros((JOINT_COUNT, 3, 3)), np.zeros((3, 3))

    def step(self, keypoints: Sequence[Keypoints]) -> Points:
        """Return the joints at the instant of `keypoints`, which has one entry for each camera."""
        now = keypoints[0]
        everything = self._screen.step(keypoints, self._recent)
        views = everything.part(JOINT_ROWS)
        placed = _whole(views.weights.sum(axis=0) > 0)
        if not (placed[STARTS] & placed[ENDS]).any():
            return Points.missing(now.stamp_ns)
        dt_s = now.seconds_since(self._recent) if self._recent else math.inf
        if not 0 < dt_s <= _MAX_GAP_S:  # it may well be someone else
            self._build.forget()
            self._followed[:] = False
        self._followed &= placed
        self._was_followed = self._followed.copy()
        nearness = everything.nearness(_SLACK)
        self._fit(views, nearness, placed, now.time_s, dt_s)

        measured = _whole(views.surest[1] >= self._settings.min_confidence) & placed
        known = np.where(measured, 1.0, np.nan)[:, None]
        points = Points(
            now.stamp_ns,
            self._joints_m * known,
            views.agreeing_with(self._joints_m).confidence * measured,
            measured.astype(np.uint8),
            self._covariances_m2 * known[:, None],
            landmarks_m=self._landmarks_m(everything, nearness) * known[_ANCHORS],
            shared_covariance_m2=self._shared_m2,
            tilt_spread_rad=self._rig.tilt_spread_rad,
        )
        if not points.lost:
            self._recent = points
        return points

    def _fit(
        self, views: Views, nearness: Nearness, placed: BoolArray, time_s: float, dt_s: float
    ) -> None:
        if warm := (self._followed == placed).all():
            # Each joint follows its rays, and stays as far off them as the last fit left it.
            guess_m = nearness.of(self._joints_m, JOINT_ROWS) + self._off_rays_m
        else:
            lengths_m = self._build.values[LENGTHS]
            guess_m = first_guess_m(views, lengths_m, self._joints_m, self._followed)
            guess_m = views.nearness(_NO_SLACK).of(guess_m)
        if not self._followed.any():
            self._support, self._noise = None, noise_shown(views, guess_m) or 1.0
            self._reviewed_s, dt_s = time_s - _REVIEW_S, _REVIEW_S
        figure = Figure.from_free(guess_m[FREE], (placed[STARTS] & placed[ENDS]).astype(float))
        alone = placed & (views.surest[0] < SURE)
        self._lend_support(views, figure.joints_m, alone, dt_s)
        noise = self._noise if len(views) > 1 else 1.0
        problem = Problem(Evidence(views, figure, noise), self._support, alone)
        steps = _STEPS if warm else _FIRST_STEPS
        figure, values = settle(problem.with_past, figure, self._build, steps)
        self._joints_m, self._followed = figure.joints_m, placed.copy()
        self._off_rays_m = figure.joints_m - nearness.of(figure.joints_m, JOINT_ROWS)

        age_s = time_s - self._reviewed_s
        change = np.abs(views.surest - self._reviewed_sureness).max()
        if not warm or age_s >= _REVIEW_S or change > _SURENESS_CHANGE:
            self._reviewed_s, self._reviewed_sureness = time_s, views.surest
            self._review(problem, figure, values, alone, age_s)
            misses_m = views.misses_m(figure.joints_m) * (views.weights >= SURE)
            self._covariances_m2 += spread.disputed_covariances_m2(misses_m)
            if shown := noise_shown(views, figure.joints_m):
                self._noise += min(age_s / _NOISE_TIME_CONSTANT_S, 1.0) * (shown - self._noise)
            # In one view a link fits as well pointing away as towards, and cannot turn by itself.
            doubted = joints_beyond(problem.evidence.reversed(figure)) & alone
            self._followed &= ~(doubted & self._doubted)
            self._doubted = doubted & self._followed

    def _lend_support(self, views: Views, now_m: FloatArray, alone: BoolArray, dt_s: float) -> None:
        if not alone.any():
            self._support = None
            return
        floor_known = self._rig.tilt_spread_rad < _FLOOR_UNKNOWN_RAD
        before_m = np.where(self._followed[:, None], self._joints_m, np.nan)
        self._support = self._support or Support(now_m, floor_known=floor_known)
        self._support.advance(views, before_m, now_m, alone, dt_s)

    def _review(
        self, problem: Problem, figure: Figure, values: FloatArray, alone: BoolArray, age_s: float
    ) -> None:
        """Renew the covariances and the build. The past only repeats this instant's errors."""
        terms = problem.instant(figure, values)
        pose_m2, covariance, values = posterior(terms, values, self._build)
        self._build.learn(covariance, values, age_s)
        self._build.compare(figure, age_s)
        before_m2 = self._covariances_m2 - self._shared_m2
        own_m2, self._shared_m2 = spread.joint_covariances_m2(pose_m2, self._followed, self._noise)
        own_m2 += spread.end_on_covariances_m2(figure, sights := problem.evidence.sights(), alone)
        own_m2 += spread.elbow_depth_covariances_m2(figure, sights, alone)
        misses = problem.evidence.depth_misses(figure)
        own_m2 += spread.depth_miss_covariances_m2(figure, sights, misses, alone)
        own_m2 += spread.folded_knee_covariances_m2(figure)
        own_m2 += spread.guessed_hips_covariances_m2(figure, self._followed)
        own_m2 = spread.lingering_m2(before_m2, own_m2, age_s, alone & self._was_followed)
        self._covariances_m2 = own_m2 + self._shared_m2

    def _landmarks_m(self, views: Views, nearness: Nearness) -> FloatArray:
        """Return the landmarks: on their rays, and near the joints that carry them."""
        offsets_m = views.guesses_m[:, _LANDMARK_ROWS] - views.guesses_m.take(_ANCHORS, 1)
        offset_m = np.where(np.isnan(offsets_m), 0.0, offsets_m).sum(axis=0) / len(views)
        found_m = nearness.of(self._joints_m[_ANCHORS] + offset_m, _LANDMARK_ROWS)
        sureness = views.weights[:, _LANDMARK_ROWS].max(axis=0)
        found_m[sureness < self._settings.min_confidence] = np.nan
        return found_m


def _whole(joints: BoolArray) -> BoolArray:
    """Return [20]: the joints all of whose free parts are among `joints` [20]."""
    return np.asarray(JOINTS @ joints[FREE] == 1)
