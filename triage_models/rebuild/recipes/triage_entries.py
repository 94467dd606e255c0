"""NHAMCS's visits as they would have been entered at triage."""

from dataclasses import replace

import numpy as np

from triage_models.calculators.critical_illness import HISTORY
from triage_models.clinical.arrays import Mask
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.patients import Patients
from triage_models.fitting.sample import Sample, cohort_column


def _cut(sample: Sample, to: str, rows: Mask | bool = True) -> Sample:
    """With these patients' complaints cut to the first, or the first two."""
    every, first = sample.patients["complaint"], cohort_column("complaint", sample.context[to])
    assert isinstance(first, CodeListColumn)
    index = np.where(rows & first.known, len(every.entries) + first.index, every.index)
    complaint = CodeListColumn([*every.entries, *first.entries], index)
    return replace(sample, patients=Patients(sample.size, {**sample.patients.entered, "complaint": complaint}))


def at_the_door(sample: Sample) -> Sample:
    return _cut(sample, "first_two_complaints").without(*HISTORY)


def papers_inputs(sample: Sample) -> Sample:
    return sample.without("triage_level", "ambulance", *HISTORY)


def one_complaint(sample: Sample) -> Sample:
    return papers_inputs(_cut(sample, "first_complaint"))


def as_a_nurse_types(sample: Sample) -> Sample:
    """A coder lists up to five reasons and every condition, and knows the level.

    A nurse mostly types one reason, often skips the history, and may still be choosing the level.
    """
    turn = np.arange(sample.size)
    typed = _cut(_cut(sample, "first_complaint", turn % 10 < 8), "first_two_complaints", turn % 10 == 8)
    skipped = {**dict.fromkeys((*HISTORY, "triage_level"), turn % 3 == 0), "ambulance": turn % 6 == 0}
    return replace(typed, patients=typed.patients.blanking(skipped))
