"""The learned detector: find the patient, then follow them from frame to frame."""

import math
from dataclasses import dataclass

from motion_restore.body.keypoints import Keypoints
from motion_restore.camera.frame import Frame
from motion_restore.camera.rig import Rig
from motion_restore.detect import flow
from motion_restore.detect.choices import PLACES
from motion_restore.detect.finder import PersonFinder
from motion_restore.detect.landmarks import LandmarkNetwork, Sighting
from motion_restore.detect.network import PoseWeights
from motion_restore.detect.patient import Patient
from motion_restore.detect.region import Region
from motion_restore.detect.repeats import Repeats
from motion_restore.detect.search import Search
from motion_restore.detect.survey import Survey, beat_of
from motion_restore.settings import Settings, setting

_BEATS_A_REVIEW, _BEATS_A_LOOK_ROUND = 4, 16
_RETRY_S = 0.5  # how long a lost person is looked for in every frame, where they were
_REPEATED_S = 0.1


@dataclass(frozen=True)
class PoseSettings(Settings):
    """Settings of `PoseDetector`."""

    patient: str = setting(
        "centre",
        "Whom to follow among several people, as the cameras see them.",
        choices=tuple(PLACES),
    )
    min_presence: float = setting(
        0.5,
        "How sure the network must be that it sees a person. A newcomer needs half the doubt.",
        within=(0.0, 1.0),
    )
    memory_s: float = setting(
        3.0,
        "How long a hidden patient is waited for, before someone in other clothes may be taken.",
        within=(0.0, 600.0),
    )
    optical_flow: bool = setting(
        True,
        "Let optical flow follow the joints between the network's looks.",
    )


class PoseDetector:
    """BlazePose on one camera's images. With several cameras, pass `news` to the others' `hear`."""

    def __init__(
        self,
        weights: PoseWeights,
        rig: Rig,
        camera_index: int,
        settings: PoseSettings | None = None,
    ) -> None:
        self._settings = settings or PoseSettings()
        self._rig, self._index = rig, camera_index
        self._finder = PersonFinder(weights.finder)
        self._landmarks = LandmarkNetwork(
            weights.landmarks, rig.cameras[camera_index], self._settings.min_presence
        )
        self._repeats, self._last = Repeats(), Keypoints.missing(0)
        self._told: Survey | None = None
        self._person: Sighting | None
        self._region: Region | None
        self._begin()

    def step(self, frame: Frame, hurry_s: float = 0.0) -> Keypoints:
        """Return the patient's joints, in pixels of the calibration's image size.

        A repeated picture gets the same answer, by which a frozen camera is known downstream. The
        network would wander on it. Optical flow stands in for the network where it is as accurate,
        and more readily within `hurry_s` of its last look.
        """
        if frame.stamp_ns < self._last.stamp_ns:
            self._begin()
        if self._repeats.step(frame) > _REPEATED_S and self._person and not self._last.lost:
            self._patient.follow(self._person.at(frame.stamp_ns))
            self._last = self._last.at(frame.stamp_ns)
            return self._last
        self._person = self._find(frame, hurry_s)
        if self._person:
            self._region, self._seen_s = self._person.region, frame.time_s
            self._patient.follow(self._person)
        self._last = self._answer(frame.stamp_ns)
        return self._last

    def news(self) -> Survey | None:
        """Return the people in this view, if they have been surveyed since the last call."""
        told, self._told = self._told, self._patient.survey
        return None if self._told is told else self._told

    def hear(self, camera_index: int, survey: Survey) -> Keypoints:
        """Take another camera's news, and return the last frame's keypoints in the light of it."""
        if other := self._patient.hear(camera_index, survey, self._last.time_s):
            self._region = other.region
            self._person = other if other.stamp_ns == self._last.stamp_ns else None
        return self._answer(self._last.stamp_ns)

    def _begin(self) -> None:
        settings = self._settings
        self._patient = Patient(self._rig, self._index, settings.patient, settings.memory_s)
        self._search = Search(self._finder, self._landmarks)
        self._person = self._region = None
        self._seen_s, self._beat = -math.inf, -_BEATS_A_REVIEW

    def _answer(self, stamp_ns: int) -> Keypoints:
        if self._person is None or self._patient.withheld:
            return Keypoints.missing(stamp_ns)
        return self._person.keypoints.at(stamp_ns)

    def _find(self, frame: Frame, hurry_s: float) -> Sighting | None:
        """Follow the person, and on some beats look about and decide again who the patient is."""
        before, self._beat = self._beat, beat_of(frame)
        on_beat = self._beat != before
        followed = None
        if self._person and self._settings.optical_flow:
            shared = self._patient.seen_elsewhere(frame.time_s)
            reaches = flow.WITH_OTHER_VIEWS if shared else flow.ALONE
            followed = self._landmarks.follow(frame, self._person, reaches, hurry_s)
        elif self._region and frame.time_s - self._seen_s < _RETRY_S:
            followed = self._landmarks.look(frame, self._region)
        elif self._region and on_beat:
            followed = self._landmarks.look(frame, self._region, wary=True)
        if followed is None:
            just_lost = self._person is not None
            others = self._search.others(frame, None, wide=True) if on_beat or just_lost else []
            return self._patient.review(None, others) if others else None
        if not on_beat:
            return followed
        review, look_round = (
            self._beat // beats != before // beats
            for beats in (_BEATS_A_REVIEW, _BEATS_A_LOOK_ROUND)
        )
        patient = self._patient
        wide = patient.in_doubt or (look_round and patient.off_the_spot)
        if wide or (review and not patient.unrivalled):
            return patient.review(followed, self._search.others(frame, followed, wide=wide))
        return patient.review(followed, []) if review else followed
