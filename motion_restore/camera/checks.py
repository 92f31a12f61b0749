"""Checks of a set-up that judge it and change nothing."""

import itertools
from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.camera.figure import Figure, median
from motion_restore.camera.findings import Finding, Verdict
from motion_restore.camera.rig import Rig
from motion_restore.camera.tracks import Track

_MIN_RATE_HZ = 10.0
_ANGLE_RANGE_DEG = (25.0, 150.0)
_MAX_DISAGREEMENT = 0.03  # between two rays to one joint, as a share of stature
_STRETCH_S = 3.0
_MAX_STRETCHES = 4
_SOUND_MISFIT = 0.012
_MIRROR_MISFIT = 0.02
_BETTER_ORDER = 0.75
_MAX_PERMUTED = 4


def check_rates(names: Sequence[str], tracks: Sequence[Track]) -> Finding:
    """Judge the frame rates, which need not be equal."""
    rates = ", ".join(f"{name} {t.rate_hz:.1f}" for name, t in zip(names, tracks, strict=True))
    text = f"Frames a second: {rates}."
    if any(np.isnan(track.rate_hz) for track in tracks):
        return Finding("frame rates", Verdict.UNKNOWN, "A camera gave fewer than two frames.")
    if round(min(track.rate_hz for track in tracks), 1) < _MIN_RATE_HZ:
        fix = (
            "Quick movements will be missed. Add light, or use a smaller image or another USB port."
        )
        return Finding("frame rates", Verdict.WARNING, text, fix)
    return Finding("frame rates", Verdict.OK, text)


def check_angle(rig: Rig, spot: FloatArray | None) -> Finding:
    """Judge the best pair's angle at a spot, or else the angle between their optical axes."""
    views = np.array([camera.world_to_camera[2] for camera in rig.cameras])
    if spot is not None:
        views = spot - rig.positions_m
        views /= np.linalg.norm(views, axis=1, keepdims=True)
    cosines = views @ views.T
    first, second = min(itertools.combinations(range(len(rig)), 2), key=lambda p: abs(cosines[p]))
    angle_deg = np.degrees(np.arccos(np.clip(cosines[first, second], -1, 1)))
    pair = f"{rig.names[first]} and {rig.names[second]}"
    text = f"The angle between the views of {pair} is {angle_deg:.0f}°"
    if _ANGLE_RANGE_DEG[0] <= angle_deg <= _ANGLE_RANGE_DEG[1]:
        return Finding("angle", Verdict.OK, f"{text}.")
    fault = "are nearly parallel" if angle_deg < 90 else "are nearly facing each other"
    fix = "Place them 45° to 90° apart, as seen from the person, and calibrate again."
    return Finding("angle", Verdict.WARNING, f"{text}: they {fault}, so depth is poor.", fix)


def check_identical(rig: Rig, pixels: FloatArray) -> Finding | None:
    """Return a failure if two of the views [views, instants, 20, 2] are the same picture."""
    shares = pixels / _sizes_px(rig)[:, None, None]
    for first, second in itertools.combinations(range(len(rig)), 2):
        apart = np.linalg.norm(shares[first] - shares[second], axis=-1)
        if not np.isfinite(apart).any():
            continue
        extent = np.linalg.norm(np.nanstd(shares[first], axis=(0, 1)))
        axes = (rig.cameras[index].world_to_camera[2] for index in (first, second))
        # Cameras that look the same way do see nearly the same, so they must match more closely.
        tolerance = extent * max(0.03 * np.linalg.norm(np.subtract(*axes)), 0.002)
        if np.nanquantile(apart, 0.75) < tolerance:
            return Finding(
                "order",
                Verdict.FAILED,
                f"The sources of {rig.names[first]} and {rig.names[second]} are identical: the "
                "same view was given twice.",
                "Give each camera's own video or device.",
            )
    return None


def check_order(figure: Figure, pixels: FloatArray) -> Finding:
    """Judge whether the views would make a better body if they belonged to other cameras."""
    rig, best, best_misfit = figure.rig, None, _BETTER_ORDER * _disorder(figure)
    sizes_px = _sizes_px(rig)[:, None, None]
    few = pixels[:, :: max(1, pixels.shape[1] // 20)]
    for order in _other_orders(len(rig)) if _disorder(figure) > _SOUND_MISFIT else []:
        other = Rig(tuple(rig.cameras[index] for index in order))
        misfit = _disorder(Figure.from_pixels(other, few / sizes_px * sizes_px[order]))
        if misfit < min(best_misfit, 3 * _SOUND_MISFIT):
            best, best_misfit = other, misfit
    if best is None:
        return Finding("order", Verdict.OK, f"The sources are {', '.join(rig.names)}.")
    return Finding(
        "order",
        Verdict.FAILED,
        f"The sources are swapped: they were taken as {', '.join(rig.names)}, and they fit the "
        f"calibration as {', '.join(best.names)}.",
        f"Give them in the right order, or add --cameras {' '.join(best.names)}",
    )


def check_reprojection(figure: Figure, times_s: FloatArray) -> Finding:
    """Judge how well the views agree, in the worst stretch of time."""
    rig = figure.rig
    errors_px = rig.reprojection_error_px(figure.positions, figure.pixels)
    misses = rig.misses_m(rig.rays(figure.pixels), figure.positions) / figure.stature
    count = int(np.clip(np.ptp(times_s) // _STRETCH_S, 1, min(_MAX_STRETCHES, len(times_s))))
    stretches = np.array_split(np.arange(len(times_s)), count)
    medians = np.nan_to_num([[median(view[rows]) for view in misses] for rows in stretches])
    stretch, view = np.unravel_index(medians.argmax(), medians.shape)
    if 2 * medians.max() <= _MAX_DISAGREEMENT:
        text = f"The joints' reprojection error is {median(errors_px):.1f} px."
        return Finding("reprojection", Verdict.OK, text)
    rows = stretches[stretch]
    error_px = median(errors_px[view, rows])
    amount = f"The reprojection error is {error_px:.0f} px" if error_px > 0 else "The rays diverge"
    always = 2 * medians[:, view].min() > _MAX_DISAGREEMENT
    when = "" if always else f", {times_s[rows[0]] - times_s[0]:.0f} s or so into the recording"
    culprit = f"Camera {rig.names[view]}" if len(rig) > 2 else "A camera"
    return Finding(
        "reprojection",
        Verdict.WARNING,
        f"{amount}{when}: the views miss each other by {200 * medians.max():.0f}% of the person's "
        f"height. {culprit} may have been knocked or moved since calibration.",
        "Calibrate again. If nothing moved, check that the cameras follow the same person, and "
        "the time offset.",
    )


def _disorder(figure: Figure) -> float:
    return figure.misfit + _MIRROR_MISFIT * figure.mirrored


def _other_orders(count: int) -> list[list[int]]:
    """Return every other order of a few cameras, and each exchange of two among many."""
    if count <= _MAX_PERMUTED:
        return [list(order) for order in itertools.permutations(range(count))][1:]
    pairs = itertools.combinations(range(count), 2)
    return [[{a: b, b: a}.get(index, index) for index in range(count)] for a, b in pairs]


def _sizes_px(rig: Rig) -> FloatArray:
    return np.array([[max(*camera.size_px, 1)] for camera in rig.cameras], float)
