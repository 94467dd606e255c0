"""The children's model: smooth effects that keep rising. So few children are critically ill that trees would not."""

from dataclasses import dataclass, replace

import numpy as np

from triage_models.calculators.critical_illness import CRITICAL_ILLNESS
from triage_models.calculators.critical_illness_children import CONDITIONS, TOO_ILL
from triage_models.calculators.features import Feature, Term
from triage_models.clinical.arrays import Mask, Values, known
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.fitting.additive import Block, climbed, fit_blocks
from triage_models.fitting.calibration import band_thresholds, calibration_intercept
from triage_models.fitting.item_weights import item_weights, keys_by_patient
from triage_models.fitting.learner import SEED, masked_copies
from triage_models.fitting.neutral_blanks import blank_offsets
from triage_models.fitting.sample import Sample
from triage_models.fitting.training import training_of
from triage_models.inference.card import OutcomeCard
from triage_models.inference.encoding import Encoding, ModelView
from triage_models.inference.fitted import FittedOutcome, FittedSetting
from triage_models.inference.risks import risks_of, uncalibrated
from triage_models.inference.trees import Trees
from triage_models.inference.weights import Weights
from triage_models.rebuild.recipes.named_diagnoses import with_named_diagnoses
from triage_models.rebuild.recipes.triage_entries import as_a_nurse_types

ADMISSION, CRITICAL = "admission", "icu_or_ed_death"
_FOLDS = 4
_MASKED_COPIES = 2

# Most grave complaints are too rare in children for weights of their own, so they share one.
_URGENCY = Feature("complaint", "gravest", weights="urgency", direction=1)
_URGENCIES = Weights(complaints={each.label: float(each.red_flag) for each in COMPLAINTS.values()})

_BEYOND_USUAL = (0, 1, 2, 3, 4, 5, 6)
"""In standard deviations for the age, from one away from the median."""


@dataclass(frozen=True)
class Effect:
    features: tuple[Feature, ...]
    """Several share one curve."""
    knots: tuple[float, ...]
    """From the best value to the worst."""
    roughness: float = 30
    unless: str = ""


def _either_side(vital: str) -> tuple[Feature, ...]:
    return Feature(vital, "below", -1, direction=1), Feature(vital, "above", 1, direction=1)


# A very slow pulse or breathing in these records is mostly a slip of the pen, and cannot teach its own effect. It takes
# the curve of a fast one, and so does a low pressure.
_FINDINGS = (
    Effect((*_either_side("pulse"), Feature("sbp", "below", -1, direction=1)), _BEYOND_USUAL),
    Effect(_either_side("respiratory_rate"), _BEYOND_USUAL),
    Effect((Feature("spo2", direction=-1),), (98, 95, 92, 89, 86, 83, 80, 77)),
    Effect((Feature("temperature", "below", 36.1, direction=1),), (0, 1, 2, 3)),
    Effect((Feature("temperature", "above", 37.5, direction=1),), (0, 1.5, 3)),
    Effect((Feature("complaint", "gravest", direction=1),), (-2, -1, 0, 1, 2, 3)),
    Effect((_URGENCY,), (0, 1)),
)
EFFECTS = (
    *_FINDINGS,
    # A nurse's level says much of the same, so each finding counts for more while the level is blank.
    *(replace(effect, unless="triage_level") for effect in _FINDINGS),
    Effect((Feature("triage_level", options=("1", "2", "3", "4", "5"), direction=-1),), (4, 3, 2, 1, 0), roughness=1),
    Effect((Feature("ambulance", options=(False, True), direction=1),), (0, 1)),
    Effect((Feature("pain_score", direction=1),), (0, 3, 7, 10)),
    *(Effect((condition,), (0, 1)) for condition in CONDITIONS),
    Effect((Feature("age"),), (16, 8, 2, 0.5, 0.15, 0), roughness=0),
)


