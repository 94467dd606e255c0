import json
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from fhir_resources import (
    AT,
    PATIENT,
    before,
    bundle,
    concept,
    condition,
    content,
    is_loinc_code,
    observation,
    quantity,
)

from triage_models import InputError
from triage_models.clinical.patient import read_patient
from triage_models.exchange.fhir import read_bundle
from triage_models.exchange.fhir.answers import ANSWERS
from triage_models.exchange.fhir.codes import INPUT_OF, LOINC_OF_SNOMED
from triage_models.exchange.fhir.conditions import CONDITIONS
from triage_models.exchange.fhir.injuries import SNOMED_INJURIES

SNOMED = "http://snomed.info/sct"
PULSE = "8867-4"


def read(*resources):
    return read_bundle(content(PATIENT, *resources), at=AT)


def values(*resources):
    patient = read_patient(read(*resources).inputs)
    patient.raise_errors()
    return {name: value for name, value in patient.values.items() if name not in ("age", "sex")}


def only_reason(*resources):
    record = read(*resources)
    assert record.inputs == {"age": "67", "sex": "male"}
    (skipped,) = record.skipped
    return skipped.reason


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"status": "cancelled"}, "its status is “cancelled”"),
        ({"status": "entered-in-error"}, "its status is “entered-in-error”"),
        ({"status": None}, "it has no status"),
        ({"valueQuantity": None}, "it has no value"),
        ({"valueQuantity": None, "valueString": "fast"}, "“fast” is not a usable number"),
        ({"valueQuantity": quantity(900, "/min")}, "“900” is not possible"),
        ({"valueQuantity": quantity(True, "/min")}, "is not a usable number"),
        ({"valueQuantity": quantity(float("nan"), "/min")}, "is not a usable number"),
        ({"valueQuantity": quantity(10**400, "/min")}, "is not a usable number"),
        ({"effectiveDateTime": before(72)}, "older than the window of 12 hours"),
        ({"effectiveDateTime": before(-0.02)}, "after the assessment time"),
        ({"effectiveDateTime": "2024-02-29"}, "older than the window"),
        ({"effectiveDateTime": "2024-03-01T14:00:00"}, "has no time zone"),
        ({"effectiveDateTime": "0001-01-01T00:00:00+14:00"}, "not a usable time"),
        ({"effectiveDateTime": None}, "it has no time"),
        ({"effectiveDateTime": before(72), "issued": before(1)}, "older than the window"),
        ({"subject": {"reference": "Patient/11"}}, "about someone else"),
        ({"subject": {"reference": "Group/1"}}, "about someone else"),
        ({"subject": {"identifier": {"system": "mrn", "value": "7"}}}, "about someone else"),
        ({"focus": [{"display": "fetus"}]}, "other than the patient"),
        ({"modifierExtension": [{"url": "urn:x"}]}, "modifier extension"),
        ({"code": concept(PULSE, "urn:local")}, "no LOINC code"),
    ],
)
def test_an_observation_is_skipped_with_the_reason(fields, reason):
    assert reason in only_reason(observation(PULSE, 80, "/min", **fields))


@pytest.mark.parametrize(
    "fields",
    [
        {"effectiveDateTime": "2024-03-01"},
        {"effectiveDateTime": "2024-03-02T01:00:00+11:00"},
        {"effectiveDateTime": None, "effectivePeriod": {"start": before(1)}},
        {"effectiveDateTime": None, "issued": before(1)},
        {"status": "preliminary"},
        {"subject": None},
        {"subject": {"reference": "https://ehr.example/fhir/Patient/1/_history/3"}},
        {"valueQuantity": {"value": 80}},
        {"valueQuantity": quantity(80, "{beats}/min")},
        {"valueQuantity": {"value": 80, "unit": "beats/minute"}},
        {"valueQuantity": None, "valueInteger": 80},
    ],
)
def test_ordinary_variations_are_read(fields):
    assert values(observation(PULSE, 80, "/min", **fields)) == {"pulse": 80}


