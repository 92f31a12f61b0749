import json
import re
import shutil
from dataclasses import replace
from html import unescape
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from motion_restore.app import activities
from motion_restore.app.replay import replay
from motion_restore.app.trends import trends
from motion_restore.formats.motion import write_motion
from motion_restore.records.clinic.intake import take_in_all
from motion_restore.records.clinic.patients import load_patient
from motion_restore.records.clinic.results import figure_value
from motion_restore.records.clinic.visits import Visit, keep_programme, visits_of
from motion_restore.records.results import write_results
from motion_restore.view.status import Status
from motion_restore.view.words import catalogue
from test.app.conftest import finished
from test.records.clinics import add_patient, add_session, performed, write_session

TYPED = "<img src=x onerror=alert(1)> {{ 7*7 }}"
PAGES = (
    *("/", "/patients", "/patients/new", "/patients/1", "/patients/1/edit", "/visits"),
    *("/patients/1/programme", "/patients/1/upload", "/visits/1", "/room", "/screen", "/setup"),
    *("/records", "/library", "/matcher"),
)


def patient_of(app, patient_id=1):
    with app.site.clinic.transaction() as sql:
        return load_patient(sql, patient_id)


def visits(app, patient_id=1):
    with app.site.clinic.transaction() as sql:
        return visits_of(sql, patient_id)


def motion_file(folder, name="squats.trc", **performing):
    write_motion(folder / name, performed(**performing)[0])
    return name, (folder / name).read_bytes()


def test_every_key_that_a_template_names_is_in_the_catalogue():
    templates = (files("motion_restore.app") / "templates").iterdir()
    text = "".join(path.read_text("utf-8") for path in templates)
    calls = "".join(re.findall(r"\bt\(([^()]*)", text))
    assert {*re.findall(r"""["']([a-z_]+\.[a-z_]+)["']""", calls)} - {*catalogue()} == set()


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_page_opens_and_what_users_type_stays_text(app, language):
    everything = [
        activities.order_for(n) for names in activities.catalogue().values() for n in names
    ]
    add_session(app.site.clinic, add_patient(app.site.clinic, TYPED, programme=everything))
    app.post("/visits/1/note", data={"note": TYPED})
    for path in PAGES:
        page = app.get(path, params={"language": language, "q": TYPED})
        assert (page.status_code, f'lang="{language}"' in page.text) == (200, True), path
        assert "<img src=x" not in page.text, path
    assert unescape(app.get("/visits/1").text).count(TYPED) == 4


def test_a_patient_is_added_as_typed_and_a_namesake_only_after_a_question(app):
    typed = {"name": " Patient  A ", "height_cm": "172,5", "birth_year": "１９５０"}  # noqa: RUF001
    assert app.post("/patients/new", data=typed | {"absent": "left_arm"}).json()["go"]
    patient = patient_of(app)
    assert (patient.name, patient.height_m, patient.birth_year) == ("Patient A", 1.725, 1950)
    assert patient.absent == ("left_arm",)
    assert "Patient A (#1)" in app.post("/patients/new", data={"name": "patienta"}).json()["ask"]
    again = app.post("/patients/new", data={"name": "Patient A", "confirmed": 1})
    assert again.json()["go"] == "/patients/2"
    app.post("/patients/1/archive")
    assert re.findall(r"#\d", app.get("/patients").text) == ["#2"]
    refused = app.post("/patients/2/edit?language=ko", data={"name": "A", "height_cm": "1.72"})
    assert "센티미터" in refused.json()["error"]


