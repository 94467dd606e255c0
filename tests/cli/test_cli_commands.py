import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from triage_models import assess
from triage_models.calculators import CALCULATORS
from triage_models.cli import app
from triage_models.paths import APP_ROOT, MODELS_VARIABLE, SHIPPED_MODELS

PATIENT = {"age": "67", "sbp": "84", "gcs": "9", "icd10": "S06.5, S22.4"}
PAIRS = [f"{name}={value}" for name, value in PATIENT.items()]


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def patients(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text("id;Age;T;BP\n00123;67;101,3;84/50\n00124;45;98,6;1200/80\n")
    return "in.csv"


def test_help_loads_nothing_heavy():
    code = "import sys, triage_models.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "pandas", "xgboost", "streamlit", "pydantic"}.isdisjoint(loaded)
    unwrapped = "".join(run("assess", "--help").stdout.split())
    assert all(name in unwrapped for name in CALCULATORS)


def test_assess_reads_as_the_form_does():
    expected, text = assess("trauma", **PATIENT), run("assess", "trauma", *PAIRS, "crp=5").stdout
    assert text.startswith("Triage floor: ") and "RED FLAGS: Not alert" in text
    for part in (
        expected.headline.sentence,
        f"{expected.band.capitalize()} band",
        "SBP 84 mmHg",
        expected.model,
        "calculator: crp\n",
    ):
        assert part in text
    assert "log-odds" not in text
    assert json.loads(run("assess", "trauma", *PAIRS, "--json").stdout)["risk"] == expected.risk


def test_assess_shows_the_stage():
    assert "Stage now: D severe (SpO2 under 94%)" in run("assess", "covid-severity", "age=70", "spo2=88").stdout


def test_a_refusal_still_shows_red_flags():
    arguments = ("assess", "trauma", "age=67", "spo2=88", "sbp=1200")
    assert run(*arguments).stdout == "Triage floor: At least level 2 (SpO2 under 90%).\nRED FLAGS: SpO2 under 90%\n"
    assert json.loads(run(*arguments, "--json").stdout)["red_flags"] == ["SpO2 under 90%"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["assess", "trauma", "age=[/red]\x1b[2J\nx"], "“[/red] [2J x” is not a usable number"),
        (["assess", "trauma", "age", "67"], "“age” is not NAME=VALUE"),
        (["assess", "trauma", "age=67", "age=76"], "age is given twice"),
        (["assess", "trauma", "age=67", "models=x"], "“models” is not a known input"),
        (["assess", "sepsis", "age=67"], "“sepsis” is not a calculator"),
        (["assess", "trauma", *PAIRS, "--models", "nowhere"], "There is no folder of models"),
        (["serve", "--models", "nowhere"], "There is no folder of models"),
        (["inputs", "sepsis"], "“sepsis” is not a calculator"),
        (["batch", "trauma", "missing.csv"], "missing.csv: No such file"),
        (["batch", "trauma", "."], "Is a directory"),
        (["batch", "trauma", "in.csv", "-o", "in.csv"], "is the file being read"),
        (["batch", "trauma", "in.csv", "--column", "T"], "is not HEADER=INPUT"),
        (["batch", "trauma", "in.csv", "--decimal", "x"], "is not a decimal sign"),
        (["batch", "trauma", "in.csv", "--encoding", "x"], "is not a known encoding"),
    ],
)
def test_errors_are_one_line(patients, arguments, message):
    result = run(*arguments)
    (line,) = result.stderr.splitlines()
    assert message in line
    assert (result.exit_code, result.stdout) == (2, "")


