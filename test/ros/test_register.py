"""`register` on `skeleton` and TF, from a bag and live."""

import sys

import numpy as np
import pytest
from diagnostic_msgs.msg import KeyValue
from rclpy.serialization import serialize_message
from tf2_msgs.msg import TFMessage

from motion_restore.cli.main import main
from motion_restore.formats.messages.bag_writer import BagWriter
from motion_restore.formats.placement_json import read_placement
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import points_bytes, transform_message
from motion_restore.stamped import to_ns
from test.calibrate.reaching import ROBOT_CLOCK_S, error_m, reaching, tool_of
from test.ros.kit import Probe, Program, wait_until

MOTION = reaching(count=10, rate_hz=15)
FLAGS = "--joint", "right_wrist", "--tool-frame", "tool0"
UNTURNED, FLANGE_TO_TOOL_M = np.array([0.0, 0, 0, 1]), np.array([0, 0, 0.1])


def messages():
    """The robot's flange moves in its base, and the tool is fixed to the flange."""
    fixed = transform_message(0, "flange", "tool0", FLANGE_TO_TOOL_M, UNTURNED)
    yield "/tf_static", TFMessage(transforms=[fixed])
    tool = tool_of(MOTION, grip_m=0.0)
    for points, time_s, tool_m in zip(
        MOTION.as_points(), tool.times_s, tool.positions_m, strict=True
    ):
        flange_m = tool_m - FLANGE_TO_TOOL_M
        moved = transform_message(to_ns(time_s), "base_link", "flange", flange_m, UNTURNED)
        yield "/tf", TFMessage(transforms=[moved])
        yield "/motion_restore/skeleton", points_bytes(points, "motion_restore/world")


def assert_registered(folder):
    placement = read_placement(folder)
    assert error_m(placement.robot_pose, MOTION) < 0.003
    assert placement.clock_offset_s == pytest.approx(ROBOT_CLOCK_S, abs=0.005)


def test_a_bag_gives_the_pose(tmp_path, capsys):
    writer = BagWriter(tmp_path / "bag")
    for index, (topic, message) in enumerate(messages()):
        kind = "tf2_msgs/msg/TFMessage" if "/tf" in topic else "sensor_msgs/msg/PointCloud2"
        raw = serialize_message(message) if "/tf" in topic else message
        writer.write(topic, kind, index, raw)
    writer.close()
    words = ["register", str(tmp_path / "bag"), *FLAGS, "--out", str(tmp_path / "out")]
    assert main([*words, "--robot-frame", "base"]) == 2
    assert "TF never moved tool0 in base" in capsys.readouterr().err
    assert main(words) == 0
    assert_registered(tmp_path / "out")


def test_listening_until_ctrl_c_gives_the_pose(tmp_path):
    words = "register", *FLAGS, "--seconds", "600", "--out", tmp_path
    with Probe() as probe, Program([sys.executable, "-m", "motion_restore", *words]) as register:
        name = f"/register_{register.process.pid}"
        probe.wait_for_node(name)
        for topic, message in messages():
            probe.publish(topic, message, qos.EVENTS if topic == "/tf_static" else 1000)
        whole = KeyValue(key="skeletons", value=str(len(MOTION)))
        wait_until(lambda: whole in probe.status(name).values, "every skeleton")
        assert register.stop() == 0
    assert_registered(tmp_path)
