import cv2
import numpy as np
import pytest

from motion_restore.camera.picture import Picture
from motion_restore.detect.region import Region


@pytest.mark.parametrize("side_px", [200, 500, 901, 2300])
@pytest.mark.parametrize("turn_rad", [0.0, 0.7, -2.0])
def test_a_spot_in_the_crop_maps_back_to_its_place(side_px, turn_rad):
    region = Region(np.array([611.3, 402.8]), side_px, turn_rad)
    spot_px = np.array([660, 371])
    image = cv2.circle(np.zeros((721, 1279, 3), np.uint8), spot_px, 30, (255, 255, 255), -1)
    moments = cv2.moments(region.crop(Picture.from_bgr(image), 256).rgb()[..., 0])
    shares = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) / 256
    assert region.to_image(shares) == pytest.approx(spot_px, abs=0.1 * side_px / 256)


def test_a_square_outside_the_image_is_black():
    white = np.full((720, 1280, 3), 255, np.uint8)
    assert not Region(np.array([-3000.0, 100]), 2000).crop(Picture.from_bgr(white), 256).rgb().any()
