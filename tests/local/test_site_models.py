import json

import numpy as np
import pandas as pd
import pytest
from contract import check_contract
from scipy.special import logit
from site_tables import at_triage, injured, staged, with_covid

from triage_models import InputError, ModelError, assess, assess_table, fit, recalibrate, validate
from triage_models.inference.library import load_model
from triage_models.local.fictional import fictional_patients
from triage_models.paths import SHIPPED_MODELS

pytestmark = pytest.mark.usefixtures("few_trees")

ERAS = ("current", "pandemic")
STAGED = {"age": 60, "sbp": 130, "spo2": 96, "respiratory_rate": 18, "on_oxygen": "no"}


def fields(model):
    return {name for section in model.sections for name in section.inputs}


def default_setting(calculator, models=None):
    return next(iter(load_model(calculator, models).settings.values()))


def test_recalibrating_mends_the_level_for_later_patients(patients, tmp_path):
    done = recalibrate("bs-ewm", fictional_patients(4000), outcome="outcome", output=tmp_path, site="Nowhere General")
    (change,) = done.changes
    assert change.method == "recalibrated (intercept and slope)"
    assert not change.old.observed_expected.low < 1 < change.old.observed_expected.high
    assert change.new.observed_expected.value == pytest.approx(1, abs=0.1)
    later = validate("bs-ewm", fictional_patients(6000, seed=1), outcome="outcome", models=tmp_path)
    assert later.verdict == "fine as it is", later.settings[0].outcomes[0].reasons
    old_risks, new_risks = (assess_table("bs-ewm", patients, models=each)["risk"] for each in (None, tmp_path))
    assert old_risks.corr(new_risks, method="spearman") == pytest.approx(1)
    assert "site model “Nowhere General”" in later.model

    model, shipped = load_model("bs-ewm", tmp_path), load_model("bs-ewm")
    new, old = (default_setting("bs-ewm", each).headline.card for each in (tmp_path, None))
    assert new.high_from != old.high_from and new.variance != old.variance
    assert model.card.cohorts == shipped.card.cohorts
    assert all(each.of("death")[0].performance == change.new for each in model.evidence.values())
    check_contract(model)


def test_few_events_move_only_the_intercept(patients, tmp_path):
    (change,) = recalibrate("bs-ewm", patients[:350], outcome="outcome", output=tmp_path).changes
    new, old = (default_setting("bs-ewm", each).headline.card for each in (tmp_path, None))
    assert (change.method, new.slope) == ("recalibrated (intercept only)", old.slope)
    assert assess_table("bs-ewm", patients[:350], models=tmp_path)["risk"].sum() == pytest.approx(change.events)


@pytest.mark.parametrize("from_scratch", [False, True])
def test_fitting_learns_the_x_ray_score(patients, tmp_path, from_scratch):
    fit("bs-ewm", patients, outcome="outcome", output=tmp_path, from_scratch=from_scratch)
    model = load_model("bs-ewm", tmp_path)
    assert default_setting("bs-ewm", tmp_path).headline.card.borrowed == ()
    clear, white = (assess("bs-ewm", models=tmp_path, age=70, crp=80, brescia_score=each) for each in (1, 15))
    assert white.risk > 2 * clear.risk
    # The table has no ferritin, so only the shipped trees can know of it.
    assert ("ferritin" in fields(model), bool(model.card.cohorts)) == (not from_scratch, not from_scratch)
    check_contract(model)


def test_a_scarce_input_stays_borrowed(patients, tmp_path):
    patients.loc[50:, "X-ray score"] = np.nan
    notes = " ".join(fit("bs-ewm", patients[:800], outcome="outcome", output=tmp_path).notes)
    assert "still the one from the literature" in notes
    assert "brescia_score" not in default_setting("bs-ewm", tmp_path).training.learned


