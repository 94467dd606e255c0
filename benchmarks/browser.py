"""Chromium, and what a user does in each app."""

import random
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.patients import full_form
from benchmarks.processes import PATIENCE, Server
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice
from triage_models.inference.assess import assess


@dataclass(frozen=True)
class Milestone:
    ready: str
    """A selector that must match."""
    redrawn: tuple[str, ...]
    """Selectors whose markup must have changed."""


RESULT = ".result[aria-busy=false][data-state=risk]"
FIGURE = Milestone(".result:not(.stale)[data-state=risk]", ("#risk",))
CHARTS = Milestone(RESULT, (".plot.gauge svg", ".plot.waterfall:has(svg)"))
STOCK_FIGURE = Milestone("body", ("[data-testid=stMetricValue]",))
STOCK_CHART = Milestone("body", ("[data-testid=stImage]",))
FIRST_PATIENT = {"age": "67", "pulse": "118"}
STREAMLIT_AT_REST = ".stApp[data-test-script-state=notRunning], body:not(:has(.stApp))"

# An input of each model, and two values far enough apart that the gauge must move.
SWINGS = {
    "critical-illness": ("pulse", 70, 135),
    "trauma": ("pulse", 70, 135),
    "bs-ewm": ("ldh", 150, 700),
    "covid-severity": ("respiratory_rate", 14, 27),
    "covid-mortality": ("crp", 5, 200),
}

_STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")

Time = TypeVar("Time")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("chromium-browser"))


def new_tab(browser: Browser) -> Page:
    """A tablet of its own, with an empty cache."""
    page = browser.new_page(viewport={"width": 1180, "height": 820})
    page.set_default_timeout(1000 * PATIENCE)
    return page


def timed(page: Page, act: Callable[[], None], *milestones: Milestone) -> list[float]:
    """Milliseconds from the key or the press to the painting of each milestone."""
    page.wait_for_selector(STREAMLIT_AT_REST, state="attached")
    page.evaluate(_STOPWATCH, {"milestones": list(map(asdict, milestones)), "patience": 1000 * PATIENCE})
    # As between a quick typist's keys. It lets the last action's work end, and falls anywhere in a frame.
    time.sleep(random.uniform(0.1, 0.15))
    act()
    return list(page.evaluate("window.elapsed"))


def timed_entry(box: Locator, text: str, *milestones: Milestone) -> list[float]:
    box.fill(text)
    return timed(box.page, partial(box.page.keyboard.press, "Enter"), *milestones)


def wait_for_paint(page: Page, *selectors: str) -> float:
    """Milliseconds since the page was asked for."""
    painted = """all => all.every(each => document.querySelector(each))
        && [...document.images].every(each => each.complete)
        && new Promise(painted => setTimeout(() => painted(performance.now())))"""
    return float(page.wait_for_function(painted, arg=list(selectors), polling="raf").json_value())


def fill_form(page: Page, values: dict[str, str]) -> None:
    page.wait_for_selector("#field-age")
    page.evaluate("document.querySelectorAll('.form details').forEach(each => each.open = true)")
    for name, text in values.items():
        if isinstance(VARIABLES[name], Choice):
            page.locator(f'.field[data-name={name}] input[value="{text}"]').evaluate("it => it.checked || it.click()")
        else:
            page.fill(f"#field-{name}", text)
    page.evaluate("document.activeElement.blur()")
    wait_for_paint(page, RESULT, *CHARTS.redrawn)


def _swinging(low: float, high: float) -> Iterator[str]:
    """Low and high by turns, and never the same twice."""
    return (f"{(high if turn % 2 else low) + turn / 100:.2f}" for turn in count())


class BedsideForm:
    """A tab on one calculator, with every field filled."""

    def __init__(self, browser: Browser, server: Server, calculator: str) -> None:
        self.calculator, self.page = calculator, new_tab(browser)
        self.name, low, high = SWINGS[calculator]
        self.texts = _swinging(low, high)
        self.values = full_form(calculator) | {self.name: next(self.texts)}
        self.box = self.page.locator(f"#field-{self.name}")
        self.page.goto(f"{server.url}/{calculator}")
        fill_form(self.page, self.values)

    def enter(self) -> list[float]:
        """Milliseconds to the figure, and to both charts."""
        text = next(self.texts)
        return self._checked(text, timed_entry(self.box, text, FIGURE, CHARTS))

    def enter_without_a_pause(self) -> list[float]:
        """The page asks ahead while a value is typed. A tap, or an Enter that follows at once, has no such start."""
        text = next(self.texts)

        def type_and_enter() -> None:
            self.page.keyboard.insert_text(text)
            self.page.keyboard.press("Enter")

        self.box.select_text()
        return self._checked(text, timed(self.page, type_and_enter, FIGURE, CHARTS))

    def _checked(self, text: str, times: list[float]) -> list[float]:
        self.values[self.name] = text
        if self.page.text_content("#risk") != assess(self.calculator, models=None, **self.values).headline.sentence:
            raise RuntimeError(f"The {self.calculator} page shows a risk that is not its patient's.")
        return times


class StockForm:
    def __init__(self, browser: Browser, server: Server) -> None:
        self.page, self.texts = new_tab(browser), _swinging(30, 70)
        self.page.goto(server.url)
        wait_for_paint(self.page, f"{STOCK_CHART.redrawn[0]} img")

    def enter(self) -> list[float]:
        box = self.page.get_by_label("Input 1", exact=True)
        return timed_entry(box, next(self.texts), STOCK_FIGURE, STOCK_CHART)


def to_the_end(timer: Callable[[], list[float]]) -> Callable[[], float]:
    return lambda: timer()[-1]


def echoes(browser: Browser, server: Server) -> Callable[[], float]:
    page, texts, echo = new_tab(browser), _swinging(30, 70), Milestone("body", ("[data-testid=stText]",))
    page.goto(server.url)
    return lambda: timed_entry(page.get_by_label("Value"), next(texts), echo)[0]


def by_turns(timers: Mapping[str, Callable[[], Time]], rounds: int) -> dict[str, list[Time]]:
    """Each timer once a round, so that all meet the same machine. A first round warms up, and is left out."""
    _, *kept = [{name: timer() for name, timer in timers.items()} for _ in range(rounds + 1)]
    return {name: [each[name] for each in kept] for name in timers}
