"""Chromium, and what a user does in each app."""

import random
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.patients import full_form
from benchmarks.processes import PATIENCE, Server
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice
from triage_models.inference.assess import assess

RESULT = ".result[aria-busy=false][data-state=risk]"
CHARTS = (".plot.gauge .svg-container", ".plot.waterfall .svg-container")
STOCK_CHART = "[data-testid=stImage]"
STREAMLIT_AT_REST = ".stApp[data-test-script-state=notRunning]"

# An input of each model, and two values far enough apart that the gauge must move.
SWINGS = {
    "critical-illness": ("pulse", 70, 135),
    "trauma": ("pulse", 70, 135),
    "bs-ewm": ("ldh", 150, 700),
    "covid-severity": ("respiratory_rate", 14, 27),
    "covid-mortality": ("crp", 5, 200),
}

_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")

Timer = Callable[[], float]
"""Does one more thing in a page, and returns the milliseconds until it was painted."""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))


def new_tab(browser: Browser) -> Page:
    """A tablet of its own, with an empty cache."""
    page = browser.new_page(viewport={"width": 1180, "height": 820})
    page.set_default_timeout(1000 * PATIENCE)
    return page


def timed(page: Page, act: Callable[[], None], ready: str, redrawn: Sequence[str]) -> float:
    page.wait_for_selector(STREAMLIT_AT_REST, state="attached")
    # Lets the last action's work end, and falls anywhere in a frame.
    time.sleep(random.uniform(0.1, 0.15))
    page.evaluate(_STOPWATCH, {"ready": ready, "redrawn": list(redrawn), "patience": 1000 * PATIENCE})
    act()
    return float(page.evaluate("window.elapsed"))


def timed_entry(box: Locator, text: str, ready: str, redrawn: Sequence[str]) -> float:
    box.fill(text)
    return timed(box.page, lambda: box.page.keyboard.press("Enter"), ready, redrawn)


def wait_for_paint(page: Page, *selectors: str) -> None:
    page.wait_for_function(
        "all => all.every(each => document.querySelector(each)) && [...document.images].every(each => each.complete)",
        arg=list(selectors),
    )
    page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")


def fill_form(page: Page, values: dict[str, str]) -> None:
    page.wait_for_selector("#field-age")
    page.evaluate("document.querySelectorAll('.form details').forEach(each => each.open = true)")
    for name, text in values.items():
        if isinstance(VARIABLES[name], Choice):
            page.locator(f'.field[data-name={name}] input[value="{text}"]').evaluate("it => it.checked || it.click()")
        else:
            page.fill(f"#field-{name}", text)
    page.evaluate("document.activeElement.blur()")
    wait_for_paint(page, RESULT, *CHARTS)


def _swinging(low: float, high: float) -> Iterator[str]:
    """Low and high by turns, and never the same twice."""
    return (f"{(high if turn % 2 else low) + turn / 100:.2f}" for turn in count())


def bedside_entries(browser: Browser, server: Server, calculator: str) -> Timer:
    name, low, high = SWINGS[calculator]
    texts = _swinging(low, high)
    page, values = new_tab(browser), full_form(calculator) | {name: next(texts)}
    page.goto(f"{server.url}/{calculator}")
    fill_form(page, values)

    def enter() -> float:
        values[name] = next(texts)
        elapsed = timed_entry(page.locator(f"#field-{name}"), values[name], RESULT, CHARTS)
        if page.text_content("#risk") != assess(calculator, models=None, **values).headline.sentence:
            raise RuntimeError(f"The {calculator} page shows a risk that is not its patient's.")
        return elapsed

    return enter


def stock_entries(browser: Browser, server: Server) -> Timer:
    page, texts = new_tab(browser), _swinging(30, 70)
    page.goto(server.url)
    wait_for_paint(page, f"{STOCK_CHART} img")
    return lambda: timed_entry(page.get_by_label("Input 1", exact=True), next(texts), "body", [STOCK_CHART])


def floor_entries(browser: Browser, server: Server) -> Timer:
    page, texts = new_tab(browser), _swinging(30, 70)
    page.goto(server.url)
    return lambda: timed_entry(page.get_by_label("Value"), next(texts), "body", ["[data-testid=stText]"])


def by_turns(timers: dict[str, Timer], rounds: int) -> dict[str, list[float]]:
    """Each timer once a round, so that all meet the same machine. A first round warms up, and is left out."""
    _, *kept = [{name: timer() for name, timer in timers.items()} for _ in range(rounds + 1)]
    return {name: [each[name] for each in kept] for name in timers}
