"""Records in the shapes that servers send, with fictional values."""

import json

from fhir_resources import AT, before, bundle, concept, quantity

from triage_models.exchange.fhir import read_bundle
from triage_models.inference.library import load_model

LOINC, SNOMED = "http://loinc.org", "http://snomed.info/sct"
VITAL_SIGNS = [concept("vital-signs", "http://terminology.hl7.org/CodeSystem/observation-category")]
ACTIVE = concept("active", "http://terminology.hl7.org/CodeSystem/condition-clinical")


def coded(text, *codings):
    return {"coding": [{"system": system, "code": code} for system, code in codings], "text": text}


def person(id):
    return {"resourceType": "Patient", "id": id, "gender": "female", "birthDate": "1949-07-02"}


def vital(subject, code, **fields):
    common = {"resourceType": "Observation", "status": "final", "category": VITAL_SIGNS}
    return common | {"code": code, "subject": {"reference": subject}, "effectiveDateTime": before(1)} | fields


def search(base, *resources, outcomes=()):
    entries = [
        {"fullUrl": f"{base}/{each['resourceType']}/{each.get('id', place)}", "resource": each}
        for place, each in enumerate(resources)
    ]
    entries += [{"resource": each, "search": {"mode": "outcome"}} for each in outcomes]
    links = [{"relation": "self", "url": base}]
    return {"resourceType": "Bundle", "type": "searchset", "total": len(resources), "link": links, "entry": entries}


def read(whole):
    record = read_bundle(json.dumps(whole), at=AT)
    assert (record.inputs["age"], record.inputs["sex"]) == ("74", "female")
    return record, {name: text for name, text in record.inputs.items() if name not in ("age", "sex")}


def test_epic_has_its_own_codes_first_and_a_warning_for_an_empty_search():
    base, me, flowsheet = (
        "https://ehr.example/api/FHIR/R4",
        "Patient/eXy.Z3",
        "urn:oid:1.2.840.114350.1.13.0.1.7.2.707679",
    )
    pressure = coded("BP", (flowsheet, "5"), (LOINC, "55284-4"), (LOINC, "85354-9"), (LOINC, "8716-3"))
    parts = [
        {"code": coded("Systolic blood pressure", (LOINC, "8480-6")), "valueQuantity": quantity(86, "mm[Hg]")},
        {"code": coded("Diastolic blood pressure", (LOINC, "8462-4")), "valueQuantity": quantity(52, "mm[Hg]")},
    ]
    breathing = coded("Resp", (flowsheet, "9"), (LOINC, "8716-3"), (LOINC, "9279-1"))
    nothing = {"resourceType": "OperationOutcome", "issue": [{"severity": "warning", "code": "processing"}]}
    injury = coded(
        "Subdural hematoma",
        ("http://hl7.org/fhir/sid/icd-9-cm", "852.20"),
        (SNOMED, "95453001"),
        ("http://hl7.org/fhir/sid/icd-10-cm", "S06.5XAA"),
    )
    diagnosis = {"resourceType": "Condition", "clinicalStatus": ACTIVE, "code": injury, "recordedDate": "2024-03-01"}
    record, inputs = read(
        bundle(
            person("eXy.Z3"),
            search(
                base,
                vital(me, pressure, component=parts),
                vital(me, breathing, valueQuantity=quantity(28, "/min")),
                vital(me, coded("Weight", (flowsheet, "14")), valueQuantity={"value": 65, "unit": "kg"}),
            ),
            search(base, outcomes=[nothing]),
            search(base, diagnosis | {"subject": {"reference": me}}),
        )
    )
    assert inputs == {"sbp": "86", "dbp": "52", "respiratory_rate": "28", "icd10": "S06.5XAA"}
    assert not record.unread
    assert record.assess(load_model("trauma")).triage_floor


def test_oracle_health_has_several_loinc_codes_and_oxygen_as_a_component():
    base, me, events = "https://ehr.example/r4/tenant", "Patient/127", "https://fhir.cerner.com/tenant/codeSet/72"
    axillary = coded("Temperature Axillary", (events, "703535"), (LOINC, "8328-7"), (LOINC, "8310-5"))
    oximetry = coded("SpO2", (events, "3623994"), (LOINC, "2708-6"), (LOINC, "59408-5"))
    flow = {"code": coded("Oxygen Flow Rate", (events, "703569"), (LOINC, "3151-8"))}
    observations = search(
        base,
        vital(me, axillary, valueQuantity=quantity(39.1, "Cel") | {"unit": "degC"}),
        vital(
            me, oximetry, valueQuantity=quantity(91, "%"), component=[flow | {"valueQuantity": quantity(7, "L/min")}]
        ),
        vital(me, coded("Peripheral Pulse Rate", (events, "703511")), valueQuantity={"value": 128, "unit": "bpm"}),
    )
    record, inputs = read(bundle(search(base, person("127")), observations))
    assert inputs == {"temperature": "39.1 °C", "spo2": "91", "oxygen_flow": "7", "on_oxygen": "yes"}
    assert record.unread == {"Pulse 128 in the record was not used": "pulse"}


