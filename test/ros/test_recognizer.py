import json
import time

from std_msgs.msg import String

from motion_restore.formats.library import Example, open_library
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import points_bytes
from test.library.motions import examples_of, perform
from test.ros.kit import Probe, running, wait_until


def test_a_movement_on_the_skeleton_topic_becomes_an_event(tmp_path):
    path = tmp_path / "lib.db"
    with open_library(path, write=True, create=True) as library:
        for label, motion in examples_of(["squat", "knee_raise"], each=1):
            library.add(label, [Example.from_motion(label, motion)])
    with Probe() as probe, running("recognizer", library=str(path)):
        events = probe.listen(String, "events", qos.EVENTS)
        probe.wait_for_node("recognizer")
        # Few enough frames to fit the node's queue, however slowly it runs.
        for points in perform("knee_raise", rate_hz=7, rest_s=2).as_points():
            probe.publish("skeleton", points_bytes(points))
            time.sleep(0.02)
        recognised = json.loads(wait_until(lambda: events)[0].data)
    assert (recognised["type"], recognised["label"]) == ("recognised", "knee_raise")
    assert recognised["start_s"] < 3.3 < recognised["end_s"] < recognised["time_s"]


def test_a_missing_library_stops_the_node_with_the_cause(tmp_path):
    with running("recognizer", library=str(tmp_path / "absent.db")) as recognizer:
        assert recognizer.wait() == 2
        assert "absent.db does not exist" in recognizer.output
