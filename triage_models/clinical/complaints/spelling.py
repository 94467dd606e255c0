"""Text into words, in one spelling."""

import re
import unicodedata
from collections.abc import Sequence

WORD = re.compile(
    r"""
      [a-z]+(?=[ ,]|$)                     # a plain word, tried first because most are
    | \(\s*[-+](?:\s*/\s*[-+])*\s*\)     # (-), (+/-)
    | [-+]ve\b
    | \b(?:[a-z]\.){2,}(?:[a-z]\b)? | \b[lr]t?\.   # s.o.b., Lt.
    | \d+(?:[./:]\d+)+ | \d+(?:st|nd|rd|th)\b   # 38.5, 80/40, 14:30, 2nd
    | [^\W\d_]{2,}\d{1,2}\b | [^\W\d_]\d[a-z]*\b   # spo2, o2, t2dm
    | [^\W\d_]+ | \d+
    | (?<![\w)])-[a-z]+                  # -loc
    | (?<!\w)- | -(?!\w)                 # a dash, but no hyphen
    | [,.;:!?/&+()\#↑↓☐□☑☒✓✔\n]
    """,
    re.VERBOSE,
)
PLAIN_WORD = re.compile(r"[a-z]+|[\d/]+|\+{2,3}")
_BRITISH = re.compile(r"[ao]e(?=[a-z]{2}|a)")
_WITH_ITS_ACCENTS = re.compile(".[\u0300-\u036f]*", re.DOTALL)
_NOT_PLAIN = re.compile(r"['[\]|=\t\\]")
_SHORT_IS = re.compile(
    r"\b(?:head|face|mouth|tongue|throat|neck|chest|heart|belly|tummy|stomach|back|arm|hand|leg|foot|eye|skin|side"
    r"|pain|rash|speech|voice|vision|sight|breathing|colou?r|sugar)['’](?=s\b)",
    re.IGNORECASE,
)
_PLAIN = str.maketrans(
    {"'": "", "’": "", "–": " - ", "—": " - ", "−": "-", "[": "(", "]": ")", "|": ";", "=": ":", "\t": ":", "\\": "/"}
)


def plain(text: str) -> tuple[str, Sequence[int]]:
    """The text in lower case and plain characters, and the place in `text` of each of them."""
    if text.isascii() and not _NOT_PLAIN.search(text):
        return text.lower(), range(len(text))
    pieces = {
        letter.start(): unicodedata.normalize("NFKC", letter[0]).lower().translate(_PLAIN)
        for letter in _WITH_ITS_ACCENTS.finditer(text)
    }
    # "His mouth's drooping" speaks of one mouth.
    pieces |= {match.end() - 1: " i" for match in _SHORT_IS.finditer(text)}
    return "".join(pieces.values()), [place for place, piece in pieces.items() for _ in piece]


def undotted(word: str) -> str:
    """S.O.B. is sob, and 38.5 keeps its point."""
    return word.replace(".", "") if word[0].isalpha() else word


def split(text: str) -> list[str]:
    """The lower-case words, numbers and punctuation of a text."""
    return [undotted(word) for word in WORD.findall(plain(text)[0])]


def fold(word: str) -> str:
    """One form for a word's singular and plural, and its British and American spellings."""
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "siu":
        word = word[:-3] + "y" if word.endswith("ies") else word[: -2 if word.endswith(("sses", "shes")) else -1]
    return _BRITISH.sub("e", word)
