"""What a record says outside its inputs: notes, conclusions, answers, and results that have no field.

None of it is scored. It makes a result provisional only where, had it been typed into the form, it would have added
an input or a red flag to those that were read.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from triage_models.clinical.complaints import MAX_LENGTH, read_complaint
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.patient import Patient, read_patient
from triage_models.clinical.scores.early_warning import NEWS2
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.variables import quoted
from triage_models.exchange.fhir.candidates import Candidate
from triage_models.exchange.fhir.codes import INPUT_OF, loinc_codes
from triage_models.exchange.fhir.conditions import inputs_of, wordings_of
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.datatypes import SNOMED, Concept, Period
from triage_models.exchange.fhir.injuries import tells_only_of
from triage_models.exchange.fhir.record import Skipped, Unusable, Used
from triage_models.exchange.fhir.resources import Condition, Finding, Observation, Order
from triage_models.exchange.fhir.times import BEDSIDE_WINDOW, LABORATORY_WINDOW, LASTING, WINDOWS, Clock, window_of
from triage_models.exchange.fhir.words import flags_in, mentions, sentences, tells_of_critical_care

# The commonest SNOMED CT procedures and devices of each.
_SUPPORT = {
    **dict.fromkeys(("57485005", "371908008", "428311008"), "on_oxygen"),
    **dict.fromkeys(("40617009", "112798008", "26412008", "706172005"), "intubated"),
}


@dataclass(frozen=True)
class Remark:
    item: Item
    concept: Concept
    when: Period
    measured: str = ""
    """For a number, the name that it stands after: "INR", of "INR 8.2"."""

    @cached_property
    def named(self) -> list[tuple[str, str]]:
        """Each input that it seems to make true, with its code or words."""
        if self.measured:
            return []
        coded = [(name, text) for name, text, _ in inputs_of(self.concept) if text] if self.concept.coding else []
        coded += [(_SUPPORT[code], "yes") for code in self.concept.codes(SNOMED) if code in _SUPPORT]
        named = coded or mentions(self.concept.names)
        if isinstance(self.item.resource, Order):
            return [(name, text) for name, text in named if name in LASTING]
        # A procedure is named after what it treats, which a Condition gives.
        is_procedure = self.item.resource.resource_type == "Procedure"
        return [(name, text) for name, text in named if not is_procedure or name in (*LASTING, "chemotherapy")]

    def unread(self, name: str | None) -> Skipped:
        words = quoted(self.concept.words)
        return Skipped(words, self.item.source, "it could matter, and is not scored.", name, f"{words} was not scored")


def remarks_of(item: Item, finding: Finding, clock: Clock) -> Iterator[Remark]:
    if finding.is_void or not (finding.note or finding.remarks) or _is_passed_over(finding):
        return
    # What is written of a diagnosis is as new as its entry, however long ago it began.
    when = Period.at(finding.recorded) if isinstance(finding, Condition) and finding.recorded else item.when
    said = [(concept, item.course if finding.resource_type == "Procedure" else when) for concept in finding.remarks]
    said += [(Concept(text=note.text), Period.at(note.time) if note.time else when) for note in finding.note]
    for concept, when in said:
        if clock.is_recent(when, WINDOWS["chemotherapy"]):
            parts = [concept] if concept.coding else [Concept(text=each) for each in sentences(concept.text)]
            yield from (Remark(item, part, when) for part in parts)


def _is_passed_over(finding: Finding) -> bool:
    """The note of an order or a laboratory names what is feared: "over 2 suggests sepsis". A focus is someone else."""
    if type(finding) is not Observation:
        return isinstance(finding, Order)
    windows = (window_of(INPUT_OF.get(code, "")) for code in loinc_codes(finding.code))
    return bool(finding.focus) or finding.is_in("laboratory") or LABORATORY_WINDOW in windows


def support_in(remarks: Sequence[Remark], clock: Clock) -> Iterator[Candidate]:
    """Oxygen and a tube come and go, so a remark of one is weighed against the values before and after it."""
    for remark in remarks:
        for name in {name for name, _ in remark.named if name in LASTING}:
            with suppress(Unusable):
                span = clock.recent(remark.when, BEDSIDE_WINDOW, is_lasting=True)
                words = remark.concept.words
                reason = f"{quoted(words)} is not read from here."
                yield Candidate(Used(name, "yes", remark.item.source, span.first), span, reason, device=words)
                for measured, number in read_complaint(words[:MAX_LENGTH]).values:
                    # An order's amount is often a ceiling: "up to 6 L/min".
                    if measured in ("oxygen_flow", "fio2") and not isinstance(remark.item.resource, Order):
                        yield Candidate(Used(measured, f"{number:g}", remark.item.source, span.first), span, reason)


def unread_in(remarks: Sequence[Remark], inputs: Mapping[str, str], clock: Clock) -> Iterator[Skipped]:
    """The remarks that add to these inputs."""
    if not remarks:
        return
    patient = read_patient(inputs)
    injuries = listed.codes if isinstance(listed := patient.values.get("icd10"), Injuries) else ()

    def is_given(name: str, words: str) -> bool:
        return tells_only_of(words, injuries) if name == "icd10" else name in LASTING or inputs.get(name) == "yes"

    for remark in _without_older_measurements(remarks, clock):
        named = dict.fromkeys(name for name, words in remark.named if not is_given(name, words))
        added = [name for name in named if clock.is_recent(remark.when, WINDOWS.get(name, LABORATORY_WINDOW))]
        yield from map(remark.unread, added)
        if tells_of_critical_care(remark.concept.names) and clock.is_recent(remark.when, is_lasting=True):
            yield remark.unread(None)
        elif "icd10" not in added and clock.is_recent(remark.when) and not isinstance(remark.item.resource, Order):
            flags = _flags(remark, inputs, patient) - set(patient.red_flags)
            # An injury's words raise their flag under another name than its code does.
            if flags and flags.difference(*(flags_in(injury.title) for injury in injuries)):
                yield remark.unread(None if remark.measured else "complaint")


def _flags(remark: Remark, inputs: Mapping[str, str], patient: Patient) -> set[str]:
    total = remark.measured == "NEWS2" and read_number(remark.concept.text.removeprefix("NEWS2"))
    if total and total.readings[0] <= NEWS2.totals(patient.columns)[0][0]:
        # The vital signs that were read account for all of it.
        return set()
    return {flag for words in wordings_of(remark.concept) for flag in flags_in(words, inputs)}


def _without_older_measurements(remarks: Sequence[Remark], clock: Clock) -> list[Remark]:
    spans = [(each, clock.recent(each.when, LABORATORY_WINDOW)) for each in remarks if each.measured]
    newest = dict(sorted((each.measured, span.first) for each, span in spans if not each.item.doubt))
    measurements = [each for each, span in spans if span.last >= newest.get(each.measured, span.last)]
    return [*(each for each in remarks if not each.measured), *measurements]
