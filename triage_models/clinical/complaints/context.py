"""Tokens whose sense depends on their neighbours: doses, heights, and shorthand with two meanings."""

import re
from datetime import date
from math import inf

from triage_models.clinical.complaints.lexicon import lineage
from triage_models.clinical.complaints.tokens import Token

_YEAR = re.compile(r"(?:\d\d?[/.]){0,2}(19[5-9]\d|20\d\d)")
_BEFORE_YEAR = re.compile(r"\b(?:in|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*) $")
_BEFORE_CLOCK_TIME = re.compile(r"(?:@|~|\b(?:at|onset|since|from|around|approx|about|lkw|started))\W*$")
_AFTER_CLOCK_TIME = re.compile(r" ?(?:h|hrs?|hours|today|tonight|yesterday|last night|this|mg|ml)\b")
_MANY_PILLS = re.compile(r"[1-9]\d{1,2}")
# A fall from this height or more is major trauma.
_HIGH_FALL = {"ft": 10, "feet": 10, "metres": 3, "meters": 3}
_PAIN_QUALITIES = {"stabbing", "cutting", "shooting"}
_WITH_BLOOD = {"vomiting": "vomiting_blood", "diarrhea": "blood_in_stool", "cough": "coughing_blood"}
_TAKEN = {"took", "taken", "swallowed", "ate", "consumed"}
_INFLAMED = {"swelling", "redness", "abscess"}
_EYE = {"eye", "vision", "red_eye", "visual_disturbance"}
_OF_A_RELATIVE = {"had", "has", "died of", "died from"}
_TWO_SENSES = {
    *("feet", ".", "blood", "bloody", "pe", "od", "hi", "hs", "hot", "hr", *_PAIN_QUALITIES, *_OF_A_RELATIVE),
    *("number", "history", ("unresponsive",), ("weakness",), ("temperature",)),
}
_SINCE = {"since", "after", "following"}
_OF_AN_EMBOLISM = {"chest", "chest_pain", "breathing", "shortness_of_breath", "blood_clot", "coughing_blood", "syncope"}
_HELD_STILL = re.compile(r"(?:cant|cannot|couldnt|unable|not|wont)\b.*\b(?:lift|mov|rais|us)")
_HURT = {"pain", "stiffness", "swelling", "injury", "fracture", "sprain", "bruise", "shoulder", "elbow", "knee"}
_AFTER_A_FALL = re.compile(r"\b(?:after|since|following|post|s/p) (?:\w+ )?(?:fall|falling|fell|foosh|tackle)|fell on")
_OF_THE_NERVES = {"head", "headache", "face", "speech", "neck", "back", "low_back", "numbness", "tingling", "droop"}
_MORE_THAN_A_LIMB = re.compile(r"\b(?:sided?|both|arms|legs|sudden\w*|woke|weak\w*|white|pale|cold|blue|slurr\w+)\b")
_BLOW = {"fall", "assault", "road_accident", "syncope", "injury", "laceration", "headache", "vomiting"}


def in_context(tokens: list[Token], text: str) -> list[Token]:
    """The tokens, each with the sense that the rest of the text gives it."""
    doubtful = [
        at for at, token in enumerate(tokens) if not _TWO_SENSES.isdisjoint((token.text, token.kind, token.names))
    ]
    if not doubtful:
        return tokens
    names = {name for token in tokens for name in token.names}
    read = list(tokens)
    for at in doubtful:
        before, after = tokens[max(at - 4, 0) : at], tokens[at + 1 : at + 3]
        read[at] = _date(tokens[at], text) or _sense(tokens[at], before, after, names, text)
    return read


def _date(token: Token, text: str) -> Token | None:
    """An earlier year dates an event. After "at" or "onset", 2015 is a quarter past eight."""
    year = _YEAR.fullmatch(token.text) if token.kind == "number" else None
    if not year or int(year[1]) >= date.today().year:
        return None
    before = text[: token.start]
    if _BEFORE_CLOCK_TIME.search(before) or _AFTER_CLOCK_TIME.match(text, token.end):
        return None
    may_be_time = token.text == year[1] and int(year[1]) % 100 < 60 and not _BEFORE_YEAR.search(before)
    return token.read_as("long_ago", "or_clock_time") if may_be_time else token.read_as("long_ago")


