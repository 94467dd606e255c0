"""Patients at the door whose answer any clinician knows."""

import pandas as pd
import pytest
from scipy.special import logit

from triage_models import InputError, assess, assess_table
from triage_models.inference.library import load_model

WELL = {"sbp": 125, "dbp": 78, "pulse": 76, "respiratory_rate": 15, "spo2": 98, "temperature": 36.8}
VITALS = ("pulse", "respiratory_rate", "sbp")
# Age: a well child's pulse, respiratory rate and SBP; a poorly one's; a shocked one's.
CHILDREN = {
    "3 weeks": ((145, 44, 80), (175, 68, 80), (200, 70, 45)),
    "6 months": ((130, 34, 92), (175, 62, 92), (205, 65, 55)),
    "18 months": ((120, 28, 96), (170, 52, 96), (200, 60, 58)),
    4: ((100, 22, 100), (165, 46, 100), (190, 55, 62)),
    9: ((88, 19, 108), (135, 38, 108), (165, 42, 70)),
    15: ((74, 16, 116), (125, 32, 116), (150, 30, 70)),
}


def triage(complaint, **changes):
    return assess("critical-illness", **({"age": 55, "sex": "female", "complaint": complaint} | WELL | changes))


def child(age, state, complaint, **changes):
    vitals = dict(zip(VITALS, CHILDREN[age][state], strict=True))
    return triage(complaint, age=age, dbp=None, **vitals, **changes)


@pytest.mark.parametrize("grave", ["unresponsive", "chest pain, sob", "hypoxia", "dka", "hypotension"])
def test_a_grave_complaint_scores_well_above_a_sore_throat(grave):
    assert triage(grave).risk > 3 * triage("sore throat").risk


def test_a_cardiac_arrest_is_grave_before_any_vital_is_entered():
    assert assess("critical-illness", age=68, complaint="found down, CPR in progress").risk > 0.6


def test_a_denied_complaint_does_not_score():
    assert triage("sore throat, denies chest pain").risk == triage("sore throat").risk
    assert triage("denies chest pain").red_flags == []


def test_an_unknown_word_never_reassures():
    assert triage("xqzzy").risk == triage(None).risk
    result = triage("sore throat, xqzzy")
    assert result.risk > triage("sore throat").risk
    assert result.provisional
    assert "Not understood in the complaint: xqzzy." in result.notes


def test_each_complaint_has_its_own_bar():
    labels = [bar.label for bar in triage("chest pain, sob").headline.bars if bar.input == "complaint"]
    assert len(labels) == 2


@pytest.mark.parametrize(
    ("complaint", "longest"),
    [("STEMI, sob", "Heart attack"), ("vomiting, perforated ulcer", "Peritonitis or perforated bowel")],
)
def test_what_a_stated_diagnosis_adds_is_on_its_own_bar(complaint, longest):
    for outcome in triage(complaint).outcomes.values():
        assert outcome.bars[0].label == f"Complaint: {longest}"


@pytest.mark.parametrize(
    "doubt", [{"sbp": 260, "dbp": 150}, {"triage_level": 2}, {"fio2": 100}, {"pregnant": "yes"}], ids=str
)
def test_a_low_figure_that_something_doubts_gets_no_low_band(doubt):
    assert triage("sore throat", age=22).band == "low"
    assert triage("sore throat", age=22, **doubt).band != "low"


def test_a_high_news2_sets_the_floor_and_is_not_overruled_in_silence():
    result = triage("sore throat", age=25, pulse=111, respiratory_rate=22, spo2=91, temperature=39.2)
    assert (result.triage_floor, result.band != "low") == (2, True)
    assert any(note.startswith("NEWS2 is at least 9 (high)") for note in result.notes)


