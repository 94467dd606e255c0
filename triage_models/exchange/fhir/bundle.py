"""From a Bundle, or one resource, to a Record."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir import context, resources
from triage_models.exchange.fhir.attachments import NOTE_UNREAD, read_attachments
from triage_models.exchange.fhir.candidates import Candidate, Choosing
from triage_models.exchange.fhir.codes import input_called, loinc_codes
from triage_models.exchange.fhir.conditions import read_condition
from triage_models.exchange.fhir.contents import KINDS, Item, missing, unpacked
from triage_models.exchange.fhir.datatypes import Period
from triage_models.exchange.fhir.medicines import read_medicine
from triage_models.exchange.fhir.observations import GESTATION, read_observation
from triage_models.exchange.fhir.orders import read_order
from triage_models.exchange.fhir.record import Record, Skipped, Unusable, Used, inputs_from
from triage_models.exchange.fhir.remarks import Remark, remarks_of, support_in, unread_in
from triage_models.exchange.fhir.resources import Condition, Encounter, Entry, Finding, Observation
from triage_models.exchange.fhir.subject import subject_of
from triage_models.exchange.fhir.times import Clock
from triage_models.exchange.fhir.words import inputs_named
from triage_models.exchange.json_text import read_json

MAX_BYTES = 50_000_000

Read = Candidate | Used | Skipped | Remark


def read_bundle(content: bytes | str, *, at: datetime | str | None = None) -> Record:
    """Read one patient's FHIR R4 JSON, as things stood at a time: now, unless given."""
    return parse_bundle(content).read(at)


