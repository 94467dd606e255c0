"""Rows whose words show that they are no patient: totals, averages, footnotes, and a header that comes again."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from triage_models.clinical.arrays import Mask
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import as_text, is_filled, is_missing
from triage_models.exchange.tables.cells import bare_number
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.headers.names import understand

LABEL_COLUMNS = 3
FOOT_ROWS = 30

_TWO_WORDS = re.compile(r"[^\W\d]{2}\W+[^\W\d]{2}")
_STATISTIC = r"(\s*[:(±=].*)?\s*$"
_SUMMARY = (
    r"(?i)^\s*((.* |sub-?)?(totals?|average|mean|median)|avg|std\.? ?(dev\w*)?|stdev|standard deviation|iqr"
    rf"|count|minimum|maximum|overall|mittelwert|summe|gesamt|moyenne|m[eé]dia|promedio|totale){_STATISTIC}"
)
# Max, Min and Sum are names too, and SD may be initials.
_PERHAPS_SUMMARY = rf"(?i)^\s*(min|max|sum|n|range|sd){_STATISTIC}"


def summary_labels(cells: pd.DataFrame) -> tuple[Mask, Mask]:
    """Whether each row's first filled cell names a statistic, and whether it may."""
    summary, perhaps = np.zeros((2, len(cells)), dtype=bool)
    rows = np.arange(len(cells))
    for place in cells.columns[:LABEL_COLUMNS]:
        if cells[place].dtype.kind not in "iufbM":
            # Most are ids or ages, which need no pattern.
            rows = rows[~np.asarray(pc.ascii_is_decimal(as_text(cells[place].iloc[rows])))]
            texts = as_text(cells[place].iloc[rows])
            summary[rows] = pc.match_substring_regex(texts, _SUMMARY)
            perhaps[rows] = pc.match_substring_regex(texts, _PERHAPS_SUMMARY)
        if not len(rows := rows[~is_filled(cells[place].iloc[rows])]):
            break
    return summary, perhaps


def footnotes(cells: pd.DataFrame, columns: Sequence[Column], measured: Sequence[int]) -> tuple[list[str], Mask]:
    """The words of the last rows that hold no measurement, and which of them are a sentence and nothing else."""
    texts: list[str] = []
    is_a_note = np.zeros(len(cells), dtype=bool)
    last = cells.tail(FOOT_ROWS).to_numpy(dtype=object)
    for back, row in enumerate(np.where(pd.isna(last), "", last)[::-1]):
        if all(bare_number(str(cell)) is None for cell in row[measured]):
            is_last, first = back == len(texts), "" if columns[0].is_list else str(row[0])
            is_a_sentence = len(first.split()) > 2 and bool(_TWO_WORDS.search(first))
            is_a_note[-1 - back] = is_last and is_a_sentence and all(map(is_missing, row[1:]))
            texts.append(" ".join(cell for cell in row if isinstance(cell, str)))
    return texts, is_a_note


def repeated_headers(cells: pd.DataFrame, columns: Sequence[Column], age_place: int) -> Mask:
    """Files that were joined keep each one's header. One that differs would have its rows read wrongly."""
    repeated = np.zeros(len(cells), dtype=bool)
    if cells[age_place].dtype.kind in "iufbM":
        return repeated
    ages = as_text(cells[age_place])
    for row in pc.indices_nonzero(pc.match_substring_regex(ages, r"^\s*[A-Za-z]{2}")).to_pylist():
        if not understand(ages[row].as_py()).inputs:
            continue
        for cell, column in zip(cells.iloc[row], columns, strict=True):
            again, first = understand(str(cell)), understand(column.header)
            is_read = column.used or (again.inputs and column.is_unknown)
            if is_read and (again.inputs, again.unit, again.coding) != (first.inputs, first.unit, first.coding):
                raise InputError(
                    f"A second table starts further down: it has {quoted(cell)} under {column.name}. Give each table "
                    "a file or a sheet of its own."
                )
        repeated[row] = True
    return repeated
