"""Tables and the command line, each against the bare libraries doing the least possible, within one run.

python benchmarks/tables.py [ROWS [LARGEST [EXPLAINED]]]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from triage_models.calculators import CALCULATORS
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.complaints.vocabulary import COMPLAINTS
from triage_models.clinical.icd10.titles import titles
from triage_models.clinical.variables import Choice, Number
from triage_models.exchange.tables import inputs_read_by, open_sheet, read_table
from triage_models.inference.features import ModelView
from triage_models.inference.library import load_model
from triage_models.inference.model import FittedSetting
from triage_models.paths import SHIPPED_MODELS

CLI = (sys.executable, "-m", "triage_models.cli")
GENERATED_AT_ONCE = 100_000

# The features come ready-made, as no bare script could make them from codes and complaints.
BARE_BATCH = """
import sys, numpy, pandas, xgboost
table, features, booster, output = sys.argv[1:]
frame = pandas.read_csv(table)
frame["risk"] = xgboost.Booster(model_file=booster).inplace_predict(numpy.load(features), validate_features=False)
frame.to_csv(output, index=False)
"""
BARE_EXPLAIN = """
import sys, numpy, xgboost
features, booster = sys.argv[1:]
matrix = xgboost.DMatrix(numpy.load(features))
xgboost.Booster(model_file=booster).predict(matrix, pred_contribs=True, validate_features=False)
"""
# Linux counts a parent's memory in the peak of its child, so a small process starts the one that is measured.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float


def run(*command: str | os.PathLike[str]) -> Run:
    """A whole process, start-up included."""
    done = subprocess.run([sys.executable, "-c", MEASURE, *command], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return Run(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def _fitted(calculator: str) -> FittedSetting:
    return next(iter(load_model(calculator).settings.values()))


def _lists(items: Sequence[str], most: int, rows: int, random: np.random.Generator) -> NDArray[np.object_]:
    """From one to `most` items a row. All are equally likely, so far more lists are distinct than in a hospital."""
    choices, counts = np.array(items, dtype=object), random.integers(1, most + 1, rows)
    lists = random.choice(choices, rows)
    for count in range(2, most + 1):
        lists = np.where(counts >= count, lists + ", " + random.choice(choices, rows), lists)
    return lists


def generated(calculator: str, rows: int, seed: int = 0) -> pd.DataFrame:
    """Fictional patients, all different and all scorable, with every input of the model and a tenth of cells blank."""
    random, fitted = np.random.default_rng(seed), _fitted(calculator)
    columns: dict[str, NDArray[np.generic]] = {}
    # Inputs that follow from others are left out, as values drawn apart would contradict each other.
    for name in (name for name in fitted.inputs if not name.endswith("_pct") and name not in ("nlr", "on_oxygen")):
        variable = VARIABLES[name]
        if isinstance(variable, Number):
            low, high = variable.usual
            spread = random.uniform(low, high, rows) * random.lognormal(
                0, 0.02 if name == "temperature" else 0.15, rows
            )
            columns[name] = np.clip(spread, *variable.possible).round(variable.decimals)
        elif isinstance(variable, Choice):
            columns[name] = random.choice([option.label for option in variable.options], rows)
        elif name == "icd10":
            columns[name] = _lists([code for code in titles() if code[0] == "S"], 3, rows, random)
        else:
            columns[name] = _lists([complaint.label for complaint in COMPLAINTS.values()], 2, rows, random)
    frame = pd.DataFrame(columns)
    frame["age"] = frame["age"].clip(lower=18)
    if "dbp" in frame:
        frame["dbp"] = frame["dbp"].clip(upper=frame["sbp"])
    if "wbc" in frame:
        cells = frame.filter(regex="phils$|cytes$").sum(axis="columns").round(2)
        frame["wbc"] = frame["wbc"].clip(lower=cells)
    optional = [name for name in columns if name not in ("age", *fitted.declared.key_inputs)]
    frame[optional] = frame[optional].mask(random.random((rows, len(optional))) < 0.1)
    frame.insert(0, "id", [f"{seed}-{row:06d}" for row in range(rows)])
    return frame


def write_generated(calculator: str, rows: int, path: Path) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        for seed, start in enumerate(range(0, rows, GENERATED_AT_ONCE)):
            part = generated(calculator, min(GENERATED_AT_ONCE, rows - start), seed)
            part.to_csv(file, index=False, header=not start, float_format="%g")
    return path


def _bare_inputs(calculator: str, table: Path) -> tuple[Path, Path]:
    """The table's features, and the headline booster."""
    fitted, features = _fitted(calculator), table.with_suffix(".npy")
    chunks = read_table(open_sheet(table), inputs_read_by(load_model(calculator))).chunks()
    views = (ModelView.of(fitted.calculator, chunk.patients) for chunk in chunks)
    np.save(features, np.concatenate([view.features(fitted.card.features, fitted.card.weights) for view in views]))
    return features, SHIPPED_MODELS / calculator / fitted.card.outcomes[fitted.declared.headline].booster


