"""The clips that accuracy is measured on, real and rendered, and their keypoints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from benchmark import flat
from benchmark.cmu import RATE_HZ, TEST_SUBJECTS, trials
from benchmark.public import data_path
from motion_restore.body.joints import GIRDLES, Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.motion import Motion
from motion_restore.body.points import Points
from motion_restore.body.stature import stature_of
from motion_restore.camera.rig import Rig
from motion_restore.checks.setup import inspect_setup
from motion_restore.formats.calibration import read_calibration, write_calibration
from motion_restore.formats.joints_csv import read_joints
from motion_restore.ik.solver import IkSettings
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.pipeline.detection import Detection
from motion_restore.pipeline.detectors import Choice
from motion_restore.sim import film, staging
from motion_restore.sim.scene import Scene
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import Recording, open_recording
from motion_restore.sources.video import VideoWriter
from motion_restore.stamped import to_ns
from motion_restore.track.views import TriangulatorSettings

LEAD_IN_S = staging.EMPTY_S + staging.T_POSE_S + staging.BLEND_S
AZIMUTHS_DEG = (25, -40, 85)

_LAB_HEIGHTS_M = {"lab_squat": 1.74, "lab_walk": 1.60}
_CASES = {
    "kneeext_def10": ("knee", 0),
    "kneeext_hyper8": ("knee", 2),
    "heel": ("bed", 0),
    "slr": ("bed", 0),
}
_TRIAL_FRAMES = 12 * RATE_HZ
_FIELDS = [field.name for field in fields(Keypoints)]

Tracks = Sequence[Sequence[Keypoints]]


@dataclass(frozen=True, eq=False)
class Clip:
    """Videos and the true joints. `folder` keeps the keypoints, so that they are detected once."""

    folder: Path
    videos: Sequence[Path]
    calibration: Path | None
    truth: Motion
    height_m: float | None = None

    @property
    def name(self) -> str:
        """The folder's."""
        return self.folder.name

    def recording(self, alone: int | None = None) -> Recording:
        """Open the videos, or one of them `alone` and with no calibration."""
        if alone is not None or not self.calibration:
            return open_recording(Request([self.videos[alone or 0]], []))
        return open_recording(Request(self.videos, [self.calibration]))

    def tracks(
        self, detector: str = "pose", *, heavy: bool = False, alone: int | None = None
    ) -> Tracks:
        """Return the keypoints of each camera in `recording`."""
        recording = self.recording(alone)
        path = self.folder / f"{detector}{'_heavy' * heavy}{'' if alone is None else alone}.npz"
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            found = enumerate(Detection(detector, Choice(heavy=heavy)).run(recording))
            arrays = {f"{i}_{f}": [getattr(k, f) for k in t] for i, t in found for f in _FIELDS}
            np.savez(path, allow_pickle=False, **arrays)
        with np.load(path) as saved:
            columns = [[saved[f"{i}_{f}"] for f in _FIELDS] for i in range(len(recording.rig))]
        return [[Keypoints(int(t), *row) for t, *row in zip(*c, strict=True)] for c in columns]

    def measured(
        self, cameras: Sequence[int] = (), method: str = "fit", *, heavy: bool | None = None
    ) -> list[Points]:
        """Return the skeletons that `process` gives for some of the cameras, or all.

        One camera has no calibration, and is given the person's height.
        """
        cameras, height_m = cameras or range(len(self.videos)), None
        if len(cameras) == 1:
            rig = self.recording(cameras[0]).rig
            tracks = self.tracks(heavy=heavy is not False, alone=cameras[0])
            height_m = self.height_m or round(stature_of(self.truth.positions_m), 2)
        else:
            rig = Rig(tuple(self.recording().rig.cameras[index] for index in cameras))
            tracks = [self.tracks(heavy=bool(heavy))[index] for index in cameras]
        if cameras[0]:  # the truth is on the first camera's clock
            lag_ns = to_ns(inspect_setup(self.recording().rig, self.tracks()).offsets_s[cameras[0]])
            tracks = [[view.at(view.stamp_ns + lag_ns) for view in track] for track in tracks]
        setup = inspect_setup(rig, tracks, height_m=height_m)
        settings = IkSettings(height_m=height_m or 0.0), TriangulatorSettings(method=method)
        skeletons = Chain(*settings, hindsight=True).run(setup.rig, pair(tracks, setup.offsets_s))
        return [skeleton.points for skeleton in skeletons]


