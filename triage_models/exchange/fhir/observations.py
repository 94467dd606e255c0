"""From an Observation to a candidate for each input that it gives, or seems to give."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from triage_models.clinical.catalogue import VARIABLES, find_variable
from triage_models.clinical.charting import split_charted
from triage_models.clinical.variables import Number, YesNo, quoted
from triage_models.exchange.fhir import codes
from triage_models.exchange.fhir.answers import ARRIVAL, BY_AMBULANCE, ROOM_AIR, coded_answer
from triage_models.exchange.fhir.candidates import Candidate
from triage_models.exchange.fhir.codes import DBP, INPUT_OF, PANELS, SBP, loinc_codes, lookalike
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.datatypes import LOINC, SNOMED, Concept
from triage_models.exchange.fhir.record import Skipped, Unreadable, Unusable, Used
from triage_models.exchange.fhir.remarks import Remark
from triage_models.exchange.fhir.resources import Component, Observation
from triage_models.exchange.fhir.times import BEDSIDE_WINDOW, LASTING, Clock, window_of
from triage_models.exchange.fhir.values import inputs_with_unit, is_unitless, unit_of, value_of
from triage_models.exchange.fhir.words import inputs_named

GESTATION = "Weeks of gestation"

_CORRECTIONS = ("amended", "corrected")
# A questionnaire is in progress, completed or stopped.
_RESULTS = ("preliminary", "final", *_CORRECTIONS, "in-progress", "completed", "stopped")
_NOT_MEASURED = {"not-performed", "not-asked", "not-applicable", "asked-declined"}
_UNKNOWN = {"266927001", "261665006", "UNK", "ASKU"}
_CRITICAL = {"HH", "LL", "AA"}
_YES = ("yes", "y", "true", "present", "positive")
_VITAL_UNITS = re.compile(r"/min|bpm|mm.?hg|%|cel|deg|°|mmol/l|mg/dl", re.IGNORECASE)
_HOW_MEASURED = re.compile(
    r"\b(site|source|src|route|location|position|cuff|rhythm|probe|type|method)\b", re.IGNORECASE
)
_NOT_FOUND = re.compile(r"unable|unobt|unrecord|not (palp|detect|meas)|nicht", re.IGNORECASE)
_WHAT_IS_BREATHED = re.compile(r"^(?!.*(home|baseline|prior|discharge)).*(o2|oxygen|respiratory supp)", re.IGNORECASE)
# These are sent under local codes, and their names leave no doubt.
_BY_NAME = {
    "nlr": r"(nlr|neutro\w*\W+(to\W+)?lymph\w*)(\W+(ratio|quotient|nlr|in|blood))*\W*",
    "triage_level": r"manchester triage( (system|category|priority|level|colou?r))*",
    "oxygen_flow": r"(o2|oxygen) flow( rate)?( \(l/min\))?",
    "fio2": r"fio2( \(%\))?",
}
# Rows of a flowsheet, as "name = value", that are grave although neither half is.
_GRAVE_ROW = re.compile(
    r"(\brass\b|richmond agitation).* = -[345]\b|pupil.* = (fixed|blown|(non|un)-?reactive)"
    r"|(kill\w* yourself|end your life).* = (yes|true)",
    re.IGNORECASE,
)
_AS_USUAL = re.compile(r"((regular|normal|even|unlabou?red|strong|present|w[dn]l|and)\b\W*)+", re.IGNORECASE)
_OF_THE_PATIENT = re.compile(r"\b(Condition|Procedure|Encounter|Observation)/")
_LOINC_CODE = re.compile(r"\d+-\d")
_NO_CODE = "it has no LOINC code of an input."
# Stands for the code of a value that is plain without one, as "room air" is.
_BY_ANSWER = "answer"

Inputs = dict[str, str]
"""The input for each of a value's codes. The code is empty for one that only looks like an input."""