def test_hapi_answers_a_batch_with_searches_and_versioned_references():
    base = "http://ehr.example/baseR4"
    crp = vital(f"{base}/Patient/9/_history/2", concept("1988-5"), id="c", valueQuantity=quantity(140, "mg/L"))
    del crp["effectiveDateTime"]
    report = {"resourceType": "DiagnosticReport", "id": "r", "status": "final", "effectiveDateTime": before(5)}
    answers = [
        search(base, person("9")),
        search(base, report | {"result": [{"reference": f"{base}/Observation/c"}]}, crp),
    ]
    entries = [{"resource": each, "response": {"status": "200 OK"}} for each in answers]
    record, inputs = read({"resourceType": "Bundle", "type": "batch-response", "entry": entries})
    assert (inputs, record.unread) == ({"crp": "140 mg/L"}, {})
    assert record.used[-1].time.isoformat() == before(5)


def test_synthea_is_a_transaction_of_uuids_with_snomed_conditions():
    me = "urn:uuid:0f0e0d0c-0000-4000-8000-000000000001"
    about = {"subject": {"reference": me}}
    hip = coded("Closed fracture of hip (disorder)", (SNOMED, "359817006"))
    resources = [
        {"resourceType": "Encounter", "status": "finished", "period": {"start": before(9000)}, "reasonCode": [hip]},
        {"resourceType": "Condition", "clinicalStatus": ACTIVE, "code": hip, "onsetDateTime": before(2)},
        {"resourceType": "Condition", "code": coded("Prediabetes", (SNOMED, "714628002")), "onsetDateTime": "2011"},
        {"resourceType": "Claim", "status": "active"},
        vital(me, concept("72166-2"), valueCodeableConcept=concept("266919005", SNOMED)),
        vital(me, concept("48065-7"), valueQuantity=quantity(1.3471, "ug/mL")),
    ]
    entries = [{"fullUrl": f"urn:uuid:{place}", "resource": each | about} for place, each in enumerate(resources)]
    entries.append({"fullUrl": me, "resource": person(me[9:])})
    record, inputs = read({"resourceType": "Bundle", "type": "transaction", "entry": entries})
    assert (inputs, record.unread) == ({"icd10": "S72.0", "smoker": "no", "d_dimer": "1.3471 mg/L FEU"}, {})


def test_us_core_may_send_empty_oxygen_components_and_a_pregnancy_status():
    me, absent = "Patient/example", concept("unknown", "http://terminology.hl7.org/CodeSystem/data-absent-reason")
    empty = [{"code": concept(code), "dataAbsentReason": absent} for code in ("3151-8", "3150-0")]
    oximetry = coded("oxygen_saturation", (LOINC, "2708-6"), (LOINC, "59408-5"))
    record, inputs = read(
        bundle(
            person("example"),
            vital(me, oximetry, valueQuantity=quantity(93, "%") | {"unit": "%O2"}, component=empty),
            vital(me, concept("82810-3"), valueCodeableConcept=concept("60001007", SNOMED)),
        )
    )
    assert (inputs, record.unread) == ({"spo2": "93", "pregnant": "no"}, {})


def test_uk_core_charts_news2_in_snomed_ct_with_a_finding_as_the_code():
    me = "Patient/uk"
    news2 = coded("NEWS2 (National Early Warning Score 2) total score", (SNOMED, "1104051000000101"))
    points = {"code": coded("NEWS2 - pulse score", (SNOMED, "1104351000000103")), "valueQuantity": quantity(1, "1")}
    record, inputs = read(
        bundle(
            person("uk"),
            vital(me, concept("364075005", SNOMED), valueQuantity=quantity(104, "/min")),
            vital(me, concept("1104441000000107", SNOMED), valueCodeableConcept=concept("130987000", SNOMED)),
            vital(me, coded("Breathing room air", (SNOMED, "722742002"))),
            vital(me, news2, valueQuantity=quantity(4, "{ScoreOf}"), component=[points]),
            vital(me, coded("Serum sodium level", (SNOMED, "1000661000000107")), valueQuantity=quantity(139, "mmol/L")),
        )
    )
    assert (inputs, record.unread) == ({"pulse": "104", "avpu": "C", "on_oxygen": "no"}, {})


def test_isik_has_three_codings_german_units_and_marked_diagnoses():
    me, devices = "Patient/de", "urn:iso:std:iso:11073:10101"
    coma = coded("Glasgow Coma Score", (LOINC, "9269-2"), (SNOMED, "248241002"), (devices, "153728"))
    answers = {"9267-6": "LA6554-5", "9270-0": "LA6558-6", "9268-4": "LA6565-1"}
    parts = [{"code": concept(code), "valueCodeableConcept": concept(answer)} for code, answer in answers.items()]
    saturation = coded("Sauerstoffsättigung", (LOINC, "2708-6"), (SNOMED, "442476006"), (devices, "150324"))
    flow = {
        "code": coded("Sauerstoffflussrate", (LOINC, "3151-8"), (SNOMED, "427081008")),
        "valueQuantity": quantity(2, "L/min") | {"unit": "Liter pro Minute"},
    }
    injury = coded("Traumatische subdurale Blutung", ("http://fhir.de/CodeSystem/bfarm/icd-10-gm", "S06.5 G"))
    record, inputs = read(
        bundle(
            person("de"),
            vital(me, coma, valueQuantity=quantity(8, "1") | {"unit": "Punktwert"}, component=parts),
            vital(me, saturation, valueQuantity=quantity(93, "%"), component=[flow]),
            {"resourceType": "Condition", "code": injury, "subject": {"reference": me}, "recordedDate": before(1)},
        )
    )
    assert inputs == {"gcs": "8", "spo2": "93", "oxygen_flow": "2", "on_oxygen": "yes", "icd10": "S06.5"}
    assert not record.unread
