"""Logistic regression with bounds, for effects that rise in straight lines between knots: worse is never better."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag
from scipy.optimize import Bounds, minimize

from triage_models.clinical.arrays import Values
from triage_models.log_odds import probability

Key = TypeVar("Key")
Link = Callable[[Values], tuple[Values, Values]]
"""From each patient's score to their log-odds, and the slope there."""


def climbed(values: Values, knots: Sequence[float] | Values) -> Values:
    """For each value, the share of each segment that it has passed; NaN for a blank. The knots may run either way.

    Its coefficients are the rises of the segments, so an effect is monotone if none of them is under zero.
    """
    edges = np.asarray(knots, dtype=np.float64)
    shares: Values = np.clip((values[:, None] - edges[:-1]) / np.diff(edges), 0, 1)
    return shares


@dataclass(frozen=True)
class Block:
    """Some columns of the regression, with what is believed of their coefficients."""

    columns: Values
    least: float | Values = -np.inf
    most: float | Values = np.inf
    ridge: float = 0
    roughness: float = 0
    """The penalty on the difference between neighbouring coefficients."""
    linked: bool = True
    """Otherwise it adds to the log-odds directly, and the link does not bend it."""

    @property
    def width(self) -> int:
        return int(self.columns.shape[1])

    @property
    def penalty(self) -> Values:
        steps = np.diff(np.eye(self.width), axis=0)
        penalty: Values = self.ridge * np.eye(self.width) + self.roughness * steps.T @ steps
        return penalty


def _straight(scores: Values) -> tuple[Values, Values]:
    return scores, np.ones_like(scores)


def fit_blocks(
    blocks: Mapping[Key, Block], labels: Values, *, weights: Values | float = 1.0, link: Link = _straight
) -> dict[Key, Values]:
    """Each block's coefficients. An intercept is a block like any other, and an offset is one that is bound to 1."""
    widths = [block.width for block in blocks.values()]
    matrix = sparse.hstack([sparse.csc_array(block.columns) for block in blocks.values()], format="csc")
    linked = np.repeat([block.linked for block in blocks.values()], widths)
    inside, outside = matrix[:, linked], matrix[:, ~linked]
    penalty = block_diag(*(block.penalty for block in blocks.values()))
    least = np.concatenate([np.broadcast_to(block.least, block.width) for block in blocks.values()])
    most = np.concatenate([np.broadcast_to(block.most, block.width) for block in blocks.values()])

    def loss(coefficients: Values) -> tuple[float, Values]:
        log_odds, slopes = link(inside @ coefficients[linked])
        log_odds = log_odds + outside @ coefficients[~linked]
        errors = weights * (probability(log_odds) - labels)
        gradient = penalty @ coefficients
        deviance = np.sum(weights * (np.logaddexp(0, log_odds) - labels * log_odds)) + coefficients @ gradient / 2
        gradient[linked] += inside.T @ (errors * slopes)
        gradient[~linked] += outside.T @ errors
        return deviance, gradient

    start = np.clip(0, least, most)
    best = minimize(loss, start, jac=True, bounds=Bounds(least, most), options={"maxcor": 30, "ftol": 1e-9})
    return dict(zip(blocks, np.split(best.x, np.cumsum(widths)[:-1]), strict=True))
