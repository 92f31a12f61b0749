"""Errors that a user can act on. Each message names the cause and the fix."""

import errno
from collections.abc import Iterable


class MotionRestoreError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(MotionRestoreError):
    """A file, argument or setting cannot be used as given."""


class ChoiceError(InputError):
    """A value is not among the valid ones."""

    def __init__(self, what: str, value: object, choices: Iterable[object]) -> None:
        valid = ", ".join(str(choice) for choice in choices)
        super().__init__(f"Unknown {what} {value!r}. Choose from: {valid}.")


class SetupError(MotionRestoreError):
    """Something that the program needs is missing from this machine."""


def explained(error: Exception) -> str:
    """Return an error as whole sentences, also if it is the system's."""
    if isinstance(error, MotionRestoreError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or split the recording."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full, so nothing was saved. Free some space, or choose another place."
    return f"The computer could not do that: {error}."
