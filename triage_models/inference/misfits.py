"""What a site's folder says that this release, or the folder itself, does not bear out."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from triage_models.calculators import CALCULATORS
from triage_models.calculators.features import Feature, Level, StandIn
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice, Number, Text
from triage_models.inference.evidence import EVIDENCE, read_evidence
from triage_models.inference.fitted import FittedOutcome
from triage_models.inference.folder import Folder
from triage_models.inference.model import outcomes_in

_KINDS = {"below": Number, "above": Number, "option": Choice, "gravest": Text, "stated": Text, "burden": Text}


def misfit_of(folder: Folder) -> str | None:
    return next(_misfits(folder), None)


def _misfits(folder: Folder) -> Iterator[str]:
    if not (calculator := CALCULATORS.get(folder.card.calculator)):
        yield f"it is for an unknown calculator, {folder.card.calculator}"
        return
    try:
        read_evidence(folder.files)
    except ValueError:
        yield f"{EVIDENCE} is not whole"
    try:
        settings = outcomes_in(folder)
    except KeyError as error:
        yield f"it names a file that it does not hold, {error.args[0]}"
    except ValueError:
        yield "an encoding is not whole"
    declared = {setting.name: setting for setting in calculator.settings}
    for name, outcomes in settings.items():
        setting = calculator.settings[0] if calculator.site_population and len(settings) == 1 else declared.get(name)
        if not setting:
            yield f"its settings are not those of a {calculator.name} site model"
        elif not outcomes.keys() <= {outcome.name for outcome in setting.outcomes}:
            yield f"its outcomes are not those of {calculator.name}"
        for fitted in outcomes.values():
            yield from _of_outcome(fitted)


def _of_outcome(fitted: FittedOutcome) -> Iterator[str]:
    card, encoding, training = fitted.card, fitted.encoding, fitted.card.training
    restated = [name for each in encoding.restatements for name in (each.input, each.source)]
    fadings = [fading for term in fitted.terms for fading in term.fadings]
    features = (*encoding.features, *(term.feature for term in fitted.terms), *(each.feature for each in fadings))
    numbers = {*training.ranges, *training.quartiles, *encoding.decimals}
    named = {*encoding.inputs, *fitted.inputs, *restated, *numbers, *training.untested, *training.blank_shares}
    named |= {term.unless for term in fitted.terms if term.unless} | {fading.feature.input for fading in fadings}
    named |= {card.lower_bound.input} if card.lower_bound else set()
    not_numbers = {name for name in numbers if not isinstance(VARIABLES.get(name), Number)}
    if unknown := (named - VARIABLES.keys()) | not_numbers:
        yield f"it names inputs that this release does not have: {', '.join(sorted(unknown))}"
    for feature in features:
        if not _suits(feature):
            yield f"it reads {feature.input} in a way that this release cannot"
        needs_weights = feature.input in fitted.inputs and isinstance(VARIABLES[feature.input], Text)
        if needs_weights and (feature.weights or feature.input) not in encoding.weights:
            yield "it lacks the weights of its injuries or complaints"
    for each in encoding.restatements:
        tables = [each.gives] if isinstance(each, StandIn) else [each.centres, each.spreads]
        gives = each.gives if isinstance(each, StandIn) else ()
        if not (_is_table(each.values, *tables) and _has(each.source, each.values) and _has(each.input, gives)):
            yield f"its restatement of {each.input} is incomplete"
    if not all(_is_table(term.values, term.log_odds) for term in fitted.terms):
        yield "an added effect is incomplete"
    if any(fading.whole == fading.gone for fading in fadings):
        yield "an effect fades over no range"
    if not card.blank_offsets.keys() <= {*encoding.inputs}:
        yield "it has an offset for an input that its trees do not read"
    if card.slope <= 0 or (card.curve and not _rises(card.curve.scores, card.curve.log_odds)):
        yield "its slope is not positive, so a sicker patient would get a lower risk"
    try:
        columns = fitted.trees.booster().num_features() if fitted.trees.stored else None
        if card.booster and columns != len(encoding.features):
            yield f"{card.booster} does not have the features that {card.encoding} lists"
    except ValueError:
        yield f"{card.booster} is not a booster that this XGBoost reads"
    if card.lower_bound and fitted.lower_bound:
        try:
            re.compile(card.lower_bound.codes)
        except re.error:
            yield "its list of grave injuries is not whole"
        yield from _of_outcome(fitted.lower_bound)


def _suits(feature: Feature) -> bool:
    variable = VARIABLES[feature.input]
    kind = _KINDS.get(feature.kind, Choice if feature.options else Number)
    return (
        isinstance(variable, kind)
        and _has(feature.input, feature.options)
        and (kind is Choice) == bool(feature.options)
    )


def _has(name: str, values: Sequence[Level]) -> bool:
    variable = VARIABLES[name]
    return all(
        value in variable.codes if isinstance(variable, Choice) else not isinstance(value, str) for value in values
    )


def _is_table(knots: Sequence[object], *columns: Sequence[object]) -> bool:
    return bool(knots) and all(len(column) == len(knots) for column in columns)


def _rises(scores: Sequence[float], log_odds: Sequence[float]) -> bool:
    return _is_table(scores, log_odds) and all(a <= b for each in (scores, log_odds) for a, b in pairwise(each))
