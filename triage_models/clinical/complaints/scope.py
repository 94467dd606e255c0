"""Which findings hold of the patient today."""

from triage_models.clinical.complaints.dates import Dates, When, dates_of
from triage_models.clinical.complaints.denials import denied_findings
from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.history import family_findings, past_findings
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import COMPLAINTS

_CUES = {"no", "denies", "answered_no", "minus", "signs", "history", "family"}
_GRAVE = COMPLAINTS["head_injury_on_anticoagulants"]


def sort_out(
    text: str, tokens: list[Token], findings: list[Finding], dates: Dates
) -> tuple[list[Finding], list[Finding], list[Finding], list[Finding]]:
    """The findings that are present, denied, past and a relative's, each in typed order."""
    if not dates and _CUES.isdisjoint([token.kind for token in tokens]):
        return findings, [], [], []
    rest, denied = _parted(findings, denied_findings(tokens, findings))
    rest, family = _parted(rest, family_findings(tokens, rest, dates))
    present, past = _parted(rest, past_findings(text, tokens, rest, dates))
    return present, denied, past, family


def _parted(findings: list[Finding], taken: set[Finding]) -> tuple[list[Finding], list[Finding]]:
    return [each for each in findings if each not in taken], [each for each in findings if each in taken]


def states(text: str, tokens: list[Token], findings: list[Finding], past: list[Finding]) -> dict[str, int]:
    """What holds of the patient, such as "anticoagulated", with the position of the token that says so."""
    # Each is weighed as a grave finding would be, so that it too stands in doubt.
    said = [Finding(position, position, _GRAVE) for position, token in enumerate(tokens) if token.state]
    if not said:
        return {}
    everything = sorted(findings + said, key=lambda finding: finding.start)
    # Chemotherapy of years ago is over. A transplant or a lost spleen is for life.
    courses = [
        each for each in said if tokens[each.start].state != "immunosuppressed" or "chemo" in tokens[each.start].text
    ]
    dates = dates_of(text, tokens, courses)
    ended = denied_findings(tokens, everything)
    ended |= {each for each, date in dates.items() if date.is_long_ago and date.when is not When.MONTHS_AGO}
    ended |= {each._replace(complaint=_GRAVE) for each in past if tokens[each.start].state == "intubated"}
    return {tokens[each.start].state: each.start for each in said if each not in ended}
