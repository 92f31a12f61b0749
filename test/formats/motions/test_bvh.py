import pytest
from numpy.testing import assert_allclose

from motion_restore.errors import InputError
from motion_restore.formats.motion import read_capture

# The root turns about z and then about its new x. The elbow's position channels replace its offset.
ARM = """HIERARCHY
ROOT Upper arm
{
  OFFSET 9 9 9
  CHANNELS 6 Zrotation Xrotation Yrotation Xposition Yposition Zposition
  JOINT Elbow
  {
    OFFSET 0 5 0
    CHANNELS 4 Xposition Yposition Zposition Yrotation
    End Site
    {
      OFFSET 0.5 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.033333
0 0 0 0 0 0 0 2 0 0
90 90 0 1 0 0 0 3 0 90
"""
POSITIONS = [[[0, 0, 0], [0, 2, 0], [0.5, 2, 0]], [[1, 0, 0], [1, 0, 3], [0.5, 0, 3]]]


def read(tmp_path, text):
    (tmp_path / "arm.bvh").write_bytes(text.encode())
    return read_capture(tmp_path / "arm.bvh")


@pytest.mark.parametrize(
    "text",
    [
        ARM,
        "\ufeff" + ARM.replace("\n", "\r\n\r\n"),
        ARM.replace("\n  {", " {").replace("End Site", "End site").replace("rotation", "ROTATION"),
        ARM.replace(".", ","),
        ARM.replace("Frames: 2", "Frames: 3"),
    ],
    ids=["plain", "windows", "braces and case", "decimal commas", "one frame promised too many"],
)
def test_positions_follow_the_channels(tmp_path, text):
    capture = read(tmp_path, text)
    assert capture.names == ("Upper arm", "Elbow", "Elbow_end")
    assert_allclose(capture.positions, POSITIONS, atol=1e-12)
    assert capture.times_s[1] == 1 / 30


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("OFFSET 0 5 0", "OFFSET 0 5", "Line 8 does not fit"),
        ("Yrotation\n    End", "Wrotation\n    End", "Line 9 does not fit"),
        ("0 3 0 90", "0 3 0", "Line 20 has 9 values"),
        ("0 3 0 90", "0 3 0 ninety", "Line 20 has 'ninety'"),
        ("0.033333", "30", "Frame Time is 30"),
        ("Frames: 2", "Frames: 200", "promises 200 frames, but 2"),
        ("Frames: 2\n", "", '"Frames:"'),
    ],
)
def test_a_fault_is_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, ARM.replace(old, new))
