"""Fitting and calibrating one setting. Shipped models, hold-out fits and site models all come from here."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import cpu_count

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.calculators.features import Term
from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.derived import with_sources
from triage_models.clinical.patients import Patients
from triage_models.clinical.variables import Text
from triage_models.errors import InputError
from triage_models.fitting.calibration import band_thresholds, calibration_intercept, calibration_line, refit_variance
from triage_models.fitting.item_weights import item_weights, keys_by_patient
from triage_models.fitting.learner import SEED, Learner, Rows, grow, masked_copies, record_marks
from triage_models.fitting.neutral_blanks import blank_offsets
from triage_models.fitting.sample import Sample
from triage_models.fitting.smooth_terms import smooth_terms
from triage_models.fitting.training import inputs_split_on, training_of
from triage_models.inference.card import OutcomeCard
from triage_models.inference.encoding import Encoding, ModelView
from triage_models.inference.fitted import FittedOutcome, FittedSetting
from triage_models.inference.trees import Trees
from triage_models.log_odds import probability

FOLDS = 4


@dataclass(frozen=True)
class Design:
    """Everything about a fit but its patients."""

    calculator: Calculator
    setting: Setting
    learner: Learner = field(default_factory=Learner)
    borrowed: tuple[Term, ...] = ()
    calibrate_on: str | None = None
    """The cohort whose risks the model gives, where several are pooled."""
    withheld: tuple[str, ...] = ()
    """Inputs that the patients have, but that must not be learned."""
    encoding: Encoding | None = None
    """In place of the calculator's own. Any weights that it has are kept."""
    terms: tuple[Term, ...] = ()
    """Effects that are settled, and are calibrated together with the trees."""
    start: Trees | None = None
    """Trees on that encoding, to add to."""

    def fit(self, sample: Sample) -> FittedSetting:
        return _Fit(self, sample).fitted()


def at_risk(setting: Setting, outcome: str, patients: Patients, labels: Values) -> Mask:
    """Those whose outcome is known, and is not decided by a rule: only they can teach or test a prediction."""
    decided = patients.anyone_of(patients.meeting(setting.outcome(outcome).certain_when).values())
    return known(labels) & ~decided


@dataclass(frozen=True)
class _Learned:
    """From the patients outside one fold, or from all."""

    trees: Trees
    smooth_terms: tuple[Term, ...]
    scores: Values
    """Of every patient, whether learned from or not."""


