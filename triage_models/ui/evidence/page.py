"""The Evidence page: the choice of a model, and the one section that is in view."""

import streamlit as st

from triage_models.calculators import CALCULATORS
from triage_models.inference.model import Model
from triage_models.inference.served import served_model
from triage_models.reports.markdown import as_text
from triage_models.ui.evidence.parts import Subject, tabs
from triage_models.ui.evidence.sections import sections_of
from triage_models.wording import STATUS


def evidence_page() -> None:
    with st.container(horizontal=True, gap="small", vertical_alignment="center"):
        st.title("Evidence", anchor=False, width="content")
        model = served_model(tabs("Calculator", {name: each.title for name, each in CALCULATORS.items()}))
        setting = _choose_setting(model)
    subject = Subject(model, model.settings[setting], model.evidence[setting])
    sections = sections_of(subject)
    section = tabs("Section", {name: name for name in sections})
    with st.container():
        sections[section](subject)
    st.caption(as_text(f"This is the {model.name}. {STATUS}"))


def _choose_setting(model: Model) -> str:
    first, *others = model.settings.values()
    # A site model may answer alike in both eras.
    if all(each.outcomes == first.outcomes for each in others):
        return first.declared.name
    return tabs("Setting", {name: model.calculator.setting_label(name) for name in model.settings})
