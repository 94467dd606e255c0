"""The routes that a health record calls: FHIR and CDS Hooks."""

import re
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import ValidationError

from triage_models.calculators import CALCULATORS
from triage_models.errors import InputError
from triage_models.exchange.fhir import cds_hooks, operation_outcome, read_bundle, risk_assessment
from triage_models.exchange.fhir.datatypes import flaw
from triage_models.exchange.json_text import read_json
from triage_models.inference.model import Model
from triage_models.server.endpoints import REFUSALS, CalculatorName, answer, json_body, no_inputs_in_the_query
from triage_models.server.lanes import lane_of_record
from triage_models.server.transport import Refusal, reply

FHIR_JSON = "application/fhir+json"
FHIR_PATH = "/api/v1/fhir"

router = APIRouter(tags=["Health record"])

_PATIENT = {"resourceType": "Patient", "id": "1", "gender": "male", "birthDate": "1956-05-04"}
_PULSE = {
    "resourceType": "Observation",
    "status": "final",
    "code": {"coding": [{"system": "http://loinc.org", "code": "8867-4"}]},
    "subject": {"reference": "Patient/1"},
    "effectiveDateTime": "2024-03-01T14:00:00Z",
    "valueQuantity": {"value": 135, "system": "http://unitsofmeasure.org", "code": "/min"},
}


def _object(**required: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": required, "required": list(required)}


def _fhir(kind: str) -> dict[str, Any]:
    return {
        "description": f"A FHIR R4 {kind}.",
        "content": {FHIR_JSON: {"schema": _object(resourceType={"const": kind})}},
    }


@router.post(
    f"{FHIR_PATH}/{{calculator}}",
    response_class=Response,
    responses={200: _fhir("RiskAssessment"), **{status: _fhir("OperationOutcome") for status in REFUSALS}},
    openapi_extra=json_body(
        _object(resourceType={"enum": ["Bundle"]}, entry={"type": "array", "items": {"type": "object"}}),
        {"resourceType": "Bundle", "type": "collection", "entry": [{"resource": _PATIENT}, {"resource": _PULSE}]},
        FHIR_JSON,
    ),
)
async def assess_bundle(
    calculator: CalculatorName,
    request: Request,
    at: Annotated[str | None, Query(description="The assessment time, such as 2024-03-01T14:30:00Z.")] = None,
    setting: Annotated[str | None, Query(description="For trauma: ed or major.")] = None,
    era: Annotated[str | None, Query(description="For the COVID-19 calculators: current or pandemic.")] = None,
) -> Response:
    """A Bundle of one patient's Patient, Observation and Condition resources gives a RiskAssessment, as of now."""
    # A query string turns the unescaped + of a time zone into a space.
    time = re.sub(r"(?<=T)(\S+) ", r"\1+", at[:40]) if at else None
    if unknown := sorted(request.query_params.keys() - {"at", "setting", "era", "_format", "_pretty"}):
        raise HTTPException(422, f"The query takes only at, setting and era, and not {unknown[0]}.")
    return await answer(request, calculator, partial(_risk_assessment, time, setting, era), lane_of_record)


def _risk_assessment(at: str | None, setting: str | None, era: str | None, model: Model, body: bytes) -> Response:
    record = None
    try:
        record = read_bundle(body, at=at)
        return reply(risk_assessment(record.assess(model, setting, era), record), media_type=FHIR_JSON)
    except InputError as error:
        return reply(operation_outcome(error, record, model.name), 422, FHIR_JSON)


@router.get("/cds-services")
def discover_services() -> dict[str, Any]:
    """CDS Hooks discovery: one patient-view service for each calculator."""
    return {"services": [cds_hooks.service(calculator) for calculator in CALCULATORS.values()]}


@router.post(
    "/cds-services/{calculator}",
    responses={**REFUSALS, 412: {"model": Refusal, "description": "Nothing was prefetched."}},
    openapi_extra=json_body(
        _object(
            hook={"const": "patient-view"}, context=_object(patientId={"type": "string"}), prefetch={"type": "object"}
        ),
        {"hook": "patient-view", "context": {"patientId": "1"}, "prefetch": {"patient": _PATIENT}},
    ),
)
async def patient_view(calculator: CalculatorName, request: Request) -> Response:
    """CDS Hooks cards, from the prefetch alone. The request's fhirServer is never called."""
    no_inputs_in_the_query(request)
    return await answer(request, calculator, _cards, lane_of_record)


def _cards(model: Model, body: bytes) -> Response:
    try:
        call = cds_hooks.HookCall.model_validate(read_json(body))
    except ValidationError as error:
        raise InputError(f"This is not a patient-view call, at {flaw(error)}.") from None
    if not call.has_record:
        raise HTTPException(412, "Nothing was prefetched, and this service never calls a FHIR server.")
    return reply({"cards": cds_hooks.cards(model, call)})
