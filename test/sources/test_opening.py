import re
import threading
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

from motion_restore.camera.rig import Rig
from motion_restore.errors import InputError
from motion_restore.formats.calibration import read_lenses, write_calibration
from motion_restore.formats.messages.images import decode_picture
from motion_restore.sim.rigs import front_rig
from motion_restore.sources import attached
from motion_restore.sources.address import Address, Kind
from motion_restore.sources.assignment import assign, follow_devices
from motion_restore.sources.opening import Request
from motion_restore.sources.recording import open_recording
from motion_restore.sources.stream import Stream
from motion_restore.sources.video import Video

RIG = front_rig((30, 0, -30))
# Character devices that every machine has, in the place of webcams. Nothing opens them.
FIRST, SECOND, THIRD = "/dev/null", "/dev/zero", "/dev/full"


def addresses(*texts):
    return list(map(Address.from_text, texts))


def named(*names, devices=("", "", "")):
    return [
        replace(c, name=n, device=d) for c, n, d in zip(RIG.cameras, names, devices, strict=False)
    ]


def names(cameras):
    return [camera.name for camera in cameras]


@pytest.mark.parametrize(
    ("text", "kind", "shown"),
    [
        ("0", Kind.DEVICE, "/dev/video0"),
        ("/dev/v4l/by-id/usb-C920-video-index0", Kind.DEVICE, None),
        ("RTSP://user:s@cret@localhost:554/live?key=1", Kind.STREAM, "rtsp://localhost:554/live"),
        ("/left/image_raw", Kind.TOPIC, None),
        ("José 患者/left cam.mp4", Kind.FILE, None),
        ("12:30.mp4", Kind.FILE, None),
    ],
)
def test_a_source_is_known_by_its_name_and_shown_without_secrets(text, kind, shown):
    address = Address.from_text(text)
    assert (address.kind, str(address)) == (kind, shown or text)


def test_a_file_named_like_a_device_is_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("0").touch()
    assert Address.from_text("0").kind is Kind.FILE


def test_videos_take_the_cameras_that_their_names_suggest():
    assert names(assign(addresses("cam_03.mp4", "cam_01.mp4"), RIG.cameras, None)) == [
        "cam3",
        "cam1",
    ]
    assert names(assign(addresses("a.mp4"), RIG.cameras, ["cam2"])) == ["cam2"]
    with pytest.raises(InputError, match=r"Which camera is a\.mp4"):
        assign(addresses("a.mp4"), RIG.cameras, None)


def test_devices_in_the_other_order_exchange_their_cameras():
    cameras = named("video0", "video2")
    assert names(assign(addresses("2", "0"), cameras, None)) == ["video0", "video2"]


def test_remembered_webcams_are_followed_to_their_new_numbers(tmp_path):
    write_calibration(tmp_path / "rig.toml", Rig(tuple(named("a", "b", devices=(FIRST, SECOND)))))
    cameras = read_lenses(tmp_path / "rig.toml")
    assert names(assign(addresses(SECOND, FIRST), cameras, None)) == ["b", "a"]
    assert follow_devices(addresses(SECOND, FIRST), cameras) == (addresses(SECOND, FIRST), [])
    for given in (addresses(THIRD, FIRST), []):
        followed, [note] = follow_devices(given, cameras)
        assert followed == addresses(FIRST, SECOND)
        assert f"b at {SECOND}" in note


@pytest.mark.parametrize(("serials", "kind"), [(2, "by-id"), (1, "by-path")])
def test_twins_without_serial_numbers_are_known_by_their_port(tmp_path, monkeypatch, serials, kind):
    monkeypatch.setattr(attached, "LINKS", tmp_path)
    for folder, count in (("by-id", serials), ("by-path", 2)):
        (tmp_path / folder).mkdir()
        for number, device in enumerate((FIRST, SECOND)[:count]):
            (tmp_path / folder / f"usb-{number}").symlink_to(device)
    assert attached.stable_path(Path(FIRST)) == tmp_path / kind / "usb-0"


def test_a_padded_jpeg_decodes_in_silence(capfd):
    jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), (200, 90, 20), np.uint8))[1].tobytes()
    image = decode_picture(jpeg[:-2] + bytes([1] * 40) + jpeg[-2:]).as_bgr()
    assert image[20, 30] == pytest.approx((200, 90, 20), abs=4)
    assert capfd.readouterr().err == ""


