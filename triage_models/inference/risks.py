"""The risks of one setting's outcomes, for any number of patients."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from triage_models.calculators.declaration import Borrowed
from triage_models.clinical.arrays import Values, first_known
from triage_models.inference.card import OutcomeCard
from triage_models.inference.features import ModelView
from triage_models.inference.model import FittedSetting, Trees

Z_95 = 1.959964


def probability(log_odds: Values) -> Values:
    risks: Values = 1 / (1 + np.exp(-log_odds))
    return risks


@dataclass(frozen=True)
class Risks:
    """One outcome."""

    card: OutcomeCard
    log_odds: Values
    """Infinite where a rule has decided the outcome."""
    baseline: float | None = None
    contributions: NDArray[np.float64] | None = None
    """Log-odds, one column for each of the setting's `bar_names`. Only when an explanation was asked for."""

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
        a, b, c = self.card.variance
        z = np.minimum(self.log_odds, 30)
        spread = Z_95 * np.sqrt(np.maximum(a + b * z + c * z * z, 0))
        return probability(self.log_odds - spread), probability(self.log_odds + spread)


def borrowed_effects(terms: Iterable[Borrowed], view: ModelView) -> dict[str, Values]:
    """Log-odds by input. A blank adds nothing."""
    return {term.input: first_known(np.interp(view[term.input], term.values, term.log_odds), 0) for term in terms}


def risks_of(
    fitted: FittedSetting, view: ModelView, *, explain: bool = False, headline_only: bool = False
) -> dict[str, Risks]:
    """Calibrated risks by outcome, from the narrowest, with nested outcomes in order and the rules applied."""
    features = view.features(fitted.card.features, fitted.card.weights)
    borrowed = borrowed_effects(fitted.card.borrowed, view)
    matrix = Trees.matrix(features) if explain else None
    names = [outcome.name for outcome in fitted.declared.outcomes if outcome.name in fitted.trees]
    risks = {}
    for name in [fitted.declared.headline] if headline_only else names:
        card, trees = fitted.card.outcomes[name], fitted.trees[name]
        if matrix is None:
            risks[name] = Risks(card, card.intercept + card.slope * trees.margins(features) + sum(borrowed.values()))
            continue
        values = card.slope * trees.shap_values(matrix)
        bars = _bars(fitted, view, values[:, :-1], borrowed)
        baseline = card.intercept + values[0, -1].item()
        risks[name] = Risks(card, baseline + bars.sum(axis=1), baseline, bars)
    if fitted.backstop and (rows := fitted.beyond_its_cohort(view.patients)).any():
        theirs = ModelView.of(fitted.calculator, view.patients.take(rows))
        (floor,) = risks_of(fitted.backstop, theirs, headline_only=True).values()
        log_odds = risks[fitted.declared.headline].log_odds
        log_odds[rows] = np.maximum(log_odds[rows], floor.log_odds)
    return risks if headline_only else _in_order(fitted, view, risks)


def _bars(fitted: FittedSetting, view: ModelView, values: Values, borrowed: dict[str, Values]) -> Values:
    bars, column = values @ fitted.features_to_bars, fitted.bar_names.index
    for name, log_odds in borrowed.items():
        bars[:, column(name)] += log_odds
    for name, stand_in, rows in reversed(view.stood_in):
        if name in fitted.bar_names and rows.any():
            bars[rows, column(stand_in)] += bars[rows, column(name)]
            bars[rows, column(name)] = 0
    return bars


def _in_order(fitted: FittedSetting, view: ModelView, risks: dict[str, Risks]) -> dict[str, Risks]:
    """The headline stays as fitted. A narrower outcome is held under it, and a wider one over it."""
    names = list(risks)
    headline = names.index(fitted.declared.headline)
    for place in reversed(range(headline)):
        narrower, wider = risks[names[place]], risks[names[place + 1]]
        risks[names[place]] = replace(narrower, log_odds=np.minimum(narrower.log_odds, wider.log_odds))
    for place in range(headline + 1, len(names)):
        narrower, wider = risks[names[place - 1]], risks[names[place]]
        declared, patients = fitted.declared.outcome(names[place]), view.patients
        log_odds = np.maximum(narrower.log_odds, wider.log_odds)
        for rows in patients.meeting(declared.no_wider_when).values():
            log_odds = np.where(rows, narrower.log_odds, log_odds)
        for rows in patients.meeting(declared.certain_when).values():
            log_odds = np.where(rows, np.inf, log_odds)
        risks[names[place]] = replace(wider, log_odds=log_odds)
    return risks
