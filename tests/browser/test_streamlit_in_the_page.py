"""One test for each use that streamlit.js and streamlit.css make of Streamlit's internals, and how Streamlit starts."""

import re
from pathlib import Path

import streamlit
from bedside import MINUTE, PATIENTS, box, enter, expect_risk_of, expect_stale, go_to, tap, visit
from playwright.sync_api import expect

from triage_models import ui

WEB = Path(ui.__file__).with_name("web")
BUNDLE = "**/static/js/index.*.js"
BOXES = """() => [...document.querySelectorAll("#bedside *")].filter((each) => each.checkVisibility())
    .map((each) => [each.className, Object.values(each.getBoundingClientRect().toJSON()).map(Math.round)].join())"""
STREAMLITS_NAMES = re.compile(r"(?<=[.\"'])st[A-Z]\w+|data-test[\w-]+|data-react-aria[\w-]+")


def connected(page):
    expect(page.locator(".stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    expect(page.locator(".st-key-shell")).to_be_attached()


def open_page(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.locator(".stMain").get_by_role("heading", level=1)).to_contain_text(title)


def test_every_name_that_is_used_is_still_in_streamlits_front_end():
    scripts = Path(streamlit.__file__).with_name("static").glob("static/js/*.js")
    theirs = "".join(path.read_text(encoding="utf-8") for path in scripts)
    ours = "".join((WEB / name).read_text(encoding="utf-8") for name in ("streamlit.js", "streamlit.css"))
    names = set(STREAMLITS_NAMES.findall(ours))
    assert len(names) > 5
    assert [name for name in names if not re.search(rf"{name}\b", theirs)] == []


def test_no_other_script_or_stylesheet_names_streamlits_markup():
    files = (path for path in WEB.parent.rglob("*") if path.suffix in (".js", ".css") and path.stem != "streamlit")
    assert [path.name for path in files if STREAMLITS_NAMES.search(path.read_text(encoding="utf-8"))] == []


def test_only_its_own_pages_load_streamlit_which_is_tried_again_and_moves_nothing(page):
    page.clock.install()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, "trauma", age="67", sbp="84")
    page.clock.fast_forward(MINUTE)
    go_to(page, "Triage")
    expect_risk_of(page, "critical-illness", age=67, sbp=84)
    expect(page).to_have_title("Triage")
    assert not [url for url in asked if "/static/js/" in url or url.endswith("index.html")]
    page.evaluate("document.fonts.ready")
    before = page.evaluate(BOXES)

    page.route(BUNDLE, lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.get_by_role("link", name="Batch", exact=True).click()
    go_to(page, "Triage")
    connected(page)
    assert page.evaluate(BOXES) == before
    expect(page).to_have_title("Triage")


def test_streamlits_router_follows_the_top_bar_and_the_back_button(page):
    visit(page)
    open_page(page, "Batch")
    open_page(page, "Evidence")
    go_to(page, "Trauma mortality")
    page.go_back()
    expect(page.locator(".stMain").get_by_role("heading", level=1)).to_contain_text("Evidence")
    page.go_back()
    expect(page.locator(".stMain").get_by_role("heading", level=1)).to_contain_text("Batch")
    assert page.url.endswith("/batch")


def test_an_unknown_address_leads_to_the_first_calculator(page):
    page.goto("no-such-page")
    expect(box(page, "age")).to_be_visible()


def test_a_cold_start_opens_each_page_and_a_restart_behind_streamlits_dialog_loses_nothing(start_server, new_page):
    server = start_server()
    page = new_page(base_url=server.url)
    for calculator, values in PATIENTS.items():
        visit(page, calculator)
        tap(page, "New patient")
        enter(page, **values)
        expect_risk_of(page, calculator, **values)
        expect(page).to_have_url(f"/{calculator}")
    open_page(page, "Batch")
    go_to(page, "COVID ED mortality")
    connected(page)

    server.stop()
    expect_stale(page)
    expect(page.locator(".stDialog")).to_be_attached()
    expect(page.locator(".stDialog")).to_be_hidden()
    box(page, "spo2").click(click_count=3)
    page.keyboard.type("85\n")
    expect(box(page, "spo2")).to_have_value("85")
    expect_stale(page)
    page.get_by_role("link", name="COVID severity").click()
    server.start()
    expect_risk_of(page, "covid-severity", **values | {"spo2": 85})
    connected(page)
    expect(page).to_have_title("COVID severity")
    expect(page).to_have_url("/covid-severity")


def test_streamlits_pages_stay_clear_of_the_top_bar_after_tabbing_through_one(new_page):
    page = new_page(viewport={"width": 1180, "height": 420})
    page.goto("batch")
    expect(page.get_by_role("button", name="Template")).to_be_visible()
    for _ in range(30):
        page.keyboard.press("Tab")
    open_page(page, "Evidence")
    page.locator(".stMain").evaluate("main => main.scrollTo(0, 0)")
    bar, main = (page.locator(each).bounding_box() for each in ("#bedside nav", ".stMain"))
    assert (main["y"], main["y"] + main["height"]) == (bar["height"], 420)
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".stAppHeader")).to_be_hidden()
