"""`python -m benchmarks [PART ...] [--quick | --record]`."""

import argparse
import os
import platform
import sys
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks import bedside, crowd, load, one_patient, tables, tablet, validate
from benchmarks.report import Part, print_part, record
from benchmarks.sizes import FULL, QUICK

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"

PARTS: dict[str, Part] = {
    "tablet": tablet.tablet,
    "entry": bedside.entry,
    "launch": bedside.launch,
    "pages": bedside.pages,
    "crowd": crowd.crowd,
    "memory": crowd.memory,
    "upload": crowd.upload,
    "load": load.load,
    "assess": one_patient.in_python,
    "http": one_patient.over_http,
    "help": tables.help_text,
    "batch": tables.batch,
    "explain": tables.explain,
    "growth": tables.growth,
    "validate": validate.validate,
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Exits with 1 if a part could not finish.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}. All, if none is named.")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="Fewer repeats, and smaller tables.")
    mode.add_argument("--record", action="store_true", help="Put the new figures in docs/performance.md.")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"{unknown[0]} is not one of {', '.join(PARTS)}.")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("streamlit", "scikit-learn", "shap", "pandas"))
    print(
        f"{'Quick' if arguments.quick else 'Full'} run: {platform.system()} {platform.machine()},",
        f"{os.cpu_count()} cores, {psutil.virtual_memory().total / 1e9:.0f} GB, load {os.getloadavg()[0]:.1f}.",
        f"Python {platform.python_version()}, {libraries}.",
    )
    results = [print_part(name, PARTS[name], QUICK if arguments.quick else FULL) for name in arguments.parts or PARTS]
    if arguments.record:
        record((row for rows in results for row in rows or ()), PAGE)
    return 1 if None in results else 0


if __name__ == "__main__":
    sys.exit(main())
