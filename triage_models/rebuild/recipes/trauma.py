"""Trauma: one model from TITCO, NHAMCS and the injury tables, judged in each setting on that setting's patients."""

from dataclasses import replace

from triage_models.calculators.trauma import TRAUMA
from triage_models.clinical.complaints import COMPLAINTS
from triage_models.evaluation.hold_out import HoldOut, Report, each_value_of
from triage_models.evaluation.study import Findings, Study
from triage_models.fitting.sample import Sample, sample_of
from triage_models.rebuild.injuries.model import InjuryDesign
from triage_models.rebuild.injuries.tables import table_weights
from triage_models.rebuild.recipes.recipe import CohortFiles, Recipe

# The reasons for a visit that count as an emergent symptom. Model-labelled.
_EMERGENT = (
    *("unresponsive", "reduced_consciousness", "altered_mental_status", "confusion", "seizure", "stroke"),
    *("stroke_signs", "shortness_of_breath", "cardiac_arrest", "respiratory_arrest", "gunshot_wound"),
)

_LIMITS = (
    "Each injury's weight comes from published tables of admitted patients, moved by the two cohorts. A short or WHO "
    "code has its family's weight. A code that says “with death” weighs as the same injury with a coma.",
    "It does not know of anticoagulants or frailty, nor how a patient responds to resuscitation.",
    "Temperature, long-term conditions and an emergent symptom were learned from the US visits alone. There the "
    "conditions were taken from the record afterwards, and an emergent symptom is model-labelled from the reasons for "
    "the visit. Both may flatter the figures.",
    "The held-out patients have been scored several times as the model was revised, so its figures may be a little "
    "high. Each revision was judged on the other patients, and on example patients.",
)
_ED_LIMITS = (
    "The US visits hold only 75 deaths, and few gravely injured patients. How much coma, shock and grave injuries add "
    "is learned from Indian trauma centres, and scaled down. Figures above about 10% are the least certain, and a "
    "well-equipped trauma centre may do much better than they say.",
    "The US visits have no GCS, so its effect was tested on the Indian patients only. The figure for coma was set to "
    "lie between their death rate and that of US crash victims. Without a GCS, triage level 1 counts as possible coma.",
    "With no injury entered, the figure is that of the average visit's injuries. A sprain or a cut reads under it, and "
    "every flagged injury over it. In shock or coma, a list of minor injuries alone is likely to be unfinished, so it "
    "reads as a blank does, which may still be too low.",
    "In a burn of 10% or more, the figure was set to follow the revised Baux score (Osler et al. 2010). The US visits "
    "hold too few such burns to test it.",
    "Intensive care follows US habits, and the records miss some of it. For several internal injuries, or one such "
    "as a flail chest, an epidural, a cord injury or a torn aorta, it is raised by judgement, from one study of flail "
    "chest (Dehghan et al. 2014). For the few dozen US visits with such codes, that is nearly three times what their "
    "records show.",
)
_MAJOR_LIMITS = (
    "This is the death rate of four Indian referral hospitals in 2013-15, where 23% of admitted patients died. It is "
    "far too high for most hospitals, and for anyone whose injuries would not have them admitted there.",
    "Deaths within 24 hours more than halved over those years. That figure is at the level of the last patients.",
    "It does not use the triage level, which those hospitals did not record.",
    "With no injury entered, the figure is that of an injury short of any that is flagged, or of their average "
    "burn. On average it is a quarter too low for these patients: enter the injuries that you suspect.",
)


class _EdStudy(Study):
    def run(self) -> Findings:
        """NHAMCS has no GCS, but its effect is shared with major trauma, whose hold-outs test it."""
        findings = super().run()
        outcomes = {
            name: fitted.with_training(untested=tuple(each for each in fitted.card.training.untested if each != "gcs"))
            for name, fitted in findings.fitted.outcomes.items()
        }
        return replace(findings, fitted=findings.fitted.with_outcomes(outcomes))


def samples(files: CohortFiles) -> tuple[Sample, Sample]:
    """Those admitted with major trauma, and injury visits to an ED."""
    titco = files.rows("titco", youngest=TRAUMA.youngest)
    nhamcs = files.rows("nhamcs", youngest=TRAUMA.youngest).dropna(subset="death")
    emergent = {COMPLAINTS[key].label for key in _EMERGENT}
    reasons = nhamcs["complaint"].dropna().str.split("; ")
    nhamcs["emergent"] = reasons.map(lambda labels: float(bool(emergent.intersection(labels))))
    visits = nhamcs[nhamcs["injury"]].filter([*TRAUMA.inputs, "death", "icu_or_death", "cohort", "period"])
    return (
        # TITCO records an intent only for assault, and most of its ambulances came from another hospital.
        sample_of(titco.drop(columns=["intent", "ambulance"]), ("death", "death_24h")),
        sample_of(visits, ("death", "icu_or_death")),
    )


def recipe(files: CohortFiles) -> Recipe:
    admitted, visits = samples(files)
    tables = table_weights(files.table("injury-tables"))
    ed = _EdStudy(
        InjuryDesign(TRAUMA.setting("ed"), tables, other_cohort=admitted),
        visits,
        "injury visits to US emergency departments, 2016-22 (NHAMCS), with Indian trauma admissions (TITCO)",
        (
            HoldOut("NHAMCS, one year out at a time", each_value_of("period", "nhamcs"), (Report("death"),)),
            HoldOut(
                "NHAMCS 2021-22",
                lambda sample: [sample.where("period", "2021", "2022")],
                (Report("icu_or_death"),),
            ),
        ),
        _ED_LIMITS,
    )
    major = Study(
        InjuryDesign(TRAUMA.setting("major"), tables, other_cohort=visits),
        admitted,
        "patients admitted with major trauma to four Indian hospitals, 2013-15 (TITCO)",
        (
            HoldOut(
                "TITCO, the last quarter enrolled",
                lambda sample: [sample.context["seqn"].to_numpy() > 12_000],
                (Report("death"), Report("death_24h")),
            ),
            HoldOut(
                "TITCO, one hospital out at a time",
                each_value_of("site", "titco"),
                (Report("death"),),
                by_hospital=True,
            ),
        ),
        _MAJOR_LIMITS,
    )
    return Recipe(TRAUMA, ("titco", "nhamcs", "injury-tables"), (ed, major), _LIMITS)
