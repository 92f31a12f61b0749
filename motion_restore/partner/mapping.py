"""The mapping model: from the user's key to both people's state, by inverse distance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import Joint
from motion_restore.errors import InputError
from motion_restore.partner import keys, shape
from motion_restore.partner.example import Example
from motion_restore.partner.settings import WINDOWS_S, PartnerSettings
from motion_restore.partner.state import IDLE, State
from motion_restore.vectors import norm

MAX_FRAMES = 250_000

_DIMENSIONS = 18  # principal components of the key: with more, a k-d tree prunes little
_SLACK = 1.0  # a neighbour may be up to 1 + this times as far as the true one
_FAMILIAR, _STRANGE = 0.32, 0.44  # distances between keys
_FALLBACK_DISTANCE = 0.1
_MOVED = 0.06, 0.16  # statures from the idle pose, over which the partner comes to be greeting
_STILL = 0.01  # statures, for a whole example
_MAJORITY = 0.4, 0.8  # the share of neighbours from examples with an answer, over which it is given
_EXPRESSIVE = [Joint.HEAD, *shape.HANDS]


class Regression(NamedTuple):
    """The blended state, its change in a second, and each label's share in it, from 0 to 1."""

    state: State
    velocity: FloatArray
    votes: FloatArray


class Mapping:
    """Every example frame, and its mirror image, in a k-d tree.

    With `fallbacks`, those and the mirror images count as a little further away than they are, so
    that `examples` win where both fit.
    """

    def __init__(
        self,
        examples: Sequence[Example],
        settings: PartnerSettings,
        fallbacks: Sequence[Example] = (),
    ) -> None:
        if not 0 < (count := sum(map(len, examples))) <= MAX_FRAMES:
            raise InputError(f"The examples have {count:,} frames. Give 1 to {MAX_FRAMES:,}.")
        self.settings = settings
        clips = [*examples, *fallbacks]
        self.labels = sorted({clip.label for clip in clips})
        self.touching = {clip.label for clip in clips if clip.states.closeness.any()}
        """The labels whose examples have hands that touch."""
        parts = [self._rows(side) for side in (*clips, *map(Example.mirrored, clips))]
        found, self._states, self._velocities, self._labels, self._activity, self._answered = (
            np.concatenate(part) for part in zip(*parts, strict=True)
        )
        self._mean = found.mean(axis=0)
        found -= self._mean
        self._axes = np.linalg.eigh(found.T @ found)[1][:, -_DIMENSIONS:].astype(np.float64)
        self._handicaps = (np.arange(len(found)) >= count) * _FALLBACK_DISTANCE * bool(fallbacks)
        self._tree = KDTree(np.column_stack([found @ self._axes, self._handicaps]), leafsize=32)

    def idle(self) -> Regression:
        """Return the answer to nothing."""
        return Regression(IDLE, np.zeros(len(IDLE.values)), np.zeros(len(self.labels)))

    def regress(self, key: FloatArray) -> Regression:
        """Return sum(s_i / d_i) / sum(1 / d_i) over the nearest frames, or idle if none is near."""
        centred = key - self._mean
        reduced = centred @ self._axes
        count = min(self.settings.neighbours, self._tree.n)
        distances, rows = self._tree.query(np.append(reduced, 0.0), range(1, count + 1), _SLACK)
        weights = 1 / (distances + 1e-6)
        weights /= weights.sum()
        unexplained = centred @ centred - reduced @ reduced
        distance = max(unexplained + distances[0] ** 2 - self._handicaps[rows[0]] ** 2, 0) ** 0.5
        trust = np.interp(distance, (_FAMILIAR, _STRANGE), (1.0, 0.0))
        trust *= np.interp(weights @ self._answered[rows], _MAJORITY, (0.0, 1.0))
        weights *= trust
        votes = np.bincount(self._labels[rows], weights * self._activity[rows], len(self.labels))
        return Regression(
            State(weights @ self._states[rows] + (1 - trust) * IDLE.values),
            weights @ self._velocities[rows],
            np.asarray(votes),
        )

    def _rows(self, clip: Example) -> tuple[FloatArray, ...]:
        times_s, states = clip.times_s, clip.states
        now = keys.features(states.user, clip.pelvis_height)
        offsets_s = WINDOWS_S[self.settings.window]
        found = keys.key(now, [keys.at_times(times_s, now, times_s + s) for s in offsets_s])
        moves = norm(shape.standard(states.partner - IDLE.partner)[:, _EXPRESSIVE]).max(axis=(1, 2))
        return (
            found.astype(np.float32),
            states.values.astype(np.float16),  # good to a millimetre, in a quarter of the memory
            np.gradient(states.values, times_s, axis=0).astype(np.float16),
            np.full(len(clip), self.labels.index(clip.label)),
            np.interp(moves, _MOVED, (0.0, 1.0)),
            np.full(len(clip), moves.max() > _STILL),
        )
