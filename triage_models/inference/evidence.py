"""The contents of evidence.json: aggregates that show how a model did on patients whom it did not learn from.

None describes fewer than FEWEST_PATIENTS, and none holds a single patient's value.
"""

from triage_models.inference.card import Figure, Performance, Record
from triage_models.inference.folder import Folder

EVIDENCE = "evidence.json"
FEWEST_PATIENTS = 10


class Curves(Record):
    """ROC and precision-recall, at cuts from the highest score down to everyone."""

    sensitivity: tuple[float, ...]
    false_alarms: tuple[float, ...]
    """1 - specificity."""
    precision: tuple[float, ...]
    sensitivity_band: tuple[tuple[float, float], ...]
    """The 95% interval of sensitivity at each rate of false alarms."""
    precision_band: tuple[tuple[float, float], ...]
    """The 95% interval of precision at each sensitivity."""
    average_precision: Figure


class Rival(Record):
    """A classic score and the model, both on the patients who have that score."""

    name: str
    patients: int
    events: int
    score: Curves
    model: Curves


class Threshold(Record):
    """What follows from acting on everyone whose risk is at least `risk`."""

    risk: float
    sensitivity: float
    specificity: float
    net_benefit: Figure
    """True alarms per patient, less false ones weighted by the odds of `risk`."""
    net_benefit_of_all: float
    """The same for acting on everyone."""


class RiskGroup(Record):
    patients: int
    predicted: float
    observed: Figure


class Subgroup(Record):
    kind: str
    name: str
    patients: int
    events: int
    expected: float
    auroc: Figure | None
    observed_expected: Figure | None
    """Both are None where the events are too few."""


class OutcomeEvidence(Record):
    """One outcome in one hold-out."""

    performance: Performance
    curves: Curves
    rivals: tuple[Rival, ...]
    """In the order of `performance.comparisons`, which has their AUROCs."""
    thresholds: tuple[Threshold, ...]
    calibration: tuple[RiskGroup, ...]
    subgroups: tuple[Subgroup, ...]

    @property
    def prevalence(self) -> float:
        return self.performance.events / self.performance.patients


class StageFigures(Record):
    """One stage against the rest, with each patient given their likeliest stage. None stands for too few patients."""

    name: str
    patients: int
    auroc: Figure
    sensitivity: float | None
    precision: float | None
    called: tuple[int | None, ...]
    """How many of them were given each stage: this stage's row of the confusion matrix."""


class Effect(Record):
    """The mean of an input's bar in the waterfall, for one group of patients."""

    label: str
    value: float | None
    """The group's mean value, where the input is a number."""
    patients: int
    log_odds: float


class Dependence(Record):
    input: str
    patients: int
    """Those for whom it was entered. Blanks are left out."""
    importance: float
    """The mean size of its bar, in log-odds."""
    effects: tuple[Effect, ...]


class SettingEvidence(Record):
    hold_outs: tuple[OutcomeEvidence, ...]
    stages: tuple[StageFigures, ...]
    inputs: dict[str, tuple[Dependence, ...]]
    """By outcome, from the most important."""

    def of(self, outcome: str) -> tuple[OutcomeEvidence, ...]:
        """The main hold-out first. Empty where none had enough events."""
        return tuple(each for each in self.hold_outs if each.performance.outcome == outcome)


class Evidence(Record):
    settings: dict[str, SettingEvidence]

    def files(self) -> dict[str, bytes]:
        return {EVIDENCE: self.model_dump_json().encode()}


def read_evidence(folder: Folder) -> Evidence:
    """A folder without the file has evidence for no setting."""
    return Evidence.model_validate_json(folder.files.get(EVIDENCE, b'{"settings": {}}'))
