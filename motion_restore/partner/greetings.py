"""Naming what the two are doing, and announcing each contact and each greeting once."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from motion_restore.analysis.events import Event, event, rounded
from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import SIDES

_RECENT_S = 0.06
_BEGIN, _END = 0.6, 0.25  # the share of the regressed frames in which the partner is greeting
_SHORTEST_S = 0.4  # of a greeting without contact


class Greetings:
    """`touching` names the labels that are no greeting until the hands have met."""

    def __init__(self, labels: Sequence[str], touching: Collection[str]) -> None:
        self._labels = labels
        self._touching = np.array([label in touching for label in labels])
        self._recent, self._total_s = np.zeros(len(labels)), np.zeros(len(labels))
        self._held_s = np.zeros(len(labels))
        self._start_s: float | None = None
        self._touched = False

    def step(self, time_s: float, votes: FloatArray, holding: bool, dt_s: float) -> list[Event]:
        """Take the labels' shares, and return a `greeting` event when one is over."""
        self._recent += (votes - self._recent) * -math.expm1(-dt_s / _RECENT_S)
        if holding or self._recent.sum() > (_BEGIN if self._start_s is None else _END):
            self._start_s = time_s if self._start_s is None else self._start_s
            self._total_s += votes * dt_s
            self._held_s += votes * dt_s * (holding and self._touched)
            return []
        return self.finish(time_s)

    def touch(self, time_s: float, hand: int, height_m: float) -> list[Event]:
        """Return a `contact` event, unless the hands have already met in this greeting."""
        if self._touched:
            return []
        self._touched = True
        self._held_s += _RECENT_S * self._recent
        return [contact(time_s, self._best(self._recent, self._touching), hand, height_m)]

    def finish(self, time_s: float) -> list[Event]:
        """End the greeting under way."""
        if self._start_s is None:
            return []
        label = None
        if self._touched:
            label = self._best(self._held_s, self._touching)
        elif self._total_s.max() > _SHORTEST_S and not self._touching[self._total_s.argmax()]:
            label = self._labels[int(self._total_s.argmax())]
        events = [event("greeting", time_s, greeting=label, start_s=self._start_s)] if label else []
        self._start_s, self._touched = None, False
        self._total_s[:] = self._held_s[:] = 0.0
        return events

    def _best(self, votes: FloatArray, allowed: BoolArray) -> str:
        return self._labels[int(np.where(allowed, votes, -1.0).argmax())]


def contact(time_s: float, label: str, hand: int, height_m: float) -> Event:
    """Return the event of a touch by a hand of the user, at a height over the floor."""
    return event("contact", time_s, greeting=label, side=SIDES[hand], height_m=rounded(height_m))
