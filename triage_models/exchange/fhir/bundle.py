"""From a Bundle, or one resource, to a Record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import ValidationError

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir import conditions
from triage_models.exchange.fhir.observations import Observations
from triage_models.exchange.fhir.record import Record, Skipped, Unusable, Used
from triage_models.exchange.fhir.resources import (
    Bundle,
    Condition,
    DiagnosticReport,
    Entry,
    Finding,
    Observation,
    Patient,
    Resource,
    flaw,
)
from triage_models.exchange.fhir.subject import Subject, subject_of
from triage_models.exchange.fhir.times import Clock
from triage_models.exchange.json_text import read_json

MAX_BYTES = 50_000_000

_KINDS: dict[str, type[Resource]] = {
    kind.__name__: kind for kind in (Bundle, Patient, Observation, Condition, DiagnosticReport)
}


@dataclass(frozen=True)
class _Item:
    resource: Resource
    url: str
    source: str

    def skipped(self, reason: object) -> Skipped:
        words = self.resource.code.words if isinstance(self.resource, Finding) else ""
        return Skipped(quoted(words or self.resource.resource_type), self.source, str(reason))


def read_bundle(content: bytes | str, *, at: datetime | str | None = None) -> Record:
    """Read one patient's FHIR R4 JSON, as things stood at a time: now, unless given."""
    if len(content) > MAX_BYTES:
        raise InputError(f"The file is over the limit of {MAX_BYTES // 1_000_000} MB.")
    resource = read_json(content)
    if not isinstance(resource, dict) or not isinstance(resource.get("resourceType"), str):
        raise InputError("This is not a FHIR resource: it has no resourceType. Send a Bundle.")
    if resource["resourceType"] not in _KINDS:
        kind = quoted(resource["resourceType"])
        raise InputError(f"A {kind} holds no inputs. Send a Bundle of Patient, Observation and Condition.")
    return read_entries([Entry(resource=resource)], Clock.set_to(at))


def read_entries(entries: Sequence[Entry], clock: Clock, patient_id: str = "") -> Record:
    unpacked = list(_unpacked(entries))
    items = [each for each in unpacked if isinstance(each, _Item)]
    subject = _subject(items, patient_id)
    observations = Observations(clock)
    report_times = {
        result.target: report.effective
        for item in items
        if isinstance(report := item.resource, DiagnosticReport)
        for result in report.result
    }
    read: list[Used | Skipped] = [each for each in unpacked if isinstance(each, Skipped)]
    for item in items:
        try:
            if isinstance(finding := item.resource, Finding):
                subject.check(finding.subject.target)
            if finding.modifier_extension:
                raise Unusable("it has a modifier extension, which may change its meaning.")
            if isinstance(finding, Observation):
                reported = report_times.get(item.source) or (item.url and report_times.get(item.url))
                observations.add(finding, item.source, finding.effective or reported or finding.issued)
            else:
                read += _inputs(item, clock)
        except Unusable as reason:
            read.append(item.skipped(reason))

    used = list(dict.fromkeys(each for each in read if isinstance(each, Used)))
    given = {each.input for each in used}
    measured = observations.choose()
    used += (each for each in measured if each.input not in given)
    read += (each.skipped("the birth date gives it.") for each in measured if each.input in given)
    filled = {each.input for each in used}
    skipped = [*observations.skipped, *(each for each in read if isinstance(each, Skipped))]
    skipped.sort(key=lambda each: (each.input is None, each.input in filled))
    latest = max(observations.times, default=None)
    return Record(clock.at, subject.reference, tuple(used), tuple(skipped), tuple(observations.errors), latest)


def _unpacked(entries: Sequence[Entry]) -> Iterator[_Item | Skipped]:
    """Every resource, also those in a Bundle within a Bundle, as the answer to a batch of searches has them."""
    for place, entry in enumerate(entries):
        if entry.resource is None:
            continue
        kind, own_id = str(entry.resource.get("resourceType")), entry.resource.get("id")
        source = f"{kind}/{own_id}" if own_id else entry.full_url or f"entry {place}"
        if kind not in _KINDS:
            yield Skipped(quoted(kind), source, "this kind of resource is not read.")
            continue
        try:
            resource = _KINDS[kind].model_validate(entry.resource)
        except ValidationError as error:
            if kind in ("Bundle", "Patient"):
                raise InputError(f"The {kind} is not valid FHIR R4 at {flaw(error)}.") from None
            yield Skipped(kind, source, f"it is not valid FHIR R4 at {flaw(error)}.")
            continue
        if isinstance(resource, Bundle):
            if any(link.relation == "next" for link in resource.link):
                yield Skipped("Further pages of a search", source, "they were not sent, and are never fetched.")
            yield from _unpacked(resource.entry)
        else:
            yield _Item(resource, entry.full_url, source)


def _subject(items: list[_Item], patient_id: str) -> Subject:
    patients = [item.resource for item in items if isinstance(item.resource, Patient)]
    urls = {item.url for item in items if isinstance(item.resource, Patient) and item.url}
    targets = {item.resource.subject.target for item in items if isinstance(item.resource, Finding)}
    return subject_of(patients, urls, targets, patient_id)


def _inputs(item: _Item, clock: Clock) -> Iterator[Used | Skipped]:
    resource = item.resource
    texts = {}
    if isinstance(resource, Patient):
        texts = {name: text for name, text in (("age", resource.birth_date), ("sex", resource.gender)) if text}
    elif isinstance(resource, Condition):
        texts = conditions.inputs_of(resource)
    for name, text in texts.items():
        try:
            if isinstance(resource, Condition):
                yield conditions.current(resource, name, text, item.source, clock)
            else:
                value = VARIABLES[name].parse(clock.age(text) if name == "age" else text)
                yield Used(name, f"{value:g}" if isinstance(value, float) else str(value), item.source)
        except (Unusable, InputError) as reason:
            yield Used(name, text, item.source).skipped(str(reason))
