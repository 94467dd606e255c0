"""Who the patient is, and what is measured at the door."""

import re

from triage_models.clinical import units
from triage_models.clinical.complaints import read_complaint
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import Choice, Number, Option, Text, Variable, YesNo

SEX = Choice(
    "sex",
    "Sex",
    (Option("female", "female", ("f", "woman")), Option("male", "male", ("m", "man"))),
    aliases=("gender",),
)
AVPU = Choice(
    "avpu", "AVPU",
    (
        Option("A", "alert"),
        Option("C", "confused", ("confusion", "new confusion")),
        Option("V", "voice", ("verbal",)),
        Option("P", "pain", ("painful",)),
        Option("U", "unresponsive",),
    ),
    worse="higher", aliases=("acvpu", "consciousness"), loinc=("67775-7",),
)  # fmt: skip
_TRIAGE_SCALES = ("level", "esi", "ktas", "ctas")
TRIAGE_LEVEL = Choice(
    "triage_level",
    "Triage level",
    tuple(Option(level, level, tuple(f"{scale} {level}" for scale in _TRIAGE_SCALES)) for level in "12345"),
    worse="lower",
    aliases=("triage", "esi", "ktas", "ctas", "acuity"),
    loinc=("75636-1",),
    hint="ESI, KTAS or CTAS; 1 is the most urgent",
)


def _gcs_total(text: str) -> str:
    parts = re.fullmatch(r"\s*E ?([1-4])[ ,+]*V ?([1-5])[ ,+]*M ?([1-6])\s*", text, re.IGNORECASE)
    return str(sum(map(int, parts.groups()))) if parts else text


# fmt: off
VARIABLES: tuple[Variable, ...] = (
    Number("age", "Age", units.YEARS, (0, 120), (18, 90), worse="higher", aliases=("age years",), loinc=("30525-0",)),
    SEX,
    Number("bmi", "BMI", (Unit("kg/m²"),), (8, 150), (18.5, 30), 1, aliases=("body mass index",), loinc=("39156-5",)),
    Number("temperature", "Temperature", units.DEGREES, (12, 47), (36.1, 37.5), 1, worse="unusual", conventional="°F",
           aliases=("temp", "body temperature", "body temp"), loinc=("8310-5", "8331-1")),
    Number("pulse", "Pulse", units.PER_MINUTE, (0, 320), (60, 90), worse="unusual",
           aliases=("hr", "heart rate", "pulse rate"), loinc=("8867-4",)),
    Number("respiratory_rate", "Respiratory rate", units.PER_MINUTE, (0, 120), (12, 20), worse="unusual",
           aliases=("rr", "resp", "resps", "resp rate", "respirations"), loinc=("9279-1",)),
    Number("sbp", "SBP", units.MMHG, (0, 330), (110, 140), worse="unusual",
           aliases=("systolic", "systolic bp", "systolic blood pressure", "sys bp", "bp sys", "bp systolic"),
           loinc=("8480-6",)),
    Number("dbp", "DBP", units.MMHG, (0, 230), (60, 90), worse="unusual",
           aliases=("diastolic", "diastolic bp", "diastolic blood pressure", "dia bp", "bp dia", "bp diastolic"),
           loinc=("8462-4",)),
    Number("spo2", "SpO2", units.PERCENT, (10, 100), (95, 100), worse="lower", zero_is_unrecordable=True,
           aliases=("sats", "sat", "o2 sat", "o2 sats", "sao2", "saturation", "oxygen saturation"),
           loinc=("59408-5", "2708-6")),
    YesNo("on_oxygen", "On oxygen", worse="higher", aliases=("on o2", "supplemental oxygen", "supplemental o2")),
    Number("fio2", "FiO2", units.PERCENT, (21, 100), (21, 40), worse="higher", hint="Air is 21",
           aliases=("inspired oxygen",), loinc=("3150-0",)),
    Number("gcs", "GCS", units.GCS_POINTS, (3, 15), (15, 15), whole=True, worse="lower", shorthand=_gcs_total,
           aliases=("gcs total", "glasgow", "glasgow coma scale", "glasgow coma score"), loinc=("9269-2",)),
    AVPU,
    TRIAGE_LEVEL,
    YesNo("ambulance", "Came by ambulance", worse="higher", aliases=("ems", "by ambulance", "ambulance arrival")),
    Text("complaint", "Complaint", read_complaint, loinc=("8661-1",),
         aliases=("chief complaint", "presenting complaint", "reason for visit")),

    Number("temperature_max_24h", "Highest temperature in 24 h", units.DEGREES, (12, 47), (36.1, 37.5), 1,
           worse="unusual", conventional="°F"),
    Number("pulse_max_24h", "Highest pulse in 24 h", units.PER_MINUTE, (0, 320), (60, 90), worse="unusual"),
    Number("respiratory_rate_max_24h", "Highest respiratory rate in 24 h", units.PER_MINUTE, (0, 120), (12, 20),
           worse="unusual"),
    Number("spo2_min_24h", "Lowest SpO2 in 24 h", units.PERCENT, (10, 100), (95, 100), worse="lower"),

    # Context that no cohort records: it changes flags, scores and notes.
    YesNo("pregnant", "Pregnant", aliases=("pregnancy",)),
    YesNo("anticoagulated", "On anticoagulants", aliases=("anticoagulant", "anticoagulants", "anticoagulation")),
    YesNo("intubated", "Intubated"),
    YesNo("hypercapnic", "Hypercapnic failure", hint="Selects SpO2 scale 2 of NEWS2"),
    YesNo("home_oxygen", "Home oxygen"),
    YesNo("oxygen_above_usual", "Above usual home flow"),
)
# fmt: on
