"""The contents of card.json: what a model is, how it did, and the numbers that turn its boosters into risks.

Hospitals keep folders in this format. A change that an older folder would fail needs a new FORMAT and a migration.
A field that moves a risk needs a new FORMAT too, or an older release would pass over it in silence.
"""

from pydantic import BaseModel, ConfigDict, PositiveFloat

from triage_models.calculators.features import Term

FORMAT = 4
"""Formats 2 and 3 need no migration: 3 lacks `fadings`, `overlap` and `borrowed_error`, and 2 also `added_risk` and
`stated` features."""


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Measured(Schema):
    """A measured figure with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f}-{self.high:.3f})"


class Comparison(Schema):
    """A classic score beside the model, on the patients who have that score."""

    score: str
    patients: int
    auroc: Measured
    model_auroc: Measured


class Performance(Schema):
    """How one outcome was predicted for patients whom that fit did not learn from."""

    hold_out: str
    outcome: str
    patients: int
    events: int
    resampled: str
    """What the intervals resample: patients or hospitals."""
    auroc: Measured
    slope: Measured | None
    observed_expected: Measured | None
    comparisons: tuple[Comparison, ...] = ()


class Curve(Schema):
    """A rising function: straight lines between these points, flat beyond them."""

    scores: tuple[float, ...]
    log_odds: tuple[float, ...]


class AddedRisk(Schema):
    """A second way to the outcome, such as shock, which normal findings elsewhere cannot take away.

    It adds to the odds where a term would multiply them: exp(score) rises by exp(baseline) * (exp(signs) - 1).
    """

    baseline: Term
    signs: tuple[Term, ...]
    """None is ever under zero, and each is zero for a blank or a normal value."""


class Overlap(Schema):
    """Grave findings tell much the same as the rest of the form, so they add less to a risk that is high already.

    They add to a root of the odds. A `root` of 1 adds to the odds themselves, and a large one multiplies them.
    """

    at: float
    """The log-odds of the patient for whom they count just as they stand."""
    root: PositiveFloat


class Training(Schema):
    """The patients whom one outcome was learned from."""

    fitted_on: str = ""
    patients: int
    events: int
    learned: tuple[str, ...]
    untested: tuple[str, ...] = ()
    """Inputs that move the risk, but that no hold-out had."""
    rare_complaints: tuple[str, ...] = ()
    """The labels of red flags that too few patients had for a weight of their own."""
    ranges: dict[str, tuple[float, float]] = {}
    quartiles: dict[str, tuple[float, float, float]] = {}
    blank_shares: dict[str, float] = {}


class OutcomeCard(Schema):
    """With its two files, all that gives one outcome's risk.

    score    = the trees' margin + blank offsets + terms, lifted by any added risk
    log-odds = intercept + slope * curve(score) + borrowed terms, stretched or shrunk by any overlap
    """

    encoding: str = ""
    booster: str = ""
    """The files' names, which are given as the folder is packed. Outcomes may share them."""
    blank_offsets: dict[str, float] = {}
    terms: tuple[Term, ...] = ()
    added_risk: AddedRisk | None = None
    curve: Curve | None = None
    intercept: float = 0
    slope: float = 1
    borrowed: tuple[Term, ...] = ()
    overlap: Overlap | None = None
    variance: tuple[float, float, float] = (0, 0, 0)
    """Of the log-odds z: a + b*z + c*z*z."""
    borrowed_error: float = 0
    """The standard error of what the borrowed terms add, as a share of it."""
    low_below: float = 0
    """5% of those who had the outcome were under this risk."""
    high_from: float = 1
    """10% of those who did not have it reached this one."""
    training: Training
    performance: tuple[Performance, ...] = ()
    lower_bound: "LowerBound | None" = None

    @property
    def least_variance(self) -> float:
        """At the risk that is known best."""
        a, b, c = self.variance
        return a - b * b / (4 * c) if c else a


class LowerBound(Schema):
    """Another outcome's risk, as the least for certain injuries. Only a folder from format 1 has one."""

    input: str
    codes: str
    """A pattern for the start of an undotted code."""
    outcome: OutcomeCard


class CohortCredit(Schema):
    name: str
    title: str
    citation: str
    terms: str


class Card(Schema):
    format: int = FORMAT
    calculator: str
    site: str | None = None
    """The name that a hospital gave its own model. None for a shipped one."""
    cohorts: tuple[CohortCredit, ...]
    limits: tuple[str, ...]
    """Of the whole model."""
    setting_limits: dict[str, tuple[str, ...]] = {}
    settings: dict[str, dict[str, OutcomeCard]]
    """By setting, then outcome. A site model holds only those that it made local."""
