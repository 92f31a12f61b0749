"""The live graph's rate, delay, processor time, start and memory, beside release 1's.

Delay runs from a stamp to this program receiving `posture`. Run it on a quiet machine.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmark.public import data_path
from benchmark.runs import Run, age_s, listening_node, running, sources_in
from benchmark.scoring import table
from benchmark.versions import THIS, release_1
from motion_restore.animation.routine import calisthenics
from motion_restore.sim import staging
from motion_restore.sim.film import film

_COLUMNS = ["Rate, Hz", "Median delay, ms", "95%, ms", "CPU a frame, ms", "Cores", "Start, s"]
_COLUMNS += ["PSS, MB", "Stolen, %"]
_STAGES = ["cam1/keypoints", "cam2/keypoints", "points/triangulated", "points/tracked"]
_STAGES += ["points/smoothed", "skeleton"]
_RATE_HZ = 30.0
_SETTLE_S, _WINDOW_S = 2.0, 15.0


def filmed(folder: Path, *, lead_in: bool = False) -> Path:
    """Film the routine unless it is there. Blobs need the empty room and a T-pose before it."""
    folder = folder / ("lead_in" if lead_in else "routine")
    if not (folder / "calibration.toml").exists():
        motion = calisthenics(rate_hz=_RATE_HZ)
        motion = staging.with_lead_in(motion, _RATE_HZ) if lead_in else motion
        film(motion, staging.rig_for(motion, size_px=(1280, 720)), folder)
    return folder


def real_footage() -> Path:
    """Return the folder of two phones' videos of squats, 720p at 60 frames a second."""
    return data_path("video", "phones_squat")


def _at(rate_hz: int, folder: Path) -> list[str]:
    path = folder / f"{rate_hz}.yaml"
    path.write_text(f"/**/camera_driver: {{ros__parameters: {{max_rate_hz: {rate_hz}}}}}")
    return ["--params", str(path)]


SCENES: dict[str, Callable[[Path], list[str]]] = {
    "simulated": lambda folder: sources_in(filmed(folder)),
    "simulated-15": lambda folder: [*sources_in(filmed(folder)), *_at(15, folder)],
    "real-30": lambda folder: [*sources_in(real_footage()), *_at(30, folder)],
    "real-60": lambda folder: [*sources_in(real_footage()), *_at(60, folder)],
    "blob": lambda folder: [*sources_in(filmed(folder, lead_in=True)), "--detector", "blob"],
    "one-camera": lambda folder: [*sources_in(filmed(folder))[:1], "--height", "1.7"],
}


def _measure(run: Run, *, details: bool) -> list[float]:
    """Return a row of `_COLUMNS`."""
    start_s = run.wait_for_person()
    run.listen(_SETTLE_S)
    before_s, stolen_s = run.cpu_s(), psutil.cpu_times().steal
    delays_ms = 1000 * np.array(run.listen(_WINDOW_S))
    used_s = {name: cpu_s - before_s[name] for name, cpu_s in run.cpu_s().items()}
    stolen = 100 * (psutil.cpu_times().steal - stolen_s) / _WINDOW_S / psutil.cpu_count()
    pss_mb, total_s, frames = run.pss_mb(), sum(used_s.values()), len(delays_ms)
    if details:
        rows = [(name, 1000 * used_s[name] / frames, pss_mb[name]) for name in used_s]
        print(table(["Process", "CPU a frame, ms", "PSS, MB"], rows))
        print(_where_frames_wait(run))
    timing = frames / _WINDOW_S, *np.percentile(delays_ms, [50, 95]), 1000 * total_s / frames
    return [*timing, total_s / _WINDOW_S, start_s, sum(pss_mb.values()), stolen]


def _where_frames_wait(run: Run) -> str:
    """Return a frame's age on each topic. Listening to them all costs a little."""
    from rclpy.qos import qos_profile_sensor_data
    from sensor_msgs.msg import PointCloud2

    def listen(topic: str) -> list[float]:
        ages_s: list[float] = []
        run.node.create_subscription(
            PointCloud2, topic, lambda cloud: ages_s.append(age_s(cloud)), qos_profile_sensor_data
        )
        return ages_s

    heard = {topic: listen(topic) for topic in _STAGES}
    heard["posture"] = run.listen(_WINDOW_S / 2)
    rows = [(name, *1000 * np.percentile(ages, [50, 95])) for name, ages in heard.items() if ages]
    return table(["Topic", "Median age, ms", "95%, ms"], rows)


def _rows(node: Any, name: str, folder: Path, args: argparse.Namespace) -> list[list[Any]]:
    """Give each version's medians. They take turns, since a host's speed drifts."""
    words = [*SCENES[name](folder), "--no-view"]
    versions = [THIS] if args.alone or name == "one-camera" else [THIS, release_1(folder)]
    runs: dict[str, list[list[float]]] = {version.name: [] for version in versions}
    for version in versions * args.rounds:
        with running(node, words, version) as run:
            if name == "one-camera":
                run.process.cpu_affinity(run.process.cpu_affinity()[:1])  # before any node starts
            runs[version.name].append(_measure(run, details=args.details))
    rows = [[f"{name}, {label}", *np.median(own, axis=0)] for label, own in runs.items()]
    if len(rows) == 2:
        ratios = np.divide(rows[0][1:-1], rows[1][1:-1])
        rows.append([f"{name}, ratio", *(f"{ratio:.2f}" for ratio in ratios), ""])
    return rows


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=list(SCENES))
    parser.add_argument("--details", action="store_true", help="also each process and each topic")
    parser.add_argument("--rounds", type=int, default=3, help="how often each version runs")
    parser.add_argument("--alone", action="store_true", help="leave out release 1")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the videos and release 1")
    args = parser.parse_args()
    with listening_node() as node, tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        rows = [row for name in args.scenes for row in _rows(node, name, folder, args)]
    print(table(["", *_COLUMNS], rows))


if __name__ == "__main__":
    main()
