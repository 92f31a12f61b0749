"""The report's rules, read from its page."""

import html
import json
import re
from dataclasses import asdict, replace
from functools import cache

import numpy as np
import pytest

from motion_restore.analysis.assessments import ASSESSMENTS
from motion_restore.analysis.assessments import demonstration as demo
from motion_restore.body.joints import Joint
from motion_restore.body.points import Source
from motion_restore.checks.scale import scaled
from motion_restore.checks.setup import inspect_setup
from motion_restore.checks.steadiness import moved_text
from motion_restore.checks.world import reframed
from motion_restore.cli.main import main
from motion_restore.formats.exercise import exercise_from, load_routine
from motion_restore.formats.motion import read_motion
from motion_restore.records import folders, session
from motion_restore.records.clinic import visits
from motion_restore.records.clinic.database import Clinic
from motion_restore.records.clinic.intake import take_in
from motion_restore.records.clinic.reports import visit_report
from motion_restore.records.report.cautions import needs_care
from motion_restore.records.report.page import render_report
from motion_restore.records.report.plot import Plot
from motion_restore.records.results import body_warnings
from motion_restore.records.session_results import session_report
from motion_restore.records.visit import Visit
from motion_restore.sim.rigs import front_rig
from test.analysis.assessments import kit
from test.analysis.poses import squats, waves
from test.checks.scenes import excerpt, watch
from test.records.clinics import add_patient, performed, write_session

FIVE, STANCE = "five_times_sit_to_stand", "single_leg_stance"
KIM = session.About("Kim", "", "2026-03-30T09:00:00+09:00")


@pytest.fixture
def drawn(monkeypatch):
    """Each chart's points, by their look."""
    kept, layout = [], Plot.layout

    def keeping(plot):
        kept.append({mark.look: mark.points for mark in plot.marks})
        return layout(plot)

    monkeypatch.setattr(Plot, "layout", keeping)
    return kept


def on(day, visit, **entries):
    about = replace(KIM, recorded=f"2026-03-{day:02}T09:00:00+09:00")
    return {**asdict(about), **visit.summary(), **entries}


def text(page, start="<body>", end="</body>"):
    part = re.sub("(?s)<svg.*?</svg>", "", page[page.index(start) :])
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", part[: part.index(end)])).split())


def opening(summary, *earlier):
    return text(render_report(summary, (), earlier), '<table id="overview">', "</table>")


def cautions(summary, language="en"):
    page = render_report(summary, language=language)
    return [html.unescape(item) for item in re.findall(r"<li>(.*?)</li>", page)]


def with_errors(motion, spread_m):
    stated_m2 = np.tile(spread_m**2 * np.eye(3), (len(motion), len(Joint), 1, 1))
    return replace(motion, covariances_m2=stated_m2)


@cache
def squatted(*peaks_deg, spread_m=0.0, **keys):
    motion = squats(waves(*peaks_deg))
    visit = Visit.of(with_errors(motion, spread_m) if spread_m else motion)
    return visit.counted((exercise_from({"exercise": "squat", **keys}, "squat"),))


def judged(motion, test, **options):
    return Visit.of(motion).assessed(test, **options)


def test_it_opens_with_the_count_the_target_both_sides_and_the_change():
    first = opening(on(9, squatted(62, 62, spread_m=0.01)), on(1, squatted(40, 40, spread_m=0.01)))
    assert "Squat 0 of 10 complete Partial 2" in first
    assert re.search(r"Left 62° ±\d° Right 62° ±\d° Symmetry 0%", first)
    assert "Left 8° short" in first
    assert re.search(r"Since 2026-03-01 Left \+22° Further: exceeds the uncertainty of \d+°", first)


def test_a_small_change_and_a_near_target_are_within_the_uncertainty():
    first = opening(on(9, squatted(72, spread_m=0.01)), on(1, squatted(68, spread_m=0.01)))
    assert "Left at the target The target is within the ± interval" in first
    assert "Left +4° Within the uncertainty" in first


def test_each_side_is_judged_by_its_own_target():
    left, right = (squatted(90, side=s, target_deg=t) for s, t in (("left", 60), ("right", 110)))
    first = opening(on(1, left.having([*left.sets, *right.sets])))
    assert re.search("to 60°.*; .*to 110°.* Left at the target Right 20° short", first)
    both = opening(on(1, left.having([*left.sets, *squatted(90, target_deg=110).sets])))
    assert ("Left at the target" in both, "Right 20° short" in both) == (False, True)


