"""The result columns of a table, by the same Results as one patient's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from triage_models.clinical.arrays import Values
from triage_models.clinical.data_checks import CONTRADICTIONS
from triage_models.clinical.variables import quoted
from triage_models.exchange.tables.chunks import Chunk
from triage_models.exchange.tables.one_ahead import one_ahead, one_behind
from triage_models.exchange.tables.reader import Table
from triage_models.exchange.tables.sentences import Sentences, Texts
from triage_models.inference.bands import BANDS
from triage_models.inference.estimates import OTHER
from triage_models.inference.model import Model
from triage_models.inference.prediction import Prediction, by_setting
from triage_models.inference.results import Results
from triage_models.inference.risks import risks_of
from triage_models.inference.stages import shown_classes
from triage_models.log_odds import probability

CONTRIBUTION = "contribution_"
CELLS_AT_ONCE = 1_000_000
"""With the results' own. Fewer would have the threads hand over more often, and more would take more memory."""

_OTHER_TYPES = {
    **dict.fromkeys(("band", "floor_reasons", "red_flags", "error", "notes", "model"), "str"),
    "triage_floor": "Int8",
    "provisional": "boolean",
}
"""Of the result columns that are not figures."""


def inputs_read_by(model: Model) -> frozenset[str]:
    """Those that the model uses, and those that could show one of them to be mistyped."""
    used = model.used_inputs
    return used.union(*(rule.inputs for rule in CONTRADICTIONS if not used.isdisjoint(rule.inputs)))


class _Group(NamedTuple):
    """The rows of a chunk that are in one setting."""

    rows: NDArray[np.intp]
    results: Results
    figures: dict[str, Values]
    floor: Values
    """Worked out beside the figures, as it may need the trees once more."""


