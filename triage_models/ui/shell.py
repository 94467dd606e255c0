"""The document that every page opens in: the top bar, and the calculators, which do not wait for Streamlit."""

import json
from functools import cache, partial
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse
from starlette.routing import BaseRoute, Route

from triage_models.inference.served import served_model
from triage_models.ui.addresses import PREFIX, under
from triage_models.ui.bedside.forms import fields, form_of
from triage_models.ui.bedside.hospital import served_hospital
from triage_models.ui.pages import BEDSIDE, HOME, SECONDARY, Page
from triage_models.ui.streamlit_internals import font_address

ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
<rect width="32" height="32" rx="7" fill="#1d56b8"/>
<path d="M4 17h7l3-9 4 16 3-7h7" fill="none" stroke="#fff" stroke-width="3" stroke-linejoin="round"/></svg>"""

_WEB = Path(__file__).with_name("web")

# An address that is no page's gets Streamlit's bare document, which has no calculators: go on to the page's own.
_FOLLOW = """
export default function ({ data }) {
  const page = new TextDecoder().decode(data);
  if (window.followStreamlit) followStreamlit(page);
  else if (!location.pathname.endsWith(`/${page}`)) location.replace(page);
}
"""


@cache
def _site() -> dict[str, Any]:
    """Every form at once, so that the browser switches between them without waiting."""
    return {
        "home": HOME,
        "bedside": {page.name: page.title for page in BEDSIDE},
        "secondary": {page.name: page.title for page in SECONDARY},
        "forms": {page.name: form_of(served_model(page.name)) for page in BEDSIDE},
        "fields": fields(),
    }


@cache
def _version() -> str:
    """Changes with the models, forms, scripts, styles or next steps, so that an open tab can tell that it is old."""
    scripts = b"".join(path.read_bytes() for path in sorted(_WEB.parent.rglob("*.js")))
    return sha256(f"{json.dumps(_site())}{served_hospital()}{_styles()}".encode() + scripts).hexdigest()


@cache
def _styles() -> str:
    """All in the document, which spares a tablet ten requests before it can draw anything."""
    first, last = _WEB / "shell.css", _WEB / "print.css"
    others = sorted(set(_WEB.glob("*.css")) - {first, last})
    teaching = _WEB.parent / "teaching" / "web" / "teaching.css"
    return "\n".join(path.read_text(encoding="utf-8") for path in (first, *others, teaching, last))


def _preloads() -> list[str]:
    """Every module is named, or the browser would find them one import deeper with each round trip."""
    links = [f'<link rel="modulepreload" href="{PREFIX}/web/{path.name}" />' for path in sorted(_WEB.glob("*.js"))]
    if font := font_address():
        face = f"font-family: Bedside; src: url({font}); font-weight: 100 900; font-display: swap"
        links += [
            f'<link rel="preload" href="{font}" as="font" crossorigin />',
            f"<style>@font-face {{ {face} }}</style>",
        ]
    return links


@cache
def _document(page: Page) -> str:
    """Its addresses are relative, so that any proxy prefix works."""
    site = json.dumps({"page": page.name, "version": _version(), "site": _site()})
    return Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(page.title),
        icon=f"data:image/svg+xml,{quote(ICON)}",
        # A hospital's own text could otherwise end the script element.
        site=site.replace("<", "\\u003c"),
        preloads="\n".join(_preloads()),
        styles=_styles(),
        web=f"{PREFIX}/web",
    )


def _serve(page: Page, _: Request) -> HTMLResponse:
    return HTMLResponse(_document(page), headers={"Cache-Control": "no-cache"})


async def _serve_version(_: Request) -> JSONResponse:
    return JSONResponse({"version": _version()}, headers={"Cache-Control": "no-store"})


def page_routes(base_path: str = "") -> list[BaseRoute]:
    pages = {page.name: page for page in (*BEDSIDE, *SECONDARY)}
    return [
        *(Route(under(base_path, path), partial(_serve, page)) for path, page in {"": pages[HOME], **pages}.items()),
        # Beside the pages, so that a proxy asks the process that drew the page.
        Route(under(base_path, "version"), _serve_version),
    ]


def show_shell(page: str) -> None:
    """Tells the document which page Streamlit has drawn."""
    # Registered here, because this module is imported before Streamlit's runtime, which keeps the registry, exists.
    component = st.components.v2.component("shell", js=_FOLLOW)
    # As bytes: Streamlit imports pandas to search any other data for frames, and every tablet would wait for that.
    component(key="shell", data=page.encode())


def calculator_page(name: str) -> None:
    show_shell(name)
