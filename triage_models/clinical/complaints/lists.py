"""The list of findings that a word such as "denies" or "history of" speaks of."""

import re
from itertools import groupby
from typing import NamedTuple

from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.tokens import Token

_PADDING = {"filler", "now", "number"}
_JOINS = {",", "and", "&", "or", "nor", "and / or", "/"}
_NEGATIVE = ("no ", "not ", "cant", "cannot", "unable", "wont")
_STATED = re.compile(
    r"\d|^(?:\w+(?:ous|ful|less|ish|[^e]ed)|pregnant|dizzy|sweaty|drowsy|sleepy|clammy|shaky|wheezy|pale|unwell|sad)$"
)
# Asked after by their class, and stated by name or with "on".
_DRUG_CLASSES = {"thinners", "blood thinners", "anticoagulants", "anticoagulation"}
_IN_A_HISTORY = {("everyday",), ("no_denial",), ("drug",)}
# No red flag alone, but half of one.
_GRAVE_IN_COMPANY = {"pregnancy", "postpartum", "head_injury", "vaginal_bleeding"}


class Item(NamedTuple):
    """The findings of one phrase in a list, the words that join it to the last, and whether anything qualifies it."""

    findings: list[Finding]
    joins: set[str]
    qualified: bool

    @property
    def grave(self) -> bool:
        return any(map(is_grave, self.findings))


def is_grave(finding: Finding) -> bool:
    return finding.complaint.red_flag or finding.complaint.key in _GRAVE_IN_COMPANY


def list_after(tokens: list[Token], findings: list[Finding], position: int) -> list[Item]:
    """The list that starts at a cue. It ends at the first word that is neither a finding, a join nor an adjective."""
    items: list[Item] = []
    is_history = tokens[position].kind == "history"
    later = [finding for finding in findings if finding.start > position]
    for start, same_start in groupby(later, lambda finding: finding.start):
        gap = [token for token in tokens[position + 1 : start] if not _is_adjective(token)]
        if is_history and tokens[start - 1].text in _JOINS and any(map(_is_other_history, gap)):
            gap = [token for token in gap if not _is_other_history(token) and (items or token.text not in _JOINS)]
        if any(token.text not in (_JOINS if items else (":", "-")) for token in gap):
            break
        found = list(same_start)
        position = max(finding.end for finding in found)
        padding = padding_beside(tokens, start - 1, -1) | padding_beside(tokens, position + 1, 1)
        is_negative = tokens[start].text.startswith(_NEGATIVE)
        # "Denies bleeding, 34/40, on warfarin": a number, a drug or an adjective is stated, not listed.
        is_bare_class = tokens[start].text in _DRUG_CLASSES and tokens[start].start - tokens[start - 1].end < 2
        is_stated = bool(tokens[start].state or _STATED.search(tokens[start].text)) and not is_bare_class
        items.append(Item(found, {token.kind for token in gap}, bool(padding) or is_negative or is_stated))
    return items


def just_before(tokens: list[Token], findings: list[Finding], position: int) -> list[Finding]:
    end = position - 1
    while end >= 0 and (tokens[end].kind == "number" or tokens[end].text in (":", "-", "(", "?")):
        end -= 1
    return [finding for finding in findings if finding.end == end]


def ends_phrase(tokens: list[Token], position: int) -> bool:
    following = tokens[position + 1 : position + 2]
    return not following or following[0].text in (",", ".", ";", ")", "/", "\n")


def padding_beside(tokens: list[Token], start: int, step: int) -> set[str]:
    """The kinds of padding next to a phrase, on one side."""
    kinds = set()
    while 0 <= start < len(tokens) and tokens[start].kind in _PADDING:
        kinds.add(tokens[start].kind)
        start += step
    return kinds


def _is_other_history(token: Token) -> bool:
    """In "PMH: HTN, CABG 2010, MI", the operation does not end the list."""
    return token.kind in ("unknown", "number", "long_ago") or token.names in _IN_A_HISTORY


def _is_adjective(token: Token) -> bool:
    return token.kind == "now" or (token.kind == "filler" and token.names[0] in ("degree", "place", "time"))
