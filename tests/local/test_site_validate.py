import json
import re
from datetime import date

import numpy as np
import pandas as pd
import pytest
from site_tables import at_triage, injured, staged
from sklearn.metrics import roc_auc_score

from triage_models import InputError, assess_table, validate
from triage_models.local.fictional import fictional_patients
from triage_models.reports.validation.sentences import verdict_lines


def validated(frame, **options):
    return validate("bs-ewm", frame, outcome="outcome", **options)


def with_deaths(frame, risks):
    return frame.assign(outcome=np.random.default_rng(1).random(len(frame)) < risks)


def test_the_figures_are_those_of_the_risks_that_batch_gives(patients):
    risks, died = assess_table("bs-ewm", patients)["risk"], patients["outcome"] == "died"
    result = validated(patients)
    evidence = result.settings[0].outcomes[0].evidence
    assert evidence.performance.auroc.value == pytest.approx(roc_auc_score(died, risks), abs=1e-3)
    assert evidence.performance.observed_expected.value == pytest.approx(died.sum() / risks.sum(), abs=1e-3)
    by_month = {each.name: each.events for each in evidence.subgroups if each.kind == "Month"}
    assert by_month == died.groupby(patients["admission date"].str[:7]).sum().to_dict()


def test_each_verdict():
    frame = fictional_patients(4000)
    risks = assess_table("bs-ewm", frame)["risk"]
    assert validated(with_deaths(frame, risks)).verdict == "fine as it is"
    assert validated(with_deaths(frame, risks / 2)).verdict == "recalibrate"
    assert validated(with_deaths(frame, 0.1 + risks / 3)).verdict == "refit"
    for rows in (30, 120, 400):
        few = validated(with_deaths(frame, risks)[:rows])
        assert few.verdict == "too few events to say"
        assert "<h2>Verdict: too few events to say</h2>" in few.to_html()


def test_every_unused_row_is_counted_and_named(patients):
    frame = patients.astype(object)
    frame.loc[[2, 4], "outcome"] = None
    frame.loc[5, "CRP (mg/L)"] = "98765"
    frame.loc[6, "age"] = 9
    result = validated(frame)
    assert (result.rows, result.patients) == (1500, 1496)
    assert {each.reason[:16]: each.rows for each in result.left_out} == {
        "The outcome is b": (3, 5),
        "CRP cannot be us": (6,),
        "Age is under 18:": (7,),
    }
    assert "98765" not in result.model_dump_json()


def test_no_usable_row_is_a_refusal(patients):
    with pytest.raises(InputError, match=r"No row can be used.*The outcome is blank"):
        validated(patients.assign(outcome=None))
    with pytest.raises(InputError, match="The table has no rows"):
        validated(patients[:0])
    with pytest.raises(InputError, match="No column is headed “died”"):
        validate("bs-ewm", patients, outcome="died")


def test_unit_mix_ups_and_leaks_are_questioned(patients):
    assert validated(patients).questions == ()
    frame = patients.rename(columns={"D-dimer (ng/mL FEU)": "d-dimer"})
    frame["d-dimer"] /= 1000
    frame["CRP (mg/L)"] /= 10
    frame["ferritin"] = np.where(frame["outcome"] == "died", 3000, 300)
    frame["fibrinogen"] = np.where(frame["outcome"] == "died", 400, np.nan)
    result = validated(frame)
    asked = "\n".join(result.questions)
    assert re.search(r"“d-dimer”.*mg/L FEU.*left out", asked)
    assert "“CRP (mg/L)” may be in mg/dL" in asked
    assert re.search(r"“ferritin” may be a leak.*its values", asked)
    assert re.search(r"“fibrinogen” may be a leak.*whether it is blank", asked)
    assert (result.patients, result.verdict) == (1500, "no verdict yet")


def test_an_unclear_date_costs_only_the_months(patients):
    frame = patients.assign(**{"admission date": "04/03/2024"})
    result = validated(frame)
    assert "No figures by month" in result.questions[0] and "04/03/2024" not in result.model_dump_json()
    assert result.verdict == validated(patients).verdict
    with pytest.raises(InputError, match="“04/03/2024” the day or the month"):
        validated(frame, date="admission date")


def test_stages_do_not_judge_the_gauge():
    result = validate("covid-severity", staged(), outcome="stage")
    assert [each.outcome for each in result.settings[0].outcomes] == ["d", "c_or_worse"]
    assert [each.name for each in result.settings[0].stages] == ["AB", "C", "D"]
    assert re.search(r"\(critical\), the figure on the gauge", result.not_judged[0])
    both = validate("covid-severity", staged(), outcome=["stage", "critical=icu"])
    assert (both.settings[0].outcomes[0].outcome, both.not_judged) == ("critical", ())


def test_trauma_is_judged_in_each_patients_setting():
    frame = pd.concat([injured(300).assign(setting="ed"), injured(500)])
    result = validate("trauma", frame, outcome="died", setting="major")
    assert {each.setting: each.patients for each in result.settings} == {"ed": 300, "major": 500}


