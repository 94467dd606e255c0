"""A model can rank well and still be wrong: one COVID-19 patient in both eras, and both tested on visits of 2022."""

from collections.abc import Mapping
from typing import Any

from triage_models.charts.teaching import risk_curve
from triage_models.clinical.catalogue import VARIABLES
from triage_models.clinical.patient import read_patient
from triage_models.inference.assess import assess_patient
from triage_models.inference.card import Performance
from triage_models.inference.model import Model
from triage_models.reports import result as words
from triage_models.ui.teaching.examples.example import entered
from triage_models.ui.teaching.sweeps import slider, sweep
from triage_models.wording import percent

CALCULATOR = "covid-mortality"
ERAS = {"pandemic": "Pandemic model", "current": "Current model"}
STORY = "A man comes to the emergency department with COVID-19, a little short of breath."
PATIENT = entered(age=76, sex="male", spo2=94, on_oxygen="no", respiratory_rate=22, sbp=132, crp=40)
SWEPT = "age"

_WHY = (
    "The pandemic model learned from people who were admitted before Omicron, nearly all unvaccinated. Age and "
    "breathing still tell who is at more risk, so the order holds. But far fewer die now, and many are well enough "
    "to go home. No input tells the model that."
)
_MORAL = (
    "AUROC would be the same if every risk were halved. Before you trust a figure, set the expected deaths beside the "
    "observed ones, in recent patients like yours. The Validate page does that."
)


def eras(model: Model, age: str | None) -> dict[str, Any]:
    values = {**PATIENT, SWEPT: age or PATIENT[SWEPT]}
    patients = {era: read_patient({**values, "era": era}) for era in ERAS}
    results = {era: assess_patient(model, patient) for era, patient in patients.items()}
    sweeps = {
        era: sweep(model, patient, SWEPT, results[era].outcome).where_scored() for era, patient in patients.items()
    }
    return {
        "story": STORY,
        "values": [patients["current"].describe(name) for name in VARIABLES if name in values and name != SWEPT],
        "sweep": slider(sweeps["current"]),
        "risks": [
            {"era": era, "label": ERAS[era], "percent": percent(result.risk), "sentence": words.sentence(result)}
            for era, result in results.items()
        ],
        "curve": risk_curve(sweeps["current"], results["current"].headline, sweeps["pandemic"]),
        **_tested(on_the_same_visits(model)),
        "why": _WHY,
        "moral": _MORAL,
    }


def on_the_same_visits(model: Model) -> dict[str, Performance]:
    """Each era's figures for the patients of today's hold-out."""
    headline = model.calculator.setting("current").headline
    today = model.evidence["current"].of(headline)[0].performance
    then = (each.performance for each in model.evidence["pandemic"].of(headline))
    same = next(each for each in then if (each.patients, each.events) == (today.patients, today.events))
    return {"pandemic": same, "current": today}


def _expected(figures: Performance) -> int:
    assert figures.observed_expected
    return round(figures.events / figures.observed_expected.value)


def _tested(figures: Mapping[str, Performance]) -> dict[str, Any]:
    then, today = figures["pandemic"], figures["current"]
    deaths = [(era, f"{ERAS[era]} expected", _expected(each)) for era, each in figures.items()]
    deaths.append(("observed", "Died", today.events))
    most = max(count for *_, count in deaths)
    return {
        "heading": f"Both, tested on {today.patients:,} US emergency visits with COVID-19 in 2022",
        "ranking": {
            "words": "Take one who died and one who lived. The pandemic model gives the first the higher risk "
            f"{100 * then.auroc.value:.0f} times in 100. That is all that AUROC measures.",
            "bars": [
                {
                    "kind": era,
                    "label": f"{ERAS[era]}, AUROC",
                    "text": f"{each.auroc.value:.2f}",
                    "share": each.auroc.value,
                }
                for era, each in figures.items()
            ],
        },
        "level": {
            "words": f"Add up its risks, and it expects {_expected(then)} deaths where there were {today.events}: "
            f"about {_expected(then) / today.events:.0f} times too many.",
            "bars": [
                {"kind": kind, "label": label, "text": str(count), "share": count / most}
                for kind, label, count in deaths
            ],
        },
        "source": f"Source: {today.hold_out}. The current model's level was set on these visits, so "
        f"its agreement here is no test of another hospital or year, and {today.events} deaths are few.",
    }
