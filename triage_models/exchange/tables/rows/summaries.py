"""Rows whose words show that they are no patient: totals, averages, footnotes, and a header that comes again."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from triage_models.clinical.arrays import Mask
from triage_models.clinical.catalogue import plain_name
from triage_models.clinical.variables import Number, quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import as_text, is_filled, is_missing
from triage_models.exchange.tables.cells import bare_number
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.headers.names import understand

LABEL_COLUMNS = 3
FOOT_ROWS = 30

_TWO_WORDS = re.compile(r"[^\W\d]{2}\W+[^\W\d]{2}")
_NAME_OR_LOINC_CODE = r"^\s*(\pL\pL|\d{4,5}-\d\s*$)"
_STATISTIC = r"(\s*[:(±=].*)?\s*$"
_SUMMARY = (
    r"(?i)^\s*((.* |sub-?)?(totals?|average|mean|median)|avg|std\.? ?(dev\w*)?|stdev|standard deviation|iqr"
    rf"|count|minimum|maximum|overall|mittelwert|summe|gesamt|moyenne|m[eé]dia|promedio|totale){_STATISTIC}"
)
# Max, Min and Sum are names too, and SD may be initials.
_PERHAPS_SUMMARY = rf"(?i)^\s*(min|max|sum|n|range|sd){_STATISTIC}"


def names_a_statistic(label: str) -> bool:
    return any(re.match(pattern, label) for pattern in (_SUMMARY, _PERHAPS_SUMMARY))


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


def repeated_headers(cells: pd.DataFrame, columns: Sequence[Column], age: Column) -> Mask:
    """Files that were joined keep each one's header. One that differs would have its rows read wrongly."""
    repeated = np.zeros(len(cells), dtype=bool)
    measured = [column.place for column in columns if column.holds(Number)]
    rows, has_a_name = np.arange(len(cells)), repeated.copy()
    for place in dict.fromkeys((age.place, *measured)):
        rows = rows[~_has_a_number(cells[place].iloc[rows])]
        its_cells = cells[place].iloc[rows]
        has_a_name[rows] |= is_filled(its_cells) & pc.match_substring_regex(as_text(its_cells), _NAME_OR_LOINC_CODE)
    rows = rows[has_a_name[rows]]
    for row, cells_of_row in zip(rows, cells.iloc[rows].to_numpy(dtype=object, na_value=""), strict=True):
        names = list(map(str, cells_of_row))
        # The second table may have its columns in another order, with an id or a ward where the age was.
        is_a_header = any(names[each.place] == age.header for each in columns if each.used)
        is_a_header |= bool(understand(names[age.place]).inputs)
        if is_a_header or any(understand(names[place]).holds(Number) for place in measured):
            # Statistics at the foot of a sheet repeat only the names of the columns that they sum up.
            _check_alike(names, [each for each in columns if names[each.place] or names[age.place]])
            repeated[row] = True
    return repeated


def _has_a_number(cells: "pd.Series[Any]") -> Mask:
    if cells.dtype.kind in "iufbM":
        return is_filled(cells)
    return np.asarray(pc.match_substring_regex(as_text(cells), r"^[\d.,]+$"))


def _check_alike(names: Sequence[str], columns: Sequence[Column]) -> None:
    for column in columns:
        name = names[column.place]
        is_read = column.used or (understand(name).inputs and column.is_unknown)
        if is_read and _meaning(name) != _meaning(column.header):
            raise InputError(
                f"A second table starts further down: it has {quoted(name)} under {column.name}. Give each table a "
                "file or a sheet of its own."
            )


def _meaning(header: str) -> object:
    """A header that is not understood, and that the user has explained, is only like itself."""
    column = understand(header)
    return plain_name(header) if column.is_unknown else (column.inputs, column.unit, column.coding)
