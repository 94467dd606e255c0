"""Columns that are not read, and look as if they should be: by their header, or by what they hold."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from rapidfuzz import fuzz, process

from triage_models.clinical.catalogue import VARIABLES, find_variable, plain_name
from triage_models.clinical.complaints import read_complaint
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.variables import LONGEST_VALUE, Choice, Number, Variable
from triage_models.exchange.tables import hint_words
from triage_models.exchange.tables.cells import as_code, bare_number
from triage_models.exchange.tables.foreign_names import in_another_language, without_accents
from triage_models.exchange.tables.gcs_words import GCS_PARTS, gcs_points
from triage_models.exchange.tables.headers import LONGEST_HEADER, Column, unit_spelled
from triage_models.exchange.tables.survey import Sample, bare_amounts

CELLS_LOOKED_AT = 200
ICD10 = VARIABLES["icd10"]

_TICKS = ("yes", "no", "y", "n", "1", "0", "true", "false", "x", "checked", "unchecked")
_SIGNS_NEEDED = {"temperature": 0, "gcs": 1, "spo2": 2}
_NO = frozenset({"no", "n", "0", "0.0", "false", "unchecked"})
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_a-zA-Z]+")
_HOURS = re.compile(r"\d[ _]?hrs?(?![a-z])", re.IGNORECASE)
_ICD10_CODE = re.compile(r"\s*[A-Z]\d\d\.?[0-9A-Z]{0,4}(?![\w-])", re.IGNORECASE)
_INJURY_CODE = re.compile(r"(?<![\w-])[ST]\d\d(\.\d|\d\w*[A-DXS]\b)", re.IGNORECASE)
_PRESSURES = re.compile(r"\s*([6-9]|[12]\d)\d ?/ ?([3-9]|1[0-4])\d\s*")
_UNIT_LIKE = re.compile(r"[a-zµμ%]/[a-zµμ]?l\b|%|°", re.IGNORECASE)
_LABORATORY_UNIT = re.compile(r"\s*([a-zµμ]{1,5}/[a-zµμ]?l( FEU| DDU)?|°[CF]|FEU|DDU)\s*", re.IGNORECASE)
# Registries run words together, as in EMSSBP. Most short names would be found inside other words by chance.
_SHORT_AND_SURE = ("sbp", "dbp", "gcs", "spo2", "fio2", "crp", "ldh", "wbc", "avpu", "pulse")


def with_resemblance(column: Column, sample: Sample, inputs: Collection[str], held: Collection[str]) -> Column:
    """The column, and what it looks like, if anything. `held` are the inputs that other columns hold."""
    cells = list(sample)[:CELLS_LOOKED_AT]
    texts = [str(cell)[: 4 * LONGEST_VALUE] for cell in cells]
    header = without_accents(column.header[:LONGEST_HEADER])
    words = [word.lower() for word in _WORD.findall(_HOURS.sub(" ", header))]
    is_a_value = hint_words.NOT_A_VALUE.isdisjoint(words) and not hint_words.ABOUT_A_VALUE.search(" ".join(words))
    is_of_another_test = len(words) == 2 and words[0] in hint_words.OTHER_MEASUREMENTS
    if not is_of_another_test and 2 * sum(bool(_LABORATORY_UNIT.fullmatch(text)) for text in texts) > len(texts):
        return replace(column, resembles="a column of units")
    if is_a_value and (variable := _named_by(words, cells, inputs, held)):
        is_a_tick_box = not isinstance(variable, Number) and hint_words.NO_IS_THE_FINDING.isdisjoint(words)
        return replace(column, resembles=variable.label, says_no=_NO if is_a_tick_box else frozenset())
    findings = _findings_in(header, words, texts, inputs) if is_a_value else ""
    if not findings and hint_words.PLACE_OR_PERSON.isdisjoint(words[-1:]):
        findings = _by_its_cells(texts, inputs)
    if findings:
        return replace(column, resembles=findings, says_no=_NO)
    if hint_words.SOMETHING_ELSE.isdisjoint(words):
        return replace(column, resembles=_vital_sign_like(sample, inputs, held))
    return column


def _named_by(words: list[str], cells: list[object], inputs: Collection[str], held: Collection[str]) -> Variable | None:
    # Beside a pulse, or holding only ticks, HF is no German heart rate.
    is_ticked = all(as_code(cell) in _TICKS for cell in cells)
    foreign = (
        variable
        for variable in in_another_language(words)
        if not (isinstance(variable, Number) and (variable.name in held or is_ticked))
    )
    # EMS SBP is a pressure, though EMS alone means an ambulance.
    for variable in sorted([*_suggested_by(words), *foreign], key=lambda each: isinstance(each, Choice)):
        is_about_it = isinstance(variable, Number) and not hint_words.NOT_A_NUMBER.isdisjoint(words)
        # Outside trauma, "Diagnosis" is mostly an illness.
        is_an_illness = variable is ICD10 and "iss" not in inputs and not _tells_of_injuries([*words, *cells])
        if variable.name in inputs and not is_about_it and not is_an_illness and _could_be(variable, cells):
            return variable
    return None


def _tells_of_injuries(cells: list[object]) -> bool:
    return any(hint_words.INJURY_WORDS.search(str(cell)) for cell in cells)


def _findings_in(header: str, words: list[str], texts: list[str], inputs: Collection[str]) -> str:
    """A header that names a group of findings, one that is ticked, or free text."""
    if "diabetes" in inputs and hint_words.CONDITIONS.search("".join(words)):
        return "a list of conditions"
    if "icd10" in inputs and _INJURY_CODE.search(header.replace("_", " ")):
        return "an injury"
    if "complaint" in inputs:
        is_ticked = all(as_code(text) in _TICKS for text in texts) and not hint_words.OF_THE_RECORD.issuperset(words)
        if is_ticked and (named := read_complaint(" ".join(words))).complaints and not named.unknown:
            return "a complaint"
        is_free_text = not hint_words.FREE_TEXT.isdisjoint(words)
        if is_free_text and any(read_complaint(text).complaints or _tells_of_injuries([text]) for text in texts):
            return "a complaint"
    return ""


def _vital_sign_like(sample: Sample, inputs: Collection[str], held: Collection[str]) -> str:
    """Whatever its header, a column whose numbers suit a vital sign that no other column holds may be that sign."""
    amounts = bare_amounts(sample, None)
    is_a_counter = len(amounts) > 2 and (np.diff(amounts) == 1).all()
    if 2 * len(amounts) <= sample.total() or is_a_counter:
        return ""
    low, median, high = np.quantile(amounts, [0.1, 0.5, 0.9], method="nearest")
    are_whole = (amounts % 1 == 0).all()
    fitting = {
        "temperature": (low >= 34 and high <= 42) or (low >= 94 and high <= 107 and not are_whole),
        "gcs": are_whole and low >= 3 and high == 15,
        "spo2": are_whole and low >= 70 and 88 <= median <= high <= 100,
        "pulse": are_whole and low >= 30 and 55 <= median <= 170,
        "sbp": are_whole and low >= 50 and 70 <= median <= 200,
        "respiratory_rate": are_whole and low >= 8 and 12 <= median <= high <= 60,
    }
    # Many things lie in the range of a pulse. It is sought only where nearly every other sign has a column.
    signs = sum(name in held for name in fitting)
    sought = (name for name in fitting if signs >= _SIGNS_NEEDED.get(name, 4) and name in inputs and name not in held)
    return next((VARIABLES[name].label for name in sought if fitting[name]), "")


def fits(column: Column, sample: Sample) -> bool:
    """Whether most cells are of the kind that the column's input takes."""
    cells = list(sample)[:CELLS_LOOKED_AT]
    if column.role == "unit":
        return any(unit_spelled(column.variable, str(cell)) or _UNIT_LIKE.search(str(cell)) for cell in cells)
    fitting = sum(sample[cell] for cell in cells if _is_of_its_kind(column, cell))
    return 2 * fitting >= sum(sample[cell] for cell in cells)


