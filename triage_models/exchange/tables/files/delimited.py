"""CSV and TSV, read as a stream. Every cell stays the text that it was."""

import codecs
import csv
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import webencodings

from triage_models.clinical.variables import Number, quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.cells import bare_number
from triage_models.exchange.tables.files.header_rows import TOP_ROWS, check_title, find_header
from triage_models.exchange.tables.headers.names import understand
from triage_models.exchange.tables.sheet import Block, Dialect, EncodingError, Sheet

DELIMITERS = ",;\t|"
MOST_COLUMNS = 16_384
BYTES_AT_ONCE = 2 * 2**20
LONGEST_LINE = 16 * 2**20
FAULT = "fault"
_SWALLOWED = (
    "A quote in this row is not closed until a later line, so one cell holds the patients between, who get no result. "
    "Remove the stray quotes."
)

Opener = Callable[[], BinaryIO]


def delimited_sheet(opened: Opener, encoding: str) -> Sheet:
    with opened() as stream:
        pieces, encoding_read = _decoded(stream, encoding)
        lines = list(islice(io.StringIO(next(pieces, ""), newline=""), TOP_ROWS))
        size = stream.seek(0, io.SEEK_END)
    if any("\0" in line for line in lines):
        raise _not_text_in(encoding)
    tops = {sign: _top(lines, sign, spaced=True) for sign in DELIMITERS}
    found = {sign: rows for sign, top in tops.items() if (rows := find_header(top))}
    if not found or not any(line.strip(f"{DELIMITERS} \r\n") for line in lines):
        raise InputError(f"The file is empty: it has no header in its first {TOP_ROWS} rows.")
    delimiter = max(found, key=lambda sign: found[sign].merit)
    header_rows = found[delimiter]
    header, first_row = header_rows.header, header_rows.first_row
    # Exports that were joined may differ in their separators too.
    for top in tops.values():
        check_title(top[: header_rows.title_rows], header)
    top = _top(lines, delimiter, spaced=False)
    # A space after each separator belongs to the separator. Elsewhere it belongs to the cell.
    spaced = {cell.startswith(" ") for cell in top[first_row - 1][1:] if cell} == {True}
    tails = {tuple(cell.strip() for cell in row[len(header) :]) for row in top[first_row:] if any(row)}
    if tails == {("",)}:
        # Some programs end every row but the header with a separator.
        header = (*header, "")
    elif {len(tail) for tail in tails} == {1} and lines[first_row].startswith('"1"') and understand(header[0]).inputs:
        # R's write.table starts every row but the header with its number.
        header = ("", *header)
    parser = _Parser(header, delimiter, spaced)

    def blocks(rows: int) -> Iterator[Block]:
        with opened() as stream:
            for table in _in_lots(parser.tables(_decoded(stream, encoding)[0], skip=first_row), rows):
                yield _block(table, stream.tell() / size)

    dialect = Dialect(delimiter, encoding=encoding_read)
    return Sheet(header, blocks, header_rows.notes, header_rows.remarks, dialect=dialect)


def _decoded(stream: BinaryIO, encoding: str) -> tuple[Iterator[str], str]:
    """The text, and the encoding that it was in: as in a browser, a byte-order mark overrules the one named."""
    try:
        "a".encode(encoding)
        named = webencodings.Encoding(encoding, codecs.lookup(encoding))
        texts, used = webencodings.iter_decode(iter(partial(stream.read, BYTES_AT_ONCE), b""), named, errors="strict")
    except UnicodeError:
        raise _not_text_in(encoding) from None
    except (LookupError, ValueError):
        raise InputError(f"{quoted(encoding)} is not a known encoding. Try cp1252 or utf-16.") from None
    # Files that were joined keep each one's mark, which would hide its header.
    lines = (piece.replace("\ufeff", "") for piece in _whole_lines(texts, used.name))
    # A file that began with the mark gets results that do, as Excel needs it.
    return lines, "utf-8-sig" if used is webencodings.UTF8 else used.codec_info.name


def _not_text_in(encoding: str) -> EncodingError:
    return EncodingError(
        f"The file is not {encoding.upper().removesuffix('-SIG')} text. Save it as “CSV UTF-8” or as XLSX, or say "
        "which encoding it is in."
    )


