"""What the browser holds of one bed, and sends with each question."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel

from triage_models.clinical.catalogue import variable_named
from triage_models.clinical.charting import split_charted
from triage_models.clinical.deterioration import SUPERSEDES

Name = Annotated[str, AfterValidator(lambda name: variable_named(name).name)]


@dataclass(frozen=True)
class Entry:
    text: str
    unit: str | None
    at: datetime | None
    box: str
    """The input in whose box it was typed."""


class Typed(BaseModel):
    values: dict[Name, str]
    """In the order in which they were entered."""
    units: dict[Name, str] = {}
    times: dict[Name, AwareDatetime] = {}
    filled_from: dict[Name, Name] = {}
    """For a value that was typed in another box, as the 80 of 120/80 was: that box."""
    at: AwareDatetime | None = None
    """When its set of observations was begun."""

    def entries(self) -> dict[str, Entry]:
        """One for each input, though a box may hold several, as in 120/80. Of two for one input, the later wins."""
        return {
            name: Entry(str(text), self.units.get(box) if name == box else None, self.times.get(box), box)
            for box, typed in self.values.items()
            if not self._is_corrected(box)
            for name, text in split_charted(box, typed).items()
        }

    def _is_corrected(self, name: str) -> bool:
        """Whether the box that filled this one has been charted anew without it: 90/P over 120/80, or RA over 15L."""
        box = self.filled_from.get(name)
        if box is None or box not in self.values:
            return False
        parts = split_charted(box, self.values[box])
        is_charted = parts != {box: self.values[box]}
        return is_charted and name not in parts and any(name in SUPERSEDES.get(part, ()) for part in parts)

    def spread(self) -> dict[str, dict[str, str]]:
        """For each box that holds several inputs, the text that each of their boxes should now show.

        A text such as GCS E2V2M4 has nothing to leave in its own box. It stays, and only corrects boxes already filled.
        """
        entries = self.entries()
        spread = {}
        for box, typed in self.values.items():
            parts = {} if self._is_corrected(box) else split_charted(box, typed)
            texts = {name: entries[name].text for name in parts if entries[name].box == box}
            gone = {name: "" for name, source in self.filled_from.items() if source == box and name not in entries}
            if box in parts and (len(parts) > 1 or gone):
                spread[box] = {box: str(parts[box]), **texts, **gone}
            elif box not in parts and (filled := {name: texts[name] for name in texts if name in self.values} | gone):
                spread[box] = {box: typed, **filled}
        return spread


class Bed(Typed):
    calculator: str
    earlier: list[Typed] = []
    """The sets of observations before the one in `values`, oldest first."""
    unread: dict[str, str | None] = {}
    """What a record held that could not be read, each with the input that it concerns, if only one."""


def texts_and_units(entries: Mapping[str, Entry]) -> tuple[dict[str, str], dict[str, str]]:
    texts = {name: entry.text for name, entry in entries.items()}
    return texts, {name: entry.unit for name, entry in entries.items() if entry.unit}


def clock(time: datetime | None, newest: datetime | None) -> str:
    """The time of day, with the date where that is not the newest entry's."""
    if time is None:
        return "an unknown time"
    return f"{time:%H:%M}" if newest and time.date() == newest.date() else f"{time.day} {time:%b %H:%M}"
