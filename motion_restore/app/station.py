"""The cameras of this room: the rig that is kept, and the graph that runs on it."""

import json
import shutil
import threading
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NoReturn

from motion_restore.analysis.events import decode_object, field
from motion_restore.app.jobs import Job, command
from motion_restore.errors import InputError
from motion_restore.formats.calibration import read_calibration
from motion_restore.formats.output import staged_folder
from motion_restore.records.clinic.database import LIBRARY, RIG, SESSIONS
from motion_restore.ros.graph.process import NodeProcess, Value
from motion_restore.sources.snapshots import small_jpeg
from motion_restore.view.live import Live
from motion_restore.view.rig_plan import Plan, plan_of
from motion_restore.view.words import RefusalError

CALIBRATION = "calibration.toml"

_SOURCES = "sources.json"
_FORMAT_VERSION = 1
_SETTLING_FRAMES = 10  # in which a webcam finds its exposure


class Station:
    """It is `managed` under `app`. Under `live` and `demo`, the command line has the cameras.

    `flags` go to `live`, each under its name. `sources` and their `calibration` flags are those in
    use, and `given` those named at the start. `candidates` has each calibration's sources.
    """

    def __init__(self, folder: Path, namespace: str, live: Live) -> None:
        self.managed = False
        self.flags: dict[str, list[str]] = {}
        self.given: list[str] = []
        self.sources: list[str] = []
        self.calibration: list[str] = []
        self.candidates: dict[Path, list[str]] = {}
        self.graph: Job | None = None
        self.rig, self.library = folder / RIG, folder / LIBRARY
        self._folder, self._namespace, self._live = folder, namespace, live
        self._extras: dict[str, Job] = {}
        self._lock = threading.RLock()

    @property
    def running(self) -> bool:
        """Whether there is a graph, or one is starting."""
        return bool(self.graph and self.graph.running) if self.managed else not self._live.ending

    @property
    def faults(self) -> list[str]:
        """Why the partner or the recognizer has failed."""
        return [job.error for job in list(self._extras.values()) if job.error]

    def flags_named(self, *names: str) -> list[str]:
        """Return the words of those of these flags that were given at the start."""
        return [word for name in names for word in self.flags.get(name, ())]

    def still(self, source: str) -> bytes:
        """Return a picture from a camera or a video that is not in use, as a JPEG."""
        from motion_restore.sources.opening import Request, open_views  # the decoders are large

        with self._lock:
            if self.running and source in self.sources:
                raise RefusalError("busy")
            with open_views(Request([source]), _refuse_topic) as (views, _):
                *_, frame = islice(views[0].source.frames(), _SETTLING_FRAMES)
                return small_jpeg(frame)

    def use_kept_rig(self) -> None:
        """Choose the cameras that were kept, if any were."""
        if (self.rig / _SOURCES).exists():
            kept = decode_object((self.rig / _SOURCES).read_text("utf-8"))
            self.sources = list(map(str, field(kept, "sources", list)))
            calibrated = field(kept, "calibrated", bool)
            self.calibration = [f"--calibration={self.rig / CALIBRATION}"] if calibrated else []

    def keep_rig(self, sources: Sequence[str], calibrated_in: Path | None) -> None:
        """Keep cameras for every later start, with the calibration in a folder. One needs none."""
        kept = {"format": _FORMAT_VERSION, "sources": sources, "calibrated": bool(calibrated_in)}
        with staged_folder(self.rig) as staging:
            (staging / _SOURCES).write_text(json.dumps(kept), "utf-8")
            if calibrated_in:
                shutil.copy(calibrated_in / CALIBRATION, staging)
        self.use_kept_rig()

    def start(self) -> None:
        """Start the graph anew on the chosen cameras, if there are any."""
        with self._lock:
            self.stop()
            if self.managed and self.sources:
                self.graph = Job("graph", self._run_graph)

    def stop(self) -> None:
        """End every process started here, which frees the cameras."""
        with self._lock:
            for job in filter(None, (*self._extras.values(), self.graph)):
                job.stop()

    def has(self, node: str) -> bool:
        """Whether the `partner` or the `recognizer` was added from here, and still runs."""
        return node in self._extras and self._extras[node].running

    def switch(self, node: str, on: bool) -> None:
        """Add the `partner` or the `recognizer` to the running graph, or take it away."""
        library: dict[str, Value] = {"library": str(self.library)}
        process = NodeProcess(node, self._namespace, library if node == "recognizer" else {})
        with self._lock:
            if on and not self.has(node):
                self._extras[node] = Job(node, lambda job: job.run(process.command()))
            elif not on and node in self._extras:
                self._extras.pop(node).stop()

    def _run_graph(self, job: Job) -> None:
        own = [f"--namespace={self._namespace}", f"--sessions={self._folder / SESSIONS}"]
        flags = [*self.calibration, *self.flags_named(*self.flags), *own, "--no-view"]
        try:
            job.run(command("live", *flags, "--", *self.sources))
        finally:
            self._live.forget_graph()


def plan_in(folder: Path) -> Plan | None:
    """Return where the cameras of a folder's calibration stand, if it has one that can be read."""
    try:
        return plan_of(read_calibration(folder / CALIBRATION))
    except InputError:  # the graph, which reads it too, says why
        return None


def _refuse_topic(*_: object) -> NoReturn:
    raise RefusalError("no_frames")