def test_a_fit_outgrows_a_shipped_model_that_does_not_hold_and_is_judged_held_out(patients, tmp_path):
    noise = np.random.default_rng(0).random(len(patients)) < 0.05 + 0.35 * (patients["age"] > 72)
    (change,) = fit("bs-ewm", patients.assign(outcome=noise), outcome="outcome", output=tmp_path).changes
    learned_from = validate("bs-ewm", patients.assign(outcome=noise), outcome="outcome", models=tmp_path)
    in_sample = learned_from.settings[0].outcomes[0].evidence.performance
    assert change.old.auroc.high < change.new.auroc.value < in_sample.auroc.value


@pytest.mark.parametrize(("change", "options"), [(recalibrate, {}), (fit, {}), (fit, {"from_scratch": True})])
def test_one_trauma_outcome_leaves_the_rest_as_shipped(tmp_path, change, options):
    done = change("trauma", injured(), outcome="died", output=tmp_path, **options)
    model, shipped = load_model("trauma", tmp_path), load_model("trauma")
    assert "Still as shipped: “Intensive care or death” (ed setting); the major setting." in done.notes
    assert {setting: list(outcomes) for setting, outcomes in model.card.settings.items()} == {"ed": ["death"]}
    assert model.settings["major"].outcomes == shipped.settings["major"].outcomes
    ed, shipped_ed = model.settings["ed"], shipped.settings["ed"]
    assert ed.outcomes["icu_or_death"] is shipped_ed.outcomes["icu_or_death"]
    if not options:
        assert model.card.cohorts == shipped.card.cohorts
        assert ed.headline.encoding.weights.items() >= shipped_ed.headline.encoding.weights.items()
        assert ed.headline.card.curve == shipped_ed.headline.card.curve
    assert done.changes[0].method.startswith("refitted" if change is fit else "recalibrated")
    assert done.changes[0].new.observed_expected.value == pytest.approx(1, abs=0.1)
    check_contract(model)


def test_fitting_trauma_learns_an_input_that_the_shipped_model_lacks(tmp_path):
    frame = injured(2000)
    ambulance = np.random.default_rng(1).random(2000) < 0.2 + 0.5 * frame["died"]
    done = fit("trauma", frame.assign(ambulance=ambulance), outcome="died", setting="major", output=tmp_path)
    assert "Newly learned: Came by ambulance." in done.notes
    patient = {"age": 60, "sbp": 110, "icd10": "S72.0", "setting": "major"}
    no, unknown, yes = (assess("trauma", models=tmp_path, ambulance=each, **patient) for each in ("no", None, "yes"))
    assert no.risk < unknown.risk < yes.risk and yes.risk > 3 * no.risk


def test_recalibrating_major_trauma_does_not_move_a_burn_in_the_ed(tmp_path):
    recalibrate("trauma", injured(level=-4), outcome="died", setting="major", output=tmp_path)
    burnt = {"age": 50, "sbp": 120, "pulse": 110, "gcs": 15, "icd10": "T31.8"}
    for setting in ("ed", "major"):
        local, shipped = (assess("trauma", models=each, setting=setting, **burnt) for each in (tmp_path, None))
        assert (local.risk == shipped.risk) == (setting == "ed")


@pytest.mark.parametrize("change", [recalibrate, fit])
@pytest.mark.parametrize("era", ["current", "pandemic"])
def test_a_site_model_is_at_its_own_level_from_either_era(tmp_path, change, era):
    change("covid-mortality", with_covid(), outcome="died", output=tmp_path, era=era)
    later = with_covid(4000, seed=1)
    now, then = (assess_table("covid-mortality", later.assign(era=each), models=tmp_path)["risk"] for each in ERAS)
    assert now.tolist() == then.tolist()
    assert later["died"].sum() / now.sum() == pytest.approx(1, abs=0.2)
    assert validate("covid-mortality", later, outcome="died", models=tmp_path, era=era).era is None
    if default_setting("covid-mortality").headline.card.added_risk:
        assert default_setting("covid-mortality", tmp_path).headline.card.added_risk
    check_contract(load_model("covid-mortality", tmp_path))


