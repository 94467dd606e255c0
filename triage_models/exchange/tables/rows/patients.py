"""Which rows are one patient."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from triage_models.clinical.arrays import Mask
from triage_models.clinical.catalogue import plain_name
from triage_models.clinical.variables import Number
from triage_models.exchange.tables.blanks import as_text, is_filled
from triage_models.exchange.tables.column import Column
from triage_models.exchange.tables.dates import TIME_OF_DAY
from triage_models.exchange.tables.headers.header_words import PATIENT_NAME
from triage_models.exchange.tables.one_ahead import one_ahead
from triage_models.exchange.tables.rows.neighbours import adding_rows
from triage_models.exchange.tables.rows.statistics import statistic_rows
from triage_models.exchange.tables.rows.summaries import footnotes, repeated_headers, summary_labels
from triage_models.exchange.tables.sheet import Sheet

_NO_ID = np.uint64(0)
_CONFLICTING = "another row of this patient has other values or injuries, and was not read with this one"
_ALIKE = "the row beside this one differs only in its injuries or complaint, and may be the same patient"
_LIKE_AN_AVERAGE = "this row's numbers are the average or total of those above, so it may be no patient"


@dataclass(frozen=True)
class Rows:
    """Each mask is of the whole table."""

    summaries: Mask
    """Rows that are no patient."""
    combined: pd.DataFrame
    """For each row of a patient who has several, the inputs' cells from all of them."""
    repeats: Mask
    """The combined rows, less the first of each patient."""
    conflicting: Mask
    """Rows that lack something which another row of the same patient has, and that cannot be combined with it."""
    alike: Mask
    """Neighbours that look like one patient, and have no id to say so."""
    like_averages: Mask
    footnotes: Sequence[str]
    possible_id: Column | None
    """The column that is not understood, and that may tell whether the `alike` rows are one patient."""

    @property
    def doubts(self) -> dict[str, Mask]:
        """As in `Patients.unread`."""
        return {_CONFLICTING: self.conflicting, _ALIKE: self.alike, _LIKE_AN_AVERAGE: self.like_averages}

    def account(self) -> Iterator[str]:
        if count := self.summaries.sum():
            yield f"Left out: {count:,} {'row' if count == 1 else 'rows'} of totals, averages, headers or notes."
        if len(self.combined):
            count = len(self.combined) - self.repeats.sum()
            yield (
                f"{len(self.combined):,} rows are read as {count:,} {'patient' if count == 1 else 'patients'}, by "
                "their ids, blanks or merged cells. Each of a patient's rows has the result of them all."
            )
        if count := self.conflicting.sum():
            yield f"Provisional: {count:,} rows of patients whose rows disagree. Give each visit its own id or date."
        if count := self.alike.sum():
            yield (
                f"Provisional: {count:,} rows differ from a neighbour only in their injuries or complaint. Say which "
                "one column is the “patient id”, or add one."
            )
        for row in np.flatnonzero(self.like_averages):
            yield f"Provisional: row {row + 1:,} under the header may be an average or a total. If it is, remove it."


