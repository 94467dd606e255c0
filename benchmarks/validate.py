"""`validate` against `batch` on the same table, and its growth, within one run.

python -m benchmarks.validate [ROWS [LARGEST]]
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.tables import CLI, GENERATED_AT_ONCE, Run, generated, run
from triage_models.calculators import CALCULATORS

TARGET = 5


def write_with_outcomes(calculator: str, rows: int, path: Path) -> Path:
    """Fictional patients over three years, whose outcome follows their age."""
    stages = [stage for stage, _ in CALCULATORS[calculator].stages]
    with path.open("w", encoding="utf-8", newline="") as file:
        for seed, start in enumerate(range(0, rows, GENERATED_AT_ONCE)):
            part, random = (
                generated(calculator, min(GENERATED_AT_ONCE, rows - start), seed),
                np.random.default_rng(seed),
            )
            illness = (part["age"] - 55) / 20 + random.logistic(size=len(part))
            part["outcome"] = np.take(stages, np.digitize(illness, (0, 1))) if stages else (illness > 2.5).astype(int)
            part["arrival"] = np.datetime64("2022-01-01T00:00") + random.integers(3 * 365 * 24 * 60, size=len(part))
            part.to_csv(file, index=False, header=not start, float_format="%g")
    return path


def _validate(calculator: str, table: Path) -> Run:
    return run(*CLI, "validate", calculator, table, "--outcome", "outcome", "-o", table.with_suffix(".html"))


def validate_speed(calculator: str, rows: int = 100_000) -> dict[str, float]:
    """Whole processes, each writing its output."""
    with tempfile.TemporaryDirectory() as folder:
        table = write_with_outcomes(calculator, rows, Path(folder, "in.csv"))
        batch = run(*CLI, "batch", calculator, table, "-o", Path(folder, "out.csv")).seconds
        ours = _validate(calculator, table).seconds
    return {
        "seconds": round(ours, 2),
        "batch_seconds": round(batch, 2),
        "ratio": round(ours / batch, 2),
        "target": TARGET,
    }


def validate_growth(calculator: str, sizes: Sequence[int] = (100_000, 1_000_000)) -> list[dict[str, float]]:
    """Time a row and peak memory at each size. Growth is linear if the time a row does not rise."""
    with tempfile.TemporaryDirectory() as folder:
        runs = [_validate(calculator, write_with_outcomes(calculator, rows, Path(folder, "in.csv"))) for rows in sizes]
    return [
        {
            "rows": rows,
            "seconds": round(each.seconds, 2),
            "microseconds_a_row": round(1e6 * each.seconds / rows, 2),
            "peak_mb": round(each.peak_mb),
        }
        for rows, each in zip(sizes, runs, strict=True)
    ]


def main(rows: int = 100_000, largest: int = 1_000_000) -> None:
    for calculator in CALCULATORS:
        print("validate", calculator, json.dumps(validate_speed(calculator, rows)), flush=True)
    print("growth trauma", json.dumps(validate_growth("trauma", (largest // 10, largest))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
