import json
import subprocess
import sys

import jsonschema
import pytest

from triage_models import assess
from triage_models.calculators import CALCULATORS
from triage_models.clinical.catalogue import VARIABLES
from triage_models.server import assessing, lanes

URL = "/api/v1/assess/critical-illness"
SICK = {"age": 67, "sex": "male", "sbp": 84, "pulse": 118, "spo2": 91, "temperature": "101.3 F", "crp": 120}


@pytest.mark.parametrize("calculator", CALCULATORS)
def test_the_response_is_to_dict_and_fits_the_openapi_document(client, calculator):
    response = client.post(f"/api/v1/assess/{calculator}", json=SICK)
    assert response.json() == json.loads(json.dumps(assess(calculator, **SICK).to_dict()))
    assert response.headers["cache-control"] == "no-store"
    components = client.get("/api/openapi.json").json()["components"]
    for name, value in (("Result", response.json()), ("Patient", SICK)):
        jsonschema.validate(value, {"$ref": f"#/components/schemas/{name}", "components": components})
    assert components["schemas"]["Result"]["properties"].keys() == response.json().keys()


def test_a_list_gives_a_list_in_order(client):
    results = client.post(URL, json=[SICK | {"age": age} for age in (80, 20, 50)]).json()
    assert [result["inputs"]["age"] for result in results] == [80, 20, 50]
    assert client.post(URL, json=[]).json() == []


@pytest.mark.parametrize(
    ("change", "name", "words"),
    [
        ({"puls": 90}, "puls", "Did you mean pulse?"),
        ({"models": "/tmp"}, "models", "not a known input"),
        ({"spo2": 910}, "spo2", "“910” is not possible"),
        ({"spo2": 10**400}, "spo2", "not a usable number"),
        ({"spo2": float("inf")}, "spo2", "not a usable number"),
        ({"spo2": True}, "spo2", "not a usable number"),
        ({"sex": {"a": [1]}}, "sex", "is not one of"),
        ({"complaint": [1]}, "complaint", "is not text"),
        ({"age": None}, "age", "Age is needed"),
        ({"age": 130}, "age", "“130” is not possible"),
    ],
)
def test_a_bad_input_is_named_and_red_flags_still_come(client, change, name, words):
    response = client.post(URL, content=json.dumps(SICK | change))
    refusal = response.json()
    assert (response.status_code, refusal["inputs"]) == (422, [name])
    assert words in refusal["detail"]
    assert "SBP under 90" in refusal["red_flags"]
    assert refusal["model"].startswith("critical-illness shipped model")


def test_a_list_names_the_position_of_each_refused_patient_and_keeps_the_rest(client):
    response = client.post(URL, json=[SICK, SICK | {"xyz": 1}, 7])
    refusal = response.json()
    assert response.status_code == 422
    assert refusal["detail"].startswith("2 of 3 patients got no result. At position 1: “xyz”")
    assert [(each["position"], bool(each["red_flags"])) for each in refusal["refused"]] == [(1, True), (2, False)]
    assert [bool(result) for result in refusal["results"]] == [True, False, False]


def test_a_refusal_carries_the_triage_floor(client):
    sent = {"age": 60, "sbp": 60, "gcs": 3, "pulse": "fast"}
    alone, listed = client.post(URL, json=sent).json(), client.post(URL, json=[sent]).json()
    for refusal in (alone, listed, listed["refused"][0]):
        assert refusal["triage_floor"] in (1, 2) and refusal["floor_reasons"]


