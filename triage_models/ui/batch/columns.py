"""How each column of an upload was understood, with a way to correct it."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number
from triage_models.exchange.tables import Column, inputs_read_by
from triage_models.exchange.tables.headers import PRESSURES, heading
from triage_models.inference.model import Model

NOT_USED = "not used"
SIDE_BY_SIDE = 3
MOST_UNUSED_SHOWN = 90
DECIMAL_SIGNS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}

_PLAIN_LABELS = "<style>label code {all: unset !important; font-weight: 600 !important}</style>"


@dataclass
class Corrections:
    """What the user has said about one file."""

    columns: dict[str, str | None] = field(default_factory=dict)
    decimal: str | None = None
    sheet: str | None = None

    def take_meaning(self, header: str, key: str) -> None:
        self.columns[header] = None if st.session_state[key] == NOT_USED else st.session_state[key]

    def take_decimal(self, key: str) -> None:
        self.decimal = st.session_state[key]

    def take_sheet(self, key: str) -> None:
        self.columns, self.decimal, self.sheet = {}, None, st.session_state[key]


def show_columns(model: Model, news: dict[str, Any], corrections: Corrections, key: str) -> None:
    columns = [Column(**{**each, "inputs": tuple(each["inputs"])}) for each in news["columns"]]
    used = [column for column in columns if column.used]
    unused = [column for column in columns if not column.used and column.header.strip()]
    questions = [column.question for column in used if column.question]
    if questions:
        st.warning("Rows with a value in a questioned column get no risk. Say below what each one holds.")
    for line in (*questions, *news["notes"]):
        st.text(line)

    title = f"Columns: {len(used)} read, {len(unused)} not used"
    with st.expander(title, expanded=bool(questions or corrections.columns or not news.get("tally") or news["failed"])):
        st.html(_PLAIN_LABELS)
        meanings = _meanings(model)
        shown = sorted((*used, *unused[:MOST_UNUSED_SHOWN]), key=columns.index)
        for start in range(0, len(shown), SIDE_BY_SIDE):
            for place, cell in zip(range(start, len(shown)), st.columns(SIDE_BY_SIDE), strict=False):
                with cell:
                    _choose_meaning(shown[place], meanings, corrections, f"meaning-{key}-{place}")
        _choose_for_the_file(news, corrections, key)
    if assumed := [column.meaning for column in used if column.is_assumed and not column.question]:
        st.text(f"No unit in the header, so read as: {'; '.join(assumed).replace(' (assumed)', '')}.")
    if unused:
        st.text(f"Not used: {', '.join(column.header for column in unused)}.")


def _meanings(model: Model) -> dict[str, str]:
    """All that a column could hold, as a header says it and as a person does."""
    wanted = inputs_read_by(model)
    meanings = {NOT_USED: "Not used"}
    for variable in (variable for variable in VARIABLES.values() if variable.name in wanted):
        if variable.name == PRESSURES[0]:
            meanings[heading("bp")] = "SBP/DBP in mmHg"
        for symbol in [unit.symbol for unit in variable.units] if isinstance(variable, Number) else [""]:
            meanings[heading(variable.name, symbol)] = f"{variable.label} in {symbol}" if symbol else variable.label
    return meanings


def _choose_meaning(column: Column, meanings: dict[str, str], corrections: Corrections, key: str) -> None:
    current = NOT_USED
    if column.used:
        current = heading("bp" if column.inputs == PRESSURES else column.inputs[0], column.unit)
    st.selectbox(
        _as_code(column.header),
        meanings,
        index=None if column.question else list(meanings).index(current),
        format_func=meanings.__getitem__,
        placeholder="What does it hold?",
        key=key,
        on_change=corrections.take_meaning,
        args=(column.header, key),
    )


def _as_code(text: str) -> str:
    """A label is Markdown, in which only a code span is taken literally."""
    return f"`{' '.join(text.replace('`', chr(39)).split())[:60] or '?'}`"


def _choose_for_the_file(news: dict[str, Any], corrections: Corrections, key: str) -> None:
    decimal, sheet = st.columns(2)
    decimal.selectbox(
        "Decimal sign",
        DECIMAL_SIGNS,
        index=list(DECIMAL_SIGNS).index(news["decimal"]) if news["decimal"] else None,
        format_func=DECIMAL_SIGNS.__getitem__,
        placeholder="The file does not show it",
        key=f"decimal-{key}",
        on_change=corrections.take_decimal,
        args=(f"decimal-{key}",),
    )
    if news["sheets"]:
        sheet.selectbox(
            "Sheet", news["sheets"], key=f"sheet-{key}", on_change=corrections.take_sheet, args=(f"sheet-{key}",)
        )
