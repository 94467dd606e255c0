"""Assess one patient or a list, and list the calculators and their inputs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from itertools import chain
from typing import Any, get_type_hints

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import create_model

from triage_models.calculators import CALCULATORS
from triage_models.clinical.catalogue import VARIABLES, find_variable
from triage_models.clinical.patient import read_patient
from triage_models.errors import InputError
from triage_models.exchange.json_text import read_json
from triage_models.inference.assess import assess_patient
from triage_models.inference.assessment import Assessment, Estimate
from triage_models.inference.model import Model
from triage_models.server.endpoints import (
    REFUSALS,
    CalculatorName,
    answer,
    json_body,
    model_named,
    no_inputs_in_the_query,
)
from triage_models.server.lanes import LISTS, Lane
from triage_models.server.schemas import description_of
from triage_models.server.transport import Refusal, reply
from triage_models.wording import STATUS

MAX_PATIENTS = 1_000
MAX_NAMES = 300

router = APIRouter(prefix="/api/v1", tags=["Calculators"])


# Only for the OpenAPI document: `Assessment.to_dict` makes the response.
Result: Any = create_model(
    "Result",
    __doc__="An assessment, with the fields of its headline outcome also at the top.",
    **{name: get_type_hints(Estimate)[name] for name in ("risk", "interval", "baseline", "contributions", "sentence")},
    **get_type_hints(Assessment),
)


@dataclass(frozen=True)
class RefusedPatient(Refusal):
    position: int = 0
    """In the list, from 0."""


@dataclass(frozen=True)
class RefusedList(Refusal):
    refused: tuple[RefusedPatient, ...] = ()
    results: tuple[dict[str, Any] | None, ...] = ()
    """One for each patient sent: the result, or null for one that was refused."""


_PATIENT = {"$ref": "#/components/schemas/Patient"}


@router.post(
    "/assess/{calculator}",
    responses={200: {"model": Result | list[Result]}, **REFUSALS, 422: REFUSALS[422] | {"model": RefusedList}},
    openapi_extra=json_body(
        {"oneOf": [_PATIENT, {"type": "array", "items": _PATIENT, "maxItems": MAX_PATIENTS}]},
        {"age": 67, "sex": "male", "sbp": 84, "pulse": 118, "spo2": 91, "temperature": "101.3 F", "crp": 120},
    ),
)
async def assess(calculator: CalculatorName, request: Request) -> Response:
    """One patient gives one result, and a list gives a list in the same order."""
    no_inputs_in_the_query(request)
    return await answer(request, calculator, _assess_body, _lane_of)


def _lane_of(body: bytes) -> Lane | None:
    # Judged without parsing, which is itself work. Braces bound the number of patients, and commas that of names.
    is_light = len(body) <= 4_000 and body.count(b"{") <= 3 and body.count(b",") <= 150
    return None if is_light else LISTS


def _assess_body(model: Model, body: bytes) -> Response:
    sent = read_json(body)
    if isinstance(sent, list) and len(sent) > MAX_PATIENTS:
        raise HTTPException(413, f"The list has {len(sent):,} patients; the limit is {MAX_PATIENTS:,}.")
    unknown = _unknown_names(sent if isinstance(sent, list) else [sent])
    if not isinstance(sent, list):
        return reply(_result(model, sent, unknown))

    results: list[dict[str, Any] | None] = []
    errors: dict[int, InputError] = {}
    for position, inputs in enumerate(sent):
        try:
            results.append(_result(model, inputs, unknown))
        except InputError as error:
            results.append(None)
            errors[position] = error
    if not errors:
        return reply(results)
    refused = tuple(replace(RefusedPatient.of(error, model.name), position=place) for place, error in errors.items())
    first = min(errors)
    detail = f"{len(errors):,} of {len(sent):,} patients got no result. At position {first}: {errors[first]}"
    whole = RefusedList.of(errors[first], model.name)
    return reply(replace(whole, detail=detail, refused=refused, results=tuple(results)), 422)


def _unknown_names(patients: list[Any]) -> dict[str, tuple[InputError, ...]]:
    """The error for each unknown name. Finding a name to suggest is slow, so it is done once for the whole body."""
    names = set(chain.from_iterable(patient for patient in patients if isinstance(patient, dict)))
    if len(names) > MAX_NAMES:
        raise HTTPException(413, f"The body has {len(names):,} different input names; the limit is {MAX_NAMES}.")
    errors = {name: read_patient({name: None}).errors for name in names if not find_variable(name)}
    return {name: found for name, found in errors.items() if found}


def _result(model: Model, inputs: object, unknown: Mapping[str, tuple[InputError, ...]]) -> dict[str, Any]:
    if not isinstance(inputs, dict):
        raise InputError('A patient is a JSON object of inputs, such as {"age": 67, "sbp": 84}.')
    patient = read_patient({name: value for name, value in inputs.items() if name not in unknown})
    errors = (*(error for name in inputs for error in unknown.get(name, ())), *patient.errors)
    return assess_patient(model, replace(patient, errors=errors)).to_dict()


@router.get("/calculators")
def calculators() -> list[dict[str, Any]]:
    """Every calculator, with the model that answers for it."""
    return [calculator(name) for name in CALCULATORS]


@router.get("/calculators/{calculator}", responses={404: REFUSALS[404]})
def calculator(calculator: CalculatorName) -> dict[str, Any]:
    """One calculator: its paper, populations and outcomes, and the inputs that can change its result."""
    model = model_named(calculator)
    declared = model.calculator
    return {
        "name": declared.name,
        "title": declared.title,
        "summary": declared.summary,
        "model": model.name,
        "model_version": model.folder.version,
        "statement": f"{model.statement} {STATUS}",
        "caveat": declared.caveat,
        "not_for": declared.not_for,
        "paper": asdict(declared.paper),
        "settings": {
            name: {
                "population": fitted.declared.population,
                "headline": fitted.declared.headline,
                "outcomes": {outcome.name: outcome.label for outcome in fitted.declared.outcomes},
                "key_inputs": fitted.declared.key_inputs,
            }
            for name, fitted in model.settings.items()
        },
        "inputs": [name for name in VARIABLES if name in model.used_inputs],
    }


@router.get("/inputs")
def inputs() -> list[dict[str, Any]]:
    """Every input that any calculator accepts."""
    return [description_of(variable) for variable in VARIABLES.values()]
