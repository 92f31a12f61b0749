"""Small inputs for whole graphs, and `live` as a user runs it."""

import os
import signal
import sys
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from motion_restore.body.keypoints import Keypoints
from motion_restore.formats.calibration import write_calibration
from motion_restore.formats.messages.bag_writer import BagWriter
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.topics.messages import keypoints_bytes
from motion_restore.stamped import to_ns
from test.ros.kit import Program, wait_until

RECORDED_NS = to_ns(1_700_000_000)
AT_ONCE = "--speed", 1000
"""Flags that play every frame of a recording as soon as the nodes can take it."""


class Live(Program):
    """The `live` command, without the browser view."""

    def __init__(self, *words, command="live", prefix=()):
        program = [sys.executable, "-m", "motion_restore", command, "--no-view"]
        super().__init__([*prefix, *program, *map(str, words)])

    def nodes(self):
        """Return the id of each child process by its node's name, such as `cam1/camera_driver`."""
        found = {}
        with suppress(psutil.Error):
            for child in psutil.Process(self.process.pid).children():
                with suppress(psutil.Error, StopIteration):
                    words = child.cmdline()
                    namespace = next(word for word in words if word.startswith("__ns:=/"))
                    name = [*namespace.split("/")[2:], words[2].rpartition(".")[2]]
                    found["/".join(name)] = child.pid
        return found

    def kill_node(self, name):
        """Kill a node with SIGKILL, and wait for its next process."""
        old = wait_until(lambda: self.nodes().get(name), f"the process of {name}")
        os.kill(old, signal.SIGKILL)
        wait_until(lambda: self.nodes().get(name, old) != old or self.process.poll() is not None)


def is_alive(pid):
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def calibration_file(folder, rig):
    write_calibration(folder / "calibration.toml", rig)
    return folder / "calibration.toml"


def seen_by(camera, positions_m, stamp_ns):
    """Return exact keypoints."""
    return Keypoints(stamp_ns, camera.project(positions_m), np.full(20, 0.9))


def write_keypoint_bag(folder, motion, rig):
    with BagWriter(folder) as bag:
        for time_s, positions_m in zip(motion.times_s, motion.positions_m, strict=True):
            stamp_ns = RECORDED_NS + to_ns(time_s)
            for camera in rig.cameras:
                data = keypoints_bytes(seen_by(camera, positions_m, stamp_ns))
                bag.write(
                    f"/x/{camera.name}/keypoints", "sensor_msgs/msg/PointCloud2", stamp_ns, data
                )
    return folder


def tracked(clouds):
    """Return the points of the messages that show a person."""
    return [points for points in map(points_from_cloud, list(clouds)) if not points.lost]


def next_tracked(clouds, after_ns=None):
    """Wait for a person in a message of a later instant than now, and return the points."""
    after_ns, start = after_ns or time.time_ns(), len(clouds)
    return wait_until(
        lambda: [points for points in tracked(clouds[start:]) if points.stamp_ns > after_ns],
        "a new pose",
    )[0]
