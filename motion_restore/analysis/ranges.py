"""Range of motion as neutral-zero triples, and symmetry between the sides."""

import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion_restore.analysis.events import rounded
from motion_restore.analysis.posture import POSTURE_NAMES
from motion_restore.analysis.samples import MEDIAN_S
from motion_restore.arrays import FloatArray
from motion_restore.body.joints import SIDES

RANGE_LABELS = {
    "shoulder_flexion": "Shoulder extension/flexion",
    "shoulder_abduction": "Shoulder adduction/abduction",
    "elbow_flexion": "Elbow extension/flexion",
    "hip_flexion": "Hip extension/flexion",
    "hip_abduction": "Hip adduction/abduction",
    "knee_flexion": "Knee extension/flexion",
    "ankle_dorsiflexion": "Ankle plantar flexion/dorsiflexion",
    "trunk_flexion": "Trunk extension/flexion",
    "trunk_side_bend": "Trunk side bend right/left",
    "trunk_rotation": "Trunk rotation right/left",
}

_NEAR_ZERO = {"deg": 10.0, "m": 0.03}


def neutral_zero(lowest_deg: float, highest_deg: float) -> str:
    """Return a range as `5-0-135`, or as `0-10-90` where the joint never reached zero."""
    lowest, highest = round(lowest_deg), round(highest_deg)
    if lowest > 0:
        return f"0-{lowest}-{highest}"
    return f"{-lowest}-{-highest}-0" if highest < 0 else f"{-lowest}-0-{highest}"


def symmetry_percent(left: float, right: float, unit: str = "deg") -> float | None:
    """Return 100 (R - L) / mean(R, L). Near zero it would be mostly noise, and is withheld."""
    mean = (left + right) / 2
    return rounded(100 * (right - left) / mean, 1) if mean >= _NEAR_ZERO[unit] else None


def ranges(times_s: FloatArray, readable: FloatArray) -> dict[str, dict[str, Any]]:
    """Return each joint's range on each side, from [frames, measures] of `Posture.readable`."""
    period_s = np.median(np.diff(times_s)) if len(times_s) > 1 else math.inf
    width = min(2 * int(MEDIAN_S / 2 / period_s) + 1, len(times_s))
    spans = {}
    for name, column in zip(POSTURE_NAMES, readable.T, strict=True):
        steady = np.median(sliding_window_view(column, width), axis=1)
        spans[name] = float(np.fmin.reduce(steady)), float(np.fmax.reduce(steady))
    table: dict[str, dict[str, Any]] = {}
    for measure, label in RANGE_LABELS.items():
        if measure in spans:
            table[measure] = {"label": label, "trunk": _entry(*spans[measure])}
            continue
        left, right = (spans[f"{side}_{measure}"] for side in SIDES)
        table[measure] = {
            "label": label,
            "left": _entry(*left),
            "right": _entry(*right),
            "symmetry_percent": symmetry_percent(left[1] - left[0], right[1] - right[0]),
        }
    return table


def _entry(lowest_deg: float, highest_deg: float) -> dict[str, Any] | None:
    if math.isnan(lowest_deg):
        return None
    return {
        "min_deg": rounded(lowest_deg, 1),
        "max_deg": rounded(highest_deg, 1),
        "neutral_zero": neutral_zero(lowest_deg, highest_deg),
    }
