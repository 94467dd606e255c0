"""Updating one setting: old against new on patients who were set aside, and then the fit on everyone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from triage_models.clinical.arrays import Mask
from triage_models.evaluation.evidence import dependences, stages_in
from triage_models.evaluation.hold_out import HeldOut, HoldOut
from triage_models.evaluation.study import documented
from triage_models.fitting.learner import SEED
from triage_models.fitting.sample import Sample
from triage_models.inference.evidence import SettingEvidence
from triage_models.inference.fitted import FittedOutcome
from triage_models.inference.model import Model
from triage_models.local.designs import Recalibration, Refit
from triage_models.local.judging import MOST_EXPLAINED, labels_at_risk, local_evidence, local_outcomes
from triage_models.local.repeats import NO_ID
from triage_models.local.verdict import rarer
from triage_models.reports.validation.results import Change

FROM_SCRATCH = "refitted from scratch"
QUARTERS = 4
EVENTS_FOR_ONE_QUARTER = 2000
"""With this many, one quarter shows as much as taking turns would, in far less time."""


@dataclass(frozen=True)
class Update:
    """Of the changed outcomes only."""

    outcomes: dict[str, FittedOutcome]
    evidence: SettingEvidence
    changes: tuple[Change, ...]
    followers: dict[str, FittedOutcome]
    """Stages that the table lacks, moved with the headline."""


def update(design: Recalibration | Refit, in_use: Model, sample: Sample, site: str, when: str) -> Update:
    setting, labels = design.setting, labels_at_risk(design.base, sample)
    held_out, new = _held_out(design, sample, site), design.fit(sample)
    as_it_was = replace(held_out, fits=[in_use.settings[setting.name]])
    outcomes, found, changes = {}, [], []
    for name in design.outcomes:
        before, after = local_evidence(as_it_was, name), local_evidence(held_out, name)
        assert before and after
        old, fitted = design.base.outcomes[name], new.outcomes[name]
        method = _method(design, old, fitted)
        if method == FROM_SCRATCH:
            fitted_on, tested_before = f"patients at {site}{when}", set()
        else:
            how = "recalibrated" if method.startswith("recalibrated") else "refitted"
            fitted_on = f"{old.card.training.fitted_on}, then {how} on {sample.size:,} patients at {site}{when}"
            tested_before = {*old.inputs} - {*old.card.training.untested}
        fitted = documented(name, fitted, [held_out], [after.performance], fitted_on)
        untested = tuple(each for each in fitted.card.training.untested if each not in tested_before)
        outcomes[name] = fitted.with_training(untested=untested)
        found.append(after)
        changes.append(
            Change(
                setting=setting.name,
                outcome=name,
                label=setting.outcome(name).label,
                method=method,
                patients=len(labels[name]),
                events=int(labels[name].sum()),
                old=before.performance,
                new=after.performance,
            )
        )
    inputs = dependences(new, sample.patients, MOST_EXPLAINED)
    evidence = SettingEvidence(
        hold_outs=tuple(found), stages=stages_in(held_out), inputs={name: inputs[name] for name in design.outcomes}
    )
    followers = {name: design.following(name, new.headline, sample) for name in _stages_left_behind(design, in_use)}
    return Update(outcomes, evidence, tuple(changes), followers)


def _stages_left_behind(design: Recalibration | Refit, in_use: Model) -> list[str]:
    """A stage that stayed at the shipped level would be overtaken by a local headline, and have no share left."""
    if design.setting.headline not in design.outcomes:
        return []
    own = local_outcomes(in_use, design.setting.name)
    tested_here = {*design.outcomes, *(name for name, each in own.items() if each.card.performance)}
    return [name for _, name in design.calculator.stages if name and name not in tested_here]


def _held_out(design: Recalibration | Refit, sample: Sample, site: str) -> HeldOut:
    labels = labels_at_risk(design.base, sample)
    folds = list(_quarters(sample.labels[design.outcomes[0]] == 1, sample.context["patient"].to_numpy()))
    if min(rarer(int(labels[name].sum()), len(labels[name])) for name in design.outcomes) >= EVENTS_FOR_ONE_QUARTER:
        return HoldOut(f"{site}, a random quarter", lambda _: folds[:1]).run(design, sample)
    return HoldOut(f"{site}, a quarter out at a time", lambda _: folds).run(design, sample)


def _quarters(events: Mask, ids: NDArray[np.intp]) -> Iterator[Mask]:
    """With the events spread evenly, and all the visits of one patient in the same quarter."""
    _, patient = np.unique(np.where(ids == NO_ID, -1 - np.arange(len(ids)), ids), return_inverse=True)
    had_event = np.bincount(patient, events) > 0
    order = np.lexsort((np.random.default_rng(SEED).random(len(had_event)), had_event))
    quarter = (np.argsort(order) % QUARTERS)[patient]
    return (quarter == each for each in range(QUARTERS))


def _method(design: Recalibration | Refit, old: FittedOutcome, new: FittedOutcome) -> str:
    # A fit too may only have recalibrated an outcome. Then nothing was trained.
    if new.card.training is old.card.training:
        return f"recalibrated ({'intercept only' if new.card.slope == old.card.slope else 'intercept and slope'})"
    return FROM_SCRATCH if isinstance(design, Refit) and design.from_scratch else "refitted from the shipped model"
