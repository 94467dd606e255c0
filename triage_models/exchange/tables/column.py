"""How one column of a table was understood."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number, Text, Variable, quoted
from triage_models.exchange.tables.blanks import FINDINGS_OR_BLANKS, MISSING_WORDS

Role = Literal["value", "unit", "birth date", "visit date", "patient id"]


@dataclass(frozen=True)
class Resemblance:
    """What a column that is not read looks like."""

    words: str
    input: str | None = None
    kind: Literal["values", "one finding", "list of inputs", "anything"] = "values"

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Column:
    header: str
    inputs: tuple[str, ...] = ()
    """One input, both pressures, or none for a header that names nothing known."""
    unit: str | None = None
    """The symbol of the unit that the header states."""
    role: Role = "value"
    coding: tuple[tuple[str, str], ...] = ()
    """The codes that the header explains, as in (1=male, 2=female)."""
    inferred: bool = False
    """The header only suggests the input, so the values must fit it, and a column that names it comes first."""
    loosely_named: bool = False
    """See `header_words.LOOSE_NAMES`."""
    question: str = ""
    """Why its values cannot be trusted yet. No row with a value in it gets a risk."""

    place: int = 0
    key: str = ""
    """Its name in a correction. See `Sheet.keys`."""
    corrected: bool = False
    """Whether the user has said what it holds."""
    used: bool = False
    has_unit_column: bool = False
    sample: Counter[Any] = field(default_factory=Counter, compare=False, repr=False)
    """Its first cells that are not blank, while the table is being understood."""
    resembles: Resemblance | None = None
    """Each row with a value in such a column is provisional."""
    says_no: frozenset[str] = frozenset()
    """The cells of such a column that add nothing, such as a box that is not ticked."""
    missing: tuple[str, ...] = ()
    """The codes that the user has said stand for a blank in it."""
    suspected_codes: tuple[float, ...] = ()
    """Numbers in it that may do so."""
    second_unit: str = ""
    """One that some of its cells are in, without saying so."""
    either_unit: tuple[float, float] = (0, 0)
    """The bare numbers between these may be in that unit too. Their rows are provisional."""

    @property
    def variable(self) -> Variable:
        return VARIABLES[self.inputs[0]]

    def holds(self, kind: type[Variable]) -> bool:
        """Whether its cells are the values of an input of this kind."""
        return bool(self.inputs) and self.role == "value" and isinstance(self.variable, kind)

    @property
    def is_list(self) -> bool:
        """Of injuries or complaints, which may be spread over several columns and rows."""
        return self.holds(Text)

    @property
    def is_unknown(self) -> bool:
        return not self.inputs and self.role == "value" and not self.corrected

    @property
    def needs_a_unit(self) -> bool:
        """Laboratories differ in their unit for it, and the header states none."""
        units = self.variable.units if self.role == "value" and isinstance(self.variable, Number) else ()
        return not self.unit and any(unit.offered for unit in units[1:])

    @property
    def is_assumed(self) -> bool:
        return self.needs_a_unit and not self.has_unit_column

    @property
    def blanks(self) -> frozenset[str]:
        """The words that surely leave it blank."""
        return MISSING_WORDS.difference(*(FINDINGS_OR_BLANKS.get(name, ()) for name in self.inputs))

    @property
    def name(self) -> str:
        """For a sentence that has already said "column"."""
        return quoted(self.key or self.header)

    @property
    def meaning(self) -> str:
        """As in "Temperature in °F"."""
        if not self.inputs:
            return "not used"
        labels = "/".join(VARIABLES[name].label for name in self.inputs)
        if not self.used:
            return f"{labels}, which this calculator does not use"
        if self.role != "value":
            return f"the unit of {labels}" if self.role == "unit" else f"the {self.role}, for {labels}"
        if self.has_unit_column:
            return f"{labels}, in each row's unit"
        if self.coding:
            return f"{labels} ({', '.join(map('='.join, self.coding))})"
        if not isinstance(self.variable, Number) or not (symbol := self.unit or self.variable.units[0].symbol):
            return labels
        return f"{labels} in {symbol}{' (assumed)' if self.is_assumed else ''}"

    @property
    def why_unread(self) -> str:
        """Ends the sentence "Provisional: ..."."""
        return f"column {self.name} looks like {self.resembles}, and was not read"

    @property
    def mixed_units(self) -> str:
        return f"Column {self.name} seems to have some cells in {self.second_unit}. Add a column of units."

    def asking(self, question: str) -> "Column":
        return replace(self, question=f"Column {self.name}: {question}")
