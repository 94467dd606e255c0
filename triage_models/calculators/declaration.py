"""What a calculator declares. Its model folder records which of the inputs it learned."""

from dataclasses import dataclass
from functools import cached_property

from triage_models.clinical.arrays import Values
from triage_models.clinical.formula import Formula, Rule


@dataclass(frozen=True)
class Paper:
    authors: str
    citation: str
    population: str
    outcome: str
    inputs: str
    learner: str
    figures: str
    top_inputs: str
    why_they_differ: str
    """The paper's figures and the shipped model's."""


@dataclass(frozen=True)
class Outcome:
    name: str
    label: str
    happens: str
    """Ends the sentence "About 12 in 100 such patients ..."."""
    certain_when: tuple[Rule, ...] = ()
    """Findings that are the outcome already, so that nothing is left to predict."""
    no_wider_when: tuple[Rule, ...] = ()
    """Findings that rule out all that this outcome adds to the narrower one before it."""


@dataclass(frozen=True)
class Setting:
    """One population with its outcomes. Most calculators have one."""

    population: str
    outcomes: tuple[Outcome, ...]
    """From the narrowest to the widest: each includes those before it."""
    headline: str
    key_inputs: tuple[str, ...]
    """The result is provisional while one of these is blank."""
    name: str = "all"
    provisional_when: tuple[Rule, ...] = ()
    beside: tuple[str, Rule] | None = None
    """Another setting, and the patients for whom its figure is shown too."""

    def outcome(self, name: str) -> Outcome:
        return next(outcome for outcome in self.outcomes if outcome.name == name)


@dataclass(frozen=True)
class Section:
    """A group of fields on the form."""

    title: str
    inputs: tuple[str, ...]
    folded: bool = False


class Restatement(Formula[Values]):
    """The named input as the model sees it, where that is not as it was typed."""


class StandIn(Restatement):
    """A restatement in which the formula's last input speaks for the named one, and so takes its bar."""


@dataclass(frozen=True)
class Borrowed:
    """An effect that the cohort could not teach: log-odds at some values of an input, with straight lines between."""

    input: str
    values: tuple[float, ...]
    log_odds: tuple[float, ...]
    source: str


@dataclass(frozen=True, eq=False)
class Calculator:
    name: str
    title: str
    summary: str
    paper: Paper
    youngest: int
    inputs: tuple[str, ...]
    """All that a model may learn from: every input of the paper, in the cohorts or not."""
    sections: tuple[Section, ...]
    """The form's order. A field appears only if it can move a risk, a score, a red flag or a note."""
    settings: tuple[Setting, ...]
    """The first is the default. With several, the `setting` input chooses."""
    scores: tuple[str, ...]
    caveat: str
    """What the number is not. It is shown with every result."""
    not_for: str
    refusals: tuple[Rule, ...] = ()
    """Patients outside the population, other than by age. They get the reason and no number."""
    cautions: tuple[Rule, ...] = ()
    restatements: tuple[Restatement, ...] = ()
    from_literature: tuple[Borrowed, ...] = ()
    stages: tuple[tuple[str, str | None], ...] = ()
    """Classes from the mildest, each with the outcome that means "this class or worse"."""
    stages_merged_when: Rule | None = None
    """Patients for whom the two mildest classes cannot be told apart."""

    def setting(self, name: str) -> Setting:
        return next(setting for setting in self.settings if setting.name == name)

    @cached_property
    def outside_population(self) -> tuple[Rule, ...]:
        too_young = Rule(
            f"Age is under {self.youngest}: this model was fitted on older patients only, so it gives no figure.",
            lambda age: age < self.youngest,
        )
        return too_young, *self.refusals

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        rules = [*self.outside_population, *self.cautions]
        for setting in self.settings:
            rules += (*setting.provisional_when, *(setting.beside or ())[1:])
            for outcome in setting.outcomes:
                rules += (*outcome.certain_when, *outcome.no_wider_when)
        return tuple(rules)
