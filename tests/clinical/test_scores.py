import csv
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage_models import classic_scores
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import read_patient
from triage_models.clinical.patients import Patients
from triage_models.clinical.scores import all_scores
from triage_models.clinical.scores.early_warning import NEWS2, QSOFA, SHOCK_INDEX
from triage_models.clinical.scores.trauma import GAP

SCORES = all_scores()
COMORBIDITIES = (
    *("diabetes", "cancer", "heart_failure", "coronary_disease", "chronic_lung_disease", "chronic_kidney_disease"),
    *("liver_disease", "neurological_disease", "dementia", "connective_tissue_disease", "hiv", "obesity"),
)
WELL = {
    **{"age": 30, "sex": "female", "respiratory_rate": 16, "spo2": 98, "on_oxygen": False, "sbp": 125, "dbp": 75},
    **{"pulse": 75, "temperature": 37, "gcs": 15, "urea": 5, "crp": 5, "mechanism": "fall"},
    **dict.fromkeys(COMORBIDITIES, False),
}


def scored(name, **inputs):
    patient = read_patient(inputs)
    patient.raise_errors()
    return SCORES[name].result(patient.columns)


def well(name, **changes):
    low_pressure = {"dbp": min(changes["sbp"], 75)} if "sbp" in changes else {}
    return scored(name, **WELL | low_pressure | changes)


def news2(row):
    return {
        **{"on_oxygen": row["on_oxygen"], "hypercapnic": row["spo2_scale"] == "2", "temperature": row["temp_c"]},
        "avpu": "A" if row["alert"] == "1" else "V",
    }


def curb65(row):
    # Their blank means "not mentioned", which they score as no.
    return {"confusion": row["confusion"] or "no", "bun": f"{row['bun']} {row['bun_unit']}"}


def isaric_4c(row):
    count = int(row["comorbidities_capped_at_2"])
    return {
        **{name: place < count for place, name in enumerate(COMORBIDITIES)},
        **{"sex": "m" if row["male"] == "1" else "f", "gcs": 15 - int(row["gcs_below_15"])},
        **{"urea": row["urea_mmol_l"], "crp": row["crp_mg_l"], "on_oxygen": row["on_oxygen"]},
    }


VECTORS = {
    "news2_openehr": ("news2", news2),
    "qsofa_vitalscore": ("qsofa", lambda row: {}),
    "rems_openehr": ("rems", lambda row: {"sbp": row["map"], "dbp": row["map"]}),
    "rts_openehr": ("rts", lambda row: {}),
    "shock_index_openehr": ("shock_index", lambda row: {}),
    "curb65_medcalc_bench": ("curb65", curb65),
    "isaric4c_official_tests": ("isaric_4c", isaric_4c),
}


@pytest.mark.parametrize("file", VECTORS)
def test_agrees_with_other_projects(shared, file):
    name, particular = VECTORS[file]
    rows = list(csv.DictReader((shared / "vectors" / f"{file}.csv").read_text().splitlines()))
    assert rows
    for row in rows:
        common = {
            key: row[key] for key in ("age", "resp_rate", "heart_rate", "sbp", "dbp", "spo2", "gcs") if key in row
        }
        result = classic_scores(**common, **particular(row))[name]
        margin = 0.005 if name == "shock_index" else 0
        assert result.value == pytest.approx(float(row["expected_score"]), abs=margin), row
        if "upstream_band" in row:
            assert result.band == ("low-medium" if row["band_disputed"] == "1" else row["upstream_band"].lower())


def test_every_file_of_vectors_is_used(shared):
    # The mortality of each 4C total is not shown, so its table has nothing to agree with.
    assert {path.stem for path in (shared / "vectors").iterdir()} == {*VECTORS, "isaric4c_mortality_table"}


