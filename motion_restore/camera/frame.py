"""One camera image."""

from dataclasses import dataclass

from motion_restore.arrays import ByteArray
from motion_restore.stamped import Stamped


@dataclass(frozen=True, eq=False)
class Frame(Stamped):
    """`image_bgr` is [height, width, 3]."""

    image_bgr: ByteArray

    @property
    def size_px(self) -> tuple[int, int]:
        """Width and height."""
        return self.image_bgr.shape[1], self.image_bgr.shape[0]
