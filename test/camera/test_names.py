import pytest

from motion_restore.camera.names import match_cameras, ros_names
from motion_restore.errors import InputError


@pytest.mark.parametrize(
    ("names", "sources", "indices"),
    [
        (["cam01", "cam02"], ["cam02.mp4", "cam01.mp4"], [1, 0]),
        (["cam01", "cam02"], ["CAM 2.MOV", "Cam_1.mov"], [1, 0]),
        (["cam1", "cam10", "cam2"], ["squat_cam10.mp4", "squat_cam1.mp4"], [1, 0]),
        (["left", "right"], ["José 患者/right cam.mp4", "José 患者/left cam.mp4"], [1, 0]),
        (["left", "right"], ["/stereo/right/image_raw", "/stereo/left/image_raw"], [1, 0]),
        (["left", "right"], ["/dev/video2", "/dev/video0"], [0, 1]),
        (["cam0", "cam1"], ["cam01.mp4", "cam02.mp4"], [0, 1]),
        (["cam1", "cam2"], ["cam0.mp4", "cam1.mp4"], [0, 1]),
        (["left", "right"], ["other.mp4", "left.mp4"], [1, 0]),
    ],
)
def test_sources_find_their_cameras(names, sources, indices):
    assert match_cameras(names, sources) == indices


@pytest.mark.parametrize(
    ("chosen", "message"),
    [(["a"], "1 name"), (["a", "a"], "twice"), (["a", "c"], "Choose from: a, b")],
)
def test_a_faulty_choice_is_explained(chosen, message):
    with pytest.raises(InputError, match=message):
        match_cameras(["a", "b"], ["x", "y"], chosen)


def test_more_sources_than_cameras_are_refused():
    with pytest.raises(InputError, match="only 2"):
        match_cameras(["a", "b"], ["x", "y", "z"])


def test_ros_names_are_valid_and_unique():
    names = ["left", "José cam", "0", "患者", "left!"]
    assert ros_names(names) == ("left", "Jose_cam", "cam_0", "cam_3", "left_4")
