"""What was typed, made no finding, and could matter."""

import re
from itertools import groupby, pairwise, takewhile

from triage_models.clinical.complaints.answers import ANSWERED_NO
from triage_models.clinical.complaints.findings import VITAL_SITES, Finding
from triage_models.clinical.complaints.lexicon import lexicon
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.typos import is_ordinary
from triage_models.clinical.complaints.vocabulary import TAGS

_MAY_BE_UNREAD = {"unknown", "number", "filler"}
_TESTS = {("lab",), ("troponin",), ("potassium",), ("hemoglobin",), ("sugar",), ("blood_pressure",), ("heart_rate",)}
_NOT = {"not", "wont", "isnt", "doesnt", "didnt", "hasnt", "dont", "wasnt", "no longer"}
# What it is grave to lack.
_POWERS = {"sound", "sounds", "noise", "cry", "tone", "output", "effort", "reflexes", "gag", "life", "air", "flow"}
_IDLE_SYMPTOMS = {"problem", "displaced", "discharge", "abnormal"}
# Beside minor complaints alone, these name nothing new.
_IDLE_BESIDE_MINOR = {"skin", "scan", "lab", "joint", "blocked", "nose", "back", "walking", "face", "gi"}
_SMALL_SITES = {"finger", "toe", "wrist", "ankle", "knee", "elbow", "ear", "tooth"}
# The word before one of these is a normal finding, a plan, a brand or a pastime.
_MAKES_HARMLESS = {
    *("intact", "normal", "ok", "fine", "neg", "negative", "test neg", "test negative", "nad", "wnl", "unremarkable"),
    *("non tender", "nontender", "preserved", "booked", "advised"),
    *("cream", "ointment", "gel", "lotion", "shampoo", "lozenges", "dressing", "bandage", "tape", "brace"),
    *("class", "lesson", "practice", "match", "tournament", "shoes", "boots"),
}
# What it is no emergency to be unable to do. To get up, come round or sit still is another matter.
_CHORE = re.compile(
    r" (?:seem to |really |even |quite )?(?:reach|chew|bite|sit|kneel|squat|bend|straighten|twist|drive|reverse|wear"
    r"|fit|put|type|train|run|carry|work|attend|afford|book|wait|let|heal|shift|budge|remove|smoke|need|mind|bother"
    r"|help|give|smell|taste|stay on|come (?:off|out)|go(?= ?[,.;]|$)|go (?:down|to)"
    r"|get (?:rid|it|them|an?|my)|take \w+ (?:back|off))(?:s|ed|ing)?\b"
    r"(?! (?:up|still|upright|(?:a )?breath|words?|air|sense)\b)"
)
_ASKED_IF_WELL = re.compile(
    rf"(?:\b(?:able to|can) [a-z ]+|\b[a-z]+ (?:normal|normally|equal|intact))(?={ANSWERED_NO.pattern})"
)
_CLAUSE_ENDS = {",", ".", ";", "\n", "but"}
_CHANGE_OR_LIKENESS = re.compile(
    r"\b(?:now|suddenly|keeps|going|gone|went|turned|turning|became|(?<!would )like|looks|looking|too|than|only)\b"
)
_SIGNS = re.compile(
    r"\b(?:(?<!nail )black|white(?!.*(?:discharge|d/c))|navy|colou?r|ice|huge|bigger"
    r"|shorter|wrong way|hanging|air|sound|out of (?:it|his|her))\b"
)
_MINOR_GROUPS = {"minor_injury", "musculoskeletal", "skin", "eye_ear_or_mouth", "care_visit", "urinary", "genital"}
_REASSURING = {"reassuring", "no_denial", "drug", "no", "denies", "answered_no", "history"}


def unread(text: str, tokens: list[Token], unused: set[int], present: list[Finding]) -> list[str]:
    """The words that are not known, and the clauses of known words whose sense is not."""
    if not unused and _MAY_BE_UNREAD.isdisjoint([token.kind for token in tokens]):
        return []
    is_in_doubt = any("details" in TAGS[finding.complaint.key] for finding in present)
    is_minor = bool(present) and all(finding.complaint.group in _MINOR_GROUPS for finding in present)
    chores = set() if is_in_doubt or not present else _chores(text, tokens)
    found = _words(tokens, unused, chores | _idle(tokens, unused, present) if unused and is_minor else chores)
    if found or any(finding.complaint.red_flag for finding in present):
        return found
    # "Able to stand? No" tells of a loss, though no complaint is named.
    if not is_minor and any(token.kind == "answered_no" for token in tokens):
        found += _ASKED_IF_WELL.findall(text)
    # A bare site is taken for a pain there, but something else may have been said of it.
    told = [token.text for token in tokens if _sort(token) == "everyday"]
    if len(told) > 1 and present and all(_is_bare_site(tokens, each) for each in present):
        return told
    clauses = (list(run) for ends, run in groupby(tokens, lambda token: token.text in _CLAUSE_ENDS) if not ends)
    for clause in clauses:
        typed = text[clause[0].start : clause[-1].end]
        if (not is_minor and _tells_of_a_loss(clause, chores)) or _tells_of_the_patient(clause, typed, is_in_doubt):
            found.append(typed)
        elif is_in_doubt:
            found += [token.text for token in clause if _sort(token) == "everyday" and is_ordinary(token.text)]
    return found


