"""What the values say: the table's decimal sign, and whether each column is in the unit that it seems to be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.clinical.catalogue import VARIABLES, laboratory
from triage_models.clinical.catalogue.bedside import MANCHESTER
from triage_models.clinical.charting import split_charted
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import LONGEST_VALUE, Number, YesNo, quoted
from triage_models.exchange.tables.blanks import USUAL_CODES
from triage_models.exchange.tables.cells import as_code, bare_number
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.columns.remarks import NotedUnit
from triage_models.exchange.tables.columns.samples import THREE_DIGITS_AFTER_A_SIGN, bare_amounts
from triage_models.exchange.tables.headers.names import PRESSURES, heading

FEWEST_FOR_A_MEDIAN = 5
_FAR_BELOW = 20
"""Times under the usual range, where a value is possible but hardly ever seen."""


@dataclass(frozen=True)
class InUnit:
    """One way to take a column's numbers."""

    variable: Number
    unit: Unit
    amounts: Values

    @classmethod
    def of(cls, column: Column, amounts: Values) -> "InUnit":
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

    def others(self) -> list["InUnit"]:
        """The other units that fit, and for a white cell count, the percentage that often goes by the same name."""
        others = [replace(self, unit=unit) for unit in self.variable.units if unit.factor != self.unit.factor]
        if isinstance(percentage := VARIABLES.get(f"{self.variable.name}_pct"), Number):
            others.append(InUnit(percentage, percentage.units[0], self.amounts))
        return [other for other in others if other.possible_share >= 0.8]


def _texts(columns: Sequence[Column]) -> Iterator[tuple[Column, str, int]]:
    """The measurements that are written as text, and how often. A workbook's numbers have no decimal sign."""
    for column in columns:
        for cell, count in column.sample.items() if column.used and column.holds(Number) else ():
            if type(cell) is str and not cell.isdigit():
                yield column, cell[:LONGEST_VALUE], count


def decimal_sign(columns: Sequence[Column]) -> str | None:
    """The sign that the file's numbers use, by those that can be read in only one way. A stray typo does not count."""
    votes: Counter[str] = Counter()
    for _, text, count in _texts(columns):
        number = read_number(text)
        digits = text.strip().removesuffix(number.unit) if number and len(number.readings) == 1 else ""
        if last := next((sign for sign in reversed(digits) if sign in ".,"), None):
            # A sign that comes twice separates thousands.
            votes[last if digits.count(last) == 1 else ".,".replace(last, "")] += count
    return next((sign for sign, count in votes.items() if count >= 0.95 * votes.total()), None)


def decimal_question(columns: Sequence[Column]) -> str:
    """Asked if both readings of some cell are possible."""
    for column, text, _ in _texts(columns):
        number = read_number(text) if THREE_DIGITS_AFTER_A_SIGN.search(text) else None
        if number and len(number.readings) > 1 and InUnit.of(column, np.array(number.readings)).possible_share == 1:
            return f"The file does not show its decimal sign, so {quoted(text)} has two readings. Say which it uses."
    return ""


def checked(column: Column, decimal: str | None, noted: Sequence[NotedUnit]) -> Column:
    """The column, with a question if its values, or a remark in the file, do not suit how it would be read."""
    if not column.used or column.role != "value" or column.is_list:
        return column
    if column.inputs == ("sbp",) and any("dbp" in split_charted("sbp", cell) for cell in column.sample):
        return replace(column, inputs=PRESSURES)
    if column.question or column.coding:
        return column
    if column.inputs == ("triage_level",) and "manchester" in column.header.lower():
        return replace(column, coding=tuple(MANCHESTER.items()))
    if column.holds(Number):
        given = InUnit.of(column, _measured(column, decimal))
        if column.has_unit_column or (column.corrected and column.unit is not None) or not len(given.amounts):
            return column
        question, column = _unit_question(column, given, noted), _with_second_unit(column, given)
    else:
        question = _coding_question(column)
    return column.asking(question) if question else column


def _coding_question(column: Column) -> str:
    codes = set(map(as_code, column.sample)).difference(column.missing)
    if column.holds(YesNo) and {"1", "2"} <= codes and "0" not in codes:
        return f"it holds 1 and 2, and either could mean yes. Say which: {column.inputs[0]} (1=no, 2=yes)."
    if column.inputs == ("sex",) and codes and codes <= {"0", "1", "2", "3", "9"}:
        return "it holds codes. Say what they mean, as in sex (1=male, 2=female)."
    return ""


def _measured(column: Column, decimal: str | None) -> Values:
    amounts = bare_amounts(column, decimal)
    # Many a 999 would make a temperature look as if it were in neither unit.
    codes = [number for number in map(bare_number, column.missing) if number is not None]
    return amounts[~np.isin(amounts, [*USUAL_CODES, *codes])]


def _with_second_unit(column: Column, given: InUnit) -> Column:
    """Cells that only make sense in another unit cast doubt on those that are abnormal in this one, and could be too.

    Among creatinines in µmol/L, 0.9 and 1.2 are their rows' errors. They show that 9.5 may be kidney failure.
    """
    variable, standard = given.variable, given.unit.to_standard(given.amounts)
    (low, high), (least, most) = variable.usual, variable.possible
    odd = given.amounts[(given.amounts > 0) & ((standard < max(least, low / _FAR_BELOW)) | (standard > most))]
    others = [InUnit(variable, unit, odd[variable.is_possible(unit.to_standard(odd))]) for unit in variable.units]
    # A slip or two of the finger is no second unit.
    others = [each for each in others if len(set(each.amounts)) > 1 and len(each.amounts) >= len(standard) / 100]
    others = [each for each in others if each.unit.factor != given.unit.factor]
    if variable not in laboratory.VARIABLES or not others:
        return column
    unit = min(others, key=lambda other: other.strangeness).unit
    if unit.factor > given.unit.factor:
        either = 0.0, min(given.unit.from_standard(low), unit.from_standard(most))
    else:
        either = max(given.unit.from_standard(high), unit.from_standard(least)), np.inf
    return replace(column, second_unit=unit.symbol, either_unit=either)


def _unit_question(column: Column, given: InUnit, noted: Sequence[NotedUnit]) -> str:
    if likelier := _likelier(given, stated=column.unit is not None):
        return f"its values (typically {np.median(given.amounts):g}) fit {likelier}, not {given}. Say which it holds."
    if column.unit:
        return ""
    about_it = [each for each in noted if column.inputs[0] in each.inputs]
    for each in about_it or [each for each in noted if not each.inputs]:
        if each.names(given.variable, given.unit):
            continue
        if other := next((other for other in given.others() if each.names(other.variable, other.unit)), None):
            return f"its header gives no unit, and the file says {quoted(each.remark)}. Say if it holds {other}."
        if each.is_unknown_to(given.variable):
            return f"the file says {quoted(each.remark)}, and {each.unit} is not one of its units. Say what it holds."
    return ""


def _likelier(given: InUnit, *, stated: bool) -> InUnit | None:
    if given.variable.bare_fractions:
        return None
    best = min(given.others(), key=lambda other: other.strangeness, default=None)
    if best is None or given.possible_share < 0.5:
        return best
    # Possible for one patient, but not for the middle of a table.
    unlikely = not stated and len(given.amounts) >= FEWEST_FOR_A_MEDIAN and given.strangeness > 3
    return best if unlikely and best.strangeness < 2 else None
