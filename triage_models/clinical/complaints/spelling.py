"""Text into words, in one spelling."""

import re
import unicodedata

_DOTTED = re.compile(r"\b(?:[a-z]\.){2,}(?:[a-z]\b)?")
_WORD = re.compile(
    r"""
      \(\s*[-+](?:\s*/\s*[-+])*\s*\)     # (-), (+/-)
    | [-+]ve\b
    | \d+(?:[./:]\d+)+ | \d+(?:st|nd|rd|th)\b   # 38.5, 80/40, 14:30, 2nd
    | [^\W\d_]{2,}\d{1,2}\b | [^\W\d_]\d[a-z]*\b   # spo2, o2, t2dm
    | [^\W\d_]+ | \d+
    | (?<![\w)])-[a-z]+                  # -loc
    | (?<!\w)- | -(?!\w)                 # a dash, but no hyphen
    | [,.;:!?/&+()\#↑↓\n]
    """,
    re.VERBOSE,
)
_BRITISH = re.compile(r"[ao]e(?=[a-z]{2}|a)")
_PLAIN = str.maketrans({"'": "", "’": "", "–": " - ", "—": " - ", "−": "-", "[": "(", "]": ")", "|": ";", "\\": "/"})


def split(text: str) -> list[str]:
    """The lower-case words, numbers and punctuation of a text."""
    plain = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)
    return _WORD.findall(_DOTTED.sub(lambda letters: letters[0].replace(".", ""), plain))


def fold(word: str) -> str:
    """One form for a word's singular and plural, and its British and American spellings."""
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "siu":
        word = word[:-3] + "y" if word.endswith("ies") else word[: -2 if word.endswith(("sses", "shes")) else -1]
    return _BRITISH.sub("e", word)
