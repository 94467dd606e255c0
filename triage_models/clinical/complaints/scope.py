"""Which findings are denied, and which lie in the past. In doubt, a grave complaint stands."""

from itertools import groupby
from typing import NamedTuple

from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import TAGS

_PADDING = {"filler", "now", "number"}
_JOINS = {"comma", "and", "or", "slash"}
_CLINICAL = {"complaint", "site", "symptom"}
# Nobody denies being in these states, so a list of denials does not run on into them.
_OBSERVED_GROUPS = {"arrest", "coma_or_shock", "respiratory_distress"}


class _Item(NamedTuple):
    """The findings of one phrase in a list, the words that join it to the last, and whether anything qualifies it."""

    findings: list[Finding]
    joins: set[str]
    qualified: bool

    @property
    def grave(self) -> bool:
        return any(finding.complaint.red_flag for finding in self.findings)


def denied(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """The findings that a denial reaches."""
    reached: set[Finding] = set()
    for position, token in enumerate(tokens):
        if token.kind == "signs":
            reached.update(_signed(tokens, findings, position))
        elif token.kind == "minus":
            # A dash may be a bullet, so it denies a grave complaint only in shorthand: -cp.
            for item in _list_after(tokens, findings, position)[:1]:
                if not item.grave or len(tokens[position + 1].text) <= 3:
                    reached.update(item.findings)
        elif token.kind == "no" and _ends_phrase(tokens, position):
            if token.text not in ("not", "without"):
                reached.update(_just_before(tokens, findings, position))
        elif token.kind in ("no", "denies"):
            items = _list_after(tokens, findings, position)
            for item in items[: _denied_count(items, whole_list=token.kind == "denies" or "denied" in token.text)]:
                reached.update(item.findings)
    return reached


def past(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """The findings that are history. A symptom never is: "h/o chest pain" is how many chart today's complaint."""
    reached: set[Finding] = set()
    for position, token in enumerate(tokens):
        if token.kind == "long_ago" or (token.kind == "history" and _ends_phrase(tokens, position)):
            reached.update(_just_before(tokens, findings, position))
        elif token.kind == "history":
            items = _list_after(tokens, findings, position)
            follows_complaint = any(finding.end < position for finding in findings)
            for index, item in enumerate(items):
                doubtful = item.grave and "comma" in item.joins and index == len(items) - 1 and not follows_complaint
                if doubtful or _is_now(tokens, item.findings[0]) or (index and not _tagged(item.findings, "condition")):
                    break
                reached.update(item.findings)
    conditions, events = _tagged(list(reached), "condition"), _tagged(list(reached), "event")
    return conditions | events if set(findings) - conditions - events else conditions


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
    return not following or (following[0].kind in _JOINS | {"stop"} and following[0].text in ",.;)/\n")


def _just_before(tokens: list[Token], findings: list[Finding], position: int) -> list[Finding]:
    end = position - 1
    while end >= 0 and (tokens[end].kind == "number" or tokens[end].text in (":", "-", "(", "?")):
        end -= 1
    return [finding for finding in findings if finding.end == end]


def _list_after(tokens: list[Token], findings: list[Finding], position: int) -> list[_Item]:
    """The list that starts at a cue. It ends at the first word that is neither a finding, a join nor padding."""
    items: list[_Item] = []
    later = (finding for finding in findings if finding.start > position)
    for _, same_start in groupby(later, lambda finding: finding.start):
        found = list(same_start)
        gap = [token for token in tokens[position + 1 : found[0].start] if items or token.text != ":"]
        kinds = {token.kind for token in gap}
        if kinds - _PADDING - (_JOINS if items else set()) or (not items and len(gap) > 3):
            break
        position = max(finding.end for finding in found)
        padding = _beside(tokens, found[0].start - 1, -1) | _beside(tokens, position + 1, 1)
        if any(token.kind == "comma" and token.text != "," for token in gap):
            break
        items.append(_Item(found, kinds & _JOINS, bool(padding)))
    return items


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
