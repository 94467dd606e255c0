"""How commands speak: plain text, results on standard output, and all else on standard error."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from triage_models.errors import InputError, ModelError

REFUSED = 2


def say(line: str = "", *, aside: bool = False) -> None:
    """Print one line. A user's text in it can neither break the line nor steer the terminal."""
    print("".join(sign if sign.isprintable() else " " for sign in line), file=sys.stderr if aside else sys.stdout)


class Commands(TyperGroup):
    """Turns each error that a user can mend into one line, for every command."""

    def main(self, *args: Any, **options: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Not every console can show °, µ or ⁹.
            sys.stdout.reconfigure(errors="replace")
        return super().main(*args, **options)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, ModelError) as error:
            say(f"Error: {error}", aside=True)
        except (KeyboardInterrupt, SystemExit):
            # An earlier run's file may still stand under the same name, and pass for this one's.
            say("Stopped before the end. Any output is incomplete, or from an earlier run.", aside=True)
            raise
        except BrokenPipeError:
            # Typer ends quietly when the reader, such as `head`, has had enough.
            raise
        except OSError as error:
            say(": ".join(map(str, filter(None, ("Error", error.filename, error.strerror or error)))), aside=True)
        raise typer.Exit(REFUSED)
