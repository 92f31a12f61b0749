import numpy as np
import pytest

from motion_restore.library.clip import Clip
from motion_restore.library.features import FEATURE_COUNT, FEATURE_VERSION, describe, mirror
from test.library.motions import perform


@pytest.mark.parametrize("name", ["side_lunge", "shoulder_flexion", "trunk_rotation"])
def test_mirrored_features_are_those_of_the_mirrored_clip(name):
    clip = Clip.from_motion(perform(name, 1))
    np.testing.assert_allclose(mirror(describe(clip)), describe(clip.mirrored()), atol=1e-6)


def test_features_change_only_with_their_version():
    waves = np.sin(np.arange(30)[:, None] * np.linspace(0.05, 0.6, 63) + np.arange(63))
    clip = Clip(waves[:, :60].reshape(30, 20, 3), waves[:, 60:], np.ones(20, bool), 1.0)
    checksum = describe(clip) @ np.cos(np.arange(FEATURE_COUNT))
    assert (FEATURE_VERSION, checksum) == (1, pytest.approx(-1.35583, abs=1e-4))
