import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin

from benchmark.scoring import Errors
from motion_restore.animation.routine import repeated
from motion_restore.cli.main import main
from motion_restore.formats.joints_csv import read_joints
from motion_restore.sim.film import film
from motion_restore.sim.rigs import front_rig
from motion_restore.sources.video import Video
from test.formats.messages import image
from test.sources.test_bag import record

pytestmark = pytest.mark.slow

LIMB_COLUMNS = (
    "shoulder_flexion_deg shoulder_abduction_deg shoulder_elevation_deg elbow_flexion_deg "
    "hip_flexion_deg hip_abduction_deg knee_flexion_deg ankle_dorsiflexion_deg foot_height_m"
)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("José 患者")
    motion = repeated("knee_raise", 1, period_s=1.0, rest_s=0.1).motion(1.7, 15)
    film(motion, front_rig(size_px=(640, 360)), folder)
    return folder


def arguments(folder, out, *more, videos=("cam1.mp4", "cam2.mp4")):
    sources = [folder / name for name in videos]
    words = ["process", *sources, "--calibration", folder / "calibration.toml", "--out", out, *more]
    return list(map(str, words))


def test_real_video_agrees_with_the_four_camera_reference(data, tmp_path):
    clip = data / "video" / "balance"
    assert main(arguments(clip, tmp_path, videos=("cam02.mp4", "cam01.mp4"))) == 0
    frames = list(read_joints(tmp_path / "joints.csv").as_points())
    joint_mm, knee_deg, elbow_deg, _, found = Errors.of(
        frames, read_joints(clip / "reference.csv")
    ).summary()
    assert joint_mm <= 60
    assert knee_deg <= 7
    assert elbow_deg <= 8
    assert found >= 95


def test_the_designed_files_are_written_without_ros(filmed, tmp_path):
    program = (
        "import sys; sys.modules['rclpy'] = None; "
        "from motion_restore.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", program, *arguments(filmed, tmp_path, "--overlay")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""

    count = len(read_joints(filmed / "joints.csv"))
    summary = json.loads((tmp_path / "summary.json").read_text())
    expected = {"format": 1, "frames": count, "tracked_fraction": 1.0, "warnings": []}
    assert {key: summary[key] for key in expected} == expected
    assert np.isfinite(read_joints(tmp_path / "joints.csv").positions_m).all()
    assert (tmp_path / "angles.csv").read_text().splitlines()[0].split(",") == [
        "time_s",
        *(f"{side}_{column}" for side in ("left", "right") for column in LIMB_COLUMNS.split()),
        *(f"trunk_{name}_deg" for name in ("flexion", "side_bend", "rotation")),
        *(f"{side}_{at}_rotation_deg" for side in ("left", "right") for at in ("shoulder", "hip")),
        *(f"neck_{name}_deg" for name in ("flexion", "side_bend", "rotation")),
    ]
    assert Video(tmp_path / "overlay.mp4").frame_count == count


def refusal(words, out, capfd):
    """Run a command that must fail over earlier results, and return its one message."""
    out.mkdir()
    (out / "joints.csv").write_text("earlier")
    assert main(words) == 2
    assert {path.name: path.read_text() for path in out.iterdir()} == {"joints.csv": "earlier"}
    (message,) = capfd.readouterr().err.splitlines()
    return message


@pytest.mark.parametrize("name", ["cam2.mp4", "calibration.toml", "pose_detection.tflite"])
@pytest.mark.parametrize(
    "content", [None, b"", b"\x00\xff junk" * 50], ids=["missing", "empty", "junk"]
)
def test_a_bad_file_is_named_and_earlier_results_stay(filmed, tmp_path, capfd, name, content):
    folder = shutil.copytree(filmed, tmp_path / "in")
    (folder / name).unlink(missing_ok=True)
    if content is not None:
        (folder / name).write_bytes(content)
    words = arguments(folder, tmp_path / "out", "--models", folder)
    assert name in refusal(words, tmp_path / "out", capfd)


@pytest.mark.parametrize(
    ("videos", "more", "cause"),
    [
        (["cam1.mp4", "cam1.mp4"], [], "identical"),
        (["cam1.mp4", "cam2.mp4"], ["--cameras", "cam2", "cam1"], "swapped"),
        (["cam1.mp4"], ["--cameras", "cam1", "cam2"], "each"),
        (["cam1.mp4", "cam2.mp4"], ["--offsets", "0", "100"], "do not overlap"),
    ],
)
def test_wrong_sources_are_refused_with_the_cause(filmed, tmp_path, capfd, videos, more, cause):
    words = arguments(filmed, tmp_path / "out", *more, videos=videos)
    assert cause in refusal(words, tmp_path / "out", capfd)


@pytest.mark.parametrize("height", ["172", "nan", "tall"])
def test_a_height_that_is_not_in_metres_is_refused(filmed, tmp_path, capfd, height):
    with pytest.raises(SystemExit, match="2"):
        main(arguments(filmed, tmp_path, "--height", height))
    assert f"{height} is not a height in metres" in capfd.readouterr().err


@pytest.mark.parametrize("storage", [StoragePlugin.MCAP, StoragePlugin.SQLITE3])
def test_a_bag_of_images_gives_what_its_videos_give(filmed, tmp_path, storage):
    stamped = [
        (f"/usb/{name}/image_raw", 10**12 + frame.stamp_ns, frame.image_bgr)
        for name in ("cam1", "cam2")
        for frame in Video(filmed / f"{name}.mp4")
    ]
    stamped.sort(key=lambda item: item[1])
    messages = [(topic, image(pixels, stamp_ns=ns)) for topic, ns, pixels in stamped]
    record(tmp_path / "bag", messages, storage)
    assert main(arguments(filmed, tmp_path / "a", videos=[tmp_path / "bag"])) == 0
    assert main(arguments(filmed, tmp_path / "b")) == 0
    from_bag, from_videos = (read_joints(tmp_path / name / "joints.csv") for name in "ab")
    np.testing.assert_allclose(from_bag.times_s, from_videos.times_s)
    # The bag's colours were rounded before the crop was taken, and the video's after it.
    apart_m = np.abs(from_bag.positions_m - from_videos.positions_m)
    assert apart_m.mean() < 0.003
    assert apart_m.max() < 0.03
