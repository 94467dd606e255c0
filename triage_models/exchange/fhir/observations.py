"""The newest valid value of each input."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import read_patient
from triage_models.clinical.variables import Choice, Number, quoted
from triage_models.errors import InputError
from triage_models.exchange.fhir.record import Skipped, Unusable, Used, WrongUnit
from triage_models.exchange.fhir.resources import Component, Observation
from triage_models.exchange.fhir.times import Clock
from triage_models.exchange.fhir.values import GCS_PARTS, INPUT_OF, code_of, gcs_points, text_of

_RESULTS = ("preliminary", "final", "amended", "corrected")


@dataclass(frozen=True)
class _Candidate:
    used: Used
    time: datetime
    corrected: bool
    fault: str = ""

    @property
    def rank(self) -> tuple[datetime, bool, float]:
        """Of two values with one time, a correction wins, and then the worse: two arms may give two pressures."""
        return self.time, self.corrected, -float("inf") if self.fault else _gravity(self.used)


def _gravity(used: Used) -> float:
    variable = VARIABLES[used.input]
    if isinstance(variable, Number):
        amount = variable.parse(used.text)
        if variable.worse == "unusual":
            low, high = variable.usual
            return max((low - amount) / low, (amount - high) / high)
    else:
        amount = variable.codes[variable.parse(used.text)] if isinstance(variable, Choice) else 0
    return -amount if variable.worse == "lower" else amount


class Observations:
    """Add each observation, then call `choose`."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.skipped: list[Skipped] = []
        self.errors: list[InputError] = []
        self.times: list[datetime] = []
        self._candidates: defaultdict[str, list[_Candidate]] = defaultdict(list)
        self._gcs_parts: defaultdict[datetime, dict[str, _Candidate]] = defaultdict(dict)

    def add(self, observation: Observation, source: str, when: str) -> None:
        coded = [(code, part) for part in (observation, *observation.component) if (code := code_of(part))]
        if not coded:
            raise Unusable("it has no LOINC code of an input.")
        if observation.focus:
            raise Unusable("its focus is someone or something other than the patient.")
        for code, part in coded:
            try:
                self._add_value(observation, code, part, source, when)
            except Unusable as reason:
                self.skipped.append(Used(INPUT_OF[code], "", source).skipped(str(reason)))

    def _add_value(self, observation: Observation, code: str, part: Component, source: str, when: str) -> None:
        if observation.status not in _RESULTS:
            raise Unusable(
                f"its status is {quoted(observation.status)}." if observation.status else "it has no status."
            )
        with suppress(Unusable):
            self.times.append(self.clock.start_of(when))
        name, fault = INPUT_OF[code], ""
        time = self.clock.recent(when, name)
        try:
            text = str(gcs_points(code, part)) if code in GCS_PARTS else text_of(code, part)
        except WrongUnit as reason:
            text, fault = "", str(reason)
        candidate = _Candidate(Used(name, text, source, time), time, observation.status in _RESULTS[2:], fault)
        if code not in GCS_PARTS:
            self._candidates[name].append(candidate)
        elif code not in (parts := self._gcs_parts[time]) or candidate.corrected:
            parts[code] = candidate
        else:
            raise Unusable("this part of the GCS is given twice for one time.")

    def choose(self) -> list[Used]:
        self._add_up_gcs()
        chosen: dict[str, _Candidate] = {}
        for name, candidates in self._candidates.items():
            best = max(candidates, key=lambda candidate: candidate.rank)
            for other in candidates:
                if other.used != best.used and not other.fault:
                    newer = "a newer value" if other.time < best.time else "a corrected or worse value of the same time"
                    self.skipped.append(other.used.skipped(f"there is {newer}."))
                elif other.fault:
                    self.skipped.append(other.used.skipped(other.fault))
            if best.fault:
                self.errors.append(InputError(str(best.used.skipped(best.fault)), name))
            else:
                chosen[name] = best
        while outdated := _outdated(chosen):
            self.skipped.append(chosen.pop(outdated).used.skipped("a newer value of another input contradicts it."))
        return [candidate.used for candidate in chosen.values()]

    def _add_up_gcs(self) -> None:
        totals = {candidate.time for candidate in self._candidates.get("gcs", ())}
        for time, by_code in self._gcs_parts.items():
            parts = list(by_code.values())
            if len(parts) == len(GCS_PARTS):
                total = sum(int(part.used.text) for part in parts)
                self._candidates["gcs"].append(replace(parts[0], used=replace(parts[0].used, text=str(total))))
            elif time not in totals:
                self.skipped += (part.used.skipped("a GCS needs all three parts, with one time.") for part in parts)


def _outdated(chosen: dict[str, _Candidate]) -> str | None:
    """An input that has been overtaken: the DBP of an hour ago is no error when the SBP has since fallen below it."""
    patient = read_patient({name: candidate.used.text for name, candidate in chosen.items()})
    clashes = [error.fields for error in patient.errors]
    # A model takes the GCS before AVPU, so an earlier 15 would hide that the patient is no longer alert.
    if patient.values.get("gcs") == 15 and patient.values.get("avpu", "A") != "A":
        clashes.append(("gcs", "avpu"))
    for names in clashes:
        oldest, *_, newest = sorted((*names, *names), key=lambda name: chosen[name].time)
        if chosen[oldest].time < chosen[newest].time:
            return oldest
    return None
