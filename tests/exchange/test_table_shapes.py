"""Tables as people keep them give what the form gives, or say why not."""

import csv
import datetime
import io
import random
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from triage_models import InputError, assess, assess_table
from triage_models.exchange.tables import Scoring, Upload, inputs_read_by, open_sheet, read_table
from triage_models.exchange.tables.writing import write_table
from triage_models.inference.library import load_model

SAMPLES = Path(__file__).with_name("tables")
THREE_INJURIES = {"age": 60, "sbp": 125, "pulse": 88, "gcs": 15, "icd10": "S01.0, S06.5, S27.1"}


def read(calculator, file, **options):
    if isinstance(file, str | bytes):
        file = Upload("a.csv", file.encode()) if isinstance(file, str) else Upload("a.xlsx", file)
    return read_table(open_sheet(file), inputs_read_by(load_model(calculator)), **options)


def scored(calculator, file, rows=None, **options):
    table = read(calculator, file, **options)
    return pd.concat(map(Scoring(load_model(calculator), table).results, table.chunks(rows)), ignore_index=True)


def is_as_on_the_form(row, calculator, patient):
    alone = assess(calculator, **patient)
    expected = (pytest.approx(alone.risk, abs=1e-6), alone.band, alone.provisional, "; ".join(sorted(alone.red_flags)))
    return not row["error"] and (row["risk"], row["band"], row["provisional"], row["red_flags"]) == expected


def assert_as_on_the_form(calculator, file, *patients, **options):
    results = scored(calculator, file, **options).to_dict("records")
    for row, patient in zip(results, patients, strict=False):
        assert is_as_on_the_form(row, calculator, patient), (row, patient)
    assert len(results) >= len(patients)


def workbook(rows, merged=(), formats=None):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd/mm/yyyy", "in_memory": True}) as book:
        sheet = book.add_worksheet()
        styles = {column: book.add_format({"num_format": code}) for column, code in (formats or {}).items()}
        for cells in merged:
            sheet.merge_range(cells, None)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(number, column, cell, styles.get(column))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "calculator", "patients"),
    [
        ("codes-in-columns.csv", "trauma", [{**THREE_INJURIES, "icd10": "S01.01XA, S06.5X0A, S27.1XXA"}]),
        ("gcs-in-parts.csv", "trauma", [{"age": 40, "sbp": 125, "pulse": 88, "gcs": "E1V1M3", "icd10": "S09.90"}]),
        ("gcs-under-one-header.xlsx", "trauma", [{"age": 40, "pulse": 88, "sbp": 125, "gcs": "E4V5M6"}]),
        (
            "header-merged-down.xlsx",
            "trauma",
            [{"age": 40, "sex": "M", "pulse": 88, "sbp": 125, "rr": 16, "gcs": 5, "icd10": "S06.5"}],
        ),
        ("patient-merged-over-rows.xlsx", "trauma", [THREE_INJURIES] * 3),
        ("percent-format.xlsx", "bs-ewm", [{"age": 70, "crp": 50, "wbc": 8, "lymphocytes_pct": 30}]),
        ("unit-column.csv", "bs-ewm", [{"age": 70, "crp": crp, "ldh": 300} for crp in (140, 140, 180, 90, 40)]),
        ("missing-codes.csv", "bs-ewm", [{"age": 70, "spo2": 93, "ldh": 300}] * 12),
        (
            "redcap-labels.csv",
            "covid-severity",
            [{"age": 70, "spo2": 93, "diabetes": True, "cancer": True, "dementia": False}],
        ),
        ("birth-date.csv", "critical-illness", [{"age": 73, "pulse": 110}]),
        ("unicode-text.txt", "critical-illness", [{"age": 70, "temperature": 38.5, "pulse": 110}]),
        ("mean-row.xlsx", "critical-illness", [{"age": 70, "pulse": 110}, {"age": 60, "pulse": 80}]),
        ("stray-cell.xlsx", "bs-ewm", [{"age": 60, "crp": 50, "ldh": 300}]),
    ],
)
def test_sample_files(name, calculator, patients):
    assert_as_on_the_form(calculator, SAMPLES / name, *patients)


