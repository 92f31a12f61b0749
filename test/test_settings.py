import math

import pytest

from motion_restore.detect.pose import PoseSettings
from motion_restore.errors import InputError


@pytest.mark.parametrize("value", [-0.1, 1.1, math.nan])
def test_a_value_out_of_range_is_refused_with_the_range(value):
    with pytest.raises(InputError, match=rf"min_presence is {value}\. .* from 0\.0 to 1\.0"):
        PoseSettings(min_presence=value)


def test_an_unknown_word_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"'middle'\. Choose from: centre, left, right"):
        PoseSettings(patient="middle")
