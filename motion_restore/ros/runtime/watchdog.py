"""Naming an input that has gone silent."""

from collections.abc import Callable

from motion_restore.ros.runtime.health import ready_nodes
from motion_restore.ros.runtime.node import StageNode

_START_GRACE_S = 6.0
_CHECK_PERIOD_S = 0.15


def declare_timeout(node: StageNode) -> float:
    """Declare `timeout_s`."""
    return node.parameter("timeout_s", 0.6, "How long an input may be silent before it is named.")


class Watchdog:
    """Reports `complaint` while `feed` is not being called, and then calls `on_silence`."""

    def __init__(
        self,
        node: StageNode,
        timeout_s: float,
        subject: str,
        complaint: str,
        on_silence: Callable[[], None] = lambda: None,
    ) -> None:
        self.silent, self._on_silence = False, on_silence
        self._health, self._now_s, self._pace = node.health, node.elapsed_s, node.pace
        self._timeout_s, self._subject, self._complaint = timeout_s, subject, complaint
        self._due_s = self._now_s() + max(timeout_s, _START_GRACE_S)
        self._checked_s = self._now_s()
        self._node, self._held_up = node, bool(node.awaited)
        node.watch(_CHECK_PERIOD_S, self._check)

    def feed(self) -> None:
        """Note that the input is alive."""
        self._due_s, self._held_up = self._now_s() + self._timeout_s, False
        if self.silent:
            self.silent = False
            self._health.clear(self._subject, f"{self._subject} is sending.")

    def _check(self) -> None:
        before_s, self._checked_s = self._checked_s, self._now_s()
        if self._held_up:  # as while the demo waits for a browser
            self._held_up = not self._node.awaited <= ready_nodes(self._node)
            self._due_s = max(self._due_s, self._checked_s + _START_GRACE_S)
        # If this node was itself held up, its input may be waiting in the queue.
        on_time = self._checked_s - before_s < 2 * _CHECK_PERIOD_S
        if (self._checked_s if on_time else before_s) > self._due_s and not self.silent:
            self.silent = True
            if not (self._pace and self._pace.ended):
                self._health.error(self._subject, f"{self._subject} is silent. {self._complaint}")
            self._on_silence()
