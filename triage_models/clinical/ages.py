"""Age as it is charted and as it is said back: `3 weeks`, `2y 3m`, `6/12`, `90+`, `<16`."""

import re
from typing import Any

from triage_models.clinical.units import DAYS_PER_YEAR, Amount

ADULT_AGE = 16

HIDDEN_FROM = 85
"""Most records hide the ages from 85 or 90, and little is lost by it."""

JUST_UNDER = 1e-6
"""An age given as `<16` is held as this much less than 16, so that it stays both a child's and known as a limit."""

_DAYS = {"y": DAYS_PER_YEAR, "m": DAYS_PER_YEAR / 12, "w": 7, "d": 1}
_PART = re.compile(r"(\d+) ?(y(?:ears?|rs?)?|m(?:onths?|ths?|os?)?|w(?:eeks?|ks?)?|d(?:ays?)?)(?![a-z])[ ,]*(?:and )?")
# British charts write 6 months as 6/12, 3 weeks as 3/52 and 10 days as 10/7.
_DENOMINATORS = {"12": "months", "52": "weeks", "7": "days", "365": "days"}


def plain_age(text: str) -> str:
    """One number and at most one unit. A lone `45M` is left to be refused: it is as likely a man as 45 months."""
    if text.isdecimal():
        return text
    plain = re.sub(r"(?<=\w)-(?=[a-z])", " ", text.strip().lower())
    plain = re.sub(r"^(?:aged? |~ ?|approx\.? |about )| old$", "", plain)
    plain = re.sub(r"^(\d+)(?: 1/2| ?½)", r"\1.5", plain)
    plain = re.sub(r"^(?:dol|day of life|day) ?(\d+)$", r"\1 days", plain)
    plain = re.sub(r"^(under|less than) ", "<", plain)
    plain = re.sub(r"^(\d+) ?(?:years? )?(?:\+|or older|or over|and over)(?: ?years?)?$", r">=\1 years", plain)
    if plain in ("newborn", "neonate"):
        return "<1 month"
    if (fraction := re.fullmatch(r"(\d+) ?/ ?(\d+)", plain)) and fraction[2] in _DENOMINATORS:
        return f"{fraction[1]} {_DENOMINATORS[fraction[2]]}"
    parts = _PART.findall(plain)
    if len(parts) > 1 and not _PART.sub("", plain):
        return f"{sum(int(count) * _DAYS[unit[0]] for count, unit in parts) / DAYS_PER_YEAR:.9f} years"
    return plain


def is_only_a_limit(age: Amount) -> Any:
    months = (age + JUST_UNDER) * 12
    return abs(months - (months + 0.5) // 1) < JUST_UNDER / 10


def age_in_words(age: float) -> str:
    """In completed days, weeks, months or years, as suits the age."""
    if is_only_a_limit(age):
        months = round(age * 12)
        return f"under {_counted(months, 'month') if months % 12 else _counted(months // 12, 'year')}"
    # The slack undoes the rounding of a conversion to years.
    days, months = int(age * DAYS_PER_YEAR + 0.001), int(age * 12 + 0.001)
    if days < 14 or (days < 28 and days % 7):
        return _counted(days, "day")
    if months < 3 and abs(age * 12 - months) > 0.001:
        return _counted(days // 7, "week")
    if months < 24 and months != 12:
        return _counted(months, "month")
    if age < 6 and months % 12:
        return f"{months // 12} years {_counted(months % 12, 'month')}"
    return _counted(int(age), "year")


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}" if count == 1 else f"{count} {unit}s"
