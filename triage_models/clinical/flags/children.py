"""A child's vital signs, against limits for the age."""

import numpy as np

from triage_models.clinical.ages import ADULT_AGE
from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.flags.criteria import AllOf, AnyOf, Check, Complains, Flag
from triage_models.clinical.flags.signs import ABDOMINAL_PAIN, BLEEDING, CHILD, DROWSY, FEVER, NOT_ALERT
from triage_models.clinical.flags.vitals import HYPOXIC

_ONE_MONTH = 0.0833
_THREE_MONTHS = 0.25
_BANDS_END = np.array([1, 5, 13, ADULT_AGE])


class ByAge:
    """A limit for each age band of NHS England's national PEWS charts. An adult's is blank, so it is never passed."""

    def __init__(self, under_1: float, from_1: float, from_5: float, from_13: float) -> None:
        self.limits = np.array([under_1, from_1, from_5, from_13, np.nan])

    def __call__(self, age: Values) -> Values:
        return self.limits[_BANDS_END.searchsorted(age, "right")]


# From the edges of the charts' bands, where 4 points is the gravest. docs/triage-floor.md says which edge each is.
PULSE_UNDER = ByAge(80, 60, 60, 50)
PULSE_2_POINTS_FROM = ByAge(170, 150, 140, 120)
PULSE_1_POINT_FROM = ByAge(150, 140, 120, 100)
BREATHING_UNDER = ByAge(20, 15, 10, 10)
BREATHING_FROM = ByAge(61, 50, 40, 31)
BREATHING_4_POINTS_FROM = ByAge(70, 60, 50, 40)
BREATHING_1_POINT_FROM = ByAge(50, 40, 25, 25)
SBP_4_POINTS_FROM = ByAge(110, 130, 130, 140)

# The charts' gravest band, but for two ages. Under 3, fever and crying often reach it, so a flag needs over 180. From 8
# to 12 it is too lax, as that chart starts at 5, so the band below it counts.
_FAST_PULSE_BANDS_END = np.array([3, 5, 8, 13, ADULT_AGE])
_FAST_PULSE_FROM = np.array([181, 170, 160, 140, 131, np.nan])

# The shock index, pediatric age-adjusted (SIPA), which starts at 4 years.
_SIPA_BANDS_END = np.array([4, 7, 13, ADULT_AGE])
_SIPA_OVER = np.array([np.nan, 1.22, 1.0, 0.9, np.nan])

# This project's own, for level 1.
_EXTREME_PULSE_UNDER = ByAge(60, 60, 40, 40)
_EXTREME_PULSE_FROM = ByAge(220, 210, 180, 180)


def fast_pulse(age: Values) -> Values:
    """The least pulse that is flagged."""
    return _FAST_PULSE_FROM[_FAST_PULSE_BANDS_END.searchsorted(age, "right")]


def _has_a_high_sipa(age: Values, pulse: Values, sbp: Values) -> Mask:
    limit: Values = _SIPA_OVER[_SIPA_BANDS_END.searchsorted(age, "right")]
    return pulse > limit * sbp


def lowest_sbp(age: Values) -> Values:
    """Hypotension as Pediatric Advanced Life Support (PALS) defines it."""
    from_a_month = np.minimum(70 + 2 * np.floor(age), 90)
    return np.where(age < _ONE_MONTH, 60, np.where(age < ADULT_AGE, from_a_month, np.nan))


YOUNG_INFANT = Check(lambda age: age < _THREE_MONTHS)
_SLOW_PULSE = Check(lambda age, pulse: pulse < PULSE_UNDER(age))
FAST_PULSE = Check(lambda age, pulse: pulse >= fast_pulse(age))
_SLOW_BREATHING = Check(lambda age, respiratory_rate: respiratory_rate < BREATHING_UNDER(age))
FAST_BREATHING = Check(lambda age, respiratory_rate: respiratory_rate >= BREATHING_FROM(age))
HYPOTENSIVE = Check(lambda age, sbp: sbp < lowest_sbp(age))
# After a fall or a hurt limb, pain and fright raise the shock index of many children who go home.
_MAY_BE_LOSING_BLOOD = AnyOf(
    BLEEDING,
    Complains("road_accident trunk_injury"),
    lambda icd10: icd10.any(lambda injury: injury.category.startswith(("S2", "S3"))),
)

