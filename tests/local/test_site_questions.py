"""No verdict, and no model, from a table that would mislead; and no friction for one that would not."""

import numpy as np
import pandas as pd
import pytest
from site_tables import at_triage, injured, staged, with_covid

from triage_models import InputError, assess_table, fit, recalibrate, validate
from triage_models.local.fictional import fictional_patients
from triage_models.reports.validation.sentences import A_SELECTION

CLEAN = fictional_patients()
DIED = CLEAN["outcome"] == "died"
DRAW = np.random.default_rng(0).random(len(CLEAN))
MOSTLY_DEATHS = np.where(DIED, 0.7, 0.3) > DRAW
LDH, CRP = "LDH (U/L)", "CRP (mg/L)"
NEUT, LYMPH = "neutrophils (10^9/L)", "lymphocytes (10^9/L)"


def validated(frame, **options):
    return validate("bs-ewm", frame, outcome="outcome", **options)


def performance(result):
    return result.settings[0].outcomes[0].evidence.performance


@pytest.fixture(scope="module")
def clean_figures():
    return performance(validated(CLEAN))


def with_cells(header, rows, cell):
    return CLEAN.assign(**{header: CLEAN[header].astype(object).mask(rows, cell)})


def five_times(frame):
    return pd.concat([frame] * 5, ignore_index=True)


def day_by_day():
    days = [CLEAN.assign(**{"admission date": f"2024-01-0{day}", LDH: CLEAN[LDH] + day}) for day in (1, 2, 3)]
    return pd.concat(days, ignore_index=True)


def measured_again(frame, times, spread):
    """Without ids, and with other results each time."""
    rows = frame.loc[frame.index.repeat(times)].drop(columns=["patient", "admission date"]).reset_index(drop=True)
    tests = rows.filter(like="(").columns
    rows[tests] = (rows[tests] * np.random.default_rng(0).lognormal(0, spread, (len(rows), 1))).round(1)
    return rows


def on_other_days():
    """Three rows a patient, in turn, whose results have nothing in common."""
    return CLEAN.assign(**{name: CLEAN[name][::3].repeat(3).to_numpy() for name in ("age", "outcome")})


