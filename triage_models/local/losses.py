"""Rows, values and outcomes that are missing, where that bends the figures: it goes with the outcome, or is much."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from triage_models.clinical.arrays import Mask, Values, known
from triage_models.clinical.variables import quoted
from triage_models.evaluation import tolerances
from triage_models.evaluation.metrics import auroc
from triage_models.fitting.sample import Sample
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.prediction import Prediction
from triage_models.local.site_data import BLANK_OUTCOME, SiteData
from triage_models.local.unread_inputs import key_inputs_of
from triage_models.reports.validation.results import Question
from triage_models.wording import percent

MORE_BLANKS_WITH_THE_OUTCOME = 0.25


def lost_rows(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    everyone = data.eligible[fitted.declared.name]
    lost = ~everyone.where("reason", "", BLANK_OUTCOME)
    if finding := _biased_by(lost, everyone, fitted):
        commonest = everyone.context["reason"][lost].mode()[0]
        text = (
            f"{lost.sum():,} of {everyone.size:,} patients could not be used{finding} The commonest cause: {commonest}"
        )
        yield Question(kind="lost rows", text=text, subject="lost rows")


def _unread_cells(sample: Sample, data: SiteData) -> dict[str, Mask]:
    whole_columns = {column.why_unread for column in data.table.unread}
    return {why: rows for why, rows in sample.patients.unread.items() if why not in whole_columns and rows.any()}


def lost_values(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """Cells such as "haemolysed", which leave a blank in a row that is used."""
    sample = data.samples[fitted.declared.name]
    unread = _unread_cells(sample, data)
    for rows in (*unread.values(), sample.patients.anyone_of(unread.values())):
        if finding := _biased_by(rows, sample, fitted):
            commonest = max(unread, key=lambda why: (unread[why] & rows).sum())
            text = f"{rows.sum():,} of {sample.size:,} patients lack a value{finding} The commonest cause: {commonest}."
            yield Question(kind="lost values", text=text, subject="lost values")
            return


def blank_key_inputs(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """The well go untested, which is ordinary. Blanks among those with the outcome are records that went missing."""
    sample, setting = data.samples[fitted.declared.name], fitted.declared
    labels = sample.labels.get(setting.headline, next(iter(sample.labels.values())))
    if not tolerances.has_enough_events(labels[known(labels)]):
        return
    said_why = sample.patients.anyone_of(_unread_cells(sample, data).values())
    for name in key_inputs_of(fitted):
        blank = (~sample.patients.known(name) & ~said_why).astype(float)
        theirs, rest = blank[labels == 1], blank[labels == 0]
        header = data.header_of(name)
        if header and theirs.mean() - rest.mean() > MORE_BLANKS_WITH_THE_OUTCOME and _rates_differ(theirs, rest):
            text = (
                f"Column {quoted(header)} is blank for {theirs.mean():.0%} of the patients with the outcome, against "
                f"{rest.mean():.0%} of the rest. Were their values lost, or never measured?"
            )
            yield Question(kind="lost values", text=text, subject=header)


def _biased_by(lost: Mask, sample: Sample, fitted: FittedSetting) -> str:
    """The end of a sentence; or nothing, if the loss does no harm."""
    if lost.sum() < tolerances.FEWEST_ROWS_IN_DOUBT:
        return ""
    for outcome, labels in sample.labels.items():
        theirs, rest = labels[lost & known(labels)], labels[~lost & known(labels)]
        if len(theirs) and len(rest) and _rates_differ(theirs, rest, tolerances.RATE_MOVED_BY_A_LOSS):
            return (
                f", and that goes with the outcome: {theirs.mean():.0%} of them had "
                f"“{fitted.declared.outcome(outcome).label}”, against {rest.mean():.0%} of the rest."
            )
    return ", which is too many to judge by the rest." if lost.mean() >= tolerances.LOST_ROWS else ""


def _rates_differ(theirs: Values, rest: Values, moving_by: float = 0) -> bool:
    """Beyond chance, and by enough that losing them moves the rate of the rarer class by this share."""
    rate = np.concatenate([theirs, rest]).mean()
    is_large = abs(rest.mean() - rate) > moving_by * min(rate, 1 - rate)
    variance = rate * (1 - rate) * (1 / len(theirs) + 1 / len(rest))
    return is_large and _is_beyond_chance(theirs.mean() - rest.mean(), variance)


def _is_beyond_chance(difference: float, variance: float) -> bool:
    return bool(chdtrc(1, difference**2 / variance) < tolerances.P_VALUE)


def blank_outcomes(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """What such a blank hides is unknown, so the model's own risks stand in for it."""
    everyone = data.eligible[fitted.declared.name]
    sample = everyone.take(everyone.where("reason", "", BLANK_OUTCOME))
    by_header = {data.outcome_headers[name]: name for name in sample.labels}
    for header, outcome in by_header.items():
        labels = sample.labels[outcome]
        blank = ~known(labels)
        if blank.sum() < tolerances.FEWEST_ROWS_IN_DOUBT or blank.all():
            continue
        said, subject = f"Column {quoted(header)} is blank for {blank.sum():,} of {sample.size:,} patients", header
        risks = Prediction(fitted, sample.patients).outcomes
        if np.nanmin(labels) == np.nanmax(labels) and blank.mean() > tolerances.BLANK_OUTCOMES:
            said, subject = f"{said}, and says the same for all the rest.", ""
        elif finding := _unlike_the_rest(blank, risks[fitted.declared.headline].risk):
            said += finding
        elif blank.mean() > tolerances.BLANK_OUTCOMES:
            said += ", which is enough to bend every figure."
        elif _would_decide_the_verdict(labels, risks[outcome].risk):
            said += ". If those mean no, the model's risks are about right. Without them, they seem too low."
        else:
            continue
        text = f"{said} A blank is read as unknown, never as no or yes. Fill in the outcomes that are known."
        yield Question(kind="blank outcomes", text=text, subject=subject)


