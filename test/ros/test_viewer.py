"""Whole visits in a browser, on the real viewer, coach and recorder."""

import re
import signal
import threading
import time
from types import SimpleNamespace

import cv2
import httpx
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from playwright.sync_api import expect
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import String

from motion_restore.analysis.events import encode, event
from motion_restore.body.points import Points
from motion_restore.records.clinic.database import Clinic
from motion_restore.records.clinic.visits import visits_of
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import points_bytes
from motion_restore.stamped import to_ns
from test.app.browser import coloured, opened, press
from test.records.clinics import RATE_HZ, add_patient, performed
from test.ros.kit import NAMESPACE, Probe, running, wait_until

pytestmark = pytest.mark.slow

BLUE, ORANGE, PURPLE = (195, 230), (15, 38), (250, 270)
TYPED = "<img src=x onerror=alert(1)> & mine"
SQUAT_M = performed("squat", 1)[0].positions_m
VOICES = """
window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
const voices = [false, true].map((localService) => ({ lang: "en-GB", localService }));
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = (words) => said.push(words.voice.localService && words.text);
"""


@pytest.fixture(scope="module")
def room(chromium, tmp_path_factory):
    """The nodes, with somebody who stands still except for the frames put in `moves`."""
    data, moves, over = tmp_path_factory.mktemp("data"), [], threading.Event()

    def publish():
        for frame in range(10**9):
            points = Points.measured(to_ns(frame / RATE_HZ), moves.pop(0) if moves else SQUAT_M[0])
            probe.publish("skeleton", points_bytes(points, "world"))
            if over.wait(0.5 / RATE_HZ if moves else 2 / RATE_HZ):
                return

    with (
        Probe() as probe,
        running("viewer", port=0, cameras=["cam1"], data=str(data)) as viewer,
        running("coach"),
        running("recorder", folder=str(data / "sessions/unnamed/first")),
    ):
        people = probe.listen(String, "person", qos.LATCHED)
        url = re.search(r"http://\S+", probe.wait_for_status("viewer", "http").message)[0]
        for name in ("coach", "recorder"):
            probe.wait_for_node(name)
        idle = probe.node.count_subscribers("skeleton"), list(data.iterdir())
        threading.Thread(target=publish, daemon=True).start()
        with opened(chromium, url) as page:
            yield SimpleNamespace(**locals())
            over.set()


def squat(room, count):
    room.moves.extend([*SQUAT_M] * count)
    wait_until(lambda: not room.moves)


def test_playback_waits_for_a_browser_and_the_end_for_none(tmp_path):
    with Probe() as probe, running("viewer", port=0, wait_s=3600.0, data=str(tmp_path)) as viewer:
        url = wait_until(lambda: re.search(r"http://\S+(?= in)", viewer.output))[0]
        httpx.get(f"{url}/static/mark.svg", timeout=None, trust_env=False).raise_for_status()
        assert probe.statuses == {}
        httpx.get(url, timeout=None, trust_env=False).raise_for_status()
        probe.wait_for_status("viewer", "http")
        viewer.process.send_signal(signal.SIGUSR1)
        assert viewer.wait() == 0


def test_with_no_page_open_it_takes_no_skeleton_and_makes_no_records(room):
    assert room.idle == (2, [])


def test_two_patients_in_a_row_each_get_their_own_visit(room):
    page = room.page
    page.goto("/patients/new")
    page.get_by_label("Name").fill(TYPED)
    page.get_by_label("Height").fill("170")
    press(page, "Save")
    page.get_by_role("link", name="Make a programme").click()
    press(page, "Squat")
    page.get_by_label("Repetitions").fill("2")
    page.get_by_label("Sets").fill("1")
    press(page, "Begin a visit")
    expect(page.locator("#whose")).to_contain_text(TYPED)
    expect(page.locator("#heading")).to_contain_text("Next Squat")
    expect(page.locator("#demonstration")).to_be_visible()
    wait_until(lambda: '"height_m": 1.7' in room.people[-1].data)

    page.add_init_script(VOICES)
    page.reload()
    press(page, "Start")
    expect(page.locator("#tally .count")).to_have_text("0 / 2")
    squat(room, 1)
    expect(page.locator("#tally .count")).to_have_text("1 / 2")
    press(page, "Pause")
    expect(page.locator("#cue")).to_have_text("Paused")
    press(page, "Resume")
    press(page, "Start: Squat")
    expect(page.get_by_role("dialog")).to_contain_text("Squat is under way")
    press(page, "Cancel")
    squat(room, 1)
    expect(page.locator("#results li")).to_contain_text([re.compile("2 of 2.*Saved", re.S)])
    said = page.evaluate("said")
    assert {"Squat", "1", "Paused"} <= {*said}
    assert all(said)

    page.get_by_title("Correct the count").click()
    page.get_by_label("True count").fill("3")
    press(page, "Save")
    expect(page.locator("#results")).to_contain_text("3 (2 prescribed), corrected from 2")
    press(page, "Repeat")
    expect(page.locator("#results")).to_contain_text("Under way")
    press(page, "Next patient")
    press(page, "Yes, go on")
    page.wait_for_url("**/patients")

    second = add_patient(Clinic(room.data), "Patient B")
    page.reload()
    press(page, "Begin a visit")
    expect(page.locator("#whose")).to_contain_text("Patient B")
    page.get_by_label("Any exercise or test").select_option("squat")
    press(page, "Start this")
    expect(page.locator("#results")).to_contain_text("Under way")
    squat(room, 1)
    expect(page.locator("#tally .count")).to_contain_text("1 /")
    press(page, "Stop")
    expect(page.locator("#results")).to_contain_text("Saved")
    with Clinic(room.data).transaction() as sql:
        saved = [visits_of(sql, owner) for owner in (1, second, None)]
    counts = [[(r.counted, r.ended) for v in own for r in v.results] for own in saved]
    assert counts == [[(2, True), (0, True)], [(1, True)], []]

    page.get_by_role("link", name="Notes and replay").click()
    wait_until(lambda: len(coloured(page.locator(".curves"), ORANGE)) > 100, "the curves")