MISLEADING = {
    "a header that only resembles a key input": (CLEAN.rename(columns={CRP: "CRP day 1"}), "looks like CRP"),
    "a header in another language": (CLEAN.rename(columns={CRP: "Eiweiss C"}), "as CRP, a key input.*“Eiweiss C”"),
    "most key inputs absent": (CLEAN[["age", "sex", CRP, "outcome"]], "No column was read as LDH"),
    "no result, mostly for deaths": (with_cells(LDH, MOSTLY_DEATHS, "haemolysed"), "goes with the outcome.*haemolysed"),
    "a refused cell, mostly for deaths": (with_cells(LDH, MOSTLY_DEATHS, "see note"), "goes with the outcome.*LDH"),
    "a refused cell for every death": (with_cells(LDH, DIED, "see note"), "100% of them had"),
    "a refused cell for survivors": (with_cells(LDH, ~DIED & (DRAW < 0.3), "see note"), "0% of them had"),
    "no age for a third of deaths": (with_cells("age", DIED & (DRAW < 0.3), None), "goes with the outcome.*Age"),
    "most rows refused": (with_cells(LDH, DRAW < 0.6, "see note"), "too many to judge by the rest"),
    "a code for missing": (with_cells(LDH, DRAW < 0.1, 9999), "9999"),
    "survivors' outcome blank": (with_cells("outcome", ~DIED, None), "says the same for all the rest"),
    "half of survivors' outcome blank": (with_cells("outcome", ~DIED & (DRAW < 0.5), None), "is blank for"),
    "some deaths' outcome unknown": (with_cells("outcome", DIED & (DRAW < 0.4), "UNK"), "more ill than the rest"),
    "each row five times": (five_times(CLEAN), "6,000 rows are exact copies"),
    "five times, without ids": (five_times(CLEAN.drop(columns="patient")), "6,000 rows repeat every input"),
    "five times, with new ids": (five_times(CLEAN).assign(patient=range(7500)), "6,000 rows repeat every input"),
    "deaths twice": (pd.concat([CLEAN, CLEAN[DIED]]).drop(columns="patient"), "rows repeat every input"),
    "a row for each day": (day_by_day(), "3,000 rows have the id of an earlier row"),
    "a row for each day, and ids in German": (
        day_by_day().rename(columns={"patient": "Fall"}),
        "3,000 rows have the id",
    ),
    "measured again, in any order": (measured_again(CLEAN[:500], 3, 0.1).sample(frac=1, random_state=0), "nearly the"),
    "deaths measured again": (measured_again(CLEAN, np.where(DIED, 3, 1), 0.1), "nearly the values of another row"),
    "a patient's rows together, with no id": (on_other_days(), "stand beside another row"),
    "0 for an unknown age": (with_cells("age", DIED & (DRAW < 0.3), 0), "“age” is 0 for"),
    "0 for an unknown CRP": (with_cells(CRP, DRAW < 0.33, 0), "is 0 for"),
    "0 for the deaths' unknown CRP": (with_cells(CRP, DIED & (DRAW < 0.4), 0), "is 0 for"),
    "the mean for a blank": (with_cells(LDH, DRAW < 0.37, CLEAN[LDH].mean()), "filled in for blanks"),
    "the median for a blank": (with_cells(CRP, DRAW < 0.2, CLEAN[CRP].median()), "filled in for blanks"),
    "the mean for a few blanks": (with_cells("age", DRAW < 0.07, round(CLEAN["age"].mean(), 2)), "filled in for"),
    "the old as 65+": (with_cells("age", CLEAN["age"] >= 65, "65+"), "is 65 for .* Are they older"),
    "ages capped at 75": (CLEAN.assign(age=CLEAN["age"].clip(upper=75)), "is 75 for .* Are they older"),
    "ages floored to decades": (CLEAN.assign(age=CLEAN["age"] // 10 * 10), "whole decades"),
    "white cells swapped": (CLEAN.rename(columns={NEUT: LYMPH, LYMPH: NEUT}), "Are the two swapped"),
    "two units in one column": (with_cells(LDH, DRAW < 0.2, (CLEAN[LDH] / 60).round(1)), "some cells in µkat/L"),
    "the deaths' results are lost": (with_cells(LDH, DIED & (DRAW < 0.6), None), "blank for .* with the outcome"),
    "a new unit from July": (with_cells(CRP, CLEAN.index > 800, CLEAN[CRP] / 10), "may change its unit"),
    "a new unit, and no dates": (
        with_cells(CRP, CLEAN.index > 800, CLEAN[CRP] / 10).drop(columns="admission date"),
        "may change its unit.*runs of rows",
    ),
}


@pytest.mark.parametrize(("frame", "question"), MISLEADING.values(), ids=MISLEADING)
def test_a_misleading_table_gets_no_verdict_no_figure_and_no_model(frame, question, tmp_path):
    result = validated(frame)
    assert result.verdict == "no verdict yet"
    assert pd.Series(result.questions).str.contains(question).any(), result.questions
    assert [(each.verdict, each.evidence) for each in result.settings[0].outcomes] == [("no verdict yet", None)]
    assert not any("--" in text for text in result.questions)
    for change in (recalibrate, fit):
        with pytest.raises(InputError, match=f"No model is written.*{question}"):
            change("bs-ewm", frame, outcome="outcome", output=tmp_path)
    assert not list(tmp_path.iterdir())


ORDINARY = {
    "clean": CLEAN,
    "columns of its own": CLEAN.assign(ward="A", stay=(30 * DRAW).round(), **{"CRP day 3": CLEAN[CRP] / 2}),
    "one key input not recorded": CLEAN.drop(columns="D-dimer (ng/mL FEU)"),
    "no result, at random": with_cells(LDH, DRAW < 0.37, "haemolysed"),
    "refused cells, at random": with_cells(LDH, DRAW < 0.15, "see note"),
    "some outcomes unknown, at random": with_cells("outcome", DRAW < 0.1, None),
    "mild patients, with a low CRP": with_cells(CRP, DRAW < 0.7, CLEAN[CRP] // 10 + 1),
    "the limits of an assay": CLEAN.assign(**{CRP: CLEAN[CRP].clip(CLEAN[CRP].median(), 160)}),
    "ages in fives": CLEAN.assign(age=5 * (CLEAN["age"] / 5).round()),
    "the oldest as 90+": with_cells("age", CLEAN["age"] >= 90, "90+"),
    "the middle of each decade": CLEAN.assign(age=CLEAN["age"] // 10 * 10 + 5),
    "the well are not tested": with_cells(LDH, ~DIED & (DRAW < 0.5), None),
    "ids that are withheld": with_cells("patient", DRAW < 0.6, "withheld"),
    "ids that start again at each hospital": CLEAN.assign(patient=CLEAN.index % 300),
    "columns that follow from age": CLEAN.assign(cohort=2024 - CLEAN["age"], code=CLEAN["age"] * 9 + CLEAN.index % 9),
    "the date of a vaccine alone": CLEAN.drop(columns="admission date").assign(vaccinated_on="2021-03-04"),
    "no dates, sorted by outcome": CLEAN.drop(columns="admission date").sort_values("outcome"),
    "no dates, sorted by CRP": CLEAN.drop(columns="admission date").sort_values(CRP),
    "symptoms that the model does not weigh": CLEAN.assign(Vomiting=(DRAW < 0.2).astype(int)),
    "sorted by age": CLEAN.sort_values(["sex", "age"]),
    "children among them": with_cells("age", ~DIED & (DRAW < 0.2), 9),
    "a few rows twice": pd.concat([CLEAN, CLEAN[:4]]),
    "survivors who came back": with_cells("patient", ~DIED & (DRAW < 0.2), CLEAN["patient"].shift(400)),
}


@pytest.mark.parametrize("frame", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_table_gets_its_verdict(frame):
    result = validated(frame)
    assert result.questions == () and performance(result).auroc.low > 0.7


@pytest.mark.parametrize(
    ("calculator", "frame", "outcome"),
    [
        ("critical-illness", at_triage(), "icu"),
        ("covid-mortality", with_covid(), "died"),
        ("covid-severity", staged(), "stage"),
        ("trauma", injured(20_000, level=-5).round({"sbp": -1, "pulse": -1}).eval("age = age - age % 10 + 5"), "died"),
    ],
    ids=["triage", "covid-mortality", "covid-severity", "patients alike by chance"],
)
def test_other_calculators_clean_tables_raise_no_question(calculator, frame, outcome):
    assert validate(calculator, frame, outcome=outcome).questions == ()


@pytest.mark.parametrize(
    ("case", "answer"),
    [
        ("a header that only resembles a key input", {"columns": {"CRP day 1": "crp"}}),
        ("a header in another language", {"columns": {"Eiweiss C": "crp"}}),
        ("each row five times", {"repeats": "first"}),
        ("five times, with new ids", {"repeats": "first"}),
    ],
)
def test_an_answer_gives_the_clean_tables_figures(case, answer, clean_figures):
    assert performance(validated(MISLEADING[case][0], **answer)) == clean_figures


@pytest.mark.parametrize(
    ("case", "answer", "patients"),
    [
        ("a header in another language", {"trust": ["crp"]}, 1500),
        ("a refused cell, mostly for deaths", {"columns": {LDH: None}}, 1500),
        ("a refused cell, mostly for deaths", {"trust": "lost rows"}, (~MOSTLY_DEATHS).sum()),
        ("a code for missing", {"missing": ["9999"]}, 1500),
        ("a row for each day", {"repeats": "first"}, 1500),
        ("a row for each day", {"repeats": "keep"}, 4500),
        ("a patient's rows together, with no id", {"trust": "alike rows"}, 1500),
    ],
)
def test_each_question_has_an_answer(case, answer, patients):
    result = validated(MISLEADING[case][0], **answer)
    assert (result.questions, result.patients, performance(result).patients) == ((), patients, patients)


def test_an_outcome_with_one_value_cannot_be_vouched_for():
    assert validated(MISLEADING["survivors' outcome blank"][0], trust=["outcome"]).verdict == "no verdict yet"


def test_a_zero_pressure_is_an_arrest_in_those_who_died_and_a_question_in_the_rest():
    frame = injured(level=-2)
    is_mostly_deaths = (frame["died"] == 1) | (frame.index % 3 == 0) & (frame.index < 2 * frame["died"].sum())
    for rows, questions in ((frame["died"] == 1, 0), (frame["age"] > 0, 1), (is_mostly_deaths, 1)):
        zeros = frame.assign(sbp=frame["sbp"].mask(rows & (frame.index % 5 == 0), 0))
        asked = validate("trauma", zeros, outcome="died", setting="major").questions
        assert ["“sbp” is 0 for" in each for each in asked] == [True] * questions


def test_a_gcs_that_was_not_read_is_asked_for_in_either_setting():
    frame = injured(level=-5).rename(columns={"gcs": "SC_02"})
    for setting in ("ed", "major"):
        result = validate("trauma", frame, outcome="died", setting=setting)
        assert result.verdict == "no verdict yet" and "“SC_02”" in result.questions[0]


def test_a_gcs_that_is_blank_for_those_who_died_is_asked_about_in_either_setting():
    frame = injured()
    frame["gcs"] = frame["gcs"].mask((frame["died"] == 1) & (frame.index % 2 == 0))
    for setting in ("ed", "major"):
        result = validate("trauma", frame, outcome="died", setting=setting)
        assert result.verdict == "no verdict yet" and "“gcs” is blank for" in result.questions[0]


def test_a_column_of_diagnoses_does_not_hold_back_the_verdict():
    frame = at_triage().assign(diagnosis=np.resize(["pneumonia", "uti", "sprain", "copd", "chf", "mi", "cva"], 1500))
    assert validate("critical-illness", frame, outcome="icu").verdict != "no verdict yet"


def test_visits_in_other_months_are_not_repeats():
    first = at_triage(600).assign(mrn=range(600), arrival="2024-01-20")
    frame = pd.concat([first, at_triage(600, seed=1).assign(age=first["age"], mrn=range(600), icu=False)])
    for day, are_repeats in (("2024-01-21", True), ("2024-06-02", False)):
        result = validate("critical-illness", frame.fillna({"arrival": day}), outcome="icu")
        assert any(each.kind == "repeats" and each.stops == "verdict" for each in result.typed_questions) == are_repeats


def test_blank_outcomes_never_make_a_sound_model_seem_too_low():
    risks = assess_table("bs-ewm", CLEAN)["risk"]
    died = np.diff((1.15 * risks).cumsum().astype(int), prepend=0) > 0
    result = validated(CLEAN.assign(outcome=pd.Series(died, dtype=object).mask(~died & (DRAW > 0.84))))
    assert result.verdict == "no verdict yet" and "If those mean no" in result.questions[0]


def test_a_case_control_sample_is_not_taken_for_a_hospitals_level(tmp_path):
    frame = pd.concat([CLEAN[DIED], CLEAN[~DIED][:150]])
    assert A_SELECTION in validated(frame).settings[0].outcomes[0].reasons
    assert A_SELECTION in recalibrate("bs-ewm", frame, outcome="outcome", output=tmp_path).notes


def test_a_table_of_nearly_all_deaths_is_a_selection_even_where_many_were_expected(tmp_path):
    frame = injured(1500, level=-2.5).sort_values("died")[-320:]
    assert A_SELECTION in recalibrate("trauma", frame, outcome="died", setting="major", output=tmp_path).notes


def test_one_injury_a_row_is_one_patient_with_the_outcome_of_any_row():
    first = injured(level=-5).assign(id=range(1200), icd10="S52.5")
    frame = pd.concat([first.assign(died=None), first.assign(icd10="S22.4")]).sort_values("id", kind="stable")
    result = validate("trauma", frame, outcome="died")
    assert (result.questions, result.patients) == ((), 1200)
    assert result.settings[0].outcomes[0].events == first["died"].sum()


def test_a_ranking_no_better_than_chance_is_called_that(tmp_path):
    frame = CLEAN.assign(outcome=np.where(DIED, 0.16, 0.1) > DRAW)
    result = validated(frame)
    assert performance(result).auroc.low < 0.5 < performance(result).auroc.value
    assert "no better than chance" in result.settings[0].outcomes[0].reasons[0]
    with pytest.raises(InputError, match="no better than chance"):
        recalibrate("bs-ewm", frame, outcome="outcome", output=tmp_path)


def dated(year):
    return CLEAN.assign(**{"admission date": CLEAN["admission date"].str.replace("2024", year)})


@pytest.mark.parametrize(
    "frame",
    [
        dated("2020"),
        CLEAN.assign(**{"admission date": "04/03/2021"}),
        CLEAN.drop(columns="admission date").assign(year=2020),
        CLEAN.drop(columns="admission date").assign(Entlassung="24.11.20"),
    ],
    ids=["dates", "dates in doubt", "a year", "any date of the stay"],
)
def test_dates_of_the_pandemic_are_asked_about(frame):
    unsaid, said = validated(frame), validated(frame, era="pandemic")
    assert unsaid.verdict == "no verdict yet" and "came before 2022" in unsaid.questions[-1]
    assert said.era == "pandemic" and performance(said).patients == 1500
    assert not any("era" in question.kind for question in said.typed_questions)


def test_the_era_is_said_and_moves_the_level(command):
    CLEAN.to_csv("in.csv", index=False)
    words = ("validate", "bs-ewm", "in.csv", "--outcome", "outcome")
    assert "Era: current." in command(*words).stdout
    chosen = command(*words, "--era", "pandemic").stdout
    assert "Era: pandemic." in chosen and "came after 2021" in chosen and "Verdict: " in chosen
    now, then = (performance(validated(CLEAN, era=era)).observed_expected.value for era in ("current", "pandemic"))
    assert now > 1.5 * then
    with pytest.raises(InputError, match="trauma has no era"):
        validate("trauma", injured(), outcome="died", era="current")


def test_the_command_says_how_to_answer(command):
    five_times(CLEAN).to_csv("in.csv", index=False)
    words = ("validate", "bs-ewm", "in.csv", "--outcome", "outcome")
    asked = command(*words).stdout
    assert "No verdict yet." in asked and "--repeats first" in asked and "AUROC" not in asked
    assert "Used 1,500 of 7,500 rows" in (answered := command(*words, "--repeats", "first").stdout)
    assert "Verdict: " in answered


def test_a_column_that_is_not_read_does_not_excuse_blanks_among_those_who_died():
    frame = with_cells(LDH, DIED & (DRAW < 0.5), None).assign(Valkosolut=(DRAW * 9 + 3).round(1))
    result = validated(frame)
    assert result.verdict == "no verdict yet" and "is blank for" in result.questions[0]


def test_a_nearly_empty_lookalike_does_not_answer_for_an_absent_input():
    frame = CLEAN.rename(columns={LDH: "SC_02"}).assign(**{"LDH day 3": CLEAN[LDH][:2]})
    assert "“SC_02”" in " ".join(validated(frame).questions)


@pytest.mark.parametrize("header", ["Discharged home", "Recovered"])
def test_a_patient_who_did_not_go_home_is_not_taken_for_dead(header):
    with pytest.raises(InputError, match="not a clear outcome"):
        validate("bs-ewm", CLEAN.drop(columns="outcome").assign(**{header: ~DIED}), outcome=header)


def test_no_model_is_written_for_a_further_outcome_that_is_reversed(tmp_path):
    frame = at_triage(4000)
    frame = frame.assign(admitted=~frame["admitted"] | frame["icu"])
    frame = frame[~frame["icu"] | (frame.index % 4 == 0)]
    with pytest.raises(InputError, match="reversed"):
        recalibrate("critical-illness", frame, outcome=["icu", "admission=admitted"], output=tmp_path)


def test_a_trauma_registry_gets_no_verdict_until_its_setting_is_chosen():
    registry = injured(4000)
    risks = assess_table("trauma", registry.assign(setting="major"))["risk"]
    registry["died"] = np.random.default_rng(1).random(len(registry)) < risks
    result = validate("trauma", registry, outcome="died")
    assert result.verdict == "no verdict yet" and "admitted with major trauma?" in result.questions[0]
    assert validate("trauma", registry, outcome="died", setting="major").verdict == "fine as it is"
    assert validate("trauma", registry, outcome="died", setting="ed").verdict in ("recalibrate", "refit")


@pytest.mark.parametrize(
    ("calculator", "header", "is_asked"),
    [
        *(("bs-ewm", header, True) for header in ("ITU?", "Readmitted", "icu_admission", "Intubated")),
        *(("bs-ewm", header, False) for header in ("Died during admission", "ICU death", "Admission outcome", "y")),
        *(("critical-illness", header, True) for header in ("Admitted", "Died", "30 day mortality")),
        *(("critical-illness", header, False) for header in ("ICU admission", "ITU or died", "Critical outcome")),
    ],
)
def test_a_column_of_another_outcome_gets_no_verdict(calculator, header, is_asked):
    frame = CLEAN.assign(icu=DIED).drop(columns="outcome") if calculator == "bs-ewm" else at_triage()
    frame = frame.drop(columns="admitted", errors="ignore").rename(columns={"icu": header})
    assert (validate(calculator, frame, outcome=header).verdict == "no verdict yet") == is_asked
    if is_asked:
        assert validate(calculator, frame, outcome=header, trust=[header]).questions == ()


@pytest.mark.parametrize(("rows", "when"), [(slice(None, 400), "before 2024-"), (slice(-400, None), "after 2024-")])
def test_months_whose_deaths_were_never_entered_are_asked_about(rows, when, tmp_path):
    frame = CLEAN.copy()
    frame.loc[frame.index[rows], "outcome"] = "survived"
    result = validated(frame)
    assert result.verdict == "no verdict yet" and when in result.questions[0]
    with pytest.raises(InputError, match="None of the"):
        recalibrate("bs-ewm", frame, outcome="outcome", output=tmp_path)


def test_a_column_of_deaths_is_not_offered_as_a_missing_input():
    frame = staged().drop(columns="on_oxygen").assign(Died=lambda each: each["icu"].map({True: "Y", False: "N"}))
    result = validate("covid-severity", frame.drop(columns=["stage", "blood type"]), outcome="critical=icu")
    assert result.questions == ()