SCALE_2 = {"hypercapnic": True}
# Score, input, other inputs, and the published table as "lowest-highest:points". Points are what it adds to the total.
TABLES = [
    ("news2", "respiratory_rate", {}, "0-8:3 9-11:1 12-20:0 21-24:2 25-120:3"),
    ("news2", "spo2", {}, "10-91:3 92-93:2 94-95:1 96-100:0"),
    ("news2", "spo2", SCALE_2, "10-83:3 84-85:2 86-87:1 88-100:0"),
    ("news2", "spo2", SCALE_2 | {"on_oxygen": True}, "10-83:3 84-85:2 86-87:1 88-92:0 93-94:1 95-96:2 97-100:3"),
    ("news2", "sbp", {}, "0-90:3 91-100:2 101-110:1 111-219:0 220-330:3"),
    ("news2", "pulse", {}, "0-40:3 41-50:1 51-90:0 91-110:1 111-130:2 131-320:3"),
    ("news2", "temperature", {}, "12-35.0:3 35.1-36.0:1 36.1-38.0:0 38.1-39.0:1 39.1-47:2"),
    ("news2", "gcs", {}, "3-14:3 15-15:0"),
    ("qsofa", "respiratory_rate", {}, "0-21:0 22-120:1"),
    ("qsofa", "sbp", {}, "0-100:1 101-330:0"),
    ("qsofa", "gcs", {}, "3-14:1 15-15:0"),
    ("rems", "age", {}, "16-44:0 45-54:2 55-64:3 65-74:5 75-120:6"),
    ("rems", "pulse", {}, "0-39:4 40-54:3 55-69:2 70-109:0 110-139:2 140-179:3 180-320:4"),
    ("rems", "respiratory_rate", {}, "0-5:4 6-9:2 10-11:1 12-24:0 25-34:1 35-49:3 50-120:4"),
    ("rems", "spo2", {}, "10-74:4 75-85:3 86-89:1 90-100:0"),
    ("rems", "gcs", {}, "3-4:4 5-7:3 8-10:2 11-13:1 14-15:0"),
    ("rts", "gcs", {}, "3-3:0 4-5:0.9368 6-8:1.8736 9-12:2.8104 13-15:3.7472"),
    ("rts", "sbp", {}, "0-0:0 1-49:0.7326 50-75:1.4652 76-89:2.1978 90-330:2.9304"),
    ("rts", "respiratory_rate", {}, "0-0:0 1-5:0.2908 6-9:0.5816 10-29:1.1632 30-120:0.8724"),
    ("gap", "age", {}, "16-59:3 60-120:0"),
    ("gap", "sbp", {}, "0-59:0 60-120:4 121-330:6"),
    ("mgap", "age", {}, "16-59:5 60-120:0"),
    ("mgap", "sbp", {}, "0-59:0 60-120:3 121-330:5"),
    ("curb65", "urea", {}, "0.3-7.0:0 7.1-125:1"),
    ("curb65", "respiratory_rate", {}, "0-29:0 30-120:1"),
    ("curb65", "sbp", {}, "0-89:1 90-330:0"),
    ("curb65", "dbp", {}, "0-60:1 61-125:0"),
    ("curb65", "age", {}, "16-64:0 65-120:1"),
    ("isaric_4c", "age", {}, "18-49:0 50-59:2 60-69:4 70-79:6 80-120:7"),
    ("isaric_4c", "respiratory_rate", {}, "0-19:0 20-29:1 30-120:2"),
    ("isaric_4c", "spo2", {}, "10-91:2 92-100:0"),
    ("isaric_4c", "gcs", {}, "3-14:2 15-15:0"),
    ("isaric_4c", "urea", {}, "0.3-6.9:0 7-14:1 14.1-125:3"),
    ("isaric_4c", "crp", {}, "0-49:0 50-99:1 100-1000:2"),
]


def bands_of(table):
    return [tuple(map(float, band.replace(":", "-").split("-"))) for band in table.split()]


@pytest.mark.parametrize(("score", "name", "others", "table"), TABLES)
def test_both_edges_of_every_band(score, name, others, table):
    edges = {edge: points for low, high, points in bands_of(table) for edge in (low, high)}
    results = {edge: well(score, **others, **{name: edge}) for edge in edges}
    lines = zip(*([line.low for line in result.points] for result in results.values()), strict=True)
    assert tuple(edges.values()) in lines
    assert np.ptp([results[edge].value - points for edge, points in edges.items()]) < 1e-9


GAPS = [
    (score, name, others, below[1], above[0])
    for score, name, others, table in TABLES
    for below, above in pairwise(bands_of(table))
    if not VARIABLES[name].whole
]


@given(st.floats(0, 1))
def test_no_value_falls_between_two_bands(share):
    for score, name, others, below, above in GAPS[round(share * 1000) % 7 :: 7]:
        first, between, last = (
            well(score, **others, **{name: value}).value for value in (below, below + share * (above - below), above)
        )
        assert between in (first, last) and between is not None


