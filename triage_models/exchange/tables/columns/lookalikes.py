"""Columns that are not read, and look as if they should be: by their header, or by what they hold."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from triage_models.clinical.arrays import known
from triage_models.clinical.catalogue import VARIABLES, find_variable, laboratory, plain_name
from triage_models.clinical.complaints import ParsedComplaint, read_complaint
from triage_models.clinical.variables import LONGEST_VALUE, Choice, Number, Text, Variable, YesNo
from triage_models.exchange.gcs_words import GCS_PARTS
from triage_models.exchange.tables.cells import as_code, bare_number
from triage_models.exchange.tables.column import Column, Resemblance
from triage_models.exchange.tables.columns import hint_words
from triage_models.exchange.tables.columns.languages import (
    in_another_language,
    is_english,
    is_surely_foreign,
    without_unit,
    words_of,
)
from triage_models.exchange.tables.columns.measurements import FEWEST_FOR_A_MEDIAN
from triage_models.exchange.tables.columns.samples import bare_amounts, first_cells, is_of_its_kind
from triage_models.exchange.tables.headers import header_words
from triage_models.exchange.tables.headers.names import LONGEST_HEADER, understand, unit_at_the_end
from triage_models.exchange.tables.values.parser import ColumnParser

ICD10 = VARIABLES["icd10"]
LOWEST_COUNT = 15
"""Tests whose results are whole numbers, such as platelets, have a median above this."""
HIGHEST_RESULT = 3_000_000
"""Of platelets per µL."""

_A_COMPLAINT = Resemblance("a complaint", "complaint", "one finding")
_LABORATORY = {test.name for test in laboratory.VARIABLES}
_NO = frozenset({"no", "n", "0", "0.0", "false", "unchecked"})
_TICKS = _NO | {"yes", "y", "1", "true", "x", "checked"}
_YES_OR_NO = _TICKS | {"positive", "negative", "present", "absent"}
_KNOWN_BY_THEIR_WORDS = ("on_oxygen", "avpu", "mechanism")
_WORDS_TRIED = 30
_A_LEVEL = re.compile(r"[1-5](\.0+)?")
_SIGNS_NEEDED = {"temperature": 0, "gcs": 1, "spo2": 2}
# R and pandas put their row numbers first, without a header. pandas reads a blank header as "Unnamed: 3".
_NO_HEADER = re.compile(r"\s*|Unnamed: [1-9]\d*")
_INJURY_CODE = re.compile(r"(?<![\w-])[ST]\d\d(\.\d|\d\w*[A-DXS]\b)", re.IGNORECASE)
_CODE = re.compile(r"[ _.-]*code$", re.IGNORECASE)
_PRESSURES = re.compile(r"\s*([6-9]|[12]\d)\d ?/ ?([3-9]|1[0-4])\d\s*")
_LABORATORY_UNIT = re.compile(r"\s*([a-zµμ]{1,5}/[a-zµμ]?l( FEU| DDU)?|°[CF]|FEU|DDU)\s*", re.IGNORECASE)
_UNIT_OF_A_BABY = re.compile(r"\s*(month|mo|week|wk|day)s?\s*", re.IGNORECASE)
# Registries run words together, as in EMSSBP. Most short names would be found inside other words by chance.
_SHORT_AND_SURE = ("sbp", "dbp", "gcs", "spo2", "fio2", "crp", "ldh", "wbc", "avpu", "pulse")


def with_resemblances(columns: Sequence[Column], inputs: Collection[str]) -> list[Column]:
    held = {name for column in columns if column.role == "value" or column.used for name in column.inputs}
    if not held.isdisjoint(GCS_PARTS):
        held.add("gcs")
    # Words about a complaint are more of it, where those about a code only repeat it.
    filled = {each.header: each.sample.total() for each in columns if each.inputs not in ((), ("complaint",))}
    is_scored = any(column.header == "red_flags" for column in columns)
    is_foreign = any(is_surely_foreign(column.header) for column in columns if column.is_unknown or column.corrected)
    judged = list(columns)
    for column in columns:
        is_ours = is_scored and header_words.OURS.fullmatch(column.header)
        if column.is_unknown and column.sample and not is_ours and not _restates_another(column, filled):
            neighbours = columns[max(column.place - 1, 0) : column.place + 2]
            is_among_tests = any(_LABORATORY.intersection(each.inputs) for each in neighbours)
            resembles, says_no = _Suspect(column, inputs, held, is_foreign, is_among_tests).resemblance()
            judged[column.place] = replace(column, resembles=resembles, says_no=says_no)
    return judged


def _restates_another(column: Column, filled: dict[str, int]) -> bool:
    """The codes behind R's labels, or the titles of injury codes. `filled` counts the cells of the known columns."""
    if f"{column.header}.factor" in filled or column.header.removesuffix(".factor") in filled:
        return True
    titles = header_words.DESCRIPTION.fullmatch(column.header)
    coded = {_CODE.sub("", header): count for header, count in filled.items()} | filled if titles else {}
    return bool(titles and column.sample.total() <= coded.get(titles["codes"], 0))


