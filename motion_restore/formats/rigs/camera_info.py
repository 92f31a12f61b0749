"""ROS `camera_info` YAML: one file a camera, with a stereo pair's geometry implied."""

from collections.abc import Mapping

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera.model import Camera
from motion_restore.formats.rigs.fields import Fields

_MODELS = ("plumb_bob", "rational_polynomial", "equidistant")


def cameras(documents: Mapping[str, Fields]) -> list[Camera]:
    """Return the cameras of these files, keyed by stem, in the frame of the first (left) one.

    Rectification R turns a camera's frame into one that is parallel for the pair, and there the
    projection P = K' [I | b] holds the baseline b. So left to right is Rr^T Rl and Rr^T b.
    """
    names = [file.text("camera_name", stem).split("/")[-1] for stem, file in documents.items()]
    if len(set(names)) < len(names) or not all(names):
        names = list(documents)
    files = sorted(zip(names, documents.values(), strict=True), key=lambda f: _baseline(f[1]).any())
    first_to_rectified = _rectification(files[0][1])
    return [
        file.checked(
            Camera(
                name,
                file.size("image_width", "image_height"),
                file.numbers("camera_matrix", 9).reshape(3, 3),
                file.distortions("distortion_coefficients", fisheye=_is_fisheye(file)),
                _rectification(file).T @ first_to_rectified,
                _rectification(file).T @ _baseline(file),
                _is_fisheye(file),
            )
        )
        for name, file in files
    ]


def _is_fisheye(file: Fields) -> bool:
    model = file.text("distortion_model", "plumb_bob").lower()
    if model not in _MODELS:
        raise file.fault(
            f"the distortion model is {model!r}", f"Calibrate with one of: {', '.join(_MODELS)}."
        )
    return model == "equidistant"


def _rectification(file: Fields) -> FloatArray:
    key = "rectification_matrix"
    return file.rotation(key) if key in file and file.numbers(key, 9).any() else np.eye(3)


def _baseline(file: Fields) -> FloatArray:
    if "projection_matrix" not in file:
        return np.zeros(3)
    projection = file.numbers("projection_matrix", 12).reshape(3, 4)
    focal_px = projection.diagonal()[:2]
    return np.append(projection[:2, 3] / focal_px, 0.0) if focal_px.all() else np.zeros(3)
