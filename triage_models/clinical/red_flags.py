"""Findings that need a clinician now, whatever any model makes of them."""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

import numpy as np

from triage_models.clinical.arrays import Mask
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.clinical.flags import blood_tests, children, combinations, injuries, vitals
from triage_models.clinical.flags.criteria import Flag, Review
from triage_models.clinical.flags.in_complaint import says, with_typed_values
from triage_models.clinical.flags.signs import CHILD
from triage_models.clinical.icd10 import INJURY_FLAGS
from triage_models.clinical.patients import Patients
from triage_models.clinical.variables import NOT_MEASURED

RULES = (
    *vitals.FLAGS,
    *children.FLAGS,
    Flag(COMPLAINTS["chest_pain"].label, lambda chest_pain: chest_pain == 1),
    *blood_tests.FLAGS,
    *combinations.FLAGS,
    *injuries.FLAGS,
)

# The complaint's reader names these after a number by an adult's limits. A child's number is judged by age instead.
_BY_ADULT_LIMITS = {"hypotension": "sbp", "slow_heart_rate": "pulse"}


def red_flags(patients: Patients) -> dict[str, Mask]:
    """Each flag that anyone has, with who has it."""
    flags = raised(RULES, patients, typed_only=blood_tests.TYPED_ONLY)
    if "icd10" in patients.columns:
        _add(flags, patients["icd10"].saying(attrgetter("red_flags")))
    if "complaint" in patients.columns:
        _add(flags, _flagged_complaints(patients))
    return flags


def all_flags() -> tuple[str, ...]:
    """Every text that a red flag can have."""
    of_rules = [flag.name for flag in (*RULES, *blood_tests.TYPED_ONLY)]
    of_complaints = [complaint.label for complaint in COMPLAINTS.values() if complaint.red_flag]
    return tuple(dict.fromkeys((*of_rules, *INJURY_FLAGS, *of_complaints, NOT_MEASURED)))


def raised(rules: Sequence[Flag], patients: Patients, typed_only: Iterable[Flag] = ()) -> dict[str, Mask]:
    """Who meets each rule, by the fields or by a value typed in the complaint."""
    flags = Review(patients).flags(rules)
    for rows, as_typed in with_typed_values(patients):
        for name, found in Review(as_typed).flags((*rules, *typed_only)).items():
            everyone = np.zeros(patients.size, dtype=bool)
            everyone[rows] = found
            _add(flags, {name: everyone})
    return flags


def _flagged_complaints(patients: Patients) -> dict[str, Mask]:
    column, flags = patients["complaint"], {}
    for place, complaint in enumerate(column.items):
        if not complaint.red_flag:
            continue
        rows = column.having(place)
        vital = _BY_ADULT_LIMITS.get(complaint.key)
        if vital and (child := Review(patients).who(CHILD)) is not None:
            rows &= ~(child & says(column, vital))
        if rows.any():
            flags[complaint.label] = rows
    return flags


def _add(flags: dict[str, Mask], others: Mapping[str, Mask]) -> None:
    for name, rows in others.items():
        if rows.any():
            flags[name] = flags[name] | rows if name in flags else rows
