"""Injured patients whose answer any clinician knows, and what holds for every one of them."""

import random
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from triage_models import InputError, assess
from triage_models.calculators.trauma import CONDITIONS
from triage_models.clinical.catalogue.injury import INTENT, MECHANISM
from triage_models.clinical.icd10 import read_codes
from triage_models.clinical.icd10.titles import titles
from triage_models.fitting.sample import sample_of
from triage_models.inference.library import load_model
from triage_models.inference.prediction import Prediction
from triage_models.rebuild.cohorts import COHORTS
from triage_models.rebuild.recipes.recipe import CohortFiles
from triage_models.rebuild.recipes.trauma import samples

NORMAL = {"sbp": 124, "dbp": 76, "pulse": 88, "respiratory_rate": 16, "spo2": 98, "temperature": 36.8, "gcs": 15}
SETTINGS = ("ed", "major")


def hurt(age, icd10, **others):
    return assess("trauma", **NORMAL | {"age": age, "icd10": icd10} | others)


def risks(patients, setting):
    """A column for each outcome, from the narrowest."""
    prediction = Prediction(load_model("trauma").settings[setting], sample_of(patients, ()).patients)
    return np.column_stack([each.risk for each in prediction.outcomes.values()])


@pytest.fixture(scope="module")
def anyone():
    """From well to dead, with a third of all entries blank."""
    rng, size = np.random.default_rng(0), 1500
    ranges = {"gcs": (3, 15), "sbp": (0, 230), "pulse": (0, 190), "respiratory_rate": (0, 45), "triage_level": (1, 5)}
    columns = {name: rng.integers(low, high + 1, size) for name, (low, high) in ranges.items()}
    columns |= {
        "spo2": rng.integers(50, 101, size),
        "sex": rng.choice(["female", "male"], size),
        "mechanism": rng.choice(list(MECHANISM.codes), size),
        "temperature": rng.uniform(32, 40, size),
        **{name: rng.integers(0, 2, size) for name in ("ambulance", "emergent", *CONDITIONS)},
        "intent": rng.choice(list(INTENT.codes), size),
        "icd10": [" ".join(rng.choice(list(titles()), rng.integers(1, 6))) for _ in range(size)],
    }
    patients = pd.DataFrame(columns).mask(rng.random((size, len(columns))) < 1 / 3)
    patients["pulse"] = patients["pulse"].fillna(80)
    return patients.assign(age=rng.integers(16, 106, size))


@pytest.mark.parametrize(
    ("age", "icd10", "others", "least", "most"),
    [
        (25, "S93.4", {}, 0, 0.0005),
        (60, "S93.401A", {"gcs": None}, 0, 0.0005),
        (30, "S52.5", {"mechanism": "fall"}, 0, 0.001),
        (87, "S72.0", {"mechanism": "fall"}, 0.01, 0.08),
        (87, "S72.001A", {"sex": "female", "mechanism": "slip", "triage_level": 3}, 0.01, 0.08),
        (85, "S06.5X0A", {"triage_level": 2}, 0.03, 0.15),
        (20, "T31.80", {"triage_level": 3}, 0.5, 0.9),
        (20, "T31.8", {"mechanism": "burn"}, 0.5, 0.9),
        (80, "T31.3", {"mechanism": "burn"}, 0.5, 0.75),
        (25, "T31.3", {"mechanism": "burn"}, 0.005, 0.05),
        (45, "S22.4 S27.2 S36.0 S32.8 S72.3", {"triage_level": 2}, 0.01, 0.05),
        (45, "S22.42XA S27.2XXA S27.321A S36.031A S32.810A S72.302A", {"mechanism": "car"}, 0.01, 0.05),
        (80, "S22.42XA", {"triage_level": 3}, 0.01, 0.06),
        (35, "S00.83XA S20.211A S30.1XXA S40.011A S60.511A S80.211A S80.212A S13.4XXA", {"triage_level": 3}, 0, 0.001),
        (30, "S01.9", {"mechanism": "assault"}, 0, 0.001),
        (30, "T26.9", {}, 0, 0.003),
        (40, None, {"sbp": 70, "dbp": None, "pulse": 135}, 0.04, 0.3),
        (40, "S61.0", {"sbp": 70, "dbp": None, "pulse": 135}, 0.04, 0.1),
        (25, "S06.5 S06.6", {"gcs": 6, "triage_level": 1}, 0.08, 0.3),
    ],
)
def test_face_validity(age, icd10, others, least, most):
    assert least < hurt(age, icd10, **others).risk < most


