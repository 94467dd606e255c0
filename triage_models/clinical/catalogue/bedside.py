"""Who the patient is, and what is measured at the door."""

import re
from collections.abc import Callable
from functools import partial

from triage_models.clinical import units
from triage_models.clinical.ages import plain_age
from triage_models.clinical.complaints import read_complaint
from triage_models.clinical.units import Unit
from triage_models.clinical.variables import Age, Choice, Number, Option, Text, Variable, YesNo

SEX = Choice(
    "sex",
    "Sex",
    (Option("female", "female", ("f", "woman")), Option("male", "male", ("m", "man"))),
    aliases=("gender",),
)
AVPU = Choice(
    "avpu", "AVPU",
    (
        Option("A", "alert", ("awake", "awake and alert", "mentally alert", "alert and oriented")),
        Option("C", "confused", ("confusion", "new confusion", "newly confused", "acute confusion")),
        Option("V", "voice", ("verbal", "to voice", "responds to voice", "responsive to voice", "voice responsive",
                              "responds to verbal stimuli", "responds to verbal stimulus", "verbal stimuli",
                              "rousable to voice", "arousable to voice")),
        Option("P", "pain", ("painful", "to pain", "responds to pain", "responsive to pain", "pain responsive",
                             "responds to painful stimuli", "responds to painful stimulus", "painful stimuli",
                             "rousable to pain", "arousable to pain")),
        Option("U", "unresponsive", ("unconscious", "no response")),
    ),
    worse="higher", aliases=("acvpu", "consciousness", "level of consciousness"), loinc=("67775-7", "80288-4"),
)  # fmt: skip
_TRIAGE_SCALES = ("level", "esi", "ktas", "ctas", "ats", "mts", "category", "cat")
MANCHESTER = {
    **{"red": "1", "orange": "2", "yellow": "3", "green": "4", "blue": "5"},
    **{"immediate": "1", "very urgent": "2", "urgent": "3", "standard": "4", "non-urgent": "5", "non urgent": "5"},
}
"""Read only where that scale is named. On CTAS blue is the most urgent, and on other scales "urgent" is level 2."""
TRIAGE_LEVEL = Choice(
    "triage_level",
    "Triage level",
    tuple(Option(level, level, tuple(f"{scale} {level}" for scale in _TRIAGE_SCALES)) for level in "12345"),
    worse="lower",
    aliases=("triage", "esi", "ktas", "ctas", "acuity", "triage category", "esi level", "manchester triage"),
    loinc=("75636-1", "56839-4", "11283-9"),
    hint="ESI, KTAS or CTAS; 1 is the most urgent",
)
ERA = Choice(
    "era",
    "Era",
    (Option("current", "current", ("today", "now")), Option("pandemic", "pandemic", ("2020-21",))),
    hint="Pandemic is the papers' inpatients of 2020-21, for teaching and for old data",
)


def _gcs_part(text: str) -> str:
    """The points in `E3`, or in `3 - To speech`."""
    points = re.fullmatch(r"\s*[EVM]? ?(\d)(?:[ =:,(-]+[a-z][a-z ,()-]+)?\s*", text, re.IGNORECASE)
    return points[1] if points else text


def _without(remark: str) -> Callable[[str], str]:
    return partial(re.compile(rf"[ ,(]+(?:{remark})\)?\s*$", re.IGNORECASE).sub, "")


_WITHOUT_RHYTHM = _without("(?:ir)?reg(?:ular)?|af|afib|sr|nsr|st|weak|thready|bounding|paced")
_WITHOUT_EFFORT = _without("(?:un)?labou?red|shallow|crying|(?:ir)?reg(?:ular)?")
_WITHOUT_SITE = _without("oral|rectal|axillary|tympanic|temporal|core|ax|pr|po|tymp|ear")
_IN_BOTH_SCALES = re.compile(r"(\d+(?:\.\d)?) ?°?([CF]) ?\((\d+(?:\.\d)?) ?°?(?!\2)[CF]\)")


def _temperature(text: str) -> str:
    """Some records print `101.2 °F (38.4 °C)`. Two that disagree are left to be refused."""
    text = _WITHOUT_SITE(text)
    if both := _IN_BOTH_SCALES.fullmatch(text.strip()):
        celsius, fahrenheit = (both[1], both[3]) if both[2] == "C" else (both[3], both[1])
        if abs((float(fahrenheit) - 32) / 1.8 - float(celsius)) < 0.15:
            return f"{both[1]} °{both[2]}"
    return text