@pytest.mark.parametrize(
    ("pressure", "points"),
    [(49, 4), (50, 2), (69, 2), (70, 0), (109, 0), (110, 2), (129, 2), (130, 3), (159, 3), (160, 4)],
)
def test_rems_mean_pressure(pressure, points):
    assert well("rems", sbp=pressure + 20, dbp=pressure - 10).value == points


@pytest.mark.parametrize(
    ("score", "changes", "total"),
    [
        ("news2", {"temperature": "100.5 F"}, 1),
        ("news2", {"temperature": "100.4 F"}, 0),
        ("news2", {"temperature": 38.05}, 1),
        ("news2", {"pulse": 90.5}, 1),
        ("news2", {"on_oxygen": True}, 2),
        ("news2", {"gcs": None, "avpu": "C"}, 3),
        ("isaric_4c", {"crp": 99.5}, 2),
        ("isaric_4c", {"sex": "male", "diabetes": True}, 2),
        ("isaric_4c", {"heart_failure": True, "coronary_disease": True}, 1),
        ("isaric_4c", {"hiv": True, "cancer": True, "dementia": True}, 2),
        ("rems", {"sbp": 89, "dbp": 60}, 0),
        ("rems", {"spo2": 85}, 3),
        ("curb65", {"age": 64.9}, 0),
        ("curb65", {"urea": None, "bun": 20}, 1),
        ("curb65", {"urea": None, "bun": 19}, 0),
        ("gap", {}, 24),
        ("mgap", {}, 29),
        ("mgap", {"mechanism": "stab"}, 25),
    ],
)
def test_totals(score, changes, total):
    assert well(score, **changes).value == total


@pytest.mark.parametrize(
    ("score", "changes", "total", "band"),
    [
        ("news2", {"pulse": 115, "on_oxygen": True}, 4, "low"),
        ("news2", {"pulse": 135}, 3, "low-medium"),
        ("news2", {"pulse": 135, "on_oxygen": True}, 5, "medium"),
        ("news2", {"pulse": 135, "gcs": 14}, 6, "medium"),
        ("news2", {"pulse": 135, "gcs": 14, "spo2": 95}, 7, "high"),
        ("qsofa", {"gcs": 14}, 1, "negative"),
        ("qsofa", {"gcs": 14, "sbp": 100}, 2, "positive"),
        ("rems", {"age": 70}, 5, "low"),
        ("rems", {"age": 80}, 6, "intermediate"),
        ("rems", {"age": 80, "gcs": 3, "spo2": 80}, 13, "intermediate"),
        ("rems", {"age": 80, "gcs": 3, "spo2": 70}, 14, "high"),
        ("gap", {"gcs": 10}, 19, "low"),
        ("gap", {"gcs": 9}, 18, "intermediate"),
        ("gap", {"gcs": 5, "age": 60}, 11, "intermediate"),
        ("gap", {"gcs": 4, "age": 60}, 10, "high"),
        ("mgap", {"gcs": 9}, 23, "low"),
        ("mgap", {"gcs": 8}, 22, "intermediate"),
        ("mgap", {"gcs": 4}, 18, "intermediate"),
        ("mgap", {"gcs": 3}, 17, "high"),
        ("curb65", {"age": 65}, 1, "low"),
        ("curb65", {"age": 65, "urea": 8}, 2, "intermediate"),
        ("curb65", {"age": 65, "urea": 8, "confusion": True}, 3, "high"),
        ("isaric_4c", {"urea": 20}, 3, "low"),
        ("isaric_4c", {"age": 60}, 4, "intermediate"),
        ("isaric_4c", {"age": 80, "urea": 8}, 8, "intermediate"),
        ("isaric_4c", {"age": 80, "gcs": 14}, 9, "high"),
        ("isaric_4c", {"age": 80, "gcs": 14, "urea": 20, "crp": 100}, 14, "high"),
        ("isaric_4c", {"age": 80, "gcs": 14, "urea": 20, "crp": 100, "sex": "m"}, 15, "very high"),
        ("shock_index", {"pulse": 125}, 1, "high"),
    ],
)
def test_bands_of_the_total(score, changes, total, band):
    result = well(score, **changes)
    assert (result.value, result.band, result.alarming) == (total, band, band in ("high", "very high", "positive"))


