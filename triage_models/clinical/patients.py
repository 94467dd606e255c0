"""Any number of patients, as one column for each input."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from triage_models.clinical.arrays import Mask, Values, first_known, known
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.derived import DERIVATIONS
from triage_models.clinical.formula import Rule
from triage_models.clinical.variables import Choice, Text, Value

Column = Values | CodeListColumn

_ONE_BLANK_PATIENT: dict[str, Any] = dict.fromkeys(VARIABLES, np.float64(np.nan))
_NO_LIST = CodeListColumn((), np.arange(0))
_LISTS = tuple(name for name, variable in VARIABLES.items() if isinstance(variable, Text))


def column_of(name: str, distinct: Sequence[Value | None], index: NDArray[np.intp]) -> Column:
    """A column from parsed values and each patient's place among them. None, and a place of -1, are blanks."""
    variable = VARIABLES[name]
    if isinstance(variable, Text):
        filled = np.array([*(value is not None for value in distinct), False])
        places = np.where(filled, filled.cumsum() - 1, -1)
        return CodeListColumn([value for value in distinct if value is not None], places[index])  # type: ignore[misc]
    if isinstance(variable, Choice):
        distinct = [variable.codes.get(value) for value in distinct]  # type: ignore[arg-type]
    return np.array([*distinct, None], dtype=np.float64)[index]


class Patients:
    """`patients["sbp"]` is the column as entered or derived, and all blanks for an input that nobody has."""

    def __init__(self, size: int, entered: Mapping[str, Column], unread: Mapping[str, Mask] | None = None) -> None:
        """`unread` has what was given and could not be read, with for whom. It makes their results provisional.

        Each key ends the sentence "Provisional: ...", as in "the newest SpO2 could not be read".
        """
        self.size = size
        self.unread = unread or {}
        self.entered = entered
        self.columns = dict(entered)
        self.scores: dict[str, Any] = {}
        """By name, once worked out: the floor, the notes and the result each ask for them."""
        for derivation in DERIVATIONS:
            if self.columns.keys() >= set(derivation.inputs):
                name, derived = derivation.name, derivation(self)
                self.columns[name] = first_known(self[name], derived) if name in self.columns else derived

    @cached_property
    def _blank(self) -> Values:
        return np.full(self.size, np.nan)

    @cached_property
    def _blank_list(self) -> CodeListColumn:
        return _NO_LIST.reindexed(np.full(self.size, -1))

    def __getitem__(self, name: str) -> Any:
        if name in self.columns:
            return self.columns[name]
        return self._blank_list if isinstance(VARIABLES[name], Text) else self._blank

    @property
    def for_rules(self) -> Any:
        """What a Rule reads. For one patient that is numpy's scalars, which compare 25 times as fast as its arrays."""
        return self._scalars if self.size == 1 else self

    @cached_property
    def _scalars(self) -> dict[str, Any]:
        numbers = {name: column[0] for name, column in self.columns.items() if isinstance(column, np.ndarray)}
        return {**_ONE_BLANK_PATIENT, **numbers, **{name: self[name] for name in _LISTS}}

    def known(self, name: str) -> Mask:
        column = self[name]
        return column.known if isinstance(column, CodeListColumn) else known(column)

    def meeting(self, rules: Iterable[Rule]) -> dict[Rule, Mask]:
        """The rules that hold for anyone, each with whom it holds for. Rules about absent inputs alone are not run."""
        lacks = self.columns.keys().isdisjoint
        return {rule: rows for rule in rules if not lacks(rule.inputs) and (rows := rule.who(self)) is not None}

    def anyone_of(self, masks: Iterable[Mask]) -> Mask:
        union = np.zeros(self.size, dtype=bool)
        for mask in masks:
            union |= mask
        return union

    def take(self, rows: Mask | NDArray[np.intp]) -> "Patients":
        taken = {
            name: column.reindexed(column.index[rows]) if isinstance(column, CodeListColumn) else column[rows]
            for name, column in self.entered.items()
        }
        return Patients(len(self._blank[rows]), taken, {text: mask[rows] for text, mask in self.unread.items()})

    def blanking(self, rows_by_input: Mapping[str, Mask | bool]) -> "Patients":
        """The same patients with these entries left blank, and whatever was derived from them."""
        entered = dict(self.entered)
        for name, rows in rows_by_input.items():
            if isinstance(column := entered.get(name), CodeListColumn):
                entered[name] = column.reindexed(np.where(rows, -1, column.index))
            elif column is not None:
                entered[name] = np.where(rows, np.nan, column)
        return Patients(self.size, entered, self.unread)
