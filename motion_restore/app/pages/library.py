"""The motion library: its clips, adding and removing them, and search by example."""

import tempfile
from pathlib import Path

from starlette.responses import JSONResponse, Response

from motion_restore.app.page import Page, as_chosen, get, post
from motion_restore.errors import InputError
from motion_restore.formats.library import Example, checked_label, open_library
from motion_restore.formats.motion import import_motion
from motion_restore.library.clip import Clip
from motion_restore.matching.reading import Matched
from motion_restore.view.stage import Viewpoint, pictures_of
from motion_restore.view.words import RefusalError

_HITS = 5
_RATE_HZ = 15.0
_OBLIQUE = Viewpoint(-40.0)


def show(page: Page) -> Response:
    """List the clips by label, and say once what has just been added."""
    added, page.site.added_clips = page.site.added_clips, None
    if not _path(page).exists():
        return page.show("library", entries=[], added=None)
    with open_library(_path(page)) as library:
        return page.show("library", entries=library.entries(), added=added)


def upload(page: Page) -> Response:
    """Add motions under a label, or with `search`, say what the first is most like."""
    files = _motions(page)
    warnings = [(path.name, matched.warnings) for path, matched in files]
    if page.text("search"):
        with open_library(_path(page)) as library:
            match = library.index().search(Clip.from_motion(files[0][1].motion), _HITS)
        return page.update("library_hits.html", "hits", match=match, warnings=warnings[:1])
    label = checked_label(page.text("label"))
    examples = [_example(path, matched) for path, matched in files]
    with open_library(_path(page), write=True, create=True) as library:
        library.add(label, examples)
    page.site.added_clips = label, warnings
    return page.go("/library")


def remove(page: Page) -> Response:
    """Remove one clip."""
    wanted = page.text("label"), page.text("clip")
    page.confirm("remove_clip", name=wanted[1])
    with open_library(_path(page), write=True) as library:
        library.remove(entry for entry in library.entries() if (entry.label, entry.name) == wanted)
    return page.go("/library")


def play(page: Page) -> Response:
    """Send one clip's pictures."""
    wanted = page.text("label"), page.text("clip")
    with open_library(_path(page)) as library:
        if wanted not in [(entry.label, entry.name) for entry in library.entries()]:
            raise RefusalError("no_frames")
        frames = list(library.motion(*wanted).as_points())
    return JSONResponse({"hz": _RATE_HZ, "pictures": pictures_of(frames, _OBLIQUE, _RATE_HZ)})


def _path(page: Page) -> Path:
    return page.site.station.library


def _motions(page: Page) -> list[tuple[Path, Matched]]:
    with tempfile.TemporaryDirectory() as folder, as_chosen(folder):
        paths = page.save_files("files", Path(folder))
        joint_map = next(iter(page.save_files("map", Path(folder))), None)
        if not paths:
            raise RefusalError("no_file")
        return [(path, import_motion(path, joint_map)) for path in paths]


def _example(path: Path, matched: Matched) -> Example:
    try:
        return Example.from_motion(path.stem, matched.motion)
    except InputError as error:
        raise InputError(f"Cannot use {path.name}. {error}") from error


ROUTES = [
    get("/library", show),
    get("/library/clip", play),
    post("/library/upload", upload),
    post("/library/remove", remove),
]
