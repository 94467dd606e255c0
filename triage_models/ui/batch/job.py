"""Scoring one upload, in a worker."""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice
from triage_models.errors import InputError
from triage_models.exchange.tables import Chunk, Scoring, Upload, inputs_read_by, read_table
from triage_models.exchange.tables.blanks import as_text, is_filled
from triage_models.exchange.tables.files.opening import is_workbook
from triage_models.exchange.tables.writing import write_table
from triage_models.inference.served import served_model
from triage_models.ui.jobs import Report
from triage_models.ui.upload_reading import Corrections, news_of_refusal, news_of_table, open_upload

OWN, INPUT = "own:", "input:"
SHOWN_RESULTS = ("risk", "band", "triage_floor", "floor_reasons", "red_flags", "error", "provisional", "notes")


def results_suffix(file_name: str) -> str:
    """Results come back as the kind of file that was sent."""
    return ".xlsx" if is_workbook(file_name) else PurePath(file_name).suffix.lower()


def score(upload: Upload, corrections: Corrections, calculator: str) -> Iterator[Report]:
    try:
        model = served_model(calculator)
        sheet, said = open_upload(upload, corrections)
        table = read_table(
            sheet, inputs_read_by(model), columns=said.columns, decimal=said.decimal, missing=said.missing
        )
        yield news_of_table(table), b""

        scoring, blocks, shown = Scoring(model, table), [], []
        for chunk in table.chunks():
            blocks.append(scoring.block(chunk))
            shown.append(_shown(scoring, chunk, blocks[-1]))
            yield {"progress": chunk.progress, "doing": f"Scoring: {chunk.progress:.0%}"}, b""
        download, dialect = io.BytesIO(), table.dialect
        if dialect.encoding == "utf-8":
            # Excel takes a CSV for UTF-8 only with a byte-order mark.
            dialect = replace(dialect, encoding="utf-8-sig")
        write_table(download, results_suffix(upload.name), scoring.header, blocks, dialect)
        yield {"attached": "download"}, download.getvalue()
        yield {"attached": "rows"}, _packed(pa.concat_tables(shown, promote_options="default"))
        account, assumed = list(scoring.account()), list(scoring.assumed_setting())
        yield {"tally": scoring.tally(), "account": account, "assumed": assumed}, b""
    except InputError as error:
        yield news_of_refusal(error), b""


def _shown(scoring: Scoring, chunk: Chunk, block: list["pd.Series[Any]"]) -> pa.Table:
    """The rows for the page: the results, each input as it was understood, and the other cells as text."""
    columns = scoring.table.columns
    results = dict(zip(scoring.added, block[len(columns) :], strict=True))
    arrays = {name: pa.array(results[name]) for name in SHOWN_RESULTS}
    for name, entered in chunk.patients.entered.items():
        if isinstance(entered, np.ndarray):
            arrays[INPUT + name] = pa.array(entered, from_pandas=True)
        else:
            arrays[INPUT + name] = as_text(chunk.lists[name].where(is_filled(chunk.lists[name])))
    arrays |= {f"{OWN}{column.place}": as_text(block[column.place]) for column in columns if not column.used}
    return pa.table(arrays)


def inputs_of(row: dict[str, Any]) -> dict[str, object]:
    """One of the page's rows, as the inputs of one patient."""
    inputs = {key.removeprefix(INPUT): value for key, value in row.items() if key.startswith(INPUT)}
    for name, value in inputs.items():
        if isinstance(variable := VARIABLES[name], Choice) and value is not None:
            inputs[name] = variable.options[int(value)].value
    return inputs


def _packed(rows: pa.Table) -> bytes:
    packed = io.BytesIO()
    with pa.ipc.new_stream(packed, rows.schema) as stream:
        stream.write_table(rows)
    return packed.getvalue()
