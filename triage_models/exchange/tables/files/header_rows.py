"""Finding the header among a file's first rows. Titles and group names may stand above it, and units below."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from triage_models.clinical.patient import read_patient
from triage_models.clinical.typed_numbers import read_number
from triage_models.clinical.variables import Number, Variable
from triage_models.errors import InputError
from triage_models.exchange.tables.blanks import is_missing
from triage_models.exchange.tables.cells import bare_number
from triage_models.exchange.tables.headers.names import understand, unit_spelled
from triage_models.exchange.tables.rows.summaries import names_a_statistic

TOP_ROWS = 30
"""How far down a header is looked for."""

_UNIT_LIKE = re.compile(r"^[(\[]|[^\W\d]{2}/[a-z]?l\b", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]\s*$")
_NOT_THE_PATIENT_ON_ARRIVAL = re.compile(
    r"discharge|pre-? ?hospital|\b(ems|scene|icu|ward|repeat|last|worst|peak|previous|baseline|family|follow-? ?up)\b"
    r"|\b(day|week) ?\d|\d ?(h|hrs?|hours?|days?)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class HeaderRows:
    header: tuple[str, ...] = ()
    first_row: int = 0
    """The place of the first row below the header."""
    title_rows: int = 0
    """How many rows are above the columns' names."""
    notes: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    """The text of each row above the columns' names."""
    merit: tuple[int, int] = (0, 0)
    """Greater for the likelier of two ways to read a file."""


def find_header(top: Sequence[Sequence[str]]) -> HeaderRows | None:
    """From the first rows, or None if they are all empty. A merged cell's text is in each cell that it covers."""
    filled = [len({cell.strip() for cell in row} - {""}) for row in top]
    if not any(filled):
        return None
    merits = [_merit(row) for row in top]
    if (merit := max(merits)) > 0:
        first = merits.index(merit)
    else:
        first = next(place for place, count in enumerate(filled) if 2 * count > max(filled))
    header, names_row, last = tuple(top[first]), first, first
    if last + 1 < len(top) and _is_subheader(header, top[last + 1]) and not _is_a_patient(header, top[last + 1]):
        header, last = _joined(header, top[last + 1]), last + 1
    for above in reversed(range(first)):
        # Further up than the next row, only merged cells tell groups from a block of notes.
        is_merged = any(cell and cell == beside for cell, beside in pairwise(top[above]))
        if _is_title(top[above]) or (above < names_row - 1 and not is_merged):
            break
        if (grouped := _joined(top[above], header)) != header:
            header, first = grouped, above
    notes = [f"The header is on row {first + 1}; the rows above it are left out."] if any(filled[:first]) else []
    if last > first:
        notes.append(f"Rows {first + 1} to {last + 1} are read as one header.")
    if last + 1 < len(top) and (merged := with_units(header, top[last + 1])):
        header, last = merged, last + 1
        notes.append(f"Row {last + 1} holds units, and is read as part of the header.")
    remarks = remarks_in(top[:names_row])
    return HeaderRows(header, last + 1, names_row, tuple(notes), remarks, (max(merit, 0), filled[names_row]))


def check_title(title: Sequence[Sequence[str]], header: Sequence[str]) -> None:
    """Refuse to leave patients out with the title: those of an export that was joined on, or sorted past the header."""
    headers = [header]
    for number, row in enumerate(title, 1):
        if _merit(row) > 0:
            headers.append(row)
        elif _has_own_numbers(row) and any(len(_inputs_filled(each, row)) > 1 for each in headers):
            raise InputError(
                f"Row {number} looks like a patient, and is above the header on row {len(title) + 1}. Put the header "
                "first, and give each table a file or a sheet of its own."
            )


def _has_own_numbers(row: Sequence[str]) -> bool:
    """And not statistics, reference ranges, or the numbers of the columns."""
    cells = [cell.strip() for cell in row if cell.strip()]
    return any(bare_number(cell) for cell in cells) and not names_a_statistic(cells[0]) and not _counts_up(cells)


def _counts_up(cells: list[str]) -> bool:
    return cells == [str(number) for number in range(1, len(cells) + 1)]


def _inputs_filled(header: Sequence[str], row: Sequence[str]) -> set[str]:
    """Those that the row would give a value, if it were a patient's."""
    columns = zip(map(understand, header), row, strict=False)
    patient = read_patient({column.inputs[0]: cell for column, cell in columns if column.holds(Variable)})
    return set(filter(patient.has, patient.values))


def _is_a_patient(header: Sequence[str], row: Sequence[str]) -> bool:
    """One who is not yet identified or measured may have no number at all."""
    groups = [group for group, cell in zip(_groups(header, len(row)), row, strict=True) if cell.strip()]
    # Several names under one, as Fever and Cough under Complaint, are more of the header.
    return len(set(groups)) == len(groups) and not _inputs_filled(header, row).isdisjoint({"age", "complaint", "icd10"})


