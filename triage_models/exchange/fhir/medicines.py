"""The inputs that a medicine makes true. These patterns are model-labelled."""

import re
from collections.abc import Iterator
from datetime import timedelta

from triage_models.clinical.variables import quoted
from triage_models.exchange.fhir.contents import Item
from triage_models.exchange.fhir.datatypes import Concept
from triage_models.exchange.fhir.record import Skipped, Unusable, Used
from triage_models.exchange.fhir.remarks import Remark
from triage_models.exchange.fhir.resources import Medication, MedicationUse, Resource
from triage_models.exchange.fhir.times import WINDOWS, Clock
from triage_models.exchange.fhir.words import ANTICOAGULANTS, VASOPRESSORS

# By name, or by how an ATC code starts. Heparins are left out: most orders for one are a flush or a preventive dose.
_MEDICINES = {
    "anticoagulated": rf"{ANTICOAGULANTS}|^b01a(a|e07|f)",
    "chemotherapy": r"platin\b|taxel|rubicin|cyclophosphamid|etoposid|gemcitabin|capecitabin|vincristin|^l01[acd]",
    "chronic_steroids": r"prednis|dexamethas|^h02ab",
    "immunosuppressed": r"tacrolimus|c[iy]closporin|mycophenol|azathioprin|^l04a[ad]",
}
_ON_THE_SURFACE = re.compile(r"topical|ointment|cream|ophthalmic|\beye\b")
_VASOPRESSOR = re.compile(rf"{VASOPRESSORS}|^c01ca0[3479]", re.MULTILINE)
# These are also carried for an allergy, bought for a cold, or mixed with a local anaesthetic.
_ALSO_FOR_OTHER_USES = re.compile(r"\bepinephrin|\badrenalin|suprarenin|phenylephrin|^c01ca(06|24)", re.MULTILINE)
_NOT_FOR_SHOCK = re.compile(r"cain|nasal|\boral|tablet")
_OXYGEN = re.compile(r"^(oxygen|sauerstoff|v03an01)\b", re.MULTILINE)
_ACUTE_STEROID = re.compile(r"dexamethas|methylprednis|^h02ab0[24]", re.MULTILINE)
_SUPPLY_LASTS = timedelta(days=90)
_NOT_TAKEN = ("stopped", "cancelled", "entered-in-error", "not-taken", "not-done", "declined", "draft", "intended")


def read_medicine(
    item: Item, use: MedicationUse, cited: Resource | None, clock: Clock
) -> Iterator[Used | Skipped | Remark]:
    doubt, product = item.doubt, cited.product if isinstance(cited, Medication) else use.medication_codeable_concept
    names = [name for name in (*product.names, use.medication_reference.display) if name]
    text = "\n".join((*names, *product.codes())).lower()
    called, is_given = next(iter(names), product.words), use.resource_type == "MedicationAdministration"
    if _ON_THE_SURFACE.search(text):
        raise Unusable("it is no medicine that is an input.")
    if use.status in _NOT_TAKEN or use.do_not_perform:
        raise Unusable("it is not being taken.")
    if _is_vasopressor(use, text, is_given) and clock.is_recent(item.course, is_lasting=True):
        what = quoted(called)
        yield Skipped(what, item.source, "it is no input.", unread=f"the vasopressor {what} was not scored")
        return
    if is_given and _OXYGEN.search(text):
        amount = "" if use.rate.value is None else f" {use.rate.value} {use.rate.unit or use.rate.code}"
        yield Remark(item, Concept(text=f"Oxygen{amount}"), item.course)
        return
    found = [name for name, pattern in _MEDICINES.items() if re.search(pattern, text, re.MULTILINE)]
    if _ACUTE_STEROID.search(text) and (is_given or (use.recorded and clock.is_recent(item.when))):
        found = [name for name in found if name != "chronic_steroids"]
    if not (found or names or any(each.system.endswith("atc") for each in product.coding)):
        found, doubt = ["anticoagulated"], "it does not name its medicine."
    if not found:
        raise Unusable("it is no medicine that is an input.")
    for name in found:
        if use.resource_type == "MedicationDispense":
            clock.recent(item.when, _SUPPLY_LASTS)
            doubt = doubt or "it was dispensed, but may not be taken."
        elif use.status == "completed":
            # A dose that was given still acts.
            if not use.effective:
                raise Unusable("it is not being taken.")
            clock.recent(use.effective, WINDOWS.get(name, WINDOWS["icd10"]))
        elif use.status not in ("active", "in-progress"):
            doubt = doubt or "its status does not say whether it is being taken."
        unsure = doubt or ("it may be a short course." if name == "chronic_steroids" else "")
        used = Used(name, "yes", item.source, called=called)
        yield used.skipped(unsure, f"a medicine that could give “{used.label}” was not read") if unsure else used


def _is_vasopressor(use: MedicationUse, text: str, is_given: bool) -> bool:
    if any(each.as_needed for each in use.dosage_instruction):
        return False
    is_for_shock = (is_given or "infusion" in text) and not _NOT_FOR_SHOCK.search(text)
    return bool(_VASOPRESSOR.search(text) or (is_for_shock and _ALSO_FOR_OTHER_USES.search(text)))
