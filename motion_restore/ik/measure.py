"""Learning a person's bone lengths from their movement."""

from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import GIRDLES, HALVES, JOINT_COUNT, MIRROR, PARENTS, Joint
from motion_restore.body.points import Points, Source
from motion_restore.body.proportions import DEFAULT_HEIGHT_M, LENGTH_RATIOS, Proportions
from motion_restore.body.stature import SPAN_ENDS, stature_from_spans
from motion_restore.ik.fit import ENDS, MIDDLES, ROOTS
from motion_restore.ik.prior import FITTED, end_pairs, leftward, lopsidedness
from motion_restore.ik.trunk import usual_trunk_m
from motion_restore.vectors import body_frame, norm, unit

CAMERA_NOISE_M = 0.015
"""The standard deviation along each axis of a confident point from two ordinary cameras."""

_MAX_FRAMES = 20_000
_PLAUSIBLE = 0.3, 2.5  # times a bone's usual share of stature
_STRETCHED, _OFTEN = 0.99, 0.9  # quantiles
_LONGEST_LIMB, _LONGEST_TRUNK = 1.15, 1.12  # times the usual one; more is a tracker's fault
_NEVER_STRAIGHT = 0.75  # of the usual length
_UPPER_SHARES = 0.57, 0.57, 0.5, 0.5
_DOUBTS_PER_LOPSIDEDNESS_M = np.array([[0.15], [0.15], [0.05], [0.05]])
_SHRUG_PER_RAISE, _UPRIGHT_CURL_M = 0.1, 0.02
_STRAIGHTEST_RAD = np.radians([20.0, 20.0, 10.0, 10.0])  # unless stretched on purpose
_HANGING_COS, _FEWEST_HANGING = 0.8, 20
_HANGING_SPAN, _SHORTEST_ARM = 0.99, 0.92  # of the arm's length, and of that in the T-pose
_T_POSE_SPAN, _T_POSE_STILL_M = 0.68, 0.05  # the first is in statures
_SPINE, _LEG = [Joint.SPINE, Joint.NECK], [Joint.LEFT_KNEE, Joint.LEFT_ANKLE]


def measure(
    frames: Sequence[Points], height_m: float | None = None, noise_m: float = CAMERA_NOISE_M
) -> Proportions:
    """Return the proportions that best explain the frames. No T-pose is needed.

    A bone whose ends are seen gets its median length. Bones with an unseen joint between them
    share their longest span by the usual ratios. The rest follow from the stature.
    """
    frames = [points for points in frames if not points.lost][:_MAX_FRAMES]
    positions_m = np.reshape([points.positions_m for points in frames], (-1, JOINT_COUNT, 3))
    sources = np.reshape([points.source for points in frames], (-1, JOINT_COUNT))
    positions_m[sources == Source.PREDICTED] = np.nan  # the body may have moved on without it
    confidence = np.reshape([points.confidence for points in frames], (-1, JOINT_COUNT))
    for middle, sides in GIRDLES.items():
        between_m = positions_m[:, sides].mean(axis=1)
        positions_m[:, middle] = np.where(np.isnan(between_m), positions_m[:, middle], between_m)
    lengths_m = _seen_lengths_m(positions_m, confidence, noise_m)
    height_m = height_m or _stature_m(positions_m, lengths_m, noise_m)
    _share_trunk(positions_m, lengths_m, height_m, noise_m)
    shoulders_unseen = np.isnan(lengths_m[[*ROOTS[:2], *MIDDLES[:2]]]).all()
    _share_limbs(positions_m, lengths_m, height_m, noise_m)
    if shoulders_unseen and _t_pose_frames(positions_m, height_m):
        _widen_shoulders(positions_m, lengths_m, height_m)
    return _completed(lengths_m, height_m)


def _seen_lengths_m(positions_m: FloatArray, confidence: FloatArray, noise_m: float) -> FloatArray:
    """Return each bone's weighted median, or NaN. Sides differ only by more than noise would."""
    samples_m = norm(positions_m - positions_m[:, PARENTS])[..., 0]
    weights = (np.minimum(confidence, confidence[:, PARENTS]) + 1e-3) ** 2
    lengths_m = np.array([_median(*bone) for bone in zip(samples_m.T, weights.T, strict=True)])
    lengths_m = np.where(np.isnan(lengths_m), lengths_m[MIRROR], lengths_m)
    common_m = (lengths_m + lengths_m[MIRROR]) / 2
    plainness = ((lengths_m - lengths_m[MIRROR]) / noise_m) ** 4
    lengths_m = common_m + (lengths_m - common_m) * plainness / (1 + plainness)
    lengths_m[ROOTS] = common_m[ROOTS]
    return np.asarray(lengths_m)


