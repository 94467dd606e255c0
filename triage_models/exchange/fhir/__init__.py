"""FHIR R4: one patient's record in; a RiskAssessment or CDS Hooks cards out."""

from triage_models.exchange.fhir.bundle import read_bundle
from triage_models.exchange.fhir.record import Record, Skipped, Used
from triage_models.exchange.fhir.risk_assessment import operation_outcome, risk_assessment

__all__ = ["Record", "Skipped", "Used", "operation_outcome", "read_bundle", "risk_assessment"]