@pytest.mark.parametrize(("change", "options"), [(recalibrate, {}), (fit, {}), (fit, {"from_scratch": True})])
def test_adults_and_children_are_made_local_from_one_table(tmp_path, change, options):
    frame = pd.concat([at_triage(), at_triage(seed=1, ages=(3, 16))])
    done = change("critical-illness", frame, outcome=["icu", "admission=admitted"], output=tmp_path, **options)
    assert len({(each.setting, each.outcome) for each in done.changes}) == 4
    for each in done.changes:
        assert each.new.observed_expected.value == pytest.approx(1, abs=0.15)
        assert each.new.auroc.value > each.old.auroc.low
    check_contract(load_model("critical-illness", tmp_path))
    assert default_setting("critical-illness", tmp_path).headline.card.overlap


def test_a_fit_keeps_the_effects_of_grave_findings_that_the_hospital_has_not_seen(tmp_path):
    frame = at_triage(3000)
    fit("critical-illness", frame.assign(gcs=np.resize([15] * 19 + [14], len(frame))), outcome="icu", output=tmp_path)

    def risk(**changes):
        patient = {"age": 60, "sbp": 130, "pulse": 80, "spo2": 97, "gcs": 15, "complaint": "chest pain"}
        return assess("critical-illness", models=tmp_path, **(patient | changes)).risk

    assert risk(complaint="STEMI") > 2 * risk()
    assert risk(gcs=3) > risk(gcs=8) > 5 * risk()


def test_recalibrating_triage_keeps_the_order_of_patients_with_and_without_grave_findings(tmp_path):
    recalibrate("critical-illness", at_triage(), outcome="icu", output=tmp_path)
    patients = at_triage(seed=2)[:300].assign(gcs=np.resize([15, 13, 8, 3], 300), lactate=np.resize([1, 4, 8], 300))
    local, shipped = (assess_table("critical-illness", patients, models=each)["risk"] for each in (tmp_path, None))
    assert not np.allclose(local, shipped, rtol=0.01)
    assert np.corrcoef(logit(local), logit(shipped))[0, 1] == pytest.approx(1, abs=1e-6)


def test_trauma_settings_are_made_local_one_after_the_other(tmp_path):
    recalibrate("trauma", injured(), outcome=["died", "icu_or_death=icu"], output=tmp_path)
    before = load_model("trauma", tmp_path).card.settings["ed"]
    options = {"setting": "major", "models": tmp_path, "replace": True}
    done = fit("trauma", injured(level=-2), outcome="died", output=tmp_path, **options)
    assert load_model("trauma", tmp_path).card.settings["ed"] == before
    assert "Still as shipped: “Death within 24 hours” (major setting)." in done.notes


def test_stages_refit_the_stages_and_not_the_gauge(tmp_path):
    done = fit("covid-severity", staged(), outcome="stage", output=tmp_path)
    model = load_model("covid-severity", tmp_path)
    assert {"ct_value", "blood_type"} <= fields(model) - fields(load_model("covid-severity"))
    assert all(each.new.auroc.value > each.old.auroc.value for each in done.changes)
    low, high = (assess("covid-severity", models=tmp_path, ct_value=ct, **STAGED) for ct in (14, 36))
    assert low.classes["D"] > high.classes["D"]
    assert low.risk == high.risk == pytest.approx(assess("covid-severity", **STAGED).risk)
    assert "Still as shipped: “Ventilation, intensive care or death”, which is on the gauge." in done.notes
    assert "shipped model" in low.model
    check_contract(model)


def test_a_second_column_makes_the_gauge_local_too(tmp_path):
    done = recalibrate("covid-severity", staged(), outcome=["stage", "critical=icu"], output=tmp_path)
    assert [each.outcome for each in done.changes] == ["critical", "d", "c_or_worse"]
    assert not any("Still as shipped" in note for note in done.notes)
    check_contract(load_model("covid-severity", tmp_path))


@pytest.mark.parametrize("change", [recalibrate, fit])
def test_stages_follow_a_gauge_that_is_made_local_alone(tmp_path, change):
    frame = staged()
    done = change("covid-severity", frame.assign(icu=frame["stage"] == "D"), outcome="critical=icu", output=tmp_path)
    assert any(note.startswith("Moved as far as the figure on the gauge") for note in done.notes)
    now, then = (assess("covid-severity", models=tmp_path, era=era, **STAGED) for era in ERAS)
    assert now.risk > 3 * assess("covid-severity", **STAGED).risk
    assert now.classes["D"] > now.risk and min(now.classes.values()) > 0.005
    assert now.classes == then.classes


