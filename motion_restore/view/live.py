"""The live page: skeletons, the coach's status and camera previews in, commands out."""

import math
import time
from collections.abc import Callable, Sequence

from viser import ViserServer

from motion_restore.analysis.posture import PostureAnalyzer
from motion_restore.body.joints import LIMBS
from motion_restore.body.points import Points
from motion_restore.view.display import display_html
from motion_restore.view.notices import Notices
from motion_restore.view.panel import Command, Panel
from motion_restore.view.scene import Scene
from motion_restore.view.status import Status
from motion_restore.view.tables import angles_html, previews_html, rotations_html

REFRESH_S = 0.25
"""How often to call `LiveView.refresh`. Numbers that change faster cannot be read."""

_SILENCE_S = 2.0
_MIN_DRAW_PERIOD_S = 1 / 45  # every frame at 30 Hz, and every other at 60
_LIMB_JOINTS = [joint for limb in LIMBS for joint in limb[:3]]


class LiveView:
    """Call every method from one thread. What falls silent is taken off the page."""

    def __init__(
        self,
        server: ViserServer,
        language: str,
        cameras: Sequence[str],
        send: Callable[[Command], None],
    ) -> None:
        self._server = server
        self._scene = Scene(server)
        self._display = server.gui.add_html("")
        self._panel = Panel(server.gui, language, send)
        self._analyzer = PostureAnalyzer()
        self._status, self._notices = Status(), Notices()
        self._patient = Points.missing(0)
        self._posture = self._analyzer.step(self._patient)
        self._drawn_s: dict[str, float] = {}
        self._previews = dict.fromkeys(cameras, (-math.inf, b""))
        self.refresh()

    def show_body(self, who: str, points: Points) -> None:
        """Draw the `patient`, the `ghost` or the `partner`."""
        now_s = time.monotonic()
        if points.lost or now_s - self._drawn_s.get(who, -math.inf) > _MIN_DRAW_PERIOD_S:
            self._drawn_s[who] = now_s
            with self._server.atomic():
                self._scene.show_body(who, points)
        if who == "patient":
            self._patient, self._posture = points, self._analyzer.step(points)

    def show_status(self, status: Status) -> None:
        """Show the coach's gauge, count, cue and goals."""
        self._display.content = self._display_html(status)
        self._status = status
        self._panel.show_status(status)
        self._scene.show_goals(status.goals or ())

    def show_preview(self, camera: str, jpeg: bytes) -> None:
        """Keep a camera's picture for the next refresh."""
        self._previews[camera] = time.monotonic(), jpeg

    def show_notice(self, node: str, text: str, *, blocking: bool) -> None:
        """Keep a node's words, or that it has none, for the next refresh."""
        self._notices.hear(node, text, time.monotonic(), blocking=blocking)

    def refresh(self) -> None:
        """Update the tables and the previews, and follow the panel's choices."""
        heard_s = time.monotonic() - _SILENCE_S
        for who in [who for who, drawn_s in self._drawn_s.items() if drawn_s < heard_s]:
            self.show_body(who, Points.missing(0))
            del self._drawn_s[who]
        self._scene.stage.mirrored = self._panel.mirror.value
        words = self._panel.words()
        jpegs = {name: jpeg if s > heard_s else None for name, (s, jpeg) in self._previews.items()}
        self._display.content = self._display_html(self._status)
        self._panel.notices.content = self._notices.html(time.monotonic())
        self._panel.previews.content = previews_html(jpegs, words)
        self._panel.angles.content = angles_html(self._posture.readable, words)
        self._panel.rotations.content = rotations_html(self._patient, words)

    def _display_html(self, status: Status) -> str:
        obstacle = self._notices.obstacle(time.monotonic())
        return display_html(status, self._tracking(), self._panel.words(), obstacle)

    def _tracking(self) -> str:
        if "patient" not in self._drawn_s:
            return "waiting"
        if self._patient.lost:
            return "lost"
        return "tracking" if self._patient.confidence[_LIMB_JOINTS].all() else "partial"
