"""A viser server that keeps a patient's data on this machine and away from other sites."""

import contextlib
import errno
import io
import ipaddress
import socket
from collections.abc import Callable, Collection
from http import HTTPStatus
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import viser
from websockets.asyncio import server as websocket_server
from websockets.http11 import Request, Response

from motion_restore.errors import InputError

_PORTS_TRIED = 20
_BRAND_RGB = (56, 160, 240)
# The page may load from and talk to this server alone, and no other page may frame it.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'"


class LocalServer(viser.ViserServer):
    """Listens on `host`, at `port` or the next free one. `url` is where to point a browser.

    Use it as a context manager, or call `stop`.
    """

    def __init__(self, host: str, port: int) -> None:
        listener = _listen(host, port)
        everywhere = ipaddress.ip_address(listener.getsockname()[0]).is_unspecified
        shown = socket.gethostname() if everywhere else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{listener.getsockname()[1]}"
        machine = socket.gethostname().lower()
        own_names = {"localhost", host.lower(), machine, f"{machine}.local"}
        serve = websocket_server.serve

        def guarded_serve(handler: Any, *_address: object, **options: Any) -> Any:
            options["process_request"] = _guarded(options["process_request"], own_names)
            return serve(handler, sock=listener, **options)

        # viser has no hook for requests, so ours goes in where it starts its server.
        websocket_server.serve = guarded_serve  # type: ignore[assignment, misc]
        try:
            with contextlib.redirect_stdout(io.StringIO()):  # its banner
                super().__init__(host, port, "Motion Restore", verbose=False)
        finally:
            websocket_server.serve = serve  # type: ignore[misc]
        self.gui.configure_theme(
            dark_mode=True,
            show_logo=False,
            show_share_button=False,
            brand_color=_BRAND_RGB,
        )
        self.gui.main_panel.dock_right()
        style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
        self.gui.add_html(f"<style>{style}</style>")

    def request_share_url(self, verbose: bool = True) -> None:
        """Do nothing. In viser, any client can ask for a public link to the page."""

    def stop(self) -> None:
        """Close the port and every connection."""
        with contextlib.redirect_stdout(io.StringIO()):
            super().stop()

    def __enter__(self) -> "LocalServer":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host:  # to a socket, that means everywhere
        raise InputError("The view's host is empty. Give 127.0.0.1, or 0.0.0.0 for the network.")
    for attempt in range(port, min(port + _PORTS_TRIED, 2**16)):
        try:
            return socket.create_server((host, attempt), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InputError(
                    f"Cannot listen on {host}, port {attempt}: {error.strerror}. Give an address "
                    "of this machine with --host, and a port above 1023 with --port."
                ) from error
    raise InputError(f"Port {port} and those after it are in use. Choose another with --port.")


def _guarded(
    answer: Callable[[Any, Request], Response | None], own_names: Collection[str]
) -> Callable[[websocket_server.ServerConnection, Request], Response | None]:
    def guarded(connection: websocket_server.ServerConnection, request: Request) -> Response | None:
        if not _from_own_page(request, own_names):
            return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that was printed.\n")
        if response := answer(connection, request):
            response.headers["Content-Security-Policy"] = _POLICY
        return response

    return guarded


def _from_own_page(request: Request, own_names: Collection[str]) -> bool:
    """Refuse another site's page (Origin), even one whose name now points here (Host)."""
    try:
        (host,) = request.headers.get_all("Host")
        name = urlsplit(f"//{host}").hostname or ""
        if name not in own_names:
            ipaddress.ip_address(name)  # a number cannot be pointed elsewhere
        return all(urlsplit(origin).netloc == host for origin in request.headers.get_all("Origin"))
    except ValueError:
        return False
