"""Complaints that name a diagnosis, such as DKA or a subdural.

NHAMCS's coders have no reason for the visit for these, or too few visits for trees. So each is weighed beside the
model, on the visits that ended with that diagnosis.
"""

from dataclasses import replace

import pandas as pd

from triage_models.calculators.features import Feature, Term
from triage_models.clinical.arrays import known
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.patients import Patients
from triage_models.fitting.sample import Sample, cohort_column
from triage_models.inference.evidence import FEWEST_PATIENTS
from triage_models.inference.fitted import FittedOutcome
from triage_models.inference.weights import Weights
from triage_models.rebuild.recipes.missed_effect import ERROR, LARGEST, missed_effect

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
    "appendicitis": "K35 K36 K37",
    "gi_bleed": "K922 K250 K254 K264 I850",
    "severe_bleeding": "D62 R58",
    "sepsis": "A40 A41",
    "sickle_cell": "D570 D572 D574 D578",
    "obstetric_emergency": "O00 O14 O15 O44 O45 O72 N835",
}

# A diagnosis that is only queried, as in "?PE", does not count. Nor does a heart attack without an ECG or troponin.
_STATED = Feature("complaint", "stated", weights="diagnoses", direction=1)


def with_named_diagnoses(fitted: FittedOutcome, sample: Sample, outcome: str) -> FittedOutcome:
    effects = {}
    for key, codes in DIAGNOSES.items():
        visits = ending_with(codes, sample, outcome)
        if visits.size >= FEWEST_PATIENTS:
            effects[COMPLAINTS[key].label] = missed_effect(fitted, outcome, complaining_of(key, visits))
    rare = tuple(label for label in fitted.card.training.rare_complaints if label not in effects)
    fitted = with_weights(fitted, _STATED, effects).with_training(rare_complaints=rare)
    term = Term(_STATED, (0, LARGEST), (0, LARGEST))
    return fitted.borrowing(term).with_card(borrowed_error=ERROR)


def ending_with(codes: str, sample: Sample, outcome: str) -> Sample:
    diagnosed = sample.context["diagnoses"].str.contains(codes.replace(" ", "|")).to_numpy()
    return sample.take(diagnosed & known(sample.labels[outcome]))


def complaining_of(key: str, visits: Sample) -> Sample:
    """As if this had been the complaint of them all."""
    typed = cohort_column("complaint", pd.Series([COMPLAINTS[key].label] * visits.size))
    return replace(visits, patients=Patients(visits.size, {**visits.patients.entered, "complaint": typed}))


def with_weights(fitted: FittedOutcome, feature: Feature, by_label: dict[str, float]) -> FittedOutcome:
    weights = {**fitted.encoding.weights, feature.weights: Weights(complaints=by_label)}
    return replace(fitted, encoding=fitted.encoding.model_copy(update={"weights": weights}))
