from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motion_restore.analysis.measures import MEASURES, TOGETHER
from motion_restore.analysis.posture import NECK_MEASURES, POSTURE_NAMES, PostureAnalyzer
from motion_restore.animation.script import Script, one
from motion_restore.body.joints import ARMS, LEGS, MIRROR, Joint
from motion_restore.body.landmarks import LANDMARK_COUNT
from motion_restore.body.points import Points, Source
from test.analysis.poses import posed

TWISTS = {name for name in POSTURE_NAMES if "rotation" in name} - {"trunk_rotation"}


def measure(points):
    points = points if isinstance(points, Points) else Points.measured(0, points)
    return dict(zip(POSTURE_NAMES, PostureAnalyzer().step(points).readable, strict=True))


def follow(frames_m):
    postures = PostureAnalyzer().run([Points.measured(0, frame_m) for frame_m in frames_m])
    rows = [posture.readable for posture in postures]
    return dict(zip(POSTURE_NAMES, np.transpose(rows), strict=True))


def unknown(angles):
    return {name for name, value in angles.items() if np.isnan(value)} - TWISTS


def test_upright_stance_is_zero():
    zeros = {name: np.nan if name in TWISTS else 0.0 for name in POSTURE_NAMES}
    assert measure(posed()) == pytest.approx(zeros, abs=1e-6, nan_ok=True)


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
        ("right_elbow", (0, 10, 0), "right_elbow_flexion", -10),
        ("head", (0, 35, 0), "neck_flexion", 35),
        ("head", (-20, 0, 0), "neck_side_bend", 20),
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


@settings(max_examples=20, deadline=None)
@given(st.floats(-180, 180), st.integers(0, 1000))
def test_facing_and_place_do_not_matter_and_sides_mirror(yaw_deg, seed):
    random = np.random.default_rng(seed)
    positions_m = posed(**{joint.name: random.uniform(-30, 30, 3) for joint in Joint})
    angles = measure(positions_m)
    turned_m = Rotation.from_euler("z", yaw_deg, degrees=True).apply(positions_m)
    assert measure(turned_m + np.array([2, -1, 0])) == pytest.approx(angles, abs=1e-6, nan_ok=True)
    mirrored = measure(positions_m[MIRROR] * [1, -1, 1])
    for name in POSTURE_NAMES[:9]:
        assert mirrored[name.replace("left", "right")] == pytest.approx(angles[name], nan_ok=True)
    assert mirrored["trunk_side_bend"] == pytest.approx(-angles["trunk_side_bend"])


def test_foot_height_is_that_of_the_sole():
    angles = measure(posed(left_hip=(0, -90, 0), left_knee=(0, 90, 0)))
    assert angles["left_foot_height"] == pytest.approx(0.243 * 1.75)
    assert angles["right_foot_height"] == pytest.approx(0, abs=1e-9)


def test_a_joint_without_confidence_is_unseen():
    confidence = np.where(np.arange(20) == Joint.LEFT_WRIST, 0.0, 1.0)
    assert unknown(measure(Points.measured(0, posed(), confidence))) == {"left_elbow_flexion"}
    assert unknown(measure(Points.missing(0))) == set(POSTURE_NAMES) - TWISTS


def test_an_inferred_foot_gives_no_ankle_angle():
    points = Points.measured(0, posed())
    inferred = replace(points, source=np.full(20, Source.INFERRED, np.uint8))
    assert unknown(measure(inferred)) == {"left_ankle_dorsiflexion", "right_ankle_dorsiflexion"}


