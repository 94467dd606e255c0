"""What each injury or complaint adds to a risk, in log-odds."""

from functools import cached_property

import numpy as np

from triage_models.clinical.arrays import Values
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.complaints import COMPLAINTS, Complaint, ParsedComplaint, read_complaint
from triage_models.clinical.flags.in_complaint import says
from triage_models.clinical.icd10 import Injury
from triage_models.inference.card import Schema


class Weights(Schema):
    codes: dict[str, float] = {}
    """By the start of an undotted ICD-10 code. The longest that matches counts."""
    complaints: dict[str, float] = {}
    """By label: words that a user can type keep their meaning, as the vocabulary's own keys need not."""
    groups: dict[str, float] = {}
    """For a complaint that the model predates."""
    subcodes_count_once: bool = False
    """Whether injuries that share their first four characters are one."""

    @cached_property
    def _by_complaint(self) -> dict[Complaint, float]:
        today = {complaint.label: complaint for complaint in COMPLAINTS.values()}
        reworded = {
            complaint: weight
            for label, weight in self.complaints.items()
            if label not in today
            for complaint in read_complaint(label).complaints
        }
        return reworded | {today[label]: weight for label, weight in self.complaints.items() if label in today}

    def of(self, item: Injury | Complaint) -> float:
        if isinstance(item, Complaint):
            return self._by_complaint.get(item, self.groups.get(item.group, 0.0))
        code = item.full_code
        while code and code not in self.codes:
            code = code[:-1]
        return self.codes.get(code, 0.0)

    def gravest(self, column: CodeListColumn) -> Values:
        gravest = column.reduce(np.maximum, [self.of(item) for item in column.items], -np.inf)
        if not (self.complaints or self.groups):
            return gravest
        # A word that was not understood may be the real complaint, so it counts as an average one.
        return np.where(says(column, "unknown"), np.maximum(gravest, 0), gravest)

    def stated(self, column: CodeListColumn) -> Values:
        highest = column.reduce(np.maximum, [self.of(item) for item in column.items], 0.0)
        if not (self.complaints or self.groups):
            return highest
        for row in np.flatnonzero((highest > 0) & says(column, "suspected")):
            if isinstance(entry := column.entries[column.index[row]], ParsedComplaint):
                highest[row] = max(map(self.of, set(entry.complaints) - entry.suspected), default=0)
        return highest

    def burden(self, column: CodeListColumn) -> Values:
        if self.subcodes_count_once:
            distinct = ({each.code: each for each in getattr(entry, "codes", ())}.values() for entry in column.entries)
            sums = [sum(max(self.of(injury), 0) for injury in injuries) for injuries in distinct]
            return np.array([*sums, 0.0])[column.index]
        return column.reduce(np.add, [max(self.of(item), 0) for item in column.items], 0.0)
