"""What the trauma model is made of. Each effect rises from the first of its knots to the last."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from triage_models.calculators.features import Fading, Feature, Term
from triage_models.calculators.trauma import CONDITIONS
from triage_models.clinical.arrays import Values
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice
from triage_models.inference.card import Curve
from triage_models.inference.weights import Weights


class Target(Enum):
    """Who, and what outcome."""

    MAJOR = "death after admission with major trauma"
    ED = "death after any ED injury"
    INTENSIVE_CARE = "intensive care or death after any ED injury"


EVERYONE, IN_THE_ED = frozenset(Target), frozenset({Target.ED, Target.INTENSIVE_CARE})
_ONLY_MAJOR, _ONLY_ED_DEATH, _ONLY_INTENSIVE_CARE = (frozenset({target}) for target in Target)


@dataclass(frozen=True)
class Effect:
    feature: Feature
    knots: tuple[float, ...]
    targets: frozenset[Target] = EVERYONE
    relief: bool = False
    """Whether it ends at zero, and so only takes risk away. That is how the ED stays under major trauma."""
    least_rise: float = 0
    """From each knot to the next."""
    linked: bool = True
    """Otherwise it adds to the log-odds directly, and the curve does not bend it."""
    if_blank: float | None = None
    """The value that a blank counts as, where that is not the average patient's."""
    unless: str = ""
    """An input that says the same, and better. Where that is known, this effect is zero."""
    fadings: tuple[Fading, ...] = ()


@dataclass(frozen=True)
class Options:
    """Some options of a choice that has no order. The others add nothing, and nor does a blank."""

    feature: Feature
    options: tuple[str, ...]
    targets: frozenset[Target] = EVERYONE
    least: float = -np.inf


def _choice(name: str) -> Feature:
    variable = VARIABLES[name]
    assert isinstance(variable, Choice)
    return Feature(name, options=tuple(variable.codes))


AGE = Feature("age")
# A sprain weighs about 0.01, broken ribs 0.25, a subdural 0.8 and a burn of 80% 4.5.
GRAVEST, BURDEN = Feature("icd10", "gravest"), Feature("icd10", "burden")
BRAIN = Feature("icd10", "gravest", weights="brain")
NECK = Feature("icd10", "gravest", weights="neck")
BURN = Feature("icd10", "gravest", weights="burn")
INTERNAL = Feature("icd10", "burden", weights="internal")
# A blank list is an injury not yet known. This weight keeps the ED's mean risk, and is under every flagged injury.
_UNKNOWN_INJURY = 0.07
# A minor injury explains neither shock nor coma, so finding one is no reason to think less of them.
_IN_SHOCK_OR_COMA = (
    Fading(Feature("sbp"), whole=100, gone=80, if_blank=120),
    Fading(Feature("gcs"), whole=14, gone=8, if_blank=15),
)

COMA = Effect(Feature("gcs"), (15, 14, 13, 11, 9, 7, 5, 3), least_rise=0.3)
# By place on the scale: from level 5 to level 1. A blank is level 1, less a coefficient of its own.
URGENCY = Effect(_choice("triage_level"), (4, 3, 2, 1, 0), IN_THE_ED, relief=True, if_blank=0)

EFFECTS = (
    # Age counts as much in the comatose as in the alert. TITCO has few old patients, so the least rise is that of US
    # crash victims with a GCS of 3, whose odds of death are 3.5 times as high after 55 as before.
    Effect(AGE, (16, 30, 45), least_rise=0.1, linked=False),
    Effect(AGE, (45, 60, 75, 90, 105), least_rise=0.5, linked=False),
    # In a burn, a year and 1% of the body each add 0.0775 (Osler et al. 2010). Age and the burn's weight give half.
    Effect(Feature("baux"), (40, 70, 100, 130), least_rise=1.2, linked=False, if_blank=0),
    COMA,
    Effect(Feature("sbp"), (110, 100, 90, 70, 40, 0)),
    Effect(Feature("sbp"), (160, 190, 220)),
    Effect(Feature("pulse"), (60, 45, 25)),
    # Some of TITCO's zeros stand beside a normal pressure, and would make too little of a heart that has stopped.
    Effect(Feature("pulse"), (25, 0), least_rise=4),
    Effect(Feature("pulse"), (90, 105, 120, 140, 170)),
    Effect(Feature("respiratory_rate"), (12, 8, 4, 0)),
    Effect(Feature("respiratory_rate"), (20, 24, 30, 40)),
    Effect(Feature("spo2"), (97, 94, 90, 82, 62, 0)),
    Effect(Feature("temperature"), (36.1, 35, 33)),
    Effect(Feature("temperature"), (37.5, 39)),
    *(Effect(_choice(name), (0, 1)) for name in ("emergent", *CONDITIONS)),
    # The injury tables show a steeper rise than either cohort can: in TITCO those who died soonest had the fewest
    # injuries found, and in NHAMCS half of the dead have none. Hence the least rises.
    Effect(GRAVEST, (0, 0.4, 0.8, 1.2, 1.6, 2, 3, 4.5), least_rise=0.2, if_blank=_UNKNOWN_INJURY),
    Effect(BURDEN, (0, 0.4, 1, 2, 4, 8, 16, 200), least_rise=0.3, if_blank=_UNKNOWN_INJURY),
    Effect(BURDEN, (0.07, 0.2, 0.6, 1.2, 2.4), IN_THE_ED, relief=True, least_rise=0.2, if_blank=_UNKNOWN_INJURY),
    Effect(
        GRAVEST,
        (0.01, 0.03, 0.07),
        IN_THE_ED,
        relief=True,
        least_rise=0.3,
        if_blank=_UNKNOWN_INJURY,
        fadings=_IN_SHOCK_OR_COMA,
    ),
    Effect(GRAVEST, (0.07, 0.2), IN_THE_ED, relief=True, least_rise=0.3, if_blank=_UNKNOWN_INJURY),
    Effect(GRAVEST, (0.07, 0.2), _ONLY_ED_DEATH, relief=True, least_rise=0.55, if_blank=_UNKNOWN_INJURY),
    URGENCY,
    Effect(_choice("ambulance"), (0, 1), IN_THE_ED, relief=True),
    Effect(AGE, (30, 45, 60, 75), _ONLY_ED_DEATH, relief=True, least_rise=0.2),
    # These kill far more often in TITCO's hospitals than the injury tables say.
    Effect(NECK, (0, 1), _ONLY_MAJOR, if_blank=0),
    Effect(BURN, (0, 2, 4, 6, 9), _ONLY_MAJOR, if_blank=0),
    # Most of their burns cover over 40% of the body, so one of unknown extent is no minor injury.
    Effect(Feature("mechanism", "option", options=("burn",)), (0, 1), _ONLY_MAJOR, if_blank=0, unless="icd10"),
    Effect(BRAIN, (0, 1), _ONLY_INTENSIVE_CARE, if_blank=0),
    Effect(INTERNAL, (0, 1), _ONLY_INTENSIVE_CARE, if_blank=0),
    Effect(Feature("dbp"), (60, 45, 30), _ONLY_INTENSIVE_CARE),
)
# The least rises of injuries are from figures for death in hospital. The first day has two thirds of them.
EARLY_EFFECTS = tuple(
    replace(effect, least_rise=effect.least_rise * 2 / 3) if effect.feature.input in ("icd10", "baux") else effect
    for effect in EFFECTS
)

