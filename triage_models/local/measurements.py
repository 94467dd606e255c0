"""How a table's measurements differ from the training cohort's, and which seem to be a code or in another unit."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd

from triage_models.clinical.ages import ADULT_AGE, HIDDEN_FROM
from triage_models.clinical.arrays import Values, known
from triage_models.clinical.catalogue import VARIABLES, laboratory
from triage_models.clinical.variables import Number, quoted
from triage_models.evaluation import tolerances
from triage_models.exchange.tables import Column
from triage_models.exchange.tables.columns.sites import CHANGE_OF_UNIT
from triage_models.inference.fitted import FittedSetting
from triage_models.local.site_data import SiteData
from triage_models.local.unread_inputs import key_inputs_of
from triage_models.reports.validation.results import Difference, Question

# Quartiles of fewer patients would be nearly their own values.
FEWEST_FOR_QUARTILES = 20
_PERIODS = 5
_FILLED_SHARE = 0.05
_FEWEST_IN_A_PERIOD = 50
_SPIKE = 5
"""Times the next commonest value. A habit of charting 18 breaths or 36.5 °C does not come near it."""


def _measurements(data: SiteData) -> Iterator[tuple[Column, Number, "pd.Series[str]"]]:
    for place, column in enumerate(data.table.columns):
        if column.used and column.role == "value" and isinstance(column.variable, Number):
            yield column, column.variable, data.cells[place]


def zeros(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """Many exports write 0 for "not known". It would be scored as an arrest, or left out as a baby."""
    sample = data.samples[fitted.declared.name]
    had_an_outcome = sample.patients.anyone_of(labels == 1 for labels in sample.labels.values())
    for column, variable, cells in _measurements(data):
        values = sample.patients[variable.name]
        if variable.name == "age":
            values, near_zero = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan), 16.0
        elif variable.name not in fitted.sources:
            continue
        elif variable in laboratory.VARIABLES and variable.worse and not variable.whole:
            near_zero = variable.usual[1] / 2
        elif variable.usual[0] > 0:
            # In a patient who did badly, it may well be an arrest.
            values, near_zero = values[~had_an_outcome], variable.usual[1] / 2
        else:
            continue
        # Where zeros are real, so are the values just above: babies come with older children.
        count, neighbours = (values == 0).sum(), ((values > 0) & (values < near_zero)).sum()
        if count > max(neighbours, tolerances.FEWEST_ROWS_IN_DOUBT, tolerances.UNREAD_VALUES * sample.size):
            text = f"Column {column.name} is 0 for {count:,} patients. Does that stand for a missing value?"
            yield Question(kind="filled blanks", text=text, subject=column.key)


def averages(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """Statisticians fill blanks with the mean or the median. The model would take each for a measurement."""
    patients = data.samples[fitted.declared.name].patients
    for column, variable, _ in _measurements(data):
        # One dose of oxygen may rightly be far the commonest.
        if variable.name in {"age", *key_inputs_of(fitted)} - {"fio2", "oxygen_flow"}:
            as_read = variable.unit(column.unit) if column.unit else variable.units[0]
            amounts = as_read.from_standard(patients[variable.name][patients.known(variable.name)]).round(5)
            for amount, count in _spikes(amounts):
                text = f"Column {column.name} is {amount:g} for {count:,} patients. Was that filled in for blanks?"
                yield Question(kind="filled blanks", text=text, subject=column.key)


def _spikes(amounts: Values) -> Iterator[tuple[float, int]]:
    """A value near the median or the mean that is far too common, or has more decimals than were measured."""
    distinct, counts = np.unique(amounts, return_counts=True)
    # The lowest and the highest are often the limits of an assay.
    distinct, counts = distinct[1:-1], counts[1:-1]
    common = counts >= max(FEWEST_FOR_QUARTILES, _FILLED_SHARE * len(amounts))
    for amount, count in zip(distinct[common], counts[common], strict=True):
        rest = amounts[amounts != amount]
        low, high = np.quantile(rest, (0.4, 0.6))
        is_finer = any(amount != amount.round(n) and (rest == rest.round(n)).mean() > 0.99 for n in range(4))
        stands_out = count >= _SPIKE * counts[distinct != amount].max(initial=1)
        if (is_finer or stands_out) and (low <= amount <= high or abs(amount - rest.mean()) < 0.05 * amount):
            yield amount, count


def banded_ages(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """Ages that were cut down to hide who the patients are would make right risks seem too low."""
    patients, header = data.samples[fitted.declared.name].patients, data.header_of("age")
    ages, counts = np.unique(patients["age"][patients.known("age")], return_counts=True)
    if not header or counts.sum() < _FEWEST_IN_A_PERIOD:
        return
    commonest, count = ages[counts.argmax()], counts.max()
    is_a_cap = count > max(3 * counts[ages != commonest].max(initial=0), 2 * counts[ages > commonest].sum())
    if is_a_cap and ADULT_AGE < commonest < HIDDEN_FROM and count >= _FILLED_SHARE * patients.size:
        text = f"Column {quoted(header)} is {commonest:g} for {count:,} patients. Are they older? Give their own ages."
        yield Question(kind="results", text=text, subject=header)
    elif counts[ages % 10 == 0].sum() > 0.9 * counts.sum():
        text = f"Column {quoted(header)} holds whole decades. If 60 stands for 60 to 69, give the age itself, or 65."
        yield Question(kind="results", text=text, subject=header)


def swapped_cells(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """Even healthy adults have more neutrophils than lymphocytes."""
    patients = data.samples[fitted.declared.name].patients
    ratios = patients["nlr"][patients.known("nlr")]
    header = next(filter(None, map(data.header_of, ("lymphocytes", "lymphocytes_pct", "nlr"))), None)
    if header and "lymphocytes" in fitted.sources and len(ratios) >= FEWEST_FOR_QUARTILES and np.median(ratios) < 1:
        text = f"By column {quoted(header)}, most patients have more lymphocytes than neutrophils. Are the two swapped?"
        yield Question(kind="doubtful column", text=text, subject=header)


def differences(fitted: FittedSetting, data: SiteData) -> Iterator[Difference]:
    patients, card = data.samples[fitted.declared.name].patients, fitted.training
    for name in fitted.headline.card.training.learned:
        filled, variable = patients.known(name), VARIABLES[name]
        found = Difference(input=name, blank=round(1 - filled.mean(), 3), blank_in_training=card.blank_shares.get(name))
        if isinstance(variable, Number) and filled.sum() >= FEWEST_FOR_QUARTILES:
            values = patients[name][filled]
            low, high = card.ranges.get(name, variable.possible)
            update = {
                "quartiles": tuple(float(f"{each:.3g}") for each in np.quantile(values, (0.25, 0.5, 0.75))),
                "beyond_range": round(float(((values < low) | (values > high)).mean()), 3),
                "likely_unit": _likely_unit(variable, values, fitted, data),
            }
            found = found.model_copy(update=update)
        yield found.model_copy(update={"quartiles_in_training": card.quartiles.get(name)})


def _likely_unit(variable: Number, values: Values, fitted: FittedSetting, data: SiteData) -> str | None:
    """The unit in which a median far outside the training cohort's middle half would be near it."""
    column = next((each for each in data.table.columns if each.used and each.inputs == (variable.name,)), None)
    if column is None or variable.name not in fitted.training.quartiles:
        return None
    low, _, high = fitted.training.quartiles[variable.name]
    median, top = np.quantile(values, (0.5, 0.95))
    if low / 2 <= median <= high * 2:
        return None
    as_read = variable.unit(column.unit) if column.unit else variable.units[0]
    for unit in variable.units:
        other_median, other_top = (unit.to_standard(as_read.from_standard(each)) for each in (median, top))
        # Mild patients have a low median too, but their highest values would be impossible in the other unit.
        if low / 1.5 <= other_median <= high * 1.5 and variable.is_possible(other_top):
            return unit.symbol
    return None


