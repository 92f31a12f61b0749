"""Bringing cameras that run at their own rates to common instants."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from motion_restore.settings import Settings, setting
from motion_restore.stamped import Clock, Tick, to_ns

SAME_INSTANT_NS = 1_000_000
_HISTORY = 1024  # enough for a few seconds of offset at any usual rate


class View(Protocol):
    """What one camera saw at one instant."""

    @property
    def stamp_ns(self) -> int:
        """The capture time."""

    def towards(self, later: Any, stamp_ns: int) -> Any:
        """Return the view at an instant between this one and `later`."""

    def missing(self, stamp_ns: int) -> Any:
        """Return a view of nobody."""

    def at(self, stamp_ns: int) -> Any:
        """Return the same view under another stamp."""


ViewT = TypeVar("ViewT", bound=View)


@dataclass(frozen=True)
class PairingSettings(Settings):
    """Settings of `ViewPairer`."""

    max_wait_s: float = setting(
        0.3, "How far a camera may fall behind before it is left out.", within=(0.0, 3600.0)
    )
    max_gap_s: float = setting(
        0.25, "The longest gap between two frames that is interpolated.", within=(0.0, 2.0)
    )


class ViewPairer(Generic[ViewT]):
    """Groups one view of each camera at the instants of the first camera that is running.

    `offsets_s[i]` is added to camera i's stamps to put them on the common clock.
    """

    def __init__(self, camera_count: int, settings: PairingSettings | None = None) -> None:
        settings = settings or PairingSettings()
        self.offsets_s: Sequence[float] = [0.0] * camera_count
        self._max_wait_ns = to_ns(settings.max_wait_s)
        self._max_gap_ns = to_ns(settings.max_gap_s)
        self._history: list[deque[ViewT]] = [deque(maxlen=_HISTORY) for _ in range(camera_count)]
        self._clocks = [Clock() for _ in range(camera_count)]
        self._late: dict[int, ViewT] = {}
        self._done_ns: int | None = None

    def step(self, camera_index: int, view: ViewT) -> list[tuple[ViewT, ...]]:
        """Take one camera's next view, and return the groups that it completes, oldest first."""
        tick = self._clocks[camera_index].step(view.stamp_ns)
        if tick is Tick.LATE:
            self._late[camera_index] = view
            return []
        if tick is Tick.RESTART:
            for history in self._history:
                history.clear()
            self._done_ns = None
            self._history[camera_index].append(self._late[camera_index])
        self._history[camera_index].append(view)
        return self._groups(self._max_wait_ns)

    def flush(self) -> list[tuple[ViewT, ...]]:
        """Return the groups that still wait for a camera, at the end of a recording."""
        return self._groups(0)

    def _groups(self, wait_ns: int) -> list[tuple[ViewT, ...]]:
        offsets_ns = [to_ns(offset_s) for offset_s in self.offsets_s]
        reached_ns = {
            index: history[-1].stamp_ns + offsets_ns[index]
            for index, history in enumerate(self._history)
            if history
        }
        if not reached_ns:
            return []
        front = max(reached_ns, key=reached_ns.__getitem__)
        front_ns = reached_ns[front]
        # A video that began earlier is behind by its offset for good, yet arrives on time.
        on_time_ns = {
            index: ns
            for index, ns in reached_ns.items()
            if abs(self._history[index][-1].stamp_ns - self._history[front][-1].stamp_ns) < wait_ns
        }
        leader = next(
            i
            for i, ns in reached_ns.items()
            if i in on_time_ns or ns >= front_ns - self._max_wait_ns
        )
        ready_ns = min([front_ns - wait_ns, *on_time_ns.values()])
        if len(reached_ns) == len(self._history):
            ready_ns = max(ready_ns, min(reached_ns.values()) + SAME_INSTANT_NS)
        groups = []
        for stamp_ns in self._pending_ns(leader, offsets_ns[leader]):
            if stamp_ns > ready_ns:
                break
            self._done_ns = stamp_ns
            groups.append(
                tuple(
                    self._view_at(history, stamp_ns - offset_ns, leader).at(stamp_ns)
                    for history, offset_ns in zip(self._history, offsets_ns, strict=True)
                )
            )
        return groups

    def _pending_ns(self, leader: int, offset_ns: int) -> list[int]:
        pending = []
        for view in reversed(self._history[leader]):
            stamp_ns = view.stamp_ns + offset_ns
            if self._done_ns is not None and stamp_ns <= self._done_ns + SAME_INSTANT_NS:
                break
            pending.append(stamp_ns)
        return pending[::-1]

    def _view_at(self, history: deque[ViewT], stamp_ns: int, leader: int) -> ViewT:
        later = None
        for view in reversed(history):
            if abs(view.stamp_ns - stamp_ns) <= SAME_INSTANT_NS:
                return view
            if view.stamp_ns < stamp_ns:
                if later is None or later.stamp_ns - view.stamp_ns > self._max_gap_ns:
                    break
                between: ViewT = view.towards(later, stamp_ns)
                return between
            later = view
        blank: ViewT = self._history[leader][-1].missing(stamp_ns)
        return blank
