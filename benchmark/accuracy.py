"""The error of each joint and angle, and whether its interval holds. Real people come first.

python -m benchmark.accuracy [PART...] [--keep DIR]
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.signal import find_peaks

from benchmark import footage
from benchmark.cmu import RATE_HZ
from benchmark.footage import AZIMUTHS_DEG, LEAD_IN_S, Clip
from benchmark.intervals import LEGEND, Angles
from benchmark.parts import run_parts
from benchmark.scoring import Errors, bends_deg, details_table, nearest, summary_table, table
from motion_restore.analysis.posture import POSTURE_NAMES
from motion_restore.animation.routine import RELAXED
from motion_restore.animation.script import Script, both
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import LEGS, SIDES, Joint
from motion_restore.body.motion import Motion
from motion_restore.body.points import Points
from motion_restore.filters.smoother import SmootherSettings
from motion_restore.ik.solver import IkSettings
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.track.views import TriangulatorSettings
from motion_restore.vectors import angle_between

_OPENCAP_MONOCULAR_KNEE_DEG = {"lab_squat": 4.1, "lab_walk": 5.5}
_SQUAT_DEG = 45.0  # how far a peak stands out
_HINGES = ("knee_flexion", "elbow_flexion")
_FLEXIONS = ("knee_flexion", "hip_flexion", "elbow_flexion")
_KNEES = [POSTURE_NAMES.index(f"{side}_knee_flexion") for side in SIDES]
_CLINIC_MEASURES = {"slr": "left_hip_flexion", "table": "left_shoulder_flexion"}
_CLINIC_RIGS = {
    "two cameras": ([0, 1], False),
    "two, `--heavy`": ([0, 1], True),
    "first alone": ([0], True),
}
_FINAL = "+ IK, as `process`"
_UNSMOOTHED = SmootherSettings(spread_s=0.0)


def markers(folder: Path) -> None:
    """Score one phone against optical markers."""
    rows = []
    for clip, heavy in product(footage.marker_clips(folder), (True, False)):
        name = clip.name if heavy else f"{clip.name}, `--no-heavy`"
        frames = _during(clip.measured(heavy=heavy), clip.truth)
        angles = Angles.of(frames, clip.truth)
        found, true = Motion.from_points(frames), nearest(clip.truth, frames)
        hip_deg = np.nanmean(np.abs(_thighs_deg(found) - _thighs_deg(true)))
        peer_deg = _OPENCAP_MONOCULAR_KNEE_DEG[clip.name]
        rows.append([name, *map(angles.cell, _FLEXIONS), hip_deg, peer_deg])
        if "squat" in clip.name:
            print(f"{name}: peak knees less the markers', left and right: {_peak_errors(angles)}\n")
    header = ["Knee", "Hip", "Elbow", "Thigh against trunk, °", "OpenCap Monocular's knee, °"]
    print(LEGEND, table(["One phone", *header], rows), sep="\n")


def real(folder: Path) -> None:
    """Score two cameras, and each alone, against other models' results."""
    rows: list[list[str | float]] = []
    for clip in footage.paired_clips(folder):
        for label, measure in {
            "fit": clip.measured,
            "fit, `--heavy`": partial(clip.measured, heavy=True),
            "triangulated": partial(clip.measured, method="triangulate"),
            "first camera alone": partial(clip.measured, [0]),
            "second camera alone": partial(clip.measured, [1]),
        }.items():
            frames = _during(measure(), clip.truth)
            angles = Angles.of(frames, clip.truth)
            if clip.name == "phones_squat":
                angles = _with_opencap_knees(angles, frames, clip)
            joints_mm = [np.nan] * 2 if "alone" in label else _joints_mm(frames, clip.truth)
            rows.append([f"{clip.name}, {label}", *joints_mm, *map(angles.cell, _HINGES)])
    header = ["", "Joint, mm", "Less the mean shift, mm", "Knee", "Elbow"]
    print(LEGEND, table(header, rows), sep="\n")


