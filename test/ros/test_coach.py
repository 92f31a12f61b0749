"""The coach and the recorder, as real processes that get killed."""

import json
from itertools import count

import pytest
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from motion_restore.analysis.events import encode, event
from motion_restore.cli.main import main
from motion_restore.formats.joints_csv import write_joints
from motion_restore.formats.messages.clouds import points_from_cloud
from motion_restore.records import session
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import points_bytes
from motion_restore.stamped import to_ns
from test.analysis.poses import squats, waves
from test.ros.kit import Probe, running, wait_until

RATE_HZ = 10
SQUAT = squats(waves(100, rate_hz=RATE_HZ), RATE_HZ)  # fewer frames than a subscriber queues


class Patient:
    """Performs without waiting for the clock, and reads what the browser would."""

    def __init__(self, probe):
        self.probe, self._frames = probe, count(1000)
        self._statuses = probe.listen(String, "coach/status", qos.LATCHED)
        self._events = probe.listen(String, "events", qos.EVENTS)
        self.time_s = 0.0

    def perform(self, frames=slice(None)):
        for points in list(SQUAT.as_points())[frames]:
            self.time_s = next(self._frames) / RATE_HZ
            self.probe.publish("skeleton", points_bytes(points.at(to_ns(self.time_s))))

    def calls_until_heard(self, node):
        """For a few seconds after a kill, Fast DDS may still send to the dead process."""
        self.probe.wait_for_node(node)

        def heard():
            self.probe.publish("skeleton", PointCloud2())
            return "Dropped a message" in self.probe.status(node).message

        wait_until(heard, f"{node} to receive a message")

    def send(self, topic, **message):
        self.probe.publish(topic, String(data=encode(message)), qos.EVENTS)

    def sees(self, **expected):
        def shown():
            status = json.loads(self._statuses[-1].data) if self._statuses else {}
            return status if expected.items() <= status.items() else None

        return wait_until(shown, f"the status {expected}")

    def events(self, kind):
        events = (json.loads(message.data) for message in self._events)
        return [item for item in events if item["type"] == kind]


@pytest.fixture
def patient():
    with Probe() as probe:
        yield Patient(probe)


def test_the_count_and_the_session_outlive_kill_9(patient, tmp_path):
    folder, probe = tmp_path / "session", patient.probe
    write_joints(tmp_path / "correct.csv", SQUAT)
    shared = {"state_folder": str(tmp_path)}
    coaching = {"exercise": "squat", "references": [str(tmp_path / "correct.csv")], **shared}
    ghosts = probe.listen(PointCloud2, "reference/skeleton")
    for done in (1, 2):
        with (
            running("coach", **coaching) as coach,
            running("recorder", folder=str(folder), person="Kim", **shared) as recorder,
        ):
            for node in ("coach", "recorder"):
                probe.wait_for_node(node)  # by its second entry it has found the other nodes
                patient.calls_until_heard(node)
            patient.perform()
            assert patient.sees(count=done)["score"] > 90
            wait_until(lambda done=done: saved(folder) == (done * len(SQUAT), done))
            coach.kill()
            recorder.kill()
    assert not points_from_cloud(ghosts[-1]).lost
    assert main(["analyze", str(folder), "--out", str(tmp_path / "out")]) == 0
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert (summary["person"], [item["count"] for item in summary["repetitions"]]) == (
        "Kim",
        [1, 2],
    )
    assert {path.name for path in folder.iterdir()} == {
        "session.json",
        "joints.csv",
        "provenance.csv",
        "events.jsonl",
    }


def test_a_repetition_that_the_coach_was_away_for_counts_and_a_bad_event_does_not(
    patient, tmp_path
):
    folder, probe, middle = tmp_path / "session", patient.probe, len(SQUAT) // 2
    coaching = {"exercise": "squat", "state_folder": str(tmp_path)}
    given = {"cameras": ["camera"], "height_m": 1.74, "absent": "left_forearm"}
    with running("recorder", folder=str(folder), **given) as recorder:
        with running("coach", **coaching) as coach:
            patient.calls_until_heard("recorder")
            patient.calls_until_heard("coach")
            patient.perform(frames=slice(middle))
            wait_until(lambda: saved(folder) == (middle, 0))
            probe.wait_for_node("coach")  # it has remembered by its next entry
            coach.kill()
        patient.perform(frames=slice(middle, None))
        patient.send("events", **event("repetition", patient.time_s, exercise="squat"))
        probe.wait_for_status("recorder", "The repetition event is incomplete")
        wait_until(lambda: saved(folder) == (len(SQUAT), 0))
        probe.statuses.clear()
        with running("coach", **coaching):
            patient.calls_until_heard("coach")
            patient.perform()
            wait_until(lambda: saved(folder) == (2 * len(SQUAT), 2))
        assert recorder.stop() == 0
    summary = json.loads((folder / "summary.json").read_text())
    assert [item["complete"] for item in summary["sets"]] == [2]
    assert [(h["cause"], h["recovered"]) for h in summary["holes"]] == [("coach_restart", True)]
    header = json.loads((folder / "session.json").read_text())
    assert (header["capture"]["cameras"], header["capture"]["height_assumed"]) == (1, False)
    assert header["absent"] == ["left_forearm"]


def saved(folder):
    if not (folder / session.JOINTS).exists():
        return None
    frames = (folder / session.JOINTS).read_text().count("\n") - 1
    return frames, sum(len(record.repetitions) for record in session.read_sets(folder))


def test_it_follows_the_recognizer_the_browser_and_the_partner(patient):
    markers = patient.probe.listen(MarkerArray, "markers")
    replies = patient.probe.listen(String, "coach/reply", qos.RELIABLE)
    with running("coach"):
        assert "step_up" in patient.sees(state="idle")["exercises"]
        patient.perform()
        patient.sees(tracking=True)
        patient.send(
            "events", **event("recognised", 0, label="Squat", start_s=patient.time_s - 2.5)
        )
        patient.sees(exercise="squat", count=1)

        patient.send("coach/command", command="start", exercise="high_five")
        patient.sees(exercise="high_five")
        patient.perform()
        wait_until(lambda: len(patient.events("started")) == 2)
        patient.send("events", **event("contact", patient.time_s - 2, side="left"))
        patient.sees(count=1)

        patient.send("coach/command", command="start", exercise="step_up")
        patient.sees(exercise="step_up")
        patient.perform()
        stair = wait_until(lambda: markers)[-1].markers[0]
        assert (stair.type, stair.scale.z, stair.pose.position.z) == (Marker.CUBE, 0.15, 0.075)
        patient.send("events", **event("lost", patient.time_s))
        patient.sees(cue="step_into_view", tracking=False)

        patient.send("coach/command", command="start", exercise="my_own.yaml")
        assert "Unknown exercise" in wait_until(lambda: replies[2:])[0].data
        patient.send("coach/command", command="stop")
        patient.sees(state="idle")
