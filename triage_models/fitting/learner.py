"""Growing one monotone booster on randomly masked copies of the patients."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.patients import Patients
from triage_models.log_odds import probability

SEED = 20_200_311


@dataclass(frozen=True)
class Learner:
    depth: int = 3
    rounds: int = 300
    learning_rate: float = 0.05
    min_child_weight: float = 1
    """XGBoost's min_child_weight: roughly the fewest events in a leaf."""
    reg_lambda: float = 20
    feature_share: float = 0.3
    masked_copies: int = 3
    smooth_share: float = 0
    """How much of a smooth additive fit the trees start from."""
    even_steps: bool = False
    """Whether its knots are evenly spaced. Quantiles suit skewed blood tests. Where most patients are well, they
    crowd round the usual range, so that a vital's effect starts too steeply and ends too soon."""
    marks_blanks: bool = True
    """Whether what a record lacks gets an effect of its own: see `record_marks`. It guards a hospital's own fit. Where
    cohorts with different inputs are pooled, it costs ranking."""
    steepness: Mapping[str, float] = field(default_factory=dict)
    """How much steeper than the model's a cohort's gradients are. Such a cohort teaches their shape, not their size."""
    item_penalty: float = 2
    """The ridge penalty on the weights of injuries and complaints."""


def masked_copies(patients: Patients, copies: int, rng: np.random.Generator) -> tuple[Patients, NDArray[np.intp]]:
    """The patients as they are, then copies with entries blanked at random; and each row's original.

    Among the copies a blank means only "not entered". Each row has its own rate of blanks, so that nearly empty forms
    are learned too.
    """
    originals = np.tile(np.arange(patients.size), copies + 1)
    rate = rng.beta(1, 1.6, len(originals))
    rate[: patients.size] = 0
    blanks = {name: rng.random(len(originals)) < rate for name in sorted(patients.entered) if name != "age"}
    return patients.take(originals).blanking(blanks), originals


def record_marks(cohort: NDArray[np.intp], lacking: Sequence[Mask]) -> csr_matrix:
    """What a record shows that the bedside does not: its cohort, and within that, which entries it lacks.

    These go with the outcome (the dying never reach CT), so they get effects of their own, which are then thrown away.
    The trees are left to learn a blank from the masked copies alone.
    """
    marks = []
    for inside in (cohort == each for each in range(cohort.max() + 1)):
        marks += [inside, *(inside & rows for rows in lacking if 0 < rows[inside].mean() < 1)]
    return csr_matrix(np.array(marks).T, dtype=float)


@dataclass(frozen=True)
class Rows:
    """What a booster learns from."""

    features: NDArray[np.float32]
    labels: Values
    offset: Values
    """Log-odds that are settled already: borrowed effects."""
    terms: Values
    """What is added to the trees' margin, before the steepness."""
    marks: csr_matrix
    steepness: Values

    def take(self, rows: Mask) -> "Rows":
        return Rows(*(column[rows] for column in vars(self).values()))


def grow(rows: Rows, constraints: Sequence[int], learner: Learner, start: xgboost.Booster | None) -> xgboost.Booster:
    """Fit log-odds = the record's marks + the cohort's steepness * the trees, taking turns between the two."""
    weight = 1 / (learner.masked_copies + 1)
    effects = np.zeros(rows.marks.shape[1])
    settled, turns = rows.offset, count()

    def gradients(margins: NDArray[np.float32], _: xgboost.DMatrix) -> tuple[Values, Values]:
        nonlocal effects, settled
        grown = rows.steepness * (margins + rows.terms)
        # Newton steps for the marks: to convergence before the first tree, and now and then after it.
        turn = next(turns)
        steps = 10 if turn == 0 else 1 if turn % 5 == 0 else 0
        for _step in range(steps):
            risk = probability(settled + grown)
            curvature = (rows.marks.T @ rows.marks.multiply((risk * (1 - risk))[:, None])).toarray()
            effects -= np.linalg.solve(curvature + np.eye(len(effects)), rows.marks.T @ (risk - rows.labels) + effects)
            settled = rows.offset + rows.marks @ effects
        risk = probability(settled + grown)
        # Dividing by the steepness gives a steep cohort's patient the same say as any other.
        return weight * (risk - rows.labels) / rows.steepness, weight * risk * (1 - risk)

    parameters = {
        "max_depth": learner.depth,
        "eta": learner.learning_rate,
        "min_child_weight": learner.min_child_weight,
        "lambda": learner.reg_lambda,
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
