"""`joints.csv`: the time in seconds, then each joint's x, y and z in metres."""

from difflib import get_close_matches
from functools import partial
from pathlib import Path

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, JOINT_NAMES, Joint
from motion_restore.body.motion import Motion
from motion_restore.errors import InputError
from motion_restore.formats.files import MEGABYTE, require_file
from motion_restore.formats.table import read_table, write_table

JOINT_COLUMNS = ("time_s", *(f"{name}_{axis}" for name in JOINT_NAMES for axis in "xyz"))
MAX_FILE_BYTES = 1000 * MEGABYTE  # 16 hours at 30 frames a second

_MAX_BODY_SPAN_M = 5.0
_AMID_M = 0.4
_MAX_FRAME_PERIOD_S = 2.0


def write_joints(path: Path, motion: Motion) -> None:
    """Write a motion. Missing joints give empty cells."""
    coordinates_m = motion.positions_m.reshape(-1, JOINT_COUNT * 3)
    write_table(path, JOINT_COLUMNS, np.column_stack([motion.times_s, coordinates_m]))


def read_joints(path: Path) -> Motion:
    """Read a motion. Joints without columns, empty cells and 0, 0, 0 give NaN."""
    require_file(path, "motion file", MAX_FILE_BYTES)
    columns, rows = read_table(path, JOINT_COLUMNS[0], partial(_joint_columns, path))
    if len(rows) == 0:
        raise InputError(f"{path} has a header but no frames. Record or export it again.")
    table = np.full((len(rows), len(JOINT_COLUMNS)), np.nan)
    table[:, [JOINT_COLUMNS.index(name) for name in columns]] = rows
    positions_m = table[:, 1:].reshape(-1, JOINT_COUNT, 3)
    positions_m[np.isnan(positions_m.sum(axis=2))] = np.nan
    positions_m[_zeroed(positions_m)] = np.nan
    _check_units(path, table[:, 0], positions_m)
    return Motion(table[:, 0], positions_m)


def _joint_columns(path: Path, header: list[str]) -> list[str]:
    present = [name for name in JOINT_COLUMNS[1:] if name in header]
    absent = [name for name in JOINT_COLUMNS[1:] if name not in header]
    for name in header:
        # Other columns are ignored, so a misspelt joint would vanish without a word.
        meant = [] if name in JOINT_COLUMNS else get_close_matches(name, absent, 1, cutoff=0.85)
        if meant:
            raise InputError(f"{path} has an unknown column {name}. Rename it to {meant[0]}.")
    joints = {name[:-2] for name in present}
    if incomplete := [name for name in absent if name[:-2] in joints]:
        raise InputError(f"{path} lacks the column {incomplete[0]}. A joint needs x, y and z.")
    if not present:
        raise InputError(
            f"{path} has no joint columns. Name them like pelvis_x, pelvis_y and pelvis_z, for "
            f"any of: {', '.join(JOINT_NAMES)}."
        )
    return present


def _zeroed(positions_m: FloatArray) -> BoolArray:
    """Return [frames, 20]: the points that a tracker wrote as zeros because it had lost them."""
    zeroed = (positions_m == 0).all(axis=2)
    # A pelvis amid the other joints is the origin of positions that are relative to it.
    others = (np.isfinite(positions_m[..., 0]) & ~zeroed).sum(axis=1)
    amid = np.linalg.norm(np.nansum(positions_m, axis=1), axis=1) < _AMID_M * others
    zeroed[:, Joint.PELVIS] &= ~(amid | zeroed[:, Joint.PELVIS].all())
    return np.asarray(zeroed)


def _check_units(path: Path, times_s: FloatArray, positions_m: FloatArray) -> None:
    extents_m = np.fmax.reduce(positions_m, axis=1) - np.fmin.reduce(positions_m, axis=1)
    spans_m = extents_m.max(axis=1)
    spans_m = spans_m[np.isfinite(spans_m)]
    if len(spans_m) and np.median(spans_m) > _MAX_BODY_SPAN_M:
        raise InputError(
            f"The body in {path} spans {np.median(spans_m):,.0f} units, so they are not metres. "
            "Divide millimetres by 1000, or centimetres by 100."
        )
    if len(times_s) > 1 and np.median(np.diff(times_s)) > _MAX_FRAME_PERIOD_S:
        raise InputError(
            f"The frames in {path} are {np.median(np.diff(times_s)):,.0f} apart, so time_s is "
            "not in seconds. Divide milliseconds by 1000."
        )
