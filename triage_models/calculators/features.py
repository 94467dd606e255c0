"""How inputs become the numbers that a model reads. All of it is data, so that a model folder can hold it whole."""

from dataclasses import dataclass
from typing import Literal

Level = bool | float | str
"""A number in its standard unit, or the value of an option."""


@dataclass(frozen=True)
class Feature:
    input: str
    kind: Literal["value", "below", "above", "option", "gravest", "stated", "burden"] = "value"
    """`below` and `above` are the distance beyond `limit`. Of a list of injuries or complaints, `gravest` is the
    highest weight and `burden` the sum of those above zero, so neither can fall when an item is added. `stated` is
    the highest among the complaints that are not merely suspected."""
    limit: float = 0
    options: tuple[Level, ...] = ()
    """For `option`, the one that counts. For the `value` of a choice, its scale: the first is 0, the next 1."""
    weights: str = ""
    """The name of a list's weights, where that is not the input's."""
    direction: int = 0
    """The way in which it may move a risk: 1 up, -1 down, 0 either."""


@dataclass(frozen=True)
class Fading:
    """A second feature that takes a term away, in a straight line from its value `whole` to `gone`."""

    feature: Feature
    whole: float
    gone: float
    if_blank: float
    """The value that a blank counts as."""


@dataclass(frozen=True)
class Term:
    """An effect outside the trees: log-odds at some values of a feature, with straight lines between, flat beyond."""

    feature: Feature
    values: tuple[float, ...]
    log_odds: tuple[float, ...]
    if_blank: float = 0
    source: str = ""
    """Where it is from, if the model's own patients could not teach it. Its bar says so."""
    label: str = ""
    """For a bar that shows even where the input is blank."""
    unless: str = ""
    """An input that says the same, and better. Where that is known, this term is zero."""
    fadings: tuple[Fading, ...] = ()

    @property
    def input(self) -> str:
        return self.feature.input


@dataclass(frozen=True)
class StandIn:
    """One input that speaks for another, and so takes its bar."""

    input: str
    source: str
    values: tuple[Level, ...]
    gives: tuple[Level, ...]
    """For each of the source's `values`."""
    overrides_higher: bool = False
    """Otherwise it fills blanks only."""


@dataclass(frozen=True)
class Standardisation:
    """An input as a z-score, where what is normal depends on another: its centre and spread at some of its values."""

    input: str
    source: str
    values: tuple[Level, ...]
    centres: tuple[float, ...]
    spreads: tuple[float, ...]


Restatement = StandIn | Standardisation
