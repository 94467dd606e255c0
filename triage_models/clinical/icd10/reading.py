"""A pasted list of codes. Nothing in it is dropped unless it is punctuation, or the title of the code beside it."""

import re
from dataclasses import dataclass
from functools import cache

from triage_models.clinical.icd10.injury import Injury, injury_of, shorten
from triage_models.clinical.icd10.titles import FILLER, everyday_names, subcode_words, titles, words_of
from triage_models.errors import InputError

MAX_LENGTH = 5000
_MAX_NAMED = 20

_LIST_NUMBER = re.compile(r"^[ \t]*\d{1,2}[.)](?=[ \t]+\w)", re.MULTILINE)
# T10, T11 and T12 are WHO codes for limb injuries, but in "fracture of T11-T12 vertebra" they are bones.
_VERTEBRAE = (
    r"T(?:1[0-2]|[1-9])(?:[-/][TL]\d\d?)?"
    r"(?= (?:thoracic|vertebra|level|spin|burst|wedge|compression|fx|fracture(?! of)))"
)
_TOKEN = re.compile(rf"({_VERTEBRAE})|([^\W_]+(?:\.[^\W_]+)*)", re.IGNORECASE)
_CODE = re.compile(r"[A-Z][0-9]{2}\.?[0-9A-Z]{0,4}")
_INJURY_SPELLING = re.compile(r"[ST][0-9]{2}(?:[0-9AX](?:[0-9AX][0-9A-HX]?)?[A-S]?)?")

_OUTSIDE = {
    "frostbite": re.compile(r"T3[345]"),
    "poisoning": re.compile(r"T3[6-9]|T[45]|T6[0-5]"),
    "other effect of an external cause": re.compile(r"T6[6-9]|T7[0134568]"),
    "complication of care": re.compile(r"T8[0-8]"),
    "sequela": re.compile(r"T9[0-8]"),
    "external cause": re.compile(r"[V-Y]"),
    "not an injury": re.compile(r"[A-RUZ]"),
}

# What ICD-10-CM's seventh character adds to the title of a fracture.
_HEALING_WORDS = words_of("fracture open type NOS I II IIIA IIIB IIIC routine delayed healing nonunion malunion")


@dataclass(frozen=True)
class Injuries:
    codes: tuple[Injury, ...] = ()
    """Distinct, and sorted by code."""
    outside: tuple[str, ...] = ()
    """Codes that the model leaves out, each with its reason: T40.1 (poisoning)."""


def read_codes(text: str) -> Injuries:
    """Read codes in any case, with or without dots, and with any separator."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"ICD-10 codes: the list has {len(text):,} characters; the limit is {MAX_LENGTH:,}.", "icd10")
    injuries: dict[str, Injury] = {}
    outside: set[str] = set()
    unknown: list[str] = []
    words: list[str] = []
    previous: Injury | None = None
    for vertebrae, token in _TOKEN.findall(_LIST_NUMBER.sub("", text)):
        if not _CODE.fullmatch(token.upper()):
            words.append(vertebrae or token)
            continue
        code = token.upper().replace(".", "")
        injury = None
        if code[:3] in titles() and _INJURY_SPELLING.fullmatch(code):
            injury = injury_of(code)
            if code.endswith("S"):
                outside.add(f"{injury.code} (sequela)")
            elif injury.red_flag or injury.code not in injuries:
                injuries[injury.code] = injury
        elif reason := next((reason for reason, codes in _OUTSIDE.items() if codes.match(code)), None):
            outside.add(f"{shorten(code)} ({reason})")
        else:
            unknown.append(token)
        if words:
            unknown += _not_in_titles(words, previous, injury)
        previous, words = injury, []
    if words:
        unknown += _not_in_titles(words, previous)
    if unknown:
        raise _unknown_codes(list(dict.fromkeys(unknown)), list(injuries.values()))
    return Injuries(tuple(injuries[code] for code in sorted(injuries)), tuple(sorted(outside)))


def _not_in_titles(tokens: list[str], *neighbours: Injury | None) -> list[str]:
    vocabulary = {word for injury in neighbours if injury for word in _vocabulary(injury.code, injury.nature)}
    return [token for token in tokens if not vocabulary.issuperset(words_of(token))]


@cache
def _vocabulary(code: str, nature: str) -> frozenset[str]:
    names = [titles().get(code, titles()[code[:3]]), *everyday_names().get(code, [])]
    healing = _HEALING_WORDS if nature == "fracture" else ()
    return FILLER.union(words_of(" ".join(names)), subcode_words().get(code, ()), healing)


def _unknown_codes(unknown: list[str], known: list[Injury]) -> InputError:
    more = f" and {len(unknown) - _MAX_NAMED} more" if len(unknown) > _MAX_NAMED else ""
    return InputError(
        f"ICD-10 codes: unknown {', '.join(token[:30] for token in unknown[:_MAX_NAMED])}{more}. "
        "Give injury codes that start with S or T, such as S06.5 or S06.5X0A; only its own title may stand beside one.",
        "icd10",
        red_flags=tuple(dict.fromkeys(injury.red_flag for injury in known if injury.red_flag)),
    )
