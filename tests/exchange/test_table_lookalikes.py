"""What is not read makes a result provisional if it could be an input, and not otherwise."""

import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from test_table_shapes import THREE_INJURIES, assert_as_on_the_form, read, scored, workbook

from triage_models import InputError, assess, assess_table
from triage_models.exchange.tables import Upload, frame_sheet, inputs_read_by, open_sheet, read_table
from triage_models.inference.library import load_model

VITALS = {"age": 71, "pulse": 124, "sbp": 92, "respiratory_rate": 26, "spo2": 91, "temperature": 40.4, "gcs": 15}


def unread(calculator, cells):
    table = read_table(frame_sheet(pd.DataFrame([cells])), inputs_read_by(load_model(calculator)))
    return {text for text, rows in table.whole().patients.unread.items() if rows.any()}


@pytest.mark.parametrize(
    ("name", "label", "headers"),
    [
        ("age", "Age", ["Alter", "Edad", "Âge", "年龄"]),
        ("pulse", "Pulse", ["Puls", "FC", "Herzfrequenz (1/min)", "ЧСС", "心率", "Nabız", "VAR00004"]),
        ("sbp", "SBP", ["TA", "PAS", "АД сист", "입원시 수축기혈압", "V7"]),
        ("temperature", "Temperature", ["Température", "Ateş", "体温", "อุณหภูมิ", "x5"]),
        ("spo2", "SpO2", ["Sättigung", "Saturación", "q12"]),
        ("gcs", "GCS", ["ШКГ", "GKS", "Tajunta"]),
    ],
)
def test_an_input_under_a_header_in_any_language_is_noticed(name, label, headers):
    for header in headers:
        cells = {header if each == name else each: value for each, value in VITALS.items()}
        assert unread("critical-illness", cells) == {f"column “{header}” looks like {label}, and was not read"}


@pytest.mark.parametrize("calculator", ["critical-illness", "trauma", "bs-ewm", "covid-severity", "covid-mortality"])
def test_harmless_columns_are_not_taken_for_the_signs_that_are_absent(calculator):
    others = {
        **{"Weight (kg)": 82, "Sodium": 138, "Hct": 38.5, "LOS": 15, "Bed": 12, "Wait (min)": 95, "MCV": 88},
        **{"Triage nurse": "AB", "Place of injury": "Home", "Trauma centre level": 1, "Warfarin": 0, "HF": 0},
        **{"Ward": "Cancer", "Sodium unit": "mmol/L", "Discharge destination": "Care home"},
        **{"Station": 14, "Mean platelet volume": 10.1, "Occupancy": 84, "MMSE": 24, "split": 1},
    }
    assert unread(calculator, {"age": 71, "sbp": 92, **others}) == set()


@pytest.mark.parametrize(
    "cells",
    [
        {"Valkosolut": 14.2},
        {"VERENSOKERI": 22},
        {"เกล็ดเลือด": 80},
        {"PLQ (10^9/L)": 80},
        {"Herzinsuffizienz": "ja"},
        {"Sydämen vajaatoiminta": 1},
        {"Lääkitys": None, "BK": 14},
    ],
    ids=str,
)
def test_a_test_or_a_condition_under_a_name_that_no_list_has_is_noticed(cells):
    (why,) = unread("covid-mortality", {**VITALS, **cells})
    assert why.startswith(f"column “{list(cells)[-1]}” looks like")


def test_the_odd_headers_of_english_registries_are_not_taken_for_another_language():
    codes = {header: [2, 1, 7, 3, 2] for header in ("TOTALVENTDAYS", "PAYTYPER", "dispo", "dnacpr", "Q12")}
    amounts = dict.fromkeys(["Randomised", "HOSPDAYS", "Uric acid (mg/dL)", "Bili (µmol/L)", "pred"], 6.5)
    frame = pd.DataFrame({**VITALS, **codes, **amounts, "remdesivir": [0, 1, 1, 0, 0]})
    assert assess_table("covid-mortality", frame).attrs["unread_inputs"] == {}