def remarks_in(rows: Iterable[Iterable[object]]) -> tuple[str, ...]:
    """Each row's words as one text."""
    return tuple(" ".join(dict.fromkeys(cell for cell in row if isinstance(cell, str))).strip() for row in rows)


def with_units(header: Sequence[str], row: Sequence[str]) -> tuple[str, ...] | None:
    """The header with the row's units in brackets, or None if the row is not one of units."""
    pairs = [(name, "" if is_missing(cell) else cell.strip()) for name, cell in zip_longest(header, row, fillvalue="")]
    measured = [(understand(name).variable, cell) for name, cell in pairs if cell and _is_measurement(name)]
    # Units that are not known count too: their columns are then questioned, and not read in the wrong unit.
    spelled = any(unit_spelled(variable, cell) or _UNIT_LIKE.search(cell) for variable, cell in measured)
    if not spelled or any(read_number(cell) and not unit_spelled(variable, cell) for variable, cell in measured):
        return None
    return None if _is_a_patient(header, row) else tuple(_with_unit(name, cell) for name, cell in pairs[: len(header)])


def _with_unit(name: str, unit: str) -> str:
    # A name that is merged down over the row of units is in both.
    if not unit or name.strip().endswith(unit) or unit in name.partition(" ")[2]:
        return name
    return f"{name} {unit}" if unit.startswith(("(", "[")) else f"{name} ({unit})"


def _is_measurement(text: str) -> bool:
    return understand(text).holds(Number)


def _is_number(cell: str) -> bool:
    return bool((number := read_number(cell[:60])) and not number.unit)


def _merit(row: Sequence[str]) -> int:
    """A header names measurements, and a patient's row holds numbers. "Headache" could be in either."""
    names = len({cell for cell in row if _is_measurement(cell)})
    return names - sum(_is_number(cell) for cell in row if not understand(cell).inputs) if names else 0


def _is_title(row: Sequence[str]) -> bool:
    """One text at most, which starts at the left edge."""
    return not row or {cell.strip() for cell in row} <= {row[0].strip(), ""}


def _groups(upper: Sequence[str], width: int) -> list[str]:
    """The name above each column. Saved as CSV, a merged cell's text is only in the first column that it covers."""
    groups = [""]
    for cell in [*upper, *[""] * width][:width]:
        groups.append(cell.strip() or groups[-1])
    return groups[1:]


def _is_subheader(header: Sequence[str], row: Sequence[str]) -> bool:
    groups = _groups(header, len(row))
    pairs = [(group, cell.strip()) for group, cell in zip(groups, row, strict=True) if cell.strip()]
    # The columns of a list may be numbered 1, 2, 3. Any other number is a patient's.
    if any(_is_number(cell) and not understand(group).is_list for group, cell in pairs):
        return False
    if any(_is_measurement(group) and cell[0].isdigit() and not _UNIT_LIKE.search(cell) for group, cell in pairs):
        return False
    if any(_is_measurement(cell) and not understand(group).is_list for group, cell in pairs):
        return True
    if pairs and _counts_up([cell for _, cell in pairs]):
        return True
    return any(count > 1 and _is_measurement(group) for group, count in Counter(group for group, _ in pairs).items())


def _joined(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    """One header from two rows."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    while len(pairs) > len(lower) and not pairs[-1][0].strip():
        pairs.pop()
    counts = Counter(cell.strip() for cell in lower)
    names = []
    for (above, name), group in zip(pairs, _groups(upper, len(pairs)), strict=True):
        if not name.strip():
            names.append(above)
        elif not group or group == name.strip():
            names.append(name)
        else:
            names.append(_under(group, name, repeated=counts[name.strip()] > 1))
    return tuple(names)


def _under(group: str, name: str, *, repeated: bool) -> str:
    """The header of a column, given the name of the group that it is in."""
    both, column, of_group = f"{group} {name.strip()}", understand(name), understand(group)
    if not column.inputs:
        if _is_measurement(group) and (_UNIT_LIKE.search(name) or unit_spelled(of_group.variable, name)):
            return _with_unit(group, name.strip())
        return both if repeated or of_group.inputs or understand(both).inputs else name
    if column.is_list:
        return name
    if column.inputs == of_group.inputs:
        return group if of_group.unit and not column.unit else name
    if repeated or _NOT_THE_PATIENT_ON_ARRIVAL.search(group):
        return both
    # As in "Differential (%)" over "Lymphocytes".
    unit = bracketed[1] if (bracketed := _BRACKETED.search(group)) else group
    in_unit = understand(f"{name} ({unit})")
    is_understood = in_unit.holds(Number) and not in_unit.question
    if is_understood and not column.unit and (in_unit.unit or in_unit.inputs != column.inputs):
        return in_unit.header
    return name
