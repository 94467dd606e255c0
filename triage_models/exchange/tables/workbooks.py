"""XLSX workbooks. Numbers and dates keep their types."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.sheet import TOP_ROWS, Block, Layout, Sheet, in_batches

MAX_UNPACKED_MB = 200
MOST_CELLS = 30_000_000

_FILLED_FAR_RIGHT = re.compile(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>')
_CELL = re.compile(rb'<c r="([A-Z]{1,3}\d{1,7})"')


def workbook_sheet(stream: BinaryIO, name: str | None) -> Sheet:
    """The named sheet, or else the first visible one whose header is best understood."""
    try:
        _check_size(stream)
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        names = [
            each.name
            for each in workbook.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and (each.visible == SheetVisibleEnum.Visible or each.name == name)
        ]
        if name is not None and name not in names:
            raise InputError(f"The workbook has no sheet {quoted(name)}. It has {', '.join(map(quoted, names))}.")
        sheets = (workbook.get_sheet_by_name(each, load_merged_cells=False) for each in names if name in (None, each))
        found = ((sheet, layout) for sheet in sheets if (layout := _layout(sheet)))
        best = max(found, key=lambda pair: pair[1].merit, default=None)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, CalamineError):
        raise InputError(
            "The file is not a readable XLSX workbook: it is empty, damaged, of another kind, or has a password. "
            "Open it in a spreadsheet program, and save it as XLSX without a password."
        ) from None
    if best is None:
        raise InputError("The sheet is empty: it has no header row.")
    sheet, layout = best

    def blocks(size: int) -> Iterator[Block]:
        read = 0
        for batch in in_batches(islice(_rows(sheet), layout.first_row, None), size):
            read += len(batch)
            filled = [row for row in batch if any(cell is not None and cell != " " for cell in row)]
            yield Block(
                pd.DataFrame(filled, columns=range(len(layout.header)), dtype=object), min(read / sheet.height, 1)
            )

    others = tuple(each for each in names if each != sheet.name)
    chosen = [f"Sheet {quoted(sheet.name)} is read, and not {', '.join(map(quoted, others))}."] if others else []
    return Sheet(layout.header, blocks, (*chosen, *layout.notes), (sheet.name, *others) if others else ())


def _check_size(stream: BinaryIO) -> None:
    with zipfile.ZipFile(stream) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise InputError(f"The workbook unpacks to more than {MAX_UNPACKED_MB} MB. Save its table as CSV.")
        for part in archive.infolist():
            # Reading a part also proves that it is no larger than it claims.
            with archive.open(part) as unpacked:
                _check_extent(unpacked.read(part.file_size + 1))


def _check_extent(xml: bytes) -> None:
    """A sheet is loaded as one rectangle, so a single value in a far corner would take all the memory there is."""
    last = _CELL.match(xml, max(xml.rfind(b'<c r="', 0, max(xml.rfind(b"</c>"), 0)), 0))
    if not last:
        return
    rows = xl_cell_to_rowcol(last[1].decode())[0] + 1
    letters = max({b"Z", *_FILLED_FAR_RIGHT.findall(xml)}, key=lambda each: (len(each), each)).decode()
    if rows * (xl_cell_to_rowcol(f"{letters}1")[1] + 1) > MOST_CELLS:
        raise InputError(
            f"A sheet has values as far out as row {rows:,} and column {letters}, which spans more than "
            f"{MOST_CELLS:,} cells. Delete the stray cells, or save its table as CSV."
        )


def _layout(sheet: CalamineSheet) -> Layout | None:
    return Layout.of([["" if cell is None else str(cell) for cell in row] for row in islice(_rows(sheet), TOP_ROWS)])


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    if sheet.start is not None:
        for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True):
            yield list(map(_as_shown, row))


def _as_shown(cell: object) -> object:
    """A workbook stores 67 as 67.0. A formula that failed is its error, never a blank."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    return cell.value if isinstance(cell, CellError) else cell
