"""What a classic score is. A blank input gives the range that the score could take; it never counts as zero."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import floor, isnan
from typing import NamedTuple

import numpy as np

from triage_models.clinical.ages import ADULT_AGE
from triage_models.clinical.arrays import HALF, Mask, Values, known, rounded
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.formula import Formula, Rule
from triage_models.clinical.patients import Patients

Span = tuple[Values, Values]
"""The least and the most that each patient can score. They are equal once the inputs are known."""


class Part(Formula[Span]):
    """One line of a score's table."""


class Bands:
    """`Bands(3, (9, 1), (12, 0))` gives 3 points under 9, 1 from 9, and 0 from 12.

    Only lower edges are written, so no value can fall between two bands.
    """

    def __init__(self, lowest: float, *steps: tuple[float, float], decimals: int = 0, weight: float = 1) -> None:
        # Moving each edge down by half a step rounds every value, once and at no cost.
        self.edges = np.array([edge - HALF / 10**decimals for edge, _ in steps] + [np.inf])
        points = [weight * lowest, *(weight * points for _, points in steps)]
        # NaN sorts after infinity, so a blank lands on the extra last entry.
        self.least, self.most = np.array([*points, min(points)], float), np.array([*points, max(points)], float)

    def __call__(self, values: Values) -> Span:
        band = self.edges.searchsorted(values, "right")
        return self.least[band], self.most[band]

    def between(self, least: Values, most: Values) -> Span:
        """The points for a value known only by its limits, where the table runs one way."""
        ends = self(least)[0], self(most)[0]
        return np.minimum(*ends), np.maximum(*ends)


def banded(name: str, bands: Bands) -> Part:
    # Age counts completed years: someone of 64.6 is not yet 65.
    points = (lambda age: bands(np.floor(age))) if name == "age" else bands
    return Part(VARIABLES[name].label, points, reads=(name,))


def points_if(points: float, *, yes: Mask, no: Mask) -> Span:
    return yes * np.float64(points), (yes | ~no) * np.float64(points)


@dataclass(frozen=True)
class Points:
    label: str
    low: float
    high: float


@dataclass(frozen=True)
class ScoreResult:
    name: str
    label: str
    value: float | None
    """None while a blank input leaves it open between `low` and `high`, or where it does not apply."""
    low: float | None
    high: float | None
    band: str | None
    """None unless every value in the range has the same band."""
    alarming: bool
    """In the score's own high band, whatever the blanks turn out to be."""
    points: tuple[Points, ...] = ()
    note: str = ""
    full_name: str = ""
    alarm: str | None = None
    """ "NEWS2 is at least 5 (medium)", once a medium or high band is certain whatever the blanks turn out to be."""

    @property
    def text(self) -> str:
        if self.low is None or self.high is None:
            return "not scored"
        return " to ".join(dict.fromkeys(map(_total_text, (self.low, self.high))))


def _total_text(total: float) -> str:
    """A chance of survival of 0.996 must not read as a certain 1."""
    return f"{round(total, 4 if round(total, 2) in (0, 1) else 2):g}"


class Alarm(NamedTuple):
    text: str
    band: str

    @property
    def is_pressing(self) -> bool:
        """Whether its band calls for a response, as NEWS2's medium one does and an intermediate one does not."""
        return self.band != "intermediate"


class _Scored(NamedTuple):
    points: Values
    """The least and the most of each part, for each patient."""
    low: Values
    high: Values
    not_for: dict[Rule, Mask]


_MIDDLE_BANDS = ("medium", "intermediate")

