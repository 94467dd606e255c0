"""Vital signs and blood results typed in a complaint: `BP 70/40`, `BM 2.1`, `Hb 45`."""

import re
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from triage_models.clinical.complaints.lexicon import Meaning

Values = tuple[tuple[str, float], ...]


class Stretch(NamedTuple):
    """A stretch of plain text that is read as a whole, and the amounts that it gives."""

    start: int
    end: int
    meaning: Meaning
    values: Values = ()


class _Measure(NamedTuple):
    """What it is charted as, the amounts possible, and the complaint that an amount under or over a limit is."""

    labels: str
    possible: tuple[float, float]
    under: tuple[float, str] = (-inf, "")
    over: tuple[float, str] = (inf, "")


_MMOL_METERS = "bms?|bgl|bsl|hgt"
_MG_METERS = "g?rbs|fsbs|fsbg|fbs|accu-? ?che[ck]+|finger ?stick|d-?stick|bst"
_BLOOD_TEST = "abnormal_blood_test"
# fmt: off
_MEASURES = {
    "sbp": _Measure(r"blood pressure|pressure(?= (?:[3-9]|[12]\d)\ds? ?(?:/|over))|n?i?bp|b/p|sbp|systolic",
                    (30, 330), (90, "hypotension"), (159, "hypertension")),
    "mean_pressure": _Measure("map|mean arterial pressure", (15, 200), (65, "hypotension")),
    "pulse": _Measure("heart ?rate|heart (?:racing|going|beating)|pulse(?: rate)?|hr|pr|p",
                      (15, 320), (50, "slow_heart_rate"), (120, "fast_heart_rate")),
    "respiratory_rate": _Measure("rr|resps?(?: rate)?|respiratory rate|respirations",
                                 (0, 120), (9, "respiratory_distress")),
    "spo2": _Measure("(?:(?:[o0]2|oxygen) ?)?sat(?:s|ting|urations?|urating)?|s[pa][o0]2|pulse ox|o2|oxygen",
                     (30, 100), (92, "hypoxia")),
    "temperature": _Measure("temp(?:erature)?s?|t ?max|t|fevers?|febrile|pyrexial?",
                            (20, 46), (35, "heat_or_cold_illness"), (37.99, "fever")),
    "gcs": _Measure("gcs", (3, 15), (14, "reduced_consciousness")),
    "glucose": _Measure(f"(?:blood )?(?:sugars?|glucose)|bs|c?bg|bsr|gluc?|{_MMOL_METERS}|{_MG_METERS}",
                        (5, 2500), (70, "low_blood_sugar"), (249, "high_blood_sugar")),
    "hemoglobin": _Measure("ha?emoglobin|hg?b", (1, 25), (8, "anemia")),
    "lactate": _Measure(r"lactate|lactic(?: acid)?|lac(?= \d+\.\d(?! ?(?:cm|mm|in|x)))",
                        (0.1, 35), over=(2, _BLOOD_TEST)),
    "inr": _Measure("inr", (0.5, 30), over=(4, _BLOOD_TEST)),
    "potassium": _Measure(r"potassium|k\+?", (1, 12), (3, _BLOOD_TEST), (5.99, "high_potassium")),
    "sodium": _Measure(r"sodium|na\+?", (90, 200), (130, _BLOOD_TEST), (150, _BLOOD_TEST)),
    "ph": _Measure("ph", (6.3, 8), (7.3, _BLOOD_TEST)),
    "neutrophils": _Measure("anc|neutrophils?(?: count)?|neuts?", (0, 30), (1, "blood_disorder")),
    "platelets": _Measure("platelets?(?: count)?|plts?", (1, 3000), (100, "blood_disorder")),
}
# fmt: on
_GLUCOSE_PER_MMOL, _LACTATE_PER_MMOL, _HEMOGLOBIN_PER_MMOL = 18.016, 9.008, 1.611
_SAID = r"low|high|raised|elevated|dropp(?:ed|ing)"
_LINK = (
    rf"(?:[ \t:=~<>(@-]|\b(?:{_SAID}|of|is|was|from|at|to|in|the|up|down|now|only|level|reading|reads|about"
    r"|around|approx|over|under|above|below|home|today|this\sam|with|per|ems|on|scene|arrival|ra"
    r"|were|are|came|back|has|been|just|still|yesterday|earlier|result|recorded|measured|found|be|as|by|gp|running)\b)*"
)
_LABELS = "|".join(f"(?P<{name}>{measure.labels})" for name, measure in _MEASURES.items()).replace(" ", r"\ ")
_LABELLED = re.compile(
    rf"""(?<![\w/])(?<!target\ )(?P<label>{_LABELS})(?![a-z])(?P<link>{_LINK})
    (?P<amount>\d{{1,3}},000|\d{{1,6}}(?:\.\d+|,\d(?!\d))?)(?!\.?\d|[:,]\d\d\d?\b(?!/))
    (?:(?:\ ?/\ ?|s?\ over\ |s/)(?P<second>\d{{1,3}}|p(?:alp)?\b|-|\?))?
    (?:\ ?(?P<unit>%|mmol(?:/l)?|mg(?:/dl|\ ?%)?|gm?/d?l|gm?\ ?%|meq(?:/l)?|mmhg|bpm|/min|lakhs?|lacs?
        |°\ ?[cf]?|degrees|[cf](?!/)|(?<=\d)[kts])(?![a-z]))?
    (?:(?:-|,?\ ?(?:->|→|(?:and\ )?(?:(?:to|now|then|down|up|dropp\w+|fell|falling|rising)\ )+))\ ?
        (?P<later>\d{{1,3}}(?:\.\d)?)%?
        (?!\.?\d|/|\ ?(?:[a-z]{{1,2}}|days?|hours?|hrs|weeks?|mins?|times)\b(?<!on)(?<!ra)))?
    """,
    re.VERBOSE,
)
_COUNTED = re.compile(
    r" ?(?:-\d+ ?)?(?:(?:day|week|wk|month|mth|year|yr|hour|min|minute|time|episode|tab|tablet|night|litre|liter)s?"
    r"|hrs|hr(?![ :]*\d)|[dhxy]|yo|lpm|am|pm)\b(?!/)(?! ?\d)"
)
_BARE_PRESSURE = re.compile(r"(?<![\w/.])(?P<amount>[5-9]\d|[12]\d\d)/(?P<second>[2-9]\d|1\d\d|p(?:alp)?)(?![\w/])")
_BARE_SATURATION = re.compile(r"\b(\d\d|100) ?%(?= ?(?:on )?(?:ra|r/a|oa|room air|air|\d+ ?l|nrb)\b| on (?:o2|oxygen))")
_BARE_TEMPERATURE = re.compile(
    r"(?<![\w.])(?:(?:3\d|4[0-3]|9\d|10\d)(?:\.\d ?°? ?[cf]| ?° ?[cf]?|\.\d°)"
    r"|(?:3[5-9]|4[0-2])c)(?![a-z/])"
    # With no label or unit, a decimal in this span is seldom anything else.
    r"|(?<![\w.])(?<!bmi )(?<!wt )(?<!weight )(?:3[5-9]|4[0-2]|10[0-7])\.\d"
    r"(?!\d| ?(?:kg|lb|cm|mm|ml|mg|%|w(?:ee)?k|w\b))"
)
_DEVICE = (
    r"(?:[o0]2|oxygen|nc|np|nasal (?:cannulae?|prongs|specs)|nrbm?|nrm|non[ -]?rebreath\w*(?: mask)?|hfn[cpo]"
    r"|high[ -]flow|optiflow|airvo|venturi(?: mask)?|(?:face|hudson|simple|reservoir) mask|mask|ltot)"
)
_OXYGEN_FLOW = re.compile(
    rf"\b(?P<before>(?:{_DEVICE}[ :@]+(?:at |on |via )?)+)?(?<![./])(?P<flow>[1-7]?\d(?:\.\d)?) ?"
    rf"(?:(?P<per_minute>lpm|l/min)|l|lit(?:re|er)s?)\b(?P<after>(?:[ /](?:of |via |by |on )?{_DEVICE}\b)+)?"
)
_GCS_PARTS = re.compile(r"\b(?:gcs\W*)?e([1-4])\W?v([1-5t])\W?m([1-6])\b")
_BURNT_AREA = re.compile(r"\b(\d{1,3}) ?%(?: ?t?bsa\b)?")
_SIGNS_OF_HIGH_SUGAR = re.compile(r"\b(?:dka|hhs|ketones?|hypergly|high (?:blood )?(?:sugar|glucose|bs|bg))")
_INFANT_AGE = re.compile(r"(?<![\w.])(\d{1,2})(?:[ -]?(d|w|m)(?:ay|eek|k|onth|th|o)?s?|/(7|52|12))[ -]?old\b")
_PER_YEAR = {"d": 365.25, "7": 365.25, "w": 52.18, "52": 52.18, "m": 12, "12": 12}
_SAID_BEFORE = re.compile(rf"\b(?:{_SAID}|fast|slow|rapid|irregular|weak|thready|decreased|reduced|increased) $")
_UNDERSTOOD = Meaning("filler", ("value",))
_UNREAD = Meaning("unknown")


