"""What is said of a model in plain words. Each is plain text, not yet Markdown."""

from collections.abc import Sequence

from triage_models.inference.evidence import TriageRule
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.model import Model
from triage_models.reports.model_card.tables import HIDDEN, closest_comparator, input_labels

INTERVAL_MEANING = (
    "The interval is a 95% one for the rate among patients like this in the model's population. It adds two "
    "uncertainties: how far such a risk moves when the model is refitted on other patients, and how well calibration "
    "is known from its test patients. In triage, coma, a stated diagnosis and like findings widen it further: their "
    "effect is taken to have a standard error of a fifth. It does not cover a blank input, or a hospital unlike the "
    "cohort's."
)
BAND_MEANING = (
    "High is 10% or more on every calculator. Low is under 1%, or lower where more than 5% of those who had the "
    "outcome would otherwise be called low. Beside a red flag, a triage floor, a raised score or a provisional "
    "result, a low figure gets no band."
)
READING_THE_FIGURES = (
    "AUROC is how often a patient with the outcome gets a higher risk than one without; 0.5 is chance. With "
    "good calibration the slope and observed/expected are both near 1: a slope under 1 means that risks are too "
    "extreme, and observed/expected over 1 that they are too low. Brackets hold 95% "
    "intervals. They resample patients; or hospitals where hospitals are held out, and a handful of those give only "
    "a rough interval. The closest comparator is the classic score, triage level or age that the model leads by least."
)
READING_THE_STAGES = (
    f"Each patient is called their likeliest stage. A count under ten is {HIDDEN}, with one more so that the total "
    "does not give it away."
)


def three_sentences(fitted: FittedSetting) -> dict[str, str]:
    """Whom it was fitted on, how well it did, and when not to use it."""
    card, calculator = fitted.training, fitted.calculator
    return {
        "Fitted on": f"It is the design of {calculator.paper.authors}, refitted on {card.patients:,} {card.fitted_on}.",
        "How well it did": _how_well(fitted),
        "When not to use it": f"Do not use it for {calculator.not_for}.",
    }


def _how_well(fitted: FittedSetting) -> str:
    headline = fitted.declared.outcome(fitted.declared.headline)
    tested = next((each for each in fitted.performance if each.outcome == headline.name), None)
    if tested is None:
        return "It has not been tested on patients whom it did not learn from."
    outcome = headline.label[0].lower() + headline.label[1:]
    said = [
        f"Among {tested.patients:,} patients whom it had not learned from ({tested.hold_out}), one with the outcome "
        f"({outcome}) got a higher risk than one without it {round(100 * tested.auroc.value)} times in 100."
    ]
    if other := closest_comparator(tested):
        theirs, ours = round(100 * other.auroc.value), round(100 * other.model_auroc.value)
        among = f", against the model's {ours} on those who have it" if other.patients < tested.patients else ""
        said.append(f"{other.score} alone did so {theirs} times{among}.")
    if ratio := tested.observed_expected:
        said.append(f"There were {round(100 * ratio.value)} events for every 100 that the model expected.")
    return " ".join(said)


def about_the_floor(fitted: FittedSetting, rules: Sequence[TriageRule]) -> str:
    return (
        "The triage floor is the least urgent level that the red flags, the scores and the risk allow. Here it was "
        f"worked out with the nurse's level hidden ({rules[0].hold_out}). An event is "
        f"“{fitted.declared.outcome(fitted.declared.headline).label}”. The nurses saw the patient, and triage for more "
        "than this outcome, so the floor can only raise their level."
    )


def limits_of(model: Model, setting: str) -> list[str]:
    """Those of this setting alone."""
    fitted, limits = model.settings[setting], list(model.card.setting_limits.get(setting, ()))
    if model.shipped and any(each.origin and not each.origin.site for each in fitted.outcomes.values()):
        limits += (f"Of the shipped model: {limit}" for limit in model.shipped.card.setting_limits.get(setting, ()))
    return [fitted.caveat, *limits]


def input_notes(fitted: FittedSetting) -> list[str]:
    card = fitted.training
    sources = {term.label or input_labels([term.input]): term.source for term in fitted.headline.terms if term.source}
    notes = [f"{label}: its effect is taken from {source}." for label, source in sources.items()]
    if card.untested:
        notes.append(f"These move the risk, but were not tested on other patients: {input_labels(card.untested)}.")
    if unused := [name for name in fitted.calculator.inputs if name not in fitted.inputs]:
        notes.append(f"Not learned, so not part of the risk: {input_labels(unused)}.")
    return notes
