"""How well one outcome was predicted: ranking, calibration, benefit and subgroups."""

from collections.abc import Sequence
from math import sqrt
from typing import Literal

from triage_models.charts import palette
from triage_models.charts.evidence_style import (
    MODEL,
    RIVAL,
    SHARES,
    Chart,
    Trace,
    axis,
    band,
    dots,
    line,
    plot,
    rows_plot,
    upright,
    whiskers,
)
from triage_models.inference.card import Measured, Performance
from triage_models.inference.evidence import Curves, OutcomeEvidence, Subgroup
from triage_models.wording import percent

_TICKS = (0, 10, 50, 100, 1, 25, 75, 0.1, 5, 3, 15, 35, 0.5, 2)


def _series(evidence: OutcomeEvidence, rival: str | None) -> tuple[list[tuple[str, Curves, Measured]], int, int]:
    """The model and the named score, each with its AUROC; then the patients and events that both are drawn on."""
    overall = evidence.performance
    for each, areas in zip(evidence.rivals, overall.comparisons, strict=True):
        if each.name == rival:
            both = [("Model", each.model, areas.model_auroc), (each.name, each.score, areas.auroc)]
            return both, each.patients, each.events
    return [("Model", evidence.curves, overall.auroc)], overall.patients, overall.events


def _styled(
    place: int, name: str, x: Sequence[float], y: Sequence[float], ends: Sequence[tuple[float, float]]
) -> list[Trace]:
    colour, dash = ((MODEL, "solid"), (RIVAL, "dash"))[place]
    return [band(x, ends, colour), line(name, x, y, colour, dash)]


def roc(evidence: OutcomeEvidence, rival: str | None = None) -> Chart:
    series, patients, events = _series(evidence, rival)
    data = [line("", (0, 1), (0, 1), palette.NEUTRAL, "dot")]
    for place, (name, each, _) in enumerate(series):
        data += _styled(place, name, (0, *each.false_alarms), (0, *each.sensitivity), ((0, 0), *each.sensitivity_band))
    areas = "; ".join(f"{name} {area}" for name, _, area in series)
    return Chart(
        "ROC curve",
        plot(data, axis("False alarms (1 − specificity)", **SHARES), axis("Caught (sensitivity)", **SHARES)),
        f"AUROC: {areas}. On {patients:,} patients, {events:,} with the outcome. The dotted line is chance.",
    )


def precision_recall(evidence: OutcomeEvidence, rival: str | None = None) -> Chart:
    series, patients, events = _series(evidence, rival)
    data = [line("", (0, 1), (events / patients,) * 2, palette.NEUTRAL, "dot")]
    for place, (name, each, _) in enumerate(series):
        data += _styled(place, name, each.sensitivity, each.precision, each.precision_band)
    areas = "; ".join(f"{name} {each.average_precision}" for name, each, _ in series)
    precision = axis("Alarms that are true (precision)", tickformat=".0%", rangemode="tozero")
    return Chart(
        "Precision and recall",
        plot(data, axis("Caught (recall)", **SHARES), precision),
        f"Average precision: {areas}. The dotted line is chance: {percent(events / patients)} had the outcome.",
    )


def score_comparison(performance: Performance) -> Chart:
    """Needs at least one comparison."""
    rivals = sorted(performance.comparisons, key=lambda each: -each.auroc.value)
    rows = range(len(rivals))
    data = [
        dots("Model", [row - 0.16 for row in rows], [each.model_auroc for each in rivals], MODEL),
        dots("Classic score", [row + 0.16 for row in rows], [each.auroc for each in rivals], RIVAL),
    ]
    ahead = sum(each.model_auroc.value > each.auroc.value for each in rivals)
    return Chart(
        "Beside the classic scores",
        rows_plot(data, axis("AUROC"), [each.score for each in rivals]),
        f"Each pair is on the patients who have that score. The model is ahead of {ahead} of {len(rivals)}. The best "
        f"score is {rivals[0].score}, at {rivals[0].auroc} against the model's {rivals[0].model_auroc}.",
    )


