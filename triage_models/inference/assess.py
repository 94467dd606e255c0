"""From one patient to an Assessment."""

from collections.abc import Mapping

import numpy as np

from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import Patient, read_patient
from triage_models.clinical.scores import ScoreResult, all_scores
from triage_models.errors import IncompleteError, InputError
from triage_models.inference.assessment import Assessment, Companion, Stage
from triage_models.inference.estimates import bar_labels, estimate, sentence
from triage_models.inference.library import ModelsDir, load_model
from triage_models.inference.model import FittedSetting, Model
from triage_models.inference.notes import notes_for
from triage_models.inference.prediction import BANDS, Prediction


def assess(calculator: str, /, *, models: ModelsDir = None, **inputs: object) -> Assessment:
    """Assess one patient. `models` is a folder of a hospital's own models, which replace the shipped ones they name.

    >>> result = assess("trauma", age=67, sex="male", sbp=84, gcs=9, icd10="S06.5, S22.4")
    >>> result.red_flags[:2]
    ['Not alert', 'SBP under 90']
    """
    return assess_patient(load_model(calculator, models), read_patient(inputs))


def classic_scores(**inputs: object) -> dict[str, ScoreResult]:
    """Every classic score, by name. One with a blank input has no `value`, only `low` and `high`.

    >>> round(classic_scores(pulse=118, sbp=84)["shock_index"].value, 2)
    1.4
    """
    patient = read_patient(inputs)
    patient.raise_errors()
    ratios = _scoring(load_model("trauma"), patient).card.survival_ratios if "icd10" in patient.values else {}
    return {name: score.result(patient.columns) for name, score in all_scores(ratios).items()}


def scores_of(model: Model, patient: Patient) -> dict[str, ScoreResult]:
    return {score.name: score.result(patient.columns) for score in _scoring(model, patient).scores}


def _scoring(model: Model, patient: Patient) -> FittedSetting:
    """The setting whose cohort gives ICISS its ratios."""
    fitted = _setting_of(model, patient)
    return fitted.backstop if fitted.backstop and fitted.beyond_its_cohort(patient.columns)[0] else fitted


def _setting_of(model: Model, patient: Patient) -> FittedSetting:
    chosen = str(patient.values.get("setting"))
    return model.settings.get(chosen) or model.settings[model.calculator.settings[0].name]


def assess_patient(model: Model, patient: Patient) -> Assessment:
    """Raises InputError for a bad value or a patient outside the population, and IncompleteError for too little."""
    patient.raise_errors()
    fitted = _setting_of(model, patient)
    prediction = Prediction(fitted, patient.columns, explain=True)
    for refusal in prediction.refusals:
        kind = IncompleteError if refusal.incomplete else InputError
        raise kind(refusal.reason, *refusal.fields, red_flags=patient.red_flags)

    labels = bar_labels(fitted, patient)
    outcomes = {name: estimate(fitted, patient, labels, name, risks) for name, risks in prediction.outcomes.items()}
    band = BANDS[prediction.bands([np.array([bool(patient.red_flags)])]).item()]
    scores = scores_of(model, patient)
    classes = {stage: share.item() for stage, share in prediction.classes.items()}
    notes = list(notes_for(patient, prediction, band, scores))
    stage = _stage(prediction, classes, {name: each.decided_by for name, each in outcomes.items()}) if classes else None
    if stage and stage.shares != classes and model.calculator.stages_merged_when:
        notes.append(model.calculator.stages_merged_when.name)
    if companion := _companion(model, prediction):
        notes.insert(0, f"{companion.reason} {companion.sentence}")
    return Assessment(
        calculator=model.calculator.name,
        setting=fitted.declared.name,
        population=fitted.declared.population,
        outcome=fitted.declared.headline,
        outcomes=outcomes,
        band=band,
        thresholds=(prediction.headline.card.low_below, prediction.headline.card.high_from),
        provisional=bool(prediction.provisional_reasons),
        red_flags=list(patient.red_flags),
        notes=notes,
        classes=classes or None,
        stage=stage,
        companion=companion,
        scores=scores,
        inputs={
            name: value if isinstance(value, float | bool | str) else VARIABLES[name].show(value)
            for name, value in patient.values.items()
        },
        unused=[name for name in patient.values if name not in model.used_inputs],
        caveat=model.calculator.caveat,
        statement=model.card.statement,
        model=model.name,
        model_version=model.folder.version,
    )


def _stage(prediction: Prediction, classes: dict[str, float], findings: Mapping[str, list[str]]) -> Stage:
    calculator = prediction.fitted.calculator
    for stage, outcome in reversed(calculator.stages):
        if outcome and findings[outcome]:
            return Stage(stage, findings[outcome], classes)
    (mildest, first), (next_mildest, second), *worse = classes.items()
    unknown = [
        VARIABLES[name].label for name in prediction.fitted.declared.key_inputs if not prediction.view.known(name)[0]
    ]
    if calculator.stages_merged_when and calculator.stages_merged_when(prediction.patients)[0]:
        mildest = f"{mildest} or {next_mildest}"
        classes = {mildest: first + second, **dict(worse)}
    # Without the findings that define the severe stage, a milder one cannot be claimed.
    if unknown:
        return Stage("not known", [f"{label} is blank" for label in unknown], classes)
    return Stage(mildest, ["No finding of a worse stage is entered"], classes)


def _companion(model: Model, prediction: Prediction) -> Companion | None:
    if not prediction.fitted.declared.beside:
        return None
    name, rule = prediction.fitted.declared.beside
    if not prediction.patients.meeting([rule]):
        return None
    other = Prediction(model.settings[name], prediction.patients, headline_only=True)
    if other.refusals:
        return None
    risk = other.headline.risk.item()
    return Companion(name, rule.name, sentence(other.fitted, other.fitted.declared.headline, risk), risk)
