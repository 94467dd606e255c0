"""What the values say about a table: its decimal sign, and whether each column is in the unit that it seems to be.

The evidence is the first cells of each column that are not blank, however the table is cut into chunks.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import split_pressures
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import LONGEST_VALUE, Number, YesNo, is_blank
from triage_models.exchange.tables.cells import Distinct
from triage_models.exchange.tables.headers import PRESSURES, Column, heading
from triage_models.exchange.tables.sheet import Sheet

SAMPLE = 2000
FEWEST_FOR_A_MEDIAN = 5

Sample = Counter[Any]


def sample_columns(sheet: Sheet, columns: Sequence[Column]) -> dict[int, Sample]:
    """By the column's place."""
    samples: dict[int, Sample] = {
        place: Counter()
        for place, column in enumerate(columns)
        if column.used and isinstance(column.variable, Number | YesNo)
    }
    wanted = dict.fromkeys(samples, SAMPLE)
    for block in sheet.blocks(2 * SAMPLE):
        for place in [place for place, count in wanted.items() if count]:
            cells = Distinct.of(block.cells[place].drop(index=list(block.faults)))
            values = cells.values.tolist()
            filled = np.array([*(not is_blank(value) for value in values), False])
            first = cells.index[filled[cells.index]][: wanted[place]]
            samples[place].update(values[at] for at in first.tolist())
            wanted[place] -= len(first)
        if not any(wanted.values()):
            break
    return samples


def decimal_sign(columns: Sequence[Column], samples: Mapping[int, Sample]) -> str | None:
    """The sign that the file's numbers use, by those that can be read in only one way. A stray typo does not count."""
    votes: Counter[str] = Counter()
    for place, sample in samples.items():
        for cell, count in sample.items() if isinstance(columns[place].variable, Number) else ():
            if isinstance(cell, str) and (sign := _decimal_sign_in(cell[:LONGEST_VALUE])):
                votes[sign] += count
    return next((sign for sign, count in votes.items() if count >= 0.95 * votes.total()), None)


def two_ways(columns: Sequence[Column], samples: Mapping[int, Sample]) -> str | None:
    """A cell that needs the decimal sign, as both of its readings are possible."""
    for place, sample in samples.items():
        column = columns[place]
        for cell in sample if isinstance(column.variable, Number) else ():
            number = read_number(cell[:LONGEST_VALUE]) if isinstance(cell, str) else None
            if (
                number
                and len(number.readings) > 1
                and _Reading.of(column, np.array(number.readings)).possible_share == 1
            ):
                return str(cell)
    return None


def _decimal_sign_in(cell: str) -> str | None:
    number = read_number(cell)
    if not number or len(number.readings) > 1:
        return None
    digits = cell.strip().removesuffix(number.unit)
    last = next((sign for sign in reversed(digits) if sign in ".,"), None)
    # A sign that comes twice separates thousands.
    return last if last is None or digits.count(last) == 1 else ".,".replace(last, "")


def in_the_light_of(column: Column, sample: Sample, decimal: str | None, *, confirmed: bool) -> Column:
    """The column, with a question if its values do not suit it. What a user has `confirmed` is not asked again."""
    variable = column.variable
    if column.inputs == ("sbp",) and any(map(split_pressures, sample)):
        return replace(column, inputs=PRESSURES)
    if column.question:
        return column
    if isinstance(variable, YesNo) and {str(cell).strip().removesuffix(".0") for cell in sample} == {"1", "2"}:
        return column.asking("it holds 1 and 2, and either could mean yes. Write yes and no, or 1 and 0.")
    if isinstance(variable, Number) and not confirmed and len(amounts := _bare_amounts(sample, decimal)):
        given = _Reading.of(column, amounts)
        if likelier := _likelier(given, stated=column.unit is not None):
            return column.asking(
                f"its values (typically {np.median(amounts):g}) fit {likelier}, not {given}. Say which it holds."
            )
    return column


def _bare_amounts(sample: Sample, decimal: str | None) -> Values:
    """The numbers that have one reading, and no unit of their own."""
    amounts: list[float] = []
    for cell, count in sample.items():
        if isinstance(cell, int | float) and not isinstance(cell, bool) and abs(cell) < 1e12:
            amounts += [cell] * count
        elif (number := read_number(str(cell)[:LONGEST_VALUE], decimal)) and not number.unit:
            amounts += number.readings * count if len(number.readings) == 1 and abs(number.readings[0]) < 1e12 else ()
    return np.array(amounts, dtype=np.float64)


@dataclass(frozen=True)
class _Reading:
    """One way to take a column's numbers."""

    variable: Number
    unit: Unit
    amounts: Values

    @classmethod
    def of(cls, column: Column, amounts: Values) -> "_Reading":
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
        return max(low / median, median / high, 1)

    def others(self) -> Iterator["_Reading"]:
        """Its other units, and for a white cell count, the percentage that often goes by the same name."""
        yield from (replace(self, unit=unit) for unit in self.variable.units if unit is not self.unit)
        if isinstance(percentage := VARIABLES.get(f"{self.variable.name}_pct"), Number):
            yield _Reading(percentage, percentage.units[0], self.amounts)


def _likelier(given: _Reading, *, stated: bool) -> _Reading | None:
    others: Iterable[_Reading] = (other for other in given.others() if other.possible_share >= 0.8)
    best = min(others, key=lambda other: other.strangeness, default=None)
    if best is None or given.possible_share < 0.5:
        return best
    # Possible for one patient, but not for the middle of a table.
    unlikely = not stated and len(given.amounts) >= FEWEST_FOR_A_MEDIAN and given.strangeness > 3
    return best if unlikely and best.strangeness < 2 else None
