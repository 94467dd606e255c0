"""The HTTP routes of the app's own process: the pages' questions, their scripts, and the API."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.concurrency import run_in_threadpool
from starlette.routing import BaseRoute, Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from triage_models.server import bedside, static
from triage_models.ui.addresses import PREFIX, under
from triage_models.ui.private_logs import keep_values_out_of_logs

API_PATHS = ("/api/{rest:path}", "/cds-services", "/cds-services/{rest:path}")


class _Api:
    """Loaded on its first request, so that FastAPI costs a launch nothing."""

    app: ASGIApp | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.app is None:
            # In a thread, as this event loop also serves the bedside pages.
            self.app = (await run_in_threadpool(import_module, f"{__name__}.application")).app
        await self.app(scope, receive, send)


def routes(base_path: str = "") -> list[BaseRoute]:
    """The pages' routes go under `base_path`, as the pages do. The API stays at the root."""
    api = _Api()
    pages = Mount(under(base_path, PREFIX), routes=[*bedside.routes(), *static.routes()])
    return [pages, *(Route(path, api) for path in API_PATHS)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    keep_values_out_of_logs()
    # Not awaited before serving: the form is usable while XGBoost loads.
    warming = asyncio.create_task(bedside.warm_up())
    yield
    await warming
