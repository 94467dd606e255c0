"""The word that a typo stands for."""

import re
from functools import cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from triage_models.clinical.complaints.lexicon import lexicon
from triage_models.clinical.complaints.spelling import fold

_SUFFIX = re.compile(r"(?<=\w{4})(?:ed|ing|ally|ly)$|(?<=(\w))\1(?:ed|ing)$")
_NO_VOWELS = str.maketrans("", "", "aeiou")


def intended(word: str) -> str | None:
    """The word, or two words run together, that a typo stands for. None for a real word, or where there is doubt."""
    if not word.isalpha() or not 4 <= len(word) <= 30 or fold(word) in _listed("real_words.txt") or is_harmless(word):
        return None
    return _nearest(word) or _two_words(word)


def is_harmless(word: str) -> bool:
    """Whether this is an everyday word that names no emergency."""
    return fold(word) in _listed("harmless_words.txt") or is_ordinary(word)


def is_ordinary(word: str) -> bool:
    """Whether this word is harmless only beside a minor complaint: a walnut is not, beside a hoarse voice."""
    if fold(word) in _listed("harmless_words.txt"):
        return False
    stems = {word[: match.start()] + ending for match in _SUFFIX.finditer(word) for ending in ("", "e")}
    return fold(word) in _listed("ordinary_words.txt") or not stems.isdisjoint(_listed("harmless_words.txt"))


def _nearest(word: str) -> str | None:
    """The one word of the vocabulary within a slip or two of this one."""
    known = lexicon()
    # People seldom mistype a first letter, but they do leave out the silent p of pneumonia.
    choices = known.by_initial.get("p" if word.startswith(("neumo", "sych")) else word[0], ())
    matches = process.extract(word, choices, scorer=OSA.distance, score_cutoff=2, limit=None)
    close = [(match, slips) for match, slips, _ in matches if _may_be_typo(word, match, slips)]
    # Of two words as near, the longer wins: a letter left out is the commonest slip.
    best = [match for match, slips in close if (slips, -len(match)) == min((s, -len(m)) for m, s in close)]
    meanings = {known.meanings.get((known.spellings[match],), known.spellings[match]) for match in best}
    return best[0] if len(meanings) == 1 else None


def _may_be_typo(word: str, match: str, slips: int) -> bool:
    # One letter turns an abbreviation into another, and hypo- into its opposite.
    if len(match) < 4 or {word[:4], match[:4]} == {"hypo", "hype"}:
        return False
    if slips == 2:
        return len(word) >= 8 or (len(word) >= 6 and word.translate(_NO_VOWELS) == match.translate(_NO_VOWELS))
    return max(len(word), len(match)) > 4 or sorted(word) == sorted(match)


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
def _listed(name: str) -> frozenset[str]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
