"""Whose values are on screen, and whether the result is theirs."""

import pytest
from bedside import (
    MINUTE,
    box,
    enter,
    expect_no_risk,
    expect_risk_of,
    expect_stale,
    field,
    go_to,
    settled,
    tap,
    visit,
)
from playwright.sync_api import expect

FIRST = {"age": "67", "sbp": "84", "respiratory_rate": "32"}
SECOND = {"age": "25", "sbp": "125"}


@pytest.fixture
def timed(page):
    page.clock.install()
    return page


def test_one_patient_is_shared_by_all_pages_until_new_patient(page):
    visit(page, **FIRST)
    go_to(page, "Trauma mortality")
    expect(box(page, "respiratory_rate")).to_have_value("32")
    expect(field(page, "respiratory_rate")).to_contain_text("From Triage")
    expect(page.locator(".bed")).to_contain_text("67 y · entered")
    expect_risk_of(page, "trauma", **FIRST)
    expect(page).to_have_title("Trauma mortality")
    page.go_back()
    expect_risk_of(page, "critical-illness", **FIRST)
    expect(field(page, "respiratory_rate")).not_to_contain_text("From")
    tap(page, "New patient")
    expect_no_risk(page)
    go_to(page, "Trauma mortality")
    expect(box(page, "respiratory_rate")).to_have_value("")
    tap(page, "Undo")
    expect_risk_of(page, "trauma", **FIRST)


def test_the_complaint_leads_to_the_calculator_that_fits(page):
    visit(page, age="80", complaint="s/p fall", sbp="110")
    page.locator(".suggested").get_by_role("link", name="Trauma mortality").click()
    expect(page).to_have_url("/trauma")
    expect_risk_of(page, "trauma", age=80, complaint="s/p fall", sbp=110)


def test_a_value_from_another_page_that_counts_or_blocks_is_never_hidden(page):
    visit(page, "bs-ewm", age="70", fibrinogen="99999")
    go_to(page, "Trauma mortality")
    expect(field(page, "fibrinogen")).to_contain_text("is not possible")
    enter(page, fibrinogen="", gcs="7")
    go_to(page, "Triage")
    expect(box(page, "gcs")).to_have_value("7")
    expect(field(page, "fibrinogen")).to_have_count(0)


def test_thirty_beds_stay_apart_through_a_reload(page):
    visit(page, **FIRST)
    tap(page, "Add bed")
    expect_no_risk(page)
    enter(page, **SECOND)
    page.reload()
    expect_risk_of(page, "critical-illness", **SECOND)
    tap(page, "Bed 1")
    expect_risk_of(page, "critical-illness", **FIRST)
    for _ in range(28):
        tap(page, "Add bed")
    expect(page.locator(".bed")).to_have_count(30)
    expect(page.get_by_role("button", name="Add bed")).to_be_disabled()


def test_two_browsers_never_see_each_other(new_page):
    one, other = new_page(), new_page()
    visit(one, **FIRST)
    visit(other)
    expect(box(other, "age")).to_have_value("")
    enter(other, **SECOND)
    one.reload()
    expect_risk_of(one, "critical-illness", **FIRST)
    expect_risk_of(other, "critical-illness", **SECOND)
    expect(other.locator(".waterfall")).to_contain_text("SBP 125 mmHg")


def test_the_result_is_stale_while_typing_waiting_and_offline(page):
    visit(page, **FIRST)
    held = []
    page.route("**/bedside/answer", lambda route: held.append(route))
    box(page, "sbp").fill("90")
    expect_stale(page)
    box(page, "sbp").press("Enter")
    expect(page.locator(".staleness")).to_have_text("Updating…")
    expect_stale(page)
    held[0].continue_()
    page.unroute("**/bedside/answer")
    expect_risk_of(page, "critical-illness", **FIRST | {"sbp": 90})

    page.context.set_offline(True)
    expect(page.locator(".staleness")).to_contain_text("No connection")
    box(page, "sbp").fill("70")
    box(page, "sbp").press("Enter")
    expect_stale(page)
    page.context.set_offline(False)
    expect_risk_of(page, "critical-illness", **FIRST | {"sbp": 70})


def test_a_late_answer_is_never_shown_for_another_bed(page):
    visit(page, **FIRST)
    held = []
    page.route("**/bedside/answer", lambda route: held.append(route), times=1)
    box(page, "pulse").fill("150")
    box(page, "pulse").press("Enter")
    tap(page, "Add bed")
    enter(page, **SECOND)
    with page.expect_response("**/bedside/answer") as late:
        held[0].continue_()
    late.value.finished()
    expect(page.locator(".flags")).to_be_hidden()
    expect_risk_of(page, "critical-illness", **SECOND)


def test_a_tab_follows_an_upgraded_server_and_keeps_its_patient(page):
    visit(page, **FIRST)
    with page.expect_event("load"):
        page.route("**/version", lambda route: route.fulfill(json={"version": "newer"}), times=1)
    expect_risk_of(page, "critical-illness", **FIRST)


def test_changing_an_old_age_or_sex_asks_whether_this_is_a_new_patient(timed):
    page = timed
    visit(page, age="76", sbp="84")
    enter(page, age="67")
    page.get_by_role("radio", name="Female").click()
    page.clock.fast_forward(2 * MINUTE)
    page.get_by_role("radio", name="Male", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text("Is this a new patient?")
    tap(page, "Same patient")
    expect_risk_of(page, "critical-illness", age=67, sbp=84, sex="male")

    box(page, "age").fill("25")
    box(page, "age").press("Enter")
    page.keyboard.press("Escape")
    expect(box(page, "age")).to_have_value("67")
    box(page, "age").fill("25")
    box(page, "age").press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="New patient").click()
    expect(box(page, "sbp")).to_have_value("")
    expect(page.locator(".bed")).to_contain_text(["67 y · male", "25 y"])


def test_after_ten_idle_minutes_it_asks_which_patient_even_after_a_reload(timed):
    page = timed
    visit(page, **FIRST)
    page.clock.fast_forward(9 * MINUTE)
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.clock.fast_forward(2 * MINUTE)
    expect(page.get_by_role("dialog")).to_contain_text("Which patient is this?")
    expect_no_risk(page)
    page.keyboard.press("Escape")
    page.reload()
    page.get_by_role("dialog").get_by_role("button", name="Bed 1 67 y").click()
    expect_risk_of(page, "critical-illness", **FIRST)


def test_each_patient_is_erased_after_four_idle_hours(timed):
    page = timed
    visit(page, **FIRST)
    tap(page, "Add bed")
    enter(page, **SECOND)
    page.clock.fast_forward(180 * MINUTE)
    page.get_by_role("dialog").get_by_role("button", name="Bed 2 25 y").click()
    settled(page)
    page.clock.fast_forward(61 * MINUTE)
    expect(page.locator(".bed")).to_have_count(1)
    assert '"84"' not in page.evaluate("Object.values(sessionStorage).join()")
    expect(page.get_by_role("dialog")).to_contain_text("25 y")
    page.clock.fast_forward(180 * MINUTE)
    expect(page.locator("#bedside")).not_to_contain_text("25 y")
    assert '"125"' not in page.evaluate("Object.values(sessionStorage).join()")