def test_a_programme_is_set_checked_and_reused(app):
    visit_id = add_session(app.site.clinic, add_patient(app.site.clinic, affected_side="right"))
    path = "/patients/1/programme"
    app.post(path, data={"add": "knee_raise"})
    assert patient_of(app).programme == [{"exercise": "knee_raise", "side": "right"}]
    typed = {"line": "knee_raise", "side0": "left", "target0": "60", "limit0": "85,5"}
    typed |= {"repetitions0": "8", "sets0": "2", "rest0": "45"}
    for bad, reason in (
        ({"target0": "900", "limit0": ""}, "Target (°) must be from -180 to 240."),
        ({"limit0": "900"}, "Not past (°) must be from -180 to 240."),
        ({"target0": "1", "limit0": ""}, "The target is too near"),
        ({"rest0": "-1"}, "Rest (s) must be from 0 to"),
        ({"sets0": "0"}, "Sets must be from 1 to 20."),
        ({"sets0": "1.5"}, "“1.5” is not a whole"),
        ({"limit0": "50"}, "The limit must"),
    ):
        assert app.post(path, data=typed | bad).json()["error"].startswith(f"Knee raise: {reason}")
    app.post(path, data=typed | {"add": "gait"})
    first = {"exercise": "knee_raise", "side": "left", "target_deg": [60, 85.5]}
    programme = [first | {"repetitions": 8, "sets": 2, "rest_s": 45}, {"test": "gait"}]
    assert patient_of(app).programme == programme
    assert "another page" in app.post(path, data=typed).json()["error"]
    with app.site.clinic.transaction() as sql:
        keep_programme(sql, visit_id, programme)
    app.post(path, data={"line": ["knee_raise", "gait"], "remove": 0})
    app.post(path, data={"line": "gait", "reuse": 1})
    assert patient_of(app).programme == programme


def test_a_trend_has_a_true_time_axis(app):
    patient_id = add_patient(app.site.clinic)
    for day, target_deg in ((1, 40), (2, 40), (11, 110)):
        recorded = f"2026-03-{day:02}T09:00:00+00:00"
        add_session(app.site.clinic, patient_id, recorded, target_deg=target_deg)
    (trend,) = trends(visits(app))
    assert [dot.x for dot in trend.lines["left"]] == [0, 10, 100]
    assert 0 < trend.lines["left"][2].y < trend.lines["left"][0].y < 100


@pytest.mark.slow
def test_a_reports_trend_comes_from_the_database_with_its_corrections(app):
    patient_id = add_patient(app.site.clinic)
    for day in (1, 2):
        add_session(app.site.clinic, patient_id, f"2026-03-0{day}T09:00:00+00:00")
    app.post("/visits/1/count", data={"position": 0, "count": 7})
    shutil.rmtree(app.site.folder / visits(app)[0].folder)
    peak = figure_value(visits(app)[0].results[0].headline[0])
    trend = app.get("/visits/2/report").text.partition('class="trend"')[2]
    assert re.search(rf"2026-03-01 09:00.*2 → 7.*{peak}.*2026-03-02", trend, re.S)


@pytest.mark.slow
def test_the_report_and_the_replay_follow_the_records(app):
    add_session(app.site.clinic, add_patient(app.site.clinic))
    add_patient(app.site.clinic, "Patient B")
    assert (
        "Patient B (#2)" in app.post("/visits/1/move", data={"patient": "patient b"}).json()["ask"]
    )
    app.post("/visits/1/move", data={"patient": "Patient B #2", "confirmed": 1})
    app.post("/visits/1/count", data={"position": 0, "count": 7})
    report = app.get("/visits/1/report").text
    assert ("Patient B" in report, "Patient A" in report) == (True, False)
    assert "corrected from 2 to 7" in report
    played = app.get("/visits/1/replay").json()
    knee_deg = played["curves"]["left"]["values"]
    assert len(knee_deg) == len(played["pictures"])
    assert max(knee_deg) == pytest.approx(visits(app, 2)[0].results[0].headline[0].value, abs=2)


@pytest.mark.slow
def test_uploads_become_visits_and_a_bad_file_is_named(app, tmp_path):
    add_patient(app.site.clinic, programme=[{"exercise": "squat", "repetitions": 4}])
    form = {"activity": "squat", "recorded": "2026-02-01T08:15"}
    video = [("files", ("walk.mp4", b"x"))]
    assert "height" in app.post("/patients/1/upload", data=form, files=video).json()["error"]
    chosen = [("files", ("../--bad 파일.c3d", b"no C3D")), ("files", motion_file(tmp_path))]
    begun = app.post("/patients/1/upload", data=form, files=chosen)
    assert begun.json()["go"] in app.get("/patients/1").text
    assert re.search(
        r"Not every.*read --bad 파일.c3d.*squats.trc.*/visits/1", finished(app, begun), re.S
    )
    assert begun.json()["go"] not in app.get("/patients/1").text
    (visit,) = visits(app)
    (result,) = visit.results
    assert (visit.recorded[:16], result.count, result.wanted) == ("2026-02-01T08:15", 2, 4)
    assert app.get("/visits/1/replay").json()["pictures"]
    assert "Patient A" in app.get("/visits/1/report").text
    assert list(app.site.folder.glob(".work-*")) == []