@pytest.mark.parametrize(("code", "unit", "hours"), [(PULSE, "/min", 12), ("1988-5", "mg/L", 24)])
def test_windows_end_where_stated(code, unit, hours):
    assert values(observation(code, 80, unit, hours))
    assert not values(observation(code, 80, unit, hours + 0.01))


def test_the_newest_valid_value_wins_in_any_order():
    pulses = [observation(PULSE, 70, "/min", 3), observation(PULSE, 90, "/min", 2)]
    pulses += [observation(PULSE, 50, "/min", 1, status="cancelled"), observation(PULSE, 900, "/min", 4)]
    assert values(*pulses) == values(*reversed(pulses)) == {"pulse": 90}
    assert len(read(*pulses).skipped) == 3


def test_of_one_time_a_correction_wins_and_then_the_worse():
    arms = [observation("8480-6", 120, "mm[Hg]"), observation("8480-6", 85, "mm[Hg]")]
    assert values(*arms) == values(*reversed(arms)) == {"sbp": 85}
    assert values(*arms, observation("8480-6", 130, "mm[Hg]", status="corrected")) == {"sbp": 130}


def test_an_overtaken_value_gives_way_instead_of_blocking_the_result():
    assert values(observation("8462-4", 80, "mm[Hg]", 2), observation("8480-6", 60, "mm[Hg]")) == {"sbp": 60}
    voice = observation("67775-7", valueCodeableConcept=concept("LA17108-4"))
    assert values(observation("9269-2", 15, "{score}", 2), voice) == {"avpu": "V"}
    slip = (observation("8462-4", 80, "mm[Hg]"), observation("8480-6", 60, "mm[Hg]"))
    assert values(*slip) == {"sbp": 60}
    assert read(*slip).unread == {"DBP 80 in the record was not used": "dbp"}


@pytest.mark.parametrize(
    ("code", "value", "unit", "expected"),
    [
        ("8310-5", 101.3, "[degF]", {"temperature": 38.5}),
        ("48065-7", 0.8, "ug/mL{FEU}", {"d_dimer": 800}),
        ("48066-5", 400, "ng/mL", {"d_dimer": 800}),
        ("48066-5", 0.4, "mg/L{DDU}", {"d_dimer": 800}),
        ("3091-6", 30.03, "mg/dL", {"urea": 5}),
        ("22664-7", 5, "mmol/L", {"urea": 5}),
        ("3094-0", 14, "mg/dL", {"bun": 14}),
        ("14682-9", 88.4, "umol/L", {"creatinine": 1}),
        ("2276-4", 1.234, "ng/mL", {"ferritin": 1.234}),
        ("777-3", 444, "10*3/uL", {"platelets": 444}),
        ("711-2", 0, "10*9/L", {"eosinophils": 0}),
        ("2532-0", 300, "[IU]/L", {"ldh": 300}),
        ("9269-2", 13, "1", {"gcs": 13}),
        ("3151-8", 2, "L/min", {"oxygen_flow": 2, "on_oxygen": True}),
        ("3151-8", 0, "L/min", {"oxygen_flow": 0, "on_oxygen": False}),
        ("75636-1", 2, "{score}", {"triage_level": "2"}),
    ],
)
def test_code_and_unit_give_the_quantity(code, value, unit, expected):
    assert values(observation(code, value, unit)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("code", "measured", "words"),
    [
        ("731-0", quantity(20, "%"), "Lymphocytes (entry 1): the unit “%” disagrees with LOINC 731-0"),
        ("2160-0", quantity(88, "umol/L"), "disagrees with LOINC 2160-0, which takes mg/dL"),
        ("22664-7", quantity(30, "mg/dL"), "which takes mmol/L"),
        ("48065-7", quantity(400, "ng/mL{DDU}"), "disagrees with LOINC 48065-7"),
        ("48066-5", quantity(400, "ng/mL{FEU}"), "disagrees with LOINC 48066-5"),
        ("48065-7", quantity(0.8, "ng/mL"), "Is it in mg/L FEU?"),
        ("1988-5", quantity(12, "mg/L") | {"unit": "mg/dL"}, "two units"),
    ],
)
def test_a_code_and_unit_that_disagree_are_a_named_refusal(code, measured, words):
    record = read(observation(code, valueQuantity=measured))
    (error,) = record.errors
    assert words in str(error)
    assert error.fields == (INPUT_OF[code],)
    assert INPUT_OF[code] not in record.inputs


