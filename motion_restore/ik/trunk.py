"""Filling in the trunk's unseen joints."""

import math

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import GIRDLES, JOINT_COUNT, Joint
from motion_restore.body.proportions import Proportions
from motion_restore.ik.prior import end_pairs, leftward, lopsidedness
from motion_restore.vectors import LEFT, UP, body_frame, norm, unit

LOWER_TRUNK = [Joint.PELVIS, *GIRDLES[Joint.PELVIS]]
UPPER_TRUNK = [Joint.NECK, *GIRDLES[Joint.NECK], Joint.HEAD]
TRUNK = np.array([*LOWER_TRUNK, *UPPER_TRUNK])

_LEFTS, _RIGHTS = (np.array(side) for side in zip(*GIRDLES.values(), strict=True))
_CENTRES = np.array(list(GIRDLES))
_GUESSED = np.isin(range(JOINT_COUNT), TRUNK[TRUNK != Joint.HEAD])  # a head rests on the neck
# The trunk's direction is the first of these lines that is seen. The last two are half a trunk.
_UPS = (
    (Joint.PELVIS, Joint.NECK),
    (Joint.PELVIS, Joint.HEAD),
    (Joint.NECK, Joint.HEAD),
    (Joint.PELVIS, Joint.SPINE),
)
_TURN_TIME_S = 0.05
_WEAK_EVIDENCE, _CROSSED_EVIDENCE = 0.05, 0.12  # `leftward` is 0.2 when standing at ease
_NECK_BACK_PER_CURL = 0.6

# A guess is good while the posture is symmetric, and worse the more lopsided it is.
_DOUBTS_M = np.where(np.isin(range(JOINT_COUNT), LOWER_TRUNK), 0.008, 0.025)
_DOUBT_AT_EASE, _DOUBT_GAIN = 0.25, 3.0


def usual_trunk_m(turns: FloatArray, head_m: FloatArray, proportions: Proportions) -> FloatArray:
    """Return [..., 20, 3] in the trunk's frame, in which only the rows of `TRUNK` count.

    `turns` [..., 5] is what the prior's `trunk` gives. `head_m` [..., 1] is the head's distance
    from the pelvis. Where that is short the back is curled, which puts the neck behind the line.
    """
    lengths_m = proportions.lengths_m
    straight_m = lengths_m[: Joint.HEAD + 1].sum()
    trunk_m = np.zeros((*turns.shape[:-1], JOINT_COUNT, 3))
    trunk_m[..., Joint.HEAD, 2:] = head_m
    trunk_m[..., Joint.NECK, :1] = _NECK_BACK_PER_CURL * np.minimum(head_m - straight_m, 0.0)
    trunk_m[..., Joint.NECK, 1] = turns[..., 0] * proportions.height_m
    trunk_m[..., Joint.NECK, 2:] = head_m * (1 - lengths_m[Joint.HEAD] / straight_m)
    girdles = np.ones((*turns.shape[:-1], 2, 3))
    girdles[..., 0], girdles[..., 2] = turns[..., 1::2], turns[..., 2::2]
    middles_m, halves_m = trunk_m[..., list(GIRDLES), :], unit(girdles) * lengths_m[_LEFTS, None]
    trunk_m[..., _LEFTS, :], trunk_m[..., _RIGHTS, :] = middles_m + halves_m, middles_m - halves_m
    return trunk_m


