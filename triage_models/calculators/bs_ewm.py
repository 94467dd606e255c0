"""The Brescia early-warning model of COVID-19 death, after Garrafa et al."""

from math import log

from triage_models.calculators import covid, shared
from triage_models.calculators.declaration import Calculator, Paper, Section, Setting
from triage_models.calculators.features import Feature, Standardisation, Term
from triage_models.clinical.catalogue.bedside import AVPU
from triage_models.clinical.catalogue.laboratory import DIFFERENTIAL
from triage_models.clinical.formula import Rule

COUNTS = ("wbc", *DIFFERENTIAL)
RATIOS = (*(f"{cell}_pct" for cell in DIFFERENTIAL), "nlr")
CHEMISTRY = ("crp", "ldh", "d_dimer", "ferritin", "fibrinogen")

# The authors' own.
FERRITIN_BY_SEX = Standardisation("ferritin", "sex", ("female", "male"), (81.5, 215), (22.83, 61.67))

# No open cohort links the X-ray score to death. An odds ratio of 1.10 a point, centred on 7.3, is a crude estimate from
# the paper's Table 1. Published adjusted ones are 1.15 (doi:10.3390/diagnostics13122122) and 1.19
# (doi:10.1007/s00330-020-07270-1), but neither is known to be adjusted for these blood tests.
X_RAY = Term(
    Feature("brescia_score"), (0, 18), ((0 - 7.3) * log(1.10), (18 - 7.3) * log(1.10)), source="the literature"
)

# No open cohort has blood tests from after the pandemic, so today's level is from the literature.
FALL_SINCE_THE_PANDEMIC = Term(
    Feature("era", options=("current", "pandemic")),
    values=(0,),
    log_odds=(log(covid.FALL_IN_DEATHS),),
    if_blank=log(covid.FALL_IN_DEATHS),
    source="the literature",
    label="Fewer deaths since the pandemic",
)
BLOOD_TESTS_ONLY = "It does not look at vitals or oxygen need."
GRAVE_VITALS = Rule(
    "The figure does not count shock, hypoxia or coma, so the risk may be far higher. COVID ED mortality counts them.",
    lambda sbp, spo2, avpu, gcs: (sbp < 90) | (spo2 < 90) | (avpu >= AVPU.codes["P"]) | (gcs <= 8),
)

BS_EWM = Calculator(
    name="bs-ewm",
    title="BS-EWM",
    summary="Death from COVID-19, from age, blood tests and the chest X-ray",
    paper=Paper(
        authors="Garrafa et al.",
        citation="eLife 2021;10:e70640",
        population="2,782 patients admitted with symptomatic COVID-19 to one hospital in Brescia, Italy, in 2020",
        outcome="Death in hospital (20% in the first wave, 12% in the second)",
        inputs="Age, 17 blood analytes and the Brescia X-ray score",
        learner="Random forest, with SMOTE",
        figures="AUROC 0.83 on a random 30% of the first wave; 0.78 in the second wave",
        top_inputs="Age, LDH, D-dimer, NLR, CRP",
        why_they_differ="The paper had every analyte and the X-ray score in one hospital. The refit pools cohorts "
        "that each have some of the analytes, and none has the X-ray score. The paper's score was fitted to equal "
        "numbers of deaths and survivors, so it is not a risk; the refit's is.",
    ),
    youngest=18,
    inputs=("age", *COUNTS, *RATIOS, *CHEMISTRY, "brescia_score"),
    sections=(
        Section("Patient", ("age", "sex", "pregnant")),
        Section("Blood tests", CHEMISTRY),
        Section("White cells", COUNTS),
        Section("Percentages and NLR", RATIOS),
        Section("Chest X-ray", ("brescia_score",)),
        covid.ERA_SECTION,
    ),
    settings=covid.both_eras(
        Setting(
            name="current",
            population="adults admitted with COVID-19, at the US death rate of 2022",
            outcomes=(shared.DEATH_IN_HOSPITAL,),
            headline="death",
            key_inputs=("crp", "ldh", "d_dimer", "lymphocytes"),
            caveat=f"{BLOOD_TESTS_ONLY} Its patients are from 2020-21, and the fall in deaths since is one published "
            f"ratio. {covid.UNKNOWN_PROTECTION}",
        ),
        inpatient_caveat=BLOOD_TESTS_ONLY,
    ),
    site_population="this hospital's adults admitted with COVID-19",
    scores=("isaric_4c", "curb65", "qsofa", "news2"),
    caveat=f"{BLOOD_TESTS_ONLY} It is for patients who are being admitted. {covid.UNKNOWN_PROTECTION}",
    not_for="children, people who are well enough to go home, or decisions to limit treatment",
    cautions=(shared.PREGNANCY, GRAVE_VITALS),
    restatements=(FERRITIN_BY_SEX,),
    from_literature=(X_RAY,),
)
