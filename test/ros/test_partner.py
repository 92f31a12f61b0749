"""The partner in the graph, from a bag of keypoints to the report."""

import json

from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from motion_restore.body.urdf import HINGE_NAMES
from motion_restore.partner.scripts import demonstration
from motion_restore.ros import qos
from motion_restore.sim.rigs import front_rig
from test.ros.kit import Probe
from test.ros.scenes import Live, calibration_file, patient_parameters, write_keypoint_bag


def test_it_has_its_own_body_and_each_high_five_counts_in_the_report(tmp_path):
    motion = demonstration(("high_five", share) for share in (0.3, 0.6)).motion(1.7, 15)
    rig = front_rig(seed=1)
    words = [write_keypoint_bag(tmp_path / "bag", motion, rig), *patient_parameters(tmp_path)]
    words += ["--calibration", calibration_file(tmp_path, rig), "--sessions", tmp_path / "sessions"]
    with Probe() as probe:
        descriptions = probe.listen(String, "partner/robot_description", qos.LATCHED)
        states = probe.listen(JointState, "partner/joint_states")
        trees = probe.listen(TFMessage, "/tf", qos.NEWEST)
        with Live(*words, "--exercise", "high_five") as live:
            assert live.wait() == 0
    assert 'name="motion_restore/partner/pelvis"' in descriptions[-1].data
    assert states[-1].name == list(HINGE_NAMES)
    roots = {tree.transforms[0].child_frame_id for tree in trees}
    assert roots == {"motion_restore/pelvis", "motion_restore/partner/pelvis"}
    (summary,) = (tmp_path / "sessions").rglob("summary.json")
    first, second = json.loads(summary.read_text())["repetitions"]
    assert first["complete"]
    assert second["complete"]
    assert second["peak_deg"] > first["peak_deg"] + 10
