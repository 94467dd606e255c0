"""A table before it is understood: a header, and rows that can be read more than once."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import TypeVar

import pandas as pd

from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.variables import Number, is_blank
from triage_models.exchange.tables.headers import understand, unit_spelled

Row = TypeVar("Row")

TOP_ROWS = 30
"""How far down a header is looked for."""

_UNIT_LIKE = re.compile(r"^[(\[]|[^\W\d]{2}/[a-z]?l\b", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    """Consecutive rows. Columns are numbered, as headers may repeat."""

    cells: pd.DataFrame
    progress: float
    """The share of the table that has been read, these rows included."""
    faults: Mapping[int, str] = field(default_factory=dict)
    """Rows whose cells do not line up with the header, by their place in the block."""


@dataclass(frozen=True)
class Sheet:
    header: tuple[str, ...]
    blocks: Callable[[int], Iterator[Block]]
    """Every row from the first, at most this many at a time."""
    notes: tuple[str, ...] = ()
    """What was passed over to find the table."""
    sheets: tuple[str, ...] = ()
    """The names that could be chosen, in a workbook with several. The one that is read comes first."""


@dataclass(frozen=True)
class Layout:
    """Where a table starts among the rows of a file."""

    header: tuple[str, ...]
    first_row: int
    notes: tuple[str, ...]
    merit: tuple[int, int]
    """Greater for the likelier of two ways to read a file."""

    @classmethod
    def of(cls, top: Sequence[Sequence[str]]) -> "Layout | None":
        """From the first rows, or None if they are all empty. Titles may stand above the header, and units below it."""
        filled = [sum(bool(cell.strip()) for cell in row) for row in top]
        if not any(filled):
            return None
        merits = [_merit(row) for row in top]
        if (merit := max(merits)) > 0:
            place = merits.index(merit)
        else:
            place = next(place for place, count in enumerate(filled) if 2 * count > max(filled))
        header, first_row = tuple(top[place]), place + 1
        notes = [f"The header is on row {place + 1}; the rows above it are left out."] if any(filled[:place]) else []
        if first_row < len(top) and (merged := with_units(header, top[first_row])):
            header, first_row = merged, first_row + 1
            notes.append(f"Row {first_row} holds units, and is read as part of the header.")
        return cls(header, first_row, tuple(notes), (max(merit, 0), filled[place]))


def _merit(row: Sequence[str]) -> int:
    """A header names measurements, and a patient's row holds numbers. "Headache" could be in either."""
    columns = (understand(cell) for cell in row)
    names = sum(bool(column.inputs) and isinstance(column.variable, Number) for column in columns)
    return names - sum(_is_number(cell) for cell in row if not understand(cell).inputs) if names else 0


def _is_number(cell: str) -> bool:
    return bool((number := read_number(cell[:60])) and not number.unit)


def with_units(header: Sequence[str], row: Sequence[str]) -> tuple[str, ...] | None:
    """The header with the row's units in brackets, or None if the row is not one of units."""
    pairs = [(name, "" if is_blank(cell) else cell.strip()) for name, cell in zip_longest(header, row, fillvalue="")]
    measured = [
        (column.variable, cell)
        for name, cell in pairs
        if cell and (column := understand(name)).inputs and isinstance(column.variable, Number)
    ]
    # Units that are not known count too: their columns are then questioned, and not read in the wrong unit.
    spelled = any(unit_spelled(variable, cell) or _UNIT_LIKE.search(cell) for variable, cell in measured)
    if not spelled or any(read_number(cell) and not unit_spelled(variable, cell) for variable, cell in measured):
        return None
    return tuple(
        name if not cell or cell in name.partition(" ")[2] else f"{name} {cell if cell[0] in '([' else f'({cell})'}"
        for name, cell in pairs[: len(header)]
    )


def in_batches(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while batch := list(islice(rows, size)):
        yield batch