VITAL_FLAGS = (
    Flag("Pulse slow for age", CHILD, _SLOW_PULSE),
    Flag("Pulse fast for age", CHILD, FAST_PULSE),
    Flag("Breathing slow for age", CHILD, _SLOW_BREATHING),
    Flag("Breathing fast for age", CHILD, FAST_BREATHING),
    Flag(
        "SpO2 under 92% with fast breathing in a child",
        CHILD,
        lambda spo2: spo2 < 92,
        lambda age, respiratory_rate: respiratory_rate >= BREATHING_1_POINT_FROM(age),
        unless=HYPOXIC,
    ),
    Flag(
        "Fast pulse and breathing with SpO2 under 94% in a child",
        CHILD,
        lambda spo2: (spo2 >= 92) & (spo2 < 94),
        lambda age, pulse: pulse >= PULSE_1_POINT_FROM(age),
        lambda age, respiratory_rate: respiratory_rate >= BREATHING_1_POINT_FROM(age),
    ),
    Flag("SBP low for age", CHILD, HYPOTENSIVE),
    Flag(
        "Shock index high for age",
        CHILD,
        AnyOf(
            AllOf(_MAY_BE_LOSING_BLOOD, _has_a_high_sipa),
            lambda age, pulse, sbp: (age >= 13) & (pulse >= 1.2 * sbp),
        ),
    ),
    Flag("SBP 180 or more in a child", CHILD, lambda sbp: sbp >= 180),
    Flag("Temperature 40.5 °C or more in a child", CHILD, lambda temperature: temperature >= 40.5),
    Flag("Temperature under 36 °C under 3 months of age", YOUNG_INFANT, lambda temperature: temperature < 36),
    Flag("Fever under 3 months of age", YOUNG_INFANT, FEVER),
)

FLAGS = (
    *VITAL_FLAGS,
    Flag("Drowsy or feeding poorly under 3 months of age", YOUNG_INFANT, AnyOf(DROWSY, Complains("poor_intake"))),
    Flag("Bile-stained vomit in an infant", Complains("bilious_vomiting"), lambda age: age < 1),
    Flag(
        "Possible intussusception",
        Complains("pallor"),
        AnyOf(ABDOMINAL_PAIN, Complains("crying_baby")),
        lambda age: age < 3,
    ),
    Flag(
        "Dry and passing little urine, under 5",
        Complains("low_urine_output"),
        Complains("dehydration"),
        lambda age: age < 5,
    ),
)

_UNWELL = AnyOf(NOT_ALERT, DROWSY, HYPOXIC, Complains("hypotension"), lambda lactate: lactate >= 4)

LEVEL_1 = (
    # A child's pressure holds until late, so a low one with any other sign is decompensated shock.
    Flag(
        "Shock in a child",
        CHILD,
        AnyOf(
            AllOf(
                HYPOTENSIVE,
                AnyOf(
                    lambda age, sbp: sbp <= lowest_sbp(age) - 10,
                    lambda age, pulse: pulse >= PULSE_1_POINT_FROM(age),
                    _SLOW_PULSE,
                    FAST_BREATHING,
                    _UNWELL,
                ),
            ),
            AllOf(FAST_PULSE, _UNWELL),
        ),
        instead_of=("Shock index high for age",),
    ),
    Flag(
        "Pulse very slow for age",
        CHILD,
        AnyOf(lambda age, pulse: pulse < _EXTREME_PULSE_UNDER(age), AllOf(_SLOW_PULSE, _UNWELL)),
        instead_of=("Pulse slow for age",),
    ),
    Flag(
        "Pulse very fast for age",
        CHILD,
        lambda age, pulse: pulse >= _EXTREME_PULSE_FROM(age),
        instead_of=("Pulse fast for age",),
    ),
    Flag(
        "Failing breathing in a child",
        CHILD,
        AnyOf(
            lambda respiratory_rate: respiratory_rate < 10,
            AllOf(_SLOW_BREATHING, _UNWELL),
            AllOf(FAST_BREATHING, HYPOXIC),
            AllOf(lambda age, respiratory_rate: respiratory_rate >= BREATHING_4_POINTS_FROM(age), _UNWELL),
        ),
    ),
)
