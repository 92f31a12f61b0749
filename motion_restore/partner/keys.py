"""The key by which example frames are found: the user's root and nine feature joints, over time.

The joints are those of a standard body with the user's bone directions, so that size and build do
not count. The legs count little, so that a greeting is the same from a chair, and so does an arm
that rests while the other one is held out.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Sequence

import numpy as np

from motion_restore.arrays import FloatArray
from motion_restore.body.joints import SIDES, Joint, sided
from motion_restore.body.pose import ANCESTRY
from motion_restore.body.proportions import LENGTH_RATIOS, REST_DIRECTIONS
from motion_restore.vectors import norm

# A joint, the joint that it is measured from, and the weights of its position and of its change.
_FEATURES = (
    (Joint.HEAD, Joint.PELVIS, 1.6, 3.0),
    *(
        feature
        for side in SIDES
        for feature in (
            (sided(side, "shoulder"), Joint.NECK, 0.4, 0.4),
            (sided(side, "elbow"), sided(side, "shoulder"), 0.6, 0.6),
            (sided(side, "wrist"), sided(side, "shoulder"), 1.0, 1.6),
            (sided(side, "knee"), sided(side, "hip"), 0.06, 0.5),
        )
    ),
)
_ROOT_WEIGHTS = 0.0, 3.0  # of the pelvis's height, which depends on the chair and on the floor
_ARM_ROWS = np.array([[2, 3], [6, 7]])  # each elbow and wrist
_OUTDONE = 0.02, 0.12  # statures by which the other wrist is further from hanging
_RESTING_SHARE = 0.3

_CHAINS = np.array([ANCESTRY[end] - ANCESTRY[start] for end, start, *_ in _FEATURES])
_CHAINS *= LENGTH_RATIOS
_POSITION_WEIGHTS, _CHANGE_WEIGHTS = np.vstack(
    [_ROOT_WEIGHTS, np.repeat([feature[2:] for feature in _FEATURES], 3, axis=0)]
).T


def features(bones: FloatArray, pelvis_height: FloatArray) -> FloatArray:
    """Return [..., 28] from bone directions [..., 20, 3] and the pelvis's height in statures."""
    joints = _CHAINS @ (bones - REST_DIRECTIONS)
    raised = norm(joints[..., _ARM_ROWS[:, -1], :])
    shares = np.interp(raised[..., ::-1, :] - raised, _OUTDONE, (1.0, _RESTING_SHARE))
    joints[..., _ARM_ROWS, :] *= shares[..., None]
    return np.concatenate([pelvis_height[..., None], joints.reshape(*bones.shape[:-2], -1)], -1)


def key(now: FloatArray, others: Sequence[FloatArray]) -> FloatArray:
    """Return the key of features, given those at the window's other instants."""
    changes = (_CHANGE_WEIGHTS * (other - now) for other in others)
    return np.concatenate([_POSITION_WEIGHTS * now, *changes], axis=-1)


def at_times(times_s: FloatArray, rows: FloatArray, wanted_s: FloatArray) -> FloatArray:
    """Interpolate rows [frames, n] in time. Beyond either end they stay as they are there."""
    share, before = np.modf(np.interp(wanted_s, times_s, np.arange(len(rows))))
    first = before.astype(np.intp)
    second = np.minimum(first + 1, len(rows) - 1)
    return np.asarray(rows[first] + share[:, None] * (rows[second] - rows[first]))


class Window:
    """The keys of a stream of features."""

    def __init__(self, offsets_s: Sequence[float]) -> None:
        self._offsets_s = offsets_s
        self._times_s: deque[float] = deque()
        self._rows: deque[FloatArray] = deque()

    def step(self, time_s: float, now: FloatArray, ahead: FloatArray) -> FloatArray:
        """Return the key. `ahead` is the features at the window's end, if that is to come."""
        self._times_s.append(time_s)
        self._rows.append(now)
        while len(self._rows) > 1 and self._times_s[1] < time_s + min(self._offsets_s, default=0):
            self._times_s.popleft()
            self._rows.popleft()
        return key(now, [ahead if s > 0 else self._at(time_s + s) for s in self._offsets_s])

    def _at(self, time_s: float) -> FloatArray:
        after = bisect_left(self._times_s, time_s)
        if after == 0:
            return self._rows[0]
        start_s, end_s = self._times_s[after - 1], self._times_s[after]
        share = (time_s - start_s) / (end_s - start_s)
        return (1 - share) * self._rows[after - 1] + share * self._rows[after]
