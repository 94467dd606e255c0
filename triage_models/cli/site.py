"""`triage-models validate`, `recalibrate`, `fit` and `sample`."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from triage_models.cli import options
from triage_models.cli.terminal import say
from triage_models.errors import InputError
from triage_models.inference.quick_import import import_xgboost_for_prediction

if TYPE_CHECKING:
    from triage_models.reports.validation.results import Localised, TableResult

Outcome = Annotated[
    list[str],
    typer.Option(
        "--outcome",
        metavar="COLUMN",
        help="The column of the outcome on the gauge; for covid-severity, of the worst stage. Repeat it as "
        "OUTCOME=COLUMN for a further outcome, such as critical=icu.",
    ),
]
Output = Annotated[
    Path, typer.Option("--output", "-o", metavar="DIR", help="Your folder of models. This one goes in DIR/CALCULATOR.")
]
Site = Annotated[
    str | None, typer.Option("--site", metavar="NAME", help="Shown with every result. Without it, the folder's name.")
]
Replace = Annotated[bool, typer.Option("--replace", help="Write over this calculator's model in DIR.")]
Report = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="REPORT.html", help="Write the full report here.")
]
FromScratch = Annotated[bool, typer.Option("--from-scratch", help="Do not start from the shipped model.")]
Era = Annotated[
    str | None, typer.Option(metavar="NAME", help="For COVID-19: current, the default, or pandemic (2020-21).")
]
Setting = Annotated[str | None, typer.Option(metavar="NAME", help="For trauma: ed or major, for rows that do not say.")]
Repeats = Annotated[
    str | None, typer.Option(metavar="WHICH", help="Of a patient's several rows: use the first, or keep each.")
]
Trust = Annotated[
    list[str] | None, typer.Option(metavar="SUBJECT", help="What a question names is right as it is. May be repeated.")
]
Date = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of visit dates, if it is not found.")]
DateOrder = Annotated[
    str | None, typer.Option(metavar="ORDER", help="dmy, mdy or ymd, where the dates do not show it.")
]

Result = TypeVar("Result", bound="TableResult")


@dataclass(frozen=True)
class SharedOptions:
    """What all three commands take, after their own options."""

    as_json: options.Json = False
    era: Era = None
    setting: Setting = None
    repeats: Repeats = None
    trust: Trust = None
    date: Date = None
    date_order: DateOrder = None
    column: options.Columns = None
    decimal: options.Decimal = None
    missing: options.Missing = None
    sheet: options.Sheet = None
    encoding: options.Encoding = "utf-8"
    models: options.Models = None


def _with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, but reads a signature. So these take the place of the command's `**shared`."""
    *own, _ = signature(command).parameters.values()
    command.__signature__ = Signature([*own, *signature(SharedOptions).parameters.values()])  # type: ignore[attr-defined]
    return command


@_with_shared_options
def validate(
    calculator: options.Calculator, file: options.TableFile, outcome: Outcome, output: Report = None, **shared: Any
) -> None:
    """See how a model does on your own patients, and what to do about it."""
    import_xgboost_for_prediction()
    from triage_models import local
    from triage_models.exchange.tables.writing import replacing
    from triage_models.reports.validation.sentences import validation_lines

    options.check_output(output, file)
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"The report is a web page. Give -o a name that ends in .html, not {output.name}.")
    result = _on_the_table(local.validate, calculator, file, outcome=outcome, **shared)
    if output:
        with replacing(output) as stream:
            stream.write(result.to_html().encode())
    _print(result, validation_lines(result), shared["as_json"])
    if output:
        say(f"The report is in {output}.", aside=True)


@_with_shared_options
def recalibrate(
    calculator: options.Calculator,
    file: options.TableFile,
    outcome: Outcome,
    output: Output,
    site: Site = None,
    replace: Replace = False,
    **shared: Any,
) -> None:
    """Move a model's risks to the level of your own patients, keeping its ranking."""
    from triage_models import local

    options.check_folder(output)
    work = partial(local.recalibrate, output=output, site=site, replace=replace)
    _tell(_on_the_table(work, calculator, file, outcome=outcome, **shared), output, shared["as_json"])


@_with_shared_options
def fit(
    calculator: options.Calculator,
    file: options.TableFile,
    outcome: Outcome,
    output: Output,
    site: Site = None,
    from_scratch: FromScratch = False,
    replace: Replace = False,
    **shared: Any,
) -> None:
    """Fit a new model on your own patients, with any of the paper's inputs that you record."""
    from triage_models import local

    options.check_folder(output)
    work = partial(local.fit, output=output, site=site, replace=replace, from_scratch=from_scratch)
    _tell(_on_the_table(work, calculator, file, outcome=outcome, **shared), output, shared["as_json"])


def _on_the_table(
    work: Callable[..., Result], calculator: str, file: Path, *, column: list[str] | None, as_json: bool, **given: Any
) -> Result:
    """But for `column` and `as_json`, each option is the keyword of that name in Python."""
    from triage_models.exchange.tables.sheet import EncodingError

    try:
        return work(calculator, file, columns=options.corrections(column), **given)
    except EncodingError as error:
        raise InputError(f"{error} For a file from Excel on Windows, try --encoding cp1252.") from None


def _print(result: "TableResult", lines: Iterable[str], as_json: bool) -> None:
    for line in result.account:
        say(line, aside=True)
    for line in result.model_dump_json(indent=1, ensure_ascii=True).split("\n") if as_json else lines:
        say(line)


def _tell(result: "Localised", output: Path, as_json: bool) -> None:
    from triage_models.reports.validation.sentences import localised_lines

    _print(result, localised_lines(result), as_json)
    say(f"To use it, add --models {shlex.quote(str(output))} to serve, assess, batch or validate.", aside=True)


def sample(
    output: Annotated[Path, typer.Argument(metavar="FILE", help="A new CSV file.")],
    rows: Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many patients.")] = 1500,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Another number gives other patients.")] = 0,
) -> None:
    """Write fictional bs-ewm patients with outcomes, to try validate, recalibrate and fit on."""
    from triage_models.local.fictional import fictional_patients

    if output.suffix.lower() in (".xlsx", ".xlsm", ".xls"):
        raise InputError(f"The sample is a CSV file. Give a name that ends in .csv, not {output.name}.")
    with output.open("x", encoding="utf-8", newline="") as file:
        fictional_patients(rows, seed).to_csv(file, index=False, float_format="%g")
    say(f"Wrote {rows:,} fictional patients to {output}. A model fitted on them must never be used for real ones.")