class TrunkGuesser:
    """Guesses the trunk from whichever of its joints are seen, and from the wrists and ankles."""

    def __init__(self, turn_map: FloatArray) -> None:
        """`turn_map` is the prior's `trunk`. Zeros give a rigid trunk."""
        self._turn_map = turn_map
        self._left, self._up = LEFT, UP

    def run(
        self, positions_m: FloatArray, proportions: Proportions, dts_s: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Fill in the pelvis, neck, shoulders and hips of the next frames [frames, 20, 3].

        Also say by how much a guess may miss, [frames, 20]. Each frame must have some joint of
        `TRUNK`. `dts_s` is the time since the frame before, and infinite after a gap.
        """
        rights_m = positions_m.take(_RIGHTS, axis=1)
        girdles_m = positions_m.take(_LEFTS, axis=1) - rights_m
        unseen, filled_m = np.isnan(girdles_m), positions_m.copy()
        filled_m[:, _CENTRES] = np.where(unseen, filled_m[:, _CENTRES], rights_m + girdles_m / 2)
        if not unseen.any():
            self._left = girdles_m[-1, 0] + girdles_m[-1, 1]
            self._up = filled_m[-1, Joint.NECK] - filled_m[-1, Joint.PELVIS]
            return filled_m, _DOUBTS_M[None]
        blind = unseen[:, 0, :1] & unseen[:, 1, :1]
        pairs = end_pairs(filled_m, proportions.height_m)
        ups = self._find_ups(filled_m, dts_s)
        evidence = np.where(blind, leftward(pairs, ups), np.where(unseen, 0, girdles_m).sum(axis=1))
        frames = body_frame(self._find_lefts(evidence, ups, blind[:, 0], dts_s), ups)
        lopsided = lopsidedness(pairs, frames) * blind
        head_m = norm(filled_m[:, Joint.HEAD] - filled_m[:, Joint.PELVIS])
        by_head = np.isnan(filled_m[:, Joint.NECK, :1]) & (head_m > 0)
        head_m = np.where(by_head, head_m, proportions.lengths_m[: Joint.HEAD + 1].sum())
        guess_m = usual_trunk_m(lopsided @ self._turn_map.T, head_m, proportions)
        guess_m = guess_m @ frames.swapaxes(1, 2)
        shifts_m = (filled_m - guess_m).take(TRUNK, axis=1)
        known = np.isfinite(shifts_m)
        guess_m += (np.where(known, shifts_m, 0.0).sum(axis=1) / known.sum(axis=1))[:, None]
        ease = _DOUBT_AT_EASE + _DOUBT_GAIN * np.linalg.norm(lopsided, axis=1, keepdims=True)
        filled_m = np.where(np.isnan(filled_m) & _GUESSED[:, None], guess_m, filled_m)
        return filled_m, _DOUBTS_M * np.where(blind, ease, 1.0)

    def _find_ups(self, positions_m: FloatArray, dts_s: FloatArray) -> FloatArray:
        """Return the trunk's directions. Where no line shows it, it stays as it was."""
        ups = np.full((len(positions_m), 3), np.nan)
        for start, end in _UPS:
            ups = np.where(np.isnan(ups), positions_m[:, end] - positions_m[:, start], ups)
        for frame in np.flatnonzero(np.isnan(ups[:, 0])):
            ups[frame] = UP if math.isinf(dts_s[frame]) else ups[frame - 1] if frame else self._up
        self._up = ups[-1]
        return unit(ups)

    def _find_lefts(
        self, evidence: FloatArray, ups: FloatArray, blind: BoolArray, dts_s: FloatArray
    ) -> FloatArray:
        """Return the person's left. That is the `evidence` itself, where a girdle is seen."""
        left, lefts = self._left.tolist(), []
        rows = zip(evidence.tolist(), ups.tolist(), blind.tolist(), dts_s.tolist(), strict=True)
        for sign, up, guessed, dt_s in rows:
            lefts.append(left := _turned(left, sign, up, dt_s) if guessed else sign)
        self._left = np.array(left)
        return np.array(lefts)


def _turned(left: list[float], evidence: list[float], up: list[float], dt_s: float) -> list[float]:
    """Turn quickly on good evidence and slowly on poor."""
    left = _mixed(1.0, left, -_inner(left, up), up)
    scale = math.isfinite(dt_s) / (math.hypot(*left) + 1e-30)
    # Crossed arms look like a turn by 180 degrees, so that needs stronger evidence.
    doubt = min(max(-2 * scale * _inner(evidence, left), 0.0), _CROSSED_EVIDENCE)
    evidence = _mixed(1.0, evidence, doubt * scale, left)
    length = math.hypot(*evidence)
    strength = min((length / _WEAK_EVIDENCE) ** 2, 1.0)
    share = -math.expm1(-dt_s * strength / _TURN_TIME_S) if strength else 0.0
    return _mixed((1 - share) * scale, left, share / (length + 1e-30), evidence)


def _inner(a: list[float], b: list[float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _mixed(of_a: float, a: list[float], of_b: float, b: list[float]) -> list[float]:
    return [of_a * a[0] + of_b * b[0], of_a * a[1] + of_b * b[1], of_a * a[2] + of_b * b[2]]
