"""Which input each column holds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from triage_models.clinical.catalogue import VARIABLES, plain_name, variable_named
from triage_models.clinical.variables import Choice, Number
from triage_models.errors import InputError
from triage_models.exchange.gcs_words import GCS_PARTS, gcs_points
from triage_models.exchange.tables.blanks import is_missing
from triage_models.exchange.tables.cells import as_code, bare_number
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.columns.samples import first_cells, is_of_its_kind
from triage_models.exchange.tables.headers import header_words
from triage_models.exchange.tables.headers.names import understand, unit_at_the_end, unit_spelled
from triage_models.exchange.tables.sheet import Sheet
from triage_models.exchange.tables.values.birth_dates import is_a_date
from triage_models.exchange.tables.values.parser import ANSWERS, ColumnParser


def by_headers(sheet: Sheet, inputs: Collection[str], corrections: Mapping[str, str | None]) -> list[Column]:
    corrected = {
        place: replace(_corrected(sheet.header[place], meaning), corrected=True)
        for header, meaning in corrections.items()
        for place in sheet.places_named(str(header))
    }
    headers, names = set(sheet.header), [plain_name(header.partition("(")[0]) for header in sheet.header]
    gcs_parts = {
        part: name
        for parts in header_words.GCS_HEADERS
        if all(names.count(part) == 1 for part in parts)
        for part, name in zip(parts, GCS_PARTS, strict=True)
    }
    columns: list[Column] = []
    for place, (header, key) in enumerate(zip(sheet.header, sheet.keys, strict=True)):
        # REDCap's script for R keeps each code, and adds its label.
        codes = header.removesuffix(".factor")
        if place in corrected:
            column = corrected[place]
        elif f"{codes}.factor" in headers and codes in headers and understand(codes).holds(Choice):
            column = Column(header) if header == codes else replace(understand(codes), header=header)
        elif names[place] in gcs_parts:
            column = Column(header, (gcs_parts[names[place]],), inferred=True)
        elif columns and columns[-1].holds(Number) and header_words.UNIT.fullmatch(header.strip()):
            # It could as well be the ward.
            column = Column(header, columns[-1].inputs, role="unit", inferred=True)
        else:
            column = understand(header)
        used = any(name in inputs for name in column.inputs)
        columns.append(replace(column, place=place, key=key, used=used, question=column.question if used else ""))
    return columns


def _corrected(header: str, meaning: str | None) -> Column:
    if meaning is None:
        return Column(header)
    column = replace(understand(header, meaning), inferred=False)
    if column.is_unknown:
        # Raises, naming the nearest input.
        variable_named(meaning)
    if column.question:
        raise InputError(column.question, *column.inputs)
    # Naming the input does not withdraw the unit or the codes that the header states.
    own = understand(header)
    if (own.inputs, own.role) == (column.inputs, column.role):
        return replace(column, unit=column.unit or own.unit, coding=column.coding or own.coding)
    if column.holds(Number) and not column.unit:
        return replace(column, unit=unit_at_the_end(column.variable, header))
    return column


def by_cells(columns: Sequence[Column], inputs: Collection[str]) -> list[Column]:
    """Settle what the headers left open."""
    named = {name for each in columns if each.role == "value" and not each.inferred for name in each.inputs}
    settled = [
        Column(each.header, place=each.place, key=each.key, sample=each.sample)
        if _is_misread(each, named) or _is_too_loose(each, columns)
        else each
        for each in columns
    ]
    settled = _with_birth_date(_with_gcs_words(_with_percentages(settled, inputs)))
    with_units = {column.inputs for column in settled if column.role == "unit"}
    return [replace(column, has_unit_column=column.inputs in with_units) for column in settled]


def _is_misread(column: Column, named: set[str]) -> bool:
    """Whether its cells, or a column that names the same input outright, overrule what its header suggests."""
    cells = first_cells(column)
    if column.role == "visit date":
        return not any(map(is_a_date, cells[:20]))
    if not column.inferred:
        return False
    if column.role == "unit":
        texts = map(str, cells)
        return not any(unit_spelled(column.variable, text) or header_words.UNIT_LIKE.search(text) for text in texts)
    if not column.is_list and not named.isdisjoint(column.inputs):
        return True
    fitting = sum(column.sample[cell] for cell in cells if is_of_its_kind(column.variable, cell))
    return 2 * fitting < sum(column.sample[cell] for cell in cells)


def _is_too_loose(column: Column, columns: Sequence[Column]) -> bool:
    if not column.inferred or not column.loosely_named:
        return False
    if any(each is not column and each.role == "value" and column.inputs[0] in each.inputs for each in columns):
        return True
    cells = first_cells(column)
    # 1 under "Arrival mode" could be any of them.
    are_codes = column.inputs[0] in ANSWERS and any(bare_number(cell) for cell in cells)
    return are_codes or bool(ColumnParser(column, None).parse(pd.Series(cells, dtype=object)).refusals)


def _with_percentages(columns: list[Column], inputs: Collection[str]) -> list[Column]:
    """A white cell's count and its percentage go by one name. Cells, or a column of units, may show which it is."""
    changed = list(columns)
    for column in columns:
        if not column.inputs or column.unit or (name := f"{column.inputs[0]}_pct") not in VARIABLES:
            continue
        in_percent = sum(count for cell, count in column.sample.items() if str(cell).strip().endswith(("%", "％")))
        if 2 * in_percent > column.sample.total():
            values = [each for each in columns if each.inputs == column.inputs and each.role == "value"]
            nearest = min(values, key=lambda each: abs(each.place - column.place), default=column)
            for each in (column, nearest):
                changed[each.place] = replace(each, inputs=(name,), used=name in inputs)
    return changed


def _with_gcs_words(columns: list[Column]) -> list[Column]:
    """Where the parts of the GCS are in words, "None" is no response. Among numbers, or alone, it may be a blank."""
    worded, words = list(columns), []
    for column in columns:
        if column.holds(Number) and column.inputs[0] in GCS_PARTS:
            points = {code: gcs_points(column.inputs[0], code) for code in sorted(map(as_code, column.sample))}
            coding = tuple((code, str(each)) for code, each in points.items() if each)
            worded[column.place] = replace(column, coding=coding)
            words += [code for code, _ in coding]
    return columns if all(map(is_missing, words)) else worded


def _with_birth_date(columns: list[Column]) -> list[Column]:
    """A date of birth is read where no column holds the age."""
    visits = [column for column in columns if column.role == "visit date"]
    has_age = any(column.inputs == ("age",) and column.role == "value" for column in columns)
    for birth in [column for column in columns if column.role == "birth date" and column.used]:
        if has_age:
            columns[birth.place] = replace(birth, inputs=(), used=False)
        elif not visits:
            columns[birth.place] = birth.asking(
                "an age needs the date of the visit too. Say which column is the “visit date”, or add one of ages."
            )
        else:
            visit = next((column for column in visits if column.corrected), visits[0])
            columns[visit.place] = replace(visit, inputs=("age",), used=True)
    return columns


def linked_sheets(sheet: Sheet, columns: Sequence[Column], inputs: Collection[str]) -> Iterator[str]:
    """The other sheets that seem to hold more about the same patients, as a registry's sheet of injuries does."""
    held = {name for column in columns for name in column.inputs}
    for title, header in sheet.other_headers.items():
        others = [understand(name) for name in header]
        named = {name for column in others for name in column.inputs if name in inputs}
        has_ids = any(column.role == "patient id" for column in others) or sheet.header[0] in header
        # Another month's or ward's patients have ages of their own, and no more inputs than these.
        if has_ids and named and ("age" not in named or not named <= held):
            yield title
