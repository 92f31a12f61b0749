"""Writing results so that a failure leaves earlier ones as they were."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from motion_restore.errors import InputError


@contextmanager
def staged_folder(folder: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield an empty folder whose files move into `folder` only if the block succeeds.

    Files of the same name are replaced, unless one of them is among `inputs`. Others stay.
    """
    folder = folder.resolve()
    # Staging on the same file system makes each move one atomic rename.
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".motion-restore-", dir=nearest)
    except OSError as error:
        raise InputError(
            f"Cannot write in {nearest}: {error.strerror}. Choose another place for the results."
        ) from error
    with scratch as staging:
        yield Path(staging)
        moves = {path: folder / path.name for path in Path(staging).iterdir()}
        protected = {path.resolve() for path in inputs}
        for target in moves.values():
            if target.resolve() in protected or target.is_dir():
                kind = "a folder" if target.is_dir() else "an input"
                raise InputError(f"{target} is {kind}. Choose another place for the results.")
        folder.mkdir(parents=True, exist_ok=True)
        for path, target in moves.items():
            path.replace(target)


@contextmanager
def staged_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a path to write, which becomes `path` only if the block succeeds."""
    with staged_folder(path.parent, inputs) as staging:
        yield staging / path.name
