"""Learning what each part of the body looks like, by region growing in the T-pose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from motion_restore.arrays import BoolArray, ByteArray, FloatArray, IntArray
from motion_restore.body.joints import ARMS, LEGS, Joint
from motion_restore.detect.blobs.runs import find_blobs
from motion_restore.detect.blobs.t_pose import TPose
from motion_restore.errors import InputError


class Part(IntFlag):
    """What a pixel may show. Parts of one colour share their pixels, so a label is a set."""

    SHIRT = 1
    TROUSERS = 2
    SKIN = 4
    SHOE = 8
    HAIR = 16


CLOTH = Part.SHIRT | Part.TROUSERS

_WORDS = {Part.SHIRT: "top", Part.TROUSERS: "trousers", Part.SKIN: "skin", Part.SHOE: "shoes"}

_STEP = 4  # grey levels in a cell of the look-up table
_TABLE_SHAPE = (256 // _STEP,) * 3
_TABLE_STRIDES = np.float32(256 // _STEP) ** np.arange(2, -1, -1, dtype=np.float32)
_GROWING_SHADES = (0.6, 1.5)
_GROWING_TOLERANCE = 14.0
_SHADE_MARGINS = (0.8, 1.15)
_SHADE_COST = 0.05
_ALIKE, _DISTINCT = 11.0, 28.0
_MIN_REGION_SHARE = 0.2
_MAX_REGIONS = {Part.SHIRT: 3, Part.TROUSERS: 3, Part.HAIR: 2}  # stripes, or brow and hair


@dataclass(frozen=True, eq=False)
class ColourRange:
    """One colour under more or less light: `shades` bounds the multiples of `bgr`."""

    part: Part
    bgr: FloatArray
    shades: tuple[float, float]

    def distance(self, colours: FloatArray) -> FloatArray:
        """Return [n]: the grey levels from colours [n, 3] to the range, least at its middle."""
        return _distances(self.bgr[None], np.array([self.shades]), colours).ravel()

    def resembles(self, other: "ColourRange", within: float = _ALIKE) -> bool:
        """Say whether either range holds the other's colour."""
        gaps = self.distance(other.bgr[None])[0], other.distance(self.bgr[None])[0]
        return bool(min(gaps) < within)


def _distances(bgrs: FloatArray, shades: FloatArray, colours: FloatArray) -> FloatArray:
    """Return [ranges, n], for ranges given as colours [ranges, 3] and shades [ranges, 2]."""
    lengths = np.sqrt((bgrs * bgrs).sum(axis=1, keepdims=True)) + 1e-6
    along = (bgrs / lengths) @ colours.T
    nearest = np.minimum(np.maximum(along, shades[:, :1] * lengths), shades[:, 1:] * lengths)
    squared = (colours * colours).sum(axis=1) - nearest * (2 * along - nearest)
    return np.asarray(np.sqrt(np.abs(squared)) + _SHADE_COST * np.abs(along - lengths))


