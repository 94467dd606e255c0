"""One entry as it is charted, which may fill several inputs: `120/80`, `92% on 4L`, `E2VtM4`."""

import re
from collections.abc import Callable, Mapping

from triage_models.clinical.typed_numbers import plain_characters
from triage_models.clinical.variables import LONGEST_VALUE

_OXYGEN = ("on_oxygen", "oxygen_flow", "fio2")
_GCS_PARTS = {"e": "gcs_eye", "v": "gcs_verbal", "m": "gcs_motor"}

FILLS: Mapping[str, tuple[str, ...]] = {
    "sbp": ("sbp", "dbp"),
    "spo2": ("spo2", *_OXYGEN),
    **dict.fromkeys(_OXYGEN, _OXYGEN),
    "gcs": ("gcs", *_GCS_PARTS.values(), "intubated"),
    "gcs_verbal": ("gcs_verbal", "intubated"),
}
"""The inputs that an entry for each of these may fill. An entry for any other input fills that input alone."""


def split_charted(name: str, entry: object) -> dict[str, object]:
    """The entry for each input that this one fills. Each is still to be parsed, and reads the same on its own.

    >>> split_charted("spo2", "92% on 4L")
    {'spo2': '92%', 'on_oxygen': 'yes', 'oxygen_flow': '4'}
    >>> split_charted("sbp", "80/palp")
    {'sbp': '80'}
    """
    if not isinstance(entry, str) or entry.replace(".", "", 1).isdigit() or len(entry) > LONGEST_VALUE:
        return {name: entry}
    text = plain_characters(entry).strip()
    parts = _SPLITTERS[name](text) if name in FILLS else {}
    return {part: _as_number(part, each) or each for part, each in (parts or {name: entry}).items()}


_NO_CIRCULATION = (
    r"un(?:record|detect)able|(?:not|non)[ -]?(?:record|detect|palp)able|too low to \w+"
    r"|impalpable|not felt|absent|no (?:\w+ )?(?:pulse|bp|output)|pulseless|asystole|pea|vf"
)
_ARREST = r"(?:cardiac |in )?arrest|cpr(?: in progress)?"
# Trauma registries chart a vital sign that cannot be found as 0. A meter shows HI or LO beyond its range.
_WORDS: Mapping[str, Mapping[str, str]] = {
    "sbp": {f"{_NO_CIRCULATION}|{_ARREST}": "0"},
    "pulse": {f"{_NO_CIRCULATION}|{_ARREST}": "0", "too (?:fast|rapid) to count": ">180"},
    "respiratory_rate": {f"apno?e(?:a|ic)|not breathing|no breath\\w*|absent|agonal|gasping|{_ARREST}": "0"},
    "temperature": {r"lo|unrecordable|too low to \w+": "<34 °C", r"hi|too high to \w+": ">42 °C"},
    "glucose": {r"lo|too low to \w+": "<20 mg/dL", r"hi|too high to \w+": ">500 mg/dL"},
    "gcs": {"unresponsive|unconscious|coma(?:tose)?": "<9"},
}
_AROUND_A_WORD = re.compile(r'^(?:(?:bp|pulse|meter|reads|reading) )+| on (?:the )?\w*meter$|["“”.!]')
_DECADE = re.compile(r"(?:in the )?(?:(low|mid|high)[ -])?([1-9]\d?0)['’]?s( ?%)?")
_IN_A_DECADE = {"low": 2, "high": 8}
_RANGE = re.compile(r"(\d{1,3}(?:\.\d)?) ?(?:[-–]|to) ?(\d{1,3}(?:\.\d)?)(\D*)")
_HEALTHY = {"sbp": 120, "dbp": 75, "pulse": 70, "respiratory_rate": 14, "spo2": 100, "gcs": 15}


def _as_number(name: str, entry: str) -> str | None:
    """The number that a vital sign's word, decade or range stands for. Of a range, the end further from health."""
    if name not in _HEALTHY and name not in _WORDS:
        return None
    text = _AROUND_A_WORD.sub("", plain_characters(entry).strip().lower())
    if name in _HEALTHY and (decade := _DECADE.fullmatch(text)):
        return str(int(decade[2]) + _IN_A_DECADE.get(decade[1], 5))
    # "120-80" is a pressure, and "90-60" may be one, so only a rising pair is a range.
    if name in _HEALTHY and (ends := _RANGE.fullmatch(text)) and float(ends[1]) < float(ends[2]):
        return max(ends[1], ends[2], key=lambda end: abs(float(end) - _HEALTHY[name])) + ends[3]
    return next((number for words, number in _WORDS.get(name, {}).items() if re.fullmatch(words, text)), None)


# A monitor prints the mean pressure after the pair, in brackets.
_PRESSURES = re.compile(r"([^/]*\d(?:'?s)?)\s*(?:/|over)\s*(\d[^/(]*?)(?:\s*\(\d+\))?", re.IGNORECASE)
_PALPATED = re.compile(
    r"([^/]*\d(?:'?s)?)\s*(?:/|over|by)?\s*(?:p|pal|palp|palpated|palpation|doppler|dopp?|sys|systolic|[-–?])\.?",
    re.IGNORECASE,
)
_HOW_TAKEN = re.compile(
    r"(?:[ ,(]+(?:l|r|lt|rt|left|right|[lr]u?[ae]|arm|leg|manual|auto|nibp|lying|supine|sitting|standing)\b\)?)+$",
    re.IGNORECASE,
)


