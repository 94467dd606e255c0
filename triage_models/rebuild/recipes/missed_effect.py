"""Weighing a finding beside a finished model, on the few visits that had it."""

import numpy as np
from scipy.optimize import minimize_scalar

from triage_models.fitting.sample import Sample
from triage_models.inference.encoding import ModelView
from triage_models.inference.fitted import FittedOutcome
from triage_models.inference.risks import borrowed_effects, calibrated, with_borrowed

LARGEST = 10
# Set, for all such effects alike: most rest on a few dozen to a few hundred visits.
ERROR = 0.2
_RIDGE = 0.3


def missed_effect(fitted: FittedOutcome, outcome: str, *visits: Sample) -> float:
    """The borrowed effect that the model lacks to be right for these visits: never under zero, and shrunk a little."""
    views = [ModelView(fitted.encoding, each.patients) for each in visits]
    own = np.concatenate([calibrated(fitted, view) for view in views])
    borrowed = np.concatenate([borrowed_effects(fitted, view) for view in views])
    labels = np.concatenate([each.labels[outcome] for each in visits])

    def loss(effect: float) -> float:
        log_odds = with_borrowed(fitted.card, own, borrowed + effect)
        return float(np.sum(np.logaddexp(0, log_odds) - labels * log_odds) + _RIDGE * effect**2 / 2)

    return round(float(minimize_scalar(loss, bounds=(0, LARGEST)).x), 3)
