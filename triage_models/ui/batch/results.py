"""The scored rows of an upload, and the waterfall of any one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st
from numpy.typing import NDArray

from triage_models.charts import waterfall
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import read_patient
from triage_models.clinical.variables import Choice, Number
from triage_models.errors import InputError
from triage_models.exchange.tables import Column
from triage_models.inference.assess import assess_patient
from triage_models.inference.model import Model
from triage_models.reports import result as words
from triage_models.reports.markdown import as_text
from triage_models.ui.batch.job import INPUT, OWN, inputs_of
from triage_models.ui.uploads import bring_into_sight
from triage_models.wording import percent

ROWS_ON_SCREEN = 2000
VIEWS = ("In file order", "Highest risk first", "With a red flag", "Provisional", "With an error")


def show_rows(model: Model, rows: pa.Table, columns: Sequence[Column], key: str) -> None:
    view = st.segmented_control("Show", VIEWS, default=VIEWS[0], required=True, key=key, label_visibility="collapsed")
    places = _places(rows, view)
    if not len(places):
        st.info("No rows to show.")
        return
    start = 0
    if len(places) > ROWS_ON_SCREEN:
        start = st.selectbox(
            "Rows",
            range(0, len(places), ROWS_ON_SCREEN),
            format_func=lambda first: (
                f"{first + 1:,} to {min(first + ROWS_ON_SCREEN, len(places)):,} of {len(places):,}"
            ),
            key=f"{key}-{view}",
        )
    places = places[start : start + ROWS_ON_SCREEN]
    shown = rows.take(places)
    st.caption("Inputs are shown as they were read. Tap a heading to sort the rows on screen, or a row to see why.")
    chosen = st.dataframe(
        grid(shown, places, columns),
        column_config={
            "row": st.column_config.NumberColumn("Row", pinned=True),
            "risk": st.column_config.NumberColumn("Risk", format="%g%%", pinned=True),
            "triage_floor": "Triage floor",
            **{name: name.replace("_", " ").capitalize() for name in ("red_flags", "band", "provisional", "error")},
            **{INPUT + name: _heading(name) for name in VARIABLES if INPUT + name in shown.column_names},
            **{f"{OWN}{column.place}": column.header or " " for column in columns},
        },
        hide_index=True,
        placeholder="",
        row_height=44,
        on_select="rerun",
        selection_mode="single-cell",
        key=f"{key}-{view}-{start}",
    )
    for place, column in chosen.selection.cells:
        with st.container(border=True, key="tapped-row"):
            st.subheader(f"Row {places[place] + 1:,}", anchor=False)
            _show_patient(model, shown.slice(place, 1).to_pylist()[0])
            bring_into_sight("tapped-row", (places[place], column))


def _places(rows: pa.Table, view: str) -> NDArray[np.intp]:
    if view == "Highest risk first":
        return np.asarray(pc.array_sort_indices(rows["risk"], order="descending"), dtype=np.intp)
    if view == "In file order":
        return np.arange(len(rows))
    if view == "Provisional":
        return np.flatnonzero(rows["provisional"].fill_null(False).to_numpy())
    texts = rows["red_flags" if view == "With a red flag" else "error"]
    return np.flatnonzero(pc.not_equal(texts, "").to_numpy())


def _heading(name: str) -> str:
    variable = VARIABLES[name]
    symbol = variable.units[0].symbol if isinstance(variable, Number) else ""
    return f"{variable.label} ({symbol})" if symbol and not variable.label.endswith(symbol) else variable.label


def grid(shown: pa.Table, places: NDArray[np.intp], columns: Sequence[Column]) -> pa.Table:
    """Results first, as a tablet shows few columns. A first column that is no input is the patient's id, and leads."""
    # Rounded as everywhere else, but a number, so that the column sorts.
    percentages = [risk and float(percent(risk).split()[-1].removesuffix("%")) for risk in shown["risk"].to_pylist()]
    own = {name: _sortable(shown[name]) for name in shown.column_names if name.startswith(OWN)}
    inputs = {name: _readable(name, shown[name]) for name in shown.column_names if name.startswith(INPUT)}
    errors, names = shown["error"].to_pylist(), ["triage_floor", "red_flags", "band", "provisional"]
    if all(errors):
        names = ["triage_floor", "error", "red_flags"]
    elif any(errors):
        names.append("error")
    results = {name: shown[name] for name in names}
    leading = {"row": places + 1, "risk": pa.array(percentages, pa.float64())}
    if not columns[0].used:
        leading[f"{OWN}0"] = own[f"{OWN}0"]
    return pa.table(leading | results | inputs | own)


def _readable(name: str, values: pa.ChunkedArray) -> pa.ChunkedArray:
    variable = VARIABLES[name.removeprefix(INPUT)]
    if isinstance(variable, Choice):
        return pa.array([option.label for option in variable.options]).take(values.cast(pa.int8()))
    return pc.round(values, max(variable.decimals, 2)) if isinstance(variable, Number) else values


def _sortable(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """As numbers, if all are. A leading zero, or more digits than a number keeps, makes an id."""
    if not pc.any(pc.match_substring_regex(texts, r"^\s*0\d|\d{16}|,\d{3}\b|[a-zA-Z]")).as_py():
        with suppress(pa.ArrowInvalid):
            return pc.replace_substring(pc.if_else(pc.equal(texts, ""), None, texts), ",", ".").cast(pa.float64())
    return texts


def _result_of(model: Model, row: dict[str, Any]) -> words.Result:
    if not row["error"]:
        # What was not read is in the row's notes. Here it only has to make the result provisional too.
        return assess_patient(model, read_patient(inputs_of(row), unread=["as noted"] if row["provisional"] else []))
    refusal = InputError(row["error"], red_flags=tuple(filter(None, row["red_flags"].split("; "))))
    refusal.triage_floor, refusal.floor_reasons = row["triage_floor"], [row["floor_reasons"]]
    return refusal


def _show_patient(model: Model, row: dict[str, Any]) -> None:
    result = _result_of(model, row)
    if result.triage_floor or result.red_flags:
        st.error("\n\n".join(map(as_text, words.findings(result))))
    if isinstance(result, InputError):
        st.text(f"{words.sentence(result)} {words.NOT_LOW}")
    else:
        st.text(f"{words.sentence(result)} 95% interval {words.interval(result.headline)}. {words.band(result)}.")
        figure = waterfall(result.headline)
        # Its room is kept while the chart loads, so that all of it is brought into sight.
        st.container(height=figure["layout"]["height"], border=False).plotly_chart(figure, config={"staticPlot": True})
    st.text(row["notes"])