def _sense(token: Token, before: list[Token], after: list[Token], names: set[str], text: str) -> Token:
    if token.kind == "number":
        return _number(token, before, after)
    if before and before[-1].names == ("relative",) and (token.text in _OF_A_RELATIVE or token.kind == "history"):
        return token.read_as("family")
    is_height = token.text == "feet" and "fall" in names and not (after and after[0].kind == "symptom")
    if is_height and before and before[-1].text.isdecimal():
        return token.read_as("filler", "setting")
    if token.text in _PAIN_QUALITIES and any(name.endswith(("pain", "ache")) for name in names):
        return token.read_as("filler", "degree")
    if token.text == "." and before and before[-1].text in ("l", "r", "lt", "rt"):
        return token.read_as("filler", "place")
    if token.text in ("blood", "bloody") and not (after and after[0].kind == "site"):
        sources = [each.names[-1] for each in before if each.kind in ("complaint", "site", "symptom")]
        if sources and sources[-1] in _WITH_BLOOD:
            return token.read_as("complaint", _WITH_BLOOD[sources[-1]])
    if token.names == ("unresponsive",) and token.text.endswith(" to") and _is_failed_treatment(before, after):
        return token.read_as("filler", "no_denial")
    if token.text == "pe" and before and before[-1].text in _SINCE and names.isdisjoint(_OF_AN_EMBOLISM):
        return token.read_as("filler", "setting")
    if token.names == ("weakness",) and _HELD_STILL.match(token.text) and _is_hurt_limb(names, text):
        return token.read_as("symptom", "problem")
    if token.text == "od" and names & _EYE:
        return token.read_as("site", "one_side")
    if token.text in ("hi", "hs") and _is_head_injury(token, names, before + after):
        return token.read_as("complaint", "head_injury")
    if token.text == "hot" and _stands_alone(before, after):
        return token if names & _INFLAMED else token.read_as("complaint", "fever")
    if token.names == ("temperature",) and after and after[0].kind == "and" and _stands_alone(before, after):
        return token.read_as("complaint", "fever")
    if token.text == "hs":
        return token.read_as("filler", "time")
    if token.text == "hr" and before and before[-1].kind == "number" and not (after and after[0].kind == "number"):
        return token.read_as("now")
    return token


def _is_head_injury(token: Token, names: set[str], beside: list[Token]) -> bool:
    """HI is also homicidal ideation, and HS is also bedtime."""
    if names & _BLOW or any(each.state == "anticoagulated" for each in beside):
        return True
    return token.text == "hs" and "drug" not in names


def _stands_alone(before: list[Token], after: list[Token]) -> bool:
    beside = [each for each in before if each.names != ("degree",)][-1:] + after[:1]
    return all(each.kind in ("comma", "and", "stop") for each in beside)


def _is_hurt_limb(names: set[str], text: str) -> bool:
    """Whether pain explains why one limb does not move. With any other sign of the brain or cord, it is weakness."""
    limbs = {limb for name in names for limb in lineage(name) if limb in ("arm", "leg")}
    hurts = not names.isdisjoint(_HURT) or bool(_AFTER_A_FALL.search(text))
    return len(limbs) == 1 and hurts and names.isdisjoint(_OF_THE_NERVES) and not _MORE_THAN_A_LIMB.search(text)


def _is_failed_treatment(before: list[Token], after: list[Token]) -> bool:
    """A fever may not respond to a drug; with no such complaint, it is the patient who does not."""
    treated = any(each.kind in ("complaint", "symptom") and each.names != ("overdose",) for each in before)
    return treated and bool(after) and after[0].names == ("drug",)


def _is_high_fall(number: Token, before: list[Token], after: list[Token]) -> bool:
    if not (number.text.isdecimal() and after and any(each.names == ("fall",) for each in before + after)):
        return False
    return int(number.text) >= _HIGH_FALL.get(after[0].text, inf)


def _number(token: Token, before: list[Token], after: list[Token]) -> Token:
    named = [each for each in before if each.text != ":"][-1:]
    if (
        _MANY_PILLS.fullmatch(token.text)
        and named
        and named[0].text in _TAKEN
        and after
        and after[0].names == ("drug",)
    ):
        return token.read_as("complaint", "overdose")
    if _is_high_fall(token, before, after):
        return token.read_as("complaint", "major_trauma")
    return token
