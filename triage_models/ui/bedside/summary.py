"""A bed's line on the board. The browser adds the label, and the time since the last set."""

from collections.abc import Iterator, Mapping
from typing import Any

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.complaints import ParsedComplaint
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.patient import Patient
from triage_models.clinical.reassessment import level_to_watch_at
from triage_models.clinical.scores.early_warning import NEWS2
from triage_models.reports.result import is_begun
from triage_models.ui.bedside.readings import titled
from triage_models.ui.bedside.trend import brief, news2_text
from triage_models.wording import listed

LONGEST_COMPLAINT = 80
_DIRECTIONS = {"worse": "Worse", "better": "Better", "same": "No clear change"}
_OXYGEN = ("oxygen_flow", "fio2")
_ABBREVIATIONS = {
    "sbp": "BP",
    "pulse": "P",
    "respiratory_rate": "RR",
    "spo2": "SpO2",
    "temperature": "T",
    "gcs": "GCS",
    "avpu": "AVPU",
}


def summary_of(
    patient: Patient,
    units: Mapping[str, str],
    reply: Mapping[str, Any],
    older: Mapping[str, str],
    minutes: Mapping[int, int],
) -> dict[str, Any]:
    """`older` has the time of each observation that is older than the rest."""
    trend = reply["trend"]
    floor = reply["floor"]["level"]
    triaged = int(str(patient.values["triage_level"])) if "triage_level" in patient.values else None
    level = level_to_watch_at(floor, triaged)
    direction = trend and trend["direction"]
    news2 = NEWS2.result(patient.columns)
    wrong = dict.fromkeys(VARIABLES[name].label for error in patient.errors for name in error.fields)
    return {
        # Sorted from low to high.
        "rank": [level, direction != "worse", floor is None, -(news2.low or 0)],
        "floor": floor,
        "level": triaged,
        "findings": reply["floor"]["flags"] or reply["floor"]["reasons"],
        "complaint": _complaint(patient),
        "vitals": list(_vitals(patient, units, older)),
        "news2": news2_text(news2) if is_begun(news2) else None,
        "direction": direction,
        "directionWord": _DIRECTIONS[direction] if direction else None,
        "change": trend and trend["change"],
        "reassessMinutes": minutes[level],
        "interval": f"every {minutes[level]} min" if minutes[level] else "continuous care",
        "problem": f"Correct {listed(list(wrong))}" if wrong else None,
    }


def _complaint(patient: Patient) -> str:
    complaint, injuries = patient.values.get("complaint"), patient.values.get("icd10")
    texts = [complaint.text] if isinstance(complaint, ParsedComplaint) else []
    if isinstance(injuries, Injuries):
        texts += map(titled, injuries.codes)
    text = " ".join("; ".join(texts).split())
    return text if len(text) <= LONGEST_COMPLAINT else f"{text[:LONGEST_COMPLAINT]}…"


def _vitals(patient: Patient, units: Mapping[str, str], older: Mapping[str, str]) -> Iterator[str]:
    for name, abbreviation in _ABBREVIATIONS.items():
        if (value := patient.value(name)) is None:
            continue
        shown = f"{abbreviation} {brief(name, value, units.get(name))}"
        if name == "sbp" and "dbp" in patient.values:
            shown += f"/{brief('dbp', patient.values['dbp'])}"
        if name == "spo2" and patient.value("on_oxygen"):
            amounts = [VARIABLES[each].show(patient.values[each]) for each in _OXYGEN if each in patient.values]
            shown += f" on {', '.join(amounts) or 'oxygen'}"
        yield f"{shown} ({older[name]})" if name in older else shown
