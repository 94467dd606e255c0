"""Trauma mortality from vitals and ICD-10 codes, after Lee et al."""

import numpy as np

from triage_models.calculators import shared
from triage_models.calculators.declaration import Calculator, Outcome, Paper, Section, Setting
from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.catalogue.bedside import AVPU
from triage_models.clinical.catalogue.injury import NOT_BY_FORCE_OR_FIRE, SETTING
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.entered_level import URGENT
from triage_models.clinical.formula import Rule
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.icd10.outside import NOT_AN_INJURY

CONDITIONS = ("heart_failure", "chronic_kidney_disease", "neurological_disease", "cancer", "diabetes")


def _in_shock(sbp: Values, pulse: Values) -> Mask:
    return (sbp < 90) | (pulse > np.maximum(sbp, 100))


def _in_coma(gcs: Values, avpu: Values) -> Mask:
    return (gcs <= 8) | (avpu >= AVPU.codes["P"])


def _may_be_grave(icd10: CodeListColumn, sbp: Values, pulse: Values, triage_level: Values) -> Mask:
    hurt = icd10.any(lambda injury: injury.head or injury.red_flag)
    return hurt | _in_shock(sbp, pulse) | URGENT.function(triage_level)


def _has_other_harm(injuries: Injuries) -> bool:
    return bool(injuries.left_out) and any(code.harms for code in injuries.left_out)


def _is_not_injured(injuries: Injuries) -> bool:
    """Old injuries and external causes alone leave the injury unknown, as a blank does."""
    return not injuries.codes and any(code.harms or code.kind == NOT_AN_INJURY for code in injuries.left_out)


_PROVISIONAL_WHEN = (
    Rule(
        "no injury entered is grave enough to explain shock or coma",
        lambda icd10, sbp, pulse, gcs, avpu: (
            (_in_shock(sbp, pulse) | _in_coma(gcs, avpu)) & icd10.known & ~icd10.any(lambda injury: injury.red_flag)
        ),
    ),
    Rule(
        "a harm such as poisoning, hanging or drowning is not counted, so the risk may be higher",
        lambda icd10, mechanism: icd10.where(_has_other_harm) | np.isin(mechanism, NOT_BY_FORCE_OR_FIRE),
    ),
)
_NO_GCS = Rule(
    "GCS is blank, and this may be a head injury or major trauma",
    lambda gcs, avpu, *findings: np.isnan(gcs) & np.isnan(avpu) & _may_be_grave(*findings),
    reads=("gcs", "avpu", "icd10", "sbp", "pulse", "triage_level"),
)
_GRAVE = Rule(
    "In coma and shock the figure rests on Indian trauma centres of 2013-15, and yours may do much better. It is no "
    "reason to limit or stop resuscitation.",
    lambda sbp, pulse, gcs, avpu: _in_shock(sbp, pulse) | _in_coma(gcs, avpu),
)
_NO_FIGURE = (
    "It learned from injuries by force or fire, and has no figure for hanging, drowning, poisoning, cold or illness "
    "alone, however urgent. Add an injury code, if there is one."
)

TRAUMA = Calculator(
    name="trauma",
    title="Trauma mortality",
    summary="Death after injury, from vitals, mechanism and ICD-10 codes",
    paper=Paper(
        authors="Lee et al.",
        citation="An Artificial Intelligence Model for Predicting Trauma Mortality Among Emergency Department Patients "
        "in South Korea. JMIR, 2023",
        population="6,536,306 injured patients in South Korean EDs, 2016-19",
        outcome="Death in the ED (0.1%); those who died after admission count as survivors",
        inputs="Age, sex, intent, mechanism, emergent symptom, AVPU, KTAS, six vitals and ICD-10 codes",
        learner="AdaBoost stumps, with SMOTE",
        figures="AUROC 0.997 on a random fifth of its patients",
        top_inputs="Age, systolic pressure, unresponsiveness, pulse, SpO2",
        why_they_differ="The paper predicts death before leaving the ED, which is often evident at the door: its "
        "triage level alone had an AUROC of 0.937. The refit also counts later deaths, which are harder to foresee, "
        "and has far fewer patients.",
    ),
    youngest=16,
    inputs=(
        *("age", "sex", "intent", "mechanism", "emergent", "gcs", "triage_level", *shared.VITALS, "icd10"),
        *("ambulance", *CONDITIONS),
    ),
    background=("age", "sex", "ambulance", "emergent", *CONDITIONS),
    sections=(
        Section("Patient", ("setting", "age", "sex")),
        Section("Vitals", (*shared.VITALS, "gcs", "avpu", "triage_level")),
        Section("Injury", ("icd10", "mechanism", "intent", "ambulance", "emergent", "iss")),
        Section("Context", ("anticoagulated", "intubated", "pregnant")),
        Section("History", CONDITIONS, folded=True),
    ),
    settings=(
        Setting(
            name="ed",
            population="injured people aged 16 or over who come to an emergency department",
            outcomes=(
                Outcome("death", "Death in the ED or hospital", "die in the ED or in hospital"),
                Outcome("icu_or_death", "Intensive care or death", "go to intensive care or die"),
            ),
            headline="death",
            key_inputs=("sbp", "pulse", "icd10"),
            provisional_when=(_NO_GCS, *_PROVISIONAL_WHEN),
            # Age alone takes a stable hip fracture to 3 or 4%, and does not make it an emergency.
            urgent_from=0.05,
        ),
        Setting(
            name="major",
            chosen_when=Rule("Admitted major trauma", lambda setting: setting == SETTING.codes["major"]),
            population="people aged 16 or over admitted with major trauma",
            outcomes=(Outcome("death_24h", "Death within 24 hours", "die within 24 hours"), shared.DEATH_IN_HOSPITAL),
            headline="death",
            key_inputs=("gcs", "sbp", "icd10"),
            provisional_when=_PROVISIONAL_WHEN,
        ),
    ),
    scores=("rts", "gap", "mgap", "iciss", "triss", "shock_index"),
    caveat="It knows only the injuries that are entered. It cannot rule out bleeding or an injury not yet found.",
    not_for="children, hanging, drowning, poisoning, cold, complications of care, or decisions to stop resuscitation",
    refusals=(
        Rule(
            f"Injuries (icd10): every code is outside this model. {_NO_FIGURE}",
            lambda icd10: icd10.where(_is_not_injured),
        ),
        Rule(
            f"Mechanism: this one is outside this model. {_NO_FIGURE}",
            lambda mechanism, icd10: np.isin(mechanism, NOT_BY_FORCE_OR_FIRE) & ~icd10.known,
        ),
    ),
    cautions=(_GRAVE, shared.PREGNANCY, shared.SEDATION),
    restatements=(shared.GCS_FROM_AVPU,),
)