def clinic(folder: Path) -> None:
    """Score rendered people who sit or lie, from the side, and one behind a table."""
    rows = []
    for clip in footage.clinic_clips(folder):
        measure = _CLINIC_MEASURES.get(clip.name, "left_knee_flexion")
        for label, (cameras, heavy) in _CLINIC_RIGS.items():
            angles = Angles.of(clip.measured(cameras, heavy=heavy), clip.truth)
            extremes = f"{measure.replace('_', ' ')}: {angles.extremes(measure)}"
            cells = map(angles.cell, (*_HINGES, "trunk_flexion", measure))
            rows.append([f"{clip.name}, {label}", *cells, extremes])
    print(
        LEGEND,
        table(["", "Knee", "Elbow", "Trunk", "Moving joint", "Its range, ° (true)"], rows),
        sep="\n",
    )


def directions(folder: Path) -> None:
    """Score rendered exercises on the standard rig, and from one camera at several angles."""
    clip, rows = footage.exercise_clip(folder), []
    alone = {f"One, {abs(a)}° off the front": [i] for i, a in enumerate(AZIMUTHS_DEG)}
    for label, cameras in {"Two, in front": [0, 1], **alone}.items():
        angles = Angles.of(clip.measured(cameras), clip.truth)
        rows.append([label, *map(angles.cell, _FLEXIONS), angles.cell(*_HINGES)])
    print(LEGEND, table(["Cameras", "Knee", "Hip", "Elbow", "Knee and elbow"], rows), sep="\n")


def flat(folder: Path) -> None:
    """Score both methods on the flat renderer, with people whom no prior was fitted to."""
    clips, rows = list(footage.trial_clips(folder, "flat")), []
    for method in ("fit", "triangulate"):
        runs = [(_scored(clip.measured(method=method)), clip.truth) for clip in clips]
        errors = Errors.pooled(Errors.of(*run) for run in runs).summary()[:3]
        angles = Angles.pooled(Angles.of(*run) for run in runs)
        rows.append([method, *errors, *map(angles.cell, _HINGES)])
    header = ["", "Joint, mm", "Knee's bend, °", "Elbow's bend, °", "Knee", "Elbow"]
    print(LEGEND, table(header, rows), sep="\n")


def video(folder: Path) -> None:
    """Score each stage, with both detectors and both renderers."""
    runs: dict[str, dict[str, list[Errors]]] = {}
    for renderer in ("simulator", "flat"):
        for clip in footage.trial_clips(folder, renderer):
            for detector in ("pose", "blob"):
                run = runs.setdefault(f"{detector}, {renderer}", {})
                for stage, frames in _stages(clip, detector):
                    run.setdefault(stage, []).append(Errors.of(_scored(frames), clip.truth))
    for name, run in runs.items():
        print(f"{name}\n\n{summary_table({s: Errors.pooled(e) for s, e in run.items()})}")
    print(details_table({name: Errors.pooled(run[_FINAL]) for name, run in runs.items()}))


def smoothing(_: Path) -> None:
    """Score the filters on elbows that bend by 120 degrees once a second, with 10 mm of noise."""
    script = Script((RELAXED,))
    for _beat in range(20):
        script = script.to({**RELAXED, **both(elbow_flexion=130)}, 0.5).to(RELAXED, 0.5)
    truth = script.motion(rate_hz=RATE_HZ)
    noise_m = np.random.default_rng(0).normal(0.0, 0.01, truth.positions_m.shape)
    noisy = list(Motion(truth.times_s, truth.positions_m + noise_m).as_points())
    rows = []
    for name, hindsight in {"`process`": True, "`live`": False}.items():
        chain = Chain(hindsight=hindsight)
        exact_m = Motion.from_points(chain.smooth(truth.as_points())).positions_m
        loss_deg = bends_deg(truth.positions_m)[:, 0].max() - bends_deg(exact_m)[RATE_HZ:, 0].max()
        both_ways = noisy, list(chain.smooth(noisy))
        rows.append([name, *(Errors.of(f, truth).summary()[3] for f in both_ways), loss_deg])
    print(table(["Smoothing", "Jitter before, mm", "After, mm", "Off the peak, °"], rows))


