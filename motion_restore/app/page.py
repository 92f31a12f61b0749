"""One request, as a page's function sees it.

Every form is sent by `forms.js`, and answered in JSON with where to `go`, a question to `ask`
first, or an `error`. So a refusal never clears what was typed.
"""

import math
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from motion_restore.app.jobs import Job
from motion_restore.app.site import Site
from motion_restore.app.templating import templates
from motion_restore.errors import InputError, MotionRestoreError, explained
from motion_restore.view.words import LANGUAGES, RefusalError, Words

_LANGUAGE_S = 365 * 24 * 3600
_MAX_WHOLE = 10**9


class _UnconfirmedError(Exception):
    """The user must agree to its text first."""


class Page:
    """The request's values, its language, and the ways to answer it."""

    def __init__(self, request: Request, form: FormData | None = None) -> None:
        self.request, self.form = request, form or FormData()
        self.site: Site = request.app.state.site
        asked = (request.query_params.get("language"), request.cookies.get("language"))
        known = (language for language in asked if language and language in LANGUAGES)
        self.words = Words(next(known, self.site.settings.language))

    @property
    def id(self) -> int:
        """The number in the path."""
        return min(int(self.request.path_params["id"]), _MAX_WHOLE)

    def text(self, name: str) -> str:
        """Return a value of the form or the query, which is empty if there is none."""
        value = self.form.get(name, self.request.query_params.get(name, ""))
        return value.strip() if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        """Return the ticked values of one name."""
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def number(self, name: str) -> float | None:
        """Return a number, which may have a decimal comma, or None if it was left empty."""
        if not (text := self.text(name)):
            return None
        try:
            if math.isfinite(value := float(text.replace(",", "."))):
                return value
        except ValueError:
            pass
        raise RefusalError("number", text=text)

    def whole(self, name: str) -> int | None:
        """Return a whole number, or None if it was left empty."""
        value = self.number(name)
        if value is not None and not (value.is_integer() and abs(value) < _MAX_WHOLE):
            raise RefusalError("whole", text=self.text(name))
        return None if value is None else int(value)

    def files(self, name: str) -> list[UploadFile]:
        """Return the files that were chosen under one name."""
        return [f for f in self.form.getlist(name) if isinstance(f, UploadFile) and f.filename]

    def save_files(self, name: str, folder: Path) -> list[Path]:
        """Write those files under their own names, each in a new folder within `folder`."""
        paths = []
        for index, upload in enumerate(self.files(name)):
            path = folder / f"{name}{index}" / Path(upload.filename or "").name.replace("\0", "")
            path.parent.mkdir()
            with path.open("xb") as file:
                shutil.copyfileobj(upload.file, file)
            paths.append(path)
        return paths

    def confirm(self, key: str, **values: object) -> None:
        """Go on only if the user has agreed to `ask.<key>`."""
        if not self.text("confirmed"):
            raise _UnconfirmedError(self.words(f"ask.{key}", **values))

    def blocks(self, template: str, names: Iterable[str], **values: object) -> dict[str, str]:
        """Return some blocks of a template, filled."""
        found = templates(self.words.language).get_template(template)
        context = found.new_context({"site": self.site, "request": self.request, **values})
        return {name: "".join(found.blocks[name](context)).strip() for name in names}

    def show(self, template: str, status: int = HTTPStatus.OK, **values: object) -> Response:
        """Answer with a page, and remember a change of language."""
        found = templates(self.words.language).get_template(f"{template}.html")
        html = found.render(site=self.site, request=self.request, **values)
        response = HTMLResponse(html.encode(errors="replace"), status)
        if "language" in self.request.query_params:
            response.set_cookie("language", self.words.language, _LANGUAGE_S)
        return response

    def go(self, path: str | None = None) -> Response:
        """Answer a form that was accepted. With no path, the page stays as it is."""
        return JSONResponse({"go": path})

    def download(self, path: str, key: str) -> Response:
        """Answer a form with a file to fetch, and with words that say so."""
        return JSONResponse({"download": path, "done": self.words(key)})

    def update(self, template: str, name: str, **values: object) -> Response:
        """Answer a form with a block, which takes the place of the element of that id."""
        return JSONResponse({"parts": self.blocks(template, [name], **values)})

    def follow(self, job: Job) -> Response:
        """Answer a form with the page of the work that it began."""
        self.site.jobs[job.id] = job
        return self.go(f"/progress/{job.id}")

    def refuse(self, error: Exception, status: int = HTTPStatus.BAD_REQUEST) -> Response:
        """Answer with an error: beside its form, or as a page."""
        if self.request.method == "POST":
            return JSONResponse({"error": self.reason(error)}, status)
        return self.show("refusal", status, reason=self.reason(error))

    def reason(self, error: Exception) -> str:
        """Return an error in the page's language, where the catalogue has it."""
        if isinstance(error, RefusalError):
            return self.words(error.key, **error.values)
        return self.words.on_page(explained(error))


@contextmanager
def as_chosen(folder: Path | str) -> Iterator[None]:
    """Have an error name the files that were saved in a folder as the user knows them."""
    try:
        yield
    except RefusalError:
        raise
    except InputError as error:
        raise InputError(re.sub(rf"{re.escape(str(folder))}/\w+/", "", str(error))) from error


def attachment(name: str) -> dict[str, str]:
    """Return the headers that make a browser save a response under this name."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


def not_found(request: Request, _: Exception) -> Response:
    """Answer an address that leads nowhere."""
    return Page(request).refuse(RefusalError("no_page"), HTTPStatus.NOT_FOUND)


Handler = Callable[[Page], Response]


def _route(method: str, path: str, handler: Handler) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            async with request.form() as form:
                return await run_in_threadpool(_answer, handler, Page(request, form))
        except ClientDisconnect:  # the user has left an upload
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        except OSError as error:  # such as a disk that it has filled
            return Page(request).refuse(error)

    return Route(path, endpoint, methods=[method])


get, post = partial(_route, "GET"), partial(_route, "POST")


def _answer(handler: Handler, page: Page) -> Response:
    page.site.note_page()
    try:
        return handler(page)
    except _UnconfirmedError as question:
        return JSONResponse({"ask": str(question)}, HTTPStatus.CONFLICT)
    except (MotionRestoreError, OSError, sqlite3.Error) as error:
        return page.refuse(error)
