"""Tokens whose sense depends on their neighbours: doses, years, and shorthand with two meanings."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from triage_models.clinical.complaints.lexicon import lineage
from triage_models.clinical.complaints.tokens import END, Token

_YEAR = re.compile(r"(?:\d\d?[/.]){0,2}(19[5-9]\d|20\d\d)")
_BEFORE_YEAR = re.compile(r"\b(?:in|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*) $")
_BEFORE_CLOCK_TIME = re.compile(r"(?:@|~|\b(?:at|onset|since|from|around|approx|about|lkw|started))\W*$")
_AFTER_CLOCK_TIME = re.compile(r" ?(?:h|hrs?|hours|today|tonight|yesterday|last night|this|mg|ml)\b")
# A round hundred is the dose in milligrams: "took 800 ibuprofen".
_MANY_PILLS = re.compile(r"(?![2-9]00|[236]25|[267]50)[1-9]\d{1,2}")
_AMOUNT = re.compile(r"(?P<on>\b(?:on|to|given|after|drank) )?(?<![\w/:.])\d\d?(?:\.\d+)?(?P<gap> )?$")
_WITH_BLOOD = {"vomiting": "vomiting_blood", "diarrhea": "blood_in_stool", "cough": "coughing_blood"}
_TAKEN = {"took", "taken", "swallowed", "ate", "consumed"}
_INFLAMED = {"swelling", "redness", "abscess"}
_EYE = {"eye", "vision", "red_eye", "visual_disturbance"}
_HELD_STILL = re.compile(r"(?:cant|cannot|couldnt|unable|not|wont)\b.*\b(?:lift|mov|rais|us)")
_HURT = {"pain", "stiffness", "swelling", "injury", "fracture", "sprain", "bruise", "shoulder", "elbow", "knee"}
_AFTER_A_FALL = re.compile(r"\b(?:after|since|following|post|s/p) (?:\w+ )?(?:fall|falling|fell|foosh|tackle)|fell on")
_OF_THE_NERVES = {"head", "headache", "face", "speech", "neck", "back", "low_back", "numbness", "tingling", "droop"}
_MORE_THAN_A_LIMB = re.compile(r"\b(?:sided?|both|arms|legs|sudden\w*|woke|weak\w*|white|pale|cold|blue|slurr\w+)\b")
_OTHER_PAINS = {"ear", "ear_pain", "tooth", "throat", "eye", "injury", "sprain"}
_BLOW = {"fall", "assault", "road_accident", "syncope", "injury", "laceration", "headache", "vomiting"}


@dataclass
class _Context:
    """A token, the few on each side of it, and the whole text with every name in it."""

    token: Token
    before: list[Token]
    after: list[Token]
    names: set[str]
    text: str

    @property
    def previous(self) -> Token:
        return self.before[-1] if self.before else END

    @property
    def next(self) -> Token:
        return self.after[0] if self.after else END


_Sense = tuple[str, ...] | None
"""The kind and names that a token takes here, or None for its usual ones."""


def in_context(tokens: list[Token], text: str) -> list[Token]:
    """The tokens, each with the sense that the rest of the text gives it."""
    read = list(tokens)
    names: set[str] = set()
    for at, token in enumerate(tokens):
        if sense_of := _SENSES.get(token.kind) or _SENSES.get(token.text) or _SENSES.get(token.names):
            names = names or {name for each in tokens for name in each.names}
            if sense := sense_of(_Context(token, tokens[max(at - 8, 0) : at], tokens[at + 1 : at + 3], names, text)):
                read[at] = token.read_as(*sense)
    return read


def _number(here: _Context) -> _Sense:
    digits = here.token.text
    if here.token.kind != "number":
        return None
    verbs = [each.text for each in here.before if each.text != ":"][-1:]
    counted = next((each.names for each in here.after if each.names not in (("person",), ("relative",))), ())
    if _MANY_PILLS.fullmatch(digits) and not _TAKEN.isdisjoint(verbs) and counted == ("drug",):
        return "complaint", "overdose"
    return _year(here.token, here.text)


def _year(token: Token, text: str) -> _Sense:
    """An earlier year dates an event. After "at" or "onset", 2015 is a quarter past eight."""
    year = _YEAR.fullmatch(token.text)
    if not year or int(year[1]) >= date.today().year:
        return None
    before = text[: token.start]
    if _BEFORE_CLOCK_TIME.search(before) or _AFTER_CLOCK_TIME.match(text, token.end):
        return None
    may_be_time = token.text == year[1] and int(year[1]) % 100 < 60 and not _BEFORE_YEAR.search(before)
    return ("long_ago", "or_clock_time") if may_be_time else ("long_ago",)


def _had(here: _Context) -> _Sense:
    return ("family",) if here.previous.names == ("relative",) else None


def _stabbing(here: _Context) -> _Sense:
    return ("filler", "degree") if any(name.endswith(("pain", "ache")) for name in here.names) else None


def _blood(here: _Context) -> _Sense:
    """In "vomiting, some blood", it comes from what was last named."""
    named = [each.names[-1] for each in here.before if each.kind in ("complaint", "site", "symptom")]
    if named and named[-1] in _WITH_BLOOD and here.next.kind != "site":
        return "complaint", _WITH_BLOOD[named[-1]]
    return None


def _unresponsive(here: _Context) -> _Sense:
    """A fever may not respond to a drug; with no such complaint, it is the patient who does not."""
    treated = any(each.kind in ("complaint", "symptom") and each.names != ("overdose",) for each in here.before)
    is_to_a_drug = here.token.text.endswith(" to") and here.next.names == ("drug",)
    return ("filler", "no_denial") if treated and is_to_a_drug else None


def _weakness(here: _Context) -> _Sense:
    """Pain may explain why one limb does not move. With any other sign of the brain or cord, it is weakness."""
    if not _HELD_STILL.match(here.token.text) or here.names & _OF_THE_NERVES or _MORE_THAN_A_LIMB.search(here.text):
        return None
    limbs = {limb for name in here.names for limb in lineage(name) if limb in ("arm", "leg")}
    hurts = here.names & _HURT or _AFTER_A_FALL.search(here.text)
    return ("symptom", "problem") if len(limbs) == 1 and hurts else None


def _litres(here: _Context) -> _Sense:
    """After a number, an L is the left side only before a part of the body or its trouble: "82 L arm weakness"."""
    amount = _AMOUNT.search(here.text, 0, here.token.start)
    if not amount or here.previous.kind != "number":
        return None
    is_of_a_part = here.next.kind == "site" and here.next.names[0] not in ("oxygen", "urine", "intake", "stool")
    is_of_a_trouble = here.next.kind in ("symptom", "complaint") and not here.next.text.startswith("blood")
    may_be_side = is_of_a_part or is_of_a_trouble or (amount["gap"] and not amount["on"] and here.next.kind != "filler")
    return None if may_be_side else ("filler", "value")


def _droop(here: _Context) -> _Sense:
    """A finger that droops has a torn tendon."""
    return ("symptom", "injury") if here.previous.names == ("finger",) else None


def _gone(here: _Context) -> _Sense:
    """In "gone itchy" it only leads to the trouble. In "pulse gone" it is the trouble."""
    leads_on = here.next.kind in ("symptom", "complaint") or here.next.text in ("soft", "fat", "thick")
    return ("filler", "person") if leads_on else None


def _removed(here: _Context) -> _Sense:
    return ("long_ago",) if here.previous.names == ("appendicitis",) else None


def _absent(here: _Context) -> _Sense:
    """A trouble may be "not present". A pulse or a power that is not present is the trouble."""
    is_last = here.next.text in ("", ",", ".", ";", "\n")
    return ("answered_no",) if is_last and here.previous.kind in ("complaint", "symptom") else None


def _sickle_cell(here: _Context) -> _Sense:
    """The disease only hints at a crisis, unless it is named alone or with a pain."""
    hurts = any(name.endswith(("pain", "aches")) for name in here.names) and here.names.isdisjoint(_OTHER_PAINS)
    is_crisis = hurts or here.names == {"sickle_cell"}
    return ("complaint", "sickle_cell") if is_crisis else None


def _od(here: _Context) -> _Sense:
    return ("site", "one_side") if here.names & _EYE else None


def _hi(here: _Context) -> _Sense:
    """A head injury, or homicidal ideation."""
    on_anticoagulants = any(each.state == "anticoagulated" for each in here.before + here.after)
    return ("complaint", "head_injury") if here.names & _BLOW or on_anticoagulants else None


def _hs(here: _Context) -> _Sense:
    """A head strike, or a drug's bedtime dose."""
    return _hi(here) or (("filler", "time") if "drug" in here.names else ("complaint", "head_injury"))