def read_observation(item: Item, observation: Observation, clock: Clock) -> Iterator[Candidate | Skipped | Remark]:
    if any(each.target != item.subject and not _OF_THE_PATIENT.search(each.target) for each in observation.focus):
        raise Unusable("its focus is someone or something other than the patient.")
    status, doubt = observation.status.lower(), item.doubt
    if status not in _RESULTS:
        doubt = doubt or (f"its status is {quoted(observation.status)}." if status else "it has no status.")
    is_void = observation.is_void or (status == "registered" and not observation.has_value)
    found: list[tuple[Component, Inputs]] = []
    for part in observation.parts:
        if inputs := _gestation(part, item, clock) or list(_inputs(observation, part)):
            found += inputs
        elif not (is_void or loinc_codes(part.code)) and clock.is_recent(item.when):
            yield from _read_other(replace(item, doubt=doubt) if doubt else item, observation, part)
    if not found and (item.doubt or not observation.members):
        raise Unusable(item.doubt or _NO_CODE)
    for part, names in found:
        name = next(iter(names.values()))
        try:
            if is_void or _was_not_measured(observation, part, name):
                raise Unusable(doubt if is_void else "it has no value.")
            span = clock.recent(item.when, window_of(name), name in LASTING)
        except Unusable as reason:
            yield Skipped(VARIABLES[name].label, item.source, str(reason), name)
            continue
        name, text, number, fault = _value(part, names)
        used = Used(name, text, item.source, span.first, part.code.text)
        own_doubt, is_corrected = doubt or (_NO_CODE if "" in names else span.doubt) or fault, status in _CORRECTIONS
        device = " ".join(each.value_words for each in observation.parts) if name == "on_oxygen" else ""
        yield Candidate(used, span, own_doubt, is_corrected, number, device.strip())
        if name == "oxygen_flow" and not own_doubt:
            yield Candidate(replace(used, input="on_oxygen", text="yes" if number else "no"), span, "", is_corrected)


def _inputs(observation: Observation, part: Component) -> Iterator[tuple[Component, Inputs]]:
    known = loinc_codes(part.code)
    if part is observation and not part.has_value and _is_heading(observation, known):
        return
    if not set(known).isdisjoint(PANELS) or (SBP in known and DBP in known):
        yield from _as_charted(part, {SBP: "sbp"})
    elif known:
        yield from _as_charted(part, {code: INPUT_OF[code] for code in known})
    elif named := [name for name in _BY_NAME for each in part.code.names if re.fullmatch(_BY_NAME[name], each.lower())]:
        yield from _as_charted(part, {_BY_ANSWER: named[0]})
    elif stated := _stated(part):
        yield from (_in_words(part.code, name, str(answer)) for name, answer in stated.items())
    elif (like := lookalike(part.code)) and _could_be(like, part):
        is_share = unit_of(part) == "%" and f"{like}_pct" in VARIABLES
        yield from _as_charted(part, {"": f"{like}_pct" if is_share else like})


def _in_words(called: Concept, name: str, words: str, code: str = _BY_ANSWER) -> tuple[Component, Inputs]:
    return Component.model_validate({"code": called, "valueString": words}), {code: name}


def _gestation(part: Component, item: Item, clock: Clock) -> list[tuple[Component, Inputs]]:
    """The form takes the weeks in the complaint. An older count is no longer true."""
    is_in_weeks = unit_of(part) in ("wk", "weeks") and isinstance(part.number, int | float) and 4 <= part.number <= 44
    is_gestation = is_in_weeks and codes.GESTATIONAL_AGE.intersection(part.code.codes(LOINC))
    if not (is_gestation and clock.is_recent(item.when, BEDSIDE_WINDOW)):
        return []
    said = {"pregnant": "yes", "complaint": f"{int(part.number)} weeks pregnant"}
    return [_in_words(Concept(text=GESTATION), name, words) for name, words in said.items()]


def _stated(part: Component) -> Mapping[str, object]:
    """Inputs and their answers, from a value that says what was asked, or a code that is itself the finding."""
    words = part.value_words if part.number is None else f"{part.number} {unit_of(part)}"
    charted = split_charted("on_oxygen", words)
    # A British record may give the flow or the percentage as the value of "Patient on oxygen".
    if coded_answer("on_oxygen", part.code) == "yes" and charted.keys() - {"on_oxygen"}:
        return charted
    if part.value_words and _WHAT_IS_BREATHED.match(part.code.words):
        if re.match(ROOM_AIR, words.lower()):
            return {"on_oxygen": "no"}
        if "on_oxygen" in inputs_named([words]):
            return {**charted, "on_oxygen": "yes"}
    if ARRIVAL.search(part.code.words) and BY_AMBULANCE.match(part.value_words):
        return {"ambulance": "yes"}
    if answer := coded_answer("on_oxygen", part.value_codeable_concept):
        return {"on_oxygen": answer}
    if part.value_boolean or not (part.has_value or part.data_absent_reason.words):
        for name in ("on_oxygen", "avpu", "pregnant"):
            if answer := coded_answer(name, part.code):
                return {name: answer}
    return {}


