"""Checked access to the entries of a calibration file, whatever its syntax."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera.model import Camera
from motion_restore.errors import InputError

UNPLACED: FloatArray = np.full(3, np.nan)
"""The translation of a camera whose file gives its lens and not its position."""

_MAX_SIDE_PX = 100_000
_MAX_VALUE = 1e9


@dataclass(frozen=True)
class Fields:
    """One table of a file. `place` says where it is, for messages."""

    place: str
    entries: Mapping[str, Any]

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def fault(self, problem: str, fix: str = "Correct it, or export it again.") -> InputError:
        """Return the error for a problem in this table."""
        return InputError(f"In the calibration {self.place}, {problem}. {fix}")

    def tables(self) -> dict[str, "Fields"]:
        """Return the tables inside this one, in the file's order."""
        return {
            str(key): Fields(f"{self.place} [{key}]", value)
            for key, value in self.entries.items()
            if isinstance(value, Mapping)
        }

    def text(self, key: str, default: str) -> str:
        """Return a word or name."""
        value = self.entries.get(key)
        return (str(value).strip() if isinstance(value, str | int) else "") or default

    def flag(self, key: str) -> bool:
        """Return a switch, which is off if absent."""
        word = self.text(key, "false").lower()
        if word not in ("true", "false", "1", "0"):
            raise self.fault(f"{key} is {word!r} and should be true or false")
        return word in ("true", "1")

    def numbers(self, key: str, *counts: int) -> FloatArray:
        """Return a number, list or matrix as a flat array that has one of these lengths."""
        if key not in self:
            raise self.fault(f"{key} is missing")
        value = self.entries[key]
        rows = _listed(value.get("data") if isinstance(value, Mapping) else value)
        try:
            numbers = np.array([float(item) for row in rows[:99] for item in _listed(row)[:99]])
        except (TypeError, ValueError, OverflowError) as error:
            raise self.fault(f"{key} holds something other than numbers") from error
        if len(numbers) not in counts:
            wanted = " or ".join(map(str, counts))
            raise self.fault(f"{key} has {len(numbers)} numbers and should have {wanted}")
        if not (np.abs(numbers) < _MAX_VALUE).all():
            raise self.fault(f"{key} holds a number that is not finite, or far too large")
        return numbers

    def number(self, key: str) -> float:
        """Return a single number."""
        return float(self.numbers(key, 1)[0])

    def size(self, *keys: str) -> tuple[int, int]:
        """Return a width and height, from one key or from one each."""
        width, height = np.concatenate([self.numbers(key, 2 // len(keys)) for key in keys])
        if not (1 <= width <= _MAX_SIDE_PX and 1 <= height <= _MAX_SIDE_PX):
            raise self.fault(f"the image size is {width:g}x{height:g}")
        return round(width), round(height)

    def rotation(self, key: str) -> FloatArray:
        """Return [3, 3] from a Rodrigues vector or a matrix."""
        return self.as_rotation(key, self.numbers(key, 3, 9))

    def as_rotation(self, key: str, numbers: FloatArray) -> FloatArray:
        """Return the exact rotation [3, 3] that 3 or 9 rounded numbers stand for."""
        if numbers.size == 3:
            return np.asarray(cv2.Rodrigues(numbers)[0], np.float64)
        left, stretch, right = np.linalg.svd(numbers.reshape(3, 3))
        if np.abs(stretch - 1).max() > 0.01 or np.linalg.det(left @ right) < 0:
            raise self.fault(f"{key} is not a rotation")
        return np.asarray(left @ right)

    def distortions(self, key: str, *, fisheye: bool = False) -> FloatArray:
        """Return a lens's coefficients in OpenCV's order."""
        if not fisheye:
            numbers = self.numbers(key, 0, 4, 5, 8, 12, 14)
            return numbers if len(numbers) else np.zeros(5)
        numbers = self.numbers(key, 4, 5)
        if numbers[4:].any():
            raise self.fault(f"{key} has 5 numbers, and a fisheye lens has 4")
        return numbers[:4]

    def checked(self, camera: Camera) -> Camera:
        """Return the camera, if its matrix is a camera matrix."""
        matrix = camera.matrix
        if min(matrix[0, 0], matrix[1, 1]) <= 0:
            raise self.fault("the focal length is not positive", "Calibrate this camera.")
        if not np.allclose(matrix[2], [0, 0, 1]):
            raise self.fault(
                "the camera matrix does not end with the row 0, 0, 1",
                "If it came from MATLAB, transpose it.",
            )
        return camera


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