@dataclass(frozen=True)
class _Fit:
    design: Design
    sample: Sample

    @cached_property
    def outcomes(self) -> list[str]:
        return [outcome.name for outcome in self.design.setting.outcomes if outcome.name in self.sample.labels]

    @cached_property
    def fold(self) -> NDArray[np.intp]:
        """Each patient's fold, with the headline's events spread evenly."""
        shuffled = np.random.default_rng(SEED).random(self.sample.size)
        order = np.lexsort((shuffled, self.sample.labels[self.design.setting.headline]))
        return np.argsort(order) % FOLDS

    @cached_property
    def copies(self) -> tuple[Patients, NDArray[np.intp]]:
        return masked_copies(self.sample.patients, self.design.learner.masked_copies, np.random.default_rng(SEED))

    @cached_property
    def encodings(self) -> list[Encoding]:
        """With item weights from the patients outside each fold, then from all."""
        encoding = self.design.encoding or Encoding.of(self.design.calculator, self.design.setting)
        by_fold = [dict(encoding.weights) for _ in range(FOLDS + 1)]
        labels = self.sample.labels[self.design.setting.headline]
        for name in dict.fromkeys(encoding.inputs):
            if (
                isinstance(VARIABLES[name], Text)
                and name not in encoding.weights
                and self.sample.patients.known(name).any()
            ):
                matrix, keys = keys_by_patient(self.sample.patients[name])
                for fold, weights in enumerate(by_fold):
                    outside = np.where(self.fold == fold, np.nan, labels)
                    weights[name] = item_weights(matrix, keys, outside, self.design.learner.item_penalty)
        return [encoding.model_copy(update={"weights": weights}) for weights in by_fold]

    @property
    def encoding(self) -> Encoding:
        return self.encodings[-1]

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """No patient's own outcome is in the item weights that the trees see for that patient."""
        patients, originals = self.copies
        features = np.empty((patients.size, len(self.encoding.features)), dtype=np.float32)
        for fold in range(FOLDS):
            rows = self.fold[originals] == fold
            features[rows] = ModelView(self.encodings[fold], patients.take(rows)).matrix
        features[:, [name in self.design.withheld for name in self.encoding.inputs]] = np.nan
        return features

    @cached_property
    def reference(self) -> Mask:
        """The patients whose risks the model gives."""
        chosen = self.design.calibrate_on
        return self.sample.where("cohort", chosen) if chosen else np.ones(self.sample.size, dtype=bool)

    def _learn(self, rows: Rows, taught: Mask) -> _Learned:
        learner, features = self.design.learner, self.encoding.features
        terms = smooth_terms(features, rows.take(taught), learner) if learner.smooth_share else ()
        rows = replace(rows, terms=sum(map(self._effect, terms), rows.terms))
        start = self.design.start.booster() if self.design.start else None
        booster = grow(rows.take(taught), [feature.direction for feature in features], learner, start)
        originals = slice(self.sample.size)
        scores = booster.inplace_predict(rows.features[originals], predict_type="margin") + rows.terms[originals]
        return _Learned(Trees(bytes(booster.save_raw("ubj"))), terms, scores)

    def _effect(self, term: Term) -> Values:
        column = self.features[:, self.encoding.features.index(term.feature)]
        return first_known(np.interp(column, term.values, term.log_odds), term.if_blank)

    def _card(self, name: str, learned: list[_Learned], offset: Values, offsets: dict[str, float]) -> OutcomeCard:
        """Calibrate on each patient's score from the trees that did not see them."""
        size, labels = self.sample.size, self.sample.labels[name]
        steep = self.sample.where("cohort", *self.design.learner.steepness)
        usable = at_risk(self.design.setting, name, self.sample.patients, labels) & (self.reference | ~steep)
        features, offset, labels = self.features[:size][usable], offset[:size][usable], labels[usable]
        by_fold = np.array([each.scores[usable] for each in learned])
        for entry, if_blank in offsets.items():
            by_fold[-1] += if_blank * np.isnan(features[:, self.encoding.inputs.index(entry)])
        # Each refit has its own intercepts, so its margins are put at the level of the final trees'.
        by_fold += (by_fold[-1].mean() - by_fold.mean(axis=1))[:, None]
        margins = by_fold[self.fold[usable], np.arange(len(labels))]
        # One cohort's slope would not suit the inputs that it lacks. So all give the slope, each at its own level.
        cohorts, levels = self.sample.context["cohort"].to_numpy()[usable], np.zeros(len(labels))
        if self.design.calibrate_on:
            for inside in (cohorts == cohort for cohort in np.unique(cohorts)):
                levels[inside] = calibration_intercept(labels[inside], margins[inside] + offset[inside])
        _, slope = calibration_line(labels, margins, offset=offset + levels)
        if slope <= 0:
            # A negative slope would turn every monotone constraint on its head.
            raise InputError(
                f"These patients teach nothing about {name}: held out, they are ranked no better than by chance."
            )
        own = self.reference[usable]
        log_odds = (slope * margins + offset)[own]
        intercept = calibration_intercept(labels[own], log_odds)
        low_below, high_from = band_thresholds(labels[own], probability(intercept + log_odds))
        terms = (*self.design.terms, *learned[-1].smooth_terms)
        inputs = (*inputs_split_on(self.encoding, learned[-1].trees), *(term.input for term in terms))
        return OutcomeCard(
            blank_offsets=offsets,
            terms=terms,
            intercept=intercept,
            slope=slope,
            borrowed=self.design.borrowed,
            variance=(slope**2 * refit_variance(by_fold[:-1]), 0, 0),
            low_below=low_below,
            high_from=high_from,
            training=training_of(self.sample, name, tuple(dict.fromkeys(inputs))),
        )

    def _outcome(self, name: str, rows: Rows) -> FittedOutcome:
        patients, originals = self.copies
        usable = at_risk(self.design.setting, name, patients, rows.labels)
        # The last fold holds nobody out: it is the booster that is kept.
        parts = [usable & (self.fold[originals] != fold) for fold in range(FOLDS + 1)]
        with ThreadPoolExecutor(cpu_count()) as pool:
            learned = list(pool.map(self._learn, [rows] * len(parts), parts))
        fitted = FittedOutcome(self._card(name, learned, rows.offset, {}), self.encoding, learned[-1].trees)

        # A blank where a rule would look may hide a decided case, so the trees are right to rate it higher.
        ruled = (entry for rule in self.design.setting.outcome(name).certain_when for entry in rule.inputs)
        left_alone = {*self.design.calculator.required, *with_sources(ruled)}
        inputs = [
            each for each in fitted.card.training.learned if each in self.encoding.inputs and each not in left_alone
        ]
        taught = usable[: self.sample.size]
        offsets = blank_offsets(fitted, inputs, self.sample.patients.take(taught), self.reference[taught])
        return replace(fitted, card=self._card(name, learned, rows.offset, offsets))

    def fitted(self) -> FittedSetting:
        design, (patients, originals) = self.design, self.copies
        cohort, names = pd.factorize(self.sample.context["cohort"])
        steepness = np.array([design.learner.steepness.get(name, 1.0) for name in names])[cohort]
        view, nothing = ModelView(self.encoding, patients), np.zeros(patients.size)
        offset, terms = (sum(map(view.effect, each), nothing) for each in (design.borrowed, design.terms))
        marked = design.calculator.inputs if design.learner.marks_blanks else ()
        marks = record_marks(cohort[originals], [~self.sample.patients.known(name)[originals] for name in marked])
        outcomes = {}
        for name in self.outcomes:
            rows = Rows(self.features, self.sample.labels[name][originals], offset, terms, marks, steepness[originals])
            outcomes[name] = self._outcome(name, rows)
        return FittedSetting(design.calculator, design.setting, outcomes)
