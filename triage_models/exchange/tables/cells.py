"""A column's cells as values. Each distinct cell is read once, by the same parser as the form's."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from triage_models.clinical import patients
from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.catalogue import VARIABLES, laboratory
from triage_models.clinical.charting import split_charted
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.variables import LONGEST_VALUE, Choice, Number, Value, Variable
from triage_models.errors import InputError, UnitError
from triage_models.exchange.tables.blanks import FINDINGS_OR_BLANKS, NO_RESULT_WORDS, is_missing
from triage_models.exchange.tables.headers import Column, unit_spelled

REMEMBERED = 100_000
"""Distinct cells of one column whose reading is kept from one chunk to the next."""

_WRAPPED = re.compile(r'="(.+)"|\'(.+)')
# A laboratory's mark on a result outside its range.
_ABNORMAL_MARK = re.compile(r"(?<=\d) ?[(\[]?(HH?|LL?|[*↑↓]+)[)\]]?\s*$|^\s*[↑↓]")
_TICKS = {"checked": "yes", "unchecked": "no", "✓": "yes", "✔": "yes"}
_LABELLED = re.compile(r"\(?(?P<first>\d+)[ ,.:=)–-]+(?P<after>\D.*)|(?P<before>\D+?) ?[(\[](?P<last>\d+)[)\]]")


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

    def in_units(self, units: "Distinct") -> "Distinct":
        """Each distinct pair of a cell and the unit beside it."""
        width = len(units.values) + 1
        index, pairs = pd.factorize((self.index + 1) * width + units.index + 1)
        cells, symbols = [None, *self.values.tolist()], [None, *units.values.tolist()]
        values = [_WithUnit(cells[pair // width], symbols[pair % width]) for pair in pairs.tolist()]
        return Distinct(pd.Index(values, dtype=object), index)


@dataclass(frozen=True)
class _WithUnit:
    cell: object
    unit: object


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
    """One column, for the rows of a chunk."""

    values: dict[str, patients.Column]
    """By input, as a charted cell such as 120/80 fills several. Blank where a cell was refused."""
    refusals: Mapping[int, Sequence[InputError]]
    """By place among the distinct cells."""
    index: NDArray[np.intp]
    unread: dict[str, Mask] = field(default_factory=dict)
    """As in `Patients`."""
    maybe: dict[str, Values] = field(default_factory=dict)
    """What refused cells would be in their likely unit. That is never scored, but it raises its red flags."""


class _ParsedCell(NamedTuple):
    values: Mapping[str, Value] = {}
    refusals: Sequence[InputError] = ()
    unread: str = ""
    maybe: float = np.nan


class ColumnParser:
    """Reads one column, chunk after chunk. `missing` are the codes that the user has said stand for a blank."""

    def __init__(self, column: Column, decimal: str | None, missing: Collection[str] = ()) -> None:
        self.column, self.decimal = column, decimal
        self._missing_words = {code.strip().lower() for code in missing}
        self._missing_numbers = {number for number in map(bare_number, missing) if number is not None}
        self._remembered_cell: Callable[[Any], _ParsedCell] = lru_cache(REMEMBERED, typed=True)(self._read_cell)
        self._remembered_list: Callable[[Any], Any] = lru_cache(REMEMBERED)(self._read_list)

    def parse(self, cells: "pd.Series[Any]", units: "pd.Series[Any] | None" = None) -> Parsed:
        distinct = Distinct.of(cells) if units is None else Distinct.of(cells).in_units(Distinct.of(units))
        if self.column.is_list and not self.column.question:
            return self._parse_lists(distinct)
        own, size = self.column.inputs[0], len(distinct.values)
        amounts = self._plain_amounts(distinct)
        others = np.flatnonzero(np.isnan(amounts)).tolist()
        entries: dict[str, list[Value | None]] = {name: [None] * size for name in self.column.inputs}
        refusals, unread, maybe = {}, defaultdict(list), np.full(size + 1, np.nan)
        for place, cell in zip(others, distinct.values[others].tolist(), strict=True):
            parsed = self._remembered_cell(cell)
            for name, value in parsed.values.items():
                if name not in entries:
                    entries[name] = [None] * size
                entries[name][place] = value
            if parsed.refusals:
                refusals[place], maybe[place] = parsed.refusals, parsed.maybe
            if parsed.unread:
                unread[parsed.unread].append(place)
        values = {name: patients.column_of(name, each, distinct.index) for name, each in entries.items()}
        if isinstance(parsed_singly := values[own], np.ndarray):
            values[own] = first_known(np.append(amounts, np.nan)[distinct.index], parsed_singly)
        rows = {text: np.isin(distinct.index, places) for text, places in unread.items()}
        return Parsed(
            values, refusals, distinct.index, rows, {own: maybe[distinct.index]} if known(maybe).any() else {}
        )

    def _plain_amounts(self, distinct: Distinct) -> Values:
        """Most cells at once. NaN for those that must be read one by one."""
        column, variable = self.column, self.column.variable
        if not isinstance(variable, Number) or column.question:
            return np.full(len(distinct.values), np.nan)
        unit = variable.unit(column.unit) if column.unit else variable.units[0]
        numbers = plain_numbers(distinct.values, self.decimal)
        codes = np.isin(numbers, [*column.suspected_codes, *self._missing_numbers])
        with np.errstate(invalid="ignore", over="ignore"):
            amounts = unit.to_standard(numbers)
            return np.where(variable.is_possible(amounts) & ~codes, amounts, np.nan)

    def _parse_lists(self, distinct: Distinct) -> Parsed:
        """Nearly every row may have a list of its own, so this does no more than a list needs."""
        name, entries = self.column.variable.name, list(map(self._remembered_list, distinct.values.tolist()))
        refusals = {place: [entry] for place, entry in enumerate(entries) if isinstance(entry, InputError)}
        for place in refusals:
            entries[place] = None
        return Parsed({name: patients.column_of(name, entries, distinct.index)}, refusals, distinct.index)

    def _read_list(self, cell: object) -> Value | InputError | None:
        if is_missing(cell) or (self._missing_words and str(cell).strip().lower() in self._missing_words):
            return None
        try:
            return self.column.variable.parse(unwrapped(cell))
        except InputError as error:
            return error.with_traceback(None)

    def _read_cell(self, cell: object) -> _ParsedCell:
        column, unit = self.column, self.column.unit
        has_unit_column = isinstance(cell, _WithUnit)
        if isinstance(cell, _WithUnit):
            unit = unit if is_missing(cell.unit) else str(cell.unit)
            cell = cell.cell
        cell = unwrapped(cell)
        word, number = str(cell).strip().lower(), None
        if self._missing_numbers or column.suspected_codes:
            number = bare_number(cell)
        if column.coding:
            cell = dict(column.coding).get(as_code(cell), cell)
        variable = column.variable
        if word in self._missing_words or number in self._missing_numbers:
            return _ParsedCell()
        if is_missing(cell):
            is_unsure = word in FINDINGS_OR_BLANKS.get(variable.name, ()) and isinstance(cell, str)
            return _ParsedCell(
                unread=f"{variable.label} is “{word}”, which may be a finding or a blank" if is_unsure else ""
            )
        if word in NO_RESULT_WORDS:
            return _ParsedCell(unread=f"{variable.label} has no result ({word})")
        if column.question:
            return _ParsedCell(refusals=[InputError(column.question, variable.name)])
        if has_unit_column and not unit and column.is_assumed and bare_number(cell) is not None:
            return _ParsedCell(refusals=[variable.error(cell, "has no unit in its column of units.")])
        values, refusals, maybe = {}, [], np.nan
        for name, entry in split_charted(variable.name, cell).items():
            try:
                values[name] = self._value(VARIABLES[name], entry, unit if name in column.inputs else None)
            except InputError as error:
                # A kept traceback would keep the whole chunk.
                refusals.append(error.with_traceback(None))
                if isinstance(error, UnitError) and isinstance(variable, Number) and name == variable.name:
                    with suppress(InputError):
                        maybe = variable.parse(entry, error.likely_unit, self.decimal)
        if number in column.suspected_codes and values:
            return _ParsedCell(values, refusals, f"{variable.label} is {number:g}, which may stand for a missing value")
        return _ParsedCell(values, refusals, maybe=maybe)

    def _value(self, variable: Variable, entry: object, unit: str | None) -> Value:
        if isinstance(variable, Number):
            if variable in laboratory.VARIABLES and isinstance(entry, str):
                entry = _ABNORMAL_MARK.sub("", entry)
            return variable.parse(entry, unit and (unit_spelled(variable, unit) or unit), self.decimal)
        if isinstance(variable, Choice):
            for spelling in _option_spellings(entry):
                with suppress(InputError):
                    return variable.parse(spelling)
        return variable.parse(entry)


@lru_cache(REMEMBERED // 5, typed=True)
def bare_number(cell: Any) -> float | None:
    """A number with no unit or bound."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell) if abs(cell) < 1e12 else None
    number = read_number(cell[:LONGEST_VALUE]) if isinstance(cell, str) else None
    return number.readings[-1] if number and not number.unit and not number.bound else None


def as_code(cell: object) -> str:
    """SPSS writes the code 2 as 2.00."""
    return re.sub(r"(?<=\d)[.,]0+$", "", str(cell).strip().lower())


def unwrapped(cell: object) -> object:
    """Exports keep a spreadsheet from changing a text by writing it as ="120/80" or '120/80."""
    wrapped = _WRAPPED.fullmatch(cell) if isinstance(cell, str) and cell.startswith(("=", "'")) else None
    return (wrapped[1] or wrapped[2]) if wrapped else cell


def _option_spellings(entry: object) -> Iterator[object]:
    """The entry, and then what REDCap's ticks, or a code beside its label, may mean."""
    yield _TICKS.get(str(entry).strip().lower(), entry)
    yield as_code(entry).removesuffix(".")
    if labelled := _LABELLED.fullmatch(str(entry).strip()):
        yield labelled["after"] or labelled["before"]
        # Only a triage level is its own code. Elsewhere, codes differ from one file to the next.
        yield f"level {labelled['first'] or labelled['last']}"
