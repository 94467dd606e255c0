"""What a record's own words seem to say, where no code says it. These patterns are model-labelled."""

import re
from collections.abc import Iterable

from triage_models.clinical.complaints import MAX_LENGTH
from triage_models.clinical.patient import read_patient

_PATTERNS = {
    "icd10": r"(?<!kidney )(?<!pressure )injur|(?<!non)(?<!non-)trauma(?!tic stress)|fra[ck]tur|\bfx\b|lacerat"
    r"|[ck]ontusion|wound|\bburns?\b|concussion|dislocat|sprain|amputat|crush(?!ing$)|ruptur|\bstab(bed)?\b|gunshot"
    r"|h(a?e|[äé])matom|subdural|[ea](pi|xtra)dural|subarachnoid|(pneumo|ha?emo)thorax|flail|tamponade|intracranial"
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
    "smoker": r"(?<!non)(?<!non-)(?<!passive )smok(er|ing)",
    "dyslipidemia": r"(dys|hyper)(lipid|cholesterol)",
    "anticoagulated": r"anti[ck]oagula",
    "home_oxygen": r"(home|long.term|dependence on \w+) oxygen",
    "pregnant": r"pregnan(t|cy)|schwanger|eclampsia",
    "xray_infiltrates": r"(?<!iv )infiltrat|consolidation|ground.glass",
    "intubated": r"intubat|(mechanical|controlled|artificial) ventilation",
    "on_oxygen": r"oxygen (therapy|administration)|administration of oxygen|nasal (cannula|prong)|rebreath|\bnrb\b"
    r"|venturi|(face|simple|oxygen) mask|high.flow|\bhfn[co]\b|\b(cp|bip)ap\b|ventilator|\bon \d+ ?l(pm|nc)?\b",
}
_NAMED = {name: re.compile(pattern) for name, pattern in _PATTERNS.items()}

_NO_FINDING = re.compile(r"screen|\brisk\b|family|assessment|education|counsel|\b(scale|score)\b|awaiting")
# A denial ends at a comma, unless a list runs on to an "or": in doubt, a finding counts.
_DENIED = re.compile(r"\b(no|not|never|without|negative|denies|former|ex|keine?[nr]?|ohne)\b(.*\bn?or\b)?[^,]*")
_PAST = re.compile(r"\b(history|past|previous|old|healed|status post)\b.*")
# These stay true of a patient, so "history of" is the usual way to say them.
_FOR_LIFE = ("diabetes", "hypertension", "heart_failure", "coronary_disease", "neurological_disease", "transplant")


def _affirmed(texts: Iterable[str]) -> tuple[str, str]:
    """What they say was ever true, and what of that is true now."""
    clauses = (clause for text in texts for clause in re.split(r"[.;]\s|\n|\bbut\b", text.lower()))
    ever = [_DENIED.sub("", clause) for clause in clauses if not _NO_FINDING.search(clause)]
    return "; ".join(ever), "; ".join(_PAST.sub("", clause) for clause in ever)


def inputs_named(texts: Iterable[str]) -> list[str]:
    """The inputs that any of these texts seems to make true."""
    ever, now = _affirmed(texts)
    return [name for name, words in _NAMED.items() if words.search(ever if name in _FOR_LIFE else now)]


def flags_in(text: str) -> set[str]:
    """The red flags that it would raise as a complaint."""
    _, now = _affirmed([] if text.lower().startswith("chronic") else [text])
    return set(read_patient({"complaint": now[:MAX_LENGTH]}).red_flags)
