"""The risks of one setting's outcomes, for any number of patients."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from triage_models.calculators.declaration import Setting
from triage_models.clinical.arrays import Values
from triage_models.clinical.patients import Patients
from triage_models.inference.card import AddedRisk, OutcomeCard
from triage_models.inference.encoding import ModelView
from triage_models.inference.fitted import FittedOutcome
from triage_models.log_odds import probability

Z_95 = 1.959964


@dataclass(frozen=True)
class Risks:
    """One outcome."""

    fitted: FittedOutcome
    log_odds: Values
    """Infinite where a rule has decided the outcome."""
    baseline: float | None = None
    contributions: Values | None = None
    """Log-odds, one column for each of the outcome's `bar_names`. Only when an explanation was asked for."""

    @property
    def held(self) -> Values:
        """The log-odds that no input accounts for, where the risk was held to another."""
        assert self.baseline is not None and self.contributions is not None
        rest: Values = self.log_odds - self.baseline - self.contributions.sum(axis=1)
        return rest.round(9)

    @cached_property
    def risk(self) -> Values:
        return probability(self.log_odds)

    @property
    def interval(self) -> tuple[Values, Values]:
        a, b, c = self.fitted.card.variance
        z = np.minimum(self.log_odds, 30)
        spread = Z_95 * np.sqrt(np.maximum(a + b * z + c * z * z, 0))
        return probability(self.log_odds - spread), probability(self.log_odds + spread)


def uncalibrated(fitted: FittedOutcome, view: ModelView) -> Values:
    """What the card's slope multiplies."""
    score = view.margins(fitted.trees) + view.effects(fitted.card.terms).sum(axis=0)
    if fitted.card.blank_offsets:
        score += np.isnan(view.matrix) @ fitted.blank_offsets
    if fitted.card.added_risk:
        score += _lifts(fitted.card.added_risk, view, score).sum(axis=0)
    return _curved(fitted.card, score)


def borrowed_effects(fitted: FittedOutcome, view: ModelView) -> Values:
    effects: Values = view.effects(fitted.card.borrowed).sum(axis=0)
    return effects


def risks_of(fitted: FittedOutcome, view: ModelView, *, explain: bool = False) -> Risks:
    """One outcome by itself: see `in_order`."""
    card = fitted.card
    if explain:
        risks = _explained(fitted, view)
    else:
        risks = Risks(fitted, card.intercept + card.slope * uncalibrated(fitted, view) + borrowed_effects(fitted, view))
    if card.lower_bound and fitted.lower_bound:
        grave = re.compile(card.lower_bound.codes)
        if (rows := view.patients[card.lower_bound.input].any(lambda injury: grave.match(injury.full_code))).any():
            least = risks_of(fitted.lower_bound, ModelView(fitted.lower_bound.encoding, view.patients.take(rows)))
            risks.log_odds[rows] = np.maximum(risks.log_odds[rows], least.log_odds)
    return risks


def _lifts(added: AddedRisk, view: ModelView, score: Values) -> Values:
    """How far the added risk lifts the score, shared among its signs: a row for each."""
    signs = view.effects(added.signs)
    together = signs.sum(axis=0)
    lift = np.log1p(np.exp(view.effect(added.baseline) - score) * np.expm1(together))
    shares: Values = signs * (lift / np.maximum(together, 1e-9))
    return shares


def _curved(card: OutcomeCard, score: Values) -> Values:
    return np.interp(score, card.curve.scores, card.curve.log_odds) if card.curve else score


def _explained(fitted: FittedOutcome, view: ModelView) -> Risks:
    card, column = fitted.card, fitted.bar_names.index
    values = view.shap_values(fitted.trees)
    bars = (values[:, :-1] + np.isnan(view.matrix) * fitted.blank_offsets) @ fitted.features_to_bars
    bars += view.effects(card.terms).T @ fitted.terms_to_bars
    average = values[:1, -1]
    if added := card.added_risk:
        for sign, lift in zip(added.signs, _lifts(added, view, average + bars.sum(axis=1)), strict=True):
            bars[:, column(sign.input)] += lift
    if card.curve:
        # Each bar keeps its share of the way from the average patient to this one.
        moved = bars.sum(axis=1)
        moved[np.abs(moved) < 1e-9] = 1e-9
        bars *= ((_curved(card, average + moved) - _curved(card, average)) / moved)[:, None]
    bars *= card.slope
    bars += view.effects(card.borrowed).T @ fitted.borrowed_to_bars
    for stand_in, rows in reversed(view.stood_in):
        if stand_in.input in fitted.bar_names and rows.any():
            bars[rows, column(stand_in.source)] += bars[rows, column(stand_in.input)]
            bars[rows, column(stand_in.input)] = 0
    baseline = card.intercept + card.slope * _curved(card, average).item()
    return Risks(fitted, baseline + bars.sum(axis=1), baseline, bars)


def in_order(setting: Setting, patients: Patients, risks: dict[str, Risks]) -> dict[str, Risks]:
    """The headline stays as fitted. A narrower outcome is held under it, and a wider one over it."""
    names = list(risks)
    headline = names.index(setting.headline)
    for place in reversed(range(headline)):
        narrower, wider = risks[names[place]], risks[names[place + 1]]
        risks[names[place]] = replace(narrower, log_odds=np.minimum(narrower.log_odds, wider.log_odds))
    for place in range(headline + 1, len(names)):
        narrower, wider = risks[names[place - 1]], risks[names[place]]
        declared = setting.outcome(names[place])
        log_odds = np.maximum(narrower.log_odds, wider.log_odds)
        for rows in patients.meeting(declared.certain_when).values():
            log_odds = np.where(rows, np.inf, log_odds)
        risks[names[place]] = replace(wider, log_odds=log_odds)
    return risks
