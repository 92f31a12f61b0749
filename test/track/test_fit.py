from dataclasses import replace

import numpy as np
import pytest

from benchmark.scoring import bends_deg
from motion_restore.analysis.posture import POSTURE_NAMES
from motion_restore.animation.script import both, one
from motion_restore.body.joints import ARMS, LEGS, Joint
from motion_restore.body.keypoints import Keypoints
from motion_restore.body.motion import Motion
from motion_restore.body.person import PersonSettings
from motion_restore.formats.joints_csv import read_joints
from motion_restore.ik.solver import IkSettings
from motion_restore.sim.rigs import front_rig
from motion_restore.track.triangulator import Triangulator
from test.track.fits import (
    LEFT_LEG,
    PAIR,
    SEATED,
    SIDE_PAIR,
    SQUAT,
    errors_m,
    fitted,
    positions_m,
    seated_extension,
)
from test.track.sightings import (
    LEFT_KNEE,
    RATE_HZ,
    angles_of,
    doubt,
    measured,
    sightings,
    there_and_back,
)

BOTH_LEGS = [joint for leg in LEGS.values() for joint in leg[1:]]
HEIGHT = IkSettings(height_m=1.7)


@pytest.mark.parametrize("rig", [PAIR, front_rig((60, 20, -20, -60), seed=2)], ids=["two", "four"])
def test_exact_views_give_the_exact_body_whatever_its_proportions(rig):
    child = Motion(SQUAT.times_s, SQUAT.positions_m * [0.8, 0.9, 0.7])
    frames = fitted(rig, sightings(child, rig, lasting_m=0, noise_m=0, depth=0))
    assert errors_m(frames, child).max() < 0.005


def test_the_fit_is_nearer_than_triangulation_with_two_close_cameras():
    rig = front_rig((10, -10))
    groups = sightings(SQUAT, rig)
    plain = list(map(Triangulator(rig).step, groups))
    assert errors_m(fitted(rig, groups), SQUAT).mean() < 0.85 * errors_m(plain, SQUAT).mean()


def test_a_guess_at_a_knee_along_a_straight_leg_is_no_bend():
    truth = seated_extension(0)
    groups = sightings(truth, SIDE_PAIR, lasting_m=0.002)
    for view, (camera, share) in enumerate(zip(SIDE_PAIR.cameras, (0.1, -0.1), strict=True)):
        for group, joints_m in zip(groups, truth.positions_m, strict=True):
            hip_m, knee_m = joints_m[[Joint.LEFT_HIP, Joint.LEFT_KNEE]]
            group[view].pixels[Joint.LEFT_KNEE] = camera.project(knee_m + share * (hip_m - knee_m))
    plain = list(map(Triangulator(SIDE_PAIR).step, groups))
    assert bends_deg(positions_m(plain))[:, 2].min() > 15
    assert abs(measured(SIDE_PAIR, groups)[1][:, LEFT_KNEE].min()) < 6


@pytest.mark.slow
@pytest.mark.parametrize("least_deg", [10, -8])
def test_a_seated_knee_keeps_its_deficit_or_its_hyperextension(least_deg):
    groups = sightings(seated_extension(least_deg), SIDE_PAIR, lasting_m=0.004)
    knee_deg = measured(SIDE_PAIR, groups)[1][:, LEFT_KNEE]
    assert knee_deg.min() == pytest.approx(least_deg, abs=4)
    assert knee_deg.max() == pytest.approx(90, abs=4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["heel", "slr"])
def test_a_person_on_a_bed_has_their_leg_angles(data, name):
    lying = read_joints(data / "cases" / "motions" / f"{name}.csv")
    truth = Motion(lying.times_s[:120:2], lying.positions_m[:120:2])
    middle_m = truth.positions_m[0, Joint.PELVIS]
    rig = front_rig((60, 120), centre_m=middle_m + np.array([0, 0, 0.3]))
    _, angles, _ = measured(rig, sightings(truth, rig, lasting_m=0.004))
    legs = [i for i, n in enumerate(POSTURE_NAMES) if "knee_flex" in n or "hip_flex" in n]
    assert np.abs(angles - angles_of(truth))[:, legs].mean(axis=0).max() < 4


