"""Read BVH: a hierarchy of joints, then a row of channel values for each frame.

Any joint may have position channels, as Blender and most Kinect and inertial systems write them.
The maintained reader, pybvh, refuses those files, so this one is our own.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, JOINT_NAMES
from motion_restore.errors import InputError
from motion_restore.formats.motions.text import Lines, numbered_lines, parse_numbers, require_frames
from motion_restore.matching.capture import Capture
from motion_restore.matching.placement import UNITS_M

BVH_TO_WORLD = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]])
"""A BVH body usually faces z, with y up."""

UNSEEN = "unseen_joints"
"""BVH has no gaps, so ours get a joint of no length whose angles are a bit mask of them."""

UNSEEN_BITS = np.array(
    [[2 ** (j % 7) * (j // 7 == k) for k in range(3)] for j in range(JOINT_COUNT)]
)
"""[20, 3]: what each unseen joint adds to that joint's three channels."""

MAX_POINTS = 1000
_MAX_POSITIONS = 30_000_000  # frames times points, at about 100 bytes each
_CHANNEL = re.compile("[xyz](position|rotation|scale)")


@dataclass
class _Node:
    name: str
    parent: int
    offset: FloatArray = field(default_factory=lambda: np.full(3, np.nan))
    channels: list[str] = field(default_factory=list)


def read_bvh(path: Path) -> Capture:
    """Return every joint and end site. An end site is named after its joint, with `_end`."""
    lines = numbered_lines(path)
    nodes = _read_hierarchy(lines)
    count, period_s = _read_value(lines, "Frames"), _read_value(lines, "Frame Time")
    if not 0 < period_s <= 2:
        raise InputError(f"Frame Time is {period_s:g}. Give the seconds from frame to frame.")
    widths = [len(node.channels) for node in nodes]
    rows = _read_rows(lines, sum(widths), _MAX_POSITIONS // len(nodes))
    require_frames(len(rows), count)

    names = [node.name for node in nodes]
    values = np.split(rows, np.cumsum(widths)[:-1], axis=1)
    positions = _forward_kinematics(nodes, values)
    if {UNSEEN, *JOINT_NAMES} <= {*names}:
        joints = [names.index(name) for name in JOINT_NAMES]
        unseen = _unseen(values[names.index(UNSEEN)][:, -3:])
        positions[:, joints] = np.where(unseen[..., None], np.nan, positions[:, joints])
    times_s = np.arange(len(rows), dtype=np.float64) * _exact_period_s(period_s)
    parents = np.array([node.parent for node in nodes])
    return Capture(tuple(names), times_s, positions, BVH_TO_WORLD, UNITS_M["cm"], parents)


def _read_hierarchy(lines: Lines) -> list[_Node]:
    nodes: list[_Node] = []
    current = -1
    for number, line in lines:
        for statement in re.split(r"\{|(\})", line):
            keyword, *words = (statement or "").split() or [""]
            if keyword.upper() == "MOTION" and nodes and current < 0:
                return nodes
            current = _apply(keyword.upper(), words, nodes, current, number)
    raise InputError("It lacks a HIERARCHY and a MOTION section. Export it again as UTF-8 BVH.")


def _apply(keyword: str, words: list[str], nodes: list[_Node], current: int, line: int) -> int:
    """Add one statement to the hierarchy, and return the node that is then open."""
    if keyword in (("ROOT",) if current < 0 else ("JOINT", "END")):
        if len(nodes) == MAX_POINTS:
            raise InputError(f"It has over {MAX_POINTS} joints. Export one body alone.")
        name = f"{nodes[current].name}_end" if keyword == "END" else " ".join(words)
        taken = any(node.name == name for node in nodes)
        nodes.append(_Node(f"{name}#{len(nodes)}" if taken else name, current))
        return len(nodes) - 1
    if not nodes or not keyword or keyword.startswith(("#", "//")):
        return current
    channels = [word.lower() for word in words[1:]]
    if current >= 0 and keyword == "}" and np.isfinite(nodes[current].offset).all():
        return nodes[current].parent
    if current >= 0 and keyword == "OFFSET" and len(words) == 3:
        nodes[current].offset = parse_numbers(words, line)
    elif current >= 0 and keyword == "CHANNELS" and all(map(_CHANNEL.fullmatch, channels)):
        nodes[current].channels = channels
    else:
        raise InputError(
            f"Line {line} does not fit a BVH hierarchy, where each joint has braces, an OFFSET of "
            "three numbers, and CHANNELS. Export the file again."
        )
    return current


def _read_value(lines: Lines, label: str) -> float:
    number, line = next(lines, (0, ""))
    name, _, value = line.partition(":")
    if name.lower().split() != label.lower().split() or not value.strip():
        raise InputError(f'Its MOTION section lacks the line "{label}:". Export it again.')
    return float(parse_numbers([value], number)[0])


def _read_rows(lines: Lines, width: int, max_frames: int) -> FloatArray:
    rows = []
    for number, line in lines:
        cells = line.rstrip("\x1a").split()
        if len(cells) != width:
            raise InputError(
                f"Line {number} has {len(cells)} values, but the hierarchy has {width} channels. "
                "Export or copy the file again."
            )
        rows.append(parse_numbers(cells, number))
        if len(rows) > max_frames:
            raise InputError(f"It has over {max_frames:,} frames, the limit at its size. Split it.")
    return np.array(rows).reshape(len(rows), width)


def _forward_kinematics(nodes: list[_Node], values: list[FloatArray]) -> FloatArray:
    """Return [frames, points, 3]. A position channel replaces that part of the offset."""
    frames = len(values[0])
    positions = np.zeros((frames, len(nodes) + 1, 3))  # the last is the world's origin
    rotations = {-1: np.tile(np.eye(3), (frames, 1, 1))}
    for index, node in enumerate(nodes):
        offsets = np.tile(node.offset, (frames, 1))
        rotation = rotations[node.parent].copy()
        for channel, column in zip(node.channels, values[index].T, strict=True):
            axis = "xyz".index(channel[0])
            if channel.endswith("position"):
                offsets[:, axis] = column
            elif channel.endswith("rotation"):
                _turn(rotation, axis, np.radians(column))
        moved = (rotations[node.parent] @ offsets[..., None])[..., 0]
        positions[:, index] = positions[:, node.parent] + moved
        rotations[index] = rotation
    return positions[:, :-1]


def _turn(rotations: FloatArray, axis: int, angles_rad: FloatArray) -> None:
    """Turn [frames, 3, 3] in place about one of their own axes."""
    first, second = (rotations[..., (axis + step) % 3] for step in (1, 2))
    cos, sin = np.cos(angles_rad)[:, None], np.sin(angles_rad)[:, None]
    first[:], second[:] = cos * first + sin * second, cos * second - sin * first


def _unseen(channels: FloatArray) -> BoolArray:
    bits = np.nan_to_num(channels).round().astype(np.intp)[:, None, :] & UNSEEN_BITS
    return np.asarray(bits.any(axis=2))


def _exact_period_s(period_s: float) -> float:
    """Undo the rounding of 1/30 to 0.033333, which would drift over a long recording."""
    rate_hz = round(1 / period_s)
    return 1 / rate_hz if abs(rate_hz * period_s - 1) < 1e-4 else period_s
