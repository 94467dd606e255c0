"""The Batch page: a spreadsheet in, and the same spreadsheet out with risks.

Streamlit reads most strings as Markdown, so whatever comes from a file is shown with `st.text` or in a data frame.
"""

import io
from pathlib import PurePath

import pyarrow as pa
import streamlit as st

from triage_models.exchange.tables.headers.names import heading
from triage_models.exchange.tables.sheet import Dialect
from triage_models.exchange.tables.writing import write_table
from triage_models.inference.model import Model
from triage_models.ui.batch.job import results_suffix, score
from triage_models.ui.batch.results import show_rows
from triage_models.ui.column_choices import show_columns, show_questions
from triage_models.ui.uploads import Work, choose_model, show_failure, upload_box, work_of
from triage_models.wording import STATUS


def batch_page() -> None:
    st.title("Batch", anchor=False)
    st.caption(f"Score a spreadsheet of patients. Leave out names and record numbers. {STATUS}")
    work = work_of("batch")
    choice, download = st.columns([3, 1], vertical_alignment="bottom")
    model = choose_model(work, choice)
    name = model.calculator.name
    download.download_button(
        "Template", template(model), f"{name}-template.csv", "text/csv", on_click="ignore", width="stretch"
    )
    if upload := upload_box(work):
        _show_upload(model, work, upload.name)


def template(model: Model) -> bytes:
    header = ["id", *(heading(name) for section in model.sections for name in section.inputs)]
    stream = io.BytesIO()
    write_table(stream, ".csv", header, [], Dialect(encoding="utf-8-sig"))
    return stream.getvalue()


def _show_upload(model: Model, work: Work, file_name: str) -> None:
    # One place for all that follows, so that an earlier file's results are gone while this one is scored.
    place = st.empty()
    news = work.news(score, model.calculator.name, place=place)
    with place.container():
        show_failure(news, "This file cannot be scored yet.")
        if "tally" in news:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.download_button(
                    "Download results",
                    # On demand: Streamlit would otherwise hash and copy the file at every tap on the page.
                    lambda: news["download"],
                    f"{PurePath(file_name).stem}-{model.calculator.name}{results_suffix(file_name)}",
                    type="primary",
                )
                st.text(news["tally"], width="stretch")
            for line in news["assumed"]:
                st.text(line)
        show_questions(model, news, work)
        show_columns(model, news, work)
        if "tally" in news:
            show_rows(model, pa.ipc.open_stream(news["rows"]).read_all(), news["columns"], work.key("rows"))
            st.text(" ".join(news["account"]))
