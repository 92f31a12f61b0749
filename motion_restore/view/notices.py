"""What the nodes have to tell the user: their faults, and what they wait for."""

from html import escape

_LASTS_S = 3.0  # every node repeats its state each second


class Notices:
    """The newest words of each node."""

    def __init__(self) -> None:
        self._heard: dict[str, tuple[bool, float, str]] = {}

    def hear(self, node: str, text: str, now_s: float, *, blocking: bool) -> None:
        """Take a node's words, or none. `blocking` says that they explain why nobody is tracked."""
        self._heard[node] = blocking, now_s, text

    def obstacle(self, now_s: float) -> str:
        """Return one reason why nobody is tracked, or nothing."""
        return next((text for text, blocking in self._current(now_s).items() if blocking), "")

    def html(self, now_s: float) -> str:
        """Return a paragraph for each."""
        return "".join(f'<p class="mr-notice">{escape(text)}</p>' for text in self._current(now_s))

    def _current(self, now_s: float) -> dict[str, bool]:
        return {
            text: blocking
            for _, (blocking, heard_s, text) in sorted(self._heard.items())
            if text and now_s - heard_s < _LASTS_S
        }