def _is_of_its_kind(column: Column, cell: object) -> bool:
    if column.inputs == ("icd10",):
        return bool(_ICD10_CODE.match(str(cell)))
    if column.is_list:
        return bare_number(cell) is None
    if isinstance(column.variable, Number):
        return _is_an_amount(cell) or _is_a_gcs_in_words(column.variable, cell)
    return not re.search(r"\d[-/:.]\d+[-/:.]?\d|^\d{3}", str(cell))


def _is_an_amount(cell: object) -> bool:
    """A number, with or without a unit, or a pressure or a GCS as charted. Not a date, a time or a range."""
    if bare_number(cell) is not None:
        return True
    text = str(cell)[:LONGEST_VALUE]
    if re.match(r"\s*(E\d ?V|\d{1,3} ?/ ?(\d+|p\w*)\s*$)", text, re.IGNORECASE):
        return True
    number = read_number(text)
    return bool(number and not re.match(r"[-–:/]\s*\d|\w{3}\d{4}", number.unit))


def _is_a_gcs_in_words(variable: Variable, cell: object) -> bool:
    return variable.name in ("gcs", *GCS_PARTS) and any(gcs_points(part, str(cell)) for part in GCS_PARTS)


def _could_be(variable: Variable, cells: list[object]) -> bool:
    if isinstance(variable, Choice):
        return any(_is_of_its_kind(Column("", (variable.name,)), cell) for cell in cells)
    if isinstance(variable, Number):
        is_a_tick_box = len(cells) > 1 and {bare_number(cell) for cell in cells} == {0, 1}
        return not is_a_tick_box and any(_is_an_amount(cell) or _is_a_gcs_in_words(variable, cell) for cell in cells)
    return True


