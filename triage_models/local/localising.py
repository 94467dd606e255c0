"""From a hospital's table to its own model folder."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from triage_models.clinical.arrays import known
from triage_models.clinical.catalogue import VARIABLES
from triage_models.errors import InputError
from triage_models.evaluation import tolerances
from triage_models.evaluation.hold_out import HeldOut, Report
from triage_models.fitting.sample import Sample
from triage_models.inference.card import Measured
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.library import ModelsDir, load_model
from triage_models.inference.model import Model
from triage_models.local import verdict
from triage_models.local.designs import Recalibration, Refit, learnable_inputs, starting_point
from triage_models.local.judging import HERE, labels_at_risk
from triage_models.local.options import TableOptions
from triage_models.local.questions import LAST_PANDEMIC_YEAR, questions_about
from triage_models.local.site_data import SiteData, Source, open_table, read_site_data
from triage_models.local.site_folder import destination, site_folder, site_name
from triage_models.local.updating import update
from triage_models.reports.validation.results import Change, Localised, Question
from triage_models.reports.validation.sentences import A_SELECTION, ALREADY_LOCAL, part_name, with_options
from triage_models.wording import listed


@dataclass(frozen=True)
class _Method:
    name: str
    fewest_events: int


_RECALIBRATING = _Method("Recalibrating", tolerances.EVENTS_TO_RECALIBRATE)
_FITTING = _Method("Fitting", tolerances.EVENTS_TO_REFIT)
_FROM_SCRATCH = _Method("Fitting from scratch", tolerances.EVENTS_FROM_SCRATCH)


def recalibrate(
    calculator: str,
    table: Source,
    *,
    outcome: str | Sequence[str],
    output: str | os.PathLike[str],
    site: str | None = None,
    models: ModelsDir = None,
    replace: bool = False,
    **options: Any,
) -> Localised:
    """Keep a model's ranking, and move its risks to the level of these patients. It is written to `output`/calculator.

    `options` are as for `validate`, and whatever stops its verdict stops this.
    """
    in_use = load_model(calculator, models)
    return _localised(_RECALIBRATING, in_use, table, TableOptions(outcome, **options), Path(output), site, replace)


def fit(
    calculator: str,
    table: Source,
    *,
    outcome: str | Sequence[str],
    output: str | os.PathLike[str],
    site: str | None = None,
    models: ModelsDir = None,
    replace: bool = False,
    from_scratch: bool = False,
    **options: Any,
) -> Localised:
    """Fit a new model, by adding to the shipped one's trees or from scratch. Otherwise as `recalibrate`."""
    method, in_use = _FROM_SCRATCH if from_scratch else _FITTING, load_model(calculator, models)
    return _localised(method, in_use, table, TableOptions(outcome, **options), Path(output), site, replace)


def _localised(
    method: _Method, in_use: Model, table: Source, options: TableOptions, output: Path, site: str | None, replace: bool
) -> Localised:
    calculator, site = in_use.calculator, site_name(site, output)
    path = destination(output, calculator.name, replace=replace)
    learns = method is not _RECALIBRATING
    # A fit never starts from a site model's trees, which may have learned from the very patients who are set aside.
    start = load_model(calculator.name) if learns else in_use
    data = read_site_data(in_use, open_table(in_use, table, options, to_learn=learns), options)
    questions = questions_about(start, data, options)
    # A wrong unit, a leak or a biased table would be built into every later risk.
    if stopping := [with_options(question) for question in questions if question.stops != "nothing"]:
        raise InputError(" ".join(["No model is written until this is settled.", *stopping]))
    if calculator.site_population and len(data.samples) > 1:
        raise InputError(f"A site model has one level, and these rows are of {listed(list(data.samples))}. Keep one.")
    # Whoever reads a result at the bedside never saw this command's cautions.
    share = _share_from_the_pandemic(in_use, data)
    when = f" ({share:.0%} from the pandemic, so its risks are too high for a patient today)" if share else ""
    updates, passed_over = {}, []
    for name, sample in data.samples.items():
        base = starting_point(start, name)
        outcomes, too_few = _with_enough_events(method, base, sample)
        passed_over += too_few
        if not outcomes:
            continue
        design: Recalibration | Refit
        if learns:
            design = Refit(base, outcomes, learnable_inputs(base, sample, outcomes[0]), method is _FROM_SCRATCH)
            passed_over += _not_learned(design, sample)
        else:
            design = _recalibration(base, sample, outcomes)
        updates[name] = update(design, in_use, sample, site, when)
        _refuse_chance(updates[name].changes[0].new.auroc, "The new model", "so it is not written")
        # A further outcome may have too few events to beat chance, but it must not go against it.
        for change in (each for each in updates[name].changes if each.old.auroc.high < 0.5):
            _refuse_chance(change.old.auroc, f"For “{change.label}” the model", "so none is written")
    if not updates:
        raise InputError(" ".join([*passed_over, *map(str, data.left_out[:3])]))
    folder, notes = site_folder(in_use, start, updates, site)
    folder.write(path, replace=replace)
    changes = tuple(change for each in updates.values() for change in each.changes)
    model = Model(folder, load_model(calculator.name))
    return Localised(
        calculator=calculator.name,
        path=path,
        model=model.name,
        old_model=in_use.name,
        statement=model.statement,
        rows=data.rows,
        patients=sum(each.size for each in data.samples.values()),
        left_out=data.left_out,
        account=data.account,
        changes=changes,
        notes=(*passed_over, *notes, *_cautions(in_use, data, changes)),
        typed_questions=(*questions, *_questions_on(changes)),
    )


