import cv2
import numpy as np
import pytest

from motion_restore.errors import InputError
from motion_restore.sources.video import MAX_SIDE_PX, Video, VideoWriter
from test.sources.videos import write_video

PICTURE = np.zeros((48, 64, 3), np.uint8)
PICTURE[:24, :32] = (30, 60, 220)  # red at the top left


def assert_shows_picture(frame):
    assert np.abs(frame.image_bgr.astype(int) - PICTURE).mean() < 3


def test_what_is_written_is_read_under_any_name(tmp_path):
    path = tmp_path / "José 患者 12:30 left cam.mp4"
    with VideoWriter(path, 30000 / 1001) as writer:
        for _ in range(10):
            writer.write(PICTURE)
    video = Video(path)
    frames = list(video)
    assert (video.size_px, video.frame_count, video.damage) == ((64, 48), 10, None)
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(10) * 1001 / 30000)
    assert_shows_picture(frames[-1])


@pytest.mark.parametrize("tag_deg", [90, 180, 270])
def test_a_rotation_tag_gives_the_upright_picture(tmp_path, tag_deg):
    video = Video(write_video(tmp_path / "phone.mp4", [PICTURE], [0], tag_deg=tag_deg))
    assert video.size_px == (64, 48)
    assert_shows_picture(next(iter(video)))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".mov"])
def test_each_frame_keeps_its_own_time_from_the_first(tmp_path, suffix):
    times_s = np.array([0.5, 0.52, 0.6, 0.61, 0.9, 0.93])
    video = Video(write_video(tmp_path / f"variable{suffix}", [PICTURE] * 6, times_s))
    assert [frame.time_s for frame in video] == pytest.approx(times_s - 0.5, abs=1e-3)
    assert video.damage is None


def test_a_truncated_video_gives_what_is_there_and_says_how_much(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (60, 48, 64, 3), np.uint8)
    path = write_video(tmp_path / "cut.mkv", noise, np.arange(60) / 30)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video = Video(path)
    count = len(list(video))
    assert 25 <= count <= 31
    assert f"read {count} of 60 frames" in video.damage


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", None, "does not exist"),
        ("a.mp4", b"", "is empty"),
        ("a.mp4", b"not a video" * 99, "cannot be read"),
        ("a.txt", b"not a video\n" * 99, "cannot be read"),
    ],
)
def test_a_file_that_is_no_video_is_named(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name} {cause}"):
        Video(tmp_path / name)


def test_a_picture_past_the_limit_is_refused(tmp_path):
    path = write_video(tmp_path / "wide.mp4", [np.zeros((16, MAX_SIDE_PX + 16, 3), np.uint8)], [0])
    with pytest.raises(InputError, match=f"the limit is {MAX_SIDE_PX}"):
        Video(path)


def test_playback_starts_anywhere_and_skips_unwanted_frames(tmp_path):
    greys = [np.full((48, 64, 3), level // 2, np.uint8) for level in range(400)]
    video = Video(write_video(tmp_path / "long.mp4", greys, 2 + np.arange(400) / 10))
    frames = list(video.frames(30 * 10**9, lambda stamp_ns: stamp_ns % (5 * 10**9) == 0))
    assert [frame.time_s for frame in frames] == [30, 35]
    assert [frame.image_bgr.mean() for frame in frames] == pytest.approx([150, 175], abs=3)


def drifting(path, times_s):
    scene = cv2.resize(np.random.default_rng(0).integers(0, 256, (8, 30, 3), np.uint8), (300, 48))
    images = [scene[:, index : index + 64] for index in range(len(times_s))]
    return Video(write_video(path, images, times_s, preset="superfast"))


@pytest.mark.parametrize("every", [2, 3, 4])
def test_thinning_spares_frames_between_and_changes_none(tmp_path, every):
    video = drifting(tmp_path / "fast.mp4", np.arange(97) / 60)
    whole = {frame.stamp_ns: frame.image_bgr for frame in video}
    thinned = {frame.stamp_ns: frame.image_bgr for frame in video.frames(every=every)}
    assert np.diff(list(thinned)).max() < (every + 0.5) / 60 * 1e9
    assert len(thinned) < 0.8 * len(whole)
    assert all((image == whole[stamp_ns]).all() for stamp_ns, image in thinned.items())
    assert video.damage is None


@pytest.mark.parametrize("name", ["dim.mp4", "dim.mkv"])
def test_thinning_keeps_the_frames_of_a_slow_stretch(tmp_path, name):
    times_s = np.r_[np.arange(150), 151 + 2 * np.arange(30)] / 60
    video = drifting(tmp_path / name, times_s)
    assert sum(2.6 < frame.time_s < 3.4 for frame in video.frames(every=2)) == 24


def test_an_avi_with_frames_out_of_order_is_read_whole_and_in_order(tmp_path):
    levels, times_s = range(0, 240, 4), np.arange(60) / 30
    with VideoWriter(tmp_path / "reordered.avi", 30) as writer:
        for level in levels:
            writer.write(np.full((48, 64, 3), level, np.uint8))
    frames = list(video := Video(tmp_path / "reordered.avi"))
    assert [frame.time_s for frame in frames] == pytest.approx(times_s)
    assert [frame.image_bgr.mean() for frame in frames] == pytest.approx(levels, abs=3)
    assert video.damage is None
