"""ROC, precision-recall, calibration and decision curves. Each step of each holds at least ten patients."""

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.evaluation.metrics import average_precision
from triage_models.evaluation.tally import Cells, Tally, figure, interval, short, spaced
from triage_models.inference.evidence import Curves, RiskGroup, Threshold

_CURVE_STEPS = 24
_RARE_RISKS = [step / 10**power for power in (5, 4) for step in (10, 15, 20, 30, 40, 50, 70)]
_ROUND_RISKS = [*_RARE_RISKS, 0.015, *(each / 100 for each in (*range(1, 20), *range(20, 50, 2), *range(50, 100, 5)))]


def _from_the_top(cells: Cells, label: int) -> Values:
    """How many with this outcome are in each bin or above, from the top: a row as observed, then each resample."""
    return np.vstack(cells.by_bin(label))[:, ::-1].cumsum(axis=1)


def _band(x: Values, y: Values) -> tuple[tuple[float, float], ...]:
    """The resampled curves' spread at each x of the observed one."""
    usable = np.isfinite(x + y)
    heights = [np.interp(x[0], a[rows], b[rows]) for a, b, rows in zip(x, y, usable, strict=True) if rows.any()]
    low, high = interval(np.array(heights[1:]))
    return tuple(zip(_rounded(np.minimum(low, y[0])), _rounded(np.maximum(high, y[0])), strict=True))


def _rounded(shares: Values) -> tuple[float, ...]:
    return tuple(shares.round(4).tolist())


def curves(tally: Tally) -> Curves:
    cells = tally.cells(spaced(tally.steps(_CURVE_STEPS), tally.ordered))
    caught, alarmed = _from_the_top(cells, 1), _from_the_top(cells, 0)
    with np.errstate(invalid="ignore"):
        sensitivity, false_alarms = caught / caught[:, -1:], alarmed / alarmed[:, -1:]
        precision = caught / (caught + alarmed)
    return Curves(
        sensitivity=_rounded(sensitivity[0]),
        false_alarms=_rounded(false_alarms[0]),
        precision=_rounded(precision[0]),
        sensitivity_band=_band(false_alarms, sensitivity),
        precision_band=_band(sensitivity, precision),
        average_precision=tally.measure(average_precision),
    )


def thresholds(tally: Tally) -> tuple[Threshold, ...]:
    """At round risks, from the lowest."""
    risks = spaced(_ROUND_RISKS, tally.ordered)
    cells = tally.cells(risks)
    caught, alarmed = _from_the_top(cells, 1)[:, ::-1], _from_the_top(cells, 0)[:, ::-1]
    events, others, odds = caught[:, 0], alarmed[:, 0], risks / (1 - risks)
    benefit = (caught[:, 1:] - odds * alarmed[:, 1:]) / (events + others)[:, None]
    return tuple(
        Threshold(
            risk=risk,
            sensitivity=round(caught[0, place + 1] / events[0], 4),
            specificity=round(1 - alarmed[0, place + 1] / others[0], 5),
            net_benefit=figure(benefit[0, place], benefit[1:, place]),
            net_benefit_of_all=short((events[0] - odds[place] * others[0]) / len(tally.labels)),
        )
        for place, risk in enumerate(risks)
    )


def calibration(tally: Tally) -> tuple[RiskGroup, ...]:
    """Tenths would put all of a rare outcome in the last group, so groups narrow as the risk rises."""
    count = int(np.clip(tally.labels.sum() // 10, 3, 10))
    mass = (tally.ordered**0.7).cumsum()
    cuts = tally.ordered[mass.searchsorted(mass[-1] * np.arange(1, count) / count)]
    cells = tally.cells(spaced(cuts, tally.ordered))
    (events, drawn_events), (others, drawn_others) = cells.by_bin(1), cells.by_bin(0)
    sizes, expected = events + others, np.bincount(cells.bins, cells.scores * cells.counts)
    with np.errstate(invalid="ignore"):
        rates = drawn_events / (drawn_events + drawn_others)
    # Resampling a group in which nobody, or everybody, had the outcome shows no doubt; the rule of three does.
    rates[::2, events == 0] = 3 / sizes[events == 0]
    rates[::2, others == 0] = 1 - 3 / sizes[others == 0]
    return tuple(
        RiskGroup(patients=size, predicted=short(expected[at] / size), observed=figure(events[at] / size, rates[:, at]))
        for at, size in enumerate(sizes)
    )