class _Suspect:
    """A column that is not understood. `held` are the inputs that other columns hold."""

    def __init__(
        self, column: Column, inputs: Collection[str], held: Collection[str], is_foreign: bool, is_among_tests: bool
    ) -> None:
        self.column, self.inputs, self.is_foreign, self.is_among_tests = column, inputs, is_foreign, is_among_tests
        self.absent = [name for name in VARIABLES if name in inputs and name not in held]
        self.held, self.words = held, words_of(column.header[:LONGEST_HEADER])
        self.texts = [str(cell)[: 4 * LONGEST_VALUE] for cell in first_cells(column)]
        self.is_ticked = all(as_code(text) in _TICKS for text in self.texts)

    def resemblance(self) -> tuple[Resemblance | None, frozenset[str]]:
        """What it looks like, if anything, and its cells that would then add nothing."""
        words = self.words
        is_a_value = not self._says(hint_words.NOT_A_VALUE) and not hint_words.ABOUT_A_VALUE.search(" ".join(words))
        is_of_another_test = len(words) == 2 and words[0] in hint_words.OTHER_MEASUREMENTS
        if not is_of_another_test and self._mostly(_LABORATORY_UNIT):
            return Resemblance("a column of units"), frozenset()
        if "".join(words).startswith("age") and any(map(_UNIT_OF_A_BABY.fullmatch, self.texts)):
            return Resemblance("a column of units"), frozenset({"year", "years", "y", "yr", "yrs"})
        if is_a_value and (variable := self._input_named()):
            is_a_tick_box = not isinstance(variable, Number) and not self._says(hint_words.NO_IS_THE_FINDING)
            return _like(variable), _NO if is_a_tick_box else frozenset()
        if is_a_value and (findings := self._findings_named()):
            return findings, _NO
        if hint_words.PLACE_OR_PERSON.isdisjoint(words[-1:]) and (findings := self._findings_held()):
            return findings, _NO
        if not self._says(hint_words.SOMETHING_ELSE) and (sign := self._vital_sign()):
            return sign, frozenset()
        if self.column.place and _NO_HEADER.fullmatch(self.column.header):
            return Resemblance("an input without a header"), frozenset()
        if is_a_value and self._cannot_be_judged():
            return Resemblance("a test or a condition", kind="anything"), _NO if self.is_ticked else frozenset()
        return None, frozenset()

    def _says(self, hints: frozenset[str]) -> bool:
        return not hints.isdisjoint(self.words)

    def _mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(text)) for text in self.texts) > len(self.texts)

    def _input_named(self) -> Variable | None:
        # Beside a pulse, or holding only ticks, HF is no German heart rate.
        foreign = (
            variable
            for variable in in_another_language(self.words)
            if not (isinstance(variable, Number) and (variable.name in self.held or self.is_ticked))
        )
        own = understand(self.column.header)
        loose = [own.variable] if own.loosely_named and own.inputs[0] in self.absent else []
        # EMS SBP is a pressure, though EMS alone means an ambulance.
        named = loose + sorted([*_suggested_by(self.words), *foreign], key=lambda each: isinstance(each, Choice))
        return next((variable for variable in named if variable.name in self.inputs and self._could_be(variable)), None)

    def _is_a_count(self) -> bool:
        are_counts = not self.is_ticked and all(as_code(text).isdigit() and len(text) < 5 for text in self.texts)
        return are_counts and self._says(hint_words.A_COUNT)

    def _could_be(self, variable: Variable) -> bool:
        if variable.name in self.held and not hint_words.WORKED_OUT.isdisjoint([*self.words, "".join(self.words)]):
            return False
        if isinstance(variable, Text):
            # Outside trauma, "Diagnosis" is mostly an illness.
            is_in_doubt = variable is ICD10 and "iss" not in self.inputs
            is_told = not is_in_doubt or any(map(hint_words.INJURY_WORDS.search, [*self.words, *self.texts]))
            return is_told and not self._is_a_count()
        is_a_tick_box = {bare_number(text) for text in self.texts} == {0, 1}
        if isinstance(variable, Number) and (is_a_tick_box or self._says(hint_words.NOT_A_NUMBER)):
            return False
        return any(is_of_its_kind(variable, text) for text in self.texts)

    def _findings_named(self) -> Resemblance | None:
        """A header that names a group of findings, one that is ticked, or free text."""
        if "diabetes" in self.inputs and hint_words.CONDITIONS.search("".join(self.words)) and not self._is_a_count():
            return None if self.words[-1] == "none" else Resemblance("a list of conditions", kind="list of inputs")
        if "icd10" in self.inputs and _INJURY_CODE.search(self.column.header.replace("_", " ")):
            return Resemblance("an injury", "icd10", "one finding")
        if "complaint" not in self.inputs:
            return None
        if self.is_ticked and not hint_words.OF_THE_RECORD.issuperset(self.words):
            named = read_complaint(" ".join(self.words))
            return _A_COMPLAINT if _tells_a_finding(named) and not named.unknown else None
        notes = self.texts if self._says(hint_words.FREE_TEXT) else []
        is_told = any(_tells_a_finding(read_complaint(text)) or hint_words.INJURY_WORDS.search(text) for text in notes)
        return _A_COMPLAINT if is_told else None

    def _findings_held(self) -> Resemblance | None:
        if "icd10" in self.inputs and any(map(_INJURY_CODE.search, self.texts)):
            return _like(ICD10)
        if "sbp" in self.inputs and self._mostly(_PRESSURES):
            return Resemblance("a blood pressure")
        if "triage_level" in self.absent and "".join(self.words) in hint_words.GRADES and self._mostly(_A_LEVEL):
            return _like(VARIABLES["triage_level"])
        if "anticoagulated" in self.absent and any(map(hint_words.ANTICOAGULANT.search, self.texts)):
            return _like(VARIABLES["anticoagulated"])
        if told := next(filter(self._is_in_the_words_of, _KNOWN_BY_THEIR_WORDS), None):
            return _like(VARIABLES[told])
        # A list of conditions, or one test a row. A number such as 7.369 is no LOINC code, though 736-9 is.
        texts = (text for text in self.texts if bare_number(text) is None)
        parts = (part for text in texts for part in re.split(r"[,;|+]| and ", text) if len(part.strip()) > 2)
        named = [each for each in dict.fromkeys(map(find_variable, parts)) if each and each.name in self.inputs]
        is_a_list = self._says(hint_words.NAMES_A_TEST) or len(named) > 1 or any(isinstance(v, YesNo) for v in named)
        if named and is_a_list:
            return Resemblance(f"a list of inputs, such as {named[0].label}", kind="list of inputs")
        return None

    def _is_in_the_words_of(self, name: str) -> bool:
        """RA, NC and NRB under "Device". One answer alone may be chance: the state NC, or the season Fall."""
        words = [
            text for text in self.texts if len(text) > 1 and as_code(text) not in _YES_OR_NO and not bare_number(text)
        ]
        if name not in self.absent or len(words) < 2:
            return False
        parsed = ColumnParser(Column(name, (name,)), None).parse(pd.Series(words[:_WORDS_TRIED]))
        answers = np.asarray(parsed.values[name])
        return bool(known(answers).mean() > 0.7 and len(set(answers[known(answers)])) > 1)

    def _measurements(self) -> list[float]:
        """Its numbers, unless most cells are something else, or they only count the rows."""
        amounts = bare_amounts(self.column, None)
        is_a_counter = len(amounts) > 2 and (np.diff(amounts) == 1).all()
        return [] if is_a_counter or 2 * len(amounts) <= self.column.sample.total() else amounts.tolist()

    def _vital_sign(self) -> Resemblance | None:
        """Whatever its header, numbers that suit a vital sign which no other column holds may be that sign."""
        if self._says(hint_words.WORKED_OUT) or not (amounts := self._measurements()):
            return None
        low, median, high = np.quantile(amounts, [0.1, 0.5, 0.9], method="nearest")
        are_whole = all(map(float.is_integer, amounts))
        fitting = {
            "temperature": (low >= 34 and high <= 42) or (low >= 94 and high <= 107 and not are_whole),
            "gcs": are_whole and low >= 3 and high == 15,
            "spo2": are_whole and low >= 70 and 88 <= median <= high <= 100,
            "pulse": are_whole and low >= 30 and 55 <= median <= 170,
            "sbp": are_whole and low >= 50 and 70 <= median <= 200,
            "respiratory_rate": are_whole and low >= 8 and 12 <= median <= high <= 60,
        }
        # Many things lie in the range of a pulse. It is sought only where nearly every other sign has a column.
        signs = sum(name in self.held for name in fitting)
        sought = (name for name in fitting if name in self.absent and signs >= _SIGNS_NEEDED.get(name, 4))
        return next((_like(VARIABLES[name]) for name in sought if fitting[name]), None)

    def _cannot_be_judged(self) -> bool:
        """Only a header that is understood can show that its numbers or answers are no test and no condition."""
        name, amounts = without_unit(self.column.header), self._measurements()
        words, are_whole = words_of(name), all(map(float.is_integer, amounts))
        is_a_few_answers = len(self.texts) <= 3 and all(len(text) <= 6 for text in self.texts)
        is_an_id = are_whole and (self.column.place == 0 or max(amounts, default=0) > HIGHEST_RESULT)
        if is_an_id or not (amounts or is_a_few_answers) or not hint_words.SOMETHING_ELSE.isdisjoint(words):
            return False
        is_initials = all(len(word) <= 3 for word in words)
        if self.is_foreign:
            return is_initials or not is_english(name)
        # English registries have odd headers too, over ticks and the codes of categories.
        if self.is_ticked or (len(amounts) >= FEWEST_FOR_A_MEDIAN and are_whole and np.median(amounts) < LOWEST_COUNT):
            return False
        is_in_a_unit = any(unit_at_the_end(VARIABLES[each], self.column.header[len(name) :]) for each in self.absent)
        is_a_result = is_in_a_unit or (self.is_among_tests and len(words) == 1 and bool(amounts))
        return (is_initials and is_a_result) or not is_english(name)


