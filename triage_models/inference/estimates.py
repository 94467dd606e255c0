"""One patient's risks as Estimates, with a bar for each clinical input."""

from collections.abc import Iterator, Mapping

from triage_models.calculators.declaration import Setting
from triage_models.clinical.complaints import ParsedComplaint
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.patient import Patient
from triage_models.inference.assessment import Bar, Estimate
from triage_models.inference.fitted import FittedOutcome
from triage_models.inference.risks import Risks
from triage_models.inference.weights import Weights
from triage_models.log_odds import probability
from triage_models.wording import natural_frequency, percent

OTHER = "other"
MOST_INJURY_BARS = 3


def estimates(setting: Setting, patient: Patient, outcomes: Mapping[str, Risks]) -> dict[str, Estimate]:
    names = {name for risks in outcomes.values() for name in risks.fitted.bar_names}
    described = {name: patient.describe(name) for name in names if patient.has(name)}
    return {name: _estimate(setting, patient, described, name, risks) for name, risks in outcomes.items()}


def _estimate(setting: Setting, patient: Patient, described: Mapping[str, str], name: str, risks: Risks) -> Estimate:
    assert risks.baseline is not None and risks.contributions is not None
    outcome, fitted, model = setting.outcome(name), risks.fitted, str(risks.fitted.origin)
    baseline = float(probability(risks.baseline))
    if findings := [rule.name for rule in patient.columns.meeting(outcome.certain_when)]:
        sentence = f"{outcome.label} now: {', '.join(findings)}."
        return Estimate(outcome.label, sentence, 1.0, (1.0, 1.0), baseline, {}, [], findings, model)

    labels = _labels(fitted, described)
    shares = zip(fitted.bar_names, risks.contributions[0].tolist(), strict=True)
    contributions = {key: share for key, share in shares if share or (key in labels and key in fitted.inputs)}
    bars = sorted(_bars(fitted, patient, labels, contributions), key=lambda bar: -abs(bar.log_odds))
    if held := risks.held.item():
        contributions[OTHER] = held
        why = "Raised for a grave injury" if name == setting.headline else "Kept in order with the other risks"
        bars.append(Bar(why, held, None))
    risk = risks.risk.item()
    low, high = (end.item() for end in risks.interval)
    frequency = f"{natural_frequency(risk)} patients like this {outcome.happens} ({percent(risk)})"
    sentence = f"{frequency}, among {setting.population}."
    shift = sum(contributions.get(name, 0.0) for name in fitted.level_inputs)
    return Estimate(outcome.label, sentence, risk, (low, high), baseline, contributions, bars, [], model, shift)


def _labels(fitted: FittedOutcome, described: Mapping[str, str]) -> dict[str, str]:
    """Of each input that has a value, or a term with a label of its own."""
    labels = {**described, **{term.input: term.label for term in fitted.terms if term.label}}
    for name, source in dict.fromkeys((term.input, term.source) for term in fitted.terms if term.source):
        if name in labels:
            labels[name] += f" (from {source})"
    return labels


def _bars(
    fitted: FittedOutcome, patient: Patient, labels: dict[str, str], contributions: dict[str, float]
) -> Iterator[Bar]:
    blanks = 0.0
    for name, log_odds in contributions.items():
        value = patient.values.get(name)
        if name not in labels:
            blanks += log_odds
        elif isinstance(value, ParsedComplaint):
            yield from _complaint_bars(fitted, name, value, log_odds)
        elif isinstance(value, Injuries):
            yield from _injury_bars(name, value, log_odds, _weights(fitted, name))
        else:
            yield Bar(labels[name], log_odds, name)
    if blanks:
        yield Bar("Not entered", blanks, None)


def _weights(fitted: FittedOutcome, name: str) -> Weights:
    features = (*(term.feature for term in fitted.terms), *fitted.encoding.features)
    return fitted.encoding.weights_of(next(feature for feature in features if feature.input == name))


def _complaint_bars(fitted: FittedOutcome, name: str, parsed: ParsedComplaint, log_odds: float) -> Iterator[Bar]:
    """The model sees the complaints together. Their effect is shared out by how far each pulls that way."""
    as_a_symptom = _weights(fitted, name)
    if_stated = [fitted.encoding.weights_of(term.feature) for term in fitted.terms if term.feature.kind == "stated"]
    pulls = []
    for complaint in parsed.complaints:
        as_a_diagnosis = 0 if complaint in parsed.suspected else sum(each.of(complaint) for each in if_stated)
        pulls.append(max((as_a_symptom.of(complaint) + as_a_diagnosis) * log_odds, 1e-9))
    for complaint, pull in zip(parsed.complaints, pulls, strict=True):
        yield Bar(f"Complaint: {complaint.label}", log_odds * pull / sum(pulls), name)


def _injury_bars(name: str, injuries: Injuries, log_odds: float, weights: Weights) -> Iterator[Bar]:
    ranked = sorted(injuries.codes, key=weights.of, reverse=True)
    if log_odds < 0:
        # No injury lowers a risk. These are only milder than those of the average patient, where the bars start.
        yield Bar(f"Milder injuries than average: {', '.join(injury.code for injury in ranked)}", log_odds, name)
        return
    pulls = [max(weights.of(injury), 1e-9) for injury in ranked]
    shares = [log_odds * pull / sum(pulls) for pull in pulls]
    named = len(ranked) if len(ranked) <= MOST_INJURY_BARS + 1 else MOST_INJURY_BARS
    for injury, share in zip(ranked[:named], shares, strict=False):
        yield Bar(f"{injury.title} ({injury.written})", share, name)
    if rest := shares[named:]:
        yield Bar(f"{len(rest)} other injuries", sum(rest), name)
