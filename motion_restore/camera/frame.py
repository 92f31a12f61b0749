"""One camera image."""

from dataclasses import dataclass

from motion_restore.arrays import ByteArray
from motion_restore.camera.picture import Picture
from motion_restore.stamped import Stamped


@dataclass(frozen=True, eq=False)
class Frame(Stamped):
    """A picture, and when it was taken."""

    picture: Picture

    @classmethod
    def from_bgr(cls, stamp_ns: int, image_bgr: ByteArray) -> "Frame":
        """Return the frame of an image [height, width, 3]."""
        return cls(stamp_ns, Picture.from_bgr(image_bgr))

    def flipped(self) -> "Frame":
        """Return the image with left and right exchanged."""
        return Frame(self.stamp_ns, self.picture.flipped())

    @property
    def image_bgr(self) -> ByteArray:
        """[height, width, 3]. A `Patch` of the picture costs less."""
        return self.picture.as_bgr()

    @property
    def size_px(self) -> tuple[int, int]:
        """Width and height."""
        return self.picture.size_px
