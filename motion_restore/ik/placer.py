"""Placing the joints so that the bones have their lengths. The first axis is of frames."""

import numpy as np

from motion_restore.arrays import BoolArray, FloatArray
from motion_restore.body.joints import JOINT_COUNT, Joint
from motion_restore.body.proportions import Proportions
from motion_restore.ik import native
from motion_restore.ik.fit import ENDS, MIDDLES, ROOTS, TIPS
from motion_restore.ik.limb import likely_span_m, possible_span_m
from motion_restore.ik.prior import FITTED
from motion_restore.ik.sightings import Sightings
from motion_restore.ik.swivel import PriorSwivel, PublishedSwivel
from motion_restore.ik.trunk import TrunkGuesser
from motion_restore.vectors import body_frame, norm, unit

_SURE = 0.9
_SPINE_DOUBT = 2.0  # standard deviations

# Each joint's noise against the usual: a detector finds knees best, and a neck is no rigid bone.
_NOISE = np.ones(JOINT_COUNT)
_NOISE[[Joint.HEAD, *MIDDLES]] = 2.0, 1.3, 1.3, 0.7, 0.7

_USUAL_FLEXIONS_RAD = np.radians([[24.0], [24.0], [15.0], [15.0]])
_SPAN_DOUBTS = np.array([[0.5], [0.5], [0.3], [0.3]])
_GIRDLE_PLAY_M = np.array([[0.009], [0.009], [0.0], [0.0]])  # a shoulder slides on the ribs

_NO_SPANS_M = np.full(len(ENDS), np.nan)


class Placer:
    """Follows one person, a frame or many at a time."""

    def __init__(self, noise_m: float, *, published: bool) -> None:
        """Use a rigid trunk, the plain law of cosines and the d1 + d2 choice if `published`."""
        self._noise_m, self._published = noise_m, published
        self._trunk = TrunkGuesser(0 * FITTED.trunk if published else FITTED.trunk)
        self._swivel = PublishedSwivel() if published else PriorSwivel()

    def run(self, seen: Sightings, proportions: Proportions, dts_s: FloatArray) -> FloatArray:
        """Return [frames, 20, 3]. A joint that nothing seen depends on stays NaN.

        `dts_s` is each frame's time since the one before, and infinite after a gap.
        """
        known, lengths_m = seen.known, proportions.lengths_m
        guesses_m, doubts_m = self._trunk.run(seen.positions_m, proportions, dts_s)
        if (known.take(TIPS, axis=1) > known.take(ENDS, axis=1)).any():
            guesses_m[:, ENDS] = _ends_from_tips(guesses_m, proportions)
        seen_m = seen.deviations_m(_NOISE * self._noise_m)
        deviations_m = np.where(known, seen_m, doubts_m + self._noise_m)
        spans_m = _NO_SPANS_M
        if np.isnan(guesses_m.take(MIDDLES, axis=1)).any():
            spans_m = self._limb_spans_m(guesses_m, deviations_m, known, proportions)
        positions_m = native.place(
            guesses_m, deviations_m, known, lengths_m, spans_m, _SPINE_DOUBT * self._noise_m
        )
        middles_m = self._swivel.run(positions_m, proportions, dts_s)
        # A limb stretched across the body has no swivel that clears it, and a glimpse may err.
        if (unsure := seen.confidence.take(MIDDLES, axis=1) < _SURE).any():
            outside_m = native.out_of_torso_m(middles_m, positions_m, proportions.height_m)
            middles_m = np.where(unsure[..., None], outside_m, middles_m)
        positions_m[:, MIDDLES] = middles_m
        return positions_m

    def _limb_spans_m(
        self,
        guesses_m: FloatArray,
        deviations_m: FloatArray,
        known: BoolArray,
        proportions: Proportions,
    ) -> FloatArray:
        bones_m = proportions.lengths_m[MIDDLES, None], proportions.lengths_m[ENDS, None]
        reaches_m = norm(guesses_m[:, ENDS] - guesses_m[:, ROOTS])
        if self._published:
            return possible_span_m(reaches_m, *bones_m)[..., 0]
        doubts_m = _SPAN_DOUBTS * np.hypot(deviations_m[:, ROOTS], deviations_m[:, ENDS])[..., None]
        doubts_m += _GIRDLE_PLAY_M * ~known[:, ROOTS, None]
        return likely_span_m(reaches_m, doubts_m, *bones_m, _USUAL_FLEXIONS_RAD)[..., 0]


def _ends_from_tips(positions_m: FloatArray, proportions: Proportions) -> FloatArray:
    """Return the wrists and ankles, guessing unseen ones from a straight hand or a level foot."""
    frames = body_frame(
        positions_m[:, Joint.LEFT_HIP] - positions_m[:, Joint.RIGHT_HIP],
        positions_m[:, Joint.NECK] - positions_m[:, Joint.PELVIS],
    )
    roots_m, middles_m, ends_m, tips_m = (positions_m[:, j] for j in (ROOTS, MIDDLES, ENDS, TIPS))
    before_m = np.where(np.isnan(middles_m), roots_m, middles_m)
    bones_m = unit(tips_m - before_m) * proportions.lengths_m[TIPS, None]
    bones_m[:, 2:] = proportions.offsets_m[TIPS[2:]] @ frames.swapaxes(1, 2)
    return np.where(np.isnan(ends_m), tips_m - bones_m, ends_m)
