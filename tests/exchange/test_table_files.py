import csv
import datetime
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from triage_models import InputError
from triage_models.clinical.catalogue import VARIABLES
from triage_models.exchange.tables import Upload, open_sheet, read_table
from triage_models.exchange.tables.writing import replacing, write_table


def read(content, name="patients.csv", **options):
    upload = Upload(name, content.encode() if isinstance(content, str) else content)
    return read_table(open_sheet(upload, **options), VARIABLES)


def workbook(**sheets):
    """Each sheet is a mapping from a row's first cell, such as A1, to its values."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for start, row in rows.items():
                sheet.write_row(start, row)
    return stream.getvalue()


def written(suffix, header, *columns):
    stream = io.BytesIO()
    write_table(stream, suffix, header, [columns])
    return stream.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffage;temp\r\n70;38,5\r\n",
        "age\ttemp\r70\t38.5",
        'age, temp\n70, "38,5"\n',
        "sep=;\nage;temp\n70;38,5\n",
        "Audit, March\n\nage,temp\n70,38.5\n",
        ",Vitals\nage,temp\n70,38.5\n",
        "age,temp\nyears,°F\n70,101.3\n",
        "age,temp\n\n  \n70,38.5\n,\n",
        "age,temp\n70,38.5,\n",
        "age,temp,\n70,38.5\n",
    ],
)
def test_ordinary_files(text):
    chunk = read(text).whole()
    assert (chunk.patients["age"].tolist(), chunk.patients["temperature"].tolist()) == ([70], [38.5])
    assert chunk.errors.tolist() == [""]


def test_a_row_of_unknown_units_is_questioned():
    assert "“(nmol/L)” is not understood" in read("age,crp\n,nmol/L\n70,95\n").whole().errors[0]


def test_a_patient_is_never_taken_for_the_header():
    sheet = open_sheet(Upload("a.csv", b"Edad,Motivo\n70,temperature\n60,headache\n"))
    assert sheet.header == ("Edad", "Motivo")


@pytest.mark.parametrize("rows", [1, 600, None])
def test_rows_that_do_not_line_up_come_back_in_place(rows):
    table = read("age,temp,crp\n" + "70,38,5\n" * 700 + "\n71,38,5,12\n72,38\n73,38,5\n")
    errors = [error for chunk in table.chunks(rows) for error in chunk.errors]
    assert [place for place, error in enumerate(errors) if error] == [700, 701]
    assert "has 4 cells and the header has 3" in errors[700] and "Left over: “12”" in errors[700]
    assert len(errors) == 703


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "The file is empty"),
        ("a.csv", "age,Temp °C\n".encode("cp1252"), "not UTF-8 text. Save it as “CSV UTF-8”"),
        ("a.csv", "age,temp\n".encode("utf-16-le"), "not UTF-8 text"),
        ("a.csv", b'age,complaint\n70,"pain\n71,cough\n', "Line 3 cannot be read"),
        ("a.xlsx", b"age,temp\n", "not a readable XLSX workbook"),
        ("a.xlsx", workbook(Empty={}), "The sheet is empty"),
        ("a.csv", b"age,complaint\n70," + b"x" * 140_000, "reaches line 2 is over the limit of 131,072 characters"),
        ("a.xls", b"", "Save it as XLSX"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name).whole()


def test_a_named_encoding():
    assert read("age,Temp °F\n70,101.3".encode("cp1252"), encoding="cp1252").columns[1].unit == "°F"


def test_limits():
    with pytest.raises(InputError, match="over the 50 MB limit"):
        Upload("a.csv", bytes(50 * 2**20 + 1))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open("sheet", "w") as part:
        part.writelines([bytes(2**20)] * 201)
    with pytest.raises(InputError, match="unpacks to more than 200 MB"):
        read(stream.getvalue(), "a.xlsx")


def test_a_workbook_keeps_its_types_and_its_numbers_are_never_ambiguous():
    seen = datetime.date(2024, 1, 31)
    rows = {"B2": ["id", "age", "ferritin", "seen"], "B3": ["00123", 70, 1.125, seen], "B5": [7, "71", "n/a"]}
    content = workbook(Notes={"A1": ["Read me"]}, Data=rows)
    table = read(content, "a.XLSX")
    chunk = table.whole()
    assert chunk.cells.iloc[0].tolist()[-4:] == ["00123", 70, 1.125, seen]
    assert (chunk.patients["age"].tolist(), chunk.patients["ferritin"][0]) == ([70, 71], 1.125)
    assert "Sheet “Data” is read, and not “Notes”." in table.account()
    assert read(content, "a.xlsx", sheet="Notes").sheet.header == ("Read me",)


@given(st.lists(st.text("ab1 ,;\t\"\r\n'é", max_size=5), min_size=1), st.sampled_from([".csv", ".tsv"]))
def test_written_text_reads_back_the_same(texts, suffix):
    column = pd.Series(texts, dtype="str")
    content = written(suffix, ["a", 'b,"'], column, column).decode()
    rows = list(csv.reader(io.StringIO(content, newline=""), delimiter="," if suffix == ".csv" else "\t"))
    assert rows == [["a", 'b,"'], *([text, text] for text in texts)]


@pytest.mark.parametrize("formula", ["=1", "+A1", "-A1", "@A1", " =1", "\t=1", "\n=1", "\r=1", "\f=1"])
def test_a_lone_formula_is_found_in_any_part_of_a_column(formula):
    column = pd.Series(["a", "", None, formula, ""], dtype="str")
    for part in (column, column[3:], column[3:4]):
        assert f"'{formula}" in written(".csv", ["a"], part).decode()


def test_formulas_stay_text():
    formulas, harmless = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", " =1", "\t=1"], ["-1.5", "-", "a=b", "{=1}", "00123"]
    column = pd.Series([*formulas, *harmless], dtype="str")
    lines = csv.reader(written(".csv", ["=x"], column).decode().splitlines())
    assert [cell for (cell,) in lines] == ["'=x", *(f"'{each}" for each in formulas), *harmless]
    book = written(".xlsx", ["=x"], column)
    rows = CalamineWorkbook.from_filelike(io.BytesIO(book)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [[text] for text in ["=x", *column]]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")


def test_a_file_is_replaced_only_by_a_complete_one(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
