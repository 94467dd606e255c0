"""Reading a typed chief complaint."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from triage_models.clinical.complaints import scope
from triage_models.clinical.complaints.answers import ANSWERED_NO, with_answers
from triage_models.clinical.complaints.context import in_context
from triage_models.clinical.complaints.dates import dates_of
from triage_models.clinical.complaints.findings import Finding, find
from triage_models.clinical.complaints.gestation import GESTATION, gestations
from triage_models.clinical.complaints.history import doubtful_dates
from triage_models.clinical.complaints.idioms import idioms
from triage_models.clinical.complaints.measurements import Stretch, Values, measurements
from triage_models.clinical.complaints.qualities import qualities
from triage_models.clinical.complaints.spelling import PLAIN_WORD, plain
from triage_models.clinical.complaints.suspicion import suspected
from triage_models.clinical.complaints.tokens import Token, tokenize
from triage_models.clinical.complaints.unread import unread
from triage_models.clinical.complaints.vocabulary import COMPLAINTS, Complaint
from triage_models.errors import InputError

MAX_LENGTH = 2000
# A list with no "or" may end in what the patient has: "denies fever, cough, PICC line".
_DENIAL = re.compile(
    r"\b(?:no|not|non|nil|never|without|denies)[ -](?:\w+ )?(?:\w+/|(?:\w+(?: \w+)?, )*\w+(?: \w+)?,? or )*$"
)
_PLACE = re.compile(
    r"\b(?:at|in|near|visiting|between|(?:[Bb]ack|[Hh]ome|[Hh]ere|[Vv]isit\w+|[Rr]eturn\w*|[Tt]ourist|way) (?:to|from)"
    r"|(?:[Tt]rip|[Tt]ravel\w*|[Dd]r[io]v\w+|[Ff]l(?:y|ying|ew|ight)|[Mm]ov\w+|[Gg]oing|went|off|bus|train)"
    r" (?:to|from)) ([A-Z][a-z]+)\b"
)
_DIGIT = re.compile(r"\d")
_OF_PREGNANCY = {"pregnancy", "pregnancy_problem", "bleeding_in_pregnancy", "labor", "reduced_fetal_movements"}
_IMPLIED = dict.fromkeys(_OF_PREGNANCY, "pregnant") | {"postpartum": "postpartum"}
_HEAD_INJURIES = {"head_injury", "head_laceration", "facial_injury", "facial_laceration"}


class Span(NamedTuple):
    """Where a complaint was typed: `text[start:end]`."""

    start: int
    end: int
    complaint: Complaint


@dataclass(frozen=True, slots=True)
class ParsedComplaint:
    """What a text says: complaints affirmed, denied, `past` and in the `family`, unknown words, and mended typos."""

    text: str
    complaints: tuple[Complaint, ...] = ()
    denied: tuple[Complaint, ...] = ()
    unknown: tuple[str, ...] = ()
    corrected: tuple[tuple[str, str], ...] = ()
    past: tuple[Complaint, ...] = ()
    family: tuple[Complaint, ...] = ()
    suspected: frozenset[Complaint] = frozenset()
    """The affirmed complaints that are only queried, hinted at or maybe over. They are flagged like the rest."""
    values: Values = ()
    """Each measurement typed, as (name, amount in the standard unit). A name may come more than once."""
    gestation_weeks: float | None = None
    circumstances: frozenset[str] = frozenset()
    """What else holds of the patient or the event: "anticoagulated", "high_energy"."""
    qualities: frozenset[tuple[str, str]] = frozenset()
    """What is said of the affirmed complaints: ("sudden", "back_pain")."""

    @property
    def spans(self) -> tuple[Span, ...]:
        """Each mention of an affirmed complaint. Few callers ask, so the text is read again."""
        _, tokens, present = _read(self.text)
        _, places = plain(self.text)
        return tuple(
            Span(places[tokens[f.start].start], places[tokens[f.end].end - 1] + 1, f.complaint) for f in present
        )

    @property
    def pregnant(self) -> bool:
        """Whether the text says that the patient is, or may be, pregnant."""
        return "pregnant" in self.circumstances

    @property
    def postpartum(self) -> bool:
        return "postpartum" in self.circumstances

    @property
    def immunosuppressed(self) -> bool:
        return "immunosuppressed" in self.circumstances

    @property
    def anticoagulated(self) -> bool:
        return "anticoagulated" in self.circumstances


def read_complaint(text: str) -> ParsedComplaint:
    """Read a chief complaint as a nurse types it. A complaint both affirmed and denied counts as affirmed."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The complaint has {len(text):,} characters; the limit is {MAX_LENGTH:,}.", "complaint")
    return _read(text)[0]