@pytest.mark.parametrize("change", [recalibrate, fit])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda frame: frame[:100], r"Too few events for “Death in hospital”: \d+ of 100 .* needs at least \d+"),
        (lambda frame: frame.assign(outcome="alive"), "Only one class .*: 0 of 1,500"),
        (lambda frame: frame.assign(outcome=1 + (frame["outcome"] == "died")), r"row \d+ .*“2” is not a clear outcome"),
        (lambda frame: frame.assign(outcome=frame["outcome"] != "died"), "no better than (by )?chance"),
        (lambda frame: frame.assign(ferritin=100 + 900 * (frame["outcome"] == "died")), "“ferritin” may be a leak"),
        (lambda frame: frame.assign(**{"CRP (mg/L)": frame["CRP (mg/L)"] / 10}), "may be in mg/dL"),
    ],
)
def test_refusals_write_nothing(patients, tmp_path, change, spoil, message):
    with pytest.raises(InputError, match=message):
        change("bs-ewm", spoil(patients), outcome="outcome", output=tmp_path / "models")
    assert not list(tmp_path.iterdir())


def test_a_questioned_column_can_be_left_out_or_trusted(patients, tmp_path):
    frame = patients.assign(ferritin=100 + 900 * (patients["outcome"] == "died"))
    without = recalibrate("bs-ewm", frame, outcome="outcome", output=tmp_path / "a", columns={"ferritin": None})
    trusted = recalibrate("bs-ewm", frame, outcome="outcome", output=tmp_path / "b", trust=["Ferritin"])
    assert trusted.changes[0].new.auroc.value > without.changes[0].new.auroc.value


def test_a_site_name_cannot_carry_markup(patients, tmp_path):
    with pytest.raises(InputError, match="site's name"):
        recalibrate("bs-ewm", patients, outcome="outcome", output=tmp_path, site="<b>x</b>")


def test_several_calculators_share_one_folder(command, tmp_path):
    command("sample", "covid.csv")
    injured().to_csv("trauma.csv", index=False)
    (tmp_path / "ours" / "reports").mkdir(parents=True)
    covid = ("recalibrate", "bs-ewm", "covid.csv", "--outcome", "outcome")
    assert "Observed/expected" in command(*covid, "-o", "ours").stdout
    done = command("recalibrate", "trauma", "trauma.csv", "--outcome", "died", "-o", "ours", "--json")
    assert json.loads(done.stdout)["changes"][0]["outcome"] == "death"
    for name, origin in (("bs-ewm", "site model “ours”"), ("trauma", "site model"), ("covid-mortality", "shipped")):
        assert origin in command("assess", name, "age=70", "crp=90", "sbp=99", "--models", "ours").stdout

    (tmp_path / "ours" / "bs-ewm").rename("ours/renamed")
    assert "renamed holds a model already" in command(*covid, "-o", "ours").stderr
    assert "folder of a trauma model" in command(*covid, "-o", "ours/trauma", "--replace").stderr
    assert command(*covid, "-o", "ours", "--replace", "--site", "Second").exit_code == 0
    assert load_model("bs-ewm", "ours").card.site == "Second"


def test_the_shipped_models_are_never_the_output():
    with pytest.raises(ModelError, match="holds the shipped models"):
        recalibrate("bs-ewm", pd.DataFrame(), outcome="outcome", output=SHIPPED_MODELS, replace=True)


@pytest.mark.parametrize(("year", "is_said"), [("2020", True), ("2024", False)])
def test_every_result_says_that_a_site_model_is_at_the_pandemics_level(patients, tmp_path, year, is_said):
    patients["admission date"] = patients["admission date"].str.replace("2024", year)
    recalibrate("bs-ewm", patients, outcome="outcome", output=tmp_path)
    statement = assess("bs-ewm", age=70, crp=90, models=tmp_path).statement
    assert ("100% from the pandemic, so its risks are too high" in statement) == is_said