def test_an_older_value_does_not_stand_in_for_a_refused_one():
    assert "crp" not in read(observation("1988-5", 5, "mg/L", 3), observation("1988-5", 200, "%")).inputs
    assert not read(observation("1988-5", 5, "mg/L"), observation("1988-5", 200, "%", 3)).errors


def test_laboratory_oddities():
    below = observation("33959-8", valueQuantity=quantity(0.05, "ng/mL", comparator="<"))
    assert read(below).inputs["procalcitonin"] == "<0.05"
    assert "no unit" in only_reason(observation("1988-5", valueQuantity={"value": 12}))
    assert "another scale" in only_reason(observation("14805-6", 600, "U/L"))


def test_a_gcs_is_added_up_from_all_three_parts():
    motor = observation("9268-4", valueCodeableConcept=concept("LA6565-1"))
    parts = [observation("9267-6", 2, "{score}"), observation("9270-0", valueInteger=3), motor]
    assert values(*parts) == {"gcs": 9}
    assert read(motor).unread == {"the newest GCS lacks one of its three parts": "gcs"}
    assert "from 1 to 4" in only_reason(observation("9267-6", 5, "{score}"))


def test_conditions_say_yes_and_never_no():
    old = {"onsetDateTime": "2001"}
    listed = [condition("E11.9", **old), condition("38341003", SNOMED, **old), condition("J45.20"), condition("E66.3")]
    assert values(*listed) == {"diabetes": True, "hypertension": True}


def test_injuries_are_gathered():
    injuries = [condition("S06.5X0A"), condition("S22.4", onsetDateTime=None), condition("S06.5X0A", id="again")]
    assert read(*injuries).inputs["icd10"] == "S06.5X0A, S22.4"


@pytest.mark.parametrize(
    ("resource", "reason"),
    [
        (condition("S06.5", verificationStatus=concept("refuted")), "is refuted"),
        (condition("E11", verificationStatus=concept("entered-in-error")), "is entered-in-error"),
        (condition("C50.9", clinicalStatus=concept("remission")), "is remission"),
        (condition("I50", abatementDateTime="2020"), "it ended"),
        (condition("S06.5", hours=73), "older than the window of 72 hours"),
        (condition("S06.5", onsetDateTime="2019", recordedDate=before(1)), "older than the window"),
        (condition("S06.5", onsetDateTime=None, onsetString="as a child"), "may be old"),
        (condition("S0"), "not an ICD-10 code"),
        (condition("Z34.9", hours=24 * 400), "window of 300 days"),
        (condition("E11", hours=-48), "after the assessment time"),
        (condition("E11", subject={"reference": "Patient/2"}), "someone else"),
        (condition("E11", "urn:local"), "no code"),
    ],
)
def test_a_condition_is_skipped_with_the_reason(resource, reason):
    assert reason in only_reason(resource)


def test_an_injury_that_has_since_healed_counts_at_an_earlier_time():
    healed = condition("S22.4", clinicalStatus=concept("resolved"), abatementDateTime="2024-05-01")
    assert read(healed).inputs["icd10"] == "S22.4"