@pytest.mark.parametrize("level", [None, 1, 2, 3, 5])
def test_consciousness_counts_at_any_triage_level(level):
    awake, drowsy, coma = (triage("overdose", triage_level=level, gcs=gcs).risk for gcs in (15, 12, 3))
    assert 1.3 * awake < drowsy < coma and coma > 1.8 * awake
    assert triage("overdose", triage_level=level, avpu="U").risk == pytest.approx(coma)
    assert triage("overdose", triage_level=level, intubated="yes").risk > 3 * awake


@pytest.mark.parametrize("complaint", ["head injury", "fall", "headache"])
@pytest.mark.parametrize("level", [None, 1])
def test_coma_is_grave_though_the_vitals_are_normal(complaint, level):
    coma = triage(complaint, gcs=5, ambulance="yes", triage_level=level)
    assert coma.risk > 0.3 and coma.outcomes["admission"].risk > 0.7


@pytest.mark.parametrize("complaint", ["head injury", "MVC", "hit by car", "fall, hit head, on apixaban"])
@pytest.mark.parametrize("level", [None, 2])
def test_a_head_injury_is_the_graver_the_lower_the_gcs(complaint, level):
    blank, alert, drowsy, coma = (triage(complaint, age=25, triage_level=level, gcs=gcs) for gcs in (None, 15, 13, 8))
    assert blank.risk == alert.risk
    assert drowsy.risk > 4 * alert.risk and drowsy.outcomes["admission"].risk > 0.15
    assert coma.risk > 0.4 and coma.outcomes["admission"].risk > 0.85
    assert coma.headline.bars[0].label == "GCS 8 (from Danish patients)"


@pytest.mark.parametrize(
    ("complaint", "age"), [("appendicitis on CT", 19), ("hip fracture", 82), ("sepsis", 60), ("GI bleed", 70)]
)
def test_most_patients_with_these_are_admitted_though_their_vitals_are_normal(complaint, age):
    assert triage(complaint, age=age).outcomes["admission"].risk > 0.55


def test_a_young_patients_broken_ankle_is_not_taken_for_a_hip():
    assert triage("ankle fracture", age=25).outcomes["admission"].risk < 0.2


@pytest.mark.parametrize(
    ("normal", "mild", "grave"),
    [
        ({"lactate": 1.2}, {"lactate": 2.8}, {"lactate": 7}),
        ({"spo2": "98% RA"}, {"spo2": "98% on 2L"}, {"spo2": "98% on 15L"}),
    ],
)
def test_lactate_and_oxygen_raise_both_risks(normal, mild, grave):
    blank, normal, mild, grave = (triage("weakness", age=70, **each).outcomes for each in ({}, normal, mild, grave))
    for name in blank:
        assert blank[name].risk == normal[name].risk < mild[name].risk < grave[name].risk
        assert grave[name].risk > 2 * normal[name].risk


@pytest.mark.parametrize(
    ("complaint", "finding"),
    [
        ("fever, on chemo", {}),
        ("cough", {"temperature": 38.6, "immunosuppressed": "yes"}),
        ("thirst, vomiting", {"glucose": 540}),
        ("fever", {"lactate": 6}),
        ("wheeze", {"spo2": "96% on 15L"}),
    ],
)
def test_a_child_who_is_grave_by_what_the_model_cannot_see_gets_a_floor_and_no_figure(complaint, finding):
    with pytest.raises(InputError, match="too few children") as refusal:
        child(9, 0, complaint, **finding)
    assert refusal.value.triage_floor == 2


def test_a_lactate_that_is_only_in_the_complaint_leaves_the_figure_provisional():
    assert triage("weakness, lactate 7").provisional and not triage("weakness, lactate 7", lactate=7).provisional


def test_only_a_high_glucose_in_the_complaint_asks_for_its_field():
    assert triage("vomiting, BM 28").provisional and not triage("vomiting, BM 28", glucose=504).provisional
    assert not triage("vomiting, BM 5.6").provisional


def test_an_oxygen_flow_in_the_complaint_asks_for_its_field():
    assert triage("SOB, 15L NRB").provisional and not triage("SOB, 15L NRB", oxygen_flow=15).provisional


