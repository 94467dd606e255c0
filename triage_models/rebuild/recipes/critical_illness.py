"""Critical illness at triage: NHAMCS, with its coded reasons for the visit read as complaints."""

from dataclasses import dataclass, replace

import numpy as np

from triage_models.calculators.critical_illness import CRITICAL_ILLNESS
from triage_models.calculators.features import Feature, Term
from triage_models.clinical.ages import ADULT_AGE
from triage_models.clinical.arrays import Values, known
from triage_models.evaluation.hold_out import HoldOut, Report
from triage_models.evaluation.study import Study
from triage_models.fitting.additive import Block, climbed, fit_blocks
from triage_models.fitting.design import Design
from triage_models.fitting.item_weights import item_weights, keys_by_patient
from triage_models.fitting.learner import Learner
from triage_models.fitting.sample import Sample, sample_of
from triage_models.inference.card import Overlap
from triage_models.inference.encoding import Encoding, ModelView
from triage_models.inference.fitted import FittedOutcome, FittedSetting
from triage_models.inference.risks import risks_of
from triage_models.log_odds import logit, probability
from triage_models.rebuild.recipes.absent_vitals import with_absent_vitals
from triage_models.rebuild.recipes.children import ADMISSION, CRITICAL, ChildrensDesign
from triage_models.rebuild.recipes.implied_diagnoses import with_implied_diagnoses
from triage_models.rebuild.recipes.missed_effect import missed_effect
from triage_models.rebuild.recipes.named_diagnoses import with_named_diagnoses
from triage_models.rebuild.recipes.recipe import CohortFiles, Recipe
from triage_models.rebuild.recipes.triage_entries import as_a_nurse_types, at_the_door, one_complaint, papers_inputs

ADMISSION_LEARNER = Learner(
    rounds=120, learning_rate=0.15, masked_copies=1, smooth_share=0.7, even_steps=True, marks_blanks=False
)
CRITICAL_LEARNER = replace(ADMISSION_LEARNER, rounds=80, learning_rate=0.12, smooth_share=0.9, item_penalty=3)
_GCS_KNOTS = (15, 8, 3)
# Among visits with a grave diagnosis or a tube, the rest of the form counts six tenths as much as in others. Roots of
# 2 to 3 fit those of 2016-20 best.
_ROOT = 3


@dataclass(frozen=True)
class AdultsDesign:
    """Trees for each outcome. NHAMCS has no GCS, so consciousness is weighed beside them, on Danish patients."""

    danish: Sample
    calculator = CRITICAL_ILLNESS
    setting = CRITICAL_ILLNESS.setting("adults")

    def fit(self, sample: Sample) -> FittedSetting:
        typed, encoding = as_a_nurse_types(sample), self._encoding(sample)
        # Summed up, a long list of complaints overstates the rarer outcome.
        gravest_only = tuple(feature for feature in encoding.features if feature.kind != "burden")
        trees = {
            CRITICAL: self._trees(
                typed, CRITICAL, CRITICAL_LEARNER, encoding.model_copy(update={"features": gravest_only})
            ),
            ADMISSION: self._trees(typed, ADMISSION, ADMISSION_LEARNER, encoding),
        }
        admitted = sample.labels[ADMISSION].mean()
        consciousness = _consciousness(trees[CRITICAL], self.danish, admitted)
        outcomes = {}
        for name, fitted in trees.items():
            average = logit(np.nanmean(sample.labels[name], keepdims=True)).item()
            outcomes[name] = fitted.with_card(borrowed=consciousness, overlap=Overlap(at=average, root=_ROOT))
            for add in (_with_intubation, with_named_diagnoses, with_implied_diagnoses, with_absent_vitals):
                outcomes[name] = add(outcomes[name], typed, name)
        return FittedSetting(self.calculator, self.setting, outcomes)

    def _encoding(self, sample: Sample) -> Encoding:
        """A complaint counts twice over: for what it says alone, and for what it adds to the rest of the form.

        The second is learned on admission, which is six times as common, and so tells the milder complaints apart.
        It leaves out the triage level, which a grave complaint has raised, and the later reasons for the visit, where
        a stroke is mostly an old one.
        """
        encoding = Encoding.of(self.calculator)
        rest = tuple(feature for feature in encoding.features if feature.input != "complaint")
        beside = ModelView(Encoding(features=rest), sample.without("triage_level").patients).matrix
        matrix, keys = keys_by_patient(at_the_door(sample).patients["complaint"])
        added = item_weights(matrix, keys, sample.labels[ADMISSION], penalty=3, beside=beside)
        features = (
            *rest,
            Feature("complaint", "gravest", direction=1),
            Feature("complaint", "gravest", weights=ADMISSION, direction=1),
            Feature("complaint", "burden", weights=ADMISSION, direction=1),
        )
        return encoding.model_copy(update={"features": features, "weights": {ADMISSION: added}})

    def _trees(self, sample: Sample, outcome: str, learner: Learner, encoding: Encoding) -> FittedOutcome:
        setting = replace(self.setting, headline=outcome)
        design = Design(self.calculator, setting, learner, withheld=("gcs",), encoding=encoding)
        return design.fit(replace(sample, labels={outcome: sample.labels[outcome]})).outcomes[outcome]


