"""Outcome cells as people type them. One with two possible meanings is refused, never guessed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from triage_models.calculators.declaration import Calculator
from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import is_missing
from triage_models.exchange.tables.cells import Distinct

HEADLINE = "headline"
"""In place of an outcome's name: the one on the gauge, in whichever setting the patient is."""
STAGES = "stages"

_ANSWERS = dict.fromkeys(("1", "yes", "y", "true", "checked"), 1)
_ANSWERS |= dict.fromkeys(("0", "no", "n", "false", "unchecked"), 0)
_DIED = dict.fromkeys(("died", "dead", "death", "deceased", "expired", "rip", "non survivor", "nonsurvivor"), 1)
_LIVED = dict.fromkeys(("alive", "survived", "survivor", "lived", "living", "recovered"), 0)
_LIVED |= dict.fromkeys(("discharged", "discharged alive", "discharged home", "home"), 0)
# A survivor may still have gone to intensive care, and a death may have come after the ED or after 24 hours.
_FATES = {"death": _DIED | _LIVED, "death_24h": _LIVED, "icu_or_ed_death": {}}
# An "Admitted" column says no for a death in the ED, and an "ICU" column for a death on a ward.
_INCLUDES = {"admission": "icu_or_ed_death", "icu_or_death": "death"}
_EVENT_WORDS = {
    "death": r"\bdied?\b|dead|death|deceas|expir|mortal|surviv|alive|\brip\b",
    "intensive care": r"\b[pm]?i[ct]u\b|\bhdu\b|intensive|critical|ventil|intubat",
    "admission": r"admi[ts]|hospitali[sz]",
}
_STAGES = {
    "AB": ("a", "b", "ab", "a/b", "a or b", "asymptomatic", "mild"),
    "C": ("c", "moderate"),
    "D": ("d", "e", "severe", "critical"),
}


def outcome_columns(calculator: Calculator, typed: str | Sequence[str]) -> dict[str, str]:
    """Headers, by what they hold. Each entry is a header, or OUTCOME=HEADER for another outcome than the usual one."""
    names = {outcome.name for setting in calculator.settings for outcome in setting.outcomes}
    columns: dict[str, str] = {}
    for entry in [typed] if isinstance(typed, str) else typed:
        name, equals, header = entry.partition("=")
        if not (equals and name in names):
            name, header = STAGES if calculator.stages else HEADLINE, entry
        if name in columns:
            raise InputError(
                f"{quoted(columns[name])} and {quoted(header)} are given for the same outcome. For another one, write "
                f"OUTCOME=COLUMN, where OUTCOME is {' or '.join(sorted(names))}."
            )
        columns[name] = header
    return columns


def read_events(cells: "pd.Series[Any]", header: str, outcome: str, label: str, sound: Mask | bool = True) -> Values:
    """1, 0, or NaN for a blank. An unclear cell is refused in the `sound` rows, and is a blank in the rest."""
    # Under a header about survival, statisticians write 1 for a death and clinicians write it for a survivor.
    is_of_survival = re.search(r"surviv|alive|\blived|\bliving", _plain(header))
    # One who did not go home, or recover, may well be alive.
    answers = {} if is_of_survival or _plain(header) in _LIVED else _ANSWERS
    advice = f"Write yes or 1 for “{label}”, and no or 0 otherwise."
    if outcome == "death":
        advice = "Write died or survived; or head the column “died” and write yes or no, or 1 or 0."
        if is_of_survival and _plain(header) in _LIVED:
            answers = {word: 1 - answer for word, answer in _ANSWERS.items()}
    return _read(cells, header, answers | _FATES.get(outcome, _DIED), advice, sound)


def read_stages(
    cells: "pd.Series[Any]", header: str, calculator: Calculator, sound: Mask | bool = True
) -> dict[str, Values]:
    """Whether each patient reached each stage or a worse one."""
    places = {word: place for place, (stage, _) in enumerate(calculator.stages) for word in _STAGES[stage]}
    setting = calculator.settings[0]
    places |= {f"stage {word}": place for word, place in places.items()}
    advice = "Write the worst stage of the stay: A, B, AB, C or D, or mild, moderate or severe."
    try:
        stages = _read(cells, header, places, advice, sound)
    except InputError as error:
        other = f"{error} If the column holds yes and no for “{setting.outcome(setting.headline).label}”,"
        raise InputError(
            f"{other} give the outcome as {setting.headline}={header}.", for_people=f"{other} choose it for that."
        ) from None
    return {
        outcome: np.where(np.isnan(stages), np.nan, stages >= place)
        for place, (_, outcome) in enumerate(calculator.stages)
        if outcome
    }


def with_those_included(labels: Mapping[str, Values]) -> dict[str, Values]:
    """A wider outcome counts the narrower one that it includes. If it is the rarer, the columns may be swapped."""
    whole = dict(labels)
    for wide, narrow in _INCLUDES.items():
        if {wide, narrow} <= labels.keys() and np.nansum(labels[wide]) >= np.nansum(labels[narrow]):
            whole[wide] = np.where(labels[narrow] == 1, 1, labels[wide])
    return whole


def events_named(text: str) -> list[str]:
    """What a header or an outcome's label is about. "ICU admission" and "died during admission" are no admissions."""
    named = [event for event, words in _EVENT_WORDS.items() if re.search(words, _plain(text))]
    return named if named == ["admission"] else [event for event in named if event != "admission"]


def _plain(cell: object) -> str:
    """So that "Non-survivor." is "non survivor", "1.0" is "1", SPSS's ".00" is "0", and REDCap's "2, No" is "no"."""
    text = " ".join(re.sub(r"(?<=\w)[-_]", " ", str(cell)).lower().split())
    return re.sub(r"(?<=\d)[.,]0+$|[?.]$|^\d, (?=[a-z])", "", re.sub(r"^[.,]0+$", "0", text))


def _read(cells: "pd.Series[Any]", header: str, meanings: Mapping[str, int], advice: str, sound: Mask | bool) -> Values:
    distinct = Distinct.of(cells)
    values = distinct.values.tolist()
    read = [np.nan if _is_unknown(value) else meanings.get(_plain(value), -1) for value in values]
    labels: Values = np.array([*read, np.nan])[distinct.index]
    if len(unread := np.flatnonzero((labels == -1) & sound)):
        filled = [value for value in values if not _is_unknown(value)]
        held = ", ".join(map(quoted, filled[:8])) + (" and more" if filled[8:] else "")
        raise InputError(
            f"Column {quoted(header)}, row {cells.index[unread[0]] + 1} under the header: "
            f"{quoted(cells.iloc[unread[0]])} is not a clear outcome. The column holds {held}. {advice} "
            "Leave an unknown outcome blank."
        )
    return np.where(labels == -1, np.nan, labels)


def _is_unknown(cell: object) -> bool:
    """For a test "none" is no result. For an outcome it could as well be no."""
    return is_missing(cell) and _plain(cell) != "none"
