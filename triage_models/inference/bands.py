"""The words for a risk. They mean the same on every calculator, and agree with the figure as it is rounded."""

from functools import cache

from triage_models.inference.fitted import FittedSetting
from triage_models.wording import least_shown_as

BANDS = ("low", "intermediate", "high", "undetermined")
"""A low figure is `undetermined` wherever a finding, a blank or the nurse's own triage level says otherwise."""

HIGH_FROM = 0.10
LOW_BELOW_AT_MOST = 0.01
URGENT_FROM_AT_LEAST = 0.03

_edge = cache(least_shown_as)


def band_edges(fitted: FittedSetting) -> tuple[float, float]:
    """Where the low band ends and the high one starts. For a rare outcome, even 0.5% may not be low."""
    return _edge(min(fitted.headline.card.low_below, LOW_BELOW_AT_MOST)), _edge(HIGH_FROM)


def urgent_from(fitted: FittedSetting) -> float:
    """The risk that sets a triage floor: unless declared, one that few of this population reach and survive."""
    return _edge(fitted.declared.urgent_from or max(fitted.headline.card.high_from, URGENT_FROM_AT_LEAST))
