"""FHIR R4's data types, as far as they are read."""

import re
from functools import cached_property, lru_cache
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, ConfigDict, Field, ValidationError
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


def at(*paths: str, default: Any = "") -> Any:
    """A field that is read from the first of these elements that is there: `at("onsetPeriod.start")`."""
    return Field(default, validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)))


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

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every way that it is put in words."""
        names = (self.text, *(coding.display for coding in self.coding))
        return tuple(_SEMANTIC_TAG.sub("", name.strip()) for name in names if name.strip())

    @property
    def words(self) -> str:
        return next(iter(self.names or self.codes()), "")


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


class Range(Element):
    low: Quantity | None = None
    high: Quantity | None = None


class Extension(Element):
    url: str = ""
    value_codeable_concept: Concept = Concept()


class Annotation(Element):
    text: str = ""
    time: str = ""


class Attachment(Element):
    content_type: str = at("contentType", "attachment.contentType")
    data: str = at("data", "attachment.data")


class HumanName(Element):
    use: str = ""
    text: str = ""
    family: str = ""
    given: tuple[str, ...] = ()
