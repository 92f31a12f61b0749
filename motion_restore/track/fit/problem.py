"""Which terms make up one instant's problem."""

from dataclasses import dataclass

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.track.fit import anatomy
from motion_restore.track.fit.evidence import Evidence
from motion_restore.track.fit.support import Support
from motion_restore.track.fit.terms import FLOOR, LENGTHS, Figure, Terms


@dataclass(frozen=True, eq=False)
class Problem:
    """Terms about a figure and the values of a `Build`. `support` is None if none is needed."""

    evidence: Evidence
    support: Support | None
    alone: BoolArray

    def instant(self, figure: Figure, values: FloatArray) -> list[Terms]:
        """Return the terms of this instant by itself."""
        terms = [
            self.evidence.rays(figure),
            self.evidence.depths(figure),
            anatomy.lengths(figure, values[LENGTHS]),
            anatomy.knees(figure, self.alone),
            anatomy.stance(figure, self.alone),
            anatomy.girdles(figure),
        ]
        if self.support and self.support.planted.any():
            terms.append(self.support.footing(figure, values[FLOOR], values[LENGTHS]))
        return terms

    def with_past(self, figure: Figure, values: FloatArray) -> list[Terms]:
        """Return them with those that tie the figure to the one before."""
        past = [self.support.steadiness(figure)] if self.support else []
        return [*self.instant(figure, values), *past]