@pytest.mark.slow
@pytest.mark.parametrize("confidence", [0.0, 0.3])
def test_legs_behind_a_table_get_no_angles_and_the_arms_keep_theirs(confidence):
    truth = there_and_back(SEATED, one("left", shoulder_flexion=75))
    groups = sightings(truth, PAIR)
    for view in (0, 1):
        doubt(groups, view, BOTH_LEGS, confidence)
    _, angles, _ = measured(PAIR, groups)
    assert np.isnan(angles[:, ["knee" in n or "ankle" in n for n in POSTURE_NAMES]]).all()
    shoulder_deg = angles[:, POSTURE_NAMES.index("left_shoulder_flexion")]
    assert shoulder_deg.max() == pytest.approx(75, abs=6)


def test_hips_guessed_under_the_shoulders_leave_the_true_lean_within_the_interval():
    truth = there_and_back(SEATED, {"trunk_flexion": 25, **both(hip_flexion=115)})
    guessed_m, hips = truth.positions_m.copy(), [Joint.PELVIS, Joint.LEFT_HIP, Joint.RIGHT_HIP]
    guessed_m[:, hips, :1] += 0.5 * (guessed_m[:, [Joint.NECK], :1] - guessed_m[:, :1, :1])
    groups = sightings(Motion(truth.times_s, guessed_m), PAIR)
    for view in (0, 1):
        doubt(groups, view, BOTH_LEGS, 0.0)
    _, angles, half_widths = measured(PAIR, groups)
    lean = POSTURE_NAMES.index("trunk_flexion")
    errors_deg = np.abs(angles - angles_of(truth))[:, lean]
    assert errors_deg.max() > 10
    assert (errors_deg < half_widths[:, lean]).all()


def test_an_elbow_that_two_sure_views_dispute_is_within_its_interval_or_withheld():
    truth = there_and_back(one("left", elbow_flexion=100), {})
    groups, column = sightings(truth, PAIR), POSTURE_NAMES.index("left_elbow_flexion")
    agreed = np.median(measured(PAIR, groups)[2][:, column])
    for group in groups:
        group[0].pixels[Joint.LEFT_ELBOW] += -15, -45
    _, angles, half_widths = measured(PAIR, groups)
    assert not (np.abs(angles - angles_of(truth)) > half_widths)[:, column].any()
    assert not (half_widths[:, column] < 1.5 * agreed).any()


def test_an_absent_limb_is_not_fitted():
    frames = fitted(PAIR, sightings(SQUAT, PAIR), PersonSettings(absent="left_forearm"))
    unseen = np.flatnonzero(np.isnan(positions_m(frames)[..., 0]).any(axis=0))
    assert unseen.tolist() == [Joint.SPINE, *ARMS["left"][2:]]


@pytest.mark.slow
@pytest.mark.parametrize("hidden", [LEFT_LEG, slice(None)], ids=["a leg", "the person"])
def test_what_one_of_two_cameras_loses_is_still_measured_with_wider_intervals(hidden):
    groups, lost = sightings(SQUAT, PAIR), slice(12, 36)
    both_widths = measured(PAIR, groups)[2][lost, LEFT_KNEE]
    doubt(groups, 1, hidden, 0.0, lost)
    _, angles, half_widths = measured(PAIR, groups)
    errors_deg = np.abs(angles - angles_of(SQUAT))[lost, LEFT_KNEE]
    assert errors_deg.mean() < 6
    assert (errors_deg < half_widths[lost, LEFT_KNEE]).all()
    assert (half_widths[lost, LEFT_KNEE] > 1.1 * both_widths).all()


