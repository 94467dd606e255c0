"""The part of a free text that holds of the patient, for callers that look for words of their own."""

from itertools import groupby

from triage_models.clinical.complaints.dates import dates_of
from triage_models.clinical.complaints.denials import denied_findings
from triage_models.clinical.complaints.findings import Finding, covered_by, find, unlisted
from triage_models.clinical.complaints.history import listed_findings
from triage_models.clinical.complaints.reader import MAX_LENGTH, tokens_of
from triage_models.clinical.complaints.spelling import plain
from triage_models.clinical.complaints.tokens import Token

_STILL_TRUE = {"known", "known case", "k / c / o", "kco", "underlying"}


def affirmed_text(text: str, *, with_history: bool = False) -> str:
    """The text in lower case, with a semicolon in place of whatever is denied, a relative's or past.

    >>> affirmed_text("Old man with rib fractures, no infiltrates")
    'old man with rib fractures, no ;'
    >>> affirmed_text("History of stroke"), affirmed_text("History of stroke", with_history=True)
    ('history of ;', 'history of stroke')
    """
    plain_text, _ = plain(text)
    if len(text) > MAX_LENGTH:
        return plain_text
    tokens = [each.read_as("now") if each.text in _STILL_TRUE else each for each in tokens_of(text)]
    phrases = _phrases(tokens)
    dropped = {*denied_findings(tokens, phrases), *listed_findings(tokens, phrases, "family")}
    if not with_history:
        dropped.update(listed_findings(tokens, phrases, "history"))
        dropped.update(each for each, date in dates_of(plain_text, tokens, phrases).items() if date.is_long_ago)
    places = covered_by(dropped)
    for is_dropped, run in groupby(reversed(range(len(tokens))), places.__contains__):
        if is_dropped:
            cut = list(run)
            plain_text = f"{plain_text[: tokens[cut[-1]].start]};{plain_text[tokens[cut[0]].end :]}"
    return plain_text


def _phrases(tokens: list[Token]) -> list[Finding]:
    """The findings, and each run of other words that may name something. Some runs belong to a neighbour."""
    phrases, _ = find(tokens)
    found = covered_by(phrases)
    for is_name, run in groupby(range(len(tokens)), lambda at: at not in found and _may_name(tokens[at])):
        if is_name:
            places = list(run)
            start, end = places[0], places[-1]
            if end + 1 in found and tokens[end + 1].kind == "symptom":
                phrases = [each._replace(start=start) if each.start == end + 1 else each for each in phrases]
            elif start - 1 in found and tokens[start].kind == "filler":
                phrases = [each._replace(end=end) if each.end == start - 1 else each for each in phrases]
            else:
                phrases.append(unlisted(start, end))
    return sorted(phrases, key=lambda phrase: phrase.start)


def _may_name(token: Token) -> bool:
    return token.kind in ("unknown", "site", "symptom") or token.names in (("everyday",), ("drug",), ("setting",))