def _could_be(name: str, part: Component) -> bool:
    """What has a name like an input's may be something else: "Systolic murmur: none", "Radial pulse: 2+"."""
    variable, words = VARIABLES[name], part.value_words
    if part.value_boolean is not None or words.lower() in (*_YES, "no"):
        return isinstance(variable, YesNo)
    if not words:
        fitting = inputs_with_unit(part)
        return not (fitting and isinstance(variable, Number)) or name in fitting or f"{name}_pct" in fitting
    if re.fullmatch(r"\+\d|\d\+", words) or (_HOW_MEASURED.search(part.code.words) and not _is_number(words)):
        return False
    if not isinstance(variable, Number) or name.startswith("gcs"):
        return True
    if _AS_USUAL.fullmatch(words):
        return False
    is_its_name = any(map(find_variable, (*part.code.names, *part.code.codes())))
    return is_its_name or bool(re.search(r"\d", words) or _NOT_FOUND.search(words))


def _is_number(text: str) -> bool:
    return text.lstrip("<>= ")[:1].isdigit()


def _is_heading(observation: Observation, known: list[str]) -> bool:
    """Whether its values are all in its components or members, as those of a blood pressure or a GCS may be."""
    if observation.members:
        return True
    named = {INPUT_OF.get(code) for part in observation.component for code in loinc_codes(part.code)}
    named |= {lookalike(part.code) for part in observation.component}
    own = [INPUT_OF.get(code, "sbp") for code in known] or [lookalike(observation.code) or ""]
    return not named.isdisjoint(own) or ("gcs" in own and "gcs_motor" in named)


def _as_charted(part: Component, names: Inputs) -> Iterator[tuple[Component, Inputs]]:
    """Text may hold several inputs: 120/80, 92% on 4 L, E2VtM4."""
    if part.number is not None:
        yield part, names
        return
    code, name = next(iter(names.items()))
    # The reason that a verbal score is absent may be "intubated".
    words = part.value_words or (part.data_absent_reason.words if name == "gcs_verbal" else "")
    pieces = split_charted(name, words)
    if pieces == {name: words} or coded_answer(name, part.value_codeable_concept):
        yield part, names
        return
    yield from (_in_words(part.code, name, str(piece), code) for name, piece in pieces.items())


def _was_not_measured(observation: Observation, part: Component, name: str) -> bool:
    """Any other absent value may be the worst: an oximeter gives none when the pulse is too weak."""
    if name in ("pregnant", "smoker") and not coded_answer(name, part.value_codeable_concept):
        words = part.value_words
        if words in _UNKNOWN or re.search(r"unknown|(not|never) (asked|assessed)", words.lower()):
            return True
    if part.has_value or _NOT_FOUND.search(part.data_absent_reason.text):
        return False
    # US Core's pulse oximetry has components for oxygen, which are sent empty for a patient on air.
    is_spare = name in ("fio2", "oxygen_flow") and observation.has_value and not part.value_quantity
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


def _read_other(item: Item, observation: Observation, part: Component) -> Iterator[Skipped | Remark]:
    """A recent value that is no input."""
    what = f"the observation {quoted(part.code.words)}" if part.code.words else "an observation"
    unit = "" if is_unitless(part) else unit_of(part)
    value = part.value_words if part.number is None else f"{part.number} {unit}".strip()
    is_grave = _GRAVE_ROW.search(f"{part.code.words[:200]} = {value[:20] or part.value_boolean}")
    if is_grave or any(code in _CRITICAL for each in part.interpretation for code in each.codes()):
        yield item.skipped("it is no input, but it is grave.", f"{what} has a critical value that is not scored")
    elif _could_be_any_input(observation, part):
        yield item.skipped(_NO_CODE, f"{what} was not recognised")
    elif part.value_boolean or value.lower() in _YES:
        yield Remark(item, part.code, item.when)
    elif part.number is None and value:
        yield Remark(item, part.value_codeable_concept or Concept(text=value), item.when)
    if _is_number(value) and (name := codes.unscored_name(part.code)):
        yield Remark(item, Concept(text=f"{name} {value}"), item.when, measured=name)


def _could_be_any_input(observation: Observation, part: Component) -> bool:
    """A value without a name, or a vital sign under a name that is not known."""
    code = part.code
    if not part.has_value or codes.is_no_input(code):
        return False
    if code.names:
        return observation.is_in("vital-signs") and bool(_VITAL_UNITS.search(unit_of(part)))
    if not (code.codes(SNOMED) or any(map(_LOINC_CODE.fullmatch, code.codes(LOINC)))):
        return True
    return part.number is not None and (is_unitless(part) or bool(inputs_with_unit(part)))
