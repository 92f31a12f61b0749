"""The solver and the posture analyzer together, as people come and go."""

import json
from itertools import count

import numpy as np
import pytest
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from motion_restore.body.points import Points
from motion_restore.ros.runtime import qos
from motion_restore.ros.topics.messages import points_bytes
from motion_restore.stamped import to_ns
from test.ik.bodies import posed
from test.ros.kit import Probe, running, wait_until

pytestmark = pytest.mark.slow

BENT_M = posed(left_knee=(60, 0, 0))


def test_a_new_person_is_announced_by_size_and_on_request_and_an_absent_limb_is_withheld():
    stamps_ns = count(to_ns(1.0), to_ns(0.1))
    with Probe() as probe, running("ik_solver"), running("posture_analyzer"):
        events = probe.listen(String, "events", qos.EVENTS)
        doubts = probe.listen(String, "posture/withheld", qos.LATCHED)
        widths = probe.listen(JointState, "posture/uncertainty")
        states = probe.listen(JointState, "joint_states")

        def perform(scale, until):
            def step():
                points = Points.measured(next(stamps_ns), scale * BENT_M)
                probe.publish("points/smoothed", points_bytes(points))
                return until()

            wait_until(step)

        def news():
            decoded = [json.loads(message.data) for message in events]
            return [item for item in decoded if item["type"] == "new_person"]

        perform(1.0, lambda: len(widths) > 12 and states)
        half_widths = dict(zip(widths[-1].name, widths[-1].position, strict=True))
        assert 3 < np.degrees(half_widths["left_knee_flexion"]) < 12
        assert states[-1].velocity == pytest.approx([0] * len(states[-1].name), abs=1e-3)
        perform(0.8, news)
        assert probe.call(Trigger, "new_person").success
        person = probe.node.create_publisher(String, "/motion_restore/person", qos.LATCHED)
        person.publish(String(data='{"height_m": 1.4, "absent": ["left_lower_leg"]}'))
        perform(0.8, lambda: len(news()) == 3 and "left_knee_flexion" in doubts[-1].data)
    assert [(item["reason"], item["height_m"], item["absent"]) for item in news()] == [
        ("size", None, []),
        ("request", None, []),
        ("request", 1.4, ["left_lower_leg"]),
    ]
