from itertools import islice

import cv2
import numpy as np
import pytest

from motion_restore.assets.weights import pose_weights
from motion_restore.camera.picture import Picture
from motion_restore.detect.flow import WITH_OTHER_VIEWS, Flow
from motion_restore.detect.network import Network
from motion_restore.detect.pose import PoseDetector, PoseSettings
from motion_restore.detect.region import Region
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import open_recording
from motion_restore.stamped import to_ns

PLACES_PX = np.random.default_rng(0).uniform(20, 100, (39, 2))
PLACES_PX[25] = 180, 150  # a knee
NEXT_NS = to_ns(1 / 30)
SURE = np.ones(39)


def texture(seed=0):
    noise = np.random.default_rng(seed).integers(0, 256, (32, 32), np.uint8)
    return cv2.resize(noise, (256, 256), interpolation=cv2.INTER_CUBIC)


def flow_from(places_px=PLACES_PX, confidence=SURE, before=None, centre_px=(127.5, 127.5)):
    picture = Picture.from_bgr(cv2.merge([texture()] * 3))
    crop = Region(np.array(centre_px), 256).crop(picture, 256)
    return Flow(0, crop, places_px, confidence, before)


def test_a_small_move_is_followed_and_a_large_one_is_left_to_the_network():
    near, far = (np.roll(texture(), (down, 3), (0, 1)) for down in (-2, 12))
    assert flow_from().moved_px(NEXT_NS, near, 8) == pytest.approx(
        np.add(PLACES_PX, (3, -2)), abs=0.1
    )
    assert flow_from().moved_px(NEXT_NS, far, 8) is None


def test_a_point_that_is_covered_stops_the_flow_only_if_it_was_sure():
    covered = texture()
    covered[130:, 130:] = 255
    assert flow_from().moved_px(NEXT_NS, covered, 8) is None
    unsure = flow_from(confidence=np.where(np.arange(39) == 25, 0.3, 1))
    assert unsure.moved_px(NEXT_NS, covered, 8) == pytest.approx(PLACES_PX, abs=0.1)


def test_a_look_that_jumped_is_followed_only_in_a_hurry():
    slipped_px = PLACES_PX + 30 * (np.arange(39) == 25)[:, None]
    slipped = flow_from(slipped_px, before=flow_from())
    assert slipped.reach_px(to_ns(0.02), WITH_OTHER_VIEWS, 0.0) == 0
    assert slipped.reach_px(to_ns(0.02), WITH_OTHER_VIEWS, 0.025) == 8


def test_a_move_of_the_region_is_no_jump_and_the_reach_shrinks_with_time():
    still = flow_from(np.subtract(PLACES_PX, (30, 0)), before=flow_from(), centre_px=(157.5, 127.5))
    reaches_px = [still.reach_px(to_ns(frames / 30), WITH_OTHER_VIEWS, 0.0) for frames in range(4)]
    assert reaches_px == [0, 8, 3, 0]


def test_flow_is_not_tried_where_the_speed_so_far_would_outrun_it():
    flow = flow_from()
    assert flow.moved_px(NEXT_NS, np.roll(texture(), 2, 1), 8) is not None
    assert flow.reach_px(2 * NEXT_NS, WITH_OTHER_VIEWS, 0.0) == 0


@pytest.mark.slow
def test_a_real_squat_at_60_hz_needs_the_network_for_about_half_of_its_frames(data, monkeypatch):
    recording = open_recording(Request([data / "video/lab_squat/video.mp4"], []))
    frames, runs, run = list(islice(recording.frames()[0], 80)), [], Network.run
    monkeypatch.setattr(Network, "run", lambda *given: runs.append(1) or run(*given))
    tracks, counts = [], []
    for settings in (PoseSettings(optical_flow=False), PoseSettings()):
        detector = PoseDetector(pose_weights(), recording.rig, 0, settings)
        tracks.append(np.array([detector.step(frame).pixels for frame in frames]))
        counts.append(len(runs) - sum(counts))
    assert counts[0] >= len(frames)
    assert counts[1] < 0.7 * counts[0]
    assert np.nanmean(np.linalg.norm(tracks[1] - tracks[0], axis=-1)) < 3
