"""Deciding whether a frame will be used, before its pixels are decoded or converted."""

import math
import threading
from collections.abc import Callable

from motion_restore.stamped import NS_PER_S, to_ns

_PERIOD_TOLERANCE = 0.75  # a camera at the highest rate must not lose frames to jitter
_PATIENCE = 0.7  # of a period. After that, the next frame is the better one to wait for
_LONGEST_PERIOD_NS = to_ns(0.1)


class Gate:
    """Lets frames pass at about `rate_hz` at most, and only while somebody is ready for one.

    That is so while `free` is set, which a detector in the same process clears as it works, and
    while the frames are `watched` by others.
    """

    def __init__(self, rate_hz: float, watched: Callable[[], bool]) -> None:
        self.free = threading.Event()
        self.free.set()
        self._watched = watched
        self._gap_ns = to_ns(_PERIOD_TOLERANCE / rate_hz)
        self._offered_ns = self._passed_ns = 0

    def stride(self, source_hz: float) -> int:
        """Return n, where one frame in n passes at this rate."""
        return max(math.ceil(self._gap_ns * source_hz / NS_PER_S), 1)

    def passes(self, stamp_ns: int, early_ns: int = 0, least_gap_ns: int = 0) -> bool:
        """Return whether to use a frame that is due in `early_ns`. It may wait for the detector."""
        period_ns = min(max(stamp_ns - self._offered_ns, 0), _LONGEST_PERIOD_NS)
        self._offered_ns = stamp_ns
        if 0 <= stamp_ns - self._passed_ns < max(self._gap_ns, least_gap_ns):
            return False
        if not (self._watched() or self.free.wait((early_ns + _PATIENCE * period_ns) / NS_PER_S)):
            return False
        self._passed_ns = stamp_ns
        return True
