"""Read a motion from any supported file."""

from pathlib import Path

from motion_restore.body.motion import Motion
from motion_restore.formats.joints_csv import read_joints


def read_motion(path: Path) -> Motion:
    """Return the motion in a `joints.csv`."""
    return read_joints(path)
