"""Results as CSV, TSV or XLSX. Text that looks like a formula stays text."""

import datetime
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError

Blocks = Iterable[Sequence["pd.Series[Any]"]]

DECIMALS = 9
SHEET_ROWS = 1_048_576
LONGEST_SHEET_TEXT = 32_767

_FORMULA = r"^\s*[=+@-]"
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
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_table(stream: IO[bytes], suffix: str, header: Sequence[str], blocks: Blocks) -> None:
    """In the format of a file whose name ends in `suffix`."""
    if suffix.lower() == ".xlsx":
        _write_workbook(stream, header, blocks)
        return
    delimiter = {".csv": ",", ".txt": ",", "": ",", ".tsv": "\t"}.get(suffix.lower())
    if delimiter is None:
        raise InputError(f"Results cannot be written as {quoted(suffix)}. End the name in .csv, .tsv or .xlsx.")
    stream.write(_lines([pd.Series([name], dtype="str") for name in header], delimiter))
    for block in blocks:
        stream.write(_lines(block, delimiter))


def as_text(column: "pd.Series[Any]") -> pa.Array:
    """A blank is the empty string."""
    if column.dtype == object:
        column = column.map(str, na_action="ignore").astype("str")
    array = pa.array(column.round(DECIMALS) if column.dtype.kind == "f" else column)
    whole = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    return whole.cast(pa.large_string()).fill_null("")


def _lines(columns: Sequence["pd.Series[Any]"], delimiter: str) -> bytes:
    """Arrow's own writer would quote every cell, and pandas' takes several times as long as all the rest."""
    if not len(columns[0]):
        return b""
    cells = [as_text(each) if each.dtype.kind in "fb" else _escaped(as_text(each), delimiter) for each in columns]
    rows = pc.binary_join_element_wise(*cells, _text(delimiter))
    whole = pc.binary_join(pa.LargeListArray.from_arrays([0, len(rows)], rows), _text("\n"))
    return bytes(whole[0].as_buffer()) + b"\n"


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())


def _escaped(cells: pa.Array, delimiter: str) -> pa.Array:
    # Most columns hold none of these signs, which one look at their bytes shows.
    content = bytes(cells.buffers()[2] or b"")
    if any(sign in content for sign in b"=+@-"):
        formula = pc.match_substring_regex(cells, _FORMULA)
        if formula.true_count:
            formula = pc.and_not(formula, pc.match_substring_regex(cells, _HARMLESS))
            cells = pc.if_else(formula, pc.binary_join_element_wise(_text("'"), cells, _text("")), cells)
    # A semicolon too: where it is the list separator, a spreadsheet would start a new cell after it.
    if signs := [sign for sign in f'"\r\n;{delimiter}' if ord(sign) in content]:
        doubled = pc.replace_substring(cells, '"', '""') if '"' in signs else cells
        enclosed = pc.binary_join_element_wise(_text('"'), doubled, _text('"'), _text(""))
        cells = pc.if_else(pc.match_substring_regex(cells, f"[{''.join(signs)}]"), enclosed, cells)
    return cells


def _write_workbook(stream: IO[bytes], header: Sequence[str], blocks: Blocks) -> None:
    # In memory, as the default puts the patients in temporary files.
    workbook = xlsxwriter.Workbook(stream, {"in_memory": True})
    sheet = workbook.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(header) - 1, 14)
    dates = {kind: workbook.add_format({"num_format": shown}) for kind, shown in _DATE_FORMATS.items()}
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
                elif len(cell) > LONGEST_SHEET_TEXT:
                    raise InputError(f"A cell of {quoted(header[place])} is too long for a worksheet. Write CSV.")
                elif cell:
                    sheet.write_string(first + row, place, cell)
        first += len(block[0])
    workbook.close()
