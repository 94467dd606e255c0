"""A paper's learners beside the shipped design."""

from triage_models.charts import palette
from triage_models.charts.evidence_style import MODEL, RIVAL, Chart, axis, dots, plot, rows_plot, upright
from triage_models.inference.paper_comparison import LearnerComparison
from triage_models.wording import listed


def leads(compared: LearnerComparison) -> Chart:
    shipped, *others = compared.learners
    figures = [each.lead for each in others if each.lead]
    data = [dots("", range(len(others)), figures, RIVAL)]
    ahead = [each.name for each in others if each.verdict == "ahead"]
    verdict = f"Clearly ahead of it: {listed(ahead)}." if ahead else "No method is clearly ahead of it."
    x = axis("AUROC, behind or ahead of this model", tickformat="+.2f")
    return Chart(
        "Behind or ahead",
        rows_plot(data, x, [each.name for each in others], shapes=[upright(0)]),
        f"The dotted line is this model, at {shipped.auroc}. {verdict} On {compared.patients:,} patients; each bar is "
        f"the 95% interval of the difference, from resampling the {compared.resampled}.",
    )


def radar(compared: LearnerComparison, learner: str) -> Chart:
    """Ten outlines cannot be told apart, so all but the shipped design and the chosen learner are grey."""
    shipped, chosen = compared.learners[0], next(each for each in compared.learners if each.name == learner)
    styles = {
        chosen.name: {"color": RIVAL, "width": 3, "dash": "dash"},
        shipped.name: {"color": MODEL, "width": 3},
    }
    measures = [*shipped.measures, *list(shipped.measures)[:1]]
    data = [
        {
            "type": "scatterpolar",
            "mode": "lines",
            "name": each.name,
            "theta": measures,
            "r": [each.measures[name] for name in measures],
            "line": styles.get(each.name, {"color": palette.SHADE, "width": 1}),
            "showlegend": each.name in styles,
        }
        for each in sorted(compared.learners, key=lambda each: each.name in styles)
    ]
    grid = {"gridcolor": palette.GRID, "linecolor": palette.GRID}
    polar = {
        "bgcolor": palette.CLEAR,
        "radialaxis": {**grid, "range": [0, 1], "dtick": 0.25, "angle": 22.5, "tickangle": 22.5, "showline": False},
        "angularaxis": {**grid, "tickfont": {"size": 15}},
        "domain": {"x": [0.15, 0.85], "y": [0.07, 0.92]},
    }
    pairs = "; ".join(f"{name} {value:.2f} and {chosen.measures[name]:.2f}" for name, value in shipped.measures.items())
    return Chart("Radar", plot(data, {}, {}, polar=polar), f"{shipped.name} and {chosen.name}: {pairs}.")