def _refuse_chance(auroc: Measured, which: str, so: str) -> None:
    if verdict.is_no_better_than_chance(auroc):
        raise InputError(
            f"{which} ranks these patients no better than chance (AUROC {auroc}), {so}. Check that the outcome column "
            "is the right one and is not reversed."
        )


def _cautions(in_use: Model, data: SiteData, changes: Sequence[Change]) -> Iterator[str]:
    if verdict.may_be_a_selection(changes[0].old):
        yield A_SELECTION
    if in_use.card.site:
        yield ALREADY_LOCAL
    if in_use.calculator.chooser == "era":
        yield "A site model is at the level of its own patients, whichever era is chosen when it is used."
    if share := _share_from_the_pandemic(in_use, data):
        yield f"{share:.0%} of these patients are from the pandemic, so its risks will be too high for one today."


def _share_from_the_pandemic(model: Model, data: SiteData) -> float:
    """0 where it is too small to matter."""
    years = data.dates.years[known(data.dates.years)]
    share = float((years <= LAST_PANDEMIC_YEAR).mean() if len(years) else "pandemic" in data.samples)
    return share if model.calculator.chooser == "era" and share > tolerances.OTHER_ERA else 0


def _with_enough_events(method: _Method, base: FittedSetting, sample: Sample) -> tuple[tuple[str, ...], list[str]]:
    """The outcomes that can be made local, and why the others cannot."""
    enough, reasons = [], []
    for name, labels in labels_at_risk(base, sample).items():
        events, outcome = int(labels.sum()), base.declared.outcome(name)
        if verdict.rarer(events, len(labels)) >= method.fewest_events:
            enough.append(name)
            continue
        among = "patients not yet in that stage" if outcome.certain_when else "usable patients"
        problem = "Too few events" if 0 < events < len(labels) else "Only one class"
        reasons.append(
            f"{problem} for {part_name(base.calculator, base.declared.name, f'“{outcome.label}”')}: {events:,} of "
            f"{len(labels):,} {among} had it. {method.name} needs at least {method.fewest_events} with it and "
            f"{method.fewest_events} without."
        )
    return tuple(enough), reasons


def _recalibration(base: FittedSetting, sample: Sample, outcomes: tuple[str, ...]) -> Recalibration:
    held_out, sloped = HeldOut(HERE, [base], sample), []
    for name in outcomes:
        here = held_out.performance(Report(name))
        if name == outcomes[0]:
            _refuse_chance(here.auroc, "The model", "which only `fit` could mend")
        has_enough_events = verdict.rarer(here.events, here.patients) >= tolerances.EVENTS_FOR_A_SLOPE
        if has_enough_events and here.slope and here.slope.low > 0:
            sloped.append(name)
    return Recalibration(base, outcomes, tuple(sloped))


def _not_learned(design: Refit, sample: Sample) -> list[str]:
    unused = [name for name in design.calculator.inputs if name not in {*design.base.inputs, *design.learnable}]
    scarce = [VARIABLES[name].label for name in unused if sample.patients.known(name).any()]
    return [f"Recorded for too few patients, or too alike in all, to be learned: {listed(scarce)}."] if scarce else []


def _questions_on(changes: Sequence[Change]) -> Iterator[Question]:
    for change in changes:
        if change.new.auroc.value >= tolerances.IMPLAUSIBLE_MODEL_AUROC:
            text = f"An AUROC of {change.new.auroc.value:.3f} is implausible. Is a column a leak, or are rows repeated?"
            yield Question(kind="results", text=text, stops="nothing")
        elif change.new.auroc.value < change.old.auroc.low:
            text = f"For “{change.label}” the new model ranks patients worse than the old. Recalibrate the old instead."
            yield Question(kind="results", text=text, stops="nothing")