@pytest.mark.parametrize(
    "cells",
    [
        *({"RTS": "7.369"}, {"Weekday": "Sat"}, {"Team": "Resp"}, {"Disposition": "Care home"}),
        *({"MAP": 64}, {"Pulse pressure": 40}, {"log_sbp": 4.52}, {"HbA1c (%)": 6.1}, {"Urine WBC": 30}),
        *({"Injury county": "Kent"}, {"EMS agency": "Medic 1"}, {"Door to triage": 4}, {"Neuro consult": "yes"}),
        *({"Ventilator days": 3}, {"Number of injuries": 3}, {"Charlson comorbidity index": 4}, {"Acct #": 81234567}),
        *({"Comments": "needs follow-up"}, {"Vaccination": "yes"}, {"Reason for delay": "No bed"}),
        {"Patient code": "S01"},
    ],
    ids=str,
)
def test_a_registry_s_own_columns_change_nothing(cells):
    patient = {**VITALS, "icd10": "S52.5"}
    plain, (row,) = assess("trauma", **patient), assess_table("trauma", pd.DataFrame([patient | cells]))["risk"]
    assert not unread("trauma", patient | cells) and row == pytest.approx(plain.risk, abs=1e-6)


@pytest.mark.parametrize(
    "cells",
    [
        *({"crp": 80, "BK": 21.5}, {"MTS": 2}, {"Priority": "Red"}, {"Reason for referral": "chest pain"}),
        *({"Triage zone": "Red"}, {"Urine pregnancy test": "positive"}, {"Days since chemotherapy": 6}),
        *({"Admitted from": "Nursing home"}, {"Test": "Lactate"}, {"Obs": "RR 18, sats 97"}),
    ],
    ids=str,
)
def test_columns_that_are_near_to_harmless_ones_are_still_noticed(cells):
    (why,) = unread("critical-illness", {**VITALS, **cells})
    assert list(cells)[-1] in why


def test_a_reference_range_tells_the_unit():
    assert "Say if it holds crp (mg/dL)" in scored("bs-ewm", "age,crp,CRP ref range\n70,14,0-0.5 mg/dL")["error"][0]
    assert_as_on_the_form("bs-ewm", "age,crp,CRP ref range\n70,14,0-5 mg/L", {"age": 70, "crp": 14})


def test_hospitals_that_differ_tenfold_are_asked_about_until_the_unit_is_stated():
    crp = np.random.default_rng(0).lognormal(3.8, 0.9, 600).round(1)
    frame = pd.DataFrame({"site": np.arange(600) % 30, "age": 70, "crp": crp})
    assert not assess_table("bs-ewm", frame)["error"].str.contains("two units").any()
    mixed = frame.assign(crp=np.where(frame["site"] == 7, crp / 10, crp))
    assert assess_table("bs-ewm", mixed)["error"].str.contains("may mix two units.*“site” is “7”").all()
    assert not assess_table("bs-ewm", mixed, columns={"crp": "crp (mg/L)"})["error"].str.contains("two units").any()


def test_triage_is_read_under_the_name_of_a_group():
    assert_as_on_the_form("trauma", "Patient,Arrival,\nAge,SBP,Triage\n60,125,2", {"age": 60, "sbp": 125, "esi": 2})


def test_a_diagnosis_counts_outside_trauma_only_if_it_is_an_injury():
    assert not unread("bs-ewm", {**VITALS, "Diagnosis": "COVID-19 pneumonia"})
    assert unread("bs-ewm", {**VITALS, "Diagnosis": "Fractured skull"})
    assert unread("trauma", {**VITALS, "Diagnosis": "Milzriss"})


@pytest.mark.parametrize(
    "cells",
    [
        {"Conscious": "No"},
        {"Room air": 0},
        {"EMS SBP": 0},
        {"Best motor": "Extension"},
        {"GCS at time of transfer": 5},
        {"Neuro": "comatose"},
        {"CT findings": "subdural haematoma"},
        {"gcs_motor": "None"},
        {"on_oxygen": "NP"},
    ],
    ids=str,
)
def test_what_may_be_a_finding_is_not_passed_over(cells):
    assert unread("trauma", {"age": 71, "sbp": 92, **cells})


def test_the_gcs_in_words():
    text = (
        "age,Eye opening,Verbal response,Motor response\n40,To pain,Incomprehensible sounds,Abnormal flexion\n"
        "40,None,None,None\n40,Spontaneous,Disoriented,Normal flexion"
    )
    assert_as_on_the_form("trauma", text, *({"age": 40, "gcs": gcs} for gcs in ("E2V2M3", "E1V1M1", "E4V4M4")))
    assert_as_on_the_form("trauma", "age,Eye,Verbal,Motor\n40,To voice,None,Withdraws", {"age": 40, "gcs": "E3V1M4"})
    for unclear in ("Flexion", "Does not obey commands"):
        assert scored("trauma", f"age,gcs_motor\n40,Extension\n40,{unclear}")["error"][1]