def _stages(clip: Clip, detector: str) -> Iterator[tuple[str, list[Points]]]:
    """Yield the joints after each stage, and after other choices of the last ones."""
    rig, groups = clip.recording().rig, list(pair(clip.tracks(detector)))
    whole = partial(Chain, detector=detector, hindsight=True)
    if detector == "pose":
        plain = whole(TriangulatorSettings(method="triangulate"))
        yield "Triangulated instead", list(plain.triangulate(rig, groups))
    measured = list(whole().triangulate(rig, groups))
    yield "From the views", measured
    yield "+ Kalman", list(whole(_UNSMOOTHED).smooth(measured))
    yield "+ NURBS", (smoothed := list(whole().smooth(measured)))
    for name, skeletons in {
        _FINAL: whole().solve(smoothed),
        "+ published IK instead": whole(IkSettings(method="published")).solve(smoothed),
        "IK without Kalman or NURBS": whole().solve(measured),
        "All stages, as `live`": Chain(detector=detector).run(rig, groups),
    }.items():
        yield name, [skeleton.points for skeleton in skeletons]


def _scored(frames: Sequence[Points]) -> list[Points]:
    return [frame for frame in frames if frame.time_s >= LEAD_IN_S]


def _during(frames: Sequence[Points], truth: Motion) -> list[Points]:
    return [frame for frame in frames if truth.times_s[0] <= frame.time_s <= truth.times_s[-1]]


def _thighs_deg(motion: Motion) -> FloatArray:
    hips_m, knees_m = (motion.positions_m[:, [leg[i] for leg in LEGS.values()]] for i in (0, 1))
    down_m = motion.positions_m[:, [Joint.PELVIS]] - motion.positions_m[:, [Joint.NECK]]
    return np.asarray(np.degrees(angle_between(down_m, knees_m - hips_m)))


def _peak_errors(angles: Angles) -> str:
    found, true = angles.values[:, _KNEES], angles.true[:, _KNEES]
    peaks = find_peaks(true.mean(axis=1), prominence=_SQUAT_DEG)[0]
    squats = np.split(np.arange(len(true)), (peaks[1:] + peaks[:-1]) // 2)
    errors = (np.nanmax(found[rows], axis=0) - true[rows].max(axis=0) for rows in squats)
    return ", ".join(f"{left:+.1f} {right:+.1f}" for left, right in errors)


def _joints_mm(frames: Sequence[Points], truth: Motion) -> list[float]:
    """Return the joints' error, and what is left of it without the shift that all share."""
    misses_m = Motion.from_points(frames).positions_m - nearest(truth, frames).positions_m
    shifted = Motion(truth.times_s, truth.positions_m + np.nanmean(misses_m, axis=(0, 1)))
    return [Errors.of(frames, each).summary()[0] for each in (truth, shifted)]


def _with_opencap_knees(angles: Angles, frames: Sequence[Points], clip: Clip) -> Angles:
    """Take OpenCap's own knee angles. Those between its reference points are 12° less at a peak."""
    text = clip.videos[0].with_name("opencap.mot").read_text().partition("endheader\n")[2]
    columns, true = np.genfromtxt(text.splitlines(), names=True), angles.true.copy()
    for knee, side in zip(_KNEES, "lr", strict=True):
        times_s = [frame.time_s - clip.truth.times_s[0] for frame in frames]  # it starts at 0
        true[:, knee] = np.interp(times_s, columns["time"], columns[f"knee_angle_{side}"])
    return replace(angles, true=true)


def main() -> None:
    """Run the chosen parts, or all."""
    run_parts((markers, real, clinic, directions, flat, video, smoothing), __doc__)


if __name__ == "__main__":
    main()
