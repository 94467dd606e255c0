import io
import re
from pathlib import Path

import pandas as pd
import psutil
import pytest
import xlsxwriter
from bedside import AT_REST
from playwright.sync_api import expect

from triage_models import assess

PATIENTS = """id,Age,Fiebre,BP,pulse,complaint,![](x) **b**
00123,67,101.3,84/50,118,chest pain,=1+1
00124,45,98.6,135/85,72,headache,<b>x</b>
00125,81,99.1,1200/80,90,![](x),
"""
# The work runs at a low priority, so it waits while the machine is busy.
PATIENCE = 90_000


def upload(page, text, name="patients.csv"):
    page.goto("/batch")
    send(page, text, name)
    expect(page.get_by_text(re.compile("^Scored|cannot be scored yet"))).to_be_visible(timeout=PATIENCE)


def send(page, text, name="patients.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode() if isinstance(text, str) else text}
    page.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(file)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_bytes()


def results(page):
    return pd.read_csv(io.BytesIO(downloaded(page, "Download results")), dtype={"id": str})


def choose(page, header, meaning):
    box = page.get_by_test_id("stSelectbox").filter(has=page.locator("label", has_text=header)).get_by_role("combobox")
    # Streamlit closes a list when the page moves under it, so the page must have come to rest.
    box.scroll_into_view_if_needed()
    page.evaluate(AT_REST)
    box.click()
    box.fill(meaning)
    page.get_by_role("option", name=meaning, exact=True).click()


def test_upload_correct_explain_and_download(page):
    upload(page, PATIENTS)
    expect(page.get_by_text("Scored 2 of 3 rows")).to_be_in_viewport()
    expect(page.get_by_text("Not used: id, Fiebre, ![](x) **b**.")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0

    page.get_by_text("Correct a column").click()
    choose(page, "Fiebre", "Temperature in °F")
    expect(page.get_by_text("Not used: id, ![](x) **b**.")).to_be_visible()
    expected = assess("critical-illness", age=67, temperature=38.5, bp="84/50", pulse=118, complaint="chest pain")

    grid = page.get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 30, "y": 60}, delay=100)
    expect(page.get_by_text(expected.headline.sentence)).to_be_visible()
    expect(page.get_by_test_id("stPlotlyChart")).to_contain_text("SBP 84 mmHg")
    expect(page.get_by_test_id("stPlotlyChart")).to_be_in_viewport(ratio=0.95)

    scored = results(page)
    assert scored["id"].tolist() == ["00123", "00124", "00125"]
    assert scored["risk"][0] == pytest.approx(expected.risk, abs=1e-6)
    assert scored["![](x) **b**"][0] == "'=1+1"
    assert "“1200” is not possible" in scored["error"][2]


def test_a_questioned_column_is_scored_once_it_is_answered(page):
    upload(page, "age,temp,pulse\n67,101.3,90\n45,98.6,80\n")
    expect(page.get_by_text("fit temperature (°F), not temperature (°C)")).to_be_visible()
    expect(page.get_by_text("Scored 0 of 2 rows")).to_be_visible()
    choose(page, "temp", "Temperature in °F")
    expect(page.get_by_text("Scored 2 of 2 rows")).to_be_visible()


def test_foreign_headers_are_read_at_one_tap(page):
    upload(page, "Alter;Puls;Blutdruck\n71;124;92/54\n")
    page.get_by_role("button", name="Yes: read Age, Pulse, SBP").click()
    expect(page.get_by_text("Scored 1 of 1 rows")).to_be_visible()
    scored = pd.read_csv(io.BytesIO(downloaded(page, "Download results")), sep=";", decimal=",")
    assert scored["risk"][0] == pytest.approx(assess("critical-illness", age=71, pulse=124, bp="92/54").risk, abs=1e-6)


def test_two_columns_for_one_input_can_be_mended(page):
    upload(page, "age,HR,HR\n67,90,150\n")
    expect(page.get_by_text("“HR#2” and “HR#3” both hold Pulse")).to_be_visible()
    choose(page, "HR#2", "Not used")
    assert results(page)["risk"][0] == pytest.approx(assess("critical-illness", age=67, pulse=150).risk, abs=1e-6)


