import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from triage_models import InputError, assess, assess_table
from triage_models.calculators import CALCULATORS
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice, Number
from triage_models.exchange.tables import Scoring, frame_sheet, inputs_read_by, read_table
from triage_models.inference.library import load_model

TEXTS = {
    "icd10": ["S06.5, S22.4", "s72.0", "T40.1", "S06.5, XYZ"],
    "complaint": ["chest pain", "no fever, cough", "blorp", "32 weeks pregnant"],
}


def cells(name):
    variable = VARIABLES[name]
    if name == "age":
        return st.integers(15, 100)
    if isinstance(variable, Number):
        low, high = variable.usual
        return st.floats(low * 0.85, high).map(lambda amount: round(amount, variable.decimals))
    return st.sampled_from([each.label for each in variable.options] if isinstance(variable, Choice) else TEXTS[name])


@pytest.mark.parametrize("calculator", CALCULATORS)
# Shrinking would score thousands of tables.
@settings(max_examples=15, phases=[Phase.reuse, Phase.generate])
@given(data=st.data())
def test_each_row_gets_what_it_would_get_alone(calculator, data):
    names = st.sampled_from(sorted(load_model(calculator).used_inputs - {"age"}))
    chosen = data.draw(st.lists(names, min_size=3, max_size=12, unique=True))
    row = st.fixed_dictionaries({"age": cells("age"), **{name: st.none() | cells(name) for name in chosen}})
    rows = data.draw(st.lists(row, min_size=1, max_size=4))
    scored = assess_table(calculator, pd.DataFrame(rows), explain=True)
    for inputs, (_, got) in zip(rows, scored.iterrows(), strict=True):
        try:
            alone = assess(calculator, **inputs)
        except InputError as error:
            assert got["error"] and np.isnan(got["risk"]) and got["band"] == ""
            assert all(flag in got["red_flags"] for flag in error.red_flags)
            continue
        assert (got["risk"], got["risk_low"], got["risk_high"]) == pytest.approx(
            (alone.risk, *alone.interval), abs=1e-6
        )
        assert (got["band"], got["provisional"], got["model"]) == (alone.band, alone.provisional, alone.model)
        assert got["red_flags"] == "; ".join(sorted(alone.red_flags))
        assert got["baseline"] == pytest.approx(alone.baseline)
        for name, log_odds in alone.contributions.items():
            assert got[f"contribution_{name}"] == pytest.approx(log_odds, abs=1e-6)
        for stage, share in (alone.classes or {}).items():
            assert got[f"p_{stage.lower()}"] == pytest.approx(share, abs=1e-6)


