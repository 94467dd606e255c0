"""What looks wrong with a table's outcomes: a column that knows them, or patients who are not the model's."""

import re
from collections.abc import Iterator

import numpy as np

from triage_models.clinical.arrays import Values, known
from triage_models.clinical.derived import with_sources
from triage_models.clinical.variables import quoted
from triage_models.evaluation import tolerances
from triage_models.evaluation.metrics import auroc
from triage_models.fitting.design import at_risk
from triage_models.fitting.learner import SEED
from triage_models.fitting.sample import Sample
from triage_models.inference.encoding import Encoding, ModelView, features_of
from triage_models.inference.fitted import FittedSetting
from triage_models.local.outcomes import events_named
from triage_models.local.site_data import SiteData
from triage_models.reports.validation.results import Question
from triage_models.wording import listed, percent

ENOUGH_OF_EACH_CLASS = 5000


def leaks(fitted: FittedSetting, data: SiteData) -> list[Question]:
    """Columns that alone, by their values or their blanks, all but tell the outcome."""
    sample = data.samples[fitted.declared.name]
    found: dict[str, str] = {}
    encoding = Encoding(features=features_of(fitted.calculator.inputs), weights=fitted.headline.encoding.weights)
    for outcome, labels in sample.labels.items():
        usable = at_risk(fitted.declared, outcome, sample.patients, labels)
        # An AUROC does not depend on how common each class is, so each is capped apart.
        rng = np.random.default_rng(SEED)
        rows = np.concatenate(
            [rng.permutation(np.flatnonzero(usable & (labels == each)))[:ENOUGH_OF_EACH_CLASS] for each in (0, 1)]
        )
        patients = sample.patients.take(rows)
        values = ModelView(encoding, patients).matrix.T.astype(float)
        signs = [(name, "its values", column) for name, column in zip(encoding.inputs, values, strict=True)]
        signs += [(name, "whether it is blank", patients.known(name).astype(float)) for name in patients.entered]
        for name, what, column in signs:
            area = _either_way(labels[rows], column)
            header = next(filter(None, map(data.header_of, (name, *sorted(with_sources([name]))))), None)
            if area >= tolerances.IMPLAUSIBLE_INPUT_AUROC and header and header not in found:
                found[header] = (
                    f"Column {quoted(header)} may be a leak: “{fitted.declared.outcome(outcome).label}” can be told "
                    f"from {what} alone, with an AUROC of {area:.2f}. Was it recorded after the outcome was known?"
                )
    return [Question(kind="doubtful column", text=text, subject=header) for header, text in found.items()]


def _either_way(labels: Values, scores: Values) -> float:
    rows = known(scores)
    if not tolerances.has_enough_events(labels[rows]):
        return 0.5
    area = float(auroc(labels[rows], scores[rows])(np.ones(rows.sum())))
    return max(area, 1 - area)


def another_outcome(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """Any column of yes and no can be given for any outcome, and the sickest patients have them all."""
    for outcome in fitted.declared.outcomes:
        header, meant = data.outcome_headers.get(outcome.name, ""), events_named(outcome.label)
        # "ICU outcome" says how it ended, not where.
        named = [] if re.search("outcome|status", header, re.IGNORECASE) else events_named(header)
        # Most of "intensive care or death" is intensive care, so a column of deaths alone is not it.
        if named and meant and meant[-1] not in named:
            text = f"Column {quoted(header)} seems to be about {listed(named)}. Does it hold “{outcome.label}”?"
            yield Question(kind="outcome", text=text, subject=header)


def another_setting(fitted: FittedSetting, sample: Sample, *, stops: bool) -> Iterator[Question]:
    """A trauma registry, set against everyone who comes with an injury, would condemn a model that is right for it."""
    declared, calculator = fitted.declared, fitted.calculator
    if calculator.chooser == "setting" and declared is calculator.settings[0] and declared.headline in sample.labels:
        labels, other = sample.labels[declared.headline], calculator.settings[1]
        events, rate = np.nansum(labels), float(np.nanmean(labels))
        if events >= tolerances.FEWEST_EVENTS and rate > tolerances.MOST_IN_A_GENERAL_SETTING:
            text = (
                f"{percent(rate)} had the outcome, which is a lot for {declared.population}. Are they "
                f"{other.population}?"
            )
            yield Question(kind="setting", text=text, stops="verdict" if stops else "nothing")


def other_stages(fitted: FittedSetting, sample: Sample) -> Iterator[Question]:
    declared = fitted.declared
    for outcome in declared.outcomes:
        if outcome.name in sample.labels:
            decided = sample.patients.anyone_of(sample.patients.meeting(outcome.certain_when).values())
            if count := int((decided & (sample.labels[outcome.name] == 0)).sum()):
                text = (
                    f"{count:,} of these patients are recorded as never reaching “{outcome.label}”, yet have a finding "
                    "that the calculator counts as that stage. Does your hospital define the stages as the NIH does?"
                )
                yield Question(kind="results", text=text, stops="nothing")
