"""Search by example, with nothing to train.

A query is named by kernel ridge regression on its nearest stored clips, solved when it is asked.
So a clip, or a whole class, counts from the moment that it is stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motion_restore.arrays import FloatArray, IntArray
from motion_restore.library.clip import Clip
from motion_restore.library.features import Features, describe, mirror

UNKNOWN = "unknown"

_NEIGHBOURS = 128
_SHARPNESS = 0.7  # similarity is exp(-sharpness * squared distance)
_OTHER_SIDE = 0.8  # what a mirror image is worth: enough to match, too little to confuse sides
_RIDGE = 0.03
_SMALL_CLASS_BOOST = 3.0  # or a class with one example loses to those with many
_SUPPORT_SCALE = 0.1  # a class with this much less support scores 1/e as much
_KNOWN_SIMILARITY, _FEW_EXAMPLES_ALLOWANCE = 0.40, 0.07


@dataclass(frozen=True)
class Entry:
    """A stored clip. Its name is unique within its label."""

    name: str
    label: str
    duration_s: float


@dataclass(frozen=True)
class Hit:
    """A stored clip that a search found, with a score from 0 to 1."""

    name: str
    label: str
    score: float


@dataclass(frozen=True)
class Match:
    """A query's label, or `UNKNOWN`, and the hits from best to worst."""

    label: str
    hits: list[Hit]


class Index:
    """At least one stored clip, with their features [clips, FEATURE_COUNT]."""

    def __init__(self, entries: Sequence[Entry], features: Features) -> None:
        self.entries = entries
        self.classes: IntArray = np.unique([entry.label for entry in entries], return_inverse=True)[
            1
        ]
        self._sizes = np.bincount(self.classes)
        self._features = features
        self._squares = np.einsum("ij,ij->i", features, features)

    def search(self, clip: Clip, count: int = 10) -> Match:
        """Return the best hits. A score is similarity, lowered if another class fits better."""
        sides = self.similarities(clip)
        similarity = np.maximum(sides[0], _OTHER_SIDE * sides[1])
        support = self._support(sides)
        scores = similarity * np.exp((support - support.max()) / _SUPPORT_SCALE)[self.classes]
        return self.match(scores, sides, count)

    def similarities(self, clip: Clip) -> FloatArray:
        """Return [2, clips], from 0 to 1: how like each stored clip it and its mirror image are."""
        query = describe(clip)
        products = np.array([self._features @ query, self._features @ mirror(query)])
        return _similarity(self._squares + query @ query - 2 * products)

    def match(self, scores: FloatArray, sides: FloatArray, count: int) -> Match:
        """Rank the clips by `scores`, and equal ones by their `similarities`."""
        order = np.lexsort((-sides[0], -scores))[:count]
        hits = [Hit(self.entries[i].name, self.entries[i].label, float(scores[i])) for i in order]
        # The fewer examples a class has, the further its nearest one is from a new person.
        examples = self._sizes[self.classes[order[0]]]
        known = sides.max() >= _KNOWN_SIMILARITY - _FEW_EXAMPLES_ALLOWANCE / np.sqrt(examples)
        return Match(hits[0].label if known else UNKNOWN, hits)

    def _support(self, sides: FloatArray) -> FloatArray:
        """Return [classes]: k' (K + ridge I)^-1 Y over the neighbours, with Y their classes."""
        count = min(_NEIGHBOURS, len(self.entries))
        near = np.argpartition(-sides.max(axis=0), count - 1)[:count]
        features, squares = self._features[near], self._squares[near]
        sums = squares[:, None] + squares
        kernel = _similarity(sums - 2 * (features @ features.T))
        kernel += _OTHER_SIDE * _similarity(sums - 2 * (features @ mirror(features).T))
        query = sides[0, near] + _OTHER_SIDE * sides[1, near]
        weights = np.linalg.solve(kernel + _RIDGE * np.eye(count), query)
        support = np.bincount(self.classes[near], weights, len(self._sizes))
        return np.asarray(support * (1 + _SMALL_CLASS_BOOST / self._sizes))


def _similarity(squared_distances: Features) -> FloatArray:
    return np.asarray(np.exp(-_SHARPNESS * np.maximum(squared_distances, 0)), np.float64)
