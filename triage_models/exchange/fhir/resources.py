"""The parts of FHIR R4 that are read. All else in a resource is passed over."""

import re
from functools import lru_cache
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

LOINC = "http://loinc.org"
SNOMED = "http://snomed.info/sct"
UCUM = "http://unitsofmeasure.org"

_OTHER_NAMES = {
    "urn:oid:2.16.840.1.113883.6.1": LOINC,
    "urn:oid:2.16.840.1.113883.6.96": SNOMED,
    "urn:oid:2.16.840.1.113883.6.8": UCUM,
}
_SEMANTIC_TAG = re.compile(r" \((disorder|finding|situation|event|observable entity|qualifier value)\)$")


@lru_cache(maxsize=1024)
def is_system(given: str, *systems: str) -> bool:
    """Whether it is one of these, or an edition of one, by any of its names."""
    return _OTHER_NAMES.get(given, given).replace("https:", "http:").startswith(systems)


class Element(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, coerce_numbers_to_str=True)


def flaw(error: ValidationError) -> str:
    """Where the first fault is, and what it is."""
    first = error.errors(include_input=False)[0]
    return f"{'.'.join(map(str, first['loc'])) or 'the whole'}: {first['msg']}"


class Coding(Element):
    system: str = ""
    code: str = ""
    display: str = ""


class Concept(Element):
    coding: tuple[Coding, ...] = ()
    text: str = ""

    def codes(self, *systems: str) -> list[str]:
        """Those of these systems, or all."""
        return [each.code.strip() for each in self.coding if not systems or is_system(each.system, *systems)]

    @property
    def names(self) -> list[str]:
        """Every way that it is put in words."""
        names = (self.text, *(coding.display for coding in self.coding))
        return [_SEMANTIC_TAG.sub("", name.strip()) for name in names if name.strip()]

    @property
    def words(self) -> str:
        return next(iter((*self.names, *self.codes())), "")


class Identifier(Element):
    system: str = ""
    value: str = ""


class Reference(Element):
    reference: str = ""
    identifier: Identifier | None = None
    display: str = ""

    @property
    def target(self) -> str:
        """Whom it points at, whatever the version; empty if nobody."""
        if self.reference:
            return self.reference.partition("/_history/")[0]
        return f"{self.identifier.system}|{self.identifier.value}" if self.identifier else self.display


class Period(Element):
    start: str = ""
    end: str = ""

    @staticmethod
    @lru_cache(maxsize=1024)
    def at(instant: str) -> "Period":
        """An instant is a period that ends as it starts."""
        return Period(start=instant, end=instant)


class Quantity(Element):
    value: Any = None
    """Judged with its input, so that an odd one costs no other value of the resource."""
    comparator: str = ""
    unit: str = ""
    system: str = UCUM
    code: str = ""


class Resource(Element):
    resource_type: str
    id: str = ""
    modifier_extension: tuple[Any, ...] = ()


class Name(Element):
    use: str = ""
    text: str = ""
    family: str = ""
    given: tuple[str, ...] = ()


class PatientLink(Element):
    other: Reference = Reference()
    type: str = ""


class Patient(Resource):
    identifier: tuple[Identifier, ...] = ()
    name: tuple[Name, ...] = ()
    gender: str = ""
    birth_date: str = ""
    deceased_boolean: bool = False
    deceased_date_time: str = ""
    link: tuple[PatientLink, ...] = ()


class Finding(Resource):
    """Any resource about the patient."""

    status: str = ""
    code: Concept = Concept()
    subject: Reference = Reference()

    @property
    def remarks(self) -> tuple[Concept, ...]:
        """What it says of the patient that is not read as an input."""
        return ()


class Flag(Finding):
    @property
    def remarks(self) -> tuple[Concept, ...]:
        return () if self.status == "inactive" else (self.code,)


class Timed(Finding):
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period = Period()
    issued: str = ""

    @property
    def effective(self) -> Period | None:
        if instant := self.effective_date_time or self.effective_instant:
            return Period.at(instant)
        return self.effective_period if self.effective_period.start or self.effective_period.end else None

    @property
    def members(self) -> tuple[Reference, ...]:
        return ()


