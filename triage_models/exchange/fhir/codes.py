"""Which input an observation is: by its standard codes, or failing those, by its name."""

import re
from collections.abc import Mapping
from functools import lru_cache

from triage_models.clinical.catalogue import VARIABLES, find_variable
from triage_models.exchange.fhir.datatypes import LOINC, SNOMED, Concept, is_system

PANELS = ("85354-9", "55284-4")
SBP, DBP = "8480-6", "8462-4"
D_DIMER_DDU = ("48066-5", "48058-2", "91556-1")
LDH_FROM_PYRUVATE = "14805-6"
GESTATIONAL_AGE = frozenset({"11884-4", "18185-9"})
# With the date of delivery.
_OF_A_PREGNANCY = GESTATIONAL_AGE | {"11778-8"}

# The same quantities as the catalogue's codes, by another method or from another vessel.
_OTHER_METHODS = {
    "pulse": "76282-3",
    "respiratory_rate": "76270-8 76171-8",
    "temperature": "60834-9 60836-4 60838-0 76278-1",
    "wbc": "804-5",
    "neutrophils": "753-4",
    "lymphocytes": "732-8",
    "platelets": "778-1",
    "hemoglobin": "14775-1 30352-9",
    "glucose": "2340-8 72516-8 41651-1 39481-7 41652-9 39480-9 51596-5 74774-1 77135-2 1558-6 14771-0",
    "lactate": "19239-3 30242-2 59032-3",
    "ferritin": "20567-4",
    "fibrinogen": "48664-7",
    "troponin": "6597-9",
    "albumin": "2862-1",
    "d_dimer": " ".join(D_DIMER_DDU),
    "ldh": LDH_FROM_PYRUVATE,
}
INPUT_OF: Mapping[str, str] = {
    **{code: variable.name for variable in VARIABLES.values() for code in variable.loinc},
    **{code: name for name, codes in _OTHER_METHODS.items() for code in codes.split()},
}

# British and Nordic records often use SNOMED CT alone.
_SNOMED_OF = {
    "8867-4": "364075005 78564009",
    "9279-1": "86290005",
    PANELS[0]: "75367002 163020007",
    SBP: "271649006 72313002",
    DBP: "271650006 1091811000000102",
    "8310-5": "386725007 276885007",
    "59408-5": "431314004 103228002",
    "2708-6": "442476006",
    "3151-8": "427081008",
    "3150-0": "250774007",
    "9269-2": "248241002",
    "9267-6": "281395000",
    "9270-0": "281397008",
    "9268-4": "281396004",
    "67775-7": "1104441000000107 6942003",
    "39156-5": "60621009",
    "6690-2": "1022541000000102",
    "751-8": "1022551000000104",
    "731-0": "1022581000000105",
    "777-3": "1022651000000100",
    "718-7": "1022431000000105",
    "15074-8": "997671000000106 1010671000000102 434912009",
    "1988-5": "1001371000000100",
    "14682-9": "1000731000000107",
    "22664-7": "1000951000000103",
}
LOINC_OF_SNOMED = {concept: code for code, concepts in _SNOMED_OF.items() for concept in concepts.split()}