@dataclass(frozen=True)
class ChildrensDesign:
    """Admission is common enough to teach every effect. Critical illness starts from those, and adds its own."""

    calculator = CRITICAL_ILLNESS
    setting = CRITICAL_ILLNESS.setting("children")

    def fit(self, sample: Sample) -> FittedSetting:
        sample = as_a_nurse_types(sample)
        patients, originals = masked_copies(sample.patients, _MASKED_COPIES, np.random.default_rng(SEED))
        fold = np.arange(sample.size) % _FOLDS
        *by_fold, encoding = (self._encoding(sample, fold != each) for each in range(_FOLDS + 1))
        # No child's own outcome is in the complaint weights that are fitted to for that child.
        views = [ModelView(each, patients) for each in by_fold]
        climbs = {
            feature: climbed(np.choose(fold[originals], [view.feature(feature) for view in views]), effect.knots)
            for effect in EFFECTS
            for feature in effect.features
        }
        # A blank is the average child's value.
        means = {feature: np.nanmean(climb, axis=0) for feature, climb in climbs.items()}
        columns = {
            effect: np.sum([np.nan_to_num(climbs[each] - means[each]) for each in effect.features], axis=0)
            for effect in EFFECTS
        }
        for effect in EFFECTS:
            if effect.unless:
                columns[effect][patients.known(effect.unless)] = 0
        outcomes, rises = {}, {effect: np.zeros(len(effect.knots) - 1) for effect in EFFECTS}
        for name, ridge in ((ADMISSION, 0.5), (CRITICAL, 4)):
            labels = sample.labels[name][originals]
            rises = _rises(columns, labels, rises, ridge)
            terms = [_term(each, effect, rises[effect], means[each]) for effect in EFFECTS for each in effect.features]
            terms = [term for term in terms if any(term.log_odds)]
            outcomes[name] = with_named_diagnoses(self._calibrated(name, sample, encoding, tuple(terms)), sample, name)
        return FittedSetting(self.calculator, self.setting, outcomes)

    def _calibrated(self, name: str, sample: Sample, encoding: Encoding, terms: tuple[Term, ...]) -> FittedOutcome:
        """At the level of the children who get a figure, and with blanks that leave the mean risk as it was."""
        training = training_of(sample, name, tuple(dict.fromkeys(term.input for term in terms)))
        card = OutcomeCard(
            terms=terms,
            # Each input's effect is known about as well as a rate with this many events.
            variance=(len(training.learned) / training.events, 0, 0),
            # The effects go on rising beyond the values that were seen.
            training=training.model_copy(update={"ranges": {}}),
        )
        served = sample.take(known(sample.labels[name]) & ~TOO_ILL(sample.patients))
        view, labels, everyone = ModelView(encoding, served.patients), served.labels[name], np.ones(served.size, bool)

        def levelled(fitted: FittedOutcome) -> FittedOutcome:
            return fitted.with_card(intercept=calibration_intercept(labels, uncalibrated(fitted, view)))

        fitted = levelled(FittedOutcome(card, encoding, Trees()))
        optional = [each for each in training.learned if each not in self.calculator.required]
        offsets = blank_offsets(fitted, optional, served.patients, everyone)
        fitted = levelled(fitted.with_card(blank_offsets=offsets))
        low_below, high_from = band_thresholds(labels, risks_of(fitted, view).risk)
        return fitted.with_card(low_below=low_below, high_from=high_from)

    def _encoding(self, sample: Sample, taught: Mask) -> Encoding:
        matrix, keys = keys_by_patient(sample.patients["complaint"])
        weights = item_weights(matrix, keys, np.where(taught, sample.labels[ADMISSION], np.nan), penalty=2)
        encoding = Encoding.of(self.calculator, self.setting)
        return encoding.model_copy(update={"weights": {"complaint": weights, "urgency": _URGENCIES}})


def _rises(
    columns: dict[Effect, Values], labels: Values, start: dict[Effect, Values], ridge: float
) -> dict[Effect, Values]:
    """Each effect's rise from knot to knot: a multiple of those of `start`, plus its own."""
    rows = known(labels)
    blocks: dict[Effect | str, Block] = {
        "intercept": Block(np.ones((rows.sum(), 1))),
        "start": Block(np.sum([columns[each][rows] @ start[each] for each in EFFECTS], axis=0)[:, None], least=0),
    }
    for effect in EFFECTS:
        block = Block(columns[effect][rows], ridge=ridge, roughness=effect.roughness)
        blocks[effect] = replace(block, least=0) if effect.features[0].direction else block
    found = fit_blocks(blocks, labels[rows], weights=1 / (_MASKED_COPIES + 1))
    return {each: found["start"] * start[each] + found[each] for each in EFFECTS}


def _term(feature: Feature, effect: Effect, rises: Values, mean: Values) -> Term:
    log_odds = (np.cumsum([0, *rises]) - mean @ rises).round(4).tolist()
    knots, heights = zip(*sorted(zip(effect.knots, log_odds, strict=True)), strict=True)
    return Term(feature, knots, heights, unless=effect.unless)
