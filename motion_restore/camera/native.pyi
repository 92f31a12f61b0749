from collections.abc import Sequence

from motion_restore.arrays import FloatArray

_Axes = Sequence[tuple[int, ...]]

def miss_m(origins_m: FloatArray, rays: FloatArray, points_m: FloatArray, /) -> FloatArray:
    """Return [...]: how far each ray passes from its point."""

def intersect(
    origins_m: FloatArray, rays: FloatArray, weights: FloatArray, /, *, axes: _Axes
) -> FloatArray:
    """Return the points nearest to the rays of n views, or NaN with under two."""

def nearest(
    origins_m: FloatArray, rays: FloatArray, weights: FloatArray, slack: float, /
) -> tuple[FloatArray, FloatArray]:
    """Map rays [..., n, 3] to their nearest points, and to how loosely [..., 3, 3] they hold them.

    The world's origin counts as one more point, of the weight `slack`.
    """
