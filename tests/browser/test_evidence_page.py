"""The Evidence page, in Chromium."""

from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from triage_models.calculators import CALCULATORS
from triage_models.inference.folder import Folder
from triage_models.inference.library import load_model

PROJECTOR, UPRIGHT_TABLET = {"width": 1920, "height": 1080}, {"width": 820, "height": 1180}
SECTIONS = {
    "Ranking": "ROC curve",
    "Calibration": "Decision curve",
    "Subgroups": "AUROC by subgroup",
    "Inputs": "What matters most",
    "The paper": "Why they differ",
    "Other learners": "How they were rerun",
    "Limits": "Cohorts",
}


def tap(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def pick(page, label, option):
    """Streamlit's list closes when the page scrolls, as it does while the charts above are still arriving."""
    box, wanted = page.get_by_role("combobox", name=label), page.get_by_role("option", name=option, exact=True)
    for _ in range(10):
        box.click()
        with suppress(PlaywrightTimeout):
            wanted.click(timeout=2000)
            break
        box.blur()
    expect(box).to_have_value(option)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


@pytest.mark.parametrize("calculator", CALCULATORS)
def test_it_opens_with_three_sentences_and_every_section_draws(page, calculator):
    model = load_model(calculator)
    card = next(iter(model.card.settings.values()))
    page.goto("/evidence")
    tap(page, model.calculator.title)
    expect(page.get_by_text(f"refitted on {card.patients:,} {card.fitted_on}").first).to_be_visible()
    expect(page.get_by_text(f"{round(100 * card.performance[0].auroc.value)} times in 100")).to_be_visible()
    expect(page.get_by_text(f"Do not use it for {model.calculator.not_for}")).to_be_visible()
    expect(page.get_by_role("cell", name=str(card.performance[0].auroc)).first).to_be_visible()
    for section, title in SECTIONS.items():
        tap(page, section)
        expect(heading(page, title)).to_be_visible()
        expect(page.get_by_text("This page failed")).to_have_count(0)


def test_setting_outcome_and_score_choose_the_curve(page):
    figures = next(each for each in load_model("trauma").card.settings["major"].performance if "24h" in each.outcome)
    rts = next(each for each in figures.comparisons if each.score == "RTS")
    page.goto("/evidence?calculator=Trauma+mortality&section=Ranking")
    tap(page, "admitted major trauma")
    expect(page.get_by_role("combobox", name="Held out")).to_have_value("TITCO, the last quarter enrolled")
    # While a rerun lasts, the old chart may stand beside the new one.
    before = page.get_by_label("ROC curve").first.get_attribute("aria-label")
    pick(page, "Outcome", "Death within 24 hours")
    expect(page.get_by_label(before, exact=True)).to_have_count(0)
    pick(page, "Beside", "RTS")
    expect(page.get_by_label(f"ROC curve. AUROC: Model {rts.model_auroc}; RTS {rts.auroc}")).to_have_count(1)


def test_stages_and_the_radar(page):
    page.goto("/evidence?calculator=COVID+severity&section=Stages")
    expect(page.get_by_role("columnheader", name="Called D")).to_be_visible()
    tap(page, "COVID ED mortality")
    expect(page.get_by_role("columnheader", name="Calibration slope")).to_be_visible()
    tap(page, "Other learners")
    pick(page, "Learner", "Naive Bayes")
    expect(page.get_by_label("Radar. Shipped design and Naive Bayes: AUROC")).to_be_visible()
    expect(page.get_by_text("The convolutional network")).to_be_visible()


@pytest.mark.parametrize(("viewport", "side_by_side"), [(PROJECTOR, True), (UPRIGHT_TABLET, False)])
def test_charts_are_large_and_fit_the_screen(new_page, viewport, side_by_side):
    page = new_page(viewport=viewport)
    page.goto("/evidence?section=Calibration")
    charts = page.locator(".js-plotly-plot")
    expect(charts).to_have_count(2)
    # Both are read in one frame, once neither has moved for half a second: the page is still filling in around them.
    first, second = charts.evaluate_all(
        """async (charts) => {
            const read = () => JSON.stringify(charts.map((chart) => chart.getBoundingClientRect()));
            let before;
            do {
                before = read();
                await new Promise((wake) => setTimeout(wake, 500));
            } while (read() !== before);
            return JSON.parse(before);
        }"""
    )
    assert (first["y"] == second["y"]) == side_by_side
    assert first["width"] > 500
    assert first["y"] + first["height"] <= viewport["height"]
    assert second["x"] + second["width"] <= viewport["width"]


def test_a_site_model_shows_its_own_evidence_and_no_shipped_comparison(start_server, new_page, tmp_path):
    shipped = load_model("bs-ewm").folder
    words = "visits to **St Elsewhere** <b>ED</b> ![x](y)"
    setting = shipped.card.settings["all"].model_copy(update={"fitted_on": words, "patients": 321})
    card = shipped.card.model_copy(update={"site": "North_*Wing*_", "settings": {"all": setting}})
    Folder.of(card, shipped.files).write(tmp_path / "bs-ewm")
    page = new_page(base_url=start_server(env={"TRIAGE_MODELS_DIR": str(tmp_path)}).url)
    page.goto("/evidence?calculator=BS-EWM")
    expect(page.get_by_text(f"refitted on 321 {words}")).to_be_visible()
    expect(page.get_by_text("bs-ewm site model “North_*Wing*_”")).to_be_visible()
    tap(page, "The paper")
    expect(page.get_by_role("columnheader", name="This refit")).to_be_visible()
    expect(heading(page, "Why they differ")).to_have_count(0)
    expect(page.get_by_role("radio", name="Other learners")).to_have_count(0)
