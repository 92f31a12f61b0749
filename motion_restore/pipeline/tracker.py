"""`Tracker`: the live chain in the caller's own loop, without ROS."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from motion_restore.analysis.posture import Posture, PostureAnalyzer
from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.body.points import Points
from motion_restore.camera.frame import Frame
from motion_restore.camera.lens import unknown_camera
from motion_restore.camera.model import Camera
from motion_restore.camera.names import match_cameras
from motion_restore.camera.rig import Rig
from motion_restore.camera.sizes import fit_to_size
from motion_restore.checks.monitor import SetupMonitor
from motion_restore.checks.steadiness import Steadiness, moves
from motion_restore.detect.survey import confer
from motion_restore.errors import InputError
from motion_restore.formats.angles_csv import ANGLE_COLUMNS
from motion_restore.formats.calibration import placed, read_lenses
from motion_restore.formats.floors import recall_floor
from motion_restore.formats.rigs import anipose
from motion_restore.formats.rigs.fields import Fields
from motion_restore.ik.solver import IkSettings
from motion_restore.pipeline.chain import Chain
from motion_restore.pipeline.detectors import DETECTORS, Choice, Detect, detector_named
from motion_restore.pipeline.fusion import Fusion
from motion_restore.stamped import Clock, Tick, to_ns

AnyPath = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Body:
    """The person at one instant, in the world frame. NaN marks what was not measured.

    `joints_m` and `velocities_m_s` are [20, 3], and `covariances_m2` is [20, 3, 3]. `angles` and
    `uncertainties` map the columns of `angles.csv` to values and 95% half-widths.
    """

    time_s: float
    joints_m: FloatArray
    velocities_m_s: FloatArray
    covariances_m2: FloatArray
    angles: Mapping[str, float]
    uncertainties: Mapping[str, float]

    @classmethod
    def from_stages(cls, points: Points, posture: Posture) -> "Body":
        """Return what a caller sees of a skeleton and its posture."""
        unseen = np.where(points.confidence > 0, 0.0, np.nan)[:, None]
        return cls(
            points.time_s,
            points.positions_m + unseen,
            points.velocities_m_s + unseen,
            points.covariances_m2 + unseen[..., None],
            dict(zip(ANGLE_COLUMNS[1:], posture.readable.tolist(), strict=True)),
            dict(zip(ANGLE_COLUMNS[1:], posture.readable_half_widths.tolist(), strict=True)),
        )


class Tracker:
    """Follows one person through the images that it is given.

    `calibration` is a file, a folder or several files, or the tables of `calibration.toml` as a
    dictionary. One camera needs none. The other arguments are those of `process`.
    """

    def __init__(
        self,
        calibration: Sequence[AnyPath] | AnyPath | Mapping[str, Any] | None = None,
        *,
        cameras: Sequence[str] | None = None,
        detector: str = DETECTORS[0],
        height_m: float | None = None,
        absent: Sequence[str] = (),
        unit: str | None = None,
        patient: str = "centre",
        models: AnyPath | None = None,
        mirrored: bool = False,
    ) -> None:
        self._lenses = _lenses(calibration, cameras) if calibration else ()
        self._kind, self._mirrored = detector_named(detector), mirrored
        self._height_m, self._unit = height_m, unit
        self._choice = Choice(patient, Path(models) if models else None)
        body = IkSettings(height_m=height_m or 0.0, absent=" ".join(absent))
        self._chain = Chain(body, detector=detector)
        self._analyzer, self._clock = PostureAnalyzer(), Clock()
        self._detectors: Sequence[Detect] = ()
        self._steadiness = [Steadiness() for _ in range(len(self._lenses) or 1)]
        self._sizes_px: list[tuple[int, int]] = []
        self._fusion: Fusion | None = None
        self._newest: Body | None = None

    @property
    def warnings(self) -> list[str]:
        """What the set-up checks have found or corrected so far."""
        if self._fusion is None:
            return []
        setup = self._fusion.setup
        return [*moves(setup.rig.names, self._steadiness), *setup.warnings]

    def step(self, images_bgr: Sequence[ByteArray] | ByteArray, time_s: float) -> Body | None:
        """Take one instant's image from each camera. Return the newest body, or None if lost.

        Smoothing waits for one more frame, so go by the body's own `time_s`.
        """
        frames = self._frames(images_bgr, time_s)
        self._fusion = fusion = self._fusion or self._start(frames)
        if (sizes_px := [frame.size_px for frame in frames]) != self._sizes_px:
            raise InputError(f"The images are {sizes_px}, and began as {self._sizes_px}.")
        if self._clock.step(frames[0].stamp_ns) is Tick.LATE:
            return self._newest
        views = {i: detector.step(frames[i]) for i, detector in enumerate(self._detectors)}
        for index, keypoints in (views | confer(self._detectors)).items():
            if self._steadiness[index].step(frames[index], keypoints, sizes_px[index]):
                fusion.monitor.camera_moved()
            for measured in fusion.step(index, keypoints):
                for skeleton in self._chain.step(measured):
                    points = skeleton.points
                    posture = self._analyzer.step(points)
                    self._newest = None if points.lost else Body.from_stages(points, posture)
        return self._newest

    def _frames(self, images_bgr: Sequence[ByteArray] | ByteArray, time_s: float) -> list[Frame]:
        alone = isinstance(images_bgr, np.ndarray) and images_bgr.ndim == 3
        images = list(map(np.ascontiguousarray, [images_bgr] if alone else images_bgr))
        if len(images) != max(len(self._lenses), 1):
            raise InputError(
                f"Got {len(images)} image(s). Give one for each of the calibration's cameras "
                f"({len(self._lenses)}), or one alone without a calibration."
            )
        for image in images:
            if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
                raise InputError(
                    f"An image is {image.dtype} {image.shape}. Give uint8 (height, width, 3)."
                )
        if not np.isfinite(time_s):
            raise InputError(f"time_s is {time_s}. Give the images' capture time in seconds.")
        frames = [Frame.from_bgr(to_ns(time_s), image) for image in images]
        return [frame.flipped() for frame in frames] if self._mirrored else frames

    def _start(self, frames: Sequence[Frame]) -> Fusion:
        """Make the stages that must know the images' sizes."""
        self._sizes_px = [frame.size_px for frame in frames]
        lenses = self._lenses or [unknown_camera("camera", self._sizes_px[0])]
        rig = Rig(tuple(camera for camera, _ in map(fit_to_size, lenses, self._sizes_px)))
        monitor = SetupMonitor(
            rig, height_m=self._height_m, unit=self._unit, known=recall_floor(rig)
        )
        self._detectors = self._kind.stages(monitor.setup.rig, self._choice)
        return Fusion(monitor, self._chain.detector, self._chain.declare)


def _lenses(
    calibration: Sequence[AnyPath] | AnyPath | Mapping[str, Any], chosen: Sequence[str] | None
) -> Sequence[Camera]:
    if isinstance(calibration, Mapping):
        tables = json.loads(json.dumps(calibration, default=lambda array: array.tolist()))
        if not (cameras := anipose.cameras(Fields("The calibration", tables))):
            raise InputError("The calibration has no camera. Give a table for each, by its name.")
    else:
        paths = [calibration] if isinstance(calibration, str | PathLike) else calibration
        cameras = read_lenses(list(map(Path, paths)))
    names = [camera.name for camera in cameras]
    indices = match_cameras(names, chosen or names, chosen)
    return placed([cameras[index] for index in indices]).cameras