def test_the_therapist_sees_angles_pictures_and_this_rigs_faults(room):
    def said(namespace, text):
        level, name = DiagnosticStatus.WARN, f"{namespace}/triangulator"
        return DiagnosticStatus(name=name, hardware_id=namespace, level=level, message=text)

    def shown():
        statuses = [said("/other_rig", "Not ours."), said(NAMESPACE, TYPED)]
        room.probe.publish("/diagnostics", DiagnosticArray(status=statuses))
        room.probe.publish("cam1/preview/compressed", CompressedImage(format="jpeg", data=jpeg))
        time.sleep(0.2)
        width_px = page.evaluate("document.querySelector('#previews img')?.naturalWidth")
        texts = page.locator(".notice").all_inner_texts()
        return width_px == 32 and TYPED in texts and texts

    page, jpeg = room.page, cv2.imencode(".jpg", np.zeros((18, 32, 3), np.uint8))[1].tobytes()
    page.goto("/room")
    assert "Not ours." not in wait_until(shown)
    page.get_by_text("Angles and foot heights").click()
    expect(page.locator("#angles tr", has_text="Foot height")).to_contain_text("0 cm")
    page.get_by_text("Joint rotations").click()
    expect(page.locator("#rotations tr")).to_have_count(1 + 20)


def test_the_partner_comes_and_greetings_are_named_and_counted(room):
    page = room.page
    page.goto("/room")
    press(page, "Bring the partner")
    wait_until(lambda: len(coloured(page.locator("#figure"), PURPLE)) > 500, "the partner")
    for time_s in (1.0, 2.0):
        bow = event("greeting", time_s, greeting="bow", start_s=0.0)
        room.probe.publish("events", String(data=encode(bow)), qos.EVENTS)
    expect(page.locator("#summary")).to_contain_text(re.compile(r"Bow\s*2"))
    press(page, "Send the partner away")
    wait_until(lambda: not len(coloured(page.locator("#figure"), PURPLE)), "the partner's going")


def test_the_screen_is_a_mirror_and_outlasts_the_run_with_its_totals(room):
    page = room.page
    page.goto("/screen?language=ko")
    assert page.request.post("/room/start", form={"activity": "squat"}).ok
    expect(page.locator("#tally .count")).to_contain_text("0 /")
    squat(room, 1)
    expect(page.locator("#tally .count")).to_contain_text("1 /")
    assert page.request.post("/room/stop").ok
    expect(page.locator(".tracking")).to_have_text("추적 중")

    def faces_us_as_in_a_mirror():
        left, right = (coloured(page.locator("#figure"), hues) for hues in (BLUE, ORANGE))
        return len(left) and len(right) and left[:, 0].mean() + 15 < right[:, 0].mean()

    wait_until(faces_us_as_in_a_mirror, "the figure to turn from the squat's side view")
    room.viewer.process.send_signal(signal.SIGSTOP)
    expect(page.get_by_text("다시 연결하는 중")).to_be_visible()
    room.viewer.process.send_signal(signal.SIGCONT)
    expect(page.get_by_text("다시 연결하는 중")).to_be_hidden()
    room.viewer.process.send_signal(signal.SIGUSR1)
    room.over.set()
    expect(page.locator("#cue")).to_have_text("모두 끝났습니다")
    # The visit may already hold a set of one squat, from the test of two patients.
    totals = re.compile(r"스쿼트\s*(1 / 10|2 / 20).*보고서 열기", re.S)
    expect(page.locator("#summary")).to_contain_text(totals)
    assert room.viewer.process.poll() is None
    page.goto("about:blank")
    assert room.viewer.wait() == 0