def test_joints_in_one_place_give_no_angle():
    assert (
        unknown(measure(np.zeros((20, 3))))
        == {n for n in POSTURE_NAMES if "height" not in n} - TWISTS
    )


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("swing_deg", [(0, 0), (80, 0), (0, 80), (40, 30)])
@pytest.mark.parametrize("twist_deg", [-35, 60])
def test_a_bent_limb_shows_its_rotation(side, swing_deg, twist_deg):
    turns = {"flexion": swing_deg[0], "abduction": swing_deg[1], "rotation": twist_deg}
    stance = {f"{joint}_{name}": turns[name] for joint in ("shoulder", "hip") for name in turns}
    script = Script((one(side, elbow_flexion=70, knee_flexion=100, **stance),))
    angles = measure(script.motion().positions_m[0])
    assert {name: angles[f"{side}_{name}"] for name in stance} == pytest.approx(stance, abs=1e-4)


@pytest.mark.parametrize(
    ("turn_deg", "expected_deg"),
    [((0, 30, 0), (30, 0, 0)), ((-25, 0, 0), (0, 25, 0)), ((0, 0, -70), (0, 0, -70))],
)
def test_the_face_gives_the_neck_against_the_thorax(turn_deg, expected_deg):
    face_m = np.full((LANDMARK_COUNT, 3), np.nan)
    face_m[:5] = [(11, 0, -2), (8, 3, 2), (8, -3, 2), (0, 7, 0), (0, -7, 0)]
    lean, turn = (Rotation.from_rotvec(deg, degrees=True) for deg in ((0, 20, 0), turn_deg))
    points = Points.measured(0, posed(pelvis=(0, 20, 0)))
    angles = measure(replace(points, landmarks_m=(lean * turn).apply(face_m / 100)))
    assert [angles[name] for name in NECK_MEASURES] == pytest.approx(expected_deg, abs=1e-4)


def test_the_upper_body_is_measured_without_hips_and_marked():
    positions_m = posed(pelvis=(0, 25, 0), left_shoulder=(0, -75, 0))
    positions_m[[Joint.PELVIS, Joint.SPINE, *LEGS["left"], *LEGS["right"]]] = np.nan
    posture = PostureAnalyzer().step(Points.measured(0, positions_m))
    columns = [POSTURE_NAMES.index(name) for name in ("trunk_flexion", "left_shoulder_flexion")]
    assert posture.readable[columns] == pytest.approx([25, 75])
    assert posture.inferred[columns].all()
    assert (posture.readable_half_widths[columns] > 15).all()
    assert {"neck_flexion", "trunk_rotation", "left_knee_flexion"} < set(posture.withheld)


def test_legs_alone_give_hips_only_while_they_stand():
    standing_m = posed(left_hip=(0, -40, 0), left_knee=(0, 50, 0))
    standing_m[[Joint.SPINE, Joint.NECK, Joint.HEAD, *ARMS["left"], *ARMS["right"]]] = np.nan
    angles = measure(standing_m)
    assert (angles["left_hip_flexion"], angles["left_knee_flexion"]) == pytest.approx((40, 50))
    assert "trunk_flexion" in unknown(angles)
    lying = measure(Rotation.from_euler("y", -90, degrees=True).apply(standing_m))
    assert "left_hip_flexion" in unknown(lying)
    assert lying["left_knee_flexion"] == pytest.approx(50)


def test_lying_on_a_side_is_a_side_bend():
    angles = measure(posed(pelvis=(-90, 0, 0)))
    assert (angles["trunk_flexion"], angles["trunk_side_bend"]) == pytest.approx((0, 90), abs=1e-6)


def uncertain(positions_m, deviations_m):
    covariances_m2 = np.tile(np.diag(np.square(deviations_m)), (20, 1, 1))
    return replace(Points.measured(0, positions_m), covariances_m2=covariances_m2)


def test_half_widths_match_the_scatter_of_noisy_joints():
    positions_m = posed(left_knee=(0, 70, 0), left_shoulder=(20, -50, 0), left_elbow=(0, -80, 0))
    deviations_m = 0.02, 0.005, 0.008
    noise_m = np.random.default_rng(0).normal(0, deviations_m, (1000, 20, 3))
    scatter = follow(positions_m + noise_m)
    posture = PostureAnalyzer().step(uncertain(positions_m, deviations_m))
    stated = dict(zip(POSTURE_NAMES, posture.readable_half_widths, strict=True))
    for name in ("knee_flexion", "elbow_flexion", "shoulder_flexion", "shoulder_rotation"):
        assert stated[f"left_{name}"] == pytest.approx(
            1.96 * scatter[f"left_{name}"].std(), rel=0.12
        )
    assert np.isnan(PostureAnalyzer().step(Points.measured(0, positions_m)).half_widths).all()