def find_rows(sheet: Sheet, columns: Sequence[Column]) -> Rows:
    """One pass over the table, and a second if any patient has several rows."""
    possible_id = _possible_id(columns)
    marks, foot = _marked(sheet, columns, possible_id)
    measured = [column.place for column in columns if column.holds(Number)]
    notes, is_a_note = footnotes(foot, columns, measured)
    is_a_statistic, like_averages = np.pad(statistic_rows(foot, measured), [(0, 0), (len(marks) - len(foot), 0)])
    summaries = marks["summary"].to_numpy() | is_a_statistic | np.pad(is_a_note, (len(marks) - len(foot), 0))
    summaries[list(sheet.summary_rows)] = True
    labelled = np.pad(summaries | marks["perhaps"], 1)
    # "Max" is a statistic only next to another.
    summaries |= marks["perhaps"].to_numpy() & (labelled[:-2] | labelled[2:])
    follows_a_patient = ~summaries & ~np.append(True, summaries)[:-1]

    continues = marks["continues"].to_numpy(copy=True)
    continues[list(sheet.continued_rows)] = True
    continues &= follows_a_patient
    ids = np.where(summaries, _NO_ID, marks["id"])
    if continues.any():
        first_rows = np.flatnonzero(~continues)[np.cumsum(~continues) - 1]
        # A row's own number stands in for the id that it lacks.
        ids = np.where(ids == _NO_ID, np.arange(1, len(ids) + 1, dtype=np.uint64), ids)[first_rows]

    combined, (repeats, conflicting) = pd.DataFrame(), np.zeros((2, len(ids)), dtype=bool)
    ordered = np.sort(ids[ids != _NO_ID])
    if (several := np.isin(ids, ordered[1:][ordered[1:] == ordered[:-1]])).any():
        cells = _gathered(sheet, columns, several)
        combined, repeats[several], conflicting[several] = _combine(cells, marks.assign(id=ids)[several], columns)
    adds = marks["adds"].to_numpy() & follows_a_patient & ((ids != np.roll(ids, 1)) | (ids == _NO_ID))
    alike = adds | np.roll(adds, -1)
    asked_about = possible_id if alike.any() else None
    return Rows(summaries, combined, repeats, conflicting, alike, like_averages & ~summaries, notes, asked_about)


def _possible_id(columns: Sequence[Column]) -> Column | None:
    """In a table with no known id, its first column with a header, if that is not understood."""
    first = next((column for column in columns if column.header.strip()), None)
    return first if first and first.is_unknown and all(column.role != "patient id" for column in columns) else None


