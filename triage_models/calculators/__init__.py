"""One declaration for each published model: its paper, population, inputs and outcomes."""

from collections.abc import Mapping

from triage_models.calculators.bs_ewm import BS_EWM
from triage_models.calculators.covid_mortality import COVID_MORTALITY
from triage_models.calculators.covid_severity import COVID_SEVERITY
from triage_models.calculators.critical_illness import CRITICAL_ILLNESS
from triage_models.calculators.declaration import Calculator
from triage_models.calculators.trauma import TRAUMA
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError

CALCULATORS: Mapping[str, Calculator] = {
    calculator.name: calculator for calculator in (CRITICAL_ILLNESS, TRAUMA, BS_EWM, COVID_SEVERITY, COVID_MORTALITY)
}


def calculator_named(name: str) -> Calculator:
    if name not in CALCULATORS:
        raise InputError(f"{quoted(name)} is not a calculator. Choose from {', '.join(CALCULATORS)}.", "calculator")
    return CALCULATORS[name]
