"""Text into tokens: the longest known phrases, after mending typos."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from triage_models.clinical.complaints.lexicon import Meaning, lexicon
from triage_models.clinical.complaints.spelling import fold, split

_NUMBER = re.compile(r"x?\d[\d./:]*|[xq]\d+[a-z]*|[gpclt]\d")


class Token(NamedTuple):
    """A phrase as typed. Beyond the lexicon's kinds there are "number", "unknown", "minus" (-loc) and "signs" ((+/-))."""

    kind: str
    names: tuple[str, ...]
    text: str


class _Word(NamedTuple):
    standard: str
    typed: str


def tokenize(text: str) -> tuple[list[Token], list[tuple[str, str]]]:
    """The tokens of a text, and each typo with the word taken for it."""
    known = lexicon()
    words, corrected = [], []
    for typed in _words(text):
        standard = known.spellings.get(typed) or known.standard(typed)
        if standard not in known.words and typed not in known.little and (meant := intended(typed)):
            corrected.append((typed, meant))
            words += [_Word(known.spellings[word], typed) for word in meant.split() if word not in known.little]
        elif typed not in known.little:
            words.append(_Word(standard, typed))
    return list(_phrases(words)), corrected


def _words(text: str) -> Iterator[str]:
    for word in split(text):
        if word[0] == "-" and word[1:].isalpha() and word != "-ve":
            yield from ("−", word[1:])
        elif word[-1].isdigit() and word[:2].isalpha() and word not in lexicon().spellings:
            letters = word.rstrip("0123456789")
            yield from (letters, word[len(letters) :])
        else:
            yield word


def _phrases(words: list[_Word]) -> Iterator[Token]:
    known = lexicon()
    start = 0
    while start < len(words):
        meaning, end = None, start + 1
        phrase: tuple[str, ...] = ()
        for index in range(start, len(words)):
            phrase += (words[index].standard,)
            if phrase not in known.beginnings:
                break
            if phrase in known.meanings:
                meaning, end = known.meanings[phrase], index + 1
        typed = " ".join(dict.fromkeys(word.typed for word in words[start:end]))
        yield Token(*(meaning or _unlisted(typed)), typed)
        start = end


def _unlisted(word: str) -> Meaning:
    if word == "−":
        return Meaning("minus")
    if word[0] == "(":
        return Meaning("signs", tuple(sign for sign in word if sign in "+-"))
    return Meaning("number" if _NUMBER.fullmatch(word) else "unknown")


def intended(word: str) -> str | None:
    """The word, or two words run together, that a typo stands for. None for a real word, or where there is doubt."""
    if not word.isalpha() or not 4 <= len(word) <= 30 or fold(word) in _real_words():
        return None
    return nearest(word) or _two_words(word)


def nearest(word: str) -> str | None:
    """The one word of the vocabulary within a slip or two of this one."""
    known = lexicon()
    slips = 2 if len(word) >= 8 else 1
    matches = process.extract(word, known.by_initial.get(word[0], ()), scorer=OSA.distance, score_cutoff=slips)
    close = [(match, distance) for match, distance, _ in matches if _may_be_typo(word, match)]
    best = [match for match, distance in close if distance == close[0][1]]
    meanings = {known.meanings.get((known.spellings[match],), known.spellings[match]) for match in best}
    return best[0] if len(meanings) == 1 else None


def _may_be_typo(word: str, match: str) -> bool:
    # One letter turns an abbreviation into another, and hypo- into its opposite.
    if len(match) < 4 or {word[:4], match[:4]} == {"hypo", "hype"}:
        return False
    return len(word) > 4 or sorted(word) == sorted(match) or len(match) > 4


def _two_words(word: str) -> str | None:
    known = lexicon()
    for cut in range(3, len(word) - 2):
        halves = word[:cut], word[cut:]
        phrase = tuple(known.spellings.get(half, "") for half in halves)
        kinds = {known.meanings[(half,)].kind for half in phrase if (half,) in known.meanings}
        if phrase in known.meanings or kinds == {"site", "symptom"}:
            return " ".join(halves)
    return None


@cache
def _real_words() -> frozenset[str]:
    lines = Path(__file__).with_name("real_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
