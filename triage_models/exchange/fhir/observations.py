"""From an Observation to a candidate for each input that it gives, or seems to give."""

import re
from collections.abc import Iterator
from dataclasses import replace

from triage_models.clinical.catalogue import VARIABLES, find_variable
from triage_models.clinical.charting import split_charted
from triage_models.clinical.variables import Number, quoted
from triage_models.exchange.fhir.answers import ROOM_AIR, coded_answer
from triage_models.exchange.fhir.candidates import Candidate
from triage_models.exchange.fhir.codes import (
    DBP,
    GRAVE_UNDER,
    INPUT_OF,
    PANELS,
    SBP,
    is_loinc_code,
    is_something_else,
    loinc_codes,
    lookalike,
)
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.context import read_remark
from triage_models.exchange.fhir.record import Skipped, Unreadable, Unusable, Used
from triage_models.exchange.fhir.resources import (
    LOINC,
    SNOMED,
    Component,
    Concept,
    DiagnosticReport,
    Observation,
    Period,
)
from triage_models.exchange.fhir.times import LASTING, Clock, window_of
from triage_models.exchange.fhir.values import has_unit_of_an_input, value_of
from triage_models.exchange.fhir.words import inputs_named

NO_RESULT = ("registered", "cancelled", "entered-in-error")
_CORRECTIONS = ("amended", "corrected")
_RESULTS = ("preliminary", "final", *_CORRECTIONS)
_NOT_MEASURED = {"not-performed", "not-asked", "not-applicable", "asked-declined"}
_UNKNOWN = {"266927001", "261665006", "UNK", "ASKU"}
_CRITICAL = {"HH", "LL", "AA"}
_OXYGEN = ("fio2", "oxygen_flow")
_VITAL_UNITS = re.compile(r"/min|bpm|mm.?hg|%|cel|deg|°", re.IGNORECASE)
_HOW_MEASURED = re.compile(
    r"\b(site|source|src|route|location|position|cuff|rhythm|probe|type|method)\b", re.IGNORECASE
)
_NOT_FOUND = re.compile(r"unable|unobt|unrecord|not (palp|detect|meas)|nicht", re.IGNORECASE)
_WHAT_IS_BREATHED = re.compile(r"^(?!.*(home|baseline|prior|discharge)).*(o2|oxygen|respiratory supp)", re.IGNORECASE)
_NO_CODE = "it has no LOINC code of an input."
# Stands for the code of a value that says for itself what was asked, as "room air" does.
_BY_ANSWER = "answer"

Inputs = dict[str, str]
"""The input for each of a value's codes. The code is empty for one that only looks like an input."""


def read_observation(
    item: Item, observation: Observation, when: Period, doubt: str, clock: Clock
) -> Iterator[Candidate | Skipped]:
    """`doubt` is why none of its values may be used, if that is already known."""
    if observation.focus and any(each.target != item.subject for each in observation.focus):
        raise Unusable("its focus is someone or something other than the patient.")
    status = observation.status.lower()
    if status not in _RESULTS:
        doubt = doubt or (f"its status is {quoted(observation.status)}." if status else "it has no status.")
    is_void = status in NO_RESULT and not (status == "registered" and observation.has_value)
    parts: list[tuple[Component, Inputs]] = []
    others = []
    for part in (observation, *observation.component):
        if found := list(_inputs(observation, part)):
            parts += found
        elif not loinc_codes(part.code):
            others.append(part)
    if not parts:
        is_lost = item.flaw and not is_void and clock.is_recent(when)
        yield item.skipped(item.flaw or _NO_CODE, "an observation was not recognised" if is_lost else "")
    if others and not is_void and clock.is_recent(when):
        yield from _read_others(item, observation, others, when, clock)
    for part, names in parts:
        name = next(iter(names.values()))
        try:
            if is_void or _was_not_measured(observation, part, name):
                raise Unusable(doubt if is_void else "it has no value.")
            span = clock.recent(when, window_of(name), name in LASTING)
        except Unusable as reason:
            yield Skipped(VARIABLES[name].label, item.source, str(reason), name)
            continue
        name, text, number, fault = _value(part, names)
        used = Used(name, text, item.source, span.first, part.code.text)
        own_doubt, is_corrected = doubt or (_NO_CODE if "" in names else span.doubt) or fault, status in _CORRECTIONS
        yield Candidate(used, span, own_doubt, is_corrected, number)
        if name == "oxygen_flow" and not own_doubt:
            yield Candidate(replace(used, input="on_oxygen", text="yes" if number else "no"), span, "", is_corrected)
        if name == "spo2":
            for note in observation.note:
                yield from read_remark(item, Concept(text=note.text), when, clock)


