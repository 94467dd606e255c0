"""The Evidence page: which model, three sentences about it, and the one section that is in view."""

from functools import cache

import streamlit as st

from triage_models.calculators import CALCULATORS
from triage_models.clinical.catalogue.injury import SETTING
from triage_models.exchange.fhir.markdown import as_text
from triage_models.exchange.model_report.sentences import three_sentences
from triage_models.inference.evidence import Evidence, read_evidence
from triage_models.inference.model import Model
from triage_models.inference.served import served_model
from triage_models.inference.wording import STATUS
from triage_models.ui.evidence_parts import STYLE, Subject, choose
from triage_models.ui.evidence_sections import sections_of


@cache
def _evidence(model: Model) -> Evidence:
    return read_evidence(model.folder)


def evidence_page() -> None:
    st.title("Evidence", anchor=False)
    st.html(STYLE)
    with st.container(horizontal=True, gap="medium"):
        titles = {name: calculator.title for name, calculator in CALCULATORS.items()}
        model = served_model(choose("Calculator", titles, in_address=True))
        settings = {name: SETTING.show(name) for name in model.settings if name in SETTING.codes}
        setting = choose("Setting", settings, in_address=True) if settings else next(iter(model.settings))
    subject = Subject(model, model.settings[setting], _evidence(model).settings.get(setting))
    with st.container(border=True, gap="xsmall", key="three-sentences"):
        for heading, sentence in three_sentences(subject.fitted).items():
            st.markdown(f"**{heading}.** {as_text(sentence)}")
        st.caption(as_text(f"This is the {model.name}. {STATUS}"))
    sections = sections_of(subject)
    sections[choose("Section", {name: name for name in sections}, in_address=True)](subject)
