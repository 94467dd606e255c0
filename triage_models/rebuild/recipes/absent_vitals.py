"""A pulse, pressure, breathing or SpO2 that is absent, or all but.

NHAMCS has some twenty such adults, and most went to intensive care or died. They are too few for trees, which put it
down to their triage level and complaint. So the four signs share one effect, weighed on each sign by itself.
"""

from triage_models.calculators.features import Feature, Term
from triage_models.clinical.arrays import known
from triage_models.fitting.sample import Sample
from triage_models.inference.fitted import FittedOutcome
from triage_models.rebuild.ranges import with_ranges_widened
from triage_models.rebuild.recipes.missed_effect import missed_effect

# The whole effect holds up to the first value, and none from the second.
ABSENT = {"pulse": (20, 30), "sbp": (40, 65), "respiratory_rate": (3, 7), "spo2": (45, 70)}


def with_absent_vitals(fitted: FittedOutcome, sample: Sample, outcome: str) -> FittedOutcome:
    alone = []
    for name, (absent, _) in ABSENT.items():
        visits = sample.take((sample.patients[name] <= absent) & known(sample.labels[outcome]))
        alone.append(visits.without(*(visits.patients.entered.keys() - {"age", "sex", name})))
    effect = missed_effect(fitted, outcome, *alone)
    terms = [Term(Feature(name), (0, *knots), (effect, effect, 0)) for name, knots in ABSENT.items()]
    return with_ranges_widened(fitted.borrowing(*terms), terms)