@pytest.mark.slow
def test_one_camera_betters_the_network_s_own_knee_and_doubts_it_most_from_the_front():
    true_deg, widths, outside, gains_deg = angles_of(SQUAT)[:, LEFT_KNEE], {}, [], []
    for azimuth_deg in (0, 45, 90):
        rig = front_rig((azimuth_deg,))
        groups = sightings(SQUAT, rig, seed=azimuth_deg)
        _, angles, half_widths = measured(rig, groups, HEIGHT)
        errors_deg = np.abs(angles[:, LEFT_KNEE] - true_deg)
        own_deg = bends_deg(np.array([view.relative_m for (view,) in groups]))[:, 2]
        gains_deg.append(np.abs(own_deg - true_deg).mean() - np.nanmean(errors_deg))
        outside.append(errors_deg > half_widths[:, LEFT_KNEE])
        widths[azimuth_deg] = np.nanmedian(half_widths[:, LEFT_KNEE])
    assert np.mean(gains_deg) > 2
    assert np.mean(outside) <= 0.1
    assert widths[0] > widths[45] > widths[90]


def test_a_forearm_that_starts_the_wrong_way_in_depth_turns_round():
    rig, bent = front_rig((0,)), one("left", elbow_flexion=70)
    truth = there_and_back(bent, {})
    groups = sightings(truth, rig, depth=0)
    for group in groups[:3]:
        group[0].relative_m[[Joint.LEFT_WRIST, Joint.LEFT_HAND], 2] *= -1
    joints_m = positions_m(fitted(rig, groups))
    ahead_m = joints_m[:, Joint.LEFT_WRIST, 0] - joints_m[:, Joint.LEFT_ELBOW, 0]
    assert ahead_m[0] < -0.1
    assert (ahead_m[15:] > 0.1).all()


@pytest.mark.parametrize(("azimuth_deg", "given"), [(0, False), (90, True)])
def test_an_elbow_that_bends_towards_its_only_camera_is_withheld(azimuth_deg, given):
    rig = front_rig((azimuth_deg,))
    truth = there_and_back(one("left", shoulder_flexion=-25, elbow_flexion=60), {})
    _, angles, _ = measured(rig, sightings(truth, rig, depth=0), HEIGHT)
    assert np.isfinite(angles[:, POSTURE_NAMES.index("left_elbow_flexion")]).mean() == given


def test_a_single_view_s_distance_is_shared_by_all_joints_and_does_not_widen_the_angles():
    rig = front_rig((45,))
    points = fitted(rig, sightings(SQUAT, rig)[:5])[-1]
    variances_m2, axes = np.linalg.eigh(points.shared_covariance_m2)
    assert abs(axes[:, -1] @ rig.cameras[0].world_to_camera[2]) > 0.95
    own_m2 = np.linalg.eigvalsh(points.relative_covariances_m2[points.known])
    assert 0 < own_m2.min() < np.median(own_m2[:, -1]) < variances_m2[-1]


def test_nobody_gives_no_joints_and_the_next_person_is_fitted_afresh():
    child = Motion(SQUAT.times_s[:8] + 6, 0.7 * SQUAT.positions_m[:8])
    rig, nobody = front_rig((45,)), [Keypoints.missing(4 * 10**9)]
    frames = fitted(rig, [*sightings(SQUAT, rig), nobody, *sightings(child, rig)])
    assert frames[len(SQUAT)].lost
    np.testing.assert_allclose(
        positions_m(frames[-8:]), positions_m(fitted(rig, sightings(child, rig))), atol=1e-9
    )


def test_a_smaller_person_who_follows_with_no_gap_gets_their_own_lengths():
    later = Motion(SQUAT.times_s + len(SQUAT) / RATE_HZ, 0.85 * SQUAT.positions_m)
    groups = sightings(later, PAIR)
    after, alone = fitted(PAIR, sightings(SQUAT, PAIR) + groups), fitted(PAIR, groups)
    assert np.nanmax(np.abs(positions_m(after[-20:]) - positions_m(alone[-20:]))) < 0.005


def test_keypoints_with_no_guess_at_depth_are_fitted_too():
    groups = [
        [replace(view, relative_m=view.relative_m * np.nan) for view in group]
        for group in sightings(SQUAT, PAIR)
    ]
    assert errors_m(fitted(PAIR, groups), SQUAT).mean() < 0.025