def test_nan_is_a_blank_as_it_is_in_python(client):
    assert "spo2" not in client.post(URL, content=json.dumps(SICK | {"spo2": float("nan")})).json()["inputs"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "not usable JSON"),
        (b"age=67", "not usable JSON"),
        (b"\xff\xfe{}", "not usable JSON"),
        (b"[" * 100_000, "recursion limit"),
        (b'{"age": ' + b"[" * 900 + b"]" * 900 + b"}", "recursion limit"),
        (b'{"age": ' + b"9" * 5000 + b"}", "not usable JSON"),
        (b'{"age": 1e999}', "not a usable number"),
        (b'{"complaint": "\\ud800"}', "not usable JSON"),
        (b'{"age": 67, "sbp": 84, "sbp": 120}', "“sbp” is given twice"),
        (b"null", "A patient is a JSON object"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_body_that_cannot_be_read_is_a_422(client, body, words):
    response = client.post(URL, content=body)
    assert response.status_code == 422
    assert words in response.json()["detail"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b" " * 5_000_001, "limit of 5 MB"),
        (iter([b" " * 1_000_000] * 6), "limit of 5 MB"),
        (json.dumps([SICK] * 1001), "1,001 patients; the limit is 1,000"),
        (json.dumps({f"x{number}": 1 for number in range(301)}), "301 different input names"),
    ],
    ids=["size", "chunked", "patients", "names"],
)
def test_limits(client, body, words):
    response = client.post(URL, content=body)
    assert response.status_code == 413
    assert words in response.json()["detail"]


def test_an_unknown_calculator_lists_the_known_ones(client):
    for response in (client.post("/api/v1/assess/sepsis", json=SICK), client.get("/api/v1/calculators/sepsis")):
        assert response.status_code == 404
        assert "Choose from critical-illness, trauma" in response.json()["detail"]


def test_a_list_is_worked_out_in_another_process_with_the_same_results(client, monkeypatch):
    alone = client.post(URL, json=SICK).json()
    monkeypatch.delattr(assessing, "assess_patient")
    assert client.post(URL, json=[SICK] * 4).json() == [alone] * 4


def test_with_the_queue_full_a_list_is_refused_at_once_and_one_patient_is_not(client, monkeypatch):
    monkeypatch.setattr(lanes, "MOST_WAITING", 0)
    refused = client.post(URL, json=[SICK] * 4)
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "10")
    assert client.post(URL, json=SICK).status_code == 200


def test_a_failure_logs_its_place_and_no_value(client, monkeypatch, caplog):
    def fail(model, patient):
        raise RuntimeError(patient.values)

    monkeypatch.setattr(assessing, "assess_patient", fail)
    response = client.post(URL, json=SICK | {"ferritin": 98765})
    assert response.status_code == 500
    assert "RuntimeError" in caplog.text and "in fail" in caplog.text
    assert "98765" not in caplog.text + response.text


def test_listings(client):
    calculators = client.get("/api/v1/calculators").json()
    assert [each["name"] for each in calculators] == list(CALCULATORS)
    assert all("age" in each["inputs"] and each["model_version"] in each["model"] for each in calculators)
    inputs = {each["name"]: each for each in client.get("/api/v1/inputs").json()}
    assert inputs.keys() == VARIABLES.keys()
    assert inputs["temperature"]["units"] == ["°C", "°F"]


def test_the_docs_page_loads_nothing_from_elsewhere(client):
    page = client.get("/api/docs").text
    assert "//" not in page
    for asset in ("swagger/swagger-ui-bundle.js", "swagger/swagger-ui.css", "openapi.json"):
        assert asset in page
        assert client.get(f"/api/{asset}").status_code == 200


def test_importing_the_routes_loads_nothing_heavy():
    code = "import sys, triage_models.server; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"fastapi", "pandas", "xgboost"} & set(modules)


@pytest.mark.parametrize("route", ["/api/v1/assess/trauma", "/cds-services/trauma"])
@pytest.mark.parametrize("name", ["setting", "era", "SBP"])
def test_an_input_in_the_query_is_refused_and_not_ignored(client, route, name):
    response = client.post(route, json=SICK, params={name: "major"})
    assert response.status_code == 422 and f"{name} would be ignored" in response.json()["detail"]


def test_a_gateways_own_query_is_passed_over(client):
    assert client.post(URL, json=SICK, params={"tenant": "north"}).status_code == 200
