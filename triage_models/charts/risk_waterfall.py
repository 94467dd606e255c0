"""The way from the average patient's risk to this patient's, one clinical input at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from textwrap import wrap
from typing import Self

from triage_models.charts import palette
from triage_models.charts.risk_axis import Drawing, Figure, RiskAxis
from triage_models.inference.assessment import Bar, Estimate
from triage_models.log_odds import logit, probability
from triage_models.wording import percent

MOST_BARS = 8
_NARROWEST_AXIS = 1.5


def shown_bars(estimate: Estimate, most: int = MOST_BARS) -> list[Bar]:
    """The largest bars, and the rest as one, so that together they still end on the risk."""
    if len(estimate.bars) <= most:
        return estimate.bars
    rest = estimate.bars[most - 1 :]
    return [*estimate.bars[: most - 1], Bar(f"{len(rest)} others", sum(bar.log_odds for bar in rest), None)]


def origin_of(estimate: Estimate) -> str:
    """Where a bar moves the level to today's, the start is not the gauge's average patient."""
    return "Average study patient" if estimate.level_shift else "Average patient"


@dataclass(frozen=True)
class Step:
    """A bar in its place, in log-odds."""

    label: str
    start: float
    end: float

    @property
    def direction(self) -> str:
        return "raises" if self.end > self.start else "lowers" if self.end < self.start else "leaves"

    @property
    def words(self) -> str:
        before, after = percent(probability(self.start)), percent(probability(self.end))
        return (
            f"{self.label} leaves it at {after}" if before == after else f"{self.label} {self.direction} it to {after}"
        )


def _steps(start: float, bars: Sequence[Bar]) -> list[Step]:
    steps = []
    for bar in bars:
        steps.append(Step(bar.label, start, start + bar.log_odds))
        start += bar.log_odds
    return steps


@dataclass(frozen=True)
class Waterfall:
    estimate: Estimate
    steps: list[Step]
    folded: list[Step]
    """What the last step stands for, where it stands for several."""
    axis: RiskAxis
    origin: str
    destination: str = "This patient"

    @classmethod
    def of(cls, estimate: Estimate, most: int = MOST_BARS, reaching: Sequence[float] = ()) -> Self:
        """For an estimate that no finding has decided. The axis also takes in the risks in `reaching`."""
        start = logit(estimate.baseline)
        every = _steps(start, estimate.bars)
        path = [start, *(step.end for step in every), *map(logit, reaching)]
        middle, reach = (min(path) + max(path)) / 2, 0.56 * max(max(path) - min(path), _NARROWEST_AXIS)
        folded = every[most - 1 :] if len(every) > most else []
        axis = RiskAxis.between(middle - reach, middle + reach)
        return cls(estimate, _steps(start, shown_bars(estimate, most)), folded, axis, origin_of(estimate))

    @property
    def path(self) -> list[float]:
        return [logit(self.estimate.baseline), *(step.end for step in self.steps)]

    def text(self, steps: Sequence[Step]) -> str:
        start = f"From the {self.origin.lower()}'s {percent(self.estimate.baseline)}"
        return f"{self.estimate.label}. {start}: {'; '.join(step.words for step in steps)}."

    def drawing(self) -> Drawing:
        place, path = self.axis.place, self.path

        def rows(steps: Sequence[Step]) -> list[Drawing]:
            return [
                {"label": step.label, "direction": step.direction, "from": place(step.start), "to": place(step.end)}
                for step in steps
            ]

        return {
            "text": self.text(self.steps),
            "ticks": self.axis.drawing(),
            "origin": {"label": self.origin, "percent": percent(self.estimate.baseline), "at": place(path[0])},
            "steps": rows(self.steps),
            "folded": rows(self.folded),
            "unfoldedText": self.text([*self.steps[:-1], *self.folded]) if self.folded else None,
            "destination": {"label": self.destination, "percent": percent(self.estimate.risk), "at": place(path[-1])},
        }


_COLOURS = {"raises": palette.RAISES, "lowers": palette.LOWERS, "leaves": palette.NEUTRAL}
_ARROWS = {"raises": "triangle-right", "lowers": "triangle-left", "leaves": "diamond-tall"}


def waterfall(estimate: Estimate) -> Figure:
    """The same waterfall, for plotly."""
    chart = Waterfall.of(estimate)
    steps, path, axis = chart.steps, chart.path, chart.axis
    labels = [
        f"{chart.origin} <b>{percent(estimate.baseline)}</b>",
        *(_fitted(step.label) for step in steps),
        f"<b>{chart.destination} {percent(estimate.risk)}</b>",
    ]
    rows = list(range(len(labels)))
    return {
        "data": [
            {
                "type": "waterfall",
                "orientation": "h",
                "base": path[0],
                "x": [0.0, *(step.end - step.start for step in steps), 0.0],
                "y": rows,
                "width": 0.6,
                "increasing": {"marker": {"color": palette.RAISES}},
                "decreasing": {"marker": {"color": palette.LOWERS}},
                "connector": {"line": {"color": palette.NEUTRAL, "width": 1}},
            },
            {
                # Arrowheads show each bar's direction without its colour.
                "type": "scatter",
                "mode": "markers",
                "x": [*path, path[-1]],
                "y": rows,
                "marker": {
                    "symbol": ["circle", *(_ARROWS[step.direction] for step in steps), "circle"],
                    "color": [palette.NEUTRAL, *(_COLOURS[step.direction] for step in steps), palette.NEUTRAL],
                    "size": [11, *(11 for _ in steps), 15],
                    "opacity": 1,
                    "line": {"width": 0},
                },
            },
        ],
        "layout": {
            "height": 30 + 34 * len(rows),
            "margin": {"l": 168, "r": 20, "t": 26, "b": 4},
            "font": {"size": 14},
            "showlegend": False,
            "hovermode": False,
            "paper_bgcolor": palette.CLEAR,
            "plot_bgcolor": palette.CLEAR,
            "xaxis": {
                "range": [axis.low, axis.high],
                "tickvals": list(axis.ticks.values()),
                "ticktext": list(axis.ticks),
                "side": "top",
                "tickangle": 0,
                "showgrid": True,
                "gridcolor": palette.GRID,
                "zeroline": False,
            },
            "yaxis": {
                "range": [len(rows) - 0.5, -0.5],
                "tickvals": rows,
                "ticktext": labels,
                "showgrid": False,
                "zeroline": False,
            },
        },
    }


def _fitted(label: str) -> str:
    # Plotly reads tags in any text.
    return "<br>".join(escape(line, quote=False) for line in wrap(label, 26, max_lines=2, placeholder=" …"))
