"""`triage-models batch`."""

import errno
import gc
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from triage_models.cli import options
from triage_models.cli.terminal import say
from triage_models.errors import InputError

if TYPE_CHECKING:
    from triage_models.exchange.tables import Table

SOME_ROWS_FAILED = 1


def batch(
    calculator: options.Calculator,
    file: options.TableFile,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="A .csv, .tsv or .xlsx file. Without it, CSV is printed."),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Add each input's contribution, in log-odds.")] = False,
    column: options.Columns = None,
    decimal: options.Decimal = None,
    missing: options.Missing = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = "utf-8",
    models: options.Models = None,
) -> None:
    """Assess every patient in a spreadsheet.

    Exits with 1 if some rows have an error, and with 2 if the file cannot be read.
    """
    from triage_models.exchange.tables import Scoring, inputs_read_by, open_sheet, read_table
    from triage_models.exchange.tables.sheet import EncodingError
    from triage_models.exchange.tables.writing import replacing, write_table
    from triage_models.inference.library import load_model
    from triage_models.inference.quick_import import import_xgboost_for_prediction

    # Checking a site's folder loads its trees.
    if models or load_model(calculator).has_trees:
        import_xgboost_for_prediction()
    # Or the thread that scores would wait 5 ms for the one that reads, after every step in numpy.
    sys.setswitchinterval(0.001)
    # By default the collector walks every library and remembered cell again and again, to find next to nothing.
    gc.set_threshold(100_000)
    model = load_model(calculator, models)
    options.check_output(output, file)
    try:
        source = open_sheet(file, sheet=sheet, encoding=encoding)
        corrections = options.corrections(column)
        table = read_table(source, inputs_read_by(model), columns=corrections, decimal=decimal, missing=missing)
    except EncodingError as error:
        raise InputError(f"{error} For a file from Excel on Windows, try --encoding cp1252.") from None
    scoring = Scoring(model, table, explain=explain)
    for line in (*table.account(), *_how_to_answer(table), *scoring.account(), *scoring.assumed_setting()):
        say(line, aside=True)

    if output:
        with replacing(output) as stream:
            write_table(stream, output.suffix, scoring.header, scoring.blocks(), table.dialect)
    else:
        _print(lambda stream: write_table(stream, ".csv", scoring.header, scoring.blocks()))
    say(scoring.tally(), aside=True)
    if scoring.failed:
        raise typer.Exit(SOME_ROWS_FAILED)


def _print(write: Callable[[IO[bytes]], None]) -> None:
    try:
        write(sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno == errno.ENOSPC:
            # Python would flush it again as it exits, and fail with a message and a status of its own.
            with suppress(OSError):
                sys.stdout.close()
        raise


def _how_to_answer(table: "Table") -> Iterator[str]:
    if table.unread or table.rows.alike.any() or any(column.question for column in table.columns):
        yield 'Answer with --column "HEADER=INPUT (UNIT)", or leave a column out with --column "HEADER=".'
    if table.linked_sheets:
        yield f'Put the sheets together, or answer with --sheet "{table.sheet.sheets[0]}" to read that one alone.'
    if table.decimal_question:
        yield "Answer with --decimal . or --decimal ,"
    if table.suspected_codes:
        codes = " ".join(f"--missing={shlex.quote(code)}" for code in table.suspected_codes)
        yield f'Answer with {codes}, or with --missing "" if every number is a measurement.'