def test_a_shocked_stab_to_the_chest_is_salvageable():
    vitals = {"sbp": 82, "dbp": 50, "pulse": 132, "respiratory_rate": 30, "spo2": 90, "gcs": 14, "triage_level": 1}
    ed, major = (hurt(25, "S21.112A, S27.2XXA", setting=setting, **vitals) for setting in SETTINGS)
    assert 0.08 < ed.risk < min(0.35, major.risk)
    assert any("no reason to limit or stop resuscitation" in note for note in ed.notes)


@pytest.mark.parametrize("code", ["S93.4", "S82.201A", "S06.0", "S01.0"])
@pytest.mark.parametrize("findings", [{"sbp": 78, "dbp": None, "pulse": 120}, {"gcs": 8}, {"gcs": None, "avpu": "U"}])
def test_a_minor_injury_makes_light_of_neither_shock_nor_coma(code, findings):
    found, unknown = hurt(45, code, **findings), hurt(45, None, **findings)
    for name, outcome in found.outcomes.items():
        assert outcome.risk > 0.9 * unknown.outcomes[name].risk


def test_with_a_minor_injury_the_risk_rises_without_a_step_as_the_pressure_falls():
    by_pressure = risks(pd.DataFrame({"age": 45, "icd10": "S93.4", "pulse": 100, "sbp": range(110, 69, -1)}), "ed")
    rises = np.diff(logit(by_pressure), axis=0)
    assert ((rises > 0) & (rises < 0.25)).all()


@pytest.mark.parametrize("code", ["S82.201A", "S82.1", "S32.0"])
def test_an_old_patients_broken_leg_or_back_is_well_above_a_sprain(code):
    assert 2 * hurt(85, "S93.4").risk < hurt(85, code).risk < hurt(85, "S72.0").risk / 2


def test_a_stab_to_the_chest_wall_is_well_above_a_wrist_fracture():
    assert hurt(30, "S21.1", mechanism="stab", intent="assault").risk > 3 * hurt(30, "S52.5", mechanism="fall").risk


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("age", [16, 40, 80])
def test_the_pulseless_and_the_comatose_in_shock(setting, age):
    assert assess("trauma", setting=setting, age=age, gcs=3, sbp=0, pulse=0, respiratory_rate=0).risk > 0.95
    assert assess("trauma", setting=setting, age=age, gcs=3, sbp=0, pulse=0).risk > 0.8
    assert assess("trauma", setting=setting, age=age, gcs=3, sbp=60, triage_level=3).risk > 0.3


def test_each_injury_of_a_polytrauma_shows_in_the_risk_and_has_its_bar():
    codes = ["S06.5", "S22.4", "S27.2", "S36.0", "S72.3"]
    results = [hurt(67, " ".join(codes[:count]), triage_level=3) for count in range(1, 6)]
    assert all(after.risk > 1.08 * before.risk for before, after in pairwise(results))
    bars = [bar for bar in results[-1].headline.bars if bar.input == "icd10"]
    assert "subdural" in bars[0].label
    assert min(bar.log_odds for bar in bars) > 0


