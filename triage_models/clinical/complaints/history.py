"""Which findings lie in the past, or are a relative's. In doubt, a grave complaint is today's."""

import re

from triage_models.clinical.complaints.dates import Date, Dates, When
from triage_models.clinical.complaints.findings import Finding
from triage_models.clinical.complaints.lists import Item, ends_phrase, just_before, list_after, padding_beside
from triage_models.clinical.complaints.tokens import Token
from triage_models.clinical.complaints.vocabulary import DOUBT_WORDS, TAGS

_AGAIN = re.compile(rf"\b(?<!would )(?:{DOUBT_WORDS['again']})\b")
_OVER = re.compile(rf"\b(?<!not )(?:{DOUBT_WORDS['over']})\b")
_MAY_BE_TODAY = (When.YEAR_OR_TIME, When.AT_AN_AGE)
_HURT_GROUPS = {"minor_injury", "musculoskeletal"}
_ALLERGIC_GROUPS = {"skin", "eye_ear_or_mouth", "cough_or_cold"}
_MINOR_GROUPS = {*_HURT_GROUPS, *_ALLERGIC_GROUPS, "care_visit"}
# Minor by their group, but what an emergency may leave behind.
_AFTERMATH = {
    *("hives", "facial_swelling", "hoarseness", "muffled_voice", "trismus", "stiff_neck", "photophobia", "rib_pain"),
    *("visual_disturbance", "double_vision", "head_laceration", "facial_laceration", "facial_injury", "neck_pain"),
    *("back_pain", "puncture_wound", "insect_bite", "animal_bite", "swallowed_object", "exposure"),
    *("low_back_pain", "arm_pain", "shoulder_pain", "leg_pain", "arm_swelling", "leg_swelling", "facial_pain"),
    *("arm_laceration", "mouth_problem", "sore_throat", "redness", "abscess", "skin_infection"),
}
_OF_TODAY = {"has", "just had"}
# After an event, these need not date it: "swallowed a battery from the remote", "seizure prior".
_ALSO_EVERYDAY = {"remote", "old", "past", "prior", "known", "background"}


def past_findings(text: str, tokens: list[Token], findings: list[Finding], dates: Dates) -> set[Finding]:
    """The findings that are history. A symptom never is: "h/o chest pain" is how many chart today's complaint."""
    listed = listed_findings(tokens, findings, "history")
    dated = [each for each in findings if each in dates and dates[each].is_long_ago]
    certain, events = _tagged(listed + dated, "condition") | _tagged(dated, "event"), _tagged(listed + dated, "event")
    # A bare 2015 may be the time of the only complaint. An injury of some months ago may still matter.
    timed = {each for each in dated if dates[each].when is When.YEAR_OR_TIME}
    injuries = {each for each in dated if dates[each].when is not When.MONTHS_AGO and _is_injury(each)}
    certain, events = (certain | injuries) - timed, events | (timed & (certain | injuries))
    past = certain | events if set(findings) - certain - events else certain
    loose = {each for each in findings if each in dates and _seems_over(text, tokens, each, dates[each])}
    # The fever of an old febrile seizure is over too.
    starts = {each.start for each in loose}
    loose |= {each for each in findings if each.end + 1 in starts and tokens[each.end].text == "febrile"}
    others = set(findings) - past - loose
    is_minor = bool(loose or timed) and _is_a_minor_visit(text, others)
    if any(each.complaint.group in _ALLERGIC_GROUPS for each in others):
        loose = {each for each in loose if each.complaint.key != "anaphylaxis"}
    # "Stabbed 2015, cut to arm"
    if not is_minor or any(each.complaint.group in _HURT_GROUPS for each in others):
        past -= {each for each in timed - set(listed) if each.complaint.red_flag and _is_charted_with_a_time(each)}
    return past | loose if is_minor else past


def _is_charted_with_a_time(finding: Finding) -> bool:
    return finding.complaint.group in ("major_trauma", "poisoning")


def _is_injury(finding: Finding) -> bool:
    return finding.complaint.suggests == "trauma" or finding.complaint.key == "syncope"


def _seems_over(text: str, tokens: list[Token], finding: Finding, date: Date) -> bool:
    """Whether an emergency is dated less surely: "anaphylaxis to nuts as a child", "seizure aged 2, none since"."""
    if not finding.complaint.red_flag or not date.is_of_it or date.when is When.WEEKS_AGO:
        return False
    if _is_now(tokens, finding) or (date.when in _MAY_BE_TODAY and not _OVER.search(text)):
        return False
    tags = TAGS[finding.complaint.key]
    is_an_episode = "episode" in tags or _is_injury(finding) or tokens[finding.start].state == "intubated"
    return "event" in tags or "condition" in tags or (is_an_episode and date.when is not When.MONTHS_AGO)


