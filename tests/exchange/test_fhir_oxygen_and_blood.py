"""Oxygen, glucose and lactate move triage's risk, so a record gives the form's result or says what it left out."""

import pytest
from fhir_resources import AT, PATIENT, SUBJECT, before, concept, content, observation, quantity

from triage_models import assess
from triage_models.exchange.fhir import read_bundle
from triage_models.inference.library import load_model

SNOMED = "http://snomed.info/sct"
FORM = {"age": 67, "sex": "male", "complaint": "cough", "pulse": 96, "sbp": 124, "respiratory_rate": 20, "spo2": 95}
VITALS = (
    observation("8661-1", valueString="cough"),
    observation("8867-4", 96, "/min"),
    observation("8480-6", 124, "mm[Hg]"),
    observation("9279-1", 20, "/min"),
    observation("59408-5", 95, "%"),
    observation("8310-5", 37.6, "Cel"),
)


def read(*resources):
    return read_bundle(content(PATIENT, *VITALS, *resources), at=AT)


def named(text, value=None, unit="", **fields):
    return observation("", value, unit, code={"text": text}, **fields)


def snomed(code, value, unit):
    return observation("", value, unit, code=concept(code, SNOMED))


def device(words, hours=1):
    return named("O2 Device", valueString=words, hours=hours)


def flow(litres):
    return observation("3151-8", litres, "L/min", hours=3)


def done(kind, **fields):
    return {"resourceType": kind, "status": "completed", "subject": SUBJECT, **fields}


def given(litres):
    oxygen = {"medicationCodeableConcept": {"text": "Oxygen"}, "dosage": {"rateQuantity": quantity(litres, "L/min")}}
    return done("MedicationAdministration", effectiveDateTime=before(1), **oxygen)


def ordered(words):
    return done("ServiceRequest", status="active", intent="order", code={"text": words}, authoredOn=before(1))


def oximetry(**fields):
    return observation("59408-5", 95, "%", hours=0.5, **fields)


@pytest.mark.parametrize(
    ("resource", "typed"),
    [
        *(
            (observation(code, 48, "mg/dL"), {"glucose": 48})
            for code in ("2345-7", "41653-7", "2340-8", "41651-1", "41652-9", "74774-1", "1558-6")
        ),
        *(
            (observation(code, 24, "mmol/L"), {"glucose": "24 mmol/L"})
            for code in ("14749-6", "14743-9", "72516-8", "39480-9", "39481-7", "51596-5", "77135-2", "14771-0")
        ),
        (snomed("997671000000106", 2.4, "mmol/L"), {"glucose": "2.4 mmol/L"}),
        (observation("2519-7", 4.6, "mmol/L"), {"lactate": 4.6}),
        (observation("30242-2", 41, "mg/dL"), {"lactate": "41 mg/dL"}),
        (oximetry(component=[{"code": concept("3151-8"), "valueQuantity": quantity(6, "L/min")}]), {"oxygen_flow": 6}),
        (named("O2 Flow Rate (L/min)", 8), {"oxygen_flow": 8}),
        (named("FiO2 (%)", 60), {"fio2": 60}),
        (snomed("371825009", 4, "L/min"), {"oxygen_flow": 4}),
        (snomed("371825009", 35, "%"), {"fio2": 35}),
        (device("Nasal cannula 4 L/min"), {"oxygen_flow": 4}),
        (device("OxyMask"), {"on_oxygen": "yes"}),
        (device("Simple face mask (physical object)"), {"on_oxygen": "yes"}),
    ],
)
def test_a_record_gives_the_result_of_the_form(resource, typed):
    record, form = read(resource), assess("critical-illness", **FORM, temperature=37.6, **typed)
    result = record.assess(load_model("critical-illness"))
    assert not record.unread
    assert result.risk == pytest.approx(form.risk)
    assert (result.red_flags, result.provisional) == (form.red_flags, "on_oxygen" in typed)


@pytest.mark.parametrize(
    ("resources", "cause"),
    [
        ((flow(2), device("Nasal cannula", 3), device("Non-rebreather mask")), "older than “Non-rebreather mask”"),
        ((flow(15), device("Non-rebreather mask", 3), device("Nasal cannula")), "older than “Nasal cannula”"),
        ((flow(2), ordered("High flow nasal cannula")), "older than “High flow nasal cannula”"),
        ((flow(2), oximetry(note=[{"text": "now on 6L NC"}])), "Oxygen flow 6"),
        ((flow(2), given(6)), "Oxygen flow 6"),
        ((flow(2), named("O2 Liters per Minute", 6)), "Oxygen flow 6"),
        ((named("Accu-Chek", 41, "mg/dL"),), "Glucose 41"),
        ((named("Fingerstick Blood Sugar", 41, "mg/dL"),), "Glucose 41"),
        ((named("BM", 2.3, "mmol/L", category=[concept("vital-signs", "urn:x")]),), "“BM”"),
        ((named("Lac Ven POC", 4.4, "mmol/L"),), "Lactate 4.4"),
        ((named("Patient Acuity", valueString="2"),), "Triage level 2"),
    ],
)
def test_what_was_not_read_is_named(resources, cause):
    result = read(*resources).assess(load_model("critical-illness"))
    assert result.provisional
    assert cause in " ".join(result.notes)


@pytest.mark.parametrize(
    "resources",
    [
        (flow(2), device("Nasal cannula")),
        (flow(8), device("Simple mask", 2.95)),
        (flow(8), device("Simple mask", 3), device("Simple mask")),
        (flow(8), device("Simple mask", 3), ordered("Oxygen therapy")),
        (flow(2), ordered("Oxygen therapy, up to 6 L/min")),
        (flow(2), given(2)),
        (named("Estimated Average Glucose", 114, "mg/dL"),),
        (named("Lac length", 3, "cm"),),
        (done("Procedure", code={"text": "Face mask (physical object)"}, performedDateTime=before(1)),),
    ],
)
def test_routine_charting_is_settled(resources):
    assert not read(*resources).unread
