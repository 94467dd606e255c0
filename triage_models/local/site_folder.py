"""A site model's folder: where it goes, and a card that says which parts are local and which are still as shipped."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path

from triage_models.calculators.declaration import Calculator
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.variables import quoted
from triage_models.errors import InputError, ModelError
from triage_models.fitting.packing import folder_of
from triage_models.inference.card import Schema
from triage_models.inference.evidence import Evidence, SettingEvidence, read_evidence
from triage_models.inference.fitted import FittedSetting
from triage_models.inference.folder import Folder, check_writable
from triage_models.inference.format_1 import CHANGES
from triage_models.inference.library import load_model, model_folders
from triage_models.inference.model import Model
from triage_models.local.updating import FROM_SCRATCH, Update
from triage_models.paths import SHIPPED_MODELS
from triage_models.reports.validation.results import Change
from triage_models.reports.validation.sentences import part_name, setting_name
from triage_models.wording import listed

# The name is shown with every result, in pages, notes and other programs' Markdown.
_NOT_IN_A_NAME = re.compile(r"[^\w .,'’&-]")
_LONGEST_NAME = 60


class Changes(Schema):
    """All that made a folder local, from the earliest."""

    changes: tuple[Change, ...] = ()


def site_name(given: str | None, output: Path) -> str:
    if given is None:
        return _NOT_IN_A_NAME.sub("", output.resolve().name).strip()[:_LONGEST_NAME] or "this site"
    if _NOT_IN_A_NAME.search(given) or not 0 < len(given.strip()) <= _LONGEST_NAME:
        raise InputError(
            f"The site's name, {quoted(given)}, must be 1 to {_LONGEST_NAME} letters, digits, spaces or . , ' & -"
        )
    return given.strip()


def destination(output: Path, calculator: str, *, replace: bool) -> Path:
    """Where the model goes so that `--models output` finds it, and no other for this calculator."""
    if output.resolve().is_relative_to(SHIPPED_MODELS.resolve()):
        raise ModelError(f"{output} holds the shipped models. Choose another folder.")
    if output.exists() and not output.is_dir():
        raise ModelError(f"{output} is a file. Choose a folder for the model.")
    path = output / calculator
    for each in model_folders(output) if output.exists() else ():
        holds = calculator if each == path else Folder.read(each).card.calculator
        if holds == calculator:
            path = each
        elif each == output:
            raise ModelError(f"{output} is the folder of a {holds} model. Choose the folder above it, or another.")
    check_writable(path, replace=replace)
    return path


def site_folder(in_use: Model, start: Model, updates: Mapping[str, Update], site: str) -> tuple[Folder, list[str]]:
    """The folder, and what there is to say of its parts. The other local outcomes of `in_use` are kept."""
    calculator, shipped = in_use.calculator, load_model(in_use.calculator.name)
    stored_as = partial(_stored_as, calculator)
    local, evidence = {}, {}
    if in_use.shipped:
        local = {stored_as(name): dict(outcomes) for name, outcomes in in_use.own.items()}
        evidence = {stored_as(name): each for name, each in read_evidence(in_use.folder.files).settings.items()}
    changes = list(Changes.model_validate_json(in_use.folder.files.get(CHANGES, b"{}")).changes)
    for name, update in updates.items():
        key = stored_as(name)
        local[key] = local.get(key, {}) | update.followers | update.outcomes
        evidence[key] = evidence.get(key, SettingEvidence()).updated(update.evidence, update.outcomes)
        if start is not in_use:
            changes = [
                each for each in changes if stored_as(each.setting) != key or each.outcome not in update.outcomes
            ]
        changes += update.changes
    still_shipped = list(_still_shipped(calculator, local))
    notes = [f"Still as shipped: {'; '.join(still_shipped)}."] if still_shipped else []
    notes += (note for name, each in updates.items() for note in _notes(start.settings[name], each))
    # An outcome that was fitted from scratch owes nothing to the shipped model, even if it was recalibrated since.
    own = {(stored_as(each.setting), each.outcome) for each in changes if each.method == FROM_SCRATCH}
    inherits = any((stored_as(each.setting), each.outcome) not in own for each in changes)
    inherits |= any(each.followers for each in updates.values())
    folder = folder_of(
        calculator.name,
        local,
        cohorts=shipped.card.cohorts if inherits else (),
        limits=(
            *(
                f"{part_name(calculator, each.setting, each.label)}: {each.method}, on {each.patients:,} local "
                f"patients, {each.events:,} with the outcome."
                for each in changes
            ),
            *notes,
            "Local figures come from patients set aside at random, so they do not show how the model ages.",
            *(f"Of the shipped model: {limit}" for limit in shipped.card.limits if inherits),
        ),
        aggregates={
            **Evidence(settings=evidence).files(),
            CHANGES: Changes(changes=tuple(changes)).model_dump_json().encode(),
        },
        site=site,
    )
    return folder, notes


def _stored_as(calculator: Calculator, setting: str) -> str:
    """Where settings differ only in their level, a site has one."""
    return "all" if calculator.site_population else setting


def _still_shipped(calculator: Calculator, local: Mapping[str, Collection[str]]) -> Iterator[str]:
    for setting in calculator.settings[:1] if calculator.site_population else calculator.settings:
        own = local.get(_stored_as(calculator, setting.name), ())
        if not own:
            yield f"the {setting_name(calculator, setting.name)}"
            continue
        for outcome in setting.outcomes:
            if outcome.name not in own:
                label = part_name(calculator, setting.name, f"“{outcome.label}”")
                yield f"{label}, which is on the gauge" if outcome.name == setting.headline else label


def _notes(old: FittedSetting, update: Update) -> Iterator[str]:
    learned = dict.fromkeys(name for each in update.outcomes.values() for name in each.card.training.learned)
    before = {name for each in old.outcomes.values() for name in each.card.training.learned}
    before |= {term.input for each in old.outcomes.values() for term in each.terms if not term.source}
    if gained := [VARIABLES[name].label for name in learned if name not in before]:
        yield f"Newly learned: {listed(gained)}."
    kept = {term.input for each in update.outcomes.values() for term in each.card.borrowed if term.source}
    borrowed = (term for name in update.outcomes for term in old.outcomes[name].card.borrowed if term.source)
    for name, source in {term.input: term.source for term in borrowed if term.input != old.calculator.chooser}.items():
        state = f"is still the one from {source}" if name in kept else f"from {source} is no longer added"
        yield f"The effect of {VARIABLES[name].label} {state}."
    if update.followers:
        labels = listed([f"“{old.declared.outcome(name).label}”" for name in update.followers])
        yield f"Moved as far as the figure on the gauge, and not tested on these patients: {labels}."
    elif update.outcomes.keys() != old.outcomes.keys():
        yield (
            f"Outcomes are kept in order around “{old.declared.outcome(old.declared.headline).label}”: a wider one is "
            "never put under it, nor a narrower one over it. That can hold a risk away from its own calibration."
        )
