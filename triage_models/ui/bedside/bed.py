"""The answer for one bed: the result of the values that stand now, their trend, and the bed's line on the board."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.deterioration import OBSERVATIONS, VITAL_SIGNS, carried_forward
from triage_models.clinical.patient import Patient
from triage_models.inference.prediction import by_setting
from triage_models.inference.served import served_model
from triage_models.reports import result as words
from triage_models.ui.bedside import result
from triage_models.ui.bedside.entries import Bed, Entry, clock, texts_and_units
from triage_models.ui.bedside.hospital import served_hospital
from triage_models.ui.bedside.readings import in_unit, read_form, value_of
from triage_models.ui.bedside.summary import summary_of
from triage_models.ui.bedside.trend import Observed, trend_lines, trend_of
from triage_models.wording import listed

ONE_ROUND = timedelta(minutes=5)


def answer(bed: Bed) -> dict[str, Any]:
    model, hospital = served_model(bed.calculator), served_hospital()
    entered, spread = bed.entries(), bed.spread()
    newest = max(filter(None, (*bed.times.values(), *(each.at for each in bed.earlier))), default=None)
    sets = [_observed(each.at, each.entries(), newest) for each in bed.earlier]
    if (current := _observed(bed.at, entered, newest)).entries:
        sets.append(current)
    standing = carried_forward([each.entries for each in sets], value_of)[-1] if sets else {}
    carried = {name: entry for name, entry in standing.items() if name not in entered}

    unread = [text for text, name in bed.unread.items() if name is None or name in model.used_inputs]
    texts, units = texts_and_units(carried | entered)
    patient, fields = read_form(texts, units, [*unread, *_not_repeated(carried)])
    for name, lines in _origins(patient, entered, carried, newest):
        fields[name] = {**fields.get(name, {}), **lines}

    reply = {**result.answer(bed.calculator, patient, units), "fields": fields, "spread": spread}
    fitted, _ = next(by_setting(model, patient.columns))
    # An observation that the model leaves out still has a trend.
    reply["idle"] = sorted(model.idle_inputs[fitted.declared.name].difference(OBSERVATIONS))
    reply["trend"] = trend_of(model, patient, sets, units) if bed.earlier else None
    reply["nextSteps"] = hospital.next_steps(reply["floor"]["level"], reply["flags"])
    reply["summary"] = summary_of(patient, units, reply, _older(standing, newest), hospital.minutes)
    reply["note"] = reply["note"] and _whole_note(reply, list(_times(carried | entered, newest)))
    if reply["trend"] and reply["state"] == "risk":
        reply["sentence"] = words.as_if_arriving(reply["sentence"])
    if not (texts or unread):
        # "Nothing entered raises the level" would read as a finding.
        reply["floor"] = None
    return reply


def _origins(
    patient: Patient, entered: Mapping[str, Entry], carried: Mapping[str, Entry], newest: datetime | None
) -> Iterator[tuple[str, dict[str, str]]]:
    """What to say at a field whose value is from an earlier set, or from another box, and at that box."""
    for name, entry in carried.items():
        shown = in_unit(name, patient.values[name], entry.unit) if name in patient.values else entry.text
        yield name, {"earlier": f"Last: {shown}, {clock(entry.at, newest)}"}
    for box in {entry.box for entry in entered.values()} - entered.keys():
        names = [name for name, entry in entered.items() if entry.box == box and name in patient.values]
        yield box, {"echo": ", ".join(map(patient.describe, [box] if patient.has(box) else names))}
        for name in names:
            yield name, {"derived": VARIABLES[name].show(patient.values[name])}


def _whole_note(reply: Mapping[str, Any], times: list[str]) -> dict[str, str]:
    """The result's note, with the times and the trend after its inputs, and the next steps before its last line."""
    note, trend = reply["note"], reply["trend"]
    inputs, *findings, about = note["text"].split("\n")
    course = list(trend_lines(trend)) if trend else []
    if trend and reply["state"] == "risk":
        course.append(words.AS_IF)
    steps = [f"This hospital's next step ({step['reason']}): {step['text']}" for step in reply["nextSteps"]]
    return {
        "text": "\n".join((inputs, *times, *course, *findings, *steps, about)),
        "inputs": "\n".join((note["inputs"], *times)),
    }


def _older(observations: Mapping[str, Entry], newest: datetime | None) -> dict[str, str]:
    """The time of each observation that was not taken with the latest."""
    times = {name: entry.at for name, entry in observations.items() if entry.at}
    return {name: clock(time, newest) for name, time in times.items() if max(times.values()) - time > ONE_ROUND}


def _observed(begun: datetime | None, entries: Mapping[str, Entry], newest: datetime | None) -> Observed:
    observations = {name: entry for name, entry in entries.items() if name in OBSERVATIONS}
    older = {
        name: clock(entry.at, newest)
        for name, entry in observations.items()
        if begun and entry.at and begun - entry.at > ONE_ROUND
    }
    return Observed(clock(begun, newest), observations, older)


def _not_repeated(carried: Mapping[str, Entry]) -> Iterator[str]:
    if labels := [VARIABLES[name].label for name in VITAL_SIGNS if name in carried]:
        yield f"{listed(labels)} {'are' if len(labels) > 1 else 'is'} from an earlier set"


def _times(entries: Mapping[str, Entry], newest: datetime | None) -> Iterator[str]:
    """One line with the time of each value, oldest first."""
    labels: dict[str, list[str]] = {}
    for time, name in sorted(
        ((entry.at, name) for name, entry in entries.items() if entry.at), key=lambda each: each[0]
    ):
        labels.setdefault(clock(time, newest), []).append(VARIABLES[name].label)
    if labels:
        yield "Times: " + "; ".join(f"{time} {', '.join(each)}" for time, each in labels.items())
