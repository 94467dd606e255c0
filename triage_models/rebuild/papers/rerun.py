"""Learners beside the shipped design: each is taught and tested on the same patients."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn import metrics

from triage_models.clinical.arrays import Mask, Values, known
from triage_models.evaluation.evidence import stage_figures
from triage_models.evaluation.hold_out import HeldOut, HoldOut, Report, stages_of
from triage_models.evaluation.metrics import Statistic, auroc, macro_auroc
from triage_models.evaluation.performance import STAGES, discrimination, resampled_unit
from triage_models.evaluation.study import Study
from triage_models.evaluation.tally import resampled
from triage_models.fitting.sample import Sample
from triage_models.inference.paper_comparison import LearnerComparison, LearnerResult
from triage_models.rebuild.papers.learners import Contender, Split

SHIPPED = "This model"


@dataclass(frozen=True)
class Rerun:
    study: Study
    hold_out: HoldOut
    report: Report
    contenders: Mapping[str, Contender]
    radar: bool = False

    @cached_property
    def held_out(self) -> HeldOut:
        return self.hold_out.run(self.study.design, self.study.sample)

    @property
    def _stages(self) -> list[str]:
        return [name for name, _ in self.study.design.calculator.stages] if self.report.outcome == STAGES else []

    def _labels(self, sample: Sample) -> Values:
        if self._stages:
            return stages_of(self.study.design.calculator, sample.labels)
        return sample.labels[self.report.outcome]

    @cached_property
    def scores(self) -> dict[str, Values]:
        """By learner, for the held-out patients."""
        risks = self.held_out.predict(self.report.view(self.held_out.sample))
        shipped = (
            np.column_stack([risks[name] for name in self._stages]) if self._stages else risks[self.report.outcome]
        )
        scores = {SHIPPED: shipped} | {name: np.empty_like(shipped) for name in self.contenders}
        everyone, tested = self.study.sample, self.held_out.sample
        for fold, set_aside in enumerate(self.hold_out.folds(everyone)):
            taught, rows = everyone.take(~set_aside & known(self._labels(everyone))), tested.where("fold", fold)
            split = Split(
                self.study.design.calculator, taught.patients, self._labels(taught), tested.patients.take(rows)
            )
            for name, contender in self.contenders.items():
                scores[name][rows] = contender(split)
        return scores

    def compared(self, part: str = "", among: Mask | bool = True) -> LearnerComparison:
        """Of all the held-out patients, or of the named part of them."""
        labels = self._labels(self.held_out.sample)
        rows = known(labels) & among
        labels, groups, size = labels[rows], self.held_out.groups_of(rows), int(rows.sum())
        shipped = _area(labels, self.scores[SHIPPED][rows])
        learners = []
        for name, everyones in self.scores.items():
            scores = everyones[rows]
            area = _area(labels, scores)
            # A learner taught on balanced classes alarms at one half. For true risks that is the outcome's rate.
            alarms_from = labels.mean() if name == SHIPPED else 0.5
            learners.append(
                LearnerResult(
                    name=name,
                    auroc=discrimination(labels, scores, groups),
                    lead=None if name == SHIPPED else resampled(_difference(area, shipped), size, groups),
                    measures=_radar(labels, scores, alarms_from) if self.radar else {},
                    stages=stage_figures(labels, dict(zip(self._stages, scores.T, strict=True)), groups)
                    if self._stages
                    else (),
                )
            )
        return LearnerComparison(
            setting=self.study.design.setting.name,
            hold_out=", ".join(filter(None, (self.hold_out.name, self.report.variant, part))),
            outcome=self.report.outcome,
            patients=size,
            events=int((labels == labels.max()).sum()),
            resampled=resampled_unit(groups),
            learners=tuple(learners),
        )


def _area(labels: Values, scores: Values) -> Statistic:
    return auroc(labels, scores) if scores.ndim == 1 else macro_auroc(labels, scores)


def _difference(one: Statistic, other: Statistic) -> Statistic:
    return lambda weights: one(weights) - other(weights)


def _radar(labels: Values, risks: Values, alarms_from: float) -> dict[str, float]:
    alarms = (risks >= alarms_from).astype(float)
    measures = {
        "AUROC": metrics.roc_auc_score(labels, risks),
        "Balanced accuracy": metrics.balanced_accuracy_score(labels, alarms),
        "Sensitivity": metrics.recall_score(labels, alarms),
        "Specificity": metrics.recall_score(labels, alarms, pos_label=0),
        "Precision": metrics.precision_score(labels, alarms),
        "F1": metrics.f1_score(labels, alarms),
        "MCC": metrics.matthews_corrcoef(labels, alarms),
        "Kappa": metrics.cohen_kappa_score(labels, alarms),
    }
    return {name: round(value, 3) for name, value in measures.items()}
