"""The two ways to make outcomes local. Each gives a whole setting, keeping the outcomes that it does not change."""

from dataclasses import dataclass, replace

import numpy as np

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.calculators.features import Term
from triage_models.clinical.arrays import Values
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Text
from triage_models.errors import InputError
from triage_models.fitting.calibration import calibration_intercept, calibration_line
from triage_models.fitting.design import Design, at_risk
from triage_models.fitting.learner import Learner
from triage_models.fitting.sample import Sample
from triage_models.fitting.training import training_of
from triage_models.inference.card import AddedRisk, OutcomeCard, Overlap, Training
from triage_models.inference.encoding import Encoding, ModelView
from triage_models.inference.fitted import FittedOutcome, FittedSetting
from triage_models.inference.model import Model
from triage_models.inference.risks import risks_of
from triage_models.local.added_effects import with_added_effects
from triage_models.local.site_data import COHORT

ADDED_TREES = Learner(depth=2, rounds=150, reg_lambda=10, feature_share=0.5, masked_copies=2)
NEW_TREES = Learner(depth=2, rounds=300, learning_rate=0.08, reg_lambda=10, masked_copies=2)
_FEWEST_TO_TEACH = 20
LEAST_STEEPNESS = 0.1

# What it takes to learn an input that the starting model has not.
PATIENTS_FOR_AN_INPUT = 100
EVENTS_FOR_AN_INPUT = 20
UNUSUAL_FOR_AN_INPUT = 20


def starting_point(model: Model, setting: str) -> FittedSetting:
    """Where settings differ only in their level, the doubt about one's level is no doubt about a site's."""
    base = model.settings[setting]
    if not model.calculator.site_population:
        return base
    surest = {}
    for name, fitted in base.outcomes.items():
        variances = (_own_variance(each.outcomes[name].card, fitted.card.slope) for each in model.settings.values())
        surest[name] = fitted.with_card(variance=(min(variances), 0, 0))
    return base.with_outcomes(surest)


@dataclass(frozen=True)
class _LocalDesign:
    base: FittedSetting
    outcomes: tuple[str, ...]

    @property
    def calculator(self) -> Calculator:
        return self.base.calculator

    @property
    def setting(self) -> Setting:
        return self.base.declared

    def start(self, name: str) -> FittedOutcome:
        """A site model is at its own level, so it drops any term that only sets the level of the shipped setting."""
        fitted, chooser = self.base.outcomes[name], self.calculator.chooser
        terms = tuple(term for term in fitted.card.terms if term.input != chooser)
        borrowed = tuple(term for term in fitted.card.borrowed if term.input != chooser)
        return replace(fitted, origin=None).with_card(terms=terms, borrowed=borrowed)

    def following(self, name: str, headline: FittedOutcome, sample: Sample) -> FittedOutcome:
        """An outcome that the table lacks, moved as far as these patients moved the headline."""

        def log_odds(fitted: FittedOutcome) -> Values:
            return risks_of(fitted, ModelView(fitted.encoding, sample.patients)).log_odds

        before, after = log_odds(self.base.headline), log_odds(headline)
        stretch = max(float(np.polyfit(before, after, 1)[0]), LEAST_STEEPNESS)
        level = np.mean(log_odds(self.base.outcomes[name]) - log_odds(self.start(name)))
        shift = float(np.mean(after + stretch * (level - before)))
        return _moved(self.start(name), shift, stretch).with_card(performance=())


@dataclass(frozen=True)
class Recalibration(_LocalDesign):
    sloped: tuple[str, ...] = ()
    """Those that get a new slope as well as a new intercept."""

    def fit(self, sample: Sample) -> FittedSetting:
        return self.base.with_outcomes({name: self._recalibrated(name, sample) for name in self.outcomes})

    def _recalibrated(self, name: str, sample: Sample) -> FittedOutcome:
        fitted, rows = self.start(name), at_risk(self.setting, name, sample.patients, sample.labels[name])
        view, labels = ModelView(fitted.encoding, sample.patients.take(rows)), sample.labels[name][rows]
        log_odds = risks_of(fitted, view).log_odds
        shift, stretch = calibration_line(labels, log_odds) if name in self.sloped else (0.0, 0.0)
        # A slope that is not positive would turn every monotone constraint on its head.
        if stretch <= 0:
            shift, stretch = calibration_intercept(labels, log_odds), 1.0
        return _moved(fitted, shift, stretch)


