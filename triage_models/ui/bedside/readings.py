"""What the form shows at each field: how its text was read, or why it could not be."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.complaints import ParsedComplaint, without_complaint
from triage_models.clinical.derived import DERIVATIONS
from triage_models.clinical.icd10 import Injuries, Injury, read_codes
from triage_models.clinical.icd10.search.ranking import if_open
from triage_models.clinical.patient import Patient, read_patient
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.units import DEGREES, Unit
from triage_models.clinical.variables import Number, Value
from triage_models.errors import InputError, UnitError
from triage_models.ui.bedside.entries import Entry
from triage_models.ui.bedside.forms import capitalized
from triage_models.ui.bedside.suggestions import suggest

_MOST_FIXES = 3
_SCALES = {unit.symbol for unit in DEGREES}


def read_form(
    typed: Mapping[str, str], units: Mapping[str, str], unread: Sequence[str] = ()
) -> tuple[Patient, dict[str, dict[str, Any]]]:
    """The patient, and what to show at each field."""
    patient = read_patient(typed, units, unread)
    if scales := {error.fields[0]: scale for error in patient.errors if (scale := _other_scale(error))}:
        patient = read_patient(typed, {**units, **scales}, unread)

    shown = {
        name: _read(name, value, typed.get(name, ""), units.get(name), scales.get(name))
        for name, value in patient.values.items()
    }
    for name in {derivation.name for derivation in DERIVATIONS} - typed.keys():
        if (derived := patient.value(name)) is not None:
            shown[name] = {"derived": VARIABLES[name].show(derived)}
    if isinstance(complaint := patient.values.get("complaint"), ParsedComplaint):
        # Or "No to the rest" would deny what the complaint says.
        for name in (complaint.circumstances & VARIABLES.keys()) - shown.keys():
            shown[name] = {"said": "The complaint says yes"}
    for error in patient.errors:
        for name in error.fields:
            fixes = list(_fixes(error, name, typed.get(name, ""), units.get(name)))
            shown[name] = {**shown.get(name, {}), "error": error.for_people, "fixes": fixes}
    return patient, shown


def value_of(name: str, entry: Entry) -> Value | None:
    """One entry as `read_form` reads it, or None if it cannot be read."""
    variable = VARIABLES[name]
    try:
        return variable.parse(entry.text, entry.unit) if isinstance(variable, Number) else variable.parse(entry.text)
    except InputError as error:
        return (
            value_of(name, replace(entry, unit=scale))
            if (scale := _other_scale(error)) not in (None, entry.unit)
            else None
        )


def _other_scale(error: InputError) -> str | None:
    """No body temperature is possible in both °C and °F, so there is nothing to ask."""
    return error.likely_unit if isinstance(error, UnitError) and error.likely_unit in _SCALES else None


def _read(name: str, value: Value, text: str, unit: str | None, likely_unit: str | None) -> dict[str, Any]:
    variable = VARIABLES[name]
    if isinstance(value, ParsedComplaint):
        return {"chips": list(_complaint_chips(value))}
    if isinstance(value, Injuries):
        return {"chips": list(_injury_chips(value, text))}
    if not (isinstance(variable, Number) and isinstance(value, float)):
        return {}
    number = read_number(text)
    if name == "age" or not number or not _is_unit_of(variable, number.unit):
        shown = variable.show(value)
        return {"echo": "" if shown in (text.strip(), f"{text.strip()} {unit or 'years'}") else f"Taken as {shown}"}
    standard, of_field = variable.units[0], variable.unit(unit) if unit else variable.units[0]
    named = [variable.unit(spelling)] if (spelling := number.unit or likely_unit) else []
    # "28 mg/dL" in a box set to mg/dL BUN was read in the box's unit.
    given = min(
        (*named, of_field), key=lambda unit: min(abs(unit.to_standard(each) - value) for each in number.readings)
    )
    # From the limit as typed: "<90" is scored as 89, and would drift a step at each change of unit.
    limits = (given.to_standard(reading) for reading in number.readings)
    limit = min(limits, key=lambda each: abs(each - value)) if number.bound else value
    amounts = {each.symbol: number.bound + _amount(limit, each) for each in variable.units if each.offered}
    echo = ""
    if given is not of_field:
        other = of_field if given is standard else standard
        echo = f"{quantity(value, given)} = {quantity(value, other)}"
    elif given is not standard or text.strip().removesuffix("%") != _amount(value, standard):
        echo = f"{'Taken as' if number.bound else '='} {quantity(value, standard)}"
    return {"echo": echo, "amounts": amounts, "unit": given.symbol if given.offered else None}


def _is_unit_of(variable: Number, spelling: str) -> bool:
    """It may instead be part of a way of charting, such as the T of GCS 3T."""
    try:
        return not spelling or bool(variable.unit(spelling))
    except InputError:
        return False


def _amount(value: float, unit: Unit) -> str:
    amount = unit.from_standard(value)
    return f"{amount:.0f}" if amount >= 1000 else f"{float(f'{amount:.4g}'):.10g}"


def quantity(value: float, unit: Unit) -> str:
    return f"{_amount(value, unit)} {unit.symbol}".rstrip()


def in_unit(name: str, value: Value, symbol: str | None) -> str:
    """A value in the unit of its box: whoever types 28 mmol/L would not know it as 504 mg/dL."""
    variable = VARIABLES[name]
    if isinstance(variable, Number) and isinstance(value, float):
        for unit in variable.units[1:]:
            if unit.symbol == symbol:
                return f"{round(unit.from_standard(value), 1):g} {symbol}"
    return variable.show(value)


def _fixes(error: InputError, name: str, text: str, unit: str | None) -> Iterator[dict[str, str]]:
    """What one tap can make of a refused number, or of an injury in words."""
    if name == "icd10" and (found := suggest(name, text))["preselect"]:
        yield from found["options"][:_MOST_FIXES]
    variable, number = VARIABLES.get(name), read_number(text)
    if not isinstance(variable, Number) or not number or number.unit or len(error.fields) > 1:
        return
    if isinstance(error, UnitError):
        yield {"label": f"{text.strip()} {error.likely_unit}", "text": text, "unit": error.likely_unit}
    elif len(number.readings) > 1:
        for reading in number.readings:
            # A fourth decimal keeps 1.234 from being asked about again.
            settled = f"{number.bound}{reading:.0f}" if reading % 1 == 0 else f"{number.bound}{reading:.4f}"
            yield {"label": f"{reading:g}", "text": settled, "unit": unit or variable.units[0].symbol}


def _complaint_chips(reading: ParsedComplaint) -> Iterator[dict[str, str]]:
    """Each thing read. `text` is the field after a tap on it; `word` is a word to select for retyping."""
    for word in reading.unknown:
        yield {"kind": "unknown", "label": f"Not understood: {word}", "action": "Retype", "word": word}
    for complaint in reading.complaints:
        yield {
            "kind": "flagged" if complaint.red_flag else "understood",
            "label": capitalized(complaint.label),
            "action": "Remove",
            "text": without_complaint(reading, complaint),
        }
    if besides := list(_said_besides(reading)):
        yield {"kind": "understood", "label": " · ".join(besides), "action": "Retype", "word": ""}
    for prefix, complaints in (("Denied", reading.denied), ("Past", reading.past), ("Family", reading.family)):
        for complaint in complaints:
            yield {
                "kind": "uncounted",
                "label": f"{prefix}: {complaint.label}",
                "action": "Count as present",
                "text": f"{complaint.label}; {reading.text}",
            }
    for typo, word in reading.corrected:
        yield {"kind": "corrected", "label": f"{typo} → {word}", "action": "Retype", "word": typo}


def _said_besides(reading: ParsedComplaint) -> Iterator[str]:
    for name, amount in reading.values:
        if variable := VARIABLES.get(name):
            yield f"{variable.label} {variable.show(float(amount))}"
        else:
            yield f"{capitalized(name)} {amount:g}"
    if reading.gestation_weeks is not None:
        yield f"{int(reading.gestation_weeks)} weeks' gestation"
    if reading.anticoagulated:
        yield "On anticoagulants"
    if reading.immunosuppressed:
        yield "Immunosuppressed"


def titled(injury: Injury) -> str:
    return injury.title + if_open(injury.full_code)


def _injury_chips(injuries: Injuries, text: str) -> Iterator[dict[str, str]]:
    # What a removal leaves is the codes as typed: a seventh character can carry a red flag, or mark a sequela.
    typed = dict(_codes_in(text))

    def chip(kind: str, label: str, removed: Container[str]) -> dict[str, str]:
        rest = ", ".join(word for word in typed if word not in removed)
        return {"kind": kind, "label": label, "action": "Remove", "text": rest}

    for injury in injuries.codes:
        spellings = [word for word, read in typed.items() if _only_restates(read, injury, injuries)]
        label = f"{injury.written} {titled(injury)}{'' if injury.exact else ' (by its category)'}"
        yield chip("flagged" if injury.red_flag else "understood", label, spellings)
    for code in injuries.left_out:
        label = f"{'Old, not counted' if code.old else 'Outside the model'}: {code}"
        kind = "flagged" if code.red_flag else "uncounted" if code.old else "unknown"
        yield chip(kind, label, [word for word, read in typed.items() if code in read.left_out])


def _only_restates(read: Injuries, injury: Injury, injuries: Injuries) -> bool:
    """Whether a typed code is this injury, or a vaguer spelling of it that has no chip of its own."""
    return any(
        each == injury or (each not in injuries.codes and injury.site.startswith(each.site)) for each in read.codes
    )


def _codes_in(text: str) -> Iterator[tuple[str, Injuries]]:
    """Each word that is a code, with what it is read as."""
    for word in re.findall(r"\b[A-Za-z]\d\d(?:\.?[^\W_]+)?", text):
        with suppress(InputError):
            yield word, read_codes(word)
