import numpy as np
import pytest

from triage_models import InputError
from triage_models.clinical.patient import read_patient
from triage_models.clinical.patients import Patients
from triage_models.clinical.red_flags import red_flags


def flags(**inputs):
    return read_patient(inputs).red_flags


ADULTS_ONLY = [
    ("pulse", 39, 40, "Pulse under 40"),
    ("pulse", 131, 130, "Pulse over 130"),
    ("respiratory_rate", 7, 8, "Respiratory rate under 8"),
    ("respiratory_rate", 31, 30, "Respiratory rate over 30"),
    ("sbp", 89, 90, "SBP under 90"),
    ("sbp", 0, None, "SBP under 90"),
    ("sbp", "<90", "90", "SBP under 90"),
    ("temperature", 34.9, "95 F", "Temperature under 35 °C"),
    ("temperature", "104 F", 39.9, "Temperature 40 °C or more"),
]
ANY_AGE = [
    ("spo2", 89, 90, "SpO2 under 90%"),
    ("gcs", 14, 15, "Not alert"),
    ("avpu", "C", "A", "Not alert"),
    ("confusion", True, False, "Not alert"),
]


@pytest.mark.parametrize("row", ADULTS_ONLY + ANY_AGE)
def test_each_flag_starts_at_its_edge(row):
    name, flagged, unflagged, flag = row
    assert flags(age=16, **{name: flagged}) == flags(**{name: flagged}) == (flag,)
    assert flags(age=16, **{name: unflagged}) == ()
    assert flags(age=15, **{name: flagged}) == ((flag,) if row in ANY_AGE else ())


def test_shock_index():
    assert flags(pulse=110, sbp=110) == ("Shock index 1 or more",)
    assert flags(pulse=109, sbp=110) == flags(pulse=110, sbp=110, age=8) == ()


def test_pressure_in_pregnancy():
    assert flags(sbp=160, pregnant=True) == ("SBP 160 or more in pregnancy",)
    assert "SBP 160 or more in pregnancy" in flags(sbp=160, complaint="32 weeks pregnant")
    assert flags(sbp=159, pregnant=True) == flags(sbp=160) == ()


@pytest.mark.parametrize(
    ("inputs", "flag"),
    [
        ({"icd10": "S06.5"}, "Intracranial injury"),
        ({"icd10": "S14.1"}, "spinal cord"),
        ({"icd10": "S26.0"}, "heart"),
        ({"icd10": "S25.0"}, "great vessel"),
        ({"icd10": "S21.1", "mechanism": "stab"}, "Penetrating injury of the head, neck or torso"),
        ({"icd10": "S00.0", "anticoagulated": True}, "Head injury on anticoagulants"),
        ({"complaint": "head injury", "anticoagulated": True}, "Head injury on anticoagulants"),
        ({"complaint": "chest pain", "chest_pain": True}, "Chest pain"),
        ({"complaint": "cardiac arrest"}, "arrest"),
        ({"complaint": "overdose"}, "verdose"),
    ],
)
def test_injuries_and_complaints_are_flagged_once_at_any_age(inputs, flag):
    assert sum(flag in each for each in flags(age=5, **inputs)) == 1


@pytest.mark.parametrize(
    "inputs",
    [{}, {"icd10": "S61.0", "mechanism": "cut"}, {"icd10": "S00.0"}, {"complaint": "ankle pain, no chest pain"}],
)
def test_what_is_not_flagged(inputs):
    assert flags(age=40, **inputs) == ()


@pytest.mark.parametrize(
    ("inputs", "flag"),
    [
        ({"sbp": 70, "pulse": "fast"}, "SBP under 90"),
        ({"sbp": 70, "age": "old"}, "SBP under 90"),
        ({"sbp": 70, "dbp": 80}, "SBP under 90"),
        ({"icd10": "S06.5, XYZ"}, "Intracranial injury"),
    ],
)
def test_a_refusal_carries_the_flags(inputs, flag):
    with pytest.raises(InputError) as refusal:
        read_patient(inputs).raise_errors()
    assert any(flag in each for each in refusal.value.red_flags)


def test_many_patients_each_get_their_own():
    patients = Patients(3, {"age": np.array([40, 4, 40.0]), "pulse": np.array([150, 150, np.nan])})
    assert {flag: who.tolist() for flag, who in red_flags(patients).items()} == {"Pulse over 130": [True, False, False]}
