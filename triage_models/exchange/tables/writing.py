"""Results as CSV, TSV or XLSX. Text that looks like a formula stays text."""

import codecs
import csv
import datetime
import errno
import io
import os
import re
import secrets
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import as_text
from triage_models.exchange.tables.sheet import Dialect, FormattedNumber

Blocks = Iterable[Sequence["pd.Series[Any]"]]

PLAIN_CSV = Dialect()
DECIMALS = 9
SHEET_ROWS = 1_048_576
LONGEST_SHEET_TEXT = 32_767

_FORMULA = r"^\s*[=+@-]"
_MAY_START_A_FORMULA = np.array([bool(re.match(_FORMULA, f"{chr(byte)}=", re.ASCII)) for byte in range(256)])
_HARMLESS = r"^\s*([-+]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?|[-+]+)\s*$"
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream that becomes `path` only once it is complete."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file, so it cannot be replaced by one.")
    if not (target := path.resolve()).parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in.")
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.part")
    mode = target.stat().st_mode & 0o777 if target.exists() else 0o666
    try:
        # This file has no name, so that even a process that is killed leaves no patient behind.
        with _stopping_tidily(), _nameless(target.parent, mode) as stream:
            yield stream
            _name(stream, partial, mode)
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        # Unless it is about a file being read, it is about this one, and not the hidden names beside it.
        if error.filename is None or error.errno in (errno.EACCES, errno.EROFS, errno.ENOSPC):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def _nameless(folder: Path, mode: int) -> IO[bytes]:
    """Where the system has them, one that can be given a name later. Python's own temporary files cannot."""
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, mode), "r+b")
    except (AttributeError, OSError):
        return tempfile.TemporaryFile(dir=folder)


def _name(stream: IO[bytes], path: Path, mode: int) -> None:
    """Put the stream's content on disk at `path`, by a copy only where it cannot be linked."""
    stream.flush()
    os.fsync(stream.fileno())
    try:
        # With a descriptor, which an absolute path ignores, Python makes the call that follows this link.
        os.link(f"/proc/self/fd/{stream.fileno()}", path, src_dir_fd=stream.fileno())
    except (OSError, NotImplementedError):
        stream.seek(0)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as copy:
            shutil.copyfileobj(stream, copy)
            copy.flush()
            os.fsync(copy.fileno())


@contextmanager
def _stopping_tidily() -> Iterator[None]:
    """By default these signals end Python at once, and no `finally` runs."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in numbers if is_main and signal.getsignal(number) is signal.SIG_DFL]
    for number in caught:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def write_table(
    stream: IO[bytes], suffix: str, header: Sequence[str], blocks: Blocks, dialect: Dialect = PLAIN_CSV
) -> None:
    """In the format of a file whose name ends in `suffix`, and as near to `dialect` as that allows."""
    if suffix.lower() == ".xlsx":
        _write_workbook(stream, header, blocks)
        return
    for_csv = dialect.delimiter if dialect.delimiter != "\t" else {".": ",", ",": ";"}[dialect.decimal]
    delimiter = {".csv": for_csv, ".txt": dialect.delimiter, "": dialect.delimiter, ".tsv": "\t"}.get(suffix.lower())
    if delimiter is None:
        raise InputError(f"Results cannot be written as {quoted(suffix)}. End the name in .csv, .tsv or .xlsx.")
    # Older encodings lack signs that the notes use. Excel reads UTF-16 only with tabs, and UTF-8 only with its mark.
    as_utf16 = dialect.encoding.startswith("utf-16") and delimiter == "\t"
    if dialect.encoding != "utf-8":
        stream.write(codecs.BOM_UTF16_LE if as_utf16 else codecs.BOM_UTF8)
    for lines in _csv_lines(header, blocks, delimiter, dialect.decimal):
        stream.write(bytes(lines).decode().encode("utf-16-le") if as_utf16 else lines)


def _csv_lines(header: Sequence[str], blocks: Blocks, delimiter: str, decimal: str) -> Iterator[bytes]:
    # Arrow would quote every name. A spreadsheet may split at a comma or a semicolon, whichever the delimiter.
    first = io.StringIO()
    names = _without_formulas(pa.array(header, pa.large_string())).to_pylist()
    quoting: Any = csv.QUOTE_ALL if re.search("[,;\r]", "".join(names)) else csv.QUOTE_MINIMAL
    csv.writer(first, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerow(names)
    yield first.getvalue().encode()
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter)
    for block in blocks:
        lines = pa.BufferOutputStream()
        pyarrow.csv.write_csv(pa.table([_for_csv(column, decimal) for column in block], names), lines, options)
        yield lines.getvalue()


def _for_csv(column: "pd.Series[Any]", decimal: str) -> pa.Array:
    if column.dtype.kind == "f":
        rounded = column.round(DECIMALS)
        return pa.array(rounded) if decimal == "." else _or_null(pc.replace_substring(as_text(rounded), ".", decimal))
    return pa.array(column) if column.dtype.kind in "iub" else _or_null(_without_formulas(as_text(column)))


def _or_null(cells: pa.Array) -> pa.Array:
    """Arrow would write an empty text as a pair of quotes."""
    empty = pc.equal(cells, "")
    return pc.if_else(empty, None, cells) if empty.true_count else cells


def _without_formulas(cells: pa.Array) -> pa.Array:
    # In most columns no cell starts with a sign or a space, which one look at each first byte shows.
    _, starts, content = cells.buffers()
    first_bytes = np.frombuffer(content or b"\0", np.uint8).take(np.frombuffer(starts, np.int64), mode="clip")
    if not _MAY_START_A_FORMULA.take(first_bytes).any():
        return cells
    if not (formula := pc.match_substring_regex(cells, _FORMULA)).true_count:
        return cells
    formula = pc.and_not(formula, pc.match_substring_regex(cells, _HARMLESS))
    return pc.if_else(formula, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def _write_workbook(stream: IO[bytes], header: Sequence[str], blocks: Blocks) -> None:
    # In memory, as the default puts the patients in temporary files.
    workbook = xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True})
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(header) - 1, 14)
    styled = cache(lambda number_format: workbook.add_format({"num_format": number_format}))
    dates = {kind: styled(number_format) for kind, number_format in _DATE_FORMATS.items()}
    bold = workbook.add_format({"bold": True})
    for place, name in enumerate(header):
        sheet.write_string(0, place, name, bold)
    first = 1
    for block in blocks:
        if first + len(block[0]) > SHEET_ROWS:
            raise InputError(f"A worksheet holds at most {SHEET_ROWS:,} rows. Write the results as CSV.")
        for place, column in enumerate(block):
            cells = column.tolist()
            for row in np.flatnonzero(column.notna()).tolist():
                if not isinstance(cell := cells[row], str):
                    sheet.write(first + row, place, cell, dates.get(type(cell)))
                elif isinstance(cell, FormattedNumber):
                    sheet.write_number(first + row, place, cell.number, styled(cell.number_format))
                elif len(cell) > LONGEST_SHEET_TEXT:
                    raise InputError(f"A cell of {quoted(header[place])} is too long for a worksheet. Write CSV.")
                elif cell:
                    sheet.write_string(first + row, place, cell)
        first += len(block[0])
    workbook.close()
    stream.write(packed.getbuffer())
