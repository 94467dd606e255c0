"""A column of injuries or complaints. Each distinct entry is held, and worked on, once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from triage_models.clinical.arrays import Mask
from triage_models.clinical.complaints import Complaint, ParsedComplaint
from triage_models.clinical.icd10 import Injuries, Injury

Summary = TypeVar("Summary")


def items_of(entry: Injuries | ParsedComplaint) -> tuple[Injury, ...] | tuple[Complaint, ...]:
    return entry.codes if isinstance(entry, Injuries) else entry.complaints


def _flattened(entries: Sequence[Any]) -> tuple[list[Injury | Complaint], NDArray[np.intp], NDArray[np.intp]]:
    """The distinct items, and every mention of one as (item, entry)."""
    lists = list(map(items_of, entries))
    mentioned: list[Injury | Complaint] = list(chain.from_iterable(lists))
    # By identity, as the readers hand out shared items and hashing one is slow.
    identities = list(map(id, mentioned))
    items = dict(zip(identities, mentioned, strict=True))
    places = {identity: place for place, identity in enumerate(items)}
    mentions = np.fromiter(map(places.get, identities), np.intp)
    return list(items.values()), mentions, np.arange(len(lists)).repeat(np.fromiter(map(len, lists), np.intp))


@dataclass(frozen=True, eq=False)
class CodeListColumn:
    entries: Sequence[Injuries | ParsedComplaint]
    index: NDArray[np.intp]
    """Each patient's place in `entries`, or -1 for a blank."""
    _kept: dict[object, Any] = field(default_factory=dict, repr=False)
    """What was worked out from the entries. Reindexed columns share it."""

    def summary(self, summarise: Callable[[Sequence[Any]], Summary]) -> Summary:
        """What this function makes of the entries, worked out once."""
        if summarise not in self._kept:
            self._kept[summarise] = summarise(self.entries)
        summary: Summary = self._kept[summarise]
        return summary

    @property
    def items(self) -> list[Any]:
        return self.summary(_flattened)[0]

    def reduce(self, combine: np.ufunc, per_item: Sequence[float] | NDArray[Any], start: float) -> NDArray[Any]:
        """Combine one value for each of `items` into one per patient. A blank keeps `start`."""
        _, mentions, owners = self.summary(_flattened)
        per_entry = np.full(len(self.entries) + 1, start)
        combine.at(per_entry, owners, np.asarray(per_item, dtype=per_entry.dtype)[mentions])
        return per_entry[self.index]

    def any(self, test: Callable[[Any], object]) -> Mask:
        """Who has an item that passes the test."""
        _, mentions, owners = self.summary(_flattened)
        passing = np.array([bool(test(item)) for item in self.items], dtype=bool)
        return self._among(owners[passing[mentions]])

    def having(self, place: int) -> Mask:
        """Who has the item at this place in `items`."""
        _, mentions, owners = self.summary(_flattened)
        return self._among(owners[mentions == place])

    def where(self, test: Callable[[Any], object]) -> Mask:
        """Whose whole entry passes the test."""
        if test not in self._kept:
            self._kept[test] = np.flatnonzero(np.fromiter(map(test, self.entries), bool))
        return self._among(self._kept[test])

    def saying(self, sentences_of: Callable[[Any], Iterable[str]]) -> dict[str, Mask]:
        """Each sentence that any whole entry gives, with whose entry gives it."""
        entries: defaultdict[str, list[int]] = defaultdict(list)
        for place, entry in enumerate(self.entries):
            for sentence in sentences_of(entry):
                entries[sentence].append(place)
        return {sentence: self._among(places) for sentence, places in entries.items()}

    @cached_property
    def known(self) -> Mask:
        """An entry in which nothing was understood is a blank, never "uninjured" or "no complaint"."""
        return self._among(self.summary(_flattened)[2])

    def _among(self, places: Sequence[int] | NDArray[np.intp]) -> Mask:
        """Whose entry is at one of these places."""
        chosen = np.zeros(len(self.entries) + 1, dtype=bool)
        chosen[places] = True
        return chosen[self.index]

    def reindexed(self, index: NDArray[np.intp]) -> "CodeListColumn":
        return CodeListColumn(self.entries, index, self._kept)
