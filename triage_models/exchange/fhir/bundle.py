"""From a Bundle, or one resource, to a Record."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir import context
from triage_models.exchange.fhir.candidates import Candidate, Choosing
from triage_models.exchange.fhir.codes import input_called, loinc_codes
from triage_models.exchange.fhir.conditions import read_condition
from triage_models.exchange.fhir.contents import KINDS, Item, missing, unpacked
from triage_models.exchange.fhir.medicines import read_medicine
from triage_models.exchange.fhir.observations import NO_RESULT, read_bare_report, read_observation
from triage_models.exchange.fhir.record import Record, Skipped, Unusable, Used
from triage_models.exchange.fhir.resources import (
    Concept,
    Condition,
    DiagnosticReport,
    Encounter,
    Entry,
    Finding,
    Form,
    Medication,
    MedicationUse,
    Observation,
    Patient,
    Period,
    Timed,
)
from triage_models.exchange.fhir.subject import subject_of
from triage_models.exchange.fhir.times import Clock
from triage_models.exchange.fhir.words import inputs_named
from triage_models.exchange.json_text import read_json

MAX_BYTES = 50_000_000

_NOT_SO = (*NO_RESULT, "planned", "preparation", "not-done")

Read = Candidate | Used | Skipped


def read_bundle(content: bytes | str, *, at: datetime | str | None = None) -> Record:
    """Read one patient's FHIR R4 JSON, as things stood at a time: now, unless given."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over the limit of {MAX_BYTES // 1_000_000} MB.")
    resource = read_json(content)
    if not isinstance(resource, dict) or not isinstance(resource.get("resourceType"), str):
        raise InputError("This is not a FHIR resource: it has no resourceType. Send a Bundle.")
    if resource["resourceType"] not in (*KINDS, "Parameters"):
        kind = quoted(resource["resourceType"])
        raise InputError(f"A {kind} holds no inputs. Send a Bundle of Patient, Observation and Condition.")
    return read_entries([Entry(resource=resource)], Clock.set_to(at))


def read_entries(entries: Sequence[Entry], clock: Clock, patient_id: str = "", gaps: Iterable[Skipped] = ()) -> Record:
    """`gaps` are the parts of the record that the caller already knows to be missing."""
    contents = list(unpacked(entries))
    reader = _Reader([each for each in contents if isinstance(each, Item)], clock, patient_id)
    read: list[Read] = [*gaps, *(each for each in contents if isinstance(each, Skipped)), *reader.read()]

    choosing = Choosing((each for each in read if isinstance(each, Candidate)), clock.at)
    used = list(dict.fromkeys(each for each in read if isinstance(each, Used)))
    skipped = [*(each for each in read if isinstance(each, Skipped)), *choosing.skipped]
    given = {each.input for each in used}
    for candidate in (*choosing.chosen.values(), *choosing.complaints):
        if candidate.used.input in given:
            skipped.append(candidate.used.skipped("the birth date or a diagnosis gives it."))
        else:
            used.append(candidate.used)
    # A second mention of diabetes could add nothing, but a second injury could.
    settled = given - {"icd10"}
    skipped = [replace(each, unread="") if each.input in settled else each for each in skipped]
    name = context.name_of(reader.patients[0]) if reader.patients else ""
    return Record(clock.at, reader.subject.reference, tuple(used), _folded(skipped, used), reader.latest(), name)


def _folded(skipped: list[Skipped], used: list[Used]) -> tuple[Skipped, ...]:
    """Repeats as one, and what matters most first."""
    counts: Counter[tuple[str, str, str]] = Counter()
    firsts: dict[tuple[str, str, str], Skipped] = {}
    for each in skipped:
        key = each.what, each.reason, each.unread
        counts[key] += 1
        firsts.setdefault(key, each)
    filled = {each.input for each in used}

    def rank(each: Skipped) -> tuple[int, bool]:
        if each.unread:
            return (0 if each.input is None else 1), each.unread != context.DEAD
        return (4 if each.input is None else 3 if each.input in filled else 2), False

    return tuple(sorted((replace(each, count=counts[key]) for key, each in firsts.items()), key=rank))