@pytest.mark.parametrize(
    ("age", "code"),
    [
        *((60, code) for code in ("S25.0", "S22.5", "S14.1", "S24.1", "S15.0", "S06.2", "S27.4", "S36.116A")),
        (60, "S22.4 S27.2 S36.0 S72.3 S32.8"),
        *((25, code) for code in ("S25.0", "S22.5", "S14.1", "S24.113A", "S26.0")),
    ],
)
def test_most_who_survive_these_go_to_intensive_care(age, code):
    result = hurt(age, code, triage_level=2)
    assert result.outcomes["icu_or_death"].risk - result.risk > 0.5 * (1 - result.risk)


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    "milder_first",
    [
        "S22.3 S22.4 S22.5",
        "S22.42XA S22.43XA",
        "S36.114A S36.116A",
        "S36.030A S36.032A",
        "S32.810A S32.811A",
        "S14.125A S14.112A",
        "S06.0 S06.5 S06.5X9A",
        " ".join(f"T31.{tenths}" for tenths in range(10)),
        "T31.20 T31.22",
    ],
)
def test_the_detail_of_a_code_counts(setting, milder_first):
    found = [hurt(50, code, setting=setting).risk for code in milder_first.split()]
    assert all(milder < graver for milder, graver in pairwise(found))


@pytest.mark.parametrize("code", ["S13.1", "T06.5", "T79.4", "S27.7", "T04.1", "S06.A1XA"])
def test_a_rare_grave_injury_is_no_scalp_cut(code):
    result = hurt(50, code)
    assert result.risk > 3 * hurt(50, "S01.0").risk
    assert result.red_flags


def test_spelling_side_and_hindsight_change_nothing():
    assert hurt(50, "S06.5X0A").risk == hurt(50, "s065").risk == hurt(50, "S06.5 S06.5X0A").risk
    assert hurt(50, "S06.5X7A").risk == hurt(50, "S06.5X8A").risk == hurt(50, "S06.5X9A").risk
    assert hurt(50, "S72.301A").risk == hurt(50, "S72.302A").risk < hurt(50, "S72.301A S72.302A").risk


@pytest.mark.parametrize("setting", SETTINGS)
def test_one_more_injury_raises_every_outcome(anyone, setting):
    injured, rng = anyone.dropna(subset="icd10"), random.Random(0)
    more = injured["icd10"] + [f" {rng.choice(list(titles()))}" for _ in injured.index]
    # A code may only say more exactly what one in the list already said.
    added = [
        set(read_codes(old).codes) < set(read_codes(new).codes) for old, new in zip(injured["icd10"], more, strict=True)
    ]
    assert np.mean(added) > 0.9
    assert (risks(injured.assign(icd10=more), setting) > risks(injured, setting))[added].all()


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_blank_list_is_above_a_sprain_and_under_every_flagged_injury_or_broken_femur(setting):
    grave = [code for code in titles() if read_codes(code).red_flags or code.startswith("S72")]
    sprain, blank, *found = risks(pd.DataFrame({"icd10": ["S93.4", None, *grave], "age": 60, **NORMAL}), setting)
    assert (sprain < blank).all()
    assert (blank < np.array(found)).all()


@pytest.mark.parametrize("closed", ["S82.201A", "S52.501A", "S42.302A", "S82.53XA"])
@pytest.mark.parametrize("encounter", "BC")
def test_an_open_long_bone_is_flagged_and_no_milder_than_a_closed_one_or_a_blank(closed, encounter):
    result = hurt(50, closed[:-1] + encounter)
    assert (result.red_flags, result.triage_floor) == (["Open fracture of a long bone"], 2)
    assert result.risk >= hurt(50, closed).risk
    assert result.risk > hurt(50, None).risk
    assert hurt(50, closed).red_flags == hurt(50, "S62.600B").red_flags == []


def test_a_baux_score_under_the_codes_is_questioned():
    assert "Baux score is under" in hurt(40, "T31.7", baux=20).notes[0]
    assert not hurt(40, "T31.7", baux=111).provisional


def test_a_burn_of_unknown_extent_is_not_taken_for_a_small_one_in_major_trauma():
    small, unknown, large = (hurt(40, code, setting="major", mechanism="burn") for code in ("T31.1", None, "T31.5"))
    assert 2 * small.risk < unknown.risk < large.risk


