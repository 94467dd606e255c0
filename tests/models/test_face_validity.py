"""Patients whose answer any clinician knows."""

import pandas as pd
import pytest

from triage_models import InputError, assess, assess_table

WELL = {"sbp": 125, "dbp": 78, "pulse": 76, "respiratory_rate": 15, "spo2": 98, "temperature": 36.8}
YOUNG = {"age": 30, "sex": "male", "gcs": 15, **WELL}


def test_a_wrist_fracture_is_under_one_in_a_thousand_and_a_stab_to_the_chest_is_above_it():
    wrist = assess("trauma", **YOUNG, icd10="S52.5", mechanism="fall")
    stab = assess("trauma", **YOUNG, icd10="S21.1", mechanism="stab", intent="assault")
    assert wrist.risk < 0.001
    assert stab.risk > 3 * wrist.risk
    assert stab.red_flags == ["Penetrating injury of the head, neck or torso"]


@pytest.mark.parametrize("setting", ["ed", "major"])
@pytest.mark.parametrize("level", [None, 1, 3])
@pytest.mark.parametrize("age", [18, 40, 80])
def test_coma_with_shock_is_over_30_percent(setting, level, age):
    assert assess("trauma", setting=setting, age=age, gcs=3, sbp=60, triage_level=level).risk > 0.3


def test_possible_major_trauma_in_the_ed_gets_the_major_figure_and_is_provisional_without_a_level():
    patient = {"age": 40, "gcs": 7, "sbp": 130, "pulse": 80, "icd10": "S06.5"}
    result = assess("trauma", **patient)
    assert result.provisional
    assert result.companion.risk == pytest.approx(assess("trauma", setting="major", **patient).risk, abs=1e-5)
    assert not assess("trauma", triage_level=1, **patient).provisional
    assert assess("trauma", **YOUNG, icd10="S52.5").companion is None


def test_avpu_stands_in_for_gcs_and_takes_its_bar():
    result = assess("trauma", setting="major", age=40, sbp=120, avpu="U")
    assert result.risk == assess("trauma", setting="major", age=40, sbp=120, gcs=3).risk
    assert result.headline.bars[0].label == "AVPU: unresponsive"


@pytest.mark.parametrize("sex", ["female", "male"])
@pytest.mark.parametrize(("group", "least", "most"), [("alive", 0.05, 0.14), ("dead", 0.28, 0.50)])
def test_bs_ewm_agrees_with_table_1_of_its_paper(shared, sex, group, least, most):
    table = pd.read_csv(shared / "papers" / "bs-ewm-table1.csv").query("wave == 1 and group == @group")
    typical = table.set_index("variable").pipe(lambda rows: rows["median"].fillna(rows["mean"]))
    names = ["age", "brixia", "d_dimer", "fibrinogen", "ldh", "neut", "lymph", "crp", "wbc", "baso", "eos", "mono"]
    result = assess("bs-ewm", sex=sex, ferritin=typical[f"ferritin_{sex}"], **typical[names])
    assert least <= result.risk <= most


def test_the_x_ray_score_has_its_own_bar_from_the_literature():
    at = {score: assess("bs-ewm", age=70, crp=80, brescia_score=score) for score in (7, 8)}
    assert at[8].contributions["brescia_score"] - at[7].contributions["brescia_score"] == pytest.approx(
        0.0953, abs=1e-3
    )
    assert "Brescia X-ray score 8 (from the literature)" in [bar.label for bar in at[8].headline.bars]
    assert "No hold-out tested the effect of Brescia X-ray score." in at[8].notes


@pytest.mark.parametrize("finding", [{"spo2": 85}, {"on_oxygen": "yes"}, {"fio2": 28}, {"respiratory_rate": 31}])
def test_a_patient_who_is_severe_now_is_not_given_odds_of_it(finding):
    result = assess("covid-severity", age=25, **(WELL | finding))
    assert result.classes == {"AB": 0, "C": 0, "D": 1}
    assert (result.stage.now, result.outcomes["d"].bars) == ("D", [])
    assert result.band != "low"
    assert 0 < result.risk < 1