@pytest.mark.parametrize(
    "text",
    [
        "age,sbp,pulse,gcs,I10_DX1,I10_DX2,I10_DX3,I10_DX4,I10_DX5\n60,125,88,15,S010,I10,S065,S271,NA",
        "age,sbp,pulse,gcs,Principal diagnosis,Secondary diagnosis 1,dx3\n60,125,88,15,S01.0,S06.5,S27.1",
        "AGEYEARS,SBP,PULSERATE,TOTALGCS,ICDDIAGNOSISCODE\n60,125,88,15,S01.0|S06.5|S27.1",
        'Age at admission,ED_SBP,Pulse (triage),Initial GCS,icd10\n６０,="125",\'88,15,S01.0 S06.5 S27.1',
        "age,sbp,pulse,gcs,icd10\n60,125,88,15,S01.0\n,,,,S06.5\n,,,,S27.1",
        "inc_key,age,sbp,pulse,gcs,icd10\n7,60,125,88,15,S01.0\n8,20,120,60,15,S61.0\n7,60,125,88,15,S06.5\n7,,,,,S27.1",
        'record_id,redcap_event_name,age,sbp,pulse,gcs,icd10\n1,a,60,125,,,S01.0\n1,b,,,88,15,"S06.5, S27.1"',
        "Patient,Vitals,,GCS,,,Injuries,,\nAge,SBP,Pulse,Eye,Verbal,Motor,1,2,3\n60,125,88,4,5,6,S01.0,S06.5,S27.1",
        "Age,BP,,Pulse,GCS,ICD-10\n,Systolic,Diastolic,,,\n60,125,,88,15,S01.0 S06.5 S27.1",
        "age,sbp,pulse,E,V,M,icd10\n60,125,88,4 - Spontaneous,5,6,S01.0 S06.5 S27.1",
        "age,sbp,pulse,E (1-4),V (1-5),M (1-6),1st diagnosis,Injury B,sdx3\n60,125,88,4,5,6,S01.0,S06.5,S27.1",
        "age,sbp,pulse,Glasgow eye,EDGCSVerbal,GCS M,Injury (ICD-10)\n60,125,88,4,5,6,S01.0 S06.5 S27.1",
        "v1,v2,v3,v4,v5\nAge,SBP,Pulse,GCS,ICD-10\n60,125,88,15,S01.0 S06.5 S27.1",
        "DOB,Arrival date,sbp,pulse,gcs,icd10\n25/12/1963,01/03/2024 14:05,125,88,15,S01.0 S06.5 S27.1",
        "DOB,admit_dt,sbp,pulse,gcs,icd10\n25DEC1963,01MAR2024:14:05:00,125,88,15,S01.0 S06.5 S27.1",
    ],
)
@pytest.mark.parametrize("rows", [1, None])
def test_one_trauma_patient_in_many_shapes(text, rows):
    assert_as_on_the_form("trauma", text, THREE_INJURIES, rows=rows)


@pytest.mark.parametrize(
    ("text", "patient"),
    [
        ("age,CRP,Unit,LDH,Unit\n70,14,mg/dl,5,ukat/L", {"crp": 140, "ldh": 300}),
        ("age,wbc,lymphocytes,lymphocytes_unit\n70,8,12,%", {"wbc": 8, "lymphocytes_pct": 12}),
        ("age,crp,ldh,Lymphocytes abs\n70,140 H,300*,0.5 (L)", {"crp": 140, "ldh": 300, "lymphocytes": 0.5}),
        ("age,crp,Unit\n70,140,ICU", {"crp": 140}),
        (
            ",Differential (%),,Other\nage,Neutrophils,Lymphocytes,WBC\n70,80,2,8",
            {"neut %": 80, "lymph %": 2, "wbc": 8},
        ),
    ],
)
def test_units_beside_a_value_or_above_it(text, patient):
    assert_as_on_the_form("bs-ewm", text, {"age": 70, **patient})


