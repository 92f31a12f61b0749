"""One graph as a robot's stack uses it: its own tracker in, and odometry and the action out."""

import json
import threading
import time
from itertools import cycle
from types import SimpleNamespace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point, Pose, PoseArray
from nav_msgs.msg import Odometry
from rclpy.action import ActionClient
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from motion_restore.animation.routine import repeated
from motion_restore.body.joints import Joint
from motion_restore.body.points import Points
from motion_restore.formats.messages.cloud import Cloud, stamp_of
from motion_restore.ros.environment import enter_node_environment, provide_action
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import header, points_bytes, transform_message
from motion_restore.stamped import to_ns
from test.ros.kit import PATIENCE_S, Probe, running, wait_until
from test.ros.scenes import Live, next_tracked, tracked

RATE_HZ = 10
SQUAT = repeated("squat", 1, rest_s=0.3).motion(1.7, RATE_HZ)
# An optical frame, 3 m before the person and looking at them.
SENSOR_M, SENSOR_TO_BASE = np.array([3.0, 0, 1]), Rotation.from_euler("xz", [-90, 90], degrees=True)


class Kinect(threading.Thread):
    """Sends a squatting person in its own frame. `sent_m` has the truth by stamp."""

    def __init__(self, node):
        super().__init__(daemon=True)
        self.sent_m, self.unplugged = {}, threading.Event()
        self._publisher = node.create_publisher(PoseArray, "/kinect/joints", 10)
        place = transform_message(0, "base_link", "depth", SENSOR_M, SENSOR_TO_BASE.as_quat())
        static = node.create_publisher(TFMessage, "/tf_static", qos.LATCHED)
        static.publish(TFMessage(transforms=[place]))

    def run(self):
        for positions_m in cycle(SQUAT.positions_m):
            if self.unplugged.wait(1 / RATE_HZ):
                return
            self.sent_m[stamp_ns := time.time_ns()] = positions_m
            seen_m = SENSOR_TO_BASE.inv().apply(positions_m - SENSOR_M).tolist()
            poses = [Pose(position=Point(x=x, y=y, z=z)) for x, y, z in seen_m]
            self._publisher.publish(PoseArray(header=header(stamp_ns, "depth"), poses=poses))


class Tree:
    """A behaviour tree's client of the action."""

    def __init__(self, node):
        from motion_restore_interfaces.action import Coach

        self._goal, self._client = Coach.Goal, ActionClient(node, Coach, "coach")
        assert self._client.wait_for_server(PATIENCE_S)

    def send(self, **fields):
        feedback = []
        sent = self._client.send_goal_async(
            self._goal(**fields), lambda message: feedback.append(message.feedback)
        )
        wait_until(sent.done, "the goal's acceptance")
        answer = sent.result().get_result_async()

        def outcome():
            wait_until(answer.done, "the result")
            return answer.result().status, answer.result().result

        return SimpleNamespace(handle=sent.result(), feedback=feedback, outcome=outcome)


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    provide_action()
    enter_node_environment()
    sessions = tmp_path_factory.mktemp("robot")
    words = "--points", "/kinect/joints", "--follow", "head", "--action", "--body-id", "p7"
    with Probe() as probe, Live(*words, "--sessions", sessions) as live:
        graph = SimpleNamespace(probe=probe, live=live, sessions=sessions)
        graph.skeletons = probe.listen(PointCloud2, "skeleton")
        graph.odometry = probe.listen(Odometry, "head/odometry")
        graph.capsules = probe.listen(PointCloud2, "capsules")
        graph.kinect = Kinect(probe.node)
        graph.kinect.start()
        try:
            next_tracked(graph.skeletons)
            graph.tree = Tree(probe.node)
            yield graph
        finally:
            graph.kinect.unplugged.set()
            graph.kinect.join()


def test_a_goal_is_honoured_with_feedback_and_a_result(graph):
    goal = graph.tree.send(exercise="squat", person="Kim", options='{"repetitions": 2}')
    status, result = goal.outcome()
    assert (status, result.reason) == (GoalStatus.STATUS_SUCCEEDED, "done")
    assert (result.achieved, result.count) == (True, 2)
    assert [item["exercise"] for item in json.loads(result.results)] == ["squat"]
    assert {(item.count, item.repetitions) for item in goal.feedback} == {(0, 2), (1, 2)}
    assert np.nanmax([item.value for item in goal.feedback]) > 60
    assert wait_until(lambda: list(graph.sessions.glob("kim/*/session.json")))


@pytest.mark.parametrize(
    ("options", "words"),
    [('{"repetition": 2}', "repetitions"), ("two", "is not JSON"), ('{"id": 1}', "sets id itself")],
)
def test_a_bad_goal_is_aborted_with_the_reason(graph, options, words):
    status, result = graph.tree.send(exercise="squat", options=options).outcome()
    assert (status, result.achieved) == (GoalStatus.STATUS_ABORTED, False)
    assert words in result.reason


