"""An uploaded FHIR bundle, as values for the form."""

from typing import Any

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number
from triage_models.exchange.fhir import Record, read_bundle
from triage_models.ui.bedside.readings import message_of

MOST_LINES = 40


def read_upload(content: bytes) -> dict[str, Any]:
    """`then` is the record as it stood at its last observation, where that holds values too old to use now."""
    now = read_bundle(content)
    then = read_bundle(content, at=now.latest) if now.latest and now.latest < now.at else now
    is_richer = bool(then.inputs.keys() - now.inputs.keys())
    return {"now": _offer(now), "then": {**_offer(then), "at": f"{then.at:%Y-%m-%d %H:%M}"} if is_richer else None}


def _offer(record: Record) -> dict[str, Any]:
    return {
        "values": {name: _entry(name, text) for name, text in record.inputs.items()},
        "used": [str(each) for each in record.used],
        "errors": [message_of(error) for error in record.errors],
        "skipped": [str(each) for each in record.skipped[:MOST_LINES]],
        "skippedCount": len(record.skipped),
    }


def _entry(name: str, text: str) -> dict[str, str]:
    variable = VARIABLES[name]
    if not isinstance(variable, Number):
        return {"text": text}
    amount, _, symbol = text.partition(" ")
    if any(unit.offered and unit.symbol == symbol for unit in variable.units):
        return {"text": amount, "unit": symbol}
    return {"text": text, "unit": variable.units[0].symbol}
