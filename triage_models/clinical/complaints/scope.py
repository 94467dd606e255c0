"""Which findings are denied, and which lie in the past. In doubt, a grave complaint stands."""

import re
from collections.abc import Callable
from itertools import groupby, takewhile
from typing import NamedTuple

from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import COMPLAINTS, TAGS, Complaint

_CUES = {"no", "denies", "answered_no", "minus", "signs", "history", "long_ago", "family"}
_QUERIES = {
    *("?", "r / o", "rule out", "query", "possible", "poss", "possibly", "probable", "likely", "suspected", "suspect"),
    *("susp", "concern for", "concerned", "worried", "thinks", "think", "believes", "may", "might", "maybe", "vs"),
    *("not ruled out", "unable to rule out", "cannot rule out", "not sure if", "like"),
}
_PADDING = {"filler", "now", "number"}
_JOINS = {",", "and", "&", "or", "nor", "and / or", "/"}
_NEGATIVE = ("no ", "not ", "cant", "cannot", "unable", "wont")
_STATED = re.compile(
    r"\d|^(?:\w+(?:ous|ful|less|ish|[^e]ed)|pregnant|dizzy|sweaty|drowsy|sleepy|clammy|shaky|wheezy|pale|unwell|sad)$"
)
_IN_A_DATE = {("time",), ("everyday",), ("no_denial",)}
_CLINICAL = {"complaint", "site", "symptom"}
_TESTED = {("covid",), ("flu_like_illness",), ("pregnancy",), ("check",), ("everyday",)}
# Nobody denies being in these states, so a list of denials does not run on into them.
_OBSERVED_GROUPS = {"arrest", "coma_or_shock", "respiratory_distress"}

# No red flag alone, but half of one.
_GRAVE_IN_COMPANY = {"pregnancy", "postpartum", "head_injury"}
_GRAVE = COMPLAINTS["head_injury_on_anticoagulants"]


class _Item(NamedTuple):
    """The findings of one phrase in a list, the words that join it to the last, and whether anything qualifies it."""

    findings: list[Finding]
    joins: set[str]
    qualified: bool

    @property
    def grave(self) -> bool:
        return any(map(_is_grave, self.findings))


def _is_grave(finding: Finding) -> bool:
    return finding.complaint.red_flag or finding.complaint.key in _GRAVE_IN_COMPANY


def sort_out(
    tokens: list[Token], findings: list[Finding]
) -> tuple[list[Finding], list[Finding], list[Finding], list[Finding]]:
    """The findings that are present, denied, past and a relative's, each in typed order."""
    if _CUES.isdisjoint([token.kind for token in tokens]):
        return findings, [], [], []
    rest, denied = _parted(findings, _denied(tokens, findings))
    rest, family = _parted(rest, _of_relatives(tokens, rest))
    present, past = _parted(rest, _past(tokens, rest))
    return present, denied, past, family


def _parted(findings: list[Finding], taken: set[Finding]) -> tuple[list[Finding], list[Finding]]:
    return [each for each in findings if each not in taken], [each for each in findings if each in taken]


