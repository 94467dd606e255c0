"""FHIR's times, and how long before the assessment each kind of value still counts."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta

from triage_models.clinical.catalogue import laboratory
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir.datatypes import Period
from triage_models.exchange.fhir.record import Unreadable, Unusable

BEDSIDE_WINDOW = timedelta(hours=12)
LABORATORY_WINDOW = timedelta(hours=24)
SYMPTOMS = ("chest_pain", "confusion", "cough", "dyspnea", "fever", "headache", "sore_throat")
WINDOWS = {
    **{variable.name: LABORATORY_WINDOW for variable in laboratory.VARIABLES},
    "icd10": timedelta(hours=72),
    **dict.fromkeys(SYMPTOMS, timedelta(hours=72)),
    "xray_infiltrates": LABORATORY_WINDOW,
    "age": timedelta(days=30),
    "chemotherapy": timedelta(days=90),
    "pregnant": timedelta(days=300),
    "bmi": timedelta(days=365),
    "smoker": timedelta(days=3650),
}
# Oxygen and a tube last until they are stopped, so a period without an end is still true.
LASTING = ("on_oxygen", "oxygen_flow", "fio2", "intubated")
LASTING_WINDOW = timedelta(days=30)
# A monitor's clock may run ahead of this server's, and its reading is then the one that matters most.
CLOCK_SKEW = timedelta(minutes=5)

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_YEARS = range(1880, 2200)


def window_of(name: str) -> timedelta:
    return WINDOWS.get(name, BEDSIDE_WINDOW)


@dataclass(frozen=True)
class Span:
    """The first and last moments that a time could mean."""

    first: datetime
    last: datetime
    doubt: str = ""
    """Why it cannot be said to be within the window."""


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
            time = at if isinstance(at, datetime) else datetime.fromisoformat(str(at))
        except ValueError:
            time = None
        if time is None or time.year not in _YEARS or ":" not in str(at):
            raise InputError(f"at: {quoted(at)} is not a date with a time, such as 2024-03-01T14:30:00Z.", "at")
        return cls(time if time.tzinfo else time.astimezone())

    def span(self, text: str) -> Span:
        """A date is in the zone of the assessment."""
        date = _DATE.fullmatch(text)
        try:
            if date:
                year, month, day = (int(part or 1) for part in date.groups())
                time = datetime(year, month, day, tzinfo=self.at.tzinfo)
            else:
                time = datetime.fromisoformat(text)
        except ValueError:
            time = None
        if time is None or time.year not in _YEARS:
            raise Unreadable(f"{quoted(text)} is not a usable time." if text else "it has no time.")
        if date:
            length = relativedelta(days=1) if date[3] else relativedelta(months=1 if date[2] else 12)
            return Span(time, time + length - timedelta(seconds=1))
        if time.tzinfo is None:
            time = time.replace(tzinfo=UTC)
            return Span(time - timedelta(hours=14), time + timedelta(hours=12), "its time has no time zone.")
        return Span(time, time)

    def past(self, text: str) -> Span:
        span = self.span(text)
        if span.first - self.at <= self.skew:
            return span
        # When the assessment time is now, a later one is a wrong clock or zone, and may hide the newest value.
        raise (Unreadable if self.skew else Unusable)("it is dated after the assessment time.")

    def check_window(self, span: Span, window: timedelta) -> None:
        if self.at - span.last > window:
            length = f"{window.days:,} days" if window.days > 3 else f"{window / timedelta(hours=1):.0f} hours"
            raise Unusable(f"it is older than the window of {length}.")

    def has_passed(self, text: str) -> bool:
        return bool(text) and self.span(text).first - self.at <= self.skew

    def recent(self, when: Period, window: timedelta, is_lasting: bool = False) -> Span:
        """When a value was taken. Raises Unusable if that is certainly outside the window."""
        try:
            is_running = bool(when.start) and when.start != when.end and not self.has_passed(when.end)
            span = self.past(when.start if is_running else when.end)
        except Unreadable as reason:
            return Span(self.at - window, self.at, str(reason))
        if is_running and (when.end or is_lasting):
            self.check_window(span, max(window, LASTING_WINDOW))
            return span
        if is_running and window == BEDSIDE_WINDOW and self.at - span.first > window:
            self.check_window(span, LASTING_WINDOW)
            return Span(span.first, self.at, "its period began before the window, and has no end.")
        self.check_window(span, window)
        if self.at - span.first > window and span.first.date() != self.at.date() and not span.doubt:
            return Span(span.first, span.last, "its date may be older than the window.")
        return span

    def is_recent(self, when: Period, window: timedelta = LABORATORY_WINDOW, is_lasting: bool = False) -> bool:
        try:
            self.recent(when, window, is_lasting)
        except Unusable:
            return False
        return True

    def age(self, birth_date: str) -> str:
        """Completed years; months under two, and days while the limits for a newborn apply."""
        born = self.past(birth_date[:10])
        age, days = relativedelta(self.at.date(), born.first.date()), (self.at.date() - born.first.date()).days
        if age.years >= 2:
            return str(age.years)
        if born.first.date() != born.last.date() and (self.at - born.last).days < 365:
            raise Unreadable("an infant's birth date needs its day.")
        return f"{max(days, 0)} days" if days < 92 else f"{12 * age.years + age.months} months"
