"""The validation report, as Markdown and charts: for the Validate page, and for one HTML file that needs no network."""

import json
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from markdown_it import MarkdownIt

from triage_models.calculators import calculator_named
from triage_models.charts import evidence_curves as curves
from triage_models.charts.evidence_style import Chart
from triage_models.charts.validation import by_month, shap_summary
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number
from triage_models.inference.evidence import OutcomeEvidence
from triage_models.local.judging import MONTH, MOST_EXPLAINED
from triage_models.reports.markdown import as_text
from triage_models.reports.model_card.sentences import READING_THE_STAGES
from triage_models.reports.model_card.tables import bullets, score_table, stage_table, subgroup_table, table
from triage_models.reports.validation.results import Difference, OutcomeResult, SettingResult, ValidationResult
from triage_models.reports.validation.sentences import (
    era_lines,
    figures,
    judged,
    rows_used,
    verdict_heading,
    verdict_lines,
)
from triage_models.wording import STATUS

Block = str | Chart
"""A string is Markdown, in which all that came from the table is escaped."""

_MEANINGS = {
    "AUROC": "How often a patient with the outcome gets a higher risk than one without. 0.5 is chance.",
    "Observed/expected": "1 is ideal. Under 1, the risks are too high; over 1, too low.",
    "Calibration slope": "1 is ideal. Under 1, the risks are too extreme; over 1, too close together.",
}
_METHOD = (
    "Brackets and bands are 95% intervals, from resampling patients who are pooled by outcome and near-equal risk. The "
    f"SHAP summary explains at most {MOST_EXPLAINED:,} patients, drawn at random. This report holds no patient's row, "
    "and no mark on a chart is fewer than ten patients."
)


def blocks(result: ValidationResult) -> Iterator[Block]:
    """All but the questions and the verdict."""
    yield as_text(f"The {result.model}, on {result.patients:,} of the table's {result.rows:,} rows. {result.statement}")
    if remarks := [*era_lines(result), *result.not_judged]:
        yield bullets(remarks)
    for name, outcome in judged(result):
        yield f"## {as_text(name)}"
        yield from _outcome(outcome)
    for setting in result.settings:
        yield from _setting(setting, f" ({setting.setting})" if len(result.settings) > 1 else "")
    yield from ("## How the table was read", bullets([*rows_used(result), *result.account]))
    if result.left_out:
        yield "Rows are counted from the first under the header. The Batch page gives each one's error in full."
    if judged(result):
        yield as_text(_METHOD)


def _outcome(result: OutcomeResult) -> Iterator[Block]:
    yield f"{result.events:,} of {result.patients:,} patients had this outcome."
    if result.evidence:
        here = result.evidence.performance
        own = {"AUROC": f" When it was first tested it reached {result.own_auroc:.3f}."} if result.own_auroc else {}
        yield table(
            {"Figure": name, "Here": figure, "How to read it": _MEANINGS[name] + own.get(name, "")}
            for name, figure in figures(here).items()
        )
        yield from _charts(result.evidence)
    else:
        yield "That is too few, with it or without it, for any figure."
    if any(each.effects and each.importance for each in result.inputs):
        yield shap_summary(result.inputs)


def _charts(evidence: OutcomeEvidence) -> Iterator[Block]:
    here = evidence.performance
    best = max(here.comparisons, key=lambda each: each.auroc.value, default=None)
    yield from (curves.calibration(evidence), curves.roc(evidence, best.score if best else None))
    if evidence.thresholds:
        yield curves.decision_curve(evidence)
    if best:
        yield from (curves.score_comparison(here), score_table(here))
    if groups := [each for each in evidence.subgroups if each.kind != MONTH]:
        yield curves.subgroup_chart(groups, "auroc", here.auroc.value)
        yield from (curves.subgroup_chart(groups, "observed_expected", 1), subgroup_table(groups))
    if months := [each for each in evidence.subgroups if each.kind == MONTH]:
        yield from (by_month(months), subgroup_table(months))


def _setting(result: SettingResult, which: str) -> Iterator[Block]:
    if result.stages:
        yield from ("## Stages", stage_table(result.stages))
        yield as_text(f"{READING_THE_STAGES} Vitals decide stage D, so these figures are partly true by definition.")
    yield f"## How these patients differ from the training cohort{which}"
    recorded = [each for each in result.differences if each.blank < 1]
    yield table(map(_difference, recorded))
    if absent := [VARIABLES[each.input].label for each in result.differences if each not in recorded]:
        yield as_text(f"The model also uses these, which the table lacks: {', '.join(absent)}.")


def _difference(each: Difference) -> dict[str, str]:
    def middle(quartiles: tuple[float, float, float] | None) -> str:
        return "{1:g} ({0:g}-{2:g})".format(*quartiles) if quartiles else "–"

    def share(value: float | None) -> str:
        return "–" if value is None else f"{value:.0%}"

    variable = VARIABLES[each.input]
    unit = variable.units[0].symbol if isinstance(variable, Number) and "%" not in variable.label else ""
    label = f"{variable.label} ({unit})" if unit else variable.label
    return {
        "Input": f"{label}: is it in {each.likely_unit}?" if each.likely_unit else label,
        "Median (middle half)": middle(each.quartiles),
        "In training": middle(each.quartiles_in_training),
        "Beyond the training range": share(each.beyond_range),
        "Blank": share(each.blank),
        "Blank in training": share(each.blank_in_training),
    }


def html_report(result: ValidationResult) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    parts = []
    verdict = (f"## {verdict_heading(result)}", *map(as_text, verdict_lines(result)))
    questions = ("## Questions about the table", bullets(result.questions)) if result.questions else ()
    for kind, run in groupby((*questions, *blocks(result), *verdict), type):
        drawn = [_figure(each) if isinstance(each, Chart) else markdown.render(each) for each in run]
        parts.append(f'<div class="{"charts" if kind is Chart else "text"}">{"".join(drawn)}</div>')
    return Template((files(__package__) / "report.html").read_text("utf-8")).substitute(
        title=escape(f"{calculator_named(result.calculator).title} on your patients"),
        made=escape(f"Made on {result.made_on:%Y-%m-%d} from {result.file or 'a data frame'}."),
        verdict=verdict_heading(result),
        status=STATUS,
        body="\n".join(parts),
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8"),
    )


def _figure(chart: Chart) -> str:
    title, text = escape(chart.title), escape(chart.text)
    plot = f'<div role="img" aria-label="{title}" data-figure="{escape(json.dumps(chart.figure))}"></div>'
    return f"<figure><h3>{title}</h3>{plot}<figcaption>{text}</figcaption></figure>"
