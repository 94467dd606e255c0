"""Inputs that a table may hold, and that were not read. Without them it is another model that would be judged."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Choice, Number, Text, quoted
from triage_models.evaluation.tolerances import UNREAD_VALUES
from triage_models.exchange.tables import Column
from triage_models.exchange.tables.blanks import as_text, is_filled
from triage_models.exchange.tables.cells import bare_number
from triage_models.exchange.tables.column import Resemblance
from triage_models.inference.encoding import ModelView
from triage_models.inference.fitted import FittedSetting
from triage_models.local.outcomes import events_named
from triage_models.local.site_data import SiteData
from triage_models.reports.validation.results import Question

_CELLS_LOOKED_AT = 300
_FEWEST_MEASUREMENTS = 6
"""A column with fewer different values is a category."""


def doubtful_cells(data: SiteData) -> Iterator[Question]:
    """What the reader could not settle."""
    table = data.table
    for column in table.columns:
        if column.question:
            yield Question(kind="unread column", text=f"{column.question} Until then the column is left out.")
        elif column.second_unit:
            yield Question(kind="results", text=column.mixed_units, subject=column.key)
    if table.decimal_question:
        text = "The file does not show its decimal sign, so some cells have two readings. Say which it uses."
        yield Question(kind="decimal sign", text=text)
    shares = (
        pd.to_numeric(data.cells[place], errors="coerce").isin(column.suspected_codes).mean()
        for place, column in enumerate(table.columns)
        if column.suspected_codes
    )
    if max(shares, default=0) >= UNREAD_VALUES:
        text = f"The file holds {', '.join(table.suspected_codes)}. Does that stand for a missing value?"
        yield Question(kind="missing codes", text=text)


def _filling_blanks(fitted: FittedSetting, data: SiteData) -> Iterator[tuple[Column, Resemblance]]:
    """The columns that are not read, and would add to enough rows."""
    patients = data.samples[fitted.declared.name].patients
    for column in data.table.unread:
        # A header that tells nothing is asked about where a key input is absent.
        if not column.resembles or column.resembles.kind == "anything":
            continue
        rows, name = patients.unread.get(column.why_unread, np.zeros(1, dtype=bool)), column.resembles.input
        # "CRP day 3" adds nothing to a CRP that was read. A second column of injuries does.
        if name and not isinstance(VARIABLES[name], Text):
            rows = rows & ~patients.known(name)
        if rows.mean() >= UNREAD_VALUES and name in {None, *fitted.sources, *fitted.declared.key_inputs}:
            yield column, column.resembles


def lookalikes(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    patients = data.samples[fitted.declared.name].patients
    for column, resembles in _filling_blanks(fitted, data):
        if name := resembles.input:
            is_a_spare = not isinstance(VARIABLES[name], Text) and patients.known(name).mean() > 0.5
        else:
            # A list of conditions may well be the diagnoses at discharge.
            is_a_spare = resembles.kind == "list of inputs" and not absent_inputs(fitted, data)
        text = f"Column {column.name} looks like {resembles}, and was not read. What does it hold?"
        yield Question(kind="unread column", text=text, stops="nothing" if is_a_spare else "verdict")


def key_inputs_of(fitted: FittedSetting) -> list[str]:
    """For trauma, those of either setting: a sprain needs no GCS, but it is the model's strongest input."""
    others = fitted.calculator.settings if fitted.calculator.chooser == "setting" else ()
    return list(dict.fromkeys(name for each in (fitted.declared, *others) for name in each.key_inputs))


def absent_inputs(fitted: FittedSetting, data: SiteData) -> list[str]:
    """The key inputs that next to no patient has."""
    view = ModelView(fitted.headline.encoding, data.samples[fitted.declared.name].patients)
    return [name for name in key_inputs_of(fitted) if view.known(name).mean() < UNREAD_VALUES]


def key_inputs(fitted: FittedSetting, data: SiteData, settled: Collection[str]) -> Iterator[Question]:
    """One that is absent is asked about if a column could be holding it, or if most of them are.

    `settled` are the headers of which the user has said what they hold.
    """
    absent = absent_inputs(fitted, data)
    are_most_absent = 2 * len({*absent} & {*fitted.declared.key_inputs}) > len(fitted.declared.key_inputs)
    asked_already = {resembles.input for _, resembles in _filling_blanks(fitted, data)}
    asked_already.update(*(column.inputs for column in data.table.columns if column.question))
    settled = {header.strip().lower() for header in settled}
    unknown = {
        column: data.cells[place][is_filled(data.cells[place])].head(_CELLS_LOOKED_AT)
        for place, column in enumerate(data.table.columns)
        if absent and not column.inputs and column.role == "value" and column.key.strip().lower() not in settled
    }
    # What happened is no input, though "Died" has as many answers as "On oxygen".
    unknown = {
        column: cells
        for column, cells in unknown.items()
        if not ("death" in events_named(column.key) or "outcome" in column.key.lower())
    }
    for name in absent:
        candidates = [column.key for column, cells in unknown.items() if _could_hold(name, cells, fitted)][:5]
        if name not in asked_already and (candidates or are_most_absent):
            where = f"Is it in {' or '.join(map(quoted, candidates))}?" if candidates else "Is it recorded?"
            text = f"No column was read as {VARIABLES[name].label}, a key input of this model. {where}"
            yield Question(kind="absent input", text=text, subject=name, candidates=tuple(candidates))


def _could_hold(name: str, cells: "pd.Series[str]", fitted: FittedSetting) -> bool:
    """Whatever its header, which may be in any language."""
    variable, distinct = VARIABLES[name], as_text(cells).unique().to_pylist()
    numbers = [number for number in map(bare_number, cells) if number is not None]
    are_numbers = 2 * len(numbers) > len(cells)
    if isinstance(variable, Choice):
        return 2 <= len(distinct) <= len(variable.options)
    if not isinstance(variable, Number):
        return len(distinct) >= _FEWEST_MEASUREMENTS and not are_numbers and any(map(str.isalpha, "".join(distinct)))
    # A few small numbers are the codes of a category. An FiO2 or a GCS may have few values, but not only those.
    if not are_numbers or (len(distinct) < _FEWEST_MEASUREMENTS and max(numbers) < 10):
        return False
    low, _, high = fitted.training.quartiles.get(name, (variable.usual[0], 0, variable.usual[1]))
    # From a healthy value to a very ill patient's.
    low, high = min(low, variable.usual[0]) / 2, max(high, variable.usual[1]) * 2
    medians = (unit.to_standard(float(np.median(numbers))) for unit in variable.units)
    return any(low <= median <= high and variable.possible[0] <= median <= variable.possible[1] for median in medians)
