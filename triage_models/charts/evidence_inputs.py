"""What each input does to a model's risk, as a factor on the odds."""

from collections.abc import Sequence
from math import exp, log
from textwrap import shorten
from typing import Any

from triage_models.charts import palette
from triage_models.charts.evidence_style import MODEL, Chart, Trace, axis, line, plot, rows_plot, upright
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number
from triage_models.inference.evidence import Dependence
from triage_models.wording import listed

MOST_INPUTS = 15
_FACTORS = (2, 5, 10, 1.5, 3, 30, 100, 1.2, 1.1, 1.05, 1.02, 1.01)
# Analytes whose values span more than this are drawn on a logarithmic axis.
_WIDE = 40


def factor(log_odds: float) -> str:
    return f"×{exp(log_odds):.2f}" if log_odds < log(10) else f"×{exp(log_odds):.0f}"


def odds_axis(title: str, log_odds: Sequence[float]) -> dict[str, Any]:
    low, high = min(0, *log_odds), max(0.02, *log_odds)
    ticks = {0.0: "×1"}
    for each in _FACTORS:
        for place, text in ((log(each), f"×{each:g}"), (-log(each), f"×{1 / each:.2g}")):
            if all(abs(place - taken) > (high - low) / 7 for taken in ticks):
                ticks[place] = text
    margin = (high - low) / 12
    limits = [low - margin if low else 0, high + margin]
    return axis(title, tickvals=list(ticks), ticktext=list(ticks.values()), range=limits)


def _bars(lengths: Sequence[float], colours: str | list[str]) -> Trace:
    rows = list(range(len(lengths)))
    return {"type": "bar", "orientation": "h", "x": list(lengths), "y": rows, "marker": {"color": colours}}


def importance(inputs: Sequence[Dependence]) -> Chart:
    """Needs at least one input."""
    shown = inputs[:MOST_INPUTS]
    sizes, labels = [each.importance for each in shown], [VARIABLES[each.input].label for each in shown]
    leading = listed([f"{label} ({factor(size)})" for label, size in zip(labels[:3], sizes, strict=False)])
    return Chart(
        "What matters most",
        rows_plot([_bars(sizes, MODEL)], odds_axis("Typical change in the odds, up or down", sizes), labels),
        f"How far each input moves a typical patient's risk, where it was entered. Largest: {leading}.",
    )


def dependence(one: Dependence) -> Chart:
    """Needs at least one effect."""
    variable, effects = VARIABLES[one.input], one.effects
    heights = [each.log_odds for each in effects]
    odds = odds_axis("Change in the odds", heights)
    if isinstance(variable, Number):
        values = [each.value or 0 for each in effects]
        unit = variable.units[0].symbol
        scale = (
            {"type": "log", "dtick": "D2", "minorloglabels": "complete"} if 0 < _WIDE * values[0] < values[-1] else {}
        )
        data = [
            line("", (values[0], values[-1]), (0, 0), palette.NEUTRAL, "dot"),
            {**line("", values, heights, MODEL), "mode": "lines+markers", "marker": {"size": 9}},
        ]
        figure = plot(data, axis(f"{variable.label} ({unit})" if unit else variable.label, **scale), odds)
    else:
        colours = [palette.RAISES if height > 0 else palette.LOWERS for height in heights]
        labels = [shorten(each.label, 40, placeholder="…") for each in effects]
        figure = rows_plot([_bars(heights, colours)], odds, labels, shapes=[upright(0)])
    lowest, highest = (pick(effects, key=lambda each: each.log_odds) for pick in (min, max))
    return Chart(
        variable.label,
        figure,
        f"Against the average patient, the odds go from {factor(lowest.log_odds)} ({lowest.label}) to "
        f"{factor(highest.log_odds)} ({highest.label}). Each mark is the mean of at least ten patients, of "
        f"{one.patients:,}. It shows association, not the effect of a treatment.",
    )
