"""One graph on two looping videos: its topics, and each fault in turn."""

import json
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState, PointCloud2, PointField
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from motion_restore.animation.routine import repeated
from motion_restore.body.joints import PARENTS
from motion_restore.formats.messages.cloud import stamp_of
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.ros.graph.parameter_file import listed_defaults
from motion_restore.ros.runtime import qos
from motion_restore.sim import staging
from motion_restore.sim.film import film
from test.ros.kit import Probe, wait_until
from test.ros.scenes import Live, frozen, is_alive, next_tracked, tracked

STREAMS = {
    "cam1/image_raw": Image,
    "cam2/camera_info": CameraInfo,
    "cam1/preview/compressed": CompressedImage,
    "cam2/keypoints": PointCloud2,
    "cam2/people": PointCloud2,
    "points/triangulated": PointCloud2,
    "points/tracked": PointCloud2,
    "points/smoothed": PointCloud2,
    "skeleton": PointCloud2,
    "joint_states": JointState,
    "posture": JointState,
    "markers": MarkerArray,
    "/tf": TFMessage,
}
LATCHED_OR_RARE = {
    "robot_description": String,
    "events": String,
    "coach/status": String,
    "coach/command": String,
    "reference/skeleton": PointCloud2,
    "/tf_static": TFMessage,
    "/diagnostics": DiagnosticArray,
}
CAMERA_NODES = ["cam1/camera_driver", "cam2/pose_detector"]
CHAIN = ["triangulator", "tracker", "smoother", "ik_solver", "posture_analyzer"]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live") / "José 患者"
    motion = repeated("shoulder_abduction", 1, period_s=2.0, rest_s=0.2).motion(1.7, 10)
    videos = film(motion, staging.rig_for(motion, size_px=(640, 360)), folder)
    videos = [video.rename(folder / f"my {video.name}") for video in videos]
    words = *videos[::-1], "--calibration", folder / "calibration.toml", "--loop", "--no-compose"
    with Probe() as probe, Live(*words) as live:
        skeletons = probe.listen(PointCloud2, "skeleton")
        next_tracked(skeletons)
        yield SimpleNamespace(probe=probe, live=live, skeletons=skeletons, motion=motion)


@contextmanager
def listening(probe, kind, topic, profile=10):
    messages = []
    subscription = probe.node.create_subscription(
        kind, topic, lambda m: messages.append(m), profile
    )
    yield messages
    probe.node.destroy_subscription(subscription)


@pytest.mark.parametrize("profile", [10, qos_profile_sensor_data], ids=["default", "sensor data"])
def test_every_topic_reaches_another_program(graph, profile):
    for topic, kind in STREAMS.items():
        with listening(graph.probe, kind, topic, profile) as messages:
            wait_until(lambda: messages, topic)


def test_the_topics_of_release_1_keep_their_types_and_fields(graph):
    """This test stays for good."""
    node = graph.probe.node
    for topic, kind in (STREAMS | LATCHED_OR_RARE).items():
        ends = node.get_publishers_info_by_topic
        ends = node.get_subscriptions_info_by_topic if topic == "coach/command" else ends
        found = wait_until(partial(ends, node.resolve_topic_name(topic)), topic)
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        assert {end.topic_type for end in found} == {name}
    with listening(graph.probe, PointCloud2, "cam1/keypoints") as keypoints:
        clouds = wait_until(lambda: keypoints)[0], graph.skeletons[-1]
    single, byte = PointField.FLOAT32, PointField.UINT8
    first, second = ([(field.name, field.datatype) for field in cloud.fields] for cloud in clouds)
    assert [cloud.width * cloud.height for cloud in clouds] == [20, 20]
    assert first[:3] == [("u", single), ("v", single), ("confidence", single)]
    assert second[:5] == [*((name, single) for name in (*"xyz", "confidence")), ("source", byte)]


def test_the_description_and_events_reach_a_latecomer(graph):
    with listening(graph.probe, String, "robot_description", qos.LATCHED) as descriptions:
        assert "<robot" in wait_until(lambda: descriptions)[0].data
    with listening(graph.probe, String, "events", qos.EVENTS) as events:
        wait_until(lambda: "found" in [json.loads(event.data)["type"] for event in events])
    assert not graph.probe.node.get_publishers_info_by_topic("/joint_states")


def test_the_skeleton_is_the_filmed_person(graph):
    errors_m = [
        np.linalg.norm(graph.motion.positions_m - points.positions_m, axis=2).mean(axis=1).min()
        for points in tracked(graph.skeletons)
    ]
    assert np.median(errors_m) < 0.06


def test_the_videos_play_in_step_at_their_own_speed_after_a_restart(graph):
    graph.live.kill_node("cam2/camera_driver")
    with (
        listening(graph.probe, CameraInfo, "cam1/camera_info") as first,
        listening(graph.probe, CameraInfo, "cam2/camera_info") as second,
    ):
        wait_until(lambda: len({*map(stamp_of, first)} & {*map(stamp_of, second)}) > 5)
    assert np.diff([stamp_of(info) for info in first]).min() == 100_000_000
    assert (first[0].width, first[0].header.frame_id) == (640, "motion_restore/cam1/optical")


def test_killed_nodes_are_restarted_and_output_resumes(graph):
    names = [*CAMERA_NODES, *CHAIN]
    for name in names:
        graph.live.kill_node(name)
    killed_ns = time.time_ns()
    with listening(graph.probe, JointState, "posture") as postures:
        wait_until(lambda: postures and stamp_of(postures[-1]) > killed_ns + 500_000_000)
    for name in names:
        assert f"The node /motion_restore/{name} died (signal 9" in graph.live.output


