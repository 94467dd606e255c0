"""Repeat observations: which values stand after each set, and whether the patient is worse.

No published rule says when a waiting patient has got worse, so the steps here are this project's own.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from triage_models.clinical.derived import ON_AIR
from triage_models.clinical.scores import ScoreResult

Entry = TypeVar("Entry")
Direction = Literal["worse", "better", "same"]

_GCS_PARTS = ("gcs_eye", "gcs_verbal", "gcs_motor")
VITAL_SIGNS = ("sbp", "pulse", "respiratory_rate", "spo2", "temperature", "avpu", "gcs")
OBSERVATIONS = (
    *("sbp", "dbp", "pulse", "respiratory_rate", "spo2", "on_oxygen", "oxygen_flow", "fio2", "temperature"),
    *("avpu", "gcs", *_GCS_PARTS, "confusion", "pain_score", "glucose"),
)
"""What a new set measures again. All else is entered once."""

SUPERSEDES: Mapping[str, tuple[str, ...]] = {
    "sbp": ("dbp",),
    "on_oxygen": ("oxygen_flow", "fio2"),
    "oxygen_flow": ("on_oxygen", "fio2"),
    "fio2": ("on_oxygen", "oxygen_flow"),
    "avpu": ("gcs", *_GCS_PARTS, "confusion"),
    "gcs": ("avpu", *_GCS_PARTS, "confusion"),
    **dict.fromkeys(_GCS_PARTS, ("gcs", "avpu", "confusion")),
}
"""The older values that a new one outdates too, because they describe the same thing."""


def carried_forward(
    sets: Sequence[Mapping[str, Entry]], value_of: Callable[[str, Entry], object] = lambda name, entry: entry
) -> list[dict[str, Entry]]:
    """What stands after each set. A value stands until it is measured again, so starting a set takes no flag away."""
    standing: list[dict[str, Entry]] = []
    before: dict[str, Entry] = {}
    for measured in sets:
        outdated = {other for name in measured for other in SUPERSEDES.get(name, ())}
        is_on_oxygen = "on_oxygen" in measured and value_of("on_oxygen", measured["on_oxygen"])
        if is_on_oxygen and measured.keys().isdisjoint(ON_AIR):
            # A bare "yes" does not say that the oxygen was turned down.
            outdated -= {name for name in ON_AIR if name in before and value_of(name, before[name]) != ON_AIR[name]}
        before = {name: entry for name, entry in before.items() if name not in outdated} | dict(measured)
        standing.append(before)
    return standing


@dataclass(frozen=True)
class Step:
    """A change for the worse: a fall (negative) or a rise of at least `by`, that ends at or beyond `to`."""

    name: str
    by: float
    to: float

    def is_taken(self, before: float, now: float) -> bool:
        change = round(now - before, 6)
        if self.by < 0:
            return change <= self.by and now <= self.to
        return change >= self.by and now >= self.to


# NEWS2 stops at 3 points a line, so it misses a fall from SBP 88 to 70; and it is not for children or pregnancy.
STEPS = (
    Step("sbp", -30, 120),
    Step("sbp", -15, 109),
    Step("sbp", -8, 89),
    Step("sbp", +20, 200),
    Step("pulse", +20, 91),
    Step("pulse", +10, 131),
    Step("pulse", -10, 49),
    Step("respiratory_rate", +4, 21),
    Step("respiratory_rate", -2, 9),
    Step("spo2", -3, 94),
    Step("on_oxygen", +1, 1),
    Step("oxygen_flow", +2, 2),
    Step("fio2", +7, 28),
    Step("temperature", +1, 38),
    Step("temperature", -0.5, 35.5),
    Step("avpu", +1, 1),
    Step("gcs", -1, 14),
    Step("pain_score", +3, 7),
)
NEWS2_STEP = 2


@dataclass(frozen=True)
class Findings:
    """A patient after one set."""

    values: Mapping[str, float]
    """The observations that are known, in standard units; a choice as its place among the options."""
    red_flags: tuple[str, ...]
    floor: int | None
    news2: ScoreResult


@dataclass(frozen=True)
class Worsening:
    inputs: tuple[str, ...]
    new_flags: tuple[str, ...]
    in_news2: bool
    in_floor: bool

    def __bool__(self) -> bool:
        return bool(self.inputs or self.new_flags or self.in_news2 or self.in_floor)


def worsening(before: Findings, now: Findings) -> Worsening:
    """Every way in which `now` is worse than `before`."""
    in_both = before.values.keys() & now.values.keys()
    steps = (step for step in STEPS if step.name in in_both)
    inputs = (step.name for step in steps if step.is_taken(before.values[step.name], now.values[step.name]))
    return Worsening(
        inputs=tuple(dict.fromkeys(inputs)),
        new_flags=tuple(flag for flag in now.red_flags if flag not in before.red_flags),
        in_news2=sum(_news2_rises(before.news2, now.news2)) >= NEWS2_STEP,
        in_floor=now.floor is not None and (before.floor is None or now.floor < before.floor),
    )


def _news2_rises(before: ScoreResult, now: ScoreResult) -> Iterator[float]:
    """Line by line, where both are known: measuring one more thing does not make the patient worse."""
    for earlier, later in zip(before.points, now.points, strict=False):
        if earlier.low == earlier.high and later.low == later.high:
            yield later.low - earlier.low


@dataclass(frozen=True)
class Course:
    direction: Direction
    since: int
    """The place of the set that the last one is compared with."""
    change: Worsening
    """What is worse than in that set, or what was worse in it."""


def course_of(sets: Sequence[Findings]) -> Course:
    """How the last of two or more sets compares. Anything worse outweighs whatever is better."""
    *earlier, now = sets
    last = len(earlier) - 1
    if worse := worsening(earlier[last], now):
        return Course("worse", last, worse)
    # A slow slide, or a fall that has not been made up, shows only against an older set.
    for place in reversed(range(last)):
        if worse := worsening(earlier[place], now):
            return Course("worse", place, worse)
    was_worse = worsening(now, earlier[last])
    return Course("better" if was_worse else "same", last, was_worse)
