"""The speed of the stages beside other tools', and of the commands beside release 1's."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmark import peers
from benchmark.live import filmed, real_footage
from benchmark.parts import run_parts
from benchmark.runs import sources_in
from benchmark.scoring import table
from benchmark.versions import THIS, Version, release_1
from motion_restore.analysis.posture import PostureAnalyzer
from motion_restore.animation.routine import repeated
from motion_restore.assets.weights import pose_weights
from motion_restore.body.joints import Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.motion import Motion
from motion_restore.camera.rig import Rig
from motion_restore.detect.pose import PoseDetector
from motion_restore.formats.joints_csv import write_joints
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import open_recording

_LONG_S, _RATE_HZ, _NOISE_M = 50 * 60, 30, 0.003
_SIX = [Joint.PELVIS, Joint.HEAD, Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
_SIX += [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_BESIDE_RELEASE_1 = ["", "Now, s", "Release 1, s", "Times as fast"]


def _timed(step: Callable[[Any], Any], items: Iterable[Any]) -> tuple[list[Any], float]:
    """Return each item's result, and the step's mean CPU seconds."""
    results, spent_s = [], 0.0
    for item in items:
        start_s = time.thread_time()
        results.append(step(item))
        spent_s += time.thread_time() - start_s
    return results, spent_s / len(results)


def _chain_s(rig: Rig, tracks: Sequence[Sequence[Keypoints]]) -> float:
    """Return the CPU seconds a frame of the live stages, from keypoints to angles."""
    analyzer, start_s = PostureAnalyzer(), time.thread_time()
    postures = [analyzer.step(each.points) for each in Chain().run(rig, pair(tracks))]
    return (time.thread_time() - start_s) / len(postures)


def stages(folder: Path) -> None:
    """Time the pose step and the chain, and their peers, on the simulated videos."""
    *videos, _, calibration = sources_in(filmed(folder))
    recording = open_recording(Request(videos, [Path(calibration)]))
    rig, runs = recording.rig, []
    for index, frames in enumerate(recording.frames()):
        runs.append(_timed(PoseDetector(pose_weights(), rig, index).step, frames))
    tracks = [track for track, _ in runs]
    steps = {
        "One view's pose step; MediaPipe": (runs[0][1], peers.mediapipe_s(folder, Path(videos[0]))),
        "2D points to angles; Pose2Sim": (
            _chain_s(rig, tracks),
            peers.pose2sim_s(folder, rig, tracks),
        ),
    }
    rows = [(name, 1000 * own, 1000 * peer, peer / own) for name, (own, peer) in steps.items()]
    print(table(["Step; peer", "CPU, ms", "Peer's CPU, ms", "Times as fast"], rows))


def process(folder: Path) -> None:
    """Time the whole command, start included."""
    clips = {"Simulated": filmed(folder), "Real": real_footage()}
    rows = [
        _compared(name, folder, "process", *sources_in(clip), rounds=3)
        for name, clip in clips.items()
    ]
    print(table(_BESIDE_RELEASE_1, rows))


def long_motion(folder: Path) -> None:
    """Time `analyze` on 50 minutes of squats, and `restore` on their six points and on them all."""
    lap_m = repeated("squat", 10).motion(rate_hz=_RATE_HZ).positions_m
    whole_m = np.resize(lap_m, (_LONG_S * _RATE_HZ, *lap_m.shape[1:]))
    whole_m += np.random.default_rng(0).normal(0, _NOISE_M, whole_m.shape)
    six_m = np.full_like(whole_m, np.nan)
    six_m[:, _SIX] = whole_m[:, _SIX]
    whole, six = folder / "whole.csv", folder / "six.csv"
    for path, positions_m in ((whole, whole_m), (six, six_m)):
        write_joints(path, Motion.from_rate(positions_m, _RATE_HZ))
    rows = [
        _compared("`analyze`", folder, "analyze", str(whole), "--exercise", "squat"),
        _compared("`restore`, 20 points", folder, "restore", str(whole)),
        _compared("`restore`, six points", folder, "restore", str(six)),
    ]
    print(table(_BESIDE_RELEASE_1, rows))


def _compared(name: str, folder: Path, *words: str, rounds: int = 1) -> list[str | float]:
    """Give each version's median. They take turns, since a host's speed drifts."""
    walls_s = [[_wall_s(each, words) for each in (THIS, release_1(folder))] for _ in range(rounds)]
    now_s, then_s = np.median(walls_s, axis=0)
    return [name, now_s, then_s, f"{then_s / now_s:.2f}"]


def _wall_s(version: Version, words: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as out:
        command, start_s = [*version.command, *words, "--out", out], time.monotonic()
        subprocess.run(command, cwd=version.folder, stdout=sys.stderr, check=True)
        return time.monotonic() - start_s


if __name__ == "__main__":
    run_parts([stages, process, long_motion], __doc__)
