"""The checks that every input file gets before it is opened."""

from pathlib import Path

from motion_restore.errors import InputError

MEGABYTE = 10**6


def require_file(path: Path, kind: str, max_bytes: int) -> None:
    """Refuse a path that is missing, a folder, empty or past the limit. `kind` names its role."""
    if path.is_dir():
        raise InputError(f"The {kind} {path} is a folder. Name a file.")
    if not path.is_file():
        raise InputError(f"The {kind} {path} does not exist. Check the path.")
    size_bytes = path.stat().st_size
    if size_bytes == 0:
        raise InputError(f"The {kind} {path} is empty. Save or copy it again.")
    if size_bytes > max_bytes:
        raise InputError(
            f"The {kind} {path} has {size_bytes / MEGABYTE:,.0f} MB, and the limit is "
            f"{max_bytes / MEGABYTE:,.0f} MB. Check that it is the right file, or split it."
        )
