"""The worst NIH stage of a COVID-19 stay, after Alrajhi et al. The stage now is a floor under the prediction."""

import numpy as np

from triage_models.calculators import covid, shared
from triage_models.calculators.declaration import Calculator, Outcome, Paper, Section, Setting
from triage_models.clinical.catalogue.bedside import AVPU
from triage_models.clinical.formula import Rule

SEVERE_NOW = (
    Rule("SpO2 under 94%", lambda spo2, spo2_min_24h: (spo2 < 94) | (spo2_min_24h < 94)),
    Rule("Needs oxygen", lambda on_oxygen, home_oxygen: (on_oxygen == 1) & (home_oxygen != 1)),
    Rule(
        "Needs more than the usual home oxygen",
        # Over 40% is 5 L/min or more, where home oxygen rarely goes.
        lambda oxygen_above_usual, home_oxygen, fio2: (oxygen_above_usual == 1) | ((home_oxygen == 1) & (fio2 > 40)),
    ),
    Rule("PaO2/FiO2 under 300", lambda po2, fio2: po2 / (fio2 / 100) < 300),
    Rule(
        "Respiratory rate over 30",
        lambda respiratory_rate, respiratory_rate_max_24h: (respiratory_rate > 30) | (respiratory_rate_max_24h > 30),
    ),
)
# NIH's critical illness is respiratory failure, shock or organ dysfunction. It gives no limits, so these are ours.
CRITICAL_NOW = (
    Rule("Intubated", lambda intubated: intubated == 1),
    Rule("Respiratory rate of 8 or less", lambda respiratory_rate: respiratory_rate <= 8),
    Rule("SBP under 90 or mean pressure under 65", lambda sbp, dbp: (sbp < 90) | ((sbp + 2 * dbp) / 3 < 65)),
    Rule("Lactate of 4 mmol/L or more", lambda lactate: lactate >= 4),
    Rule("Reduced consciousness", lambda avpu, gcs: (avpu >= AVPU.codes["V"]) | (gcs <= 12)),
)
INFILTRATES = Rule("Infiltrates on the X-ray", lambda xray_infiltrates: xray_infiltrates == 1)
USUAL_FLOW_UNKNOWN = Rule(
    "“Above usual home flow” is blank, and decides whether this oxygen is stage D",
    lambda on_oxygen, home_oxygen, oxygen_above_usual, fio2: (
        (on_oxygen == 1) & (home_oxygen == 1) & np.isnan(oxygen_above_usual) & ~(fio2 > 40)
    ),
)

STAGE_D_VITALS = ("spo2", "respiratory_rate", "on_oxygen", "sbp")
OUTCOMES = (
    Outcome("critical", "Ventilation, intensive care or death", "are ventilated, go to intensive care or die"),
    Outcome(
        "d", "Stage D", "reach stage D (severe)", certain_when=(*SEVERE_NOW, *CRITICAL_NOW), ruled_out_by=STAGE_D_VITALS
    ),
    Outcome(
        "c_or_worse",
        "Stage C or worse",
        "reach stage C (moderate) or worse",
        certain_when=(*SEVERE_NOW, *CRITICAL_NOW, INFILTRATES),
        ruled_out_by=("xray_infiltrates",),
    ),
)

CONDITIONS = (
    *("diabetes", "hypertension", "cancer", "heart_failure", "coronary_disease", "chronic_lung_disease"),
    *("chronic_kidney_disease", "hiv", "obesity", "chronic_steroids", "transplant", "chemotherapy"),
)
FIRST_DAY = ("pulse_max_24h", "temperature_max_24h", "respiratory_rate_max_24h", "spo2_min_24h")
TESTS = ("blood_type", "ct_value", "exposure")

COVID_SEVERITY = Calculator(
    name="covid-severity",
    title="COVID severity",
    summary="The NIH stage now, and the worst to expect: AB mild, C moderate or D severe",
    paper=Paper(
        authors="Alrajhi et al.",
        citation="Int J Environ Res Public Health 2022;19:2958",
        population="1,848 adults admitted with COVID-19 to one hospital in Saudi Arabia, 2020-21",
        outcome="NIH stage AB (51%), C (42%) or D (7%)",
        inputs="Age, sex, BMI, blood type, vitals with their 24-hour extremes, PCR Ct, exposure and 12 conditions",
        learner="Random forest, with oversampling",
        figures="Macro AUROC 0.83 on a random quarter of its patients",
        top_inputs="Respiratory rate and SpO2; then temperature, pulse, age and BMI",
        why_they_differ="The paper's patients were inpatients, and half were mild. Of the Catalan inpatients 4% were "
        "mild; of the US emergency patients, over half in 2020-21 and 82% in 2022. Vitals partly define stage D, so "
        "every figure for all stages is partly true by definition. No open cohort has blood type, Ct, exposure or the "
        "24-hour extremes.",
    ),
    youngest=18,
    # Confusion is not among the paper's inputs. Without it, a patient in coma would have an alert one's risk.
    inputs=("age", "sex", "bmi", *shared.VITALS, "on_oxygen", "fio2", "confusion", *CONDITIONS, *FIRST_DAY, *TESTS),
    sections=(
        Section("Patient", ("age", "sex", "bmi")),
        Section("Breathing", ("spo2", "respiratory_rate", "on_oxygen", "oxygen_flow", "fio2", "xray_infiltrates")),
        Section("Other vitals", ("sbp", "dbp", "pulse", "temperature", "avpu")),
        Section("Conditions", CONDITIONS, folded=True),
        Section("Organ failure", ("intubated", "confusion", "gcs", "lactate", "po2"), folded=True),
        Section("First 24 hours and tests", (*FIRST_DAY, *TESTS), folded=True),
        Section("Context", ("home_oxygen", "oxygen_above_usual", "hypercapnic", "pregnant"), folded=True),
        covid.ERA_SECTION,
    ),
    settings=covid.both_eras(
        Setting(
            name="current",
            population=covid.ED_PATIENTS,
            outcomes=OUTCOMES,
            headline="critical",
            key_inputs=STAGE_D_VITALS,
            provisional_when=(USUAL_FLOW_UNKNOWN, shared.OXYGEN_UNKNOWN),
            urgent_from=covid.ED_URGENT_FROM,
            caveat=covid.ED_CAVEAT,
        ),
        inpatient_caveat="Among the admitted, it cannot foretell pneumonia: only a finding tells C from AB.",
    ),
    site_population="this hospital's adults with COVID-19",
    stages=(("AB", None), ("C", "c_or_worse"), ("D", "d")),
    stage_words={"AB": "AB mild", "C": "C moderate", "D": "D severe"},
    scores=("news2", "qsofa", "curb65", "isaric_4c"),
    caveat=covid.UNKNOWN_PROTECTION,
    not_for=covid.NOT_FOR,
    cautions=(shared.PREGNANCY, *covid.GRAVELY_ILL),
    restatements=covid.CONSCIOUSNESS,
)
