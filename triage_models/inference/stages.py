"""The stage that one patient's findings already show, for a calculator with stages."""

from collections.abc import Mapping

from triage_models.clinical.catalogue import VARIABLES
from triage_models.inference.assessment import Estimate, Stage
from triage_models.inference.prediction import Prediction
from triage_models.wording import listed


def stage_now(prediction: Prediction, outcomes: Mapping[str, Estimate]) -> Stage:
    """The worst stage that a finding shows. It is only a least stage while a blank could hide a worse one."""
    calculator, setting, patient = prediction.fitted.calculator, prediction.fitted.declared, prediction.patients
    reached = [place for place, (_, name) in enumerate(calculator.stages) if not name or outcomes[name].decided_by]
    (stage, outcome), *worse = calculator.stages[reached[-1] :]
    findings, words = outcomes[outcome].decided_by if outcome else [], calculator.stage_words.get(stage, stage)
    blanks = {
        other: [VARIABLES[each].label for each in setting.outcome(name).ruled_out_by if not patient.known(each)[0]]
        for other, name in worse
        if name
    }
    doubts = [rule.name for rule in patient.meeting(setting.provisional_when)] if worse else []
    unentered = list(dict.fromkeys(label for labels in blanks.values() for label in labels))
    reasons = [*findings, *doubts, *([f"{listed(unentered)} not entered"] if unentered else [])]
    if not (doubts or unentered):
        return Stage(stage, words, findings or ["No finding of a worse stage is entered"])
    if findings:
        return Stage(f"at least {stage}", f"at least {words}", reasons)
    may_be_worst = doubts or blanks[worse[-1][0]]
    now = "not known" if may_be_worst else " or ".join([stage, *(other for other in blanks if blanks[other])])
    return Stage(now, now, reasons)