class Palette:
    """The person's colours, as a look-up table."""

    def __init__(self, ranges: Sequence[ColourRange]) -> None:
        self.ranges = tuple(ranges)
        parts = [sum({b.part for b in ranges if b is a or b.resembles(a)}) for a in ranges]
        self._parts = np.array(parts, np.uint8)
        self._bgrs = np.array([own.bgr for own in ranges])
        self._shades = np.array([own.shades for own in ranges])
        self._labels = np.zeros(np.prod(_TABLE_SHAPE), np.uint8)
        self._distances = np.full(len(self._labels), -1.0, np.float32)

    def match(self, colours: ByteArray) -> tuple[ByteArray, FloatArray]:
        """Return the nearest range's parts and its distance, for colours [n, 3]."""
        cells = ((colours // _STEP).astype(np.float32) @ _TABLE_STRIDES).astype(np.intp)
        # The table fills as colours turn up, since filling it whole would drop frames.
        if len(new := cells[self._distances.take(cells) < 0]):
            middles = np.column_stack(np.unravel_index(new, _TABLE_SHAPE)) * _STEP + (_STEP - 1) / 2
            distances = _distances(self._bgrs, self._shades, np.asarray(middles))
            self._labels[new] = self._parts[distances.argmin(axis=0)]
            self._distances[new] = distances.min(axis=0)
        return self._labels.take(cells), self._distances.take(cells).astype(np.float64)


def learn_palette(image_bgr: ByteArray, changed: ByteArray, t_pose: TPose) -> Palette:
    """Learn from the changed pixels of a T-pose. Raise `InputError` if two parts look alike."""
    pixels = np.argwhere(changed)[:, ::-1]
    colours = image_bgr[changed > 0].astype(np.float64)
    in_silhouette = np.zeros(changed.shape, bool)
    in_silhouette[t_pose.pixels[:, 1], t_pose.pixels[:, 0]] = True
    ranges: list[ColourRange] = []
    for part, zone, main in _zones(t_pose, pixels):
        if part not in CLOTH:  # grey cloth may have been taken for shadow
            zone &= in_silhouette[changed > 0]
        for index, new in enumerate(_regions(part, pixels[zone], colours[zone])):
            essential = main and index == 0
            # A lesser colour near another part's is most likely that part, or a blurred edge.
            within = _ALIKE if essential else _DISTINCT
            rivals = [old.part for old in ranges if _confusable(old, new, within)]
            if essential and rivals:
                raise InputError(
                    f"Cannot separate the {_WORDS[rivals[0]]} from the {_WORDS[part]}: their "
                    "colours are too alike. Wear a top and trousers that differ from each other, "
                    "from the skin and from the shoes, or use the pose detector."
                )
            ranges += [] if rivals else [new]
    if unseen := [word for part, word in _WORDS.items() if all(r.part != part for r in ranges)]:
        raise InputError(
            f"Cannot separate the {unseen[0]} from the room: their colours are too alike. Stand "
            "in front of something else, wear other colours, or use the pose detector."
        )
    return Palette(ranges)


def _confusable(first: ColourRange, second: ColourRange, within: float) -> bool:
    # Hair is known by its place, a shoe from a top by its size, and a bare foot by its limb.
    pair = first.part | second.part
    harmless = (
        pair in (first.part, Part.SHIRT | Part.SHOE, Part.SKIN | Part.SHOE) or Part.HAIR in pair
    )
    return not harmless and first.resembles(second, within)


def _zones(t_pose: TPose, pixels: IntArray) -> Iterator[tuple[Part, BoolArray, bool]]:
    """Yield where to learn each part, and whether the part's main colour is there."""
    joints, height = t_pose.joints_px, t_pose.height_px

    def along(start: Joint, end: Joint, shares: tuple[float, float], radius: float) -> BoolArray:
        bone = joints[end] - joints[start]
        share = ((pixels - joints[start]) @ bone / (bone @ bone)).clip(*shares)
        misses = pixels - joints[start] - share[:, None] * bone
        return np.asarray(np.hypot(*misses.T) < radius * height)

    arms, legs = ARMS.values(), LEGS.values()
    thighs = np.any([along(leg.root, leg.middle, (0.35, 0.8), 0.025) for leg in legs], axis=0)
    yield Part.SKIN, along(Joint.NECK, Joint.HEAD, (0.7, 0.85), 0.035), True
    yield Part.SHIRT, along(Joint.PELVIS, Joint.NECK, (0.45, 0.75), 0.06), True
    yield Part.TROUSERS, thighs, True
    for leg in legs:
        yield Part.SHOE, along(leg.end, leg.tip, (1.0, 1.0), 0.02), True
    for arm, leg in zip(arms, legs, strict=True):
        yield Part.SHIRT, along(arm.root, arm.end, (0.2, 0.7), 0.018), False
        yield Part.TROUSERS, along(leg.middle, leg.end, (0.1, 0.6), 0.018), False
    for arm in arms:
        yield Part.SKIN, along(arm.end, arm.tip, (0.7, 1.2), 0.018), False
    above_head = (pixels - joints[Joint.HEAD]) @ t_pose.up > 0.025 * height
    yield Part.HAIR, above_head & along(Joint.NECK, Joint.HEAD, (1.0, 1.0), 0.075), False


def _regions(part: Part, pixels: IntArray, colours: FloatArray) -> Iterator[ColourRange]:
    """Split a zone by colour: grow a region from the most typical pixel left, and repeat."""
    left = np.ones(len(pixels), bool)
    for _ in range(_MAX_REGIONS.get(part, 1)):
        if not left.any():
            return
        seed = np.flatnonzero(left)[_typical(colours[left])]
        gaps = ColourRange(part, colours[seed], _GROWING_SHADES).distance(colours)
        similar = left & (gaps < _GROWING_TOLERANCE)
        if similar.mean() < _MIN_REGION_SHARE and not left.all():
            return
        region = colours[_grown(pixels, similar, seed)]
        bgr = np.median(region, axis=0)
        shades = np.percentile(colours[similar] @ bgr / (bgr @ bgr + 1), [3, 97]) * _SHADE_MARGINS
        yield ColourRange(part, bgr, (shades[0], shades[1]))
        left &= ~similar


def _typical(colours: FloatArray) -> int:
    """Return the index of the colour with the most others near it."""
    stride = 1 + len(colours) // 150
    gaps = np.linalg.norm(colours[::stride, None] - colours[::stride], axis=2)
    return stride * int(np.minimum(gaps, 3 * _GROWING_TOLERANCE).sum(axis=1).argmin())


def _grown(pixels: IntArray, similar: BoolArray, seed: int) -> BoolArray:
    """Return which pixels are joined to the seed through similar ones."""
    columns, rows = (pixels - pixels.min(axis=0)).T
    mask = np.zeros((rows.max() + 1, columns.max() + 1), bool)
    mask[rows, columns] = similar
    labels = np.zeros(mask.shape, np.intp)
    for label, blob in enumerate(find_blobs(mask), start=1):
        labels[blob.index] = label
    return np.asarray(labels[rows, columns] == labels[rows[seed], columns[seed]])
