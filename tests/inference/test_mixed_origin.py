"""A hospital's own outcomes beside shipped ones."""

from pathlib import Path

import pandas as pd
import pytest

from triage_models import assess, assess_table
from triage_models.fitting.packing import folder_of
from triage_models.inference.library import load_model
from triage_models.log_odds import logit

SHOCKED = {"age": 70, "sbp": 75, "pulse": 130, "respiratory_rate": 28, "spo2": 95, "gcs": 12}
WELL = {"age": 50, "sbp": 125, "pulse": 80, "respiratory_rate": 16, "spo2": 98, "gcs": 15}


def shifted(folder: Path, calculator: str, setting: str, outcome: str, shift: float) -> Path:
    shipped = load_model(calculator).settings[setting].outcomes[outcome]
    card = shipped.card
    overlap = card.overlap and card.overlap.model_copy(update={"at": card.overlap.at + shift})
    local = shipped.with_card(intercept=card.intercept + shift, overlap=overlap)
    folder_of(calculator, {setting: {outcome: local}}, site="Ours").write(folder / str(shift))
    return folder / str(shift)


@pytest.mark.parametrize(
    ("calculator", "setting", "outcome", "shift", "inputs"),
    [
        ("critical-illness", "adults", "admission", -6, SHOCKED),
        ("trauma", "major", "death_24h", 4, SHOCKED | {"setting": "major", "icd10": "S06.5"}),
    ],
)
def test_where_a_local_risk_and_the_shipped_headline_cross_neither_moves_and_the_result_says_so(
    tmp_path, calculator, setting, outcome, shift, inputs
):
    folders = [shifted(tmp_path, calculator, setting, outcome, by) for by in (0, shift)]
    agreeing, crossed = (assess(calculator, models=folder, **inputs) for folder in folders)
    assert crossed.risk == assess(calculator, **inputs).risk
    assert logit(crossed.outcomes[outcome].risk) - logit(agreeing.outcomes[outcome].risk) == pytest.approx(shift)
    assert not any("disagree" in note for note in agreeing.notes)
    assert crossed.provisional and any("disagree" in note for note in crossed.notes)
    assert assess_table(calculator, pd.DataFrame([inputs]), models=folders[1])["notes"][0] == " ".join(crossed.notes)


@pytest.mark.parametrize(("outcome", "shift"), [("d", 6), ("c_or_worse", -9)])
def test_a_shipped_stage_gives_way_to_a_local_one(tmp_path, outcome, shift):
    folders = [shifted(tmp_path, "covid-severity", "current", outcome, by) for by in (0, shift)]
    before, after = (assess("covid-severity", models=folder, **WELL) for folder in folders)
    assert logit(after.outcomes[outcome].risk) - logit(before.outcomes[outcome].risk) == pytest.approx(shift)
    assert after.outcomes["d"].risk == after.outcomes["c_or_worse"].risk
    assert after.risk == before.risk and min(after.classes.values()) == 0
