"""A hospital's table as patients with outcomes, and an account of every row that cannot be used."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePath

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from triage_models.calculators.declaration import Calculator, Setting
from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.derived import with_sources
from triage_models.clinical.patients import Patients
from triage_models.clinical.variables import Choice, quoted
from triage_models.errors import InputError
from triage_models.exchange.tables import Chunk, Table, Upload, frame_sheet, inputs_read_by, open_sheet, read_table
from triage_models.fitting.sample import Sample
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.model import Model
from triage_models.inference.prediction import Prediction, by_setting
from triage_models.local import repeats
from triage_models.local.months import Dates, visit_dates
from triage_models.local.options import TableOptions
from triage_models.local.outcomes import (
    HEADLINE,
    STAGES,
    outcome_columns,
    read_events,
    read_stages,
    with_those_included,
)
from triage_models.reports.validation.results import LeftOut, Question

COHORT = "site"
ROWS_NAMED = 10
BLANK_OUTCOME = "The outcome is blank."
_SUMMARY = "It sums up other rows, and is not a patient."
_FURTHER_ROW = "A further row of a patient, who is counted once."

Source = pd.DataFrame | str | os.PathLike[str] | Upload
Reasons = NDArray[np.object_]
"""For each row, why it is not used. Empty for one that is."""


@dataclass(frozen=True)
class SiteData:
    table: Table
    """Its columns are all but the outcome's and the date's."""
    cells: pd.DataFrame
    """Of those columns."""
    eligible: dict[str, Sample]
    """By setting, all whom the model is meant for. The context has each one's `row`, and `reason` if unused."""
    samples: dict[str, Sample]
    """Those who can be used."""
    outcome_headers: dict[str, str]
    dates: Dates
    left_out: tuple[LeftOut, ...]
    account: tuple[str, ...]
    questions: tuple[Question, ...]
    """Those that came up in reading it."""

    @property
    def rows(self) -> int:
        return len(self.cells)

    def header_of(self, name: str) -> str | None:
        return next((each.key for each in self.table.columns if each.used and name in each.inputs), None)


def file_name(source: Source) -> str | None:
    if isinstance(source, Upload):
        return source.name
    return PurePath(source).name if isinstance(source, str | os.PathLike) else None


def open_table(model: Model, source: Source, options: TableOptions, *, to_learn: bool = False) -> Table:
    """A model that is to learn also reads the paper's inputs that it has not learned yet."""
    if isinstance(source, str | os.PathLike | Upload):
        sheet = open_sheet(source, sheet=options.sheet, encoding=options.encoding)
    else:
        sheet = frame_sheet(source)
    inputs = inputs_read_by(model) | (with_sources(model.calculator.inputs) if to_learn else set())
    columns = {**options.columns, **dict.fromkeys(outcome_columns(model.calculator, options.outcome).values())}
    return read_table(sheet, inputs, columns=columns, decimal=options.decimal, missing=options.missing)


def read_site_data(model: Model, table: Table, options: TableOptions) -> SiteData:
    calculator, doubts = model.calculator, [column.question for column in table.columns if column.question]
    # Dropping only the rows with a value in a doubtful column would leave an unrepresentative rest.
    table = replace(table, columns=tuple(replace(each, used=each.used and not each.question) for each in table.columns))
    try:
        chunk = table.whole()
    except InputError as error:
        raise InputError(" ".join(doubts) or str(error)) from None
    places = {name: table.place_of(header) for name, header in outcome_columns(calculator, options.outcome).items()}
    dates = visit_dates(table, chunk, options.date, options.date_order, passed_over=options.columns)
    patients = _in_a_setting(calculator, chunk.patients, options.chosen_setting(calculator))
    ids = repeats.patient_ids(table, chunk, next(iter(places.values())))
    context = pd.DataFrame({"cohort": COHORT, "month": dates.months, "patient": ids})

    reasons, eligible, questions = _without_values(chunk.errors), {}, repeats.copied_rows(chunk, options.repeats)
    reasons[chunk.summaries] = _SUMMARY
    headers: dict[str, str] = {}
    for fitted, chosen in by_setting(model, patients):
        rows = np.flatnonzero(chosen & ~chunk.summaries)
        labels, its_headers = _labels(fitted, table, chunk, places, rows)
        headers |= its_headers
        sample = Sample(patients.take(rows), labels, context.iloc[rows].assign(row=rows).reset_index(drop=True))
        sample, further, asked = repeats.each_patient_once(sample, chunk.repeats[rows], options.repeats)
        reasons[rows], meant = _reasons(fitted, sample, reasons[rows], further)
        sample = replace(sample, context=sample.context.assign(reason=reasons[rows]))
        if sample.labels:
            eligible[fitted.declared.name] = sample.take(meant)
        questions += asked
    samples = {name: each.take(usable) for name, each in eligible.items() if (usable := each.where("reason", "")).any()}
    left_out = _left_out(reasons)
    others = [place for place in range(len(table.columns)) if place not in (*places.values(), dates.place)]
    inputs_only = replace(table, columns=tuple(table.columns[place] for place in others))
    if not samples:
        causes = [*doubts, *map(str, left_out[:3]), *inputs_only.account()] if left_out else ["The table has no rows."]
        raise InputError(" ".join(["No row can be used.", *causes]))

    asked_apart = set(inputs_only.questions())
    account = [line for line in inputs_only.account() if line not in asked_apart]
    account += (f"For {rows.sum():,} of the rows, {why}." for why, rows in chunk.patients.unread.items())
    account += (*_outcomes_and_settings(model, samples, headers), *dates.account)
    cells = chunk.cells[others].set_axis(range(len(others)), axis="columns")
    return SiteData(inputs_only, cells, eligible, samples, headers, dates, left_out, tuple(account), tuple(questions))


