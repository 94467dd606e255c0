"""What is said of a complaint: that it is sudden, severe or heavy, or where it is. Red flags ask for these."""

import re
from collections.abc import Iterator

from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.spelling import PLAIN_WORD
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import WORD_ENTRIES

QUALITIES = {entry.heading[0]: entry.terms for entry in WORD_ENTRIES if entry.section == "quality"}
_BY_FIRST_WORD: dict[str, list[tuple[list[str], str]]] = {}
for _quality, _terms in QUALITIES.items():
    for _phrase in map(PLAIN_WORD.findall, _terms):
        _BY_FIRST_WORD.setdefault(_phrase[0], []).append((_phrase, _quality))
_CLAUSE_END = re.compile(r"[,;\n]|\.(?!\d)|$")
_DENIALS = {"no", "not", "non", "nil", "never", "without", "denies", "self"}


def qualities(text: str, words: set[str], tokens: list[Token], findings: list[Finding]) -> frozenset[tuple[str, str]]:
    """Each quality in a plain text, with the key of each complaint that it is said of."""
    if not findings or _BY_FIRST_WORD.keys().isdisjoint(words):
        return frozenset()
    said = set()
    subjects: list[Finding] = []
    waiting: list[str] = []
    start = 0
    for clause_end in _CLAUSE_END.finditer(text):
        end = clause_end.start()
        own = [each for each in findings if tokens[each.start].start < end and tokens[each.end].end > start]
        # A clause with no complaint speaks of the last one ("back pain, sudden"), or failing that of the next.
        subjects = own or subjects
        waiting += _in_clause(text[start:end], reach=2 if own else end)
        if subjects:
            said |= {(quality, each.complaint.key) for quality in waiting for each in subjects}
            waiting = []
        start = end + 1
    return frozenset(said)


def _in_clause(clause: str, reach: int) -> Iterator[str]:
    """The qualities that come more than `reach` words after any denial."""
    words = PLAIN_WORD.findall(clause)
    for first, word in enumerate(words):
        for phrase, quality in _BY_FIRST_WORD.get(word, ()):
            if words[first : first + len(phrase)] == phrase and _DENIALS.isdisjoint(words[:first][-reach:]):
                yield quality
