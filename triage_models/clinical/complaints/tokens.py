"""Text into tokens: the longest known phrases, after mending typos."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from triage_models.clinical.complaints.lexicon import Meaning, Phrase, lexicon
from triage_models.clinical.complaints.spelling import split
from triage_models.clinical.complaints.typos import intended

_NUMBER = re.compile(r"\d[\d./:]*(?:st|nd|rd|th)?|[xq]\d+[a-z]*|[gpclt]\d")
_LONGEST_PHRASE = 12
_TROUBLES = {("problem",), ("abnormal",), ("loss",), ("infection",), ("discomfort",)}
_POSSESSIVES = {"his", "her", "my", "their", "pt", "pts", "patients"}


class Token(NamedTuple):
    """A phrase as typed. Its kind is the lexicon's, "number", "unknown", "minus" for -loc or "signs" for (+/-)."""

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
        if typed not in known.spellings and standard not in known.words and (meant := intended(typed)):
            corrected.append((typed, meant))
            words += [_Word(known.spellings[word], word) for word in meant.split()]
        else:
            words.append(_Word(standard, typed))
    return _phrases(words), corrected


def _words(text: str) -> Iterator[str]:
    for word in split(text):
        if word[0] == "-" and word[1:].isalpha() and word != "-ve":
            yield from ("−", word[1:])
        elif word[-1].isdigit() and word[:2].isalpha() and word not in lexicon().spellings:
            letters = word.rstrip("0123456789")
            yield from (letters, word[len(letters) :])
        else:
            yield word


def _phrases(words: list[_Word]) -> list[Token]:
    tokens: list[Token] = []
    start = 0
    while start < len(words):
        meaning, end = _phrase_at(words, start)
        typed = [word.typed for word in words[start:end]]
        token = Token(*(meaning or _unlisted(typed[0])), " ".join(typed))
        # A phrase shares its pain with a site beside it: "chest pain in pregnancy", "chronic pain in chest".
        is_phrase = token.kind == "complaint"
        if is_phrase and typed[0] in ("pain", "pressure") and tokens and tokens[-1].kind == "site":
            tokens.append(Token("symptom", (typed[0],), typed[0]))
        if meaning or typed[0] not in lexicon().little:
            tokens.append(token)
        if is_phrase and typed[-1] == "pain" and end < len(words) and words[end].typed in lexicon().little:
            tokens.append(Token("symptom", ("pain",), "pain"))
        start = end
    return tokens


def _phrase_at(words: list[_Word], start: int) -> tuple[Meaning | None, int]:
    """The longest phrase, unless it would rob the next of a word."""
    meaning, end = _longest(words, start)
    if words[start].typed == "no" and _is_denied_trouble(words, start, end):
        return Meaning("no"), start + 1
    if meaning and meaning.names == ("relative",) and not _opens_clause(words, start):
        # "Per wife had a stroke": the relative only tells of it.
        return Meaning("filler", ("person",)), end
    if end - start > 1 and words[end - 1].typed == "blood":
        # "Vomiting blood sugar 400": the blood belongs to the sugar.
        following, _ = _longest(words, end - 1)
        if following and following.names in (("sugar",), ("blood_pressure",)):
            return _longest(words[: end - 1], start)
    return meaning, end


def _opens_clause(words: list[_Word], start: int) -> bool:
    while start and words[start - 1].typed in _POSSESSIVES:
        start -= 1
    return not start or words[start - 1].typed in (",", ".", ";", "(", "\n", "and", "but")


def _is_denied_trouble(words: list[_Word], start: int, end: int) -> bool:
    """Tells "no breathing difficulty" from "no breathing"."""
    site, site_end = _longest(words, start + 1)
    symptom, _ = _longest(words, end)
    return bool(site and site.kind == "site" and site_end == end and symptom and symptom.names in _TROUBLES)


def _longest(words: list[_Word], start: int) -> tuple[Meaning | None, int]:
    known = lexicon()
    meaning, end = None, start + 1
    phrase: Phrase = ()
    for index in range(start, min(start + _LONGEST_PHRASE, len(words))):
        longer = (*phrase, words[index].standard)
        if longer in known.meanings:
            meaning, end = known.meanings[longer], index + 1
        if not phrase or words[index].typed not in known.little:
            phrase = longer
        if phrase not in known.beginnings:
            break
    return meaning, end


def _unlisted(word: str) -> Meaning:
    if word == "−":
        return Meaning("minus")
    if word[0] == "(":
        return Meaning("signs", tuple(sign for sign in word if sign in "+-"))
    return Meaning("number" if _NUMBER.fullmatch(word) else "unknown")
