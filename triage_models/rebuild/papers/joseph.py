"""Joseph et al.: vital-sign triggers and the triage level, against regression and networks without and with text."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from triage_models.calculators.shared import VITALS
from triage_models.clinical.arrays import Values
from triage_models.evaluation.study import Study
from triage_models.fitting.learner import SEED
from triage_models.inference.paper_comparison import PaperComparison
from triage_models.rebuild.papers.learners import IMPUTATION, Contender, Fitted, Split, triage_level
from triage_models.rebuild.papers.rerun import Rerun
from triage_models.rebuild.recipes.recipe import Recipe

_STRUCTURED = ("age", "sex", *VITALS)


def triggers(split: Split) -> Values:
    pulse, breaths, sbp, spo2 = (split.tested[name] for name in ("pulse", "respiratory_rate", "sbp", "spo2"))
    triggered: Values = 1.0 * ((pulse < 40) | (pulse > 130) | (breaths < 8) | (breaths > 30) | (sbp < 90) | (spo2 < 90))
    return triggered


def comparison(recipe: Recipe) -> PaperComparison:
    study = recipe.studies[0]
    assert isinstance(study, Study)
    (hold_out,) = study.hold_outs
    network = MLPClassifier((64, 32), alpha=0.03, batch_size=256, max_iter=8, random_state=SEED)
    contenders: dict[str, Contender] = {
        "Network, with the complaint": Fitted(network, (*_STRUCTURED, "complaint")),
        "Network, without it": Fitted(network, _STRUCTURED),
        "Logistic regression": Fitted(LogisticRegression(max_iter=1000), _STRUCTURED),
        "Triage level": triage_level,
        "Triage level 1 or 2": lambda split: np.where(triage_level(split) >= -1, 1.0, 0.0),
        "Vital-sign triggers": triggers,
    }
    papers_inputs = next(report for report in hold_out.reports if report.variant == "the paper's inputs")
    return PaperComparison(
        method=(
            "This model is given the paper's inputs only. The networks have two layers and eight epochs.",
            "The triggers are the paper's: pulse under 40 or over 130, respiratory rate under 8 or over 30, systolic "
            "pressure under 90, or SpO2 under 90%.",
            "A patient without a triage level counts as level 3 here. The card compares on those who have one.",
            IMPUTATION,
        ),
        left_out=(
            "The LSTM that read the complaint's words: NHAMCS has coded complaints and no text, so the network gets "
            "one input for each complaint.",
        ),
        comparisons=(Rerun(study, hold_out, papers_inputs, contenders).compared(),),
    )
