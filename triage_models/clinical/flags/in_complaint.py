"""What a complaint holds besides complaints: states such as `on warfarin`, and measurements such as `BP 70/40`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.complaints.qualities import QUALITIES
from triage_models.clinical.complaints.vocabulary import CIRCUMSTANCES
from triage_models.clinical.patients import Patients


class Facts:
    """The entries that give each fact. Many rules ask, and a table can hold as many different complaints as rows."""

    def __init__(self, readings: Sequence[Any]) -> None:
        self.places = places = defaultdict[str, list[int]](list)
        self.weeks = np.full(len(readings) + 1, np.nan)
        for place, reading in enumerate(readings):
            for complaint in reading.complaints:
                places[complaint.key].append(place)
            for circumstance in reading.circumstances:
                places[circumstance].append(place)
            for quality, key in reading.qualities:
                places[f"{quality} {key}"].append(place)
            for complaint in reading.past:
                places[f"past {complaint.key}"].append(place)
            for complaint in reading.denied:
                places[f"denied {complaint.key}"].append(place)
            for name, _ in reading.values:
                places[name].append(place)
                if name != "age":
                    places["measurement"].append(place)
            if reading.suspected:
                places["suspected"].append(place)
            if reading.unknown:
                places["unknown"].append(place)
            if reading.gestation_weeks:
                self.weeks[place] = reading.gestation_weeks


def facts_of(complaint: CodeListColumn) -> Facts:
    return complaint.summary(Facts)


def says(complaint: CodeListColumn, *facts: str) -> Mask:
    """Whose complaint gives any of these: a complaint's key, a circumstance, a "sudden headache", a "past stroke", a
    "denied fever", a value of the input so named, any "measurement", or anything "suspected" or "unknown"."""
    places = facts_of(complaint).places
    by_entry = np.zeros(len(complaint.entries) + 1, dtype=bool)
    for fact in facts:
        if fact in places:
            by_entry[places[fact]] = True
    return by_entry[complaint.index]


def weeks(complaint: CodeListColumn) -> Values:
    """How far on each pregnancy is said to be."""
    return facts_of(complaint).weeks[complaint.index]


def is_fact(name: str) -> bool:
    """Whether a complaint can give this, so that a slip in a rule is found at once."""
    quality, _, key = name.rpartition(" ")
    if quality:
        return key in COMPLAINTS and (quality in QUALITIES or quality in ("past", "denied"))
    return name in COMPLAINTS or name in CIRCUMSTANCES or name == "unknown"


def with_typed_values(patients: Patients) -> Iterator[tuple[NDArray[np.intp], Patients]]:
    """The rows whose complaint has values, and those patients with the values in place of their fields'.

    They come once for the first value of each kind, again for the second, and so on: "BP 70/40, now 110/70".
    """
    if "complaint" not in patients.columns:
        return
    complaint = patients["complaint"]
    by_turn: defaultdict[int, dict[str, Values]] = defaultdict(dict)
    places = facts_of(complaint).places
    for place in {*places.get("measurement", ()), *places.get("age", ())}:
        turns: Counter[str] = Counter()
        for name, amount in complaint.entries[place].values:
            amounts = by_turn[turns[name]]
            if name not in amounts:
                amounts[name] = np.full(len(complaint.entries) + 1, np.nan)
            amounts[name][place] = amount
            turns[name] += 1

    for amounts in by_turn.values():
        has_values = np.logical_or.reduce([known(by_entry) for by_entry in amounts.values()])
        rows = np.flatnonzero(has_values[complaint.index])
        taken = patients.take(rows)
        entered = dict(taken.entered)
        for name, by_entry in amounts.items():
            typed, own = by_entry[complaint.index[rows]], patients[name][rows] if name in entered else np.nan
            # "3 week old" may be the patient's baby or wound, so the field's age wins.
            entered[name] = first_known(patients[name][rows], typed) if name == "age" else first_known(typed, own)
        yield rows, Patients(len(rows), entered)