# fmt: off
VARIABLES: tuple[Variable, ...] = (
    Age("age", "Age", units.YEARS, (0, 120), (18, 90), worse="higher", shorthand=plain_age, aliases=("age years",),
        loinc=("30525-0",)),
    SEX,
    Number("bmi", "BMI", (Unit("kg/m²"),), (8, 150), (18.5, 30), 1, aliases=("body mass index",), loinc=("39156-5",)),
    Number("temperature", "Temperature", units.DEGREES, (12, 47), (36.1, 37.5), 1, worse="unusual", conventional="°F",
           shorthand=_temperature, aliases=("temp", "body temperature", "body temp"),
           loinc=("8310-5", "8331-1", "8328-7", "8332-9", "8333-7", "8329-5", "75539-7", "76011-6")),
    Number("pulse", "Pulse", units.PER_MINUTE, (0, 320), (60, 90), worse="unusual",
           needs_a_pulse=True,
           shorthand=_WITHOUT_RHYTHM, aliases=("hr", "heart rate", "pulse rate"), loinc=("8867-4", "8889-8", "8893-0")),
    Number("respiratory_rate", "Respiratory rate", units.PER_MINUTE, (0, 120), (12, 20), worse="unusual",
           shorthand=_WITHOUT_EFFORT,
           aliases=("rr", "resp", "resps", "resp rate", "respirations"), loinc=("9279-1",)),
    Number("sbp", "SBP", units.MMHG, (0, 330), (110, 140), worse="unusual",
           needs_a_pulse=True,
           aliases=("systolic", "systolic bp", "systolic blood pressure", "sys bp", "bp sys", "bp systolic"),
           loinc=("8480-6", "8459-0", "8460-8", "8461-6", "76215-3", "76534-7")),
    Number("dbp", "DBP", units.MMHG, (0, 230), (60, 90), worse="unusual",
           aliases=("diastolic", "diastolic bp", "diastolic blood pressure", "dia bp", "bp dia", "bp diastolic"),
           loinc=("8462-4", "8453-3", "8454-1", "8455-8", "76213-8", "76535-4")),
    Number("spo2", "SpO2", units.PERCENT, (10, 100), (95, 100), worse="lower", zero_is_unrecordable=True,
           needs_a_pulse=True,
           aliases=("sats", "sat", "o2 sat", "o2 sats", "sao2", "saturation", "oxygen saturation",
                    "pulse oximetry", "pulse ox"),
           loinc=("59408-5", "2708-6", "59417-6", "59410-1")),
    YesNo("on_oxygen", "On oxygen", worse="higher", aliases=("on o2", "supplemental oxygen", "supplemental o2")),
    Number("fio2", "FiO2", units.PERCENT, (21, 100), (21, 40), worse="higher", hint="Air is 21", bare_fractions=True,
           aliases=("inspired oxygen",),
           loinc=("3150-0", "19994-3", "19995-0", "19996-8")),
    Number("oxygen_flow", "Oxygen flow", units.FLOW, (0, 80), (0, 0), 1, worse="higher", hint="Air is 0",
           aliases=("o2 flow", "o2 flow rate", "oxygen flow rate", "o2 lpm"), loinc=("3151-8",)),
    Number("gcs", "GCS", units.GCS_POINTS, (3, 15), (15, 15), whole=True, worse="lower",
           aliases=("gcs total", "glasgow", "glasgow coma scale", "glasgow coma score", "total gcs", "gcs score",
                    "gcs sum"),
           loinc=("9269-2",)),
    Number("gcs_eye", "GCS eye", units.POINTS, (1, 4), (4, 4), whole=True, worse="lower", loinc=("9267-6",),
           shorthand=_gcs_part,
           aliases=("gcs e", "gcs eyes", "eye opening", "gcs eye opening", "eye response", "best eye response")),
    Number("gcs_verbal", "GCS verbal", units.POINTS, (1, 5), (5, 5), whole=True, worse="lower", loinc=("9270-0",),
           shorthand=_gcs_part,
           aliases=("gcs v", "verbal response", "gcs verbal response", "best verbal response")),
    Number("gcs_motor", "GCS motor", units.POINTS, (1, 6), (6, 6), whole=True, worse="lower", loinc=("9268-4",),
           shorthand=_gcs_part,
           aliases=("gcs m", "motor response", "gcs motor response", "best motor response")),
    AVPU,
    Number("pain_score", "Pain score", units.OUT_OF_TEN, (0, 10), (0, 10), worse="higher",
           aliases=("pain scale", "pain severity", "nrs pain", "pain nrs"), loinc=("72514-3", "38208-5")),
    TRIAGE_LEVEL,
    YesNo("ambulance", "Came by ambulance", worse="higher", aliases=("ems", "by ambulance", "ambulance arrival")),
    Text("complaint", "Complaint", read_complaint,
         loinc=("8661-1", "10154-3", "29299-5", "46239-0"),
         aliases=("chief complaint", "presenting complaint", "reason for visit")),
    ERA,

    Number("temperature_max_24h", "Highest temperature in 24 h", units.DEGREES, (12, 47), (36.1, 37.5), 1,
           worse="unusual", conventional="°F"),
    Number("pulse_max_24h", "Highest pulse in 24 h", units.PER_MINUTE, (0, 320), (60, 90), worse="unusual"),
    Number("respiratory_rate_max_24h", "Highest respiratory rate in 24 h", units.PER_MINUTE, (0, 120), (12, 20),
           worse="unusual"),
    Number("spo2_min_24h", "Lowest SpO2 in 24 h", units.PERCENT, (10, 100), (95, 100), worse="lower"),

    # Context that no cohort records: it changes flags, scores and notes.
    YesNo("pregnant", "Pregnant", aliases=("pregnancy",), loinc=("82810-3", "11449-6", "2106-3", "2118-8")),
    YesNo("anticoagulated", "On anticoagulants", aliases=("anticoagulant", "anticoagulants", "anticoagulation")),
    YesNo("intubated", "Intubated"),
    YesNo("hypercapnic", "Hypercapnic failure", hint="Selects SpO2 scale 2 of NEWS2"),
    YesNo("home_oxygen", "Home oxygen"),
    YesNo("oxygen_above_usual", "Above usual home flow"),
)
# fmt: on
