"""What was read from one patient's resources, and what was not."""

from dataclasses import dataclass, replace
from datetime import datetime

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import read_patient
from triage_models.errors import InputError
from triage_models.inference.assess import assess_patient
from triage_models.inference.assessment import Assessment
from triage_models.inference.model import Model


class Unusable(Exception):
    """Why a resource, or one value of it, is skipped."""


class WrongUnit(Unusable):
    """A code and a unit that disagree. An older value must not quietly stand in for this one."""


@dataclass(frozen=True)
class Used:
    input: str
    text: str
    """The value as it could be typed into the form."""
    source: str
    """A reference to the resource, or its place in the bundle where it has none."""
    time: datetime | None = None

    def __str__(self) -> str:
        when = f", {self.time.isoformat(' ', 'minutes')}" if self.time else ""
        return f"{VARIABLES[self.input].label}: {self.text} ({self.source}{when})"

    def skipped(self, reason: str) -> "Skipped":
        return Skipped(VARIABLES[self.input].label, self.source, reason, self.input)


@dataclass(frozen=True)
class Skipped:
    what: str
    source: str
    reason: str
    input: str | None = None
    """The input that it would have filled."""

    def __str__(self) -> str:
        return f"{self.what} ({self.source}): {self.reason}"


@dataclass(frozen=True)
class Record:
    at: datetime
    subject: str
    """A reference to the patient, or empty if the resources give none."""
    used: tuple[Used, ...]
    skipped: tuple[Skipped, ...]
    """First those that left an input blank."""
    errors: tuple[InputError, ...]
    """Inputs whose newest value has a unit that disagrees with its code. They are left blank."""
    latest: datetime | None
    """The time of the patient's newest observation, used or not."""

    @property
    def inputs(self) -> dict[str, str]:
        texts: dict[str, dict[str, None]] = {}
        for used in self.used:
            texts.setdefault(used.input, {})[used.text] = None
        # Only injuries have several texts.
        return {name: ", ".join(distinct) for name, distinct in texts.items()}

    def assess(self, model: Model, setting: str | None = None) -> Assessment:
        """A record holds much that this calculator has no use for, and a fault there does not stand in its way."""
        patient = read_patient(self.inputs | {"setting": setting})
        needed = model.used_inputs | {"setting"}
        errors = tuple(error for error in (*self.errors, *patient.errors) if not needed.isdisjoint(error.fields))
        return assess_patient(model, replace(patient, errors=errors))
