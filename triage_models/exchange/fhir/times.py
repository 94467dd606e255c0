"""FHIR's times, and how long before the assessment each kind of value still counts."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from triage_models.clinical.catalogue import laboratory
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir.record import Unusable

BEDSIDE_WINDOW = timedelta(hours=12)
LABORATORY_WINDOW = timedelta(hours=24)
WINDOWS = {
    **{variable.name: LABORATORY_WINDOW for variable in laboratory.VARIABLES},
    "icd10": timedelta(hours=72),
    "age": timedelta(days=30),
    "pregnant": timedelta(days=300),
    "bmi": timedelta(days=365),
}
# A monitor's clock may run ahead of this server's, and its reading is then the one that matters most.
CLOCK_SKEW = timedelta(minutes=5)

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_YEARS = range(1880, 2200)


def window_of(name: str) -> timedelta:
    return WINDOWS.get(name, BEDSIDE_WINDOW)


def in_words(span: timedelta) -> str:
    hours = span / timedelta(hours=1)
    return f"{hours:.0f} hours" if hours <= 72 else f"{span.days:,} days"


@dataclass(frozen=True)
class Clock:
    at: datetime
    skew: timedelta = timedelta()

    @classmethod
    def set_to(cls, at: datetime | str | None) -> "Clock":
        """Now, or the given time. One without a zone is in this machine's."""
        if at is None:
            return cls(datetime.now().astimezone(), CLOCK_SKEW)
        try:
            time = at if isinstance(at, datetime) else datetime.fromisoformat(at)
        except ValueError:
            time = None
        if time is None or time.year not in _YEARS or ":" not in str(at):
            raise InputError(f"at: {quoted(at)} is not a date with a time, such as 2024-03-01T14:30:00Z.", "at")
        return cls(time if time.tzinfo else time.astimezone())

    def start_of(self, text: str) -> datetime:
        """The first moment that a FHIR date or time covers. A date is in the zone of the assessment."""
        try:
            if date := _DATE.fullmatch(text):
                year, month, day = (int(part or 1) for part in date.groups())
                time = datetime(year, month, day, tzinfo=self.at.tzinfo)
            else:
                time = datetime.fromisoformat(text)
        except ValueError:
            time = None
        if time is None or time.year not in _YEARS:
            raise Unusable(f"{quoted(text)} is not a usable time.")
        if time.tzinfo is None:
            raise Unusable(f"its time, {quoted(text)}, has no time zone.")
        return time

    def past(self, text: str) -> datetime:
        time = self.start_of(text)
        if time - self.at > self.skew:
            raise Unusable("it is dated after the assessment time.")
        return time

    def recent(self, text: str, name: str) -> datetime:
        """The time, if it is within this input's window. A bare date also counts on the day of the assessment."""
        if not text:
            raise Unusable("it has no time.")
        time, window = self.past(text), window_of(name)
        if self.at - time > window and text != self.at.date().isoformat():
            raise Unusable(f"it is older than the window of {in_words(window)} (dated {text}).")
        return time

    def age(self, birth_date: str) -> int:
        """Completed years."""
        born = self.past(birth_date)
        return self.at.year - born.year - ((self.at.month, self.at.day) < (born.month, born.day))
