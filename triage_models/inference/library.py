"""Which model answers: the shipped one, unless a hospital's own folder names that calculator."""

import os
from functools import cache, lru_cache
from pathlib import Path

from triage_models.calculators import calculator_named
from triage_models.errors import ModelError
from triage_models.inference.folder import CARD, Folder
from triage_models.inference.model import Model
from triage_models.paths import SHIPPED_MODELS

ModelsDir = str | os.PathLike[str] | None


def load_model(calculator: str, models: ModelsDir = None) -> Model:
    name = calculator_named(calculator).name
    site = site_models(models) if models is not None else {}
    return site.get(name) or _shipped(name)


def site_models(models: str | os.PathLike[str]) -> dict[str, Model]:
    """Every model in one model folder, or in a folder of them. One that cannot be read is an error, never passed over."""
    root = Path(models).absolute()
    if not root.is_dir():
        raise ModelError(f"There is no folder of models at {root}.")
    is_one = (root / CARD).exists() or any(root.glob("*.ubj"))
    paths = [root] if is_one else sorted(path for path in root.iterdir() if path.is_dir() and path.name[0] != ".")
    if not paths:
        raise ModelError(f"{root} holds no model folder. `triage-models fit` and `recalibrate` make them.")
    found: dict[str, Model] = {}
    for path in paths:
        card = path / CARD
        model = _site(path, card.stat().st_mtime_ns if card.exists() else 0)
        if found.setdefault(model.calculator.name, model) is not model:
            raise ModelError(f"{root} holds two models for {model.calculator.name}. Keep one.")
    return found


@cache
def _shipped(name: str) -> Model:
    return Model(Folder.read(SHIPPED_MODELS / name))


@lru_cache(maxsize=16)
def _site(path: Path, written_at: int) -> Model:
    """`written_at` is in the key so that a folder made again in the same place is read again."""
    return Model(Folder.read(path))