class DiagnosticReport(Timed):
    result: tuple[Reference, ...] = ()
    conclusion: str = ""
    conclusion_code: tuple[Concept, ...] = ()

    @property
    def members(self) -> tuple[Reference, ...]:
        return self.result

    @property
    def remarks(self) -> tuple[Concept, ...]:
        return (*self.conclusion_code, Concept(text=self.conclusion))


class Form(Timed):
    """A QuestionnaireResponse or a ClinicalImpression, which could hold any input in terms of its own."""

    issued: str = Field("", validation_alias=AliasChoices("authored", "date"))


class Range(Element):
    low: Quantity | None = None
    high: Quantity | None = None


class Component(Element):
    code: Concept = Concept()
    value_quantity: Quantity | None = None
    value_integer: Any = None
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
        return self.value_integer if given is None else given

    @property
    def has_value(self) -> bool:
        return self.number is not None or self.value_boolean is not None or bool(self.value_words)


class Note(Element):
    text: str = ""


class Observation(Timed, Component):
    note: tuple[Note, ...] = ()
    category: tuple[Concept, ...] = ()
    focus: tuple[Reference, ...] = ()
    component: tuple[Component, ...] = ()
    has_member: tuple[Reference, ...] = ()

    @property
    def members(self) -> tuple[Reference, ...]:
        return self.has_member


class Condition(Finding):
    category: tuple[Concept, ...] = ()
    clinical_status: Concept = Concept()
    verification_status: Concept = Concept()
    onset_date_time: str = ""
    onset_period: Period = Period()
    onset_age: Any = None
    onset_range: Any = None
    onset_string: str = ""
    abatement_date_time: str = ""
    abatement_period: Period = Period()
    abatement_age: Any = None
    abatement_range: Any = None
    abatement_string: str = ""
    recorded_date: str = ""

    @property
    def onset(self) -> str:
        return self.onset_date_time or self.onset_period.start


class Diagnosis(Element):
    condition: Reference = Reference()


class Hospitalization(Element):
    discharge_disposition: Concept = Concept()


class Encounter(Timed):
    period: Period = Period()
    priority: Concept = Concept()
    reason_code: tuple[Concept, ...] = ()
    reason_reference: tuple[Reference, ...] = ()
    diagnosis: tuple[Diagnosis, ...] = ()
    hospitalization: Hospitalization = Hospitalization()

    @property
    def effective(self) -> Period | None:
        return Period.at(self.period.start) if self.period.start else None

    @property
    def members(self) -> tuple[Reference, ...]:
        return (*self.reason_reference, *(each.condition for each in self.diagnosis))


class Procedure(Timed):
    effective_date_time: str = Field("", alias="performedDateTime")
    effective_period: Period = Field(Period(), alias="performedPeriod")

    @property
    def remarks(self) -> tuple[Concept, ...]:
        return (self.code,)


class Ingredient(Element):
    item_codeable_concept: Concept = Concept()


class Medication(Finding):
    ingredient: tuple[Ingredient, ...] = ()

    @property
    def product(self) -> Concept:
        concepts = (self.code, *(each.item_codeable_concept for each in self.ingredient))
        codings = tuple(coding for each in concepts for coding in each.coding)
        return Concept(coding=codings, text=" ".join(each.text for each in concepts))


class MedicationUse(Timed):
    """A MedicationStatement, MedicationRequest or MedicationAdministration."""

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


class Response(Element):
    status: str = ""


class Search(Element):
    mode: str = ""


class Entry(Element):
    search: Search | None = None
    full_url: str = ""
    resource: Any = None
    response: Response | None = None


class Link(Element):
    relation: str = ""


class Meta(Element):
    tag: tuple[Coding, ...] = ()
    security: tuple[Coding, ...] = ()


class Bundle(Resource):
    meta: Meta = Meta()
    type: str = ""
    total: int | None = None
    entry: tuple[Entry, ...] = ()
    link: tuple[Link, ...] = ()