def measurements(text: str) -> Iterator[Stretch]:
    """Every measurement in a plain text. Where two overlap, the first given is the better reading."""
    for match in _GCS_PARTS.finditer(text):
        yield _read(*match.span(), "gcs", sum(int(part.replace("t", "1")) for part in match.groups()))
    for match in _OXYGEN_FLOW.finditer(text):
        if match["before"] or match["after"] or match["per_minute"]:
            yield Stretch(*match.span(), _UNDERSTOOD, (("oxygen_flow", float(match["flow"])),))
    for match in _LABELLED.finditer(text):
        if number := _labelled(match):
            yield number
    for match in _BARE_PRESSURE.finditer(text):
        if not match["second"].isdecimal() or int(match["amount"]) > int(match["second"]):
            yield _with_diastolic(_read(*match.span(), "sbp", int(match["amount"])), match["second"])
    for match in _BARE_SATURATION.finditer(text):
        yield _read(*match.span(), "spo2", int(match[1]))
    for match in _BARE_TEMPERATURE.finditer(text):
        yield _read(*match.span(), "temperature", _standard("temperature", float(match[0].rstrip("°cf ")), ""))
    for match in _INFANT_AGE.finditer(text):
        yield Stretch(*match.span(), _UNDERSTOOD, (("age", int(match[1]) / _PER_YEAR[match[2] or match[3]]),))
    if "burn" in text or "scald" in text or "bsa" in text:
        for match in _BURNT_AREA.finditer(text):
            yield Stretch(*match.span(), _complaint("major_burn") if int(match[1]) >= 10 else _UNDERSTOOD)


