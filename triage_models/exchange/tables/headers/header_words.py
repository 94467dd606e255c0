"""How registries, REDCap and statisticians name columns, beyond the names in the catalogue.

A pattern without spaces is matched against a header in lower case, without its spaces and punctuation.
"""

import re

_NUMBER = "(no|num|number|nr)"
_ARRIVAL = "(arrival|arrived|arr|admission|admitted|admit|adm|visit|attendance|presentation|encounter|triage|injury)"

BIRTH_DATE = re.compile("(patient|pt)?(dob|born|birthday|(birth|brth)(date|dt|dtc)|date(of)?birth)")
VISIT_DATE = re.compile(
    f"(ed|hospital)?({_ARRIVAL}(date|dt)?(time|at|on)?|date(time)?((of)?{_ARRIVAL})?|doa|intime|timestamp|vsdtc|svstdtc)"
)
PATIENT_ID = re.compile(
    f"id|pid|mrn|usubjid|subjid|inckey|keyed|(patient|pat|pt|subject|participant|person|record|study|case|submission"
    "|encounter|visit|stay|episode|admission|attendance|hadm|incident|registry|trauma|chart|account)"
    f"(id|key|{_NUMBER})|(hospital|nhs|medicalrecord){_NUMBER}|patient|subject|case|csn|uhid|urn"
    "|(patient|pt|subject|participant|study)code"
)
PATIENT_NAME = re.compile("(patient|pt)?(s|full|first|last|sur|family)?name")

UNIT = re.compile(r"(units?|uom)([ ._]*\d+)?", re.IGNORECASE)
UNIT_LIKE = re.compile(r"[^\W_] ?/ ?([^\W\d]?l|mm3|cumm)\b|^/[^\W\d]?l\b|%|°", re.IGNORECASE)
UNIT_OF = re.compile(
    r"(?P<before>.+?)[ _.(]*(units?|uom)\)?|(units?|uom)([ _.(]+(of|for))?[ _.(]+(?P<after>.+?)\)?", re.IGNORECASE
)

_RANK = r"(principal|primary|main|secondary|other|additional|first|second|third|\d+(st|nd|rd|th))?"
_CODE_WORD = "(icd|i10|cm|injury|injuries|[ps]?dx|diag|diagnosis|diagnoses|ecode|ecause|externalcause|codes?)"
_GCS = "(ed)?(gcs|glasgow(coma(scale|score))?)"
PATTERNS = {
    "icd10": re.compile(rf"{_RANK}({_CODE_WORD}\d*)+{_RANK}[a-h]?"),
    "complaint": re.compile(rf"{_RANK}(chief|presenting)?(complaints?|cc|reasonforvisit)\d*"),
    "gcs": re.compile(f"{_GCS}(total|sum)"),
    "gcs_eye": re.compile(f"{_GCS}(eo?|eyes?(opening)?)"),
    "gcs_verbal": re.compile(f"{_GCS}(vr?|verbal(response)?)"),
    "gcs_motor": re.compile(f"{_GCS}(mr?|motor(response)?)"),
}
"""The columns over which one input may be spread: ICD10_2, I10_DX1, Secondary diagnosis 3, Glasgow eye."""

_SITE = "(oral|tympanic|axillary|rectal|temporal)"
LOOSE_NAMES = {
    "sex": re.compile("mf|legalsex"),
    "complaint": re.compile("pc|presentingproblem|cediscomplaint"),
    "triage_level": re.compile("ats|trackingacuity"),
    "ambulance": re.compile(
        "(means|mode|method)(of)?(arrival|transport)|(arrival|transport)(means|mode|method|transport)"
        "|(arrived|brought(in)?)by(ems|ambulance)?|biba|moa"
    ),
    "mechanism": re.compile("causeofinjury|injurycause|traumatype"),
    "temperature": re.compile(f"temp(erature)?{_SITE}|{_SITE}temp(erature)?"),
    "pulse": re.compile("peripheralpulse(rate)?"),
    "spo2": re.compile("(spo2|(o2)?sats?)(on)?(ra|(room)?air)"),
    "on_oxygen": re.compile("(o2|oxygen)(device|delivery(device|method)?|therapy|support)|modeof(o2|oxygen)|airo2"),
    "oxygen_flow": re.compile("(o2|oxygen)l(min)?"),
    "pain_score": re.compile("pain010"),
    "glucose": re.compile("bm|bg|gluc|fsb?g|fsbs|fingerstick(glucose)?|accuchec?k"),
    "lactate": re.compile("lact?|(vbg|abg|venous|arterial|poc)lactate"),
}
"""Such a column is read only if no other holds the input, and all of its first cells are understood."""
PAST_HISTORY = re.compile(r"(?:hx|pmhx?|h/o|history)(?:[ _.:]+of)?[ _.:]+(.+)", re.IGNORECASE)
LASTING = frozenset(
    {"diabetes", "hypertension", "heart_failure", "coronary_disease", "chronic_lung_disease", "chronic_kidney_disease"}
    | {"liver_disease", "cancer", "dementia", "vascular_disease", "hiv", "transplant"}
)
"""A history of one of these is the condition. A history of confusion or of intubation is not."""

SHORT_FORMS = {
    "female": "sex (0=male, 1=female)",
    "male": "sex (0=female, 1=male)",
    "tempc": "temperature (°C)",
    "tempf": "temperature (°F)",
    "sp02": "spo2",
    "popct": "spo2",
    **dict.fromkeys(("sysbp", "bloodpressuresys", "bloodpressuresystolic"), "sbp"),
    **dict.fromkeys(("diabp", "bpdias", "bloodpressuredia", "bloodpressurediastolic"), "dbp"),
    "sexatbirth": "sex",
}

CHECKBOX = re.compile(r"(?P<question>.*?)(\s*\(choice=(?P<label>.+)\)|___(?P<code>.+))", re.DOTALL)
"""REDCap's, in an export of labels and in one of raw data."""
SOMEONE_ELSE = re.compile(r"famil|fhx|relative|mother|father|complication|discharge|outcome", re.IGNORECASE)

ON_ARRIVAL = re.compile(
    r"[(\[]\s*(?:(?:on|at) )?(?:admission|arrival|presentation|triage|ed|initial|first)\s*[)\]]"
    r"|(?<![a-z])(?:(?:on|at|upon|in|of)[ _.]+)?"
    r"(?:admission|admit|adm|arrival|presentation|triage|ed|er|emergency department|initial|first|patient"
    r"|value|result|level|serum|plasma|count|abs|absolute|quant|quantitative)"
    r"(?![a-z])",
    re.IGNORECASE,
)
"""Words that add nothing to a name, as every input is the patient's on arrival."""

GCS_HEADERS = (("e", "v", "m"), ("eye", "verbal", "motor"), ("eyes", "verbal", "motor"))
"""These name the GCS's parts only when all three are there."""

OURS = re.compile("(red_flags|floor_reasons|notes|error)(_original)*")
DESCRIPTION = re.compile(r"(?P<codes>.+?)[ _.-]*(desc|descr|description|title|text|label|name)", re.IGNORECASE)
"""The titles of the codes in another column."""
