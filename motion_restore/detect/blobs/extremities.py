"""The small blobs, hands and feet, and the way that each one's limb leaves it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.detect.blobs.runs import Blob, find_blobs
from motion_restore.detect.blobs.trunk import grown, nearness, opened, thickness

_MIN_AREA = 0.12  # of the usual area
_PAIR_AREA = 1.3
_MIN_FILL, _MIN_COMPACTNESS = 0.3, 0.6
_MIN_MERIT = 0.04
_MAX_BLOBS = 6
_NEIGHBOURS = np.ones((3, 3), np.uint8)

# Lengths are shares of the person's height in the image.
_HAND_LENGTH = 0.105
_HAND_SHARE = 0.42  # of the way from fingertips to elbow, however foreshortened that is
_PAIR_GAP = 0.14

_ANGLES = np.linspace(0, 2 * np.pi, 72, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_RAYS = _DIRECTIONS[:, None] * np.linspace(0.1, 0.9, 14)[:, None]
_RAY_SOFTNESS = 0.04
_LEEWAY_RAD = np.radians(30.0)


@dataclass(frozen=True)
class Kind:
    """Hands or feet. Lengths are shares of the height, and `area` of its square.

    `reach` is from the torso's middle. `limb_*` describe the forearm or the shank.
    """

    area: float
    reach: float
    limb_length: float
    limb_radius: float
    bare: bool = False


@dataclass(frozen=True, eq=False)
class Candidate:
    """A likely hand or foot, with a merit from 0 to 1."""

    blob: Blob
    merit: float


@dataclass(frozen=True, eq=False)
class Trace:
    """Where a limb meets its extremity, and a point further up it, as sure as `clarity`."""

    cuff: FloatArray
    further: FloatArray
    clarity: float


def find_pair(
    own: BoolArray,
    cloth: BoolArray,
    kind: Kind,
    middle: FloatArray,
    before: FloatArray,
    height_px: float,
) -> list[Candidate]:
    """Return up to two hands or feet among the pixels of their colour. `before` is [2, 2]."""
    usual_area = kind.area * height_px**2
    clean = cv2.medianBlur(own.view(np.uint8), 3) > 0  # blurred edges take on other colours
    attached = grown(opened(cloth), 3)
    candidates = []
    for blob in find_blobs(clean, _MIN_AREA * usual_area)[:_MAX_BLOBS]:
        if kind.bare:
            found = _arm_ends(blob, attached, usual_area, height_px)
        else:
            found = [Candidate(blob, _shape_merit(blob, usual_area))]
        joined = 1.0 if attached[blob.index].any() else 0.3
        for candidate in found:
            centre = candidate.blob.centre
            if np.hypot(*(centre - middle)) < kind.reach * height_px:
                steady = max(nearness(centre, point, height_px / 2) for point in before)
                candidates.append(
                    replace(candidate, merit=candidate.merit * joined * (0.25 + 0.75 * steady))
                )
    best = sorted((c for c in candidates if c.merit > _MIN_MERIT), key=lambda c: -c.merit)[:2]
    if best and best[0].blob.area > _PAIR_AREA * usual_area:
        touching = (np.hypot(*(before - best[0].blob.centre).T) < _PAIR_GAP * height_px).all()
        if touching and (len(best) == 1 or best[1].merit < best[0].merit / 4):
            return _halves(best[0], before)
    return best


def _shape_merit(blob: Blob, usual_area: float) -> float:
    """Judge by area, fill and perimeter. A hand may be half hidden, or lie on the other."""
    size = blob.area / usual_area
    by_area = min(1.0, 2 * size, (3.5 / size) ** 3)
    return (
        by_area
        * min(1.0, blob.fill / _MIN_FILL)
        * min(1.0, blob.compactness / _MIN_COMPACTNESS) ** 2
    )


def _arm_ends(
    arm: Blob, attached: BoolArray, usual_area: float, height_px: float
) -> list[Candidate]:
    """Return both ends of a bare arm. The one that touches less sleeve is more likely the hand."""
    first = arm.pixels[np.hypot(*(arm.pixels - arm.centre).T).argmax()]
    from_first = np.hypot(*(arm.pixels - first).T)
    if from_first.max() < _HAND_LENGTH * height_px:
        return [Candidate(arm, _shape_merit(arm, usual_area))]
    from_second = np.hypot(*(arm.pixels - arm.pixels[from_first.argmax()]).T)
    length_px = min(_HAND_LENGTH * height_px, _HAND_SHARE * from_first.max())
    ends = [arm.part(gaps < length_px) for gaps in (from_first, from_second)]
    covered = [attached[end.index].mean() for end in ends]
    found = []
    for end, own, other in zip(ends, covered, covered[::-1], strict=True):
        free = 1.0 if own < 0.02 else 0.12 if other < 0.02 else 0.5 + 0.5 * (other - own)
        found.append(Candidate(end, free * min(1.0, 2 * end.area / usual_area)))
    return found


def _halves(both: Candidate, before: FloatArray) -> list[Candidate]:
    """Cut a blob that holds two, across the line between their last places."""
    along = (both.blob.pixels - both.blob.centre) @ (before[0] - before[1])
    halves = [both.blob.part(half) for half in (along > 0, along <= 0) if half.any()]
    return [Candidate(half, 0.7 * both.merit) for half in halves]


def trace_limbs(
    candidates: list[Candidate],
    own: BoolArray,
    cloth: BoolArray,
    kind: Kind,
    root: FloatArray,
    height_px: float,
) -> list[Trace]:
    """Follow each candidate's forearm or shank, through its cloth or its bare skin.

    `root` [2] is about where the limbs begin, or NaN.
    """
    limbs = (own if kind.bare else own | cloth).view(np.uint8)
    solid = cv2.morphologyEx(limbs, cv2.MORPH_CLOSE, _NEIGHBOURS) > 0
    depth = thickness(solid) / (kind.limb_radius * height_px)
    beside_cloth = grown(opened(cloth), 2)
    length_px = kind.limb_length * height_px
    traces = []
    for blob in (candidate.blob for candidate in candidates):
        possible = _towards(root - blob.centre, length_px)
        direction, clarity = _best_ray(depth, blob.centre, length_px, possible)
        ahead = (blob.pixels - blob.centre) @ direction
        seam = beside_cloth[blob.index] & (ahead > 0)
        if kind.bare or not seam.any():
            seam = ahead >= 0.7 * ahead.max()
        cuff = blob.pixels[seam].mean(axis=0)
        direction, clarity = _best_ray(depth, cuff, length_px, possible)
        traces.append(Trace(cuff, cuff + length_px * direction, clarity))
    return traces


def _towards(reach: FloatArray, length_px: float) -> BoolArray:
    """Return the directions that two bones can take to a root. A shadow may lie in the others."""
    distance_px = np.hypot(*reach) + 1e-9
    widest_rad = np.arccos(min(distance_px / (2 * length_px), 1.0)) + _LEEWAY_RAD
    return np.asarray(~(_DIRECTIONS @ reach < distance_px * np.cos(widest_rad)))


def _best_ray(
    depth: FloatArray, start: FloatArray, length_px: float, possible: BoolArray
) -> tuple[FloatArray, float]:
    """Return the direction that stays in the middle of a limb, and how clearly it stands out."""
    columns, rows = (start + length_px * _RAYS).astype(np.float32).transpose(2, 0, 1)
    depths = cv2.remap(depth, columns, rows, cv2.INTER_LINEAR)
    inside = np.minimum.accumulate(depths > 0, axis=1)
    # Deeper than a limb is thick lies the torso, or the other limb.
    scores = (inside * np.minimum(depths, np.maximum(2 - depths, 0.6))).mean(axis=1)
    scores = np.where(possible, scores, -1.0)
    weights = np.exp((scores - scores.max()) / _RAY_SOFTNESS)
    direction = weights @ _DIRECTIONS / weights.sum()
    agreement = float(np.hypot(*direction))
    clarity = max(0.0, 1 - 8 * (1 - agreement)) * min(1.0, scores.max() / 0.7)
    return direction / (agreement + 1e-9), clarity
