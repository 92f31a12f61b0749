"""Learning a person's bone lengths from their movement."""

from collections.abc import Sequence

import numpy as np

from motion_restore.body.joints import MIRROR, PARENTS, Joint
from motion_restore.body.points import Points
from motion_restore.body.proportions import DEFAULT_HEIGHT_M, LENGTH_RATIOS, Proportions
from motion_restore.ik.vectors import norm


def measure(frames: Sequence[Points], height_m: float | None = None) -> Proportions:
    """Return the proportions that best explain the frames. Unseen bones get the usual ratios."""
    positions_m = np.ma.masked_invalid(np.reshape([f.positions_m for f in frames], (-1, 20, 3)))
    starts = PARENTS.copy()
    starts[Joint.NECK] = Joint.PELVIS
    lengths_m = np.ma.masked_invalid(norm((positions_m - positions_m[:, starts]).filled(np.nan)))
    lengths_m = np.ma.median(np.ma.vstack([lengths_m, lengths_m[:, MIRROR]]), axis=0)[:, 0]
    ratios = LENGTH_RATIOS[1:3]
    lengths_m[1:3] = lengths_m[Joint.NECK] * ratios / ratios.sum()
    height_m = height_m or (
        lengths_m.sum() / LENGTH_RATIOS[~np.ma.getmaskarray(lengths_m)].sum()
        if lengths_m.count() > 1
        else DEFAULT_HEIGHT_M
    )
    usual_m = LENGTH_RATIOS * height_m
    return Proportions(np.clip(lengths_m.filled(usual_m), 0.4 * usual_m, 2.5 * usual_m))