class Scoring:
    """One pass over a table, counting rows as it goes."""

    def __init__(self, model: Model, table: Table, *, explain: bool = False) -> None:
        table.check()
        self.model, self.table, self.explain = model, table, explain
        self.rows = self.failed = 0

    @cached_property
    def added(self) -> tuple[str, ...]:
        """The names of the result columns."""
        calculator, headlines = self.model.calculator, [fitted.headline for fitted in self.model.settings.values()]
        stages = (f"p_{stage.lower()}" for stage, _ in calculator.stages)
        outcomes = dict.fromkeys(
            each.column for setting in calculator.settings for each in setting.outcomes if each.column
        )
        bars = dict.fromkeys(name for fitted in headlines for name in fitted.bar_names)
        if any(fitted.lower_bound for fitted in headlines):
            bars[OTHER] = None
        explanation = ("baseline", *(CONTRIBUTION + name for name in bars)) if self.explain else ()
        first = ("risk", "risk_low", "risk_high", "band", "triage_floor", "floor_reasons", "red_flags", "error")
        return (*first, *stages, *outcomes, "provisional", "notes", "model", *explanation)

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The table's own columns that give way, so that `risk` always means this model's."""
        names = {}
        for header in self.table.sheet.header:
            if header in self.added:
                names[header] = f"{header}_original"
                while names[header] in self.table.sheet.header:
                    names[header] += "_original"
        return names

    @property
    def header(self) -> list[str]:
        return [*(self.renamed.get(header, header) for header in self.table.sheet.header), *self.added]

    def account(self) -> Iterator[str]:
        """What the risks are, in sentences."""
        yield from (f"Your column {quoted(old)} is kept as {quoted(new)}." for old, new in self.renamed.items())
        settings = list(self.model.settings.values())
        if self._lacks_the_chooser:
            del settings[1:]
        for setting in (fitted.declared for fitted in settings):
            happens = setting.outcome(setting.headline).happens
            where = f"For {self.model.calculator.setting_label(setting.name)}, risk" if len(settings) > 1 else "Risk"
            yield f"{where} is the share who {happens}, among {setting.population}."
        yield from dict.fromkeys(fitted.caveat for fitted in settings)

    @property
    def _lacks_the_chooser(self) -> bool:
        """Without a column for the era or the setting, every row has the first."""
        chooser = self.model.calculator.chooser
        return bool(chooser) and not any(chooser in column.inputs for column in self.table.columns if column.used)

    def assumed_setting(self) -> Iterator[str]:
        """The form shows the era or setting as a control. A table that has no column for it shows nothing."""
        first, *others = self.model.settings.values()
        # A site model may answer alike in both eras.
        other = next((each for each in others if each.outcomes != first.outcomes), None)
        if other and self._lacks_the_chooser:
            yield (
                f"Every risk is that among {first.declared.population}. For {other.declared.population}, add a "
                f"column headed “{self.model.calculator.chooser}” that holds “{other.declared.name}”."
            )

    def tally(self) -> str:
        verb = "has" if self.failed == 1 else "have"
        failed = f" {self.failed:,} {verb} an error and no risk: see the error column." if self.failed else ""
        return f"Scored {self.rows - self.failed:,} of {self.rows:,} rows with the {self.model.name}.{failed}"

    def blocks(self) -> Iterator[list["pd.Series[Any]"]]:
        """The columns under `header`, a chunk at a time. Predicting and writing overlap the rest."""
        # Reading and wording are mostly Python, and on two threads would only fight for the interpreter.
        chunks = self.table.chunks(max(CELLS_AT_ONCE // len(self.header), 1))
        predicted = one_behind(self._predicted, chunks)
        return one_ahead(_side_by_side(chunk.cells, self._worded(chunk, groups)) for chunk, groups in predicted)

    def block(self, chunk: Chunk) -> list["pd.Series[Any]"]:
        return _side_by_side(chunk.cells, self.results(chunk))

    def results(self, chunk: Chunk) -> pd.DataFrame:
        return self._worded(chunk, self._predicted(chunk))

    def _predicted(self, chunk: Chunk) -> list[_Group]:
        groups = []
        for fitted, chosen in by_setting(self.model, chunk.patients):
            rows, patients, flags = np.flatnonzero(chosen), chunk.patients, chunk.red_flags
            if not chosen.all():
                patients, flags = patients.take(rows), {flag: mask[rows] for flag, mask in flags.items()}
            results = Results(Prediction(fitted, patients), flags, chunk.errors[rows] != "")
            groups.append(_Group(rows, results, self._figures(results.prediction), results.triage_floor))
        return groups

    def _figures(self, prediction: Prediction) -> dict[str, Values]:
        low, high = prediction.headline.interval
        others = (outcome for outcome in prediction.fitted.declared.outcomes if outcome.column)
        return {
            "risk": prediction.headline.risk,
            "risk_low": low,
            "risk_high": high,
            **{f"p_{stage.lower()}": share for stage, share in shown_classes(prediction).items()},
            **{outcome.column: prediction.outcomes[outcome.name].risk for outcome in others},
            **(self._explanation(prediction) if self.explain else {}),
        }

    def _explanation(self, prediction: Prediction) -> dict[str, Values]:
        # The headline alone: stages need the other outcomes' risks, but not their far dearer explanations.
        risks = risks_of(prediction.fitted.headline, prediction.view, explain=True)
        assert risks.baseline is not None and risks.contributions is not None
        size, bars = prediction.patients.size, zip(risks.fitted.bar_names, risks.contributions.T, strict=True)
        return {
            "baseline": probability(np.full(size, risks.baseline)),
            **{name: np.zeros(size) for name in self.added if name.startswith(CONTRIBUTION)},
            **{CONTRIBUTION + name: log_odds for name, log_odds in bars},
            **({CONTRIBUTION + OTHER: risks.held} if risks.fitted.lower_bound else {}),
        }

    def _worded(self, chunk: Chunk, groups: list[_Group]) -> pd.DataFrame:
        if not groups:
            return pd.DataFrame(columns=self.added, dtype=float).astype(_OTHER_TYPES)
        parts = [_columns(group, chunk.errors[group.rows]) for group in groups]
        frame = pd.concat(parts).sort_index().reindex(columns=self.added).reset_index(drop=True)
        self.rows += int(np.count_nonzero(~chunk.summaries))
        self.failed += int(np.count_nonzero((frame["error"] != "") & ~chunk.summaries))
        return frame


def _columns(group: _Group, errors: Texts) -> pd.DataFrame:
    """`errors` are those of reading each row."""
    results, size, scored = group.results, len(group.rows), group.results.scored
    # As on the form, the first reason is the one given.
    for refusal in reversed(results.prediction.refusals):
        errors[refusal.rows & ~results.in_error] = refusal.reason
    floor_reasons, flags, notes = Sentences(size, "; "), Sentences(size, "; "), Sentences(size)
    # Sorted, as the order in which a chunk meets them depends on its other rows.
    for reason in sorted(results.floor_reasons, key=lambda reason: (reason.level, reason.text)):
        floor_reasons.add(reason.rows, reason.text)
    for flag in sorted(results.red_flags):
        flags.add(results.red_flags[flag], flag)
    for note in results.notes:
        notes.add(note.rows, note.text if isinstance(note.text, str) else note.text[note.rows])
    columns = {
        **{name: np.where(scored, values, np.nan) for name, values in group.figures.items()},
        "band": _words((*BANDS, ""), np.where(scored, results.bands, -1)),
        "triage_floor": pd.Series(group.floor, dtype="Int8").array,
        "floor_reasons": floor_reasons.as_column(),
        "red_flags": flags.as_column(),
        "error": pd.array(errors, dtype="str"),
        "provisional": pd.arrays.BooleanArray(results.provisional, ~scored),
        "notes": notes.as_column(),
        "model": _words([str(results.prediction.fitted.headline.origin)], np.zeros(size, dtype=np.intp)),
    }
    return pd.DataFrame(columns, index=group.rows)


def _words(words: Sequence[str], index: NDArray[np.intp]) -> Any:
    return pd.array(words, dtype="str").take(index)


def _side_by_side(*frames: pd.DataFrame) -> list["pd.Series[Any]"]:
    return [column for frame in frames for _, column in frame.items()]
