import json

from test.ros.scenes import Live, patient_parameters


def test_the_demo_coaches_its_routine_and_ends_with_the_report(tmp_path):
    with Live("--sessions", tmp_path, *patient_parameters(tmp_path), command="demo") as demo:
        assert demo.wait() == 0
        (report,) = tmp_path.rglob("report.html")
        assert f"The report is {report}" in demo.output
    summary = json.loads(report.with_name("summary.json").read_text())
    assert summary["sets"][0]["exercise"] == "shoulder_abduction"
    assert summary["tracked_fraction"] > 0.5
