"""Range of motion as neutral-zero triples, and symmetry between the sides."""

import math
from typing import Any

import numpy as np

from motion_restore.analysis.events import rounded
from motion_restore.analysis.posture import POSTURE_NAMES
from motion_restore.analysis.samples import MEDIAN_S, running_medians
from motion_restore.arrays import BoolArray, FloatArray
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
    "shoulder_rotation": "Shoulder internal/external rotation",
    "hip_rotation": "Hip internal/external rotation",
    "neck_flexion": "Neck extension/flexion",
    "neck_side_bend": "Neck side bend right/left",
    "neck_rotation": "Neck rotation right/left",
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


def ranges(
    times_s: FloatArray,
    readable: FloatArray,
    half_widths: FloatArray | None = None,
    inferred: BoolArray | None = None,
) -> dict[str, dict[str, Any]]:
    """Return each joint's range on each side, from the postures' [frames, measures], as read.

    A range's ends have the 95% half-widths of the frames that reached them. It is `inferred` if
    either of those rests on a joint that was not seen.
    """
    half_widths = np.full(readable.shape, np.nan) if half_widths is None else half_widths
    inferred = np.zeros(readable.shape, bool) if inferred is None else inferred
    entries = {
        name: _entry(times_s, *columns)
        for name, *columns in zip(POSTURE_NAMES, readable.T, half_widths.T, inferred.T, strict=True)
    }
    table: dict[str, dict[str, Any]] = {}
    for measure, label in RANGE_LABELS.items():
        if measure in entries:
            table[measure] = {"label": label, "trunk": entries[measure]}
            continue
        sides = {side: entries[f"{side}_{measure}"] for side in SIDES}
        arcs_deg = [
            each["max_deg"] - each["min_deg"] if each else math.nan for each in sides.values()
        ]
        table[measure] = {
            "label": label,
            **sides,
            "symmetry_percent": symmetry_percent(arcs_deg[0], arcs_deg[1]),
        }
    return table


def _entry(
    times_s: FloatArray, values_deg: FloatArray, half_widths_deg: FloatArray, inferred: BoolArray
) -> dict[str, Any] | None:
    """Return one measure's range, after the running median that repetitions' peaks have too."""
    steady_deg, middles = running_medians(times_s, values_deg)
    steady_deg[:-1][times_s[1:] < times_s[:1] + MEDIAN_S] = np.nan  # too few frames to hide a spike
    if np.isnan(steady_deg).all():
        return None
    ends = np.array([np.nanargmin(steady_deg), np.nanargmax(steady_deg)])
    (lowest_deg, highest_deg), frames = steady_deg[ends].tolist(), middles[ends]
    return {
        "min_deg": rounded(lowest_deg, 1),
        "max_deg": rounded(highest_deg, 1),
        "neutral_zero": neutral_zero(lowest_deg, highest_deg),
        "min_half_width_deg": rounded(half_widths_deg[frames[0]], 1),
        "max_half_width_deg": rounded(half_widths_deg[frames[1]], 1),
        "inferred": bool(inferred[frames].any()),
    }