def test_a_few_children_do_not_hold_back_the_adults_verdict():
    adults = at_triage(10_000).assign(ward=lambda frame: frame["age"] + 5)
    adults = with_deaths(adults, assess_table("critical-illness", adults)["risk"])
    children = adults[:6].assign(age=5, spo2=None)
    result = validate("critical-illness", pd.concat([adults, children]), outcome="outcome")
    assert [each.outcomes[0].verdict for each in result.settings] == ["fine as it is", "too few events to say"]
    assert (result.verdict, result.questions) == ("fine as it is", ())


def test_a_file_in_another_encoding_is_told_the_option(command, patients):
    patients[:100].assign(ward="Süd").to_csv("in.csv", index=False, encoding="cp1252")
    words = ("validate", "bs-ewm", "in.csv", "--outcome", "outcome")
    assert "--encoding cp1252" in command(*words).stderr
    assert "Used 100 of 100 rows" in command(*words, "--encoding", "cp1252").stdout


def test_outcomes_that_disagree_are_left_out():
    frame = injured().assign(early=0)
    frame.loc[0, ["died", "early"]] = 0, 1
    (left_out,) = validate("trauma", frame, outcome=["died", "death_24h=early"], setting="major").left_out
    assert left_out.rows == (1,) and "disagree" in left_out.reason


@pytest.mark.parametrize(
    ("calculator", "frame", "narrow", "name", "wide", "options"),
    [
        ("critical-illness", at_triage(), "icu", "admission", "admitted", {}),
        ("trauma", injured(), "died", "icu_or_death", "icu", {"setting": "ed"}),
    ],
    ids=["a death in the ED is not admitted", "a death on a ward never reached intensive care"],
)
def test_a_death_counts_for_the_outcome_that_includes_it(calculator, frame, narrow, name, wide, options):
    as_recorded = frame.assign(**{wide: frame[wide].astype(int).mask((frame[narrow] == 1) & (frame.index % 4 == 0), 0)})
    result = validate(calculator, as_recorded, outcome=[narrow, f"{name}={wide}"], **options)
    assert result.left_out == ()
    assert [each.events for each in result.settings[0].outcomes] == [frame[narrow].sum(), frame[wide].sum()]
    swapped = validate(calculator, frame, outcome=[wide, f"{name}={narrow}"], **options)
    assert swapped.verdict == "no verdict yet" and "disagree" in swapped.left_out[0].reason


def test_rip_and_home_are_outcomes(patients):
    died = patients["outcome"] == "died"
    result = validated(patients.assign(outcome=np.where(died, "RIP", "Home")))
    assert result.settings[0].outcomes[0].events == died.sum()


def test_the_report_holds_no_patient_and_no_markup_of_theirs(command, patients, tmp_path):
    patients.assign(**{"<img src=x> [a](b)": "secret"}).to_csv("in.csv", index=False)
    done = command("validate", "bs-ewm", "in.csv", "--outcome", "outcome", "-o", "report.html", "--json")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (0, validated(patients).verdict)
    page = (tmp_path / "report.html").read_text("utf-8").partition("<script>")[0]
    assert f"Made on {date.today()} from in.csv." in page
    assert "&lt;img src=x&gt; [a](b)" in page
    assert not any(text in page + done.stdout for text in ("FICTIONAL-", "secret", "2024-01-01"))
    assert max(each.count(",") for each in re.findall(r"\[[-\d., e]+\]", page)) < 150
    assert all(title in page for title in ("Calibration", "Decision curve", "SHAP summary", "By month", "by subgroup"))


def test_the_report_never_goes_over_a_spreadsheet(command, tmp_path):
    command("sample", "in.html")
    before = (tmp_path / "in.html").read_bytes()
    (tmp_path / "link.html").symlink_to("in.html")
    for output, cause in (("in.html", "being read"), ("link.html", "being read"), ("other.csv", "ends in .html")):
        done = command("validate", "bs-ewm", "in.html", "--outcome", "outcome", "-o", output)
        assert done.exit_code == 2 and cause in done.stderr
    assert "File exists" in command("sample", "in.html").stderr
    assert (tmp_path / "in.html").read_bytes() == before


def test_a_verdict_on_part_of_a_table_says_so(patients):
    result = validated(patients.assign(sex=patients["sex"].mask(patients.index % 3 == 0, "see notes")))
    assert "This leaves out 500 of the 1,500 rows. The commonest cause: Sex cannot" in " ".join(verdict_lines(result))
    assert "leaves out" not in " ".join(verdict_lines(validated(patients)))


def test_a_sample_is_never_a_csv_under_another_name(command, tmp_path):
    done = command("sample", "patients.xlsx")
    assert done.exit_code == 2 and "ends in .csv" in done.stderr and not list(tmp_path.iterdir())