def _beside(fitted: FittedOutcome, sample: Sample, columns: Values) -> Values:
    """The effect of these columns on the outcome, given the model's own figure."""
    labels, figure = sample.labels[CRITICAL], risks_of(fitted, ModelView(fitted.encoding, sample.patients)).log_odds
    rows = known(labels) & known(columns[:, 0])
    blocks = {
        "model": Block(np.column_stack([np.ones(sample.size), figure])[rows]),
        "effect": Block(columns[rows], least=0, ridge=0.1, roughness=2),
    }
    return fit_blocks(blocks, labels[rows])["effect"]


def _consciousness(fitted: FittedOutcome, danish: Sample, admitted: float) -> tuple[Term, Term]:
    """A nurse's level already says some of it, so it counts for more while the level is blank."""
    # From 70, 3% of those in coma went to intensive care and 59% died: limits on treatment hide the effect.
    danish = danish.take(danish.patients["age"] < 70)
    steps = climbed(danish.patients["gcs"], _GCS_KNOTS)

    def effects(patients: Sample) -> Values:
        """The Danes were all admitted. A low GCS is taken to raise the odds of getting that far by as much again."""
        once_admitted: Values = np.cumsum([0, *_beside(fitted, patients, steps)])
        being_admitted: Values = np.log(probability(logit(np.array(admitted)) + once_admitted) / admitted)
        return once_admitted + being_admitted

    def term(log_odds: Values) -> Term:
        return Term(Feature("gcs"), _GCS_KNOTS[::-1], tuple(log_odds.round(3).tolist()[::-1]), source="Danish patients")

    with_level, without = effects(danish), effects(danish.without("triage_level"))
    return term(with_level), replace(term(np.maximum.accumulate(without - with_level)), unless="triage_level")


def _with_intubation(fitted: FittedOutcome, sample: Sample, outcome: str) -> FittedOutcome:
    """NHAMCS does not say when the tube went in, so it is no input of the trees or of any hold-out."""
    visits = sample.take(sample.context["intubated_in_ed"].eq(1).to_numpy() & known(sample.labels[outcome]))
    effect, feature = missed_effect(fitted, outcome, visits), Feature("intubated", options=(False, True))
    term = Term(feature, (0, 1), (0, effect), source="patients intubated in the ED")
    return fitted.borrowing(term)


def _later_years(*reports: Report) -> HoldOut:
    return HoldOut(
        "NHAMCS 2021-22", lambda sample: [sample.where("period", "2021", "2022")], reports, at_triage=at_the_door
    )


