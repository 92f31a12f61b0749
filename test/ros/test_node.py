"""The base of every node, as the tracker shows it."""

import sys

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rcl_interfaces.srv import DescribeParameters
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState, PointCloud2

from motion_restore.body.points import Points
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.environment import node_environment
from motion_restore.ros.topics.messages import points_bytes
from test.ros.kit import Probe, Program, running, wait_until

POINTS = Points.measured(5_000_000_123, np.arange(60.0).reshape(20, 3))


@pytest.fixture(scope="module")
def probe():
    with Probe("/left/rig") as probe, running("tracker", "/left/rig", noise_m=1) as tracker:
        probe.wait_for_node("tracker")
        yield probe
        assert tracker.stop() == 0


def test_settings_are_described_parameters(probe):
    answer = probe.call(DescribeParameters, "tracker/describe_parameters", names=["noise_m"])
    (noise,) = answer.descriptors
    assert noise.description.startswith("Standard deviation")
    assert noise.additional_constraints == "0.0001 to 1.0"


def test_a_malformed_message_is_reported_and_the_next_is_served_under_either_qos(probe):
    default = probe.listen(PointCloud2, "points/tracked", 10)
    sensor = probe.listen(PointCloud2, "points/tracked", qos_profile_sensor_data)
    probe.publish("points/triangulated", PointCloud2(), qos_profile_sensor_data)
    status = probe.wait_for_status("tracker", "Dropped a message on /left/rig/points/triangulated")
    assert status.level == DiagnosticStatus.WARN

    def served():
        probe.publish("points/triangulated", points_bytes(POINTS))
        return default and sensor

    wait_until(served)
    assert default[0].header.frame_id == "left/rig/world"
    assert points_from_cloud(default[0]).stamp_ns == POINTS.stamp_ns
    np.testing.assert_allclose(points_from_cloud(sensor[0]).positions_m, POINTS.positions_m)


BUGGY = """
from sensor_msgs.msg import PointCloud2
from motion_restore.ros.runtime.node import StageNode
from motion_restore.ros.runtime.run import run
def make():
    node = StageNode("buggy", namespace="/left/rig")
    node.subscribe(PointCloud2, "bait", lambda message: message.width / 0)
    return node
run(make)
"""


def test_a_bug_is_an_error_with_its_traceback_and_fails_the_test(probe):
    buggy = Program([sys.executable, "-c", BUGGY], node_environment())
    with pytest.raises(AssertionError, match="A program met a bug"), buggy:  # noqa: PT012
        probe.publish("bait", PointCloud2())
        status = probe.wait_for_status("buggy", "A bug in buggy: ZeroDivisionError")
    assert status.level == DiagnosticStatus.ERROR
    assert "Dropped" not in status.message
    assert "in <lambda>" in buggy.output


def test_tracking_goes_on_when_state_cannot_be_written(probe, tmp_path):
    (tmp_path / "-left-rig-posture_analyzer-.draft").symlink_to("/dev/full")
    with running("posture_analyzer", "/left/rig", state_folder=str(tmp_path)) as analyzer:
        postures = probe.listen(JointState, "posture")
        wait_until(lambda: probe.publish("skeleton", points_bytes(POINTS)) or len(postures) > 3)
        probe.wait_for_status("posture_analyzer", "No space left on device. Tracking goes on")
        assert analyzer.stop() == 0


@pytest.mark.parametrize(
    ("value", "words"),
    [(7.0, "Give a value from 0.0001 to 1.0"), ("José: 患者", "is 'José: 患者'. Give a value of")],
)
def test_a_bad_parameter_exits_with_its_cause(value, words):
    with running("tracker", noise_m=value) as tracker:
        assert tracker.wait() == 2
        assert words in tracker.output
