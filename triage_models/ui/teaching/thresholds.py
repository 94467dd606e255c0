"""What an alarm threshold does to a crowd, from the stored hold-out figures."""

from typing import Any

from triage_models.errors import InputError
from triage_models.inference.evidence import OutcomeEvidence, Threshold
from triage_models.inference.model import Model
from triage_models.ui.teaching.cases import chosen_outcome, outcomes_of
from triage_models.wording import natural_frequency, percent

# With fewer, rounding to whole people would not look like the sensitivity that it stands for.
FEWEST_WITH_OUTCOME = 20
_PREVALENCES = (0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)


def thresholds(
    model: Model, setting: str | None, outcome: str | None, risk: float | None, prevalence: float | None
) -> dict[str, Any]:
    """Without a risk, the alarm is one that a tenth of the unaffected set off.

    Without a prevalence, it is the hold-out's.
    """
    tested = _tested_settings(model)
    setting = setting or tested[0]
    if setting not in tested:
        raise InputError(f"{model.calculator.title} has no such setting. Choose from {', '.join(tested)}.")
    fitted = model.settings[setting]
    outcome = chosen_outcome(fitted.declared, outcome)
    choices = {
        "settings": {name: model.calculator.setting_label(name) for name in tested},
        "setting": setting,
        "outcomes": {name: each.label for name, each in outcomes_of(fitted.declared).items()},
        "outcome": outcome,
    }
    held_out = next((each for each in model.evidence[setting].of(outcome) if each.thresholds), None)
    if not held_out:
        return {**choices, "sentence": "This model has no test figures stored, so there is nothing to draw."}

    wanted = risk or fitted.outcomes[outcome].card.high_from
    threshold = min(held_out.thresholds, key=lambda each: abs(each.risk - wanted))
    labels = _prevalences(held_out.prevalence)
    share = min(labels, key=lambda each: abs(each - (prevalence or held_out.prevalence)))
    people, ill = crowd(share)
    return {
        **choices,
        "threshold": {
            "stops": [{"value": each.risk, "label": f"{100 * each.risk:g}% or more"} for each in held_out.thresholds],
            "here": held_out.thresholds.index(threshold),
        },
        "prevalence": {
            "stops": [{"value": each, "label": label} for each, label in labels.items()],
            "here": list(labels).index(share),
        },
        "heading": f"Of {people:,} {fitted.declared.population}, {ill:,} {fitted.declared.outcome(outcome).happens}",
        "groups": groups(threshold, share),
        "sentence": _verdict(threshold, share),
        "source": _source(held_out, threshold),
    }


def _tested_settings(model: Model) -> list[str]:
    """An era with no patients of its own has no hold-out to draw."""
    return [name for name in model.settings if model.evidence[name].hold_outs] or list(model.settings)


def _prevalences(own: float) -> dict[float, str]:
    labels = {each: f"{100 * each:.2g}%" for each in sorted((*_PREVALENCES, own))}
    labels = {each: label for each, label in labels.items() if each == own or label != labels[own]}
    return labels | {own: f"{labels[own]} (as tested)"}


def crowd(prevalence: float) -> tuple[int, int]:
    """How many people to draw, and how many of them have the outcome."""
    people = 1000 if 1000 * prevalence >= FEWEST_WITH_OUTCOME else 10_000
    return people, max(1, round(people * prevalence))


def groups(threshold: Threshold, prevalence: float) -> list[dict[str, Any]]:
    """Whole people, who add up to the crowd."""
    (people, ill), found, cleared = crowd(prevalence), threshold.sensitivity, threshold.specificity
    caught, quiet = round(ill * found), round((people - ill) * cleared)
    rows = (
        ("caught", "caught", "alarm, and the outcome", caught, prevalence * found),
        ("missed", "missed", "no alarm, yet the outcome", ill - caught, prevalence * (1 - found)),
        ("alarmed", "falsely alarmed", "alarm, but no outcome", people - ill - quiet, (1 - prevalence) * (1 - cleared)),
        ("quiet", "left alone", "no alarm, and no outcome", quiet, (1 - prevalence) * cleared),
    )
    return [
        {"kind": kind, "label": label, "drawn": drawn, **_count(drawn, share, meaning)}
        for kind, label, meaning, drawn, share in rows
    ]


def _count(drawn: int, share: float, meaning: str) -> dict[str, str]:
    if drawn:
        return {"count": f"{drawn:,}", "meaning": meaning}
    # "0 missed" would promise what rounding, or a small hold-out, only hides.
    rarity = natural_frequency(share).lower() if share else "none when it was tested, which is not never"
    return {"count": "Under 1", "meaning": f"{meaning}: {rarity}"}


def _verdict(threshold: Threshold, prevalence: float) -> str:
    """It counts the people who are drawn, so that the words and the picture agree."""
    true, false = prevalence * threshold.sensitivity, (1 - prevalence) * (1 - threshold.specificity)
    if not true:
        return "When it was tested, this alarm caught nobody who had the outcome."
    _, ill = crowd(prevalence)
    caught = round(ill * threshold.sensitivity)
    how_many = {ill: "nearly all", 0: "hardly any"}.get(caught, f"about {caught:,}")
    return (
        f"The alarm catches {how_many} of the {ill:,} with the outcome. "
        f"{natural_frequency(true / (true + false))} alarms are true."
    )


def _source(held_out: OutcomeEvidence, threshold: Threshold) -> str:
    figures = held_out.performance
    return (
        f"Sensitivity {percent(threshold.sensitivity)} and specificity {percent(threshold.specificity)}, when tested "
        f"on {figures.patients:,} patients, {figures.events:,} with the outcome ({figures.hold_out}). "
        "People are rounded, and red flags are not counted. Another prevalence keeps both figures; in a real hospital "
        "they would shift too."
    )
