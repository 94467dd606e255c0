"""The parts of FHIR R4 that are read. All else in a resource is passed over."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, StrictFloat, StrictInt, ValidationError
from pydantic.alias_generators import to_camel

LOINC = "http://loinc.org"
SNOMED = "http://snomed.info/sct"
UCUM = "http://unitsofmeasure.org"


class Element(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, allow_inf_nan=False)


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
        """Those of the systems that start so, or all."""
        return [coding.code for coding in self.coding if coding.system.startswith(systems or "")]

    @property
    def words(self) -> str:
        return self.text or next((coding.display or coding.code for coding in self.coding), "")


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


class Quantity(Element):
    value: StrictFloat | None = None
    comparator: Literal["<", "<=", ">=", ">"] | None = None
    unit: str = ""
    system: str = UCUM
    code: str = ""


class Resource(Element):
    resource_type: str
    id: str = ""
    modifier_extension: tuple[Any, ...] = ()


class Patient(Resource):
    identifier: tuple[Identifier, ...] = ()
    gender: str = ""
    birth_date: str = ""


class Finding(Resource):
    code: Concept = Concept()
    subject: Reference = Reference()


class Timed(Finding):
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period = Period()
    issued: str = ""

    @property
    def effective(self) -> str:
        period = self.effective_period
        return self.effective_date_time or self.effective_instant or period.end or period.start


class DiagnosticReport(Timed):
    result: tuple[Reference, ...] = ()


class Component(Element):
    code: Concept = Concept()
    value_quantity: Quantity | None = None
    value_integer: StrictInt | None = None
    value_codeable_concept: Concept | None = None
    value_string: str = ""


class Observation(Timed, Component):
    status: str = ""
    focus: tuple[Reference, ...] = ()
    component: tuple[Component, ...] = ()


class Condition(Finding):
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


class Entry(Element):
    full_url: str = ""
    resource: dict[str, Any] | None = None


class Link(Element):
    relation: str = ""


class Bundle(Resource):
    entry: tuple[Entry, ...] = ()
    link: tuple[Link, ...] = ()