def _median(values: FloatArray, weights: FloatArray) -> float:
    order = np.argsort(values)[: np.count_nonzero(np.isfinite(values))]
    if len(order) == 0:
        return np.nan
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


def _longest_m(
    spans_m: FloatArray, margin_m: float, most_m: float, quantile: float = _STRETCHED
) -> float:
    """Return a chain's length from spans of which some are straight, less what noise adds.

    Spans beyond `most_m` are faults, unless most of them are.
    """
    spans_m = spans_m[np.isfinite(spans_m)]
    if len(spans_m) == 0:
        return np.nan
    usual_m = np.median(spans_m)
    longest_m = np.quantile(spans_m[spans_m <= np.fmax(most_m, usual_m)], quantile)
    return float(max(usual_m, longest_m - margin_m))


def _trunk_m(positions_m: FloatArray, top: Joint, noise_m: float) -> float:
    """Return the straight trunk's length from the pelvis to `top`, or NaN."""
    spans_m = norm(positions_m[:, top] - positions_m[:, Joint.PELVIS])[:, 0]
    usual_m = _median(spans_m, np.ones(len(spans_m)))
    return _longest_m(spans_m, noise_m, _LONGEST_TRUNK * usual_m)


def _stature_m(positions_m: FloatArray, lengths_m: FloatArray, noise_m: float) -> float:
    """Return the stature that the straightened trunk and legs imply, as far as they are seen."""
    spans_m = np.full(JOINT_COUNT, np.nan)
    spans_m[Joint.HEAD] = _trunk_m(positions_m, Joint.HEAD, noise_m)
    if np.isnan(spans_m[Joint.HEAD]):
        spans_m[Joint.NECK] = _trunk_m(positions_m, Joint.NECK, noise_m)
    leg_m = lengths_m[_LEG].sum()
    if np.isnan(leg_m):
        leg_m = _leg_m(positions_m, stature_from_spans(spans_m[SPAN_ENDS]), noise_m)
    spans_m[_LEG] = leg_m / 2
    seen_m = spans_m if np.isfinite(spans_m).any() else lengths_m * HALVES[0]  # the arms
    stature_m = stature_from_spans(seen_m[SPAN_ENDS])
    return DEFAULT_HEIGHT_M if np.isnan(stature_m) else max(stature_m, 0.1)


def _leg_m(positions_m: FloatArray, rough_height_m: float, noise_m: float) -> float:
    """Return the straight leg's span from the pelvis, or NaN."""
    usual_m = LENGTH_RATIOS[_LEG].sum() * rough_height_m
    most_m = _LONGEST_LIMB * _LONGEST_TRUNK * usual_m
    spans_m = norm(positions_m[:, ENDS[2:]] - positions_m[:, :1])
    opening = _t_pose_frames(positions_m, rough_height_m)
    leg_m = _longest_m(spans_m, noise_m, most_m, _OFTEN if opening else _STRETCHED)
    if opening:
        leg_m = max(leg_m, float(np.median(spans_m[:opening])))
    # Legs that never straighten, as on a chair, say nothing.
    return np.nan if leg_m < 0.85 * usual_m else leg_m


def _share_trunk(
    positions_m: FloatArray, lengths_m: FloatArray, height_m: float, noise_m: float
) -> None:
    if np.isfinite(lengths_m[_SPINE]).all():
        return
    neck_m, head_m = (_trunk_m(positions_m, top, noise_m) for top in (Joint.NECK, Joint.HEAD))
    if np.isnan(neck_m):
        neck_m = head_m - LENGTH_RATIOS[Joint.HEAD] * height_m
    lengths_m[_SPINE] = neck_m * LENGTH_RATIOS[_SPINE] / LENGTH_RATIOS[_SPINE].sum()


def _share_limbs(
    positions_m: FloatArray, lengths_m: FloatArray, height_m: float, noise_m: float
) -> None:
    unmeasured = np.isnan(lengths_m[MIDDLES] + lengths_m[ENDS])
    if not unmeasured.any():
        return
    spans_m, doubts_m = _limb_spans_m(positions_m, _completed(lengths_m, height_m))
    opening = _t_pose_frames(positions_m, height_m)
    for limb in np.flatnonzero(unmeasured):
        bones = [MIDDLES[limb], ENDS[limb]]
        sure_m = spans_m[:, limb] - doubts_m[:, limb]
        usual_m = LENGTH_RATIOS[bones].sum() * height_m
        # A T-pose is the better evidence, unless the limb is often longer than in it.
        quantile = _OFTEN if opening else _STRETCHED
        length_m = _longest_m(sure_m, 2 * noise_m, _LONGEST_LIMB * usual_m, quantile)
        if opening:
            length_m = max(length_m, float(np.median(spans_m[:opening, limb])))
        elif np.isfinite(length_m):
            length_m += np.median(doubts_m[:, limb][sure_m >= length_m]) / 2
            length_m /= np.cos(_STRAIGHTEST_RAD[limb] / 2)
        if length_m > _NEVER_STRAIGHT * usual_m:
            lengths_m[bones] = length_m * _UPPER_SHARES[limb], length_m * (1 - _UPPER_SHARES[limb])