def _moved(fitted: FittedOutcome, shift: float, stretch: float) -> FittedOutcome:
    old, overlap = fitted.card, fitted.card.overlap
    return fitted.with_card(
        intercept=shift + stretch * old.intercept,
        slope=stretch * old.slope,
        # These too, or the ranking would change.
        borrowed=tuple(_scaled(term, stretch) for term in old.borrowed),
        overlap=overlap and Overlap(at=shift + stretch * overlap.at, root=stretch * overlap.root),
        variance=(_own_variance(old, stretch * old.slope), 0, 0),
    )


def _scaled(term: Term, factor: float) -> Term:
    return replace(term, log_odds=tuple(factor * each for each in term.log_odds), if_blank=factor * term.if_blank)


def _own_variance(old: OutcomeCard, slope: float) -> float:
    """The ranking is as uncertain as before. The doubt about the old calibration goes, but for its least value."""
    return max(old.least_variance, 0) * (slope / old.slope) ** 2


@dataclass(frozen=True)
class Refit(_LocalDesign):
    learnable: frozenset[str]
    """The inputs that the hospital has enough of."""
    from_scratch: bool = False

    def fit(self, sample: Sample) -> FittedSetting:
        changed = {}
        for name in self.outcomes:
            try:
                changed[name] = self._refitted(name, replace(sample, labels={name: sample.labels[name]}))
            except InputError:
                if name == self.outcomes[0]:
                    raise
                # These patients may teach nothing about a lesser outcome. Then only its level is made local.
                changed[name] = Recalibration(self.base, (name,)).fit(sample).outcomes[name]
        return self.base.with_outcomes(changed)

    def _refitted(self, name: str, sample: Sample) -> FittedOutcome:
        start = self.start(name)
        if self.from_scratch:
            fresh = self._design(name, start, sample, inherited=()).fit(sample).outcomes[name]
            return self._inheriting(name, fresh, sample, start.card, added_risk=None)
        if start.trees.stored:
            return self._with_more_trees(name, start, sample)
        return self._with_more_effects(name, start, sample)

    def _design(self, name: str, start: FittedOutcome, sample: Sample, inherited: tuple[str, ...]) -> Design:
        """An effect from elsewhere gives way to one that these patients can teach."""
        view = ModelView(start.encoding, sample.patients)
        borrowed = [term for term in start.card.borrowed if not self._can_teach(term, view)]
        if self.from_scratch:
            # The weights of a list are learned afresh, so no effect that rests on the old ones can stay.
            borrowed = [term for term in borrowed if term.source and not isinstance(VARIABLES[term.input], Text)]
        return Design(
            self.calculator,
            replace(self.setting, headline=name),
            NEW_TREES,
            borrowed=tuple(borrowed),
            withheld=tuple(each for each in self.calculator.inputs if each not in {*self.learnable, *inherited}),
        )

    def _can_teach(self, term: Term, view: ModelView) -> bool:
        """Every patient has a GCS and a complaint, but few are in coma, and perhaps none has a STEMI."""
        if term.input not in self.learnable or isinstance(VARIABLES[term.input], Text):
            return False
        is_marked = np.abs(view.effect(term)) >= np.abs(term.log_odds).max() / 2
        return bool(np.count_nonzero(is_marked) >= _FEWEST_TO_TEACH)

    def _with_more_effects(self, name: str, start: FittedOutcome, sample: Sample) -> FittedOutcome:
        sample = sample.take(at_risk(self.setting, name, sample.patients, sample.labels[name]))
        features = [
            each for each in Encoding.of(self.calculator, self.setting).features if each.input in self.learnable
        ]
        view = ModelView(start.encoding, sample.patients)
        fitted = with_added_effects(start, features, view, sample.labels[name], LEAST_STEEPNESS)
        added = fitted.card.borrowed[len(start.card.borrowed) :]
        training = training_of(sample, name, tuple(dict.fromkeys(term.input for term in added)))
        # Each new effect is known about as well as a rate with this many events.
        variance = _own_variance(start.card, fitted.card.slope) + len(added) / training.events
        return fitted.with_card(variance=(variance, 0, 0), training=_together(start.card.training, training))

    def _with_more_trees(self, name: str, start: FittedOutcome, sample: Sample) -> FittedOutcome:
        # Monotone trees can add to the old ones but never undo them, so those count only as far as they hold here.
        slope = Recalibration(self.base, (name,), sloped=(name,)).fit(sample).outcomes[name].card.slope
        design = replace(
            self._design(name, start, sample, inherited=start.card.training.learned),
            learner=replace(ADDED_TREES, steepness={COHORT: max(slope, LEAST_STEEPNESS)}),
            encoding=start.encoding,
            terms=start.card.terms,
            start=start.trees,
        )
        grown = design.fit(sample).outcomes[name]
        # These patients cannot say what a blank means for an input that they all lack, so it means what it did.
        view = ModelView(grown.encoding, sample.patients)
        kept = {each: offset for each, offset in start.card.blank_offsets.items() if not view.known(each).any()}
        grown = grown.with_card(
            blank_offsets=grown.card.blank_offsets | kept,
            intercept=grown.card.intercept - grown.card.slope * sum(kept.values()),
            training=_together(start.card.training, grown.card.training),
        )
        return self._inheriting(name, grown, sample, start.card, start.card.added_risk)

    def _inheriting(
        self, name: str, fitted: FittedOutcome, sample: Sample, old: OutcomeCard, added_risk: AddedRisk | None
    ) -> FittedOutcome:
        """Few hospitals have enough grave patients to teach these again. With them, the level must be set once more."""
        if not (added_risk or old.overlap or old.borrowed_error):
            return fitted
        fitted = fitted.with_card(added_risk=added_risk, overlap=old.overlap, borrowed_error=old.borrowed_error)
        whole = self.base.with_outcomes({name: fitted})
        return Recalibration(whole, (name,)).fit(sample).outcomes[name]


