"""Discrimination and calibration, as functions of how often each patient is drawn.

scikit-learn's take weights too, but sort every resample again, which makes an interval some 20 times slower.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from triage_models.clinical.arrays import Values
from triage_models.fitting.calibration import calibration_line
from triage_models.log_odds import logit, probability

Statistic = Callable[[Values], Any]
"""Given a weight for each patient, a figure. Given a row of weights for each resample, a figure for each."""


def _by_rank(labels: Values, scores: Values) -> Callable[[Values], tuple[Values, Values]]:
    """The weight of those with the outcome, and of the others, at each score from the lowest."""
    rank = np.unique(scores, return_inverse=True)[1]
    events, others = (csr_array((each, rank, np.arange(len(rank) + 1))).T for each in (labels, 1 - labels))
    return lambda weights: ((events @ weights.T).T, (others @ weights.T).T)


def auroc(labels: Values, scores: Values) -> Statistic:
    """Ties count half."""
    by_rank = _by_rank(labels, scores)

    def area(weights: Values) -> Any:
        events, others = by_rank(weights)
        return (events * (others.cumsum(-1) - others / 2)).sum(-1) / (events.sum(-1) * others.sum(-1))

    return area


def average_precision(labels: Values, scores: Values) -> Statistic:
    by_rank = _by_rank(labels, -scores)

    def area(weights: Values) -> Any:
        events, others = by_rank(weights)
        return (events * events.cumsum(-1) / np.maximum((events + others).cumsum(-1), 1)).sum(-1) / events.sum(-1)

    return area


def macro_auroc(stages: Values, shares: Values) -> Statistic:
    """The mean over the stages of each against the rest. `shares` has a column for each."""
    areas = [auroc((stages == place).astype(float), column) for place, column in enumerate(shares.T)]
    return lambda weights: np.mean([area(weights) for area in areas], axis=0)


def observed_expected(labels: Values, risks: Values) -> Statistic:
    return lambda weights: weights @ labels / (weights @ risks)


def calibration_slope(labels: Values, risks: Values) -> Statistic:
    margins = logit(risks)
    design, start = np.stack([np.ones_like(margins), margins]), calibration_line(labels, margins)

    def slope(weights: Values) -> Any:
        """The steps of `calibration_line`, for every resample at once."""
        lines = np.broadcast_to(start, (*weights.shape[:-1], 2)).copy()
        for _ in range(100):
            risk = probability(lines @ design)
            curvature = ((weights * risk * (1 - risk))[..., None, :] * design) @ design.T + 1e-6 * np.eye(2)
            steps = np.linalg.solve(curvature, ((weights * (labels - risk)) @ design.T)[..., None])[..., 0]
            lines += steps / np.maximum(1, np.abs(steps).max(-1, keepdims=True))
            if np.abs(steps).max() < 1e-5:
                break
        return lines[..., 1]

    return slope
