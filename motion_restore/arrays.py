"""Array types, and a median. Shapes and units are given where each array is declared."""

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.intp]
BoolArray = NDArray[np.bool_]
ByteArray = NDArray[np.uint8]


def median(values: FloatArray) -> float:
    """Return the median of the finite values, or NaN if there are none."""
    known = np.sort(values[np.isfinite(values)])  # NumPy's own is slow on a few values
    count = len(known)
    return float(known[(count - 1) // 2] + known[count // 2]) / 2 if count else np.nan
