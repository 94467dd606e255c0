"""How an upload was understood, with the controls that correct it. `news` is from `upload_reading`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number, YesNo, quoted
from triage_models.exchange.tables import Column, inputs_read_by
from triage_models.exchange.tables.files.opening import is_workbook
from triage_models.exchange.tables.headers.names import PRESSURES, heading
from triage_models.inference.model import Model
from triage_models.ui.uploads import Work

NOT_USED = "not used"
SIDE_BY_SIDE = 3
MOST_SHOWN = 90
DECIMAL_SIGNS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "gb18030": "GB 18030 (Chinese)",
    "cp950": "Big5 (Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "EUC-KR (Korean)",
    "mac-roman": "Macintosh",
    "utf-16-le": "UTF-16",
}
YES_NO_CODES = ("1=no, 2=yes", "1=yes, 2=no")
SEX_CODES = ("1=male, 2=female", "1=female, 2=male", "0=male, 1=female", "0=female, 1=male")
ROLES = {"birth date": "Date of birth", "visit date": "Date of the visit", "patient id": "Patient's id"}


def show_questions(model: Model, news: Mapping[str, Any], work: Work) -> None:
    """Only what the user must settle, each with its control. Put it above the results."""
    columns: Sequence[Column] = news.get("columns", ())
    questioned, unread = [each for each in columns if each.question], [each for each in columns if each.resembles]
    if "columns" not in news:
        if news.get("wrong_encoding") or work.corrections.encoding != "utf-8":
            _choose_encoding(work, "asked")
        _choose_sheet(news, work, "asked")
        return
    others = ("possible_id", "linked_sheets", "decimal_question", "suspected_codes")
    if not (questioned or unread or any(news[name] for name in others)):
        return
    with st.container(border=True, key="asked-choices"):
        if questioned:
            st.warning("Rows with a value in a questioned column get no risk. Say what each one holds.")
            st.text("\n".join(column.question for column in questioned))
            _choose_meanings(model, questioned, work, "asked")
        if unread:
            st.warning("Each column below looks like an input. Its rows are provisional until you say what it holds.")
            _choose_meanings(model, unread[:MOST_SHOWN], work, "asked")
            left_out = dict.fromkeys(column.key for column in unread)
            label = "Leave them all out" if unread[1:] else "Leave it out"
            with st.container(horizontal=True):
                if guesses := _guesses(columns):
                    names = ", ".join(VARIABLES[name].label for name in guesses.values())
                    st.button(f"Yes: read {names}", on_click=work.corrections.columns.update, args=(guesses,))
                st.button(label, on_click=work.corrections.columns.update, args=(left_out,))
        if first := news["possible_id"]:
            answer = work.corrections.columns.update
            st.text(f"Some rows differ only in their injuries or complaint. Does {first.name} name the patient?")
            with st.container(horizontal=True):
                st.button("Yes, combine their rows", on_click=answer, args=({first.key: "patient id"},))
                st.button("No, each row is a patient", on_click=answer, args=({first.key: None},))
        if linked := news["linked_sheets"]:
            st.text(
                f"Every row is provisional, as more about these patients may be on {', '.join(map(quoted, linked))}. "
                "Only one sheet is read: put them together, and choose the file again."
            )
            st.button("Read this sheet alone", on_click=setattr, args=(work.corrections, "sheet", news["sheets"][0]))
        if news["decimal_question"]:
            st.text(news["decimal_question"])
            _choose_decimal(news, work, "asked")
        if codes := news["suspected_codes"]:
            st.text(f"The file holds {', '.join(codes)}. Does that stand for a missing value?")
            with st.container(horizontal=True):
                st.button("Yes, read as blank", on_click=setattr, args=(work.corrections, "missing", list(codes)))
                st.button("No, as measured", on_click=setattr, args=(work.corrections, "missing", []))


def _guesses(columns: Sequence[Column]) -> dict[str, str]:
    """The input for each column that alone looks like one which no column holds."""
    held = {name for column in columns for name in column.inputs}
    alike = {column.key: column.resembles for column in columns if column.resembles}
    names = {key: each.input for key, each in alike.items() if each.input and each.kind == "values"}
    counts = Counter(names.values())
    return {key: name for key, name in names.items() if name not in held and counts[name] == 1}


def show_columns(model: Model, news: Mapping[str, Any], work: Work) -> None:
    """Every column, and every choice for the file."""
    if "columns" not in news:
        return
    columns: Sequence[Column] = news["columns"]
    unused = [column for column in columns if not column.used and column.header.strip()]
    assumed = [column for column in columns if column.used and column.is_assumed and not column.question]
    for line in news["notes"]:
        st.text(line)
    if assumed:
        meanings = "; ".join(column.meaning.removesuffix(" (assumed)") for column in assumed)
        st.text(f"No unit in the header, so read as: {meanings}.")
    if unused:
        st.text(f"Not used: {', '.join(column.header for column in unused)}.")
    # Its label must not change, or it would close at each correction.
    with st.expander("Correct a column, or how the file is read", expanded="refusal" in news):
        with st.container(key="all-choices"):
            shown = (each for each in columns if each.used or each.corrected or each in unused[:MOST_SHOWN])
            settled = [column for column in shown if not (column.question or column.resembles)]
            _choose_meanings(model, settled, work, "all")
            decimal, missing, source = st.columns(SIDE_BY_SIDE)
        with decimal:
            _choose_decimal(news, work, "all")
        with missing:
            _choose_missing(news, work)
        with source:
            _choose_sheet(news, work, "all")
            _choose_encoding(work, "all")


def _meanings(model: Model) -> dict[str, str]:
    """All that a column could hold, as a header says it and as a person does."""
    wanted = inputs_read_by(model)
    meanings, rarer = {NOT_USED: "Not used"}, dict(ROLES)
    for variable in (variable for variable in VARIABLES.values() if variable.name in wanted):
        if variable.name == PRESSURES[0]:
            meanings[heading("bp")] = "SBP/DBP in mmHg"
        symbols = [unit.symbol for unit in variable.units] if isinstance(variable, Number) else [""]
        for symbol in symbols:
            meanings[heading(variable.name, symbol)] = f"{variable.label} in {symbol}" if symbol else variable.label
        if symbols[1:]:
            rarer[f"{variable.name} unit"] = f"The unit of {variable.label}"
        codings = YES_NO_CODES if isinstance(variable, YesNo) else SEX_CODES if variable.name == "sex" else ()
        rarer |= {f"{variable.name} ({coding})": f"{variable.label} ({coding})" for coding in codings}
    return meanings | rarer


def _meaning_of(column: Column) -> str:
    if column.role == "patient id" or (column.role == "visit date" and column.used):
        return column.role
    if not column.used:
        return NOT_USED
    if column.role != "value":
        return f"{column.inputs[0]} unit" if column.role == "unit" else column.role
    if column.coding:
        return f"{column.inputs[0]} ({', '.join(map('='.join, column.coding))})"
    return heading("bp" if column.inputs == PRESSURES else column.inputs[0], column.unit)


def _choose_meanings(model: Model, columns: Sequence[Column], work: Work, where: str) -> None:
    meanings = _meanings(model)
    for start in range(0, len(columns), SIDE_BY_SIDE):
        for column, cell in zip(columns[start:], st.columns(SIDE_BY_SIDE), strict=False):
            current = _meaning_of(column)

            def take(meaning: str, key: str = column.key) -> None:
                work.corrections.columns[key] = None if meaning in (NOT_USED, None) else meaning

            with cell:
                _select(
                    _as_code(column.key),
                    meanings if current in meanings else {**meanings, current: column.meaning},
                    None if column.question or column.resembles else current,
                    take,
                    work.key(f"{where}-meaning-{column.key}"),
                    f"Is it {column.resembles}?" if column.resembles else "What does it hold?",
                )


def _as_code(text: str) -> str:
    """A label is Markdown, in which only a code span is taken literally."""
    return f"`{' '.join(text.replace('`', chr(39)).split())[:60] or '?'}`"


def _select(
    label: str, options: Mapping[str, str], current: str | None, take: Callable[[str], None], key: str, hint: str = ""
) -> None:
    st.selectbox(
        label,
        options,
        list(options).index(current) if current and current in options else None,
        options.__getitem__,
        key,
        on_change=lambda: take(st.session_state[key]),
        placeholder=hint,
    )


def _setter(work: Work, name: str) -> Callable[[Any], None]:
    return lambda value: setattr(work.corrections, name, value)


def _choose_decimal(news: Mapping[str, Any], work: Work, where: str) -> None:
    key, hint = work.key(f"{where}-decimal"), "The file does not show it"
    _select("Decimal sign", DECIMAL_SIGNS, news["decimal"], _setter(work, "decimal"), key, hint)


def _choose_sheet(news: Mapping[str, Any], work: Work, where: str) -> None:
    if sheets := news.get("sheets"):
        options = {name: name for name in sheets}
        _select("Sheet", options, sheets[0], _setter(work, "sheet"), work.key(f"{where}-sheet"))


def _choose_encoding(work: Work, where: str) -> None:
    if work.upload and not is_workbook(work.upload.name):
        key = work.key(f"{where}-encoding")
        _select("Text encoding", ENCODINGS, work.corrections.encoding, _setter(work, "encoding"), key)


def _choose_missing(news: Mapping[str, Any], work: Work) -> None:
    chosen, key = work.corrections.missing or [], work.key("missing")
    st.multiselect(
        "Codes for a missing value",
        list(dict.fromkeys([*chosen, *news["suspected_codes"], "999", "9999", "-1", "-9", "-99"])),
        chosen,
        key=key,
        accept_new_options=True,
        placeholder="Choose or type one",
        on_change=lambda: setattr(work.corrections, "missing", st.session_state[key] or None),
    )