def test_batch_prints_every_row_and_counts_the_bad_ones(patients):
    result = run("batch", "trauma", patients)
    scored = pd.read_csv(io.StringIO(result.stdout), dtype={"id": str})
    assert scored[["id", "T"]].to_numpy().tolist() == [["00123", "101,3"], ["00124", "98,6"]]
    assert scored["risk"].notna().tolist() == [True, False]
    assert result.exit_code == 1
    assert "Not used: “id”, “T”." in result.stderr
    assert "Scored 1 of 2 rows" in result.stderr and "1 has an error" in result.stderr


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ";"), ("out.tsv", "\t"), ("out.xlsx", None)])
@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_batch_writes_each_format_with_corrected_columns(patients, name, delimiter):
    result = run(
        "batch", "covid-mortality", patients, "-o", name, "--column", "T=temp (F)", "--column", "bp=", "--explain"
    )
    scored = pd.read_csv(name, sep=delimiter, decimal=",") if delimiter else pd.read_excel(name, engine="calamine")
    expected = assess("covid-mortality", age=67, temperature=38.5)
    assert (result.exit_code, result.stdout) == (0, "")
    assert scored["risk"][0] == pytest.approx(expected.risk, abs=1e-6)
    assert scored["contribution_age"][0] == pytest.approx(expected.contributions["age"], abs=1e-6)


def test_a_file_that_breaks_late_leaves_the_old_output(patients):
    Path("out.csv").write_text("old")
    Path(patients).write_text("age,sbp\n" + "70,120\n" * 10_000 + '70,"120\n')
    result = run("batch", "trauma", patients, "-o", "out.csv")
    assert "Line 10,002 cannot be read" in result.stderr
    assert (Path("out.csv").read_text(), len(list(Path().iterdir()))) == ("old", 2)


def test_serve_starts_streamlit_on_loopback_with_only_the_named_models(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(os, "execve", lambda _, command, environment: started.append((command, environment)))
    monkeypatch.setenv(MODELS_VARIABLE, "left over")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SHIPPED_MODELS / "bs-ewm", "site")
    run("serve")
    run("serve", "--port", 8600, "--models", "site")
    (command, environment), (second_command, second_environment) = started
    assert command[-3:] == [str(APP_ROOT / "streamlit_app.py"), "--server.address=127.0.0.1", "--server.port=8501"]
    assert MODELS_VARIABLE not in environment
    assert (second_command[-1], second_environment[MODELS_VARIABLE]) == ("--server.port=8600", str(tmp_path / "site"))


def test_inputs_of_one_calculator():
    listing = run("inputs", "trauma").stdout
    assert "temperature (Temperature)\n    a number from 12 to 47 °C\n    Other units: °F" in listing
    assert "ferritin" not in listing


def test_the_page_of_inputs_is_current():
    page = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text(encoding="utf-8")
    assert run("inputs", "--markdown").stdout == page, "Run: triage-models inputs --markdown > docs/inputs.md"


@pytest.mark.parametrize(
    ("calculator", "column", "advice"),
    [
        ("trauma", {}, "“setting” that holds “major”"),
        ("covid-mortality", {}, "“era” that holds “pandemic”"),
        ("trauma", {"setting": "major"}, None),
        ("critical-illness", {}, None),
    ],
)
def test_batch_says_which_setting_it_assumed(tmp_path, calculator, column, advice):
    pd.DataFrame([{"age": 70, "sbp": 120, "spo2": 95, **column}]).to_csv(tmp_path / "in.csv", index=False)
    said = run("batch", calculator, str(tmp_path / "in.csv")).stderr
    assert advice in said if advice else "Every risk is that among" not in said
    assert "too high for a patient today" not in said


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_command_that_is_stopped_says_so_and_leaves_the_earlier_file(patients, monkeypatch, stop, status):
    Path("out.csv").write_text("earlier")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(stop))
    # A shell starts a background job with Ctrl-C ignored.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        result = run("batch", "critical-illness", patients, "-o", "out.csv")
    finally:
        signal.signal(signal.SIGINT, inherited)
    assert result.exit_code == status
    assert "Stopped before the end" in result.stderr
    assert sorted(each.name for each in Path().iterdir()) == ["in.csv", "out.csv"]
    assert Path("out.csv").read_text() == "earlier"


@pytest.mark.parametrize("command", ["fit", "recalibrate"])
def test_a_folder_that_cannot_be_written_is_refused_before_the_work(patients, monkeypatch, command):
    Path("locked").mkdir()
    # Permissions do not bind root, who runs the tests in a container.
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "locked")
    result = run(command, "bs-ewm", patients, "--outcome", "died", "-o", "locked/models")
    assert result.exit_code == 2
    assert "locked. Give -o another folder." in result.stderr