def _is_a_minor_visit(text: str, others: set[Finding]) -> bool:
    """Whether the visit is for something else, which is minor, and nothing hints that the old trouble is back."""
    today = [each.complaint for each in others if each.complaint.key != "diabetes"]
    is_minor = all(each.group in _MINOR_GROUPS and each.key not in _AFTERMATH and not each.red_flag for each in today)
    return bool(today) and is_minor and not _AGAIN.search(text)


def family_findings(tokens: list[Token], findings: list[Finding], dates: Dates) -> set[Finding]:
    """The findings that are someone else's illness."""
    reached = listed_findings(tokens, findings, "family")
    illnesses = _tagged(reached, "condition") | _tagged(reached, "event")
    # After a complaint, the note is already about someone: "anxious, dad just had a heart attack".
    if not reached or reached[0] != findings[0]:
        return illnesses
    undated = {each for each in illnesses if each not in dates or dates[each].when in _MAY_BE_TODAY}
    return illnesses - {each for each in undated if _may_be_the_patient(tokens, each)}


def _may_be_the_patient(tokens: list[Token], finding: Finding) -> bool:
    """Whoever brings a patient says "my son has anaphylaxis", "my wife had a seizure" or only "dad had a stroke"."""
    cue = next((token.text for token in reversed(tokens[: finding.start]) if token.kind == "family"), "")
    ends_the_note = all(token.text in ".!" for token in tokens[finding.end + 1 :])
    has_just_happened = cue == "had" and (ends_the_note or "event" in TAGS[finding.complaint.key])
    return finding.complaint.red_flag and (cue in _OF_TODAY or has_just_happened)


def doubtful_dates(past: list[Finding], dates: Dates) -> list[str]:
    """Each year or age that put a grave event in the past, and may be today's: "seizure 2015, headache"."""
    events = [each for each in past if each.complaint.red_flag and "condition" not in TAGS[each.complaint.key]]
    return [dates[each].typed for each in events if each in dates and dates[each].when in _MAY_BE_TODAY]


def listed_findings(tokens: list[Token], findings: list[Finding], cue: str) -> list[Finding]:
    """The findings that "history of" or "family history of" reaches."""
    reached: list[Finding] = []
    for position, token in enumerate(tokens):
        if token.kind == cue and ends_phrase(tokens, position):
            before = just_before(tokens, findings, position)
            reached += _tagged(before, "condition") if token.text in _ALSO_EVERYDAY else before
        elif token.kind == cue:
            items = list_after(tokens, findings, position)
            reached += _listed_history(tokens, findings, position, items)
    return reached


def _listed_history(tokens: list[Token], findings: list[Finding], position: int, items: list[Item]) -> list[Finding]:
    """A list of history runs on through conditions. An event in it may be today's, unless the list plainly goes on."""
    if not items:
        return []
    cue, end = tokens[position].text, items[-1].findings[-1].end
    follows_complaint = any(finding.end < position for finding in findings)
    is_closed = findings[-1].start > end and any(each.kind == "stop" for each in tokens[end + 1 : end + 3])
    # Many hospitals open with "h/o snake bite" for what has just happened.
    may_be_today = cue == "a / h / o" or (cue == "h / o" and not follows_complaint)
    reached: list[Finding] = []
    for index, item in enumerate(items):
        is_condition = bool(_tagged(item.findings, "condition"))
        goes_on = is_closed or any(_tagged(later.findings, "condition") for later in items[index + 1 :])
        is_loose_end = item.grave and "comma" in item.joins and item is items[-1]
        if _is_now(tokens, item.findings[0]) or (is_loose_end and not (follows_complaint or is_closed)):
            break
        if is_condition or (not may_be_today and (not index or (goes_on and _tagged(item.findings, "event")))):
            reached += item.findings
        elif may_be_today or item.grave or tokens[position + 1].text not in (":", "-"):
            break
    return reached


def _tagged(findings: list[Finding], tag: str) -> set[Finding]:
    return {finding for finding in findings if tag in TAGS[finding.complaint.key]}


def _is_now(tokens: list[Token], finding: Finding) -> bool:
    return "now" in padding_beside(tokens, finding.start - 1, -1) | padding_beside(tokens, finding.end + 1, 1)
