"""From a sheet to patients, a chunk at a time. Scoring, validating and fitting all read through here."""

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError
from triage_models.exchange.tables.chunks import Chunk, ChunkReader
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.columns import lookalikes, meanings, measurements, missing_codes
from triage_models.exchange.tables.columns.remarks import remarks_within, units_noted
from triage_models.exchange.tables.columns.samples import with_samples
from triage_models.exchange.tables.columns.sites import with_mixed_units
from triage_models.exchange.tables.one_ahead import one_ahead
from triage_models.exchange.tables.rows.patients import Rows, find_rows
from triage_models.exchange.tables.sheet import Dialect, Sheet
from triage_models.exchange.tables.values.birth_dates import date_orders


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    columns: tuple[Column, ...]
    rows: Rows
    decimal: str | None
    """None where the file does not show it. A number that then has two possible readings is its row's error."""
    decimal_question: str
    """Asked where some cell turns on the decimal sign."""
    missing: tuple[str, ...]
    """The codes that the user has said stand for a blank: 999 in every column, or GCS=99 in one."""
    suspected_codes: tuple[str, ...]
    """Those in the file that seem to."""
    date_orders: tuple[str, ...]
    linked_sheets: tuple[str, ...]
    """Sheets that seem to hold more of these patients' inputs. Every row is provisional."""

    @property
    def unused(self) -> list[str]:
        return [column.header for column in self.columns if not column.used and column.header.strip()]

    @property
    def unread(self) -> list[Column]:
        """The columns that look like inputs and are not read. The rows that fill them are provisional."""
        return [column for column in self.columns if column.resembles]

    @property
    def dialect(self) -> Dialect:
        """For its results. Where semicolons separate cells, the decimal sign is usually a comma."""
        if self.sheet.dialect is None:
            return Dialect()
        usual = "," if self.sheet.dialect.delimiter == ";" else "."
        return replace(self.sheet.dialect, decimal=self.decimal or usual)

    def notes(self) -> Iterator[str]:
        """What was done to the rows and cells, in sentences."""
        yield from self.sheet.notes
        yield from self.rows.account()
        if self.missing:
            yield f"Read as blank: {', '.join(map(quoted, self.missing))}."

    def questions(self) -> Iterator[str]:
        """What only the user can settle, in sentences."""
        yield from (column.question for column in self.columns if column.question)
        for column in self.unread:
            yield f"Column {column.name} looks like {column.resembles}, and is not read. Its rows are provisional."
        yield from (column.mixed_units for column in self.columns if column.second_unit and not column.question)
        for title in self.linked_sheets:
            yield f"Sheet {quoted(title)} may hold more about these patients. It is not read, so all are provisional."
        if self.decimal_question:
            yield self.decimal_question
        if self.suspected_codes:
            yield f"The file holds {', '.join(self.suspected_codes)}. Say whether that stands for a missing value."

    def account(self) -> Iterator[str]:
        """How the table was understood, in sentences."""
        yield from self.notes()
        if read := [f"{column.name} as {column.meaning}" for column in self.columns if column.used]:
            yield f"Read: {'; '.join(read)}."
        if self.unused:
            yield f"Not used: {', '.join(map(quoted, self.unused))}."
        yield from self.questions()

    def place_of(self, header: str) -> int:
        """The number of the one column with this header, such as an outcome's."""
        place, *others = self.sheet.places_named(header)
        if others:
            raise InputError(f"{len(others) + 1} columns are headed {quoted(header)}. Rename all but one.")
        return place

    def check(self) -> None:
        """Refuse a table in which no row could be read."""
        holders: dict[tuple[str, str], Column] = {}
        for column in self.columns:
            for name in column.inputs if column.used else ():
                other = holders.setdefault((name, column.role), column)
                if other is not column and not column.is_list:
                    held = f"{VARIABLES[name].label} ({name})" if column.role == "value" else column.meaning
                    advice = "Leave one out, or say what else it holds."
                    raise InputError(f"Columns {other.name} and {column.name} both hold {held}. {advice}", name)
        if not holders:
            shown = ", ".join(map(quoted, self.sheet.header[:8])) or "missing"
            raise InputError(
                f"No column is an input of this calculator: the headers are {shown}. Head the columns age, sbp, "
                "crp and so on, as in the list of inputs, or say what each one holds."
            )

    def chunks(self, rows: int | None = None) -> Iterator[Chunk]:
        """Every row in order, at most `rows` at a time. A table with no rows gives one empty chunk."""
        self.check()
        reader = ChunkReader(self.columns, self.rows, self.decimal, self.date_orders, self.linked_sheets)
        yield from map(reader.read, one_ahead(self.sheet.every_block(rows)))

    def whole(self) -> Chunk:
        (chunk,) = self.chunks(sys.maxsize)
        return chunk


def read_table(
    sheet: Sheet,
    inputs: Collection[str],
    *,
    columns: Mapping[str, str | None] | None = None,
    decimal: str | None = None,
    missing: Collection[str | float] | None = None,
) -> Table:
    """Understand a sheet. Only columns of these `inputs` are read; the rest are carried along.

    `columns` says what a header means, as in {"T": "temperature (°F)"}. None leaves that column out. `missing` lists
    the codes that stand for a blank. Once it is given, even empty, no other number is taken for such a code.
    """
    if decimal not in (None, ".", ","):
        raise InputError(f"{quoted(decimal)} is not a decimal sign. Give a point or a comma.")
    listed = [missing] if isinstance(missing, str | float | int) else missing or ()
    codes = tuple(filter(None, (str(code).strip() for code in listed)))

    found = with_samples(sheet, meanings.by_headers(sheet, inputs, columns or {}))
    found = lookalikes.with_resemblances(meanings.by_cells(found, inputs), inputs)
    if not found:
        raise InputError("The table has no columns.")
    rows = find_rows(sheet, found)
    remarks = (*sheet.remarks, *rows.footnotes, *remarks_within(found))
    decimal = decimal or measurements.decimal_sign(found)
    if missing is None:
        found = missing_codes.with_suspected(found, decimal, remarks)
    else:
        found = missing_codes.with_given(found, sheet, codes)
    noted = list(units_noted(remarks, found))
    found = with_mixed_units(sheet, [measurements.checked(column, decimal, noted) for column in found])
    return Table(
        sheet,
        # The page is sent these columns, and has no use for their cells.
        tuple(replace(column, sample=Counter()) for column in found),
        rows,
        decimal,
        "" if decimal else measurements.decimal_question(found),
        codes,
        missing_codes.seen(found),
        date_orders(cell for column in found if column.used and "date" in column.role for cell in column.sample),
        tuple(meanings.linked_sheets(sheet, found, inputs)),
    )
