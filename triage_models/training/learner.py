"""Growing one monotone booster on randomly masked copies of the patients."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import xgboost
from numpy.typing import NDArray

from triage_models.clinical.arrays import Values
from triage_models.clinical.patients import Patients
from triage_models.inference.risks import probability

SEED = 20_200_311


@dataclass(frozen=True)
class Learner:
    depth: int = 3
    rounds: int = 250
    learning_rate: float = 0.05
    least_leaf: float = 3
    """XGBoost's min_child_weight: roughly the fewest events in a leaf."""
    shrinkage: float = 20
    feature_share: float = 0.5
    masked_copies: int = 4
    steepness: Mapping[str, float] = field(default_factory=dict)
    """How much steeper than the model's a cohort's gradients are. Such a cohort teaches their shape, not their size."""
    taught_by: Mapping[str, str] = field(default_factory=dict)
    """Outcomes too rare for trees of their own, each with the outcome whose trees it is calibrated on."""
    item_penalty: float = 2
    """The ridge penalty on the weights of injuries and complaints."""


def masked_copies(patients: Patients, copies: int, rng: np.random.Generator) -> tuple[Patients, NDArray[np.intp]]:
    """The patients as they are, then copies with entries blanked at random; and each row's original.

    In a cohort a blank marks the hospital, or death. Among the copies it means only "not entered". Each row has its own
    rate of blanks, so that nearly empty forms are learned too.
    """
    originals = np.tile(np.arange(patients.size), copies + 1)
    rate = rng.beta(1, 1.6, len(originals))
    rate[: patients.size] = 0
    blanks = {name: rng.random(len(originals)) < rate for name in sorted(patients.entered) if name != "age"}
    return patients.take(originals).blanking(blanks), originals


@dataclass(frozen=True)
class Rows:
    """What a booster learns from."""

    features: NDArray[np.float32]
    labels: Values
    offset: Values
    """Log-odds that are settled already: borrowed effects."""
    cohort: NDArray[np.intp]
    steepness: Values

    def take(self, rows: NDArray[np.bool_]) -> "Rows":
        return Rows(*(column[rows] for column in vars(self).values()))


def grow(rows: Rows, constraints: Sequence[int], learner: Learner, start: xgboost.Booster | None) -> xgboost.Booster:
    """Fit log-odds = the cohort's intercept + its steepness * the trees. The intercepts are refitted each round."""
    weight = 1 / (learner.masked_copies + 1)
    rates = (np.bincount(rows.cohort, rows.labels) + 0.5) / (np.bincount(rows.cohort) + 1)
    intercepts = np.log(rates / (1 - rates))

    def gradients(margins: NDArray[np.float32], _: xgboost.DMatrix) -> tuple[Values, Values]:
        risk = probability(intercepts[rows.cohort] + rows.steepness * margins + rows.offset)
        error, curvature = risk - rows.labels, risk * (1 - risk)
        step = np.bincount(rows.cohort, error) / (np.bincount(rows.cohort, curvature) + 1)
        intercepts[:] -= np.clip(step, -1, 1)
        # Dividing by the steepness gives a steep cohort's patient the same say as any other.
        return weight * error / rows.steepness, weight * curvature

    parameters = {
        "max_depth": learner.depth,
        "eta": learner.learning_rate,
        "min_child_weight": learner.least_leaf,
        "lambda": learner.shrinkage,
        "colsample_bynode": learner.feature_share,
        "monotone_constraints": tuple(constraints),
        "max_bin": 64,
        "base_score": 0.0,
        "nthread": 1,
        "seed": SEED,
        "disable_default_eval_metric": True,
    }
    matrix = xgboost.DMatrix(rows.features, nthread=1)
    return xgboost.train(parameters, matrix, learner.rounds, obj=gradients, xgb_model=start)