@pytest.mark.slow
def test_an_uploaded_result_keeps_the_uncertainty_that_comes_with_it(app, tmp_path):
    add_patient(app.site.clinic)
    motion = performed(count=1)[0]
    covariances_m2 = np.tile(1e-4 * np.eye(3), (len(motion), 20, 1, 1))
    write_results(tmp_path, list(replace(motion, covariances_m2=covariances_m2).as_points()))
    chosen = [("files", (n, (tmp_path / n).read_bytes())) for n in ("provenance.csv", "joints.csv")]
    finished(app, app.post("/patients/1/upload", files=chosen))
    assert len(visits(app)) == 1
    assert 2 < min(app.get("/visits/1/replay").json()["curves"]["left"]["spreads"]) < 15


@pytest.mark.slow
def test_a_video_can_be_uploaded_as_mirrored_and_as_slow_motion(app, data):
    add_patient(app.site.clinic, height_m=1.6)
    chosen = [("files", ("walk.mp4", (data / "video/lab_walk/video.mp4").read_bytes()))]
    form = {"mirrored": "on", "slow_motion": "2"}
    finished(app, app.post("/patients/1/upload", data=form, files=chosen))
    (path,) = app.site.folder.rglob("summary.json")
    summary = json.loads(path.read_text())
    assert summary["capture"]["mirrored"]
    assert summary["recording"]["rate_hz"] == pytest.approx(120, abs=1)


def test_deleting_takes_the_name_and_a_yes_and_a_backup_undoes_it(app):
    add_session(app.site.clinic, add_patient(app.site.clinic))
    backup = app.get("/records/backup").content
    assert "type their name" in app.post("/patients/1/delete", data={"name": "A"}).json()["error"]
    assert (
        "(1) for good" in app.post("/patients/1/delete", data={"name": "patient a"}).json()["ask"]
    )
    app.post("/patients/1/delete", data={"name": "patient a", "confirmed": 1})
    assert "There is no patient #1" in app.get("/patients/1").text
    app.post("/records/restore", data={"confirmed": 1}, files={"backup": ("b.zip", backup)})
    assert "Squat: 2 of 3" in app.get("/patients/1/export.txt").text


def test_with_no_camera_nothing_starts_and_an_empty_visit_is_not_kept(app):
    add_patient(app.site.clinic)
    assert app.post("/patients/1/begin").json()["go"] == "/room"
    assert "not running" in app.post("/room/start", data={"activity": "squat"}).json()["error"]
    app.post("/room/end")
    assert visits(app) == []


def test_after_a_visit_the_recorder_is_sent_to_a_folder_that_names_nobody(app):
    told = []
    app.site.live.publish = lambda topic, message: told.append(message.get("folder"))
    add_patient(app.site.clinic)
    app.post("/patients/1/begin")
    app.post("/room/end")
    first, second = filter(None, told)
    assert first != second
    write_session(Path(second))
    now = app.site.room.overview()
    assert (now.patient, now.results[0].count, visits(app)) == (None, 2, [])


def test_the_next_patient_is_not_praised_for_the_last_ones_set(app):
    told, live = [], app.site.live
    app.site.station.managed = False
    live.status, live.command = Status("finished", cue="finished"), told.append
    app.post("/room/end")
    assert told == ["stop"]


def test_a_session_that_may_be_either_namesakes_shows_its_name(app):
    add_patient(app.site.clinic), add_patient(app.site.clinic)
    write_session(app.site.folder / "sessions/patient_a/1", "Patient A")
    take_in_all(app.site.clinic)
    assert "Recorded under the name Patient A" in app.get("/visits/1").text