# Results that have no field but can raise a flag, as they are charted: their codes, and their other names.
_UNSCORED = {
    "INR": ("6301-6 34714-6 165581004", r"\binr\b|international normali"),
    "potassium": ("2823-3 6298-4 1000651000000109", r"potass|kalium"),
    "sodium": ("2951-2 2947-0 1000661000000107", r"sodi[uo]|natrium"),
    "calcium": ("17861-6 49765-1", r"^[ck]al[cz]ium"),
    "ketones": ("", r"(blood|capillary) ketone|ketones? .*blood|hydroxybutyr"),
    "pH": ("2746-6 11558-4", r"\bph\b.*venous|venous.*\bph\b"),
    "HR": ("", r"ventricular rate"),
    "MAP": ("8478-0 76214-6", r"\bmap\b|mean (arterial|blood)"),
    "NEWS2": ("1104051000000101", r"\b[mnp]?ews2?\b|early warning"),
}
# The rest of the usual panels. Any other code that comes without a name could be an input.
_BLOOD_COUNT = "789-8 26453-1 4544-3 20570-8 787-2 30428-7 785-6 786-4 788-0 21000-5 30385-9 32207-3 32623-1"
_CHEMISTRY = (
    "2075-0 2069-3 2028-9 20565-8 1963-8 1960-4 14627-4 33037-3 19123-9 2777-1 1920-8 1975-2 14631-6 6768-6 2324-2"
    " 10834-0 3040-3 2157-6 33914-3 62238-1 4548-4 2093-3 2571-8 2085-9 18262-6 3016-3 30934-4 33762-6 3173-2 14979-9"
)
_URINE = "5792-7 5797-6 5803-2 5804-0 5811-5 5821-4 13945-1"
_BODY = "29463-7 3141-9 8302-2 9843-4 8289-1 59576-9 77606-2 2021-4 2705-2"
NO_INPUT = frozenset(f"{_BLOOD_COUNT} {_CHEMISTRY} {_URINE} {_BODY}".split())

# Another specimen or person, or an aim.
_OF_SOMETHING_ELSE = re.compile(
    r"\burin|\bua\b|spinal|\bcsf\b|liquor|fluid|stool|marrow|fo?etal|\b(goal|target|alarm)\b(?!:? \d)"
)
_NAMED_AFTER_AN_INPUT = re.compile(
    r"venous.*sat|sat.*venous|\bsize\b|clearance|ratio\b|percentile|filtration|egfr|a1c|glyc[ao]\w+ h|corpuscular"
    r"|distribution|(carboxy|met|oxy)ha?emo|immature|\bbands?\b|atypical|variant|kinase|globulin|prealbumin|/ ?creat"
    r"|pulse pressure|variab|\bmean\b|[hk]oos|past week|visual|\biron|weight|etco2|end.tidal|birth|apgar|sofa"
    r"|atrial rate|average gluc"
)
_AFTER_THE_ANALYTE = re.compile(r"[\[(,.:]|--| - | (?:in|by|level|lvl|poc|monitored)\b", re.IGNORECASE)
_OF_THE_WHITE_CELLS = re.compile(r"(/| per) ?(100 ?)?(wbc|leu[ck]o|white).*", re.IGNORECASE)
# Stems that English, German and the Romance languages share. The first that matches wins.
_STEMS = {
    "dbp": r"diastol",
    "sbp": r"\b(ni|a)?bp\b|blood pressure|s[yi]stol|blutdruck|(tension|presi.n|press.o) art|mdc_press_bld",
    "spo2": r"s[ap]o2|oxim|oxym|(o2|ox[iy]g.ne?o?).sat|sat\w*.(de |en )?(o2|ox)|s.ttigung",
    "pulse": r"heart.rate|puls|frequen\w* cardia|frecuencia card|fr.quence card",
    "respiratory_rate": r"resp\w*.rate|breathing rate|atemfreq|fr.[cq]uen\w* resp",
    "temperature": r"temp.ratur|\btemp\b",
    "fio2": r"fio2|inspired o",
    "oxygen_flow": r"(o2|oxygen) (flow|lit|l/|lpm)|^flow( rate)? \(l|sauerstofffluss",
    "on_oxygen": r"(o2|oxygen) (device|therapy|delivery)|sauerstoffgabe",
    "intubated": r"ventilat\w+ mode|\bpeep\b",
    "gcs": r"glasgow|\bgcs\b",
    "avpu": r"(?<!loss of )consciousness|ac?vpu|bewusstsein",
    "triage_level": r"triage (level|categ|score|scale|prio)|(triage|patient|tracking|\bed) acuity|manchester triage"
    r"|\b(esi|ctas|ktas)\b",
    "pregnant": r"gestational age|delivery date|schwangerschaft",
    "neutrophils": r"neutro(ph|f)",
    "lymphocytes": r"l[yi]m(ph|f)o[cz]",
    "wbc": r"leu[ck]o[cz]|white (blood )?cell|\bwbc\b",
    "platelets": r"platelet count|thrombo[cz]yt|plaquet",
    "hemoglobin": r"h(a?e|[äé])moglobin",
    "crp": r"c.rea[ck]tive|\bcrp\b",
    "ldh": r"la[ck]tat\w*.?d.h[yi]dro|\bldh\b",
    "lactate": r"la[ck]tat|lactic|^c?lact?(\W+(ven|art|poc)|$)",
    "glucose": r"glu[ck]o[sm]|blood sugar|blutzucker|glyc.mie|finger.?stick|accu.?che|\b(fsb[gs]|cbg|bgl|bsl)\b",
    "creatinine": r"[ck]r.atinin",
    "urea": r"\bur.[ae]\b|harnstoff",
    "d_dimer": r"d.?dim.r",
    "procalcitonin": r"pro[ck]al[cz]itonin",
    **{name: name for name in ("troponin", "ferritin", "fibrinogen", "albumin")},
}


