import socket
from http.client import HTTPConnection

import pytest
import viser
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from motion_restore.errors import InputError
from motion_restore.view.server import LocalServer


@pytest.fixture(scope="module")
def server():
    with LocalServer("127.0.0.1", 0) as server:
        yield server


def get(server, **headers):
    connection = HTTPConnection("127.0.0.1", server.get_port(), timeout=60)
    connection.request("GET", "/", headers=headers)
    with connection.getresponse() as response:
        return response.status, response.getheader("Content-Security-Policy")


def websocket(server, origin, host="127.0.0.1"):
    """Connect to our own server, under whatever name."""
    link = socket.create_connection(("127.0.0.1", server.get_port()))
    protocols = [f"viser-v{viser.__version__}"]
    address = f"ws://{host}:{server.get_port()}"
    return connect(address, sock=link, origin=origin, subprotocols=protocols, open_timeout=60)


@pytest.mark.parametrize("host", ["127.0.0.1:8080", "localhost:9000", "[::1]:8080"])
def test_the_page_is_served_and_may_not_reach_or_be_framed_by_other_sites(server, host):
    status, policy = get(server, Host=host)
    assert status == 200
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("host", ["other.example:8080", "localhost.example", "[", ""])
def test_another_sites_name_is_refused(server, host):
    assert get(server, Host=host)[0] == 403


def test_its_own_page_gets_the_scene(server):
    with websocket(server, server.url) as connection:
        assert connection.recv(60)


@pytest.mark.parametrize("origin", ["https://other.example", "http://127.0.0.1:1", "null"])
def test_another_sites_page_gets_nothing(server, origin):
    with pytest.raises(InvalidStatus, match="403"):
        websocket(server, origin)


def test_a_site_whose_name_now_points_here_gets_nothing(server):
    with pytest.raises(InvalidStatus, match="403"):
        websocket(server, f"http://other.example:{server.get_port()}", "other.example")


def test_no_public_link_can_be_made(server, monkeypatch):
    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *_: pytest.fail("A tunnel was opened"))
    assert server.request_share_url() is None


def test_a_busy_port_gives_way_to_the_next(server):
    with LocalServer("127.0.0.1", server.get_port()) as second:
        assert second.get_port() > server.get_port()
        assert second.url == f"http://127.0.0.1:{second.get_port()}"


def test_an_empty_host_does_not_mean_everywhere():
    with pytest.raises(InputError, match="host is empty"):
        LocalServer("", 0)
