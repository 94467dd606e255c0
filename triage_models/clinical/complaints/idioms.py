"""Words whose sense lies in the words around them: `pulseless L leg`, `bleach in eye`, `police arrest`."""

import re
from collections.abc import Iterator
from functools import cache

from triage_models.clinical.complaints.keywords import ANY_DIGIT, keywords
from triage_models.clinical.complaints.lexicon import Meaning, lexicon
from triage_models.clinical.complaints.measurements import Stretch
from triage_models.clinical.complaints.typos import is_harmless
from triage_models.clinical.complaints.vocabulary import IDIOM_ENTRIES, Entry


def _meaning(entry: Entry) -> Meaning:
    name = entry.heading[0]
    if entry.section == "circumstance":
        return Meaning("circumstance", (name,))
    return Meaning("filler", ("no_denial",)) if name == "nothing" else Meaning("complaint", (name,), mark="?")


_PARTS = {entry.heading[0]: entry.lines[0] for entry in IDIOM_ENTRIES if entry.section == "part"}
_IDIOMS = [
    (re.sub(r"(?<!\?P)<(\w+)>", lambda part: _PARTS[part[1]], pattern), _meaning(entry))
    for entry in IDIOM_ENTRIES
    if entry.section != "part"
    for pattern in entry.lines
]
# Only listed words are kept, so that a name typed in a complaint is never remembered.
_BY_WORD: dict[str, list[int]] = {}


def idioms(text: str, words: set[str]) -> Iterator[Stretch]:
    """Each idiom and circumstance in a plain text of these words. Of two that overlap, the first is the better."""
    possible: list[int] = []
    for word in words:
        possible += _BY_WORD[word] if word in _BY_WORD else _idioms_with(word)
    for number in sorted(set(possible)):
        pattern, meaning = _compiled(number), _IDIOMS[number][1]
        for match in pattern.finditer(text):
            yield Stretch(*match.span("it" if "it" in pattern.groupindex else 0), meaning)


def _idioms_with(word: str) -> list[int]:
    if not word.isalpha():
        return _by_keyword()[ANY_DIGIT]
    numbers = [number for keyword, each in _by_keyword().items() if keyword in word for number in each]
    if word in lexicon().spellings or is_harmless(word):
        _BY_WORD[word] = numbers
    return numbers


@cache
def _by_keyword() -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for number, (pattern, _) in enumerate(_IDIOMS):
        for keyword in keywords(pattern) or {""}:
            numbers.setdefault(keyword, []).append(number)
    return numbers


@cache
def _compiled(number: int) -> re.Pattern[str]:
    return re.compile(rf"\b(?=\w)(?:{_IDIOMS[number][0]})\b")
