"""A result as plain text, for the patient's note. The browser adds the bed and the time."""

from collections.abc import Mapping

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.complaints import ParsedComplaint
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.patient import Patient
from triage_models.clinical.variables import Number
from triage_models.errors import InputError
from triage_models.inference.assess import scores_of
from triage_models.inference.model import Model
from triage_models.reports import result as words
from triage_models.ui.bedside.forms import about
from triage_models.ui.bedside.readings import quantity, titled


def note(model: Model, patient: Patient, units: Mapping[str, str], result: words.Result) -> dict[str, str]:
    """The print view lists the inputs too."""
    inputs = "; ".join(
        _input(patient, name, units) for name in VARIABLES if name in patient.values and name in model.used_inputs
    )
    lines = [f"Inputs: {inputs}", *words.lines(result)]
    if isinstance(result, InputError):
        lines += [*words.scores(scores_of(model, patient).values()), about(model)]
    return {"text": "\n".join(lines), "inputs": inputs}


def _input(patient: Patient, name: str, units: Mapping[str, str]) -> str:
    variable, value = VARIABLES[name], patient.values[name]
    if isinstance(value, ParsedComplaint):
        return f"{variable.label}: “{' '.join(value.text.split())}”, read as {variable.show(value) or 'nothing known'}"
    if isinstance(value, Injuries):
        named = (*(f"{injury.written} ({titled(injury)})" for injury in value.codes), *value.outside)
        return f"{variable.label}: {', '.join(named)}"
    if isinstance(variable, Number) and isinstance(value, float) and name in units:
        unit = variable.unit(units[name])
        if unit is not variable.units[0]:
            return f"{patient.describe(name)} ({quantity(value, unit)})"
    return patient.describe(name)