def test_the_ed_is_calibrated_with_codes_and_without(shared):
    _, visits = samples(CohortFiles(shared / "cohorts"))
    coded = visits.patients.known("icd10")
    for name, outcome in Prediction(load_model("trauma").settings["ed"], visits.patients).outcomes.items():
        for rows in (coded, ~coded):
            assert 0.8 < visits.labels[name][rows].sum() / outcome.risk[rows].sum() < 1.25, name


@pytest.mark.parametrize("age", [20, 40, 60, 80])
@pytest.mark.parametrize("tenths", range(1, 10))
def test_a_burn_follows_the_revised_baux_score(age, tenths):
    published = min(expit(-8.8163 + 0.0775 * (age + 10 * tenths + 5)), 0.95)
    risk = hurt(age, f"T31.{tenths}", mechanism="burn", triage_level=2).risk
    assert logit(risk) == pytest.approx(logit(published), abs=1.4)


@pytest.mark.parametrize(("icd10", "score"), [("T31.3", 115), ("T31.30 T31.1 T27.3", 132), ("T31.0 T27.3", None)])
def test_the_baux_score_has_its_bar_from_a_tenth_of_the_body(icd10, score):
    bars = [bar.label for bar in hurt(80, icd10).headline.bars if bar.input == "baux"]
    assert bars == ([f"Revised Baux score {score}"] if score else [])


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    ("vague", "spelt_out"), [("S27.7", "S27.1 S27.3"), ("S36.7", "S36.0 S36.1"), ("S02.9", "S02.0")]
)
def test_a_vague_code_is_near_the_injuries_that_it_stands_for(setting, vague, spelt_out):
    risk, theirs, torn_aorta = (hurt(45, codes, setting=setting).risk for codes in (vague, spelt_out, "S25.0"))
    assert theirs / 2 < risk < min(2 * theirs, torn_aorta)


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("finding", [{"temperature": 33.5}, {"heart_failure": "yes"}, {"emergent": "yes"}])
def test_what_only_the_us_visits_record_counts_and_major_trauma_says_whose_it_is(setting, finding):
    result = hurt(70, "S72.0", setting=setting, **finding)
    assert result.risk > 1.2 * hurt(70, "S72.0", setting=setting).risk
    [bar] = (bar for bar in result.headline.bars if bar.input in finding)
    assert ("from US emergency visits" in bar.label) == (setting == "major")


def test_the_ed_is_under_major_trauma_and_intensive_care_is_over_death(anyone):
    (death, icu_or_death), (_, major) = (risks(anyone, setting).T for setting in SETTINGS)
    assert (death < major).all()
    assert (death < icu_or_death).all()


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("level", [None, 1, 3])
def test_each_point_of_the_gcs_counts_and_a_blank_lies_between(setting, level):
    shocked = {"age": 49, "sbp": 80, "pulse": 130, "respiratory_rate": 26, "triage_level": level}
    blank, *by_gcs = risks(pd.DataFrame({"gcs": [None, *range(15, 2, -1)], **shocked}), setting)
    assert (np.diff(by_gcs, axis=0) > 0).all()
    assert ((by_gcs[0] <= blank) & (blank < by_gcs[-1])).all()


def test_major_trauma_has_no_triage_level_and_shares_the_iciss():
    with_level, without = (hurt(40, "S06.5", setting="major", gcs=7, triage_level=level) for level in (1, None))
    assert with_level.risk == without.risk
    assert "triage_level" not in with_level.contributions
    assert with_level.scores["iciss"] == hurt(40, "S06.5").scores["iciss"]


def test_avpu_stands_in_for_gcs_and_takes_its_bar():
    result = assess("trauma", setting="major", age=40, sbp=120, avpu="U")
    assert result.risk == pytest.approx(assess("trauma", setting="major", age=40, sbp=120, gcs=3).risk, rel=1e-12)
    assert result.headline.bars[0].label == "AVPU: unresponsive"


