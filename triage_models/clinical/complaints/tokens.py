"""Text into tokens: the longest known phrases, after mending typos."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from triage_models.clinical.complaints.lexicon import Branch, Lexicon, Meaning, lexicon
from triage_models.clinical.complaints.measurements import Stretch
from triage_models.clinical.complaints.spelling import WORD, undotted
from triage_models.clinical.complaints.typos import intended, is_harmless

_NUMBER = re.compile(r"\d[\d./:]*(?:st|nd|rd|th)?|[xq]\d+[a-z]*|[gpclts]\d")
_COUNT = re.compile(r"x?\d(?!\d?/(?:7|12|24|52)$)")
_LONGEST_PHRASE = 12
_RELATIVE = Meaning("filler", ("relative",))
_TROUBLES = {("problem",), ("abnormal",), ("loss",), ("infection",), ("discomfort",)}
# After "no resp" or "no pulse", these name what is denied. An adjective, as in "no pulse weak gasps", does not.
_FAULTS = {
    "distress",
    "compromise",
    "depression",
    "failure",
    "deficit",
    "deficits",
    "involvement",
    "incontinence",
    "irregularity",
}
_OF_THE_BLOOD = {("sugar",), ("blood_pressure",), ("lab",), ("no_denial",), ("test_request",)}
_POSSESSIVES = {"his", "her", "my", "their", "pt", "pts", "patients"}


@dataclass(slots=True)
class Token:
    """A phrase as typed. Its kind is the lexicon's, "number", "unknown", "minus" for -loc or "signs" for (+/-)."""

    kind: str
    names: tuple[str, ...]
    state: str
    mark: str
    text: str
    start: int
    end: int

    def read_as(self, kind: str, *names: str) -> "Token":
        return Token(kind, names, self.state, "", self.text, self.start, self.end)


END = Token("stop", (), "", "", "", 0, 0)
"""What lies beyond either end of a text."""


@dataclass(slots=True)
class _Word:
    standard: str
    typed: str
    start: int
    end: int


def tokenize(text: str, stretches: Iterable[Stretch]) -> tuple[list[Token], list[tuple[str, str]]]:
    """The tokens of a plain text, each stretch being one, and each typo with the word taken for it."""
    tokens: list[Token] = []
    corrected: list[tuple[str, str]] = []
    start = 0
    for stretch in stretches:
        tokens += _phrases(_words(text, start, stretch.start, corrected))
        tokens.append(Token(*stretch.meaning, text[stretch.start : stretch.end], stretch.start, stretch.end))
        start = stretch.end
    return tokens + _phrases(_words(text, start, len(text), corrected)), corrected


def _words(text: str, start: int, end: int, corrected: list[tuple[str, str]]) -> list[_Word]:
    spellings = lexicon().spellings
    words = []
    for match in WORD.finditer(text, start, end):
        typed = match[0]
        if typed in spellings:
            words.append(_Word(spellings[typed], typed, match.start(), match.end()))
        else:
            for part in _parted(undotted(typed), *match.span()):
                words += _mended(*part, corrected)
    return words


def _parted(word: str, start: int, end: int) -> list[tuple[str, int, int]]:
    """The sign of "-loc" and the number of "pain8" are words of their own."""
    if word[0] == "-" and word[1:].isalpha() and word != "-ve":
        return [("−", start, start + 1), (word[1:], start + 1, end)]
    if word[-1].isdigit() and word[:2].isalpha():
        cut = len(word.rstrip("0123456789"))
        return [(word[:cut], start, start + cut), (word[cut:], start + cut, end)]
    return [(word, start, end)]


def _mended(typed: str, start: int, end: int, corrected: list[tuple[str, str]]) -> list[_Word]:
    known = lexicon()
    standard = known.spellings.get(typed) or known.standard(typed)
    if typed not in known.spellings and standard not in known.words and (meant := intended(typed)):
        corrected.append((typed, meant))
        return [_Word(known.spellings[word], word, start, end) for word in meant.split()]
    return [_Word(standard, typed, start, end)]


def _phrases(words: list[_Word]) -> list[Token]:
    known = lexicon()
    tokens: list[Token] = []
    start = 0
    while start < len(words):
        meaning, end = _phrase_at(known, words, start)
        first, last = words[start], words[end - 1]
        typed = first.typed if first is last else " ".join([word.typed for word in words[start:end]])
        start = end
        if not meaning and typed in known.little:
            continue
        kind, names, state, mark = meaning or _unlisted(first.typed)
        # A phrase shares its pain with a site beside it: "chest pain in pregnancy", "chronic pain in chest".
        if kind == "complaint" and first.typed in ("pain", "pressure") and tokens and tokens[-1].kind == "site":
            tokens.append(Token("symptom", (first.typed,), "", "", first.typed, first.start, first.end))
        tokens.append(Token(kind, names, state, mark, typed, first.start, last.end))
        if kind == "complaint" and last.typed == "pain" and end < len(words) and words[end].typed in known.little:
            tokens.append(Token("symptom", ("pain",), "", "", "pain", last.start, last.end))
    return tokens