def test_a_visit_left_open_overnight_takes_no_more_sets(app):
    add_patient(app.site.clinic)
    app.post("/patients/1/begin")
    write_session(app.site.folder / visits(app)[0].folder)
    with app.site.clinic.transaction() as sql:
        sql.execute("UPDATE visits SET recorded = '2020-01-01T17:00:00+00:00'")
    assert "earlier day" in app.post("/room/start", data={"activity": "squat"}).json()["ask"]
    app.post("/room/start", data={"activity": "squat", "confirmed": 1})
    assert [len(visit.results) for visit in visits(app)] == [1, 0]


def test_an_uploads_replay_keeps_its_uncertainty(tmp_path):
    motion = performed(count=1)[0]
    covariances_m2 = np.tile(1e-4 * np.eye(3), (len(motion), 20, 1, 1))
    write_results(tmp_path, list(replace(motion, covariances_m2=covariances_m2).as_points()))
    curves = replay(tmp_path, Visit(1, None, "", "", "", [], [], []), 0)["curves"]
    assert 2 < min(curves["left"]["spreads"]) < 15


def test_ranges_alone_reach_the_history_and_the_exports(app):
    patient_id, folder = add_patient(app.site.clinic), app.site.clinic.new_folder("uploads")
    folder.mkdir()
    ends = {"left": {"min_deg": 10.0, "max_deg": 90.0}, "right": None}
    about = {"person": "", "notes": "", "recorded": "2026-03-14T09:30:00+00:00"}
    ranges = dict.fromkeys(("knee_flexion", "hip_flexion"), ends)
    write_results(folder, list(performed()[0].as_points())[:2], extra=about | {"ranges": ranges})
    take_in_all(app.site.clinic)
    app.post("/visits/1/move", data={"patient": f"#{patient_id}", "confirmed": 1})
    note = app.get("/patients/1/export.txt").text
    assert re.search(r"Free movement: Knee flexion \(Left\) 90°.*not how far it can", note)
    assert len(trends(visits(app))) == len(ranges)
    assert app.get("/visits/1/replay").json()["pictures"]


def test_a_wrong_address_gets_a_page(app):
    page = app.get("/nowhere?language=ko")
    assert (page.status_code, "없는 페이지입니다" in page.text) == (404, True)


@pytest.mark.slow
def test_the_library_stores_finds_plays_and_removes(app, tmp_path):
    for name in ("squat", "shoulder_abduction"):
        clip = motion_file(tmp_path, "a.trc", count=1, exercise=name)
        app.post("/library/upload", data={"label": name}, files={"files": clip})
    found = app.post("/library/upload", data={"search": 1}, files={"files": clip})
    assert re.findall("<strong>(.*?)<", found.json()["parts"]["hits"])[0] == "shoulder_abduction"
    squat = {"label": "squat", "clip": "a"}
    assert len(app.get("/library/clip", params=squat).json()["pictures"]) > 15
    app.post("/library/remove", data=squat | {"confirmed": 1})
    assert "squat" not in app.get("/library").text


@pytest.mark.slow
def test_the_library_shows_how_a_file_was_read_and_names_a_bad_one(app, tmp_path):
    motion = performed(count=1)[0]
    write_motion(tmp_path / "a.csv", replace(motion, positions_m=1000 * motion.positions_m))
    chosen = {"files": ("mm.csv", (tmp_path / "a.csv").read_bytes())}
    app.post("/library/upload", data={"label": "squat"}, files=chosen)
    assert re.search("mm.csv</strong>: 몸의 크기로", app.get("/library?language=ko").text)
    assert "mm.csv" not in app.get("/library?language=en").text
    found = app.post("/library/upload", data={"search": 1}, files=chosen).json()
    assert "so it was scaled" in found["parts"]["hits"]
    for path, field in (("/library/upload", "files"), ("/matcher/upload", "file")):
        refused = app.post(f"{path}?language=ko", files={field: ("bad.csv", b"a,b")}).json()
        assert refused["error"].startswith("bad.csv에 time_s 열이")
