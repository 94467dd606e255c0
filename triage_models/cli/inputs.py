"""`triage-models inputs`, which also writes docs/inputs.md."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from triage_models.cli.options import Models
from triage_models.cli.terminal import say

if TYPE_CHECKING:
    from triage_models.clinical.variables import Variable

INTRODUCTION = """\
# Inputs

Made by `triage-models inputs --markdown > docs/inputs.md`. `triage-models inputs CALCULATOR` lists those that one
calculator uses.

An input answers to its name, its label and its other names, in any letter case. `bp` takes both pressures, as `120/80`.
A bare number is in the unit under Values; text may carry another, as in `101.3 F`. The ranges are what a human body can
show, not what is normal.

| Name | Label | Values | Other units | Other names and LOINC codes |
|---|---|---|---|---|"""


def inputs(
    calculator: Annotated[str | None, typer.Argument(metavar="[CALCULATOR]", help="List only its inputs.")] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a Markdown page.")] = False,
    models: Models = None,
) -> None:
    """List the inputs, with their units, ranges and other names."""
    from triage_models.clinical.catalogue import VARIABLES

    variables = list(VARIABLES.values())
    if calculator is not None:
        from triage_models.inference.library import load_model

        used = load_model(calculator, models).used_inputs
        variables = [variable for variable in variables if variable.name in used]
    for line in _page(variables) if markdown else _listing(variables):
        say(line)


def _facts(variable: "Variable") -> tuple[str, str, str]:
    """Its values, other units and other names."""
    from triage_models.clinical.variables import Choice, Number

    values, units = "text", ""
    if isinstance(variable, Number):
        values, units = variable.allowed(variable.units[0]), ", ".join(unit.symbol for unit in variable.units[1:])
    elif isinstance(variable, Choice):
        values = ", ".join(each.value if isinstance(each.value, str) else each.label for each in variable.options)
    return ". ".join(filter(None, (values, variable.hint))), units, ", ".join((*variable.aliases, *variable.loinc))


def _page(variables: Iterable["Variable"]) -> Iterator[str]:
    yield from INTRODUCTION.splitlines()
    for variable in variables:
        yield f"| `{variable.name}` | {variable.label} | {' | '.join(_facts(variable))} |"


def _listing(variables: Iterable["Variable"]) -> Iterator[str]:
    for variable in variables:
        yield f"{variable.name} ({variable.label})"
        for title, fact in zip(("", "Other units: ", "Other names: "), _facts(variable), strict=True):
            if fact:
                yield from textwrap.wrap(title + fact, 100, initial_indent="    ", subsequent_indent="      ")
