import numpy as np
import pytest
from numpy.testing import assert_allclose

from motion_restore.errors import InputError
from motion_restore.formats.motion import read_capture

TWO = """PathFileType|4|(X/Y/Z)|two.trc
DataRate|CameraRate|NumFrames|NumMarkers|Units
100.0|100.0|3|2|mm
Frame#|Time|LKNE|||RKNE||
||X1|Y1|Z1|X2|Y2|Z2

1|0.00|1.5|2|3|4|5|6
2|0.01||||4|5|6
3|0.02|1.5|2|3|||
""".replace("|", "\t")
GAP = [np.nan] * 3
POSITIONS = [[[1.5, 2, 3], [4, 5, 6]], [GAP, [4, 5, 6]], [[1.5, 2, 3], GAP]]
VARIANTS = {
    "plain": TWO,
    "windows": "\ufeff" + TWO.replace("\n", "\t\r\n"),
    "commas": TWO.replace("\t", ","),
    "semicolons": TWO.replace("\t", ";").replace(".", ",").replace("\n\n", "\n;;;;\n"),
    "spaces": TWO.replace("1\t\t\t", "1 NaN NaN NaN")
    .replace("3\t\t\t", "3 NaN NaN NaN")
    .replace("\t", " "),
    "short last row": TWO.replace("3\t\t\t", "3"),
    "names side by side": TWO.replace("LKNE\t\t", "LKNE"),
    "coarse times": TWO.replace("0.01", "0.00"),
    "milliseconds": TWO.replace("0.01", "10").replace("0.02", "20"),
}


def read(tmp_path, text):
    (tmp_path / "two.trc").write_bytes(text.encode())
    return read_capture(tmp_path / "two.trc")


@pytest.mark.parametrize("variant", VARIANTS)
def test_gaps_stay_under_their_own_marker(tmp_path, variant):
    capture = read(tmp_path, VARIANTS[variant])
    assert (capture.names, capture.unit_m) == (("LKNE", "RKNE"), 0.001)
    assert_allclose(capture.positions, POSITIONS)
    assert_allclose(capture.times_s, [0, 0.01, 0.02])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TWO.replace("\t", " "), "Line 8 has 5 cells"),
        (TWO.replace("\t", ",").replace("1.5", "1,5"), "Line 7 has 9 cells"),
        (TWO.replace("1.5", "#REF!"), "Line 7 has '#REF!'"),
        (TWO.replace("3\t0.02", "1\t0.00"), "Sort the rows"),
        (TWO.replace("Frame#", "Row"), "row of Frame#"),
    ],
)
def test_an_ambiguous_table_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
