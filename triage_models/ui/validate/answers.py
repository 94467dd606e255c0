"""What only the user can say of a table, and the controls to say it with."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import streamlit as st

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.clinical.catalogue import VARIABLES
from triage_models.reports.markdown import as_text
from triage_models.reports.validation.results import Question, QuestionKind
from triage_models.ui.uploads import Work

_DATE_ORDERS = {"dmy": "Day first: 31/03/2024", "mdy": "Month first: 03/31/2024", "ymd": "Year first: 24/03/31"}
_REPEATS = {"first": "Use each patient's first row", "keep": "Each row is a visit of its own"}

_CORRECT_IT = "under “Correct a column” below"
_ADVICE: dict[QuestionKind, str] = {
    "unread column": "Say so below.",
    "decimal sign": "Choose it below.",
    "missing codes": "Say so below.",
    "filled blanks": "If so, empty those cells and choose the file again.",
    "absent input": f"If another column holds it, or to give its unit, say so {_CORRECT_IT}.",
    "doubtful column": f"You can give its unit, or set it to “Not used”, {_CORRECT_IT}.",
    "lost rows": f"Mend those cells and choose the file again, or set their column to “Not used” {_CORRECT_IT}.",
    "lost values": f"Fill in those cells and choose the file again, or set their column to “Not used” {_CORRECT_IT}.",
    "alike rows": "If they do, keep each one's first row or add a column of ids, and choose the file again.",
    "blank outcomes": "Then choose the file again.",
    "outcome": "If not, choose another column above.",
    "setting": "Choose it under “Setting” above.",
    "dates": "Choose the column and its order under “Dates” above.",
}

# These answers are to the questions about one file, and do not carry over to another.
_TRUSTED, _REPEATED, _FOR_FILE = "trust ", "repeats", "answered for"


def ask(calculator: Calculator, headers: list[str], work: Work) -> dict[str, Any]:
    """The options of `validate`. Empty until an outcome is chosen."""
    _forget_another_files_answers(work)
    options: dict[str, Any] = {}
    setting = calculator.settings[0]
    with st.container(horizontal=True):
        if chooser := calculator.chooser:
            names = [each.name for each in calculator.settings]
            options[chooser] = work.choose(
                VARIABLES[chooser].label,
                names,
                chooser,
                index=None,
                format_func=calculator.setting_label,
                placeholder=f"As each row says, or else {calculator.setting_label(setting.name)}",
            )
            setting = calculator.setting(options[chooser] or setting.name)
        outcomes = _ask_outcomes(calculator, setting, headers, work)
    with st.expander("Dates"), st.container(horizontal=True):
        options["date"] = work.choose(
            "Date of the visit", headers, "date", index=None, placeholder="Found by its header"
        )
        options["date_order"] = work.choose(
            "Date order",
            _DATE_ORDERS,
            "date order",
            index=None,
            format_func=_DATE_ORDERS.__getitem__,
            placeholder="As the dates show it",
        )
    if not outcomes:
        return {}
    return {**options, "outcome": outcomes, "repeats": work.choices.answers.get(_REPEATED), "trust": _trusted(work)}


def _ask_outcomes(calculator: Calculator, setting: Setting, headers: list[str], work: Work) -> list[str]:
    stages = {outcome for _, outcome in calculator.stages}
    first = "Worst stage" if stages else setting.outcome(setting.headline).label
    chosen = [work.choose(f"Outcome: {first}", headers, "outcome", index=None, placeholder="Choose its column")]
    for outcome in setting.outcomes:
        if outcome.name not in (stages or {setting.headline}):
            label, name = f"Outcome: {outcome.label}", f"outcome {outcome.name}"
            if header := work.choose(label, headers, name, index=None, placeholder="Not recorded"):
                chosen.append(f"{outcome.name}={header}")
    return [each for each in chosen if each]


def show_questions_and_answers(questions: Sequence[Question], work: Work) -> None:
    for number, question in enumerate(questions):
        say = st.info if question.stops == "nothing" else st.warning
        say(as_text(f"{question.text} {_ADVICE.get(question.kind, '')}"))
        if answers := _answers_to(question, work):
            with st.container(horizontal=True):
                for header in question.candidates:
                    key, answer = work.key(f"answer-{number}-in-{header}"), {header: question.subject}
                    label = as_text(f"It is in “{header}”")
                    st.button(label, key, on_click=work.corrections.columns.update, args=(answer,))
                for label, answer in answers.items():
                    key = work.key(f"answer-{number}-{label}")
                    st.button(label, key, on_click=work.choices.answers.update, args=(answer,))
    said = [f"nothing is wrong with “{subject}”" for subject in _trusted(work)]
    if repeats := work.choices.answers.get(_REPEATED):
        said.append(_REPEATS[repeats].lower())
    if said:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"You said: {'; '.join(said)}.")
            st.button("Ask me again", on_click=_forget_answers, args=(work,))


def _answers_to(question: Question, work: Work) -> dict[str, dict[str, str]]:
    """By the label of its button."""
    if question.kind == "repeats":
        return {label: {_REPEATED: answer} for answer, label in _REPEATS.items()}
    if question.kind == "era":
        eras = [era for era in ("pandemic", "current") if era != work.choices.answers.get("era")]
        return {f"Judge the {era} era": {"era": era} for era in eras}
    if question.subject:
        label = "It is not recorded" if question.kind == "absent input" else "It is right as it is"
        return {label: {_TRUSTED + question.subject: "yes"}}
    return {}


def _trusted(work: Work) -> list[str]:
    return [name.removeprefix(_TRUSTED) for name in work.choices.answers if name.startswith(_TRUSTED)]


def _forget_answers(work: Work) -> None:
    for name in (_REPEATED, *(_TRUSTED + subject for subject in _trusted(work))):
        work.choices.answers.pop(name, None)


def _forget_another_files_answers(work: Work) -> None:
    assert work.upload
    fingerprint = str(crc32(work.upload.content))
    if work.choices.answers.get(_FOR_FILE) != fingerprint:
        _forget_answers(work)
        work.choices.answers[_FOR_FILE] = fingerprint