@pytest.mark.parametrize(
    ("text", "patient"),
    [
        ("age,spo2,rr\n70,90% on 4L,.a", {"spo2": "90% on 4L"}),
        ('age,spo2,"Sex (1=male, 2=female)"\n70,90,2', {"sex": "F"}),
        ("age,spo2,FEMALE\n70,90,0", {"sex": "M"}),
        ('age,spo2,sex,comorb___diabetes,cancer\n70,90,"2, Female",1,Yes (1)', {"sex": "F", "dm": 1, "cancer": 1}),
    ],
)
def test_charted_cells_and_codes(text, patient):
    assert_as_on_the_form("covid-severity", text, {"age": 70, "spo2": 90, **patient})


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("EMSSBP", "70"),
        ("Lowest GCS", "5"),
        ("pulse_2", "150"),
        ("Temprature", "40.1"),
        ("T", "40.1"),
        ("Verletzung", "S06.5"),
        ("Injury description", "subdural"),
        ("Blutdruck", "70/40"),
        ("Einheit", "mg/dL"),
        ("", "150"),
        ("S06.5", "1"),
    ],
)
def test_a_column_that_looks_like_an_input_makes_its_rows_provisional_until_it_is_settled(header, cell):
    patient = "30,124,70,16,98,15,4,S61.0"
    text = f"age,sbp,pulse,rr,spo2,gcs,triage,icd10,{header}\n{patient},{cell}\n{patient},"
    (column,) = read("trauma", text).unread
    results = scored("trauma", text)
    assert results["provisional"].tolist() == [True, False]
    assert column.key in results["notes"][0] and results["band"][0] != "low"
    assert not scored("trauma", text, columns={column.key: None})["provisional"].any()


def test_other_columns_are_left_in_peace():
    others = {
        **{"id": "A17", "Dosage": 5, "Stage": 2, "SBP time": "14:05", "age group": "60-69", "Ward": "B12"},
        **{"mortality_24hr": 0, "los_hr": 31, "GCS date": "2024-03-01", "Outcome": "died", "Hospital": "St Elsewhere"},
    }
    first = assess_table("trauma", pd.DataFrame([{**THREE_INJURIES, **others}]), explain=True)
    assert first.attrs["unread_inputs"] == {}
    assert assess_table("trauma", first).attrs["unread_inputs"] == {}


def test_complaints_in_other_columns_are_noticed_and_empty_columns_are_not():
    text = "age,pulse,complaint,seizure,Comments,Notes,EMS SBP\n60,80,ankle pain,yes,collapsed outside,call GP,"
    assert [column.header for column in read("critical-illness", text).unread] == ["seizure", "Comments"]


def test_joined_files_are_read_only_if_their_headers_agree():
    assert read("bs-ewm", "age,crp\n70,140\nAge,CRP\n70,14").whole().summaries.tolist() == [False, True, False]
    with pytest.raises(InputError, match="A second table starts further down"):
        read("bs-ewm", "age,crp\n70,140\nage,crp (mg/dL)\n70,14")


def test_a_group_header_keeps_later_values_apart():
    table = read("trauma", ",Admission,,Discharge,\nAge,SBP,Pulse,SBP,GCS\n60,80,130,120,15")
    assert [column.header for column in table.unread] == ["Discharge SBP", "Discharge GCS"]
    assert table.whole().patients["sbp"].tolist() == [80]


def test_rows_of_one_id_are_combined_only_where_they_agree():
    header = "id,date,age,sbp,icd10\n"
    two_visits = scored("trauma", header + "1,2024-01-01,60,120,S61.0\n1,2024-02-01,60,120,S06.5")
    assert two_visits["red_flags"].tolist() == ["", "Intracranial injury"]
    for second_row in ("1,2024-01-01,60,80,S06.5", "1,,,80,", "1,S06.5"):
        results = scored("trauma", header + "1,2024-01-01,60,120,S61.0\n" + second_row)
        assert "another row of this patient" in results["notes"][0]
    copies = read("trauma", header + "1,,60,120,S61.0\n" * 3 + "2,,60,120,S61.0").whole()
    assert copies.repeats.tolist() == [False, True, True, False]