@pytest.mark.parametrize(("born", "age"), [("2006-03-01", "18"), ("2006-03-02", "17"), ("1950", "74")])
def test_age_is_in_completed_years_at_the_assessment(born, age):
    assert read_bundle(content(PATIENT | {"birthDate": born}), at=AT).inputs["age"] == age


def test_another_gender_is_a_blank():
    record = read_bundle(content(PATIENT | {"gender": "other"}), at=AT)
    assert "sex" not in record.inputs
    assert "“other” is not one of female, male" in record.skipped[0].reason


@pytest.mark.parametrize(
    "resources",
    [
        (PATIENT, PATIENT | {"id": "2"}),
        (PATIENT, bundle(PATIENT | {"birthDate": "1990"})),
        (observation(PULSE, 80, "/min"), observation(PULSE, 80, "/min", subject={"reference": "Patient/2"})),
    ],
)
def test_two_patients_are_refused(resources):
    with pytest.raises(InputError, match="more than one patient"):
        read_bundle(content(*resources), at=AT)


def test_one_patient_repeated_by_nested_searches_is_read():
    assert values(bundle(PATIENT, observation(PULSE, 80, "/min"))) == {"pulse": 80}


def test_an_observation_without_a_subject_is_not_used_once_others_are_named():
    other = observation(PULSE, 80, "/min", subject={"reference": "Patient/2"})
    assert values(other, observation("9279-1", 30, "/min", subject=None)) == {}


def test_the_assessment_time_is_now_and_allows_for_a_fast_clock():
    now = datetime.now(UTC)
    pulses = [observation(PULSE, value, "/min", hours, now) for value, hours in ((70, 1), (140, -0.02), (60, -1))]
    assert read_bundle(content(PATIENT, *pulses)).inputs["pulse"] == "140"


@pytest.mark.parametrize(
    ("text", "at", "words"),
    [
        (b"<Bundle/>", None, "not usable JSON"),
        (b"[]", None, "no resourceType"),
        (b'{"resourceType": "Bundle", "entry": 3}', None, "not valid FHIR R4 at entry"),
        (b" " * 50_000_001, None, "limit of 50 MB"),
        (content(PATIENT), "2024-03-01", "not a date with a time"),
        (content(PATIENT), "yesterday", "not a date with a time"),
    ],
    ids=lambda value: str(value[:20] if value else value),
)
def test_what_cannot_be_read_is_refused(text, at, words):
    with pytest.raises(InputError, match=words):
        read_bundle(text, at=at)


def test_a_bundle_may_be_parsed_already():
    text = content(PATIENT, observation("8867-4", 140, "/min"))
    assert read_bundle(json.loads(text), at=AT) == read_bundle(text, at=AT)
    for wrong, words in ((Path("a.json"), "bytes, text or a dict"), ({"resourceType": {1}}, "not usable JSON")):
        with pytest.raises(InputError, match=words):
            read_bundle(wrong)
    with pytest.raises(InputError, match="not a date with a time"):
        read_bundle(text, at=date(2024, 3, 1))


def test_a_byte_order_mark_is_passed_over():
    assert read_bundle(b"\xef\xbb\xbf" + content(PATIENT), at=AT).inputs["sex"] == "male"


def test_every_loinc_code_has_its_check_digit():
    assert [code for code in INPUT_OF if not is_loinc_code(code)] == []
    assert not is_loinc_code("8867-5")


def test_every_snomed_concept_has_its_verhoeff_check_digit():
    answers = [code for answers in ANSWERS.values() for code in answers if code.isdigit()]
    listed = (*(concepts for _, concepts in CONDITIONS.values()), *SNOMED_INJURIES.values(), *LOINC_OF_SNOMED, *answers)
    for code in " ".join(listed).split():
        check = 0
        for place, digit in enumerate(map(int, reversed(code))):
            for _ in range(place % 8):
                digit = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)[digit]
            turn = (check + digit if check < 5 else check - digit) % 5
            check = turn + 5 * ((check < 5) != (digit < 5))
        assert check == 0, code
