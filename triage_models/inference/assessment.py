"""The result for one patient: plain data that every interface renders."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from triage_models.clinical.scores import ScoreResult
from triage_models.log_odds import logit, probability
from triage_models.wording import Note

if TYPE_CHECKING:
    import shap


@dataclass(frozen=True)
class Bar:
    """One step of the waterfall."""

    label: str
    log_odds: float
    input: str | None
    """None for a bar that belongs to no single input."""


@dataclass(frozen=True)
class Estimate:
    """One outcome. logit(baseline) + the contributions == logit(risk), and the same holds for the bars."""

    label: str
    sentence: str
    risk: float
    interval: tuple[float, float]
    baseline: float
    contributions: dict[str, float]
    """Log-odds by input. `other` appears where the risk was held in order with a related outcome."""
    bars: list[Bar]
    """The contributions as a clinician reads them, the largest first, with all blanks in one."""
    decided_by: list[str]
    """The findings that make this outcome certain. It then has no contributions and no bars."""
    model: str
    """Which model answered: a hospital may have made only some outcomes its own."""
    level_shift: float = 0
    """The log-odds of any bar that only moves the level, as from the pandemic's to today's."""

    @property
    def average(self) -> float:
        """The risk of the average patient of this population."""
        return float(probability(logit(self.baseline) + self.level_shift)) if self.level_shift else self.baseline


@dataclass(frozen=True)
class Stage:
    """What the patient's findings already show, for a calculator with classes."""

    now: str
    """Such as "D", "at least C" or "not known"."""
    words: str
    reasons: list[str]


@dataclass(frozen=True)
class Assessment:
    calculator: str
    setting: str
    population: str
    triage_floor: int | None
    """1 or 2: the least urgent level that the findings allow. None where nothing entered raises the level."""
    floor_reasons: list[str]
    red_flags: list[str]
    outcome: str
    """The headline's name in `outcomes`."""
    outcomes: dict[str, Estimate]
    band: str
    thresholds: tuple[float, float]
    """The low band ends at the first, and the high band starts at the second."""
    provisional: bool
    notes: list[str]
    typed_notes: list[Note]
    """The same, each with its kind."""
    classes: dict[str, float] | None
    stage: Stage | None
    scores: dict[str, ScoreResult]
    inputs: dict[str, Any]
    """As understood, in standard units."""
    unused: list[str]
    """Inputs that were given, but that this calculator has no use for."""
    caveat: str
    statement: str
    model: str
    """Which model gave the headline, in words."""
    model_version: str

    @property
    def headline(self) -> Estimate:
        return self.outcomes[self.outcome]

    @property
    def risk(self) -> float:
        return self.headline.risk

    @property
    def interval(self) -> tuple[float, float]:
        return self.headline.interval

    @property
    def baseline(self) -> float:
        return self.headline.baseline

    @property
    def contributions(self) -> dict[str, float]:
        return self.headline.contributions

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for JSON, with the headline's fields also at the top."""
        fields = asdict(self)
        headline = fields["outcomes"][self.outcome]
        return {name: headline[name] for name in ("risk", "interval", "baseline", "contributions", "sentence")} | fields

    def to_shap(self, outcome: str | None = None) -> "shap.Explanation":
        """The explanation in log-odds, for `shap.plots.waterfall` and its like."""
        import numpy as np
        import shap

        estimate = self.outcomes[outcome or self.outcome]
        if estimate.decided_by:
            raise ValueError(f"{estimate.label} has no explanation: it is decided by {', '.join(estimate.decided_by)}.")
        return shap.Explanation(
            values=np.array(list(estimate.contributions.values())),
            base_values=logit(estimate.baseline),
            data=np.array([self.inputs.get(name, "blank") for name in estimate.contributions], dtype=object),
            feature_names=list(estimate.contributions),
        )
