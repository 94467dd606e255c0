"""What the values say about a table: its decimal sign, and whether each column is in the unit that it seems to be.

The evidence is the first cells of each column that are not blank, however the table is cut into chunks.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.catalogue.bedside import SEX
from triage_models.clinical.charting import split_charted
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import LONGEST_VALUE, Number, YesNo
from triage_models.exchange.tables.blanks import ALL_NINES, OTHER_CODES, is_filled
from triage_models.exchange.tables.cells import Distinct, as_code, bare_number, unwrapped
from triage_models.exchange.tables.headers import PRESSURES, Column, heading
from triage_models.exchange.tables.sheet import Sheet

SAMPLE = 2000
CELLS_AT_ONCE = 400_000
FEWEST_FOR_A_MEDIAN = 5

Sample = Counter[Any]

_THREE_DIGITS_AFTER_A_SIGN = re.compile(r"[.,]\d{3}(?!\d)")


def sample_columns(sheet: Sheet, columns: Sequence[Column]) -> list[Sample]:
    """A few cells do for a column that is neither a number nor a choice. Only an empty column has none."""
    samples: list[Sample] = [Counter() for _ in columns]
    places: Sequence[int] = range(len(columns))
    for block in sheet.blocks(max(min(2 * SAMPLE, CELLS_AT_ONCE // len(columns)), 1) if columns else 1):
        rows = block.cells.drop(index=list(block.faults))
        for place in places:
            if len(cells := rows[place][is_filled(rows[place], columns[place].blanks)]):
                distinct = Distinct.of(cells.head(SAMPLE - samples[place].total()))
                counts = np.bincount(distinct.index + 1)[1:].tolist()
                samples[place].update(dict(zip(map(unwrapped, distinct.values.tolist()), counts, strict=True)))
        places = [at for at in places if samples[at].total() < (SAMPLE if is_measured(columns[at]) else 1)]
        if not places:
            break
    return samples


def is_measured(column: Column) -> bool:
    return column.used and column.role == "value" and not column.is_list


def holds_numbers(column: Column) -> bool:
    return is_measured(column) and isinstance(column.variable, Number)


def decimal_sign(columns: Sequence[Column], samples: Sequence[Sample]) -> str | None:
    """The sign that the file's numbers use, by those that can be read in only one way. A stray typo does not count."""
    votes: Counter[str] = Counter()
    for column, sample in zip(columns, samples, strict=True):
        for cell, count in sample.items() if holds_numbers(column) else ():
            if type(cell) is str and (sign := _decimal_sign_in(cell[:LONGEST_VALUE])):
                votes[sign] += count
    return next((sign for sign, count in votes.items() if count >= 0.95 * votes.total()), None)


def ambiguous_number(columns: Sequence[Column], samples: Sequence[Sample]) -> str | None:
    """A cell that needs the decimal sign, as both of its readings are possible."""
    for column, sample in zip(columns, samples, strict=True):
        for cell in sample if holds_numbers(column) else ():
            could_be = isinstance(cell, str) and _THREE_DIGITS_AFTER_A_SIGN.search(cell)
            number = read_number(cell[:LONGEST_VALUE]) if could_be else None
            if (
                number
                and len(number.readings) > 1
                and _InUnit.of(column, np.array(number.readings)).possible_share == 1
            ):
                return str(cell)
    return None


def _decimal_sign_in(cell: str) -> str | None:
    number = None if cell.isdigit() else read_number(cell)
    if not number or len(number.readings) > 1:
        return None
    digits = cell.strip().removesuffix(number.unit)
    last = next((sign for sign in reversed(digits) if sign in ".,"), None)
    # A sign that comes twice separates thousands.
    return last if last is None or digits.count(last) == 1 else ".,".replace(last, "")


def checked_against(column: Column, sample: Sample, decimal: str | None, *, unit_is_sure: bool) -> Column:
    """The column, with a question if its values do not suit it."""
    variable = column.variable
    if column.inputs == ("sbp",) and any("dbp" in split_charted("sbp", cell) for cell in sample):
        return replace(column, inputs=PRESSURES)
    if column.question or column.coding:
        return column
    codes = set(map(as_code, sample))
    if isinstance(variable, YesNo) and {"1", "2"} <= codes and "0" not in codes:
        return column.asking(f"it holds 1 and 2, and either could mean yes. Say which: {variable.name} (1=no, 2=yes).")
    if variable is SEX and codes and codes <= {"0", "1", "2", "3", "9"}:
        return column.asking("it holds codes. Say what they mean, as in sex (1=male, 2=female).")
    if isinstance(variable, Number) and not unit_is_sure and len(amounts := bare_amounts(sample, decimal)):
        given = _InUnit.of(column, amounts)
        if likelier := _likelier(given, stated=column.unit is not None):
            return column.asking(
                f"its values (typically {np.median(amounts):g}) fit {likelier}, not {given}. Say which it holds."
            )
    return column