def _compared(ours: float, bare: float, target: float) -> dict[str, float]:
    return {"seconds": round(ours, 3), "bare_seconds": round(bare, 3), "ratio": round(ours / bare, 2), "target": target}


def batch_speed(calculator: str, rows: int = 1_000_000) -> dict[str, float]:
    """`batch` against read_csv, one booster's predict, and to_csv."""
    with tempfile.TemporaryDirectory() as folder:
        table, output = write_generated(calculator, rows, Path(folder, "in.csv")), Path(folder, "out.csv")
        bare = run(sys.executable, "-c", BARE_BATCH, table, *_bare_inputs(calculator, table), output)
        return _compared(run(*CLI, "batch", calculator, table, "-o", output).seconds, bare.seconds, 2)


def explain_speed(calculator: str, rows: int = 100_000) -> dict[str, float]:
    """`batch --explain`, reading and writing included, against `pred_contribs` alone on every core."""
    with tempfile.TemporaryDirectory() as folder:
        table, output = write_generated(calculator, rows, Path(folder, "in.csv")), Path(folder, "out.csv")
        bare = run(sys.executable, "-c", BARE_EXPLAIN, *_bare_inputs(calculator, table))
        return _compared(run(*CLI, "batch", calculator, table, "-o", output, "--explain").seconds, bare.seconds, 1.3)


def batch_growth(calculator: str, sizes: Sequence[int] = (100_000, 1_000_000, 5_000_000)) -> list[dict[str, float]]:
    """Time and peak memory at each size, after one row, which shows what start-up takes of both."""
    growth: list[dict[str, float]] = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1, *sizes):
            table = write_generated(calculator, rows, Path(folder, "in.csv"))
            done = run(*CLI, "batch", calculator, table, "-o", Path(folder, "out.csv"))
            growth.append({"rows": rows, "seconds": round(done.seconds, 2), "peak_mb": round(done.peak_mb)})
    return growth


def help_speed(repeats: int = 9) -> dict[str, float]:
    """`--help` against starting Python and importing typer. Medians of alternating runs."""
    pairs = [(run(*CLI, "--help"), run(sys.executable, "-c", "import typer")) for _ in range(repeats)]
    ours, bare = (statistics.median(each.seconds for each in side) for side in zip(*pairs, strict=True))
    return _compared(ours, bare, 5)


def main(rows: int = 200_000, largest: int = 400_000, explained: int = 50_000) -> None:
    print("help", json.dumps(help_speed()))
    for calculator in CALCULATORS:
        print("batch", calculator, json.dumps(batch_speed(calculator, rows)))
        print("explain", calculator, json.dumps(explain_speed(calculator, explained)), flush=True)
    print("growth trauma", json.dumps(batch_growth("trauma", (largest // 4, largest))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
