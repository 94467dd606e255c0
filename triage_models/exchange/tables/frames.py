"""Data frames, in and out."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from triage_models.errors import InputError
from triage_models.exchange.tables.files.header_rows import with_units
from triage_models.exchange.tables.headers.names import understand
from triage_models.exchange.tables.reader import read_table
from triage_models.exchange.tables.scoring import Scoring, inputs_read_by
from triage_models.exchange.tables.sheet import Sheet, sheet_of_frame
from triage_models.inference.library import ModelsDir, load_model


def assess_table(
    calculator: str,
    frame: pd.DataFrame,
    *,
    models: ModelsDir = None,
    explain: bool = False,
    columns: Mapping[str, str | None] | None = None,
    decimal: str | None = None,
    missing: Collection[str | float] | None = None,
) -> pd.DataFrame:
    """A copy of the frame with risk, risk_low, risk_high, band, red_flags, error, provisional, notes and model.

    A bad row has a reason in `error`, and no risk. `columns` says what a header means, as in
    {"T": "temperature (°F)"}, or leaves a column out with None. `missing` lists codes for a blank, such as 999. The
    result's `attrs` name the `unused_columns` and the `unread_inputs` among them, and give the `meanings` of the rest.

    >>> frame = pd.DataFrame({"Age": [67, 45], "BP": ["84/50", "1200/80"]})
    >>> assess_table("trauma", frame)["risk"].notna().tolist()
    [True, False]
    """
    model = load_model(calculator, models)
    table = read_table(frame_sheet(frame), inputs_read_by(model), columns=columns, decimal=decimal, missing=missing)
    scoring = Scoring(model, table, explain=explain)
    results = pd.concat([scoring.results(chunk) for chunk in table.chunks()], ignore_index=True)
    own = frame.rename(columns=scoring.renamed).reset_index(drop=True)
    scored = pd.concat([own, results], axis="columns").set_axis(frame.index)
    meanings = {column.header: column.meaning for column in table.columns if column.used}
    unread = {column.key: str(column.resembles) for column in table.unread}
    scored.attrs = {**frame.attrs, "unused_columns": table.unused, "unread_inputs": unread, "meanings": meanings}
    return scored


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A table must be a pandas DataFrame, not a {type(frame).__name__}.")
    if isinstance(frame.columns, pd.MultiIndex):
        raise InputError("The frame's columns have several levels. Give each one name, as in “CRP (mg/dL)”.")
    # set_index moves an id, or even an input, out of the columns.
    for name in frame.index.names:
        if isinstance(name, str) and name not in frame and not understand(name).is_unknown:
            frame = frame.assign(**{name: frame.index.get_level_values(name)})
    frame = frame.copy(deep=False)
    for place, kind in enumerate(frame.dtypes):
        # Stata and Parquet give float32, in which a pH of 7.6 is 7.5999999, and under its limit. Its text is 7.6.
        if kind.kind == "f" and getattr(kind, "itemsize", 8) == 4:
            texts = pa.array(frame.iloc[:, place].to_numpy(np.float32, na_value=np.nan)).cast(pa.string())
            frame.isetitem(place, texts.cast(pa.float64()).to_numpy())
    header = tuple(map(str, frame.columns))
    if len(frame) and with_units(header, [str(cell) for cell in frame.iloc[0]]):
        raise InputError("The first row holds units. Drop it, and put each unit in its header, as in “CRP (mg/dL)”.")
    return sheet_of_frame(header, frame)
