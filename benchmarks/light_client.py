"""What a browser's tab is to the server: a Streamlit session, and a request for each entry."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.processes import HOST, PATIENCE, Server, post


@dataclass(frozen=True)
class LightTab:
    calculator: str
    session: ClientConnection
    connection: HTTPConnection

    def enter(self, values: dict[str, str]) -> Any:
        return post(self.connection, "/bedside/answer", {"calculator": self.calculator, "values": values})


def _run_page(session: ClientConnection, page: str) -> None:
    session.send(BackMsg(rerun_script=ClientState(page_name=page)).SerializeToString())
    drawn = set()
    while not (message := ForwardMsg.FromString(session.recv(PATIENCE, decode=False))).HasField("script_finished"):
        drawn.add(message.delta.new_element.WhichOneof("type"))
    if "bidi_component" not in drawn:
        raise RuntimeError(f"The session of {page} was sent no form, only {drawn}.")


@contextmanager
def light_tab(server: Server, calculator: str) -> Iterator[LightTab]:
    address = f"ws://{HOST}:{server.port}/_stcore/stream"
    with (
        connect(address, subprotocols=[Subprotocol("streamlit")], proxy=None, open_timeout=PATIENCE) as session,
        server.connect() as connection,
    ):
        _run_page(session, calculator)
        yield LightTab(calculator, session, connection)