def test_sentinels_are_questioned_until_the_user_says():
    results = scored("bs-ewm", SAMPLES / "sentinels.csv")
    assert "CRP is 999, which may stand for a missing value" in results["notes"][2]
    assert read("bs-ewm", SAMPLES / "sentinels.csv").suspected_codes == ("-99", "-1", "999", "9999")
    text = "age,crp,ldh\n70,999,300\n70,-99,300"
    assert_as_on_the_form("bs-ewm", text, *[{"age": 70, "ldh": 300}] * 2, missing=[999, "-99"])
    assert "stand for" not in scored("bs-ewm", text, missing=[])["notes"][0]


def test_a_code_in_one_column_does_not_blank_a_measurement_in_another():
    text = "age,gcs,spo2\n70,88,88\n60,15,97"
    assert read("trauma", text).suspected_codes == ("gcs=88",)
    assert_as_on_the_form("trauma", text, {"age": 70, "spo2": 88}, missing=["gcs=88"])


def test_99_is_questioned_only_where_it_stands_out():
    frame = pd.DataFrame({"age": [30, 41, 52, 63, 74, 99, 99, 99], "spo2": [91, 92, 93, 94, 95, 99, 99, 99]})
    notes = assess_table("critical-illness", frame)["notes"].iloc[-1]
    assert "Age is 99" in notes and "SpO2 is 99" not in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dob,pulse\n1950-03-02,110", "needs the date of the visit"),
        ("dob,arrival,pulse\n02/03/1950,01/04/2024,110\n02/03/1950,03/02/2024,110", "the day or the month comes first"),
        ("dob,arrival,pulse\n25/03/22,25/04/2024,110", "could be 2 or 102 years"),
        ("dob,arrival,pulse\n2050-03-02,2024-03-01,110", "is not a possible age"),
        ("age,temp,temp_unit\n70,38,K", "“K” is not one of its units"),
        ("age,temp,temp_unit\n70,38,", "has no unit"),
        ("age,sex,pulse\n70,2,110", "sex (1=male, 2=female)"),
        ("age,spo2,on oxygen\n70,90% on 4L,no", "Two columns disagree on On oxygen"),
    ],
)
def test_what_is_ambiguous_names_its_cause(text, cause):
    assert cause in scored("critical-illness", text)["error"].iloc[-1]


def test_summary_rows_are_left_out_and_max_is_a_name():
    text = "name,age,pulse\nMax,70,110\nAda,60,80\nMean (SD),65,95\nMin,60,80\nMax,70,140\nWard B Total,130,190"
    table = read("trauma", text)
    scoring = Scoring(load_model("trauma"), table)
    results = scoring.results(table.whole())
    assert results["risk"].notna().tolist() == [True, True, False, False, False, False]
    assert (scoring.rows, scoring.failed, "".join(results["red_flags"])) == (2, 0, "")
    assert "Left out: 4 rows of totals, averages, headers or notes." in table.account()
    unlabelled = workbook([["age", "pulse"], [70, 110], [60, 80], ["=AVERAGE(A2:A3)", "=AVERAGE(B2:B3)"]])
    assert read("trauma", unlabelled).whole().summaries.tolist() == [False, False, True]


def test_number_formats_are_read_as_shown_and_come_back():
    formats = {0: "00000", 2: "0.0%", 3: '0.0" mg/dL"'}
    table = read("covid-mortality", workbook([["id", "age", "spo2", "crp"], [123, 70, 0.885, 14]], formats=formats))
    chunk, results = table.whole(), io.BytesIO()
    assert (chunk.patients["spo2"][0], chunk.patients["crp"][0]) == (88.5, 140)
    write_table(results, ".xlsx", table.sheet.header, [[column for _, column in chunk.cells.items()]])
    assert read("covid-severity", results.getvalue()).whole().cells.iloc[0].tolist() == [
        "00123",
        70,
        "88.5%",
        "14 mg/dL",
    ]


def test_a_formula_that_was_never_calculated_is_no_blank():
    book, edited = workbook([["age", "pulse", "gcs"], [70, 110, "=1+1+3"]]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(edited, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b"</f><v>0</v>", b"</f><v></v>"))
    assert "(not calculated)" in scored("trauma", edited.getvalue())["error"][0]


