"""`triage-models compare`."""

from typing import Annotated

import typer

from triage_models.cli.extras import require_rebuild_extra
from triage_models.cli.options import Cohorts
from triage_models.cli.terminal import say


def compare(
    cohorts: Cohorts,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="CALCULATOR", help="Rerun this one. May be repeated.")
    ] = None,
) -> None:
    """Rerun each paper's own comparison of learners on the open cohorts."""
    require_rebuild_extra()
    from triage_models.calculators import CALCULATORS, calculator_named
    from triage_models.inference.paper_comparison import COMPARISONS
    from triage_models.rebuild.papers import compare

    names = [calculator_named(name).name for name in only or CALCULATORS]
    compare(cohorts, COMPARISONS, names, lambda name: say(f"Comparing the learners for {name}...", aside=True))
    say(f"Wrote {COMPARISONS}.")
