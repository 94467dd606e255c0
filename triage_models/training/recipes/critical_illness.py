"""Critical illness at triage: NHAMCS, with its coded reasons for the visit read as complaints."""

from dataclasses import replace

from triage_models.calculators.critical_illness import CRITICAL_ILLNESS
from triage_models.clinical.patients import Patients
from triage_models.training.fitting import Design
from triage_models.training.hold_out import HoldOut, Report
from triage_models.training.learner import Learner
from triage_models.training.recipes.recipe import CohortFiles, Recipe
from triage_models.training.sample import Sample, cohort_column, sample_of
from triage_models.training.study import Study

OUTCOME = "icu_or_ed_death"


def _papers_inputs(sample: Sample) -> Sample:
    return sample.without("triage_level", "ambulance")


def _first_complaint_only(sample: Sample) -> Sample:
    first = cohort_column("complaint", sample.context["first_complaint"])
    return _papers_inputs(
        replace(sample, patients=Patients(sample.size, {**sample.patients.entered, "complaint": first}))
    )


def recipe(files: CohortFiles) -> Recipe:
    rows = files.rows("nhamcs", youngest=CRITICAL_ILLNESS.youngest).drop(columns=["icd10", "mechanism", "intent"])
    reports = (
        Report(OUTCOME, 0.885),
        Report(OUTCOME, 0.855, "without triage level and ambulance", _papers_inputs),
        Report(OUTCOME, None, "without those, and with the first complaint only", _first_complaint_only),
    )
    study = Study(
        Design(
            CRITICAL_ILLNESS, CRITICAL_ILLNESS.settings[0], Learner(learning_rate=0.08, rounds=200, masked_copies=2)
        ),
        sample_of(rows, (OUTCOME,)),
        "adult visits to US emergency departments, 2016-22 (NHAMCS)",
        (HoldOut("NHAMCS 2021-22", lambda sample: [sample.where("period", "2021", "2022")], reports),),
    )
    limits = (
        "NHAMCS complaints were coded after the visit, and the later ones may hold more than was known at triage.",
        "The mapping from NHAMCS's codes to complaints is model-labelled. A complaint without a code takes its group's weight.",
        "NHAMCS has no 24-hour clock, and no GCS or AVPU: reduced consciousness sets the triage level to at least 2, or 1 in coma.",
    )
    return Recipe(CRITICAL_ILLNESS, ("nhamcs",), (study,), limits)
