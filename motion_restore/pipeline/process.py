"""`process`: from recordings to joints and angles, without ROS."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from importlib import import_module
from os import PathLike
from pathlib import Path

from tqdm import tqdm

from motion_restore.analysis.posture import Posture, PostureAnalyzer, as_readable
from motion_restore.arrays import FloatArray
from motion_restore.body.motion import Motion
from motion_restore.body.points import Points
from motion_restore.checks.setup import inspect_setup
from motion_restore.checks.steadiness import Steadiness, moves
from motion_restore.errors import InputError
from motion_restore.formats.angles_csv import ANGLE_COLUMNS
from motion_restore.formats.calibration import write_calibration
from motion_restore.formats.floors import keep_floor, recall_floor
from motion_restore.formats.joints_csv import write_joints
from motion_restore.formats.output import staged_folder
from motion_restore.ik.solver import IkSettings
from motion_restore.limits import require_offsets
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.pipeline.detection import Detection
from motion_restore.pipeline.detectors import Choice
from motion_restore.records.capture import capture_facts
from motion_restore.records.results import (
    arrivals_s,
    body_warnings,
    tracked_fraction,
    write_results,
)
from motion_restore.records.session import refuse_session
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import open_recording
from motion_restore.track.freezes import FreezeGuard
from motion_restore.track.views import METHODS, TriangulatorSettings
from motion_restore.view.overlay import write_overlay

AnyPath = str | PathLike[str]

_WELL_TRACKED = 0.9


@dataclass(frozen=True, eq=False)
class Result:
    """What `process` measured. NaN marks what was not seen.

    `times_s` is [frames]. `joints_m` is [frames, 20, 3], in the order of `JOINT_NAMES`. `angles`
    maps each column of `angles.csv`, such as `left_knee_flexion_deg`, to its [frames], and
    `uncertainties` to the half-widths of their 95% intervals.
    """

    times_s: FloatArray
    joints_m: FloatArray
    angles: Mapping[str, FloatArray]
    tracked_fraction: float
    warnings: tuple[str, ...]
    uncertainties: Mapping[str, FloatArray] = field(default_factory=dict)


def process(
    sources: Sequence[AnyPath] | AnyPath,
    calibration: Sequence[AnyPath] | AnyPath | None = None,
    out: AnyPath | None = None,
    *,
    cameras: Sequence[str] | None = None,
    detector: str = "pose",
    height_m: float | None = None,
    absent: Sequence[str] = (),
    unit: str | None = None,
    offsets_s: Sequence[float] | None = None,
    patient: str = "centre",
    models: AnyPath | None = None,
    heavy: bool | None = None,
    method: str = METHODS[0],
    mirrored: bool = False,
    slow_motion: float | None = None,
    overlay: bool = False,
    progress: bool = False,
) -> Result:
    """Measure the person in one video, in a video from each camera, or in one bag.

    The arguments are the flags of `motion-restore process`. Files are written only if `out` names
    a folder. Bad input raises `InputError` and leaves that folder as it was.
    """
    detection = Detection(detector, Choice(patient, Path(models) if models else None, bool(heavy)))
    names = [os.fspath(source) for source in _listed(sources)]
    paths, files = list(map(Path, names)), list(map(Path, _listed(calibration or [])))
    body = IkSettings(height_m=height_m or 0.0, absent=" ".join(map(str, _listed(absent))))
    chain = Chain(body, TriangulatorSettings(method=method), detector=detector, hindsight=True)
    if out is not None:
        refuse_session(Path(out))
    recording = open_recording(Request(names, files, cameras, None, slow_motion or 0.0, mirrored))
    require_offsets(offsets_s, len(recording.rig))
    if overlay and (out is None or not recording.has_images):
        raise InputError("An overlay needs sources with images, and a folder for the results.")
    detection, lacking = detection.suited_to(recording) if heavy is None else (detection, [])
    with nullcontext() if out is None else staged_folder(Path(out), paths) as staging:
        steadiness = [Steadiness() for _ in recording.sources]
        with ThreadPoolExecutor(1) as helper:  # a slow import, while the networks load
            helper.submit(import_module, "motion_restore.track.hindsight")
            tracks = detection.run(recording, progress=progress, steadiness=steadiness)
        moved = moves(recording.rig.names, steadiness)
        if guessed := not files and len(recording.rig) > 1:
            from motion_restore.pipeline.self_calibration import calibrated_from_person  # slow

            recording = calibrated_from_person(recording, tracks, height_m, offsets_s)
        known = recall_floor(recording.rig)
        setup = inspect_setup(
            recording.rig, tracks, height_m=height_m, unit=unit, offsets_s=offsets_s, known=known
        )
        guard = FreezeGuard()
        groups = map(guard.step, pair(tracks, setup.offsets_s))
        measured = list(chain.triangulate(setup.rig, groups))
        if not measured:
            raise InputError(
                "The sources do not overlap in time. Check that they are of one recording, and "
                "check --offsets."
            )
        skeletons = list(chain.solve(chain.smooth(measured)))
        frames, new_person_s = [skeleton.points for skeleton in skeletons], arrivals_s(skeletons)
        postures = PostureAnalyzer().run(frames)
        told = [*recording.warnings, *moved, *guard.warnings(setup.rig.names), *setup.warnings]
        warnings = list(dict.fromkeys([*told, *lacking]))
        result = _result(frames, postures, [*warnings, *body_warnings(postures, new_person_s)])
        if staging:
            capture = capture_facts(
                len(setup.rig), height_m, mirrored=mirrored, guessed=guessed, moved=bool(moved)
            )
            extra = {"new_person_s": new_person_s, "capture": capture}
            write_results(
                staging, frames, result.warnings, extra, postures=postures, absent=body.absent_parts
            )
            write_joints(staging / "triangulated.csv", Motion.from_points(measured))
        if staging and files:
            keep_floor(recording.rig, setup)
        elif staging and (guessed or setup.floor_known):
            rig = setup.rig if setup.floor_known else recording.rig  # which claims no floor
            write_calibration(staging / "found_calibration.toml", rig)
        if staging and overlay:
            views = recording.frames()
            views[0] = iter(tqdm(views[0], "Drawing", len(tracks[0]), disable=not progress))
            motion = Motion(result.times_s, result.joints_m)
            write_overlay(staging / "overlay.mp4", views, setup, motion, result.angles)
    return result


def _listed(paths: Sequence[AnyPath] | AnyPath) -> Sequence[AnyPath]:
    return [paths] if isinstance(paths, str | PathLike) else paths


def _result(frames: Sequence[Points], postures: Sequence[Posture], warnings: list[str]) -> Result:
    motion, tracked = Motion.from_points(frames), tracked_fraction(frames)
    if tracked < _WELL_TRACKED:
        warnings.append(
            f"The person was lost in {1 - tracked:.0%} of the frames, whose cells are empty. Keep "
            "the whole body in view."
        )
    values = as_readable([posture.values for posture in postures]).T
    half_widths = as_readable([posture.half_widths for posture in postures]).T
    angles, uncertainties = (
        dict(zip(ANGLE_COLUMNS[1:], columns, strict=True)) for columns in (values, half_widths)
    )
    return Result(
        motion.times_s, motion.positions_m, angles, tracked, tuple(warnings), uncertainties
    )
