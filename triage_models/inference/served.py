"""The models that this server answers with. They are chosen once, on the operator's command line."""

import os
from functools import cache

from triage_models.inference.library import load_model, site_models
from triage_models.inference.model import Model
from triage_models.paths import MODELS_VARIABLE


@cache
def served_site_models() -> dict[str, Model]:
    """Call at start-up, so that a damaged folder stops the start."""
    folder = os.environ.get(MODELS_VARIABLE)
    return site_models(folder) if folder else {}


def served_model(calculator: str) -> Model:
    return served_site_models().get(calculator) or load_model(calculator)
