"""Of all the values for each input, the one that describes the patient now."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from triage_models.calculators.shared import GCS_FROM_AVPU
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.catalogue.laboratory import DIFFERENTIAL
from triage_models.clinical.derived import DERIVATIONS, ON_AIR
from triage_models.clinical.patient import read_patient
from triage_models.clinical.variables import Choice, Number, YesNo, quoted
from triage_models.exchange.fhir.record import Skipped, Used
from triage_models.exchange.fhir.times import Span
from triage_models.exchange.gcs_words import GCS_PARTS

_AIR = {"on_oxygen": 0, **ON_AIR}
# Inputs that a model takes for one another.
_ALIKE = (
    (*_AIR,),
    ("gcs", "avpu", *GCS_PARTS),
    ("urea", "bun"),
    *((cell, f"{cell}_pct") for cell in DIFFERENTIAL),
)
_ONE_EXAMINATION = timedelta(hours=1)
_CHARTED_TOGETHER = timedelta(minutes=5)
_MORE_THAN_A_CANNULA = re.compile(r"mask|rebreath|\bnrb|\bvent|high.?flow|\bhfn|pap\b|\bniv\b", re.IGNORECASE)
_NOT_PREGNANT_FOR = timedelta(hours=24)


@dataclass(frozen=True)
class Candidate:
    used: Used
    """Its text is empty if the value could not be read."""
    span: Span
    doubt: str = ""
    """Why it cannot be used."""
    corrected: bool = False
    number: float | None = None
    """The text as a number in the standard unit, where that has been worked out."""
    device: str = ""
    """For oxygen, the words that may say how it is given."""

    @property
    def time(self) -> datetime:
        return self.span.first

    @property
    def order(self) -> tuple[datetime, bool]:
        return self.time, self.corrected

    @property
    def entry(self) -> float | str:
        return self.used.text if self.number is None else self.number

    @property
    def amount(self) -> float:
        variable = VARIABLES[self.used.input]
        if isinstance(variable, Choice):
            return variable.codes[variable.parse(self.used.text)]
        return variable.parse(self.entry) if isinstance(variable, Number) else 0

    @property
    def gravity(self) -> float:
        """Above 0 for a value beyond the usual range, on the side that is worse."""
        variable = VARIABLES[self.used.input]
        if isinstance(variable, Choice):
            return len(variable.options) - 1 - self.amount if variable.worse == "lower" else self.amount
        if not isinstance(variable, Number):
            return 0
        low, high = variable.usual
        below, above = (low - self.amount) / (low or 1), (self.amount - high) / (high or 1)
        return {"lower": below, "higher": above}.get(variable.worse or "", max(below, above))

    def outranks(self, other: "Candidate") -> bool:
        return self.gravity > other.gravity if self.order == other.order else self.order > other.order

    def may_hide(self, best: "Candidate | None") -> bool:
        """Whether it may be newer and worse than the best value, although it cannot be used in its place."""
        variable = VARIABLES[self.used.input]
        # A value with a date alone may be later than one with a time.
        if not (self.doubt or self.span.last > self.time) or (isinstance(variable, YesNo) and self.used.text == "no"):
            return False
        if not best:
            return True
        if (self.span.last, self.corrected) < best.order:
            return False
        if self.used.text and variable.worse in ("higher", "lower"):
            return self.gravity > best.gravity
        # A second, ordinary reading of the same moment adds nothing.
        is_ordinary = self.used.text and variable.worse == "unusual" and self.time <= best.time
        return self.used.text != best.used.text and not (is_ordinary and max(self.gravity, best.gravity) <= 0)

    def unread(self, reason: str = "", earlier: "Candidate | None" = None) -> Skipped:
        label, text = self.used.label, self.used.rounded
        if self.used.input == "complaint" and text:
            label, text = "the complaint", quoted(text)
        words = f"{label} {text} in the record was not used" if text else f"the newest {label} could not be read"
        if earlier and earlier.gravity > 0:
            words += f" (an earlier one was {earlier.used.rounded})"
        return self.used.skipped(reason or self.doubt, words)


class Choosing:
    """`chosen` has one value for each input, `complaints` every complaint, and `skipped` the rest."""

    def __init__(self, candidates: Iterable[Candidate], at: datetime) -> None:
        self.chosen: dict[str, Candidate] = {}
        self.skipped: list[Skipped] = []
        self._unread: list[Candidate] = []
        by_input: defaultdict[str, list[Candidate]] = defaultdict(list)
        for candidate in candidates:
            by_input[candidate.used.input].append(candidate)

        complaints = by_input.pop("complaint", [])
        self.complaints = [each for each in complaints if not each.doubt]
        self.skipped += (each.unread() for each in complaints if each.doubt)
        totals = by_input.pop("gcs", [])
        for part in self._last_examination([each for name in GCS_PARTS for each in by_input.pop(name, [])], totals):
            by_input[part.used.input].append(part)
        for values in by_input.values():
            self._choose(values)
        self._choose([*totals, *self._sum_of_parts()])
        self._check_incomplete_gcs()
        self._drop_stand_ins()
        self._drop_overtaken()
        while names := self._clash():
            self._settle(names)
        self._check_oxygen_amount(by_input["on_oxygen"])
        pregnant = self.chosen.get("pregnant")
        if pregnant and not pregnant.amount and at - pregnant.span.last > _NOT_PREGNANT_FOR:
            self._drop("pregnant", "“not pregnant” counts for 24 hours.")

    def _drop(self, name: str, reason: str) -> None:
        self.skipped.append(self.chosen.pop(name).used.skipped(reason))

    def _choose(self, values: list[Candidate]) -> None:
        """The newest. Of two at one time a correction wins, and then the worse: two arms may give two pressures."""
        best = None
        for each in values:
            if not each.doubt and (not best or each.outranks(best)):
                best = each
        rivals = []
        for other in values:
            if best and not other.doubt and other.used == best.used:
                continue
            if other.may_hide(best):
                rivals.append(other)
            else:
                newer = "a newer value" if best and other.time < best.time else "a corrected or worse value"
                self.skipped.append(other.used.skipped(other.doubt or f"there is {newer}."))
        if rivals:
            rival = max(rivals, key=lambda each: each.order)
            self._unread.append(rival)
            replaced = best if best and rival.order > best.order else None
            reason = "its time is too vague to tell whether it is the newest."
            self.skipped.append(rival.unread(rival.doubt or reason, replaced))
            self.skipped += (each.used.skipped(each.doubt or reason) for each in rivals if each is not rival)
            if replaced:
                self.skipped.append(replaced.used.skipped("there is a newer value, which could not be read."))
                return
        if best:
            self.chosen[best.used.input] = best

    def _last_examination(self, parts: list[Candidate], totals: list[Candidate]) -> list[Candidate]:
        """The parts of the newest GCS, unless a total already answers for them."""
        total = max((each.time for each in totals if not each.doubt), default=None)
        newest = max((each.time for each in parts), default=None)
        kept = []
        for part in parts:
            if total and (part.span.last < total or (part.time == total and part.doubt)):
                self.skipped.append(part.used.skipped("there is a total that is as new."))
            elif newest and newest - part.span.last > _ONE_EXAMINATION:
                self.skipped.append(part.used.skipped("it is of an earlier examination."))
            else:
                kept.append(part)
        return kept

    def _sum_of_parts(self) -> Iterator[Candidate]:
        if GCS_PARTS.keys() <= self.chosen.keys():
            parts = [self.chosen.pop(name) for name in GCS_PARTS]
            last, total = max(parts, key=lambda part: part.order), sum(part.amount for part in parts)
            used = replace(last.used, input="gcs", text=f"{total:g}", called="Eye, verbal, motor")
            yield replace(last, used=used, number=total)

    def _check_incomplete_gcs(self) -> None:
        parts = {name: self.chosen[name] for name in GCS_PARTS if name in self.chosen}
        if not parts:
            return
        last, total = max(parts.values(), key=lambda part: part.time), self.chosen.get("gcs")
        most = sum(parts[name].amount if name in parts else best for name, best in GCS_PARTS.items())
        if total and total.amount > most:
            self._drop("gcs", "its parts, which are as new, contradict it.")
        elif total and total.time >= last.time:
            for name in parts:
                self._drop(name, "there is a total that is as new.")
            return
        words = "the newest GCS lacks one of its three parts"
        self.skipped.append(Skipped("GCS", last.used.source, "a total needs all three parts.", "gcs", words))

    def _check_oxygen_amount(self, oxygen: list[Candidate]) -> None:
        """The 2 L of an earlier cannula must not answer for the mask that replaced it, nor the other way round."""
        times = [self.chosen[name].time for name in ON_AIR if name in self.chosen]
        earlier = ""
        for each in sorted((each for each in oxygen if times and each.device), key=lambda each: each.time):
            # An order for "oxygen" does not say that a mask came off.
            either = each.device if each.doubt else f"{earlier} {each.device}"
            if each.time - max(times) <= _CHARTED_TOGETHER:
                earlier = earlier if each.doubt else each.device
            elif each.device != earlier and _MORE_THAN_A_CANNULA.search(either):
                words = f"the oxygen flow or FiO2 is older than {quoted(each.device)}"
                self.skipped.append(each.used.skipped("it has no flow or FiO2 of its own.", words))

    def _drop_stand_ins(self) -> None:
        """An earlier "alert" must not answer for a GCS that could not be read."""
        for unread in self._unread:
            for name in next((names for names in _ALIKE if unread.used.input in names), ()):
                if (other := self.chosen.get(name)) and other.time < unread.time and other.gravity <= 0:
                    self._drop(name, f"there is a newer {unread.used.label}, which could not be read.")

    def _drop_overtaken(self) -> None:
        """A value that is entered hides one that is derived, even from newer values."""
        for derivation in DERIVATIONS:
            own, sources = self.chosen.get(derivation.name), [self.chosen.get(name) for name in derivation.inputs]
            if own and all(source and source.time > own.time for source in sources):
                newer = read_patient({name: self.chosen[name].entry for name in derivation.inputs})
                if newer.has(derivation.name):
                    self._drop(derivation.name, "newer values give it.")

    def _clash(self) -> list[str]:
        """Some inputs that cannot all be true, if there are any."""
        oxygen = {name: self.chosen[name].amount > air for name, air in _AIR.items() if name in self.chosen}
        if len(set(oxygen.values())) > 1:
            return [next(name for name in oxygen if oxygen[name] is is_on) for is_on in (False, True)]
        patient = read_patient({name: candidate.entry for name, candidate in self.chosen.items()})
        # A model takes the GCS before AVPU, so an earlier GCS would hide that the patient has since sunk.
        gcs, avpu = self.chosen.get("gcs"), self.chosen.get("avpu")
        is_milder = gcs and avpu and gcs.amount > float(GCS_FROM_AVPU.gives[int(avpu.amount)])
        if gcs and avpu and is_milder and (gcs.time < avpu.time or (gcs.time > avpu.time and gcs.amount == 15)):
            return ["gcs", "avpu"]
        clashes = ([name for name in error.fields if name in self.chosen] for error in patient.errors)
        return next(filter(None, clashes), [])

    def _settle(self, names: list[str]) -> None:
        """The oldest gives way: the DBP of an hour ago is no error when the SBP has since fallen below it.

        Of values with one time, the mildest goes, so that no red flag is lost.
        """
        values = [self.chosen[name] for name in names]
        is_oxygen = names[0] in _AIR
        loser = min(values, key=lambda each: (each.time, 0 if is_oxygen else each.gravity))
        is_overtaken = any(each.time > loser.time for each in values)
        if is_overtaken and (is_oxygen or loser.gravity <= 0):
            self._drop(loser.used.input, "a newer value of another input contradicts it.")
        else:
            others = " and ".join(each.used.label for each in values if each is not loser) or "another value"
            self.skipped.append(self.chosen.pop(loser.used.input).unread(f"{others} contradicts it."))
