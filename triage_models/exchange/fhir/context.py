"""The patient's own details, and why they came: from the Patient, an Encounter or a new diagnosis."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.catalogue.bedside import MANCHESTER
from triage_models.errors import InputError
from triage_models.exchange.fhir import injuries
from triage_models.exchange.fhir.answers import ARRIVAL, BY_AMBULANCE, coded_answer, wordings_of_complaint
from triage_models.exchange.fhir.candidates import Candidate
from triage_models.exchange.fhir.conditions import came_late, check_true_now, read_condition, wordings_of
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.datatypes import Concept, Period
from triage_models.exchange.fhir.record import Skipped, Unreadable, Unusable, Used
from triage_models.exchange.fhir.remarks import Remark
from triage_models.exchange.fhir.resources import Condition, Encounter, Patient
from triage_models.exchange.fhir.times import BEDSIDE_WINDOW, LABORATORY_WINDOW, Clock, Span
from triage_models.exchange.fhir.words import flags_in

DEAD = "the record says that this patient has died"

# A patient may wait a day or two for a bed, but a visit that is open for longer was probably never closed.
_OPEN_VISIT = timedelta(hours=72)
_TRIAGE_SCALE = re.compile(r"\b(esi|ctas|ktas|ats|mts)\b|triage|acuity", re.IGNORECASE)


def name_of(patient: Patient) -> str:
    current = sorted(patient.name, key=lambda name: name.use not in ("official", "usual"))
    return next((name.text or " ".join((*name.given, name.family)).strip() for name in current), "")


def read_person(item: Item, patient: Patient, clock: Clock) -> Iterator[Used | Skipped]:
    if _has_died(patient, clock):
        yield _death(item)
    if item.doubt:
        yield item.skipped(item.doubt, "some of the patient's details could not be read")
    if patient.modifier_extension:
        return
    for name, given in (("age", patient.birth_date), ("sex", patient.gender)):
        if not given:
            continue
        try:
            text = clock.age(given) if name == "age" else given
            value = VARIABLES[name].parse(text)
            yield Used(name, text if name == "age" else str(value), item.source)
        except (Unusable, InputError) as reason:
            is_an_answer = given.lower() in ("other", "unknown")
            unread = "" if is_an_answer else f"the patient's {name} could not be read"
            yield Used(name, given, item.source).skipped(str(reason), unread)


def _death(item: Item) -> Skipped:
    return Skipped("Death", item.source, f"{DEAD}.", unread=DEAD)


def _has_died(patient: Patient, clock: Clock) -> bool:
    try:
        return patient.deceased_boolean or clock.has_passed(patient.deceased_date_time)
    except Unreadable:
        return True


def _complaint(item: Item, text: str, span: Span) -> Candidate:
    try:
        VARIABLES["complaint"].parse(text)
    except InputError as error:
        return Candidate(Used("complaint", "", item.source), span, str(error))
    return Candidate(Used("complaint", text, item.source, span.first), span, item.doubt or span.doubt)


def _emergency(concept: Concept) -> str:
    """The words of a diagnosis that would raise a red flag as a complaint, if it is no injury."""
    return "" if injuries.codes_of(concept)[0] else next(filter(flags_in, wordings_of(concept)), "")


def read_as_complaint(item: Item, condition: Condition, clock: Clock) -> Iterator[Candidate | Remark]:
    """Some records keep the complaint as a Condition of its own category. A new and grave diagnosis counts as one."""
    categories = " ".join(words for each in condition.category for words in (*each.names, *each.codes())).lower()
    # A problem list is often filled in on arrival, with what happened years ago.
    may_be_old = "problem" in categories and not condition.instant
    with suppress(Unusable):
        if re.search(r"complaint|reason.for.visit", categories) and condition.code.names and not condition.is_void:
            span = clock.recent(Period.at(condition.recorded or item.when.start), BEDSIDE_WINDOW)
            yield _complaint(item, wordings_of_complaint(condition.code), span)
        elif item.when.start or not may_be_old:
            is_late = came_late(condition, LABORATORY_WINDOW, clock)
            when = Period.at(condition.recorded) if is_late else item.when
            span = clock.recent(when, LABORATORY_WINDOW)
            check_true_now(condition, clock)
            if not (words := _emergency(condition.code)):
                return
            is_unsure = is_late or may_be_old or span.doubt or "differential" in condition.verification_status.codes()
            yield Remark(item, Concept(text=words), when) if is_unsure else _complaint(item, words, span)


def _triage_level(item: Item, priority: Concept, span: Span) -> Iterator[Candidate]:
    coded, words = coded_answer("triage_level", priority), " ".join((*priority.names, *priority.codes()))
    scale, name = " ".join((words, *(each.system for each in priority.coding))), priority.words.lower()
    levels = {coded} if coded else set(re.findall(r"\b[1-5]\b", words))
    if not levels and name in MANCHESTER and "manchester" in scale.lower():
        levels = {MANCHESTER[name]}
    is_triage = coded or _TRIAGE_SCALE.search(scale)
    # "Urgent" is also HL7's word for any visit that was not planned.
    if levels or is_triage or (name in MANCHESTER and name != "urgent"):
        level = levels.pop() if len(levels) == 1 else ""
        doubt = "" if level and is_triage else "the visit's priority does not clearly give a triage level."
        yield Candidate(Used("triage_level", level, item.source, span.first), span, item.doubt or span.doubt or doubt)


def read_encounter(item: Item, visit: Encounter, clock: Clock) -> Iterator[Candidate | Used | Skipped]:
    """The reasons for a visit that has just begun are the complaint, and its priority may be the triage level."""
    if visit.is_void:
        raise Unusable(f"its status is {visit.status}.")
    is_open = visit.status in ("arrived", "triaged", "in-progress")
    began = Period.at(clock.at.isoformat()) if is_open and not visit.instant else item.when
    if "exp" in visit.disposition.codes() and clock.is_recent(Period.at(visit.ended)):
        yield item.skipped(item.doubt, "a visit that ended in a death was not read") if item.doubt else _death(item)
    span = clock.recent(began, _OPEN_VISIT if is_open else BEDSIDE_WINDOW)
    yield from _triage_level(item, visit.priority, span)
    if any(ARRIVAL.search(e.url) and BY_AMBULANCE.match(e.value_codeable_concept.words) for e in visit.extension):
        yield Candidate(Used("ambulance", "yes", item.source, span.first), span, item.doubt or span.doubt)
    if not visit.reason_code:
        raise Unusable("it gives no reason for the visit.")
    for reason in visit.reason_code:
        if words := wordings_of_complaint(reason) or _emergency(reason):
            yield _complaint(item, words, span)
        is_coded = not words or any(injuries.icd10_codings(reason)) or injuries.from_snomed(reason)
        if is_coded and (visit.instant or is_open):
            with suppress(Unusable):
                diagnosis = Condition.model_validate({"resourceType": "Condition", "code": reason})
                yield from read_condition(item, diagnosis, clock)