class _Reader:
    def __init__(self, items: list[Item], clock: Clock, patient_id: str) -> None:
        self.items, self.clock = items, clock
        self._times: set[str] = set()
        self.patients = [item.resource for item in items if isinstance(item.resource, Patient)]
        urls = {item.url for item in items if isinstance(item.resource, Patient) and item.url}
        self.subject = subject_of(self.patients, urls, {item.subject for item in items}, patient_id)
        self.panels = {
            item.address_of(member.target): panel
            for item in items
            if isinstance(panel := item.resource, Timed) and not isinstance(panel, Encounter)
            for member in panel.members
            if member.target
        }

    @cached_property
    def addresses(self) -> set[str]:
        return {address for item in self.items for address in item.addresses}

    @cached_property
    def products(self) -> dict[str, Concept]:
        return {
            address: item.resource.product
            for item in self.items
            if isinstance(item.resource, Medication)
            for address in item.addresses
        }

    def _when(self, item: Item, timed: Timed) -> Period:
        """Its own time, else that of its report or panel, else when either was issued."""
        if own := timed.effective:
            return own
        panel = next(filter(None, map(self.panels.get, item.addresses)), None)
        if not panel and item.container and isinstance(item.container.resource, Timed):
            panel = item.container.resource
        issued = timed.issued or (panel.issued if panel else "")
        return (panel.effective if panel else None) or Period.at(issued)

    def latest(self) -> datetime | None:
        """Of the observations that have been read."""
        spans = []
        for text in self._times:
            with suppress(Unusable):
                spans.append(self.clock.span(text))
        return max((span.first for span in spans if not span.doubt), default=None)

    def read(self) -> Iterator[Read]:
        for item in self.items:
            try:
                yield from self._item(item)
            except Unusable as reason:
                yield item.skipped(reason)

    def _item(self, item: Item) -> Iterator[Read]:
        resource, clock = item.resource, self.clock
        modified = "it has a modifier extension, which may change its meaning." if resource.modifier_extension else ""
        if isinstance(resource, Patient):
            if modified:
                raise Unusable(modified)
            yield from context.read_person(item, resource, clock)
            return
        container = item.container.resource if item.container else None
        if isinstance(container, Finding) and container.status in ("cancelled", "entered-in-error"):
            raise Unusable(f"the resource that holds it is {container.status}.")
        stranger = self.subject.doubt(item.subject)
        for each in self._finding(item, stranger or modified or item.flaw):
            if stranger and isinstance(each, Candidate):
                # It may be this patient under another address, but it neither shows nor displaces a value.
                span = replace(each.span, first=each.span.first - timedelta(days=36_500))
                yield replace(each, used=replace(each.used, text=""), span=span, doubt=stranger)
            else:
                yield each

    def _finding(self, item: Item, doubt: str) -> Iterator[Read]:
        resource, clock = item.resource, self.clock
        if isinstance(resource, Timed) and resource.members:
            yield from self._absent_members(item, resource)
        if isinstance(resource, Observation):
            when = self._when(item, resource)
            is_known = any(loinc_codes(part.code) for part in (resource, *resource.component))
            if is_known and not doubt and resource.status not in NO_RESULT:
                self._times.add(when.end or when.start)
            yield from read_observation(item, resource, when, doubt, clock)
        elif isinstance(resource, Condition):
            yield from context.read_as_complaint(item, resource, doubt, clock)
            yield from read_condition(resource, item.source, doubt, clock)
        elif isinstance(resource, Encounter):
            yield from context.read_encounter(item, resource, doubt, clock)
        elif isinstance(resource, MedicationUse):
            yield from read_medicine(item, resource, self.products, doubt, clock)
        elif isinstance(resource, Finding) and resource.status not in _NOT_SO:
            when = self._when(item, resource) if isinstance(resource, Timed) else Period()
            if isinstance(resource, Form) and clock.is_recent(when):
                yield item.skipped("its answers are not read.", f"a recent {resource.resource_type} was not read")
            elif isinstance(resource, DiagnosticReport) and not resource.result:
                yield from read_bare_report(item, resource, when, clock)
            for remark in resource.remarks:
                yield from context.read_remark(item, remark, when, clock)

    def _absent_members(self, item: Item, panel: Timed) -> Iterator[Skipped]:
        """What a recent report or visit points at and was not sent with it, unless each is named, and is no input."""
        if panel.status in _NOT_SO or not self.clock.is_recent(self._when(item, panel)):
            return
        absent = [each.display for each in panel.members if item.address_of(each.target) not in self.addresses]
        if any(not name or input_called(name) or inputs_named([name]) for name in absent):
            what = "diagnoses of this visit" if isinstance(panel, Encounter) else "results of a recent report"
            yield missing(item.source, f"the {what} were not sent")
