"""One model's page of the manual, from its card, its evidence and its paper's comparison."""

from collections.abc import Iterator
from textwrap import fill

from triage_models.inference.evidence import OutcomeEvidence, SettingEvidence
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.model import Model
from triage_models.inference.paper_comparison import read_comparison
from triage_models.reports.markdown import as_text
from triage_models.reports.model_card import sentences, tables
from triage_models.reports.model_card.tables import bullets, table
from triage_models.wording import STATUS, listed


def model_page(model: Model) -> str:
    return "\n\n".join(filter(None, _parts(model))) + "\n"


def paragraph(markdown: str) -> str:
    return fill(markdown, 120, break_long_words=False, break_on_hyphens=False)


def _parts(model: Model) -> Iterator[str]:
    calculator, paper = model.calculator, model.calculator.paper
    yield f"# {calculator.title} (`{calculator.name}`)"
    yield paragraph(
        f"{as_text(calculator.summary)}. {STATUS} The [method](method.md) says how to read the figures, and the app's "
        "Evidence page has every curve and subgroup."
    )
    yield "## Whom it is for, and what it was fitted on"
    yield table(map(_population, model.settings.values()))
    yield bullets(dict.fromkeys(_input_lines(model)))
    yield "## How well it did"
    for name, fitted in model.settings.items():
        if len(model.settings) > 1:
            yield f"### {as_text(fitted.declared.population[0].upper() + fitted.declared.population[1:])} (`{name}`)"
        yield from _performance(fitted, model.evidence[name])
    yield "## Beside the paper"
    yield paragraph(
        as_text(
            f"{paper.authors}: {paper.citation}. Its patients: {paper.population}. Its outcome: {paper.outcome}. Its "
            f"learner: {paper.learner}. Its figures: {paper.figures}. {paper.why_they_differ}"
        )
    )
    yield bullets(_other_learners(model))
    yield "## Limits"
    yield bullets([f"Not for {calculator.not_for}.", *_limits(model), *model.card.limits])
    yield "## Cohorts"
    yield bullets(f"{each.title}. {each.citation}" for each in model.card.cohorts)
    yield "[Cohorts](../cohorts.md) has their terms of use."


def _population(fitted: FittedSetting) -> dict[str, str]:
    setting = fitted.declared
    names = dict.fromkeys((setting.headline, *fitted.outcomes))
    return {
        "For": setting.population,
        "Outcomes, from the one on the gauge": "; ".join(setting.outcome(name).label for name in names),
        "Fitted on": f"{fitted.training.patients:,} {fitted.training.fitted_on}",
        "Method": tables.learner_of(fitted),
    }


def _for_settings(model: Model, lines: dict[str, list[str]]) -> Iterator[str]:
    """What holds in every setting is said once. The rest begins with its setting's name."""
    for line in dict.fromkeys(line for each in lines.values() for line in each):
        settings = [name for name, each in lines.items() if line in each]
        yield line if len(settings) == len(model.settings) else f"({', '.join(settings)}) {line}"


def _input_lines(model: Model) -> Iterator[str]:
    lines = {
        name: [f"The risk uses: {tables.input_labels(fitted.inputs)}.", *sentences.input_notes(fitted)]
        for name, fitted in model.settings.items()
    }
    return _for_settings(model, lines)


def _limits(model: Model) -> Iterator[str]:
    return _for_settings(model, {name: sentences.limits_of(model, name) for name in model.settings})


def _performance(fitted: FittedSetting, evidence: SettingEvidence) -> Iterator[str]:
    yield tables.performance_table(fitted) or "It has not been tested on patients whom it did not learn from."
    for main in evidence.of(fitted.declared.headline)[:1]:
        yield paragraph(as_text(" ".join(_in_more_detail(main))))
    if evidence.floors:
        yield paragraph(as_text(sentences.about_the_floor(fitted, evidence.floors)))
        yield tables.floor_table(evidence.floors)
    if evidence.stages:
        yield paragraph(f"{sentences.READING_THE_STAGES} Vitals decide stage D, so this is partly true by definition.")
        yield tables.stage_table(evidence.stages)


def _in_more_detail(evidence: OutcomeEvidence) -> Iterator[str]:
    performance = evidence.performance
    if scores := sorted(performance.comparisons, key=lambda each: -each.auroc.value):
        pairs = (f"{each.score} {each.auroc.value:.2f} against {each.model_auroc.value:.2f}" for each in scores)
        yield f"AUROC of each comparator against the model's, on the same patients ({performance.hold_out}): "
        yield f"{'; '.join(pairs)}."
    if areas := [(each.auroc, f"{each.kind}: {each.name}") for each in evidence.subgroups if each.auroc]:
        lowest, name = min(areas, key=lambda each: each[0].value)
        yield f"The subgroup that it ranks worst is “{name}”, at {lowest}."


def _other_learners(model: Model) -> Iterator[str]:
    for compared in read_comparison(model.calculator.name).comparisons:
        shipped, *others = compared.learners
        best = max(others, key=lambda each: each.auroc.value)
        ahead = [each.name for each in others if each.verdict == "ahead"]
        yield (
            f"The paper's learners, rerun on {compared.hold_out}: the best, {best.name}, has AUROC "
            f"{best.auroc.value:.3f}, against {shipped.auroc.value:.3f} for this model. Ahead of it beyond noise: "
            f"{listed(ahead) if ahead else 'none'}."
        )
