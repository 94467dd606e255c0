"""What a column's header says: which input it holds, and in which unit."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from triage_models.clinical.catalogue import VARIABLES, find_variable, plain_name
from triage_models.clinical.patient import BOTH_PRESSURES
from triage_models.clinical.variables import Choice, Number, Variable, quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import is_missing
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.headers import header_words

PRESSURES = ("sbp", "dbp")
LONGEST_HEADER = 120

_OPENING = ("(", "[", "{")
_BETWEEN_REMARKS = re.compile(r"[()\[\]{},;|]")
# R writes "CRP (mg/dL)" as CRP..mg.dL.
_BREAK = re.compile(r"[\s_.,(\[{]+")
_RANGE = re.compile(r"\d+\s*[-–]\s*(\d+)")
_CODING = re.compile(r"(\w+)\s*[=:]\s*(\w[\w -]*)")


@lru_cache(4096)
def understand(header: str, meaning: str | None = None) -> Column:
    """Read `Temp (°F)`, `CRP [mg/dL]`, `crp_mg_dl` or `8310-5`. A `meaning` is read in the header's place."""
    # Spanish keyboards have the ordinal sign º, and not the degree sign.
    written = (header if meaning is None else meaning).replace("º", "°")
    text = " ".join(unicodedata.normalize("NFKC", written).split())
    if len(text) > LONGEST_HEADER:
        return Column(header)
    named = _named(header, text, insist=meaning is not None)
    if named.inputs and not named.question:
        return named
    return _suggested(header, text) or _in_another_role(header, text) or named


def _named(header: str, text: str, *, insist: bool = False) -> Column:
    """By a name from the catalogue, and any remark after it."""
    if inputs := _inputs_named(text):
        return Column(header, inputs)
    for gap in reversed(list(_BREAK.finditer(text))):
        if inputs := _inputs_named(text[: gap.start()]):
            remark = text[gap.start() :].strip(" _,.")
            if column := _with_remark(Column(header, inputs), remark):
                return column
            # "Pulse oximetry" is not a pulse, but "CRP (nmol/L)" is a CRP, and to pass over it would hide that.
            if remark.startswith(_OPENING) or insist:
                return Column(header, inputs).asking(_unclear(VARIABLES[inputs[0]], remark))
    return Column(header)


def _in_another_role(header: str, text: str) -> Column | None:
    name = plain_name(re.sub(r"\(.*\)", "", text))
    if header_words.BIRTH_DATE.fullmatch(name):
        return Column(header, ("age",), role="birth date")
    if header_words.VISIT_DATE.fullmatch(name):
        return Column(header, role="visit date")
    if header_words.PATIENT_ID.fullmatch(name):
        return Column(header, role="patient id")
    if unit_of := header_words.UNIT_OF.fullmatch(text):
        measured = understand(unit_of["before"] or unit_of["after"])
        if measured.holds(Number):
            return Column(header, measured.inputs, role="unit")
    return None


def _suggested(header: str, text: str) -> Column | None:
    """By the ways that registries and REDCap name their columns."""
    if meaning := header_words.SHORT_FORMS.get(plain_name(text)):
        return replace(_named(header, meaning), inferred=True)
    for name, pattern in header_words.PATTERNS.items():
        if pattern.fullmatch(plain_name(text)):
            return Column(header, (name,), inferred=True)
    if loose := _loosely_named(header, text):
        return replace(loose, inferred=True, loosely_named=True)
    if (box := header_words.CHECKBOX.fullmatch(text)) and not header_words.SOMEONE_ELSE.search(box["question"]):
        ticked = _named(header, box["label"] or box["code"])
        if ticked.holds(Choice) and not ticked.question:
            return replace(ticked, inferred=True)
    # Without its first word, "Patient code" would be a column of injury codes.
    words = [] if header_words.PATIENT_ID.fullmatch(plain_name(text)) else list(header_words.ON_ARRIVAL.finditer(text))
    # Each is tried with and without the others, which a whole sentence of them would make slow.
    for word in words if len(words) <= 3 else ():
        column = understand(f"{text[: word.start()]} {text[word.end() :]}".strip(" _.,-:"))
        if column.holds(Variable) and not column.question:
            return replace(column, header=header, inferred=True)
    return None


