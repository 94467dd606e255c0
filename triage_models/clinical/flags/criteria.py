"""What a red flag is built from: complaints, tests of inputs, and any or all of those."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from triage_models.clinical.arrays import Mask
from triage_models.clinical.flags.in_complaint import facts_of, is_fact, says
from triage_models.clinical.formula import Rule
from triage_models.clinical.patients import Patients


class Criterion:
    inputs: tuple[str, ...]
    needs: frozenset[str] = frozenset()
    """Facts of a complaint, without any of which it cannot be met. Empty where fields alone may meet it."""

    def rows(self, review: "Review") -> Mask | None:
        """Who meets it, or None where nobody does."""
        raise NotImplementedError


Part = Criterion | Callable[..., Mask]
"""A function's parameters name the inputs that it reads, as a Rule's do. It is not run while all are absent."""


class Review:
    """Some patients under review. Each criterion is tested once, however many flags share it."""

    def __init__(self, patients: Patients) -> None:
        self.patients = patients
        self.lacks = patients.columns.keys().isdisjoint
        self._found: dict[Criterion, Mask | None] = {}
        self.facts = set() if self.lacks(["complaint"]) else set(facts_of(patients["complaint"]).places)

    def who(self, criterion: Criterion) -> Mask | None:
        if criterion.needs and criterion.needs.isdisjoint(self.facts):
            return None
        if criterion not in self._found:
            self._found[criterion] = None if self.lacks(criterion.inputs) else criterion.rows(self)
        return self._found[criterion]

    def flags(self, flags: Iterable["Flag"]) -> dict[str, Mask]:
        return {flag.name: rows for flag in flags if (rows := self.who(flag)) is not None}


def _unless_nobody(rows: Mask) -> Mask | None:
    return rows if np.count_nonzero(rows) else None


class Check(Criterion):
    def __init__(self, function: Callable[..., Mask], reads: tuple[str, ...] = ()) -> None:
        self.rule = Rule("", function, reads)
        self.inputs = self.rule.inputs

    def rows(self, review: Review) -> Mask | None:
        return self.rule.who(review.patients)


class Says(Criterion):
    """The complaint gives any of these facts: "stiff_neck", "anticoagulated", "sudden headache"."""

    inputs = ("complaint",)

    def __init__(self, facts: Iterable[str]) -> None:
        self.needs = frozenset(facts)
        for fact in self.needs:
            if not is_fact(fact):
                raise KeyError(fact)

    def rows(self, review: Review) -> Mask | None:
        return _unless_nobody(says(review.patients["complaint"], *self.needs))


class Complains(Says):
    """Any of these complaints, by their keys in complaints.txt."""

    def __init__(self, keys: str) -> None:
        super().__init__(keys.split())


def _criterion(part: Part) -> Criterion:
    return part if isinstance(part, Criterion) else Check(part)


def _inputs_of(criteria: Iterable[Criterion]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for criterion in criteria for name in criterion.inputs))


class AnyOf(Criterion):
    def __init__(self, *parts: Part) -> None:
        self.parts = tuple(map(_criterion, parts))
        self.inputs = _inputs_of(self.parts)
        if all(part.needs for part in self.parts):
            self.needs = frozenset().union(*(part.needs for part in self.parts))

    def rows(self, review: Review) -> Mask | None:
        found = None
        for part in self.parts:
            if (rows := review.who(part)) is not None:
                found = rows if found is None else found | rows
        return found


def any_of(parts: list[Criterion]) -> Criterion:
    """As AnyOf, with the plain facts among the parts looked up together."""
    facts = [fact for part in parts if isinstance(part, Says) for fact in part.needs]
    merged = [*([Says(facts)] if facts else []), *(part for part in parts if not isinstance(part, Says))]
    return merged[0] if len(merged) == 1 else AnyOf(*merged)


class AllOf(Criterion):
    """The parts are tested in order until nobody is left, so the rarest goes first."""

    def __init__(self, first: Part, *others: Part, unless: Part | None = None) -> None:
        self.first, self.others = _criterion(first), tuple(map(_criterion, others))
        self.exceptions = (_criterion(unless),) if unless else ()
        self.inputs = _inputs_of((self.first, *self.others, *self.exceptions))
        self.needs = next((part.needs for part in (self.first, *self.others) if part.needs), frozenset())

    def rows(self, review: Review) -> Mask | None:
        found = review.who(self.first)
        if found is None:
            return None
        for part in self.others:
            if (rows := review.who(part)) is None:
                return None
            found = found & rows
        for exception in self.exceptions:
            if (rows := review.who(exception)) is not None:
                found = found & ~rows
        return _unless_nobody(found)


class Meeting(Rule):
    """A criterion as a calculator's rule."""

    def __init__(self, name: str, criterion: Criterion) -> None:
        super().__init__(name, lambda review: review.who(criterion), reads=criterion.inputs)

    def who(self, patients: Any) -> Mask | None:
        rows: Mask | None = self.function(Review(patients))
        return rows


class Flag(AllOf):
    """`instead_of` names the milder findings that go without saying once this one is given as a reason."""

    def __init__(
        self, name: str, first: Part, *others: Part, unless: Part | None = None, instead_of: tuple[str, ...] = ()
    ) -> None:
        super().__init__(first, *others, unless=unless)
        self.name, self.instead_of = name, instead_of
