"""Following landmarks to a later frame by optical flow, which is far cheaper than the network."""

import cv2
import numpy as np

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.detect import native
from motion_restore.detect.region import Crop
from motion_restore.stamped import NS_PER_S

_WINDOW_PX = (11, 11)  # about a limb's width, in the network's crop
_LEVELS = 2
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
_MIN_TEXTURE = 1e-6  # plain clothes have next to none, and the coarser levels follow them

_FAR_PX, _JUMP_PX = 8.0, 12.0

Reaches = tuple[tuple[float, float], ...]
"""Until when after the network's look flow is as accurate, and over how many pixels."""

WITH_OTHER_VIEWS: Reaches = (0.045, _FAR_PX), (0.075, 3.0)
ALONE: Reaches = ((0.075, 2.0),)
"""A single view's depth rests on the network's 3D guess, which flow does not renew."""


class Flow:
    """The network's landmarks [39, 2] in a crop. Those in use, and sure, must be followed.

    A jump since the look `before` is a quick move or the network's slip, and flow would only fail
    at the one and repeat the other.
    """

    def __init__(
        self,
        stamp_ns: int,
        crop: Crop,
        in_crop_px: FloatArray,
        confidence: FloatArray,
        before: "Flow | None" = None,
    ) -> None:
        self._stamp_ns, self._grey, self._to_picture = stamp_ns, crop.grey(), crop.to_picture
        self._in_crop_px, self._confidence = in_crop_px, confidence
        self._speed_px_s = 0.0
        self._jumped = (
            before is not None
            and native.largest_move_px(
                before._in_crop_px, before._to_picture, in_crop_px, crop.to_picture, confidence
            )
            > _JUMP_PX
        )

    def reach_px(self, stamp_ns: int, reaches: Reaches, hurry_s: float) -> float:
        """Return how far the landmarks may be followed to this instant. It may be 0.

        Within `hurry_s`, flow need only be better than dropping the frame.
        """
        age_s = (stamp_ns - self._stamp_ns) / NS_PER_S
        offers = (hurry_s, _FAR_PX), *(() if self._jumped else reaches)
        reach_px = next((reach_px for until_s, reach_px in offers if 0 < age_s < until_s), 0.0)
        return reach_px if self._speed_px_s * age_s < reach_px else 0.0

    def moved_px(self, stamp_ns: int, grey: ByteArray, reach_px: float) -> FloatArray | None:
        """Return the landmarks in a later crop of the same region, unless one is out of reach."""
        starts_px = (self._in_crop_px - 0.5).astype(np.float32)  # OpenCV counts from a centre
        ends_px, found, residuals = cv2.calcOpticalFlowPyrLK(
            self._grey,
            grey,
            starts_px,
            np.empty_like(starts_px),
            winSize=_WINDOW_PX,
            maxLevel=_LEVELS,
            criteria=_STOP,
            minEigThreshold=_MIN_TEXTURE,
        )
        in_crop_px, largest_px = native.followed(
            self._in_crop_px, self._confidence, ends_px - starts_px, found, residuals, reach_px
        )
        self._speed_px_s = largest_px * NS_PER_S / (stamp_ns - self._stamp_ns)
        return in_crop_px if largest_px < reach_px else None
