"""How far on a pregnancy is: `34+2`, `34/40`, `G2P1 at 34w`. The weeks of `cough 3 wks` are not a gestation."""

import re
from collections.abc import Iterator

from triage_models.clinical.complaints.lexicon import Meaning
from triage_models.clinical.complaints.measurements import Stretch

GESTATION = "gestation_weeks"
_PREGNANT = Meaning("complaint", ("pregnancy",))
_WEEKS_PER_MONTH = 4.35
_TRIMESTER_STARTS = {"2nd": 14, "second": 14, "3rd": 28, "third": 28}
_OBSTETRIC_HISTORY = r"g ?\d{1,2} ?p ?\d{1,4}(?: ?\+ ?\d)?(?: ?[lad]\d)*"
_PREGNANCY = (
    rf"(?:pregnan\w+|preg|pg|gest\w*|e?ga|pog|iup|antenatal|primi\w*|amenorrh\w+|along|gone|{_OBSTETRIC_HISTORY})"
)
_LENGTH = re.compile(
    r"""(?<![\w./+])(?P<count>\d{1,2})
    (?: (?P<charted>\ ?\+\ ?[0-6](?:/(?:7|40))?(?!\d|\ ?(?:days?|hrs?|hours?)\b) | /40 | \ ?w\ ?[0-6]\ ?d)
        (?:\ ?(?:weeks?|wks?|w)\b)?
      | [\ -]?(?:weeks?|weeker|wks?|w(?!/)|/52)
      | [\ -]?(?P<months>months?|mos?|mths?|/12)
    )(?!\w)""",
    re.VERBOSE,
)
_NAMED_BEFORE = re.compile(rf"\b{_PREGNANCY}(?:[ ,:(@~-]|\b(?:at|approx|about|of|with)\b)*$")
_NAMED_AFTER = re.compile(rf"[ ,]*(?:of )?{_PREGNANCY}\b")
_DURATION_BEFORE = re.compile(r"\b(?:x|for|since|past|last|over|born at|born|ex|former|prem|age|aged|in|every)[ -]*$")
_DURATION_AFTER = re.compile(r"[ -]*(?:old|ago|of|hx|h/o|history|post\w*|pp|s/p|after|since|prem\w*|baby|infant)\b")
_OBSTETRIC = re.compile(rf"\b(?:{_PREGNANCY}|pvb?|vag\w*|spotting|contractions|miscarr\w+|hyperemesis|ectopic)\b")
_TRIMESTER = re.compile(r"\b(2nd|second|3rd|third) trimester\b")
_LAST_PERIOD = re.compile(r"\blmp\W*(?:was )?(\d{1,2}) ?(weeks?|wks?|w|/52|months?|/12)(?: ago)?\b")
# Australian shorthand. With a space, "K 7" is a potassium.
_K_WEEKS = re.compile(r"\bk(1[3-9]|[23]\d|4[0-2])(?:\+[0-6])?\b(?!\.\d)")
_PARITY = re.compile(rf"\b{_OBSTETRIC_HISTORY}\b")


def gestations(text: str) -> Iterator[Stretch]:
    """Each length of pregnancy in a plain text. Where two overlap, the first given is the better reading."""
    for match in _LAST_PERIOD.finditer(text):
        is_late = int(match[1]) >= (2 if match[2].startswith(("m", "/12")) else 5)
        yield Stretch(*match.span(), _PREGNANT if is_late else Meaning("filler", ("value",)))
    for match in _K_WEEKS.finditer(text):
        yield Stretch(*match.span(), _PREGNANT, ((GESTATION, int(match[1])),))
    for match in _TRIMESTER.finditer(text):
        yield Stretch(*match.span(), _PREGNANT, ((GESTATION, _TRIMESTER_STARTS[match[1]]),))
    for match in _LENGTH.finditer(text):
        weeks = round(int(match["count"]) * (_WEEKS_PER_MONTH if match["months"] else 1))
        before, after = text[: match.start()], text[match.end() :]
        if not 4 <= weeks <= 44:
            continue
        if _is_gestation(match, weeks, before, after):
            yield Stretch(*match.span(), _PREGNANT, ((GESTATION, weeks),))
        elif not before.strip() and not match["months"] and after.startswith(","):
            # "8 weeks, abd pain" may be a pregnancy, a baby or a duration.
            yield Stretch(*match.span(), Meaning("unknown"))
    for match in _PARITY.finditer(text):
        yield Stretch(*match.span(), Meaning("filler", ("value",)))


def _is_gestation(match: re.Match[str], weeks: int, before: str, after: str) -> bool:
    is_duration = _DURATION_BEFORE.search(before) or _DURATION_AFTER.match(after)
    if _NAMED_AFTER.match(after) and not (after.startswith(",") and (is_duration or before.strip()[-1:].isalpha())):
        return True
    if is_duration:
        return False
    if match["charted"] or _NAMED_BEFORE.search(before):
        return True
    if match["months"]:
        return False
    # An illness of twenty weeks is charted in months.
    stands_apart = not before.strip()[-1:].isalpha() or before.endswith(" at ")
    return weeks >= 20 or (stands_apart and bool(_OBSTETRIC.search(match.string)))
