"""Keeps patients out of logs and caches, and sees that a refusal reaches its client."""

import asyncio
import logging
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from triage_models.server.transport import Refusal, reply
from triage_models.ui.private_logs import type_and_frames

_log = logging.getLogger(__name__)
_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_LINGER_SECONDS = 10


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        status, is_arriving = 0, True

        async def receive_body() -> Message:
            nonlocal is_arriving
            message = await receive()
            is_arriving = message.get("more_body", False)
            return message

        async def send_privately(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            elif status >= 400 and is_arriving and not message.get("more_body"):
                # The refusal goes at once. But to close on a client that is still sending would reset it unread.
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LINGER_SECONDS):
                        while is_arriving:
                            await receive_body()
                message = {"type": "http.response.body"}
            await send(message)

        try:
            await self.app(scope, receive_body, send_privately)
        except Exception as error:
            # Not raised again: the server would log its message, which may quote a patient's values.
            _log.error("A request failed with %s", type_and_frames(error))
            if not status:
                await reply(Refusal("The server failed. Its log says where."), 500)(scope, receive, send_privately)