def test_codes_as_spss_and_redcap_s_script_write_them():
    patient = {"age": 70, "spo2": 90, "sex": "F", "diabetes": True}
    assert_as_on_the_form("covid-severity", "age,spo2,sex,diabetes\n70.00,90.00,Female,1.00", patient)
    assert_as_on_the_form("covid-severity", "age,spo2,sex,dm,sex.factor,dm.factor\n70,90,2,2,Female,Yes", patient)
    assert "either could mean yes" in scored("covid-severity", "age,spo2,dm\n70,90,1.00\n70,90,2.00")["error"][0]


@pytest.mark.parametrize(
    "file",
    [
        '"age"\t"sbp"\t"pulse"\t"gcs"\t"icd10"\n"1"\t60\t125\t88\t15\t"S01.0 S06.5 S27.1"',
        '"Age\n(years)",Blood pressure sys,"Pulse\n(bpm)","GCS\n(3-15)",icd10\n60,125,88,15,S01.0 S06.5 S27.1',
        "age,sbp,pulse,gcs,Dx1,Dx1 description,Dx2\n60,125,88,15,S06.5,Subdural haemorrhage,S01.0 S27.1",
        "Registry No,age,sbp,pulse,gcs,icd10\n7,60,125,88,15,S01.0\n7,60,125,88,15,S06.5 S27.1",
        workbook(
            [["age", "sbp", "pulse", "gcs", "Injuries"], [None] * 4 + [1, 2], [60, 125, 88, 15, "S01.0", "S06.5 S27.1"]]
        ),
    ],
    ids=range(5),
)
def test_more_shapes_of_one_patient(file):
    assert_as_on_the_form("trauma", file, THREE_INJURIES)


@pytest.mark.parametrize("rows", [1, None])
def test_rows_that_differ_only_in_their_injuries_are_asked_about(rows, monkeypatch):
    if rows:
        monkeypatch.setattr("triage_models.exchange.tables.sheet.CELLS_AT_ONCE", rows)
    text = "Fallnummer,age,sbp,pulse,gcs,icd10\n7,60,125,88,15,S01.0\n7,60,125,88,15,S06.5 S27.1\n8,60,125,88,15,S61.0"
    assert scored("trauma", text)["notes"].str.contains("may be the same patient").tolist() == [True, True, False]
    assert_as_on_the_form("trauma", text, THREE_INJURIES, columns={"Fallnummer": "patient id"})
    assert not read("trauma", text, columns={"Fallnummer": None}).rows.alike.any()


@pytest.mark.parametrize(
    ("other", "is_linked"),
    [
        (["id", "icd10"], True),
        (["id", "age", "gcs"], True),
        (["id", "age", "sbp"], False),
        (["Variable", "gcs"], False),
    ],
)
def test_another_sheet_about_the_same_patients_makes_them_provisional_until_one_is_chosen(other, is_linked):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet("Patients")
        sheet.write_row(0, 0, ["id", "age", "sbp", "pulse", "icd10"])
        sheet.write_row(1, 0, [1, 60, 125, 88, "S01.0"])
        book.add_worksheet("More").write_row(0, 0, other)
    assert ("sheet “More” may hold more" in scored("trauma", stream.getvalue())["notes"][0]) == is_linked
    chosen = open_sheet(Upload("a.xlsx", stream.getvalue()), sheet="Patients")
    assert not read_table(chosen, {"age", "sbp", "gcs", "icd10"}).linked_sheets


@pytest.mark.parametrize(
    ("ids", "first", "second", "is_doubted"),
    [
        ("id,", "a1,", "A1,60,125,fall", True),
        ("id,patient_id,", "1,77,", "2,77,60,125,fall", True),
        ("record_id,mrn,", "1,77,", "1,,,,", True),
        (",Fall,", "1,77,", "2,77,60,125,fall", True),
        ("", "", ",,fall", True),
        ("", "", "〃,〃,〃", True),
        ("", "", "60,125,fall", False),
        ("", "", ",130,fall", False),
        ("id,", "1,", "2,60,,", False),
    ],
)
def test_a_row_that_may_continue_a_patient_makes_that_patient_provisional(ids, first, second, is_doubted):
    text = f"{ids}age,sbp,mechanism,icd10\n{first}60,125,fall,S01.0\n{second},S06.5"
    assert ("may be the same patient" in scored("trauma", text)["notes"][0]) == is_doubted


def test_rows_of_one_id_and_day_are_one_patient():
    text = "id,date,age,sbp,pulse,gcs,icd10\n1,2024-01-01 10:00,60,125,88,15,S01.0\n"
    assert_as_on_the_form("trauma", text + "1,2024-01-01 10:20,60,125,88,15,S06.5 S27.1", THREE_INJURIES)


