"""Leaving out a camera whose picture has frozen while its frames keep coming.

A view that stands still is no fault in itself: a rendered or strongly compressed one does so
whenever the person does. It is frozen if another camera sees the same joints move meanwhile.
Jumps do not count: on someone who lies, the network now and then takes one leg for the other.
"""

import math
from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.keypoints import Keypoints
from motion_restore.track import native

_SAME_PX = 0.05
_MOVED, _JUMP, _THAWED = 0.08, 0.06, 0.03  # of the body's extent in the picture
_STILL_S = 0.25  # longer than the repeats that pad a slow camera's video
_MIN_CONFIDENCE = 0.5
_MIN_FRAMES = 3  # fewer may be a detector's slip


def frozen_text(camera_name: str) -> str:
    """Return what to tell the user."""
    return (
        f"The picture of camera {camera_name} froze while the person moved, and was left out "
        "meanwhile. Check its cable, driver and network."
    )


class FreezeGuard:
    """`frozen` holds the indices of the views that are frozen now, and `ever` of all so far."""

    def __init__(self) -> None:
        self.frozen: set[int] = set()
        self.ever: set[int] = set()
        self._before: Sequence[Keypoints] = ()
        self._travel: FloatArray = np.zeros(1)  # [views, 20, 2]: the sum of each joint's steps
        self._anchors: dict[int, tuple[Keypoints, FloatArray]] = {}  # as a view last changed
        self._strikes: dict[int, int] = {}

    def step(self, views: Sequence[Keypoints]) -> list[Keypoints]:
        """Return one instant's views, with nobody in the frozen ones."""
        if len(views) < 2:
            return list(views)
        pairs = zip(self._before or views, views, strict=True)
        self._travel = self._travel + np.array([_steps(*pair, _JUMP) for pair in pairs])
        self._before = views
        for index, view in enumerate(views):
            if not view.lost:
                self._judge(index, view)
        return [
            Keypoints.missing(view.stamp_ns) if index in self.frozen else view
            for index, view in enumerate(views)
        ]

    def warnings(self, camera_names: Sequence[str]) -> list[str]:
        """Return what to tell the user of each camera that has frozen so far."""
        return [frozen_text(camera_names[index]) for index in sorted(self.ever)]

    def _judge(self, index: int, view: Keypoints) -> None:
        anchor, travel = self._anchors.setdefault(index, (view, self._travel))
        if index in self.frozen:
            # A codec's key frame changes a frozen picture a little.
            changed = bool((np.hypot(*_steps(anchor, view, math.inf).T) > _THAWED).any())
        else:
            changed = bool(np.count_nonzero(abs(view.pixels - anchor.pixels) > _SAME_PX))
        still_s = view.seconds_since(anchor)
        if changed or still_s < 0:
            self._anchors[index], self._strikes[index] = (view, self._travel), 0
            self.frozen.discard(index)
        elif still_s > 0 and index not in self.frozen:
            ways = (self._travel - travel)[:, view.confidence >= _MIN_CONFIDENCE]
            moved = (np.hypot(*ways.T) > _MOVED).any()
            self._strikes[index] = self._strikes.get(index, 0) + 1 if moved else 0
            if self._strikes[index] >= _MIN_FRAMES and still_s > _STILL_S:
                self.frozen.add(index)
                self.ever.add(index)


def _steps(then: Keypoints, now: Keypoints, longest: float) -> FloatArray:
    sure = np.minimum(then.confidence, now.confidence) >= _MIN_CONFIDENCE
    return native.sure_steps(then.pixels, now.pixels, sure, longest)
