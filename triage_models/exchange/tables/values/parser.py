"""A column's cells as values. Each distinct cell is read once, by the same parser as the form's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from triage_models.clinical.variables import Choice, Number, Value, Variable
from triage_models.errors import InputError, UnitError
from triage_models.exchange.tables.blanks import FINDINGS_OR_BLANKS, NO_RESULT_WORDS, is_filled, is_missing
from triage_models.exchange.tables.cells import Distinct, as_code, bare_number, unwrapped
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.headers.names import unit_spelled

REMEMBERED = 200_000
"""Distinct cells of one column whose reading is kept from one chunk to the next."""

# A laboratory's mark on a result outside its range.
_ABNORMAL_MARK = re.compile(r"(?<=\d) ?[(\[]?(HH?|LL?|[*↑↓]+)[)\]]?\s*$|^\s*[↑↓]")
_TICKS = {"checked": "yes", "unchecked": "no", "✓": "yes", "✔": "yes"}
ANSWERS = {
    "ambulance": {
        "yes": r"(?!.*\bno[nt]?\b).*\b(ambulance|h?ems|helicopter|paramedics?|[ab]ls)\b.*",
        "no": r"other|(?!.*ambulance)(walk(ed|ing|in)?|ambulatory|on foot|self|car|pov|taxi|bus|police|wheelchair"
        r"|private|personal|own|public)\b.*",
    },
    "on_oxygen": {"yes": "bvm|bag[ -]valve[ -]mask", "no": r"none \(room air\)"},
}
"""A table often says how, where the form asks whether."""
_LABELLED = re.compile(r"\(?(?P<first>\d+)[ ,.:=)–-]+(?P<after>\D.*)|(?P<before>\D+?) ?[(\[](?P<last>\d+)[)\]]")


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
    """Reads one column, chunk after chunk."""

    def __init__(self, column: Column, decimal: str | None) -> None:
        self.column, self.decimal = column, decimal
        self._missing_words = {code.lower() for code in column.missing}
        self._missing_numbers = {number for number in map(bare_number, column.missing) if number is not None}
        self._remembered_cell: Callable[..., _ParsedCell] = lru_cache(REMEMBERED, typed=True)(self._read_cell)
        # Injury codes are remembered one by one where they are read, and their lists seldom come again.
        parse = column.variable.parse
        self._read_list: Callable[[Any], Value] = parse if column.inputs == ("icd10",) else lru_cache(REMEMBERED)(parse)

    def parse(self, cells: "pd.Series[Any]", units: "pd.Series[Any] | None" = None) -> Parsed:
        distinct = Distinct.of(cells)
        if self.column.is_list and not self.column.question:
            return self._parse_lists(distinct)
        if units is None:
            index, amounts = distinct.index, self._plain_amounts(distinct.values)
            others = np.flatnonzero(np.isnan(amounts)).tolist()
            singly = dict(zip(others, map(self._remembered_cell, distinct.values[others].tolist()), strict=True))
        else:
            index, pairs = _pairs(distinct, Distinct.of(units))
            amounts = np.full(len(pairs), np.nan)
            singly = {place: self._remembered_cell(*pair) for place, pair in enumerate(pairs)}

        own, size = self.column.inputs[0], len(amounts)
        entries: dict[str, list[Value | None]] = defaultdict(lambda: [None] * size, {own: [None] * size})
        refusals, unread, maybe = {}, defaultdict(list), np.full(size + 1, np.nan)
        for place, parsed in singly.items():
            for name, value in parsed.values.items():
                entries[name][place] = value
            if parsed.refusals:
                refusals[place], maybe[place] = parsed.refusals, parsed.maybe
            if parsed.unread:
                unread[parsed.unread].append(place)
        values = {name: patients.column_of(name, each, index) for name, each in entries.items()}
        if isinstance(parsed_singly := values[own], np.ndarray):
            values[own] = first_known(np.append(amounts, np.nan)[index], parsed_singly)
        rows = {text: np.isin(index, places) for text, places in unread.items()}
        return Parsed(values, refusals, index, rows, {own: maybe[index]} if known(maybe).any() else {})

    def _plain_amounts(self, cells: "pd.Index[Any]") -> Values:
        """Most cells at once. NaN for those that must be read one by one."""
        column, variable = self.column, self.column.variable
        if not isinstance(variable, Number) or column.question:
            return np.full(len(cells), np.nan)
        unit = variable.unit(column.unit) if column.unit else variable.units[0]
        numbers = _plain_numbers(cells, self.decimal)
        codes = np.isin(numbers, [*column.suspected_codes, *self._missing_numbers])
        codes |= (column.either_unit[0] < numbers) & (numbers < column.either_unit[1])
        with np.errstate(invalid="ignore", over="ignore"):
            amounts = unit.to_standard(numbers)
            return np.where(variable.is_possible(amounts) & ~codes, amounts, np.nan)

    def _parse_lists(self, distinct: Distinct) -> Parsed:
        """Nearly every row may have a list of its own, so this does no more than a list needs."""
        name, cells = self.column.inputs[0], distinct.values.tolist()
        entries: list[Value | None] = [None] * len(cells)
        refusals = {}
        filled = is_filled(pd.Series(distinct.values), self.column.blanks | self._missing_words)
        for place in np.flatnonzero(filled).tolist():
            try:
                entries[place] = self._read_list(unwrapped(cells[place]))
            except InputError as error:
                refusals[place] = [error.with_traceback(None)]
        return Parsed({name: patients.column_of(name, entries, distinct.index)}, refusals, distinct.index)

    def _read_cell(self, cell: object, unit_beside: object = None) -> _ParsedCell:
        column, variable, cell = self.column, self.column.variable, unwrapped(cell)
        unit = column.unit if is_missing(unit_beside) else str(unit_beside)
        word, number = str(cell).strip().lower(), bare_number(cell)
        if column.coding:
            cell = dict(column.coding).get(as_code(cell), cell)
        if word in self._missing_words or number in self._missing_numbers:
            return _ParsedCell()
        if isinstance(cell, str) and is_missing(cell) and word in FINDINGS_OR_BLANKS.get(variable.name, ()):
            return _ParsedCell(unread=f"{variable.label} is “{word}”, which may be a finding or a blank")
        if is_missing(cell):
            return _ParsedCell()
        if word in NO_RESULT_WORDS:
            return _ParsedCell(unread=f"{variable.label} has no result ({word})")
        if column.question:
            return _ParsedCell(refusals=[InputError(column.question, variable.name)])
        if column.has_unit_column and column.needs_a_unit and not unit and number is not None:
            return _ParsedCell(refusals=[variable.error(cell, "has no unit in its column of units.")])
        values, refusals, maybe, doubt = {}, [], np.nan, ""
        for name, entry in split_charted(variable.name, cell).items():
            try:
                values[name] = self._value(VARIABLES[name], entry, unit if name in column.inputs else None)
                doubt = doubt or VARIABLES[name].open_limit(entry, values[name])
            except InputError as error:
                # A kept traceback would keep the whole chunk.
                refusals.append(error.with_traceback(None))
                if isinstance(error, UnitError) and isinstance(variable, Number) and name == variable.name:
                    with suppress(InputError):
                        maybe = variable.parse(entry, error.likely_unit, self.decimal)
        if number in column.suspected_codes and values:
            return _ParsedCell(values, refusals, f"{variable.label} is {number:g}, which may stand for a missing value")
        if values and number is not None and column.either_unit[0] < number < column.either_unit[1]:
            why = f"{variable.label} may be in {column.second_unit}, as other cells of column {column.name} are"
            return _ParsedCell(values, refusals, why)
        return _ParsedCell(values, refusals, doubt, maybe)

    def _value(self, variable: Variable, entry: object, unit: str | None) -> Value:
        if isinstance(variable, Number):
            if variable in laboratory.VARIABLES and isinstance(entry, str):
                entry = _ABNORMAL_MARK.sub("", entry)
            return variable.parse(entry, unit and (unit_spelled(variable, unit) or unit), self.decimal)
        if isinstance(variable, Choice):
            options = set()
            for spelling in _option_spellings(variable.name, entry):
                with suppress(InputError):
                    options.add(variable.parse(spelling))
            # "3, Red" may be either level.
            if len(options) == 1:
                return options.pop()
        return variable.parse(entry)


def _pairs(cells: Distinct, units: Distinct) -> tuple[NDArray[np.intp], list[tuple[object, object]]]:
    """Each row's place among the distinct pairs of a cell and the unit beside it, and those pairs."""
    width = len(units.values) + 1
    index, pairs = pd.factorize((cells.index + 1) * width + units.index + 1)
    values, symbols = [None, *cells.values.tolist()], [None, *units.values.tolist()]
    return index, [(values[pair // width], symbols[pair % width]) for pair in pairs.tolist()]


def _plain_numbers(cells: "pd.Index[Any]", decimal: str | None) -> Values:
    """The cells that are bare digits with only one reading. NaN for all others, which need the parser."""
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(dtype=np.float64, na_value=np.nan)
    if not isinstance(cells.dtype, pd.StringDtype):
        return np.full(len(cells), np.nan)
    # Three digits after a sign could be thousands, unless the file has settled that this sign is the decimal one.
    any_fraction = f"|[{decimal}][0-9]{{3}}" if decimal else ""
    text = pa.array(cells)
    plain = pc.match_substring_regex(text, f"^[0-9]{{1,9}}([.,]([0-9]{{1,2}}|[0-9]{{4,20}}){any_fraction})?$")
    numbers = pc.replace_substring(pc.if_else(plain, text, None), ",", ".").cast(pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


def _option_spellings(name: str, entry: object) -> Iterator[object]:
    """The entry, and then what REDCap's ticks, or a code beside its label, may mean."""
    yield _TICKS.get(str(entry).strip().lower(), entry)
    yield as_code(entry).removesuffix(".")
    yield from (answer for answer, words in ANSWERS.get(name, {}).items() if re.fullmatch(words, as_code(entry)))
    if labelled := _LABELLED.fullmatch(str(entry).strip()):
        yield labelled["after"] or labelled["before"]
        # Only a triage level is its own code. Elsewhere, codes differ from one file to the next.
        yield f"level {labelled['first'] or labelled['last']}"
