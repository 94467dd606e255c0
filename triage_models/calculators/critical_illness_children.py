"""Children on the triage page. Joseph et al. studied adults, so this setting is ours: vitals are judged by age."""

from triage_models.calculators.features import Feature, Standardisation
from triage_models.clinical.ages import ADULT_AGE
from triage_models.clinical.catalogue.bedside import AVPU, TRIAGE_LEVEL
from triage_models.clinical.flags import blood_tests, children, signs
from triage_models.clinical.flags.criteria import AllOf, AnyOf, Meeting
from triage_models.clinical.formula import Rule
from triage_models.clinical.triage_floor import LEVEL_1_RULES

CHILD = Rule("A child", lambda age: age < ADULT_AGE)

# The median of children who came to US emergency departments, and half the distance from the 16th centile to the
# 84th, smoothed (NHAMCS 2016-22). Many were febrile or crying, so these are above resting values.
# fmt: off
_YEARS =                                               (0.1, 0.75, 1.5, 2.5,   4, 6.5, 9.5,  12, 14.5)
BY_AGE = (
    Standardisation("pulse", "age", _YEARS,            (151,  138, 134, 124, 114, 103,  96,  90,   86),
                                                       ( 21,   22,  24,  24,  21,  20,  19,  18,   18)),
    Standardisation("respiratory_rate", "age", _YEARS, ( 39,   32,  28,  25,  24,  22,  20,  19,   18),
                                                       ( 11,    8, 6.5,   5,   4,   3,   3, 2.5,  2.5)),
    Standardisation("sbp", "age", _YEARS,              ( 96,  103, 105, 105, 106, 108, 114, 117,  121),
                                                       ( 18,   15,  15,  13,  12,  12,  12,  12,   13)),
)
# fmt: on

CONDITIONS = tuple(
    Feature(name, options=(False, True), direction=1)
    for name in ("cancer", "chronic_kidney_disease", "diabetes", "neurological_disease")
)
FEATURES = (
    # Infants are admitted most, and then teenagers, so age has no worse direction.
    Feature("age"),
    *(Feature(vital.input, "below", -1, direction=1) for vital in BY_AGE),
    *(Feature(vital.input, "above", 1, direction=1) for vital in BY_AGE),
    Feature("spo2", direction=-1),
    Feature("temperature", "below", 36.1, direction=1),
    Feature("temperature", "above", 37.5, direction=1),
    Feature("complaint", "gravest", direction=1),
    Feature("triage_level", options=tuple(TRIAGE_LEVEL.codes), direction=-1),
    Feature("ambulance", options=(False, True), direction=1),
    Feature("pain_score", direction=1),
    *CONDITIONS,
)

# The records hold no consciousness, oxygen, blood test or immunosuppression. Too many of their alarming numbers are
# slips of the pen: of children charted with a low pressure, nine in ten went home. Fitted to those, a child in shock
# scored under 4%.
TOO_ILL = Meeting(
    "The records that the model learned from hold too few children as ill as this one may be, so any figure would be "
    "too low. Go by the red flags.",
    AllOf(
        signs.CHILD,
        AnyOf(
            *LEVEL_1_RULES,
            *blood_tests.FLAGS,
            children.HYPOTENSIVE,
            AllOf(children.FAST_PULSE, children.FAST_BREATHING),
            AllOf(AnyOf(children.YOUNG_INFANT, signs.IMMUNOSUPPRESSED), signs.FEVER),
            lambda fio2: fio2 >= 50,
            lambda gcs, avpu, intubated: (gcs <= 13) | (avpu >= AVPU.codes["V"]) | (intubated == 1),
            lambda complaint: complaint.any(lambda each: each.level == 1),
        ),
    ),
)
