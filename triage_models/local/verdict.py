"""What a hospital should do about a model, from how it did on their patients."""

from collections.abc import Iterator

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.evaluation import metrics, tolerances
from triage_models.inference.card import Measured, Performance
from triage_models.reports.validation.results import Verdict
from triage_models.reports.validation.sentences import A_SELECTION


def rarer(events: int, patients: int) -> int:
    return min(events, patients - events)


def is_no_better_than_chance(auroc: Measured) -> bool:
    return auroc.low <= 0.5


def may_be_a_selection(here: Performance) -> bool:
    """Such as a case-control study, or intensive care's patients alone. Nothing in a table can prove it."""
    if not here.observed_expected:
        return False
    observed = here.events / here.patients
    expected = observed / here.observed_expected.value
    return observed > 0.15 and observed / (1 - observed) > 3 * expected / (1 - expected)


def auroc_to_expect(own_auroc: float, risks: Values) -> float:
    """That of its own hold-out; or less, among patients so alike that even risks that were right would reach less."""
    return min(own_auroc, float(metrics.auroc(risks, risks)(np.ones(len(risks)))))


def verdict_on(
    events: int, patients: int, here: Performance | None, expected_auroc: float | None
) -> tuple[Verdict, list[str]]:
    """With its reasons. A fault counts only if it is both large and beyond its 95% interval."""
    count, counted = rarer(events, patients), f"{events:,} of {patients:,} patients had the outcome"
    if here is None or count < tolerances.EVENTS_TO_RECALIBRATE:
        least = tolerances.EVENTS_TO_RECALIBRATE
        return "too few events to say", [f"{counted}. A verdict needs at least {least} with it and {least} without."]
    if faults := list(_ranking_faults(here, expected_auroc)):
        if count < tolerances.EVENTS_TO_REFIT:
            faults.append(f"Refitting needs {tolerances.EVENTS_TO_REFIT} with the outcome and as many without.")
        return "refit", faults
    if faults := list(_calibration_faults(here, count)):
        return "recalibrate", [*faults, f"Its ranking of patients shows no clear fault: AUROC {here.auroc}."]
    if count < tolerances.EVENTS_TO_APPROVE:
        return "too few events to say", [
            f"No clear fault shows, but only {counted}. Calling a model fine needs {tolerances.EVENTS_TO_APPROVE} "
            "with it and as many without."
        ]
    figures = f"AUROC {here.auroc}, observed/expected {here.observed_expected}, calibration slope {here.slope}"
    return "fine as it is", [f"Neither its ranking nor its risks show a clear fault: {figures}."]


def _ranking_faults(here: Performance, expected_auroc: float | None) -> Iterator[str]:
    auroc = here.auroc
    if auroc.high < 0.5:
        yield f"It ranks these patients backwards: AUROC {auroc}. First check that the outcome is not reversed."
        return
    if is_no_better_than_chance(auroc):
        yield (
            f"It ranks these patients no better than chance: AUROC {auroc}. First check that the outcome is the "
            "right column, and that each row's values are one patient's."
        )
    elif expected_auroc and auroc.high < expected_auroc and auroc.value < expected_auroc - tolerances.AUROC_LOSS:
        yield f"It ranks these patients worse than it should: AUROC {auroc}, where {expected_auroc:.3f} was expected."
    for other in here.comparisons:
        if other.auroc.low > other.model_auroc.value and other.model_auroc.high < other.auroc.value:
            yield f"{other.score} alone ranks them better: AUROC {other.auroc}, against {other.model_auroc}."


def _calibration_faults(here: Performance, count: int) -> Iterator[str]:
    if (ratio := here.observed_expected) and _is_off(ratio, tolerances.OBSERVED_EXPECTED):
        yield (
            f"Its risks are too {'low' if ratio.value > 1 else 'high'} here: it expected "
            f"{here.events / ratio.value:,.0f} patients to have the outcome, and {here.events:,} did."
        )
        if may_be_a_selection(here):
            yield A_SELECTION
    if (slope := here.slope) and _is_off(slope, tolerances.SLOPE) and count >= tolerances.EVENTS_FOR_A_SLOPE:
        yield f"Its risks are too {'close together' if slope.value > 1 else 'extreme'}: calibration slope {slope}."


def _is_off(figure: Measured, right: tuple[float, float]) -> bool:
    return not right[0] <= figure.value <= right[1] and not figure.low <= 1 <= figure.high