def marker_clips(folder: Path) -> Iterator[Clip]:
    """Yield the real clips of one phone, whose truth is from optical markers."""
    for name, height_m in _LAB_HEIGHTS_M.items():
        source = data_path("video", name)
        yield Clip(
            folder / name, [source / "video.mp4"], None, _truth(source / "truth.csv"), height_m
        )


def paired_clips(folder: Path) -> Iterator[Clip]:
    """Yield the real clips of two cameras, whose truth is another model's result."""
    for name in ("balance", "phones_squat"):
        source = data_path("video", name)
        truth = _truth(source / "reference.csv")
        yield Clip(folder / name, sorted(source.glob("cam*")), source / "calibration.toml", truth)


def clinic_clips(folder: Path) -> Iterator[Clip]:
    """Yield rendered people who sit, lie on a bed, and sit behind a table."""
    cases = data_path("cases")
    for name, (rig, seed) in _CASES.items():
        truth = staging.resampled(read_joints(cases / "motions" / f"{name}.csv"), RATE_HZ)
        yield _filmed(
            folder / name, truth, read_calibration([cases / "rigs" / f"{rig}.toml"]), seed
        )
    videos = sorted((cases / "video" / "table").glob("*.mp4"))
    truth = read_joints(cases / "motions" / "reach_trunk.csv")
    yield Clip(folder / "table", videos, cases / "rigs" / "room.toml", truth)


def exercise_clip(folder: Path) -> Clip:
    """Return 22 s of a real person's exercises at 15 Hz, rendered from `AZIMUTHS_DEG`."""
    truth = Motion.from_rate(trials(["14"])["14_14"].positions_m[240:900:2], RATE_HZ / 2)
    return _filmed(folder / "exercises", truth, staging.rig_for(truth, AZIMUTHS_DEG, seed=5), 5)


def trial_clips(folder: Path, renderer: str) -> Iterator[Clip]:
    """Yield the middle 12 s of each test trial, after the empty room and a T-pose."""
    for seed, (name, motion) in enumerate(trials(TEST_SUBJECTS).items(), 21):
        middle_m = motion.positions_m[max((len(motion) - _TRIAL_FRAMES) // 2, 0) :][:_TRIAL_FRAMES]
        truth = staging.with_lead_in(Motion.from_rate(middle_m, RATE_HZ), RATE_HZ)
        rig = staging.rig_for(truth, seed=seed)
        yield _filmed(folder / f"{renderer}_{name}", truth, rig, seed, renderer)


def _filmed(folder: Path, truth: Motion, rig: Rig, seed: int, renderer: str = "simulator") -> Clip:
    """Render H.264 videos, unless they are there."""
    videos, calibration = (
        [folder / f"{name}.mp4" for name in rig.names],
        folder / "calibration.toml",
    )
    if not calibration.exists():
        if renderer == "flat":
            folder.mkdir(parents=True, exist_ok=True)
            for camera, path in zip(rig.cameras, videos, strict=True):
                with VideoWriter(path, RATE_HZ, crf=23) as writer:
                    for frame in flat.frames(truth, camera, flat.LOOKS[seed % len(flat.LOOKS)]):
                        writer.write(frame.image_bgr)
            write_calibration(calibration, rig)
        else:
            film.film(truth, rig, folder, Scene.around(truth, rig, seed))
    return Clip(folder, videos, calibration, truth)


def _truth(path: Path) -> Motion:
    motion = read_joints(path)
    for middle in (Joint.PELVIS, Joint.NECK):
        motion.positions_m[:, middle] = motion.positions_m[:, GIRDLES[middle]].mean(axis=1)
    return motion
