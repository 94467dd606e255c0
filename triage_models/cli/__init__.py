"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import typer

from triage_models.cli import assess, batch, cards, compare, inputs, rebuild, serve, site
from triage_models.cli.terminal import Commands

app = typer.Typer(
    cls=Commands,
    help="Five published emergency triage models, refitted on open cohorts. Not a medical device.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Rich tracebacks can print local variables, which hold patients.
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(assess.assess)
app.command()(batch.batch)
app.command()(inputs.inputs)
app.command()(site.validate)
app.command()(site.recalibrate)
app.command()(site.fit)
app.command()(site.sample)
app.command()(rebuild.rebuild)
app.command()(compare.compare)
app.command()(cards.cards)