def _hot(here: _Context) -> _Sense:
    beside = [each for each in here.before if each.names != ("degree",)][-1:] + here.after[:1]
    stands_alone = all(each.kind in ("comma", "and", "stop") for each in beside)
    return ("complaint", "fever") if stands_alone and not here.names & _INFLAMED else None


def _hr(here: _Context) -> _Sense:
    return ("now",) if here.previous.kind == "number" and here.next.kind != "number" else None


def _bg(here: _Context) -> _Sense:
    """The background, or a blood glucose."""
    return ("history",) if here.next.text == ":" and here.after[-1].kind == "complaint" else None


# By a token's text, its kind or its names.
_SENSES: dict[object, Callable[[_Context], _Sense]] = {
    **dict.fromkeys(("had", "has", "just had", "recently had", "died of", "died from", "died by", "history"), _had),
    **dict.fromkeys(("stabbing", "cutting", "shooting"), _stabbing),
    **dict.fromkeys(("blood", "bloody"), _blood),
    "number": _number,
    **dict.fromkeys(("l", "lt"), _litres),
    **dict.fromkeys(("out", "removed", "removal"), _removed),
    "gone": _gone,
    **dict.fromkeys(("not present", "not evident"), _absent),
    "od": _od,
    "hi": _hi,
    "hs": _hs,
    "hot": _hot,
    "hr": _hr,
    "bg": _bg,
    ("unresponsive",): _unresponsive,
    ("weakness",): _weakness,
    ("droop",): _droop,
    ("sickle_cell",): _sickle_cell,
}