def calibration(evidence: OutcomeEvidence) -> Chart:
    """On a square-root scale, which has a zero and still shows small risks."""
    groups, performance = evidence.calibration, evidence.performance
    observed = [Measured(**{end: sqrt(share) for end, share in each.observed}) for each in groups]
    predicted = [sqrt(each.predicted) for each in groups]
    top = 1.06 * max(*predicted, *(each.high for each in observed))
    ticks: dict[float, str] = {}
    for tick in _TICKS:
        if all(abs(sqrt(tick / 100) - taken) > top / 9 for taken in ticks):
            ticks[sqrt(tick / 100)] = f"{tick:g}%"
    scale = {"range": [-top / 50, top], "tickvals": list(ticks), "ticktext": list(ticks.values())}
    points = {
        **line("Groups of patients", predicted, [each.value for each in observed], MODEL),
        "mode": "lines+markers",
        "marker": {"size": 10},
        "error_y": {**whiskers(observed), "color": MODEL},
    }
    data = [points, line("Perfect", (0, top), (0, top), palette.NEUTRAL, "dot")]
    highest = groups[-1]
    return Chart(
        "Calibration",
        plot(data, axis("Predicted risk", **scale), axis("Had the outcome", **scale)),
        f"Slope {performance.slope} and observed/expected {performance.observed_expected}; 1 is ideal for both. The "
        f"{highest.patients:,} patients at highest risk were given {percent(highest.predicted)} on average, and "
        f"{percent(highest.observed.value)} had the outcome.",
    )


def decision_curve(evidence: OutcomeEvidence) -> Chart:
    steps, most = evidence.thresholds, 1000 * evidence.prevalence
    risks = [100 * each.risk for each in steps]
    data = [
        band(risks, [(1000 * each.net_benefit.low, 1000 * each.net_benefit.high) for each in steps], MODEL),
        line("Act on the model", risks, [1000 * each.net_benefit.value for each in steps], MODEL),
        line("On everyone", risks, [1000 * each.net_benefit_of_all for each in steps], RIVAL, "dash"),
        line("On nobody", risks, [0] * len(steps), palette.NEUTRAL, "dot"),
    ]
    ticks = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 90)
    x = axis("Risk at which you would act", type="log", tickvals=ticks, ticktext=[f"{each:g}%" for each in ticks])
    useful = [each.risk for each in steps if each.net_benefit.value > max(0, each.net_benefit_of_all)]
    verdict = (
        f"The model beats acting on everyone, and on nobody, at {len(useful)} of the {len(steps)} thresholds drawn, "
        f"between {100 * useful[0]:g}% and {100 * useful[-1]:g}%."
        if useful
        else "At no threshold does the model beat acting on everyone, or on nobody."
    )
    return Chart(
        "Decision curve",
        plot(data, x, axis("Net benefit per 1,000 patients", range=[-0.15 * most, 1.15 * most])),
        f"{verdict} Net benefit is the true alarms less a price for the false ones: acting from 10% says that nine "
        "false alarms are worth one true.",
    )


def subgroup_chart(subgroups: Sequence[Subgroup], measure: Literal["auroc", "observed_expected"], mark: float) -> Chart:
    """`mark` is where the dotted line stands: the AUROC of everyone, or an observed/expected of 1."""
    title = "AUROC" if measure == "auroc" else "Observed/expected"
    labels = [f"{each.kind}: {each.name}" for each in subgroups]
    shown = {row: figure for row, each in enumerate(subgroups) if (figure := getattr(each, measure))}
    blank = {"text": "too few events", "x": 0.5, "xref": "paper", "showarrow": False, "opacity": 0.75}
    notes = [{**blank, "y": row} for row in range(len(labels)) if row not in shown]
    data = [dots(title, list(shown), list(shown.values()), MODEL)]
    ordered = sorted(shown, key=lambda row: shown[row].value)
    ends = zip(("Lowest", "Highest"), (*ordered[:1], *ordered[-1:]), strict=False)
    text = " ".join(f"{end}: {shown[row]} ({labels[row]})." for end, row in ends) or "No subgroup has enough events."
    return Chart(
        f"{title} by subgroup",
        rows_plot(data, axis(title), labels, shapes=[upright(mark)], annotations=notes),
        f"{text} The dotted line is {'all patients' if measure == 'auroc' else 'the ideal, 1'}.",
    )
