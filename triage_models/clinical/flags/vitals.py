"""Vital signs at any age, and those of adults. A patient of unknown age counts as an adult."""

from triage_models.clinical.catalogue.bedside import AVPU
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.flags.criteria import AllOf, AnyOf, Check, Flag
from triage_models.clinical.flags.signs import (
    ABDOMINAL_PAIN,
    BLEEDING,
    CHILD,
    COLLAPSE,
    INJURED,
    NOT_ALERT,
    PREGNANT,
    RECENT_BIRTH,
    is_intubated,
    most_gcs,
)

HYPERCAPNIC = AllOf(lambda hypercapnic: hypercapnic == 1, unless=CHILD)
HYPOXIC = AllOf(lambda spo2: spo2 < 90, unless=AllOf(HYPERCAPNIC, lambda spo2: spo2 >= 88))
HYPOTENSIVE = AllOf(lambda sbp: sbp < 90, unless=CHILD)

# Many well young adults have a pulse that just matches their pressure. It counts once they may be losing blood.
_SHOCK_INDEX_IS_BENIGN = AllOf(
    lambda age, pulse, sbp: (age < 50) & (pulse < 1.1 * sbp) & (sbp >= 90),
    unless=AnyOf(INJURED, BLEEDING, COLLAPSE, ABDOMINAL_PAIN, PREGNANT, RECENT_BIRTH),
)

FLAGS = (
    Flag("Not alert", NOT_ALERT),
    Flag("Intubated", is_intubated),
    Flag("SpO2 under 90%", HYPOXIC),
    Flag("Needs 50% oxygen or more", lambda fio2: fio2 >= 50),
    Flag("Pulse under 40", lambda pulse: pulse < 40, unless=CHILD),
    Flag("Pulse over 130", lambda pulse: pulse > 130, unless=CHILD),
    Flag("Respiratory rate under 8", lambda respiratory_rate: respiratory_rate < 8, unless=CHILD),
    Flag("Respiratory rate over 30", lambda respiratory_rate: respiratory_rate > 30, unless=CHILD),
    Flag("SBP under 90", HYPOTENSIVE),
    Flag(
        "Shock index 1 or more",
        lambda pulse, sbp: (pulse >= sbp) & (sbp > 0),
        unless=AnyOf(CHILD, _SHOCK_INDEX_IS_BENIGN),
    ),
    Flag("Temperature under 35 °C", lambda temperature: temperature < 35),
    Flag("Temperature 40 °C or more", lambda temperature: temperature >= 40, unless=CHILD),
)

_COMA = AnyOf(
    lambda gcs: gcs <= 8,
    lambda gcs_eye, gcs_verbal, gcs_motor: most_gcs(gcs_eye, gcs_verbal, gcs_motor) <= 8,
)
# Under 13, as confusion alone is common in the old and does not show that the brain is short of blood or oxygen.
OBTUNDED = Check(lambda gcs, avpu: (gcs < 13) | (avpu >= AVPU.codes["V"]))

_LESS_THAN_COMA = ("Not alert", "Unresponsive", "Reduced level of consciousness")
_LESS_THAN_SHOCK = (
    "SBP under 90",
    "Shock index 1 or more",
    "Shock index 1.4 or more, with SBP under 100",
    COMPLAINTS["hypotension"].label,
)
_MILDER_HYPOXIA = ("SpO2 under 90%", COMPLAINTS["hypoxia"].label)

LEVEL_1 = (
    Flag("GCS 8 or less", _COMA, instead_of=(*_LESS_THAN_COMA, "Responds only to pain, or not at all")),
    Flag("Responds only to pain, or not at all", lambda avpu: avpu >= AVPU.codes["P"], instead_of=_LESS_THAN_COMA),
    Flag("SpO2 under 80%", lambda spo2: spo2 < 80, instead_of=(*_MILDER_HYPOXIA, "Low SpO2 with failing breathing")),
    Flag(
        "Low SpO2 with failing breathing",
        HYPOXIC,
        AnyOf(AllOf(lambda respiratory_rate: respiratory_rate > 30, unless=CHILD), OBTUNDED, lambda fio2: fio2 >= 60),
        instead_of=_MILDER_HYPOXIA,
    ),
    Flag(
        "Respiratory rate 40 or more",
        lambda respiratory_rate: respiratory_rate >= 40,
        unless=CHILD,
        instead_of=("Respiratory rate over 30",),
    ),
    Flag(
        "SBP under 80",
        lambda sbp: sbp < 80,
        unless=CHILD,
        instead_of=(*_LESS_THAN_SHOCK, "SBP under 90 with signs of shock"),
    ),
    Flag(
        "SBP under 90 with signs of shock",
        HYPOTENSIVE,
        AnyOf(lambda pulse: (pulse > 110) | (pulse < 50), NOT_ALERT, lambda lactate: lactate >= 4),
        instead_of=_LESS_THAN_SHOCK,
    ),
    Flag(
        "Shock index 1.4 or more, with SBP under 100",
        lambda pulse, sbp: (pulse >= 1.4 * sbp) & (sbp > 0) & (sbp < 100),
        unless=CHILD,
        instead_of=("Shock index 1 or more",),
    ),
    Flag("Pulse 30 or less", lambda pulse: pulse <= 30, unless=CHILD, instead_of=("Pulse under 40",)),
    Flag("Pulse 180 or more", lambda pulse: pulse >= 180, unless=CHILD, instead_of=("Pulse over 130",)),
    Flag("Temperature under 30 °C", lambda temperature: temperature < 30, instead_of=("Temperature under 35 °C",)),
    Flag(
        "Temperature 40 °C or more, and not alert",
        lambda temperature: temperature >= 40,
        OBTUNDED,
        unless=CHILD,
        instead_of=("Temperature 40 °C or more", "Not alert"),
    ),
)