def _in_a_setting(calculator: Calculator, patients: Patients, setting: str | None) -> Patients:
    if setting is None:
        return patients
    chooser = VARIABLES[calculator.chooser or ""]
    assert isinstance(chooser, Choice)
    chosen = first_known(patients[chooser.name], chooser.codes[chooser.parse(setting)])
    return Patients(patients.size, {**patients.entered, chooser.name: chosen}, patients.unread)


def _labels(
    fitted: FittedSetting, table: Table, chunk: Chunk, places: dict[str, int], rows: NDArray[np.intp]
) -> tuple[dict[str, Values], dict[str, str]]:
    """These rows' outcomes, and the header of each."""
    labels: dict[str, Values] = {}
    headers: dict[str, str] = {}
    # The cells of a row with an error may not line up with the header, so an odd outcome there refuses nothing.
    sound = chunk.errors[rows] == ""
    for name, place in places.items():
        cells, header, setting = chunk.cells[place].iloc[rows], table.sheet.header[place], fitted.declared
        if name == STAGES:
            found = read_stages(cells, header, fitted.calculator, sound)
        else:
            wanted = setting.headline if name == HEADLINE else name
            # The other setting's outcome is not among this one's.
            outcomes = (each for each in setting.outcomes if each.name == wanted)
            found = {each.name: read_events(cells, header, each.name, each.label, sound) for each in outcomes}
        if twice := found.keys() & labels.keys():
            raise InputError(f"Two columns are given for “{setting.outcome(twice.pop()).label}”. Leave one out.")
        labels |= found
        headers |= dict.fromkeys(found, header)
    return with_those_included(labels), headers


def _reasons(fitted: FittedSetting, sample: Sample, errors: Reasons, further: Mask) -> tuple[Reasons, Mask]:
    """Why rows are not used; and which of them, used or not, are patients whom the model is meant for."""
    reasons = np.where(further, _FURTHER_ROW, errors)
    refusals = Prediction(fitted, sample.patients).refusals
    for reason, rows in (*((each.reason, each.rows) for each in refusals), *_outcome_faults(fitted.declared, sample)):
        reasons[rows & (reasons == "")] = reason
    outside = sample.patients.anyone_of(each.rows for each in refusals if not each.incomplete)
    return reasons, ~further & ~outside


def _outcome_faults(setting: Setting, sample: Sample) -> Iterator[tuple[str, Mask]]:
    yield BLANK_OUTCOME, ~sample.patients.anyone_of(map(known, sample.labels.values()))
    for narrow, wide in pairwise(each for each in setting.outcomes if each.name in sample.labels):
        reason = f"The outcomes disagree: “{narrow.label}” is yes, and “{wide.label}” is no."
        yield reason, sample.labels[narrow.name] > sample.labels[wide.name]


def _outcomes_and_settings(model: Model, samples: dict[str, Sample], headers: dict[str, str]) -> Iterator[str]:
    for name, sample in samples.items():
        setting = model.settings[name].declared
        if len(model.settings) > 1:
            yield f"{sample.size:,} rows are read as {setting.population} ({name})."
        for outcome, labels in sample.labels.items():
            label = setting.outcome(outcome).label
            yield f"Outcome: {quoted(headers[outcome])} as “{label}”, which {np.nansum(labels):,.0f} rows have."


def _without_values(errors: NDArray[np.object_]) -> Reasons:
    """Each row's first error, less the cell that it quotes."""
    index, distinct = pd.factorize(errors)
    subjects = (re.split(r": |“| \(\w+\)(?=: )", error, maxsplit=1) for error in distinct)
    reasons = [f"{subject.strip()} cannot be used as typed." if rest else subject for subject, *rest in subjects]
    return np.array(reasons, dtype=object)[index]


def _left_out(reasons: Reasons) -> tuple[LeftOut, ...]:
    rows = np.flatnonzero(reasons != "")
    groups = pd.Series(rows + 1).groupby(reasons[rows])
    found = (LeftOut(reason=str(why), count=len(each), rows=tuple(each.head(ROWS_NAMED))) for why, each in groups)
    return tuple(sorted(found, key=lambda each: -each.count))