def test_a_sets_curve_ends_with_the_set(drawn):
    visit = squatted(90, 90)
    ended = visit.having([replace(visit.sets[0], end_s=2.0)])
    render_report(on(1, ended), visit.postures)
    assert drawn[0]["line left"][-1, 0] == pytest.approx(2.0, abs=0.1)


def test_the_other_leg_may_have_a_test_of_its_own():
    visit = judged(kit.shown(STANCE), STANCE)
    (one,) = visit.assessments
    side = "left" if one["side"] == "right" else "right"
    other = {**one, "side": side, "time_s": 3.0, "sides_s": {side: 3.0, one["side"]: None}}
    first = opening(on(1, visit.having((), [one, other])))
    assert ("Other side: 3.0 s" in first, "Not tested" in first) == (True, False)


def test_a_corrected_and_moved_test_is_judged_as_the_records_stand(tmp_path):
    clinic, test = Clinic(tmp_path), "chair_stand_30s"
    folder = write_session(clinic.folder / "sessions/a/1", "Patient A")
    result = {"test": test, "valid": True, "age": 67, "sex": "female", "count": 10, "notes": []}
    writer, end_s = session.SessionWriter(folder, KIM), performed()[0].times_s[-1]
    writer.add_event({"type": "started", "time_s": end_s, "test": test, "exercise": test})
    stopped = {"type": "stopped", "time_s": end_s + 30, "test": test, "exercise": test}
    writer.add_event(stopped | {"result": result | {"uncertainty": {"count": 0}}})
    with clinic.transaction() as sql:
        visits.correct_count(sql, take_in(clinic, sql, folder), 1, 13)
        corrected = visits.load_visit(sql, 1)
    page = text(visit_report(clinic, corrected, "en"))
    assert "13 Corrected by the therapist from 10 to 13 Average or better" in page
    ageless = add_patient(clinic, "Patient B")
    with clinic.transaction() as sql:
        visits.move_visit(sql, 1, ageless)
        moved = visits.load_visit(sql, 1)
    page = text(visit_report(clinic, moved, "en"))
    assert ("Average or better" in page, "another patient's" in page) == (False, True)


def test_a_test_stands_beside_its_cited_norm_and_the_last_one():
    slow, quick = (judged(demo.chair_stands(5, s), FIVE, age=72) for s in (3.0, 2.0))
    first = opening(on(9, quick), on(1, slow))
    assert "Average or better Over 12.6 s is worse than average, ages 70" in first
    assert re.search(r"\N{MINUS SIGN}5\.\d s Better: exceeds the uncertainty", first)
    assert "[1] Bohannon RW" in text(render_report(on(9, quick)))
    assert "Worse than average Over" in opening(on(1, slow))


def test_a_lower_bound_is_not_called_a_decline():
    whole, cut = (judged(kit.cut(kit.shown(STANCE), end_s=s), STANCE, age=75) for s in (15, 8))
    first = opening(on(9, cut), on(1, whole))
    assert re.search(r"≥5\.\d s.*Other side: Not tested Cut short.*Not comparable", first)


def test_an_invalid_test_has_its_reason_and_no_figure():
    summary = on(1, judged(kit.seen_along(demo.chair_stands(2), 0), FIVE, age=72))
    assert opening(summary).endswith("Not valid. There were fewer than five full stands.")
    assert "Bohannon" not in render_report(summary)
    assert "The view was poor" in cautions(summary)[0]


@pytest.mark.parametrize("test", ASSESSMENTS)
def test_every_test_prints_in_both_languages(test):
    ranged = test == "range_of_motion"
    motion = demo.range_of_motion([{"left_knee_flexion": 90}]) if ranged else kit.shown(test)
    visit = judged(motion, test, age=70)
    english, korean = (
        text(render_report(on(9, visit), (), [on(1, visit)], language), end="<footer>")
        for language in ("en", "ko")
    )
    assert "Trend" in english
    assert not re.search(r"None|nan|[{}_]|Not valid", english)
    assert set(re.findall(r"[A-Za-z]{3,}", korean)) <= {"Kim", "AAOS", "SPPB", "RMS", "min"}


