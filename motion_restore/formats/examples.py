"""A folder of two-person examples: `LABEL/NAME.user.csv` and `LABEL/NAME.partner.csv`."""

from collections.abc import Iterator
from pathlib import Path

from motion_restore.errors import InputError
from motion_restore.formats.motion import READERS, read_motion
from motion_restore.partner.example import Example
from motion_restore.partner.mapping import MAX_FRAMES

ROLES = ("user", "partner")

_ENDINGS = (".csv", ".tsv", *READERS)
_LAYOUT = "Give each greeting a folder, with files like bow/1.user.csv and bow/1.partner.csv."


def example_files(folder: Path) -> list[tuple[Path, Path]]:
    """Return each example's two files. A motion file that is not one of a pair is refused."""
    if not folder.is_dir():
        cause = "is a file" if folder.exists() else "does not exist"
        raise InputError(f"The examples' folder {folder} {cause}. {_LAYOUT}")
    takes: dict[tuple[Path, str], dict[str, Path]] = {}
    for path in _motion_files(folder):
        name, _, role = path.stem.lower().rpartition(".")
        if role not in ROLES or path.parent == folder:
            raise InputError(f"{path} is not named as one person of an example. {_LAYOUT}")
        if (other := takes.setdefault((path.parent, name), {}).setdefault(role, path)) != path:
            raise InputError(f"{other} and {path.name} are the same {role}. Remove one.")
    if not takes:
        raise InputError(f"{folder} has no examples. {_LAYOUT}")
    for take in takes.values():
        for role, lacking in (ROLES, ROLES[::-1]):
            if lacking not in take:
                twin = f"{take[role].stem[: -len(role)]}{lacking}{take[role].suffix}"
                raise InputError(f"{take[role]} is only one person. Put {twin} beside it.")
    return [(take["user"], take["partner"]) for take in takes.values()]


def read_examples(folder: Path, joint_map: Path | None = None) -> list[Example]:
    """Return the examples. Each one's label is the name of its folder."""
    examples, frames = [], 0
    for paths in example_files(folder):
        user, partner = (read_motion(path, joint_map) for path in paths)
        if (frames := frames + len(user)) > MAX_FRAMES:
            raise InputError(f"{folder} has over {MAX_FRAMES:,} frames. Leave some examples out.")
        try:
            examples.append(Example.from_motions(paths[0].parent.name, user, partner))
        except InputError as error:
            raise InputError(f"Cannot use {paths[0]} with {paths[1].name}. {error}") from error
    return examples


def _motion_files(folder: Path) -> Iterator[Path]:
    """Yield them from the folder and its own folders, but not what editors and archivers hide."""
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        hidden = any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        if path.suffix.lower() in _ENDINGS and not hidden:
            yield path