def test_a_frame_s_index_is_read_and_its_bins_are_carried_along():
    frame = pd.DataFrame([{"id": 1, **THREE_INJURIES, "icd10": ["S01.0", "S06.5", "S27.1"]}]).explode("icd10")
    frame = frame.assign(bins=pd.cut(frame["sbp"], 2)).set_index(["id", "gcs"])
    results = assess_table("trauma", frame)
    assert results["risk"].tolist() == pytest.approx([assess("trauma", **THREE_INJURIES).risk] * 3, abs=1e-6)
    assert not results["provisional"].any() and "gcs" not in results


@pytest.mark.parametrize("header", ["PCR (mg/dl)", "pcr_mg_dl", "Proteína C reactiva, mg/dL"])
def test_naming_a_column_keeps_the_unit_in_its_header(header):
    assert_as_on_the_form("bs-ewm", f'age,"{header}"\n70,14', {"age": 70, "crp": 140}, columns={header: "crp"})


def test_a_group_two_rows_up_keeps_later_values_apart():
    rows = [["Age", "Discharge"], [None, "Bloods"], [None, "CRP", "LDH"], [70, 14, 300]]
    table = read("bs-ewm", workbook(rows, merged=["A1:A3", "B1:C1", "B2:C2"]))
    assert [column.header for column in table.unread] == ["Discharge CRP", "Discharge LDH"]


def test_a_mean_pressure_is_not_taken_for_a_missing_spo2():
    patient = {"age": 50, "sbp": 130, "pulse": 80, "respiratory_rate": 16, "icd10": "S52.5"}
    assert unread("trauma", patient | {"Reading": 95}) and not unread("trauma", patient | {"MAP": 95})


AT_TRIAGE, WELL = "age,sex,pulse,sbp,rr,spo2,temp,gcs,complaint", "40,F,80,120,16,98,37,15,ankle pain"


@pytest.mark.parametrize(
    ("header", "cell", "is_provisional"),
    [("Complaint description", "collapsed", True), ("AGEU", "DAYS", True), ("Age type", "Years", False)],
)
def test_a_column_that_changes_the_meaning_of_another_is_noticed(header, cell, is_provisional):
    assert scored("critical-illness", f"{AT_TRIAGE},{header}\n{WELL},{cell}")["provisional"][0] == is_provisional


def test_a_no_on_a_patient_s_first_row_does_not_hide_a_yes_on_the_next():
    text = f"id,{AT_TRIAGE},Warfarin use\n1,{WELL},no\n1,{WELL},yes"
    assert scored("critical-illness", text)["provisional"].all()


@pytest.mark.parametrize(
    ("header", "first", "second", "is_one_patient"),
    [
        ("mrn", "1", "Unknown,unknown", False),
        ("mrn,name", "1,Ann Lee", ",Jane Doe,", False),
        ("mrn,name", "1,Ann Lee", ",Ann Lee,", True),
        ("id,date", "1,2024-01-01", "1,2024-06-01,", False),
        ("id,date", "1,2024-01-01", "1,,", True),
    ],
)
def test_a_row_without_an_age_may_be_another_patient_or_visit(header, first, second, is_one_patient):
    row = scored("critical-illness", f"{header},{AT_TRIAGE}\n{first},{WELL}\n{second},F,,,,,,,cardiac arrest").iloc[0]
    assert ("Cardiac arrest" in row["red_flags"], row["provisional"]) == (is_one_patient, not is_one_patient)


@pytest.mark.parametrize(
    "text",
    [
        "age,crp,ward\n" + "70,14,A\n" * 40 + "age,crp,ldh\n70,14,900",
        "age,sex (1=male)\n70,1\nage,sex (1=female)\n70,1",
    ],
)
def test_a_second_header_may_not_bring_another_input_or_other_codes(text):
    with pytest.raises(InputError, match="A second table"):
        read("bs-ewm", text)


def test_manchester_s_colours_and_names():
    cells = ("Red", "Orange", "Very urgent", "Yellow", "Urgent", "4 - Standard", "Non-urgent", "Blue")
    text = "age,sbp,Manchester triage\n" + "\n".join(f"60,125,{cell}" for cell in cells)
    assert_as_on_the_form("trauma", text, *({"age": 60, "sbp": 125, "esi": level} for level in "12233455"))


@pytest.mark.parametrize("cell", ["Blue", "Red", "Urgent"])
def test_a_colour_or_name_that_may_be_of_another_scale_is_not_guessed(cell):
    assert scored("trauma", f"age,sbp,triage\n60,125,3\n60,125,{cell}")["error"][1]


