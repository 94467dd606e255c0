"""Complaints that name a diagnosis, such as DKA or a subdural, or that point to one, as a head injury in coma does.

NHAMCS's coders have no reason for the visit for these, or too few visits for trees. So each is weighed beside the
model, on the visits that ended with that diagnosis.
"""

from dataclasses import replace

import pandas as pd

from triage_models.calculators.features import Fading, Feature, Term
from triage_models.clinical.arrays import known
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.patients import Patients
from triage_models.fitting.additive import added_effect
from triage_models.fitting.sample import Sample, cohort_column
from triage_models.inference.encoding import ModelView
from triage_models.inference.evidence import FEWEST_PATIENTS
from triage_models.inference.fitted import FittedOutcome
from triage_models.inference.risks import risks_of
from triage_models.inference.weights import Weights

# ICD-10-CM as NHAMCS cuts it: four characters, and no dot.
DIAGNOSES = {
    "cardiac_arrest": "I46",
    "shock": "R57 R652",
    "hypotension": "I95",
    "aortic_emergency": "I710 I711 I713 I715 I718",
    "brain_bleed": "I60 I61 I62 S064 S065 S066",
    "heart_attack": "I21",
    "dangerous_rhythm": "I472",
    "pulmonary_embolism": "I26",
    "limb_ischemia": "I74",
    "respiratory_distress": "J96 R090",
    "hypoxia": "R090",
    "ketoacidosis": "E101 E110 E111 E131",
    "high_potassium": "E875",
    "peritonitis": "K65 K631 K255 K265 K352",
}

# A diagnosis that is only queried, as in "?PE", does not count. Nor does a heart attack without an ECG or troponin.
_STATED = Feature("complaint", "stated", weights="diagnoses", direction=1)

_BRAIN_INJURY = "S061 S062 S063 S064 S065 S066"
_MAY_INJURE_THE_BRAIN = (
    *("head_injury", "head_injury_on_anticoagulants", "head_laceration", "head_or_spine_fracture"),
    *("major_trauma", "pedestrian_struck", "road_accident"),
)
_BLOW = Feature("complaint", "gravest", weights="brain injury", direction=1)


def with_named_diagnoses(fitted: FittedOutcome, sample: Sample, outcome: str) -> FittedOutcome:
    effects = {}
    for key, codes in DIAGNOSES.items():
        visits = _ending_with(codes, sample, outcome)
        if visits.size >= FEWEST_PATIENTS:
            effects[COMPLAINTS[key].label] = _effect(fitted, visits, outcome, COMPLAINTS[key].label)
    rare = tuple(label for label in fitted.card.training.rare_complaints if label not in effects)
    return _with(fitted, Term(_STATED, (0, 10), (0, 10)), _STATED, effects).with_training(rare_complaints=rare)


def with_brain_injury(fitted: FittedOutcome, sample: Sample, outcome: str) -> FittedOutcome:
    """Most head injuries in an ED are trivial. The lower the GCS, the more this one counts as an injured brain."""
    effect = _effect(fitted, _ending_with(_BRAIN_INJURY, sample, outcome), outcome, COMPLAINTS["head_injury"].label)
    term = Term(Feature("gcs"), (10, 15), (effect, 0), fadings=(Fading(_BLOW, whole=1, gone=0, if_blank=0),))
    return _with(fitted, term, _BLOW, {COMPLAINTS[key].label: 1 for key in _MAY_INJURE_THE_BRAIN})


def _ending_with(codes: str, sample: Sample, outcome: str) -> Sample:
    diagnosed = sample.context["diagnoses"].str.contains(codes.replace(" ", "|")).to_numpy()
    return sample.take(diagnosed & known(sample.labels[outcome]))


def _with(fitted: FittedOutcome, term: Term, feature: Feature, by_label: dict[str, float]) -> FittedOutcome:
    """With one more term, and the complaints' weights for a feature that it reads."""
    weights = {**fitted.encoding.weights, feature.weights: Weights(complaints=by_label)}
    fitted = replace(fitted, encoding=fitted.encoding.model_copy(update={"weights": weights}))
    return fitted.with_card(borrowed=(*fitted.card.borrowed, term))


def _effect(fitted: FittedOutcome, visits: Sample, outcome: str, complaint: str) -> float:
    """What the model would have missed, had this been the complaint of all these visits."""
    typed = cohort_column("complaint", pd.Series([complaint] * visits.size))
    patients = Patients(visits.size, {**visits.patients.entered, "complaint": typed})
    figure = risks_of(fitted, ModelView(fitted.encoding, patients)).log_odds
    return added_effect(figure, visits.labels[outcome])
