"""Tables and the command line, each against the bare libraries doing the least possible."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.patients import first_setting, write_table
from benchmarks.processes import CLI, Run, run
from benchmarks.report import Row, beside, median
from benchmarks.sizes import Sizes
from triage_models.calculators import CALCULATORS
from triage_models.exchange.tables import inputs_read_by, open_sheet, read_table
from triage_models.inference.encoding import ModelView
from triage_models.inference.library import load_model
from triage_models.paths import SHIPPED_MODELS

GROWING = "trauma"
"""Its lists of codes are nearly all distinct, so any store of what has been read would show."""
FEWEST_JUDGED = 100_000

# The features come ready-made, as no bare script could make them from codes and complaints.
BARE_BATCH = """
import sys
sys.modules["sklearn"] = None  # As our command does, or its import would count against the peer.
import numpy, pandas
table, output, *trees = sys.argv[1:]
frame = pandas.read_csv(table)
if trees:
    import xgboost
    features, booster = trees
    frame["risk"] = xgboost.Booster(model_file=booster).inplace_predict(numpy.load(features), validate_features=False)
frame.to_csv(output, index=False)
"""
BARE_EXPLAIN = """
import sys
sys.modules["sklearn"] = None  # As our command does, or its import would count against the peer.
import numpy, xgboost
features, booster = sys.argv[1:]
matrix = xgboost.DMatrix(numpy.load(features))
xgboost.Booster(model_file=booster).predict(matrix, pred_contribs=True, validate_features=False)
"""


def _features_and_booster(calculator: str, table: Path, rows: int) -> tuple[Path, ...]:
    """Of the headline, or nothing where it has no trees. The first chunk repeats, which saves a booster no work."""
    headline, path = first_setting(calculator).headline, table.with_suffix(".npy")
    if not headline.card.booster:
        return ()
    chunk = next(read_table(open_sheet(table), inputs_read_by(load_model(calculator))).chunks())
    features = ModelView(headline.encoding, chunk.patients).matrix
    np.save(path, np.resize(features, (rows, features.shape[1])))
    return path, SHIPPED_MODELS / calculator / headline.card.booster


def run_batch(calculator: str, table: Path, *options: str) -> Run:
    return run(*CLI, "batch", calculator, table, "-o", table.with_name("out.csv"), *options)


def batch(sizes: Sizes) -> Iterator[Row]:
    """`batch` against bare read_csv, one booster's predict, and to_csv."""
    for calculator in CALCULATORS:
        with TemporaryDirectory() as folder:
            table = write_table(calculator, sizes.rows, Path(folder, "in.csv"))
            trees = _features_and_booster(calculator, table, sizes.rows)
            bare = run(sys.executable, "-c", BARE_BATCH, table, Path(folder, "bare.csv"), *trees)
            ours = run_batch(calculator, table)
        yield beside(f"`batch`: {calculator}, {sizes.rows:,} rows", ours.seconds, "bare", bare.seconds, "s")
        yield beside(f"`batch`: {calculator}, peak memory", ours.peak_mb, "bare", bare.peak_mb, "MB")


def explain(sizes: Sizes) -> Iterator[Row]:
    """`batch --explain`, reading and writing included, against `pred_contribs` alone on every core."""
    for calculator in CALCULATORS:
        with TemporaryDirectory() as folder:
            table = write_table(calculator, sizes.explained, Path(folder, "in.csv"))
            ours = run_batch(calculator, table, "--explain")
            if trees := _features_and_booster(calculator, table, sizes.explained):
                name, peer = "bare", run(sys.executable, "-c", BARE_EXPLAIN, *trees)
            else:
                name, peer = "without", run_batch(calculator, table)
        yield beside(
            f"`batch --explain`: {calculator}, {sizes.explained:,} rows", ours.seconds, name, peer.seconds, "s"
        )


def linear(few: int, small: Run, many: int, large: Run, start_up: Run) -> Row:
    """Start-up is taken off both, as it would hide a rise."""
    measure = f"{GROWING}, time a row at {many:,} rows"
    if few < FEWEST_JUDGED or small.seconds <= start_up.seconds:
        return Row(measure, "not judged", f"{few:,} rows are lost in the noise of start-up")
    before, after = (1e6 * (each.seconds - start_up.seconds) / rows for rows, each in ((few, small), (many, large)))
    return beside(measure, after, f"at {few:,}:", before, "µs")


def growth(sizes: Sizes) -> Iterator[Row]:
    """`batch` on a table fifty times as long: linear time, and flat memory."""
    few, many = sizes.rows // 10, sizes.rows * 5
    with TemporaryDirectory() as folder:
        start_up, small, large = (
            run_batch(GROWING, write_table(GROWING, rows, Path(folder, "in.csv"))) for rows in (1, few, many)
        )
    yield linear(few, small, many, large, start_up)
    measure = f"{GROWING}, peak memory at {many:,} rows"
    yield beside(measure, large.peak_mb, f"at {few:,}:", small.peak_mb, "MB")


def help_text(sizes: Sizes) -> Iterator[Row]:
    """`triage-models --help` against starting Python and importing typer."""
    pairs = [(run(*CLI, "--help"), run(sys.executable, "-c", "import typer")) for _ in range(3 * sizes.loads)]
    ours, bare = (median([1000 * each.seconds for each in side]) for side in zip(*pairs, strict=True))
    yield beside("`--help`", ours, "typer", bare)
