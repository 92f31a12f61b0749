from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motion_restore.analysis.posture import POSTURE_NAMES, PostureAnalyzer
from motion_restore.body.joints import MIRROR, Joint
from motion_restore.body.points import Points, Source
from test.analysis.poses import posed


def measure(points):
    points = points if isinstance(points, Points) else Points.measured(0, points)
    return dict(zip(POSTURE_NAMES, PostureAnalyzer().step(points).readable, strict=True))


def follow(frames_m):
    analyzer = PostureAnalyzer()
    rows = [analyzer.step(Points.measured(0, frame_m)).readable for frame_m in frames_m]
    return dict(zip(POSTURE_NAMES, np.transpose(rows), strict=True))


def unknown(angles):
    return {name for name, value in angles.items() if np.isnan(value)}


def test_upright_stance_is_zero():
    assert measure(posed()) == pytest.approx(dict.fromkeys(POSTURE_NAMES, 0.0), abs=1e-6)


@pytest.mark.parametrize(
    ("joint", "turn_deg", "name", "expected_deg"),
    [
        ("left_shoulder", (0, -120, 0), "left_shoulder_flexion", 120),
        ("left_shoulder", (0, 40, 0), "left_shoulder_flexion", -40),
        ("left_shoulder", (90, 0, 0), "left_shoulder_abduction", 90),
        ("left_shoulder", (90, 0, 0), "left_shoulder_flexion", 0),
        ("right_shoulder", (-160, 0, 0), "right_shoulder_abduction", 160),
        ("right_shoulder", (-60, -80, 0), "right_shoulder_elevation", 100),
        ("right_shoulder", (-60, -80, 0), "right_shoulder_flexion", 80),
        ("right_elbow", (0, -135, 0), "right_elbow_flexion", 135),
        ("left_hip", (0, -110, 0), "left_hip_flexion", 110),
        ("left_hip", (0, 20, 0), "left_hip_flexion", -20),
        ("right_hip", (-35, 0, 0), "right_hip_abduction", 35),
        ("right_hip", (15, 0, 0), "right_hip_abduction", -15),
        ("left_knee", (0, 135, 0), "left_knee_flexion", 135),
        ("right_knee", (0, -5, 0), "right_knee_flexion", -5),
        ("right_knee", (6, 0, 0), "right_knee_flexion", 0),
        ("left_ankle", (0, -15, 0), "left_ankle_dorsiflexion", 15),
        ("left_ankle", (0, 40, 0), "left_ankle_dorsiflexion", -40),
        ("pelvis", (0, 30, 0), "trunk_flexion", 30),
        ("pelvis", (-20, 0, 0), "trunk_side_bend", 20),
        ("spine", (0, 0, 25), "trunk_rotation", 25),
    ],
)
def test_a_turned_joint_gives_its_angle(joint, turn_deg, name, expected_deg):
    assert measure(posed(**{joint: turn_deg}))[name] == pytest.approx(expected_deg, abs=1e-6)


def test_a_knee_bent_out_to_the_side_is_still_flexed():
    angles = measure(posed(left_hip=(0, 0, 100), left_knee=(0, 90, 0)))
    assert angles["left_knee_flexion"] == pytest.approx(90)


@pytest.mark.parametrize("joint", ["pelvis", "spine"])
def test_leaning_does_not_inflate_the_shoulder(joint):
    angles = measure(posed(left_shoulder=(90, 0, 0), **{joint: (15, 0, 0)}))
    assert angles["left_shoulder_abduction"] == pytest.approx(90)


@pytest.mark.parametrize(("axis", "name"), [(0, "abduction"), (1, "flexion")])
def test_the_shoulder_runs_on_past_180_degrees(axis, name):
    sweep_deg = np.r_[0:215:5, 215:0:-5]
    turn_deg = (sweep_deg, 0, 0) if axis == 0 else (0, -sweep_deg, 0)
    angles = follow(posed(left_shoulder=turn_deg))
    assert angles[f"left_shoulder_{name}"] == pytest.approx(sweep_deg, abs=1e-6)


def test_an_arm_that_passes_beside_the_zenith_stays_in_abduction():
    sweep_deg = np.arange(0, 200, 2)
    frames_m = posed(left_shoulder=(sweep_deg, 0, 0))
    frames_m[:, Joint.LEFT_ELBOW, 0] += 0.025
    angles = follow(frames_m)
    assert angles["left_shoulder_abduction"] == pytest.approx(sweep_deg, abs=2)
    assert angles["left_shoulder_flexion"].max() < 25


def test_an_arm_may_rise_in_one_plane_and_fall_in_another():
    rise_deg = np.linspace(0, 180, 361)
    up_m, down_m = posed(left_shoulder=(0, -rise_deg, 0)), posed(left_shoulder=(rise_deg, 0, 0))
    abduction_deg = follow([*up_m, *down_m[::-1]])["left_shoulder_abduction"]
    assert np.abs(np.diff(abduction_deg)).max() < 5
    assert abduction_deg[-181] == pytest.approx(90)


@given(st.floats(-180, 180), st.integers(0, 1000))
def test_facing_and_place_do_not_matter_and_sides_mirror(yaw_deg, seed):
    random = np.random.default_rng(seed)
    positions_m = posed(**{joint.name: random.uniform(-30, 30, 3) for joint in Joint})
    angles = measure(positions_m)
    turned_m = Rotation.from_euler("z", yaw_deg, degrees=True).apply(positions_m)
    assert measure(turned_m + np.array([2, -1, 0])) == pytest.approx(angles, abs=1e-6)
    mirrored = measure(positions_m[MIRROR] * [1, -1, 1])
    for name in POSTURE_NAMES[:9]:
        assert mirrored[name.replace("left", "right")] == pytest.approx(angles[name])
    assert mirrored["trunk_side_bend"] == pytest.approx(-angles["trunk_side_bend"])


def test_foot_height_is_that_of_the_sole():
    angles = measure(posed(left_hip=(0, -90, 0), left_knee=(0, 90, 0)))
    assert angles["left_foot_height"] == pytest.approx(0.243 * 1.75)
    assert angles["right_foot_height"] == pytest.approx(0, abs=1e-9)


def test_a_joint_without_confidence_is_unseen():
    confidence = np.where(np.arange(20) == Joint.LEFT_WRIST, 0.0, 1.0)
    assert unknown(measure(Points.measured(0, posed(), confidence))) == {"left_elbow_flexion"}
    assert unknown(measure(Points.missing(0))) == set(POSTURE_NAMES)


def test_an_inferred_foot_gives_no_ankle_angle():
    points = Points.measured(0, posed())
    inferred = replace(points, source=np.full(20, Source.INFERRED, np.uint8))
    assert unknown(measure(inferred)) == {"left_ankle_dorsiflexion", "right_ankle_dorsiflexion"}


def test_joints_in_one_place_give_no_angle():
    assert unknown(measure(np.zeros((20, 3)))) == {n for n in POSTURE_NAMES if "height" not in n}
