import numpy as np
import pytest

from triage_models.clinical.complaints import read_complaint
from triage_models.clinical.flags.blood_tests import TYPED_ONLY
from triage_models.clinical.patient import read_patient
from triage_models.clinical.patients import Patients, column_of
from triage_models.clinical.red_flags import RULES, all_flags, red_flags
from triage_models.clinical.triage_floor import LEVEL_1_FLAGS, LEVEL_1_RULES, floor_reasons

NORMAL = {"age": 45, "bp": "124/76", "pulse": 88, "respiratory_rate": 16, "spo2": 98, "temperature": 36.8}


def floor(**inputs):
    patient = read_patient(inputs)
    reasons = floor_reasons(patient.columns, dict.fromkeys(patient.red_flags, np.ones(1, dtype=bool)))
    reasons.sort(key=lambda reason: reason.level)
    return (reasons[0].level if reasons else None), tuple(reason.text for reason in reasons)


@pytest.mark.parametrize(
    ("findings", "level"),
    [
        ({}, None),
        ({"triage_level": 1}, None),
        ({"complaint": "chest pain"}, 2),
        ({"complaint": "chest pain", "age": 25}, None),
        ({"complaint": "crushing chest pain", "age": 25}, 2),
        ({"complaint": "chest pain, sweating", "age": 25}, 2),
        ({"complaint": "chest pain, sob", "age": 25, "pulse": 104}, 2),
        ({"complaint": "cardiac arrest"}, 1),
        ({"complaint": "BP 70/40"}, 1),
        ({"complaint": "seizure, 36 weeks pregnant", "age": 28}, 1),
        ({"complaint": "lips swelling, throat tight, wheezy"}, 1),
        ({"complaint": "near faint", "pulse": 44}, 2),
        ({"complaint": "heel pain", "pulse": 44}, None),
        ({"complaint": "palpitations, dizzy", "age": 30}, None),
        ({"complaint": "palpitations, dizzy", "age": 30, "pulse": 108}, 2),
        ({"complaint": "palpitations, dizzy", "age": 60}, 2),
        ({"complaint": "eye pain, blurred vision", "age": 25}, None),
        ({"complaint": "eye pain, blurred vision", "age": 65}, 2),
        ({"complaint": "8 weeks pregnant, spotting, no pain", "age": 28}, None),
        ({"complaint": "8 weeks pregnant, spotting, cramps", "age": 28}, 2),
        ({"complaint": "8 weeks pregnant, spotting, dizzy", "age": 28}, 2),
        ({"complaint": "8 weeks pregnant, spotting, now bleeding with clots", "age": 28}, 2),
        ({"complaint": "28 weeks pregnant, spotting", "age": 28}, 2),
        ({"complaint": "pregnant, spotting", "age": 28}, 2),
        ({"bp": "104/66", "pulse": 106, "temperature": 38.4, "age": 25}, None),
        ({"complaint": "35 wks, swollen face and hands", "age": 30, "bp": "150/96"}, 2),
        ({"complaint": "35 wks, swollen face and hands", "age": 30}, None),
        ({"bp": "85/50"}, 2),
        ({"bp": "85/50", "pulse": 125}, 1),
        ({"bp": "75/P"}, 1),
        ({"bp": "70/90", "pulse": "fast"}, 1),
        ({"gcs": 9}, 2),
        ({"gcs": "3T"}, 1),
        ({"gcs_eye": 1, "gcs_motor": 2}, 1),
        ({"gcs": 15, "avpu": "U"}, 1),
        ({"glucose": 55}, 2),
        ({"glucose": 55, "avpu": "C"}, 1),
        ({"pulse": 111, "respiratory_rate": 22, "spo2": 91, "temperature": 39.2}, 2),
        ({"pulse": 111, "respiratory_rate": 22, "spo2": 91, "temperature": 37, "pregnant": "yes", "age": 25}, 2),
    ],
)
def test_an_adults_floor(findings, level):
    assert floor(**NORMAL | findings)[0] == level


def test_news2_counts_while_inputs_are_blank():
    assert floor(age=70, pulse=115, respiratory_rate=26) == (2, ("NEWS2 is at least 5 (medium)",))


def test_the_gravest_reason_comes_first_and_replaces_its_milder_form():
    assert floor(age=70, sbp=70, complaint="chest pain") == (1, ("SBP under 80", "Chest pain"))


def test_every_flag_that_level_1_names_exists():
    assert LEVEL_1_FLAGS.union(*(rule.instead_of for rule in LEVEL_1_RULES)) <= {
        *all_flags(),
        *(rule.name for rule in LEVEL_1_RULES),
    }


def test_a_milder_flag_never_stands_in_for_one_of_level_1():
    level_1 = LEVEL_1_FLAGS | {rule.name for rule in LEVEL_1_RULES}
    assert level_1.isdisjoint(milder for rule in (*RULES, *TYPED_ONLY) for milder in rule.instead_of)


def test_only_the_gravest_reason_of_each_kind_is_given():
    shocked = floor(age=74, sbp=78, pulse=128, spo2=76, gcs=6, avpu="P", complaint="hypotensive, sepsis")
    assert shocked[1][:-1] == ("GCS 8 or less", "SpO2 under 80%", "SBP under 80", "Sepsis")
    assert floor(age=30, complaint="BM 3.0") == (2, ("Glucose under 60 mg/dL (3.3 mmol/L)",))


