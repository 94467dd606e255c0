"""A hospital's own next steps and intervals, from the TOML file given to `serve`."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from triage_models.clinical.reassessment import CTAS_MINUTES
from triage_models.clinical.red_flags import all_flags
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.ui.bedside import NEXT_STEPS_VARIABLE

LARGEST_FILE = 64_000
LONGEST_TEXT = 500
LONGEST_INTERVAL = 240


@dataclass(frozen=True)
class Hospital:
    floors: Mapping[int, str] = field(default_factory=dict)
    flags: Mapping[str, str] = field(default_factory=dict)
    minutes: Mapping[int, int] = field(default_factory=lambda: CTAS_MINUTES)

    def next_steps(self, floor: int | None, flags: Iterable[str]) -> list[dict[str, str]]:
        """Each text once, with all that calls for it."""
        reasons: dict[str, list[str]] = (
            {self.floors[floor]: [f"Floor {floor}"]} if floor and floor in self.floors else {}
        )
        for flag in flags:
            if flag in self.flags:
                reasons.setdefault(self.flags[flag], []).append(flag)
        return [{"reason": ", ".join(each), "text": text} for text, each in reasons.items()]


class _Fault(Exception):
    """What is wrong, and the table and key where it is."""

    def __init__(self, reason: str, *place: str) -> None:
        super().__init__(reason)
        self.place = place


@cache
def served_hospital() -> Hospital:
    return parse_hospital(os.environ.get(NEXT_STEPS_VARIABLE, ""), NEXT_STEPS_VARIABLE)


def checked_text(path: Path) -> str:
    """The file's text, or an InputError that names the line at fault."""
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(f"{path} is over the limit of {LARGEST_FILE:,} bytes.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None
    parse_hospital(text, str(path))
    return text


def parse_hospital(text: str, source: str) -> Hospital:
    try:
        return _hospital(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        line = found[1] if (found := re.match(r"line (\d+)", place)) else _unfinished_line(text)
        raise InputError(f"{source}, line {line}: this is not valid TOML. {reason}.") from None
    except _Fault as fault:
        raise InputError(f"{source}, line {_line_of(text, *fault.place)}: {fault}") from None


def _hospital(tables: Mapping[str, Any]) -> Hospital:
    for name, table in tables.items():
        if name not in ("floors", "flags", "minutes") or not isinstance(table, dict):
            raise _Fault(f"{quoted(name)} is not one of the tables [floors], [flags] and [minutes].", name)
    floors = {
        _level("floors", key, (1, 2)): _text("floors", key, text) for key, text in tables.get("floors", {}).items()
    }
    flags: dict[str, str] = {}
    for key, text in tables.get("flags", {}).items():
        if (flag := _flag(key)) in flags:
            raise _Fault(f"{quoted(flag)} is given twice.", "flags", key)
        flags[flag] = _text("flags", key, text)
    own = {_level("minutes", key, CTAS_MINUTES): _minutes(key, each) for key, each in tables.get("minutes", {}).items()}
    minutes = {**CTAS_MINUTES, **own}
    for level in range(1, 5):
        if minutes[level] > minutes[level + 1]:
            reason = f"level {level} would wait longer than level {level + 1}, which has {minutes[level + 1]} minutes."
            raise _Fault(reason, "minutes", str(level if level in own else level + 1))
    return Hospital(floors, flags, minutes)


def _level(table: str, key: str, levels: Iterable[int]) -> int:
    allowed = [str(level) for level in levels]
    if key not in allowed:
        raise _Fault(f"{quoted(key)} is not one of the levels {', '.join(allowed)}.", table, key)
    return int(key)


def _flag(key: str) -> str:
    flags = {flag.casefold(): flag for flag in all_flags()}
    if flag := flags.get(key.casefold()):
        return flag
    close = get_close_matches(key.casefold()[:100], flags, n=1)
    advice = f"Did you mean “{flags[close[0]]}”?" if close else "Write it as the page shows it."
    raise _Fault(f"{quoted(key)} is not a red flag. {advice}", "flags", key)


def _text(table: str, key: str, text: object) -> str:
    if not isinstance(text, str) or not text.strip() or len(text) > LONGEST_TEXT:
        raise _Fault(f"{quoted(key)} needs a text in quotes, of 1 to {LONGEST_TEXT} characters.", table, key)
    return " ".join(text.split())


def _minutes(key: str, minutes: object) -> int:
    if type(minutes) is not int or not 0 <= minutes <= LONGEST_INTERVAL:
        reason = f"level {key} needs a whole number without quotes: up to {LONGEST_INTERVAL} minutes, or 0."
        raise _Fault(reason, "minutes", key)
    return minutes


def _line_of(text: str, table: str, key: str | None = None) -> int:
    return _line_after(text, lambda tables: table not in tables or (key is not None and key not in tables[table]))


def _unfinished_line(text: str) -> int:
    return _line_after(text, lambda _: True)


def _line_after(text: str, is_before: Callable[[dict[str, Any]], bool]) -> int:
    """tomllib keeps no positions, so this reads ever more lines. The fault starts after the last that is before it."""
    lines = text.split("\n")
    last_before = 0
    for count, line in enumerate(lines, start=1):
        if last_before == count - 1 and line.strip()[:1] in ("", "#"):
            last_before = count
            continue
        with suppress(tomllib.TOMLDecodeError):
            if not is_before(tomllib.loads("\n".join(lines[:count]) + "\n")):
                break
            last_before = count
    return min(last_before + 1, len(lines))
