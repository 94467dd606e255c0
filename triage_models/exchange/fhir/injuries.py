"""A condition's injury codes, as ICD-10 that `read_codes` understands."""

import re
from collections.abc import Iterator, Sequence

from triage_models.clinical.complaints import read_complaint
from triage_models.clinical.icd10 import Injury, read_codes, search_line
from triage_models.clinical.icd10.search.description import describe
from triage_models.clinical.icd10.search.lines import Part
from triage_models.clinical.icd10.search.ranking import is_understood, search_codes
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir.datatypes import SNOMED, Coding, Concept
from triage_models.exchange.fhir.record import Unreadable
from triage_models.exchange.fhir.words import inputs_named, mentions

_ICD10 = re.compile(r"(icd|cim|cie)-?10(?!-?pcs)|^urn:oid:2\.16\.840\.1\.113883\.6\.(3|90)$", re.IGNORECASE)
# Below the fourth character, these have meanings of their own.
_NATIONAL = re.compile(r"icd-?10-?(gm|de|am|ca|nl|se)\b|cim-?10", re.IGNORECASE)
_GERMAN = re.compile(r"icd-?10-?(gm|de)\b", re.IGNORECASE)
_PLAIN_INJURY = re.compile(r"(?<!other )\b(injury|fracture|wound|laceration|sprain|dislocation)\b")
# Of the words that the search sets aside. Any other may be of another injury or a graver one: second, depressed.
_HARMLESS = {"injury", "left", "right", "is", "was", "his", "her", "reduced", "treated", "confirmed", "foosh", "fall"}

# The commonest SNOMED CT injuries, each under the ICD-10 code that claims no more than it does. Model-labelled.
SNOMED_INJURIES = {
    "S01.8": "370247008",
    "S02.6": "263172003",
    "S02.91": "71642004",
    "S03.0": "81629009",
    "S06.0": "110030002 62564004 62106007",
    "S06.5": "209987007 35486000 95453001",
    "S06.6": "262955000",
    "S06.9": "127295002 127294003",
    "S09.9": "82271004",
    "S12.9": "125606003",
    "S13.4": "39848009",
    "S19.9": "90460009",
    "S22.3": "33737001",
    "S22.4": "1261007",
    "S22.5": "78011002",
    "S26.9": "86175003",
    "S27.0": "90070003",
    "S27.1": "42458003",
    "S32.8": "77493009",
    "S36.0": "23589004",
    "S36.1": "39400004",
    "S37.0": "40095003",
    "S42.0": "58150001",
    "S42.3": "66308002",
    "S46.0": "307731004",
    "S51.8": "283371005",
    "S52.9": "65966004",
    "S61.4": "284549007",
    "S62.1": "263102004",
    "S63.5": "70704007",
    "S71.1": "283385000",
    "S72.0": "5913000 359817006",
    "S72.9": "71620000",
    "S73.0": "157265008",
    "S76.1": "30832001",
    "S82.2": "31978002",
    "S82.8": "16114001",
    "S83.2": "239720000",
    "S83.4": "444448004",
    "S83.5": "444470001",
    "S89.9": "125601008",
    "S91.3": "284551006",
    "S93.4": "44465007",
    "T08": "15724005",
    "T09.3": "90584004 1734006",
}
_ICD10_OF = {concept: code for code, concepts in SNOMED_INJURIES.items() for concept in concepts.split()}


def is_icd10(coding: Coding) -> bool:
    return bool(coding.code.strip() and _ICD10.search(coding.system))


def icd10_codings(concept: Concept) -> Iterator[tuple[Coding, str]]:
    """Each with its bare codes. German records add marks and second codes: S06.5 S06.70!, A (ruled out), Z (past)."""
    for coding in filter(is_icd10, concept.coding):
        first, *rest = re.sub(r"[!*†+]", "", coding.code.upper()).split() or ["?"]
        if "A" not in rest and not ("Z" in rest and first[0] in "ST"):
            yield from ((coding, code) for code in (first, *(each for each in rest if len(each) > 2)))


def codes_of(concept: Concept) -> tuple[list[str], list[str]]:
    """Its injuries, their causes and any other code that raises a flag; and why the rest cannot be read."""
    codes, faults = [], []
    for coding, code in icd10_codings(concept):
        try:
            if (text := _international(coding, code)) and _is_harm(text):
                codes.append(text)
        except (Unreadable, InputError) as reason:
            faults.append(str(reason))
    codes += [code for code in from_snomed(concept) if _adds_to(codes, code)]
    if (codes or any(map(is_icd10, concept.coding))) and not _is_flagged(*codes) and _is_graver_in_words(concept):
        faults.append("its words are of a graver injury than its code.")
    return codes, faults


