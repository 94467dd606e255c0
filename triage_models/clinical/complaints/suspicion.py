"""Which complaints are only suspected. They keep their flags, but not the odds of a stated diagnosis."""

import re

from triage_models.clinical.complaints.dates import NEW_SUBJECT, Dates, When
from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import DOUBT_WORDS, TAGS, Complaint

_QUERY = re.compile(rf"\?|\b(?:{DOUBT_WORDS['query']})\b")
_CERTAIN = re.compile(rf".*\b(?<!not )(?<!be )(?:{DOUBT_WORDS['certain']})\b")
_BEFORE = re.compile(
    rf"\b(?<!day )(?<!hour )(?:{DOUBT_WORDS['before']})\b"
    rf"|^\W*(?:his |her |my )?(?:{DOUBT_WORDS['someone_else']})(?: \w+ly| also| just)?"
    rf" (?:{DOUBT_WORDS['had']})\b"
    rf"|\b(?:{DOUBT_WORDS['someone_else']})s $"
)
_AFTER = re.compile(rf"\b(?:{DOUBT_WORDS['after']})\b")
_SEQUEL = re.compile(r"\b(?:s/p|post|following|after|since)[ -](?:an? |his |her )?$")
_MEASURED = re.compile(r"\d")
_CLAUSE_END = re.compile(r"[,;\n]|\.(?!\d)|\bbut\b")


def suspected(
    text: str, tokens: list[Token], present: list[Finding], findings: list[Finding], dates: Dates
) -> frozenset[Complaint]:
    """The complaints that every mention queries ("?PE"), hints at ("fruity breath") or dates ("recent sepsis")."""
    has_query = bool(_QUERY.search(text))
    stated = {
        each.complaint
        for each in present
        if tokens[each.start].mark != "?"
        and not (has_query and _is_queried(text, tokens, each))
        and not _may_not_be_todays(text, tokens, each, findings, dates)
    }
    return frozenset(each.complaint for each in present) - stated


def _lead_in(before: str) -> str:
    """The last clause of these words, from any "now" or "confirmed" on."""
    clause = _CLAUSE_END.split(before)[-1]
    return clause[certain.end() :] if (certain := _CERTAIN.match(clause)) else clause


def _is_queried(text: str, tokens: list[Token], finding: Finding) -> bool:
    """A query runs on through other findings: "?UTI or appendicitis"."""
    before, after = text[: tokens[finding.start].start], text[tokens[finding.end].end :]
    # In "sepsis ?source", only the source is queried. "Like his usual" is no doubt.
    is_of_the_next = re.match(r" (?:\?\w|like\b)", after)
    return bool(_QUERY.search(_lead_in(before)) or (_QUERY.match(after.lstrip()) and not is_of_the_next))


def _may_not_be_todays(text: str, tokens: list[Token], finding: Finding, findings: list[Finding], dates: Dates) -> bool:
    """Whether the words between a diagnosis and its neighbours make it feared, doubted, over or someone else's."""
    if not finding.complaint.red_flag and "event" not in TAGS[finding.complaint.key]:
        return False
    start, end = tokens[finding.start].start, tokens[finding.end].end
    if _MEASURED.search(text, start, end):
        return False
    others = [each for each in findings if each.complaint.group != "care_visit"]
    first = max((tokens[each.end].end for each in others if each.end < finding.start), default=0)
    last = min((tokens[each.start].start for each in others if each.start > finding.end), default=len(text))
    before, after = _lead_in(text[first:start]), NEW_SUBJECT.split(text[end:last])[0]
    # "Post arrest" is how today's arrest is charted.
    is_a_sequel = finding.complaint.group != "arrest" and _SEQUEL.search(before)
    is_dated = finding in dates and dates[finding].when is not When.YEAR_OR_TIME
    return bool(is_a_sequel or is_dated or _BEFORE.search(before) or _AFTER.search(after))
