import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from triage_models import assess
from triage_models.calculators import CALCULATORS
from triage_models.exchange.tables import Upload, inputs_read_by, open_sheet, read_table
from triage_models.inference.library import load_model
from triage_models.ui.batch.job import inputs_of, score
from triage_models.ui.batch.page import template
from triage_models.ui.batch.results import grid
from triage_models.ui.upload_reading import Corrections


@pytest.mark.parametrize("calculator", CALCULATORS)
def test_every_column_of_a_template_is_understood(calculator):
    model = load_model(calculator)
    table = read_table(open_sheet(Upload("a.csv", template(model))), inputs_read_by(model))
    assert table.whole().patients.size == 0
    assert table.unused == ["id"]
    assert not any(column.question or column.is_assumed for column in table.columns[1:])


def test_a_workbook_comes_back_as_one_and_each_row_can_be_explained():
    book = io.BytesIO()
    row = {"age": 67, "sex": "M", "Temp (°F)": 101.3, "BP": "84/50", "icd10": "S06.5", "setting": "major", "gcs": None}
    pd.DataFrame([row]).to_excel(book, index=False, engine="xlsxwriter")
    news = list(score(Upload("a.xlsx", book.getvalue()), Corrections(), "trauma"))
    attached = {each["attached"]: content for each, content in news if content}
    (shown,) = pa.ipc.open_stream(attached["rows"]).read_all().to_pylist()
    assert assess("trauma", **inputs_of(shown)).risk == pytest.approx(shown["risk"], abs=1e-6)
    returned = open_sheet(Upload("a.xlsx", attached["download"]))
    assert next(returned.blocks(1)).cells.iloc[0, :8].tolist() == [*row.values(), pytest.approx(shown["risk"])]


def test_numbers_sort_as_numbers_on_the_page():
    upload = Upload("a.csv", b"id;age;crp;bill\n007;70;120;1,5\n008;70;9,5;\n009;70;pending;20\n")
    news = list(score(upload, Corrections(), "bs-ewm"))
    rows = pa.ipc.open_stream(next(content for each, content in news if each.get("attached") == "rows")).read_all()
    shown = grid(rows, np.arange(3), news[0][0]["columns"]).to_pydict()
    assert (shown["input:crp"], shown["own:3"]) == ([120, 9.5, None], [1.5, None, 20])
    assert shown["own:0"] == ["007", "008", "009"]


def test_a_file_without_rows_scores_none():
    *_, (news, _) = score(Upload("a.csv", b"age,sex,icd10\n"), Corrections(), "trauma")
    assert news["tally"].startswith("Scored 0 of 0 rows")


def test_among_rows_in_error_the_error_comes_before_what_would_push_it_off_a_tablet():
    news = list(score(Upload("a.csv", b"age,sbp,spo2\n70,1200,80\n"), Corrections(), "trauma"))
    rows = pa.ipc.open_stream(next(content for each, content in news if each.get("attached") == "rows")).read_all()
    shown = grid(rows, np.arange(1), news[0][0]["columns"])
    assert shown.column_names[:5] == ["row", "risk", "triage_floor", "error", "red_flags"]
