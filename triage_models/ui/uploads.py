"""The upload box of the pages that take a spreadsheet, and the work that they keep on it.

The file is held in the session, which outlives a visit to another page. The user's choices are held in the browser too,
which outlives the session. Only a worker opens the file.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass, field
from threading import Thread
from typing import Any
from zlib import crc32

import streamlit as st
from pydantic import TypeAdapter, ValidationError

from triage_models.calculators import CALCULATORS
from triage_models.exchange.tables.files.opening import MAX_UPLOAD_MB, Upload
from triage_models.inference.model import Model
from triage_models.inference.served import served_model
from triage_models.ui.jobs import UPLOADS, Report, reports_of
from triage_models.ui.upload_reading import Corrections, get_ready


@dataclass
class Choices:
    corrections: Corrections = field(default_factory=Corrections)
    answers: dict[str, str | None] = field(default_factory=dict)
    """To the page's own questions."""
    has_file: bool = False


_MEMO = TypeAdapter(Choices)


@dataclass
class Work:
    """One page's."""

    page: str
    choices: Choices
    upload: Upload | None = None
    is_carried_over: bool = False
    """Whether the choices were made for an earlier file."""
    runs: int = 0
    _done: dict[Callable[..., Any], tuple[object, dict[str, Any]]] = field(default_factory=dict)

    @property
    def corrections(self) -> Corrections:
        return self.choices.corrections

    def key(self, name: str) -> str:
        """For a widget that shows the last run's state, and so must start afresh with each."""
        return f"{self.page}-{self.runs}-{name}"

    def news(self, job: Callable[..., Iterator[Report]], *arguments: object, place: Any) -> dict[str, Any]:
        """All that `job(upload, corrections, *arguments)` reports from a worker. A tap does not run it again.

        Bytes are filed under the name that their report gives as "attached". `place` shows the progress.
        """
        asked = deepcopy((self.corrections, arguments))
        if job in self._done and self._done[job][0] == asked:
            return self._done[job][1]
        self._done.pop(job, None)
        self.runs += 1
        gathered: dict[str, Any] = {}
        place.progress(0.0, "Reading the file")
        with closing(reports_of(job, self.upload, self.corrections, *arguments)) as reports:
            for news, attached in reports:
                gathered |= news | ({news["attached"]: attached} if "attached" in news else {})
                if share := news.get("progress"):
                    place.progress(min(share, 1.0), news.get("doing", f"{share:.0%}"))
        if not gathered.get("may_pass"):
            self._done[job] = asked, gathered
        return gathered

    def choose(self, label: str, options: Any, name: str, *, where: Any = st, **settings: Any) -> Any:
        """A select box for one of the page's own questions, whose answer is kept with the rest."""
        answers, key = self.choices.answers, f"{self.page}-{name}"
        default = settings.pop("index", 0)
        if name in answers and answers[name] in options:
            st.session_state[key] = answers[name]
        else:
            st.session_state[key] = None if default is None else list(options)[default]

        def take() -> None:
            answers[name] = st.session_state[key]

        return where.selectbox(label, options, None if default is None else 0, key=key, on_change=take, **settings)

    def take_file(self, upload: Upload | None) -> None:
        self.upload, self.choices.has_file = upload, upload is not None
        self.is_carried_over = self.corrections != Corrections()
        self._done.clear()

    def forget_corrections(self) -> None:
        self.choices.corrections, self.is_carried_over = Corrections(), False


def work_of(page: str) -> Work:
    if page not in st.session_state:
        choices = Choices()
        # A browser that finds its session gone still sends what its widgets hold.
        with suppress(ValidationError):
            choices = _MEMO.validate_json(_memo_box(page))
        st.session_state[page] = Work(page, choices)
        # A worker takes seconds to start, and so does choosing a file.
        Thread(target=UPLOADS.warm, args=(get_ready,), daemon=True).start()
    else:
        st.session_state[f"{page}-memo"] = _MEMO.dump_json(st.session_state[page].choices).decode()
        _memo_box(page)
    work: Work = st.session_state[page]
    return work


def _memo_box(page: str) -> str:
    return st.container(key="upload-memo").text_input("Your choices", key=f"{page}-memo")


def choose_model(work: Work, where: Any = st) -> Model:
    titles = {name: f"{each.title}: {each.summary}" for name, each in CALCULATORS.items()}
    return served_model(work.choose("Calculator", titles, "calculator", where=where, format_func=titles.__getitem__))


def upload_box(work: Work) -> Upload | None:
    key = f"{work.page}-upload"

    def take() -> None:
        chosen = st.session_state[key]
        work.take_file(Upload(chosen.name, chosen.getvalue()) if hasattr(chosen, "getvalue") else None)

    kinds = ["csv", "tsv", "txt", "xlsx", "xlsm"]
    in_the_box = st.file_uploader("Patients", kinds, max_upload_size=MAX_UPLOAD_MB, key=key, on_change=take)
    if work.upload is None and work.choices.has_file:
        st.warning(
            "The server no longer has your file: it restarted, or the connection was down for long. Choose the file "
            "again. Your choices are kept."
        )
    if work.upload and in_the_box is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Still open: {work.upload.name}")
            st.button("Remove the file", on_click=work.take_file, args=(None,))
    if work.upload and work.is_carried_over:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Kept from the last file: {'; '.join(_in_words(work.corrections))}.")
            st.button("Forget these choices", on_click=work.forget_corrections)
    return work.upload


def show_failure(news: dict[str, Any], heading: str) -> None:
    if "refusal" in news:
        st.error(heading)
        st.text(news["refusal"])
    if news.get("may_pass"):
        st.button("Try again")


def bring_into_sight(container_key: str, shown: object) -> None:
    """Once for each new thing `shown`, as a script runs when its text changes. Scrolling would close an open list."""
    scroll = f'document.querySelector(".st-key-{container_key}").scrollIntoView({{ block: "nearest" }})'
    script = f'if (!document.querySelector("[role=listbox]")) {scroll}'
    st.html(f'<script data-shown="{crc32(repr(shown).encode())}">{script}</script>', unsafe_allow_javascript=True)


def _in_words(corrections: Corrections) -> Iterator[str]:
    yield from (f"“{header}” is {meaning or 'not used'}" for header, meaning in corrections.columns.items())
    if corrections.decimal:
        yield f"the decimal sign is “{corrections.decimal}”"
    if corrections.missing is not None:
        yield f"{', '.join(corrections.missing) or 'no number'} means missing"
    if corrections.sheet:
        yield f"sheet “{corrections.sheet}”"
    if corrections.encoding != Corrections.encoding:
        yield f"encoding {corrections.encoding}"
