"""What the Patient, an Encounter, a Condition or any remark add, besides diagnoses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir import injuries
from triage_models.exchange.fhir.answers import wordings_of_complaint
from triage_models.exchange.fhir.candidates import Candidate
from triage_models.exchange.fhir.conditions import UNTRUE, check_not_over, inputs_of, read_condition
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.record import Skipped, Unreadable, Unusable, Used
from triage_models.exchange.fhir.resources import Concept, Condition, Encounter, Patient, Period
from triage_models.exchange.fhir.times import BEDSIDE_WINDOW, LABORATORY_WINDOW, LASTING, WINDOWS, Clock, Span
from triage_models.exchange.fhir.words import flags_in, inputs_named

DEAD = "the record says that this patient has died"

# A patient may wait a day or two for a bed, but a visit that is open for longer was probably never closed.
_OPEN_VISIT = timedelta(hours=72)
_TRIAGE_SCALE = re.compile(r"\b(esi|ctas|ktas|ats|mts)\b|triage|acuity", re.IGNORECASE)
# How the ICD-10 codes of emergencies start, for a diagnosis that comes without words.
EMERGENCIES = {
    "sepsis": r"A39[12]|A4[01]|R65[12]",
    "meningitis": r"A390|G0[0-4]",
    "diabetic ketoacidosis": r"E1[0-4]1",
    "status epilepticus": r"G41",
    "myocardial infarction": r"I2[12]",
    "pulmonary embolism": r"I26",
    "stroke": r"I6[0-4]",
    "aortic dissection": r"I71[01358]",
    "respiratory failure": r"J80|J96[029]",
    "gastrointestinal bleeding": r"K92[0-2]",
    "ectopic pregnancy": r"O00",
    "eclampsia": r"O15",
    "coma": r"R402$|R4020",
}


def name_of(patient: Patient) -> str:
    current = sorted(patient.name, key=lambda name: name.use not in ("official", "usual"))
    return next((name.text or " ".join((*name.given, name.family)).strip() for name in current), "")


def read_person(item: Item, patient: Patient, clock: Clock) -> Iterator[Used | Skipped]:
    if _has_died(patient, clock):
        yield Skipped("Death", item.source, f"{DEAD}.", unread=DEAD)
    if item.flaw:
        yield item.skipped(item.flaw, "some of the patient's details could not be read")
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


def _has_died(patient: Patient, clock: Clock) -> bool:
    if patient.deceased_date_time:
        with suppress(Unreadable):
            return clock.span(patient.deceased_date_time).first <= clock.at + clock.skew
        return True
    return patient.deceased_boolean


def _complaint(text: str, source: str, span: Span, doubt: str) -> Candidate:
    try:
        VARIABLES["complaint"].parse(text)
    except InputError as error:
        return Candidate(Used("complaint", "", source), span, str(error))
    return Candidate(Used("complaint", text, source, span.first), span, doubt or span.doubt)


def _emergency(concept: Concept) -> str:
    """The words of a diagnosis that would raise a red flag as a complaint, if it is no injury."""
    if any(name == "icd10" and text for name, text, _ in inputs_of(concept)):
        return ""
    codes = [code.replace(".", "") for _, code in injuries.icd10_codings(concept)]
    coded = (words for words, start in EMERGENCIES.items() if any(re.match(start, code) for code in codes))
    return next(filter(flags_in, (*concept.names, *coded)), "")


def read_as_complaint(item: Item, condition: Condition, doubt: str, clock: Clock) -> Iterator[Candidate]:
    """Some records keep the complaint as a Condition of its own category. A new and grave diagnosis counts as one."""
    statuses = condition.verification_status.codes()
    if any(status in UNTRUE for status in statuses):
        return
    categories = " ".join(words for each in condition.category for words in (*each.names, *each.codes())).lower()
    with suppress(Unusable):
        if re.search(r"complaint|reason.for.visit", categories) and condition.code.names:
            span = clock.recent(Period.at(condition.recorded_date or condition.onset), BEDSIDE_WINDOW)
            yield _complaint(wordings_of_complaint(condition.code), item.source, span, doubt)
        elif when := condition.onset or condition.recorded_date:
            span = clock.recent(Period.at(when), LABORATORY_WINDOW)
            check_not_over(condition, clock)
            if words := _emergency(condition.code):
                # A problem list is often filled in on arrival, with what happened years ago.
                is_unsure = "differential" in statuses or ("problem" in categories and not condition.onset)
                yield _complaint(words, item.source, span, doubt or ("it may not be true now." if is_unsure else ""))


def read_encounter(item: Item, visit: Encounter, doubt: str, clock: Clock) -> Iterator[Candidate | Used | Skipped]:
    """The reasons for a visit that has just begun are the complaint, and its priority may be the triage level."""
    if visit.status in ("planned", "cancelled", "entered-in-error"):
        raise Unusable(f"its status is {visit.status}.")
    is_open = visit.status in ("arrived", "triaged", "in-progress")
    began = visit.period.start or (clock.at.isoformat() if is_open else "")
    span = clock.recent(Period.at(began), _OPEN_VISIT if is_open else BEDSIDE_WINDOW)
    if "exp" in visit.hospitalization.discharge_disposition.codes() and clock.is_recent(Period.at(visit.period.end)):
        yield Skipped("Death", item.source, f"{DEAD}.", unread=DEAD)
    priority = " ".join((*visit.priority.names, *visit.priority.codes()))
    if level := re.search(r"\b[1-5]\b", priority):
        is_triage = any(map(_TRIAGE_SCALE.search, (priority, *(each.system for each in visit.priority.coding))))
        unsure = "" if is_triage else "the visit's priority may not be a triage level."
        yield Candidate(Used("triage_level", level[0], item.source, span.first), span, doubt or span.doubt or unsure)
    if not visit.reason_code:
        raise Unusable("it gives no reason for the visit.")
    for reason in visit.reason_code:
        if words := wordings_of_complaint(reason) or _emergency(reason):
            yield _complaint(words, item.source, span, doubt)
        if began and (not words or any(injuries.icd10_codings(reason)) or injuries.from_snomed(reason)):
            diagnosis = Condition.model_validate({"resourceType": "Condition", "code": reason, "onsetDateTime": began})
            with suppress(Unusable):
                yield from read_condition(diagnosis, item.source, doubt, clock)


def read_remark(item: Item, remark: Concept, when: Period, clock: Clock) -> Iterator[Candidate | Skipped]:
    """A conclusion, a flag, a procedure or an answer is never read as an input, but it may show that one is missing."""
    if not remark.words or not clock.is_recent(when, WINDOWS["chemotherapy"]):
        return
    reason = f"{quoted(remark.words)} is not read from here."
    coded = [name for name, text, _ in inputs_of(remark) if text]
    for name in dict.fromkeys((*coded, *inputs_named(remark.names))):
        # A procedure is named after what it treats, which a Condition gives.
        if item.resource.resource_type == "Procedure" and name not in (*LASTING, "chemotherapy"):
            continue
        with suppress(Unusable):
            if name in LASTING:
                span = clock.recent(when, BEDSIDE_WINDOW, is_lasting=True)
                yield Candidate(Used(name, "yes", item.source, span.first), span, reason)
            else:
                clock.recent(when, WINDOWS.get(name, LABORATORY_WINDOW))
                yield item.skipped(reason, f"{quoted(remark.words)} was not read", name)
    if clock.is_recent(when) and (words := _emergency(remark)):
        yield _complaint(words, item.source, clock.recent(when, LABORATORY_WINDOW), reason)