def test_a_level_keeps_its_number_whatever_its_scale_calls_it():
    text = "age,sbp,triage\n60,125,2 - Urgent\n60,125,3 - Urgent\n60,125,4 - Non-urgent"
    assert_as_on_the_form("trauma", text, *({"age": 60, "sbp": 125, "esi": level} for level in "234"))


TRIAGED = {"age": 71, "sbp": 120, "rr": 18, "complaint": "vomiting"}


def with_column(header, cells, **others):
    return assess_table("critical-illness", pd.DataFrame({**TRIAGED, **others, header: cells}))


@pytest.mark.parametrize(
    ("header", "cells", "name", "values"),
    [
        ("O2 Device", ["NRB", "None (Room air)", "Nasal cannula"], "on_oxygen", ["yes", "no", "yes"]),
        ("O2 (L/min)", [15, 0], "oxygen_flow", [15, 0]),
        ("Means of Arrival", ["Private ambulance", "Walk-in", "Private vehicle"], "ambulance", ["yes", "no", "no"]),
        ("FSBG", [540, 98], "glucose", [540, 98]),
        ("BM (mmol/L)", [28.4, 5.4], "glucose", ["28.4 mmol/L", "5.4 mmol/L"]),
        ("VBG lactate", [6.8, 1.2], "lactate", [6.8, 1.2]),
        ("M/F", ["M", "F"], "sex", ["male", "female"]),
        ("hx_ckd", [1, 0], "chronic_kidney_disease", ["yes", "no"]),
        ("Temperature Oral", [39.4, 36.8], "temperature", [39.4, 36.8]),
        ("Emergency department GCS", [7, 15], "gcs", [7, 15]),
    ],
)
def test_a_department_s_own_name_for_an_input_is_read(header, cells, name, values):
    results = with_column(header, cells)
    risks = [assess("critical-illness", **TRIAGED, **{name: value}).risk for value in values]
    assert results.attrs["unused_columns"] == [] and results["risk"].tolist() == pytest.approx(risks, abs=1e-6)


@pytest.mark.parametrize(
    ("header", "cells", "others"),
    [
        ("Arrival mode", [1, 0], {}),
        ("Arrival mode", ["Ambulance", "Transfer"], {}),
        ("Arrival mode", ["Not by ambulance", "Car"], {}),
        ("BM", [5.4, 28.4], {}),
        ("Temp rectal", [40.1, None], {"Temp oral": [None, 36.8]}),
        ("History of confusion", ["yes", "no"], {}),
        ("Device", ["NRB", "RA"], {}),
        ("Flow rate", [15, 2], {}),
        ("Sensorium", ["Unresponsive", "Alert"], {}),
        ("Cause", ["GSW", "Fall"], {}),
        ("RBG", [540, 98], {}),
        ("Medications", ["Warfarin, ramipril", "metformin"], {}),
    ],
)
def test_a_loose_name_or_telling_cells_are_asked_about_and_cost_no_row(header, cells, others):
    results = with_column(header, cells, **others)
    assert header in results.attrs["unread_inputs"] and results["risk"].notna().all()


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        *(("BG", ["A+", "O-"]), ("State", ["NC", "VA"]), ("Season", ["Fall", "Winter"]), ("Flow", ["Majors", "UTC"])),
        *(("Swab", ["Positive", "Negative"]), ("Medications", ["ramipril", "metformin"])),
        ("Comorbidities (choice=None)", ["Checked", "Unchecked"]),
    ],
)
def test_cells_that_are_like_an_input_by_chance_raise_no_question(header, cells):
    results = with_column(header, cells)
    assert results.attrs["unread_inputs"] == {} and results.attrs["unused_columns"] == [header]


def test_the_titles_of_a_column_of_codes_add_nothing():
    text = "age,sbp,ICD10 Code,ICD10 Description\n60,125,S27.0,Traumatic pneumothorax"
    assert_as_on_the_form("trauma", text, {"age": 60, "sbp": 125, "icd10": "S27.0"})
    assert not read("trauma", text).unread


@pytest.mark.parametrize(
    ("header", "cells", "is_asked"),
    [("Category", "1 3", True), ("HGT", "28.5 6.1", True), ("LA", "7.2 1.1", True), ("Category", "NHS private", False)],
)
def test_a_vague_header_is_asked_about_where_its_cells_suit_an_input(header, cells, is_asked):
    rows = (f"60,125,80,16,98,cough,{cell}" for cell in cells.split())
    results = scored("critical-illness", "\n".join([f"age,sbp,pulse,rr,spo2,complaint,{header}", *rows]))
    assert results["provisional"].tolist() == [is_asked] * 2
