"""Arguments and options that several commands share."""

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
Sheet = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")]
Encoding = Annotated[str, typer.Option("--encoding", metavar="NAME", help="Of a CSV or TSV file, such as cp1252.")]


def corrections(typed: Iterable[str] | None) -> dict[str, str | None]:
    """What each `--column` says. A header may itself hold an equals sign."""
    columns = {}
    for pair in typed or ():
        header, equals, meaning = pair.rpartition("=")
        if not equals:
            raise InputError(f'--column “{pair}” is not HEADER=INPUT, as in --column "T=temperature (F)".')
        columns[header] = meaning.strip() or None
    return columns