def _read(text: str) -> tuple[ParsedComplaint, list[Token], list[Finding]]:
    plain_text, _ = plain(text)
    words = set(PLAIN_WORD.findall(plain_text))
    stretches, circumstances = _stretches(plain_text, words)
    tokens, corrected = tokenize(plain_text, stretches)
    tokens = with_answers(in_context(tokens, plain_text))
    findings, unused = find(tokens)
    dates = dates_of(plain_text, tokens, findings)
    present, denied, past, family = scope.sort_out(plain_text, tokens, findings, dates)
    states = scope.states(plain_text, tokens, findings, past)
    if "anticoagulated" in states and any(finding.complaint.key in _HEAD_INJURIES for finding in present):
        drug = states["anticoagulated"]
        present = [*present, Finding(drug, drug, COMPLAINTS["head_injury_on_anticoagulants"])]
    affirmed = {finding.complaint.key: finding.complaint for finding in present}
    circumstances += states
    circumstances += ["named_emergency" for finding in present if tokens[finding.start].mark == "!"]
    circumstances += ["medicine" for token in tokens if token.names == ("drug",)]
    circumstances += [_IMPLIED[key] for key in affirmed if key in _IMPLIED]
    values = [value for stretch in stretches for value in stretch.values]
    if findings or states or any(name != "age" for name, _ in values):
        unknown = unread(plain_text, tokens, unused, present) + (doubtful_dates(past, dates) if past else [])
        unknown = [word for word in unknown if word.title() not in _PLACE.findall(text)]
    else:
        # Where nothing was found, even filler may have been the complaint.
        unknown = text.split()
    reading = ParsedComplaint(
        text=text,
        complaints=tuple(affirmed.values()),
        denied=_not_affirmed(denied, affirmed) if denied else (),
        unknown=tuple(dict.fromkeys(unknown)),
        corrected=tuple(dict.fromkeys(corrected)),
        past=_not_affirmed(past, affirmed) if past else (),
        family=_not_affirmed(family, affirmed) if family else (),
        suspected=suspected(plain_text, tokens, present, findings, dates),
        values=tuple([value for value in values if value[0] != GESTATION]),
        gestation_weeks=max([amount for name, amount in values if name == GESTATION], default=None),
        circumstances=frozenset(circumstances),
        qualities=qualities(plain_text, words, tokens, present),
    )
    return reading, tokens, present


def tokens_of(text: str) -> list[Token]:
    return _read(text)[1]


def _stretches(text: str, words: set[str]) -> tuple[list[Stretch], list[str]]:
    """The measurements, gestations and idioms in typed order, none overlapping another; and the circumstances."""
    found: Iterable[Stretch] = idioms(text, words)
    if _DIGIT.search(text) or "trimester" in words:
        found = chain(measurements(text), gestations(text), found)
    kept: list[Stretch] = []
    circumstances: list[str] = []
    for stretch in found:
        if stretch.meaning.kind == "circumstance":
            is_denied = _DENIAL.search(text, max(stretch.start - 60, 0), stretch.start)
            if not (is_denied or ANSWERED_NO.match(text, stretch.end)):
                circumstances += stretch.meaning.names
        elif not any(stretch.start < other.end and other.start < stretch.end for other in kept):
            kept.append(stretch)
    return sorted(kept), circumstances


def _not_affirmed(findings: list[Finding], affirmed: dict[str, Complaint]) -> tuple[Complaint, ...]:
    return tuple(dict.fromkeys(each.complaint for each in findings if each.complaint.key not in affirmed))