def test_an_intubation_that_is_only_in_the_complaint_leaves_the_figure_provisional():
    assert triage("intubated").provisional and not triage("intubated", intubated="yes").provisional


def test_mild_confusion_in_the_old_is_not_scored_as_coma():
    assert 0.04 < triage("confused", age=82, avpu="C").risk < 0.2


def test_admission_is_a_second_outcome_with_its_own_waterfall_and_column():
    frail = {"age": 86, "complaint": "shortness of breath", "ambulance": "yes", **WELL, "spo2": 91, "pulse": 104}
    plain, with_history = (assess("critical-illness", **frail, **more) for more in ({}, {"heart_failure": "yes"}))
    admission = plain.outcomes["admission"]
    assert 0.5 < admission.risk < with_history.outcomes["admission"].risk
    assert admission.bars != plain.headline.bars
    assert assess_table("critical-illness", pd.DataFrame([frail]))["p_admission"].item() == pytest.approx(
        admission.risk
    )
    assert triage("ankle sprain", age=24).outcomes["admission"].risk < 0.03


@pytest.mark.parametrize("age", CHILDREN)
def test_a_well_child_is_low_a_poorly_one_far_higher_and_a_shocked_one_has_floor_1_and_no_figure(age):
    well, poorly = child(age, 0, "runny nose"), child(age, 1, "difficulty breathing", spo2=92)
    assert (well.red_flags, well.triage_floor, well.setting) == ([], None, "children")
    # Of all newborns who came, 4% went to intensive care and 18% were admitted.
    most_critical, most_admitted = (0.02, 0.09) if age == "3 weeks" else (0.005, 0.06)
    assert well.risk < most_critical and well.outcomes["admission"].risk < most_admitted
    assert poorly.risk > 10 * well.risk and poorly.outcomes["admission"].risk > 0.15
    with pytest.raises(InputError, match="too few children") as refusal:
        child(age, 2, "vomiting")
    assert refusal.value.triage_floor == 1


@pytest.mark.parametrize(
    "finding",
    [
        {"avpu": "P"},
        {"gcs": 10},
        {"pulse": 190, "respiratory_rate": 66},
        {"temperature": 38.6},
        {"complaint": "not breathing"},
    ],
)
def test_an_infant_whom_the_records_cannot_speak_for_gets_a_floor_and_no_figure(finding):
    with pytest.raises(InputError, match="too few children") as refusal:
        assess("critical-illness", **{"age": "3 weeks", "pulse": 145, "complaint": "cough", **finding})
    assert refusal.value.triage_floor


def test_the_same_pulse_is_judged_by_age():
    infant, teenager = (assess("critical-illness", age=age, pulse=150) for age in ("6 months", 14))
    assert infant.contributions["pulse"] < 0.05 < teenager.contributions["pulse"]
    assert all(score.value is None for score in infant.scores.values())


def test_the_floor_is_stored_beside_the_nurses_levels():
    rules = {rule.name: rule for rule in load_model("critical-illness").evidence["adults"].floors}
    ours, nurses = rules["Floor 1 or 2"], rules["Nurse's level 1 or 2"]
    assert nurses.caught.value < ours.caught.value and ours.share.high < ours.caught.low / 2


@pytest.mark.parametrize(
    "stated", ["DKA", "ruptured AAA", "STEMI", "subdural on CT", "septic shock", "perforated ulcer"]
)
def test_a_stated_grave_diagnosis_is_mostly_admitted(stated):
    assert triage(stated).outcomes["admission"].risk > 0.4


@pytest.mark.parametrize("queried", ["?PE", "r/o PE", "possible DKA"])
def test_a_diagnosis_that_is_only_queried_is_flagged_but_scored_as_a_symptom(queried):
    result = triage(queried)
    assert result.triage_floor == 2 and result.outcomes["admission"].risk < 0.3


def test_a_queried_diagnosis_takes_nothing_from_a_stated_one():
    assert triage("DKA, ?PE").risk >= triage("DKA").risk > 3 * triage("?DKA").risk