def _is_flagged(*codes: str) -> bool:
    return bool(read_codes(", ".join(codes)).red_flags)


def _is_harm(code: str) -> bool:
    if not re.match(r"[A-Z]\d[\dA-Z]", code):
        raise Unreadable(f"{quoted(code)} is not an ICD-10 code.")
    # A few of ICD-10-CM's categories end in a letter, as Z3A does. None is an injury.
    return not code[2].isalpha() and (_is_flagged(code) or code[0] in "STVWXY")


def _adds_to(codes: list[str], code: str) -> bool:
    """A second coding of one injury adds nothing, unless it is of another kind or graver."""
    # An unspecified injury of a region, such as S09.9, is told by any other code of that region.
    kind = code[:2] if code[2] == "9" else code[:3]
    is_another = code.startswith("S") and not any(each.startswith(kind) for each in codes)
    return not codes or is_another or (_is_flagged(code) and not _is_flagged(*codes))


def _is_graver_in_words(concept: Concept) -> bool:
    """As is "Fall with subdural haematoma" under the code of a fall."""
    titles = [coding.display for coding in concept.coding if is_icd10(coding)]
    given = tuple(code[:3] for code in (*concept.codes(), *from_snomed(concept)) if code)
    for name, words in mentions(set(concept.names) - set(titles)):
        # The complaint's reader is asked first, as it is much quicker than the search.
        is_grave = name == "icd10" and any(each.red_flag for each in read_complaint(words).complaints)
        named = (part.matches[0].code[:5] for part in _injuries_in(words) if part.matches) if is_grave else ()
        if any(_is_flagged(code) and not code.startswith(given) for code in named):
            return True
    return False


def _international(coding: Coding, code: str) -> str | None:
    """What a national code means in WHO's list. None for one that only adds a detail to another code."""
    if not _NATIONAL.search(coding.system):
        return code
    plain = code.replace(".", "")
    if _GERMAN.search(coding.system):
        # S06.7- is how long the patient was unconscious. Only 2 and 3, over a day, are WHO's prolonged coma.
        if plain == "S0670":
            return "S06.0"
        # Sx1.83 to Sx1.89 grade the wound over a fracture or an injured organ: 4 to 6 are closed.
        if re.fullmatch(r"S\d18[4-6]", plain):
            return None
        if re.fullmatch(r"S067[19]|S\d18[37-9]|S[123]47\d?", plain):
            raise Unreadable(f"ICD-10-GM's {code} has no equal in WHO's list.")
    return f"{plain[:3]}.{plain[3:4]}".removesuffix(".")


def from_snomed(concept: Concept) -> list[str]:
    return [_ICD10_OF[code] for code in concept.codes(SNOMED) if code in _ICD10_OF]


def _injuries_in(words: str) -> list[Part]:
    return [part for part in search_line(words) if part.matches or "icd10" in inputs_named([part.text])]


def tells_only_of(words: str, coded: Sequence[Injury]) -> bool:
    """Whether each injury in these words is one of those, by its name or in fewer words."""
    parts = _injuries_in(words) if coded else []
    return bool(parts) and all(any(_is_of(part, injury) for injury in coded) for part in parts)


def _is_of(part: Part, injury: Injury) -> bool:
    """A note goes on to "the fracture" or "the wrist injury": a kind or a site, which must suit the code."""
    if part.matches and part.matches[0].code[:5] == injury.code:
        return True
    # "Cleaned" says what was done. Any other word that the search lacks may be the site, and then nothing is found.
    said = describe(part.text)
    terms = [term for term in said.terms if is_understood(term) or not term.endswith("ed")]
    if len(terms) > 1 or not _PLAIN_INJURY.search(part.text) or said.open_fracture or said.asides - _HARMLESS:
        return False
    return any(match.code == injury.code for match in search_codes(" ".join((*terms, injury.title))))


def has_injury_code(concept: Concept) -> bool:
    """In any system: a code that looks like one of ICD-9's or ICD-10's injuries."""
    return any(re.match(r"[ST]\d\d(\.|\w*$)|[89]\d\d(\.|$)", code) for code in concept.codes())
