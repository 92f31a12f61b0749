"""Grouping pixels into blobs by run-length labelling."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class Blob:
    """Pixels that touch. `pixels` is [area, 2] of column and row; `perimeter` counts edges."""

    pixels: IntArray
    perimeter: int

    @property
    def area(self) -> int:
        """The number of pixels."""
        return len(self.pixels)

    @cached_property
    def centre(self) -> FloatArray:
        """[2]: the mean pixel."""
        return np.asarray(self.pixels.T.sum(axis=1) / self.area)

    @property
    def fill(self) -> float:
        """The share of its bounding box that the blob fills."""
        width, height = (self.pixels.max(axis=0) - self.pixels.min(axis=0) + 1).tolist()
        return float(self.area / (width * height))

    @property
    def compactness(self) -> float:
        """1 for a square, 0.89 for a disc, and less for a thin or ragged shape."""
        return 4 * math.sqrt(self.area) / self.perimeter

    @property
    def index(self) -> tuple[IntArray, IntArray]:
        """Rows and columns, for indexing an image."""
        return self.pixels[:, 1], self.pixels[:, 0]

    def part(self, chosen: BoolArray) -> "Blob":
        """Return some of the pixels, with their share of the perimeter."""
        return Blob(self.pixels[chosen], math.ceil(self.perimeter * chosen.mean()))


def find_blobs(mask: BoolArray, min_area: float = 1) -> list[Blob]:
    """Return the mask's 4-connected blobs, largest first."""
    stride = mask.shape[1] + 1  # a blank column ends each row's last run
    flat = np.zeros(len(mask) * stride + 1, bool)
    flat[1:].reshape(-1, stride)[:, :-1] = mask
    starts, stops = np.flatnonzero(flat[1:] != flat[:-1]).reshape(-1, 2).T
    lengths = stops - starts

    # The runs that one touches in the row above are consecutive.
    first = np.searchsorted(stops, starts - stride, side="right")
    counts = np.searchsorted(starts, stops - stride) - first
    lower, upper = np.repeat(np.arange(len(starts)), counts), _ranges(first, counts)
    labels = _merged(len(starts), lower, upper)

    shared = np.minimum(stops[lower] - stride, stops[upper])
    shared -= np.maximum(starts[lower] - stride, starts[upper])
    areas = np.bincount(labels, lengths)
    hidden_edges = np.bincount(labels[lower], 2 * shared, len(areas))
    perimeters = np.bincount(labels, 2 * lengths + 2) - hidden_edges
    blobs = []
    for label in sorted(np.flatnonzero(areas >= max(min_area, 1)), key=lambda i: -areas[i]):
        own = labels == label
        rows, columns = np.divmod(_ranges(starts[own], lengths[own]), stride)
        blobs.append(Blob(np.array([columns, rows]).T, int(perimeters[label])))
    return blobs


def _ranges(starts: IntArray, lengths: IntArray) -> IntArray:
    """Return the ranges of these starts and lengths, end to end."""
    firsts = (starts - lengths.cumsum() + lengths).repeat(lengths)
    return np.asarray(np.arange(len(firsts)) + firsts)


def _merged(count: int, lower: IntArray, upper: IntArray) -> IntArray:
    """Return, for each run, the first run that it is joined to through the touching pairs."""
    labels = np.arange(count)
    while ((first := labels[lower]) != (second := labels[upper])).any():
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        for _ in range(count.bit_length()):
            labels = labels.take(labels)
    return labels
