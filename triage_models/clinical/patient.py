"""One patient, read from whatever was typed or passed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from triage_models.clinical.catalogue import VARIABLES, find_variable, plain_name, variable_named
from triage_models.clinical.charting import split_charted
from triage_models.clinical.data_checks import CONTRADICTIONS
from triage_models.clinical.derived import with_sources
from triage_models.clinical.formula import Rule
from triage_models.clinical.patients import Patients, column_of
from triage_models.clinical.red_flags import red_flags
from triage_models.clinical.variables import Choice, Number, Value, is_blank
from triage_models.errors import InputError, UnitError

BOTH_PRESSURES = frozenset({"bp", "bloodpressure", "nibp"})
_FIRST = np.zeros(1, dtype=np.intp)


@dataclass(frozen=True)
class Patient:
    values: Mapping[str, Value]
    """What was entered and could be read, in standard units."""
    errors: tuple[InputError, ...]
    columns: Patients
    red_flags: tuple[str, ...]

    def raise_errors(self) -> None:
        if self.errors:
            fields = (name for error in self.errors for name in error.fields)
            for_people = " ".join(error.for_people for error in self.errors)
            raise InputError(" ".join(map(str, self.errors)), *fields, red_flags=self.red_flags, for_people=for_people)

    def has(self, name: str) -> bool:
        """Whether it was entered or derived. A list in which nothing was understood does not count."""
        if isinstance(self.values.get(name), (float, bool, str)):
            return True
        return name in self.columns.columns and bool(self.columns.known(name)[0])

    def value(self, name: str) -> Value | None:
        """The value as entered or derived."""
        if name in self.values or not self.has(name):
            return self.values.get(name)
        variable, number = VARIABLES[name], float(self.columns[name][0])
        return variable.options[int(number)].value if isinstance(variable, Choice) else number

    def describe(self, name: str) -> str:
        """ "SBP 84 mmHg", "Diabetes: yes"."""
        variable, value = VARIABLES[name], self.value(name)
        if value is None:
            return f"{variable.label} not entered"
        if isinstance(variable, Number):
            return f"{variable.label.removesuffix(' %')} {variable.show(value)}"
        return f"{variable.label}: {variable.show(value)}"

    def contradiction(self, rule: Rule) -> InputError:
        shown = ", ".join(self.describe(name) for name in rule.inputs if self.has(name))
        entered = with_sources(rule.inputs) & self.values.keys()
        fields = [name for name in rule.inputs if name in entered] or sorted(entered)
        return InputError(f"{rule.name} ({shown}). Check each.", *fields)


def read_patient(
    inputs: Mapping[str, object], units: Mapping[str, str] | None = None, unread: Iterable[str] = ()
) -> Patient:
    """Read every input that can be read, and keep an error for each that cannot, so that red flags never wait.

    `units` gives the unit of a bare number, by input name, where that is not the standard one. `unread` is what
    the source held and its reader could not read: see `Patients`.
    """
    values: dict[str, Value] = {}
    errors: list[InputError] = []
    # What a refused entry may have meant. It is never scored, but it raises its red flags.
    maybe: dict[str, Value] = {}
    doubts = list(unread)
    for name, typed in _one_value_each(inputs):
        try:
            variable = variable_named(name)
            if is_blank(typed):
                continue
            unit = units.get(variable.name) if units else None
            value = variable.parse(typed, unit) if isinstance(variable, Number) else variable.parse(typed)
            if values.setdefault(variable.name, value) != value:
                maybe[variable.name] = value
                raise variable.error(typed, "is a second, different value. Give one.")
            if doubt := variable.open_limit(typed, value):
                doubts.append(doubt)
        except InputError as error:
            errors.append(error)
            if isinstance(error, UnitError) and isinstance(variable, Number):
                with suppress(InputError):
                    maybe[variable.name] = variable.parse(typed, error.likely_unit)

    columns = _as_columns(values, doubts)
    flags = list(red_flags(columns))
    if maybe:
        flags += red_flags(_as_columns(values | maybe))
    # A list with one unknown code is refused whole, but its known codes still raise their flags.
    flags += [flag for error in errors for flag in error.red_flags]
    patient = Patient(values, tuple(errors), columns, tuple(dict.fromkeys(flags)))
    if broken := columns.meeting(CONTRADICTIONS):
        return replace(patient, errors=(*errors, *map(patient.contradiction, broken)))
    return patient


def _as_columns(values: Mapping[str, Value], unread: Iterable[str] = ()) -> Patients:
    entered = {name: column_of(name, [value], _FIRST) for name, value in values.items()}
    return Patients(1, entered, dict.fromkeys(unread, np.ones(1, dtype=bool)))


def _one_value_each(inputs: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for name, typed in inputs.items():
        if variable := find_variable(name):
            yield from split_charted(variable.name, typed).items()
        else:
            yield from split_charted("sbp" if plain_name(name) in BOTH_PRESSURES else name, typed).items()
