"""The sections of the Evidence page."""

from collections.abc import Callable

import streamlit as st

from triage_models.charts import evidence_curves, evidence_inputs, evidence_learners
from triage_models.clinical.catalogue import VARIABLES
from triage_models.inference.evidence import OutcomeEvidence
from triage_models.inference.paper_comparison import read_comparison
from triage_models.reports.markdown import as_text
from triage_models.reports.model_card import sentences, tables
from triage_models.ui.evidence.parts import Subject, choose, show

_SPELT_OUT = {
    "NHAMCS": "NHAMCS is a national sample of visits to US emergency departments.",
    "TITCO": "TITCO is a registry of four Indian trauma centres.",
    "DIVINE": "DIVINE is a study of adults admitted with COVID-19 in Catalonia.",
    "at a time": "“Out at a time” means that each part was scored by a model that had learned from the other parts.",
    "GAP": "GAP is a trauma score from the GCS, age and systolic pressure.",
    "4C": "4C is the ISARIC mortality score for COVID-19.",
}


def sections_of(subject: Subject) -> dict[str, Callable[[Subject], None]]:
    """Those that this model has the evidence for. The paper's learners were rerun beside the shipped design only."""
    evidence = subject.evidence
    sections = {
        "Summary": (_summary, True),
        "Ranking": (_ranking, evidence.hold_outs),
        "Calibration": (_calibration, evidence.hold_outs),
        "Subgroups": (_subgroups, evidence.hold_outs),
        "Triage floor": (_floor, evidence.floors),
        "Stages": (_stages, evidence.stages),
        "Inputs": (_inputs, any(evidence.inputs.values())),
        "The paper": (_paper, True),
        "Other methods": (_learners, not subject.model.card.site),
        "Limits": (_limits, True),
    }
    return {name: section for name, (section, has_content) in sections.items() if has_content}


def _choose_outcome(subject: Subject, available: list[str]) -> str:
    setting = subject.fitted.declared
    ordered = sorted(available, key=lambda name: name != setting.headline)
    by_label = {tables.outcome_label(setting, name): name for name in ordered}
    return by_label[choose("Outcome", by_label)]


def _choose_hold_out(subject: Subject) -> OutcomeEvidence:
    outcome = _choose_outcome(subject, [each.performance.outcome for each in subject.evidence.hold_outs])
    by_name = {each.performance.hold_out: each for each in subject.evidence.of(outcome)}
    return by_name[choose("Tested on", by_name)]


def _summary(subject: Subject) -> None:
    with st.container(border=True):
        said = sentences.three_sentences(subject.fitted)
        st.markdown("\n\n".join(f"**{heading}.** {as_text(sentence)}" for heading, sentence in said.items()))
    if figures := tables.performance_table(subject.fitted):
        st.markdown(figures)
        st.caption(sentences.READING_THE_FIGURES)
        st.caption(" ".join(meaning for name, meaning in _SPELT_OUT.items() if name in figures))


def _ranking(subject: Subject) -> None:
    with st.container(horizontal=True):
        evidence = _choose_hold_out(subject)
        strongest_first = sorted(evidence.performance.comparisons, key=lambda each: -each.auroc.value)
        rival = choose("Beside", [each.score for each in strongest_first]) if strongest_first else None
    for column, chart in zip(st.columns(2), (evidence_curves.roc, evidence_curves.precision_recall), strict=True):
        with column:
            show(chart, evidence, rival)
    if rival:
        show(evidence_curves.score_comparison, evidence.performance)
        st.markdown(tables.score_table(evidence.performance))


def _calibration(subject: Subject) -> None:
    with st.container(horizontal=True):
        evidence = _choose_hold_out(subject)
    for column, chart in zip(st.columns(2), (evidence_curves.calibration, evidence_curves.decision_curve), strict=True):
        with column:
            show(chart, evidence)
    with st.expander("Every threshold"):
        st.markdown(tables.threshold_table(evidence.thresholds))