def _denied(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """The findings that a denial reaches."""
    reached = _dashed(tokens, findings)
    for position, token in enumerate(tokens):
        if token.kind == "signs":
            reached.update(_signed(tokens, findings, position))
        elif token.kind == "answered_no":
            reached.update(_just_before(tokens, findings, position))
        elif token.kind in ("no", "denies") and (_ends_phrase(tokens, position) or _is_test_result(tokens, position)):
            if token.text not in ("not", "without"):
                reached.update(_just_before(tokens, findings, position))
        elif token.kind in ("no", "denies"):
            items = _list_after(tokens, findings, position)
            if token.text == "not" and items and items[0].findings[0].start > position + 1:
                continue  # "Not severe chest pain" is chest pain.
            for item in items[: _denied_count(items, whole_list=token.kind == "denies" or "denied" in token.text)]:
                reached.update(item.findings)
    return reached


def _past(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """The findings that are history. A symptom never is: "h/o chest pain" is how many chart today's complaint."""
    if not any(token.kind in ("history", "long_ago") for token in tokens):
        return set()
    dated = _dated(tokens, findings)
    reached = _history(tokens, findings, "history") + dated
    certain, events = _tagged(reached, "condition") | _tagged(dated, "event"), _tagged(reached, "event")
    # A bare 2015 may be the time of the only complaint. An injury of some months ago may still matter.
    timed = set(_dated(tokens, findings, lambda cue: cue.names == ("or_clock_time",)))
    years_ago = _dated(tokens, findings, lambda cue: "mo" not in cue.text)
    injuries = {each for each in years_ago if each.complaint.suggests == "trauma" or each.complaint.key == "syncope"}
    certain, events = (certain | injuries) - timed, events | (timed & (certain | injuries))
    return certain | events if set(findings) - certain - events else certain


def suspected(tokens: list[Token], present: list[Finding]) -> frozenset[Complaint]:
    """The complaints that every mention only queries ("?PE", "r/o DKA") or hints at ("fruity breath")."""
    if not any(token.mark == "?" or token.text in _QUERIES for token in tokens):
        return frozenset()
    stated = {each.complaint for each in present if not _is_queried(tokens, each)}
    return frozenset(each.complaint for each in present) - stated


def _is_queried(tokens: list[Token], finding: Finding) -> bool:
    before = takewhile(lambda token: token.text not in (",", ".", ";", "\n"), reversed(tokens[: finding.start]))
    beside = [*before, *tokens[finding.end + 1 : finding.end + 2]]
    return tokens[finding.start].mark == "?" or any(token.text in _QUERIES for token in beside)


def doubtful_dates(tokens: list[Token], past: list[Finding]) -> list[str]:
    """Each number taken for the year of a grave event, where it may have been the time: "overdose 2015, vomiting"."""
    if not past:
        return []
    events = [finding for finding in _tagged(past, "event") if finding.complaint.red_flag]
    return [
        token.text
        for position, token in enumerate(tokens)
        if token.names == ("or_clock_time",) and _just_before(tokens, events, position)
    ]


def _of_relatives(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """The findings that are someone else's illness."""
    reached = _history(tokens, findings, "family")
    return _tagged(reached, "condition") | _tagged(reached, "event")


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
    ended = _denied(tokens, everything) | set(_dated(tokens, courses, lambda cue: "mo" not in cue.text))
    return {tokens[each.start].state: each.start for each in said if each not in ended}


def _dated(tokens: list[Token], findings: list[Finding], test: Callable[[Token], object] = bool) -> list[Finding]:
    return [
        finding
        for position, token in enumerate(tokens)
        if token.kind == "long_ago" and test(token)
        for finding in _just_before(tokens, findings, _start_of_date(tokens, position))
    ]


def _start_of_date(tokens: list[Token], position: int) -> int:
    """Where "x2 about three years ago" or "back in March 2019" begins."""
    while position and (tokens[position - 1].kind == "number" or tokens[position - 1].names in _IN_A_DATE):
        position -= 1
    return position


def _history(tokens: list[Token], findings: list[Finding], cue: str) -> list[Finding]:
    """The findings that "history of" or "family history of" reaches."""
    reached = []
    for position, token in enumerate(tokens):
        if token.kind == cue and _ends_phrase(tokens, position):
            reached += _just_before(tokens, findings, position)
        elif token.kind == cue:
            items = _list_after(tokens, findings, position)
            follows_complaint = any(finding.end < position for finding in findings)
            # Many hospitals open with "h/o snake bite" for what has just happened.
            may_be_today = token.text == "a / h / o" or (token.text == "h / o" and not follows_complaint)
            for index, item in enumerate(items):
                doubtful = item.grave and "comma" in item.joins and index == len(items) - 1 and not follows_complaint
                if (
                    doubtful
                    or _is_now(tokens, item.findings[0])
                    or ((index or may_be_today) and not _tagged(item.findings, "condition"))
                ):
                    break
                reached += item.findings
    return reached


def _is_test_result(tokens: list[Token], position: int) -> bool:
    """In "trop neg chest pain", it is the test that is negative."""
    if not position or tokens[position].text not in ("neg", "negative", "-ve"):
        return False
    tested = tokens[position - 1]
    return tested.kind in ("site", "unknown") or tested.names in _TESTED


def _dashed(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """What "-loc" denies. A dash before a grave complaint in full may be a bullet, and then so may every dash."""
    dashed = {finding for finding in findings if finding.start and tokens[finding.start - 1].kind == "minus"}
    are_bullets = any(_is_grave(each) and len(tokens[each.start].text) > 3 for each in dashed)
    return set() if are_bullets else dashed


def _tagged(findings: list[Finding], tag: str) -> set[Finding]:
    return {finding for finding in findings if tag in TAGS[finding.complaint.key]}


def _beside(tokens: list[Token], start: int, step: int) -> set[str]:
    """The kinds of padding next to a phrase, on one side."""
    kinds = set()
    while 0 <= start < len(tokens) and tokens[start].kind in _PADDING:
        kinds.add(tokens[start].kind)
        start += step
    return kinds


def _is_now(tokens: list[Token], finding: Finding) -> bool:
    return "now" in _beside(tokens, finding.start - 1, -1) | _beside(tokens, finding.end + 1, 1)


def _ends_phrase(tokens: list[Token], position: int) -> bool:
    following = tokens[position + 1 : position + 2]
    return not following or following[0].text in (",", ".", ";", ")", "/", "\n")


def _just_before(tokens: list[Token], findings: list[Finding], position: int) -> list[Finding]:
    end = position - 1
    while end >= 0 and (tokens[end].kind == "number" or tokens[end].text in (":", "-", "(", "?")):
        end -= 1
    return [finding for finding in findings if finding.end == end]


def _list_after(tokens: list[Token], findings: list[Finding], position: int) -> list[_Item]:
    """The list that starts at a cue. It ends at the first word that is neither a finding, a join nor an adjective."""
    items: list[_Item] = []
    later = [finding for finding in findings if finding.start > position]
    for start, same_start in groupby(later, lambda finding: finding.start):
        gap = [token for token in tokens[position + 1 : start] if not _is_adjective(token)]
        allowed = all(token.text in _JOINS for token in gap) if items else all(token.text == ":" for token in gap)
        if not allowed:
            break
        found = list(same_start)
        position = max(finding.end for finding in found)
        padding = _beside(tokens, start - 1, -1) | _beside(tokens, position + 1, 1)
        is_negative = tokens[start].text.startswith(_NEGATIVE)
        # "Denies bleeding, 34/40, on warfarin": a number, a drug or an adjective is stated, not listed.
        is_stated = bool(tokens[start].state or _STATED.search(tokens[start].text))
        items.append(_Item(found, {token.kind for token in gap}, bool(padding) or is_negative or is_stated))
    return items


def _is_adjective(token: Token) -> bool:
    return token.kind == "now" or (token.kind == "filler" and token.names[0] in ("degree", "place", "time"))


def _denied_count(items: list[_Item], whole_list: bool) -> int:
    """How far a denial runs: "no" to the last "or", and "denies" along a list of bare complaints."""
    last_or = max((index for index, item in enumerate(items) if "or" in item.joins), default=0)
    for index, item in enumerate(items[1:], start=1):
        if "or" in item.joins:
            continue
        if item.qualified or any(finding.complaint.group in _OBSERVED_GROUPS for finding in item.findings):
            return index
        if index < last_or or item.joins == {"slash"}:
            continue
        is_loose_end = index == len(items) - 1 and "and" not in item.joins
        if not whole_list or (item.grave and is_loose_end):
            return index
    return len(items)


def _signed(tokens: list[Token], findings: list[Finding], position: int) -> list[Finding]:
    """What "(-)" denies. It follows its complaint if the last sign of the phrase does; else it goes before."""
    signs = tokens[position].names
    before = _just_before(tokens, findings, position)
    if len(signs) > 1:
        listed = [finding for finding in findings if finding.end < position][-len(signs) :]
        aligned = before and len(listed) == len(signs)
        return [finding for finding, sign in zip(listed, signs, strict=True) if sign == "-"] if aligned else []
    if signs == ("+",):
        return []
    last = position
    while last + 1 < len(tokens) and tokens[last + 1].kind in _CLINICAL | {"signs"}:
        last += 1
    if before and tokens[last].kind == "signs":
        return before
    after = [finding for finding in findings if finding.start == position + 1]
    return [finding for finding in after if not (before and finding.complaint.red_flag)]
