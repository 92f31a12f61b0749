"""Reported angles against the true ones: their error, and whether their intervals hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmark.scoring import nearest
from motion_restore.analysis.posture import POSTURE_NAMES, PostureAnalyzer
from motion_restore.arrays import FloatArray, median
from motion_restore.body.motion import Motion
from motion_restore.body.points import Points

LEGEND = "Cells: mean error; share within the interval; median half-width; share of frames given.\n"


@dataclass(frozen=True, eq=False)
class Angles:
    """Arrays [frames, measures] in degrees, following `POSTURE_NAMES`. NaN is withheld."""

    values: FloatArray
    half_widths: FloatArray
    true: FloatArray

    @classmethod
    def of(cls, frames: Sequence[Points], truth: Motion) -> "Angles":
        """Set each frame beside the true one nearest in time."""
        postures = PostureAnalyzer().run(frames)
        true = PostureAnalyzer().run(list(nearest(truth, frames).as_points()))
        return cls(
            np.array([posture.readable for posture in postures]),
            np.array([posture.readable_half_widths for posture in postures]),
            np.array([posture.readable for posture in true]),
        )

    @classmethod
    def pooled(cls, clips: Iterable["Angles"]) -> "Angles":
        """Join several clips, so that every frame counts alike."""
        arrays = zip(*(vars(clip).values() for clip in clips), strict=True)
        return cls(*map(np.concatenate, arrays))

    def cell(self, *measures: str) -> str:
        """Return the figures of `LEGEND` for all the columns whose names end in `measures`."""
        columns = [name.endswith(measures) for name in POSTURE_NAMES]
        errors = np.abs(self.values - self.true)[:, columns]
        if not (given := np.isfinite(errors)).any():
            return "none given"
        errors, half_widths = errors[given], self.half_widths[:, columns][given]
        share = given.sum() / np.isfinite(self.true[:, columns]).sum()
        within = (errors <= half_widths).mean()
        return f"{errors.mean():.1f}°; {within:.0%}; ±{median(half_widths):.0f}°; {share:.0%}"

    def extremes(self, measure: str) -> str:
        """Return the least and the greatest value of one column, with the true ones."""
        found, true = (a[:, POSTURE_NAMES.index(measure)] for a in (self.values, self.true))
        if np.isnan(found).all():
            return "none given"
        return " (".join(f"{np.nanmin(a):.0f} to {np.nanmax(a):.0f}" for a in (found, true)) + ")"
