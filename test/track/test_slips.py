"""Views that lose a hand or a foot to its twin, or that swap the sides."""

from dataclasses import replace

import numpy as np
import pytest

from benchmark.scoring import bends_deg
from motion_restore.body.absent import absent_joints
from motion_restore.body.joints import MIRROR, Joint
from motion_restore.body.motion import Motion
from motion_restore.body.person import PersonSettings
from motion_restore.sim.rigs import front_rig
from motion_restore.track.fit.screen import Screen
from motion_restore.track.views import TriangulatorSettings, ViewScreen
from test.track.fits import (
    LEFT_LEG,
    PAIR,
    SIDE_PAIR,
    SQUAT,
    errors_m,
    fitted,
    positions_m,
    seated_extension,
)
from test.track.sightings import (
    RATE_HZ,
    sightings,
)

HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
LEFT_FOOT = [Joint.LEFT_ANKLE, Joint.LEFT_FOOT]


def knee_errors_deg(rig, groups, truth):
    return np.abs(bends_deg(positions_m(fitted(rig, groups))) - bends_deg(truth.positions_m))[:, 2:]


def doubted(view, joints, values):
    confidence = view.confidence.copy()
    confidence[joints] = values
    return replace(view, confidence=confidence)


def slip(groups, view, frames, share=1.0):
    """Put the left foot where the right one is, or a `share` of the way there."""
    for group in groups[frames]:
        pixels = group[view].pixels
        pixels[LEFT_FOOT] = (1 - share) * pixels[LEFT_FOOT] + share * pixels[MIRROR[LEFT_FOOT]]


@pytest.mark.parametrize("view", [0, 1])
def test_a_raised_foot_that_one_view_finds_in_the_other_foot_stays_raised(view):
    truth = seated_extension(0)
    groups = sightings(truth, SIDE_PAIR)
    slip(groups, view, slice(20, 32))
    assert knee_errors_deg(SIDE_PAIR, groups, truth).max() < 15


def test_it_stays_raised_when_that_view_has_just_swapped_the_legs():
    truth = seated_extension(0)
    groups = sightings(truth, SIDE_PAIR)
    groups[21][1] = groups[21][1].swapped(np.array([False, True]))
    slip(groups, 1, slice(22, 32))
    assert knee_errors_deg(SIDE_PAIR, groups, truth).max() < 15


@pytest.mark.parametrize("view", [0, 1])
def test_with_no_track_the_view_that_sees_one_leg_is_the_one_that_misnamed_it(view):
    group = sightings(seated_extension(0), SIDE_PAIR)[30]
    right_leg = MIRROR[LEFT_LEG]
    group[view].pixels[LEFT_LEG] = group[view].pixels[right_leg]
    group[view] = doubted(group[view], right_leg, 0.2)
    for sure in group:  # from the side, the hips hardly tell left from right
        sure.pixels[HIPS] = sure.pixels[HIPS].mean(axis=0)
    screen = ViewScreen(SIDE_PAIR, TriangulatorSettings())
    _, swaps = screen.judge(screen.as_seen(group), None, 0.0)
    assert swaps[:, 1].tolist() == [view == 0, view == 1]


def test_a_faint_foot_beyond_a_hidden_knee_gives_way_only_to_a_surer_view():
    group = sightings(seated_extension(0), SIDE_PAIR)[0]
    feet = zip(group, (0.52, 0.9), strict=True)
    group = [doubted(view, LEFT_LEG, (0.2, foot, foot)) for view, foot in feet]
    views = ViewScreen(SIDE_PAIR, TriangulatorSettings()).as_seen(group)
    assert views.weights[:, Joint.LEFT_ANKLE] == pytest.approx([0.02, 0.9], abs=0.01)
    alone = [group[0], group[1].missing(group[1].stamp_ns)]
    views = ViewScreen(SIDE_PAIR, TriangulatorSettings()).as_seen(alone)
    assert views.weights[0, Joint.LEFT_ANKLE] == 0.52


