"""One calibrated camera. Its axes are optical: x right, y down, z forward."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.vectors import unit

# OpenCV's default of 5 iterations leaves pixels of error in the corners of a wide lens.
_UNDISTORT_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-4)


@dataclass(frozen=True, eq=False)
class Camera:
    """Intrinsics, and the pose x_camera = world_to_camera x_world + translation_m.

    `size_px` is width and height. `distortions` are in OpenCV's order: 4 equidistant
    coefficients if `fisheye`, else 4, 5, 8, 12 or 14 of the pinhole model. `focal_spread` is
    the relative standard deviation of a focal length that was not calibrated. `device` is the
    stable path of the webcam that was calibrated, if it was one. `tilt_spread_rad` is the
    standard deviation of the vertical that its calibration states.
    """

    name: str
    size_px: tuple[int, int]
    matrix: FloatArray
    distortions: FloatArray = field(default_factory=lambda: np.zeros(5))
    world_to_camera: FloatArray = field(default_factory=lambda: np.eye(3))
    translation_m: FloatArray = field(default_factory=lambda: np.zeros(3))
    fisheye: bool = False
    focal_spread: float = 0.0
    device: str = ""
    tilt_spread_rad: float = 0.0

    @property
    def position_m(self) -> FloatArray:
        """[3]: the optical centre in the world."""
        return -self.world_to_camera.T @ self.translation_m

    @property
    def focal_px(self) -> float:
        """The mean of the two focal lengths."""
        return float(self.matrix[0, 0] + self.matrix[1, 1]) / 2

    def project(self, points_m: FloatArray) -> FloatArray:
        """Map world points [..., 3] to pixels [..., 2]; NaN if missing or behind the camera."""
        in_camera = (points_m @ self.world_to_camera.T + self.translation_m).reshape(-1, 1, 3)
        pixels = np.full((len(in_camera), 2), np.nan)
        ahead = in_camera[:, 0, 2] > 0
        if ahead.any():
            project = cv2.fisheye.projectPoints if self.fisheye else cv2.projectPoints
            zero = np.zeros(3)
            projected = project(in_camera[ahead], zero, zero, self.matrix, self.distortions)[0]
            pixels[ahead] = projected.reshape(-1, 2)
        return pixels.reshape(*points_m.shape[:-1], 2)

    def normalise(self, pixels: FloatArray) -> FloatArray:
        """Map pixels [..., 2] to undistorted (x/z, y/z) in the camera's frame. NaN stays NaN."""
        flat = np.asarray(pixels, np.float64).reshape(-1, 1, 2)
        if not len(flat):
            return np.zeros(pixels.shape)
        # A fisheye's solver gives a number even for NaN, which the product turns back.
        return np.asarray(self._undistort(flat) + 0 * flat).reshape(pixels.shape)

    def rays(self, pixels: FloatArray) -> FloatArray:
        """Map pixels [..., 2] to unit directions [..., 3] in the world, from `position_m`."""
        normalised = self.normalise(pixels)
        rays = normalised @ self.world_to_camera[:2] + self.world_to_camera[2]
        return unit(rays)

    def _undistort(self, pixels: FloatArray) -> FloatArray:
        if self.fisheye:
            return np.asarray(cv2.fisheye.undistortPoints(pixels, self.matrix, self.distortions))
        # OpenCV 5 merged `undistortPointsIter` into `undistortPoints`.
        undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)
        return np.asarray(
            undistort(
                pixels, self.matrix, self.distortions, R=None, P=None, criteria=_UNDISTORT_UNTIL
            )
        )
