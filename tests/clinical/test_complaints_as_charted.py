"""Complaints as they are charted in several countries, and the numbers and states that they hold."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage_models.clinical.complaints import COMPLAINTS, read_complaint, without_complaint

LINES = Path(__file__).with_name("complaints_as_charted.txt").read_text(encoding="utf-8").splitlines()
CASES = [line.split(" | ") for line in LINES if not line.startswith("#")]


def holds(expected, reading):
    keys = {complaint.key for complaint in reading.complaints}
    if expected == "!":
        return any(complaint.red_flag for complaint in reading.complaints)
    if expected.startswith("-"):
        return expected[1:] not in keys
    if expected.startswith("@"):
        name = expected[1:]
        if name.isdecimal():
            return reading.gestation_weeks == int(name)
        return name in dict(reading.values) or getattr(reading, name)
    return bool(keys.intersection(expected.split("/")))


def test_charted_complaints_are_read_and_flagged_only_when_grave():
    wrong = []
    for text, expected in CASES:
        reading = read_complaint(text.replace("\\t", "\t").replace("\\n", "\n"))
        wrong += [(text, each) for each in expected.split() if not holds(each, reading)]
        if "!" not in expected and holds("!", reading):
            wrong.append((text, "flagged"))
    assert wrong == []


@pytest.mark.parametrize(
    ("text", "name", "amounts"),
    [("Hb 4.5", "hemoglobin", [4.5]), ("Hb 45", "hemoglobin", [4.5]), ("Hb from 12 to 6", "hemoglobin", [12, 6]),
     ("sugar 40", "glucose", [40]), ("BM 2.1", "glucose", [37.83]), ("RBS 25", "glucose", [25]),
     ("BGL 25", "glucose", [450.4]), ("glucose=3 mmol/L", "glucose", [54.05]), ("DKA, sugar 30", "glucose", [540.48]),
     ("lactate 6", "lactate", [6]), ("lactate 45 mg/dL", "lactate", [5]), ("INR 9", "inr", [9]),
     ("K+ 7.1", "potassium", [7.1]), ("Na 118", "sodium", [118]), ("plt 18,000", "platelets", [18]),
     ("BP 70/40", "dbp", [40]), ("80/P", "sbp", [80]), ("sats 95 dropping to 80", "spo2", [95, 80]),
     ("82% RA", "spo2", [82]), ("HR 130 T 38,5", "temperature", [38.5]), ("fever 104", "temperature", [40]),
     ("E2VtM4", "gcs", [7]), ("GCS 3T", "gcs", [3]), ("6 month old, cough", "age", [0.5]),
     ("MAP 50", "mean_pressure", [50]), ("platelets 1.4 lakh", "platelets", [140]),
     ("O2 2 L", "oxygen_flow", [2]), ("SOB, 4L NC", "oxygen_flow", [4]), ("15L NRB", "oxygen_flow", [15])],
)  # fmt: skip
def test_a_value_is_read_in_the_standard_unit(text, name, amounts):
    reading = read_complaint(text)
    assert ([amount for each, amount in reading.values if each == name], reading.unknown) == (amounts, ())


@pytest.mark.parametrize(
    "text", ["fever 39 hours", "last BM 3 days ago", "BM 2/7", "T12 fracture", "vit K 10 mg", "pain 8/10"]
)
def test_other_numbers_are_not_values(text):
    assert read_complaint(text).values == ()


@pytest.mark.parametrize("unread", ["trop 450", "crp 300", "sugar 15", "hb 900", "8 weeks", "not making a sound"])
def test_what_could_matter_and_was_not_read_is_shown(unread):
    assert read_complaint(f"{unread}, vomiting").unknown == (unread,)


def test_a_sugar_that_is_grave_in_either_unit_is_flagged_without_a_value():
    reading = read_complaint("sugar 28")
    assert (reading.complaints, reading.values) == ((COMPLAINTS["extreme_blood_sugar"],), ())


def test_a_year_that_may_be_the_time_of_a_grave_event_is_shown():
    assert read_complaint("seizure 2015, vomiting").unknown == ("2015",)
    assert read_complaint("overdose 2015, earache").unknown == ("2015",)
    assert read_complaint("seizure aged 2, none since, earache").unknown == ("aged 2",)
    assert read_complaint("stroke at 2015, vomiting").past == read_complaint("stroke 2015").past == ()


@pytest.mark.parametrize(
    ("text", "weeks"),
    [("34 wks, headache", 34), ("34+2 headache", 34), ("34/40", 34), ("G2P1 at 34w", 34), ("8 wks, PV bleed", 8),
     ("cough 3 wks", None), ("PV bleed 6 weeks", None), ("pregnant, cough x 6 weeks", None), ("20 week old", None)],
)  # fmt: skip
def test_gestation(text, weeks):
    assert read_complaint(text).gestation_weeks == weeks


def test_a_state_that_is_denied_or_over_does_not_hold():
    reading = read_complaint("fever, not pregnant, no thinners, chemo in 2016")
    assert (reading.pregnant, reading.anticoagulated, reading.immunosuppressed) == (False, False, False)


@pytest.mark.parametrize("text", ["migraine, same as usual", "high BP at pharmacy", "hurt knee at netball on Monday"])
def test_everyday_words_are_not_unknown(text):
    assert read_complaint(text).unknown == ()


def test_levels():
    levels = [read_complaint(text).complaints[0].level for text in ("still fitting", "had a fit", "cough")]
    assert levels == [1, 2, None]


def test_spans_point_into_the_text_as_typed():
    reading = read_complaint("Can’t breathe — L Leg Pain")
    assert [reading.text[start:end] for start, end, _ in reading.spans] == ["Can’t breathe", "L Leg Pain"]


@pytest.mark.parametrize(
    ("text", "key", "left"),
    [("L sided cp to jaw x 2h, nausea, 34 weeks pregnant", "nausea", "L sided cp to jaw x 2h, 34 weeks pregnant"),
     ("can’t breathe and fell, no LOC", "fall", "can’t breathe, no LOC"),
     ("denies fever; cough, headache", "cough", "denies fever; headache"),
     ("rash, n/v", "nausea", "rash; Vomiting"), ("cough after zorbing", "cough", "after zorbing")],
)  # fmt: skip
def test_removing_a_complaint_keeps_the_other_words(text, key, left):
    assert without_complaint(read_complaint(text), COMPLAINTS[key]) == left


@given(st.sampled_from([text for text, _ in CASES]))
def test_removing_a_complaint_loses_no_other(text):
    reading = read_complaint(text)
    for removed in reading.complaints:
        left = set(read_complaint(without_complaint(reading, removed)).complaints)
        assert set(reading.complaints) - left - {COMPLAINTS["head_injury_on_anticoagulants"]} <= {removed}
        assert removed not in left


@pytest.mark.parametrize(
    ("text", "suspected"),
    [("?PE", True), ("PE?", True), ("r/o acute DKA", True), ("thinks he has sepsis", True), ("fruity breath", True),
     ("cold leg", True), ("heart attack", True), ("STEMI", False), ("troponin raised", False), ("BP 70/40", False),
     ("?PE, CT shows PE", False), ("ruptured AAA", False)],
)  # fmt: skip
def test_a_query_or_a_hint_is_flagged_and_only_suspected(text, suspected):
    reading = read_complaint(text)
    assert reading.complaints[0].red_flag
    assert (reading.complaints[0] in reading.suspected) == suspected


@pytest.mark.parametrize(
    ("text", "key"),
    [("appendix pain", "appendicitis"), ("recent sepsis, cough", "sepsis"), ("hx of sepsis", "sepsis"),
     ("scared of sepsis", "sepsis"), ("sepsis screen", "sepsis"), ("GI bleed last month, tired", "gi_bleed"),
     ("GI bleed 2 weeks ago", "gi_bleed"), ("sickle cell, earache", "sickle_cell")],
)  # fmt: skip
def test_a_diagnosis_that_is_feared_sought_or_dated_is_not_stated(text, key):
    assert COMPLAINTS[key] in read_complaint(text).suspected


@pytest.mark.parametrize(
    "text", ["appendicitis", "sepsis", "GI bleed", "2 day hx of GI bleed", "sickle cell, leg pain"]
)
def test_a_diagnosis_of_today_is_stated(text):
    reading = read_complaint(text)
    assert (bool(reading.complaints), reading.suspected) == (True, frozenset())


def test_only_a_tube_that_is_in_now_is_intubated():
    texts = "intubated by EMS", "ETT in situ", "not intubated, cough", "asthma, previously intubated"
    assert ["intubated" in read_complaint(text).circumstances for text in texts] == [True, True, False, False]
