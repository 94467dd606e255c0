"""Running a scikit-learn learner on patients, in the way that the papers did."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from triage_models.calculators.declaration import Calculator
from triage_models.calculators.features import Feature
from triage_models.clinical.arrays import Values, first_known
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.code_lists import CodeListColumn, items_of
from triage_models.clinical.patients import Patients
from triage_models.clinical.variables import Choice, Text
from triage_models.fitting.item_weights import lineage
from triage_models.inference.encoding import Encoding, ModelView, features_of
from triage_models.inference.evidence import FEWEST_PATIENTS
from triage_models.log_odds import probability

IMPUTATION = (
    "Settings are fixed, not tuned. A blank takes the training patients' median, with no mark that it was blank. A "
    "learner can still recognize that median, or an empty list of codes; this model is built to ignore both."
)
POOLING = "The paper's learners get the five cohorts as one. This model gives each cohort an intercept."


@dataclass(frozen=True)
class Split:
    calculator: Calculator
    taught: Patients
    labels: Values
    """Of the taught: 0 or 1, or the stage's place."""
    tested: Patients


Contender = Callable[[Split], Values]
"""Gives the tested patients a score, in which higher is worse; or, for stages, a column of shares for each."""


@dataclass(frozen=True)
class Fitted:
    """A contender that is a scikit-learn classifier."""

    estimator: Any
    inputs: Sequence[str]
    balanced: bool = False
    """Whether the classes are weighted to count equally."""

    def __call__(self, split: Split) -> Values:
        taught, tested = encoded(split, self.inputs)
        weights = {"sample_weight": compute_sample_weight("balanced", split.labels)} if self.balanced else {}
        with warnings.catch_warnings():
            # A fixed number of epochs is part of a network's settings.
            warnings.simplefilter("ignore", ConvergenceWarning)
            estimator = clone(self.estimator).fit(taught, split.labels.astype(int), **weights)
        if not hasattr(estimator, "predict_proba"):
            return probability(np.asarray(estimator.decision_function(tested)))
        shares: Values = estimator.predict_proba(tested).astype(float)
        return shares[:, 1] if shares.shape[1] == 2 else shares


def encoded(split: Split, inputs: Sequence[str]) -> tuple[Any, Any]:
    """The taught and the tested as matrices, by medians, scales and lists of codes that come from the taught alone."""
    encoding = Encoding.of(split.calculator)
    views = [ModelView(encoding, patients) for patients in (split.taught, split.tested)]
    present = [name for name in inputs if views[0].known(name).any()]
    listed = [name for name in present if isinstance(VARIABLES[name], Text)]
    # A vital stays one number: splitting it at the usual range is the shipped design's, and no paper's.
    columns = [
        column
        for name in present
        if name not in listed
        for column in (features_of([name]) if isinstance(VARIABLES[name], Choice) else [Feature(name)])
    ]
    blocks = []
    if columns:
        taught, tested = (np.column_stack([view.feature(column) for column in columns]) for view in views)
        scaler = make_pipeline(SimpleImputer(strategy="median"), StandardScaler()).fit(taught)
        blocks.append((scaler.transform(taught), scaler.transform(tested)))
    if not listed:
        return blocks[0]
    for name in listed:
        counter = CountVectorizer(analyzer=list, binary=True, min_df=FEWEST_PATIENTS, dtype=np.float32)
        blocks.append((counter.fit_transform(_keys(views[0][name])), counter.transform(_keys(views[1][name]))))
    taught, tested = (hstack([csr_matrix(block) for block in side], "csr") for side in zip(*blocks, strict=True))
    return taught, tested


def _keys(column: CodeListColumn) -> list[list[str]]:
    by_entry = [*([lineage(item)[0] for item in items_of(entry)] for entry in column.entries), []]
    return [by_entry[place] for place in column.index]


def triage_level(split: Split) -> Values:
    """A contender: the nurse's level alone. Level 1 scores 0, and level 5 scores -4."""
    return -first_known(split.tested["triage_level"], np.nanmedian(split.taught["triage_level"]))