def suspected_codes(column: Column, sample: Sample, decimal: str | None) -> tuple[float, ...]:
    """The numbers that could be taken for measurements, and are likelier to stand for a missing one."""
    given = _InUnit.of(column, bare_amounts(sample, decimal))
    spikes = []
    for code in OTHER_CODES if len(set(given.amounts)) >= FEWEST_FOR_A_MEDIAN else ():
        count = np.count_nonzero(given.amounts == code)
        neighbours = np.count_nonzero(abs(given.amounts - code) <= code / 10) - count
        if count >= 3 + 2 * neighbours and given.unit.to_standard(code) > given.variable.usual[1]:
            spikes.append(code)
    return (*ALL_NINES, *spikes)


def codes_seen(column: Column, sample: Sample) -> set[float]:
    """The suspected codes that the column does hold, and those that no patient could have."""
    numbers = {number for cell in sample if (number := bare_number(cell)) is not None}
    codes = {number for number in numbers if number in (*ALL_NINES, *OTHER_CODES) or (number < 0 and number % 1 == 0)}
    impossible = {code for code in codes if not _InUnit.of(column, np.array([code])).possible_share}
    return impossible | numbers.intersection(column.suspected_codes)


def without_codes(sample: Sample, codes: Collection[float | None]) -> Sample:
    """Many a 999 would make a temperature look as if it were in neither unit."""
    return Counter(
        {cell: count for cell, count in sample.items() if (number := bare_number(cell)) is None or number not in codes}
    )


def bare_amounts(sample: Sample, decimal: str | None) -> Values:
    """The numbers that have one reading, and no unit of their own."""
    amounts: list[float] = []
    for cell, count in sample.items():
        number = bare_number(cell)
        if isinstance(cell, str) and _THREE_DIGITS_AFTER_A_SIGN.search(cell):
            typed = read_number(cell[:LONGEST_VALUE], decimal)
            number = typed.readings[0] if number is not None and typed and len(typed.readings) == 1 else None
        if number is not None and abs(number) < 1e12:
            amounts += [number] * count
    return np.array(amounts, dtype=np.float64)


@dataclass(frozen=True)
class _InUnit:
    """One way to take a column's numbers."""

    variable: Number
    unit: Unit
    amounts: Values

    @classmethod
    def of(cls, column: Column, amounts: Values) -> "_InUnit":
        assert isinstance(column.variable, Number)
        return cls(column.variable, column.variable.unit(column.unit or column.variable.units[0].symbol), amounts)

    def __str__(self) -> str:
        return heading(self.variable.name, self.unit.symbol)

    @property
    def possible_share(self) -> float:
        return float(self.variable.is_possible(self.unit.to_standard(self.amounts)).mean())

    @property
    def strangeness(self) -> float:
        """How many times the median lies above or below the usual range. 1 is within it."""
        low, high = self.variable.usual
        median = max(self.unit.to_standard(float(np.median(self.amounts))), 1e-9)
        return max(low / median, median / high if high else 1, 1)

    def others(self) -> Iterator["_InUnit"]:
        """Its other units, and for a white cell count, the percentage that often goes by the same name."""
        yield from (replace(self, unit=unit) for unit in self.variable.units if unit is not self.unit)
        if isinstance(percentage := VARIABLES.get(f"{self.variable.name}_pct"), Number):
            yield _InUnit(percentage, percentage.units[0], self.amounts)


def _likelier(given: _InUnit, *, stated: bool) -> _InUnit | None:
    if given.variable.bare_fractions:
        return None
    others: Iterable[_InUnit] = (other for other in given.others() if other.possible_share >= 0.8)
    best = min(others, key=lambda other: other.strangeness, default=None)
    if best is None or given.possible_share < 0.5:
        return best
    # Possible for one patient, but not for the middle of a table.
    unlikely = not stated and len(given.amounts) >= FEWEST_FOR_A_MEDIAN and given.strangeness > 3
    return best if unlikely and best.strangeness < 2 else None