def _whole_lines(texts: Iterator[str], encoding: str) -> Iterator[str]:
    """The same text, in pieces that end where a line does."""
    try:
        held = next(texts, "")
        for text in texts:
            if end := held.rfind("\n") + 1 or held.rfind("\r") + 1:
                yield held[:end]
            held = held[end:] + text
            if len(held) > LONGEST_LINE:
                raise InputError(f"A line is over {LONGEST_LINE:,} characters long. It needs one patient a row.")
    except UnicodeError:
        raise _not_text_in(encoding) from None
    if held:
        yield held


def _top(lines: list[str], delimiter: str, *, spaced: bool) -> list[list[str]]:
    # With the wrong delimiter a whole line is one cell, and might be over the limit for one.
    shortened = (line[: csv.field_size_limit() // 2] for line in lines)
    reader = csv.reader(shortened, delimiter=delimiter, skipinitialspace=spaced)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise _unreadable(error, reader.line_num) from None
    if max(map(len, rows), default=0) > MOST_COLUMNS:
        raise InputError(f"The file has more than {MOST_COLUMNS:,} columns. It needs one patient a row.")
    return rows


def _unreadable(error: csv.Error, line: int) -> InputError:
    if "field limit" in str(error):
        return InputError(
            f"A cell that reaches line {line:,} is over the limit of {csv.field_size_limit():,} characters. Shorten "
            "it. If no cell is that long, one above opens a quote and does not close it."
        )
    return InputError(
        f"Line {line:,} cannot be read ({error}). A cell on it or above it opens a quote, and does not end with one."
    )


@dataclass(frozen=True)
class _Parser:
    """Arrow reads well-formed text several times as fast. The csv module can say what is wrong with the rest."""

    header: tuple[str, ...]
    delimiter: str
    spaced: bool

    def tables(self, pieces: Iterator[str], skip: int) -> Iterator[pa.Table]:
        """The rows that are not empty, with a last column for what is wrong with each."""
        lines_before, unfinished, failure = 0, "", None
        for piece in pieces:
            text = unfinished + piece
            if skip or not (table := self._well_formed(text)):
                source = io.StringIO(text, newline="")
                # Strict, or a quote that is never closed would swallow the patients below it.
                reader = csv.reader(source, delimiter=self.delimiter, skipinitialspace=self.spaced, strict=True)
                try:
                    list(islice(reader, skip))
                    table = self._well_formed(text[source.tell() :]) or self._lined_up(list(reader))
                except csv.Error as error:
                    failure = _unreadable(error, lines_before + reader.line_num)
                    if "end of data" not in str(error):
                        raise failure from None
                    # A cell of several lines may end in the next piece.
                    unfinished = text
                    continue
            lines = text.count("\n") or text.count("\r")
            lines_before += lines
            unfinished, failure, skip = "", None, 0
            has_a_row_a_line = lines + (not text.endswith("\n")) == len(table)
            yield _without_empty_rows(table if has_a_row_a_line else self._with_swallowed_rows(table))
        if failure:
            raise failure

    @property
    def _names(self) -> list[str]:
        return [str(place) for place in range(len(self.header))]

    def _well_formed(self, text: str) -> pa.Table | None:
        if self.spaced or ('"' in text and not self._is_well_quoted(text)):
            return None
        with suppress(pa.ArrowInvalid):
            table = pyarrow.csv.read_csv(
                pa.BufferReader(content := text.encode()),
                pyarrow.csv.ReadOptions(column_names=self._names, use_threads=False, block_size=len(content) + 1),
                pyarrow.csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(self._names, pa.large_string())),
            )
            if all((pc.max(pc.binary_length(cells)).as_py() or 0) <= csv.field_size_limit() for cells in table):
                return table.append_column(FAULT, pa.nulls(len(table), pa.large_string()))
        return None

    def _is_well_quoted(self, text: str) -> bool:
        """Arrow takes any quote for a good one."""
        ends = f"{self.delimiter}\r\n"
        cell = f'(?:"(?:[^"]|"")*"|[^"{ends}][^{ends}]*|)'
        return bool(pc.match_substring_regex(pa.array([text]), f"^(?:{cell}[{ends}])*{cell}$")[0].as_py())

    def _with_swallowed_rows(self, table: pa.Table) -> pa.Table:
        """Two stray quotes, such as ditto marks, make one well-formed cell of all the patients between them."""
        swallowing = np.zeros(len(table), dtype=bool)
        for place in range(len(self.header)):
            rows = np.flatnonzero(pc.match_substring(table[place], "\n"))
            rows = rows[np.asarray(pc.count_substring(table[place].take(rows), self.delimiter)) >= len(self.header) - 1]
            for row, cell in zip(rows, table[place].take(rows).to_pylist(), strict=True):
                swallowing[row] |= self._is_whole_rows(cell, place)
        faults = pc.if_else(swallowing, pa.scalar(_SWALLOWED, pa.large_string()), table[FAULT])
        return table.set_column(len(self.header), FAULT, faults)

    def _is_whole_rows(self, cell: str, place: int) -> bool:
        """Whether its lines fit the header exactly, with a number for a measurement."""
        text = self.delimiter * place + cell + self.delimiter * (len(self.header) - 1 - place)
        rows = [line.split(self.delimiter) for line in text.splitlines() if line]
        return all(len(row) == len(self.header) for row in rows) and any(
            bare_number(value) is not None and understand(name).holds(Number)
            for row in rows
            for name, value in zip(self.header, row, strict=True)
        )

    def _lined_up(self, rows: list[list[str]]) -> pa.Table:
        width = len(self.header)
        named = max(place for place, name in enumerate(self.header, 1) if name.strip())
        faults: list[str | None] = [None] * len(rows)
        for place, row in enumerate(rows):
            if len(row) == width:
                continue
            if not named <= len(row) <= width and "".join(row).strip():
                self._check_no_header_follows(row)
                extra = f" Left over: {', '.join(map(quoted, row[width : width + 20]))}." if row[width:] else ""
                faults[place] = (
                    f"This row has {len(row)} cells and the header has {named}, so values may be in the wrong "
                    f"columns.{extra}"
                )
            rows[place] = row[:width] + [""] * (width - len(row))
        cells = pa.array(rows, pa.list_(pa.large_string()))
        columns = [pc.list_element(cells, place) for place in range(width)]
        return pa.table([*columns, pa.array(faults, pa.large_string())], [*self._names, FAULT])

    def _check_no_header_follows(self, row: list[str]) -> None:
        """An export that lacks its final newline has the header of the next on its last row."""
        names = [cell.replace('"', "").lstrip("0123456789.,") for cell in row[len(self.header) - 1 :]]
        is_the_same = "\n".join(row).replace('"', "").endswith("\n".join(self.header))
        if len(names) > 1 and not is_the_same and sum(understand(name).holds(Number) for name in names) > 1:
            raise InputError(
                f"A second table starts further down: its header is on the end of the row that begins "
                f"{quoted(row[0])}. Give each table a file or a sheet of its own."
            )


def _without_empty_rows(table: pa.Table) -> pa.Table:
    empty = table[FAULT].is_null()
    for cells in table.drop_columns(FAULT):
        empty = pc.and_(empty, pc.equal(pc.utf8_trim_whitespace(cells), ""))
        if not pc.any(empty).as_py():
            return table
    return table.filter(pc.invert(empty))


def _in_lots(tables: Iterator[pa.Table], rows: int) -> Iterator[pa.Table]:
    held = None
    for table in tables:
        held = table if held is None else pa.concat_tables([held, table])
        while len(held) >= rows:
            yield held.slice(0, rows)
            held = held.slice(rows)
    if held:
        yield held


def _block(table: pa.Table, progress: float) -> Block:
    faulty = pc.indices_nonzero(table[FAULT].is_valid())
    faults = dict(zip(faulty.to_pylist(), table[FAULT].take(faulty).to_pylist(), strict=True))
    cells = table.drop_columns(FAULT).combine_chunks().to_pandas(use_threads=False)
    return Block(cells.set_axis(range(cells.shape[1]), axis="columns"), progress, faults)
