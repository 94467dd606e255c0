"""`triage-models serve`."""

import os
import sys
from typing import Annotated

import typer

from triage_models.cli.options import Models
from triage_models.paths import APP_ROOT, MODELS_VARIABLE


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="P", min=1, max=65535, help="The port to listen on.")] = 8501,
    models: Models = None,
) -> None:
    """Run the web app and the HTTP API."""
    # Only this command line chooses the models, never a variable left over in the shell.
    environment = {name: value for name, value in os.environ.items() if name != MODELS_VARIABLE}
    if models is not None:
        from triage_models.inference.library import site_models

        site_models(models)
        environment[MODELS_VARIABLE] = str(models.absolute())
    # -P keeps the current folder off the import path, where a stray streamlit.py would be run instead.
    streamlit = [sys.executable, "-P", "-m", "streamlit", "run", str(APP_ROOT / "streamlit_app.py")]
    # Streamlit takes this process over, so that stopping the command stops the server.
    os.execve(sys.executable, [*streamlit, f"--server.address={host}", f"--server.port={port}"], environment)