def _subgroups(subject: Subject) -> None:
    with st.container(horizontal=True):
        evidence = _choose_hold_out(subject)
    marks = {"auroc": evidence.performance.auroc.value, "observed_expected": 1}
    for column, measure in zip(st.columns(2), marks, strict=True):
        with column:
            show(evidence_curves.subgroup_chart, evidence.subgroups, measure, marks[measure])
    st.markdown(tables.subgroup_table(evidence.subgroups))
    if any(each.kind == "Inputs" for each in evidence.subgroups):
        st.caption("“Bedside only” is the same patients without blood tests, X-ray or injury codes.")
    st.caption(
        "A group of fewer than ten is left out. Where the model was tested on one hospital at a time, the intervals "
        "also allow for the differences between hospitals."
    )


def _floor(subject: Subject) -> None:
    st.markdown(tables.floor_table(subject.evidence.floors))
    st.caption(as_text(sentences.about_the_floor(subject.fitted, subject.evidence.floors)))


def _stages(subject: Subject) -> None:
    st.markdown(tables.stage_table(subject.evidence.stages))
    st.caption(
        f"{sentences.READING_THE_STAGES} These figures are partly true by definition: vitals that are entered decide "
        "stage D."
    )


def _inputs(subject: Subject) -> None:
    by_outcome = subject.evidence.inputs
    with st.container(horizontal=True):
        inputs = by_outcome[_choose_outcome(subject, [name for name, found in by_outcome.items() if found])]
        drawable = {VARIABLES[each.input].label: each for each in inputs if each.effects}
        label = choose("Input", drawable)
    left, right = st.columns(2)
    with left:
        show(evidence_inputs.importance, inputs)
    if drawable:
        with right:
            show(evidence_inputs.dependence, drawable[label])
    st.markdown(tables.bullets(sentences.input_notes(subject.fitted)))


def _paper(subject: Subject) -> None:
    paper = subject.model.calculator.paper
    st.markdown(tables.paper_table(subject.fitted, subject.evidence))
    st.caption(as_text(f"{paper.authors} {paper.citation}."))
    if not subject.model.card.site:
        st.subheader("Why they differ", anchor=False)
        st.markdown(as_text(paper.why_they_differ))


def _learners(subject: Subject) -> None:
    comparison, setting = read_comparison(subject.model.calculator.name), subject.fitted.declared
    here = [each for each in comparison.comparisons if each.setting == setting.name]
    st.markdown("The methods that the paper compared, tested on the same patients as this model.")
    if not here:
        st.markdown(as_text(f"It was not rerun on {setting.population}. These are the model's other patients."))
    by_name = {
        f"{tables.outcome_label(setting, each.outcome)}: {each.hold_out}": each
        for each in here or comparison.comparisons
    }
    with st.container(horizontal=True):
        compared = by_name[choose("Tested on", by_name)]
        shipped, *others = compared.learners
        learners = {each.name: each for each in ((*others, shipped) if shipped.stages else others)}
        learner = learners[choose("Method", learners)] if shipped.measures or shipped.stages else shipped
    show(evidence_learners.leads, compared)
    st.markdown(tables.learner_table(compared))
    if learner.measures:
        show(evidence_learners.radar, compared, learner.name)
    if learner.stages:
        st.subheader(as_text(f"Stages: {learner.name}"), anchor=False)
        st.markdown(tables.stage_table(learner.stages))
        st.caption(sentences.READING_THE_STAGES)
    st.subheader("How they were rerun", anchor=False)
    st.markdown(tables.bullets(comparison.method))
    if comparison.left_out:
        st.subheader("Left out", anchor=False)
        st.markdown(tables.bullets(comparison.left_out))


def _limits(subject: Subject) -> None:
    card = subject.model.card
    setting = subject.fitted.declared
    st.subheader(as_text(f"For {setting.population}"), anchor=False)
    st.markdown(tables.bullets(sentences.limits_of(subject.model, setting.name)))
    st.subheader("The interval and the bands", anchor=False)
    st.markdown(tables.bullets((sentences.INTERVAL_MEANING, sentences.BAND_MEANING)))
    if card.limits:
        with st.expander("More on the model, and on the records that it learned from"):
            st.markdown(tables.bullets(card.limits))
    if card.cohorts:
        st.subheader("Cohorts", anchor=False)
        st.markdown(tables.cohort_table(card.cohorts))
