"""No patient is taken for a title, a header or a total, and none is read under another table's header."""

import io
import zipfile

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
        ("age,crp,ldh\n70,140,300\n,age,crp\n1,80,140", {}),
        ("age,crp,sex\n70,140,M\n,id,age\n31,20,80", {}),
        ("age,crp,ldh\n" + "70,140,300\n" * 40 + "70,140,300age,ldh,crp\n80,900,140", {}),
        ("age,crp\n" + "70,140\n" * 40 + '70,140"age","crp (mg/dL)"\n80,14', {}),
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


@pytest.mark.parametrize("foot", [",,,crp\nMean,,,77", "Age,in years,,"])
def test_names_at_the_foot_of_a_sheet_are_no_second_table(foot):
    text = f"id,age,sex,crp\n1,70,M,140\n2,50,F,14\n{foot}"
    assert_as_on_the_form("bs-ewm", text, {"age": 70, "sex": "M", "crp": 140}, {"age": 50, "sex": "F", "crp": 14})


def test_the_same_header_on_the_end_of_a_row_costs_only_that_row():
    export = "id,age,crp\n,70,140\n,50,14"
    assert (scored("bs-ewm", export * 2)["error"] != "").tolist() == [False, True, False, False]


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


def edited(book, replacements):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as source, zipfile.ZipFile(stream, "w") as copy:
        for name in source.namelist():
            content = source.read(name)
            for old, new in replacements.items():
                content = content.replace(old, new)
            copy.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize("row", [["=MAX(A$1:A3)+1", 88, 90], ["C", 88, "=MEDIAN(C2:C3)"]])
def test_a_patient_with_one_formula_of_its_column_is_no_total(row):
    book = edited(workbook([["No", "age", "crp"], [1, 70, 140], [2, 60, 40], row]), {b"</f><v>0<": b"</f><v>90<"})
    assert_as_on_the_form("bs-ewm", book, {"age": 70, "crp": 140}, {"age": 60, "crp": 40}, {"age": 88, "crp": 90})


def test_a_row_of_formulas_that_were_dragged_across_is_a_total():
    rows = [["id", "age", "crp"], ["A", 70, 140], ["B", 60, 40], ["Cohort", "=AVERAGE(B2:B3)", "=1"]]
    shared = {b"<f>AV": b'<f t="shared" ref="B4:C4" si="0">AV', b"<f>1</f>": b'<f t="shared" si="0"/>'}
    assert read("bs-ewm", edited(workbook(rows), shared)).whole().summaries.tolist() == [False, False, True]


def test_the_zero_that_a_library_saves_for_a_formula_is_no_value():
    book = workbook([["age", "crp"], [70, "=14*10"]])
    assert "“=14*10 (not calculated)”" in scored("bs-ewm", book)["error"][0]
    saved_by_excel = edited(workbook([["age", "crp"], [70, "=14*0"]]), {b' fullCalcOnLoad="1"': b""})
    assert_as_on_the_form("bs-ewm", saved_by_excel, {"age": 70, "crp": 0})
    with_values = edited(workbook([["age", "crp"], ["=70", "=14*0"]]), {b"70</f><v>0<": b"70</f><v>70<"})
    assert_as_on_the_form("bs-ewm", with_values, {"age": 70, "crp": 0})