CHILD = Rule(f"Not for children under {ADULT_AGE}.", lambda age: age < ADULT_AGE)


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    label: str
    parts: tuple[Part, ...]
    bands: tuple[tuple[float, str], ...] = ()
    """Each band's lowest total, and its name."""
    high_bands: tuple[str, ...] = ("high",)
    higher_is_worse: bool = True
    not_for: tuple[Rule, ...] = (CHILD,)
    caveats: tuple[Rule, ...] = ()
    decimals: int = 0
    needs: str = ""
    """For a score without a range: what it cannot be given without."""
    full_name: str = field(default="", kw_only=True)

    @cached_property
    def inputs(self) -> frozenset[str]:
        formulas: tuple[Part | Rule, ...] = (*self.parts, *self.not_for, *self.caveats)
        return frozenset(name for formula in formulas for name in formula.inputs)

    def values(self, patients: Patients, spans: Sequence[Span] = ()) -> Values:
        """Each patient's total, or NaN where it is open or does not apply. `spans` replaces the parts' own."""
        _, low, high, not_for = self._scored(patients)
        if spans:
            low, high = self._total(np.array(spans))
        return np.where((low == high) & ~patients.anyone_of(not_for.values()), low, np.nan)

    def result(self, patient: Patients) -> ScoreResult:
        """The score of one patient, line by line."""
        scored = self._scored(patient)
        for rule in scored.not_for:
            return self._not_scored(rule.name)
        low, high = scored.low.item(), scored.high.item()
        if isnan(low):
            return self._not_scored(f"Needs {self.needs}.")
        lines = zip(self.parts, scored.points[:, :, 0].round(4).tolist(), strict=True)
        points = tuple(Points(part.name, least, most) for part, (least, most) in lines)
        lowest = self._band(low, [line.low for line in points])
        highest = self._band(high, [line.high for line in points])
        alarming = lowest in self.high_bands and highest in self.high_bands
        band = lowest if lowest == highest else None
        value, note = low if low == high else None, " ".join(rule.name for rule in patient.meeting(self.caveats))
        alarm = self._alarm(low if self.higher_is_worse else high, settled=low == high)
        said = alarm.text if alarm else None
        return ScoreResult(self.name, self.label, value, low, high, band, alarming, points, note, self.full_name, said)

    def alarms(self, patients: Patients) -> dict[Alarm, Mask]:
        """Each `ScoreResult.alarm` that anyone has, with who has it."""
        if not self._alarm_bands:
            return {}
        _, low, high, not_for = self._scored(patients)
        mildest, settled = low if self.higher_is_worse else high, low == high
        alarmed = self._in_alarm_band[self._band_edges.searchsorted(mildest, "right")] & known(mildest)
        for rows in not_for.values():
            alarmed &= ~rows
        if not np.count_nonzero(alarmed):
            return {}
        # One number for each pair of a total and whether it is settled, so that each sentence is written once.
        kinds = np.where(alarmed, np.floor(mildest * 10) * 2 + settled, np.nan)
        alarms: dict[Alarm, Mask] = {}
        for kind in sorted(set(kinds[alarmed].tolist())):
            first = (rows := kinds == kind).argmax()
            if alarm := self._alarm(mildest[first].item(), settled=settled[first].item()):
                alarms[alarm] = rows
        return alarms

    def totals(self, patients: Patients) -> Span:
        """The least and the most that each patient can total, whether or not the score is meant for them."""
        scored = self._scored(patients)
        return scored.low, scored.high

    def _scored(self, patients: Patients) -> _Scored:
        if self.name not in patients.scores:
            points = np.empty((len(self.parts), 2, patients.size))
            for place, part in enumerate(self.parts):
                points[place, 0], points[place, 1] = part(patients.for_rules)
            low, high = self._total(points)
            patients.scores[self.name] = _Scored(points, low, high, patients.meeting(self.not_for))
        scored: _Scored = patients.scores[self.name]
        return scored

    @cached_property
    def _alarm_bands(self) -> frozenset[str]:
        return frozenset(name for _, name in self.bands if name in (*_MIDDLE_BANDS, *self.high_bands))

    @cached_property
    def _band_edges(self) -> Values:
        return np.array([lowest for lowest, _ in self.bands], dtype=float)

    @cached_property
    def _in_alarm_band(self) -> Mask:
        return np.array([False, *(name in self._alarm_bands for _, name in self.bands)])

    def _alarm(self, mildest: float, *, settled: bool) -> Alarm | None:
        band = self._band(mildest, ())
        if band is None or band not in self._alarm_bands:
            return None
        limit = "at least " if self.higher_is_worse else "at most "
        return Alarm(f"{self.label} is {'' if settled else limit}{floor(mildest * 10) / 10:g} ({band})", band)

    def _not_scored(self, why: str) -> ScoreResult:
        return ScoreResult(self.name, self.label, None, None, None, None, False, note=why, full_name=self.full_name)

    def _total(self, spans: Values) -> Values:
        """The least total and the most, from each part's."""
        return rounded(np.add.reduce(spans), self.decimals)

    def _band(self, total: float, points: Sequence[float]) -> str | None:
        for lowest, name in reversed(self.bands):
            if total >= lowest:
                return name
        return None
