"""A bed's sets of observations side by side, and in words whether the patient is worse."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import isnan
from typing import Any

import numpy as np

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.data_checks import CONTRADICTIONS
from triage_models.clinical.deterioration import OBSERVATIONS, Course, Findings, carried_forward, course_of
from triage_models.clinical.patient import Patient
from triage_models.clinical.patients import Patients, column_of
from triage_models.clinical.red_flags import red_flags
from triage_models.clinical.scores import ScoreResult
from triage_models.clinical.scores.early_warning import NEWS2
from triage_models.clinical.variables import Choice, Number, Value
from triage_models.inference.model import Model
from triage_models.inference.prediction import Prediction, by_setting
from triage_models.inference.results import Results
from triage_models.ui.bedside.entries import Entry
from triage_models.ui.bedside.readings import in_unit, value_of

NOT_MEASURED = "·"
CHANGES_ON_THE_BOARD = 2


@dataclass(frozen=True)
class Observed:
    """One set, and its time as shown."""

    time: str
    entries: Mapping[str, Entry]
    older: Mapping[str, str]
    """The time of each value that a record gave from before the set."""


def trend_of(model: Model, patient: Patient, sets: Sequence[Observed], units: Mapping[str, str]) -> dict[str, Any]:
    """Each set is judged with all else that is known of the patient now, such as the age and the complaint."""
    measured = [{name: value_of(name, entry) for name, entry in each.entries.items()} for each in sets]
    findings = _findings(model, patient, carried_forward(measured))
    course = course_of(findings) if len(sets) > 1 else None
    # A value that cannot be read takes its flags with it, which is no improvement.
    if course and course.direction != "worse" and patient.errors:
        course = None
    worse = course.change if course and course.direction == "worse" else None
    rows = [
        {
            "label": VARIABLES[name].label,
            "cells": [_cell(name, each, values, units.get(name)) for each, values in zip(sets, measured, strict=True)],
            "isWorse": bool(worse and name in worse.inputs),
        }
        for name in OBSERVATIONS
        if any(name in values for values in measured)
    ]
    if any(each.news2.points for each in findings):
        cells = [news2_text(each.news2) for each in findings]
        rows.append({"label": NEWS2.label, "cells": cells, "isWorse": bool(worse and worse.in_news2)})
    floors = [str(each.floor or "none") for each in findings]
    rows.append({"label": "Floor", "cells": floors, "isWorse": bool(worse and worse.in_floor)})
    changes = list(_changes(course, findings[course.since], findings[-1], units)) if course else []
    return {
        "times": [each.time for each in sets],
        "rows": rows,
        "direction": course and course.direction,
        "change": course
        and " ".join(("; ".join(changes[:CHANGES_ON_THE_BOARD]), "since", sets[course.since].time)).strip(),
        "words": course and _words(course, sets[course.since].time, "; ".join(changes)),
    }


def news2_text(score: ScoreResult) -> str:
    if not score.points:
        return "not scored"
    if score.value is not None:
        return score.text
    return f"at least {score.low:g}" if score.low else "incomplete"


def _findings(model: Model, patient: Patient, standing: Sequence[Mapping[str, Value | None]]) -> list[Findings]:
    """All the sets at once, as one table of patients: a long wait must not slow each entry down."""
    size = len(standing)
    lasting = {name: value for name, value in patient.values.items() if name not in OBSERVATIONS}
    columns = {name: column_of(name, [value], np.zeros(size, dtype=np.intp)) for name, value in lasting.items()}
    for name in {name for values in standing for name in values}:
        columns[name] = column_of(name, [values.get(name) for values in standing], np.arange(size))
    patients = Patients(size, columns)
    in_error = np.array([None in values.values() for values in standing]) | patients.anyone_of(
        patients.meeting(CONTRADICTIONS).values()
    )
    flags = red_flags(patients)
    floors = np.full(size, np.nan)
    for fitted, rows in by_setting(model, patients):
        flagged = {flag: who[rows] for flag, who in flags.items()}
        floors[rows] = Results(Prediction(fitted, patients.take(rows)), flagged, in_error[rows]).triage_floor
    observed = {name: patients[name].tolist() for name in OBSERVATIONS if name in patients.columns}
    return [
        Findings(
            values={name: column[row] for name, column in observed.items() if not isnan(column[row])},
            red_flags=tuple(flag for flag, rows in flags.items() if rows[row]),
            floor=None if isnan(floors[row]) else int(floors[row]),
            news2=NEWS2.result(patients.take(np.array([row]))),
        )
        for row in range(size)
    ]


def _cell(name: str, observed: Observed, values: Mapping[str, Value | None], unit: str | None) -> str:
    if name not in values:
        return NOT_MEASURED
    value = values[name]
    cell = f"“{observed.entries[name].text}”?" if value is None else brief(name, value, unit)
    return f"{cell} ({observed.older[name]})" if name in observed.older else cell


def brief(name: str, value: Value, unit: str | None = None) -> str:
    """As on a chart: without the unit, but for one that has a rival."""
    variable = VARIABLES[name]
    if isinstance(variable, Number) and not any(other.offered for other in variable.units[1:]):
        return f"{value:.4g}"
    return in_unit(name, value, unit)


def _changes(course: Course, before: Findings, now: Findings, units: Mapping[str, str]) -> Iterator[str]:
    change = course.change
    for name in change.inputs:
        # FiO2 21 only restates "On oxygen: no".
        if name != "fio2" or "on_oxygen" not in change.inputs:
            yield f"{VARIABLES[name].label} {_shown(name, before, units)} → {_shown(name, now, units)}"
    if change.in_news2:
        yield f"{NEWS2.label} {news2_text(before.news2)} → {news2_text(now.news2)}"
    if change.in_floor:
        yield f"floor {before.floor or 'none'} → {now.floor or 'none'}"
    if change.new_flags:
        yield f"{'newly' if course.direction == 'worse' else 'no longer'} flagged: {', '.join(change.new_flags)}"


def _shown(name: str, findings: Findings, units: Mapping[str, str]) -> str:
    variable, number = VARIABLES[name], findings.values[name]
    return brief(name, variable.options[int(number)].value if isinstance(variable, Choice) else number, units.get(name))


def _words(course: Course, time: str, change: str) -> str:
    if course.direction == "same":
        return f"No clear change since {time}."
    return f"{course.direction.capitalize()} than at {time}: {change}."


def trend_lines(trend: Mapping[str, Any]) -> Iterator[str]:
    """For the note: each set on a line of its own."""
    for place, time in enumerate(trend["times"]):
        cells = (f"{row['label']} {cell}" for row in trend["rows"] if (cell := row["cells"][place]) != NOT_MEASURED)
        yield f"Observations at {time}: {'; '.join(cells)}"
    if trend["words"]:
        yield trend["words"]