def read_bare_report(item: Item, report: DiagnosticReport, when: Period, clock: Clock) -> Iterator[Candidate]:
    """The report of an input's test that lists no result has it only in words, or in a PDF."""
    for name in filter(None, map(INPUT_OF.get, loinc_codes(report.code))):
        span = clock.recent(when, window_of(name))
        yield Candidate(Used(name, "", item.source, span.first), span, "its report lists no result.")


def _inputs(observation: Observation, part: Component) -> Iterator[tuple[Component, Inputs]]:
    codes = loinc_codes(part.code)
    if part is observation and not part.has_value and _is_heading(observation, codes):
        return
    if not set(codes).isdisjoint(PANELS) or (SBP in codes and DBP in codes):
        yield from _as_charted(part, {SBP: "sbp"})
    elif codes:
        yield from _as_charted(part, {code: INPUT_OF[code] for code in codes})
    elif stated := _stated(part):
        name, answer = stated
        yield Component.model_validate({"code": part.code, "valueString": answer}), {_BY_ANSWER: name}
    elif (like := lookalike(part.code)) and _could_be(like, part):
        is_share = part.value_quantity and "%" in (part.value_quantity.code, part.value_quantity.unit)
        yield from _as_charted(part, {"": f"{like}_pct" if is_share and f"{like}_pct" in VARIABLES else like})


def _stated(part: Component) -> tuple[str, str] | None:
    """An input and its answer, from a value that says what was asked, or a code that is itself the finding."""
    if part.value_words and _WHAT_IS_BREATHED.match(part.code.words):
        if re.match(ROOM_AIR, part.value_words.lower()):
            return "on_oxygen", "no"
        if "on_oxygen" in inputs_named([part.value_words]):
            return "on_oxygen", "yes"
    if answer := coded_answer("on_oxygen", part.value_codeable_concept):
        return "on_oxygen", answer
    if part.value_boolean or not (part.has_value or part.data_absent_reason.words):
        for name in ("on_oxygen", "avpu", "pregnant"):
            if answer := coded_answer(name, part.code):
                return name, answer
    return None


def _could_be(name: str, part: Component) -> bool:
    """Words under a name like an input's may be something else, as in "Systolic murmur: none"."""
    if not part.value_words:
        return True
    if _HOW_MEASURED.search(part.code.words) and not part.value_words.lstrip("<>")[:1].isdigit():
        return False
    if not isinstance(VARIABLES[name], Number) or name.startswith("gcs"):
        return True
    is_its_name = any(map(find_variable, (*part.code.names, *part.code.codes())))
    return is_its_name or bool(re.search(r"\d", part.value_words) or _NOT_FOUND.search(part.value_words))


def _is_heading(observation: Observation, codes: list[str]) -> bool:
    """Whether its values are all in its components or members, as those of a blood pressure or a GCS may be."""
    if observation.has_member:
        return True
    named = {INPUT_OF.get(code) for part in observation.component for code in loinc_codes(part.code)}
    named |= {lookalike(part.code) for part in observation.component}
    own = [INPUT_OF.get(code, "sbp") for code in codes] or [lookalike(observation.code) or ""]
    return not named.isdisjoint(own) or ("gcs" in own and "gcs_motor" in named)


