"""A table before it is understood: a header, and rows that can be read more than once."""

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
    other_sheets: tuple[str, ...] = ()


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
    if any(_is_number(cell) for _, cell in measured) or not any(unit_spelled(*pair) for pair in measured):
        return None
    return tuple(
        name if not cell or cell in name.partition(" ")[2] else f"{name} {cell if cell[0] in '([' else f'({cell})'}"
        for name, cell in pairs[: len(header)]
    )


def in_batches(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while batch := list(islice(rows, size)):
        yield batch
