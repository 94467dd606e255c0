"""What a person sees in a workbook and calamine does not tell: number formats, formulas, and where the cells lie."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import BinaryIO
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.headers.header_words import UNIT_LIKE
from triage_models.exchange.tables.headers.names import unit_spelled
from triage_models.exchange.tables.sheet import FormattedNumber

MAX_UNPACKED_MB = 200
MOST_CELLS = 30_000_000
SMALL_SHEET = 200_000
"""A sheet that spans no more cells than this costs little, however few of them are filled."""
CELLS_FOR_A_VALUE = 100
"""A larger one may span this many for each that is filled."""
NEAR = 100
"""Rows and columns up to here stay where they are when a sheet is closed up, so that notes can number them."""

Place = tuple[int, int]

# Some programs give every tag a namespace prefix.
_OPEN = rb"<(?:\w+:)?"
_CELL = _OPEN + rb'c\s[^>]*?\br="([A-Z]{1,3}\d{1,7})"[^>]*(?<!/)>'
_EMPTY_CELL = re.compile(_OPEN + rb"c\s[^>]*/>")
_FILLED_CELL = re.compile(_CELL)
_FAR_RIGHT = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')
_REFERENCE = re.compile(rb'(?<= r=")[A-Z]{1,3}\d{1,7}(?=")')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}):([A-Z]{1,3}\d{1,7})"')
_FORMULA = re.compile(_CELL + rb"\s*" + _OPEN + rb"f\b[^>]*?(?:/>|>([^<]*)</[\w:]+>)\s*(?:" + _OPEN + rb"v>([^<]*))?")
_SHARED = re.compile(rb' si="\d+"')
_SUMMARY = re.compile(
    r"(?:AVERAGE|MEDIAN|SUM|SUBTOTAL|STDEV|MIN|MAX|COUNT)[\w.]*\((?:\d+,)?\$?([A-Z]+)\$?\d+:\$?\1\$?\d"
)
_REMARKS = re.compile(r"xl/(comments/?|drawings/)\w*\.xml")
_PRINTED = re.compile(r"odd(?:Header|Footer)>([^<]+)<")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


def formatted(number: float, number_format: str) -> FormattedNumber | None:
    """None where the format only rounds or groups the digits."""
    for_positives = number_format.split(";")[0]
    words = "".join(quoted or escaped for quoted, escaped in _LITERAL.findall(for_positives)).strip()
    if "%" in _LITERAL.sub("", for_positives):
        shown = FormattedNumber(f"{100 * number:.10g}%")
    elif re.fullmatch("00+", for_positives) and number % 1 == 0:
        shown = FormattedNumber(f"{number:0{len(for_positives)}.0f}")
    elif UNIT_LIKE.search(words) or any(unit_spelled(variable, words) for variable in VARIABLES.values()):
        # Four decimals, as three could be taken for thousands.
        shown = FormattedNumber(f"{number:.{0 if number % 1 == 0 else 4}f} {words}")
    else:
        return None
    shown.number, shown.number_format = number, number_format
    return shown


@dataclass(frozen=True)
class Markup:
    """Of one sheet. Rows and columns count from 0."""

    number_formats: Mapping[Place, str]
    """Those that change what a number says."""
    uncalculated: Mapping[Place, str]
    """Formulas that were saved without a value, which would pass for blanks."""
    summaries: frozenset[Place]
    """Formulas that sum up other cells of their own column."""
    merged: list[tuple[Place, Place]]


class Package:
    """The parts of a workbook."""

    def __init__(self, stream: BinaryIO, only: str | None) -> None:
        """With a sheet's name as `only`, no other is made ready to load."""
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise InputError(f"The workbook unpacks to more than {MAX_UNPACKED_MB} MB. Save its table as CSV.")
            self._parts = {part.filename: archive.open(part).read(part.file_size + 1) for part in archive.infolist()}
        targets = {each.get("Id"): each.get("Target", "") for each in self._elements("xl/_rels/workbook.xml.rels")}
        self._paths = {
            sheet.get("name", ""): posixpath.normpath(posixpath.join("/xl", targets[value])).lstrip("/")
            for sheet in self._elements("xl/workbook.xml", "{*}sheets/*")
            for attribute, value in sheet.items()
            if attribute.endswith("}id")
        }
        for name, path in self._paths.items():
            if only in (None, name):
                self._parts[path] = _closed_up(self._parts.get(path, b""), name)

    def _elements(self, path: str, pattern: str = "*") -> list[ElementTree.Element]:
        return ElementTree.fromstring(self._parts[path]).findall(pattern) if path in self._parts else []

    def repacked(self) -> io.BytesIO:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for path, content in self._parts.items():
                archive.writestr(path, content)
        stream.seek(0)
        return stream

    def remarks(self, sheet: str) -> Iterator[str]:
        """The words of comments, of text boxes, and at the head and foot of the sheet's printed page."""
        after_the_cells = self._parts[self._paths[sheet]].rpartition(b"sheetData>")[2].decode(errors="replace")
        yield from (re.sub(r"&amp;\w?", " ", text) for text in _PRINTED.findall(after_the_cells))
        for path in filter(_REMARKS.fullmatch, self._parts):
            for remark in (*self._elements(path, ".//{*}comment"), *self._elements(path, ".//{*}txBody/{*}p")):
                yield "".join(remark.itertext())

    def markup(self, sheet: str) -> Markup:
        xml = self._parts[self._paths[sheet]]
        formulas = list(_FORMULA.finditer(xml)) if re.search(rb"[<:]f[ >]", xml) else []
        # Libraries that cannot calculate save 0 for every formula, and ask for them all to be worked out on opening.
        asks = any(each.get("fullCalcOnLoad") in ("1", "true") for each in self._elements("xl/workbook.xml"))
        is_stale = asks and all(cell[3] == b"0" for cell in formulas)
        uncalculated, summaries = {}, set()
        shared_summaries: set[bytes] = set()
        for cell in formulas:
            place, formula = _place(cell[1]), (cell[2] or b"").decode(errors="replace")
            # A formula that gives the empty text is saved with the type str.
            if is_stale or (not cell[3] and b't="str"' not in cell[0]):
                uncalculated[place] = f"={formula} (not calculated)"
            # A formula that was dragged over several cells is written out only in the first.
            summary, shared = _SUMMARY.search(formula), set(_SHARED.findall(cell[0]))
            if (summary and cell[1].decode().rstrip("0123456789") == summary[1]) or shared & shared_summaries:
                summaries.add(place)
                shared_summaries |= shared
        merged = [(_place(first), _place(last)) for first, last in _MERGED.findall(xml)]
        return Markup(dict(self._number_formats(xml)), uncalculated, frozenset(summaries), merged)

    def _number_formats(self, xml: bytes) -> Iterator[tuple[Place, str]]:
        custom = self._elements("xl/styles.xml", "{*}numFmts/*")
        codes = _BUILT_IN_FORMATS | {each.get("numFmtId", ""): each.get("formatCode", "") for each in custom}
        telling = {number: code for number, code in codes.items() if formatted(1, code)}
        styles = {
            str(style).encode(): telling[number]
            for style, each in enumerate(self._elements("xl/styles.xml", "{*}cellXfs/*"))
            if (number := each.get("numFmtId", "")) in telling
        }
        for cell in _FILLED_CELL.finditer(xml) if styles else ():
            if (style := re.search(rb' s="(\d+)"', cell[0])) and style[1] in styles:
                yield _place(cell[1]), styles[style[1]]


