"""Observations whose value is one of a list, or words."""

import re

from triage_models.clinical.catalogue.bedside import MANCHESTER
from triage_models.clinical.complaints import MAX_LENGTH, read_complaint
from triage_models.clinical.variables import Text, Variable
from triage_models.errors import InputError
from triage_models.exchange.fhir.datatypes import LOINC, SNOMED, Concept
from triage_models.exchange.fhir.resources import Component
from triage_models.exchange.gcs_words import GCS_PARTS, gcs_points


def _from_one_up(codes: str) -> dict[str, str]:
    return {code: str(points) for points, code in enumerate(codes.split(), 1)}


# LOINC's answers and SNOMED CT's concepts, for each input.
ANSWERS = {
    "gcs_eye": _from_one_up("LA6553-7 LA6554-5 LA6555-2 LA6556-0"),
    "gcs_verbal": _from_one_up("LA6557-8 LA6558-6 LA6559-4 LA6560-2 LA6561-0"),
    "gcs_motor": _from_one_up("LA6562-8 LA6563-6 LA6564-4 LA6565-1 LA6566-9 LA6567-7"),
    "triage_level": _from_one_up("LA21567-5 LA21752-3 LA21753-1 LA21754-9 LA21755-6"),
    "avpu": {
        **{"LA9340-6": "A", "LA6560-2": "C", "LA17108-4": "V", "LA17107-6": "P", "LA9343-0": "U"},
        **{"248234008": "A", "130987000": "C", "300202002": "V", "450847001": "P", "422768004": "U"},
    },
    "on_oxygen": {"371825009": "yes", "722742002": "no"},
    "pregnant": {"LA15173-0": "yes", "77386006": "yes", "LA26683-5": "no", "60001007": "no"},
    "smoker": {
        **dict.fromkeys(("449868002", "428041000124106", "77176002", "428071000124103", "428061000124105"), "yes"),
        **dict.fromkeys(("8517006", "266919005"), "no"),
    },
}
ROOM_AIR = r"(none \(|breathing |on )?(room )?air(\W|21|ra\b)*$|ra$|raumluft$"
ARRIVAL = re.compile(r"arrival|arrived", re.IGNORECASE)
BY_AMBULANCE = re.compile(r"(?!.*\b(no|not|non|without)\b).*(ambulance|\bems\b|rettungs)", re.IGNORECASE)
_WORDS = {
    "pregnant": {r"(patient )?(currently )?pregnant$": "yes", r"not pregnant": "no"},
    "smoker": {r".*never|former|ex.|non.?smoker": "no", r"current|smokes|(occasional|light|heavy) .*smoker": "yes"},
    "on_oxygen": {ROOM_AIR: "no"},
    # "ESI-1", "2 - Emergent".
    "triage_level": {rf"((esi|ctas|ktas|ats|mts|level)\W*)*{level}(\W+[a-z]\D*)?$": level for level in "12345"},
}
_POINTS_FIRST = re.compile(r"(\d+) ?(-+>?|=|:) ?\(?(?!to \d|intub|tube|ett|t\b)[a-z]")


def coded_answer(name: str, concept: Concept | None) -> str | None:
    """Empty if its codings give different answers."""
    if concept is None or name not in ANSWERS:
        return None
    answers = {ANSWERS[name].get(code) for code in concept.codes(LOINC, SNOMED)} - {None}
    return "" if len(answers) > 1 else next(iter(answers), None)


def scored_answer(name: str, component: Component) -> str | None:
    """From a code, or from words that the form does not take: "Obeys commands", "2-->(E2) to pain"."""
    coded = coded_answer(name, component.value_codeable_concept)
    if coded == "":
        raise InputError("its codings give different answers.")
    if coded or not component.value_words:
        return coded
    for words in map(str.lower, _wordings(component)):
        if name in (*GCS_PARTS, "pain_score") and (first := _POINTS_FIRST.match(words)):
            return first[1]
        if name in GCS_PARTS and (points := gcs_points(name, words)):
            return str(points)
        if name == "triage_level" and words in MANCHESTER and "manchester" in component.code.words.lower():
            return MANCHESTER[words]
        for pattern, answer in _WORDS.get(name, {}).items():
            if re.match(pattern, words):
                return answer
    return None


def wordings_of_complaint(concept: Concept) -> str:
    """Its text, and each display that names a further complaint."""
    kept: list[str] = []
    found: set[str] = set()
    for name in concept.names:
        keys = {each.key for each in read_complaint(name[:MAX_LENGTH]).complaints} if len(concept.names) > 1 else set()
        if not kept or keys - found:
            kept.append(name)
        found |= keys
    return "; ".join(kept)


def answer_of(variable: Variable, component: Component) -> str:
    """Raises InputError if no coding and no wording is an answer."""
    if scored := scored_answer(variable.name, component):
        return scored
    if isinstance(variable, Text):
        concept = component.value_codeable_concept
        if not (text := wordings_of_complaint(concept) if concept else _wordings(component)[0]):
            raise InputError("it is a code without words.")
        variable.parse(text)
        return text
    errors = []
    for words in _wordings(component):
        try:
            value = variable.parse(words)
            return variable.show(value) if isinstance(value, bool) else str(value)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _wordings(component: Component) -> list[str]:
    if component.value_boolean is not None:
        return ["yes" if component.value_boolean else "no"]
    if concept := component.value_codeable_concept:
        return [*concept.names] or [concept.words]
    return [component.value_words or str(component.number)]
