"""Spectral arc length (SPARC): Balasubramanian, Melendez-Calderon, Roby-Brami and Burdet, 2015."""

import math

import numpy as np

from motion_restore.arrays import FloatArray

_PADDING_LEVEL = 4
_CEILING_HZ = 10.0
_THRESHOLD = 0.05
_MIN_SAMPLES = 6


def sparc(speeds: FloatArray, rate_hz: float) -> float:
    """Return minus the length of the speed's normalised spectrum. Smooth is about -1.4."""
    size = 2 ** (math.ceil(math.log2(len(speeds))) + _PADDING_LEVEL)
    spectrum = np.abs(np.fft.rfft(speeds, size))
    if not spectrum.max() > 0:
        return math.nan
    spectrum = spectrum[np.fft.rfftfreq(size, 1 / rate_hz) <= _CEILING_HZ] / spectrum.max()
    strong = np.flatnonzero(spectrum >= _THRESHOLD)
    steps = np.diff(spectrum[strong[0] : strong[-1] + 1])
    return -float(np.hypot(1 / len(steps), steps).sum())


def movement_sparc(times_s: FloatArray, values: FloatArray) -> float:
    """Return the SPARC of one movement that may be unevenly sampled; NaN if too little was seen."""
    seen = np.isfinite(values)
    if seen.sum() < max(_MIN_SAMPLES, len(values) / 2):
        return math.nan
    even_s, period_s = np.linspace(times_s[0], times_s[-1], len(times_s), retstep=True)
    speeds = np.abs(np.diff(np.interp(even_s, times_s[seen], values[seen])))
    return sparc(speeds, 1 / float(period_s))