def loinc_codes(concept: Concept) -> list[str]:
    """Every code of an input, or of a blood pressure panel."""
    return [*dict.fromkeys(code for each in concept.coding if (code := _known_code(each.system, each.code)))]


@lru_cache(maxsize=4096)
def _known_code(system: str, code: str) -> str | None:
    code = code.strip()
    if is_system(system, SNOMED):
        return LOINC_OF_SNOMED.get(code)
    return code if is_system(system, LOINC) and (code in INPUT_OF or code in PANELS) else None


# A record asks these of the same few tests again and again.
@lru_cache(maxsize=4096)
def unscored_name(concept: Concept) -> str:
    """ "INR", if it is one of the results that have no field but can raise a flag."""
    given, names = set(concept.codes(LOINC, SNOMED)), "\n".join(concept.names).lower()
    is_another = _OF_SOMETHING_ELSE.search(names) or re.search(r"\bdose|infusion|intake|airway", names)
    for name, (codes, words) in _UNSCORED.items():
        if given.intersection(codes.split()) or (re.search(words, names) and not is_another):
            return name
    return ""


@lru_cache(maxsize=4096)
def is_no_input(concept: Concept) -> bool:
    """Whether its code or its name shows that."""
    names = "\n".join(concept.names).lower()
    is_named_so = _OF_SOMETHING_ELSE.search(names) or _NAMED_AFTER_AN_INPUT.search(names)
    return bool(is_named_so or NO_INPUT.intersection(concept.codes(LOINC)) or unscored_name(concept))


@lru_cache(maxsize=4096)
def lookalike(concept: Concept) -> str | None:
    """The input that it seems to be, for an observation without a known code."""
    if is_no_input(concept):
        return None
    # A LOINC code under another system's name may well be that code.
    coded = ("pregnant" if code in _OF_A_PREGNANCY else INPUT_OF.get(code) for code in concept.codes())
    return next(filter(None, (*coded, *map(input_called, concept.names))), None)


@lru_cache(maxsize=4096)
def input_called(name: str) -> str | None:
    # "Nucleated red cells/100 WBC" is no white count.
    name = _OF_THE_WHITE_CELLS.sub("", name)
    variable = find_variable(name) or find_variable(_AFTER_THE_ANALYTE.split(name)[0])
    # "Cough" or "Diabetes" is more often a question on some form than a finding.
    if variable and (variable.loinc or variable.name in ("on_oxygen", "mechanism")):
        return None if variable.name == "age" else variable.name
    return next((each for each, stems in _STEMS.items() if re.search(stems, name.lower())), None)
