"""One patient, in Python and over HTTP."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import xgboost
from numpy.typing import NDArray

from benchmarks.patients import as_typed, first_setting
from benchmarks.processes import post, serving
from benchmarks.report import Row, beside, faster, median
from benchmarks.sizes import Sizes
from triage_models.calculators import CALCULATORS
from triage_models.clinical.patient import read_patient
from triage_models.errors import InputError
from triage_models.inference.assess import assess
from triage_models.inference.encoding import ModelView

TURN = 20
"""Calls before the other side has its turn. Taking turns at each call would leave the processor's caches cold."""

Patient = dict[str, str]


def _milliseconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - start)


def _assess(calculator: str, patient: Patient) -> None:
    assess(calculator, models=None, **patient)


def _turns(patients: list[Patient]) -> Iterator[list[Patient]]:
    return (patients[start : start + TURN] for start in range(0, len(patients), TURN))


def _sparse(calculator: str, count: int) -> list[Patient]:
    """Age and three other inputs, drawn at random until they give a result."""
    patients, draw = as_typed(calculator, count, seed=1), random.Random(0)
    sparse: list[Patient] = []
    while len(sparse) < count:
        patient = patients[len(sparse)]
        kept = {name: patient[name] for name in ("age", *draw.sample(sorted(patient.keys() - {"age"}), 3))}
        try:
            _assess(calculator, kept)
        except InputError:
            continue
        sparse.append(kept)
    return sparse


def _boosters_and_features(calculator: str, patient: Patient) -> dict[xgboost.Booster, NDArray[np.float32]]:
    """Each booster once, though outcomes may share it."""
    columns, outcomes = read_patient(patient).columns, first_setting(calculator).outcomes.values()
    return {each.trees.booster(): ModelView(each.encoding, columns).matrix for each in outcomes if each.trees.stored}


def _contributions(features: dict[xgboost.Booster, NDArray[np.float32]]) -> None:
    for booster, row in features.items():
        booster.predict(xgboost.DMatrix(row, nthread=1), pred_contribs=True, validate_features=False)


def in_python(sizes: Sizes) -> Iterator[Row]:
    """`assess` against the stock forest with TreeExplainer, and against bare `pred_contribs`. Medians."""
    # Here, as shap takes seconds to import and no other part needs it in this process.
    from benchmarks.baselines import stock

    forest, explainer, _ = stock.fit()

    def explain_with_forest(row: object) -> None:
        forest.predict_proba(row)
        explainer(row)

    for calculator in CALCULATORS:
        kinds = {"full": as_typed(calculator, sizes.patients), "sparse": _sparse(calculator, sizes.patients)}
        for kind, patients in kinds.items():
            ours, bare, by_forest = [], [], []
            for seed, turn in enumerate(_turns(patients)):
                ours += [_milliseconds(_assess, calculator, patient) for patient in turn]
                ready = [_boosters_and_features(calculator, patient) for patient in turn]
                bare += [_milliseconds(_contributions, features) for features in ready if features]
                by_forest += [_milliseconds(explain_with_forest, stock.generated(1, 2 * seed + n)) for n in (1, 2)]
            yield faster(f"`assess`: {calculator}, {kind}", median(ours), "forest", median(by_forest))
            if bare:
                yield beside(f"`assess` and its trees: {calculator}, {kind}", median(ours), "bare", median(bare))


def over_http(sizes: Sizes) -> Iterator[Row]:
    """`POST /api/v1/assess` on a kept-alive connection, against an empty route plus `assess`. Medians."""
    with serving("ours") as server, serving("echo") as echo:
        for calculator in CALCULATORS:
            with server.connect() as to_ours, echo.connect() as to_echo:
                sides = (
                    partial(post, to_ours, f"/api/v1/assess/{calculator}"),
                    partial(post, to_echo, "/empty"),
                    partial(_assess, calculator),
                )
                times: list[list[float]] = [[] for _ in sides]
                for turn in _turns(as_typed(calculator, sizes.patients, seed=2)):
                    for side, samples in zip(sides, times, strict=True):
                        samples += [_milliseconds(side, patient) for patient in turn]
            ours, empty, direct = map(median, times)
            yield beside(f"HTTP: {calculator}", ours, "empty route + `assess`", empty + direct)
