"""Clinical rules are plain functions whose parameters are named after the inputs that they read."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from triage_models.clinical.arrays import Mask

Result = TypeVar("Result")


class Columns(Protocol):
    def __getitem__(self, name: str) -> Any: ...


@dataclass(frozen=True, eq=False)
class Formula(Generic[Result]):
    """`Formula("Shock index", lambda pulse, sbp: pulse / sbp)`.

    Knowing what each rule reads is how a form knows which fields can change its result.
    """

    name: str
    function: Callable[..., Result]
    reads: tuple[str, ...] = ()
    """The inputs, where one function serves several."""

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return self.reads or tuple(inspect.signature(self.function).parameters)

    def __call__(self, patients: Columns) -> Result:
        return self.function(*[patients[name] for name in self.inputs])


class Rule(Formula[Mask]):
    """A sentence, and the patients of whom it is true. A comparison with a blank is never true."""

    def __call__(self, patients: Any) -> Mask:
        rows = self.who(patients)
        return np.zeros(patients.size, dtype=bool) if rows is None else rows

    def who(self, patients: Any) -> Mask | None:
        """Of whom it is true, or None for nobody."""
        rows: Any = self.function(*map(patients.for_rules.__getitem__, self.inputs))
        # One patient's answer is a scalar, and nearly always no. Counting it would take longer than the rule did.
        return None if rows is np.False_ or not np.count_nonzero(rows) else np.array(rows, ndmin=1)
