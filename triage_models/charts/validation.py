"""The charts that only a local validation has. Like the evidence charts, they mark groups and never a patient."""

from collections.abc import Sequence

from triage_models.charts import palette
from triage_models.charts.evidence_inputs import MOST_INPUTS, odds_axis
from triage_models.charts.evidence_style import MODEL, RIVAL, Chart, axis, line, plot, rows_plot, upright
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice, Number
from triage_models.inference.evidence import Dependence, Subgroup
from triage_models.wording import listed

_LOW_TO_HIGH = [[0, palette.LOWERS], [0.5, "#b9bfc9"], [1, palette.RAISES]]


def shap_summary(inputs: Sequence[Dependence]) -> Chart:
    """A beeswarm in which each dot is a group of patients with like values. Needs an input with an effect."""
    shown = [each for each in inputs if each.effects and each.importance][:MOST_INPUTS]
    data = []
    for row, one in enumerate(shown):
        variable, count = VARIABLES[one.input], len(one.effects)
        ranks = [place / max(count - 1, 1) for place in range(count)]
        ordered = isinstance(variable, Number) or (isinstance(variable, Choice) and variable.worse)
        colour = (
            {"color": ranks, "colorscale": _LOW_TO_HIGH, "cmin": 0, "cmax": 1}
            if ordered
            else {"color": palette.NEUTRAL}
        )
        sizes = [6 + 16 * (each.patients / one.patients) ** 0.5 for each in one.effects]
        # Spread upwards by value, so that groups with the same effect do not hide each other.
        dots = line("", [each.log_odds for each in one.effects], [row + 0.2 - 0.4 * rank for rank in ranks], MODEL)
        data.append(
            {**dots, "mode": "markers", "marker": {**colour, "size": sizes, "opacity": 0.9, "line": {"width": 0}}}
        )
    labels = [VARIABLES[each.input].label for each in shown]
    odds = odds_axis("Change in the odds", [effect.log_odds for each in shown for effect in each.effects])
    return Chart(
        "SHAP summary",
        rows_plot(data, odds, labels, shapes=[upright(0)]),
        f"The model leans most on {listed(labels[:3])}. Each dot is the mean of at least ten patients with like "
        "values: blue for low, orange for high, grey for a category. A larger dot is more patients.",
    )


def by_month(months: Sequence[Subgroup]) -> Chart:
    """Needs at least one month."""
    names = [each.name for each in months]
    observed = [each.events / each.patients for each in months]
    expected = [each.expected / each.patients for each in months]
    data = [
        {**line("Predicted", names, expected, MODEL), "mode": "lines+markers"},  # type: ignore[arg-type]
        {**line("Had the outcome", names, observed, RIVAL, "dash"), "mode": "lines+markers"},  # type: ignore[arg-type]
    ]
    furthest = max(months, key=lambda each: abs(each.events - each.expected) / (each.expected + 1) ** 0.5)
    return Chart(
        "By month",
        plot(data, axis(type="category"), axis("Share of patients", tickformat=".1~%", rangemode="tozero"), 340),
        f"A gap that widens is drift. The month furthest from its prediction is {furthest.name}, with "
        f"{furthest.events:,} against {furthest.expected:,.1f} expected. A month of under ten patients is left out.",
    )