def _together(old: Training, new: Training) -> Training:
    """The old trees still read their inputs, whether or not this hospital records them."""
    ranges = dict(old.ranges)
    for name, ends in new.ranges.items():
        # A model whose effects go on rising states no range.
        if name in old.ranges or name not in old.learned:
            both = (*ends, *ranges.get(name, ()))
            ranges[name] = min(both), max(both)
    return Training(
        patients=old.patients,
        events=new.events,
        learned=tuple(dict.fromkeys((*old.learned, *new.learned))),
        ranges=ranges,
        quartiles=old.quartiles | new.quartiles,
        blank_shares=old.blank_shares | new.blank_shares,
    )


def learnable_inputs(base: FittedSetting, sample: Sample, outcome: str) -> frozenset[str]:
    labels, view = sample.labels[outcome], ModelView(base.outcomes[outcome].encoding, sample.patients)
    usable = at_risk(base.declared, outcome, sample.patients, labels)

    def is_enough(name: str) -> bool:
        rows = usable & view.known(name)
        size, events = rows.sum(), labels[rows].sum()
        if size < PATIENTS_FOR_AN_INPUT or min(events, size - events) < EVENTS_FOR_AN_INPUT:
            return False
        # A GCS that is 15 for nearly everyone teaches nothing about coma.
        values = (view[name].index if isinstance(VARIABLES[name], Text) else view[name])[rows]
        return bool(size - np.unique(values, return_counts=True)[1].max() >= UNUSUAL_FOR_AN_INPUT)

    return frozenset(filter(is_enough, base.calculator.inputs))
