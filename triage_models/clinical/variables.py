"""The kinds of variable. Each reads its own values, so the form, tables, HTTP and FHIR cannot disagree."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np

from triage_models.clinical.ages import HIDDEN_FROM, JUST_UNDER, age_in_words, is_only_a_limit
from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.complaints import ParsedComplaint
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.typed_numbers import TypedNumber, plain_characters, read_number
from triage_models.clinical.units import Unit, plain_spelling
from triage_models.errors import InputError, UnitError

Value = float | bool | str | Injuries | ParsedComplaint

BLANK_WORDS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "-", "--", "–", "—", "unknown", "not recorded"})
LONGEST_VALUE = 60
NOT_MEASURED = "A vital sign could not be measured"
_FAILED_READING = re.compile(
    r"\b(?:un|not |non-?)(?:obtain|read|measur|record|detect)able|unable to (?:obtain|get|read)|no (?:trace|reading)",
    re.IGNORECASE,
)
_NUMBERS = (float, int, np.floating, np.integer, Decimal)


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in BLANK_WORDS
    if isinstance(value, float | np.floating | Decimal):
        return math.isnan(value)
    # Pandas's own blanks go by name, as one patient's result does not wait for pandas to be imported.
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def quoted(value: object) -> str:
    text = str(value).strip()
    return f"“{text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + '…'}”"


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    label: str
    aliases: tuple[str, ...] = field(default=(), kw_only=True)
    loinc: tuple[str, ...] = field(default=(), kw_only=True)
    hint: str = field(default="", kw_only=True)
    worse: Literal["higher", "lower", "unusual"] | None = field(default=None, kw_only=True)
    """The direction in which no model may lower a risk. `unusual` is further from the usual range, on either side."""

    def parse(self, value: object) -> Value:
        """Read a value that is not blank, or raise an InputError."""
        raise NotImplementedError

    def open_limit(self, value: object, parsed: Value) -> str:
        """Why an entry such as CRP `>10` makes a result provisional. Empty for any other."""
        return ""

    def show(self, value: Value) -> str:
        """The value as a clinician would write it, with its unit."""
        raise NotImplementedError

    def as_data(self, value: Value) -> float | bool | str:
        """The value for JSON."""
        return value if isinstance(value, (float, bool, str)) else self.show(value)

    def error(self, value: object, reason: str, kind: type[InputError] = InputError) -> InputError:
        # Python and HTTP callers know an input by its name, and the form by its label.
        subject = self.label if self.label.lower() == self.name else f"{self.label} ({self.name})"
        fault = f"{quoted(value)} {reason}"
        return kind(f"{subject}: {fault}", self.name, for_people=f"{self.label}: {fault}")


@dataclass(frozen=True, eq=False)
class Number(Variable):
    units: tuple[Unit, ...]
    """The first is the standard one, which a bare number is in."""
    possible: tuple[float, float]
    """What a human body can show, not what is normal."""
    usual: tuple[float, float]
    decimals: int = 0
    """The precision that models see, so that one quantity in two units gives one risk."""
    whole: bool = False
    zero_is_unrecordable: bool = False
    needs_a_pulse: bool = False
    """Whether a reading that fails may mean shock. It may also mean cold fingers, so it is flagged, not scored."""
    shorthand: Callable[[str], str] = str
    """Rewrites a way of charting this value as a plain number."""
    bare_fractions: bool = False
    """Whether a percentage is also charted as a fraction, with no unit."""
    si: str = ""
    conventional: str = ""
    """The symbols that the form's unit switch picks, where they are not the standard unit's."""

    @cached_property
    def _spellings(self) -> dict[str, Unit]:
        return {plain_spelling(text): unit for unit in self.units for text in (unit.symbol, *unit.spellings)}

    def unit(self, spelling: str) -> Unit:
        if unit := self._spellings.get(plain_spelling(spelling)):
            return unit
        symbols = " or ".join(unit.symbol for unit in self.units) or "a number alone"
        raise self.error(spelling, f"is not one of its units. Use {symbols}.")

    @overload
    def is_possible(self, amount: float) -> bool: ...
    @overload
    def is_possible(self, amount: Values) -> Mask: ...
    def is_possible(self, amount: Any) -> Any:
        low, high = self.possible
        fits = ((amount >= low) & (amount <= high)) | ((amount == 0) & self.zero_is_unrecordable)
        return fits & (amount % 1 == 0) if self.whole else fits

    def allowed(self, unit: Unit) -> str:
        low, high = (f"{float(f'{unit.from_standard(limit):.4g}'):.10g}" for limit in self.possible)
        kind = "a whole number" if self.whole else "a number"
        zero = ", or 0 if unrecordable" if self.zero_is_unrecordable else ""
        return f"{kind} from {low} to {high} {unit.symbol}".rstrip() + zero

    def parse(self, value: object, unit: str | None = None, decimal: str | None = None) -> float:
        """The amount in the standard unit. A unit in the text wins over `unit`, which is the field's or column's."""
        given = self.unit(unit) if unit else self.units[0]
        bound = ""
        if isinstance(value, _NUMBERS) and not isinstance(value, bool) and abs(value) < 1e12:  # type: ignore[operator]
            # As a float32, 7.6 is 7.5999999, and under its limit. Its text is 7.6.
            readings: tuple[float, ...] = (float(str(value) if isinstance(value, np.float32) else value),)
        elif typed := self._typed(value, decimal):
            readings, bound = typed.readings, typed.bound
            if typed.unit and plain_spelling(typed.unit) not in self._spellings:
                others = "".join(f", or give it in {other.symbol}" for other in self.units if other is not given)
                reason = f"is not a number in a known unit. Enter {self.allowed(given)}{others}."
                raise self.error(value, reason)
            # "28 mg/dL" in a field set to mg/dL BUN is BUN, and not urea.
            if typed.unit and plain_spelling(typed.unit) != plain_spelling(given.symbol.partition(" ")[0]):
                given = self.unit(typed.unit)
        elif self.needs_a_pulse and _FAILED_READING.search(str(value)):
            error = self.error(value, "may mean shock, or only a poor signal. Enter 0 if it is absent, or clear it.")
            error.red_flags = (NOT_MEASURED,)
            raise error
        else:
            raise self.error(value, f"is not a usable number. Enter {self.allowed(given)}.")

        if self.bare_fractions and max(readings) <= 1 and "%" not in str(value):
            given = self.unit("fraction")
        fitting = [reading for reading in readings if self.is_possible(given.to_standard(reading))]
        if len(fitting) > 1:
            either = " or ".join(f"{reading:g}" for reading in fitting)
            raise self.error(value, f"could be {either}. Type the one that you mean.")
        if not fitting:
            raise self._impossible(value, readings, given)
        return self._past_limit(given.to_standard(fitting[0]), bound)

    def _typed(self, value: object, decimal: str | None = None) -> TypedNumber | None:
        if not isinstance(value, str) or len(value) > LONGEST_VALUE:
            return None
        return read_number(self.shorthand(plain_characters(value)), decimal)

    def open_limit(self, value: object, parsed: Value) -> str:
        assert isinstance(parsed, float)
        typed = self._typed(value) if self.worse == "higher" and self._is_a_cut_off(parsed) else None
        is_open = typed and typed.bound.startswith((">", "≥"))
        return f"{self.label} is only a lower limit, and may be much higher" if is_open else ""

    def _is_a_cut_off(self, limit: float) -> bool:
        """A screening test's limit is near the usual range. One far above it is the top of an analyser's scale."""
        return limit <= 2 * self.usual[1]

    def _past_limit(self, limit: float, bound: str) -> float:
        """A limit is taken as the value, but SBP `<90` and GCS `<15` as 90 and 15 would raise no red flag."""
        if (bound, self.worse) not in (("<", "lower"), ("<", "unusual"), (">", "unusual")):
            return limit
        past = round(limit + (1 if bound == ">" else -1) * 10.0**-self.decimals, 9)
        return past if self.is_possible(past) else limit

    def _impossible(self, value: object, readings: tuple[float, ...], given: Unit) -> InputError:
        reason = f"is not possible. Enter {self.allowed(given)}."
        for other in self.units:
            if other.offered and any(self.is_possible(other.to_standard(reading)) for reading in readings):
                error = self.error(value, f"{reason} Is it in {other.symbol}?", UnitError)
                assert isinstance(error, UnitError)
                error.likely_unit = other.symbol
                return error
        return self.error(value, reason)

    def show(self, value: Value) -> str:
        assert isinstance(value, float)
        symbol = self.units[0].symbol
        amount = f"{round(value, max(self.decimals, 1)):.10g}"
        return f"{amount}{symbol}" if symbol in ("", "%", "/min") else f"{amount} {symbol}"


class Age(Number):
    def _is_a_cut_off(self, limit: float) -> bool:
        """65+ is a band."""
        return limit < HIDDEN_FROM

    def _past_limit(self, limit: float, bound: str) -> float:
        return limit - JUST_UNDER if bound == "<" and limit > 0 else limit

    def show(self, value: Value) -> str:
        assert isinstance(value, float)
        return age_in_words(value)

    def as_data(self, value: Value) -> float | str:
        assert isinstance(value, float)
        return self.show(value) if is_only_a_limit(value) else value


@dataclass(frozen=True)
class Option:
    value: str | bool
    label: str
    spellings: tuple[str, ...] = ()


def _plain_word(value: object) -> str:
    # A spreadsheet or a data frame hands over level 3 as 3.0.
    text = unicodedata.normalize("NFKC", str(value))
    return " ".join(text.lower().replace("_", " ").removesuffix(".0").removesuffix(",0").split())


@dataclass(frozen=True, eq=False)
class Choice(Variable):
    """With a `worse` direction the options are a scale, in the order given."""

    options: tuple[Option, ...]

    @cached_property
    def _spellings(self) -> dict[str, str | bool]:
        return {
            _plain_word(text): option.value
            for option in self.options
            for text in (option.value, option.label, *option.spellings)
        }

    @cached_property
    def _labels(self) -> dict[Value, str]:
        return {option.value: option.label for option in self.options}

    @cached_property
    def codes(self) -> Mapping[str | bool, float]:
        """Each option's number in a column: its place among the options, from 0. Stored models rely on the order."""
        return {option.value: float(place) for place, option in enumerate(self.options)}

    def parse(self, value: object) -> str | bool:
        chosen = self._spellings.get(_plain_word(value))
        if chosen is None:
            values = (option.value if isinstance(option.value, str) else option.label for option in self.options)
            raise self.error(value, f"is not one of {', '.join(values)}.")
        return chosen

    def show(self, value: Value) -> str:
        return self._labels[value]


@dataclass(frozen=True, eq=False)
class YesNo(Choice):
    options: tuple[Option, ...] = (
        Option(False, "no", ("n", "0", "absent", "negative")),
        Option(True, "yes", ("y", "1", "present", "positive")),
    )


@dataclass(frozen=True, eq=False)
class Text(Variable):
    """Free text that names several things: injuries, or complaints."""

    read: Callable[[str], Injuries | ParsedComplaint]

    def parse(self, value: object) -> Injuries | ParsedComplaint:
        if isinstance(value, str):
            return self.read(value)
        parts = value.tolist() if isinstance(value, np.ndarray) else value
        if isinstance(parts, list | tuple) and all(isinstance(part, str) for part in parts):
            return self.read("; ".join(parts))
        raise self.error(value, "is not text.")

    def show(self, value: Value) -> str:
        if isinstance(value, Injuries):
            return ", ".join(injury.written for injury in value.codes)
        assert isinstance(value, ParsedComplaint)
        return ", ".join(complaint.label for complaint in value.complaints)
