"""The manual's page on how every model was made."""

from triage_models.calculators import CALCULATORS
from triage_models.reports.model_card import sentences
from triage_models.reports.model_card.document import paragraph
from triage_models.reports.model_card.tables import table
from triage_models.wording import STATUS, listed

_TRIPOD = {
    "Purpose and users (3, 4)": "To estimate a risk on arrival, for emergency physicians, triage nurses and teachers. "
    "Each model is developed and evaluated here; none has been tested in use.",
    "Data and preparation (5-7)": "Retrospective, de-identified cohorts. Their values go through the bedside parser, "
    "and one that no body can show becomes a blank. No model learns from invented patients.",
    "Outcomes and inputs (8, 9)": "As the cohorts recorded them, without blinding. The inputs start from the paper's, "
    "less those that are unknown at the door or that no cohort has. An effect that is taken from the literature is "
    "named on the model's page, and marked in every waterfall.",
    "Sample size (10)": "Every eligible patient. No size was calculated; the intervals show what the events allow.",
    "Missing data (11)": "Nothing is imputed, and a blank is not a finding. The models also learn from copies of each "
    "patient with entries blanked at random. What a blank then still does to the trees' mean risk is measured and "
    "taken off; in a smooth effect, a blank counts as the average patient. For triage and trauma, blanking one input "
    "moves the mean risk of a hold-out by under a tenth, with these exceptions: the complaint, against a full list, "
    "lowers it by up to a quarter; in ED trauma, SBP by a ninth; and in major trauma, the GCS by up to a third, the "
    "injuries by up to three tenths and the mechanism by an eighth.",
    "Analysis (12)": "Every effect is monotone: a worse value never lowers a risk. Adult triage and the COVID-19 "
    "models use XGBoost on top of smooth effects, and are then calibrated on out-of-fold scores. In adult "
    "triage, coma, a stated diagnosis and like findings are then added to the cube root of the odds. Trauma and "
    "children's triage use penalised logistic regression on smooth effects, and trauma weighs each ICD-10 code by "
    "published injury tables. The current COVID-19 era keeps the pandemic's ranking, at the level of 2022.",
    "Evaluation (12, 16, 23)": "The hold-outs are other years, hospitals or cohorts, whose event rates and inputs can "
    "differ from the rest. Each is scored by a fit that did not see it, through the code that serves patients. The "
    "shipped model is then fitted on everyone.",
    "Tuning (12)": "The learners' settings were chosen by cross-validation without the fixed hold-outs. A hold-out "
    "that rotates through years or hospitals shares patients with that choice, and some designs were revised after "
    "their hold-outs had been seen, so those figures may flatter them a little.",
    "Class imbalance (13)": "No oversampling and no class weights: they would spoil calibration.",
    "Fairness (14)": "The Evidence page gives performance by sex and age. Race, ethnicity and income are not inputs, "
    "and performance by them was not measured.",
    "Output (15)": "A risk, an interval and a band, as above.",
    "Ethics and open science (17-19)": "Public data under each cohort's terms. No ethical approval was sought, no "
    "protocol was registered, and no patient took part in the design. The code is this repository.",
    "Participants and limits (20, 21, 25, 26)": "On each model's page.",
    "Specification (22)": "Each folder in assets/models holds all that gives its model's risks.",
    "Updating and use (24, 27)": "Absolute risks do not travel: validate a model on local patients first. Blank key "
    "inputs make a result provisional, and a patient outside the population gets none.",
}

_MODEL_LABELLED = (
    "A label, mapping or expected range that is called model-labelled was written by a language model, from general "
    "medical knowledge and the sources that are cited beside it. No clinician has reviewed it. The patients' outcomes "
    "are not model-labelled: they come from each cohort's own records."
)

_REMAKING = """These pages are generated. To remake the figures and then the pages:

```
triage-models rebuild COHORTS_DIR
triage-models compare COHORTS_DIR
triage-models cards -o docs/models
```

Without `-o`, `cards` prints them all."""


def method_page() -> str:
    links = listed([f"[{each.title}]({each.name}.md)" for each in CALCULATORS.values()])
    parts = (
        "# How the models were made",
        paragraph(
            "Each model is a published design, refitted on open [cohorts](../cohorts.md): no paper released its "
            f"patients or its weights. {STATUS}"
        ),
        f"Each has a page: {links}.",
        "## Reading the figures",
        paragraph(sentences.READING_THE_FIGURES),
        "## The interval and the bands",
        paragraph(sentences.INTERVAL_MEANING),
        paragraph(sentences.BAND_MEANING),
        "## Method, by the items of the TRIPOD+AI checklist",
        table({"Topic (item)": topic, "Here": text} for topic, text in _TRIPOD.items()),
        "## What “model-labelled” means",
        paragraph(_MODEL_LABELLED),
        "## Remaking them",
        _REMAKING,
    )
    return "\n\n".join(parts) + "\n"
