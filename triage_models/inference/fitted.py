"""A setting's outcomes, each with all that it needs to give a risk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.calculators.features import Term
from triage_models.clinical.arrays import Values
from triage_models.clinical.derived import with_sources
from triage_models.clinical.scores import Score, all_scores
from triage_models.inference.card import OutcomeCard, Performance, Training
from triage_models.inference.encoding import Encoding
from triage_models.inference.trees import Trees


@dataclass(frozen=True)
class Origin:
    """The folder that an outcome came from."""

    calculator: str
    site: str | None
    version: str

    def __str__(self) -> str:
        kind = f"site model “{self.site}”" if self.site else "shipped model"
        return f"{self.calculator} {kind}, version {self.version}"


@dataclass(frozen=True, eq=False)
class FittedOutcome:
    card: OutcomeCard
    encoding: Encoding
    trees: Trees
    lower_bound: "FittedOutcome | None" = None
    origin: Origin | None = None
    """None until it is stored."""

    def with_card(self, **changes: Any) -> "FittedOutcome":
        return replace(self, card=self.card.model_copy(update=changes))

    def borrowing(self, *terms: Term) -> "FittedOutcome":
        return self.with_card(borrowed=(*self.card.borrowed, *terms))

    def with_training(self, **changes: Any) -> "FittedOutcome":
        return self.with_card(training=self.card.training.model_copy(update=changes))

    @property
    def is_shipped(self) -> bool:
        return self.origin is not None and self.origin.site is None

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        added = self.card.added_risk
        return *self.card.terms, *((added.baseline, *added.signs) if added else ()), *self.card.borrowed

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """Those that the risk depends on."""
        return tuple(dict.fromkeys((*self.card.training.learned, *(term.input for term in self.terms))))

    @cached_property
    def level_inputs(self) -> frozenset[str]:
        """Those whose bar shows for every patient, and so only sets the level."""
        return frozenset(term.input for term in self.terms if term.label)

    @cached_property
    def bar_names(self) -> tuple[str, ...]:
        """Those, and the inputs that they are restated from."""
        names = list(self.inputs)
        for restatement in reversed(self.encoding.restatements):
            if restatement.input in names and restatement.source not in names:
                names.append(restatement.source)
        return tuple(names)

    @cached_property
    def features_to_bars(self) -> Values:
        """The matrix that adds up each input's features."""
        return self._to_bars(self.encoding.inputs)

    @cached_property
    def terms_to_bars(self) -> Values:
        return self._to_bars([term.input for term in self.card.terms])

    @cached_property
    def borrowed_to_bars(self) -> Values:
        return self._to_bars([term.input for term in self.card.borrowed])

    def _to_bars(self, inputs: Sequence[str]) -> Values:
        same = [[own == name for name in self.bar_names] for own in inputs]
        return np.array(same, dtype=float).reshape(len(inputs), len(self.bar_names))

    @cached_property
    def blank_offsets(self) -> Values:
        """For each feature: what a blank adds. An input's first feature carries it."""
        offsets = np.zeros(len(self.encoding.inputs))
        for name, offset in self.card.blank_offsets.items():
            offsets[self.encoding.inputs.index(name)] = offset
        return offsets


@dataclass(frozen=True, eq=False)
class FittedSetting:
    calculator: Calculator
    declared: Setting
    outcomes: Mapping[str, FittedOutcome]

    def with_outcomes(self, changed: Mapping[str, FittedOutcome]) -> "FittedSetting":
        return replace(self, outcomes={**self.outcomes, **changed})

    @property
    def headline(self) -> FittedOutcome:
        return self.outcomes[self.declared.headline]

    @property
    def training(self) -> Training:
        return self.headline.card.training

    @property
    def performance(self) -> tuple[Performance, ...]:
        """The headline's first."""
        outcomes = dict.fromkeys((self.headline, *self.outcomes.values()))
        return tuple(each for outcome in outcomes for each in outcome.card.performance)

    @cached_property
    def no_better_than_chance(self) -> frozenset[str]:
        """Shipped stages that ranked some hold-out so. They get no figure, and are only a start for site models."""
        stages = {name for _, name in self.calculator.stages}
        figures = (figure for each in self.outcomes.values() if each.is_shipped for figure in each.card.performance)
        return frozenset(figure.outcome for figure in figures if figure.outcome in stages and figure.auroc.value <= 0.5)

    @property
    def statement(self) -> str:
        return f"The design of {self.calculator.paper.authors}, refitted on {self.training.fitted_on}."

    @property
    def caveat(self) -> str:
        return self.declared.caveat or self.calculator.caveat

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """Those that any outcome's risk depends on."""
        return tuple(dict.fromkeys(name for outcome in self.outcomes.values() for name in outcome.inputs))

    @cached_property
    def sources(self) -> frozenset[str]:
        """Those, and all that they can be derived or restated from."""
        return frozenset(with_sources(name for outcome in self.outcomes.values() for name in outcome.bar_names))

    @cached_property
    def scores(self) -> tuple[Score, ...]:
        scores = all_scores()
        return tuple(scores[name] for name in self.calculator.scores)
