from itertools import islice

import cv2
import numpy as np
import pytest

from motion_restore.assets.weights import pose_weights
from motion_restore.detect.flow import shifts_px
from motion_restore.detect.network import Network
from motion_restore.detect.pose import PoseDetector, PoseSettings
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import open_recording

POINTS_PX = np.array([[60.0, 80.0], [180.0, 150.0]])
BOTH = np.array([True, True])


def texture(seed):
    noise = np.random.default_rng(seed).integers(0, 256, (32, 32), np.uint8)
    return cv2.resize(noise, (256, 256), interpolation=cv2.INTER_CUBIC)


def shifts(after, needed=BOTH, unmoved_px=POINTS_PX):
    return shifts_px((texture(0), after), (POINTS_PX, unmoved_px), needed, 8.0)


def test_a_small_move_is_followed_and_a_large_one_is_left_to_the_network():
    near, far = (np.roll(texture(0), (down, 3), (0, 1)) for down in (-2, 12))
    assert shifts(near) == pytest.approx(np.array([[3, -2]] * 2), abs=0.1)
    assert shifts(far) is None


def test_a_move_of_the_crop_is_no_move_of_the_person():
    moved = shifts(np.roll(texture(0), 21, 1), unmoved_px=POINTS_PX + np.array([20, 0]))
    assert moved == pytest.approx(np.array([[1, 0]] * 2), abs=0.1)


def test_a_point_that_is_covered_stops_the_flow_only_if_it_is_needed():
    covered = texture(0)
    covered[120:, 120:] = 255
    assert shifts(covered) is None
    assert not shifts(covered, np.array([True, False])).round().any()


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
