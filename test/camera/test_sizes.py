from dataclasses import replace

import numpy as np
import pytest

from motion_restore.camera.sizes import UNKNOWN_SIZE, fit_to_size
from motion_restore.errors import InputError
from motion_restore.sim.rigs import front_rig

CAMERA = front_rig(size_px=(1920, 1088), seed=1).cameras[0]
POINT_M = np.array([0.3, 0.5, 1.7])


@pytest.mark.parametrize(
    ("size_px", "scale", "words"),
    [
        ((960, 544), 1 / 2, "rescaled."),
        ((1920, 1080), 1, "codec padding"),
        ((1280, 720), 2 / 3, "rescaled, allowing"),
    ],
)
def test_a_point_lands_where_the_resized_image_shows_it(size_px, scale, words):
    camera, note = fit_to_size(CAMERA, size_px)
    assert camera.project(POINT_M) == pytest.approx((CAMERA.project(POINT_M) + 0.5) * scale - 0.5)
    assert camera.size_px == size_px
    assert words in note


@pytest.mark.parametrize(
    ("size_px", "words"), [((640, 480), "another shape"), ((1080, 1920), "on its side")]
)
def test_another_shape_is_refused(size_px, words):
    with pytest.raises(InputError, match=words):
        fit_to_size(CAMERA, size_px)


def test_an_unstated_size_must_suit_the_optical_centre():
    camera = replace(CAMERA, size_px=UNKNOWN_SIZE)
    assert fit_to_size(camera, (1920, 1080))[0].size_px == (1920, 1080)
    with pytest.raises(InputError, match="states no image size"):
        fit_to_size(camera, (1280, 720))