def _pressures(text: str) -> dict[str, str]:
    text = _HOW_TAKEN.sub("", text).replace("\\", "/")
    if both := _PRESSURES.fullmatch(text):
        return {"sbp": both[1], "dbp": both[2]}
    palpated = _PALPATED.fullmatch(text)
    return {"sbp": palpated[1]} if palpated else {}


_AIR = re.compile(r"(?:on |at |in )?(?:o?r/?a|r\.a\.?|o/?a|(?:room |ambient )?air)")
_FLOW = re.compile(r"(\d+(?:[.,]\d+)?) ?(?:lpm|l(?:it(?:re|er)?s?|trs?)?(?: ?/ ?m(?:in)?)?)(?=\b|n[cp]|nrb|o2)")
_FRACTION = re.compile(r"(?:fio2 ?)?(\d+ ?%)|fio2 ?(\d+(?:[.,]\d+)?)")
_DEVICE = re.compile(
    r"\b(?:o2|oxygen|nc|np|nasal (?:cannulae?|prongs|specs)|(?:simple |face |venturi |reservoir )?mask|[fh]m|venturi"
    r"|nrb?m?|non[- ]?rebreather?(?: mask)?|hfn[co]|hfnp|high[- ]flow|optiflow|airvo|cpap|bipap|niv|vent|ventilator)\b"
)
_LITTLE_WORDS = re.compile(r"\b(?:on|via|by|at|with|of|yes)\b|[\s,@()/-]")


def _oxygen(text: str) -> dict[str, str]:
    """What the patient breathes. Nothing, unless every word is understood."""
    rest = text.lower().replace("₂", "2").strip(" ,@()")
    if _AIR.fullmatch(rest):
        return {"on_oxygen": "no"}
    found = {}
    # The flow goes first and leaves a space, as "4LNC" runs into its device.
    for name, pattern in (("oxygen_flow", _FLOW), ("fio2", _FRACTION)):
        if amount := pattern.search(rest):
            found[name] = amount[1] or amount[2]
            rest = pattern.sub(" ", rest, count=1)
    rest, devices = _DEVICE.subn(" ", rest)
    if _LITTLE_WORDS.sub("", rest) or not (found or devices):
        return {}
    if "fio2" in found or not re.search("[1-9]", found.get("oxygen_flow", "1")):
        # An FiO2, or a flow of nothing, says for itself whether that is oxygen.
        return found
    return {"on_oxygen": "yes", **found}


_SATURATION = re.compile(
    r"((?:[<>≤≥]?=?|low|mid|high)\s*\d+(?:[.,]\d+|'?s|-\d\d(?! ?l))?(?![\d.]|,\d)\s*%?)(.+)", re.IGNORECASE
)


def _saturation(text: str) -> dict[str, str]:
    reading = _SATURATION.fullmatch(text)
    oxygen = _oxygen(reading[2]) if reading else {}
    return {"spo2": reading[1].strip(), **oxygen} if reading and oxygen else {}


def _flow(text: str) -> dict[str, str]:
    oxygen = _oxygen(text)
    return {"oxygen_flow": "0"} if oxygen.get("on_oxygen") == "no" else oxygen


_TUBE = r"(?:1? ?\(?(?:t|ett|tube|intubated)\)?)"
_GCS_PART = re.compile(rf"([evm]) ?[:=-]? ?({_TUBE}|nt|c|\d)")
_GCS_TOTAL = re.compile(rf"(\d+)(?: ?/ ?15)? ?({_TUBE})?(?: ?/ ?15)?")
# Verbal and motor are charted in either order, so only the total is sure.
_GCS_UNLABELLED = re.compile(r"([1-4]) ?[-/,+] ?([1-6]) ?[-/,+] ?([1-6])(?<!6.6)")


def _gcs(text: str) -> dict[str, str]:
    """A verbal response that a tube prevents counts 1. A part that is not testable (NT, or C for closed) is blank."""
    plain = text.lower().removeprefix("gcs")
    if unlabelled := _GCS_UNLABELLED.fullmatch(plain.strip()):
        return {"gcs": str(sum(map(int, unlabelled.groups())))}
    parts = _GCS_PART.findall(plain)
    rest = _GCS_PART.sub(" ", plain).strip(" ,;+=:()/")
    total = _GCS_TOTAL.fullmatch(rest)
    if (rest and not total) or len(parts) != len(dict(parts)):
        return {}
    found: dict[str, str] = {}
    for letter, points in parts:
        if letter == "v" and re.fullmatch(_TUBE, points):
            found |= {"gcs_verbal": "1", "intubated": "yes"}
        elif points not in ("nt", "c"):
            found[_GCS_PARTS[letter]] = points
    if total and total[2]:
        # Some leave the verbal point out, so that the least is 2T.
        return found | {"gcs": "3" if total[1] == "2" else total[1], "intubated": "yes"}
    return found | {"gcs": total[1]} if total else found


def _verbal(text: str) -> dict[str, str]:
    has_tube = re.fullmatch(rf"v? ?{_TUBE}", text.lower())
    return {"gcs_verbal": "1", "intubated": "yes"} if has_tube else {}


_SPLITTERS: Mapping[str, Callable[[str], dict[str, str]]] = {
    "sbp": _pressures,
    "spo2": _saturation,
    "on_oxygen": _oxygen,
    "oxygen_flow": _flow,
    "fio2": _oxygen,
    "gcs": _gcs,
    "gcs_verbal": _verbal,
}
