"""One regression over several outcomes and cohorts, which share the effects that they have in common."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from triage_models.calculators.features import Feature, Term
from triage_models.clinical.arrays import Mask, Values, known
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import YesNo
from triage_models.fitting.additive import Block, climbed, fit_blocks
from triage_models.fitting.sample import Sample
from triage_models.inference.encoding import Encoding, ModelView
from triage_models.rebuild.injuries.effects import COMA, CURVES, IN_THE_ED, OPTIONS, URGENCY, Effect, Options, Target

# However grave the patient, the ED scores this much under major trauma, and intensive care this much over death.
_LEAST_GAP = 0.05
_RIDGE, _ROUGHNESS = 1, 0.5
_OPTION_RIDGE, _MARK_RIDGE = 8, 0.2
_OFTEN_BLANK = ("gcs", "sbp", "pulse", "respiratory_rate", "spo2")


@dataclass(frozen=True)
class Lesson:
    """One outcome in one cohort."""

    sample: Sample
    outcome: str
    encoding: Encoding
    drifts_with: str = ""
    """The column that orders the patients in time, if the outcome's level changed."""

    @cached_property
    def _labelled(self) -> Mask:
        return known(self.sample.labels[self.outcome])

    @cached_property
    def labels(self) -> Values:
        return self.sample.labels[self.outcome][self._labelled]

    @cached_property
    def view(self) -> ModelView:
        return ModelView(self.encoding, self.sample.patients.take(self._labelled))

    @property
    def time_left(self) -> Values:
        """From 1 for the first patient to 0 for the last. All 0 where the level did not drift."""
        if not self.drifts_with:
            return np.zeros(len(self.labels))
        order = self.sample.context[self.drifts_with].to_numpy()[self._labelled]
        return np.asarray(1 - order / order.max())

    def has(self, name: str) -> bool:
        return bool(self.view.known(name).any())

    def passed(self, effect: Effect) -> Values:
        return climbed(self.view.feature(effect.feature), effect.knots)


