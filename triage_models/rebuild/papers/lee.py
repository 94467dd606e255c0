"""Lee et al.: AdaBoost on three sets of inputs, against ICISS and the triage level."""

from functools import cached_property

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from xgboost import XGBClassifier

from triage_models.clinical.arrays import Mask, Values, first_known
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.scores.trauma import ICISS
from triage_models.evaluation.hold_out import Report
from triage_models.evaluation.study import Study
from triage_models.fitting.learner import SEED
from triage_models.inference.evidence import FEWEST_PATIENTS
from triage_models.inference.paper_comparison import PaperComparison
from triage_models.rebuild.papers.learners import IMPUTATION, Contender, Fitted, Split, triage_level
from triage_models.rebuild.papers.rerun import SHIPPED, Rerun
from triage_models.rebuild.recipes.recipe import Recipe


def _iciss(split: Split, counted: Mask) -> Values:
    """As in the paper, each four-character code's share of survivors comes from the training patients."""
    taught = split.taught["icd10"]
    having = taught.saying(lambda injuries: {injury.code for injury in injuries.codes})
    deaths = {code: split.labels[rows & counted] for code, rows in having.items()}
    ratios = {code: 1 - died.mean() for code, died in deaths.items() if len(died) >= FEWEST_PATIENTS}

    def product(column: CodeListColumn) -> Values:
        each = [ratios.get(injury.code, injury.survival) for injury in column.items]
        return np.where(column.known, column.reduce(np.multiply, each, 1.0), np.nan)

    return -first_known(product(split.tested["icd10"]), np.nanmedian(product(taught)))


def pooled_iciss(split: Split) -> Values:
    return -first_known(ICISS.values(split.tested), np.nanmedian(ICISS.values(split.taught)))


def inclusive_iciss(split: Split) -> Values:
    return _iciss(split, split.taught.known("icd10"))


def exclusive_iciss(split: Split) -> Values:
    """Each code's ratio comes from the patients who had no other."""
    return _iciss(split, split.taught["icd10"].where(lambda injuries: len(injuries.codes) == 1))


class _Trial(Rerun):
    """The shipped design is tried on the paper's three sets of inputs too, by leaving the others blank."""

    @cached_property
    def scores(self) -> dict[str, Values]:
        tested = self.held_out.sample
        others = [name for name in tested.patients.entered if name != "icd10"]
        blanked = {"codes only": tested.without(*others), "no codes": tested.without("icd10")}
        partly = {f"{SHIPPED}, {name}": self.held_out.predict(sample)["death"] for name, sample in blanked.items()}
        return super().scores | partly


def _rerun(study: Study) -> Rerun:
    inputs = list(study.design.calculator.inputs)
    stumps = AdaBoostClassifier(n_estimators=400, learning_rate=0.1, random_state=SEED)
    contenders: dict[str, Contender] = {
        "AdaBoost, all inputs": Fitted(stumps, inputs, balanced=True),
        "AdaBoost, codes only": Fitted(stumps, ["icd10"], balanced=True),
        "AdaBoost, no codes": Fitted(stumps, [name for name in inputs if name != "icd10"], balanced=True),
        "XGBoost": Fitted(XGBClassifier(n_estimators=400, max_depth=6, learning_rate=0.01, n_jobs=1), inputs),
        "Logistic regression": Fitted(LogisticRegression(max_iter=1000), inputs),
        "ICISS, inclusive": inclusive_iciss,
        "ICISS, exclusive": exclusive_iciss,
        "ICISS, as shown here": pooled_iciss,
    }
    if study.sample.patients.known("triage_level").any():
        contenders["Triage level"] = triage_level
    return _Trial(study, study.hold_outs[0], Report("death"), contenders)


def comparison(recipe: Recipe) -> PaperComparison:
    return PaperComparison(
        method=(
            "AdaBoost has the paper's settings: 400 stumps, a learning rate of 0.1 and balanced class weights. Its "
            "SMOTE step is omitted: it would make patients with a fraction of an injury code.",
            "The paper's two kinds of ICISS take their ratios from each training part, but for a code with under ten "
            "patients. That code, and every code of the ICISS that this calculator shows, has the injury tables'.",
            "This model also learns from the other setting's cohort and the injury tables, which the paper's "
            "learners do not. For codes only and no codes it is not refitted: the other inputs are left blank.",
            "A patient without codes, or without a triage level, gets the median score. The card compares each score "
            "on the patients who have it.",
            IMPUTATION,
        ),
        left_out=(
            "LightGBM and the ensembles of three boosters: none beat AdaBoost in the paper, and LightGBM would be a "
            "further dependency.",
            "Gradient boosting, random forest, extra trees and the deep network: the paper dropped them after its "
            "first round.",
        ),
        comparisons=tuple(_rerun(study).compared() for study in recipe.studies if isinstance(study, Study)),
    )