def test_a_value_merged_over_two_patients_is_each_one_s():
    book = workbook([["setting", "age", "gcs"], ["major", 60, 5], [None, 30, 15]], merged=["A2:A3"])
    assert_as_on_the_form("trauma", book, *({"setting": "major", "age": a, "gcs": g} for a, g in ((60, 5), (30, 15))))


def test_sheets_of_17_billion_cells_cost_only_those_in_use():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for _ in range(12):
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["age", 70])
            sheet.write_column("B1", ["crp", 50])
            sheet.write("XFD1048576", "x")
    sheet = open_sheet(Upload("a.xlsx", stream.getvalue()))
    assert next(sheet.blocks(9)).cells.shape == (2, 3)


@pytest.mark.parametrize(("height", "width"), [(1_000_000, 16_000), (150, 16_000)])
def test_cells_that_are_scattered_over_a_sheet_are_refused(height, width):
    stream, chance = io.BytesIO(), random.Random(0)
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["age", "crp"])
        for _ in range(3000):
            sheet.write(chance.randrange(2, height), chance.randrange(width), 5)
    with pytest.raises(InputError, match="Save the table alone"):
        open_sheet(Upload("a.xlsx", stream.getvalue()))


# One patient, written in any of the shapes above, and perhaps damaged.

PATIENTS = {
    "critical-illness": {"complaint": ["chest pain", "syncope"], "triage_level": 3},
    "trauma": {"icd10": ["S01.0", "S06.5", "S27.1"], "triage_level": 2},
    "bs-ewm": {"crp": 140, "ldh": 620, "d_dimer": 2400, "lymphocytes": 0.6, "wbc": 9.5},
    "covid-severity": {"crp": 140, "ldh": 620, "on_oxygen": "yes", "diabetes": "yes", "xray_infiltrates": "yes"},
    "covid-mortality": {"crp": 140, "ldh": 620, "d_dimer": 2400, "creatinine": 1.8, "platelets": 110},
}
BLANKS = ["", "NA", "UNK", ".", "\\N", "not done", "#NULL!"]


def some_patient(calculator, chance):
    vitals = {"sbp": (70, 130), "pulse": (70, 150), "respiratory_rate": (16, 36), "spo2": (82, 98)}
    parts = {"gcs_eye": (1, 4), "gcs_verbal": (1, 5), "gcs_motor": (1, 6)}
    drawn = {name: chance.randint(*ends) for name, ends in ({"age": (25, 88)} | vitals | parts).items()}
    return {"sex": chance.choice(["male", "female"]), **drawn, "temperature": 38.5, **PATIENTS[calculator]}


def some_columns(patient, chance):
    """Each a header and its cells, of which a list may have several."""
    columns = [("Record ID", ["17"])]
    for name, value in patient.items():
        if isinstance(value, list):
            across = [(f"{name}_{number}", [item]) for number, item in enumerate([*value, chance.choice(BLANKS)], 1)]
            columns += chance.choice([[(name, ["; ".join(value)])], [(name, value)], across])
        elif name == "age" and chance.random() < 0.3:
            columns += [("DOB", [datetime.date(2024 - value, 1, 20)]), ("Arrival", [datetime.date(2024, 3, 14)])]
        elif name == "crp" and chance.random() < 0.5:
            with_units = [("crp", [value / 10]), ("crp_unit", ["mg/dL"])]
            columns += chance.choice([with_units, [("CRP (mg/dL)", [value / 10])]])
        elif value == "yes":
            columns.append(chance.choice([(name, ["Y"]), (f"History (choice={name})", ["Checked"])]))
        else:
            header = chance.choice([name, name.upper(), f"ED {name}", f"{name} on admission"])
            columns.append((header, [value]))
    return columns


def damage(columns, chance):
    place = chance.randrange(1, len(columns))
    header, (cell, *rest) = columns[place]
    if chance.random() < 0.4:
        columns[place] = chance.choice([f"{header} day 1", f"worst {header}", f"{header} (?)", ""]), [cell, *rest]
    else:
        wrong = ["#REF!", f"{cell}??", f"see note {cell}", 999, -99, "haemolysed", datetime.date(1900, 1, 5)]
        columns[place] = header, [chance.choice(wrong), *rest]


