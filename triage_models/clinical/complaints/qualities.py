"""What is said of a complaint: that it is sudden, severe or heavy, or where it is. Red flags ask for these."""

import re
from itertools import product

from triage_models.clinical.complaints.answers import ANSWERED_NO
from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.spelling import PLAIN_WORD
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import WORD_ENTRIES

QUALITIES = {entry.heading[0]: entry.terms for entry in WORD_ENTRIES if entry.section == "quality"}
_BY_FIRST_WORD: dict[str, list[tuple[list[str], str]]] = {}
for _quality, _terms in QUALITIES.items():
    for _phrase in map(PLAIN_WORD.findall, _terms):
        _BY_FIRST_WORD.setdefault(_phrase[0], []).append((_phrase, _quality))
_CLAUSE_END = re.compile(r"[,;\n]|\.(?!\d)")
_SHORT_QUESTION = re.compile(r" *[a-z]+(?: ever| onset)?")
_DENIALS = {"no", "not", "non", "nil", "never", "without", "denies", "self"}


def qualities(text: str, words: set[str], tokens: list[Token], findings: list[Finding]) -> frozenset[tuple[str, str]]:
    """Each quality in a plain text, with the key of each complaint that it is said of."""
    openers = words & _BY_FIRST_WORD.keys()
    if not findings or not openers:
        return frozenset()
    spans = [(tokens[each.start].start, tokens[each.end].end, each.complaint.key) for each in findings]
    said: list[tuple[str, str]] = []
    subjects: list[str] = []
    waiting: list[str] = []
    start = 0
    for clause in _CLAUSE_END.split(text):
        end = start + len(clause)
        own = [key for first, last, key in spans if first < end and last > start]
        # A clause with no complaint speaks of the last one ("back pain, sudden"), or failing that of the next.
        subjects = own or subjects
        if not openers.isdisjoint(clause_words := PLAIN_WORD.findall(clause)) and (own or not _is_answered_no(clause)):
            waiting += _in_clause(clause_words, reach=2 if own else end)
        if subjects and waiting:
            said += product(waiting, subjects)
            waiting = []
        start = end + 1
    return frozenset(said)


def _is_answered_no(clause: str) -> bool:
    """Whether a clause is only a short question and its no: "worst ever? no"."""
    answer = ANSWERED_NO.search(clause)
    return bool(answer and _SHORT_QUESTION.fullmatch(clause, 0, answer.start()))


def _in_clause(words: list[str], reach: int) -> list[str]:
    """The qualities that come more than `reach` words after any denial."""
    return [
        quality
        for first, word in enumerate(words)
        for phrase, quality in _BY_FIRST_WORD.get(word, ())
        if words[first : first + len(phrase)] == phrase and _DENIALS.isdisjoint(words[:first][-reach:])
    ]