def _labelled(match: re.Match[str]) -> Stretch | None:
    name = next(name for name in _MEASURES if match[name])
    label = match["label"]
    if _is_count(match, name):
        return None
    stretch = _amount(match, name, match["amount"])
    is_fever = label.startswith(("fever", "febrile", "pyrexia"))
    if not stretch.values and (is_fever or label in ("t", "p", "pr", "o2", "oxygen", "k")):
        return None  # "T12", "P2" and "fever 3" were never measurements.
    if name == "sbp":
        stretch = _with_diastolic(stretch, match["second"])
    if match["later"]:
        later = _amount(match, name, match["later"])
        meaning = stretch.meaning if later.meaning == _UNDERSTOOD else later.meaning
        stretch = stretch._replace(meaning=meaning, values=stretch.values + later.values)
    # "Low BP 100/60" is a complaint whatever its number, so its words are left to be read.
    is_said = _SAID_BEFORE.search(match.string[: match.start()]) or re.search(_SAID, match["link"])
    return stretch._replace(start=match.start("amount")) if is_fever or is_said else stretch


def _is_count(match: re.Match[str], name: str) -> bool:
    """Whether the number is a time, a count or a dose: "fever 39 hours", "BM 2/7", "O2 2 L", "vit K 10 mg", "K2"."""
    if match["unit"]:
        return match["unit"] == "mg" and name != "glucose"
    if match["second"]:
        return name != "sbp" and match["second"] in ("7", "12", "24", "52")
    return match[0] == "k2" or (match["amount"].isdecimal() and bool(_COUNTED.match(match.string, match.end())))