def months_without_events(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """At either end of a table, where outcomes were not recorded yet and a no stands for "not known"."""
    sample, outcome = data.samples[fitted.declared.name], fitted.declared.headline
    if outcome not in sample.labels:
        return
    months, labels = sample.context["month"].to_numpy(), sample.labels[outcome]
    dated = (months != "") & known(labels)
    with_events = months[dated & (labels == 1)]
    if len(with_events) < tolerances.FEWEST_EVENTS:
        return
    first, last = min(with_events), max(with_events)
    for when, rows in ((f"before {first}", dated & (months < first)), (f"after {last}", dated & (months > last))):
        if not rows.any():
            continue
        risks = Prediction(fitted, sample.patients).outcomes[outcome].risk
        share = risks[rows].sum() / risks[dated].sum()
        # The chance that every event fell in the other months.
        if share > tolerances.RATE_MOVED_BY_A_LOSS and (1 - share) ** len(with_events) < tolerances.P_VALUE / 10:
            header, expected = data.outcome_headers[outcome], len(with_events) * share / (1 - share)
            text = (
                f"None of the {rows.sum():,} patients {when} has the outcome in column {quoted(header)}, where the "
                f"other months suggest {expected:,.0f}. If their outcomes are not known, leave those rows out."
            )
            yield Question(kind="blank outcomes", text=text, subject=header)


def _would_decide_the_verdict(labels: Values, risks: Values) -> bool:
    """People leave a no blank far more often than a yes, and few risks are high enough to show it."""
    if np.isnan(labels).mean() < tolerances.RATE_MOVED_BY_A_LOSS:
        return False
    events, most = np.nansum(labels), tolerances.OBSERVED_EXPECTED[1]
    return bool(events / risks.sum() <= most < events / risks[known(labels)].sum())


def _unlike_the_rest(blank: Mask, risks: Values) -> str:
    if abs(risks[~blank].mean() / risks.mean() - 1) <= tolerances.RISK_MOVED_BY_A_LOSS:
        return ""
    # Mann and Whitney's test.
    area = auroc(blank.astype(float), risks)(np.ones(len(risks)))
    if not _is_beyond_chance(area - 0.5, (len(risks) + 1) / (12 * blank.sum() * (~blank).sum())):
        return ""
    return (
        f", who are {'more' if area > 0.5 else 'less'} ill than the rest: their mean risk is "
        f"{percent(risks[blank].mean())}, against {percent(risks[~blank].mean())}."
    )