def _marked(sheet: Sheet, columns: Sequence[Column], possible_id: Column | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What each row shows of itself, and the cells of the last two blocks, which is all of most tables."""
    id_places = [column.place for column in columns if column.role == "patient id" or column is possible_id]
    marks, before, last = [], pd.DataFrame(), pd.DataFrame()
    for block in one_ahead(sheet.every_block()):
        before, last = last, block.cells
        adds, faulty = np.zeros((2, len(last)), dtype=bool)
        adds[adding_rows(last, columns, id_places)] = True
        faulty[list(block.faults)] = True
        if len(before):
            adds[0] = len(adding_rows(pd.concat([before.tail(1), last.head(1)]), columns, id_places)) > 0
        marks.append(pd.DataFrame({**_marks(last, columns), "adds": adds, "faulty": faulty}))
    return pd.concat(marks, ignore_index=True), pd.concat([before, last]) if len(before) else last


def _marks(cells: pd.DataFrame, columns: Sequence[Column]) -> dict[str, np.ndarray]:
    """For each row: a hash of its id; whether it has an age, continues the row above, is a summary, or may be one."""

    def any_filled(chosen: Sequence[Column], rows: Mask | slice = slice(None)) -> Mask:
        filled = np.zeros(len(cells), dtype=bool)
        for column in chosen:
            filled[rows] |= is_filled(cells[column.place][rows])
        return filled

    used = [column for column in columns if column.used]
    names = [column for column in columns if column.role == "patient id"]
    ages = [column for column in used if column.inputs == ("age",) and column.role != "visit date"]
    has_age, has_id = any_filled(ages), any_filled(names)
    ids = np.zeros(len(cells), dtype=np.uint64)
    if has_id.any():
        texts = {each.place: pc.utf8_trim_whitespace(as_text(cells[each.place])).to_pandas() for each in names}
        ids[has_id] = pd.util.hash_pandas_object(pd.DataFrame(texts), index=False, categorize=False).to_numpy()[has_id]
    continues = ~has_age & ~has_id & bool(ages)
    if continues.any():
        # With no ids, a row with more than injuries is as likely a new patient whose age is blank.
        others = [] if names else [column for column in used if column.inputs != ("icd10",)]
        continues &= any_filled(used, continues) & ~any_filled(others, continues)
        continues &= ~_names_another(cells, columns, [*names, *ages])
    summary, perhaps = summary_labels(cells)
    if ages:
        summary |= repeated_headers(cells, columns, ages[0].place)
    return {"id": ids, "has_age": has_age, "continues": continues, "summary": summary, "perhaps": perhaps}


def _names_another(cells: pd.DataFrame, columns: Sequence[Column], telling: Sequence[Column]) -> Mask:
    """A patient who is not yet identified has no id or age either, but has "unknown" there, or a name of their own."""
    another = np.zeros(len(cells), dtype=bool)
    for column in telling:
        another |= np.asarray(pc.match_substring_regex(as_text(cells[column.place]), r"(?i)^\s*(unk|not known)"))
    for column in (column for column in columns if PATIENT_NAME.fullmatch(plain_name(column.header))):
        names = cells[column.place].where(is_filled(cells[column.place]))
        another |= (names.notna() & ~names.eq(names.ffill().shift()).fillna(False)).to_numpy(bool)
    return another


def _gathered(sheet: Sheet, columns: Sequence[Column], rows: Mask) -> pd.DataFrame:
    """The cells of these rows that matter, with every kind of blank, and a box that is not ticked, as missing."""
    wanted = [column for column in columns if column.used or column.resembles or column.role == "visit date"]
    parts, start = [], 0
    for block in sheet.every_block():
        parts.append(block.cells.loc[rows[start : start + len(block.cells)], [column.place for column in wanted]])
        start += len(block.cells)
    cells = pd.concat(parts).set_axis(np.flatnonzero(rows))
    return cells.where(np.column_stack([is_filled(cells[each.place], each.blanks | each.says_no) for each in wanted]))


def _combine(cells: pd.DataFrame, marks: pd.DataFrame, columns: Sequence[Column]) -> tuple[pd.DataFrame, Mask, Mask]:
    """Rows with one id and date are one patient if no measurement differs. Otherwise each is a patient as it stands."""
    texts = pd.DataFrame({place: as_text(cells[place]).to_pandas() for place in cells}).set_axis(cells.index)
    texts = texts.mask(cells.isna())
    dates = [texts[column.place] for column in columns if column.role == "visit date"]
    dates = [each.str.replace(TIME_OF_DAY, "", regex=True) for each in dates]
    # A row without an age only adds to the visit before it.
    began = [each.where(marks["has_age"]).groupby(marks["id"]).ffill() for each in dates]
    visit = marks.groupby([marks["id"], *began], dropna=False, sort=False).ngroup()
    lists = [column.place for column in columns if column.used and column.is_list]
    measured = [column.place for column in columns if column.used and not column.is_list]
    injuries = [place for place in lists if columns[place].inputs == ("icd10",)]

    def any_in_visit(mask: "pd.Series[bool]") -> "pd.Series[bool]":
        return mask.groupby(visit).transform("any")

    def differ(table: pd.DataFrame) -> "pd.Series[bool]":
        first = table.groupby(visit).transform("first") if table.shape[1] else table
        return any_in_visit((table.notna() & (table != first)).any(axis="columns"))

    several = visit.duplicated(keep=False)
    apart = differ(pd.concat([texts[measured], *dates], axis="columns")) | any_in_visit(marks["faulty"])
    incomplete = any_in_visit(~marks["has_age"] | marks["faulty"]) | differ(texts[injuries].fillna(""))
    together = several & ~apart
    combined = cells[together].astype(object).groupby(visit[together]).transform("first")
    for place in lists:
        entries = pd.DataFrame({"visit": visit, "entry": texts[place]})[together].dropna().drop_duplicates()
        joined = (entries["entry"] + "; ").groupby(entries["visit"]).sum().str.removesuffix("; ")
        combined[place] = visit[together].map(joined)
    return combined, (together & visit.duplicated()).to_numpy(), (several & apart & incomplete).to_numpy()
