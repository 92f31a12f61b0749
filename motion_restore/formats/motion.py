"""Read and write a motion in any supported format, chosen by the file's ending."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from motion_restore.body.joints import JOINT_NAMES
from motion_restore.body.motion import Motion
from motion_restore.errors import InputError
from motion_restore.formats.files import MEGABYTE, require_file
from motion_restore.formats.joints_csv import read_joints, write_joints
from motion_restore.formats.motions.bvh import read_bvh
from motion_restore.formats.motions.bvh_writer import write_bvh
from motion_restore.formats.motions.c3d import read_c3d, write_c3d
from motion_restore.formats.motions.joint_map import read_joint_map
from motion_restore.formats.motions.mot import write_mot
from motion_restore.formats.motions.trc import read_trc, write_trc
from motion_restore.matching.capture import Capture, JointMap
from motion_restore.matching.match import Matched, apply_matches, lacking_joints, match_joints

READERS = {".bvh": read_bvh, ".trc": read_trc, ".c3d": read_c3d}
"""The formats that may hold any skeleton or marker set."""

WRITERS = {
    ".csv": write_joints,
    ".bvh": write_bvh,
    ".trc": write_trc,
    ".c3d": write_c3d,
    ".mot": write_mot,
}

MAX_CAPTURE_BYTES = 300 * MEGABYTE


def read_motion(path: Path, joint_map: Path | None = None) -> Motion:
    """Return the motion in a `joints.csv`, BVH, TRC or C3D file: in metres, with z up.

    Another program's joints are matched to ours by name and structure, and by `joint_map`, the
    path of a saved joint map, where it is given.
    """
    if is_joints_table(path):
        return read_joints(path)
    return import_motion(path, read_joint_map(joint_map) if joint_map else JointMap()).motion


def write_motion(path: Path, motion: Motion) -> None:
    """Write a motion as `joints.csv`, BVH, TRC or C3D, or its angles as MOT."""
    require_writable(path)
    WRITERS[path.suffix.lower()](path, motion)


def is_joints_table(path: Path) -> bool:
    """Whether the file's ending is that of a `joints.csv`, as we or a spreadsheet save it."""
    return path.is_dir() or path.suffix.lower() in ("", ".csv", ".tsv", ".txt")


def require_writable(path: Path) -> None:
    """Refuse a name whose ending is no format that we write."""
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"Cannot write {path.name}. End its name in one of: {', '.join(WRITERS)}.")


def read_capture(path: Path) -> Capture:
    """Return the points of a BVH, TRC or C3D file, as the file has them."""
    require_file(path, "motion file", MAX_CAPTURE_BYTES)
    with _reading(path):
        if path.suffix.lower() not in READERS:
            raise InputError(f"Give a joints.csv, or a file that ends in: {', '.join(READERS)}.")
        return READERS[path.suffix.lower()](path)


def import_motion(path: Path, joint_map: JointMap) -> Matched:
    """Return the motion in a BVH, TRC or C3D file, with the unit and axes that it was read in."""
    capture = read_capture(path)
    with _reading(path):
        matches = match_joints(capture, joint_map)
        if lacking := lacking_joints(capture, joint_map, matches):
            raise InputError(
                f"It lacks the joints {', '.join(JOINT_NAMES[joint] for joint in lacking)}. Match "
                "them with 'motion-restore convert FILE MAP.yaml', then add '--map MAP.yaml'."
            )
        matched = apply_matches(capture, joint_map, matches)
        if np.isnan(matched.motion.positions_m).all():
            raise InputError("No matched joint has a position in any frame. Export it again.")
        return matched


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except (InputError, csv.Error) as error:
        raise InputError(f"Cannot read {path}. {error}") from error
