"""What each column holds, by its header, its neighbours, its cells, and what the user has said."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from triage_models.clinical.catalogue import VARIABLES, plain_name, variable_named
from triage_models.clinical.variables import Choice, Number, quoted
from triage_models.errors import InputError
from triage_models.exchange.tables import header_words
from triage_models.exchange.tables.birth_dates import is_a_date
from triage_models.exchange.tables.blanks import is_missing
from triage_models.exchange.tables.cells import as_code
from triage_models.exchange.tables.gcs_words import GCS_PARTS, gcs_points
from triage_models.exchange.tables.headers import Column, understand, unit_at_the_end
from triage_models.exchange.tables.lookalikes import fits, with_resemblance
from triage_models.exchange.tables.sheet import Sheet
from triage_models.exchange.tables.survey import Sample


def places_named(sheet: Sheet, wanted: str) -> list[int]:
    """By header, or by key, in any letter case if none matches exactly."""
    names = list(enumerate(zip(sheet.header, sheet.keys, strict=True)))
    places = [place for place, both in names if wanted in both] or [
        place for place, both in names if wanted.strip().lower() in (name.strip().lower() for name in both)
    ]
    if not places:
        raise InputError(f"No column is headed {quoted(wanted)}. There are {', '.join(map(quoted, sheet.keys[:40]))}.")
    return places


def corrected_columns(sheet: Sheet, corrections: Mapping[str, str | None]) -> dict[int, Column]:
    return {
        place: _corrected(sheet.header[place], meaning)
        for header, meaning in corrections.items()
        for place in places_named(sheet, str(header))
    }


def _corrected(header: str, meaning: str | None) -> Column:
    if meaning is None:
        return Column(header)
    column = replace(understand(header, meaning), inferred=False)
    if not column.inputs and column.role == "value":
        # Raises, naming the nearest input.
        variable_named(meaning)
    if column.question:
        raise InputError(column.question, *column.inputs)
    # Naming the input does not withdraw the unit or the codes that the header states.
    own = understand(header)
    if (own.inputs, own.role) == (column.inputs, column.role):
        return replace(column, unit=column.unit or own.unit, coding=column.coding or own.coding)
    if column.inputs and column.role == "value" and not column.unit:
        return replace(column, unit=unit_at_the_end(column.variable, header))
    return column


def by_headers(sheet: Sheet, inputs: Collection[str], corrected: Mapping[int, Column]) -> list[Column]:
    columns = [understand(header) for header in sheet.header]
    names = [plain_name(header) for header in sheet.header]
    for parts in header_words.GCS_HEADERS:
        if all(names.count(part) == 1 for part in parts):
            for part, name in zip(parts, GCS_PARTS, strict=True):
                place = names.index(part)
                columns[place] = Column(sheet.header[place], (name,), inferred=True)
    for place, column in enumerate(columns):
        # REDCap's script for R keeps each code, and adds its label.
        if column.inputs and isinstance(column.variable, Choice) and f"{column.header}.factor" in sheet.header:
            labels = sheet.header.index(f"{column.header}.factor")
            columns[labels], columns[place] = replace(column, header=sheet.header[labels]), Column(column.header)
    columns = [corrected.get(place, column) for place, column in enumerate(columns)]
    for place, column in enumerate(columns[1:], 1):
        before = columns[place - 1]
        is_measured = before.inputs and before.role == "value" and isinstance(before.variable, Number)
        if is_measured and place not in corrected and header_words.UNIT.fullmatch(column.header.strip()):
            # It could as well be the ward.
            columns[place] = Column(column.header, before.inputs, role="unit", inferred=True)
    return [
        replace(column, key=key, used=True)
        if any(name in inputs for name in column.inputs)
        else replace(column, key=key, question="")
        for column, key in zip(columns, sheet.keys, strict=True)
    ]


def by_cells(
    columns: Sequence[Column], samples: Sequence[Sample], inputs: Collection[str], corrected: Collection[int]
) -> list[Column]:
    """Settle what the headers left open. What the user has `corrected` stands."""
    named = {name for each in columns if each.role == "value" and not each.inferred for name in each.inputs}
    settled = []
    for column, sample in zip(columns, samples, strict=True):
        gives_way = column.role == "value" and not column.is_list and not named.isdisjoint(column.inputs)
        is_no_date = column.role == "visit date" and not any(map(is_a_date, list(sample)[:20]))
        is_wrong = is_no_date or (column.inferred and (gives_way or not fits(column, sample)))
        settled.append(Column(column.header, key=column.key) if is_wrong else column)
    settled = _with_percentages(settled, samples, inputs)
    settled = _with_gcs_words(settled, samples)
    settled = _with_birth_date(settled, corrected)
    held = {name for column in settled if column.role == "value" or column.used for name in column.inputs}
    if not held.isdisjoint(GCS_PARTS):
        held.add("gcs")
    explained = {*corrected, *_about_other_columns(settled, samples)}
    for place, (column, sample) in enumerate(zip(settled, samples, strict=True)):
        if not sample or column.inputs or column.role != "value" or place in explained:
            continue
        settled[place] = with_resemblance(column, sample, inputs, held)
        # R and pandas put their row numbers first, without a header. pandas reads a blank header as "Unnamed: 3".
        if place and not settled[place].resembles and re.fullmatch(r"\s*|Unnamed: [1-9]\d*", column.header):
            settled[place] = replace(column, resembles="an input without a header")
    return settled


def _about_other_columns(columns: Sequence[Column], samples: Sequence[Sample]) -> Iterator[int]:
    """The places that only restate what is read: results that are sent again, titles of codes, and R's labels."""
    filled = {column.header: sample.total() for column, sample in zip(columns, samples, strict=True) if column.inputs}
    codes = {column.header for column in columns if column.inputs == ("icd10",)}
    is_scored = any(column.header == "red_flags" for column in columns)
    for place, column in enumerate(columns):
        described = header_words.DESCRIPTION.fullmatch(column.header)
        has_titles = described and described["codes"] in codes and samples[place].total() <= filled[described["codes"]]
        has_a_twin = f"{column.header}.factor" in filled or column.header.removesuffix(".factor") in filled
        if has_titles or has_a_twin or (is_scored and header_words.OURS.fullmatch(column.header)):
            yield place