def test_half_a_slip_is_not_taken_for_the_speed_of_the_foot():
    truth = seated_extension(0)
    groups, before = sightings(truth, SIDE_PAIR), list(truth.as_points())
    slip(groups, 1, slice(25, 26), 0.4)
    slip(groups, 1, slice(26, 27), 0.8)
    screen = Screen(SIDE_PAIR, TriangulatorSettings(), (), review_s=0.2)
    *_, views = map(screen.step, groups[1:27], before)
    assert (views.weights[:, Joint.LEFT_ANKLE] > 0).tolist() == [True, False]


def test_it_stays_raised_while_the_other_view_makes_a_faint_guess_at_it():
    truth = seated_extension(0)
    groups = sightings(truth, SIDE_PAIR)
    slip(groups, 1, slice(22, 34))
    slip(groups, 0, slice(25, 27), 0.5)
    for group in groups[25:27]:
        group[0].confidence[LEFT_FOOT] = 0.52
    assert np.nanmax(knee_errors_deg(SIDE_PAIR, groups, truth)) < 15


def test_a_slip_does_not_hide_that_a_view_has_swapped_the_whole_body():
    groups = sightings(SQUAT, PAIR)
    for group in groups[10:16]:
        group[1] = group[1].swapped(np.array([True, True]))
        group[1].confidence[[Joint.RIGHT_WRIST, Joint.RIGHT_HAND]] = 0.0
    assert errors_m(fitted(PAIR, groups), SQUAT).max() < 0.08


def test_it_stays_raised_through_a_long_hold_while_that_view_only_guesses_at_the_other_foot():
    moving_m, top = seated_extension(0).positions_m, 26
    held_m = np.insert(moving_m, [top] * 4 * RATE_HZ, moving_m[top], axis=0)
    truth = Motion.from_rate(held_m, RATE_HZ)
    groups = sightings(truth, SIDE_PAIR)
    slip(groups, 1, slice(20, 32 + 4 * RATE_HZ))
    for group in groups:
        group[1].pixels[MIRROR[LEFT_FOOT], 1] -= 60
        group[1].confidence[MIRROR[LEFT_FOOT]] = 0.6
    assert knee_errors_deg(SIDE_PAIR, groups, truth)[:, 0].max() < 25


def test_with_one_camera_such_a_foot_is_missing_until_it_is_found_again():
    rig = front_rig((90,), centre_m=(0.2, 0, 0.8))
    groups = sightings(seated_extension(0), rig)
    slip(groups, 0, slice(20, 32))
    unseen = np.isnan(positions_m(fitted(rig, groups))[:, Joint.LEFT_ANKLE, 0])
    assert np.flatnonzero(unseen).tolist() == list(range(20, 32))


@pytest.mark.parametrize("dropped", [3, 5])
def test_a_foot_that_moved_on_during_dropped_frames_is_not_taken_to_have_slipped(dropped):
    rig = front_rig((90,))
    groups = sightings(seated_extension(0), rig)
    for (view,) in groups:
        view.confidence[MIRROR[LEFT_LEG]] = 0.0
    for start in range(5, 25, 2):
        frames = fitted(rig, groups[:start] + groups[start + dropped :])
        assert np.isfinite(positions_m(frames)[:, Joint.LEFT_ANKLE]).all(), start


@pytest.mark.parametrize("absent", ["", "right_arm", "left_lower_leg"])
def test_sides_swapped_in_one_view_are_repaired_at_once(absent):
    groups, person = sightings(SQUAT, PAIR), PersonSettings(absent=absent)
    for group in groups[10:31]:
        group[1] = group[1].swapped(np.array([True, True]))
    present = np.delete(~absent_joints(person.absent_parts), Joint.SPINE)
    assert errors_m(fitted(PAIR, groups, person), SQUAT)[:, present].max() < 0.08
