"""C3D, the binary format of optical motion capture. Its z is usually up."""

import struct
import warnings
from pathlib import Path

import c3d
import numpy as np

from motion_restore.body.joints import JOINT_COUNT, JOINT_NAMES
from motion_restore.body.motion import Motion
from motion_restore.errors import InputError
from motion_restore.formats.motions.text import require_frames
from motion_restore.formats.motions.timing import evenly_spaced
from motion_restore.matching.capture import UP_AXES, Capture
from motion_restore.matching.placement import UNITS_M

# The library has no error class of its own: a damaged file raises any of these.
_DAMAGE = (AssertionError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_MAX_FIRST_FRAME = 2**15 - 1  # some readers take the header's 16 bits as signed


def read_c3d(path: Path) -> Capture:
    """Return every marker. Frame 1 is at time 0."""
    # The library warns about every file that has no force plates.
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return _read(c3d.Reader(file))
        except (*_DAMAGE, struct.error) as error:
            raise InputError(f"It is not C3D, or is damaged ({error}). Export it again.") from error


def write_c3d(path: Path, motion: Motion) -> None:
    """Write the 20 joints in millimetres, z up. A gap has the residual -1."""
    motion, rate_hz = evenly_spaced(motion)
    points = np.zeros((len(motion), JOINT_COUNT, 5), np.float32)
    points[..., :3] = np.nan_to_num(motion.positions_m) * 1000
    points[np.isnan(motion.positions_m[..., 0]), 3] = -1
    first_frame = 1 + round(motion.times_s[0] * rate_hz)
    with path.open("wb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        writer = c3d.Writer(point_rate=rate_hz, point_units="mm")
        writer.set_point_labels(JOINT_NAMES)
        writer.set_screen_axis("+X", "+Z")
        writer.set_start_frame(first_frame if 1 <= first_frame <= _MAX_FIRST_FRAME else 1)
        writer.add_frames([(frame, np.empty((0, 0))) for frame in points])
        writer.write(file)


def _read(reader: c3d.Reader) -> Capture:
    if reader.point_used == 0 or not reader.point_rate > 0:
        raise InputError("It has no markers, or no frame rate. Export it again with the markers.")
    points = np.array([frame[:, :4] for _, frame, _ in reader.read_frames()], np.float64)
    require_frames(len(points), reader.frame_count)
    labels = [str(label).strip(" \0") for label in np.ravel(reader.point_labels)]
    names = tuple(label or f"#{i + 1}" for i, label in enumerate(labels[: reader.point_used]))
    positions = np.where(points[..., 3:] < 0, np.nan, points[..., :3])[:, : len(names)]
    first = max(int(reader.first_frame) - 1, 0)
    times_s = (first + np.arange(len(points))) / float(reader.point_rate)
    units = reader.get("POINT:UNITS")
    unit_m = UNITS_M.get(units.string_value.strip(" \0").lower()) if units else None
    return Capture(names, times_s, positions, UP_AXES["z"], unit_m)
