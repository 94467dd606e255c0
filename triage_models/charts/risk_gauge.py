"""One risk on a dial, with its interval and the average patient."""

from triage_models.charts.risk_axis import Drawing, RiskAxis
from triage_models.inference.assessment import Estimate
from triage_models.log_odds import logit
from triage_models.reports import result as words
from triage_models.wording import percent

# The scale follows the outcome, never the patient, so that one position always means one risk.
_RARE_BELOW = 0.05
_RARE = RiskAxis.through((0.01, 0.1, 1, 10, 50, 90, 99))
_COMMON = RiskAxis.through((0.1, 1, 10, 50, 90, 99))


def gauge(estimate: Estimate, band: str = "undetermined") -> Drawing:
    axis = _RARE if estimate.baseline < _RARE_BELOW else _COMMON

    def place(risk: float) -> float:
        return axis.place(logit(risk))

    low, high = estimate.interval
    return {
        "text": words.figure(estimate),
        "band": band,
        "ticks": axis.drawing(),
        "risk": {"label": percent(estimate.risk), "at": place(estimate.risk)},
        "interval": {"label": f"95% interval {words.interval(estimate)}", "from": place(low), "to": place(high)},
        "average": {"label": f"Average patient {percent(estimate.average)}", "at": place(estimate.average)},
    }
