"""Choose the command, and turn errors into exit statuses.

A command is the module of its name, with `configure(parser)` and `run(args) -> int`. Only the
chosen one is imported, so `process` needs no ROS and `--help` is quick.
"""

import argparse
import gc
import importlib
import io
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from motion_restore.errors import MotionRestoreError, explained

BAD_INPUT = 2
INTERRUPTED = 130

_ON_RECORDINGS = ("process", "restore", "analyze", "assess", "convert")
_OBJECTS_A_COLLECTION = 100_000  # a recording's frames are many, and hold no cycles
_KILLS = (signal.SIGTERM, signal.SIGHUP)

COMMANDS = {
    "app": "Serve the clinic's application: set-up, patients, visits, reports",
    "demo": "Run the live graph on a simulated person, with the browser view",
    "live": "Run the live graph on cameras, videos, image topics or a bag",
    "process": "Turn videos or a bag into joints and angles, without ROS",
    "restore": "Rebuild the whole skeleton from some 3D points",
    "analyze": "Count and measure the repetitions of an exercise, and write a report",
    "assess": "Judge a motion as a standard test, such as gait, and write a report",
    "calibrate": "Make a calibration from a printed board or a moving person",
    "check": "Diagnose a camera set-up, or list the attached cameras",
    "register": "Find the cameras' place in a robot's frame",
    "simulate": "Film a motion with simulated cameras",
    "convert": "Change a motion file's format",
    "library": "Store motions and search them by example",
    "partner": "Answer a motion with a virtual partner",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = sys.argv[1:] if argv is None else list(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
            stream.reconfigure(errors="backslashreplace")  # a name must not cost the result
    command = words[0] if words else None
    if command in _ON_RECORDINGS:
        gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        with _ending_tidily():
            args = _parser(command).parse_args(words)
            return int(args.run(args))
    except (MotionRestoreError, OSError, MemoryError) as error:
        print(f"motion-restore: {explained(error)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """Let a kill or a closed terminal unwind the stack, which deletes half-written results."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [n for n in _KILLS if on_main_thread and signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="motion-restore",
        description="A 20-joint skeleton and clinical joint angles from ordinary cameras.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.")
        if name == chosen:
            module = importlib.import_module(f"motion_restore.cli.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
