"""BlazePose's second network, which places the joints of the person in a region."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from motion_restore.arrays import ByteArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, LIMBS, SIDES, Joint, sided
from motion_restore.detect.network import Network, sigmoid
from motion_restore.detect.region import Region

_LANDMARK_COUNT = 39
_ALIGNMENT = [33, 34]
_MIN_HEAT = 0.1
_HEAT_WINDOW = np.arange(-5, 6)
_HEAT_POWER = 4
_BEND_GAIN = 0.06  # the network draws bent limbs this much too straight, against rendered truth

# Our joints as blends of BlazePose's left landmarks. Each right one follows its left twin.
_SIDE_BLENDS = {
    "shoulder": {11: 1.0},
    "elbow": {13: 1.0},
    "wrist": {15: 1.0},
    "hand": {17: 0.5, 19: 0.5},  # the knuckles of the little and index fingers
    "hip": {23: 1.0},
    "knee": {25: 1.0},
    "ankle": {27: 1.0},
    "foot": {27: 0.25, 31: 0.75},  # the ball, most of the way from the ankle to the toes
}
_TRUNK_BLENDS = {
    Joint.PELVIS: {23: 0.5, 24: 0.5},
    Joint.NECK: {11: 0.5, 12: 0.5},
    Joint.HEAD: {7: 0.5, 8: 0.5},  # the ears
}


def _blend() -> FloatArray:
    blend = np.zeros((JOINT_COUNT, _LANDMARK_COUNT))
    for joint, shares in _TRUNK_BLENDS.items():
        blend[joint, list(shares)] = list(shares.values())
    for offset, side in enumerate(SIDES):
        for part, shares in _SIDE_BLENDS.items():
            blend[sided(side, part), np.add(list(shares), offset)] = list(shares.values())
    return blend


def _deepen_bends() -> FloatArray:
    """Move each elbow and knee away from the middle of its limb, which leaves a straight one."""
    deepen = np.eye(JOINT_COUNT)
    for root, middle, end, _ in LIMBS:
        deepen[middle, [root, middle, end]] += _BEND_GAIN * np.array([-0.5, 1.0, -0.5])
    return deepen


_LANDMARKS_TO_JOINTS = _blend()
_DEEPEN_BENDS = _deepen_bends()


@dataclass(frozen=True, eq=False)
class Sighting:
    """One person in one image: `pixels` [20, 2], `confidence` [20], and where to look next.

    Hidden joints have the network's guess with a low confidence. The spine has confidence 0.
    """

    pixels: FloatArray
    confidence: FloatArray
    region: Region


class LandmarkNetwork:
    """Places one person's joints. The segmentation mask and the 3D guess are never computed."""

    def __init__(self, model: bytes, min_presence: float) -> None:
        self._network = Network(model, ("Identity", "Identity_1", "Identity_3"), levels=(0.0, 1.0))
        self._min_presence = min_presence

    def look(self, image_bgr: ByteArray, region: Region) -> Sighting | None:
        """Return the person who fills `region`, if there is one."""
        crop = cv2.cvtColor(region.crop(image_bgr, self._network.side_px), cv2.COLOR_BGR2RGB)
        raw, presence, heat = self._network.run(np.asarray(crop, np.uint8))
        if presence[0] < self._min_presence:
            return None
        rows = raw.reshape(_LANDMARK_COUNT, 5)  # x, y, depth, visibility, presence
        shares = rows[:, :2].astype(np.float64) / self._network.side_px
        pixels = region.to_image(_refined(shares, heat))
        inside = ((pixels >= 0) & (pixels < image_bgr.shape[1::-1])).all(axis=1)
        confidence = sigmoid(rows[:, 3:].min(axis=1)) * inside
        return Sighting(
            _DEEPEN_BENDS @ (_LANDMARKS_TO_JOINTS @ pixels),
            _LANDMARKS_TO_JOINTS @ confidence,
            Region.around_body(*pixels[_ALIGNMENT]),
        )


def _refined(shares: FloatArray, heat: NDArray[np.float32]) -> FloatArray:
    """Move each landmark to the peak of its heat map nearby, if there is one.

    The regressed landmarks lean towards an average pose, and a plain centroid of a window about
    them keeps some of that lean. Raising the heat to a power leaves only the peak.
    """
    cells = len(heat)
    around = np.floor(shares * cells).astype(np.intp)[:, :, None] + _HEAT_WINDOW
    valid = (around >= 0) & (around < cells)
    columns, rows = around.clip(0, cells - 1).swapaxes(0, 1)
    channels = np.arange(_LANDMARK_COUNT)[:, None, None]
    patches = sigmoid(heat[rows[:, :, None], columns[:, None, :], channels])
    patches *= valid[:, 1, :, None] & valid[:, 0, None, :]
    found = patches.max(axis=(1, 2)) >= _MIN_HEAT
    patches **= _HEAT_POWER
    marginals = np.stack([patches.sum(axis=1), patches.sum(axis=2)], axis=1)
    centroids = (marginals * around).sum(axis=2) / (marginals.sum(axis=2) + 1e-12) / cells
    return np.where(found[:, None], centroids, shares)
