"""What the bedside page asks the server for. Each request holds the whole patient, and nothing is kept."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import config

from triage_models.errors import InputError
from triage_models.inference.quick_import import import_xgboost_for_prediction
from triage_models.ui.bedside import questions
from triage_models.ui.teaching.questions import QUESTIONS as TEACHING

PREFIX = "bedside"
LARGEST_FORM = 256 * 1024
LARGEST_BUNDLE = 50_000_000

_PLOTLY = distribution("plotly")
PLOTLY = f"plotly-{_PLOTLY.version}.min.js"

# One thread: an answer is a few milliseconds of Python, and the first ones queue behind the loading of XGBoost.
_WORKER = ThreadPoolExecutor(1, thread_name_prefix="bedside")


class _Revalidated(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        # Without this a browser guesses a lifetime, and would run old scripts against an upgraded server.
        response.headers["Cache-Control"] = "no-cache"
        return response


def _plotly(_: Request) -> Response:
    # Chromium then compiles the script in the background as it arrives, and not while the form waits.
    hint = b"//# allFunctionsCalledOnLoad\n"
    script = Path(str(_PLOTLY.locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    lasting = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(hint + script, headers=lasting, media_type="text/javascript")


def _answering(
    question: Callable[[bytes], Any], worker: Executor | None = _WORKER
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        private = {"Cache-Control": "no-store"}
        try:
            reply = await asyncio.get_running_loop().run_in_executor(worker, question, await request.body())
        except InputError as error:
            return JSONResponse({"error": str(error)}, 422, private)
        return JSONResponse(reply, headers=private)

    return endpoint


async def warm_up() -> None:
    for step in (import_xgboost_for_prediction, questions.rehearse):
        await asyncio.get_running_loop().run_in_executor(_WORKER, step)


def routes() -> list[BaseRoute]:
    base = f"/{config.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    own = [
        Route("/answer", _answering(questions.answer), methods=["POST"], max_body_size=LARGEST_FORM),
        Route("/suggest", _answering(questions.suggest), methods=["POST"], max_body_size=LARGEST_FORM),
        # Not on the worker, where a large file would hold up every tablet's result.
        Route("/bundle", _answering(questions.bundle, None), methods=["POST"], max_body_size=LARGEST_BUNDLE),
        Route(f"/{PLOTLY}", _plotly),
        Mount("/web", _Revalidated(directory=Path(__file__).with_name("web"))),
        *(
            Route(f"/teaching/{view}", _answering(question), methods=["POST"], max_body_size=LARGEST_FORM)
            for view, question in TEACHING.items()
        ),
        Mount("/teaching/web", _Revalidated(directory=Path(__file__).with_name("teaching") / "web")),
    ]
    return [Mount(f"{base}/{PREFIX}", routes=own)]
