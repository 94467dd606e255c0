"""A card's figures and its stored evidence, as Markdown tables. A site model's own words stay text."""

import re
from collections.abc import Iterable, Mapping, Sequence

from triage_models.calculators.declaration import Setting
from triage_models.clinical.catalogue import VARIABLES
from triage_models.inference.card import CohortCredit, Comparison, Measured, Performance
from triage_models.inference.evidence import SettingEvidence, StageFigures, Subgroup, Threshold, TriageRule
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.paper_comparison import LearnerComparison
from triage_models.reports.markdown import as_text

HIDDEN = "withheld"
_FIGURE = re.compile(r"([-+\d.,%/() ]|to)+")


def table(rows: Iterable[Mapping[str, object]]) -> str:
    """Nothing, where there are no rows."""
    listed = list(rows)
    if not listed:
        return ""
    # A column of figures is set to the right.
    rules = ["---:" if any(_FIGURE.fullmatch(str(row[name])) for row in listed) else "---" for name in listed[0]]
    lines = [map(as_text, listed[0]), rules, *(map(as_text, row.values()) for row in listed)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {as_text(sentence)}" for sentence in sentences)


def outcome_label(setting: Setting, outcome: str) -> str:
    for each in setting.outcomes:
        if each.name == outcome:
            return f"{each.label} (unless already met)" if each.certain_when else each.label
    return "All stages, on average"


def input_labels(names: Iterable[str]) -> str:
    return ", ".join(VARIABLES[name].label for name in names)


def _ratio(figure: Measured | None) -> str:
    return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f})" if figure else "–"


def closest_comparator(performance: Performance) -> Comparison | None:
    """The score that the model leads by least, or trails by most, on the patients who have it."""
    return min(performance.comparisons, key=lambda each: each.model_auroc.value - each.auroc.value, default=None)


def performance_table(fitted: FittedSetting) -> str:
    def beside(performance: Performance) -> str:
        if not (other := closest_comparator(performance)):
            return "–"
        if other.patients == performance.patients:
            return f"{other.score}: {other.auroc.value:.3f}"
        return f"{other.score}: {other.auroc.value:.3f}, against {other.model_auroc.value:.3f} on {other.patients:,}"

    return table(
        {
            "Outcome and test patients": f"{outcome_label(fitted.declared, each.outcome)}: {each.hold_out}",
            "Events / patients": f"{each.events:,} / {each.patients:,}",
            "AUROC": each.auroc,
            "Closest comparator's AUROC": beside(each),
            "Observed / expected": _ratio(each.observed_expected),
            "Calibration slope": _ratio(each.slope),
        }
        for each in fitted.performance
    )


def score_table(performance: Performance) -> str:
    return table(
        {
            "Score": each.score,
            "Patients who have it": f"{each.patients:,}",
            "Its AUROC": each.auroc,
            "The model's, on them": each.model_auroc,
        }
        for each in performance.comparisons
    )


def subgroup_table(subgroups: Iterable[Subgroup]) -> str:
    return table(
        {
            "Subgroup": f"{each.kind}: {each.name}",
            "Events / patients": f"{each.events:,} / {each.patients:,}",
            "AUROC": each.auroc or "too few events",
            "Observed / expected": _ratio(each.observed_expected),
        }
        for each in subgroups
    )


def floor_table(rules: Iterable[TriageRule]) -> str:
    def share(figure: Measured) -> str:
        return f"{figure.value:.1%} ({figure.low:.1%} to {figure.high:.1%})"

    return table(
        {
            "Who is called urgent": each.name,
            "Events / patients": f"{each.events:,} / {each.patients:,}",
            "Share of patients": share(each.share),
            "Share of events caught": share(each.caught),
        }
        for each in rules
    )


def threshold_table(thresholds: Iterable[Threshold]) -> str:
    return table(
        {
            "Act from a risk of": f"{100 * each.risk:g}%",
            "Sensitivity": f"{each.sensitivity:.1%}",
            "Specificity": f"{each.specificity:.1%}",
            "Net benefit per 1,000": f"{1000 * each.net_benefit.value:.2f}",
        }
        for each in thresholds
    )


def stage_table(stages: Sequence[StageFigures]) -> str:
    """Each stage's figures, then its row of the confusion matrix."""
    return table(
        {
            "True stage": each.name,
            "Patients": f"{each.patients:,}",
            "AUROC": each.auroc,
            "Sensitivity": "–" if each.sensitivity is None else f"{each.sensitivity:.2f}",
            "Positive predictive value": "–" if each.precision is None else f"{each.precision:.2f}",
            **{
                f"Called {called.name}": HIDDEN if count is None else f"{count:,}"
                for called, count in zip(stages, each.called, strict=True)
            },
        }
        for each in stages
    )


def learner_table(compared: LearnerComparison) -> str:
    def lead(figure: Measured | None) -> str:
        return f"{figure.value:+.3f} ({figure.low:+.3f} to {figure.high:+.3f})" if figure else "–"

    return table(
        {
            "Method": each.name,
            "AUROC": each.auroc,
            "Less this model's": lead(each.lead),
            "Verdict": each.verdict or "–",
        }
        for each in compared.learners
    )


def cohort_table(cohorts: Iterable[CohortCredit]) -> str:
    return table({"Cohort": each.title, "Cite": each.citation, "Terms": each.terms} for each in cohorts)


def learner_of(fitted: FittedSetting) -> str:
    has_trees, has_terms = bool(fitted.headline.trees.stored), bool(fitted.headline.card.terms)
    if has_trees:
        return "Smooth effects, with monotone XGBoost on top" if has_terms else "Monotone XGBoost"
    return "Logistic regression on smooth, monotone effects"


def paper_table(fitted: FittedSetting, evidence: SettingEvidence) -> str:
    paper, setting = fitted.calculator.paper, fitted.declared
    ranked = evidence.inputs.get(setting.headline, ())
    tested = [each for each in fitted.performance if each.outcome in (setting.headline, "stages")]
    figures = (f"{each.auroc.value:.3f} ({outcome_label(setting, each.outcome)}: {each.hold_out})" for each in tested)
    rows = {
        "Population": (paper.population, f"{fitted.training.patients:,} {fitted.training.fitted_on}"),
        "Outcome": (paper.outcome, "; ".join(setting.outcome(name).label for name in fitted.outcomes)),
        "Inputs": (paper.inputs, input_labels(fitted.inputs)),
        "Method": (paper.learner, learner_of(fitted)),
        "Figures": (paper.figures, f"AUROC {'; '.join(figures)}" if tested else "Not tested"),
        "Top inputs": (paper.top_inputs, input_labels(each.input for each in ranked[:5]) or "Not stored"),
    }
    return table({"": name, paper.authors: theirs, "This refit": ours} for name, (theirs, ours) in rows.items())
