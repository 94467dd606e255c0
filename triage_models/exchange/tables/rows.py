"""Which rows are patients: a summary is none, and several rows may be one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from triage_models.clinical.arrays import Mask
from triage_models.exchange.tables.blanks import as_text, is_filled
from triage_models.exchange.tables.dates import TIME_OF_DAY
from triage_models.exchange.tables.headers import Column
from triage_models.exchange.tables.neighbours import adding_rows
from triage_models.exchange.tables.one_ahead import one_ahead
from triage_models.exchange.tables.sheet import Block, Sheet
from triage_models.exchange.tables.summaries import repeated_headers, summary_labels
from triage_models.exchange.tables.survey import CELLS_AT_ONCE

RowNumbers = NDArray[np.intp]
"""Counted from 0 at the first row under the header, and rising."""

OTHER_VALUES = "another row of this patient has other values or injuries, and was not read with this one"

_NO_ID = np.uint64(0)


def _no_rows() -> RowNumbers:
    return np.zeros(0, dtype=np.intp)


@dataclass(frozen=True)
class Rows:
    summaries: RowNumbers = field(default_factory=_no_rows)
    combined: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For each row of a patient who has several, the inputs' cells from all of them."""
    repeats: RowNumbers = field(default_factory=_no_rows)
    """The combined rows, less the first of each patient."""
    conflicting: RowNumbers = field(default_factory=_no_rows)
    """Rows that lack something which another row of the same patient has, and that cannot be combined with it."""
    alike: RowNumbers = field(default_factory=_no_rows)
    """Neighbours that look like one patient, and have no id to say so."""

    def account(self) -> Iterator[str]:
        if count := len(self.summaries):
            yield f"Left out: {count:,} {'row' if count == 1 else 'rows'} of totals, averages or headers."
        if len(self.combined):
            count = len(self.combined) - len(self.repeats)
            yield (
                f"{len(self.combined):,} rows are read as {count:,} {'patient' if count == 1 else 'patients'}, by "
                "their ids, blanks or merged cells. Each of a patient's rows has the result of them all."
            )
        if count := len(self.conflicting):
            yield f"Provisional: {count:,} rows of patients whose rows disagree. Give each visit its own id or date."
        if count := len(self.alike):
            yield (
                f"Provisional: {count:,} rows differ from a neighbour only in their injuries or complaint. Say which "
                "one column is the “patient id”, or add one."
            )


