"""OpenCV's stereo YAML or XML, with x2 = R x1 + T."""

from typing import Any

import cv2
import numpy as np

from motion_restore.camera.model import Camera
from motion_restore.camera.sizes import UNKNOWN_SIZE
from motion_restore.formats.rigs.fields import UNPLACED, Fields

_MAX_BRACKETS = 2000  # OpenCV's parser recurses without a limit


def parse(text: str) -> dict[str, Any]:
    """Return a FileStorage's entries as numbers and lists. Raises ValueError if it is damaged."""
    if sum(map(text.count, "[{<")) > _MAX_BRACKETS:
        raise ValueError("it holds far more than a stereo pair")
    if not text.startswith(("%YAML", "<", "{")):
        text = f"%YAML:1.0\n{text}"
    try:
        storage = cv2.FileStorage(f"{text}\n", cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        keys = storage.root().keys()
        return {key: _value(storage.getNode(key)) for key in keys}
    except (cv2.error, SystemError) as error:
        raise ValueError("OpenCV cannot parse it") from error


def _value(node: cv2.FileNode) -> Any:
    if node.isMap():
        keys = node.keys()
        return _value(node.getNode("data")) if "data" in keys else None
    if node.isSeq():
        return [_value(node.at(index)) for index in range(min(node.size(), 99))]
    return node.string() if node.isString() else node.real()


def is_stereo(document: Fields) -> bool:
    """Whether a file has either half of a stereo calibration."""
    return "M1" in document or "K1" in document or ("R" in document and "T" in document)


def cameras(document: Fields) -> list[Camera]:
    """Return `left` and `right`, in the frame of `left`."""
    letter = "K" if "K1" in document else "M"
    left, right = (document.numbers(f"{letter}{n}", 9).reshape(3, 3) for n in (1, 2))
    size_px = _size(document)
    placed = "R" in document or "T" in document
    pair = [
        Camera("left", size_px, left, document.distortions("D1")),
        Camera(
            "right",
            size_px,
            right,
            document.distortions("D2"),
            document.rotation("R") if placed else np.eye(3),
            document.numbers("T", 3) if placed else UNPLACED,
        ),
    ]
    return [document.checked(camera) for camera in pair]


def _size(document: Fields) -> tuple[int, int]:
    for keys in (("image_width", "image_height"), ("image_size",), ("imageSize",)):
        if keys[0] in document:
            return document.size(*keys)
    return UNKNOWN_SIZE