def _widen_shoulders(positions_m: FloatArray, lengths_m: FloatArray, height_m: float) -> None:
    """Give the shoulders the part of a T-pose's span that the arms prove not to have.

    A T-pose shows only the sum of the two. How far down the hanging arms reach tells them apart.
    """
    usual = _completed(lengths_m, height_m)
    reaches_m, _ = _limb_reaches_m(positions_m, usual)
    arms_m = usual.lengths_m[MIDDLES[:2]] + usual.lengths_m[ENDS[:2]]
    shares = norm(reaches_m[:, :2])[..., 0] / arms_m
    hanging = unit(reaches_m[:, :2])[..., 2] < -_HANGING_COS
    if np.count_nonzero(hanging) >= _FEWEST_HANGING:
        share = np.clip(np.quantile(shares[hanging], _OFTEN) / _HANGING_SPAN, _SHORTEST_ARM, 1.0)
        lengths_m[[*MIDDLES[:2], *ENDS[:2]]] *= share
        lengths_m[ROOTS[:2]] = usual.lengths_m[ROOTS[:2]] + (1 - share) * arms_m.mean()


def _t_pose_frames(positions_m: FloatArray, height_m: float) -> int:
    """Return for how many opening frames the person holds their arms out and stands still."""
    ends_m = positions_m[:, [Joint.PELVIS, Joint.HEAD, *ENDS]]
    wide = norm(ends_m[:, 2] - ends_m[:, 3])[:, 0] > _T_POSE_SPAN * height_m
    still = (norm(ends_m - ends_m[:1]) < _T_POSE_STILL_M).all(axis=(1, 2))
    return int(np.cumprod(wide & still).sum())


def _limb_reaches_m(
    positions_m: FloatArray, proportions: Proportions
) -> tuple[FloatArray, FloatArray]:
    """Return each end from its guessed root [frames, 4, 3], and how doubtful [frames, 4, 1]."""
    pelvis_m = positions_m[:, Joint.PELVIS]
    head_m = positions_m[:, Joint.HEAD] - pelvis_m
    pairs = end_pairs(positions_m, proportions.height_m)
    frames = body_frame(leftward(pairs, unit(head_m)), head_m)
    lopsided = lopsidedness(pairs, frames)
    trunks_m = usual_trunk_m(lopsided @ FITTED.trunk.T, norm(head_m), proportions)
    reaches_m = (positions_m[:, ENDS] - pelvis_m[:, None]) @ frames - trunks_m[:, ROOTS]
    doubts_m = np.linalg.norm(lopsided, axis=1)[:, None, None] * _DOUBTS_PER_LOPSIDEDNESS_M
    doubts_m = doubts_m + _SHRUG_PER_RAISE * np.maximum(reaches_m[..., 2:], 0.0)
    curl_m = proportions.lengths_m[: Joint.HEAD + 1].sum() - norm(head_m)
    doubts_m[:, :2] += np.maximum(curl_m[:, None] - _UPRIGHT_CURL_M, 0.0)
    return reaches_m, doubts_m


def _limb_spans_m(
    positions_m: FloatArray, proportions: Proportions
) -> tuple[FloatArray, FloatArray]:
    """Return each limb's span, and what a wrongly guessed root may add to it: [frames, 4, 1]."""
    reaches_m, doubts_m = _limb_reaches_m(positions_m, proportions)
    seen_m = norm(positions_m[:, ENDS] - positions_m[:, ROOTS])
    guessed = np.isnan(seen_m)
    return np.where(guessed, norm(reaches_m), seen_m), np.where(guessed, doubts_m, 0.0)


def _completed(lengths_m: FloatArray, height_m: float) -> Proportions:
    usual_m = LENGTH_RATIOS * height_m
    lengths_m = np.where(np.isnan(lengths_m), usual_m, lengths_m)
    return Proportions(lengths_m.clip(*np.outer(_PLAUSIBLE, usual_m)))
