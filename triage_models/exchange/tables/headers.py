"""What a column's header says: which input it holds, and in which unit."""

import re
import unicodedata
from dataclasses import dataclass, replace

from triage_models.clinical.catalogue import VARIABLES, find_variable, plain_name
from triage_models.clinical.patient import BOTH_PRESSURES
from triage_models.clinical.variables import Choice, Number, Variable, quoted
from triage_models.errors import InputError

PRESSURES = ("sbp", "dbp")
LONGEST_HEADER = 120

_OPENING = ("(", "[", "{")
_BETWEEN_REMARKS = re.compile(r"[()\[\]{},;]")
_BREAK = re.compile(r"[\s_,(\[{]+")
_RANGE = re.compile(r"\d+\s*[-–]\s*(\d+)")
_CODING = re.compile(r"(\w+)\s*[=:]\s*(\w+)")


@dataclass(frozen=True)
class Column:
    """How one column was understood."""

    header: str
    inputs: tuple[str, ...] = ()
    """One input, both pressures, or none for a header that names nothing known."""
    unit: str | None = None
    """The symbol of the unit that the header states."""
    used: bool = False
    question: str = ""
    """Why its values cannot be trusted yet. No row with a value in it gets a risk."""

    @property
    def variable(self) -> Variable:
        return VARIABLES[self.inputs[0]]

    @property
    def meaning(self) -> str:
        """ "Temperature in °F"."""
        if not self.inputs:
            return "not used"
        labels = "/".join(VARIABLES[name].label for name in self.inputs)
        if not self.used:
            return f"{labels}, which this calculator does not use"
        if not isinstance(self.variable, Number) or not (symbol := self.unit or self.variable.units[0].symbol):
            return labels
        return f"{labels} in {symbol}{' (assumed)' if self.is_assumed else ''}"

    @property
    def is_assumed(self) -> bool:
        """Laboratories differ in their unit for it, and the header states none."""
        units = self.variable.units if isinstance(self.variable, Number) else ()
        return not self.unit and any(unit.offered for unit in units[1:])

    def asking(self, question: str) -> "Column":
        return replace(self, question=f"Column {quoted(self.header)}: {question}")


def understand(header: str, meaning: str | None = None) -> Column:
    """Read `Temp (°F)`, `CRP [mg/dL]`, `crp_mg_dl` or `8310-5`. A `meaning` is read in the header's place."""
    text = unicodedata.normalize("NFKC", header if meaning is None else meaning).strip()
    if len(text) > LONGEST_HEADER:
        return Column(header)
    if inputs := _inputs_named(text):
        return Column(header, inputs)
    for gap in reversed(list(_BREAK.finditer(text))):
        if inputs := _inputs_named(text[: gap.start()]):
            remark = text[gap.start() :].strip(" _,")
            if column := _with_remark(Column(header, inputs), remark):
                return column
            # "Pulse oximetry" is not a pulse, but "CRP (nmol/L)" is a CRP, and to pass over it would hide that.
            if remark.startswith(_OPENING) or meaning is not None:
                return Column(header, inputs).asking(_unclear(VARIABLES[inputs[0]], remark))
    return Column(header)


def heading(name: str, symbol: str | None = None) -> str:
    """A header that `understand` reads as this input in this unit, or else in its standard one."""
    variable = VARIABLES[PRESSURES[0] if name in BOTH_PRESSURES else name]
    symbol = symbol or (variable.units[0].symbol if isinstance(variable, Number) else "")
    return f"{name} ({symbol})" if symbol else name


def unit_spelled(variable: Variable, text: str) -> str | None:
    """The symbol of the variable's unit that this spells, even without its punctuation, as in `mg_dl`."""
    if not isinstance(variable, Number) or not text.strip():
        return None
    try:
        return variable.unit(text).symbol
    except InputError:
        spellings = {
            plain_name(each): unit.symbol for unit in variable.units for each in (unit.symbol, *unit.spellings)
        }
        # The "min" of pulse_min is a minimum.
        return None if plain_name(text) in ("", "min") else spellings.get(plain_name(text))


def _inputs_named(text: str) -> tuple[str, ...]:
    if plain_name(text) in BOTH_PRESSURES:
        return PRESSURES
    variable = find_variable(text)
    return (variable.name,) if variable else ()


def _with_remark(column: Column, remark: str) -> Column | None:
    """The column, if all that follows its name is understood."""
    if (unit := unit_spelled(column.variable, remark)) is not None:
        return replace(column, unit=unit or None)
    if not remark.startswith(_OPENING):
        return None
    for part in filter(None, map(str.strip, _BETWEEN_REMARKS.split(remark))):
        if (unit := unit_spelled(column.variable, part)) is not None and column.unit is None:
            column = replace(column, unit=unit or None)
        elif not _adds_nothing(column, part):
            return None
    return column


def _adds_nothing(column: Column, remark: str) -> bool:
    """Another name for the same input, its range, or its own values: (HR), (3-15), (M/F), (1=yes)."""
    variable = column.variable
    if _inputs_named(remark) == column.inputs:
        return True
    if isinstance(variable, Number):
        ends = _RANGE.fullmatch(remark)
        # Not (0-1), which is a fraction.
        return bool(ends and int(ends[1]) > 1)
    if not isinstance(variable, Choice):
        return False
    try:
        if coding := _CODING.fullmatch(remark):
            return variable.parse(coding[1]) == variable.parse(coding[2])
        return len({variable.parse(word) for word in re.split(r"[/|–-]", remark)}) > 1
    except InputError:
        return False


def _unclear(variable: Variable, remark: str) -> str:
    symbols = [unit.symbol for unit in variable.units if unit.symbol] if isinstance(variable, Number) else []
    units = f" Its units are {' or '.join(symbols)}." if symbols else ""
    return f"is this {variable.label}? {quoted(remark)} is not understood.{units}"