def _as_charted(part: Component, names: Inputs) -> Iterator[tuple[Component, Inputs]]:
    """Text may hold several inputs: 120/80, 92% on 4 L, E2VtM4."""
    if part.number is not None:
        yield part, names
        return
    code, name = next(iter(names.items()))
    # The reason that a verbal score is absent may be "intubated".
    words = part.value_words or part.data_absent_reason.words
    pieces = split_charted(name, words)
    if pieces == {name: words} or coded_answer(name, part.value_codeable_concept):
        yield part, names
        return
    for name, piece in pieces.items():
        yield Component.model_validate({"code": part.code, "valueString": str(piece)}), {code: name}


def _was_not_measured(observation: Observation, part: Component, name: str) -> bool:
    """Any other absent value may be the worst: an oximeter gives none when the pulse is too weak."""
    if name in ("pregnant", "smoker") and not coded_answer(name, part.value_codeable_concept):
        words = part.value_words
        if words in _UNKNOWN or re.search(r"unknown|(not|never) (asked|assessed)", words.lower()):
            return True
    if part.has_value or _NOT_FOUND.search(part.data_absent_reason.text):
        return False
    # US Core's pulse oximetry has components for oxygen, which are sent empty for a patient on air.
    is_spare = name in _OXYGEN and observation.has_value and not part.value_quantity
    return is_spare or not _NOT_MEASURED.isdisjoint(part.data_absent_reason.codes())


def _value(part: Component, names: Inputs) -> tuple[str, str, float | None, str]:
    """The input, its text and number, and why it has none. Of a count's and a percentage's codes, the unit chooses."""
    read, faults = set(), []
    for code, name in names.items():
        try:
            read.add((name, *value_of(name, code, part), ""))
        except Unreadable as reason:
            faults.append((name, "", None, str(reason)))
    if len(read) > 1:
        return next(iter(names.values())), "", None, "its codes disagree about what was measured."
    return read.pop() if read else faults[0]


def _read_others(
    item: Item, observation: Observation, parts: list[Component], when: Period, clock: Clock
) -> Iterator[Candidate | Skipped]:
    """Recent values that are no input. Most are harmless; the rest make the result provisional."""
    for part in parts:
        what = f"the observation {quoted(part.code.words)}" if part.code.words else "an observation"
        if _is_grave(part):
            yield item.skipped("it is no input, but it is grave.", f"{what} has a critical value that is not scored")
        elif _could_be_any_input(observation, part):
            yield item.skipped(_NO_CODE, f"{what} was not recognised")
        elif part.value_boolean or part.value_words.lower() in ("yes", "present", "positive"):
            yield from read_remark(item, part.code, when, clock)
        elif part.value_words:
            yield from read_remark(item, part.value_codeable_concept or Concept(text=part.value_string), when, clock)


def _is_grave(part: Component) -> bool:
    limits = [GRAVE_UNDER[code] for code in part.code.codes(LOINC) if code in GRAVE_UNDER]
    is_under = type(part.number) in (int, float) and any(part.number < limit for limit in limits)
    return is_under or any(code in _CRITICAL for each in part.interpretation for code in each.codes())


def _could_be_any_input(observation: Observation, part: Component) -> bool:
    """A value without a name, or a vital sign under a name that is not known."""
    code, quantity = part.code, part.value_quantity
    if not part.has_value or is_something_else(code):
        return False
    if code.names:
        is_vital = any("vital-signs" in category.codes() for category in observation.category)
        return bool(is_vital and quantity and _VITAL_UNITS.search(f"{quantity.code} {quantity.unit}"))
    is_standard = code.codes(SNOMED) or any(map(is_loinc_code, code.codes(LOINC)))
    return not is_standard or (part.number is not None and has_unit_of_an_input(part))
