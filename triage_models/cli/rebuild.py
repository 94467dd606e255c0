"""`triage-models rebuild`."""

from typing import Annotated

import typer

from triage_models.cli.extras import require_rebuild_extra
from triage_models.cli.options import Cohorts
from triage_models.cli.terminal import say
from triage_models.paths import ASSETS


def rebuild(
    cohorts: Cohorts,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="CALCULATOR", help="Remake this one. May be repeated.")
    ] = None,
) -> None:
    """Remake the shipped models and ICD-10 titles from the open cohorts."""
    require_rebuild_extra()
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from triage_models.calculators import CALCULATORS, calculator_named
    from triage_models.rebuild.assets import rebuild

    names = [calculator_named(name).name for name in only or CALCULATORS]
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        task = progress.add_task("Reading", total=len(names))

        def starting(name: str) -> None:
            progress.update(task, description=f"Fitting {name}", completed=names.index(name))

        rebuild(cohorts, ASSETS, names, starting)
        progress.update(task, description="Fitted", completed=len(names))
    say(f"Wrote {ASSETS / 'models'}.")
