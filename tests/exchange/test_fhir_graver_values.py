"""A grave value is never passed over for the words around it, nor hidden by a value that should not count."""

import pytest
from fhir_resources import AT, PATIENT, SUBJECT, before, concept, condition, content, observation

from triage_models.exchange.fhir import read_bundle
from triage_models.inference.library import load_model

SOMEONE_ELSE = {"reference": "Patient/2"}
WOMAN = PATIENT | {"gender": "female", "birthDate": "1994-05-04"}


def read(*resources, patient=PATIENT):
    return read_bundle(content(patient, *resources), at=AT)


def named(text, value=None, unit="", **fields):
    return observation("", value, unit, code={"text": text}, **fields)


def visit(**fields):
    own = {"resourceType": "Encounter", "status": "in-progress", "subject": SUBJECT}
    return own | {"period": {"start": before(1)}, **fields}


@pytest.mark.parametrize(
    "newer",
    [
        observation("6301-6", 1.0, subject=SOMEONE_ELSE),
        observation("6301-6", 1.0, status="unknown"),
        named("Dose by INR", 3),
    ],
)
def test_only_a_sound_result_replaces_an_older_one_that_has_no_field(newer):
    assert "INR 8.2" in " ".join(read(observation("6301-6", 8.2, hours=3), newer).unread)


def test_the_death_of_another_subject_is_not_said_of_this_patient():
    died = visit(subject=SOMEONE_ELSE, hospitalization={"dischargeDisposition": concept("exp", "urn:x")})
    (said,) = read(died).unread
    assert "this patient has died" not in said


@pytest.mark.parametrize("words", ["Air entrainment mask", "Room air, now non-rebreather 15L"])
def test_a_mask_is_not_room_air(words):
    assert read(named("O2 device", valueString=words)).inputs["on_oxygen"] == "yes"


def test_a_value_about_a_diagnosis_is_the_patient_s():
    newer = observation("9269-2", 6, focus=[{"reference": "Condition/1"}])
    assert read(observation("9269-2", 15, hours=3), newer).inputs["gcs"] == "6"


def test_a_target_beside_the_name_does_not_make_the_value_a_target():
    assert "spo2" in read(named("SpO2 (target 94-98%)", 78, "%")).unread.values()
    assert not read(named("SpO2 target", 88, "%")).unread


@pytest.mark.parametrize(("gcs", "avpu"), [(14, "V"), (13, "P"), (10, "U")])
def test_an_older_gcs_does_not_answer_for_a_patient_who_has_since_sunk(gcs, avpu):
    inputs = read(observation("9269-2", gcs, hours=6), observation("67775-7", valueString=avpu)).inputs
    assert inputs["avpu"] == avpu and "gcs" not in inputs


@pytest.mark.parametrize(
    ("code", "words", "points"),
    [
        ("9267-6", "Does not open spontaneously", None),
        ("9270-0", "Oriented to person only", None),
        ("9270-0", "Oriented x1", None),
        ("9270-0", "Oriented x3", "5"),
        ("9268-4", "Obeys commands (6)", "6"),
        ("9268-4", "No response to pain", "1"),
        ("9268-4", "Flexion to pain", "3"),
    ],
)
def test_a_part_of_the_gcs_in_words(code, words, points):
    inputs = read(observation(code, valueString=words)).inputs
    assert next((text for name, text in inputs.items() if name.startswith("gcs")), None) == points


@pytest.mark.parametrize(
    ("priority", "level"),
    [
        (concept("LA21567-5") | {"text": "ESI resuscitation"}, "1"),
        ({"text": "Triage (5-level): 1"}, None),
        ({"text": "Triage: resuscitation"}, None),
        ({"text": "Immediate"}, None),
        ({"coding": [{"system": "urn:manchester-triage", "code": "VU", "display": "Very urgent"}]}, "2"),
    ],
)
def test_a_visit_s_priority_is_its_level_or_is_named(priority, level):
    record = read(visit(priority=priority))
    assert record.inputs.get("triage_level") == level
    assert ("triage_level" in record.unread.values()) == (level is None)


def test_a_priority_that_is_no_triage_level_is_passed_over():
    assert not read(visit(priority={"coding": [{"code": "UR", "display": "urgent"}]})).unread


@pytest.mark.parametrize(
    ("resource", "name", "text"),
    [
        (named("Manchester triage category", valueString="Orange"), "triage_level", "2"),
        (named("Manchester triage category", valueString="Blue"), "triage_level", "5"),
        (observation("11283-9", valueString="Very urgent"), "triage_level", None),
        (observation("11283-9", valueString="Blue"), "triage_level", None),
        (observation("67775-7", valueString="Rousable to voice"), "avpu", "V"),
        (observation("48065-7", valueString="Greater than 2500 ng/mL"), "d_dimer", "Greater than 2500 ng/mL FEU"),
    ],
)
def test_values_in_words(resource, name, text):
    record = read(resource)
    assert record.inputs.get(name) == text and bool(record.unread) == (text is None)


def test_a_gestational_age_of_today_raises_the_flags_of_late_pregnancy():
    vitals = observation("8480-6", 120, "mm[Hg]"), observation("8867-4", 80, "/min")

    def flags(weeks):
        record = read(*vitals, condition("S52.501A"), observation("11884-4", weeks, "wk"), patient=WOMAN)
        assert record.inputs["pregnant"] == "yes" and not record.unread
        return set(record.assess(load_model("trauma")).red_flags)

    assert flags(32.5) > flags(9)


@pytest.mark.parametrize(
    ("patient", "resources"),
    [
        (WOMAN, [condition("S52.501A"), observation("11884-4", 32, "wk", hours=500)]),
        (WOMAN, [condition("S52.501A"), observation("11884-4", 32, "d")]),
        (WOMAN, [observation("11884-4", 32, "wk")]),
        (WOMAN | {"birthDate": "2024-02-20"}, [condition("S52.501A"), observation("18185-9", 32, "wk")]),
    ],
    ids=["old", "in days", "no reason for the visit", "a baby's own"],
)
def test_any_other_gestational_age_is_no_complaint(patient, resources):
    record = read(*resources, patient=patient)
    assert record.unread and "complaint" not in record.inputs
