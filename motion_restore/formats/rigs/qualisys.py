"""Qualisys's `.qca.txt`, an XML file with lengths in millimetres and pixels in 64ths."""

from typing import Any
from xml.etree import ElementTree

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera.model import Camera
from motion_restore.formats.rigs.fields import Fields

_SUBPIXELS = 64
_TO_OPTICAL = np.diag([1.0, -1.0, -1.0])  # its cameras have y up, and look along -z
_DISTORTIONS = (
    "radialDistortion1",
    "radialDistortion2",
    "tangentalDistortion1",
    "tangentalDistortion2",
    "radialDistortion3",
)


def parse(text: str) -> dict[str, Any]:
    """Return the attributes of each active camera by serial. Raises ValueError if it is damaged."""
    try:
        elements = ElementTree.fromstring(text).findall("cameras/camera")
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error
    return {
        element.get("serial", str(index)): {
            key: value
            for part in ("fov_video", "transform", "intrinsic")
            for child in element.findall(part)
            for key, value in child.attrib.items()
        }
        for index, element in enumerate(elements)
        if element.get("active") != "0"
    }


def cameras(document: Fields) -> list[Camera]:
    """Return the cameras that record video, in metres."""
    return [_camera(name, table) for name, table in document.tables().items() if "right" in table]


def _camera(name: str, table: Fields) -> Camera:
    def numbers(*keys: str) -> FloatArray:
        return np.array([table.number(key) for key in keys])

    left, top, right, bottom = numbers("left", "top", "right", "bottom")
    fu, fv = numbers("focalLengthU", "focalLengthV") / _SUBPIXELS
    pu, pv = numbers("centerPointU", "centerPointV") / _SUBPIXELS - (left, top)
    rows = numbers(*(f"r{row}{column}" for row in "123" for column in "123"))
    rotation = _TO_OPTICAL @ table.as_rotation("transform", rows)
    camera = Camera(
        name,
        (round(right - left) + 1, round(bottom - top) + 1),
        np.array([[fu, 0, pu], [0, fv, pv], [0, 0, 1]]),
        numbers(*_DISTORTIONS) / _SUBPIXELS,
        rotation,
        -rotation @ numbers("x", "y", "z") / 1000,
    )
    return table.checked(camera)
