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
