"""One model of the injured patient, fitted to TITCO and NHAMCS together, with a level for each setting.

Both settings share the effects of age, GCS, vitals and injuries. All that the ED has of its own takes risk away, and
all that major trauma or intensive care has of its own adds it, so the risks are in order for every patient.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.calculators.features import Fading, Feature, Term
from triage_models.calculators.trauma import TRAUMA
from triage_models.fitting.sample import Sample
from triage_models.fitting.training import training_of
from triage_models.inference.card import Curve, OutcomeCard
from triage_models.inference.encoding import Encoding
from triage_models.inference.fitted import FittedOutcome, FittedSetting
from triage_models.inference.trees import Trees
from triage_models.rebuild.injuries.effects import CURVES, EARLY_EFFECTS, EFFECTS, USUAL_CARE, WEIGHTS, Target
from triage_models.rebuild.injuries.joint_fit import JointFit, Lesson
from triage_models.rebuild.injuries.weights import by_prefix, cohort_weights
from triage_models.rebuild.ranges import with_ranges_widened


@dataclass(frozen=True)
class InjuryDesign:
    """A hold-out sets aside patients of one setting's cohort. The other cohort is learned from whole."""

    setting: Setting
    tables: pd.DataFrame
    other_cohort: Sample

    @property
    def calculator(self) -> Calculator:
        return TRAUMA

    def fit(self, sample: Sample) -> FittedSetting:
        in_the_ed = self.setting.name == "ed"
        admitted, visits = (self.other_cohort, sample) if in_the_ed else (sample, self.other_cohort)
        encoding = self._encoding(admitted, visits)
        lessons = {
            Target.MAJOR: Lesson(admitted, "death", encoding),
            Target.ED: Lesson(visits, "death", encoding),
            Target.INTENSIVE_CARE: Lesson(visits, "icu_or_death", encoding),
        }
        together = JointFit(lessons, EFFECTS)
        if in_the_ed:
            outcomes = {
                "death": _outcome(together, Target.ED),
                "icu_or_death": _outcome(together, Target.INTENSIVE_CARE),
            }
        else:
            # Early deaths more than halved while TITCO enrolled, so their level is that of its last patients.
            early = JointFit({Target.MAJOR: Lesson(admitted, "death_24h", encoding, drifts_with="seqn")}, EARLY_EFFECTS)
            outcomes = {"death_24h": _outcome(early, Target.MAJOR), "death": _outcome(together, Target.MAJOR)}
        return FittedSetting(TRAUMA, self.setting, outcomes)

    def _encoding(self, admitted: Sample, visits: Sample) -> Encoding:
        cohorts = [
            (admitted.patients, admitted.labels["death"]),
            *((visits.patients, labels) for labels in visits.labels.values()),
        ]
        weights = by_prefix(cohort_weights(self.tables, cohorts))
        return Encoding.of(TRAUMA).model_copy(update={"features": (), "weights": {"icd10": weights, **WEIGHTS}})


def _outcome(fit: JointFit, target: Target) -> FittedOutcome:
    lesson, curve = fit.lessons[target], CURVES[target]
    terms, if_all_blank = _against_a_blank(fit.linked_terms(target))
    unlinked, intercept = _against_a_blank(fit.unlinked_terms(target))
    scores = np.array(curve.scores) - (if_all_blank + fit.level(target))
    used = {term.input for term in (*unlinked, *terms)}
    learned = [name for name in TRAUMA.inputs if name in used and lesson.has(name)]
    card = OutcomeCard(
        terms=tuple(_credited(term, lesson) for term in terms),
        curve=Curve(scores=tuple(scores.round(4)), log_odds=curve.log_odds),
        intercept=round(intercept, 4),
        borrowed=(*unlinked, USUAL_CARE) if target is Target.INTENSIVE_CARE else unlinked,
        training=training_of(lesson.sample, lesson.outcome, learned),
    )
    return with_ranges_widened(FittedOutcome(card, lesson.encoding, Trees()), (*unlinked, *terms))


def _against_a_blank(terms: Iterator[Term]) -> tuple[tuple[Term, ...], float]:
    """One term for each feature, with a blank at zero; and what was taken off them all for that."""
    alike: dict[tuple[Feature, str, tuple[Fading, ...]], list[Term]] = {}
    for term in terms:
        alike.setdefault((term.feature, term.unless, term.fadings), []).append(term)
    merged = []
    for (feature, unless, fadings), parts in alike.items():
        knots = np.unique(np.concatenate([part.values for part in parts]))
        heights = sum(np.interp(knots, part.values, part.log_odds) - part.if_blank for part in parts)
        if np.any(heights := np.round(heights, 4)):
            merged.append(Term(feature, tuple(knots.tolist()), tuple(heights.tolist()), unless=unless, fadings=fadings))
    return tuple(merged), float(sum(part.if_blank for parts in alike.values() for part in parts))


def _credited(term: Term, lesson: Lesson) -> Term:
    """Major trauma borrows what TITCO did not record. The GCS is the ED's only loan, and its limits say so."""
    return term if term.input == "gcs" or lesson.has(term.input) else replace(term, source="US emergency visits")
