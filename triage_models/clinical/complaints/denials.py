"""Which findings are denied. In doubt, a grave complaint stands."""

from triage_models.clinical.complaints.findings import Finding, covered_by, unlisted
from triage_models.clinical.complaints.lists import Item, ends_phrase, is_grave, just_before, list_after
from triage_models.clinical.complaints.tokens import Token

_CLINICAL = {"complaint", "site", "symptom"}
_TESTED = {("covid",), ("flu_like_illness",), ("pregnancy",), ("check",), ("everyday",)}
_NO_COMPLAINT = {("everyday",), ("no_denial",)}
# Nobody denies being in these states, so a list of denials does not run on into them.
_OBSERVED_GROUPS = {"arrest", "coma_or_shock", "respiratory_distress"}


def denied_findings(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """The findings that a denial reaches."""
    reached = _dashed(tokens, findings)
    for position, token in enumerate(tokens):
        if token.kind == "signs":
            reached.update(_signed(tokens, findings, position))
        elif token.kind == "answered_no":
            reached.update(just_before(tokens, findings, position))
        elif token.kind in ("no", "denies") and (ends_phrase(tokens, position) or _is_test_result(tokens, position)):
            if token.text not in ("not", "without"):
                reached.update(just_before(tokens, findings, position))
        elif token.kind in ("no", "denies"):
            items = list_after(tokens, findings, position)
            if token.text == "not" and items and items[0].findings[0].start > position + 1:
                continue  # "Not severe chest pain" is chest pain.
            whole_list = token.kind == "denies" or "denied" in token.text
            for item in items[: _denied_count(items, whole_list)]:
                reached.update(item.findings)
            if token.text != "not":
                reached.update(_listed_among_others(tokens, findings, position, whole_list))
    return reached


def _listed_among_others(
    tokens: list[Token], findings: list[Finding], position: int, whole_list: bool
) -> list[Finding]:
    """A list runs through words that are no complaint: "no consolidation, effusion or collapse"."""
    if not whole_list and all(token.kind != "or" for token in tokens[position:]):
        return []
    tokens = [token.read_as("unknown") if token.names in _NO_COMPLAINT else token for token in tokens]
    found = covered_by(findings)
    others = [
        unlisted(place, place)
        for place, token in enumerate(tokens)
        if place not in found and (token.kind in ("unknown", "site", "symptom") or token.state)
    ]
    items = list_after(tokens, sorted(findings + others, key=lambda finding: finding.start), position)
    for index, item in enumerate(items[1:], start=1):
        first = item.findings[0]
        is_next_word = tokens[first.start].start == tokens[first.start - 1].end + 1
        # "Pleural effusion" is one name, but "no relief from chest pain or nausea" is no list.
        if not item.joins and not (is_next_word and (first in others or not item.grave)):
            items = items[:index]
            break
    while items and not whole_list and "or" not in items[-1].joins:
        items.pop()
    reached = items[: _denied_count(items, whole_list)]
    # "Denies sick contacts, chest pain" has two entries, however many words.
    entries = sum(bool(item.joins) for item in reached) + 1
    is_a_list = entries > 2 or any("or" in item.joins for item in items)
    if not is_a_list:
        return []
    return [finding for item in reached for finding in item.findings if finding not in others]


def _denied_count(items: list[Item], whole_list: bool) -> int:
    """How far a denial runs: "no" to the last "or", and "denies" along a list of bare complaints."""
    last_or = max((index for index, item in enumerate(items) if "or" in item.joins), default=0)
    count = 1
    for index, item in enumerate(items[1:], start=1):
        if "or" not in item.joins:
            # But "no drooling, stridor or wheeze" is how an airway is charted.
            observed = _OBSERVED_GROUPS - {"respiratory_distress"} if index < last_or else _OBSERVED_GROUPS
            is_observed = any(finding.complaint.group in observed for finding in item.findings)
            if item.qualified or is_observed or not (whole_list or index < last_or or item.joins == {"slash"}):
                break
        count += 1
    # Two are not yet a list: in "denies fever, chest pain", the pain may be what the patient has.
    return 1 if count == 2 and items[1].grave and items[1].joins == {"comma"} else count


def _is_test_result(tokens: list[Token], position: int) -> bool:
    """In "trop neg chest pain", it is the test that is negative."""
    if not position or tokens[position].text not in ("neg", "negative", "-ve"):
        return False
    tested = tokens[position - 1]
    return tested.kind in ("site", "unknown") or tested.names in _TESTED


def _dashed(tokens: list[Token], findings: list[Finding]) -> set[Finding]:
    """What "-loc" denies. A dash before a grave complaint in full may be a bullet, and then so may every dash."""
    dashed = {finding for finding in findings if finding.start and tokens[finding.start - 1].kind == "minus"}
    # Nobody types a first bullet after a comma.
    if all(each.start > 1 and tokens[each.start - 2].text == "," for each in dashed):
        return dashed
    are_bullets = any(is_grave(each) and len(tokens[each.start].text) > 3 for each in dashed)
    return set() if are_bullets else dashed


def _signed(tokens: list[Token], findings: list[Finding], position: int) -> list[Finding]:
    """What "(-)" denies. It follows its complaint if the last sign of the phrase does; else it goes before."""
    signs = tokens[position].names
    before = just_before(tokens, findings, position)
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