def _phrase_at(known: Lexicon, words: list[_Word], start: int) -> tuple[Meaning | None, int]:
    """The longest phrase, unless it would rob the next of a word."""
    meaning, end = _longest(known, words, start)
    if words[start].typed == "no" and _is_denied_trouble(known, words, start, end):
        return Meaning("no"), start + 1
    if words[start].typed == "non" and not meaning and start + 1 < len(words):
        return _negated(words[start + 1]), start + 2
    if meaning == _RELATIVE and not _opens_clause(words, start):
        # "Per wife had a stroke": the relative only tells of it.
        return Meaning("filler", ("person",)), end
    if end - start > 1 and words[end - 1].typed == "blood":
        # "Vomiting blood sugar 400": the blood belongs to the sugar.
        following, _ = _longest(known, words, end - 1)
        if following and (following.state or following.names in _OF_THE_BLOOD):
            return _longest(known, words[: end - 1], start)
    return meaning, end


def _negated(word: _Word) -> Meaning:
    """Non-tender and non-bilious take a trouble away. Non-verbal and non-reactive take a power, and may be grave."""
    meaning = lexicon().meanings.get((word.standard,), Meaning("unknown"))
    is_trouble = meaning.kind in ("symptom", "complaint") or meaning.names == ("degree",)
    return Meaning("filler", ("degree",)) if is_trouble else Meaning("unknown")


def _opens_clause(words: list[_Word], start: int) -> bool:
    while start and words[start - 1].typed in _POSSESSIVES:
        start -= 1
    return not start or words[start - 1].typed in (",", ".", ";", "(", "\n", "and", "but")


def _is_denied_trouble(known: Lexicon, words: list[_Word], start: int, end: int) -> bool:
    """Tells "no breathing difficulty" and "no speech or vision changes" from "no breathing"."""
    site, site_end = _longest(known, words, start + 1)
    is_of_a_site = site_end > end or bool(site and site.kind == "site" and site_end == end)
    if is_of_a_site and end < len(words) and words[end].typed in _FAULTS:
        return True
    is_listed = end < len(words) and words[end].typed in ("or", "/")
    symptom, _ = _longest(known, words, _longest(known, words, end + 1)[1] if is_listed else end)
    return bool(site and site.kind == "site" and site_end == end and symptom and symptom.names in _TROUBLES)


def _longest(known: Lexicon, words: list[_Word], start: int) -> tuple[Meaning | None, int]:
    first = known.phrases.get(words[start].standard) if start < len(words) else None
    if first is None:
        return None, start + 1
    meaning, end = first.meaning, start + 1
    # Each phrase so far, and whether a measure has been passed over in it.
    ways = [(first, False)] if first else []
    index = end
    while ways and index < len(words) and index - start <= _LONGEST_PHRASE:
        word = words[index]
        index += 1
        onward = []
        for branch, is_measured in ways:
            if is_measured and word.typed == "with":
                continue  # "Vomited 3x with blood" is two findings.
            if (longer := branch.get(word.standard)) is not None:
                if longer.meaning and end < index and (not is_measured or _ends_measured(known, longer, words[index:])):
                    meaning, end = longer.meaning, index
                if longer and word.typed not in known.little:
                    onward.append((longer, is_measured))
            if word.typed in known.passed_over:
                onward.append((branch, is_measured))
            elif word.typed in known.measures or _COUNT.match(word.typed):
                onward.append((branch, True))
        ways = onward
    return meaning, end


def _ends_measured(known: Lexicon, branch: Branch, rest: list[_Word]) -> bool:
    """Whether a phrase holds with a measure inside. In "broke 2 back teeth", its last word only says which teeth."""
    following = next((word.standard for word in rest if word.typed != "of"), "")
    meaning = known.meanings.get((following,))
    return branch.takes_measures and not (meaning and meaning.kind == "site" and meaning.names != ("one_side",))


def _unlisted(word: str) -> Meaning:
    if word == "−":
        return Meaning("minus")
    if word[0] == "(":
        return Meaning("signs", tuple(sign for sign in word if sign in "+-"))
    if is_harmless(word) or (len(word) == 1 and word.isascii() and word.isalpha()):
        return Meaning("filler", ("everyday",))
    return Meaning("number" if _NUMBER.fullmatch(word) else "unknown")
