"""What all the pages of one server share."""

import secrets
import threading
import time
from pathlib import Path

from motion_restore.app.access import Keys
from motion_restore.app.jobs import Job
from motion_restore.app.matching import Matching
from motion_restore.app.room import Room
from motion_restore.app.station import Station
from motion_restore.records.clinic.database import Clinic, default_folder
from motion_restore.records.clinic.intake import take_in_all
from motion_restore.view.live import Live
from motion_restore.view.settings import ViewerSettings

_BETWEEN_PAGES_S = 4.0


class Site:
    """The records, the graph and the work under way.

    `person` is whose the run is until a visit is begun. `run` differs from one start to the next.
    `added_clips` has a label, and each file's name and warnings, until the library has shown them.
    """

    def __init__(
        self, settings: ViewerSettings, folder: Path | None, namespace: str = "/", person: str = ""
    ) -> None:
        self.settings, self.person = settings, person
        self.folder = (folder or default_folder()).resolve()
        self.run = secrets.token_hex(4)
        self.keys: Keys | None = None
        self.screen_link = ""
        self.live = Live()
        self.station = Station(self.folder, namespace, self.live)
        self.room = Room(lambda: self.clinic, self.live, self.station)
        self.jobs: dict[str, Job] = {}
        self.matching: Matching | None = None
        self.added_clips: tuple[str, list[tuple[str, tuple[str, ...]]]] | None = None
        self.unreadable: list[str] = []
        self.closed = False
        self._clinic: Clinic | None = None
        self._opening = threading.Lock()
        self._seen_s = -_BETWEEN_PAGES_S

    @property
    def clinic(self) -> Clinic:
        """The records. They are opened on first use, so a run with no page open makes none."""
        with self._opening:
            if self._clinic is None:
                clinic = Clinic(self.folder)
                self.unreadable = take_in_all(clinic)
                self._clinic = clinic
            return self._clinic

    @property
    def watched(self) -> bool:
        """Whether a page is open, or was so lately that the next may be loading."""
        return any(self.live.watchers.values()) or (
            time.monotonic() - self._seen_s < _BETWEEN_PAGES_S
        )

    def work_for(self, path: str) -> list[Job]:
        """Return the work that leads back to a page and runs, or whose end nobody has seen."""
        return [job for job in list(self.jobs.values()) if job.back == path and not job.seen]

    def note_page(self) -> None:
        """Note that a page is open now."""
        self._seen_s = time.monotonic()

    def end(self, ending: str) -> None:
        """Say how the run has ended, unless that is known."""
        self.live.ending = self.live.ending or ending

    def close(self) -> None:
        """End the pages' streams, and every process that the pages started."""
        self.end("stopped")
        self.closed = True
        for job in list(self.jobs.values()):
            job.stop()
        self.station.stop()
