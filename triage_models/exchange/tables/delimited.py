"""CSV and TSV, read as a stream. Every cell stays the text that it was."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate, islice
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.sheet import TOP_ROWS, Block, Layout, Sheet, in_batches

DELIMITERS = ",;\t|"
MOST_COLUMNS = 16_384
ROWS_IN_PYTHON = 500
"""Rows move to Arrow in small lots. Held as lists for longer, they keep the garbage collector busy."""

Opener = Callable[[], BinaryIO]


def delimited_sheet(opened: Opener, encoding: str) -> Sheet:
    with _text(opened, encoding) as text:
        lines = [text.readline(csv.field_size_limit()) for _ in range(TOP_ROWS)]
        size = text.buffer.seek(0, io.SEEK_END)
    layouts = {sign: layout for sign in DELIMITERS if (layout := Layout.of(_top(lines, sign, spaced=True)))}
    if not layouts or not any(line.strip(f"{DELIMITERS} \r\n") for line in lines):
        raise InputError("The file is empty: it has no header row.")
    delimiter = max(layouts, key=lambda sign: layouts[sign].merit)
    layout = layouts[delimiter]
    # A space after each separator belongs to the separator. Elsewhere it belongs to the cell.
    as_written = _top(lines, delimiter, spaced=False)[layout.first_row - 1]
    spaced = all(cell.startswith(" ") for cell in as_written[1:] if cell)
    header = _widened(layout.header, _top(lines, delimiter, spaced=True)[layout.first_row :])

    def blocks(rows: int) -> Iterator[Block]:
        with _text(opened, encoding) as text:
            # Strict, or a quote that is never closed would swallow the patients below it.
            reader = csv.reader(text, delimiter=delimiter, skipinitialspace=spaced, strict=True)
            try:
                step = min(rows, ROWS_IN_PYTHON)
                batches = in_batches(islice(reader, layout.first_row, None), step)
                for parts in in_batches((_lined_up(batch, header) for batch in batches), rows // step):
                    yield _block(parts, len(header), text.buffer.tell() / size)
            except csv.Error as error:
                raise _bad_quotes(error, reader.line_num) from None

    return Sheet(header, blocks, layout.notes)


@contextmanager
def _text(opened: Opener, encoding: str) -> Iterator["io.TextIOWrapper[BinaryIO]"]:
    with opened() as stream:
        try:
            text = io.TextIOWrapper(stream, encoding, newline="")
        except LookupError:
            raise InputError(f"{quoted(encoding)} is not a known encoding. Try cp1252 or utf-16.") from None
        try:
            yield text
        except UnicodeError:
            raise InputError(
                f"The file is not {encoding.upper().removesuffix('-SIG')} text. Save it as “CSV UTF-8” or as XLSX. "
                "On the command line, --encoding names another encoding, such as cp1252 or utf-16."
            ) from None


def _top(lines: list[str], delimiter: str, *, spaced: bool) -> list[list[str]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise _bad_quotes(error, reader.line_num) from None
    if max(map(len, rows)) > MOST_COLUMNS:
        raise InputError(f"The file has more than {MOST_COLUMNS:,} columns. It needs one patient a row.")
    return rows


def _bad_quotes(error: csv.Error, line: int) -> InputError:
    return InputError(
        f"Line {line:,} cannot be read ({error}). A cell on it or above it opens a quote, and does not end with one."
    )


def _widened(header: tuple[str, ...], rows: list[list[str]]) -> tuple[str, ...]:
    """Some programs end every row but the header with a separator."""
    tails = {tuple(row[len(header) :]) for row in rows if any(row)}
    return (*header, "") if tails == {("",)} else header


def _lined_up(rows: list[list[str]], header: tuple[str, ...]) -> tuple[pa.Array, dict[int, str]]:
    """The rows that are not empty, each as wide as the header, and what was wrong with those that were not."""
    width, faults = len(header), {}
    rows = [row for row in rows if row and (row[0].strip() or "".join(row).strip())]
    if set(map(len, rows)) != {width}:
        named = max(place for place, name in enumerate(header, 1) if name.strip())
        for place, row in enumerate(rows):
            if not named <= len(row) <= width:
                extra = f" Left over: {', '.join(map(quoted, row[width : width + 20]))}." if row[width:] else ""
                faults[place] = (
                    f"This row has {len(row)} cells and the header has {named}, so values may be in the wrong "
                    f"columns.{extra}"
                )
            rows[place] = row[:width] + [""] * (width - len(row))
    return pa.array(rows, pa.list_(pa.large_string())), faults


def _block(parts: list[tuple[pa.Array, dict[int, str]]], width: int, progress: float) -> Block:
    starts = accumulate((len(rows) for rows, _ in parts), initial=0)
    faults = {
        start + at: fault for start, (_, found) in zip(starts, parts, strict=False) for at, fault in found.items()
    }
    cells = pa.concat_arrays([rows for rows, _ in parts]).flatten()
    columns = {place: cells.take(np.arange(place, len(cells), width)).to_pandas() for place in range(width)}
    return Block(pd.DataFrame(columns), progress, faults)
