"""Critical illness at triage, from vitals and the typed complaint, after Joseph et al."""

from triage_models.calculators import shared
from triage_models.calculators.declaration import Calculator, Outcome, Paper, Section, Setting
from triage_models.clinical.formula import Rule

CRITICAL_ILLNESS = Calculator(
    name="critical-illness",
    title="Triage",
    summary="Critical illness at the door, from age, vitals and the complaint",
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
        "use the triage level and arrival by ambulance.",
    ),
    youngest=18,
    inputs=("age", "sex", *shared.VITALS, "complaint", "triage_level", "ambulance"),
    sections=(
        Section("Patient", ("age", "sex", "complaint")),
        Section("Vitals", (*shared.VITALS, "on_oxygen", "avpu")),
        Section("Arrival", ("triage_level", "ambulance")),
        Section("Context", ("pregnant", "anticoagulated", "hypercapnic")),
    ),
    settings=(
        Setting(
            population="adults who come to an emergency department",
            outcomes=(
                Outcome(
                    "icu_or_ed_death", "Intensive care, or death in the ED", "go to intensive care or die in the ED"
                ),
            ),
            headline="icu_or_ed_death",
            key_inputs=("complaint", "sbp", "pulse", "respiratory_rate", "spo2"),
            provisional_when=(
                Rule(
                    "some words of the complaint were not understood",
                    lambda complaint: complaint.where(lambda reading: reading.unknown),
                ),
            ),
        ),
    ),
    scores=("news2", "qsofa", "rems"),
    caveat="It cannot rule out a heart attack, stroke, sepsis or any other emergency: with normal vitals, these can "
    "score below average. Never lower a triage level on it.",
    not_for="children, or lowering a triage level",
    cautions=(
        shared.PREGNANCY,
        Rule(
            "On oxygen: the model sees only the SpO2, so it may understate this patient's risk.",
            lambda on_oxygen: on_oxygen == 1,
        ),
    ),
    restatements=(shared.GCS_FROM_AVPU, shared.LEVEL_FROM_GCS),
)