def _amount(match: re.Match[str], name: str, digits: str) -> Stretch:
    amount = float(digits.replace(",000", "000").replace(",", "."))
    if match["unit"] == "s":
        amount += 5  # "In the 80s"
    if name != "glucose":
        return _read(*match.span(), name, _standard(name, amount, match["unit"] or ""))
    if (in_mg := _glucose(match, amount)) is not None:
        return _read(*match.span(), name, in_mg)
    # From 20 up it is dangerous in either unit.
    return Stretch(*match.span(), _complaint("extreme_blood_sugar") if amount >= 20 else _UNREAD)


def _glucose(match: re.Match[str], amount: float) -> float | None:
    """In mg/dL. None for a whole number from 10 to 39 with no sign of its unit: low in one, and high in the other."""
    label, unit = match["label"], match["unit"] or ""
    if unit.startswith(("mmol", "mg")):
        in_mmol = unit.startswith("mmol")
    elif amount < 10 or amount > 60:
        in_mmol = amount < 10
    elif amount % 1 or (re.fullmatch(_MMOL_METERS, label) and amount < 40) or _SIGNS_OF_HIGH_SUGAR.search(match.string):
        in_mmol = True
    elif amount >= 40 or re.fullmatch(_MG_METERS, label) or re.search(r"\b(?:hypo|hypogly\w+|low)\b", match.string):
        in_mmol = False
    else:
        return None
    return amount * _GLUCOSE_PER_MMOL if in_mmol else amount


def _standard(name: str, amount: float, unit: str) -> float:
    """The amount in the catalogue's unit. Where none was typed, its size tells."""
    if name == "temperature" and amount > 60:
        return (amount - 32) / 1.8
    if name == "hemoglobin" and unit.startswith("mmol"):
        return amount * _HEMOGLOBIN_PER_MMOL
    if name == "hemoglobin" and (unit in ("g/l", "gm/l") or (amount > 22 and not unit)):
        return amount / 10
    if (name == "platelets" and amount > 3000) or (name == "neutrophils" and amount >= 100):
        return amount / 1000
    if unit.startswith("la"):
        return amount * 100  # A lakh of platelets per µL
    if name == "lactate" and unit.startswith("mg"):
        return amount / _LACTATE_PER_MMOL
    return amount


def _read(start: int, end: int, name: str, amount: float) -> Stretch:
    _, (least, most), (low, if_low), (high, if_high) = _MEASURES[name]
    if not least <= amount <= most:
        return Stretch(start, end, _UNREAD)
    key = if_low if amount < low else if_high if amount > high else ""
    if name == "gcs" and amount <= 8:
        key = "unresponsive"
    return Stretch(start, end, _complaint(key) if key else _UNDERSTOOD, ((name, round(float(amount), 2)),))


def _with_diastolic(number: Stretch, second: str | None) -> Stretch:
    return number._replace(values=(*number.values, ("dbp", float(second)))) if second and second.isdecimal() else number


def _complaint(key: str) -> Meaning:
    return Meaning("complaint", (key,))