def test_the_x_ray_divides_ab_from_c_and_leaves_d_alone():
    patient = {"age": 60, "on_oxygen": "no", **WELL}
    blank, clear, shadowed = (
        assess("covid-severity", **patient, xray_infiltrates=seen) for seen in (None, "no", "yes")
    )
    assert list(blank.stage.shares) == ["AB or C", "D"]
    assert (clear.stage.now, clear.classes["C"]) == ("AB", 0)
    assert (shadowed.stage.now, shadowed.classes["AB"]) == ("C", 0)
    assert blank.classes["D"] == clear.classes["D"] == shadowed.classes["D"]


def test_home_oxygen_is_stage_d_only_above_the_usual_flow():
    patient = {"age": 70, "on_oxygen": "yes", "home_oxygen": "yes", **WELL}
    assert assess("covid-severity", **patient).stage.now != "D"
    assert assess("covid-severity", **patient, oxygen_above_usual="yes").stage.now == "D"


def triage(complaint, **changes):
    return assess("critical-illness", **({"age": 55, "sex": "female", "complaint": complaint} | WELL | changes))


@pytest.mark.parametrize("grave", ["unresponsive", "chest pain, sob", "hypoxia", "dka", "hypotension"])
def test_a_grave_complaint_scores_well_above_a_sore_throat(grave):
    assert triage(grave).risk > 3 * triage("sore throat").risk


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
    ("patient", "flag"),
    [
        ({"complaint": "chest pain", "age": 22}, "Chest pain"),
        ({"complaint": "headache", "age": 24, "pregnant": "yes", "sbp": 172}, "SBP 160 or more in pregnancy"),
        ({"complaint": "headache, 34 weeks pregnant", "age": 24, "sbp": 172}, "SBP 160 or more in pregnancy"),
    ],
)
def test_a_flagged_patient_gets_no_low_band(patient, flag):
    result = triage(**patient)
    assert flag in result.red_flags
    assert result.band != "low"


def test_a_hypoxic_child_gets_a_flag_and_no_figure():
    with pytest.raises(InputError, match="Age is under 18") as refusal:
        triage("cough", age=4, spo2=82, pulse=140)
    assert refusal.value.red_flags == ("SpO2 under 90%",)


def test_a_high_classic_score_is_not_overruled_in_silence():
    result = triage("sore throat", age=19, respiratory_rate=22, sbp=100)
    assert result.band != "high"
    assert any(note.startswith("qSOFA is 2 to 3, in its own high band") for note in result.notes)


@pytest.mark.parametrize("code", ["T31.8", "S78.1", "S32.81", "S26.0"])
def test_a_grave_injury_that_the_ed_cohort_lacks_gets_the_major_trauma_figure(code):
    patient = {"age": 30, "gcs": 15, "sbp": 125, "pulse": 76, "icd10": code}
    ed, major = assess("trauma", **patient), assess("trauma", setting="major", **patient)
    assert ed.risk == pytest.approx(major.risk, abs=1e-5)
    assert ed.scores["iciss"] == major.scores["iciss"]
    assert ed.headline.bars[-1].label == "Grave injury: raised to the major-trauma figure"
    assert any("at least that for major trauma" in note for note in ed.notes)
    row = assess_table("trauma", pd.DataFrame([patient]), explain=True).iloc[0]
    assert row["risk"] == pytest.approx(ed.risk, abs=1e-6)
    assert row["contribution_other"] == pytest.approx(ed.contributions["other"], abs=1e-4)


@pytest.mark.parametrize(
    "doubt", [{"sbp": 260, "dbp": 150}, {"triage_level": 2}, {"fio2": 100}, {"pregnant": "yes"}], ids=str
)
def test_a_low_figure_that_something_doubts_gets_no_low_band(doubt):
    assert triage("sore throat", age=22).band == "low"
    assert triage("sore throat", age=22, **doubt).band != "low"


def test_a_brescia_score_is_an_x_ray_and_gcs_may_be_charted_in_parts():
    assert assess("covid-severity", age=60, on_oxygen="no", brescia_score=16, **WELL).stage.now == "C"
    assert assess("trauma", age=40, gcs="E3 V4 M6").inputs["gcs"] == 13
