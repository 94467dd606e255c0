"""Layout, accessibility, the note and the print view."""

import re

import pytest
from bedside import (
    AT_REST,
    PATIENTS,
    box,
    choose,
    enter,
    expect_risk_of,
    faults,
    go_to,
    pages_printed,
    risk,
    tap,
    visit,
)
from playwright.sync_api import expect

from triage_models import assess
from triage_models.calculators import CALCULATORS
from triage_models.ui.pages import SECONDARY
from triage_models.wording import STATUS, percent

SCREENS = {"portrait": (820, 1180), "landscape": (1180, 820), "phone": (390, 844), "projector": (1920, 1080)}

TOO_SMALL = """() => [...document.querySelectorAll("#bedside :is(a, button, input, summary)")]
    .filter((each) => each.checkVisibility())
    .map((each) => [each.id || each.name || each.textContent, each.getBoundingClientRect()])
    .filter(([, { width, height }]) => Math.min(width, height) < 43.9).map(([name]) => name)"""
TOO_WIDE = """() => [...document.querySelectorAll(".workspace, .form, .result, .field")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.dataset.name ?? each.className)"""
HIDING_THE_RISK = """() => [...document.querySelectorAll(".form input[type=text]")].filter((input) => {
    input.focus();
    return [input, document.getElementById("risk")].some((each) => {
        const { left, top, width, height } = each.getBoundingClientRect();
        return document.elementFromPoint(left + width / 2, top + height / 2) !== each;
    });
}).map((input) => input.id)"""


def every_calculator(page):
    visit(page)
    for name, calculator in CALCULATORS.items():
        go_to(page, calculator.title)
        enter(page, **PATIENTS[name])
        expect(page.locator(".waterfall svg").first).to_be_attached()
        page.locator("#bedside details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        yield name


def on_screen(page, screen):
    page.set_viewport_size(dict(zip(("width", "height"), SCREENS[screen], strict=True)))
    page.evaluate(AT_REST)


def axe_faults(page):
    found = []
    for scheme, screen in (("dark", "phone"), ("light", "landscape")):
        page.emulate_media(color_scheme=scheme)
        on_screen(page, screen)
        found += faults(page)
    return found


def test_every_calculator_fits_every_screen_satisfies_axe_and_prints_on_one_page(new_page):
    page = new_page(has_touch=True)
    for calculator in every_calculator(page):
        for screen in SCREENS:
            on_screen(page, screen)
            for check in (TOO_SMALL, TOO_WIDE, HIDING_THE_RISK):
                assert page.evaluate(check) == [], f"{calculator} on a {screen}"
        assert axe_faults(page) == [], calculator
        page.locator(".scores details").evaluate_all("all => all.forEach((each) => (each.open = false))")
        assert pages_printed(page) == 1, calculator

    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".printed")).to_contain_text("CRP 140 mg/L")
    expect(risk(page)).to_be_visible()
    expect(page.locator(".form")).to_be_hidden()
    page.emulate_media(media="screen")

    enter(page, d_dimer="0.8")
    assert axe_faults(page) == []
    tap(page, "Bed 1")
    assert axe_faults(page) == []


@pytest.mark.parametrize("calculator", ["critical-illness", "trauma"])
def test_the_charts_end_on_the_risk_and_have_text_alternatives(page, calculator):
    visit(page, calculator, **PATIENTS[calculator])
    assessment = assess(calculator, **PATIENTS[calculator])
    figure = percent(assessment.risk)
    expect(risk(page)).to_have_id("risk")
    expect(page.locator(".gauge")).to_contain_text(figure)
    expect(page.locator(".gauge")).to_have_accessible_name(re.compile(f"{figure} .95% interval"))
    expect(page.locator(".waterfall")).to_contain_text(f"This patient {figure}")
    expect(page.locator(".waterfall")).to_have_accessible_name(re.compile(f"Age 67 years.* {figure}.$"))
    for words in (assessment.caveat, assessment.statement, assessment.model, STATUS):
        expect(page.get_by_text(words)).to_have_count(1)


def test_covid_severity_leads_with_the_stage_and_explains_the_outcome_tapped(page):
    visit(page, "covid-severity", age="58", spo2="96", respiratory_rate="18")
    choose(page, "on_oxygen", "No")
    assessment = assess("covid-severity", age=58, spo2=96, respiratory_rate=18, on_oxygen=False)
    expect(page.locator(".stage")).to_contain_text(f"Stage now: {assessment.stage.words}")
    tap(page, "Stage D")
    stage_d = assessment.outcomes["d"]
    expect(page.locator(".waterfall")).to_contain_text(f"This patient {percent(stage_d.risk)}")
    enter(page, spo2="85")
    expect(page.locator(".stage")).to_have_text("Stage now: D severeSpO2 under 94%.")
    expect(page.locator(".waterfall")).to_be_hidden()
    expect_risk_of(page, "covid-severity", age=58, spo2=85, respiratory_rate=18, on_oxygen=False)


def test_classic_scores_show_their_points(page):
    visit(page, age="60", sbp="84", respiratory_rate="24")
    choose(page, "avpu", "Alert")
    expect(page.locator(".totals")).to_contain_text("qSOFA 2 (positive)")
    score = page.locator(".scores details", has_text="qSOFA")
    score.locator("summary").click()
    expect(score.get_by_role("row", name="SBP")).to_have_text(re.compile("1$"))


def test_copy_to_note_holds_the_value_still_being_typed(new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    visit(page, age="67", complaint="<b>x</b> cp")
    box(page, "sbp").fill("84")
    tap(page, "Copy to note")
    expect(page.get_by_text("Copied")).to_be_visible()
    note = page.evaluate("navigator.clipboard.readText()")
    assessment = assess("critical-illness", age=67, complaint="<b>x</b> cp", sbp=84)
    assert re.match(r"Triage, Bed 1 \(67 y.*\d{4}-\d\d-\d\d \d\d:\d\d\n", note)
    for words in ("SBP 84 mmHg", "<b>x</b> cp", assessment.headline.sentence, "Main drivers", assessment.model_version):
        assert words in note


def test_the_note_can_be_copied_without_a_clipboard_interface(page):
    page.add_init_script("delete Navigator.prototype.clipboard")
    visit(page, age="67", sbp="84")
    tap(page, "Copy to note")
    expect(page.get_by_role("dialog").get_by_label("Note")).to_have_value(re.compile("SBP 84 mmHg"))


def test_a_secondary_page_has_the_top_bar_and_keeps_the_patient(page):
    visit(page, age="67", sbp="84")
    for secondary in SECONDARY:
        page.get_by_role("link", name=secondary.title, exact=True).click()
        expect(page).to_have_title(secondary.title)
        expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
        expect(page.locator(".workspace")).to_be_hidden()
        assert faults(page) == []
    go_to(page, "Triage")
    expect_risk_of(page, "critical-illness", age=67, sbp=84)


def test_a_phones_strip_shows_no_bare_figure_where_flags_hide_the_caution(new_page):
    page = new_page(viewport={"width": 390, "height": 844})
    visit(page, age="15", complaint="high speed MVC", pulse="128", respiratory_rate="24", spo2="97", gcs="15")
    expect(page.locator(".figure").get_by_text("see cautions")).to_be_in_viewport()
