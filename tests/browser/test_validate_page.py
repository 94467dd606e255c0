import re
from datetime import date
from pathlib import Path

import pandas as pd
from bedside import AT_REST
from playwright.sync_api import expect

from triage_models import recalibrate
from triage_models.local.fictional import fictional_patients

# The work runs at a low priority, so it waits while the machine is busy.
PATIENCE = 120_000


def upload(page, frame):
    page.goto("/validate")
    choose(page, "Calculator", "BS-EWM")
    choose_file(page, frame)


def choose_file(page, frame):
    file = {"name": "ours.csv", "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    page.locator("input[type=file]").set_input_files(file)


def choose(page, label, option):
    box = page.get_by_test_id("stSelectbox").filter(has_text=label).get_by_role("combobox").first
    # Streamlit closes a list when the page moves under it, so the page must have come to rest.
    box.scroll_into_view_if_needed()
    page.evaluate(AT_REST)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()


def test_a_refusal_then_a_verdict_and_a_report_that_works_offline(page, new_page, tmp_path):
    upload(page, fictional_patients().assign(**{"![](x) <img src=x>": 1}))
    choose(page, "Outcome: Death in hospital", "patient")
    expect(page.get_by_text("is not a clear outcome")).to_be_in_viewport(timeout=PATIENCE)

    choose(page, "Outcome: Death in hospital", "outcome")
    expect(page.get_by_role("heading", name="Verdict: recalibrate")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_text("The bs-ewm shipped model")).to_be_visible()
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(8)
    assert page.locator("img[src=x]").count() == 0

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    report = tmp_path / "report.html"
    report.write_bytes(Path(download.value.path()).read_bytes())
    offline, asked = new_page(offline=True), []
    offline.on("request", lambda request: asked.append(request.url))
    offline.goto(report.as_uri())
    expect(offline.locator(".js-plotly-plot")).to_have_count(8)
    expect(offline.get_by_role("heading").last).to_have_text("Verdict: recalibrate")
    expect(offline.get_by_text(f"Made on {date.today()} from ours.csv.")).to_be_visible()
    assert asked == [report.as_uri()]


def test_questions_are_answered_on_a_phone_and_the_answers_are_kept(page):
    page.set_viewport_size({"width": 390, "height": 664})
    patients = fictional_patients(600)
    patients["admission date"] = patients["admission date"].str.replace("2024", "2020")
    patients = patients.rename(columns={"CRP (mg/L)": "LAB_7"})
    upload(page, pd.concat([patients] * 2))
    choose(page, "Outcome: Death in hospital", "outcome")
    expect(page.get_by_role("heading", name="No verdict yet")).to_be_in_viewport(ratio=0.99, timeout=PATIENCE)
    expect(page.get_by_test_id("stMain")).not_to_contain_text(re.compile("--[a-z]|triage-models|AUROC"))

    page.get_by_role("button", name="Judge the pandemic era").click()
    expect(page.get_by_text("Era: pandemic.").first).to_be_visible(timeout=PATIENCE)
    page.get_by_role("button", name="It is in “LAB_7”").click()
    expect(page.get_by_text("No column was read as CRP")).to_have_count(0, timeout=PATIENCE)
    page.get_by_role("button", name="Use each patient's first row").click()
    verdict = page.get_by_role("heading", name="Verdict:")
    expect(verdict).to_be_in_viewport(ratio=0.99, timeout=PATIENCE)
    expect(page.get_by_test_id("stMain")).not_to_contain_text(re.compile("--[a-z]|triage-models"))

    page.set_viewport_size({"width": 1180, "height": 820})
    page.get_by_role("link", name="Evidence").click()
    expect(page.get_by_role("heading", name="Evidence")).to_be_visible()
    page.get_by_role("link", name="Validate").click()
    expect(verdict).to_be_visible()
    expect(page.get_by_text("Used 600 of 1,200 rows")).to_be_visible()

    # What was said of one file's repeats is not taken for another's.
    choose_file(page, pd.concat([patients] * 3))
    expect(page.get_by_text("1,200 rows are exact copies")).to_be_visible(timeout=PATIENCE)
    expect(page.get_by_text("Era: pandemic.").first).to_be_visible()


def test_the_control_that_a_question_points_to_is_in_sight(page):
    upload(page, fictional_patients(300).rename(columns={"LDH (U/L)": "LDH first draw"}))
    choose(page, "Outcome: Death in hospital", "outcome")
    expect(page.get_by_role("button", name="Yes: read LDH")).to_be_in_viewport(timeout=PATIENCE)
    expect(page.get_by_role("heading", name="No verdict yet")).to_be_in_viewport()


def test_after_a_restart_the_page_asks_for_the_file_and_keeps_the_choices(start_server, new_page):
    server = start_server()
    page = new_page(base_url=server.url)
    upload(page, fictional_patients(200))
    choose(page, "Outcome: Death in hospital", "outcome")
    expect(page.get_by_role("heading", name="Verdict:")).to_be_visible(timeout=PATIENCE)
    expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
    download = page.get_by_role("button", name="Download the report")
    server.stop()
    expect(download).to_be_disabled()
    server.start()
    download.click()
    expect(page.get_by_text("Choose the file again")).to_be_visible(timeout=PATIENCE)
    choose_file(page, fictional_patients(300))
    expect(page.get_by_text("Used 300 of 300 rows")).to_be_visible(timeout=PATIENCE)


def test_the_pages_follow_the_served_site_model_and_leave_it_alone(start_server, new_page, tmp_path):
    recalibrate("bs-ewm", fictional_patients(), outcome="outcome", output=tmp_path, site="Nowhere General")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    server = start_server(env={"TRIAGE_MODELS_DIR": str(tmp_path)})
    page = new_page(base_url=server.url)
    upload(page, fictional_patients(300, seed=1))
    choose(page, "Outcome: Death in hospital", "outcome")
    expect(page.get_by_text("The bs-ewm site model “Nowhere General”")).to_be_visible(timeout=PATIENCE)

    page.goto("/evidence?calculator=BS-EWM")
    expect(page.get_by_role("cell", name="Nowhere General, a quarter out at a time")).to_be_visible()
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
    assert "FICTIONAL" not in server.log.read_text()
