"""The forms, as data from which the browser builds them."""

from typing import Any

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.deterioration import OBSERVATIONS, SUPERSEDES
from triage_models.clinical.variables import Choice, Number, Variable, YesNo
from triage_models.inference.model import Model
from triage_models.reports import result as words
from triage_models.ui.bedside.examples import EXAMPLES

_EXTRAS: dict[str, dict[str, Any]] = {
    # A tap on the unit makes "3 years" into "3 months", where another number would be converted.
    "age": {"units": ["years", "months", "weeks", "days"], "keepsItsNumber": True},
    "sbp": {"pairedWith": "dbp"},
    # A decimal keypad cannot type "94% on 15L", and the flow moves the risk.
    "on_oxygen": {"ifYes": "oxygen_flow"},
    "complaint": {"placeholder": "As you would chart it: cp, sob, denies fever", "joinedBy": "; "},
    "icd10": {"placeholder": "Search by words, or paste codes", "hint": "ICD-10", "joinedBy": ", "},
    "brescia_score": {
        "zones": [f"{side} {level}" for level in ("upper", "middle", "lower") for side in ("Right", "Left")],
        "zonePoints": ["normal", "interstitial", "mixed, mostly interstitial", "mixed, mostly alveolar"],
    },
}


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def fields() -> dict[str, dict[str, Any]]:
    """Every variable, since a value from one page can need showing on any other."""
    return {
        name: {
            "name": name,
            "label": variable.label,
            "hint": variable.hint,
            **({"isObservation": True, "supersedes": SUPERSEDES.get(name, ())} if name in OBSERVATIONS else {}),
            **_kind(variable),
            **_EXTRAS.get(name, {}),
        }
        for name, variable in VARIABLES.items()
    }


def _kind(variable: Variable) -> dict[str, Any]:
    if isinstance(variable, Number):
        standard = variable.units[0].symbol
        return {
            "kind": "number",
            "units": [unit.symbol for unit in variable.units if unit.offered],
            "unitIn": {
                "standard": standard,
                "si": variable.si or standard,
                "conventional": variable.conventional or standard,
            },
        }
    if isinstance(variable, Choice):
        options = [
            {
                "text": option.value if isinstance(option.value, str) else option.label,
                "label": capitalized(option.label),
            }
            for option in variable.options
        ]
        return {"kind": "yesno" if isinstance(variable, YesNo) else "choice", "options": options}
    return {"kind": "text"}


def form_of(model: Model) -> dict[str, Any]:
    calculator = model.calculator
    return {
        "title": calculator.title,
        "summary": calculator.summary,
        "sections": [
            {"title": section.title, "inputs": section.inputs, "folded": section.folded} for section in model.sections
        ],
        "used": sorted(model.used_inputs),
        "defaults": {calculator.chooser: calculator.settings[0].name} if calculator.chooser else {},
        "about": about(model),
        "example": {name: entry_of(name, text) for name, text in EXAMPLES[calculator.name].items()},
    }


def entry_of(name: str, text: str) -> dict[str, str]:
    """A value as its field would hold it: the number in the box, and the unit beside it."""
    variable = VARIABLES[name]
    if not isinstance(variable, Number):
        return {"text": text}
    amount, _, symbol = text.partition(" ")
    if any(unit.offered and unit.symbol == symbol for unit in variable.units):
        return {"text": amount, "unit": symbol}
    return {"text": text, "unit": variable.units[0].symbol}


def about(model: Model) -> str:
    return words.about(model.statement, model.name)