def phone_video(path, codec="libx264", **tags):
    """One second at 30 Hz, bright on its left."""
    image = np.zeros((64, 96, 3), np.uint8)
    image[:, :48] = 220
    with av.open(str(path), "w", options={"movflags": "use_metadata_tags"}) as container:
        container.metadata.update(tags)
        stream = container.add_stream(codec, Fraction(30), {"x265-params": "log-level=none"})
        stream.width, stream.height = 96, 64
        stream.pix_fmt = "yuv420p10le" if codec == "libx265" else "yuv420p"
        for _ in range(30):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        container.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("tags", "flag"), [({"com.android.capture.fps": "240.000000"}, 0), ({}, 8)], ids=["tag", "flag"]
)
def test_slow_motion_gets_the_times_of_life(tmp_path, tags, flag):
    recording = open_recording(Request([phone_video(tmp_path / "a.mp4", **tags)], slow_motion=flag))
    assert [frame.time_s for frame in recording.frames()[0]] == pytest.approx(np.arange(30) / 240)
    assert "8 times slower" in recording.warnings[0]


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_phones_hevc_gives_its_lens_and_may_be_mirrored(tmp_path, mirrored):
    tags = {"com.apple.quicktime.camera.focal_length.35mm_equivalent": "26"}
    video = phone_video(tmp_path / "a.mov", "libx265", **tags)
    recording = open_recording(Request([video], mirrored=mirrored))
    assert recording.rig.cameras[0].focal_px == pytest.approx(26 / 43.27 * np.hypot(96, 64))
    image = next(recording.frames()[0]).image_bgr
    assert image[30, 90 if mirrored else 5] == pytest.approx([220] * 3, abs=6)


def test_pixels_that_are_not_square_are_shown_as_a_player_does(data):
    folder = data / "cases/video/anamorphic"
    assert Video(folder / "cam1.mp4").size_px == (640, 360)
    recording = open_recording(Request(sorted(folder.glob("*.mp4")), [folder / "calibration.toml"]))
    assert next(recording.frames()[1]).size_px == (640, 360)


@pytest.mark.parametrize("bag", ["bag_zstd", "bag_extra"])
def test_the_calibrated_cameras_are_picked_from_all_that_a_bag_holds(data, bag):
    recording = open_recording(
        Request([data / "cases/video" / bag], [data / "cases/rigs/bags.toml"])
    )
    topics = [source.topic for source in recording.sources]
    assert topics == ["/cam1/image_raw/compressed", "/cam2/image_raw/compressed"]


def test_a_bags_cameras_can_be_named_or_left_out(data, tmp_path):
    cameras = read_lenses(data / "cases/rigs/bags.toml")
    rig = Rig(tuple(replace(c, name=n) for c, n in zip(cameras, ("door", "window"), strict=True)))
    write_calibration(tmp_path / "rig.toml", rig)
    request = Request([data / "cases/video/bag_extra"], [tmp_path / "rig.toml"])
    with pytest.raises(InputError, match=r"/robot/head/image_raw/compressed\. Say which"):
        open_recording(request)
    recording = open_recording(replace(request, cameras=["window", "door", "-"]))
    assert recording.rig.names == ("window", "door")


@contextmanager
def phone():
    """Serve MJPEG as a phone's app does. Each connection is brighter, and soon breaks."""
    greys = iter(range(40, 250, 40))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/video":
                return self.send_error(401)
            jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), next(greys, 250), np.uint8))[1]
            part = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n%b\r\n" % jpeg.tobytes()
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            return self.wfile.write(part * 10)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_a_network_camera_is_connected_again():
    with phone() as host:
        stream = Stream(Address.from_text(f"http://{host}/video"))
        brighter = next(frame for frame in stream.frames() if frame.image_bgr.mean() > 60)
        stream.close()
    assert stream.size_px == brighter.size_px == (64, 48)


def test_a_refusal_is_named_without_the_password():
    with phone() as host, pytest.raises(InputError, match=re.escape(f"http://{host}/x ")) as caught:
        Stream(Address.from_text(f"http://user:secret@{host}/x"))
    assert "secret" not in str(caught.value)
