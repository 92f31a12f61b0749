"""The pose detector on real people, where a network that is fed by its own answer can stray."""

from collections import Counter
from itertools import islice

import numpy as np
import pytest

from motion_restore.body.joints import Joint
from motion_restore.camera.frame import Frame
from motion_restore.detect.finder import PersonFinder
from motion_restore.detect.landmarks import LandmarkNetwork
from motion_restore.detect.network import Network
from motion_restore.pipeline.detection import Detection
from motion_restore.pipeline.detectors import Choice, detector_named
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import open_recording
from motion_restore.stamped import to_ns

pytestmark = pytest.mark.slow


def test_every_view_follows_the_same_one_of_two_people(data):
    folder = data / "cases/video/two_people"
    videos = sorted(map(str, folder.glob("*.mp4")))
    recording = open_recording(Request(videos, [folder / "calibration.qca.txt"]))
    pixels = np.array([[view.pixels for view in track] for track in Detection().run(recording)])
    trunks_px, rig = pixels[:, :, [Joint.PELVIS, Joint.NECK]], recording.rig
    rays = rig.rays(trunks_px)
    assert rig.misses_m(rays, rig.intersect(rays)).max() < 0.05


def test_a_deep_squat_is_followed_for_one_run_of_the_network_a_frame(data, monkeypatch):
    recording = open_recording(Request([str(data / "video/lab_squat/video.mp4")]))
    (detector,) = detector_named("pose").stages(recording.rig, Choice())
    first, *rest = islice(recording.frames()[0], 0, 180, 6)
    detector.step(first)
    runs = Counter()
    for network, name in ((PersonFinder, "find"), (LandmarkNetwork, "look")):
        run = getattr(network, name)
        monkeypatch.setattr(network, name, lambda *a, n=name, f=run: runs.update([n]) or f(*a))
    hips_px = np.array([detector.step(frame).pixels[Joint.PELVIS, 1] for frame in rest])
    assert np.ptp(hips_px) > 80  # NaN if a frame was lost
    assert runs["look"] == len(rest)
    assert runs["find"] <= 2


@pytest.mark.parametrize(("presence", "found"), [(0.6, False), (0.9, True)])
def test_a_faint_figure_where_the_patient_once_stood_is_no_person(
    data, monkeypatch, presence, found
):
    recording = open_recording(Request([str(data / "video/lab_squat/video.mp4")]))
    (detector,) = detector_named("pose").stages(recording.rig, Choice())
    frame, run = next(recording.frames()[0]), Network.run
    assert not detector.step(frame).lost
    assert detector.step(Frame.from_bgr(to_ns(1), 0 * frame.image_bgr)).lost

    def doubtful(network, crop):
        landmarks, _, *rest = run(network, crop)
        return [landmarks, [presence], *rest]

    monkeypatch.setattr(PersonFinder, "find", lambda *_: [])
    monkeypatch.setattr(Network, "run", doubtful)
    assert detector.step(frame.at(to_ns(2))).lost != found