class JointFit:
    """Several lessons in one regression, a row for each of their patients."""

    def __init__(self, lessons: Mapping[Target, Lesson], effects: Sequence[Effect]) -> None:
        self.lessons = lessons
        self.effects = [effect for effect in effects if self._is_taught(effect)]
        self.options = [options for options in OPTIONS if self._is_taught(options)]
        labels = np.concatenate([lesson.labels for lesson in lessons.values()])
        served, levels = self._served_blocks(), self._level_blocks()
        marked = fit_blocks({**served, **levels, "marks": self._marks()}, labels, link=self._link)
        # The marks are thrown away, so the levels are set again for the model as it is served.
        fixed = {key: replace(block, least=marked[key], most=marked[key]) for key, block in served.items()}
        self.fitted = fit_blocks({**fixed, **levels}, labels, link=self._link)

    def _is_taught(self, effect: Effect | Options) -> bool:
        return any(lesson.has(effect.feature.input) for each, lesson in self.lessons.items() if each in effect.targets)

    def _rows(self, *targets: Target) -> Values:
        """A column that is 1 for these targets' patients."""
        sizes = [len(lesson.labels) for lesson in self.lessons.values()]
        return np.repeat([float(target in targets) for target in self.lessons], sizes)[:, None]

    @cached_property
    def _curves(self) -> list[tuple[Mask, Values, Values]]:
        return [
            (self._rows(target).ravel() == 1, np.array(CURVES[target].scores), np.array(CURVES[target].log_odds))
            for target in self.lessons
        ]

    def _link(self, scores: Values) -> tuple[Values, Values]:
        log_odds, slopes = np.empty_like(scores), np.empty_like(scores)
        for rows, knots, heights in self._curves:
            log_odds[rows] = np.interp(scores[rows], knots, heights)
            slopes[rows] = (np.diff(heights) / np.diff(knots))[np.searchsorted(knots[1:-1], scores[rows])]
        return log_odds, slopes

    def _if_blank(self, effect: Effect, target: Target) -> Values:
        """How far a blank has climbed. It is never further in the ED than in major trauma."""
        name = effect.feature.input
        if effect.if_blank is not None:
            return climbed(np.array([effect.if_blank]), effect.knots).ravel()
        if effect is COMA and target in IN_THE_ED:
            return np.zeros(len(effect.knots) - 1)
        if isinstance(VARIABLES[name], YesNo):
            # Most of the risk lies with the ill. Two parts their share to one part everyone's keeps the mean risk.
            lesson = self.lessons[Target.INTENSIVE_CARE]
            passed = lesson.passed(effect)
            of_the_ill, of_all = np.nanmean(passed[lesson.labels == 1], axis=0), np.nanmean(passed, axis=0)
            return np.asarray((2 * of_the_ill + of_all) / 3)
        bounding = [self.lessons[each] for each in (target, Target.MAJOR) if self.lessons[each].has(name)]
        means = [np.nanmean(lesson.passed(effect), axis=0) for lesson in bounding or [self.lessons[Target.ED]]]
        return np.asarray(np.min(means, axis=0))

    def _columns(self, effect: Effect, target: Target) -> Values:
        lesson = self.lessons[target]
        if target not in effect.targets:
            return np.zeros((len(lesson.labels), len(effect.knots) - 1))
        passed = lesson.passed(effect)
        passed = np.where(np.isnan(passed), self._if_blank(effect, target), passed)
        if effect is COMA and target in IN_THE_ED:
            # NHAMCS has no GCS. Its patients at level 1 are taken to be as often comatose as TITCO's, and others alert.
            passed[lesson.view.feature(URGENCY.feature) == URGENCY.knots[-1]] = self._if_blank(COMA, Target.MAJOR)
        if effect.unless:
            passed[lesson.view.known(effect.unless)] = 0
        columns = passed - effect.relief
        for fading in effect.fadings:
            columns *= lesson.view.share_left(fading)[:, None]
        return columns

    def _stacked(self, feature: Feature) -> Values:
        return np.concatenate([lesson.view.feature(feature) for lesson in self.lessons.values()])

    def _blank(self, name: str) -> Values:
        return np.concatenate([~lesson.view.known(name) for lesson in self.lessons.values()])[:, None].astype(float)

    def _served_blocks(self) -> dict[Hashable, Block]:
        blocks: dict[Hashable, Block] = {}
        for effect in self.effects:
            columns = np.vstack([self._columns(effect, target) for target in self.lessons])
            blocks[effect] = Block(columns, effect.least_rise, ridge=_RIDGE, roughness=_ROUGHNESS, linked=effect.linked)
        for options in self.options:
            scale = options.feature.options
            chosen = self._stacked(options.feature)[:, None] == np.arange(len(scale))
            columns = chosen * self._rows(*options.targets) * [option in options.options for option in scale]
            blocks[options] = Block(columns, options.least, ridge=_OPTION_RIDGE)
        blocks["blank level"] = Block(self._blank("triage_level") * self._rows(*IN_THE_ED), most=0)
        return blocks

    def _level_blocks(self) -> dict[Hashable, Block]:
        return {
            Target.MAJOR: Block(self._rows(*Target)),
            Target.ED: Block(self._rows(*IN_THE_ED), most=-_LEAST_GAP),
            Target.INTENSIVE_CARE: Block(self._rows(Target.INTENSIVE_CARE), least=_LEAST_GAP),
            "drift": Block(np.concatenate([each.time_left for each in self.lessons.values()])[:, None], linked=False),
        }

    def _marks(self) -> Block:
        """In these cohorts a blank marks the hospital, or a patient too ill to measure. On a form it does not."""
        blanks = np.hstack([self._blank(name) for name in _OFTEN_BLANK])
        major, uncoded = self._rows(Target.MAJOR), self._blank("icd10")
        level_1 = self._stacked(URGENCY.feature) == URGENCY.knots[-1]
        arrest = self._blank("sbp") * self._blank("pulse") * level_1[:, None]
        in_the_ed = (blanks[:, 1:] * self._rows(target) for target in sorted(IN_THE_ED, key=str))
        return Block(np.hstack([blanks * major, uncoded * major, arrest, *in_the_ed]), ridge=_MARK_RIDGE)

    def _term(self, effect: Effect, target: Target) -> Term:
        rises = self.fitted[effect]
        start = -rises.sum() * effect.relief
        heights, if_blank = start + np.cumsum([0, *rises]), start + self._if_blank(effect, target) @ rises
        if effect is URGENCY:
            if_blank = max(self.fitted["blank level"].item(), start)
        order = np.argsort(effect.knots)
        knots, heights = tuple(np.array(effect.knots)[order]), tuple(heights[order])
        return Term(effect.feature, knots, heights, if_blank, unless=effect.unless, fadings=effect.fadings)

    def linked_terms(self, target: Target) -> Iterator[Term]:
        yield from (self._term(effect, target) for effect in self.effects if effect.linked and target in effect.targets)
        for options in self.options:
            if target in options.targets:
                yield Term(options.feature, tuple(range(len(options.feature.options))), tuple(self.fitted[options]))
        if target in IN_THE_ED:
            coma = float(self._if_blank(COMA, Target.MAJOR) @ self.fitted[COMA])
            yield Term(URGENCY.feature, (URGENCY.knots[-1], URGENCY.knots[-2]), (coma, 0), unless="gcs")

    def unlinked_terms(self, target: Target) -> Iterator[Term]:
        return (self._term(effect, target) for effect in self.effects if not effect.linked)

    def level(self, target: Target) -> float:
        """The ED's is a step down from major trauma's, and intensive care's a step up from that."""
        steps = list(Target)[: list(Target).index(target) + 1]
        return float(sum(self.fitted[step].item() for step in steps))
