"""The Validate page: a spreadsheet with outcomes in, and a verdict out. It cannot change a model."""

from itertools import groupby
from typing import Any

import streamlit as st

from triage_models.charts.evidence_style import Chart
from triage_models.inference.model import Model
from triage_models.reports.markdown import as_text
from triage_models.ui.column_choices import show_columns, show_questions
from triage_models.ui.uploads import Work, bring_into_sight, choose_model, show_failure, upload_box, work_of
from triage_models.ui.validate.answers import ask, show_questions_and_answers
from triage_models.ui.validate.job import read_headers, validate
from triage_models.wording import STATUS


def validate_page() -> None:
    st.title("Validate", anchor=False)
    st.caption("See how a model does on your own patients: one a row, with what happened. Leave out their names.")
    work = work_of("validate")
    model = choose_model(work)
    if upload_box(work):
        _show_upload(model, work)
    st.caption(f"Only whoever runs this server can recalibrate or refit a model. {STATUS}")


def _show_upload(model: Model, work: Work) -> None:
    choices, place = st.container(), st.empty()
    news = work.news(read_headers, place=place)
    if "headers" in news:
        with choices:
            options = ask(model.calculator, news["headers"], work)
        if options:
            news = work.news(validate, model.calculator.name, options, place=place)

    with place.container():
        with st.container(key="verdict"):
            show_failure(news, "This file cannot be validated yet.")
            if "verdict" in news:
                _show_verdict(news, work)
            show_questions(model, news, work)
            if said := news.get("reasons") or news.get("refusal"):
                bring_into_sight("verdict", said)
        show_columns(model, news, work)
        _show_report(news.get("blocks", ()), work)


def _show_verdict(news: dict[str, Any], work: Work) -> None:
    with st.container(border=True):
        st.subheader(news["verdict"], anchor=False)
        for line in news["reasons"]:
            st.markdown(as_text(line))
        show_questions_and_answers(news["questions"], work)
        st.download_button(
            "Download the report",
            # On demand: Streamlit would otherwise hash and copy the file at every tap on the page.
            lambda: news["report"],
            news["report_name"],
            "text/html",
            type="secondary" if news["questions"] else "primary",
        )


def _show_report(blocks: list[str | Chart], work: Work) -> None:
    for number, (kind, run) in enumerate(groupby(blocks, type)):
        items: list[Any] = list(run)
        if kind is str:
            st.markdown("\n\n".join(items), anchors=False)
            continue
        for pair in (items[start : start + 2] for start in range(0, len(items), 2)):
            for chart, place in zip(pair, st.columns(len(pair)), strict=True):
                place.subheader(as_text(chart.title), anchor=False)
                key = work.key(f"chart-{number}-{chart.title}")
                place.plotly_chart(chart.figure, config={"staticPlot": True}, alt=chart.title, key=key)
                place.caption(as_text(chart.text))
