"""The joints as one camera sees them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body import native
from motion_restore.body.joints import HALVES, JOINT_COUNT, MIRROR
from motion_restore.body.landmarks import LANDMARK_COUNT, LANDMARK_HALVES, LANDMARK_MIRROR
from motion_restore.stamped import Stamped

TRACE_CONFIDENCE = 0.4
"""The most that blobs give an elbow or knee: it lies on the limb's line, but anywhere along it."""


def _filled(value: float, *shape: int) -> Callable[[], FloatArray]:
    return lambda: np.full(shape, value)


@dataclass(frozen=True, eq=False)
class Keypoints(Stamped):
    """Joints in one image, in `Joint` order, and landmarks in `Landmark` order.

    `pixels` is [20, 2] in the distorted image of the calibration's size, NaN where not seen.
    `confidence` is [20], from 0 to 1. With nobody in view, every pixel is NaN.

    `relative_m` is [20, 3]: the detector's own guess at each joint from the pelvis, in the camera's
    axes, for a body of no particular size. It and the landmarks are NaN if the detector has none.
    """

    pixels: FloatArray
    confidence: FloatArray
    relative_m: FloatArray = field(default_factory=_filled(np.nan, JOINT_COUNT, 3))
    landmark_pixels: FloatArray = field(default_factory=_filled(np.nan, LANDMARK_COUNT, 2))
    landmark_confidence: FloatArray = field(default_factory=_filled(0.0, LANDMARK_COUNT))
    landmark_relative_m: FloatArray = field(default_factory=_filled(np.nan, LANDMARK_COUNT, 3))

    @classmethod
    def missing(cls, stamp_ns: int) -> "Keypoints":
        """Return the keypoints of an image with nobody in it."""
        return cls(stamp_ns, np.full((JOINT_COUNT, 2), np.nan), np.zeros(JOINT_COUNT))

    @property
    def lost(self) -> bool:
        """Whether no joint was seen."""
        return not np.count_nonzero(self.confidence)

    def remapped(self, move: Callable[[FloatArray], FloatArray]) -> "Keypoints":
        """Return the keypoints in another image, given the map of pixels [n, 2] to it."""
        pixels = move(np.vstack([self.pixels, self.landmark_pixels]))
        return replace(self, pixels=pixels[:JOINT_COUNT], landmark_pixels=pixels[JOINT_COUNT:])

    def swapped(self, halves: BoolArray) -> "Keypoints":
        """Exchange left and right where `halves` [2] says: in the arms and face, and the legs."""
        if not np.count_nonzero(halves):
            return self
        joints = np.where(halves @ HALVES, MIRROR, np.arange(JOINT_COUNT))
        landmarks = np.where(halves @ LANDMARK_HALVES, LANDMARK_MIRROR, np.arange(LANDMARK_COUNT))
        return Keypoints(
            self.stamp_ns,
            self.pixels[joints],
            self.confidence[joints],
            self.relative_m[joints],
            self.landmark_pixels[landmarks],
            self.landmark_confidence[landmarks],
            self.landmark_relative_m[landmarks],
        )

    def towards(self, later: "Keypoints", stamp_ns: int) -> "Keypoints":
        """Interpolate to an instant between these keypoints and `later`."""
        # Blending across a left/right swap would pull both sides to the middle.
        later = later.swapped(native.halves_exchanged(self.pixels, later.pixels))
        share = (stamp_ns - self.stamp_ns) / (later.stamp_ns - self.stamp_ns)

        def between(start: FloatArray, end: FloatArray) -> FloatArray:
            return start + share * (end - start)

        return Keypoints(
            stamp_ns,
            between(self.pixels, later.pixels),
            np.minimum(self.confidence, later.confidence),
            between(self.relative_m, later.relative_m),
            between(self.landmark_pixels, later.landmark_pixels),
            np.minimum(self.landmark_confidence, later.landmark_confidence),
            between(self.landmark_relative_m, later.landmark_relative_m),
        )
