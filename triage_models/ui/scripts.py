"""The page's scripts, served so that a first visit waits for them as little as it can."""

from importlib.metadata import distribution
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PREFIX = "bedside"
WEB = Path(__file__).with_name("web")

_PLOTLY = distribution("plotly")
PLOTLY = f"plotly-{_PLOTLY.version}.min.js"

# Chromium then compiles the script in the background as it arrives, and not while the form waits.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"

# Relative to the page, so that any proxy prefix works.
_LINKS = ", ".join(
    [
        *(f"<{PREFIX}/web/{module.name}>; rel=modulepreload" for module in sorted(WEB.glob("*.js"))),
        f"<{PREFIX}/{PLOTLY}>; rel=preload; as=script; fetchpriority=low",
    ]
)


def plotly_script(_: Request) -> Response:
    script = _COMPILE_HINT + Path(str(_PLOTLY.locate_file("plotly/package_data/plotly.min.js"))).read_bytes()
    return Response(
        script, headers={"Cache-Control": "public, max-age=31536000, immutable"}, media_type="text/javascript"
    )


class Preloading:
    """Has the browser fetch our scripts while Streamlit's own start, which would otherwise come first."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html") and "/api/" not in scope["path"]:
                    headers.append("Link", _LINKS)
            await send(message)

        await self.app(scope, receive, send_with_links)
