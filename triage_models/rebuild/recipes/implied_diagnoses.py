"""Findings that point to a diagnosis, such as a head injury in coma, or a high lactate.

NHAMCS records no GCS, blood test or oxygen. So each is weighed beside the model, on the visits that ended with the
diagnosis that it points to. The value at which it counts in full is set, and model-labelled.
"""

from collections.abc import Callable
from dataclasses import dataclass

from triage_models.calculators.critical_illness import BLOWS_TO_THE_HEAD
from triage_models.calculators.features import Fading, Feature, Term
from triage_models.clinical.arrays import Mask
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.patients import Patients
from triage_models.fitting.sample import Sample
from triage_models.inference.fitted import FittedOutcome
from triage_models.rebuild.recipes.missed_effect import missed_effect
from triage_models.rebuild.recipes.named_diagnoses import complaining_of, ending_with, with_weights


@dataclass(frozen=True)
class Finding:
    diagnosis: str
    codes: str
    input: str
    harmless: float
    in_full: float
    complaints: tuple[str, ...] = ()
    """If it needs one of them. The first is the one that the visits are weighed with."""
    among: Callable[[Patients], Mask] | None = None
    """The visits with those codes that are like a patient with the finding."""


FINDINGS = (
    Finding("a brain injury", "S061 S062 S063 S064 S065 S066", "gcs", 15, 10, BLOWS_TO_THE_HEAD),
    # One complaint serves for the hip, which is admitted, and the ankle, which in the young is not.
    Finding("a broken leg", "S72 S82", "age", 50, 75, ("leg_fracture",), among=lambda visits: visits["age"] >= 70),
    Finding("acidosis", "E872", "lactate", 2, 5),
    Finding("high blood sugar", "R739 E101 E110 E111 E131", "glucose", 250, 500),
    # Those with a normal SpO2 at triage were probably on oxygen by then.
    Finding("respiratory failure", "J96 R090", "fio2", 24, 50, among=lambda visits: visits["spo2"] >= 94),
)


def with_implied_diagnoses(fitted: FittedOutcome, sample: Sample, outcome: str) -> FittedOutcome:
    for finding in FINDINGS:
        fitted = _with(finding, fitted, ending_with(finding.codes, sample, outcome), outcome)
    return fitted


def _with(finding: Finding, fitted: FittedOutcome, visits: Sample, outcome: str) -> FittedOutcome:
    if finding.among:
        visits = visits.take(finding.among(visits.patients))
    if finding.complaints:
        visits = complaining_of(finding.complaints[0], visits)
    effect = missed_effect(fitted, outcome, visits)
    values, log_odds = zip(*sorted([(finding.harmless, 0.0), (finding.in_full, effect)]), strict=True)
    if finding.complaints:
        told = Feature("complaint", "gravest", weights=finding.diagnosis, direction=1)
        fitted = with_weights(fitted, told, {COMPLAINTS[key].label: 1 for key in finding.complaints})
        term = Term(Feature(finding.input), values, log_odds, fadings=(Fading(told, whole=1, gone=0, if_blank=0),))
    else:
        term = Term(Feature(finding.input), values, log_odds, source=f"visits with {finding.diagnosis}")
    return fitted.borrowing(term)
