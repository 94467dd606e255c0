"""From a LOINC code and its value to an input and its text."""

import re
from collections.abc import Mapping

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import Number, Text, Variable, quoted
from triage_models.errors import InputError, UnitError
from triage_models.exchange.fhir.record import Unusable, WrongUnit
from triage_models.exchange.fhir.resources import LOINC, UCUM, Component, Quantity

OXYGEN_FLOW = "3151-8"
D_DIMER_DDU = "48066-5"
LDH_FROM_PYRUVATE = "14805-6"

# Each part's answers, from 1 point up.
GCS_PARTS = {
    "9267-6": ("LA6553-7", "LA6554-5", "LA6555-2", "LA6556-0"),
    "9270-0": ("LA6557-8", "LA6558-6", "LA6559-4", "LA6560-2", "LA6561-0"),
    "9268-4": ("LA6562-8", "LA6563-6", "LA6564-4", "LA6565-1", "LA6566-9", "LA6567-7"),
}
PANELS = ("85354-9", "55284-4")

INPUT_OF: Mapping[str, str] = {
    **{code: variable.name for variable in VARIABLES.values() for code in variable.loinc},
    **dict.fromkeys(GCS_PARTS, "gcs"),
    OXYGEN_FLOW: "on_oxygen",
    D_DIMER_DDU: "d_dimer",
    LDH_FROM_PYRUVATE: "ldh",
}

_AVPU_ANSWERS = {"LA9340-6": "A", "LA6560-2": "C", "LA17108-4": "V", "LA17107-6": "P", "LA9343-0": "U"}

# Where an input has units of two kinds, the code says which: mass or moles, FEU or DDU.
_UNITS_OF = {
    "2160-0": ("mg/dL",),
    "38483-4": ("mg/dL",),
    "14682-9": ("µmol/L",),
    "3094-0": ("mg/dL",),
    "6299-2": ("mg/dL",),
    "22664-7": ("mmol/L",),
    "3091-6": ("mg/dL urea",),
    "48065-7": ("ng/mL FEU", "mg/L FEU"),
    D_DIMER_DDU: ("ng/mL DDU", "mg/L DDU"),
}
_FLOW = Number("on_oxygen", "Oxygen flow", (Unit("L/min", spellings=("lpm", "liters/min")),), (0, 100), (0, 0))
_ANNOTATION = re.compile(r"\{[^{}]*\}")


def code_of(component: Component) -> str | None:
    return next((code for code in component.code.codes(LOINC) if code in INPUT_OF), None)


def text_of(code: str, component: Component) -> str:
    """The value as text that its input accepts."""
    variable = VARIABLES[INPUT_OF[code]]
    if code == LDH_FROM_PYRUVATE:
        raise Unusable("LDH measured from pyruvate to lactate is on another scale.")
    try:
        if code == OXYGEN_FLOW:
            return "yes" if _FLOW.parse(_amount(_FLOW, code, component)) else "no"
        if isinstance(variable, Number):
            text = _amount(variable, code, component)
            variable.parse(text)
            return text
        return _answer(variable, component)
    except InputError as error:
        raise (WrongUnit if isinstance(error, UnitError) else Unusable)(str(error)) from None


def gcs_points(code: str, component: Component) -> int:
    answers, concept = GCS_PARTS[code], component.value_codeable_concept
    coded = (answers.index(answer) + 1 for answer in (concept.codes(LOINC) if concept else ()) if answer in answers)
    points = next(coded, None) or _quantity(component).value
    if points is None or points not in range(1, len(answers) + 1):
        raise Unusable(f"this part of the GCS is not a whole number from 1 to {len(answers)}.")
    return int(points)


def _quantity(component: Component) -> Quantity:
    if component.value_quantity and component.value_quantity.value is not None:
        return component.value_quantity
    if component.value_integer is not None and abs(component.value_integer) < 1e12:
        return Quantity(value=component.value_integer)
    worded = component.value_string or component.value_codeable_concept
    raise Unusable("its value is not a quantity." if worded else "it has no value.")


def _answer(variable: Variable, component: Component) -> str:
    if concept := component.value_codeable_concept:
        coded = (_AVPU_ANSWERS.get(code) for code in concept.codes(LOINC) if variable.name == "avpu")
        text = next(filter(None, coded), concept.words)
    else:
        text = component.value_string or f"{_quantity(component).value:g}"
    value = variable.parse(text)
    return text if isinstance(variable, Text) else str(value)


def _amount(variable: Number, code: str, component: Component) -> str:
    quantity = _quantity(component)
    unit = _unit(variable, code, quantity)
    # With exactly three decimals, 1.234 could be read as 1234.
    digits = re.sub(r"^[1-9]\d*\.\d{3}$", r"\g<0>0", f"{quantity.value:.12g}")
    only_unit = unit is variable.units[0] and not _has_choice(variable)
    return f"{quantity.comparator or ''}{digits}{'' if only_unit else ' ' + unit.symbol}"


def _has_choice(variable: Number) -> bool:
    return sum(unit.offered for unit in variable.units) > 1


def _unit(variable: Number, code: str, quantity: Quantity) -> Unit:
    ucum = quantity.code if quantity.system == UCUM else ""
    spellings = [spelling for spelling in (ucum, quantity.unit) if spelling]
    if not spellings:
        if _has_choice(variable):
            raise Unusable("it has no unit.")
        return variable.units[0]
    allowed = [variable.unit(symbol) for symbol in _UNITS_OF.get(code, ())] or variable.units
    # The UCUM code decides. The words beside it may be anything, except another known unit.
    unit, *worded = (_spelled(variable, code, spelling) for spelling in spellings)
    if unit is None or unit not in allowed:
        symbols = " or ".join(each.symbol for each in allowed) or "no unit"
        raise WrongUnit(f"the unit {quoted(spellings[0])} disagrees with LOINC {code}, which takes {symbols}.")
    if any(other and other.to_standard(1.0) != unit.to_standard(1.0) for other in worded):
        raise WrongUnit(f"it has two units, {quoted(ucum)} and {quoted(quantity.unit)}.")
    return unit


def _spelled(variable: Number, code: str, spelling: str) -> Unit | None:
    # UCUM gives no meaning to what stands in braces, and writes "no unit" as 1.
    bare = "" if spelling == "1" else _ANNOTATION.sub("", spelling)
    kind = " DDU" if code == D_DIMER_DDU else ""
    for candidate in (spelling + kind, spelling, bare + kind):
        try:
            return variable.unit(candidate)
        except InputError:
            continue
    return None
