"""When each finding is said to have happened."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.lists import just_before
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import DOUBT_WORDS

_IN_WORDS = re.compile(
    rf"\b(?:(?P<age>aged? \d\d?(?= ?(?:[,.;)\n]|$))|at birth)|{DOUBT_WORDS['lately']}|\d\d?/(?:12|52) ago)\b"
)
NEW_SUBJECT = re.compile(r"[,;\n]|\.(?!\d)|\b(?:but|and|after|from|since|following|due|2/2|secondary|post|s/p)\b")
_DETAIL = re.compile(DOUBT_WORDS["detail"])
_IN_A_DATE = {("time",), ("everyday",), ("no_denial",)}


class When(Enum):
    WEEKS_AGO = auto()
    MONTHS_AGO = auto()
    YEARS_AGO = auto()
    YEAR_OR_TIME = auto()
    """2015 may be a quarter past eight."""
    AT_AN_AGE = auto()
    """Which may be the patient's age today."""


class Date(NamedTuple):
    when: When
    typed: str
    is_beside: bool
    """Whether it directly follows its finding."""
    is_of_it: bool
    """Whether any words between only describe the finding. In "overdose, wife died 2019" they tell of another event."""

    @property
    def is_long_ago(self) -> bool:
        return self.is_beside and self.when not in (When.WEEKS_AGO, When.AT_AN_AGE)


Dates = dict[Finding, Date]


def dates_of(text: str, tokens: list[Token], findings: list[Finding]) -> Dates:
    """Each finding that a date follows in the same clause, with no other complaint between."""
    dates: Dates = {}
    for position, when, typed in _dates(text, tokens):
        beside = just_before(tokens, findings, _start_of_date(tokens, position))
        # "Sepsis follow-up last week" dates the sepsis.
        earlier = [each for each in findings if each.end < position and each.complaint.group != "care_visit"]
        end = max((each.end for each in earlier), default=position)
        is_near = not NEW_SUBJECT.search(text, tokens[end].end, tokens[position].start)
        is_of_it = all(_describes(text, token) for token in tokens[end + 1 : position])
        for finding in {*beside, *(each for each in earlier if each.end == end and is_near)}:
            if finding not in dates or not dates[finding].is_long_ago:
                dates[finding] = Date(when, typed, finding in beside, is_of_it)
    return dates


def _dates(text: str, tokens: list[Token]) -> Iterator[tuple[int, When, str]]:
    """The position of each date, the vaguest first, so that "in March 2019" is dated by its year."""
    for match in _IN_WORDS.finditer(text):
        position = sum(token.end <= match.start() for token in tokens)
        if position < len(tokens):
            yield position, When.AT_AN_AGE if match["age"] else When.WEEKS_AGO, match[0]
    for position, token in enumerate(tokens):
        if token.kind == "long_ago":
            when = When.YEAR_OR_TIME if token.names else When.MONTHS_AGO if "mo" in token.text else When.YEARS_AGO
            yield position, when, token.text


def _start_of_date(tokens: list[Token], position: int) -> int:
    """Where "x2 about three years ago" or "back in March 2019" begins."""
    while position and (tokens[position - 1].kind == "number" or tokens[position - 1].names in _IN_A_DATE):
        position -= 1
    return position


def _describes(text: str, token: Token) -> bool:
    """Whether a word only gives an event's site, cause or cure: "to peanuts", "in NICU", "fixed"."""
    if token.state or token.kind == "now":
        return False
    is_plain = token.kind in ("site", "number") or token.names in (("place",), ("time",), ("drug",))
    return is_plain or text.endswith(" to ", 0, token.start) or bool(_DETAIL.fullmatch(token.text))
