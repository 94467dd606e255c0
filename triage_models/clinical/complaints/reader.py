"""Reading a typed chief complaint."""

from collections.abc import Iterable
from dataclasses import dataclass

from triage_models.clinical.complaints import scope
from triage_models.clinical.complaints.context import in_context
from triage_models.clinical.complaints.findings import Finding, find
from triage_models.clinical.complaints.tokens import tokenize
from triage_models.clinical.complaints.vocabulary import Complaint
from triage_models.errors import InputError

MAX_LENGTH = 2000


@dataclass(frozen=True)
class Reading:
    """What a text says: complaints affirmed, denied and `past`, words not understood, and typos with the word taken."""

    text: str
    complaints: tuple[Complaint, ...] = ()
    denied: tuple[Complaint, ...] = ()
    unknown: tuple[str, ...] = ()
    corrected: tuple[tuple[str, str], ...] = ()
    past: tuple[Complaint, ...] = ()


def read_complaint(text: str) -> Reading:
    """Read a chief complaint as a nurse types it. A complaint both affirmed and denied counts as affirmed."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The complaint has {len(text):,} characters; the limit is {MAX_LENGTH:,}.", "complaint")
    tokens, corrected = tokenize(text)
    tokens = in_context(tokens)
    findings, unused = find(tokens)
    denied = scope.denied(tokens, findings)
    not_denied = [finding for finding in findings if finding not in denied]
    past = scope.past(tokens, not_denied)
    affirmed = _distinct(finding for finding in not_denied if finding not in past)
    unread = [token.text for position, token in enumerate(tokens) if token.kind == "unknown" or position in unused]
    # Where nothing was found, even filler may have been the complaint.
    unknown = unread if findings else text.split()
    return Reading(
        text=text,
        complaints=affirmed,
        denied=_distinct(f for f in findings if f in denied and f.complaint not in affirmed),
        unknown=tuple(dict.fromkeys(unknown)),
        corrected=tuple(dict.fromkeys(corrected)),
        past=_distinct(f for f in findings if f in past and f.complaint not in affirmed),
    )


def _distinct(findings: Iterable[Finding]) -> tuple[Complaint, ...]:
    return tuple(dict.fromkeys(finding.complaint for finding in findings))