def test_no_measure_rests_on_two_joints_that_are_nudged_together():
    for measure in MEASURES.values():
        shared = [len({*group} & {*measure.joints}) for group in TOGETHER]
        assert (max(shared), sum(shared)) == (1, len({*measure.joints}))


def test_an_angle_that_lies_in_depth_is_withheld_with_what_to_change():
    points = uncertain(posed(right_knee=(0, 30, 0)), (0.07, 0.005, 0.005))
    withheld = PostureAnalyzer().step(points).withheld
    assert withheld["right_knee_flexion"] == "turn_right_side"
    assert withheld["left_hip_rotation"] == "straight_limb"
    assert "right_hip_abduction" not in withheld
    shifted = replace(points, shared_covariance_m2=np.diag([0.069**2, 0, 0]))
    assert "right_knee_flexion" not in PostureAnalyzer().step(shifted).withheld


def test_an_unknown_floor_withholds_only_what_is_measured_against_it():
    points = replace(Points.measured(0, posed()), tilt_spread_rad=np.radians(10))
    withheld = PostureAnalyzer().step(points).withheld
    assert {name for name, reason in withheld.items() if reason == "floor_unknown"} == {
        "trunk_flexion",
        "trunk_side_bend",
        "left_foot_height",
        "right_foot_height",
    }


def test_an_impossible_swing_condemns_its_joint():
    withheld = PostureAnalyzer().step(Points.measured(0, posed(left_hip=(0, 80, 0)))).withheld
    assert withheld["left_hip_flexion"] == withheld["left_hip_abduction"] == "impossible"
    assert not {"left_knee_flexion", "right_hip_flexion"} & set(withheld)


@pytest.mark.parametrize("angles_deg", [(90, 30, 0), (125, 40, 20), (150, -10, -30)])
def test_a_deeply_flexed_hip_has_the_angles_of_a_goniometer(angles_deg):
    hip = Rotation.from_euler("YXZ", np.multiply(angles_deg, (-1, 1, 1)), degrees=True)
    angles = measure(posed(left_hip=hip.as_rotvec(degrees=True), left_knee=(0, 100, 0)))
    found_deg = [angles[f"left_hip_{name}"] for name in ("flexion", "abduction", "rotation")]
    assert found_deg == pytest.approx(angles_deg, abs=1e-4)


def test_real_deep_squats_show_no_extension_and_nothing_impossible(data):
    with np.load(data / "motion/ui_prmd.npz") as clips:
        squats_m = [clips[f"m01_s02_e{number:02}_cor"] for number in range(1, 11)]
    angles = follow(np.concatenate(squats_m, dtype=np.float64))
    flexion_deg, abduction_deg = (
        [angles[f"{side}_hip_{name}"] for side in ("left", "right")]
        for name in ("flexion", "abduction")
    )
    assert np.nanmin(flexion_deg) > -10
    assert 130 < np.nanmax(flexion_deg) <= 160
    assert np.nanmin(abduction_deg) > -10
    assert np.nanmax(abduction_deg) < 60


def test_rates_follow_the_joints_velocities():
    now_m, soon_m = posed(left_knee=(0, np.array([40, 40.01]), 0))
    points = replace(Points.measured(0, now_m), velocities_m_s=(soon_m - now_m) / 1e-4)
    rates = dict(zip(POSTURE_NAMES, PostureAnalyzer().step(points).rates, strict=True))
    assert np.degrees(rates["left_knee_flexion"]) == pytest.approx(100, abs=0.1)
    assert rates["right_knee_flexion"] == pytest.approx(0, abs=1e-6)