def _like(variable: Variable) -> Resemblance:
    return Resemblance(variable.label, variable.name)


def _tells_a_finding(text: ParsedComplaint) -> bool:
    """A follow-up or a vaccination raises no risk and no flag."""
    return bool(text.values) or any(each.red_flag or each.group != "care_visit" for each in text.complaints)


@cache
def _names() -> dict[str, Variable]:
    hints = {word: VARIABLES[name] for name, words in hint_words.HINTS.items() for word in words.split()}
    return hints | {
        plain_name(text): each for each in VARIABLES.values() for text in (each.name, each.label, *each.aliases)
    }


def _suggested_by(words: list[str]) -> Iterator[Variable]:
    """The likeliest first."""
    names, whole = _names(), "".join(words)
    yield from (VARIABLES[name] for name, headers in hint_words.WHOLE_HEADERS.items() if whole in headers.split())
    runs = ("".join(words[start : start + count]) for count in (4, 3, 2, 1) for start in range(len(words) - count + 1))
    yield from (names[run] for run in runs if run in names)
    if len(whole) >= 3 and whole not in hint_words.OF_THE_RECORD:
        yield from (test for test in laboratory.VARIABLES if test.name.startswith(whole))
    long_names = [name for name in names if len(name) >= 7]
    yield from (names[name] for name in (*long_names, *_SHORT_AND_SURE) if name in whole)
    for word in (whole, *words):
        # The first letter is seldom the wrong one: "station" is no "gestation".
        alike = [name for name in long_names if name[0] == word[:1]]
        if misspelt := process.extractOne(word, alike, scorer=fuzz.ratio, score_cutoff=85):
            yield names[misspelt[0]]
