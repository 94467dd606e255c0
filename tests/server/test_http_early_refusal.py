"""Over a real socket, as the test client has no connection to reset."""

import socket
import threading
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
import uvicorn
from starlette.applications import Starlette

from triage_models.server import guard, routes

PATH = "/api/v1/assess/trauma"


@pytest.fixture(scope="module")
def port():
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=routes()), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield listener.getsockname()[1]
        server.should_exit = True
        thread.join()


@pytest.mark.parametrize("body", [b" " * 30_000_000, [b" " * 1_000_000] * 30], ids=["length", "chunked"])
def test_a_client_that_sends_everything_first_gets_the_refusal(port, body):
    with pytest.raises(HTTPError) as refused:
        build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{PATH}", body, timeout=30)
    with refused.value as response:
        assert response.code == 413
        assert b"limit of 5 MB" in response.read()


def test_a_body_that_never_comes_is_refused_and_its_connection_closed(port, monkeypatch):
    monkeypatch.setattr(guard, "_LINGER_SECONDS", 0.1)
    with socket.create_connection(("127.0.0.1", port), timeout=30) as client, client.makefile("rb") as answer:
        client.sendall(
            f"POST {PATH} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: 6000000\r\n\r\n".encode()
        )
        assert answer.read().startswith(b"HTTP/1.1 413")
