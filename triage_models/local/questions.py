"""All that is asked about a hospital's table before a model is judged on it, or learns from it."""

from collections.abc import Iterator

from triage_models.clinical.arrays import known
from triage_models.clinical.variables import quoted
from triage_models.evaluation.tolerances import EVENTS_TO_RECALIBRATE, OTHER_ERA
from triage_models.inference.model import Model
from triage_models.local import data_checks, losses, measurements, unread_inputs
from triage_models.local.alike_rows import alike_rows
from triage_models.local.judging import local_outcomes
from triage_models.local.options import TableOptions
from triage_models.local.site_data import SiteData
from triage_models.reports.validation.results import Question

LAST_PANDEMIC_YEAR = 2021


def questions_about(model: Model, data: SiteData, options: TableOptions, *, to_judge: bool = False) -> list[Question]:
    """Less those that the user has answered. The era and the setting decide a verdict, but not a site model's level."""
    questions = [*unread_inputs.doubtful_cells(data), *data.questions]
    # Beside a larger setting, one that is too small for any verdict has nothing to ask.
    fewest = min(2 * EVENTS_TO_RECALIBRATE, max(each.size for each in data.eligible.values()))
    names = [name for name, everyone in data.eligible.items() if everyone.size >= fewest]
    for name in names:
        questions += losses.lost_rows(model.settings[name], data)
        questions += losses.blank_outcomes(model.settings[name], data)
    for name in (name for name in names if name in data.samples):
        fitted, sample = model.settings[name], data.samples[name]
        if options.repeats != "keep" and not any(question.kind == "repeats" for question in questions):
            questions += alike_rows(sample)
        questions += unread_inputs.lookalikes(fitted, data)
        questions += unread_inputs.key_inputs(fitted, data, options.columns)
        questions += losses.lost_values(fitted, data)
        questions += losses.blank_key_inputs(fitted, data)
        questions += measurements.zeros(fitted, data)
        questions += measurements.averages(fitted, data)
        questions += measurements.banded_ages(fitted, data)
        questions += measurements.swapped_cells(fitted, data)
        questions += measurements.units(fitted, data)
        questions += measurements.changed_units(fitted, data)
        questions += data_checks.leaks(fitted, data)
        questions += data_checks.another_outcome(fitted, data)
        questions += losses.months_without_events(fitted, data)
        questions += data_checks.other_stages(fitted, sample)
        was_chosen = options.setting or data.header_of("setting") or local_outcomes(model, name)
        questions += data_checks.another_setting(fitted, sample, stops=to_judge and not was_chosen)
    if data.dates.problem:
        questions.append(Question(kind="dates", text=f"No figures by month. {data.dates.problem}", stops="nothing"))
    if to_judge:
        questions += _dates_of_another_era(model, data, options)
    return [question for question in dict.fromkeys(questions) if not options.trusts(question.subject)]


def eras_judged(model: Model, data: SiteData) -> list[str]:
    """Those whose shipped level answers for some outcome of the table. A site model has a level of its own."""
    if model.calculator.chooser != "era":
        return []
    return [era for era, sample in data.samples.items() if sample.labels.keys() - local_outcomes(model, era).keys()]


def _dates_of_another_era(model: Model, data: SiteData, options: TableOptions) -> Iterator[Question]:
    was_chosen = options.era is not None or data.header_of("era") is not None
    for era in eras_judged(model, data):
        years = data.dates.years[data.samples[era].context["row"]]
        years = years[known(years)]
        others = years[(years <= LAST_PANDEMIC_YEAR) != (era == "pandemic")]
        if len(others) > OTHER_ERA * len(years):
            when = f"after {LAST_PANDEMIC_YEAR}" if era == "pandemic" else f"before {LAST_PANDEMIC_YEAR + 1}"
            text = (
                f"By {quoted(data.dates.years_from)}, {len(others):,} of {len(years):,} patients came {when}, but are "
                f"set against the {era} era: {model.settings[era].declared.population}. Which era is meant?"
            )
            if len(years) - len(others) > OTHER_ERA * len(years):
                text += " A column headed “era” can give each row its own."
            yield Question(kind="era", text=text, stops="nothing" if was_chosen else "verdict")