OPTIONS = (
    Options(_choice("sex"), ("female", "male")),
    # Those that TITCO records.
    Options(
        _choice("mechanism"), ("other_traffic", "unspecified_traffic", "fall", "struck", "penetrating", "burn", "other")
    ),
    Options(_choice("intent"), ("self_harm", "assault", "other"), _ONLY_INTENSIVE_CARE, least=0),
)

_EXTENTS: dict[str, float] = {f"{burn}{tenths}": tenths for burn in ("T31", "T32") for tenths in range(10)}
# A point for each injury of an organ, the pelvic ring or the cord, and three or more for one that is cared for there
# as a rule. The cord's families have fewer than its stated lesions, as coders also give them to a back that only hurts.
_CARE_POINTS = {
    1: "S12 S131 S133 S255 S258 S27 S327 S328 S334 S343 S358 S36 S37 S450 S451 S750 S850",
    2: "S277 S367 S377 S381 S396 S48 S78 T04 T05 T065",
    3: "S061 S062 S064 S067 S06A S071 S128 S140 S150 S17 S18 S240 S25 S26 S274 S275 S28 S32811 S341 S35 S36032 S36116 "
    "S3706 S383 T060 T061 T093 T27 T790 T794",
    4: "S141 S225 S241 S260",
    5: "S1411 S1413 S1414 S1415 S2411 S2413 S2414 S2415 S250 S3411",
}
WEIGHTS = {
    # Bleeding or swelling inside the skull is watched in intensive care, whatever its chance of killing.
    BRAIN.weights: Weights(codes={"S06": 1, "S060": 0, "S069": 0}),
    # The cervical cord, or a spine that no longer guards it.
    NECK.weights: Weights(codes=dict.fromkeys(("S127", "S131", "S133", "S140", "S141"), 1)),
    BURN.weights: Weights(codes=_EXTENTS),
    INTERNAL.weights: Weights(
        codes={code: points for points, codes in _CARE_POINTS.items() for code in codes.split()}
        | {code: 3 for code, tenths in _EXTENTS.items() if tenths >= 2}
    ),
}
# NHAMCS has a handful of patients with two points or more, and often no record of the unit. In the US National Trauma
# Data Bank, 82% of those with a flail chest went to intensive care (Dehghan et al. 2014): some two log-odds more than
# NHAMCS suggests. The others are by analogy.
USUAL_CARE = Term(INTERNAL, (1, 3, 5), (0, 2, 3), source="the literature")


_SCORES = np.array([-40, *range(-8, 16), 100])


def _curve(middle_slope: float, less: Values | float = 0) -> Curve:
    """From a score to log-odds. Grave findings overlap, so it flattens from about 8%, until the patient is moribund."""
    flatter, steeper = np.logaddexp(0, _SCORES + 2.5), np.logaddexp(0, _SCORES - 9)
    log_odds = _SCORES - (1 - middle_slope) * flatter + (0.6 - middle_slope) * steeper - less
    return Curve(scores=tuple(_SCORES.tolist()), log_odds=tuple(log_odds.round(4).tolist()))


# NHAMCS has too few grave patients to show how much better they do than TITCO's. This much puts coma between TITCO's
# death rates and US crash victims'.
_BETTER_RESOURCED = np.interp(_SCORES, (-4, 2, 5, 9, 15), (0, 0.4, 0.4, 0.1, 0))
CURVES = {
    Target.MAJOR: _curve(0.3),
    Target.ED: _curve(0.3, _BETTER_RESOURCED),
    Target.INTENSIVE_CARE: _curve(0.5),
}