# Age, then pulse, respiratory rate and SBP when well and when shocked.
CHILDREN = [
    ("5 days", (145, 48, 68), (200, 70, 50)),
    ("6 weeks", (155, 44, 80), (195, 65, 62)),
    ("8 months", (135, 34, 88), (190, 58, 64)),
    ("18 months", (125, 28, 92), (180, 50, 68)),
    ("4", (105, 24, 98), (190, 55, 62)),
    ("7", (95, 20, 102), (150, 36, 76)),
    ("11", (85, 18, 108), (138, 30, 84)),
    ("15", (70, 14, 114), (150, 28, 70)),
]


@pytest.mark.parametrize(("age", "well", "shocked"), CHILDREN)
def test_a_well_child_has_no_flag_and_a_shocked_one_is_level_1(age, well, shocked):
    def child(vitals):
        return {"age": age, **dict(zip(("pulse", "respiratory_rate", "sbp"), vitals, strict=True))}

    assert read_patient(child(well) | {"spo2": 98, "temperature": 37}).red_flags == ()
    assert floor(**child(well)) == (None, ())
    assert floor(**child(shocked))[0] == floor(**child((0, 0, 0)))[0] == 1
    assert floor(age=age, pulse=195, avpu="V")[0] == 1


@pytest.mark.parametrize(("age", "level"), [("2 weeks", 2), ("12 weeks", 2), ("3 months", None), ("2", None)])
def test_fever_sets_a_floor_only_in_a_young_infant(age, level):
    assert floor(age=age, temperature=38.6)[0] == floor(age=age, complaint="fever")[0] == level


@pytest.mark.parametrize(
    ("child", "level"),
    [
        ({"age": 15, "complaint": "MVC", "pulse": 108, "sbp": 104}, 2),
        ({"age": 9, "complaint": "abdominal injury", "pulse": 118, "sbp": 100}, 2),
        ({"age": 5, "icd10": "S30.1", "pulse": 135, "sbp": 96}, 2),
        ({"age": 5, "icd10": "S30.1", "pulse": 112, "sbp": 96}, None),
        ({"age": 9, "complaint": "earache", "pulse": 118, "sbp": 100}, None),
        ({"age": 14, "complaint": "vomiting", "pulse": 122, "sbp": 98}, 2),
        ({"age": 15, "complaint": "fever, cough", "pulse": 112, "respiratory_rate": 26, "spo2": 93}, 2),
        ({"age": 15, "complaint": "fever, cough", "pulse": 112, "respiratory_rate": 26, "spo2": 97}, None),
        ({"age": 2, "complaint": "cough", "pulse": 155, "respiratory_rate": 44, "spo2": 93}, 2),
    ],
    ids=str,
)
def test_a_childs_vital_signs_count_together_before_any_is_grave_alone(child, level):
    assert floor(**child)[0] == level


def levels(size, entered):
    patients = Patients(size, entered)
    flags = red_flags(patients)
    found = np.full(size, 3)
    for reason in floor_reasons(patients, flags):
        found[reason.rows] = np.minimum(found[reason.rows], reason.level)
    assert patients.anyone_of(flags.values())[found == 1].all()
    return found


def random_patients(size):
    random = np.random.default_rng(0)
    spreads = {
        "pulse": (95, 30),
        "sbp": (120, 25),
        "respiratory_rate": (19, 6),
        "temperature": (37, 1),
        "glucose": (130, 50),
    }
    entered = {name: np.abs(random.normal(*spread, size)).round() for name, spread in spreads.items()}
    entered["age"] = random.uniform(0, 70, size)
    entered["spo2"] = 100 - random.geometric(0.25, size).astype(float)
    entered["gcs"] = np.maximum(16.0 - random.geometric(0.85, size), 3)
    for name in ("on_oxygen", "hypercapnic", "pregnant"):
        entered[name] = (random.random(size) < 0.2).astype(float)
    texts = ["cough", "chest pain", "hives", "chest pain, sob", "fever", "BP 85/50, HR 120", "vomiting, K 6.5"]
    entered["complaint"] = column_of("complaint", list(map(read_complaint, texts)), random.integers(-1, 7, size))
    return entered


@pytest.mark.parametrize(
    ("name", "usual", "step"),
    [
        *(("spo2", 100, -3), ("gcs", 15, -1), ("sbp", 110, -8), ("sbp", 140, 40), ("pulse", 90, 12), ("pulse", 60, -8)),
        *(("respiratory_rate", 20, 4), ("respiratory_rate", 12, -2), ("temperature", 37.5, 1), ("age", 16, 10)),
        ("on_oxygen", 0, 1),
    ],
)
def test_worsening_an_adult_never_relaxes_the_floor(name, usual, step):
    size = 20_000
    entered = random_patients(size)
    beyond = ((entered[name] - usual) * step >= 0) & (entered["age"] >= 16)
    worse = np.minimum(entered[name] + step, 1) if name == "on_oxygen" else entered[name] + step
    before, after = levels(size, entered), levels(size, entered | {name: worse})
    assert (after <= before)[beyond].all()
    assert (after < before)[beyond].any() or (name, step) == ("sbp", 40)


def test_a_table_gives_each_patient_their_own_floor():
    entered = random_patients(150)
    patients = Patients(150, entered)
    alone = [levels(1, patients.take(np.array([row])).entered)[0] for row in range(150)]
    assert levels(150, entered).tolist() == alone
