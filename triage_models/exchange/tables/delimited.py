"""CSV and TSV, read as a stream. Every cell stays the text that it was."""

import csv
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.sheet import TOP_ROWS, Block, Layout, Sheet, in_batches

DELIMITERS = ",;\t|"
MOST_COLUMNS = 16_384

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
                for batch in in_batches(islice(reader, layout.first_row, None), rows):
                    yield _block(batch, header, text.buffer.tell() / size)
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


def _block(rows: list[list[str]], header: tuple[str, ...], progress: float) -> Block:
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
    cells = pa.array(rows, pa.list_(pa.large_string()))
    return Block(pd.DataFrame({at: pc.list_element(cells, at).to_pandas() for at in range(width)}), progress, faults)
