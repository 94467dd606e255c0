"""What was found on a hospital's patients. It is all aggregates: nothing here describes one patient."""

from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import computed_field

from triage_models.inference.card import Performance, Schema
from triage_models.inference.evidence import Dependence, OutcomeEvidence, StageFigures

Verdict = Literal["no verdict yet", "refit", "recalibrate", "too few events to say", "fine as it is"]
"""From the most demanding."""

QuestionKind = Literal[
    "unread column",
    "absent input",
    "doubtful column",
    "decimal sign",
    "missing codes",
    "filled blanks",
    "lost rows",
    "lost values",
    "blank outcomes",
    "outcome",
    "repeats",
    "alike rows",
    "era",
    "setting",
    "dates",
    "results",
]


class Question(Schema):
    """A doubt that only the user can settle. Each interface adds how to answer it there, by its kind."""

    kind: QuestionKind
    text: str
    stops: Literal["verdict", "model", "nothing"] = "verdict"
    """What stops a verdict also stops a model from being written."""
    subject: str = ""
    """What to name in `trust`, if all is right as it is. Empty where that is no answer."""
    candidates: tuple[str, ...] = ()
    """The headers of the columns that could be holding an absent input."""


class LeftOut(Schema):
    """Rows that were not used. The reason quotes no cell, so it may go in a report."""

    reason: str
    count: int
    rows: tuple[int, ...]
    """The first few, counted from the first row under the header."""

    def __str__(self) -> str:
        rows = ", ".join(map(str, self.rows)) + (" and more" if self.count > len(self.rows) else "")
        return f"{self.count:,} left out ({'row' if self.count == 1 else 'rows'} {rows}): {self.reason}"


class Difference(Schema):
    """One input, here and among the patients whom the model learned from."""

    input: str
    blank: float
    blank_in_training: float | None
    quartiles: tuple[float, float, float] | None = None
    quartiles_in_training: tuple[float, float, float] | None = None
    beyond_range: float | None = None
    """The share of values outside the range that the model learned from."""
    likely_unit: str | None = None


class TableResult(Schema):
    calculator: str
    model: str
    statement: str
    rows: int
    patients: int
    left_out: tuple[LeftOut, ...]
    account: tuple[str, ...]
    """How the table was read."""
    typed_questions: tuple[Question, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def questions(self) -> tuple[str, ...]:
        return tuple(question.text for question in self.typed_questions)

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class OutcomeResult(Schema):
    outcome: str
    label: str
    patients: int
    events: int
    verdict: Verdict = "no verdict yet"
    reasons: tuple[str, ...] = ()
    own_auroc: float | None = None
    """In the model's own hold-out."""
    evidence: OutcomeEvidence | None = None
    """None with too few events, and while a question stops the verdict."""
    inputs: tuple[Dependence, ...] = ()


class SettingResult(Schema):
    setting: str
    population: str
    patients: int
    outcomes: tuple[OutcomeResult, ...]
    stages: tuple[StageFigures, ...]
    differences: tuple[Difference, ...]


class ValidationResult(TableResult):
    file: str | None
    """None for a data frame."""
    made_on: date
    verdict: Verdict
    """The most demanding of the outcomes' verdicts. A smaller setting that has too few events is passed over."""
    era: str | None
    """The one that was judged. None for a site model, which has one level, and for a table that holds both."""
    not_judged: tuple[str, ...]
    settings: tuple[SettingResult, ...]


class Change(Schema):
    """One outcome that was made local."""

    setting: str
    outcome: str
    label: str
    method: str
    patients: int
    events: int
    old: Performance
    new: Performance
    """Both on the same patients, each scored by a fit that had not learned from them."""


class Localised(TableResult):
    """What `recalibrate` or `fit` did."""

    path: Path
    old_model: str
    changes: tuple[Change, ...]
    notes: tuple[str, ...]
