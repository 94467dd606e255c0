"""An Assessment as a RiskAssessment, and a refusal as an OperationOutcome."""

import re
from datetime import UTC
from typing import Any

from triage_models.errors import IncompleteError, InputError
from triage_models.exchange.fhir.record import Record
from triage_models.inference.assessment import Assessment, Estimate
from triage_models.reports import result as words
from triage_models.reports.markdown import as_text

_REFERENCE = re.compile(r"[A-Za-z]+/[A-Za-z0-9.-]{1,64}|(urn|https?):\S+")


def risk_assessment(assessment: Assessment, record: Record) -> dict[str, Any]:
    headline, *others = words.outcomes(assessment)
    used = [each for each in record.used if each.input not in assessment.unused]
    spare = [
        each.skipped("this calculator has no use for it.") for each in record.used if each.input in assessment.unused
    ]
    provenance = [*(f"Used: {each}" for each in used), *(f"Skipped: {each}" for each in (*spare, *record.skipped))]
    notes = [*words.findings(assessment), *words.remarks(assessment), *provenance]
    return {
        "resourceType": "RiskAssessment",
        "status": "preliminary" if assessment.provisional else "final",
        "method": {"text": assessment.model},
        "code": {"text": assessment.calculator},
        "subject": _reference(record.subject or "The patient of the posted resources"),
        "occurrenceDateTime": record.at.astimezone(UTC).isoformat(timespec="seconds"),
        "basis": [_reference(source) for source in dict.fromkeys(each.source for each in used)],
        "prediction": [
            _prediction(headline) | {"qualitativeRisk": {"text": assessment.band}},
            *map(_prediction, others),
        ],
        "note": [{"text": as_text(note)} for note in notes],
    }


def _prediction(estimate: Estimate) -> dict[str, Any]:
    # R4 says of probability[x]: "Decimal values are expressed as percentages as well (max = 100)."
    percentage = round(100 * estimate.risk, 8)
    return {"outcome": {"text": estimate.label}, "probabilityDecimal": percentage, "rationale": estimate.sentence}


def _reference(source: str) -> dict[str, str]:
    return {"reference": source} if _REFERENCE.fullmatch(source) else {"display": source.strip() or "Unnamed"}


def operation_outcome(error: InputError, record: Record | None = None, model: str = "") -> dict[str, Any]:
    """Why there is no result. The floor, red flags and what was skipped, are further issues."""
    # Where nothing was read, "nothing entered raises the level" would reassure.
    findings = (*words.findings(error), *error.notes) if record else ()
    issues = [
        ("error", "required" if isinstance(error, IncompleteError) else "invalid", str(error)),
        *(("warning", "informational", line) for line in findings),
        *(("information", "informational", f"Skipped: {skipped}") for skipped in (record.skipped if record else ())),
        *([("information", "informational", f"Model: {model}")] if model else ()),
    ]
    return {
        "resourceType": "OperationOutcome",
        "issue": [{"severity": severity, "code": code, "details": {"text": text}} for severity, code, text in issues],
    }