def _place(reference: bytes) -> Place:
    row, column = xl_cell_to_rowcol(reference.decode())
    return row, column


def _closed_up(xml: bytes, name: str) -> bytes:
    """Without its empty rows and columns, if it is mostly those: a sheet is loaded as one rectangle of cells."""
    filled = xml.count(b"</c>") or xml.count(b":c>")
    last = _REFERENCE.match(xml, xml.rfind(b' r="', 0, max(xml.rfind(b"</c>"), xml.rfind(b":c>"), 0)) + len(b' r="'))
    if not last:
        return xml
    letters = max({b"Z", *_FAR_RIGHT.findall(xml)}, key=lambda each: (len(each), each))
    if (_place(last[0])[0] + 1) * (_place(letters + b"1")[1] + 1) <= min(SMALL_SHEET + 10 * filled, MOST_CELLS):
        return xml
    xml = _EMPTY_CELL.sub(b"", xml)
    places = [_place(reference) for reference in _FILLED_CELL.findall(xml)]
    places += [_place(reference) for corners in _MERGED.findall(xml) for reference in corners]
    rows, columns = (
        {old: new for new, old in enumerate(sorted({*range(NEAR), *used}))} for used in zip(*places, strict=True)
    )
    if len(rows) * len({column for _, column in places}) > min(SMALL_SHEET + CELLS_FOR_A_VALUE * filled, MOST_CELLS):
        raise InputError(
            f"Sheet {quoted(name)} has {filled:,} values spread over {len(rows):,} rows and {len(columns):,} columns, "
            "which is too wide an area to read. Save the table alone, as CSV."
        )

    def moved(reference: bytes) -> bytes:
        row, column = _place(reference)
        return str(xl_rowcol_to_cell(rows.get(row, row), columns.get(column, column))).encode()

    xml = _MERGED.sub(lambda merge: b'mergeCell ref="%b:%b"' % (moved(merge[1]), moved(merge[2])), xml)
    return _REFERENCE.sub(lambda reference: moved(reference[0]), xml)
