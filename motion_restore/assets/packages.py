"""Files that other projects publish inside their packages, fetched once and kept in a cache.

`members` maps each path in a package to its SHA-256. The package is downloaded if a file is absent
or damaged. Nothing from it is installed or run.
"""

import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from platformdirs import user_cache_path

from motion_restore.errors import SetupError
from motion_restore.formats.output import staged_folder

# Only data is taken from the wheel, so any build will do. Naming one makes every machine agree.
_TARGET = ("--only-binary=:all:", "--python-version=3.11", "--platform=manylinux_2_28_x86_64")
_NPM_OPTIONS = ("--ignore-scripts", "--no-update-notifier", "--cache=cache")
_NPM_PATIENCE = ("--fetch-retries=0", "--fetch-timeout=30000")


def sha256(path: Path) -> str:
    """Return a file's SHA-256 in hexadecimal."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


class _Tool(NamedTuple):
    """How a registry's packages are downloaded, and which line of its complaint has the cause."""

    name: str
    command: Sequence[str]
    cause_line: int
    read_member: Callable[[Path, str], bytes]


def fetch_from_wheel(requirement: str, members: Mapping[str, str]) -> Path:
    """Return a cached folder that holds these members of a wheel, under their base names."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *_TARGET]
    return _fetched(_Tool("Pip", pip, -1, _zip_member), requirement, members)


def fetch_from_npm(package: str, members: Mapping[str, str]) -> Path:
    """Return a cached folder that holds these members of an npm package, likewise."""
    npm = ["npm", "pack", "--loglevel=error", *_NPM_OPTIONS, *_NPM_PATIENCE]
    return _fetched(_Tool("npm", npm, 0, _tar_member), package, members)


def _fetched(tool: _Tool, package: str, members: Mapping[str, str]) -> Path:
    folder = user_cache_path("motion_restore") / re.sub(r"==|[@/]", "-", package.lstrip("@"))
    files = {folder / PurePosixPath(member).name: digest for member, digest in members.items()}
    if all(path.is_file() and sha256(path) == digest for path, digest in files.items()):
        return folder
    with tempfile.TemporaryDirectory() as scratch:
        _download(tool, package, Path(scratch))
        archive = next(path for path in Path(scratch).iterdir() if path.is_file())
        with staged_folder(folder, private=False) as staging:
            for member, digest in members.items():
                path = staging / PurePosixPath(member).name
                path.write_bytes(tool.read_member(archive, member))
                if sha256(path) != digest:
                    raise SetupError(
                        f"{member} in {package} has the wrong SHA-256. Check which package "
                        f"index {tool.name.lower()} uses."
                    )
    return folder


def _download(tool: _Tool, package: str, folder: Path) -> None:
    if not shutil.which(tool.command[0]):
        raise SetupError(f"Downloading {package} needs {tool.name}. Install it.")
    sys.stderr.write(f"Downloading {package} for its data files. This happens once.\n")
    result = subprocess.run(
        [*tool.command, package], cwd=folder, capture_output=True, text=True, check=False
    )
    if result.returncode:
        cause = result.stderr.strip().split("\n")[tool.cause_line]
        raise SetupError(f"{tool.name} could not download {package} ({cause}). Check the network.")


def _zip_member(archive: Path, name: str) -> bytes:
    return zipfile.Path(archive, name).read_bytes()


def _tar_member(archive: Path, name: str) -> bytes:
    with tarfile.open(archive) as packed:
        return file.read() if (file := packed.extractfile(name)) else b""
