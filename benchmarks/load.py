"""One patient's call, while the server does the heaviest work that it allows."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from benchmarks.patients import as_typed
from benchmarks.processes import PATIENCE, Server, serving
from benchmarks.report import Row, beside, p95
from benchmarks.sizes import Sizes
from triage_models.server.assessing import MAX_PATIENTS
from triage_models.ui.pages import HOME

LIST_CLIENTS = 6
PAUSE_SECONDS = 0.02
VITALS = {"8867-4": (96, "/min"), "9279-1": (22, "/min"), "8480-6": (112, "mm[Hg]"), "59408-5": (94, "%")}
CATEGORIES = "http://terminology.hl7.org/CodeSystem/observation-category"
# With this an observation is about 1 kB, which is small for a server's.
NARRATIVE = f'<div xmlns="http://www.w3.org/1999/xhtml">{"<p><b>Status</b>: Final</p>" * 16}</div>'

Call = tuple[str, bytes]


def _record(observations: int) -> dict[str, Any]:
    """A patient on a monitor, which has sent a value every second."""
    resources: list[dict[str, Any]] = [{"resourceType": "Patient", "id": "1", "birthDate": "1956-05-04"}]
    now, vitals = datetime.now(UTC), list(VITALS.items())
    for place in range(observations):
        code, (value, unit) = vitals[place % len(vitals)]
        resources.append(
            {
                "resourceType": "Observation",
                "id": f"{place:06d}",
                "text": {"status": "generated", "div": NARRATIVE},
                "status": "final",
                "category": [{"coding": [{"system": CATEGORIES, "code": "vital-signs", "display": "Vital Signs"}]}],
                "code": {"coding": [{"system": "http://loinc.org", "code": code}]},
                "subject": {"reference": "Patient/1"},
                "effectiveDateTime": (now - timedelta(seconds=place)).isoformat(timespec="seconds"),
                "valueQuantity": {"value": value, "system": "http://unitsofmeasure.org", "code": unit},
            }
        )
    return {"resourceType": "Bundle", "type": "collection", "entry": [{"resource": each} for each in resources]}


def _call(path: str, body: object) -> Call:
    return path, json.dumps(body).encode()


def _routes() -> dict[str, Call]:
    (patient,), record = as_typed(HOME, 1), _record(20)
    hook = {"hook": "patient-view", "context": {"patientId": "1"}, "prefetch": {"all": record}}
    return {
        "the form": _call("/bedside/answer", {"calculator": HOME, "values": patient}),
        "a record on the form": _call("/bedside/bundle", record),
        "HTTP": _call(f"/api/v1/assess/{HOME}", patient),
        "FHIR": _call(f"/api/v1/fhir/{HOME}", record),
        "FHIR, 400 observations": _call(f"/api/v1/fhir/{HOME}", _record(400)),
        "CDS Hooks": _call(f"/cds-services/{HOME}", hook),
    }


def _largest_upload(megabytes: int) -> Call:
    bytes_each = len(json.dumps(_record(1000))) / 1000
    return _call("/bedside/bundle", _record(int(0.99 * megabytes * 1e6 / bytes_each)))


def _milliseconds(server: Server, call: Call) -> float:
    """The reply is not parsed: that would hold up this process's other clients."""
    with server.connect() as connection:
        # A list waits for those of all the other clients.
        connection.timeout = LIST_CLIENTS * PATIENCE
        start = time.perf_counter()
        connection.request("POST", *call)
        response = connection.getresponse()
        content = response.read()
    if response.status != 200:
        raise RuntimeError(f"{call[0]} answered {response.status}: {content[:300]!r}")
    return 1000 * (time.perf_counter() - start)


def _times(server: Server, routes: dict[str, Call], rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in routes}
    for _ in range(rounds):
        for name, call in routes.items():
            time.sleep(PAUSE_SECONDS)
            times[name].append(_milliseconds(server, call))
    return times


def _keep_posting(server: Server, call: Call, stop: Event) -> int:
    answered = 0
    while not stop.is_set():
        _milliseconds(server, call)
        answered += 1
    return answered


def load(sizes: Sizes) -> Iterator[Row]:
    """One patient's call at p95, while six clients post the longest lists and another the largest record."""
    routes, stop = _routes(), Event()
    lists = [_call(f"/api/v1/assess/{HOME}", as_typed(HOME, MAX_PATIENTS))] * LIST_CLIENTS
    heavy = [*lists, _largest_upload(sizes.upload_mb)]
    with serving("ours") as server, ThreadPoolExecutor(len(heavy)) as pool:
        _times(server, routes, 3)
        idle = _times(server, routes, sizes.patients)
        clients = [pool.submit(_keep_posting, server, call, stop) for call in heavy]
        try:
            loaded = _times(server, routes, sizes.patients)
        finally:
            stop.set()
        *listed, uploaded = (client.result() for client in clients)
    for name in routes:
        yield beside(f"Under load: {name}, p95", p95(loaded[name]), "idle", p95(idle[name]))
    yield Row("That load", f"{sum(listed)} lists of {MAX_PATIENTS:,}; {uploaded} records of {sizes.upload_mb} MB")