def find_rows(sheet: Sheet, columns: Sequence[Column], possible_id: int | None) -> Rows:
    """One pass over the table, and a second if any patient has several rows."""
    size = max(CELLS_AT_ONCE // len(columns), 1)
    id_places = [at for at, column in enumerate(columns) if column.role == "patient id" or at == possible_id]
    marks, adding, above, start = [], [], None, 0
    for block in one_ahead(sheet.blocks(size)):
        marks.append(_marks(block, columns))
        if above is not None:
            adding.append(start - 1 + adding_rows(pd.concat([above, block.cells.head(1)]), columns, id_places))
        adding.append(start + adding_rows(block.cells, columns, id_places))
        above, start = block.cells.tail(1), start + len(block.cells)
    if not marks:
        return Rows()
    ids, has_age, continues, summary, perhaps = (np.concatenate(each) for each in zip(*marks, strict=True))
    del marks
    summary[list(sheet.summary_rows)] = True
    labelled = summary | perhaps
    # "Max" is a statistic only next to another.
    summary |= perhaps & (np.append(labelled[1:], False) | np.append(False, labelled[:-1]))
    continues[list(sheet.continued_rows)] = True
    continues &= ~summary & ~np.append(True, summary[:-1])
    ids[summary] = _NO_ID
    if continues.any():
        first_rows = np.flatnonzero(~continues)[np.cumsum(~continues) - 1]
        # A row's own number stands in for the id that it lacks.
        ids = np.where(ids == _NO_ID, np.arange(1, len(ids) + 1, dtype=np.uint64), ids)[first_rows]
    ordered = np.sort(ids)
    repeated = ordered[1:][(ordered[1:] == ordered[:-1]) & (ordered[1:] != _NO_ID)]
    found = Rows(np.flatnonzero(summary))
    if len(repeated):
        rows = np.flatnonzero(np.isin(ids, repeated))
        cells, faulty = _gathered(sheet.blocks(size), columns, rows)
        patients = pd.DataFrame({"id": ids[rows], "has_age": has_age[rows], "faulty": faulty}, index=rows)
        found = Rows(found.summaries, *_combine(cells, patients, columns))
    # Rows with one id have been dealt with above.
    later = np.concatenate(adding)
    later = later[~summary[later] & ~summary[later - 1] & ((ids[later] != ids[later - 1]) | (ids[later] == _NO_ID))]
    return replace(found, alike=np.union1d(later - 1, later))


def within(rows: RowNumbers, start: int, size: int) -> Mask:
    """Which of the `size` rows from `start` are among these."""
    mask = np.zeros(size, dtype=bool)
    mask[rows[np.searchsorted(rows, start) : np.searchsorted(rows, start + size)] - start] = True
    return mask


def _marks(block: Block, columns: Sequence[Column]) -> tuple[NDArray[Any], ...]:
    """For each row: a hash of its id; whether it has an age, continues the row above, is a summary, or may be one."""
    cells = block.cells

    def any_filled(places: Sequence[int], rows: Mask | slice = slice(None)) -> Mask:
        filled = np.zeros(len(cells), dtype=bool)
        for place in places:
            filled[rows] |= is_filled(cells[place][rows])
        return filled

    used = [place for place, column in enumerate(columns) if column.used]
    id_places = [place for place, column in enumerate(columns) if column.role == "patient id"]
    ages = [place for place in used if columns[place].inputs == ("age",) and columns[place].role != "visit date"]
    has_age, has_id = any_filled(ages), any_filled(id_places)
    ids = np.zeros(len(cells), dtype=np.uint64)
    if has_id.any():
        texts = pd.DataFrame({place: pc.utf8_trim_whitespace(as_text(cells[place])).to_pandas() for place in id_places})
        ids[has_id] = pd.util.hash_pandas_object(texts, index=False, categorize=False).to_numpy()[has_id]
    continues = ~has_age & ~has_id & bool(ages)
    if continues.any() and id_places:
        continues &= any_filled(used, continues)
    elif continues.any():
        # With no ids, any other row without an age is as likely a new patient.
        injuries = [place for place in used if columns[place].inputs == ("icd10",)]
        continues &= any_filled(injuries, continues) & ~any_filled([*set(used) - set(injuries)], continues)
    summary, perhaps = summary_labels(cells)
    for place in ages[:1]:
        summary |= repeated_headers(cells, columns, place)
    return ids, has_age, continues, summary, perhaps


def _gathered(blocks: Iterator[Block], columns: Sequence[Column], rows: RowNumbers) -> tuple[pd.DataFrame, Mask]:
    """The cells of these rows that matter, with every kind of blank as missing, and which rows are out of line."""
    places = [at for at, column in enumerate(columns) if column.used or column.resembles or column.role == "visit date"]
    parts, faulty, start = [], [], 0
    for block in blocks:
        chosen = np.flatnonzero(within(rows, start, len(block.cells)))
        parts.append(block.cells.iloc[chosen, places])
        faulty.append(np.isin(chosen, list(block.faults)))
        start += len(block.cells)
    cells = pd.concat(parts).set_axis(rows)
    filled = np.column_stack([is_filled(cells[place], columns[place].blanks) for place in places])
    return cells.where(filled), np.concatenate(faulty)


def _combine(
    cells: pd.DataFrame, patients: pd.DataFrame, columns: Sequence[Column]
) -> tuple[pd.DataFrame, RowNumbers, RowNumbers]:
    """Rows with one id and date are one patient if no measurement differs. Otherwise each is a patient as it stands."""
    texts = pd.DataFrame({place: as_text(cells[place]).to_pandas() for place in cells}).set_axis(cells.index)
    texts = texts.mask(cells.isna())
    roles = {place: column for place, column in enumerate(columns) if place in cells}
    dates = [texts[at].str.replace(TIME_OF_DAY, "", regex=True) for at in roles if roles[at].role == "visit date"]
    # A row without an age only adds to the visit before it.
    dates = [each.where(patients["has_age"]).groupby(patients["id"]).ffill() for each in dates]
    visit = patients.groupby([patients["id"], *dates], dropna=False, sort=False).ngroup()
    lists = [place for place, column in roles.items() if column.is_list]
    measured = [place for place, column in roles.items() if column.used and not column.is_list]
    injuries = [place for place in lists if roles[place].inputs == ("icd10",)]

    def any_in_visit(mask: "pd.Series[bool]") -> "pd.Series[bool]":
        return mask.groupby(visit).transform("any")

    def differ(table: pd.DataFrame) -> "pd.Series[bool]":
        first = table.groupby(visit).transform("first") if table.shape[1] else table
        return any_in_visit((table.notna() & (table != first)).any(axis="columns"))

    several = visit.duplicated(keep=False)
    apart = differ(texts[measured]) | any_in_visit(patients["faulty"])
    incomplete = any_in_visit(~patients["has_age"] | patients["faulty"]) | differ(texts[injuries].fillna(""))
    together = several & ~apart
    combined = cells[together].astype(object).groupby(visit[together]).transform("first")
    for place in lists:
        entries = pd.DataFrame({"visit": visit, "entry": texts[place]})[together].dropna().drop_duplicates()
        joined = (entries["entry"] + "; ").groupby(entries["visit"]).sum().str.removesuffix("; ")
        combined[place] = visit[together].map(joined)
    rows = cells.index.to_numpy()
    return combined, rows[together & visit.duplicated()], rows[several & apart & incomplete]
