"""What a record's own words seem to say, where no code says it. These patterns are model-labelled."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import filterfalse
from textwrap import wrap

from triage_models.clinical.catalogue import VARIABLES, find_variable
from triage_models.clinical.complaints import MAX_LENGTH, affirmed_text, read_complaint
from triage_models.clinical.patient import read_patient
from triage_models.clinical.variables import YesNo

ANTICOAGULANTS = (
    r"warfarin|coumadin|jantoven|marevan|coumarol|sintrom|phenprocoumon|marcumar|falithrom|xaban|eliquis|xarelto"
    r"|lixiana|savaysa|dabigatran|pradaxa"
)
VASOPRESSORS = (
    r"nor(epinephrin|adrenalin)(?!e? re.?uptake)|levophed|arterenol|(vaso|argi)pressin|metaraminol"
    r"|do(p|but)amine?\b(?! a(nta)?gon)"
)
_PATTERNS = {
    "icd10": r"(?<!kidney )(?<!pressure )injur|(?<!non)(?<!non-)(?<!\ba)trauma(?!tic stress)|fra[ck]tur|\bfx\b"
    r"|lacerat|[ck]ontusion|wound|\bburns?\b|concussion|dislocat|sprain|amputat|crush(?!ing$)|ruptur|\bstab(bed)?\b|gunshot"
    r"|h(a?e|[äé])matom|subdural|[ea](pi|xtra)dural|subarachnoid|(pneumo|ha?emo)thorax|flail|tamponade"
    r"|(?<!normal )intracranial"
    r"|\b(sdh|edh|sah|tbi|sht|gsw)\b|poison|overdose|drown|hanging|anaphyla|cardiac arrest|\bshock\b"
    r"|verletzung|(?<=[zrn])riss\b|blutung|verbrennung|quetsch|luxation|vergiftung",
    "diabetes": r"(?<!pre)(?<!pre-)(?<!gestational )diabet(?!es insip)|\b(t[12])?dm\b",
    "hypertension": r"(?<!pulmonary )(?<!portal )(?<!ocular )hypert(ensi|onie)|\bhtn\b",
    "heart_failure": r"(heart|cardiac|ventricular) failure|\bchf\b|herzinsuff",
    "coronary_disease": r"coronary|koronar|myo[ck]ard\w* ?infar|angina pectoris|isch\w+ heart|\b(cad|ihd|n?stemi)\b",
    "chronic_lung_disease": r"copd|chronic obstructive|emphysem|bronchiectasis|(pulmonary|cystic) fibrosis"
    r"|lung disease",
    "chronic_kidney_disease": r"\b(ckd|esrd)\b|kidney disease|(chronic|end.stage) (kidney|renal)|dialys",
    "liver_disease": r"[cz]irrhos|liver disease|chronic \w* ?(viral )?hepatitis",
    "cancer": r"cancer|[ck]ar[cz]inom|malignan(cy|t (neo|tum))|metasta|leuk(a?e|ä)mi|lymphom|myelom|melanom|sar[ck]om",
    "dementia": r"dement|demenz|alzheimer",
    "neurological_disease": r"(?<!heat )\bstroke|cerebrovascular|parkinson|multiple sclerosis|(hemi|para|tetra)pleg",
    "connective_tissue_disease": r"rheumatoid|lupus|systemic sclerosis|connective tissue",
    "vascular_disease": r"peripheral (vascular|arter)|\bpvd\b",
    "hiv": r"\bhiv\b|immunodeficiency virus|acquired immune",
    "obesity": r"obes(e|ity)|adipositas",
    "asthma": r"severe (persistent )?asthma",
    "thromboembolic_disease": r"thromboembol|pulmonary embol|deep ve\w+ thrombosis",
    "immunosuppressed": r"immuno(suppress|compromis)|immunodeficiency(?! virus)|neutropeni",
    "chronic_steroids": r"long.term .{0,20}steroid",
    "transplant": r"transplant",
    "chemotherapy": r"chemo(therap|\b)",
    "smoker": r"(?<!non)(?<!non-)(?<!ex-)(?<!never )(?<!passive )smok(er|ing)",
    "dyslipidemia": r"(dys|hyper)(lipid|cholesterol)",
    "anticoagulated": rf"anti[ck]oagula|{ANTICOAGULANTS}",
    "home_oxygen": r"(home|long.term|dependence on \w+) oxygen",
    "pregnant": r"pregnan(t|cy)|schwanger|eclampsia",
    "xray_infiltrates": r"(?<!iv )infiltrat|consolidation|ground.glass",
    "intubated": r"intubat|(mechanical|controlled|artificial|(?<!non)(?<!non-)invasive) (ventilation|respiration)"
    r"|(endo|oro)tracheal tube|ventilator|beatmung",
    "on_oxygen": r"oxygen (therapy|administration)|administration of oxygen|nasal (cannula|prong)|rebreath|\bnrb\b"
    r"|venturi|entrainment|(simple|oxy(gen)?)( face)? ?mask|face mask(?! \(physical)|high.flow|\bhfn[co]\b"
    r"|ventilator|\bon \d+ ?l(pm|nc)?\b|(?<!home )\b(cp|bip)ap\b(?!.*(sleep|night))|non-?invasive vent|\bniv\b"
    r"|^(oxygen|o2)( \d| via| at| by|$)|sauerstoff(gabe|therapie)",
}
_NAMED = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}

_CRITICAL_CARE = re.compile(
    rf"{VASOPRESSORS}|pressors?\b|inotrop|massive (transfusion|ha?emorrhage)|massivtransfusion|defibrillation|\becmo\b"
    r"|thoracotomy|(admit|admission|transfer)\w* to (the )?(icu|itu|(intensive|critical) care)|\bi[ct]u admission"
)

_NO_FINDING = re.compile(r"screen|\brisk\b(?! pregn)|assessment|education|counsel|\b(scale|score)\b|awaiting")
_CLAUSE_END = re.compile(r"([,:]|\b(?:but|with|now)\b|(?=awaiting))")
_NAMED_AFTER_AN_INJURY = re.compile(r"fracture clinic|ha?ematoma block|trauma (and|&) ortho")
_ONLY_CHRONIC = re.compile(r"chronic (?!.*\b(acute|now|new|with|and)\b)[^,]*")
_ONLY_ABSENT = re.compile(r"(?!.*\b(and|but|with)\b)(\w+ ){1,4}(is|are) not (seen|identified|shown)\.?")
_RESUSCITATION_STATUS = re.compile(r"\W*(full|(not )?for|attempt) (cpr|resuscitation)\W*")
# These stay true of a patient, so "history of" is the usual way to say them.
_FOR_LIFE = ("diabetes", "hypertension", "heart_failure", "coronary_disease", "neurological_disease", "transplant")


def sentences(text: str) -> Iterator[str]:
    for sentence in filter(str.strip, re.split(r"[.;]\s|\n", text)):
        yield from wrap(sentence, MAX_LENGTH) if len(sentence) > MAX_LENGTH else [sentence]


def _findings(sentence: str) -> str:
    """Less each clause that names what is only looked for: "sepsis screen", but not "assessment: sepsis"."""
    clauses = _CLAUSE_END.split(_NAMED_AFTER_AN_INJURY.sub(";", sentence))
    return "".join(";" if _NO_FINDING.search(clause) else clause for clause in clauses)


def mentions(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each input that these texts seem to make true, with the words that do."""
    for text in texts:
        if isinstance(variable := find_variable(text), YesNo):
            yield variable.name, text
        for sentence in map(_findings, filterfalse(_ONLY_ABSENT.fullmatch, sentences(text.lower()))):
            for name, words in _NAMED.items():
                if words.search(sentence) and words.search(
                    affirmed := affirmed_text(sentence, with_history=name in _FOR_LIFE)
                ):
                    yield name, affirmed


def inputs_named(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for name, _ in mentions(texts)))


def tells_of_critical_care(texts: Iterable[str]) -> bool:
    """Of a treatment that only the gravely ill are given. No input stands for one."""
    said = (sentence for text in texts for sentence in sentences(text.lower()))
    told = (each for each in said if _CRITICAL_CARE.search(each) and not each.startswith("not for "))
    return any(_CRITICAL_CARE.search(affirmed_text(each)) for each in told)


def flags_in(text: str, inputs: Mapping[str, str] = {}) -> set[str]:
    """The red flags of a patient with these inputs and this complaint. None, if it says nothing of today."""
    flags: set[str] = set()
    for sentence in sentences(text.lower()):
        if any(each.fullmatch(sentence) for each in (_ONLY_CHRONIC, _ONLY_ABSENT, _RESUSCITATION_STATUS)):
            continue
        # A vital sign counts whatever stands beside it: "GCS score 6".
        has_input = any(name in VARIABLES for name, _ in read_complaint(sentence).values)
        said = read_complaint(complaint := sentence if has_input else _findings(sentence))
        if has_input or said.complaints or said.circumstances:
            flags.update(read_patient({**inputs, "complaint": complaint}).red_flags)
    return flags
