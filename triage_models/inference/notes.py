"""What results say of their own limits, for any number of patients. Each function gives its notes in a fixed order."""

from collections.abc import Callable, Iterator, Mapping
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from triage_models.clinical import entered_level
from triage_models.clinical.arrays import Mask, Values
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.code_lists import CodeListColumn
from triage_models.clinical.complaints import Complaint, ParsedComplaint
from triage_models.clinical.data_checks import CAUTIONS, QUERIES, REMARKS
from triage_models.clinical.icd10 import Injuries
from triage_models.clinical.patients import Patients
from triage_models.inference.prediction import Prediction
from triage_models.wording import NoteKind, listed


class NoteColumn(NamedTuple):
    kind: NoteKind
    text: str | NDArray[np.object_]
    """One for all, or one for each patient."""
    rows: Mask
    denies_low: bool = True
    """Whether the risk may be above the figure, which then must not be called low."""
    is_shown: bool = True


def _naming(
    kind: NoteKind, sentence: Callable[[list[str]], str], rows_by_input: Mapping[str, Mask], denies_low: bool = True
) -> Iterator[NoteColumn]:
    """One sentence for each patient, with the labels of those inputs that concern them."""
    marks = np.array(list(rows_by_input.values()))
    if not np.count_nonzero(marks):
        return
    labels = [VARIABLES[name].label for name in rows_by_input]
    # Each patient's marks as bytes, so that a sentence is written once for all who share it.
    patterns = np.ascontiguousarray(marks.T).view(f"V{len(labels)}").ravel().tolist()
    texts = {pattern: sentence(list(compress(labels, pattern))) for pattern in set(patterns) if any(pattern)}
    of_each = np.array([texts.get(pattern) for pattern in patterns], dtype=object)
    yield NoteColumn(kind, of_each, np.logical_or.reduce(marks), denies_low)


def about_the_level(patients: Patients, floor: Values) -> Iterator[NoteColumn]:
    level = entered_level.LEVEL(patients)
    for entered in sorted(set(level[level > floor].tolist())):
        text = f"Level {entered:.0f} was entered: these findings are more urgent."
        yield NoteColumn("level", text, (level == entered) & (level > floor))


def about_the_entries(patients: Patients) -> Iterator[NoteColumn]:
    """These hold with or without a figure."""
    for reason in sorted(patients.unread):
        yield NoteColumn("provisional", f"Provisional: {reason}.", patients.unread[reason])
    for rule, rows in patients.meeting(QUERIES).items():
        yield NoteColumn("provisional", f"Provisional: {rule.name}.", rows)
    for rule, rows in patients.meeting((*CAUTIONS, *REMARKS)).items():
        yield NoteColumn("caution", rule.name, rows, denies_low=rule in CAUTIONS)


def about_the_scores(prediction: Prediction) -> Iterator[NoteColumn]:
    for score in prediction.fitted.scores:
        for alarm, rows in score.alarms(prediction.patients).items():
            text = f"{alarm.text}. Do not let the model's figure overrule it."
            # Age alone puts everyone over 74 in REMS's intermediate band, which is not worth a line.
            yield NoteColumn("score", text, rows, is_shown=alarm.is_pressing)


def about_the_figure(prediction: Prediction) -> Iterator[NoteColumn]:
    fitted, patients = prediction.fitted, prediction.patients
    yield from _naming("provisional", _not_entered, prediction.blank_key_inputs)
    for rule, rows in patients.meeting(fitted.declared.provisional_when).items():
        yield NoteColumn("provisional", f"Provisional: {rule.name}.", rows)
    for rule, rows in patients.meeting(fitted.calculator.cautions).items():
        yield NoteColumn("caution", rule.name, rows)
    for name in fitted.inputs:
        if isinstance(column := patients.columns.get(name), CodeListColumn):
            yield from _uncounted_codes(column)
            yield from _rare_complaints(column, fitted.training.rare_complaints)
    yield from _beyond_training(prediction)
    yield from _untested(prediction)
    yield from _of_mixed_origin(prediction)


