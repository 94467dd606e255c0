"""FHIR R4's resources, as far as they are read. All else in them is passed over."""

from collections.abc import Iterator
from typing import Any

from triage_models.exchange.fhir.datatypes import (
    LOINC,
    Annotation,
    Attachment,
    Coding,
    Concept,
    Element,
    Extension,
    HumanName,
    Identifier,
    Period,
    Quantity,
    Range,
    Reference,
    at,
)

_VOID = ("cancelled", "entered-in-error", "planned", "preparation", "not-done", "inactive")


class Resource(Element):
    resource_type: str
    id: str = ""
    modifier_extension: tuple[Any, ...] = ()
    contained: tuple[Any, ...] = ()


class Link(Element):
    """From a Patient to another, or from a Bundle to a further page."""

    relation: str = at("relation", "type")
    other: Reference = Reference()


class Patient(Resource):
    identifier: tuple[Identifier, ...] = ()
    name: tuple[HumanName, ...] = ()
    gender: str = ""
    birth_date: str = ""
    deceased_boolean: bool = False
    deceased_date_time: str = ""
    link: tuple[Link, ...] = ()


class Finding(Resource):
    """Any resource about the patient."""

    status: str = ""
    code: Concept = Concept()
    subject: Reference = Reference()
    instant: str = at("effectiveDateTime", "effectiveInstant", "performedDateTime")
    period: Period = at("effectivePeriod", "performedPeriod", default=Period())
    recorded: str = at("issued", "recordedDate", "authored", "authoredOn", "date")
    members: tuple[Reference, ...] = at("result", "hasMember", default=())
    note: tuple[Annotation, ...] = ()

    @property
    def effective(self) -> Period | None:
        if self.instant:
            return Period.at(self.instant)
        return self.period if self.period.start or self.period.end else None

    @property
    def is_void(self) -> bool:
        return self.status.lower() in _VOID

    @property
    def cited(self) -> tuple[Reference, ...]:
        """The resources without which it is not whole."""
        return self.members

    @property
    def remarks(self) -> tuple[Concept, ...]:
        """What it says of the patient, besides its notes, that is not read as an input."""
        return ()


class Statement(Finding):
    """A Flag or a Procedure."""

    @property
    def remarks(self) -> tuple[Concept, ...]:
        # The reaction that an allergy alert warns of is not today's.
        return () if self.resource_type == "Flag" and "allergy" in self.code.words.lower() else (self.code,)


class DeviceName(Element):
    name: str = ""


class Device(Finding):
    code: Concept = at("type", default=Concept())
    device_name: tuple[DeviceName, ...] = ()

    @property
    def product(self) -> Concept:
        return Concept(coding=self.code.coding, text=". ".join((self.code.text, *(n.name for n in self.device_name))))


class Order(Finding):
    """A ServiceRequest, DeviceRequest or DeviceUseStatement."""

    code: Concept = at("code", "codeCodeableConcept", default=Concept())
    order_detail: tuple[Concept, ...] = ()
    device: Reference = at("device", "codeReference", default=Reference())
    instant: str = at("occurrenceDateTime", "timingDateTime")
    period: Period = at("occurrencePeriod", "timingPeriod", default=Period())
    recorded: str = at("authoredOn", "recordedOn")
    as_needed: Any = at("asNeededBoolean", "asNeededCodeableConcept")
    do_not_perform: bool = False

    @property
    def is_void(self) -> bool:
        is_off = self.status in ("draft", "revoked", "intended", "stopped")
        return super().is_void or is_off or self.do_not_perform or bool(self.as_needed)


class Detail(Element):
    """An ingredient, a finding of an impression, the evidence for a diagnosis, or a diagnosis of a visit."""

    concept: Concept = at("itemCodeableConcept", default=Concept())
    code: tuple[Concept, ...] = ()
    detail: tuple[Reference, ...] = ()
    condition: Reference = Reference()


class Component(Element):
    code: Concept = Concept()
    value_quantity: Quantity | None = None
    value_number: Any = at("valueInteger", "valueDecimal", default=None)
    value_boolean: bool | None = None
    value_codeable_concept: Concept | None = None
    value_string: str = ""
    data_absent_reason: Concept = Concept()
    reference_range: tuple[Range, ...] = ()
    interpretation: tuple[Concept, ...] = ()

    @property
    def value_words(self) -> str:
        concept = self.value_codeable_concept
        return self.value_string.strip() or (concept.words if concept else "")

    @property
    def number(self) -> Any:
        given = self.value_quantity.value if self.value_quantity else None
        return self.value_number if given is None else given

    @property
    def has_value(self) -> bool:
        return self.number is not None or self.value_boolean is not None or bool(self.value_words)


class Observation(Finding, Component):
    category: tuple[Concept, ...] = ()
    focus: tuple[Reference, ...] = ()
    component: tuple[Component, ...] = ()

    @property
    def parts(self) -> tuple[Component, ...]:
        return (self, *self.component)

    def is_in(self, category: str) -> bool:
        return any(category in each.codes() for each in self.category)


