"""Injuries and long-term conditions. One that the record does not list is unknown, never "no"."""

import re

from triage_models.clinical.icd10 import read_codes
from triage_models.errors import InputError
from triage_models.exchange.fhir.record import Unusable, Used
from triage_models.exchange.fhir.resources import SNOMED, Condition
from triage_models.exchange.fhir.times import WINDOWS, Clock

ICD10_SYSTEMS = (
    "http://hl7.org/fhir/sid/icd-10",
    "http://fhir.de/CodeSystem/bfarm/icd-10-gm",
    "urn:oid:2.16.840.1.113883.6.90",
)

# For each input: how its undotted ICD-10 codes start, and its commonest SNOMED CT concepts.
CONDITIONS = {
    "diabetes": (r"E1[0-4]|E0[89]", "73211009 44054006 46635009"),
    "hypertension": (r"I1[0-35]", "38341003 59621000"),
    "heart_failure": (r"I50|I110|I13[02]", "84114007 42343007 88805009"),
    "coronary_disease": (r"I2[0-25]", "53741008 414545008 22298006 399211009"),
    "chronic_lung_disease": (r"J4[1-47]|J84", "13645005 87433001 185086009"),
    "chronic_kidney_disease": (r"N18|I1[23]|Z992", "709044004 431855005 431856006 433144002 431857002 46177005"),
    "liver_disease": (r"K7[034]|K721|B18", "19943007 328383001"),
    # C44 is skin cancer other than melanoma, which comorbidity indices leave out.
    "cancer": (r"C(?!44)", "363346000 254837009 254637007 363406005 399068003"),
    "dementia": (r"F0[0-3]|G30", "52448006 26929004"),
    "neurological_disease": (r"I6[0-49]|G122|G20|G35|G8[0-2]", "230690007 49049000 24700007"),
    "connective_tissue_disease": (r"M0[56]|M3[2-4]|M35[013]", "69896004 55464009"),
    "vascular_disease": (r"I702|I739", "400047006"),
    "hiv": (r"B2[0-4]|Z21", "86406008"),
    # E66.3 is overweight.
    "obesity": (r"E66(?!3)", "414916001 162864005"),
    # The input is severe asthma, which only ICD-10-CM tells from the rest.
    "asthma": (r"J455", "370221004"),
    "thromboembolic_disease": (r"I26|I80[12]|I82", "59282003 128053003"),
    "immunosuppressed": (r"D8[0-4]", "234532001"),
    "chronic_steroids": (r"Z7952", ""),
    "transplant": (r"Z94[0-4]", ""),
    "smoker": (r"F172[01]|F172$|Z720", "77176002 449868002"),
    "dyslipidemia": (r"E78[0-5]", "55822004 370992007"),
    "anticoagulated": (r"Z7901|Z921$", ""),
    "home_oxygen": (r"Z9981", ""),
    "pregnant": (r"Z33(?!2)|Z34|Z3A|O09", "77386006 72892002"),
}
_UNTRUE = ("refuted", "entered-in-error", "differential")
_OVER = ("inactive", "remission", "resolved")
# ICD-10-CM's seventh character: A, B and C are the first encounter.
_FOLLOW_UP = re.compile(r"[ST].{5}[D-S]")


def inputs_of(condition: Condition) -> dict[str, str]:
    """The text that this condition gives each input."""
    icd10 = [code.strip().upper() for code in condition.code.codes(*ICD10_SYSTEMS)]
    snomed = set(condition.code.codes(SNOMED))
    found = {
        name: "yes"
        for name, (start, concepts) in CONDITIONS.items()
        if snomed.intersection(concepts.split()) or any(re.match(start, code.replace(".", "")) for code in icd10)
    }
    if injury := next((code for code in icd10 if code.startswith(("S", "T"))), None):
        found["icd10"] = injury
    if not found:
        raise Unusable("it has no code of an injury (ICD-10) or of a condition that is an input.")
    return found


def current(condition: Condition, name: str, text: str, source: str, clock: Clock) -> Used:
    """The input, if the condition is true at the time of the assessment."""
    for status in condition.verification_status.codes():
        if status in _UNTRUE:
            raise Unusable(f"its verification status is {status}.")
    _check_not_over(condition, clock)
    onset = condition.onset_date_time or condition.onset_period.start
    when = onset or condition.recorded_date
    if name not in WINDOWS:
        return Used(name, text, source, clock.past(when) if when else None)
    if not onset and (condition.onset_age or condition.onset_range or condition.onset_string):
        raise Unusable("its onset is not a date, so it may be old.")
    if name == "icd10":
        _check_injury(text)
    # With no date at all it counts: leaving an injury out would lower the risk.
    return Used(name, text, source, clock.recent(when, name) if when else None)


def _check_not_over(condition: Condition, clock: Clock) -> None:
    if ended := condition.abatement_date_time or condition.abatement_period.end or condition.abatement_period.start:
        if clock.start_of(ended) <= clock.at:
            raise Unusable("it ended before the assessment time.")
    elif status := next((status for status in condition.clinical_status.codes() if status in _OVER), None):
        raise Unusable(f"its clinical status is {status}.")
    elif condition.abatement_age or condition.abatement_range or condition.abatement_string:
        raise Unusable("it has ended.")


def _check_injury(code: str) -> None:
    if _FOLLOW_UP.fullmatch(code.replace(".", "")):
        raise Unusable(f"{code} is the follow-up or sequela of an old injury.")
    try:
        read_codes(code)
    except InputError as error:
        raise Unusable(str(error)) from None
