"""`triage-models batch`."""

import gc
import sys
from pathlib import Path
from typing import Annotated

import typer

from triage_models.cli import options
from triage_models.cli.terminal import say
from triage_models.errors import InputError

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
    sheet: options.Sheet = None,
    encoding: options.Encoding = "utf-8-sig",
    models: options.Models = None,
) -> None:
    """Assess every patient in a spreadsheet.

    Exits with 1 if some rows have an error, and with 2 if the file cannot be read.
    """
    from triage_models.exchange.tables import Scoring, inputs_read_by, open_sheet, read_table
    from triage_models.exchange.tables.writing import replacing, write_table
    from triage_models.inference.library import load_model
    from triage_models.inference.quick_import import import_xgboost_for_prediction

    import_xgboost_for_prediction()
    # By default the collector walks every library and remembered cell again and again, to find next to nothing.
    gc.set_threshold(100_000)
    model = load_model(calculator, models)
    if output and output.exists() and output.samefile(file):
        raise InputError(f"{output} is the file being read. Give -o another name.")
    source = open_sheet(file, sheet=sheet, encoding=encoding)
    table = read_table(source, inputs_read_by(model), columns=options.corrections(column), decimal=decimal)
    scoring = Scoring(model, table, explain=explain)
    for line in (*table.account(), *scoring.account()):
        say(line, aside=True)
    if any(each.question for each in table.columns):
        say('Answer with --column "HEADER=INPUT (UNIT)", or leave a column out with --column "HEADER=".', aside=True)
    if table.doubt:
        say("Answer with --decimal . or --decimal ,", aside=True)

    if output:
        with replacing(output) as stream:
            write_table(stream, output.suffix, scoring.header, scoring.blocks())
    else:
        write_table(sys.stdout.buffer, ".csv", scoring.header, scoring.blocks())
    say(scoring.tally(), aside=True)
    if scoring.failed:
        raise typer.Exit(SOME_ROWS_FAILED)
