"""Arguments and options that several commands share."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from triage_models.errors import InputError

Calculator = Annotated[
    str,
    typer.Argument(metavar="CALCULATOR", help="critical-illness, trauma, bs-ewm, covid-severity or covid-mortality."),
]
Models = Annotated[
    Path | None,
    typer.Option(
        "--models", metavar="DIR", help="A folder of your own models. They replace the shipped ones they name."
    ),
]
Cohorts = Annotated[Path, typer.Argument(metavar="COHORTS_DIR", help="The folder that docs/cohorts.md describes.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

TableFile = Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV or XLSX file with one patient a row.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="HEADER=INPUT",
        help='Say what a column holds, as in "T=temperature (F)". "HEADER=" leaves it out. May be repeated.',
    ),
]
Decimal = Annotated[
    str | None,
    typer.Option("--decimal", metavar="SIGN", help="The decimal sign, . or , where the file does not show it."),
]
Missing = Annotated[
    list[str] | None,
    typer.Option("--missing", metavar="CODE", help='A code for a blank: 999, GCS=99 or "" for none. May be repeated.'),
]
Sheet = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")]
Encoding = Annotated[str, typer.Option("--encoding", metavar="NAME", help="Of a CSV or TSV file, such as cp1252.")]

_CORRECTION = re.compile(r"(?P<header>.*)=(?P<meaning>[^=()]*(\(.*\)\s*)?)", re.DOTALL)


def check_output(output: Path | None, file: Path) -> None:
    if output and output.exists() and output.samefile(file):
        raise InputError(f"{output} is the file being read. Give -o another name.")


def check_folder(output: Path) -> None:
    """Before a fit, which may take minutes."""
    nearest = next(each for each in (output, *output.absolute().parents) if each.exists())
    if not os.access(nearest, os.W_OK):
        raise InputError(f"You cannot write in {nearest}. Give -o another folder.")


def corrections(typed: Iterable[str] | None) -> dict[str, str | None]:
    """What each `--column` says. A header may itself hold an equals sign, and so may the brackets after an input."""
    columns = {}
    for pair in typed or ():
        parts = _CORRECTION.fullmatch(pair)
        if not parts:
            raise InputError(f'--column “{pair}” is not HEADER=INPUT, as in --column "T=temperature (F)".')
        columns[parts["header"]] = parts["meaning"].strip() or None
    return columns
