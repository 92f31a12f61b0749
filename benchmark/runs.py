"""A running `live`, watched from another program as a robot's node would."""

import math
import os
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from benchmark.versions import THIS, Version
from motion_restore.formats.messages.cloud import stamp_of
from motion_restore.ros.environment import enter_node_environment

_NAMESPACE = f"benchmark_{os.getpid()}"
_PATIENCE_S = 120.0


class Run:
    """The graph's processes, and the delay of each `posture` of a tracked person."""

    def __init__(self, node: Any, words: Sequence[str], version: Version) -> None:
        from rclpy.qos import qos_profile_sensor_data
        from sensor_msgs.msg import JointState

        self.node, self._delays_s = node, []
        self.stamp_s = 0.0
        """That of the newest posture."""
        node.create_subscription(JointState, "posture", self._on_posture, qos_profile_sensor_data)
        self._began_s = time.monotonic()
        command = [*version.command, "live", *words, "--loop", "--namespace", _NAMESPACE]
        self.process = psutil.Popen(command, cwd=version.folder)

    def listen(self, duration_s: float) -> list[float]:
        """Return the delays of this long a time."""
        from rclpy.task import Future

        self._delays_s = []
        self.node.executor.spin_until_future_complete(Future(), duration_s)
        return self._delays_s

    def wait_for_person(self) -> float:
        """Return the time from the command to the first tracked posture."""
        deadline_s = time.monotonic() + _PATIENCE_S
        while not self.listen(0.05):
            if self.process.poll() is not None or time.monotonic() > deadline_s:
                sys.exit("The graph gave no posture.")
        return time.monotonic() - self._began_s

    def pss_mb(self) -> dict[str, float]:
        """Return each process's proportional set size."""
        return {name: each.memory_full_info().pss / 1e6 for name, each in self.processes().items()}

    def cpu_s(self) -> dict[str, float]:
        """Return each process's user and system time."""
        return {name: sum(each.cpu_times()[:2]) for name, each in self.processes().items()}

    def processes(self) -> dict[str, psutil.Process]:
        """Return the processes by name, such as `cam1/camera_driver`."""
        found = {"live": self.process}
        for child in self.process.children():
            words = child.cmdline()
            namespace = next(word for word in words if word.startswith("__ns:="))
            name = f"{namespace.partition(_NAMESPACE)[2]}/{words[2].rpartition('.')[2]}"
            found[name.lstrip("/")] = child
        return found

    def _on_posture(self, message: Any) -> None:
        if any(map(math.isfinite, message.position)):
            self._delays_s.append(age_s(message))
            self.stamp_s = stamp_of(message) / 1e9


def age_s(message: Any) -> float:
    """Return the time since a message's stamp."""
    return (time.time_ns() - stamp_of(message)) / 1e9


def sources_in(folder: Path) -> list[str]:
    """Return the arguments that name a folder's videos and their calibration."""
    videos = sorted(path for path in folder.iterdir() if path.suffix in (".mp4", ".mov"))
    return [*map(str, videos), "--calibration", str(folder / "calibration.toml")]


@contextmanager
def running(node: Any, words: Sequence[str], version: Version = THIS) -> Iterator[Run]:
    """Run `live` with these arguments, in a loop."""
    run = Run(node, words, version)
    try:
        yield run
    finally:
        run.process.send_signal(signal.SIGINT)
        run.process.wait()
        for subscription in list(node.subscriptions):
            node.destroy_subscription(subscription)


@contextmanager
def listening_node() -> Iterator[Any]:
    """Yield a node in the namespace of the graphs that `running` starts."""
    enter_node_environment()
    import rclpy

    from motion_restore.ros.runtime.run import Executor

    rclpy.init(args=["--ros-args", "--disable-external-lib-logs"])
    node, executor = rclpy.create_node("benchmark", namespace=_NAMESPACE), Executor()
    executor.add_node(node)
    yield node
    executor.shutdown()
    rclpy.shutdown()
