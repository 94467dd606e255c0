"""A smooth curve for each number, for the trees to start from.

Trees spend many splits on a steady gradient such as age's, and learn little of a test that few patients had. In cohorts
that were left out, curves with trees on top ranked better than either alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from triage_models.calculators.features import Feature, Term
from triage_models.clinical.arrays import Values, known
from triage_models.fitting.additive import Block, climbed, fit_blocks
from triage_models.fitting.learner import Learner, Rows

_SEGMENTS = 5
_FEWEST_VALUES = 400
_RIDGE_PENALTY = 2
_ROUGHNESS_PENALTY = 10


@dataclass(frozen=True)
class _Segments:
    """One feature's range, cut at its quantiles or into even steps."""

    feature: Feature
    knots: Values
    centred: Values
    """For each row and segment: how much of it the value has passed, less the mean of that. A blank is the mean."""
    mean: Values

    @classmethod
    def of(cls, feature: Feature, column: Values, even_steps: bool) -> "_Segments":
        values = column[known(column)]
        # Most patients are at the least value of FiO2, or of the distance beyond a limit.
        least = np.quantile(values, 0.005)
        above = [least, *values[values > least]]
        if even_steps:
            knots = np.linspace(least, np.quantile(above, 0.998), _SEGMENTS + 1)
        else:
            knots = np.quantile(above, np.linspace(0, 0.995, _SEGMENTS + 1))
        # Rounded, so that no knot is a patient's own value.
        knots = np.unique([float(f"{knot:.3g}") for knot in knots])
        shares = climbed(column, knots)
        mean = np.nanmean(shares, axis=0)
        return cls(feature, knots, np.nan_to_num(shares - mean), mean)

    def block(self, steepness: Values) -> Block:
        least, most = {1: (0, np.inf), -1: (-np.inf, 0), 0: (-np.inf, np.inf)}[self.feature.direction]
        return Block(self.centred * steepness[:, None], least, most, _RIDGE_PENALTY, _ROUGHNESS_PENALTY)

    def term(self, rises: Values) -> Term:
        log_odds = np.cumsum([0, *rises]) - self.mean @ rises
        return Term(self.feature, tuple(self.knots.tolist()), tuple(log_odds.round(4).tolist()))


def smooth_terms(features: Sequence[Feature], rows: Rows, learner: Learner) -> tuple[Term, ...]:
    """A penalised additive model, monotone where the features are, and scaled down to the learner's `smooth_share`."""
    curves = [
        _Segments.of(feature, column, learner.even_steps)
        for feature, column in zip(features, rows.features.T.astype(float), strict=True)
        if not feature.options and known(column).sum() >= _FEWEST_VALUES
    ]
    blocks: dict[Feature | str, Block] = {curve.feature: curve.block(rows.steepness) for curve in curves}
    blocks["marks"] = Block(rows.marks.toarray())
    blocks["settled"] = Block((rows.offset + rows.steepness * rows.terms)[:, None], least=1, most=1)
    # As for the trees, a steep cohort's patient has the same say as any other.
    rises = fit_blocks(blocks, rows.labels, weights=1 / (learner.masked_copies + 1) / rows.steepness**2)
    terms = (curve.term(learner.smooth_share * rises[curve.feature]) for curve in curves)
    return tuple(term for term in terms if any(term.log_odds))
