"""One user in Chromium."""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import cycle

from playwright.sync_api import Browser, Page

from benchmarks.browser import (
    CHARTS,
    RESULT,
    STOCK_CHART,
    Timer,
    bedside_entries,
    by_turns,
    chromium,
    fill_form,
    floor_entries,
    new_tab,
    stock_entries,
    timed,
    wait_for_paint,
)
from benchmarks.patients import full_form
from benchmarks.processes import Server, serving
from benchmarks.report import STATISTICS, Row, faster, median, within
from benchmarks.sizes import Sizes
from triage_models.calculators import CALCULATORS
from triage_models.ui.pages import HOME

LESSON = ".teaching[aria-busy=false]"
LESSON_CHARTS = (".plot.curve .svg-container", ".plot.explanation .svg-container")
FIRST_PATIENT = {"age": "67", "pulse": "118"}


def entry(sizes: Sizes) -> Iterator[Row]:
    """From Enter to the painted gauge and waterfall, with the form full."""
    with serving("ours") as ours, serving("stock") as stock, serving("floor") as floor, chromium() as browser:
        timers = {name: bedside_entries(browser, ours, name) for name in CALCULATORS}
        timers |= {"stock": stock_entries(browser, stock), "floor": floor_entries(browser, floor)}
        times = by_turns(timers, sizes.entries)
    for calculator in CALCULATORS:
        for of in STATISTICS:
            measure = f"{calculator}, {of.__name__}"
            yield faster(8, measure, of(times[calculator]), "stock", of(times["stock"]))
            yield within(3, measure, of(times[calculator]), "floor", of(times["floor"]))


def _launch_ours(browser: Browser) -> float:
    page, start = new_tab(browser), time.perf_counter()
    with serving("ours") as server, closing(page):
        page.goto(server.url, wait_until="commit")
        fill_form(page, FIRST_PATIENT)
        return time.perf_counter() - start


def _launch_stock(browser: Browser) -> float:
    page, start = new_tab(browser), time.perf_counter()
    with serving("stock") as server, closing(page):
        page.goto(server.url, wait_until="commit")
        wait_for_paint(page, f"{STOCK_CHART} img")
        elapsed = time.perf_counter() - start
        return elapsed - float(page.get_by_text("Seconds of fitting").inner_text().split()[-1])


def launch(sizes: Sizes) -> Iterator[Row]:
    """From the command to the first painted result, in a browser with an empty cache."""
    with chromium() as browser:
        # The round that is left out compiles the bytecode.
        times = by_turns(
            {"ours": partial(_launch_ours, browser), "stock": partial(_launch_stock, browser)}, sizes.loads
        )
    yield faster(2, "median", median(times["ours"]), "stock, less its fitting,", median(times["stock"]), "s")


def _tap(page: Page, name: str) -> None:
    page.click(f"nav a[data-page={name}]")


def _switches(browser: Browser, server: Server) -> Timer:
    page, names = new_tab(browser), cycle(CALCULATORS)
    page.goto(server.url)
    for name in CALCULATORS:
        _tap(page, name)
        fill_form(page, full_form(name))
    return lambda: timed(page, partial(_tap, page, next(names)), RESULT, (".form h1", *CHARTS))


def _first_visits(browser: Browser, server: Server, name: str, ready: str, drawn: tuple[str, ...]) -> Timer:
    page = new_tab(browser)

    def visit() -> float:
        # Loaded anew, or the page would still be in the tab's memory.
        page.goto(server.url)
        fill_form(page, FIRST_PATIENT)
        return timed(page, partial(_tap, page, name), ready, drawn)

    return visit


def _what_if_steps(browser: Browser, server: Server) -> Timer:
    page, keys = new_tab(browser), cycle(["ArrowLeft"] * 10 + ["ArrowRight"] * 10)
    page.goto(f"{server.url}/teaching")
    page.get_by_label("Input to sweep").select_option("spo2")
    page.get_by_role("slider", name="SpO2").focus()
    wait_for_paint(page, LESSON, *LESSON_CHARTS)
    return lambda: timed(page, lambda: page.keyboard.press(next(keys)), LESSON, LESSON_CHARTS)


def pages(sizes: Sizes) -> Iterator[Row]:
    """From a tap to the painted page, and a step of the what-if slider."""
    with serving("ours") as ours, serving("floor") as floor, chromium() as browser:
        echoes = floor_entries(browser, floor)
        steps = {"switch": _switches(browser, ours), "what-if": _what_if_steps(browser, ours)}
        times = by_turns(steps | {"entry": bedside_entries(browser, ours, HOME), "floor": echoes}, sizes.entries)
        for of in STATISTICS:
            yield within(5, f"Switching calculator, {of.__name__}", of(times["switch"]), "floor", of(times["floor"]))
        for of in STATISTICS:
            yield within(1, f"What-if step, {of.__name__}", of(times["what-if"]), "bedside entry", of(times["entry"]))
            yield within(3, f"What-if step, {of.__name__}", of(times["what-if"]), "floor", of(times["floor"]))
        visits = {
            "Evidence": _first_visits(browser, ours, "evidence", "body", ("[data-testid=stMain] table",)),
            "Teaching": _first_visits(browser, ours, "teaching", LESSON, LESSON_CHARTS),
        }
        for title, samples in by_turns(visits, sizes.loads).items():
            yield within(10, f"Opening {title}, median", median(samples), "floor", median(times["floor"]))