def test_a_goal_is_replaced_and_its_successor_is_paused_and_cancelled(graph):
    replies = graph.probe.listen(String, "coach/reply")
    first = graph.tree.send(exercise="shoulder_abduction")
    wait_until(lambda: first.feedback)
    second = graph.tree.send(exercise="squat", options='{"repetitions": 99}')
    status, result = first.outcome()
    assert (status, result.reason) == (GoalStatus.STATUS_ABORTED, "replaced")
    wait_until(lambda: second.feedback and second.feedback[-1].count)
    graph.probe.publish("coach/command", String(data='{"command": "pause", "id": 5}'))
    wait_until(lambda: second.feedback[-1].state == "paused")
    wait_until(lambda: {"id": 5, "accepted": True} in [json.loads(r.data) for r in replies])
    # `ros2 action` cancels at Ctrl-C only what it knows to be executing.
    wait_until(lambda: second.handle.status == GoalStatus.STATUS_EXECUTING, "the goal's status")
    second.handle.cancel_goal_async()
    status, result = second.outcome()
    assert (status, result.reason) == (GoalStatus.STATUS_CANCELED, "stopped")
    assert (result.achieved, result.count) == (False, second.feedback[-1].count)


def test_the_trackers_frame_is_resolved_so_the_body_stands_where_it_is(graph):
    errors_m = [
        np.linalg.norm(points.positions_m - graph.kinect.sent_m[points.stamp_ns], axis=1).mean()
        for points in tracked(graph.skeletons)
    ]
    assert np.median(errors_m) < 0.02


def test_odometry_has_the_joints_place_and_velocity_with_their_covariances(graph):
    wait_until(lambda: len(graph.odometry) > 2 * len(SQUAT))
    odometry = [item for item in list(graph.odometry) if item.twist.covariance[14] < 1e3]
    times_s = np.array([(stamp_of(item) - stamp_of(odometry[0])) / 1e9 for item in odometry])
    true_m = np.array([graph.kinect.sent_m[stamp_of(item)][Joint.HEAD, 2] for item in odometry])
    errors_m = [item.pose.pose.position.z for item in odometry] - true_m
    assert np.median(np.abs(errors_m)) < 0.02
    speeds_m_s = [item.twist.twist.linear.z for item in odometry]
    assert np.corrcoef(speeds_m_s, np.gradient(true_m, times_s))[0, 1] > 0.8
    last = odometry[-1]
    assert (last.header.frame_id, last.child_frame_id) == (
        "motion_restore/world",
        "motion_restore/head/point",
    )
    for covariance in (last.pose.covariance, last.twist.covariance):
        spreads = np.sqrt(np.linalg.eigvalsh(covariance.reshape(6, 6)))
        assert 0 < spreads[0] <= spreads[2] < 10 < spreads[3]  # the rotation is unknown


def test_capsules_enclose_every_joint(graph):
    cloud = wait_until(lambda: [cloud for cloud in list(graph.capsules) if cloud.width])[-1]
    table = Cloud.of(cloud).scalars("x", "y", "z", "end_x", "end_y", "end_z", "radius", "margin")
    axes_m = np.linspace(table[:, :3], table[:, 3:6], 50)
    for joint_m in graph.kinect.sent_m[stamp_of(cloud)]:
        assert (np.linalg.norm(axes_m - joint_m, axis=2) < table[:, 6] + table[:, 7]).any()


def test_the_ros4hri_body_has_the_id_that_was_given(graph):
    states = graph.probe.listen(JointState, "/humans/bodies/p7/joint_states")
    descriptions = graph.probe.listen(String, "/humans/bodies/p7/urdf", qos.LATCHED)
    wait_until(lambda: states and descriptions)
    assert "l_knee_p7" in states[0].name
    assert all(f'name="{name}"' in descriptions[0].data for name in states[0].name)


def test_a_tracker_that_stops_is_named_and_leaves_no_body_behind(graph):
    graph.kinect.unplugged.set()
    wait_until(lambda: not tracked(graph.skeletons[-1:]) and not graph.capsules[-1].width)
    graph.probe.wait_for_status("point_input", "The topic /kinect/joints is silent")


def test_the_end_of_the_run_answers_a_goal_that_is_open(graph):
    goal = graph.tree.send(exercise="squat")
    wait_until(lambda: goal.feedback)
    assert graph.live.stop() == 0
    status, result = goal.outcome()
    assert status == GoalStatus.STATUS_ABORTED
    assert result.reason in ("shutdown", "stopped")  # the coach ends at the same moment


def test_prediction_carries_a_joint_over_the_delay_but_not_over_a_long_one():
    given = {"joints": ["head"], "predict": True, "use_sim_time": True}
    with Probe("/ahead") as probe, running("follower", "/ahead", **given):
        odometry = probe.listen(Odometry, "head/odometry")

        def walking_at(now_s):
            """Send a head that passes x = 0 at 10 s, at 1 m/s, and return the newest odometry."""
            probe.publish("/clock", Clock(clock=header(to_ns(now_s)).stamp))
            for x_m in (-0.1, 0.0):
                positions_m = SQUAT.positions_m[0] - SQUAT.positions_m[0, Joint.HEAD] + (x_m, 0, 0)
                probe.publish(
                    "skeleton", points_bytes(Points.measured(to_ns(10 + x_m), positions_m))
                )
            last = odometry[-1] if odometry else Odometry()
            return stamp_of(last) / 1e9, last.pose.pose.position.x, last.twist.twist.linear.x

        wait_until(lambda: walking_at(10.15) == pytest.approx((10.15, 0.15, 1.0), abs=1e-4))
        wait_until(lambda: walking_at(11.0) == pytest.approx((10.0, 0.0, 1.0), abs=1e-4))
        probe.wait_for_status("follower", "only 0.3 s can be predicted")
