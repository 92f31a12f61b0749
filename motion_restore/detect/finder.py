"""BlazePose's first network, which finds where people are."""

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera.picture import Picture
from motion_restore.detect.network import Model, Network
from motion_restore.detect.region import Region

_GRIDS = ((28, 2), (14, 2), (7, 6))  # cells a side, and anchors in each cell
_MIN_SCORE = 0.3  # low, because the landmark network confirms each find
_MAX_PEOPLE = 4


def _anchors() -> FloatArray:
    grids = []
    for cells, repeats in _GRIDS:
        centres = (np.arange(cells) + 0.5) / cells
        grid = np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2)
        grids.append(np.repeat(grid, repeats, axis=0))
    return np.concatenate(grids)


class PersonFinder:
    """Finds people by their faces, and says where each one's whole body should be."""

    def __init__(self, model: Model) -> None:
        self._network = Network(model)
        self._anchors = _anchors()

    def find(self, picture: Picture, window: Region) -> list[Region]:
        """Return a region for each person who is roughly upright in `window`, surest first."""
        raw, logits = self._network.run(window.crop(picture, self._network.side_px).rgb())
        scores = 0.5 + 0.5 * np.tanh(logits[:, 0] / 2)  # the sigmoid, without overflow
        # Pairs: the face's centre, its size, the hips, and a point above the head.
        pairs = raw.reshape(-1, 6, 2)[:, :4] / self._network.side_px
        places = pairs[:, [0, 2, 3]] + self._anchors[:, None]
        left = np.flatnonzero(scores > _MIN_SCORE)
        regions: list[Region] = []
        while len(left) and len(regions) < _MAX_PEOPLE:
            best = left[scores[left].argmax()]
            same = np.abs(places[left, 0] - places[best, 0]).max(axis=1) <= abs(pairs[best, 1, 0])
            mean = np.average(places[left[same]], axis=0, weights=scores[left[same]])
            regions.append(Region.around_body(*window.to_image(mean[1:])))
            left = left[~same]
        return regions
