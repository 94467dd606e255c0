"""Each injury's weight: the injury tables', moved as far as our own patients show that it should be."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from triage_models.clinical.arrays import Values, first_known, known
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.patients import Patients
from triage_models.inference.evidence import FEWEST_PATIENTS
from triage_models.inference.weights import Weights

# Our cohorts are small beside the tables, so a grave injury's weight is expected to move by a sixth or so.
_PENALTY = 30
# Some flagged injuries, such as a stab into the chest, are seldom the main diagnosis of those whom they kill.
_LEAST_IF_FLAGGED = 0.08
# The tables take no account of age, and a femoral shaft is broken mostly by the young. Both cohorts weigh it higher.
_LEAST_FOR_A_FEMUR = 0.12
# So is a tibia or a lumbar vertebra. They put an old patient to bed, and are taken to weigh as a broken humerus does.
_LEAST_IF_BEDRIDDEN = 0.035
# The tables hold few large burns, and their weights rise in fits and starts. These follow the revised Baux score.
_BY_TENTHS_BURNT = 0.37 * np.arange(10) ** 1.2
# A longer code keeps a weight of its own only where it differs from its parent's by this share.
_WORTH_KEEPING = 0.05


def cohort_weights(tables: pd.DataFrame, cohorts: Sequence[tuple[Patients, Values]]) -> pd.Series:
    """For each code of `table_weights`. Each cohort is its patients, and who fared badly.

    A share of survivors blames a scalp wound for the brain injury under it. That part of each weight is what they move.
    """
    keys = [_keys(*row) for row in tables[["family", "nature", "flagged"]].itertuples(index=False)]
    by_code = dict(
        zip(tables.index, zip(keys, tables["by_survival"], tables["by_regression"], strict=True), strict=True)
    )

    def shares_and_burden(injuries: Injuries) -> tuple[Counter[str], float]:
        """A small change in a weight changes the log of the burden by that weight's share of it."""
        rows = [by_code.get(injury.full_code[:4]) or by_code[injury.category] for injury in injuries.codes]
        burden = sum(by_survival + by_regression for _, by_survival, by_regression in rows)
        shares: Counter[str] = Counter()
        for own_keys, by_survival, _ in rows:
            shares.update({key: freedom * by_survival / burden for key, freedom in own_keys.items()})
        return shares, burden

    shares: list[Counter[str]] = []
    covariates, labels = [], []
    for everyone, outcome in cohorts:
        rows = everyone.known("icd10") & known(outcome)
        patients = everyone.take(rows)
        column = patients["icd10"]
        own_shares, burdens = zip(*(shares_and_burden(column.entries[place]) for place in column.index), strict=True)
        shares += own_shares
        covariates.append(_covariates(patients, np.array(burdens)))
        labels.append(outcome[rows])

    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(shares)
    common = matrix.getnnz(axis=0) >= FEWEST_PATIENTS
    # Scaled up, so that the penalty leaves the covariates alone.
    columns = sparse.hstack([matrix[:, common], 10 * sparse.block_diag(covariates)], format="csr")
    regression = LogisticRegression(C=1 / _PENALTY, solver="newton-cg").fit(columns, np.concatenate(labels))
    moves = dict(zip(vectorizer.get_feature_names_out()[common], regression.coef_[0], strict=False))
    factors = np.exp([sum(moves.get(key, 0) * freedom for key, freedom in own.items()) for own in keys])
    weights = tables["by_survival"] * factors + tables["by_regression"]
    burns = weights.filter(regex="^T3[12][1-9]").index
    weights[burns] *= _BY_TENTHS_BURNT[burns.str[3].astype(int)] / weights[burns.str[:4]].to_numpy()
    least = np.select(
        [weights.index.str.startswith("S72"), tables["flagged"], weights.index.str.match("S320|S821|S822")],
        [_LEAST_FOR_A_FEMUR, _LEAST_IF_FLAGGED, _LEAST_IF_BEDRIDDEN],
    )
    return weights.clip(lower=least)


def _keys(family: str, nature: str, flagged: bool) -> dict[str, float]:
    """What may move a code's weight, and how freely."""
    if nature == "burn":
        # A larger burn must weigh more, and TITCO's extents are partly model-labelled.
        return {}
    # The cohorts hold thousands of minor injuries, and those are the ones that the tables overrate.
    return {family: 1} if flagged else {family: 2, nature: 4}


def _covariates(patients: Patients, burdens: Values) -> Values:
    coma, shock = first_known(15 - patients["gcs"], 3) / 6, np.fmax(110 - patients["sbp"], 0) / 40
    columns = np.ones(patients.size), np.log(burdens), np.minimum(burdens, 8) / 4, patients["age"] / 30, coma, shock
    return np.column_stack(columns)


def by_prefix(weights: pd.Series) -> Weights:
    """The fewest starts of codes that give these weights. `weights` is in the order of its codes."""
    kept: dict[str, float] = {}
    for code, weight in zip(weights.index, weights, strict=True):
        inherited = next((kept[code[:length]] for length in range(len(code), 2, -1) if code[:length] in kept), 0)
        if abs(weight - inherited) > _WORTH_KEEPING * weight:
            kept[code] = float(f"{weight:.3g}")
    return Weights(codes=kept)