def test_the_frame_comes_back_untouched():
    frame = pd.DataFrame(
        {"id": ["00123", "=1+1"], "Age": pd.array([67, None], dtype="Int64"), "HR": pd.Categorical([90, 140]), 5: 1.5},
        index=["a", "a"],
    )
    before = frame.copy()
    scored = assess_table("trauma", frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(scored.iloc[:, :4], before)
    assert scored.attrs["unused_columns"] == ["id", "5"]
    assert scored["error"].tolist() == ["", "Age is needed for a result."]
    assert scored["red_flags"].tolist() == ["", "Pulse over 130"]


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_blanks_in_typed_columns(backend):
    frame = pd.DataFrame(
        {"age": [70, 60], "crp": [1.5, None], "ldh": 300, "seen": pd.to_datetime(["2024-01-01", None])}
    )
    typed = assess_table("bs-ewm", frame.convert_dtypes(dtype_backend=backend))
    assert typed["risk"].tolist() == assess_table("bs-ewm", frame)["risk"].tolist()


def test_a_clash_of_names_loses_nothing():
    frame = pd.DataFrame({"age": [67], "sbp": [84], "risk": ["ours"], "risk_original": ["older"]})
    (row,) = assess_table("trauma", frame).to_dict("records")
    assert (row["risk_original"], row["risk_original_original"]) == ("older", "ours")
    assert 0 < row["risk"] < 1


@pytest.mark.parametrize(
    ("inputs", "reason", "flag"),
    [
        ({"sbp": 1200, "spo2": 80}, "SBP: “1200” is not possible", "SpO2 under 90%"),
        ({"sbp": 80, "dbp": 120}, "DBP cannot be above SBP", "SBP under 90"),
        ({"icd10": "S06.5, XYZ"}, "unknown XYZ", "Intracranial injury"),
        ({"age": 8, "gcs": 9}, "Age is under 16", "Not alert"),
        ({"pulse": True}, "is not a usable number", ""),
        ({"pulse": float("inf")}, "is not a usable number", ""),
        ({"pulse": {88}}, "is not a usable number", ""),
        ({"pulse": None}, "At least one measurement", ""),
    ],
)
def test_a_bad_row_has_a_reason_and_its_flags_and_spoils_no_other(inputs, reason, flag):
    good = {"age": 50, "sbp": 120, "pulse": 1}
    scored = assess_table("trauma", pd.DataFrame([good, {"age": 50, **inputs}, good], dtype=object))
    assert scored["risk"].notna().tolist() == [True, False, True]
    assert reason in scored["error"][1]
    assert flag in scored["red_flags"][1]


def test_settings_and_lists_of_codes():
    rows = [{"age": 67, "gcs": 9, "icd10": ["S06.5", "S22.4"], "setting": setting} for setting in ("major", None)]
    scored = assess_table("trauma", pd.DataFrame(rows))
    assert scored["risk"].tolist() == pytest.approx([assess("trauma", **row).risk for row in rows], abs=1e-6)
    assert scored["notes"].tolist() == [" ".join(assess("trauma", **row).notes) for row in rows]


def test_results_do_not_depend_on_where_chunks_fall():
    model = load_model("bs-ewm")
    frame = pd.DataFrame({"age": "70", "ferritin": ["1.500", "x", "300", "", "2.000"], "crp": [*"1234", "12,5"]})
    table = read_table(frame_sheet(frame), inputs_read_by(model))
    whole, *others = (
        pd.concat(map(Scoring(model, table).results, table.chunks(rows)), ignore_index=True) for rows in (5, 1, 2)
    )
    assert whole["risk"][0] == pytest.approx(assess("bs-ewm", age=70, ferritin=1500, crp=1).risk, abs=1e-6)
    for other in others:
        pd.testing.assert_frame_equal(other, whole)


def test_no_rows_give_the_same_columns():
    frame = pd.DataFrame({"age": [70], "spo2": [90]})
    assert list(assess_table("covid-severity", frame[:0])) == list(assess_table("covid-severity", frame))


@pytest.mark.parametrize(
    ("frame", "columns", "message"),
    [
        (pd.DataFrame(columns=["age", "HR", "Pulse"]), None, "“HR” and “Pulse” both hold Pulse"),
        (pd.DataFrame(columns=["age", "age"]), None, "both hold Age"),
        (pd.DataFrame(columns=["age", "BP", "Diastolic"]), None, "both hold DBP"),
        (pd.DataFrame(columns=["Edad"]), None, "No column is an input of this calculator: the headers are “Edad”"),
        (pd.DataFrame(columns=["Edad"]), {"Eda": "age"}, "No column is headed “Eda”"),
        (pd.DataFrame(columns=["P"]), {"P": "pulze"}, "Did you mean pulse"),
        (pd.DataFrame(columns=["T"]), {"T": "temp (K)"}, "Its units are °C or °F"),
        (pd.DataFrame({"age": ["years"], "temp": ["°F"]}), None, "The first row holds units"),
        ([{"age": 70}], None, "must be a pandas DataFrame"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused(frame, columns, message):
    with pytest.raises(InputError, match=message):
        assess_table("trauma", frame, columns=columns)


@pytest.mark.parametrize("kind", ["float32", "Float32", "float32[pyarrow]"])
def test_a_float32_is_the_number_that_it_prints_as(kind):
    frame = pd.DataFrame({"age": 60, "pulse": 80, "ph": pd.Series([7.6, None], dtype=kind)})
    scored = assess_table("critical-illness", frame)
    assert scored["red_flags"].tolist() == ["pH 7.6 or more", ""] and scored["ph"].equals(frame["ph"])
    assert assess("critical-illness", age=60, pulse=80, ph=np.float32(7.6)).red_flags == ["pH 7.6 or more"]


def test_a_frame_s_own_blanks_and_arrays_can_be_assessed_a_row_at_a_time():
    row = {"age": 60, "sbp": 84, "gcs": pd.NA, "sex": pd.NA, "pulse": pd.NaT, "icd10": np.array(["S06.5", "S22.4"])}
    plain = assess("trauma", age=60, sbp=84, icd10="S06.5, S22.4")
    assert assess("trauma", **row) == plain
    assert assess_table("trauma", pd.DataFrame([row]))["risk"][0] == pytest.approx(plain.risk)


@pytest.mark.parametrize(
    ("name", "entry", "provisional"),
    [
        ("crp", ">10", True),
        ("crp", "≥ 1 mg/dL", True),
        ("d_dimer", "Greater than 500", True),
        ("age", "65+", True),
        ("crp", "<5", False),
        ("crp", ">200", False),
        ("age", ">89", False),
    ],
)
def test_a_cut_off_that_was_passed_is_no_settled_value(name, entry, provisional):
    patient = {"age": 55, "crp": 5, "ldh": 200, "d_dimer": 300, "lymphocytes": 2, "spo2": 97, name: entry}
    alone, row = assess("bs-ewm", **patient), assess_table("bs-ewm", pd.DataFrame([patient])).iloc[0]
    assert alone.provisional == row["provisional"] == ("is only a lower limit" in row["notes"]) == provisional
