"""A column's cells as values. Each distinct cell is read once, by the same parser as the form's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from triage_models.clinical import patients
from triage_models.clinical.arrays import Values
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import split_pressures
from triage_models.clinical.variables import Number, Value, is_blank
from triage_models.errors import InputError
from triage_models.exchange.tables.headers import PRESSURES, Column

REMEMBERED = 100_000
"""Distinct cells of one column whose reading is kept from one chunk to the next."""


@dataclass(frozen=True)
class Distinct:
    values: "pd.Index[Any]"
    index: NDArray[np.intp]
    """Each row's place in `values`, or -1 for a missing cell."""

    @classmethod
    def of(cls, cells: "pd.Series[Any]") -> "Distinct":
        if cells.dtype == object:
            cells = cells.map(_hashable)
        index, values = cells.factorize()
        return cls(pd.Index(values), index)

    def split(self) -> tuple["Distinct", "Distinct"]:
        """SBP and DBP. A cell that is not a pair is an SBP alone, as on the form."""
        pairs = [split_pressures(cell) or (cell, None) for cell in self.values.tolist()]
        halves = (Distinct.of(pd.Series([pair[side] for pair in pairs], dtype=object)) for side in (0, 1))
        systolic, diastolic = (Distinct(half.values, np.append(half.index, -1)[self.index]) for half in halves)
        return systolic, diastolic


def _hashable(cell: object) -> object:
    """A data frame may hold a list of codes. True must not pass for the number 1, to which it is equal."""
    if isinstance(cell, list | np.ndarray):
        return tuple(map(str, cell))
    return str(cell) if isinstance(cell, bool | dict | set) else cell


def plain_numbers(values: "pd.Index[Any]", decimal: str | None) -> Values:
    """The cells that are bare digits with only one reading. NaN for all others, which need the parser."""
    if values.dtype.kind in "iuf":
        return values.to_numpy(dtype=np.float64, na_value=np.nan)
    if not isinstance(values.dtype, pd.StringDtype):
        return np.full(len(values), np.nan)
    # Three digits after a sign could be thousands, unless the file has settled that this sign is the decimal one.
    any_fraction = f"|[{decimal}][0-9]{{3}}" if decimal else ""
    text = pa.array(values)
    plain = pc.match_substring_regex(text, f"^[0-9]{{1,9}}([.,]([0-9]{{1,2}}|[0-9]{{4,20}}){any_fraction})?$")
    numbers = pc.replace_substring(pc.if_else(plain, text, None), ",", ".").cast(pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


@dataclass(frozen=True)
class Parsed:
    """One input, for the rows of a chunk."""

    name: str
    column: patients.Column
    """Blank where a cell was refused."""
    refusals: dict[int, InputError]
    """By place among the distinct cells."""
    index: NDArray[np.intp]


class ColumnParser:
    """Reads one column, chunk after chunk."""

    def __init__(self, column: Column, decimal: str | None) -> None:
        self.column, self.decimal = column, decimal
        self._read: Callable[[str, Any], Value | InputError | None] = lru_cache(REMEMBERED, typed=True)(
            partial(_read_cell, column, decimal)
        )

    def parse(self, cells: "pd.Series[Any]") -> list[Parsed]:
        distinct = Distinct.of(cells)
        parts = distinct.split() if self.column.inputs == PRESSURES else (distinct,)
        return [self._parse(name, part) for name, part in zip(self.column.inputs, parts, strict=True)]

    def _parse(self, name: str, cells: Distinct) -> Parsed:
        variable = VARIABLES[name]
        if not isinstance(variable, Number) or self.column.question:
            values, refusals = self._one_by_one(name, cells, np.arange(len(cells.values)))
            return Parsed(name, patients.column_of(name, values, cells.index), refusals, cells.index)
        unit = variable.unit(self.column.unit) if self.column.unit else variable.units[0]
        with np.errstate(invalid="ignore", over="ignore"):
            amounts = unit.to_standard(plain_numbers(cells.values, self.decimal))
            others = np.flatnonzero(~variable.is_possible(amounts))
        values, refusals = self._one_by_one(name, cells, others)
        amounts[others] = np.array(values, dtype=np.float64)
        return Parsed(name, np.append(amounts, np.nan)[cells.index], refusals, cells.index)

    def _one_by_one(
        self, name: str, cells: Distinct, places: NDArray[np.intp]
    ) -> tuple[list[Value | None], dict[int, InputError]]:
        read = [self._read(name, cell) for cell in cells.values[places].tolist()]
        refusals = {at: each for at, each in zip(places.tolist(), read, strict=True) if isinstance(each, InputError)}
        return [None if isinstance(each, InputError) else each for each in read], refusals


def _read_cell(column: Column, decimal: str | None, name: str, cell: object) -> Value | InputError | None:
    if is_blank(cell):
        return None
    if column.question:
        # Once for a pair of pressures.
        return InputError(column.question, name) if name == column.inputs[0] else None
    variable = VARIABLES[name]
    try:
        return variable.parse(cell, column.unit, decimal) if isinstance(variable, Number) else variable.parse(cell)
    except InputError as error:
        # A kept traceback would keep the whole chunk.
        return error.with_traceback(None)
