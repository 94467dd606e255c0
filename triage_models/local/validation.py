"""How a model does on a hospital's own patients."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, get_args

from triage_models.clinical.catalogue import VARIABLES
from triage_models.evaluation.evidence import dependences, stages_in
from triage_models.evaluation.hold_out import HeldOut
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.library import ModelsDir, load_model
from triage_models.inference.model import Model
from triage_models.local.judging import HERE, MOST_EXPLAINED, labels_at_risk, local_evidence
from triage_models.local.measurements import differences
from triage_models.local.options import TableOptions
from triage_models.local.questions import eras_judged, questions_about
from triage_models.local.report import html_report
from triage_models.local.site_data import SiteData, Source, file_name, open_table, read_site_data
from triage_models.local.unread_inputs import absent_inputs
from triage_models.local.verdict import auroc_to_expect, verdict_on
from triage_models.reports.model_card.tables import outcome_label
from triage_models.reports.validation.results import OutcomeResult, SettingResult, ValidationResult, Verdict
from triage_models.reports.validation.sentences import ALREADY_LOCAL
from triage_models.wording import listed


class Validation(ValidationResult):
    def to_html(self) -> str:
        """The report: one page that needs no network."""
        return html_report(self)


def validate(
    calculator: str, table: Source, *, outcome: str | Sequence[str], models: ModelsDir = None, **options: Any
) -> Validation:
    """Judge a model on a data frame or a file of patients, whose column `outcome` says what happened.

    `options` are the command's: `era`, `setting`, `columns`, `decimal`, `missing`, `date`, `date_order`, `repeats`,
    `trust`, `sheet` and `encoding`.
    """
    model, said = load_model(calculator, models), TableOptions(outcome, **options)
    return validation_of(model, read_site_data(model, open_table(model, table, said), said), said, file_name(table))


def validation_of(model: Model, data: SiteData, options: TableOptions, file: str | None) -> Validation:
    questions = questions_about(model, data, options, to_judge=True)
    is_stopped = any(question.stops == "verdict" for question in questions)
    settings = [_setting_result(model.settings[name], data, is_stopped) for name in data.samples]
    eras = eras_judged(model, data)
    return Validation(
        calculator=model.calculator.name,
        model=model.name,
        statement=" ".join(dict.fromkeys(model.settings[name].statement for name in data.samples)),
        file=file,
        made_on=date.today(),
        verdict=_overall(settings),
        era=eras[0] if len(eras) == 1 else None,
        rows=data.rows,
        patients=sum(each.patients for each in settings),
        left_out=data.left_out,
        typed_questions=tuple(questions),
        not_judged=() if is_stopped else tuple(dict.fromkeys(_not_judged(model, data))),
        account=data.account,
        settings=tuple(settings),
    )


def _overall(settings: list[SettingResult]) -> Verdict:
    """A handful of children among the adults can show a fault, but their being few does not hold back the rest."""
    largest = max(settings, key=lambda each: each.patients)
    verdicts = (
        outcome.verdict
        for setting in settings
        for outcome in setting.outcomes
        if setting is largest or outcome.verdict != "too few events to say"
    )
    return min(verdicts, key=get_args(Verdict).index)


def _setting_result(fitted: FittedSetting, data: SiteData, is_stopped: bool) -> SettingResult:
    """While a question stops the verdict, the patients are only counted and described."""
    setting, sample = fitted.declared, data.samples[fitted.declared.name]
    held_out = HeldOut(HERE, [fitted], sample)
    inputs = {} if is_stopped else dependences(fitted, sample.patients, MOST_EXPLAINED)
    outcomes = []
    for name, labels in labels_at_risk(fitted, sample).items():
        label, events = outcome_label(setting, name), int(labels.sum())
        each = OutcomeResult(
            outcome=name, label=label, patients=len(labels), events=events, inputs=inputs.get(name, ())
        )
        outcomes.append(each if is_stopped else _judged(each, held_out, absent_inputs(fitted, data)))
    return SettingResult(
        setting=setting.name,
        population=setting.population,
        patients=sample.size,
        outcomes=tuple(outcomes),
        stages=() if is_stopped else stages_in(held_out),
        differences=tuple(differences(fitted, data)),
    )


def _judged(counted: OutcomeResult, held_out: HeldOut, absent: list[str]) -> OutcomeResult:
    name, evidence = counted.outcome, local_evidence(held_out, counted.outcome)
    own_auroc = next((own.auroc.value for own in held_out.fits[0].performance if own.outcome == name), None)
    risks = held_out.risks[name][held_out.at_risk(name)]
    expected = auroc_to_expect(own_auroc, risks) if own_auroc and evidence else None
    verdict, reasons = verdict_on(
        counted.events, counted.patients, evidence.performance if evidence else None, expected
    )
    if absent:
        labels = listed([VARIABLES[each].label for each in absent])
        reasons.append(f"This is the model without {labels}, which the table lacks.")
    found = {"verdict": verdict, "reasons": tuple(reasons), "own_auroc": own_auroc, "evidence": evidence}
    return counted.model_copy(update=found)


def _not_judged(model: Model, data: SiteData) -> Iterator[str]:
    if model.card.site:
        yield ALREADY_LOCAL
    for setting in model.calculator.settings:
        if setting.name in data.samples:
            for outcome in setting.outcomes:
                if outcome.name not in data.samples[setting.name].labels:
                    gauge = ", the figure on the gauge" if outcome.name == setting.headline else ""
                    yield f"Not judged: “{outcome.label}” ({outcome.name}){gauge}. It needs a column of its own."
        elif not model.calculator.site_population:
            yield f"Not judged: {setting.population} ({setting.name}), of whom the table has none."
