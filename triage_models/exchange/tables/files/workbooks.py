"""XLSX workbooks, read as a person sees them. Numbers and dates keep their types."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import BinaryIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import is_missing
from triage_models.exchange.tables.files.header_rows import TOP_ROWS, HeaderRows, check_title, find_header, remarks_in
from triage_models.exchange.tables.files.worksheet_xml import Markup, Package, formatted
from triage_models.exchange.tables.headers.names import understand
from triage_models.exchange.tables.sheet import Sheet, sheet_of_frame

Grid = NDArray[np.object_]

MOST_WITHOUT_A_HEADER = 200
ROWS_OF_NOTES = 200
"""How much of another sheet, such as a data dictionary, is searched for units."""

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ElementTree.ParseError, CalamineError)


class NoSuchSheetError(InputError):
    pass


class EmptySheetError(InputError):
    sheets: tuple[str, ...] = ()
    """Those that could be chosen, with the empty one first."""


def workbook_sheet(stream: BinaryIO, name: str | None) -> Sheet:
    """The named sheet, or else the first visible one whose header is best understood."""
    try:
        package = Package(stream, only=name)
        workbook = CalamineWorkbook.from_filelike(package.repacked())
        names = [
            each.name
            for each in workbook.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and (each.visible == SheetVisibleEnum.Visible or each.name == name)
        ]
        if name is not None and name not in names:
            raise NoSuchSheetError(f"The workbook has no sheet {quoted(name)}. It has {', '.join(map(quoted, names))}.")
        chosen, headers, remarks = None, {}, {}
        for title in [name] if name else names:
            each = workbook.get_sheet_by_name(title, load_merged_cells=False)
            top = _grid(each, ROWS_OF_NOTES)
            headers[title], remarks[title] = find_header(_top(top)) or HeaderRows(), remarks_in(top)
            if chosen is None or headers[title].merit > headers[chosen.name].merit:
                chosen = each
        if chosen is None:
            raise InputError("The workbook has no visible sheet of cells.")
        markup = package.markup(chosen.name)
        remarks[chosen.name] = tuple(package.remarks(chosen.name))
    except _DAMAGE:
        raise InputError(
            "The file is not a readable XLSX workbook: it is empty, damaged, of another kind, or has a password. "
            "Open it in a spreadsheet program, and save it as XLSX without a password."
        ) from None
    others = tuple(each for each in names if each != chosen.name)
    choices = (chosen.name, *others) if others else ()
    grid = _as_seen(_grid(chosen), markup)
    if not (header_rows := find_header(_top(grid))):
        error = EmptySheetError(f"The sheet is empty: it has no header in its first {TOP_ROWS} rows.")
        error.sheets = choices
        raise error
    check_title(_top(grid)[: header_rows.title_rows], header_rows.header)
    notes = [f"Sheet {quoted(chosen.name)} is read, and not {', '.join(map(quoted, others))}."] if others else []
    return replace(
        _table_in(grid, header_rows, markup),
        notes=(*notes, *header_rows.notes),
        remarks=(*header_rows.remarks, *chain(*remarks.values())),
        sheets=choices,
        other_headers={title: rows.header for title, rows in headers.items() if title != chosen.name},
    )


def _top(grid: Grid) -> list[list[str]]:
    return [["" if cell is None else str(cell) for cell in row] for row in grid[:TOP_ROWS]]


def _grid(sheet: CalamineSheet, rows: int | None = None) -> Grid:
    """From cell A1."""
    cells = sheet.to_python(skip_empty_area=False, nrows=rows, preserve_errors=True, empty_as_none=True)
    grid: Grid = np.frompyfunc(_plain, 1, 1)(np.array(cells or [[]], dtype=object))
    return grid


def _plain(cell: object) -> object:
    """A workbook stores 67 as 67.0. A formula that failed is its error, never a blank."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    if isinstance(cell, str):
        return cell if cell.strip() else None
    return cell.value if isinstance(cell, CellError) else cell


def _as_seen(grid: Grid, markup: Markup) -> Grid:
    """With numbers as their formats show them, and a merged cell's value in each cell that it covers."""
    if markup.uncalculated:
        beyond = np.maximum(np.max(list(markup.uncalculated), axis=0) + 1 - grid.shape, 0)
        grid = np.pad(grid, [(0, more) for more in beyond], constant_values=None)  # type: ignore[call-overload]
    for place, formula in markup.uncalculated.items():
        grid[place] = formula
    height, width = grid.shape
    for (row, column), number_format in markup.number_formats.items():
        if row < height and column < width and type(number := grid[row, column]) in (int, float):
            grid[row, column] = formatted(number, number_format) or number
    for (top, left), (bottom, right) in markup.merged:
        if top < height and left < width:
            grid[top : bottom + 1, left : right + 1].fill(grid[top, left])
    return grid


def _table_in(grid: Grid, header_rows: HeaderRows, markup: Markup) -> Sheet:
    """The rows below the header, without the rows and columns that are empty."""
    header, first = header_rows.header, header_rows.first_row
    ages = {place for place, name in enumerate(header) if understand(name).inputs == ("age",)}
    continued: list[int] = []
    for (top, left), (bottom, right) in markup.merged:
        if top < first:
            continue
        # Under the header, a value that is merged sideways belongs to the first of its columns only.
        grid[top : bottom + 1, left + 1 : right + 1] = None
        if left in ages:
            continued += range(top + 1, min(bottom + 1, len(grid)))
    filled = pd.notna(grid[first:])
    rows = first + np.flatnonzero(filled.any(axis=1))
    columns = np.flatnonzero(filled.any(axis=0) | np.array([bool(name.strip()) for name in header]))
    if (unnamed := sum(not header[place].strip() for place in columns)) > MOST_WITHOUT_A_HEADER:
        raise InputError(f"The sheet has values in {unnamed:,} columns without a header. Save the table alone.")
    frame = pd.DataFrame(grid[np.ix_(rows, columns)], dtype=object)
    return replace(
        sheet_of_frame(tuple(header[place] for place in columns), frame),
        continued_rows=np.flatnonzero(np.isin(rows, continued)).tolist(),
        summary_rows=np.flatnonzero(np.isin(rows, list(_summary_rows(grid, markup)))).tolist(),
    )


def _summary_rows(grid: Grid, markup: Markup) -> Iterator[int]:
    """Those that are mostly such formulas. A patient's may have one too: a running number, or a mean for a blank."""
    for row, count in Counter(row for row, _ in markup.summaries).items():
        cells = [cell for cell in grid[row : row + 1].flat if not is_missing(cell)]
        labels = sum(isinstance(cell, str) and not any(map(str.isdigit, cell)) for cell in cells[:1])
        if 2 * count > len(cells) - labels:
            yield row
