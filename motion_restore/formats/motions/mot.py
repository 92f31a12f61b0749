"""MOT, OpenSim's table of angles over time."""

from pathlib import Path

import numpy as np

from motion_restore.analysis.posture import POSTURE_NAMES, PostureAnalyzer, unit_of
from motion_restore.body.motion import Motion

_ANGLES = [index for index, name in enumerate(POSTURE_NAMES) if unit_of(name) == "deg"]


def write_mot(path: Path, motion: Motion) -> None:
    """Write the angles of `angles.csv` in degrees. What cannot be observed is `nan`."""
    analyzer = PostureAnalyzer()
    angles_deg = [analyzer.step(points).readable[_ANGLES] for points in motion.as_points()]
    columns = ["time", *(f"{POSTURE_NAMES[index]}_deg" for index in _ANGLES)]
    header = [
        "Clinical joint angles",
        "DataType=double",
        "version=3",  # under version 1, OpenSim stops at the first nan without a word
        f"nRows={len(motion)}",
        f"nColumns={len(columns)}",
        "inDegrees=yes",
        "endheader",
        "\t".join(columns),
    ]
    table = np.column_stack([motion.times_s, angles_deg])
    np.savetxt(path, table, "%.6f", "\t", header="\n".join(header), comments="")
