"""An axis that is spaced in log-odds, on which effects add up, and labelled in percent."""

from collections.abc import Iterable
from math import exp, log
from typing import Any

Figure = dict[str, Any]

# The roundest first: a tick gives way to those before it.
_PERCENTS = (50, 10, 1, 0.1, 0.01, 0.001, 90, 99, 99.9, 25, 75, 3, 0.3, 0.03, 97, 5, 2, 0.5, 0.2, 15, 35, 65)


def logit(risk: float) -> float:
    return log(risk / (1 - risk))


def risk_at(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def ticks(percents: Iterable[float]) -> dict[str, list[Any]]:
    ordered = sorted(percents)
    return {"tickvals": [logit(each / 100) for each in ordered], "ticktext": [f"{each:g}%" for each in ordered]}


def ticks_between(low: float, high: float) -> dict[str, list[Any]]:
    """Round percentages between two log-odds, far enough apart to be read on a phone."""
    chosen: dict[float, float] = {}
    for percent in _PERCENTS:
        place = logit(percent / 100)
        if low <= place <= high and all(abs(place - taken) > (high - low) / 4.6 for taken in chosen.values()):
            chosen[percent] = place
    return ticks(chosen)
