import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from motion_restore.analysis.events import encode
from motion_restore.analysis.exercise_set import ExerciseSet
from motion_restore.analysis.finder import RepetitionFinder
from motion_restore.analysis.posture import PostureAnalyzer
from motion_restore.app.stream import drawing_hz
from motion_restore.body.joints import Joint
from motion_restore.body.points import Points, Source
from motion_restore.detect.blobs.detector import LEARNING_ROOM
from motion_restore.formats.exercise import exercise_from
from motion_restore.view import live as live_module
from motion_restore.view.live import Live, Notice, merged
from motion_restore.view.screen import Cue, Speaker, cue_of, gauge_of
from motion_restore.view.status import Status, parse_status
from motion_restore.view.words import Words
from test.analysis.poses import squats, waves

SQUAT = Status("running", exercise="squat", unit="deg", target=(80, 120), count=0, cue="further")
ENGLISH = Words("en")


@pytest.mark.parametrize(
    ("target", "value", "good"),
    [
        ((80, 120), 79, False),
        ((80, 120), 100, True),
        ((80, 120), 121, False),
        ((80, None), 170, True),
        ((None, 10), 40, False),
        ((None, 10), 0, True),
        ((-30, -20), -25, True),
        ((80, 120), None, False),
    ],
)
def test_the_gauge_is_green_on_target(target, value, good):
    assert gauge_of(replace(SQUAT, target=target, value=value), "tracking").on_target == good


def test_the_needle_meets_the_target_at_its_value_within_its_doubt():
    gauge = gauge_of(replace(SQUAT, value=80, uncertainty=4.2), "tracking")
    assert gauge.needle[1] == gauge.zone[0] == pytest.approx(np.mean(gauge.doubt), abs=0.1)
    assert (gauge.spread, gauge.doubt[1] - gauge.doubt[0]) == ("±4°", pytest.approx(6.1, abs=0.1))
    assert gauge_of(replace(SQUAT, value=80, uncertainty=0.2), "tracking").spread == "±1°"


@pytest.mark.parametrize(
    ("source", "side", "marked"),
    [
        (Source.INFERRED, "left", True),
        (Source.INFERRED, "both", True),
        (Source.INFERRED, "right", False),
        (Source.MEASURED, "both", False),
    ],
)
def test_an_inferred_angle_is_marked_from_the_coach_to_the_gauge(source, side, marked):
    motion = squats(waves(100))
    sources = np.full((len(motion), len(Joint)), Source.MEASURED, np.uint8)
    sources[:, Joint.LEFT_KNEE] = source
    frames = list(dataclasses.replace(motion, source=sources).as_points())[: len(motion) // 2]
    activity = ExerciseSet(RepetitionFinder(exercise_from({"exercise": "squat", "side": side})))
    for points, posture in zip(frames, PostureAnalyzer().run(frames), strict=True):
        activity.step(points, posture)
    status = parse_status(encode({**activity.status(), "state": "running"}))
    assert (status.value > 80, gauge_of(status, "tracking").inferred) == (True, marked)
    assert not gauge_of(status, "lost").inferred


def test_heights_are_in_centimetres():
    gauge = gauge_of(replace(SQUAT, unit="m", value=0.21, target=(0.17, None)), "tracking")
    assert (gauge.number + gauge.symbol, gauge.target, gauge.spread) == ("21 cm", "≥ 17 cm", "")


@pytest.mark.parametrize("tracking", ["lost", "waiting", "stale", "finished"])
def test_a_value_that_is_not_being_measured_is_not_shown(tracking):
    gauge = gauge_of(replace(SQUAT, value=63, uncertainty=3), tracking)
    assert (gauge.number, gauge.spread) == ("\N{EN DASH}", "")


def test_the_cue_tells_the_truth_and_spares_the_patient_the_details(monkeypatch):
    now_s, live = [0.0], Live()
    monkeypatch.setattr(live_module.time, "monotonic", lambda: now_s[0])
    live.status = SQUAT
    assert cue_of(live, ENGLISH).text == "Waiting for the cameras"
    live.hear_body("patient", Points.measured(0, np.ones((20, 3))))
    assert cue_of(live, ENGLISH).text == "A little further"
    now_s[0] = 5.0
    assert (live.tracking, live.bodies) == ("stale", {})
    live.hear_body("patient", Points.missing(0))
    assert cue_of(live, ENGLISH).text == "Step into view"
    live.hear_notice("triangulator", Notice("cam1/keypoints is silent. Check its cable.", True))
    assert cue_of(live, ENGLISH).text == "The cameras need attention. Please wait."
    assert live.tracking == "stale"
    live.hear_notice("blob_detector", Notice(LEARNING_ROOM, request=True))
    assert cue_of(live, Words("ko")).text == "잠시 화면 밖에 계세요"
    live.ending = "finished"
    assert (cue_of(live, Words("ko")).text, live.notices) == ("모두 끝났습니다", [])


def test_a_page_draws_less_often_once_the_graph_falls_behind(monkeypatch):
    now_s, live = [0.0], Live()
    monkeypatch.setattr(live_module.time, "monotonic", lambda: now_s[0])
    for graph_hz, page_hz in ((30, 15), (28, 5.6), (3, 5)):
        for _ in range(30):
            now_s[0] += 1 / graph_hz
            live.hear_body("patient", Points.missing(0))
        assert drawing_hz(live.rate_hz) == pytest.approx(page_hz)


def test_instructions_counts_and_corrections_are_each_said_once():
    speaker, first = Speaker(ENGLISH), replace(SQUAT, instructions={"en": "Bend your knees."})
    quiet, warning = Cue("Slowly back", spoken=False), Cue("Stay upright", "warn")
    steps = [(0, quiet), (0, quiet), (1, quiet), (1, warning), (1, warning), (2, quiet)]
    said = [speaker.step(replace(first, count=count), cue) for count, cue in steps]
    assert said == [["Squat", "Bend your knees."], [], ["1"], ["Stay upright"], [], ["2"]]


def test_two_cameras_like_notices_are_given_as_one():
    notices = [Notice(f"Camera {name} is silent. Check it.", True) for name in "ab"]
    assert merged([*notices, Notice("Other.")]) == [
        Notice("Camera a is silent. Camera b is silent. Check it.", True),
        Notice("Other."),
    ]


def test_the_gauge_is_not_green_while_the_patient_is_asked_to_lie_down():
    bridge = replace(SQUAT, target=(None, 20), value=1, posture="supine")
    assert gauge_of(replace(bridge, cue="hold"), "tracking").on_target
    assert not gauge_of(replace(bridge, cue="supine"), "tracking").on_target
