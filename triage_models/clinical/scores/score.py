"""What a classic score is. A blank input gives the range that the score could take; it never counts as zero."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np

from triage_models.clinical.arrays import HALF, Mask, Values, rounded
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.formula import Formula, Rule
from triage_models.clinical.patients import Patients
from triage_models.clinical.red_flags import ADULT_AGE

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

    @property
    def text(self) -> str:
        if self.low is None or self.high is None:
            return "not scored"
        return " to ".join(dict.fromkeys(f"{round(end, 2):g}" for end in (self.low, self.high)))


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

    @cached_property
    def inputs(self) -> frozenset[str]:
        formulas: tuple[Part | Rule, ...] = (*self.parts, *self.not_for, *self.caveats)
        return frozenset(name for formula in formulas for name in formula.inputs)

    def values(self, patients: Patients, spans: Sequence[Span] = ()) -> Values:
        """Each patient's total, or NaN where it is open or does not apply. `spans` replaces the parts' own."""
        low, high = self._total(np.array(spans or [part(patients) for part in self.parts]))
        return np.where((low == high) & ~patients.anyone_of(patients.meeting(self.not_for).values()), low, np.nan)

    def result(self, patient: Patients) -> ScoreResult:
        """The score of one patient, line by line."""
        for rule in patient.meeting(self.not_for):
            return ScoreResult(self.name, self.label, None, None, None, None, False, note=rule.name)
        spans = np.array([part(patient) for part in self.parts])
        low, high = self._total(spans).ravel().tolist()
        if isnan(low):
            return ScoreResult(self.name, self.label, None, None, None, None, False, note=f"Needs {self.needs}.")
        lines = zip(self.parts, spans[:, :, 0].round(4).tolist(), strict=True)
        points = tuple(Points(part.name, least, most) for part, (least, most) in lines)
        lowest = self._band(low, [line.low for line in points])
        highest = self._band(high, [line.high for line in points])
        alarming = lowest in self.high_bands and highest in self.high_bands
        band = lowest if lowest == highest else None
        value, note = low if low == high else None, " ".join(rule.name for rule in patient.meeting(self.caveats))
        return ScoreResult(self.name, self.label, value, low, high, band, alarming, points, note)

    def _total(self, spans: Values) -> Values:
        """The least total and the most, from each part's."""
        return rounded(np.add.reduce(spans), self.decimals)

    def _band(self, total: float, points: Sequence[float]) -> str | None:
        return next((name for lowest, name in reversed(self.bands) if total >= lowest), None)