def some_file(columns, chance):
    height = max(len(cells) for _, cells in columns)
    repeated = chance.random() < 0.5
    filled = [cells + [cells[0] if repeated else None] * (height - len(cells)) for _, cells in columns]
    rows = [[header for header, _ in columns], *map(list, zip(*filled, strict=True))]
    rows = chance.choice([[], [["Audit, March 2024"], []]]) + rows
    rows += chance.choice([[], [["Mean", *[1] * (len(columns) - 1)]]])
    if chance.random() < 0.3:
        return Upload("a.xlsx", workbook(rows))
    text, delimiter = io.StringIO(), chance.choice(",;\t")
    if delimiter == ";":
        rows = [[str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows]
    csv.writer(text, delimiter=delimiter, quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows(rows)
    return Upload("a.csv", text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))


SEEDS = range(20)


@pytest.mark.parametrize("calculator", PATIENTS)
def test_any_supported_shape_gives_the_clean_result(calculator):
    for seed in SEEDS:
        chance = random.Random(f"{calculator} {seed}")
        patient = some_patient(calculator, chance)
        file = some_file(some_columns(patient, chance), chance)
        assert is_as_on_the_form(scored(calculator, file).iloc[0], calculator, patient), (seed, file)


@pytest.mark.parametrize("calculator", PATIENTS)
def test_damage_never_gives_a_settled_lower_figure(calculator):
    for seed in SEEDS:
        chance = random.Random(f"{calculator} damaged {seed}")
        patient = some_patient(calculator, chance)
        columns = some_columns(patient, chance)
        damage(columns, chance)
        try:
            row = scored(calculator, some_file(columns, chance)).iloc[0]
        except InputError:
            continue
        if not row["error"] and not row["provisional"]:
            assert row["risk"] >= assess(calculator, **patient).risk - 1e-6, (seed, columns)


@pytest.mark.parametrize("header", ["Warfarin", "DOAC", "Anticoag", "Blood thinner(s)"])
def test_a_column_that_may_say_anticoagulated_makes_its_rows_provisional(header):
    patient = {"age": 82, "sbp": 150, "pulse": 80, "gcs": 15, "icd10": "S00.03XA"}
    assert not assess_table("trauma", pd.DataFrame([patient]))["provisional"].item()
    assert assess_table("trauma", pd.DataFrame([patient | {header: "Yes"}]))["provisional"].item()


@pytest.mark.parametrize(
    ("header", "ordinary", "other_unit"),
    [
        ("creatinine (µmol/L)", [80, 95, 110, 70, 64, 430], [0.9, 1.2, 9.5]),
        ("D-dimer", [400, 800, 1500, 2300, 150, 900], [0.6, 1.8, 35]),
        ("glucose", [90, 110, 140, 480, 99, 120], [5.5, 6.1, 28]),
        ("neutrophils (/µL)", [4000, 5200, 8000, 900, 6100, 7000], [4.2, 6.6, 19.5]),
        ("troponin", [5, 12, 40, 8, 300, 9], [0.01, 0.03, 0.9]),
    ],
)
def test_no_cell_in_a_columns_second_unit_gets_a_settled_risk(header, ordinary, other_unit):
    def doubted(cells, **options):
        frame = pd.DataFrame({"age": 70, "spo2": 95, "rr": 18, header: cells})
        results = scored("covid-mortality", frame.to_csv(index=False), **options)
        return [
            bool(error) or "may be in" in notes for error, notes in zip(results["error"], results["notes"], strict=True)
        ]

    assert doubted(ordinary + other_unit) == [False] * 6 + [True] * 3
    # One slip shows no second unit.
    assert doubted([*ordinary, other_unit[0], ordinary[0]])[:6] == [False] * 6


def test_a_unit_that_the_user_gives_settles_a_column_that_seems_to_mix_two():
    text = "age,ldh\n" + "".join(f"70,{each}\n" for each in (200, 310, 280, 450, 3.5, 6.1, 33))
    assert "may be in µkat/L" in scored("bs-ewm", text)["notes"][6]
    assert "may be in" not in scored("bs-ewm", text, columns={"ldh": "ldh (U/L)"})["notes"][6]
