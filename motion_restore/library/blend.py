"""A new motion between stored ones."""

from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import PARENTS
from motion_restore.body.motion import Motion
from motion_restore.body.pose import ANCESTRY
from motion_restore.body.proportions import LENGTH_RATIOS, Proportions
from motion_restore.library.clip import Clip, from_pelvis, with_midpoints
from motion_restore.library.warping import average

_RATE_HZ = 30.0


def blend(motions: Sequence[Motion], weights: FloatArray) -> Motion:
    """Align motions in time, and return their weighted mean at 30 Hz, from the origin facing +x.

    Directions are averaged, not positions, which would shorten the bones. The side, rhythm and
    bone lengths are the first motion's, and a joint that it never shows stays missing.
    """
    shares = weights / weights.sum()
    duration_s = shares @ [Clip.from_motion(motion).duration_s for motion in motions]
    frames = max(2, round(duration_s * _RATE_HZ) + 1)
    clips = [Clip.from_motion(motion, frames) for motion in motions]
    mean, _ = average(clips, shares, LENGTH_RATIOS)
    seen = clips[0].seen
    body = _proportions(motions[0], clips[0])
    positions_m = (
        from_pelvis(mean.directions, body.lengths_m) + mean.travel[:, None] * body.height_m
    )
    positions_m[..., 2] -= positions_m[0, :, 2].min()
    positions_m[:, ANCESTRY[:, 1:] @ ~seen[1:] > 0] = np.nan
    return Motion.from_rate(positions_m, _RATE_HZ)


def _proportions(motion: Motion, clip: Clip) -> Proportions:
    positions_m = with_midpoints(motion.positions_m)
    bones_m = (positions_m - positions_m[:, PARENTS])[:, clip.seen]
    seen_m = np.nanmedian(np.linalg.norm(bones_m, axis=2), axis=0)
    lengths_m = LENGTH_RATIOS * seen_m.sum() / LENGTH_RATIOS[clip.seen].sum()
    lengths_m[clip.seen] = seen_m
    return Proportions(lengths_m)
