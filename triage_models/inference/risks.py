"""The risks of one setting's outcomes, for any number of patients."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.patients import Patients
from triage_models.inference.card import AddedRisk, OutcomeCard, Overlap
from triage_models.inference.encoding import ModelView
from triage_models.inference.fitted import FittedOutcome, FittedSetting
from triage_models.log_odds import probability

Z_95 = 1.959964


@dataclass(frozen=True)
class Risks:
    """One outcome."""

    fitted: FittedOutcome
    log_odds: Values
    """Infinite where a rule has decided the outcome."""
    borrowed: Values
    """The part of them that borrowed effects gave."""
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
        variance = np.maximum(a + b * z + c * z * z, 0) + (self.fitted.card.borrowed_error * self.borrowed) ** 2
        spread = Z_95 * np.sqrt(variance)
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


def calibrated(fitted: FittedOutcome, view: ModelView) -> Values:
    """The log-odds before the borrowed effects."""
    return fitted.card.intercept + fitted.card.slope * uncalibrated(fitted, view)


def with_borrowed(card: OutcomeCard, log_odds: Values, borrowed: Values) -> Values:
    return log_odds + borrowed * _share_that_counts(card.overlap, log_odds, borrowed)


def _share_that_counts(overlap: Overlap | None, log_odds: Values, borrowed: Values) -> Values:
    shares, rows = np.ones(len(log_odds)), borrowed > 0
    if overlap and rows.any():
        lift = overlap.root * _lift((overlap.at - log_odds[rows]) / overlap.root, borrowed[rows] / overlap.root)
        shares[rows] = lift / borrowed[rows]
    return shares


def _lift(gap: Values, effect: Values) -> Values:
    """What a score gains from the odds that `effect` adds to a patient who scores `gap` higher."""
    lift: Values = np.log1p(np.exp(gap) * np.expm1(effect))
    return lift


def risks_of(fitted: FittedOutcome, view: ModelView, *, explain: bool = False) -> Risks:
    """One outcome by itself: see `in_order`."""
    card = fitted.card
    if explain:
        risks = _explained(fitted, view)
    else:
        own = calibrated(fitted, view)
        log_odds = with_borrowed(card, own, borrowed_effects(fitted, view))
        risks = Risks(fitted, log_odds, log_odds - own)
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
    lift = _lift(view.effect(added.baseline) - score, together)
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
    baseline = card.intercept + card.slope * _curved(card, average).item()
    borrowed = view.effects(card.borrowed).T @ fitted.borrowed_to_bars
    borrowed *= _share_that_counts(card.overlap, baseline + bars.sum(axis=1), borrowed.sum(axis=1))[:, None]
    bars += borrowed
    for stand_in, rows in reversed(view.stood_in):
        if stand_in.input in fitted.bar_names and rows.any():
            bars[rows, column(stand_in.source)] += bars[rows, column(stand_in.input)]
            bars[rows, column(stand_in.input)] = 0
    return Risks(fitted, baseline + bars.sum(axis=1), borrowed.sum(axis=1), baseline, bars)


def in_order(fitted: FittedSetting, patients: Patients, risks: Mapping[str, Risks]) -> dict[str, Risks]:
    """A narrower outcome is held under a wider one, and a finding may decide an outcome.

    The headline never moves, and a hospital's own outcome never gives way to a shipped one, which a release may refit.
    """
    place = {name: place for place, name in enumerate(risks)}
    headline = fitted.declared.headline
    held: dict[str, Values] = {}
    for name in sorted(risks, key=lambda name: (risks[name].fitted.is_shipped, abs(place[name] - place[headline]))):
        log_odds = risks[name].log_odds
        for other in reversed(held) if name != headline else ():
            hold = np.minimum if place[name] < place[other] else np.maximum
            log_odds = hold(log_odds, held[other])
        held[name] = log_odds
    ordered = dict(risks)
    decided: list[Mask] = []
    for name in risks:
        if name != headline:
            decided += patients.meeting(fitted.declared.outcome(name).certain_when).values()
            ordered[name] = replace(risks[name], log_odds=np.where(patients.anyone_of(decided), np.inf, held[name]))
    return ordered
