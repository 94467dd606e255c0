"""Numbers as people type them: `38,5`, `<0.05`, `1,500`, `101.3 F`."""

import re
import unicodedata
from dataclasses import dataclass

_TYPED = re.compile(
    r"(?P<bound>(?i:(?:greater|more|less) than)|[<>≤≥]?=?)\s*(?P<sign>[-+−]?)"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3})+(?![\d^*])(?:[.,]\d+)?|[.,]?\d[\d.,]*)"
    r"(?P<power>[eE][-+]?\d{1,3})?\s*(?P<unit>.*)",
    re.ASCII | re.DOTALL,
)
_BOUNDS_IN_WORDS = {"greater than": ">", "more than": ">", "less than": "<"}
# East Asian keyboards type digits, signs and letters in forms of their own.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))
_PLAIN_FORMS = {**_FULL_WIDTH, **_ZERO_WIDTH}
_PLAIN = re.compile(r"\d+(?:\.\d\d?)?", re.ASCII)
_DECIMAL = re.compile(r"\d*[.,]?\d*")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<separator>[.,])\d{3}(?:(?P=separator)\d{3})*(?:(?!(?P=separator))[.,]\d+)?")


@dataclass(frozen=True)
class TypedNumber:
    readings: tuple[float, ...]
    """Every number that the digits could mean: `1,500` is 1.5 or 1500."""
    unit: str
    bound: str
    """`<`, `>`, `<=` and their like, where only a limit was reported."""


def plain_characters(text: str) -> str:
    if text.isascii():
        return text
    # Not NFKC: that would turn the exponent of "5 ×10⁹/L" or "10²" into a digit.
    return "".join(" " if unicodedata.category(sign) == "Zs" else sign for sign in text.translate(_PLAIN_FORMS))


def read_number(text: str, decimal: str | None = None) -> TypedNumber | None:
    """Read one number, or None if the text is not one. `decimal` is the decimal sign, where a file has settled it."""
    if _PLAIN.fullmatch(text):
        return TypedNumber((float(text),), "", "")
    typed = _TYPED.fullmatch(plain_characters(text).strip())
    if not typed:
        return None
    digits = re.sub(r"[ '’]", "", typed["digits"])
    spellings = [digits] if _DECIMAL.fullmatch(digits) else []
    if grouped := _GROUPED.fullmatch(digits):
        whole = digits.replace(grouped["separator"], "")
        if not spellings or decimal is None:
            spellings.append(whole)
        elif decimal != grouped["separator"]:
            spellings = [whole]
    sign = -1 if typed["sign"] in ("-", "−") else 1
    readings = tuple(sign * float(spelling.replace(",", ".") + (typed["power"] or "")) for spelling in spellings)
    bound = _BOUNDS_IN_WORDS.get(typed["bound"].lower(), typed["bound"])
    return TypedNumber(readings, typed["unit"], bound) if readings else None
