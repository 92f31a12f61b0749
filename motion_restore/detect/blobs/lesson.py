"""What a blob detector has learned, in a form that outlives its process."""

import base64
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from motion_restore.arrays import ByteArray
from motion_restore.detect.blobs.colours import ColourRange, Part
from motion_restore.detect.blobs.features import Build


@dataclass(frozen=True, eq=False)
class Lesson:
    """The room and the person, so that another detector can carry on without a new T-pose."""

    room_bgr: ByteArray
    ranges: tuple[ColourRange, ...]
    build: Build

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Lesson":
        """Undo `as_plain`."""
        return cls(
            np.frombuffer(base64.b64decode(plain["room"]), np.uint8).reshape(plain["shape"]),
            tuple(
                ColourRange(Part(part), np.array(bgr), (darkest, lightest))
                for part, bgr, darkest, lightest in plain["ranges"]
            ),
            Build(**plain["build"]),
        )

    def as_plain(self) -> dict[str, Any]:
        """Return values that JSON can hold."""
        return {
            "room": base64.b64encode(self.room_bgr.tobytes()).decode(),
            "shape": self.room_bgr.shape,
            "ranges": [(int(own.part), own.bgr.tolist(), *own.shades) for own in self.ranges],
            "build": asdict(self.build),
        }
