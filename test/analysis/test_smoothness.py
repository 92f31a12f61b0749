import numpy as np
import pytest

from motion_restore.analysis.smoothness import movement_sparc, sparc


def test_the_published_value():
    assert sparc(np.exp(-5 * np.arange(-1, 1, 0.01) ** 2), 100) == pytest.approx(-1.41403, abs=1e-5)


def test_stillness_and_too_few_frames_have_no_smoothness():
    assert np.isnan(movement_sparc(np.arange(30) / 30, np.zeros(30)))
    assert np.isnan(movement_sparc(np.arange(3) / 30, np.arange(3.0)))
