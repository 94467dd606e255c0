"""Every resource that a bundle holds, however deep, and every sign that some are missing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir import resources
from triage_models.exchange.fhir.datatypes import Period, flaw
from triage_models.exchange.fhir.record import Skipped
from triage_models.exchange.fhir.resources import Bundle, Entry, Finding, Issue, OperationOutcome, Resource

KINDS: dict[str, type[Resource]] = {
    **dict.fromkeys(("Bundle", "Parameters"), Bundle),
    "Patient": resources.Patient,
    "Observation": resources.Observation,
    "QuestionnaireResponse": resources.QuestionnaireResponse,
    "Condition": resources.Condition,
    "Encounter": resources.Encounter,
    "Medication": resources.Medication,
    **{f"Medication{use}": resources.MedicationUse for use in ("Statement", "Request", "Dispense", "Administration")},
    **dict.fromkeys(("ServiceRequest", "DeviceRequest", "DeviceUseStatement"), resources.Order),
    "Device": resources.Device,
    **dict.fromkeys(("DiagnosticReport", "ClinicalImpression"), resources.Report),
    "DocumentReference": resources.Document,
    **dict.fromkeys(("Flag", "Procedure"), resources.Statement),
    "OperationOutcome": OperationOutcome,
}

# A server also sends warnings for a search that found nothing, and those hide nothing.
_INCOMPLETE = ("incomplete", "too-costly", "timeout", "suppressed", "forbidden")
_CUT_SHORT = re.compile(r"truncat|too many|partial|timed? ?out", re.IGNORECASE)
_NO_TIME = Period()


@dataclass
class Item:
    """A resource in its place in the record."""

    resource: Resource
    url: str
    source: str
    doubt: str = ""
    """Why nothing in it may be used."""
    container: "Item | None" = None
    when: Period = _NO_TIME
    """Set once the whole record is known, as it may be the time of another resource."""

    @property
    def subject(self) -> str:
        own = self.resource.subject.target if isinstance(self.resource, Finding) else ""
        return own or (self.container.subject if self.container else "")

    @property
    def course(self) -> Period:
        """Its time, left open if it is a treatment that is still going on."""
        is_on = isinstance(self.resource, Finding) and self.resource.status in ("active", "in-progress")
        return Period(start=self.when.start) if is_on and self.when.start == self.when.end else self.when

    @property
    def addresses(self) -> list[str]:
        return [relative(each) for each in (self.source, self.url) if each]

    def address_of(self, target: str) -> str:
        """Of a resource that this one points at."""
        return relative((self.container or self).source + target if target.startswith("#") else target)

    def skipped(self, reason: object, unread: str = "", input: str | None = None) -> Skipped:
        called = self.resource.code.words if isinstance(self.resource, Finding) else ""
        return Skipped(quoted(called or self.resource.resource_type), self.source, str(reason), input, unread)


def relative(reference: str) -> str:
    """Observation/1, from any address of it."""
    return "/".join(reference.split("/")[-2:])


def missing(source: str, reason: str) -> Skipped:
    return Skipped("Part of the record", source, f"{reason}.", unread=f"part of the record is missing, as {reason}")


def unpacked(entries: Sequence[Entry]) -> Iterator[Item | Skipped]:
    for place, entry in enumerate(entries):
        if entry.response_status.startswith(("4", "5")):
            yield missing(f"entry {place}", "a request for it failed")
        elif entry.resource is not None:
            yield from _resource(entry.resource, entry.full_url, f"entry {place}", None)


def _resource(content: Any, url: str, place: str, container: Item | None) -> Iterator[Item | Skipped]:
    if not isinstance(content, dict) or not isinstance(kind := content.get("resourceType"), str):
        yield missing(place, "an entry is not a FHIR resource")
        return
    if container:
        source = f"{container.source}#{content.get('id', '')}"
    else:
        source = f"{kind}/{content['id']}" if content.get("id") else url or place
    if kind not in KINDS and (not re.fullmatch(r"[A-Z][a-z]+([A-Z][a-z]+)*", kind) or "valueQuantity" in content):
        yield missing(source, f"{quoted(kind)} is not a kind of FHIR resource")
        return
    if kind not in KINDS:
        yield Skipped(quoted(kind), source, "this kind of resource is not read.")
    resource, fault = _parsed(KINDS.get(kind, Resource), content)
    if isinstance(resource, Bundle):
        if fault:
            raise InputError(f"The Bundle is not valid FHIR R4 at {fault}.")
        yield from _bundle(resource, source)
    elif isinstance(resource, OperationOutcome):
        if fault or any(map(_hides_something, resource.issue)):
            yield missing(source, "the server did not send all that was asked for")
    elif not (container and isinstance(resource, resources.Patient)):
        modified = "it has a modifier extension, which may change its meaning." if resource.modifier_extension else ""
        item = Item(resource, url, source, f"it is not valid FHIR R4 at {fault}." if fault else modified, container)
        yield item
        for each in resource.contained:
            yield from _resource(each, "", source, item)


def _hides_something(issue: Issue) -> bool:
    is_cut = _CUT_SHORT.search(f"{issue.diagnostics} {issue.details.words}")
    return issue.severity in ("fatal", "error") or issue.code in _INCOMPLETE or bool(is_cut)


def _bundle(bundle: Bundle, source: str) -> Iterator[Item | Skipped]:
    found = sum(each.search_mode != "include" for each in bundle.entry)
    is_short = bundle.type == "searchset" and (bundle.total or 0) > found
    if is_short or any(link.relation.lower() in ("next", "previous", "prev") for link in bundle.link):
        yield missing(source, "further pages of a search were not sent")
    if any(each.code in ("SUBSETTED", "REDACTED") for each in (*bundle.tags, *bundle.security)):
        yield missing(source, "the server left some of it out")
    yield from unpacked(bundle.entry)


def _parsed(kind: type[Resource], content: dict[str, Any]) -> tuple[Resource, str]:
    """The resource less any element that is not valid, and the first such fault."""
    try:
        return kind.model_validate(content), ""
    except ValidationError as error:
        if (plain := _without_nulls(content)) != content:
            return _parsed(kind, plain)
        invalid = {each["loc"][0] for each in error.errors(include_input=False)}
        resource, _ = _parsed(kind, {key: value for key, value in content.items() if key not in invalid})
        return resource, "" if invalid == {"name"} else flaw(error)


def _without_nulls(content: Any) -> Any:
    """FHIR has no null, but many programs write one for an element that is absent."""
    if isinstance(content, dict):
        return {key: _without_nulls(value) for key, value in content.items() if value is not None}
    return [_without_nulls(each) for each in content if each is not None] if isinstance(content, list) else content
