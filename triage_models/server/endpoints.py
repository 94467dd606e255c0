"""What the API's routes share: the calculator in the path, and how they are described."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import HTTPException, Path, Request, Response
from starlette.concurrency import run_in_threadpool

from triage_models.calculators import CALCULATORS, calculator_named
from triage_models.clinical.catalogue import find_variable
from triage_models.errors import InputError
from triage_models.inference.model import Model
from triage_models.inference.served import served_model
from triage_models.server.lanes import Lane, work_out
from triage_models.server.transport import Refusal, read_body, refuse, reply

MAX_BYTES = 5_000_000

CalculatorName = Annotated[str, Path(json_schema_extra={"enum": list(CALCULATORS)})]


REFUSALS: dict[int | str, dict[str, Any]] = {
    404: {"model": Refusal, "description": "There is no such calculator."},
    413: {"model": Refusal, "description": "The body is over a limit."},
    422: {"model": Refusal, "description": "The body cannot be used."},
    503: {"model": Refusal, "description": "Too many large requests are waiting, or the work was stopped."},
}


def json_body(schema: dict[str, Any], example: object, media_type: str = "application/json") -> dict[str, Any]:
    """OpenAPI for a route that reads its own body."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema, "example": example}}}}


def model_named(calculator: str) -> Model:
    try:
        calculator_named(calculator)
    except InputError as error:
        raise HTTPException(404, str(error)) from None
    return served_model(calculator)


def no_inputs_in_the_query(request: Request) -> None:
    """The FHIR route takes `?setting=major`. Ignored on another route, it would give another population's risk."""
    if name := next(filter(find_variable, request.query_params), None):
        raise HTTPException(422, f"This route reads nothing from the query, so {name} would be ignored.")


async def answer(
    request: Request,
    calculator: str,
    respond: Callable[[Model, bytes], Response],
    lane_of: Callable[[bytes], Lane | None],
) -> Response:
    body = await read_body(request, MAX_BYTES)
    model = await run_in_threadpool(model_named, calculator)
    return await work_out(partial(_respond, calculator, model.folder.version, respond, body), lane_of(body))


def _respond(calculator: str, version: str, respond: Callable[[Model, bytes], Response], body: bytes) -> Response:
    # A worker loads the model for itself, and may start long after the server did.
    model = served_model(calculator)
    if model.folder.version != version:
        return reply(Refusal("The model's folder has changed since the server started. Restart the server."), 503)
    try:
        return respond(model, body)
    except InputError as error:
        return reply(Refusal.of(error, model.name), 422)
    except HTTPException as error:
        return refuse(error)
