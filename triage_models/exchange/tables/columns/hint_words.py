"""Words in a header that raise or settle a doubt about a column that is not read."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ANTICOAGULANTS = "warfarin coumadin apixaban rivaroxaban dabigatran edoxaban eliquis xarelto pradaxa"
HINTS = {
    "sbp": "bp nibp bloodpressure sys syst sysbp map",
    "dbp": "dia diast diabp",
    "pulse": "bpm heartbeat",
    "spo2": "oximetry pox",
    "on_oxygen": "o2 oxygen roomair respsupport respiratorysupport hfnc",
    "respiratory_rate": "respiratory respiration breathing",
    "gcs": "coma motor verbal",
    "avpu": "loc conscious mentalstatus responsiveness unconscious unresponsive alert neuro",
    "pain_score": "pain",
    "lymphocytes": "lym ly",
    "neutrophils": "neu",
    "coronary_disease": "heartdisease cardiacdisease cardiovascular chd",
    "chronic_lung_disease": "pulmonarydisease",
    "anticoagulated": f"anticoag oac doac noac bloodthinner bloodthinners thinner thinners {_ANTICOAGULANTS}",
    "pregnant": "preg gestation gravid",
    "intubated": "intubation rsi ett ventilation ventilated",
    "immunosuppressed": "immunocompromised immunodeficiency neutropenic neutropenia",
    "heart_failure": "ccf",
    "triage_level": "mts ats jtas retts severityindex priority urgency",
    "ldh": "ld",
    "wbc": "tlc leuk",
    "glucose": "sugar bm cbg rbs bsl bgl rbg fbg fbs cbs bgm smbg dxt dstick gluc glucometer",
    "lactate": "lac clac lactic",
    "platelets": "thrombocytes",
    "creatinine": "crea scr",
    "d_dimer": "dimer ddim",
    "procalcitonin": "pct",
    "troponin": "trop tni tnt hstni hstnt",
    "xray_infiltrates": "cxr xray",
    "icd10": "injury injuries diagnosis diagnoses dx ais icd9 tbsa burn",
    "complaint": "symptom symptoms complaints presentation triagenote triagenotes reason problem arrest",
}
"""Words that suggest an input, and are too vague to read a column by."""
WHOLE_HEADERS = {
    "temperature": "t",
    "pulse": "p pr",
    "respiratory_rate": "r",
    "oxygen_flow": "flow flowrate flowlmin lpm lmin liters litres",
    "avpu": "mental",
    "intubated": "vent",
    "pain_score": "nrs vas",
    "glucose": "bs hgt",
    "lactate": "la",
    "care_home": "snf ltc racf nhresident",
}
"""Likewise, but only with no other word."""
GRADES = ("category", "cat", "level", "tc")
"""Whole headers that suggest a triage level only over the numbers 1 to 5."""
ANTICOAGULANT = re.compile(_ANTICOAGULANTS.replace(" ", "|"), re.IGNORECASE)
CONDITIONS = re.compile(r"comorb|pmh|medicalhistory|pasthistory|conditions|riskfactors")

INJURY_WORDS = re.compile(
    r"injur|trauma|fractur|wound|lacerat|contus|concuss|burn|disloc|amputat|rupture|subdural|[ae]mato|thorax|stab\b"
    r"|verletz|fraktur|blessure|letsel|травм",
    re.IGNORECASE,
)

NOT_A_VALUE = _words("id biu missing imputed complete completed poa los contribution original mortality death")
"""A header with one of these words says something about an input, and does not hold one."""
ABOUT_A_VALUE = re.compile(
    r"^(date|time|datetime|dt|units?|place|door to)\b"
    r"|(?<!by )(?<!for )\b(date|time|datetime|dt|units?|floor|nurse|rn|doctor|physician|provider|wait|agency|service"
    r"|county|city|zip|postcode|year|cent(re|er)( level)?|available|ordered|requested|consult|referral|consent)"
    r"( (h|hr|hrs|hours|min|mins|minutes|days|\d+))?$"
    r"|\b(ventilat\w+|oxygen)( free)? (days|hours)$|^(days|hours|duration) (on|of) (mechanical|ventilat|oxygen)"
    r"|\breason for (exclu|delay|withdraw|discharge)|\b(exclusion|delay|discharge) reason"
    r"|\b(hb ?a 1 c|creatine kinase|trauma alert)\b"
)
"""Likewise "Time of injury", "Triage nurse" and "Ventilator days", but not "GCS at time of arrival"."""
A_COUNT = _words("n no number count index")
"""Numbers under such a header are no list: "Number of injuries", "Comorbidity index"."""
WORKED_OUT = _words(
    "log ln sqrt sq squared z std scaled centred centered num decade tertile quintile decile map pulsepressure"
)
"""Such a column adds nothing to the input that it was worked out from, where that has a column too."""
NOT_A_NUMBER = _words(
    "site method device source route type flag group band cat category quartile size position "
    "corpuscular volume width glycated urine csf clearance transfused uln lln"
)
"""Likewise, but only of a number: "O2 device" does say who is on oxygen."""
FREE_TEXT = _words(
    "comment comments note notes history hpi narrative description details remarks findings impression exam "
    "examination assessment ct imaging vitals obs observations"
)
PLACE_OR_PERSON = _words(
    "ward bed bay specialty department destination disposition doctor clinician nurse surname initials instrument"
)
"""A header that ends in one of these is believed, whatever its cells look like: bed S12.1, or the Cancer ward."""
NAMES_A_TEST = _words("test tests lab analyte assay component parameter item measure measurement variable observation")
"""Under another header, a cell may name one measurement by chance: Sat, the Resp team, the city of Brescia."""
NO_IS_THE_FINDING = _words("alert conscious responsive air loc breathing")
"""Under other headers, a column that is not read costs nothing where it says no."""

OF_THE_RECORD = _words(
    "date time wait room floor nurse doctor staff centre center "
    "no nr num number row index key code record case patient subject visit study site hospital ward bed bay zone area "
    "region district county state zip postcode year month week day days hour hours min mins minutes duration delay "
    "stay length count total score risk probability percent rank decile cost charge charges bill fee price income "
    "distance km miles outcome discharge disposition visits admissions dose doses ml volume drg "
    "unit units station clinic facility provider team amount followup survival split fold siteid hospid payor "
    "discwt agegrp agecat"
)
OTHER_MEASUREMENTS = _words(
    "weight wt kg lb lbs height ht cm waist gestational sodium na potassium k chloride cl bicarbonate bicarb hco co "
    "calcium magnesium mg phosphate anion bilirubin bili ast alp ggt ck cpk amylase lipase egfr gfr inr ptt aptt "
    "esr bnp il hct haematocrit hematocrit mcv mch mchc rdw mpv rbc cholesterol ldl hdl triglycerides hba alcohol "
    "ethanol qtc qrs ef lvef news mews pews sofa qsofa apache saps curb charlson apgar elixhauser niss rts triss nihss "
    "etoh bac barthel karnofsky braden waterlow mmse moca fim bsa ca ua tg tc tsh pth psa ig pdw be ag iga igg igm "
    "pcv osm folate"
)
SOMETHING_ELSE = NOT_A_VALUE | OF_THE_RECORD | OTHER_MEASUREMENTS
"""Numbers under such a header are not taken for a vital sign, however well they would suit one."""
