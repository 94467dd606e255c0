"""Critical illness at triage, from vitals and the typed complaint, after Joseph et al."""

import numpy as np

from triage_models.calculators import critical_illness_children as children
from triage_models.calculators import shared
from triage_models.calculators.declaration import Calculator, Outcome, Paper, Section, Setting
from triage_models.clinical.flags.in_complaint import says
from triage_models.clinical.flags.signs import is_pregnant
from triage_models.clinical.formula import Rule

HISTORY = (
    *("care_home", "pain_score", "cancer", "chronic_kidney_disease", "chronic_lung_disease", "coronary_disease"),
    *("dementia", "diabetes", "heart_failure", "hypertension", "neurological_disease", "obesity"),
    "thromboembolic_disease",
)
OUTCOMES = (
    Outcome("icu_or_ed_death", "Intensive care, or death in the ED", "go to intensive care or die in the ED"),
    Outcome("admission", "Admission", "are admitted, transferred or die in the ED", column="p_admission"),
)
NOT_UNDERSTOOD = Rule("some words of the complaint were not understood", lambda complaint: says(complaint, "unknown"))
BLOWS_TO_THE_HEAD = (
    *("head_injury", "head_injury_on_anticoagulants", "head_laceration", "head_or_spine_fracture"),
    *("major_trauma", "pedestrian_struck", "road_accident"),
)
CONSCIOUSNESS_UNKNOWN = Rule(
    "the head may have been struck, and neither AVPU nor GCS is entered",
    lambda complaint, icd10, gcs, avpu: (
        (says(complaint, *BLOWS_TO_THE_HEAD) | icd10.any(lambda injury: injury.head)) & np.isnan(gcs) & np.isnan(avpu)
    ),
)
GLUCOSE_IN_THE_COMPLAINT = Rule(
    "the complaint gives a high glucose, and the figure counts it only from its own field",
    lambda complaint, glucose: says(complaint, "glucose") & says(complaint, "high_blood_sugar") & np.isnan(glucose),
)
OXYGEN_IN_THE_COMPLAINT = Rule(
    "the complaint gives an oxygen flow, and the figure counts it only from its own field",
    lambda complaint, fio2: says(complaint, "oxygen_flow") & np.isnan(fio2),
)
PROVISIONAL_WHEN = (NOT_UNDERSTOOD, CONSCIOUSNESS_UNKNOWN, OXYGEN_IN_THE_COMPLAINT, shared.OXYGEN_UNKNOWN)

CRITICAL_ILLNESS = Calculator(
    name="critical-illness",
    title="Triage",
    summary="Critical illness and admission, from age, vitals and the complaint",
    paper=Paper(
        authors="Joseph et al.",
        citation="Deep-Learning Approaches to Identify Critically Ill Patients at Emergency Department Triage Using "
        "Limited Information. medRxiv, doi:10.1101/2020.05.02.20089052",
        population="445,925 adult visits to one US tertiary emergency department, 2012-19",
        outcome="Intensive care or death within 24 hours (13.7%)",
        inputs="Age, sex, six vitals and the complaint as typed",
        learner="Neural network, with an LSTM for the complaint",
        figures="AUROC 0.851 in ten-fold cross-validation; 0.81 without the complaint",
        top_inputs="Not reported",
        why_they_differ="The paper's outcome is about six times as common, and includes moves to intensive care from "
        "a ward. The refit learns from a national sample whose complaints were coded after the visit, and may also "
        "use the triage level, arrival by ambulance, consciousness and the history. The paper has no children.",
    ),
    youngest=0,
    inputs=("age", "sex", *shared.VITALS, "gcs", "complaint", "triage_level", "ambulance", *HISTORY),
    sections=(
        Section("Patient", ("age", "sex", "complaint")),
        Section("Vitals", (*shared.VITALS, "on_oxygen", "avpu", "gcs", "glucose")),
        Section("Arrival", ("triage_level", "ambulance")),
        Section("Context", ("pregnant", "immunosuppressed", "anticoagulated", "hypercapnic", "intubated", "lactate")),
        Section("Pain and history", HISTORY, folded=True),
    ),
    settings=(
        Setting(
            name="adults",
            population="adults who come to an emergency department",
            outcomes=OUTCOMES,
            headline="icu_or_ed_death",
            key_inputs=("complaint", "sbp", "pulse", "respiratory_rate", "spo2"),
            provisional_when=(*PROVISIONAL_WHEN, GLUCOSE_IN_THE_COMPLAINT),
            # In 2016-20, this and the flags raised at most 1 adult in 4, and caught 3 events in 4.
            urgent_from=0.04,
        ),
        Setting(
            name="children",
            chosen_when=children.CHILD,
            population="children who come to an emergency department",
            outcomes=OUTCOMES,
            headline="icu_or_ed_death",
            # Most young children have no pressure taken at triage.
            key_inputs=("complaint", "pulse", "respiratory_rate", "spo2"),
            provisional_when=PROVISIONAL_WHEN,
            restatements=children.BY_AGE,
            features=children.FEATURES,
            caveat="It cannot rule out sepsis, meningitis or any other emergency: a child can look well until late. "
            "Never lower a triage level on it.",
        ),
    ),
    scores=("news2", "qsofa", "rems"),
    caveat="It cannot rule out a heart attack, stroke, sepsis or any other emergency: with normal vitals, these can "
    "score below average. Never lower a triage level on it.",
    not_for="lowering a triage level",
    refusals=(children.TOO_ILL,),
    cautions=(
        Rule(
            "Pregnant: the model judges vitals as if not pregnant, and compares this complaint with all others.",
            is_pregnant,
        ),
        Rule(
            "On oxygen: the records that the model learned from do not say who was, so it may understate this risk.",
            lambda on_oxygen: on_oxygen == 1,
        ),
    ),
    restatements=(shared.GCS_FROM_AVPU,),
)
