"""Data frames, in and out."""

from collections.abc import Iterator, Mapping

import pandas as pd

from triage_models.errors import InputError
from triage_models.exchange.tables.reader import read_table
from triage_models.exchange.tables.scoring import Scoring, inputs_read_by
from triage_models.exchange.tables.sheet import Block, Sheet, with_units
from triage_models.inference.library import ModelsDir, load_model


def assess_table(
    calculator: str,
    frame: pd.DataFrame,
    *,
    models: ModelsDir = None,
    explain: bool = False,
    columns: Mapping[str, str | None] | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """A copy of the frame with risk, risk_low, risk_high, band, red_flags, error, provisional, notes and model.

    A bad row has a reason in `error`, and no risk. `columns` says what a header means, as in
    {"T": "temperature (°F)"}, or leaves a column out with None. The result's `attrs` name the `unused_columns`, and
    give the `meanings` of the rest.

    >>> frame = pd.DataFrame({"Age": [67, 45], "BP": ["84/50", "1200/80"]})
    >>> assess_table("trauma", frame)["risk"].notna().tolist()
    [True, False]
    """
    model = load_model(calculator, models)
    table = read_table(frame_sheet(frame), inputs_read_by(model), columns=columns, decimal=decimal)
    scoring = Scoring(model, table, explain=explain)
    results = pd.concat([scoring.results(chunk) for chunk in table.chunks()], ignore_index=True)
    own = frame.rename(columns=scoring.renamed).reset_index(drop=True)
    scored = pd.concat([own, results], axis="columns").set_axis(frame.index)
    meanings = {column.header: column.meaning for column in table.columns if column.used}
    scored.attrs = {**frame.attrs, "unused_columns": table.unused, "meanings": meanings}
    return scored


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A table must be a pandas DataFrame, not a {type(frame).__name__}.")
    header = tuple(map(str, frame.columns))
    if len(frame) and with_units(header, [str(cell) for cell in frame.iloc[0]]):
        raise InputError("The first row holds units. Drop it, and put each unit in its header, as in “CRP (mg/dL)”.")
    numbered = frame.set_axis(range(len(header)), axis="columns")

    def blocks(size: int) -> Iterator[Block]:
        for start in range(0, len(frame), size):
            cells = numbered.iloc[start : start + size].reset_index(drop=True)
            yield Block(cells, (start + len(cells)) / len(frame))

    return Sheet(header, blocks)
