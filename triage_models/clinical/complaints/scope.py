"""Which findings hold of the patient today, and which are only suspected."""

import re
from itertools import takewhile

from triage_models.clinical.complaints.denials import denied_findings
from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.history import dated_findings, family_findings, past_findings
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import COMPLAINTS, TAGS, Complaint

_CUES = {"no", "denies", "answered_no", "minus", "signs", "history", "long_ago", "family"}
_QUERIES = {
    *("?", "r / o", "rule out", "query", "possible", "poss", "possibly", "probable", "likely", "suspected", "suspect"),
    *("susp", "concern for", "concerned", "worried", "thinks", "think", "believes", "may", "might", "maybe", "vs"),
    *("not ruled out", "unable to rule out", "cannot rule out", "not sure if", "like"),
}
_BEFORE_UNSTATED = re.compile(
    r"\b(?:(?<!day )(?<!hour )(?:hx|history)|pmhx?|previous|prev|prior|past|recent|fears?|exclude|on home"
    r"|(?:mother|father|mum|mom|dad) had"
    r"|(?:treated|eval|evaluation|assess|check|screen|screening|workup|test|watch) for|(?:risk|scared|afraid|fear) of"
    r"|recover\w+ from|prone to|(?:recent|previous|prior|last) admission (?:for|with)|discharged [\w ]{0,20}after)"
    r"(?: of|:)? (?:an? )?$"
)
_AFTER_UNSTATED = re.compile(
    r" (?:is |was |now )?(?:unlikely|excluded|resolved|screen|screening|work[ -]?up|risk|survivor|usually|at night"
    r"|last (?:month|pregnancy|time)|(?:\w+ ){1,2}(?:weeks?|wks?) ago|in (?:january|february|march|april|may|june|july"
    r"|august|september|october|november|december))\b"
)
_GRAVE = COMPLAINTS["head_injury_on_anticoagulants"]


def sort_out(
    tokens: list[Token], findings: list[Finding]
) -> tuple[list[Finding], list[Finding], list[Finding], list[Finding]]:
    """The findings that are present, denied, past and a relative's, each in typed order."""
    if _CUES.isdisjoint([token.kind for token in tokens]):
        return findings, [], [], []
    rest, denied = _parted(findings, denied_findings(tokens, findings))
    rest, family = _parted(rest, family_findings(tokens, rest))
    present, past = _parted(rest, past_findings(tokens, rest))
    return present, denied, past, family


def _parted(findings: list[Finding], taken: set[Finding]) -> tuple[list[Finding], list[Finding]]:
    return [each for each in findings if each not in taken], [each for each in findings if each in taken]


def states(tokens: list[Token], findings: list[Finding]) -> dict[str, int]:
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
    ended = denied_findings(tokens, everything) | set(dated_findings(tokens, courses, lambda cue: "mo" not in cue.text))
    return {tokens[each.start].state: each.start for each in said if each not in ended}


def suspected(text: str, tokens: list[Token], present: list[Finding]) -> frozenset[Complaint]:
    """The complaints that every mention queries ("?PE"), hints at ("fruity breath") or dates ("recent sepsis")."""
    has_query = any(token.mark == "?" or token.text in _QUERIES for token in tokens)
    stated = {
        each.complaint
        for each in present
        if not (has_query and _is_queried(tokens, each)) and not _may_not_be_todays(text, tokens, each)
    }
    return frozenset(each.complaint for each in present) - stated


def _may_not_be_todays(text: str, tokens: list[Token], finding: Finding) -> bool:
    """Whether a diagnosis is feared, sought or over. It keeps its flag, since the trouble may be back."""
    if not finding.complaint.red_flag and "event" not in TAGS[finding.complaint.key]:
        return False
    start, end = tokens[finding.start].start, tokens[finding.end].end
    is_dated = finding in dated_findings(tokens, [finding], lambda cue: not cue.names)
    is_said = _BEFORE_UNSTATED.search(text, max(start - 40, 0), start) or _AFTER_UNSTATED.match(text, end)
    return is_dated or bool(is_said)


def _is_queried(tokens: list[Token], finding: Finding) -> bool:
    before = takewhile(lambda token: token.text not in (",", ".", ";", "\n"), reversed(tokens[: finding.start]))
    beside = [*before, *tokens[finding.end + 1 : finding.end + 2]]
    return tokens[finding.start].mark == "?" or any(token.text in _QUERIES for token in beside)
