"""COVID ED mortality: five cohorts pooled."""

from triage_models.calculators.covid_mortality import COVID_MORTALITY
from triage_models.training.fitting import Design
from triage_models.training.hold_out import Report
from triage_models.training.learner import Learner
from triage_models.training.recipes import covid
from triage_models.training.recipes.recipe import CohortFiles, Recipe
from triage_models.training.sample import sample_of
from triage_models.training.study import Study


def recipe(files: CohortFiles) -> Recipe:
    learner = Learner(depth=2, rounds=500, learning_rate=0.08, feature_share=0.2, steepness=covid.WUHAN_STEEPNESS)
    study = Study(
        Design(COVID_MORTALITY, COVID_MORTALITY.settings[0], learner, calibrate_on="divine"),
        sample_of(files.rows(*covid.POOL, youngest=COVID_MORTALITY.youngest), ("death",)),
        covid.POOLED,
        (covid.divine_hospitals(Report("death", 0.87)), covid.istanbul(Report("death", 0.88))),
    )
    return Recipe(COVID_MORTALITY, covid.POOL, (study,), covid.POOL_LIMITS)
