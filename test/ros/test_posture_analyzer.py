"""The posture analyzer, with the two robot-side programs that follow it."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, Float64, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_restore.body.points import Points
from motion_restore.ros.environment import node_environment
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import points_bytes
from test.analysis.poses import posed
from test.ros.kit import Probe, Program, paced, running, wait_until

BENT = Points.measured(5 * 10**9, posed(left_elbow=(0, -90, 0), right_knee=(0, 45, 0)))
EXAMPLE = Path(__file__).parents[2] / "examples" / "follow_elbow.py"


def show(probe, points, *heard):
    """Publish a skeleton until every list has a message."""
    wait_until(lambda: probe.publish("skeleton", points_bytes(points)) or all(heard))


def kinds(events):
    return [json.loads(message.data)["type"] for message in events]


def test_angles_are_published_and_the_example_follows_the_elbow_until_it_is_lost():
    with (
        Probe() as probe,
        running("posture_analyzer", paced_with=paced("posture_analyzer")),
        Program([sys.executable, EXAMPLE], node_environment()),
    ):
        postures, labels = probe.listen(JointState, "posture"), probe.listen(MarkerArray, "markers")
        goals, enabled = probe.listen(Float64, "/elbow_goal"), probe.listen(Bool, "/elbow_enabled")
        events = probe.listen(String, "events", qos.EVENTS)
        show(probe, BENT, postures, labels, goals, enabled)
        angles = dict(zip(postures[0].name, postures[0].position, strict=True))
        assert angles["right_knee_flexion"] == pytest.approx(np.pi / 4, abs=1e-4)
        assert postures[0].header.stamp.sec == 5
        assert {"90deg", "45deg"} < {marker.text for marker in labels[0].markers}
        assert (goals[0].data, enabled[0].data) == (pytest.approx(np.pi / 2, abs=1e-4), True)
        wait_until(lambda: probe.node.count_subscribers("/motion_restore/events") == 2)
        probe.publish("skeleton", points_bytes(Points.missing(6 * 10**9)))
        wait_until(lambda: len(events) == 2 and not all(message.data for message in enabled))
        assert kinds(events) == ["found", "lost"]


def test_silence_counts_as_lost():
    with Probe() as probe, running("posture_analyzer"):
        events = probe.listen(String, "events", qos.EVENTS)
        show(probe, BENT, events)
        wait_until(lambda: kinds(events)[:2] == ["found", "lost"])


def test_the_adapter_publishes_a_ros4hri_body():
    with Probe() as probe, running("hri_adapter", body_id="a1"):
        states = probe.listen(JointState, "/humans/bodies/a1/joint_states")
        models = probe.listen(String, "/humans/bodies/a1/urdf", qos.LATCHED)
        trees = probe.listen(TFMessage, "/tf")
        show(probe, BENT, states, models, trees)
    angles = dict(zip(states[0].name, states[0].position, strict=True))
    assert angles["r_knee_a1"] == pytest.approx(-np.pi / 4, abs=1e-3)
    parents = {item.child_frame_id: item.header.frame_id for item in trees[0].transforms}
    assert (parents["body_a1"], parents["l_wrist_a1"]) == ("motion_restore/world", "l_elbow_a1")
    assert all(f'name="{name}"' in models[0].data for name in (*angles, *parents))
