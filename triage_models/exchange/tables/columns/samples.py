"""The evidence about a column: its first cells that are not blank, however the table is cut into chunks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.variables import LONGEST_VALUE, Choice, Number, Variable
from triage_models.exchange.gcs_words import GCS_PARTS, gcs_points
from triage_models.exchange.tables.blanks import is_filled
from triage_models.exchange.tables.cells import bare_number, hashable, unwrapped
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.sheet import CELLS_AT_ONCE, Sheet

SAMPLE = 2000
CELLS_LOOKED_AT = 200
"""Of a sample's different cells, for a test that is slow."""

THREE_DIGITS_AFTER_A_SIGN = re.compile(r"[.,]\d{3}(?!\d)")
_ICD10_CODE = re.compile(r"\s*[A-Z]\d\d\.?[0-9A-Z]{0,4}(?![\w-])", re.IGNORECASE)
_DATE_OR_LONG_NUMBER = re.compile(r"\d[-/:.]\d+[-/:.]?\d|^\d{3}")
_CHARTED = re.compile(r"\s*(E\d ?V|\d{1,3} ?/ ?(\d+|p\w*)\s*$)", re.IGNORECASE)
_REST_OF_A_DATE_OR_RANGE = re.compile(r"[-–:/]\s*\d|\w{3}\d{4}")


def with_samples(sheet: Sheet, columns: Sequence[Column]) -> list[Column]:
    """A few cells do for a column that is not read as numbers or choices. Only an empty column has none."""
    waiting = sampled = [replace(column, sample=Counter()) for column in columns]
    for block in sheet.blocks(min(2 * SAMPLE, CELLS_AT_ONCE // max(len(columns), 1))):
        rows = block.cells.drop(index=list(block.faults)) if block.faults else block.cells
        for column in waiting:
            cells = rows[column.place]
            filled = cells.to_numpy(dtype=object)[is_filled(cells, column.blanks)][: SAMPLE - column.sample.total()]
            for cell, count in Counter(map(hashable, filled) if cells.dtype == object else filled).items():
                column.sample[unwrapped(cell)] += count
        waiting = [each for each in waiting if each.sample.total() < (SAMPLE if each.used and not each.is_list else 1)]
        if not waiting:
            break
    return sampled


def first_cells(column: Column) -> list[Any]:
    return list(column.sample)[:CELLS_LOOKED_AT]


def bare_amounts(column: Column, decimal: str | None) -> Values:
    """The numbers that have one reading, and no unit of their own."""
    amounts: list[float] = []
    for cell, count in column.sample.items():
        number = bare_number(cell)
        if number is not None and isinstance(cell, str) and THREE_DIGITS_AFTER_A_SIGN.search(cell):
            typed = read_number(cell[:LONGEST_VALUE], decimal)
            number = typed.readings[0] if typed and len(typed.readings) == 1 else None
        if number is not None and abs(number) < 1e12:
            amounts += [number] * count
    return np.array(amounts, dtype=np.float64)


def is_of_its_kind(variable: Variable, cell: object) -> bool:
    """Whether the cell has the look of this input's values, right or wrong."""
    text = str(cell)[:LONGEST_VALUE]
    if isinstance(variable, Choice):
        return not _DATE_OR_LONG_NUMBER.search(text)
    if not isinstance(variable, Number):
        return bool(_ICD10_CODE.match(text)) if variable.name == "icd10" else bare_number(cell) is None
    if _CHARTED.match(text) or ((number := read_number(text)) and not _REST_OF_A_DATE_OR_RANGE.match(number.unit)):
        return True
    return variable.name in ("gcs", *GCS_PARTS) and any(gcs_points(part, text) for part in GCS_PARTS)