def test_set_up_warnings_are_in_the_reports_language():
    rig = front_rig()
    askew = reframed(rig, np.zeros(3), *np.eye(3)[:2])
    setup = inspect_setup(scaled(askew, 1000), watch(excerpt(0, 9), rig))
    warnings = [*setup.warnings, moved_text("cam1", 4.0)]
    visit = Visit.of(squats(waves(90)), source_warnings=warnings)
    korean = cautions(on(1, visit), "ko")
    assert len(korean) == len(warnings) >= 3
    assert not re.search("[a-z]{4}", " ".join(korean))


@pytest.mark.parametrize("name", ["csv_yup", "csv_ydown", "csv_lefthanded"])
def test_so_is_what_was_found_of_a_files_axes(data, tmp_path, name):
    path = data / f"cases/files/{name}.csv"
    assert main(["analyze", str(path), "--language", "ko", "--out", str(tmp_path)]) == 0
    warned = re.findall("<li>(.*?)</li>", (tmp_path / "report.html").read_text("utf-8"))
    assert warned
    assert not re.search("[a-z]{4}", " ".join(warned))


def test_every_partial_repetition_has_its_reason_in_either_language():
    visit = squatted(100, 45, 100, hold_s=1.0)
    english, korean = (
        render_report(on(1, visit), visit.postures, (), code) for code in ("en", "ko")
    )
    rows = re.findall(r'(?s)<tr class="partial">.*?<b>(.*?)</b>', english)
    assert ["reached 45°" in row for row in rows] == [False, True, False]
    assert all(rows)
    assert set(re.findall(r"[A-Za-z]{3,}", text(korean, end="<footer>"))) == {"Kim", "SPARC"}


def test_the_trend_keeps_an_empty_visit_and_shows_time_and_the_prescription_truly(drawn):
    earlier = [on(1, squatted(50)), on(3, squatted(2)), on(1, squatted(50))]
    page = render_report(on(21, squatted(90, target_deg=85)), (), earlier)
    rows = text(page, '<section class="trend">', "</section>").split(" 2026-03-")[1:]
    assert [row[:2] for row in rows] == ["01", "03", "21"]
    assert "0-0-50" in rows[0]
    assert "No repetition was counted" in rows[1]
    assert "Changed: 10 times to 85°" in rows[2]
    times_s, targets_deg = drawn[-1]["dots target"].T
    assert (list(np.diff(times_s) / 86400), list(targets_deg)) == ([2, 18], [70, 70, 85])


def test_inferred_angles_are_marked():
    motion = squats(waves(100))
    source = np.full((len(motion), len(Joint)), Source.MEASURED, np.uint8)
    source[:, [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]] = Source.INFERRED
    summary = on(1, Visit.of(replace(motion, source=source)).counted(load_routine("squat")))
    assert "Left 100°†" in opening(summary)
    assert "0-0-100†" in render_report(summary)
    assert "†" not in opening(on(1, squatted(100)))


def test_a_withheld_angle_comes_with_what_to_change():
    found = cautions(on(1, squatted(100, spread_m=0.07)))
    assert any("Knee flexion (left)" in item and "Turn the left side" in item for item in found)
    assert not any("Elbow" in item for item in found)


def test_only_what_the_report_will_say_calls_for_care():
    idle = ["Withheld in many frames: left elbow flexion (32%). Too uncertain."]
    assert not needs_care(on(1, squatted(100).knowing(source_warnings=idle)))
    assert needs_care(on(1, squatted(100, spread_m=0.07)))
    assert needs_care(on(1, judged(demo.chair_stands(2), FIVE)))


def test_a_count_reads_well_above_a_prescription_of_one():
    first = opening(on(1, squatted(100, 100, repetitions=1)))
    assert re.search("2 complete, 1 prescribed.* once to 70°", first)


