"""No patient is taken for a title, a header or a total, and none is read under another table's header."""

import pytest
from test_table_shapes import assert_as_on_the_form, read, scored, workbook

from triage_models import InputError


@pytest.mark.parametrize(
    ("file", "row"),
    [
        ("age,crp\n70,140\n80,200\nage,crp,ldh\n50,14,200", 2),
        ("Site A\ncrp,id,age\n140,A1,70\n\nSite B\nid,ward,age,crp,ldh\nB1,4,50,14,200", 3),
        ("age,crp\n70,140\nage;crp;ldh\n50;14;200", 2),
        ("Edad,PCR\n70,140\nage,crp,ldh\n50,14,200", 2),
        ("A1,70,140\nB2,80,200\nid,age,crp\nk3,50,4", 1),
        ("70,male\nage,sex\n50,female", 1),
        (workbook([["age", "crp"], [70, 140], [], ["age", "crp", "ldh"], [60, 24, 200]]), 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_patients_above_the_header_are_no_title(file, row):
    with pytest.raises(InputError, match=f"Row {row} looks like a patient, and is above the header on row"):
        read("bs-ewm", file)


@pytest.mark.parametrize(
    "above",
    [
        "Patients,25,exported today",
        "Sorted by,Age\nRows,25",
        "1,2,3,4",
        "Normal,18-90,<10,<250",
        "Mean,65,80,300",
        "Statistic,Age,CRP\nMean,65,80\nSD,12,40\n",
    ],
)
def test_a_title_may_hold_numbers(above):
    assert_as_on_the_form("bs-ewm", f"{above}\nid,age,crp,ldh\nA,70,140,300", {"age": 70, "crp": 140, "ldh": 300})


@pytest.mark.parametrize(
    "first",
    [
        "A,(null),(null),cardiac arrest,",
        "A,[unknown],,cardiac arrest,",
        "A,unknown,,cardiac arrest,lactate",
        "A,newborn,,cardiac arrest,glucose",
    ],
)
def test_a_first_patient_without_numbers_is_no_part_of_the_header(first):
    results = scored("critical-illness", f"id,age,pulse,complaint,Ordered\n{first}\nB,50,80,cough,")
    assert len(results) == 2 and results["triage_floor"][0] == 1 and results["risk"][1] > 0


def test_symptoms_under_one_header_are_no_patient():
    table = read("critical-illness", "Age,Vitals,Complaint,\n,SBP,Fever,Cough\n70,80,yes,no")
    assert table.whole().patients["sbp"].tolist() == [80]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("age,crp\n70,140\n\ufeffage,crp (mg/dL)\n50,14", {}),
        ('\ufeff"age","crp"\n70,140\n\ufeff"age","crp (mg/dL)"\n50,14', {}),
        ("age,id,crp,ldh\n70,1,140,300\nid,age,ldh,crp\n31,80,900,140", {}),
        ("id,age,crp\n1,70,140\nid,bed,age\n2,30,80", {}),
        ("age,crp,ldh\n70,140,300\nEdad,LDH,PCR\n80,900,140", {}),
        ("30525-0,1988-5\n70,140\n30525-0,2532-0\n50,140", {}),
        ("Edad,PCR,DHL\n70,140,300\nEdad,DHL,PCR\n80,900,140", {"Edad": "age", "PCR": "crp", "DHL": "ldh"}),
    ],
)
def test_a_second_table_is_not_read_under_the_first_one_s_header(text, columns):
    with pytest.raises(InputError, match="A second table starts further down"):
        read("bs-ewm", text, columns=columns)


@pytest.mark.parametrize(
    ("export", "columns"),
    [("\ufeffage,crp\n70,140\n", {}), ("Edad,PCR\n70,140\n", {"Edad": "age", "PCR": "crp"})],
)
def test_exports_with_one_header_may_be_joined(export, columns):
    chunk = read("bs-ewm", export * 2, columns=columns).whole()
    assert chunk.summaries.tolist() == [False, True, False] and chunk.patients["crp"][2] == 140


def test_a_unit_in_the_title_of_a_later_export_is_asked_about():
    text = "id,age,crp\n,70,140\nSite B: CRP in mg/dL,,\nid,age,crp\n" + ",50,14\n" * 40
    assert "Say if it holds crp (mg/dL)" in scored("bs-ewm", text)["error"].iloc[-1]


def test_words_under_the_age_and_the_gcs_are_no_header():
    assert not read("trauma", "age,pulse,gcs_eye\n60,80,4\nunknown,,Pain\nadult,120,Pain").whole().summaries.any()


@pytest.mark.parametrize(
    "text",
    [
        'age,pulse,complaint\n70,80,"chest pain\n60,130,collapse\n50,80,cut 2"\n40,80,cough',
        'age,pulse,complaint\r\n60,130,"\r\n50,80,"\r\n40,80,cough',
        'complaint\tage\tpulse\n"\t60\t130\n"\t50\t80\ncough\t40\t80',
    ],
)
def test_patients_between_stray_quotes_are_not_lost_in_silence(text):
    swallowing, next_one = scored("critical-illness", text)["error"]
    assert "one cell holds the patients between" in swallowing and not next_one


@pytest.mark.parametrize("note", ["chest pain\nnausea, vomiting, sweating", "fall\n2, maybe 3, steps, at home"])
def test_a_cell_may_have_several_lines(note):
    assert read("critical-illness", f'age,pulse,complaint\n70,80,"{note}"').whole().errors.tolist() == [""]