@cache
def _names() -> dict[str, Variable]:
    hints = {word: VARIABLES[name] for name, words in hint_words.HINTS.items() for word in words}
    return hints | {
        plain_name(text): each for each in VARIABLES.values() for text in (each.name, each.label, *each.aliases)
    }


def _suggested_by(words: list[str]) -> Iterator[Variable]:
    """The likeliest first."""
    names, whole = _names(), "".join(words)
    if whole in hint_words.INITIALS:
        yield VARIABLES[hint_words.INITIALS[whole]]
    runs = ("".join(words[start : start + count]) for count in (4, 3, 2, 1) for start in range(len(words) - count + 1))
    yield from (names[run] for run in runs if run in names)
    long_names = [name for name in names if len(name) >= 7]
    yield from (names[name] for name in (*long_names, *_SHORT_AND_SURE) if name in whole)
    for word in (whole, *words):
        # The first letter is seldom the wrong one: "station" is no "gestation".
        alike = [name for name in long_names if name[0] == word[:1]]
        if misspelt := process.extractOne(word, alike, scorer=fuzz.ratio, score_cutoff=85):
            yield names[misspelt[0]]


def _by_its_cells(cells: list[str], inputs: Collection[str]) -> str:
    if "icd10" in inputs and any(map(_INJURY_CODE.search, cells)):
        return ICD10.label
    if "sbp" in inputs and cells and 2 * sum(bool(_PRESSURES.fullmatch(cell)) for cell in cells) > len(cells):
        return "a blood pressure"
    # A list of conditions, or one test a row.
    named = (find_variable(part) for cell in cells for part in re.split(r"[,;|+]| and ", cell) if len(part.strip()) > 2)
    variable = next((each for each in named if each and each.name in inputs), None)
    return f"a list of inputs, such as {variable.label}" if variable else ""