def possible_id(columns: Sequence[Column], corrected: Collection[int]) -> int | None:
    """In a table with no known id, the place of its first column with a header, if that is not understood."""
    first = next((place for place, column in enumerate(columns) if column.header.strip()), None)
    if first is None or first in corrected or any(column.role == "patient id" for column in columns):
        return None
    return first if not columns[first].inputs and columns[first].role == "value" else None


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


def _with_percentages(columns: list[Column], samples: Sequence[Sample], inputs: Collection[str]) -> list[Column]:
    """A white cell's count and its percentage go by one name. Cells, or a column of units, may show which it is."""

    def is_percentage(column: Column, sample: Sample) -> bool:
        in_percent = sum(count for cell, count in sample.items() if str(cell).strip().endswith(("%", "％")))
        return not column.unit and f"{column.inputs[0]}_pct" in VARIABLES and 2 * in_percent > sample.total()

    changed = list(columns)
    for place, (column, sample) in enumerate(zip(columns, samples, strict=True)):
        if column.inputs and is_percentage(column, sample):
            name = f"{column.inputs[0]}_pct"
            values = [at for at, each in enumerate(columns) if each.inputs == column.inputs and each.role == "value"]
            measured = min(values, key=lambda at: (abs(at - place), at), default=place)
            for at in (place, measured):
                changed[at] = replace(columns[at], inputs=(name,), used=name in inputs)
    return changed


def _with_gcs_words(columns: list[Column], samples: Sequence[Sample]) -> list[Column]:
    """Where the parts of the GCS are in words, "None" is no response. Among numbers, or alone, it may be a blank."""
    worded = list(columns)
    for place, (column, sample) in enumerate(zip(columns, samples, strict=True)):
        if column.role == "value" and column.inputs and column.inputs[0] in GCS_PARTS:
            points = {code: gcs_points(column.inputs[0], code) for code in sorted(map(as_code, sample))}
            worded[place] = replace(column, coding=tuple((code, str(each)) for code, each in points.items() if each))
    words = (code for column in worded if set(column.inputs) & set(GCS_PARTS) for code, _ in column.coding)
    return columns if all(map(is_missing, words)) else worded


def _with_birth_date(columns: list[Column], corrected: Collection[int]) -> list[Column]:
    """A date of birth is read where no column holds the age."""
    births = [place for place, column in enumerate(columns) if column.role == "birth date" and column.used]
    visits = [place for place, column in enumerate(columns) if column.role == "visit date"]
    has_age = any(column.inputs == ("age",) and column.role == "value" for column in columns)
    for place in births:
        if has_age:
            columns[place] = replace(columns[place], inputs=(), used=False)
        elif not visits:
            columns[place] = columns[place].asking(
                "an age needs the date of the visit too. Say which column is the “visit date”, or add one of ages."
            )
        else:
            visit = next((at for at in visits if at in corrected), visits[0])
            columns[visit] = replace(columns[visit], inputs=("age",), used=True)
    return columns