def parse_bundle(content: bytes | str) -> "Contents":
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over the limit of {MAX_BYTES // 1_000_000} MB.")
    resource = read_json(content)
    if not isinstance(resource, dict) or not isinstance(resource.get("resourceType"), str):
        raise InputError("This is not a FHIR resource: it has no resourceType. Send a Bundle.")
    if resource["resourceType"] not in KINDS:
        kind = quoted(resource["resourceType"])
        raise InputError(f"A {kind} holds no inputs. Send a Bundle of Patient, Observation and Condition.")
    return Contents([Entry(resource=resource)])


class Contents:
    """One patient's resources, which can be read as of any time. `gaps` are parts known to be missing."""

    def __init__(self, entries: Sequence[Entry], patient_id: str = "", gaps: Iterable[Skipped] = ()) -> None:
        contents = list(unpacked(entries))
        self.gaps = [*gaps, *(each for each in contents if isinstance(each, Skipped))]
        items = [each for each in contents if isinstance(each, Item)]
        self.patients = [(item, item.resource) for item in items if isinstance(item.resource, resources.Patient)]
        self.findings = [(item, item.resource) for item in items if isinstance(item.resource, Finding)]
        urls, targets = {item.url for item, _ in self.patients if item.url}, {item.subject for item in items}
        self.subject = subject_of([patient for _, patient in self.patients], urls, targets, patient_id)
        self.by_address = {address: item.resource for item in items for address in item.addresses}
        self.panels = {
            item.address_of(member.target): panel for item, panel in self.findings for member in panel.members
        }
        for item, finding in self.findings:
            item.doubt = self.subject.doubt(item.subject) or item.doubt
            item.when = self._when(item, finding)

    def _when(self, item: Item, finding: Finding) -> Period:
        """Its own time, else that of its report or panel, else when either was recorded."""
        if own := finding.effective:
            return own
        panel = next(filter(None, map(self.panels.get, item.addresses)), None)
        if not panel and item.container and isinstance(item.container.resource, Finding):
            panel = item.container.resource
        recorded = finding.recorded or (panel.recorded if panel else "")
        if isinstance(finding, Condition) and not recorded:
            visit = self.by_address.get(item.address_of(finding.encounter.target))
            recorded = visit.ended if isinstance(visit, Encounter) else ""
        return (panel.effective if panel else None) or Period.at(recorded)

    def read(self, at: datetime | str | None = None) -> Record:
        clock = Clock.set_to(at)
        read = [*self.gaps, *self._everything(clock)]
        remarks = [each for each in read if isinstance(each, Remark)]
        used = list(dict.fromkeys(each for each in read if isinstance(each, Used)))
        candidates = _with_gestation_checked([each for each in read if isinstance(each, Candidate)], inputs_from(used))
        choosing = Choosing((*candidates, *support_in(remarks, clock)), clock.at)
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
        if choosing.complaints or "icd10" in given:
            # Nearly every record links to its notes. They matter where nothing else says why the patient came.
            skipped = [replace(each, unread="") if each.unread == NOTE_UNREAD else each for each in skipped]
        skipped += unread_in(remarks, inputs_from(used), clock)
        name = next((context.name_of(patient) for _, patient in self.patients), "")
        return Record(clock.at, self.subject.reference, tuple(used), _folded(skipped, used), self._latest(clock), name)

    def _latest(self, clock: Clock) -> datetime | None:
        times = {
            item.when.end or item.when.start
            for item, finding in self.findings
            if isinstance(finding, Observation) and not (item.doubt or finding.is_void)
            if any(part.has_value and loinc_codes(part.code) for part in finding.parts)
        }
        spans = []
        for text in times:
            with suppress(Unusable):
                spans.append(clock.span(text))
        return max((span.first for span in spans if not span.doubt), default=None)

    def _everything(self, clock: Clock) -> Iterator[Read]:
        for item, patient in self.patients:
            yield from context.read_person(item, patient, clock)
        for item, finding in self.findings:
            stranger = self.subject.doubt(item.subject)
            try:
                for each in self._finding(item, finding, clock):
                    if stranger and isinstance(each, Candidate):
                        # It may be this patient under another address, but it neither shows nor displaces a value.
                        yield each.used.skipped(stranger, f"{each.used.label} of another subject was not used")
                    else:
                        yield each
            except Unusable as reason:
                # With an element left out, it cannot be known to hold nothing.
                is_lost = item.doubt and not (stranger or finding.is_void) and clock.is_recent(item.when)
                yield item.skipped(reason, f"a recent {finding.resource_type} was not read" if is_lost else "")

    def _finding(self, item: Item, finding: Finding, clock: Clock) -> Iterator[Read]:
        container = item.container.resource if item.container else None
        if isinstance(container, Finding) and container.status in ("cancelled", "entered-in-error"):
            raise Unusable(f"the resource that holds it is {container.status}.")
        if finding.cited and not finding.is_void and clock.is_recent(item.when):
            yield from self._absent(item, finding)
        yield from remarks_of(item, finding, clock)
        if isinstance(finding, resources.Document | resources.Report):
            yield from read_attachments(item, finding, clock)
        match finding:
            case Observation():
                yield from read_observation(item, finding, clock)
            case Condition():
                yield from context.read_as_complaint(item, finding, clock)
                yield from read_condition(item, finding, clock)
            case Encounter():
                yield from context.read_encounter(item, finding, clock)
            case resources.MedicationUse():
                cited = self.by_address.get(item.address_of(finding.medication_reference.target))
                yield from read_medicine(item, finding, cited, clock)
            case resources.Order() if not item.doubt:
                device = self.by_address.get(item.address_of(finding.device.target))
                yield from read_order(item, finding, device, clock)
            case _ if item.doubt and not isinstance(finding, resources.Device):
                raise Unusable(item.doubt)

    def _absent(self, item: Item, finding: Finding) -> Iterator[Skipped]:
        """What it points at and was not sent with it, unless each is named, and is no input."""
        absent = [each.display for each in finding.cited if item.address_of(each.target) not in self.by_address]
        if any(not name or input_called(name) or inputs_named([name]) for name in absent):
            what = "diagnoses of this visit" if isinstance(finding, Encounter) else "results of a recent report"
            yield missing(item.source, f"the {what} were not sent")


def _with_gestation_checked(candidates: list[Candidate], inputs: dict[str, str]) -> Iterator[Candidate]:
    """A baby's is its own. And the weeks only add to a reason for the visit: alone they would pass for one."""
    complaints = (each for each in candidates if each.used.input == "complaint" and not each.doubt)
    has_reason = "icd10" in inputs or any(each.used.called != GESTATION for each in complaints)
    for each in candidates:
        is_unfit = not inputs.get("age", "").isdigit() or (each.used.input == "complaint" and not has_reason)
        doubt = "it needs the mother's age and the reason for her visit."
        yield replace(each, doubt=doubt) if is_unfit and each.used.called == GESTATION else each


def _folded(skipped: list[Skipped], used: list[Used]) -> tuple[Skipped, ...]:
    """Repeats as one, and what matters most first."""
    alike = defaultdict(list)
    for each in skipped:
        alike[each.what, each.reason, each.unread, each.input].append(each)
    filled = {each.input for each in used}

    def rank(each: Skipped) -> tuple[int, bool]:
        if each.unread:
            return (0 if each.input is None else 1), each.unread != context.DEAD
        return (4 if each.input is None else 3 if each.input in filled else 2), False

    return tuple(sorted((replace(repeats[0], count=len(repeats)) for repeats in alike.values()), key=rank))
