"""Long work as child processes: a crash or a full processor there leaves the pages alone."""

import os
import pty
import re
import secrets
import signal
import subprocess
import sys
import termios
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from motion_restore.checks.findings import Verdict
from motion_restore.errors import InputError, MotionRestoreError, explained
from motion_restore.ros.graph.process import REPORT_PATIENCE_S
from motion_restore.view.words import is_known, key_of

_PERCENT = re.compile(r"(\d+)%\|")
_FINDING = re.compile(
    rf"(?:(?P<verdict>{'|'.join(v.value for v in Verdict)}) +\w.{{13}}|Fix: )(?P<text>.+)"
)
_PROGRAM = "motion-restore: "
# Not `preexec_fn`: Python that runs in the fork of a server with threads can deadlock.
_ENDING_WITH_US = ("setpriv", "--pdeathsig", "TERM", "--")


def command(*words: object) -> list[str]:
    """Return the command line of one of this package's commands."""
    return [sys.executable, "-m", "motion_restore", *map(str, words)]


class Job:
    """Calls `work` in a thread. `state` is `running`, and then `done`, `failed` or `cancelled`.

    `kind` names it on its page, `back` is where that page leads, and `folder` holds its pictures.
    It is `seen` once that page has shown how it ended. An upload lists what it has `made`: each
    file's name, its visit's id, and whether there were warnings.
    """

    def __init__(
        self, kind: str, work: Callable[["Job"], None], back: str = "/", folder: Path | None = None
    ) -> None:
        self.id = secrets.token_hex(4)
        self.kind, self.back, self.folder = kind, back, folder
        self.state, self.error, self.subject = "running", "", ""
        self.percent: int | None = None
        self.seen = False
        self.made: list[tuple[str, int, bool]] = []
        self.lines: deque[str] = deque(maxlen=200)
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._work, args=[work], daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """Whether it has not ended."""
        return self.state == "running"

    @property
    def is_collecting(self) -> bool:
        """Whether it is a calibration that asks for more views of the board."""
        return any(key_of(line).startswith("guide.") for line in list(self.lines)[-1:])

    @property
    def prompt(self) -> str:
        """The last thing that the command has asked of the person before the cameras."""
        asked = (line for line in reversed(list(self.lines)) if not _FINDING.fullmatch(line))
        return next(filter(is_known, asked), "")

    @property
    def findings(self) -> list[tuple[str, str]]:
        """The verdict and the text of each check that the command has printed, and of each fix."""
        found = []
        for line in list(self.lines):
            if match := _FINDING.fullmatch(line):
                found.append((match["verdict"] or "fix", match["text"]))
        return found

    def run(self, words: Sequence[str]) -> None:
        """Run one process of the work to its end. If it fails, its last line is raised."""
        # The commands show their progress only to a terminal.
        reader, writer = pty.openpty()
        termios.tcsetwinsize(writer, (24, 500))
        with open(reader, "rb", buffering=0) as output:  # noqa: PTH123 - a descriptor
            with open(writer, "wb") as terminal, self._lock:  # noqa: PTH123
                if self._cancelled:
                    raise InputError("Cancelled.")
                self._process = subprocess.Popen(
                    [*_ENDING_WITH_US, *words],
                    stdin=subprocess.DEVNULL,
                    stdout=terminal,
                    stderr=terminal,
                    start_new_session=True,
                    umask=0o077,
                )
            for line in _lines(output.fileno()):
                self._hear(line)
        self.percent = None
        if status := self._process.wait():
            raise InputError(self.lines.pop() if self.lines else f"Exit status {status}.")

    def interrupt(self) -> None:
        """Press Ctrl-C, at which a calibration makes do with the views that it has."""
        if self._process and self.is_collecting:
            self._process.send_signal(signal.SIGINT)

    def stop(self) -> None:
        """Cancel it, and wait until it has ended."""
        with self._lock:
            self._cancelled = True
        for number in (signal.SIGTERM, signal.SIGKILL):
            if self._process:
                self._process.send_signal(number)
            self._thread.join(REPORT_PATIENCE_S)

    def _work(self, work: Callable[["Job"], None]) -> None:
        state = "failed"
        try:
            work(self)
            state = "done"
        except (MotionRestoreError, OSError) as error:
            self.error = "" if self._cancelled else explained(error)
        finally:
            self.state = "cancelled" if self._cancelled and state != "done" else state

    def _hear(self, line: str) -> None:
        if match := _PERCENT.search(line):
            self.percent = int(match[1])
        elif line and "/s]" not in line:  # tqdm's
            self.lines.append(line.removeprefix(_PROGRAM))


def _lines(descriptor: int) -> Iterator[str]:
    unfinished = b""
    with suppress(OSError):  # which is how a terminal says that its writers are gone
        while chunk := os.read(descriptor, 4096):
            *lines, unfinished = re.split(rb"[\r\n]", unfinished + chunk)
            yield from (line.decode(errors="replace").strip() for line in lines)
