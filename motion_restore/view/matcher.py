"""The page that matches a foreign skeleton to ours: click a pair, change or delete it, save."""

import threading
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import numpy as np
from viser import GuiEvent, Icon, ViserServer

from motion_restore.body.joints import JOINT_NAMES, Joint
from motion_restore.matching.capture import UP_AXES
from motion_restore.matching.editing import MapEditor
from motion_restore.view.matcher_scene import MatcherScene
from motion_restore.view.panel import select
from motion_restore.view.tables import table_html

_NONE, _AUTOMATIC = "(none)", "automatic"
_HELP = "Click one of our joints on the left, then its point on the right."


class Matcher:
    """Edits the map in place. `done` is set when the user asks to save it."""

    def __init__(self, server: ViserServer, editor: MapEditor) -> None:
        self.done = threading.Event()
        self._editor = editor
        self._lock = threading.Lock()
        capture, gui = editor.capture, server.gui
        gui.add_html(f'<p class="mr-note">{_HELP}</p>')
        first = JOINT_NAMES[[*editor.lacking, Joint.HEAD][0]]
        self._joint = gui.add_dropdown("Our joint", JOINT_NAMES, initial_value=first)
        self._point = gui.add_dropdown("Its point", [_NONE, *dict.fromkeys(editor.point_names)])
        self._average = gui.add_checkbox("Average", False, hint="Keep the joint's present points")
        delete = gui.add_button("Delete the pair", icon=Icon.UNLINK, color="gray")
        save = gui.add_button("Save and close", icon=Icon.DEVICE_FLOPPY)
        fullest = int(np.isfinite(capture.positions).sum(axis=(1, 2)).argmax())
        self._frame = gui.add_slider("Frame", 0, len(capture.times_s) - 1, 1, fullest)
        self._up = gui.add_dropdown(
            "Up", [_AUTOMATIC, *UP_AXES], initial_value=editor.up or _AUTOMATIC
        )
        self._names = gui.add_checkbox("Show names", False)
        self._pairs = gui.add_html("")
        self._scene = MatcherScene(
            server, capture, partial(self._edit, self._select), partial(self._edit, self._pair)
        )
        for control in (self._joint, self._point, self._frame, self._up, self._names):
            control.on_update(self._on_update)
        delete.on_click(lambda _: self._edit(lambda: editor.delete(self._selected)))
        save.on_click(lambda _: self.done.set())
        self._show()

    @property
    def _selected(self) -> Joint:
        return Joint(JOINT_NAMES.index(self._joint.value))

    def _edit(self, change: Callable[..., None], *arguments: int) -> None:
        with self._lock:  # each click arrives in a thread of its own
            change(*arguments)
            self._show()

    def _on_update(self, event: GuiEvent[Any]) -> None:
        if event.client:  # a change made by `_show` has none
            self._edit(self._pair_chosen if event.target is self._point else lambda: None)

    def _select(self, joint: int) -> None:
        select(self._joint, JOINT_NAMES[joint])

    def _pair(self, point: int) -> None:
        self._editor.pair(self._selected, point, average=self._average.value)

    def _pair_chosen(self) -> None:
        if self._point.value == _NONE:
            self._editor.delete(self._selected)
        else:
            self._pair(self._editor.capture.index(self._point.value))

    def _show(self) -> None:
        editor = self._editor
        editor.up = self._up.value if self._up.value in UP_AXES else None
        points_m = editor.shown_points_m(self._frame.value)
        self._scene.show(points_m, editor.matches, self._selected, self._names.value)
        select(self._point, (_NONE, *editor.names(self._selected))[-1])
        rows = [[JOINT_NAMES[joint], " + ".join(editor.names(joint)) or _NONE] for joint in Joint]
        lacking = ", ".join(JOINT_NAMES[joint] for joint in editor.lacking)
        note = f"Still lacking: {lacking}." if lacking else "Every limb joint is matched."
        table = table_html("mr-pairs", ["Our joint", "Points"], rows)
        self._pairs.content = f'<p class="mr-note">{escape(note)}</p>{table}'