def test_iss_gives_triss_and_never_moves_the_risk():
    scored = hurt(40, "S06.5", mechanism="car", iss=16)
    assert scored.scores["triss"].value == pytest.approx(0.9896, abs=1e-4)
    assert scored.risk == hurt(40, "S06.5", mechanism="car").risk


@pytest.mark.parametrize(
    ("icd10", "others", "why"),
    [
        ("S09.90XA", {"gcs": None}, "GCS is blank"),
        ("S36.0", {"gcs": None}, "GCS is blank"),
        ("S72.3", {"sbp": 70, "dbp": None}, "explain shock or coma"),
        ("S01.0", {"gcs": 6}, "explain shock or coma"),
        ("S61.0 T40.1", {}, "is not counted"),
        ("S12.1", {"mechanism": "hanging"}, "is not counted"),
    ],
)
def test_a_figure_that_may_miss_the_danger_is_provisional(icd10, others, why):
    result = hurt(50, icd10, **others)
    assert result.provisional
    assert any(why in note for note in result.notes)


def test_a_sprain_needs_no_gcs():
    assert not hurt(30, "S93.4", gcs=None).provisional


def test_causes_and_old_injuries_are_named_and_do_no_harm():
    alone, among = hurt(30, "S52.5"), hurt(30, "S52.5 W19.XXXA Y92.009 S06.5X0D")
    assert (among.risk, among.red_flags, among.provisional) == (alone.risk, [], False)
    assert "Old, and not counted: S06.5X0D" in " ".join(among.notes)
    assert hurt(30, "S72.001K W19").risk == hurt(30, None).risk


@pytest.mark.parametrize(
    ("icd10", "mechanism", "flag"),
    [("T71.162A", "hanging", "Hanging"), ("T75.1", None, "Drowning"), (None, "poisoning", "Poisoning")],
)
def test_harm_that_is_not_an_injury_gets_its_flag_and_the_reason_for_no_figure(icd10, mechanism, flag):
    with pytest.raises(InputError, match="has no figure for hanging, drowning, poisoning") as refusal:
        hurt(30, icd10, mechanism=mechanism)
    assert any(each.startswith(flag) for each in refusal.value.red_flags)


# Percent dead at ISS 9-24 in NHTSA's NASS-CDS 2000-15, unweighted. It lacks falls and pedestrians, so it is low.
US_CRASH_VICTIMS = {
    (False, 3): 47, (False, 8): 8, (False, 12): 0, (False, 15): 0.3,
    (True, 3): 76, (True, 8): 12, (True, 12): 3, (True, 15): 3.3,
}  # fmt: skip


def test_by_age_and_gcs_the_ed_lies_between_us_crash_victims_and_titco(shared):
    cohort = COHORTS["titco"]
    patients = cohort.read(shared / "cohorts" / "titco")
    iss = pd.read_csv(shared / "cohorts" / "titco" / cohort.files[0], usecols=["iss"], encoding="latin-1")["iss"]
    patients = patients[iss.between(9, 24) & (patients["age"] >= 16)].dropna(subset=["gcs", "death"])
    inputs = patients[["age", "sex", "gcs", "sbp", "pulse", "respiratory_rate", "spo2", "mechanism", "icd10"]]
    patients["ed"] = risks(inputs, "ed")[:, 0]
    groups = [patients["age"] >= 55, pd.cut(patients["gcs"], [2, 3, 8, 12, 15], labels=[3, 8, 12, 15])]
    table = 100 * patients.groupby(groups)[["ed", "death"]].mean()
    for row, lowest in US_CRASH_VICTIMS.items():
        assert lowest < table.loc[row, "ed"] < table.loc[row, "death"], row


def test_a_stable_hip_fracture_in_old_age_sets_no_floor():
    result = assess("trauma", age=87, icd10="S72.001A", bp="140/76", pulse=84, respiratory_rate=16, spo2=96, gcs=15)
    assert result.triage_floor is None