def units(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    assumed = {column.key for column in data.table.columns if column.used and column.is_assumed}
    for each in differences(fitted, data):
        header = data.header_of(each.input)
        if header and each.likely_unit and each.quartiles and each.quartiles_in_training:
            text = (
                f"Column {quoted(header)} may be in {each.likely_unit}: as it was read, its median is "
                f"{VARIABLES[each.input].show(each.quartiles[1])}, against {each.quartiles_in_training[1]:g} in "
                "training."
            )
            # A unit that the header states is more likely right, with patients who are less ill.
            stops: Literal["verdict", "model"] = "verdict" if header in assumed else "model"
            yield Question(kind="doubtful column", text=text, subject=header, stops=stops)


def changed_units(fitted: FittedSetting, data: SiteData) -> Iterator[Question]:
    """A laboratory that changed its unit part of the way through the table."""
    sample = data.samples[fitted.declared.name]
    month = pd.factorize(sample.context["month"].replace("", None), sort=True)[0]
    if is_dated := (month >= 0).any():
        in_time = np.argsort(month, kind="stable")[(month < 0).sum() :]
    else:
        # Rows are mostly in the order of arrival, or else in that of their outcome.
        in_time = np.flatnonzero(~sample.patients.anyone_of(labels == 1 for labels in sample.labels.values()))
    for column, variable, _ in _measurements(data):
        values = sample.patients[variable.name][in_time]
        values = values[known(values)]
        is_sorted = (np.diff(values) >= 0).all() or (np.diff(values) <= 0).all()
        if len(variable.units) > 1 and not is_sorted and len(values) >= _PERIODS * _FEWEST_IN_A_PERIOD:
            medians = [float(np.median(period)) for period in np.array_split(values, _PERIODS)]
            if max(medians) > CHANGE_OF_UNIT * min(medians) > 0:
                text = (
                    f"Column {column.name} may change its unit: its median is {variable.show(min(medians))} in "
                    f"some {'months' if is_dated else 'runs of rows'}, and {variable.show(max(medians))} in others. "
                    "If so, convert those rows, or give each row's unit in a column beside it."
                )
                yield Question(kind="results", text=text, subject=column.key)
