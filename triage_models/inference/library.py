"""Which model answers: the shipped one, unless a hospital's own folder names that calculator."""

import os
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from triage_models.calculators import CALCULATORS, calculator_named
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import Number, Text
from triage_models.errors import ModelError
from triage_models.inference.evidence import EVIDENCE, read_evidence
from triage_models.inference.features import directions
from triage_models.inference.folder import CARD, Folder, damaged
from triage_models.inference.model import Model
from triage_models.paths import SHIPPED_MODELS

ModelsDir = str | os.PathLike[str] | None


def load_model(calculator: str, models: ModelsDir = None) -> Model:
    name = calculator_named(calculator).name
    site = site_models(models) if models is not None else {}
    return site.get(name) or _shipped(name)


def site_models(models: str | os.PathLike[str]) -> dict[str, Model]:
    """Every model in one model folder, or in a folder of them. An unreadable one is an error, never passed over."""
    root = Path(models).absolute()
    if not root.is_dir():
        raise ModelError(f"There is no folder of models at {root}.")
    if not (paths := model_folders(root)):
        raise ModelError(f"{root} holds no model folder. `triage-models fit` and `recalibrate` make them.")
    found: dict[str, Model] = {}
    for path in paths:
        stamps = tuple((file.name, file.lstat().st_mtime_ns, file.lstat().st_size) for file in path.iterdir())
        model = _site(path, stamps)
        if found.setdefault(model.calculator.name, model) is not model:
            raise ModelError(f"{root} holds two models for {model.calculator.name}. Keep one.")
    return found


def model_folders(root: Path) -> list[Path]:
    """The root itself, or those in it. Any trace of a model counts, so that a damaged one is not passed over."""
    inside = sorted(path for path in root.iterdir() if path.is_dir() and path.name[0] != ".")
    named = (path for path in inside if path.name in CALCULATORS or _has_model_files(path))
    return [root, *named] if _has_model_files(root) else list(named)


def _has_model_files(path: Path) -> bool:
    return (path / CARD).exists() or any(path.glob("*.ubj"))


@cache
def _shipped(name: str) -> Model:
    return Model(Folder.read(SHIPPED_MODELS / name))


@lru_cache(maxsize=16)
def _site(path: Path, stamps: object) -> Model:
    """`stamps` is in the key so that a folder whose files have changed is read again."""
    folder = Folder.read(path)
    if misfit := next(_misfits(folder), None):
        raise ModelError(f"The model folder {path} does not suit this release: {misfit}. Make it again, or upgrade.")
    try:
        read_evidence(folder)
    except ValueError:
        raise damaged(path, f"{EVIDENCE} is not whole") from None
    model = Model(folder)
    for fitted in model.settings.values():
        for outcome, trees in fitted.trees.items():
            name = fitted.card.outcomes[outcome].booster
            try:
                features = trees.booster().num_features()
            except ValueError:
                raise damaged(path, f"{name} is not a booster that this XGBoost reads") from None
            if features != len(fitted.card.features):
                raise damaged(path, f"{name} does not have the features that {CARD} lists")
    return model


def _misfits(folder: Folder) -> Iterator[str]:
    """What a card says that its calculator or its folder does not bear out."""
    if not (calculator := CALCULATORS.get(folder.card.calculator)):
        yield f"it is for an unknown calculator, {folder.card.calculator}"
        return
    if set(folder.card.settings) != {setting.name for setting in calculator.settings}:
        yield f"its settings are not those of {calculator.name}"
        return
    numbers = [name for name in calculator.inputs if isinstance(VARIABLES[name], Number)]
    for setting in calculator.settings:
        card = folder.card.settings[setting.name]
        inputs = (*card.learned, *card.not_learned, *card.untested, *card.blank_shares, *card.weights)
        unknown = {*card.features} - {*directions(calculator.inputs)} | {*inputs} - {*calculator.inputs}
        unknown |= {*card.ranges, *card.quartiles, *(term.input for term in card.borrowed)} - {*numbers}
        if unknown:
            yield f"it names inputs that {calculator.name} does not have: {', '.join(sorted(unknown))}"
            return
        if any(isinstance(VARIABLES[name], Text) and name not in card.weights for name in card.learned):
            yield "it lacks the weights of its injuries or complaints"
        if any(not term.values or len(term.values) != len(term.log_odds) for term in card.borrowed):
            yield "a borrowed effect is incomplete"
        if set(card.outcomes) != {outcome.name for outcome in setting.outcomes}:
            yield f"its outcomes are not those of {calculator.name}"
        for name, outcome in card.outcomes.items():
            if outcome.booster not in folder.files or not folder.files[outcome.booster]:
                yield f"it names a file that it does not hold, {outcome.booster}"
            if outcome.slope <= 0:
                yield f"its slope for {name} is not positive, so a sicker patient would get a lower risk"