def test_an_empty_sheet_is_no_dead_end(page):
    book = io.BytesIO()
    with xlsxwriter.Workbook(book) as workbook:
        sheet = workbook.add_worksheet("Patients")
        sheet.write_row(0, 0, ["age", "pulse"])
        sheet.write_row(1, 0, [67, 90])
        workbook.add_worksheet("Spare")
    upload(page, book.getvalue(), "patients.xlsx")
    page.get_by_text("Correct a column").click()
    choose(page, "Sheet", "Spare")
    expect(page.get_by_text("The sheet is empty")).to_be_visible()
    expect(page.get_by_text("Correct a column")).to_have_count(0)
    choose(page, "Sheet", "Patients")
    expect(page.get_by_text("Scored 1 of 1 rows")).to_be_visible()


def test_a_windows_file_is_read_by_choice_and_comes_back_with_its_semicolons(page):
    upload(page, "age;Temp °C;pulse\r\n67;38,5;90\r\n".encode("cp1252"))
    expect(page.get_by_text("The file is not UTF-8 text")).to_be_visible()
    choose(page, "Text encoding", "Windows-1252 (Western European)")
    scored = pd.read_csv(io.BytesIO(downloaded(page, "Download results")), sep=";", decimal=",")
    expected = assess("critical-illness", age=67, temperature=38.5, pulse=90)
    assert (scored["Temp °C"][0], scored["risk"][0]) == (38.5, pytest.approx(expected.risk, abs=1e-6))


def test_work_outlasts_another_page_a_mended_copy_and_a_restart(start_server, new_page):
    server = start_server()
    page = new_page(base_url=server.url)
    upload(page, "age,pulse,Temprature\n67,90,101.3\n45,9000,98.6\n")
    expect(page.get_by_text("looks like an input")).to_be_visible()
    choose(page, "Temprature", "Temperature in °F")
    expect(page.get_by_text("looks like an input")).to_have_count(0)

    page.get_by_role("link", name="Validate").click()
    expect(page.get_by_role("heading", name="Validate")).to_be_visible()
    page.get_by_role("link", name="Batch").click()
    expect(page.get_by_text("Still open: patients.csv")).to_be_visible()
    expect(page.get_by_text("Scored 1 of 2 rows")).to_be_visible()

    mended = "age,pulse,Temprature\n67,90,101.3\n45,90,98.6\n"
    send(page, mended)
    expect(page.get_by_text("Scored 2 of 2 rows")).to_be_visible()
    expect(page.get_by_text("Kept from the last file: “Temprature” is temperature (°F).")).to_be_visible()

    server.stop()
    expect(page.get_by_role("button", name="Download results")).to_be_disabled()
    server.start()
    page.get_by_role("button", name="Download results").click()
    expect(page.get_by_text("The server no longer has your file")).to_be_visible()
    send(page, mended)
    expect(page.get_by_text("Scored 2 of 2 rows")).to_be_visible(timeout=PATIENCE)
    expected = assess("critical-illness", age=67, pulse=90, temperature=38.5)
    assert results(page)["risk"][0] == pytest.approx(expected.risk, abs=1e-6)


def test_the_template_can_be_filled_and_sent_back(page):
    page.goto("/batch")
    header = downloaded(page, "Template").decode("utf-8-sig").strip().split(",")
    row = {"id": "1", "age (years)": "70", "pulse (/min)": "120"}
    upload(page, f"{','.join(header)}\n{','.join(row.get(name, '') for name in header)}\n")
    expect(page.get_by_text("Not used: id.")).to_be_visible()
    assert results(page)["risk"][0] == pytest.approx(assess("critical-illness", age=70, pulse=120).risk, abs=1e-6)


def test_a_large_upload_is_scored_in_another_process_and_leaves_no_trace(start_server, new_page, tmp_path):
    server = start_server(env={"TMPDIR": str(tmp_path)})
    page = new_page(base_url=server.url)
    page.goto("/batch")
    expect(page.get_by_role("button", name="Template")).to_be_visible()
    untouched = tmp_path.stat().st_mtime_ns
    upload(page, "id,age,pulse\n" + "".join(f"secret-{row:020},{20 + row % 70},90\n" for row in range(40_000)))
    expect(page.get_by_text("Scored 40,000 of 40,000 rows")).to_be_visible()
    assert results(page)["risk"].iloc[-1] == pytest.approx(assess("critical-illness", age=49, pulse=90).risk, abs=1e-6)
    assert any(child.nice() > 0 for child in psutil.Process(server.process.pid).children(recursive=True))
    assert tmp_path.stat().st_mtime_ns == untouched
    assert "secret" not in server.log.read_text()
