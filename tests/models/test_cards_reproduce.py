"""The shipped models and their cards are what the cohorts give. Figures are recomputed with scikit-learn."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from triage_models.calculators import CALCULATORS
from triage_models.evaluation.hold_out import Report
from triage_models.evaluation.performance import STAGES
from triage_models.inference.library import load_model
from triage_models.inference.prediction import Prediction

pytestmark = pytest.mark.refits
each_calculator = pytest.mark.parametrize("calculator", CALCULATORS)


@each_calculator
def test_the_shipped_model_is_the_one_that_the_recipe_makes(calculator, refit):
    for findings in refit(calculator):
        shipped = load_model(calculator).settings[findings.fitted.declared.name]
        patients = findings.study.sample.patients
        for name, risks in Prediction(findings.fitted, patients).outcomes.items():
            assert Prediction(shipped, patients).outcomes[name].risk == pytest.approx(risks.risk, abs=1e-3)


@each_calculator
def test_scikit_learn_finds_each_figure_of_the_card(calculator, refit):
    for findings in refit(calculator):
        stated = load_model(calculator).settings[findings.fitted.declared.name].performance
        by_name = {held.name: held for held in findings.held_outs}
        variants = {report.variant: report.view for each in findings.study.hold_outs for report in each.reports}
        assert len(stated) == len(findings.fitted.performance) > 0
        for figures in stated:
            name = max((name for name in by_name if figures.hold_out.startswith(name)), key=len)
            held, variant = by_name[name], figures.hold_out.removeprefix(name).removeprefix(", ")
            report = Report(figures.outcome, variant, variants[variant])
            risks, labels = held.predict(report.view(held.sample)), held.sample.labels
            assert figures.resampled == ("hospitals" if held.by_hospital else "patients")
            assert figures.auroc.low < figures.auroc.value < figures.auroc.high
            if report.outcome == STAGES:
                stage = labels["c_or_worse"] + labels["d"]
                shares = np.column_stack([risks[name] for name in ("AB", "C", "D")])[~np.isnan(stage)]
                macro = roc_auc_score(stage[~np.isnan(stage)], shares, multi_class="ovr")
                assert figures.auroc.value == pytest.approx(macro, abs=1e-3)
                continue
            rows = held.at_risk(report.outcome)
            had, risk = labels[report.outcome][rows], risks[report.outcome][rows]
            slope = LogisticRegression(C=np.inf, tol=1e-8).fit(logit(risk)[:, None], had).coef_.item()
            assert (figures.patients, figures.events) == (len(had), had.sum())
            assert figures.auroc.value == pytest.approx(roc_auc_score(had, risk), abs=1e-3)
            assert figures.slope.value == pytest.approx(slope, abs=0.01)
            assert figures.observed_expected.value == pytest.approx(had.sum() / risk.sum(), abs=0.01)
            for comparison in figures.comparisons:
                score = held.scores[comparison.score][rows]
                has = ~np.isnan(score)
                assert comparison.auroc.value == pytest.approx(roc_auc_score(had[has], score[has]), abs=1e-3)
                assert comparison.model_auroc.value == pytest.approx(roc_auc_score(had[has], risk[has]), abs=1e-3)


@each_calculator
def test_no_held_out_patient_was_learned_from(calculator, refit):
    for findings in refit(calculator):
        study, taught = findings.study, []
        spy = SimpleNamespace(fit=lambda sample, taught=taught, fitted=findings.fitted: taught.append(sample) or fitted)
        sample = replace(study.sample, context=study.sample.context.assign(row=range(study.sample.size)))
        for hold_out in study.hold_outs:
            taught.clear()
            tested = hold_out.run(spy, sample).sample.context
            assert len(tested) and tested["row"].is_unique
            for fold, each in enumerate(taught):
                assert set(each.context["row"]).isdisjoint(tested["row"][tested["fold"] == fold])


def moves_from_a_blank(held):
    """By input and outcome: how far the mean risk moves when that input is blanked for everyone."""
    before, moves = held.risks, {}
    for name in sorted(held.fits[0].sources.intersection(held.sample.patients.entered) - {"age"}):
        after = held.predict(held.sample.without(name))
        moves |= {(name, key): abs(after[key].mean() / before[key].mean() - 1) for key in held.fits[0].outcomes}
    return moves


# Where a blank moves it by a tenth or more, and by how much at most. docs/models/method.md states these.
LARGER_MOVES = {
    "adults": {"complaint": 0.25},
    "children": {"complaint": 0.25},
    "ed": {"sbp": 0.115},
    "major": {"gcs": 0.33, "icd10": 0.29, "mechanism": 0.12},
}


# The COVID-19 calculators have this test in test_covid.py.
@pytest.mark.parametrize("calculator", ["critical-illness", "trauma"])
def test_blanking_one_input_moves_the_mean_risk_by_under_a_tenth_or_as_stated(calculator, refit):
    for findings in refit(calculator):
        most = LARGER_MOVES[findings.fitted.declared.name]
        for held in (each for each in findings.held_outs if each.name not in findings.study.foreign):
            moves = moves_from_a_blank(held)
            assert {what: move for what, move in moves.items() if move >= most.get(what[0], 0.1)} == {}, held.name
