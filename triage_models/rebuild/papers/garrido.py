"""Garrido et al.: XGBoost against nine other learners, on a radar plot."""

from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from triage_models.evaluation.hold_out import Report
from triage_models.fitting.learner import SEED
from triage_models.inference.paper_comparison import PaperComparison
from triage_models.rebuild.papers.learners import IMPUTATION, POOLING, Fitted
from triage_models.rebuild.papers.rerun import Rerun
from triage_models.rebuild.recipes.covid_eras import pandemic_study
from triage_models.rebuild.recipes.recipe import Recipe


def comparison(recipe: Recipe) -> PaperComparison:
    study = pandemic_study(recipe)
    small_tree = DecisionTreeClassifier(max_leaf_nodes=21)
    learners = {
        "XGBoost": XGBClassifier(n_estimators=50, max_depth=7, learning_rate=0.2, max_delta_step=3, n_jobs=1),
        "Random forest": RandomForestClassifier(200, min_samples_leaf=5, random_state=SEED),
        "AdaBoost": AdaBoostClassifier(small_tree, n_estimators=50, learning_rate=0.1, random_state=SEED),
        "Nearest neighbours": KNeighborsClassifier(20),
        "Neural network": MLPClassifier((64, 64), batch_size=64, max_iter=100, early_stopping=True, random_state=SEED),
        "Support vectors": SVC(),
        "Decision tree": DecisionTreeClassifier(min_samples_leaf=4, min_samples_split=6, random_state=SEED),
        "Linear discriminant": LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"),
        "Naive Bayes": GaussianNB(),
    }
    balancing = (RandomUnderSampler(sampling_strategy=0.6, random_state=SEED), SMOTE(random_state=SEED))
    contenders = {
        name: Fitted(make_pipeline(*balancing, learner), recipe.calculator.inputs) for name, learner in learners.items()
    }
    return PaperComparison(
        method=(
            "Classes are balanced by undersampling and SMOTE. Settings follow the paper's Table 1, except that the "
            "network stops early, the support vectors' kernel takes its width from the data, and a linear discriminant "
            "with shrinkage stands for the Bayesian one. The table has no settings for the forest.",
            "On the radar, the balanced learners raise an alarm from a score of one half, and this model from "
            "the hold-out's death rate, which is its counterpart for true risks.",
            POOLING,
            IMPUTATION,
        ),
        left_out=(
            "The convolutional network: scikit-learn has none, and a table's columns have no order to convolve.",
        ),
        comparisons=tuple(
            Rerun(study, each, Report("death"), contenders, radar=True).compared() for each in study.hold_outs
        ),
    )