def test_the_measurements_outlive_the_solver(graph):
    def bones_m(points):
        return np.linalg.norm(points.positions_m - points.positions_m[PARENTS], axis=1)

    graph.live.kill_node("ik_solver")
    before_m = bones_m(tracked(graph.skeletons)[-1])
    np.testing.assert_allclose(bones_m(next_tracked(graph.skeletons)), before_m, atol=1e-4)


@pytest.mark.parametrize("cameras", [["cam1"], ["cam1", "cam2"]], ids=["one", "both"])
def test_a_stalled_camera_is_named_gives_no_stale_pose_and_resumes(graph, cameras):
    next_tracked(graph.skeletons)
    nodes = graph.live.nodes()
    first, last = (nodes[f"{camera}/camera_driver"] for camera in (cameras[0], cameras[-1]))
    with frozen(first), frozen(last):
        stalled_ns = time.time_ns()
        status = graph.probe.wait_for_status("triangulator", "Camera cam1 is silent")
        assert status.level == DiagnosticStatus.ERROR
        if len(cameras) == 1:
            next_tracked(graph.skeletons, stalled_ns + 10**9)  # by the other camera alone
        else:
            wait_until(lambda: points_from_cloud(graph.skeletons[-1]).lost, "a lost skeleton")
            assert tracked(graph.skeletons)[-1].stamp_ns < stalled_ns + 300_000_000  # it may coast
    next_tracked(graph.skeletons)
    wait_until(lambda: "silent" not in graph.probe.status("triangulator").message)


def test_a_camera_stays_switched_off_through_a_restart_until_it_is_activated(graph):
    def change(label):
        service = "cam1/camera_driver/change_state"
        assert graph.probe.call(ChangeState, service, transition=Transition(label=label)).success

    def state():
        return graph.probe.call(GetState, "cam1/camera_driver/get_state").current_state.label

    assert state() == "active"
    change("deactivate")
    assert state() == "inactive"
    graph.probe.wait_for_status("triangulator", "Camera cam1 is silent")
    with listening(graph.probe, CameraInfo, "cam1/camera_info") as infos:
        graph.live.kill_node("cam1/camera_driver")
        wait_until(lambda: graph.live.output.count("Camera cam1 is switched off") == 2)
        graph.probe.wait_for_node("cam1/camera_driver")
        assert (state(), infos) == ("unconfigured", [])
    change("configure")
    change("activate")
    wait_until(lambda: "silent" not in graph.probe.status("triangulator").message)


def test_a_detector_that_falls_behind_drops_frames(graph):
    with (
        listening(graph.probe, PointCloud2, "cam1/keypoints", 100) as keypoints,
        listening(graph.probe, CameraInfo, "cam1/camera_info", 100) as infos,
    ):
        wait_until(lambda: keypoints and infos)
        with frozen(graph.live.nodes()["cam1/pose_detector"]):
            start = len(infos)
            wait_until(lambda: len(infos) > start + 15)
        missed = {stamp_of(info) for info in infos[start : start + 15]}
        wait_until(lambda: stamp_of(keypoints[-1]) > max(missed))
    assert len(missed & {*map(stamp_of, keypoints)}) <= 4


def test_a_malformed_message_on_any_input_kills_no_node(graph):
    before = graph.live.nodes()
    cut_short = Image(height=360, width=640, encoding="bgr8", step=1920, data=bytes(100))
    inputs = {
        "cam1/pose_detector": ("cam1/image_raw", cut_short),
        "triangulator": ("cam1/keypoints", PointCloud2(height=1, width=20)),
        "tracker": ("points/triangulated", PointCloud2()),
        "smoother": ("points/tracked", PointCloud2()),
        "ik_solver": ("points/smoothed", PointCloud2()),
        "posture_analyzer": ("skeleton", PointCloud2()),
        "coach": ("events", String(data="[")),
    }
    graph.probe.publish("events", String(data="\N{SNOWMAN}"), qos.EVENTS)
    for node, (topic, message) in inputs.items():

        def reported(node=node, topic=topic, message=message):
            graph.probe.publish(topic, message)
            return f"message on /motion_restore/{topic}" in graph.probe.status(node).message

        wait_until(reported, f"{node} to drop it")
    graph.skeletons.clear()  # it holds the malformed ones too
    graph.probe.wait_for_node("tracker")
    next_tracked(graph.skeletons)
    assert graph.live.nodes() == before


def test_the_parameter_file_lists_what_each_node_declares(graph):
    for name in [*CAMERA_NODES, *CHAIN]:
        defaults = listed_defaults().get(name.rpartition("/")[2], {})
        values = graph.probe.call(GetParameters, f"{name}/get_parameters", names=[*defaults]).values
        assert [parameter_value_to_python(value) for value in values] == [*defaults.values()]


def test_ctrl_c_leaves_no_process_and_no_shared_memory(graph):
    pids = graph.live.nodes().values()
    maps = [Path(f"/proc/{pid}/maps").read_text().split() for pid in pids]
    own = Path("/proc/self/maps").read_text().split()
    segments = {word for words in maps for word in words if word.startswith("/dev/shm/fast")}
    assert graph.live.stop() == 0
    assert not any(map(is_alive, pids))
    assert not [path for path in segments - {*own} if "port" not in path and Path(path).exists()]
