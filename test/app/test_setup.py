import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from motion_restore.app.site import Site
from motion_restore.app.station import Station
from motion_restore.formats.calibration import read_calibration
from motion_restore.view.settings import ViewerSettings
from test.app.browser import opened, press
from test.app.conftest import finished
from test.calibrate import boards
from test.sources.videos import write_video


@pytest.fixture
def started(monkeypatch):
    """The sources of each graph that the pages ask for, none of which is run."""
    sources = []
    monkeypatch.setattr(Station, "start", lambda station: sources.append(station.sources))
    return sources


def next_start(app):
    station = Site(ViewerSettings(), app.site.folder).station
    station.use_kept_rig()
    return station


def test_one_camera_is_seen_chosen_and_kept(app, started, tmp_path):
    video = str(tmp_path / "grey.mp4")
    write_video(tmp_path / "grey.mp4", [np.full((48, 64, 3), 90, np.uint8)] * 3, np.arange(3) / 10)
    assert app.get("/setup/still.jpg", params={"source": video}).status_code == 400
    assert "at least one" in app.post("/setup/choose", data={"source": video}).json()["error"]
    app.site.station.given = [video]
    jpeg = app.get("/setup/still.jpg", params={"source": video}).content
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), 0) == pytest.approx(90, abs=4)
    app.post("/setup/choose", data={"source": video})
    assert (started, next_start(app).sources) == ([[video]], [video])


@pytest.mark.slow
def test_in_a_browser_one_of_two_cameras_is_used_and_both_are_offered_a_calibration(
    app, started, chromium
):
    app.site.station.given = ["a.mp4", "b.mp4"]
    with opened(chromium, app.server.url) as page:
        page.goto("/setup")
        expect(page.get_by_role("button", name="Calibrate these cameras")).to_be_visible()
        page.get_by_label("b.mp4").uncheck()
        expect(page.get_by_label("A square's side")).to_be_hidden()
        press(page, "Use this camera")
        expect(page.get_by_role("heading", name="In use")).to_be_visible()
    assert started == [["a.mp4"]]


@pytest.mark.slow
def test_two_cameras_are_calibrated_and_used_only_once_kept(app, started, tmp_path):
    videos, times_s = [tmp_path / "a.mp4", tmp_path / "b.mp4"], 0.5 * np.arange(24)
    for video, camera in zip(videos, boards.RIG.cameras, strict=True):
        write_video(video, [boards.photograph(camera, boards.waved(t)) for t in times_s], times_s)
    app.site.station.given = sources = list(map(str, videos))
    begun = app.post("/setup/choose", data={"source": sources, "square_mm": "48"})
    assert "Used the" in finished(app, begun)
    assert next_start(app).sources == []
    app.post(f"{begun.json()['go']}/keep")
    assert started[-1] == next_start(app).sources == sources
    assert "cam2: cam1에서" in app.get("/setup?language=ko").text
    kept = read_calibration(app.site.station.rig / "calibration.toml")
    found_m, true_m = (
        np.linalg.norm(rig.cameras[0].position_m - rig.cameras[1].position_m)
        for rig in (kept, boards.RIG)
    )
    assert found_m == pytest.approx(true_m, rel=0.02)
    assert list(app.site.folder.rglob("*.jpg")) == []