@pytest.mark.parametrize(
    ("score", "span"),
    {
        **{"news2": (0, 20), "qsofa": (0, 3), "rems": (0, 26), "rts": (0, 7.8408), "gap": (3, 24), "mgap": (3, 29)},
        **{"curb65": (0, 5), "isaric_4c": (0, 21)},
    }.items(),
)
def test_with_nothing_entered_a_score_spans_its_whole_scale(score, span):
    result = scored(score)
    assert (result.value, result.band, (result.low, result.high)) == (None, None, span)


def test_a_range_has_a_band_only_if_both_ends_have_it():
    assert (well("news2", pulse=None).text, well("news2", pulse=None).band) == ("0 to 3", None)
    assert scored("qsofa", sbp=80, gcs=9).alarming


@st.composite
def patients(draw):
    numbers = {"age": (18, 100), "sbp": (70, 230), "dbp": (20, 70), "pulse": (30, 190), "spo2": (70, 100)}
    numbers |= {"respiratory_rate": (4, 55), "gcs": (3, 15), "urea": (2, 20), "crp": (0, 150), "temperature": (34, 41)}
    patient = WELL | {name: draw(st.integers(*span)) for name, span in numbers.items()}
    return patient | {name: draw(st.booleans()) for name in ("on_oxygen", "diabetes", "heart_failure")}


@given(patients(), st.booleans(), st.sets(st.sampled_from(sorted(WELL))))
def test_the_range_with_blanks_holds_the_full_score(patient, hypercapnic, blanks):
    full, part = (read_patient(patient | {"hypercapnic": hypercapnic} | dict.fromkeys(names)) for names in ((), blanks))
    for score in SCORES.values():
        if not score.needs:
            total, partial = score.result(full.columns), score.result(part.columns)
            assert partial.low <= total.value <= partial.high
            assert partial.band in (None, total.band)
            assert score.values(full.columns)[0] == total.value


@pytest.mark.parametrize(
    ("score", "changes", "note"),
    [
        *((score, {"age": 15.9}, "Not for children under 16.") for score in SCORES if score != "isaric_4c"),
        ("isaric_4c", {"age": 17}, "Not for patients under 18."),
        ("news2", {"pregnant": True}, "Not for use in pregnancy"),
        ("news2", {"complaint": "32 weeks pregnant"}, "Not for use in pregnancy"),
        ("shock_index", {"sbp": 0}, "an SBP above 0"),
    ],
)
def test_a_score_that_does_not_apply_says_why(score, changes, note):
    result = well(score, **changes)
    assert (result.value, result.text, result.alarming) == (None, "not scored", False)
    assert note in result.note


def test_4c_warns_of_a_saturation_on_oxygen():
    assert "may be 2 too low" in well("isaric_4c", on_oxygen=True).note


@pytest.mark.parametrize(
    ("inputs", "alarm"),
    [
        ({"pulse": 118, "sbp": 84}, "NEWS2 is at least 5 (medium)"),
        ({"pulse": 118, "sbp": 95}, None),
        ({"pulse": 118, "sbp": 84, "age": 9}, None),
        (
            {"pulse": 111, "sbp": 124, "respiratory_rate": 22, "spo2": "91% RA", "temperature": 39.2, "avpu": "A"},
            "NEWS2 is 9 (high)",
        ),
    ],
)
def test_a_band_that_no_blank_can_lower_is_an_alarm(inputs, alarm):
    patient = read_patient(inputs).columns
    assert NEWS2.result(patient).alarm == alarm
    assert [each.text for each in NEWS2.alarms(patient)] == ([alarm] if alarm else [])


def test_alarms_of_many_patients_are_each_ones_own():
    random = np.random.default_rng(0)
    ranges = {"age": (5, 95), "pulse": (30, 170), "sbp": (50, 200), "respiratory_rate": (6, 40), "gcs": (3, 16)}
    patients = Patients(60, {name: random.integers(*ends, 60).astype(float) for name, ends in ranges.items()})
    for score in (NEWS2, QSOFA, SHOCK_INDEX, GAP):
        alarms = {alarm.text: rows for alarm, rows in score.alarms(patients).items()}
        assert alarms
        for row in range(patients.size):
            own = score.result(patients.take(np.array([row]))).alarm
            assert [text for text, rows in alarms.items() if rows[row]] == ([own] if own else [])