def recipe(files: CohortFiles) -> Recipe:
    visits = files.table("nhamcs").drop(columns=["icd10", "mechanism", "intent"])
    is_adult, outcomes = visits["age"] >= ADULT_AGE, (CRITICAL, ADMISSION)
    danish = sample_of(files.table("denmark"), (CRITICAL,))
    variants = {
        "two complaints and no history": at_the_door,
        "the paper's inputs": papers_inputs,
        "vitals and one complaint": one_complaint,
    }
    reports = [Report(name) for name in outcomes]
    adults = Study(
        AdultsDesign(danish),
        sample_of(visits[is_adult], outcomes),
        "adult visits to US emergency departments, 2016-22 (NHAMCS)",
        (_later_years(*reports, *(Report(name, *variant) for name in outcomes for variant in variants.items())),),
        foreign={"A Danish hospital, without the GCS": danish.without("gcs")},
        limits=(
            "Long-term conditions were taken from the record after the visit, and are better recorded for those who "
            "were admitted. They may flatter the figures with every input.",
            "NHAMCS has no GCS. The effect of consciousness comes from Danish patients under 70, of whom 29 were in "
            "coma. They were all admitted, so a low GCS is assumed to raise the odds of admission by as much again. "
            "The sum is used for both outcomes. No other patients have tested it.",
            "Five findings take the odds of visits that ended with the diagnosis that they point to: a head injury or "
            "a crash with a GCS of 10 or less, a lactate of 5 or more, a glucose of 500 mg/dL or more, an FiO2 of 50% "
            "or more, and a broken leg from age 75. Milder values count in proportion. Those scales are set, and no "
            "hold-out has the first four.",
            "Coma, a stated diagnosis and those findings add less to a risk that is high already, as the diagnoses "
            "did in the records. They do not know a cause that treatment reverses in minutes, so an opioid overdose, "
            "a low glucose or drink reads too high in coma.",
            "Some diagnoses share a complaint with milder ones, and so read too low for admission: bowel obstruction, "
            "pancreatitis, acute kidney injury and testicular torsion among them.",
            "The model was revised after its figures on 2021-22 had been seen. The changes were judged on 2016-20.",
            "The effect of an absent pulse, pressure, breathing or SpO2 rests on about twenty patients.",
            "The effect of intubation comes from patients who were intubated at any time in the ED.",
        ),
    )
    children = Study(
        ChildrensDesign(),
        sample_of(visits[~is_adult], outcomes),
        "children's visits to US emergency departments, 2016-22 (NHAMCS)",
        (_later_years(*reports, *(Report(name, "vitals and one complaint", one_complaint) for name in outcomes)),),
        limits=(
            "Children who get no figure are left out of these figures, and they are the easiest to pick out.",
            "The model was revised after its figures on 2021-22 had been seen, so that hold-out is not untouched.",
            "Few children went to intensive care or died, so that figure is rough, and roughest for the sickest.",
            "A slow pulse, slow breathing and a low pressure are given the effect of an equally fast pulse or "
            "breathing. The records hold too few true ones.",
            "A child who is transferred counts as admitted, and is left out of the intensive care figure. Small "
            "hospitals transfer their sickest children, so that figure runs low.",
        ),
    )
    limits = (
        "Complaints were coded after the visit, up to five each. The model learned mostly from the first, "
        "and goes mostly by the gravest. So a long list reads somewhat high.",
        "The match between NHAMCS's codes and our complaints is model-labelled. A complaint without a code takes the "
        "weight of similar ones. Where that is a red flag, such as a major burn, the result says that the risk may be "
        "far higher.",
        "A complaint that states a grave diagnosis, such as DKA, STEMI or a subdural, takes the odds of visits that "
        "ended with it. The hold-out has few such complaints. If it is only queried, as in “?PE”, it counts as a "
        "symptom does.",
        "NHAMCS has one code for altered mental status and for vague psychological complaints. It is read as the "
        "first from age 60, and as the second below that, so young adults with it are known only through older ones.",
        "Admission includes transfer to another hospital and death in the ED. Transfer to a psychiatric hospital is "
        "not counted, so the figure is too low for a mental health crisis.",
        "At 16 the figure steps from the children's model to the adults'. With abnormal vitals the step is large, and "
        "the truth for a teenager probably lies between.",
    )
    return Recipe(CRITICAL_ILLNESS, ("nhamcs", "denmark"), (adults, children), limits)