def _is_bare_site(tokens: list[Token], finding: Finding) -> bool:
    token = tokens[finding.start]
    return finding.start == finding.end and token.kind == "site" and token.names[0] not in _SMALL_SITES


def _chores(text: str, tokens: list[Token]) -> set[int]:
    """Where in the text each "can't" or "won't" starts that speaks of a mere chore: "can't kneel", "won't come off"."""
    return {token.start for token in filter(_is_negative, tokens) if _CHORE.match(text, token.end)}


def _idle(tokens: list[Token], unused: set[int], present: list[Finding]) -> set[int]:
    """Where each site or symptom starts that adds nothing to these minor complaints, such as a site named again."""
    found = {finding.complaint for finding in present}
    return {
        token.start
        for token in map(tokens.__getitem__, unused)
        if token.names[0] in _IDLE_BESIDE_MINOR or not found.isdisjoint(lexicon().of_site.get(token.names[0], ()))
    }


def _words(tokens: list[Token], unused: set[int], idle: set[int]) -> list[str]:
    """The words that made no finding, and the results that were not read: "trop 450"."""
    unread: dict[int, str] = {}
    for position, token in enumerate(tokens):
        is_unread = (token.kind == "unknown" or position in unused) and token.start not in idle
        if is_unread and not _is_beside_the_point(tokens, position):
            unread[position] = token.text
        elif token.kind == "number" and position:
            named = position - 2 if position > 1 and tokens[position - 1].text == ":" else position - 1
            is_timed = any(_sort(each) in ("now", "time") for each in tokens[position + 1 : position + 2])
            if not is_timed and (named in unread or tokens[named].names in _TESTS):
                unread[named] = f"{tokens[named].text} {token.text}"
    return list(unread.values())


def _is_beside_the_point(tokens: list[Token], position: int) -> bool:
    """Whether a word is denied ("no clonus"), called normal ("gait steady"), or says nothing without a site."""
    token = tokens[position]
    before = [*takewhile(_is_in_phrase, reversed(tokens[:position]))]
    after = [*takewhile(_is_in_phrase, tokens[position + 1 :])]
    if any(each.text in _NOT for each in before + after):
        return False
    if token.kind == "symptom" and token.names[0] in _IDLE_SYMPTOMS:
        return True
    if token.kind == "site" and any(_sort(each) == "reassuring" for each in before[:1] + after[:3]):
        return True
    if token.kind == "unknown" and after and after[0].text in _MAKES_HARMLESS:
        return True
    is_power = token.text in _POWERS or (token.kind == "site" and token.names[0] in VITAL_SITES)
    listed = takewhile(lambda each: each.kind != "filler" or _sort(each) in ("degree", "place", "everyday"), before)
    return not is_power and any(each.kind in ("no", "denies") for each in listed)


def _is_in_phrase(token: Token) -> bool:
    return token.kind not in ("comma", "stop")


def _sort(token: Token) -> str:
    """Its kind, or for filler its heading in words.txt."""
    return token.names[0] if token.kind == "filler" else token.kind


def _is_negative(token: Token) -> bool:
    return token.text in _NOT or token.names == ("unable",)


def _tells_of_a_loss(clause: list[Token], chores: set[int]) -> bool:
    """Whether a "not" or "can't" speaks of everyday words: "not making a sound", "doesn't know her daughter"."""
    return any(
        _is_negative(token) and token.start not in chores and _sort(following) in ("everyday", "person")
        for token, following in pairwise(clause)
    )


def _tells_of_the_patient(clause: list[Token], typed: str, is_in_doubt: bool) -> bool:
    """Everyday words mostly tell how a thing came about. These tell what has become of the patient."""
    sorts = [_sort(token) for token in clause]
    if "complaint" in sorts or not _REASSURING.isdisjoint(sorts):
        return False
    told = sum(sort in ("everyday", "setting", "relative") for sort in sorts)
    is_changed = bool(_CHANGE_OR_LIKENESS.search(typed))
    if ("site" in sorts or is_changed) and _SIGNS.search(typed):
        return True
    is_a_story = "symptom" not in sorts and "everyday" in sorts and told > 1
    return is_a_story and (is_changed or (is_in_doubt and "site" not in sorts))
