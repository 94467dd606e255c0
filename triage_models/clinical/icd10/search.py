"""Find injury codes by words or by the start of a code."""

import re
from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from triage_models.clinical.icd10.injury import Injury, injury_of
from triage_models.clinical.icd10.titles import FILLER, everyday_names, subcode_words, titles, words_of

_MAX_QUERY = 200
_CODE_START = re.compile(r"[ST](?:[0-9]{1,2}|[0-9]{2}[0-9AX][0-9A-Z]{0,3})")
_IGNORED = FILLER | {"l", "r", "lt", "rt"}

# Queries and titles both pass through this, so that they meet on one word.
_SAME = {
    word: usual
    for usual, words in {
        "fracture": "fractures fractured broken broke break cracked fx frx",
        "wound": "wounds cut cuts laceration lacerated lac gash",
        "stab": "stabbed stabbing knife gunshot gsw shot bullet",
        "contusion": "bruise bruised bruising",
        "abrasion": "graze grazed scrape scratch",
        "hemorrhage": "bleed bleeding hematoma",
        "dislocation": "dislocated",
        "sprain": "sprained twisted",
        "burn": "burns burned burnt scald scalded",
        "crushing": "crush crushed",
        "amputation": "amputated",
        "rupture": "ruptured torn tear",
        "thorax": "chest",
        "abdomen": "abdominal belly abdo abd tummy",
        "pelvis": "pelvic",
        "femur": "femoral",
        "tibia": "tibial",
        "humerus": "humeral",
        "spleen": "splenic",
        "liver": "hepatic",
        "kidney": "renal",
        "lung": "pulmonary",
        "heart": "cardiac",
        "aorta": "aortic",
        "spine": "spinal",
        "vertebra": "vertebrae vertebral",
        "face": "facial",
        "rib": "ribs",
        "finger": "fingers",
        "toe": "toes",
    }.items()
    for word in words.split()
}


def search_codes(query: str, limit: int = 12) -> list[Injury]:
    """The best matches first. Every word must match, though it may be unfinished or have one typing slip."""
    query = query[:_MAX_QUERY]
    start = query.strip().upper().replace(".", "")
    codes = _by_code(start) if _CODE_START.fullmatch(start) else _by_words(_terms(query))
    return [injury_of(code.replace(".", "")) for code in codes[:limit]]


def _by_code(start: str) -> list[str]:
    start = start[:4].removesuffix("X")
    return sorted(code for code in titles() if code.replace(".", "").startswith(start))


def _by_words(terms: frozenset[str]) -> list[str]:
    if not terms:
        return []
    costs = [_costs(term) for term in terms]
    named = _codes_by_name().get(terms, [])
    common = {code: rank for rank, code in enumerate(everyday_names())}
    return sorted(
        set(costs[0]).intersection(*costs),
        key=lambda code: (
            code not in named,
            sum(cost[code] for cost in costs),
            common.get(code, len(common)),
            len(titles()[code]),
            code,
        ),
    )


def _costs(term: str) -> dict[str, int]:
    """The codes that match one word; a whole word of the title costs least."""
    index = _index()
    spellings = [*index, *_SAME]
    matches = [word for word in spellings if word.startswith(term)]
    if not matches and len(term) > 4:
        matches = [word for word, _, _ in process.extract(term, spellings, scorer=OSA.distance, score_cutoff=1)]
    costs: dict[str, int] = {}
    for word in matches:
        for code, cost in index.get(_SAME.get(word, word), {}).items():
            total = cost + (word != term)
            costs[code] = min(total, costs.get(code, total))
    return costs


def _terms(text: str) -> frozenset[str]:
    return frozenset(
        _SAME.get(word, word) for word in words_of(text.replace("#", " fracture ")) if word not in _IGNORED
    )


@cache
def _index() -> dict[str, dict[str, int]]:
    index: dict[str, dict[str, int]] = defaultdict(dict)
    for code, title in titles().items():
        for word in subcode_words().get(code, ()):
            index[_SAME.get(word, word)][code] = 2
        for term in _terms(" ".join([title, *everyday_names().get(code, [])])):
            index[term][code] = 0
    return dict(index)


@cache
def _codes_by_name() -> dict[frozenset[str], list[str]]:
    codes: dict[frozenset[str], list[str]] = defaultdict(list)
    for code, names in everyday_names().items():
        for name in names:
            codes[_terms(name)].append(code)
    return dict(codes)