def _not_entered(labels: list[str]) -> str:
    return f"Provisional: {listed(labels)} not entered."


def _uncounted_codes(column: CodeListColumn) -> Iterator[NoteColumn]:
    texts = [*map(_not_counted, column.entries), ""]
    if any(texts):
        of_each = np.array(texts, dtype=object)[column.index]
        yield NoteColumn("codes", of_each, of_each != "", denies_low=False)


def _not_counted(entry: Injuries | ParsedComplaint) -> str:
    if isinstance(entry, Injuries):
        return " ".join(entry.notes)
    return f"Not understood in the complaint: {', '.join(entry.unknown)}." if entry.unknown else ""


def _rare_complaints(column: CodeListColumn, rare: tuple[str, ...]) -> Iterator[NoteColumn]:
    entered = {item.label: at for at, item in enumerate(column.items) if isinstance(item, Complaint)} if rare else {}
    for label in sorted(entered.keys() & rare):
        text = f"The risk may be far higher than shown. {label}: the model learned from too few such patients."
        yield NoteColumn("caution", text, column.having(entered[label]))


def _beyond_training(prediction: Prediction) -> Iterator[NoteColumn]:
    patients, ranges = prediction.patients, prediction.fitted.training.ranges
    names = [name for name in ranges if name in patients.columns]
    values = np.array([patients[name] for name in names]).reshape(len(names), patients.size)
    ends = np.array([ranges[name] for name in names]).reshape(len(names), 2)
    for side, harmless, beyond in (("below", "higher", values < ends[:, :1]), ("above", "lower", values > ends[:, 1:])):
        for place in np.flatnonzero(beyond.any(axis=1)):
            variable, (low, high) = VARIABLES[names[place]], ranges[names[place]]
            text = (
                f"{variable.label} is {side} the range that the model learned from ({low:g} to {variable.show(high)}), "
                "where the risk stops moving."
            )
            yield NoteColumn("range", text, beyond[place], denies_low=variable.worse != harmless)


def _untested(prediction: Prediction) -> Iterator[NoteColumn]:
    view, card = prediction.view, prediction.fitted.headline.card
    moved = {name: view.known(name) for name in card.training.untested if name in view.columns}
    # A borrowed effect is nothing at a normal value, and then needs no word.
    signs = card.added_risk.signs if card.added_risk else ()
    borrowed = [term for term in (*card.borrowed, *(sign for sign in signs if sign.source)) if term.input in moved]
    moved |= {term.input: np.zeros(view.patients.size, dtype=bool) for term in borrowed}
    for term, effect in zip(borrowed, view.effects(borrowed), strict=True):
        moved[term.input] |= effect != 0
    return _naming("model", _not_tested, moved, denies_low=False)


def _not_tested(labels: list[str]) -> str:
    subject = f"effects of {listed(labels)} have" if len(labels) > 1 else f"effect of {labels[0]} has"
    return f"The {subject} not been tested on other patients."


def _of_mixed_origin(prediction: Prediction) -> Iterator[NoteColumn]:
    fitted, setting = prediction.fitted, prediction.fitted.declared
    others = {name: each.origin for name, each in fitted.outcomes.items() if each.origin != fitted.headline.origin}
    if not others:
        return
    for name, origin in others.items():
        text = f"“{setting.outcome(name).label}” is from the {origin}."
        yield NoteColumn("model", text, np.ones(prediction.patients.size, dtype=bool), denies_low=False)
    for narrower, wider in pairwise(prediction.outcomes):
        text = (
            f"Provisional: the site's model and the shipped one disagree. “{setting.outcome(wider).label}” includes "
            f"“{setting.outcome(narrower).label}”, so take the higher figure for both."
        )
        yield NoteColumn("provisional", text, prediction.outcomes[narrower].risk > prediction.outcomes[wider].risk)
