"""Tokens whose sense depends on their neighbours: measurements, and shorthand with two meanings."""

import re
from math import inf

from triage_models.clinical.complaints.tokens import Token

# The values that are a complaint in themselves, from the first up to but not including the second. Temperature and
# glucose come in either unit; a glucose of 11 to 40 is high in one and low in the other, so it stays unread.
_ABNORMAL: dict[str, dict[tuple[float, float], str]] = {
    "blood_pressure": {(30, 90): "low", (180, 350): "high"},
    "heart_rate": {(15, 50): "low", (121, 350): "high"},
    "oxygen": {(40, 92): "low"},
    "temperature": {(20, 35): "low", (38, 46): "high", (70, 95): "low", (100.4, 115): "high"},
    "sugar": {(0.5, 3.9): "low", (41, 70): "low", (250, inf): "high"},
    "potassium": {(1, 3): "low", (6, 12): "high"},
    "hemoglobin": {(1, 8): "low"},
}
_LEADING_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_WEEKS_PREGNANT = re.compile(r"(?:[4-9]|[1-3]\d|4[0-2])/40")
_MANY_PILLS = re.compile(r"[1-9]\d{1,2}")
_DRUGS = {("drug",), ("anticoagulant",)}
# A fall from this height or more is major trauma.
_HIGH_FALL = {"ft": 10, "feet": 10, "metres": 3, "meters": 3}
_PAIN_QUALITIES = {"stabbing", "cutting", "shooting"}
_WITH_BLOOD = {"vomiting": "vomiting_blood", "diarrhea": "blood_in_stool", "cough": "coughing_blood"}
_EYE = {"eye", "vision", "red_eye", "visual_disturbance"}
_BLOW = {"fall", "assault", "road_accident", "syncope", "injury", "laceration", "headache", "vomiting"}


def in_context(tokens: list[Token]) -> list[Token]:
    """The tokens, each with the sense that the rest of the text gives it."""
    names = {name for token in tokens for name in token.names}
    return [
        _sense(token, tokens[max(at - 4, 0) : at], tokens[at + 1 : at + 3], names) for at, token in enumerate(tokens)
    ]


def _sense(token: Token, before: list[Token], after: list[Token], names: set[str]) -> Token:
    if token.kind == "number":
        return _number(token, before, after)
    if (
        before
        and before[-1].names == ("relative",)
        and (token.text in ("had", "has", "died of", "died from") or token.kind == "history")
    ):
        return Token("family", (), token.text)
    is_height = token.text == "feet" and "fall" in names and not (after and after[0].kind == "symptom")
    if is_height and before and before[-1].text.isdecimal():
        return Token("filler", ("setting",), token.text)
    if token.text in _PAIN_QUALITIES and any(name.endswith(("pain", "ache")) for name in names):
        return Token("filler", ("degree",), token.text)
    if token.text == "." and before and before[-1].text in ("l", "r", "lt", "rt"):
        return Token("filler", ("place",), token.text)
    if token.text in ("blood", "bloody") and not (after and after[0].kind == "site"):
        sources = [each.names[-1] for each in before if each.kind in ("complaint", "site", "symptom")]
        if sources and sources[-1] in _WITH_BLOOD:
            return Token("complaint", (_WITH_BLOOD[sources[-1]],), token.text)
    if token.names == ("unresponsive",) and token.text.endswith(" to") and _is_failed_treatment(before, after):
        return Token("filler", ("no_denial",), token.text)
    if token.text == "od" and names & _EYE:
        return Token("site", ("one_side",), token.text)
    if token.text == "hi" and names & _BLOW:
        return Token("complaint", ("head_injury",), token.text)
    if token.text == "hr" and before and before[-1].kind == "number" and not (after and after[0].kind == "number"):
        return Token("now", (), token.text)
    if token.names == ("temperature",) and after and after[0].kind == "number":
        # A bare "temp" is a fever; one with a value is only what the value makes it.
        return token if _number(after[0], [token], []).kind == "symptom" else Token("filler", ("setting",), token.text)
    return token


def _is_failed_treatment(before: list[Token], after: list[Token]) -> bool:
    """A fever may not respond to a drug; with no such complaint, it is the patient who does not."""
    treated = any(each.kind in ("complaint", "symptom") and each.names != ("overdose",) for each in before)
    return treated and bool(after) and after[0].names in _DRUGS


def _is_high_fall(number: Token, before: list[Token], after: list[Token]) -> bool:
    if not (number.text.isdecimal() and after and any(each.names == ("fall",) for each in before + after)):
        return False
    return int(number.text) >= _HIGH_FALL.get(after[0].text, inf)


def _number(token: Token, before: list[Token], after: list[Token]) -> Token:
    named = [each for each in before if each.text != ":"][-1:]
    site = named[0].names[0] if named and named[0].kind == "site" else ""
    if site in _ABNORMAL and (value := _LEADING_NUMBER.match(token.text)):
        for (lowest, beyond), symptom in _ABNORMAL[site].items():
            if lowest <= float(value[0]) < beyond and not (after and after[0].names == ("time",)):
                return Token("symptom", (symptom,), token.text)
    elif _WEEKS_PREGNANT.fullmatch(token.text):
        return Token("complaint", ("pregnancy",), token.text)
    elif _MANY_PILLS.fullmatch(token.text) and named and named[0].text == "took" and after and after[0].names in _DRUGS:
        return Token("complaint", ("overdose",), token.text)
    elif _is_high_fall(token, before, after):
        return Token("complaint", ("major_trauma",), token.text)
    return token
