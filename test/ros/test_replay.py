"""A bag of four cameras through the real graph, beside a second rig."""

import io
import json
import time
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest
import yourdfpy
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from motion_restore.animation.routine import repeated
from motion_restore.body.joints import JOINT_NAMES, Joint
from motion_restore.body.urdf import HINGE_NAMES
from motion_restore.formats.messages.bag import Bag
from motion_restore.formats.messages.cloud import stamp_of
from motion_restore.partner.scripts import demonstration
from motion_restore.pipeline.chain import Chain, pair
from motion_restore.records.capture import capture_facts
from motion_restore.ros.runtime import qos
from motion_restore.sim.rigs import front_rig
from motion_restore.sources.bag_cameras import bag_cameras
from motion_restore.stamped import to_ns
from test.ros.kit import Probe, wait_until
from test.ros.scenes import (
    AT_ONCE,
    RECORDED_NS,
    Live,
    calibration_file,
    frozen,
    tracked,
    write_keypoint_bag,
)

RIG = front_rig((60, 20, -20, -60), distance_m=4.0)
SWEEP = repeated("shoulder_abduction", 1, peak_deg=178).motion(1.8, 12)
GREETER = demonstration(("high_five", share) for share in (0.3, 0.6)).motion(1.6, 15)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Two graphs play their bags once, and one is held up. Returns all that was heard."""
    folder = tmp_path_factory.mktemp("replay")
    common = "--calibration", calibration_file(folder, RIG), *AT_ONCE
    greeting = write_keypoint_bag(folder / "greeter", GREETER, RIG), "--namespace", "ward/b"
    with Probe() as probe:
        run = SimpleNamespace(
            folder=folder,
            keypoints=[probe.listen(PointCloud2, f"{name}/keypoints") for name in RIG.names],
            skeletons=probe.listen(PointCloud2, "skeleton"),
            others=probe.listen(PointCloud2, "/ward/b/skeleton"),
            states=probe.listen(JointState, "joint_states"),
            descriptions=probe.listen(String, "robot_description", qos.EVENTS),
            events=probe.listen(String, "events", qos.EVENTS),
            other_events=probe.listen(String, "/ward/b/events", qos.EVENTS),
            partners=probe.listen(String, "/ward/b/partner/robot_description", qos.LATCHED),
            partner_states=probe.listen(JointState, "/ward/b/partner/joint_states"),
            tf=probe.listen(TFMessage, "/tf"),
            static=probe.listen(TFMessage, "/tf_static", qos.EVENTS),
        )
        with (
            Live(
                write_keypoint_bag(folder / "sweep", SWEEP, RIG),
                *common,
                *("--record", folder / "José 患者", "--sessions", folder / "sessions"),
                *("--exercise", "shoulder_abduction"),
                *("--robot-frame", "base_link", "--robot-pose", 1, 2, 0.5, 0.1, -0.2, 1.5),
            ) as first,
            Live(
                *greeting, *common, "--exercise", "high_five", "--sessions", folder / "b"
            ) as second,
        ):
            wait_until(lambda: run.others, "the first skeleton")
            nodes = second.nodes()
            with frozen(nodes["b/smoother"]), Live(*greeting, *common) as twin:
                run.twin = twin.wait(), twin.output
                time.sleep(1.5)  # longer than any watchdog waits
            with frozen(nodes["b/bag_player"]):
                time.sleep(1.5)
            assert (first.wait(), second.wait()) == (0, 0)
            run.output = first.output
        for clouds in (run.skeletons, run.others):
            wait_until(lambda clouds=clouds: not tracked(clouds[-1:]), "the last skeleton")
    return run


def matrix(transform):
    shift, turn = transform.transform.translation, transform.transform.rotation
    result = np.eye(4)
    result[:3, :3] = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w]).as_matrix()
    result[:3, 3] = shift.x, shift.y, shift.z
    return result


def test_the_graph_gives_the_skeleton_of_the_stages_in_one_process(run):
    tracks = [list(camera.keypoints()) for camera in bag_cameras(run.folder / "sweep")]
    expected = {s.points.stamp_ns: s.points.positions_m for s in Chain().run(RIG, pair(tracks))}
    skeletons = tracked(run.skeletons)
    assert [points.stamp_ns for points in skeletons] == list(expected)
    for points in skeletons:
        assert np.abs(points.positions_m - expected[points.stamp_ns]).max() < 0.001


def test_another_librarys_kinematics_agree_with_tf_and_the_skeleton_overhead(run):
    robots = [
        yourdfpy.URDF.load(io.StringIO(text.data), load_meshes=False) for text in run.descriptions
    ]
    states = {stamp_of(state): state for state in run.states}
    trees = defaultdict(dict)
    for transform in (transform for message in run.tf for transform in message.transforms):
        trees[stamp_of(transform)][transform.child_frame_id] = transform

    def in_world(tree, frame):
        if frame == "motion_restore/world":
            return np.eye(4)
        return in_world(tree, tree[frame].header.frame_id) @ matrix(tree[frame])

    def kinematics_m(robot, state, pelvis):
        robot.update_cfg(dict(zip(state.name, state.position, strict=True)))
        return np.array([(pelvis @ robot.get_transform(link))[:3, 3] for link in links])

    links = [f"motion_restore/{name}" for name in JOINT_NAMES]
    skeletons = tracked(run.skeletons)
    for points in skeletons:
        tree, state = trees[points.stamp_ns], states[points.stamp_ns]
        by_tf_m = np.array([in_world(tree, link)[:3, 3] for link in links])
        assert np.abs(by_tf_m - points.positions_m).max() < 0.001
        # Each description holds until the next, so the one in force is this or a later one.
        pelvis = in_world(tree, links[0])
        while np.abs(kinematics_m(robots[0], state, pelvis) - by_tf_m).max() >= 0.001:
            robots.pop(0)
            assert robots
    heights_m = np.array([points.positions_m[:, 2] for points in skeletons])
    assert (heights_m[:, Joint.LEFT_WRIST] - heights_m[:, Joint.LEFT_SHOULDER]).max() > 0.5


def test_two_rigs_keep_their_own_people_and_frames(run):
    assert tracked(run.skeletons)[-1].positions_m[Joint.HEAD, 2] == pytest.approx(1.67, abs=0.03)
    assert tracked(run.others)[-1].positions_m[Joint.HEAD, 2] == pytest.approx(1.48, abs=0.03)
    roots = {message.transforms[0].child_frame_id for message in run.tf}
    assert roots == {"motion_restore/pelvis", "ward/b/pelvis", "ward/b/partner/pelvis"}


def test_nodes_that_are_held_up_lose_no_frame_and_no_person(run):
    stamps_ns = [points.stamp_ns for points in tracked(run.others)]
    assert stamps_ns == [RECORDED_NS + to_ns(time_s) for time_s in GREETER.times_s]
    kinds = [json.loads(event.data)["type"] for event in run.other_events]
    assert [kind for kind in kinds if kind in ("found", "lost")] in (["found"], ["found", "lost"])


def test_a_second_run_in_the_namespace_is_refused(run):
    status, output = run.twin
    assert status == 2
    assert "The node /ward/b/bag_player is already running" in output


def test_the_partner_has_its_own_body_and_each_high_five_counts_in_the_report(run):
    assert 'name="ward/b/partner/pelvis"' in run.partners[-1].data
    assert run.partner_states[-1].name == list(HINGE_NAMES)
    (summary,) = (run.folder / "b").rglob("summary.json")
    first, second = json.loads(summary.read_text())["repetitions"]
    assert (first["complete"], second["complete"]) == (True, True)
    assert second["peak_deg"] > first["peak_deg"] + 10


def test_static_frames_hold_the_cameras_and_the_tie_to_a_robot(run):
    frames = {t.child_frame_id: t for message in run.static for t in message.transforms}
    for camera in RIG.cameras:
        pose = matrix(frames[f"motion_restore/{camera.name}/optical"])
        np.testing.assert_allclose(pose[:3, 3], camera.position_m, atol=1e-6)
        np.testing.assert_allclose(pose[:3, :3], camera.world_to_camera.T, atol=1e-6)
    tie = frames["motion_restore/world"]
    assert tie.header.frame_id == "base_link"
    np.testing.assert_allclose(matrix(tie)[:3, 3], [1, 2, 0.5])
    turn = Rotation.from_euler("xyz", [0.1, -0.2, 1.5]).as_matrix()
    np.testing.assert_allclose(matrix(tie)[:3, :3], turn, atol=1e-9)


def test_the_recording_is_a_bag_that_replays(run):
    recording = run.folder / "José 患者"
    assert "storage_identifier: mcap" in (recording / "metadata.yaml").read_text(encoding="utf-8")
    cameras = bag_cameras(recording)
    assert tuple(camera.name for camera in cameras) == RIG.names
    assert cameras[0].frame_count == len(run.keypoints[0])
    topics = {record.topic.removeprefix("/motion_restore/") for record in Bag(recording).messages()}
    assert topics >= {"skeleton", "posture", "events", "robot_description", "/tf", "/tf_static"}


def test_the_run_ends_with_the_report_of_its_exercise(run):
    assert {json.loads(event.data)["type"] for event in run.events} >= {"found", "repetition"}
    (report,) = (run.folder / "sessions").rglob("report.html")
    assert f"The report is {report}" in run.output
    header = json.loads(report.with_name("session.json").read_text())
    assert header["capture"] == capture_facts(4, None, mirrored=False, moved=False)