def _loosely_named(header: str, text: str) -> Column | None:
    words, bracket, remark = text.partition("(")
    whole, short = plain_name(text), plain_name(words)
    for name, pattern in header_words.LOOSE_NAMES.items():
        if pattern.fullmatch(short):
            return _with_remark(Column(header, (name,)), bracket + remark) if bracket else Column(header, (name,))
        if pattern.fullmatch(whole):
            return Column(header, (name,))
    past = header_words.PAST_HISTORY.fullmatch(text)
    inputs = _inputs_named(past[1]) if past else ()
    return Column(header, inputs) if header_words.LASTING.intersection(inputs) else None


def heading(name: str, symbol: str | None = None) -> str:
    """A header that `understand` reads as this input in this unit, or else in its standard one."""
    variable = VARIABLES[PRESSURES[0] if name in BOTH_PRESSURES else name]
    symbol = symbol or (variable.units[0].symbol if isinstance(variable, Number) else "")
    return f"{name} ({symbol})" if symbol else name


@lru_cache(4096)
def unit_spelled(variable: Variable, text: str) -> str | None:
    """The symbol of the variable's unit that this spells, even without its punctuation, as in `mg_dl`."""
    if not isinstance(variable, Number) or not text.strip():
        return None
    try:
        return variable.unit(text).symbol
    except InputError:
        spellings = {
            plain_name(each): unit.symbol for unit in variable.units for each in (unit.symbol, *unit.spellings)
        }
        # The "min" of pulse_min is a minimum.
        return None if plain_name(text) in ("", "min") else spellings.get(plain_name(text))


def unit_at_the_end(variable: Variable, header: str) -> str | None:
    """The unit of a header whose name is not understood, as in `PCR (mg/dl)` or `pcr_mg_dl`."""
    endings = (header[gap.start() :].strip(" _,.") for gap in _BREAK.finditer(header[:LONGEST_HEADER]))
    # A letter or two alone, as in edad_d, could be anything.
    return next(filter(None, (unit_spelled(variable, ending) for ending in endings if len(ending) > 2)), None)


def _inputs_named(text: str) -> tuple[str, ...]:
    if plain_name(text) in BOTH_PRESSURES:
        return PRESSURES
    variable = find_variable(text)
    return (variable.name,) if variable else ()


def _with_remark(column: Column, remark: str) -> Column | None:
    """The column, if all that follows its name is understood."""
    if (unit := unit_spelled(column.variable, remark)) is not None:
        return replace(column, unit=unit or None)
    if not remark.startswith(_OPENING):
        return None
    for part in filter(None, map(str.strip, _BETWEEN_REMARKS.split(remark))):
        if (unit := unit_spelled(column.variable, part)) is not None and column.unit is None:
            column = replace(column, unit=unit or None)
        elif coding := _coding(column.variable, part):
            column = replace(column, coding=(*column.coding, coding))
        elif not _adds_nothing(column, part):
            return None
    return column


def _coding(variable: Variable, remark: str) -> tuple[str, str] | None:
    """A code and its option, from `1=male` or `male=1`."""
    if isinstance(variable, Choice) and (pair := _CODING.fullmatch(remark)):
        code, option = (pair[2], pair[1]) if pair[2].isdigit() and not pair[1].isdigit() else (pair[1], pair[2])
        if not is_missing(option):
            try:
                variable.parse(option)
            except InputError:
                return None
        return code.lower(), option
    return None


def _adds_nothing(column: Column, remark: str) -> bool:
    """Another name for the same input, its range, or its own values: (HR), (3-15), (M/F)."""
    variable = column.variable
    if _inputs_named(remark) == column.inputs:
        return True
    if isinstance(variable, Number):
        ends = _RANGE.fullmatch(remark)
        # Not (0-1), which is a fraction.
        return bool(ends and int(ends[1]) > 1)
    if not isinstance(variable, Choice):
        return False
    try:
        return len({variable.parse(word) for word in re.split(r"[/|–-]", remark)}) > 1
    except InputError:
        return False


def _unclear(variable: Variable, remark: str) -> str:
    symbols = [unit.symbol for unit in variable.units if unit.symbol] if isinstance(variable, Number) else []
    units = f" Its units are {' or '.join(symbols)}." if symbols else ""
    return f"is this {variable.label}? {quoted(remark)} is not understood.{units}"