@pytest.mark.parametrize("vital", ["sbp", "pulse", "respiratory_rate"])
def test_an_absent_vital_is_grave_whatever_else_is_normal(vital):
    result = triage("cough", **{"dbp": None, vital: 0})
    assert result.risk > 0.4 and result.outcomes["admission"].risk > 0.6
    assert not any("stops moving" in note for note in result.notes)


@pytest.mark.parametrize("rare", ["meningitis", "40% burns", "stridor", "status epilepticus"])
def test_a_grave_complaint_that_the_model_hardly_saw_says_so(rare):
    assert any("too few such patients" in note for note in triage(rare).notes)


@pytest.mark.parametrize("learned", ["chest pain", "DKA", "ankle sprain"])
def test_a_complaint_with_a_weight_of_its_own_needs_no_such_word(learned):
    assert not any("too few such patients" in note for note in triage(learned).notes)


def test_a_seizure_that_goes_on_is_graver_than_one_that_is_over():
    assert triage("status epilepticus").risk > 2 * triage("seizure").risk


def test_deep_hypoxia_is_graver_than_mild():
    assert triage("sob", spo2=60).risk > 2 * triage("sob", spo2=88).risk


def test_a_childs_cancer_counts():
    with_cancer, without = (child(9, 0, "fever", cancer=answer) for answer in ("yes", "no"))
    assert with_cancer.outcomes["admission"].risk > 1.5 * without.outcomes["admission"].risk


@pytest.mark.parametrize("age", [9, 25])
@pytest.mark.parametrize("consciousness", [{"avpu": "A"}, {"gcs": 15}])
def test_a_head_injury_is_provisional_until_consciousness_is_entered(age, consciousness):
    assert triage("head injury", age=age).provisional
    assert not triage("head injury", age=age, **consciousness).provisional
    assert triage("fall", age=age, icd10="S09.90XA").provisional
    assert not triage("ankle sprain", age=age).provisional


@pytest.mark.parametrize("device", ["O2", "NRB", "CPAP"])
def test_oxygen_of_an_unknown_amount_is_provisional(device):
    assert triage("short of breath", spo2=f"98% on {device}").provisional
    assert not triage("short of breath", spo2=f"98% on {device} 40%").provisional


@pytest.mark.parametrize("finding", [{"gcs": 7}, {"lactate": 7}, {"glucose": 600}, {"intubated": "yes"}])
def test_a_grave_finding_adds_less_to_a_risk_that_is_high_already(finding):
    shocked = {"age": 84, "sbp": 78, "dbp": 44, "pulse": 130, "respiratory_rate": 30, "spo2": 88}
    well, ill = (
        logit(triage("vomiting", **patient, **finding).risk) - logit(triage("vomiting", **patient).risk)
        for patient in ({}, shocked)
    )
    assert 0 < ill < 0.7 * well


def test_no_living_patient_is_certain_to_need_intensive_care():
    vitals = {"sbp": 72, "dbp": 40, "pulse": 132, "respiratory_rate": 32, "spo2": 86, "temperature": 39}
    assert 0.8 < triage("confused, fever", age=84, avpu="P", lactate=7, ambulance="yes", **vitals).risk < 0.99


def test_a_high_glucose_counts_and_a_normal_one_does_not():
    ill = {"age": 21, "pulse": 126, "respiratory_rate": 30}
    blank, normal, high = (triage("T1DM, vomiting", glucose=glucose, **ill) for glucose in (None, 110, 560))
    assert normal.risk == blank.risk < high.risk / 2
    assert high.outcomes["admission"].risk > 0.45


def test_a_figure_that_rests_on_a_few_patients_has_a_wider_interval():
    shocked = triage("weakness", age=80, sbp=78, dbp=44, pulse=130, respiratory_rate=30)
    coma = triage("weakness", gcs=7)
    shocked_width, coma_width = (logit(each.interval[1]) - logit(each.interval[0]) for each in (shocked, coma))
    assert coma_width > 2 * shocked_width