class Report(Observation):
    """A DiagnosticReport or a ClinicalImpression: a panel, or a test whose value is only in words or a PDF."""

    conclusion: str = at("conclusion", "summary")
    description: str = ""
    conclusion_code: tuple[Concept, ...] = ()
    finding: tuple[Detail, ...] = ()
    attachments: tuple[Attachment, ...] = at("presentedForm", default=())

    @property
    def remarks(self) -> tuple[Concept, ...]:
        texts = Concept(text=self.conclusion), Concept(text=self.description)
        return (*self.conclusion_code, *(each.concept for each in self.finding), *texts)


class Document(Finding):
    """A DocumentReference. An old letter may have been filed today, so the end of its visit comes before its date."""

    code: Concept = at("type", default=Concept())
    instant: str = at("context.period.end")
    description: str = ""
    doc_status: str = ""
    category: tuple[Concept, ...] = ()
    attachments: tuple[Attachment, ...] = at("content", default=())

    @property
    def is_void(self) -> bool:
        return super().is_void or self.status == "superseded" or self.doc_status == "entered-in-error"


class Question(Component):
    """An item of a QuestionnaireResponse, or one of its answers. Either may hold further items."""

    link_id: str = ""
    text: str = ""
    value_coding: Coding | None = None
    answer: tuple["Question", ...] = ()
    item: tuple["Question", ...] = ()

    def components(self) -> Iterator[Component]:
        # A form made from a LOINC panel has the path of codes as an item's id: /85353-1/8867-4.
        code = Concept(coding=(Coding(system=LOINC, code=self.link_id.rpartition("/")[2]),), text=self.text)
        for answer in self.answer:
            concept = Concept(coding=(answer.value_coding,)) if answer.value_coding else None
            yield answer.model_copy(update={"code": code, "value_codeable_concept": concept})
        for each in (*self.answer, *self.item):
            yield from each.components()


class QuestionnaireResponse(Observation):
    """Read as an Observation with a component for each answer."""

    item: tuple[Question, ...] = ()

    @property
    def parts(self) -> tuple[Component, ...]:
        return tuple(component for each in self.item for component in each.components())


class Condition(Finding):
    instant: str = at("onsetDateTime", "onsetPeriod.start")
    vague_onset: Any = at("onsetAge", "onsetRange", "onsetString")
    ended: str = at("abatementDateTime", "abatementPeriod.end", "abatementPeriod.start")
    vague_end: Any = at("abatementAge", "abatementRange", "abatementString")
    category: tuple[Concept, ...] = ()
    clinical_status: Concept = Concept()
    verification_status: Concept = Concept()
    encounter: Reference = Reference()
    evidence: tuple[Detail, ...] = ()

    @property
    def is_void(self) -> bool:
        return any(status in ("refuted", "entered-in-error") for status in self.verification_status.codes())

    @property
    def cited(self) -> tuple[Reference, ...]:
        return tuple(reference for each in self.evidence for reference in each.detail)

    @property
    def remarks(self) -> tuple[Concept, ...]:
        return tuple(concept for each in self.evidence for concept in each.code)


class Encounter(Finding):
    instant: str = at("period.start")
    ended: str = at("period.end")
    priority: Concept = Concept()
    reason_code: tuple[Concept, ...] = ()
    reason_reference: tuple[Reference, ...] = ()
    diagnosis: tuple[Detail, ...] = ()
    extension: tuple[Extension, ...] = ()
    disposition: Concept = at("hospitalization.dischargeDisposition", default=Concept())

    @property
    def cited(self) -> tuple[Reference, ...]:
        return (*self.reason_reference, *(each.condition for each in self.diagnosis))


class Medication(Finding):
    ingredient: tuple[Detail, ...] = ()

    @property
    def product(self) -> Concept:
        concepts = (self.code, *(each.concept for each in self.ingredient))
        codings = tuple(coding for each in concepts for coding in each.coding)
        return Concept(coding=codings, text=" ".join(each.text for each in concepts))


class Dosage(Element):
    as_needed: Any = at("asNeededBoolean", "asNeededCodeableConcept")


class MedicationUse(Finding):
    """A MedicationStatement, MedicationRequest, MedicationDispense or MedicationAdministration."""

    recorded: str = at("authoredOn", "whenHandedOver", "whenPrepared")
    rate: Quantity = at("dosage.rateQuantity", "dosage.dose", default=Quantity())
    dosage_instruction: tuple[Dosage, ...] = ()
    medication_codeable_concept: Concept = Concept()
    medication_reference: Reference = Reference()
    do_not_perform: bool = False


class Issue(Element):
    severity: str = ""
    code: str = ""
    diagnostics: str = ""
    details: Concept = Concept()


class OperationOutcome(Resource):
    issue: tuple[Issue, ...] = ()


class Entry(Element):
    full_url: str = ""
    resource: Any = None
    search_mode: str = at("search.mode")
    response_status: str = at("response.status")


class Bundle(Resource):
    """Or the Parameters of an operation, which may wrap a whole record."""

    type: str = ""
    total: int | None = None
    entry: tuple[Entry, ...] = at("entry", "parameter", default=())
    link: tuple[Link, ...] = ()
    tags: tuple[Coding, ...] = at("meta.tag", default=())
    security: tuple[Coding, ...] = at("meta.security", default=())
