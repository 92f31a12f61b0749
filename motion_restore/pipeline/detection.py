"""Finding the person in every image of a recording, all cameras at once."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

from tqdm import tqdm

from motion_restore.body.keypoints import Keypoints
from motion_restore.checks.steadiness import Steadiness
from motion_restore.detect.survey import beat_of, confer
from motion_restore.errors import InputError
from motion_restore.pipeline.detectors import DETECTORS, Choice, Detect, detector_named
from motion_restore.sources.recording import Recording

_NO_HEAVY = (
    "The heavy pose network could not be had, so one camera's angles are a little less accurate. "
    "The manual's page on installing says how to get it."
)


@dataclass(frozen=True)
class Detection:
    """A detector by name, and how it is used."""

    detector: str = DETECTORS[0]
    choice: Choice = field(default_factory=Choice)

    def __post_init__(self) -> None:
        detector_named(self.detector)

    def suited_to(self, recording: Recording) -> tuple["Detection", list[str]]:
        """Return the best detection for a recording, and a warning if that is not to be had.

        A single video gets the heavy network too: its depth rests on the networks alone.
        """
        if self.detector != "pose" or len(recording.rig) > 1 or not recording.has_images:
            return self, []
        from motion_restore.assets.weights import has_heavy

        if not has_heavy(self.choice.models):
            return self, [_NO_HEAVY]
        return replace(self, choice=replace(self.choice, heavy=True)), []

    def run(
        self, recording: Recording, *, progress: bool = False, steadiness: Sequence[Steadiness] = ()
    ) -> list[list[Keypoints]]:
        """Return each camera's keypoints. `progress` draws a bar on standard error.

        `steadiness`, one for each camera, is shown the images on the way.
        """
        if not recording.has_images:
            return recording.keypoints()
        rig, kind = recording.rig, detector_named(self.detector)
        stages = kind.stages(rig, self.choice)
        tracks = _side_by_side(stages, steadiness, recording, progress)
        blind = [index for index, track in enumerate(tracks) if all(view.lost for view in track)]
        if kind.NEEDS_LEAD_IN and len(rig) - len(blind) < 2:
            awaited = getattr(stages[blind[0]], "status", "")
            raise InputError(
                f"Camera {rig.names[blind[0]]} found no colour blobs. {awaited} --detector "
                f"{self.detector} needs a recording that begins with the empty room, then a T-pose."
            )
        return tracks


def _side_by_side(
    stages: Sequence[Detect], steadiness: Sequence[Steadiness], recording: Recording, progress: bool
) -> list[list[Keypoints]]:
    """Give each camera a thread. That suffices, as decoding and the network release the GIL.

    They meet on every beat to agree on the patient, so the result does not depend on their speed.
    """
    total = sum(source.frame_count for source in recording.sources)
    bar = tqdm(desc="Detecting", total=total, unit="image", disable=not progress)
    streams = dict(enumerate(recording.frames()))
    tracks: list[list[Keypoints]] = [[] for _ in stages]

    def beat(index: int) -> float:
        return beat_of(tracks[index][-1]) if tracks[index] else -math.inf

    def pass_beat(index: int, passed: float) -> None:
        while beat(index) <= passed:
            if (frame := next(streams[index], None)) is None:
                del streams[index]
                return
            tracks[index].append(stages[index].step(frame))
            if steadiness:
                size_px = recording.rig.cameras[index].size_px
                steadiness[index].step(frame, tracks[index][-1], size_px)
            bar.update()

    with bar, ThreadPoolExecutor(len(stages)) as pool:
        while running := list(streams):
            list(pool.map(partial(pass_beat, passed=min(map(beat, running))), running))
            for index, revised in confer(stages).items():
                tracks[index][-1:] = [revised] if tracks[index] else []
    return tracks
