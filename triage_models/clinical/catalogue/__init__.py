"""Every input that any calculator knows. Fields, table columns, the HTTP schema and the FHIR mapping derive from it."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from triage_models.clinical.catalogue import bedside, history, injury, laboratory
from triage_models.clinical.variables import Variable, quoted
from triage_models.errors import InputError

VARIABLES: Mapping[str, Variable] = {
    variable.name: variable for part in (bedside, injury, laboratory, history) for variable in part.VARIABLES
}


def plain_name(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower().replace("%", "pct").replace("₂", "2"))


_NAMES = {
    plain_name(text): variable
    for variable in VARIABLES.values()
    for text in (variable.name, variable.label, *variable.aliases, *variable.loinc)
}


def find_variable(name: str) -> Variable | None:
    """The variable with this name, alias, label or LOINC code, in any letter case."""
    return VARIABLES.get(name) or _NAMES.get(plain_name(name))


def variable_named(name: str) -> Variable:
    if variable := find_variable(name):
        return variable
    close = get_close_matches(plain_name(name[:60]), _NAMES, n=1)
    advice = f"Did you mean {_NAMES[close[0]].name}?" if close else "`triage-models inputs` lists them."
    raise InputError(f"{quoted(name)} is not a known input. {advice}", name)