def test_how_it_was_captured_is_stated_once_in_the_reports_language():
    capture = {"cameras": 2, "mirrored": True, "height_assumed": True, "self_calibrated": True}
    warned = [*body_warnings([], [1.5]), "Lengths are assumed.", "Camera a is dark."]
    visit = squatted(100).knowing(capture=capture, new_person_s=[1.5], source_warnings=warned)
    starts = (
        "Another person appears at 1.5",
        "No height",
        "The cameras were calibrated",
        "Camera a",
    )
    found = cautions(on(1, visit))
    assert [item[: len(start)] for item, start in zip(found, starts, strict=True)] == list(starts)
    assert [item.isascii() for item in cautions(on(1, visit), "ko")] == [False] * 4
    assert "taken to be mirrored" in render_report(on(1, visit))
    plain = visit.knowing(capture={"cameras": 1, "mirrored": False})
    assert "assumed not to be mirrored" in render_report(on(1, plain))


def test_a_session_tells_of_its_capture_a_newcomer_and_a_damaged_event(tmp_path):
    header = {"format": 1, **asdict(KIM), "capture": {"cameras": 1}}
    (tmp_path / session.HEADER).write_text(json.dumps(header))
    writer = session.SessionWriter(tmp_path, KIM)
    writer.add_frames(squats(waves(100)))
    for time_s in (0.1, 2.0):
        writer.add_event({"type": "new_person", "time_s": time_s})
    with (tmp_path / session.EVENTS).open("a") as file:
        file.write("{broken\n")
    page = text(session_report(tmp_path, KIM))
    assert page.count("Another person appears") == 1
    assert "One camera" in page
    assert "Line 3 of events.jsonl is left out" in page


def test_a_name_stays_text_in_the_page_header():
    page = render_report(on(1, squatted(100), person='"; } </style><script>'))
    assert (page.count("</style>"), page.count("<script")) == (1, 0)


@pytest.mark.parametrize(
    ("motion", "exercise", "said"),
    [
        ("one_knee_unseen", "squat", "the left knee was not measured"),
        ("one_knee_unseen", "squat", "Other side: Not measured"),
        ("one_knee_tested", "sit_knee.yaml", "Knee extension/flexion 0-4-115 Not tested"),
        ("lopsided", "squat", "The right knee reached 60°"),
        ("back_hinge", None, "cannot tell"),
        ("back_lumbar", None, "cannot tell"),
    ],
)
def test_the_cases(data, motion, exercise, said):
    visit = Visit.of(read_motion(data / f"cases/motions/{motion}.csv"))
    if exercise:
        own = data / "cases/exercises" / exercise
        visit = visit.counted(load_routine(str(own) if own.suffix else exercise))
    assert re.search(said, text(render_report(on(1, visit)), end="Key</h2>"))


def test_a_healthy_mans_squats_give_his_knees_alone(data):
    visit = Visit.of(read_motion(data / "video/phones_squat/reference.csv"))
    page = render_report(on(1, visit.counted(load_routine("squat"))))
    assert re.findall(r'<td class="words">(.*?/.*?)</td>', page) == ["Knee extension/flexion"]
    assert not re.search("Elbow|Shoulder", page)


def test_assess_writes_the_count_and_a_korean_report(data, tmp_path, capsys):
    words = ["assess", data / "cases/motions/chair30.csv", "--test", "chair_stand_30s"]
    words += ["--age", 67, "--sex", "F", "--language", "ko", "--out", tmp_path]
    assert main(list(map(str, words))) == 0
    assert "Full stands: 12" in capsys.readouterr().out
    result = json.loads((tmp_path / "summary.json").read_text("utf-8"))["assessment"]
    assert (result["valid"], result["count"], result["norms"][0]["value"]) == (True, 12, 11)
    assert "30초 의자 일어서기 검사" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("pattern", "name", "day"),
    [("analysis", "shallow_squat", "2026-12-01"), ("sessions/*/*", "squat", "2026-12-27")],
)
def test_release_1s_results_open_and_are_in_the_trend(data, pattern, name, day):
    (folder,) = (data / "release_1").glob(pattern)
    today = on(1, squatted(100, name=name), recorded="2027-06-01T09:00:00+00:00")
    page = render_report(today, (), folders.earlier_summaries([folder]).values())
    assert re.search(f"{day} .* 2 0 87° 0-[34]-87", text(page, '<section class="trend">'))
    assert re.search(f"Since {day} Left \\+13° Further.* 10°\\*", text(page))
    assert re.search(r"quat 2 (of 10 )?complete", text(session_report(folder, KIM)))
