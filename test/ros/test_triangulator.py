"""The triangulator node under the clocks and calibrations that users bring."""

from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import PointCloud2

from motion_restore.animation.routine import calisthenics
from motion_restore.body.joints import Joint
from motion_restore.camera.rig import Rig
from motion_restore.formats.messages.cloud import stamp_of
from motion_restore.ros.runtime.pace import STEP_NS
from motion_restore.ros.topics.messages import header, keypoints_bytes
from motion_restore.sim.rigs import front_rig
from motion_restore.stamped import to_ns
from test.ros.kit import Probe, paced, running, wait_until
from test.ros.scenes import calibration_file, seen_by, tracked

RATE_HZ = 20
MOTION = calisthenics(rate_hz=RATE_HZ)
RIG = front_rig()
START_S = 1000


@contextmanager
def triangulator(folder, rig=RIG, **parameters):
    """Yield a probe, and the list of the node's output."""
    calibration = [str(calibration_file(folder, rig))]
    parameters |= {"calibration": calibration, "paced_with": paced("triangulator")}
    with Probe() as probe, running("triangulator", **parameters):
        clouds = probe.listen(PointCloud2, "points/triangulated")
        probe.wait_for_node("triangulator")
        yield probe, clouds


def send(probe, frames, *, errors_s=(0, 0), cameras=RIG.cameras, frozen_at=None):
    for frame in frames:
        for name, camera, error_s in zip(RIG.names, cameras, errors_s, strict=True):
            stamp_ns = to_ns(START_S + frame / RATE_HZ + error_s)
            shown = frozen_at if frozen_at and camera is cameras[-1] else frame
            keypoints = seen_by(camera, MOTION.positions_m[shown], stamp_ns)
            probe.publish(f"{name}/keypoints", keypoints_bytes(keypoints))
        if frame % 4 == 0:
            probe.step("triangulator")


def errors_m(clouds):
    found = tracked(clouds)
    frames = [round((points.time_s - START_S) * RATE_HZ) for points in found]
    positions_m = np.array([points.positions_m for points in found])
    misses_m = np.linalg.norm(positions_m - MOTION.positions_m[frames], axis=2)
    return np.delete(misses_m, Joint.SPINE, axis=1).mean(axis=1)  # IK places that one


def reach(clouds, frame):
    wait_until(lambda: clouds and stamp_of(clouds[-1]) == to_ns(START_S + frame / RATE_HZ))


def test_stamps_that_are_off_are_corrected_and_reported(tmp_path):
    with triangulator(tmp_path) as (probe, clouds):
        send(probe, range(240), errors_s=(0, 0.6))
        status = probe.wait_for_status("triangulator", "0.60")
        assert status.level == DiagnosticStatus.WARN
        wait_until(lambda: stamp_of(clouds[-1]) > to_ns(START_S + 11))
        assert errors_m(clouds[-20:]).max() < 0.005


def test_time_restarts_for_a_loop_but_not_for_one_late_message(tmp_path):
    with triangulator(tmp_path) as (probe, clouds):
        send(probe, [*range(30), 5, *range(30, 40)])
        reach(clouds, 39)
        assert np.diff([stamp_of(cloud) for cloud in clouds]).min() > 0
        clouds.clear()
        send(probe, range(20))
        reach(clouds, 19)
        assert len(errors_m(clouds)) >= 17
        assert errors_m(clouds).max() < 0.005


def test_a_calibration_in_millimetres_is_converted_and_reported(tmp_path):
    rig = Rig(tuple(replace(c, translation_m=1000 * c.translation_m) for c in RIG.cameras))
    with triangulator(tmp_path, rig) as (probe, clouds):
        send(probe, range(30))
        reach(clouds, 29)
        probe.wait_for_status("triangulator", "millimetres")
        assert errors_m(clouds).max() < 0.005


def test_swapped_cameras_are_named_and_give_no_skeleton(tmp_path):
    with triangulator(tmp_path) as (probe, clouds):
        send(probe, range(120), cameras=RIG.cameras[::-1])
        status = probe.wait_for_status("triangulator", "swapped")
        assert status.level == DiagnosticStatus.ERROR
        assert not tracked(clouds)


def test_a_frozen_camera_is_named_and_the_other_goes_on_less_surely(tmp_path):
    with triangulator(tmp_path) as (probe, clouds):
        send(probe, range(60))
        send(probe, range(60, 100), frozen_at=60)
        reach(clouds, 99)
        probe.wait_for_status("triangulator", "camera cam2 froze")
        alone = tracked(clouds[-20:])
        assert np.median(errors_m(clouds[-20:])) < 0.05
        send(probe, range(100, 120))
        reach(clouds, 119)
        both = tracked(clouds[-15:])
        assert len(both) == 15
        assert errors_m(clouds[-15:]).max() < 0.005
    spreads_m2 = [np.nanmean(np.trace(p.covariances_m2, 0, 1, 2)) for p in (alone[-1], both[-1])]
    assert spreads_m2[0] > 4 * spreads_m2[1]


def test_simulated_time_stamps_what_has_no_stamp(tmp_path):
    ticks_ns = [to_ns(77)]
    with triangulator(tmp_path, use_sim_time=True) as (probe, clouds):

        def answered():
            ticks_ns.append(ticks_ns[-1] + to_ns(1 / RATE_HZ))
            probe.publish("/clock", Clock(clock=header(ticks_ns[-1]).stamp))
            send(probe, [0], errors_s=(-START_S, -START_S))
            return tracked(cloud for cloud in list(clouds) if stamp_of(cloud) in ticks_ns)

        wait_until(answered)


def test_no_camera_is_called_silent_until_the_nodes_that_playback_awaits_are_ready(tmp_path):
    def after_eight_seconds():
        for _ in range(to_ns(8.0) // STEP_NS):
            probe.step("triangulator")
        probe.wait_for_node("triangulator")
        return probe.status("triangulator").message

    with triangulator(tmp_path, wait_for=["/late/probe"]) as (probe, _):
        assert "silent" not in after_eight_seconds()
        with Probe("/late"):
            wait_until(lambda: "silent" in after_eight_seconds(), "the complaint")
